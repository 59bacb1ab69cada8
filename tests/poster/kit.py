"""Provides drawn photos, and checks that read only a poster's pixels and report."""

import io
from itertools import combinations, pairwise

import numpy as np
from PIL import Image, ImageDraw

from sheetdesigner.core.geometry import Box

WORDS = ["Harbour Lights", "An evening of boats and music", "Friday from 7 pm"]


def as_file(picture, kind="PNG", **options):
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def drawn(size=(480, 360), subject=(300, 120, 440, 320), ground=(205, 222, 235), noise=0, seed=0):
    """Draws a red ball on a plain or a speckled ground."""
    speckles = np.random.default_rng(seed).integers(-noise, noise + 1, (size[1], size[0], 1))
    picture = Image.fromarray((np.array(ground) + speckles).clip(0, 255).astype(np.uint8))
    ImageDraw.Draw(picture).ellipse(subject, (200, 40, 30))
    return picture


def photo(**options):
    return as_file(drawn(**options))


def logo(colour="navy"):
    mark = Image.new("RGBA", (240, 120))
    ImageDraw.Draw(mark).polygon([(20, 110), (120, 10), (220, 110)], colour)
    return as_file(mark)


def wide_logo(colour="navy"):
    """It is three times as wide as it is high."""
    mark = Image.new("RGBA", (300, 100))
    ImageDraw.Draw(mark).ellipse((0, 0, 299, 99), colour)
    return as_file(mark)


def is_red(image):
    return (abs(np.asarray(image).astype(int) - (200, 40, 30)) < 12).all(2)


def on_canvas(poster, box, size):
    """Says where a box on a photo of this size lies on the poster."""
    (x, y, width, height), pane = (
        poster.report["picture"]["crop"],
        Box.sized(*poster.report["picture"]["box"]),
    )
    left, right = (pane.left + (edge / size[0] - x) / width * pane.width for edge in box[::2])
    top, bottom = (pane.top + (edge / size[1] - y) / height * pane.height for edge in box[1::2])
    return Box(left, top, right, bottom)


def assert_in_order_and_apart(poster):
    assert_sound(poster)
    lines = [Box.sized(*each["box"]) for each in elements(poster, "text") if each["id"].startswith("text")]
    assert all(later.top > earlier.bottom for earlier, later in pairwise(lines))
    for mark in boxes(poster, "logo"):
        assert min(mark.gap(box) for box in boxes(poster, "text")) >= 0.25 * mark.height


def elements(poster, *kinds):
    return [each for each in poster.report["elements"] if each["type"] in kinds]


def boxes(poster, *kinds):
    return [Box.sized(*each["box"]) for each in elements(poster, *kinds)]


def assert_sound(poster):
    """Checks that all is on the canvas, nothing overlaps, and every underlay encloses something."""
    canvas = Box(0, 0, *poster.report["canvas"])
    solid, underlays = boxes(poster, "text", "logo", "embellishment"), boxes(poster, "underlay")
    assert all(canvas.shared_area(box) == box.area > 0 for box in solid + underlays)
    assert not any(a.overlaps(b) for some in (solid, underlays) for a, b in combinations(some, 2))
    for underlay in underlays:
        assert {underlay.shared_area(box) / box.area for box in solid} - {0} == {1}
