"""Paints a finished layout as pixels."""

from __future__ import annotations

from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from ...core.geometry import Axis, Box
from ..boxes import contains, scaled
from ..layout.elements import Element, Fade, Layout, of_kind
from ..picture.logo import Logo
from ..picture.photo import reduced
from ..picture.scene import Scene

FADE = [1 - share * share * (3 - 2 * share) for share in np.linspace(0, 1, 17).tolist()]  # no visible edge
SPARKLE = [(0.5, 0), (0.61, 0.39), (1, 0.5), (0.61, 0.61), (0.5, 1), (0.39, 0.61), (0, 0.5), (0.39, 0.39)]
_UNHINTED_SIZE = 96  # from this font size, hinting no longer changes the widths that were measured
_LOGO_DENSITY = 2  # pixels of an embedded logo to one of the poster
_SMOOTH_SIDE = 1200  # a shape is drawn up to this large and then reduced, since Pillow's edges are jagged


def render(scene: Scene, layout: Layout, logo: Logo | None, with_text: bool = True) -> Image.Image:
    poster = scene.picture.copy()
    for element in layout:
        if colour := shape_colour(element):
            poster.paste("#" + colour, _corner(element.box), _shape(scene, element))
        if element.kind == "logo" and logo:
            box = element.box.grown(-logo_inset(element))
            mark = ImageOps.contain(logo.picture, _size(box), Image.Resampling.LANCZOS)
            centred = box.shifted((box.width - mark.width) // 2, (box.height - mark.height) // 2)
            poster.paste(mark, _corner(centred), mark)
        if element.setting and with_text:
            _write(poster, element)
    return poster


def shape_colour(element: Element) -> str | None:
    """Returns the colour of an underlay, an embellishment, a button or a logo's plate."""
    return element.colour if element.kind in ("underlay", "embellishment") else element.fill


def corner_radius(scene: Scene, element: Element) -> float:
    """A button has round ends, and what touches the canvas's edge is square."""
    if element.setting:
        return min(element.box.height / 2, 1.05 * element.setting.size)
    is_clear_of_edges = contains(scene.canvas.box.grown(-1), element.box)
    return min(0.7 * scene.canvas.padding, element.box.height / 6) if is_clear_of_edges else 0


def sharp_logo(logo: Logo, layout: Layout) -> Image.Image:
    """Returns the logo with enough pixels for a sharp screen or a printer, and no more."""
    side = max(max(each.box.width, each.box.height) for each in of_kind(layout, "logo"))
    return reduced(logo.picture, int(_LOGO_DENSITY * side))


def logo_inset(element: Element) -> int:
    """Says how far a logo stands inside its plate."""
    return int(0.17 * min(element.box.width, element.box.height)) if element.fill else 0


def outline_width(font_size: float) -> float:
    return max(0.07 * font_size, 1.5)


def is_sparkle(element: Element) -> bool:
    """A squarish embellishment is drawn as a sparkle, and a thin one as a rule."""
    box = element.box
    return element.kind == "embellishment" and max(box.width, box.height) < 3 * min(box.width, box.height)


def _corner(box: Box) -> tuple[int, int]:
    return int(box.left), int(box.top)


def _size(box: Box) -> tuple[int, int]:
    return int(box.width), int(box.height)


def _shape(scene: Scene, element: Element) -> Image.Image:
    """Returns the opacity of an underlay, an embellishment, a button or a plate at each of its pixels."""
    level, (width, height) = ceil(255 * element.opacity), _size(element.box)
    if element.fade:
        return _ramp(element.box, element.fade, level)
    fine = min(ceil(_SMOOTH_SIDE / max(width, height)), 4)
    mask = Image.new("L", (width * fine, height * fine))
    if is_sparkle(element):
        ImageDraw.Draw(mask).polygon([(x * mask.width, y * mask.height) for x, y in SPARKLE], level)
    else:
        radius = int(corner_radius(scene, element) * fine)
        ImageDraw.Draw(mask).rounded_rectangle(Box(0, 0, mask.width - 1, mask.height - 1), radius, level)
    return mask.reduce(fine)


def _ramp(box: Box, fade: Fade, level: int) -> Image.Image:
    places = box.start(fade.axis) + np.arange(_size(box)[fade.axis]) + 0.5
    shares = np.interp((places - fade.solid) / (fade.clear - fade.solid), np.linspace(0, 1, len(FADE)), FADE)
    ramp = np.rint(level * shares).astype(np.uint8)
    line = Image.fromarray(ramp[None, :] if fade.axis is Axis.X else ramp[:, None])
    return line.resize(_size(box), Image.Resampling.NEAREST)


def _write(poster: Image.Image, element: Element) -> None:
    assert element.setting
    setting, text = element.setting, element.setting.text
    fine, stroke = ceil(_UNHINTED_SIZE / setting.size), outline_width(setting.size)
    area, font = element.box.grown(ceil(stroke)), text.face.at(setting.size * fine)
    for colour, width in ((element.outline, stroke), (element.colour, 0)):
        if colour is None:
            continue
        mask = Image.new("L", (int(area.width) * fine, int(area.height) * fine))
        pen, box = ImageDraw.Draw(mask), element.box.shifted(-area.left, -area.top)
        for line, x, y in setting.baselines(box, element.align):
            pen.text((x * fine, round(y) * fine), line, 255, font, "ls", stroke_width=width * fine)
        for rule in setting.strokes(box, element.align):
            pen.rectangle(scaled(rule, fine, fine), 255)
        poster.paste("#" + colour, _corner(area), mask.reduce(fine))
