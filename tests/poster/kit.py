"""Drawn photos, and checks that read only a poster's pixels and report."""

import io
from itertools import combinations

import numpy as np
from PIL import Image, ImageDraw

from sheetdesigner.core.geometry import Box

WORDS = ["Harbour Lights", "An evening of boats and music", "Friday from 7 pm"]


def as_file(picture, kind="PNG", **options):
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def drawn(size=(480, 360), subject=(300, 120, 440, 320), ground=(205, 222, 235), noise=0, seed=0):
    """A red ball on a plain or a speckled ground."""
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


def elements(poster, *kinds):
    return [each for each in poster.report["elements"] if each["type"] in kinds]


def boxes(poster, *kinds):
    return [Box.sized(*each["box"]) for each in elements(poster, *kinds)]


def assert_sound(poster):
    """On the canvas, nothing overlapping, and every underlay wholly around something."""
    canvas = Box(0, 0, *poster.report["canvas"])
    solid, underlays = boxes(poster, "text", "logo", "embellishment"), boxes(poster, "underlay")
    assert all(canvas.shared_area(box) == box.area > 0 for box in solid + underlays)
    assert not any(a.overlaps(b) for some in (solid, underlays) for a, b in combinations(some, 2))
    for underlay in underlays:
        assert {underlay.shared_area(box) / box.area for box in solid} - {0} == {1}
