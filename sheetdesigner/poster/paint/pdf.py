"""Writes a poster as a PDF. Its text is real text, and only the photo, a fade and the logo are pixels."""

from __future__ import annotations

import unicodedata
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

from ...core.pdf import PdfPage, pdf_of
from ...core.templates import template
from ..layout.elements import Layout
from ..picture.logo import Logo
from ..picture.scene import Scene
from ..text.embedding import pdf_font
from . import render
from .delivery import encoded
from .scheme import css

_POINTS_PER_INCH = 72


def _directed(line: str) -> str:
    """Marks a line whose first letter runs from right to left, since SVG takes every line the other way."""
    first = next((kind for kind in map(unicodedata.bidirectional, line) if kind in ("L", "R", "AL")), "L")
    return line if first == "L" else f"\u202b{line}\u202c"


_TEMPLATE = template(
    __package__, "pdf.xml", css=css, base64=lambda data: b64encode(data).decode(), directed=_directed
)


def pdf_writer(scene: Scene, layout: Layout, logo: Logo | None) -> Callable[[int], bytes]:
    """Gives a function from the photo's JPEG quality to the file."""
    texts = [element.setting.text for element in layout if element.setting]
    fonts = {text.face: pdf_font(text.face) for text in texts}
    picture = render.render(scene, tuple(element for element in layout if element.fade), None)
    context = {
        "scene": scene,
        "layout": [element for element in layout if not element.fade],
        "fonts": fonts,
        "logo": logo and encoded(render.sharp_logo(logo, layout), "png"),
        "render": render,
    }
    width, height = (side * _POINTS_PER_INCH / scene.canvas.dpi for side in scene.canvas.size)

    def write(quality: int) -> bytes:
        page = PdfPage(_TEMPLATE.render(context, picture=encoded(picture, "jpg", quality)), width, height)
        title = " ".join(texts[0].words.split())
        return pdf_of([page], title, [Path(font.folder.name) for font in fonts.values()])

    return write
