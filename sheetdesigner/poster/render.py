"""Paints a finished layout."""

from __future__ import annotations

from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from ..core.geometry import Axis, Box
from .brief import Logo
from .layout import Element, Layout, contains
from .scene import Scene

FADE = [1 - share * share * (3 - 2 * share) for share in np.linspace(0, 1, 17).tolist()]  # no visible edge
SPARKLE = [(0.5, 0), (0.61, 0.39), (1, 0.5), (0.61, 0.61), (0.5, 1), (0.39, 0.61), (0, 0.5), (0.39, 0.39)]


def render(scene: Scene, layout: Layout, logo: Logo | None) -> Image.Image:
    poster = scene.picture.copy()
    for element in layout:
        box = element.box
        corner, size = (int(box.left), int(box.top)), (int(box.width), int(box.height))
        if element.setting:
            _write(poster, element)
        elif element.kind == "logo" and logo:
            mark = ImageOps.pad(logo.picture, size, Image.Resampling.LANCZOS)
            poster.paste(mark, corner, mark)
        else:
            poster.paste(element.colour, corner, _shape(scene, element, size))
    return poster


def corner_radius(scene: Scene, element: Element) -> float:
    """What touches the canvas's edge is square."""
    return min(scene.padding / 2, element.box.height / 8) * contains(scene.canvas.grown(-1), element.box)


def outline_width(font_size: float) -> float:
    return max(0.07 * font_size, 1.5)


def is_sparkle(element: Element) -> bool:
    """A thin embellishment is a rule."""
    box = element.box
    return element.kind == "embellishment" and max(box.width, box.height) < 3 * min(box.width, box.height)


def _shape(scene: Scene, element: Element, size: tuple[int, int]) -> Image.Image:
    level = ceil(255 * element.opacity)
    if fade := element.fade:
        places = element.box.start(fade.axis) + np.arange(size[fade.axis]) + 0.5
        shares = np.interp(
            (places - fade.solid) / (fade.clear - fade.solid), np.linspace(0, 1, len(FADE)), FADE
        )
        ramp = np.rint(level * shares).astype(np.uint8)
        return Image.fromarray(ramp[None, :] if fade.axis is Axis.X else ramp[:, None]).resize(size)
    fine = 4 if scene.unit < 2000 else 1  # Pillow does not smooth the edges of shapes
    mask = Image.new("L", (size[0] * fine, size[1] * fine))
    if is_sparkle(element):
        ImageDraw.Draw(mask).polygon([(x * mask.width, y * mask.height) for x, y in SPARKLE], level)
    else:
        radius = round(corner_radius(scene, element) * fine)
        ImageDraw.Draw(mask).rounded_rectangle(Box(0, 0, mask.width - 1, mask.height - 1), radius, level)
    return mask.reduce(fine)


def _write(poster: Image.Image, element: Element) -> None:
    """Drawn larger and reduced, so that hinting does not change the widths that were measured."""
    assert element.setting
    setting, text = element.setting, element.setting.text
    fine, stroke = ceil(96 / setting.size), outline_width(setting.size)
    area, font = element.box.grown(ceil(stroke)), text.face.font.font_variant(size=setting.size * fine)
    for colour, width in ((element.outline, stroke), (element.colour, 0)):
        if colour is None:
            continue
        mask = Image.new("L", (int(area.width) * fine, int(area.height) * fine))
        for line, box in zip(setting.lines, element.inked, strict=True):
            x = box.left + text.overhang * setting.size - area.left
            y = round(box.top + text.ascent * setting.size - area.top)
            ImageDraw.Draw(mask).text((x * fine, y * fine), line, 255, font, "ls", stroke_width=width * fine)
        poster.paste(colour, (int(area.left), int(area.top)), mask.reduce(fine))
