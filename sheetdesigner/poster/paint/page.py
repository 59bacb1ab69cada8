"""Writes a poster as one HTML page, whose text can be edited in the browser or in the source."""

from __future__ import annotations

import io
import logging
import string
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from fontTools import subset
from fontTools.ttLib import TTFont

from ...core.geometry import Box
from ...core.templates import template
from ..canvas import SCREEN_DPI
from ..layout.elements import Element, Layout, groups, of_kind
from ..picture.logo import Logo
from ..picture.photo import reduced
from ..picture.scene import Scene
from . import render
from .delivery import encoded
from .scheme import css

# Beside the poster's own characters, a font keeps these, so that a price or a date can be changed.
_FOR_EDITING = string.ascii_letters + string.digits + string.punctuation + " €£–’"
_SLACK = 1.02  # a browser's lines may be a hair longer than Pillow's, and must not wrap for that
_LOGO_DENSITY = 2  # pixels of the logo to one of the page, for sharp screens

_TEMPLATE = template(
    __package__,
    "page.html",
    css=css,
    px=lambda length: f"{round(length, 2):g}px",
    base64=lambda data: b64encode(data).decode(),
    # A font names itself, and a style sheet has other escapes than HTML.
    css_string=lambda text: "".join(c if c.isalnum() or c == " " else f"\\{ord(c):06x}" for c in text),
)


class _InFlow(NamedTuple):
    """An element that follows another on the page, and so moves down when that one gains a line."""

    element: Element
    box: Box  # of its block in CSS
    margin_top: float


def page_writer(scene: Scene, layout: Layout, logo: Logo | None) -> Callable[[int], bytes]:
    """Gives a function from the photo's JPEG quality to the page."""
    texts = [element.setting.text for element in layout if element.setting]
    faces = list(dict.fromkeys(text.face for text in texts))
    characters = ("".join(text.words for text in texts if text.face is face) for face in faces)
    logo_side = max((max(each.box.width, each.box.height) for each in of_kind(layout, "logo")), default=0)
    flowing = [each for each in layout if each.setting or _is_under_headline(each, layout)]
    reach = inf if scene.panel else 3 * scene.canvas.padding
    context = {
        "scene": scene,
        "title": texts[0].words,
        "fixed": [element for element in layout if element not in flowing],
        "flows": [list(_flow(sorted(group, key=layout.index))) for group in groups(flowing, reach)],
        "faces": faces,
        "fonts": [
            face.data and _subset(face.data, used) for face, used in zip(faces, characters, strict=True)
        ],
        "logo": logo and encoded(reduced(logo.picture, int(_LOGO_DENSITY * logo_side)), "png"),
        "print_zoom": SCREEN_DPI / scene.canvas.dpi,
        "sparkle": ", ".join(f"{x:.0%} {y:.0%}" for x, y in render.SPARKLE),
        "render": render,
    }
    return lambda quality: _TEMPLATE.render(context, picture=encoded(scene.picture, "jpg", quality)).encode()


def _is_under_headline(element: Element, layout: Layout) -> bool:
    headline = next(each for each in layout if each.role == "headline")
    return element.kind == "logo" and element.box.top >= headline.box.bottom


def _flow(elements: Sequence[Element]) -> Iterator[_InFlow]:
    bottom = 0.0
    for element in elements:
        box = _text_block(element) if element.setting and not element.fill else element.box
        yield _InFlow(element, box, box.top - bottom)
        bottom = box.bottom


def _text_block(element: Element) -> Box:
    """Returns the block in which a browser puts the baselines where the picture has them.

    It has room to grow.
    """
    assert element.setting
    setting, text = element.setting, element.setting.text
    width = max(element.measure, element.box.width, setting.width * _SLACK + 1)
    baseline = (text.leading + text.face.rise) / 2  # below the top of a line in CSS
    top = element.drawn_boxes[0].top + (text.ascent - baseline) * setting.size
    height = len(setting.lines) * text.leading * setting.size
    return Box.sized(element.anchor - element.align * width, top, width, height)


@lru_cache(8)
def _subset(font_file: bytes, characters: str) -> bytes:
    """Returns the font as WOFF, with only the glyphs that the page needs."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it warns of each table that it drops
    font = TTFont(io.BytesIO(font_file), fontNumber=0, lazy=True, recalcTimestamp=False, recalcBBoxes=False)
    subsetter = subset.Subsetter()
    subsetter.populate(text=characters + _FOR_EDITING)
    subsetter.subset(font)
    font.flavor, stream = "woff", io.BytesIO()
    font.save(stream)
    return stream.getvalue()
