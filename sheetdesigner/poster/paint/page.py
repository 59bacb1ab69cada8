"""Writes a poster as one HTML page, whose text can be edited in the browser or in the source."""

from __future__ import annotations

import string
from base64 import b64encode
from collections.abc import Callable

from ...core.templates import template
from ..canvas import SCREEN_DPI
from ..layout.elements import Layout
from ..picture.logo import Logo
from ..picture.scene import Scene
from ..text.embedding import web_font
from ..text.typeset import STRIKE
from . import render
from .delivery import encoded
from .flow import blocks_of, px
from .scheme import css

# Beside the poster's own characters, a font keeps these, so that a price or a date can be changed.
_FOR_EDITING = string.ascii_letters + string.digits + string.punctuation + " €£–’"

_TEMPLATE = template(
    __package__,
    "page.html",
    css=css,
    px=px,
    base64=lambda data: b64encode(data).decode(),
    # A font names itself, and a style sheet has other escapes than HTML.
    css_string=lambda text: "".join(c if c.isalnum() or c == " " else f"\\{ord(c):06x}" for c in text),
)


def page_writer(scene: Scene, layout: Layout, logo: Logo | None) -> Callable[[int], bytes]:
    """Gives a function from the photo's JPEG quality to the page."""
    texts = [element.setting.text for element in layout if element.setting]
    faces = list(dict.fromkeys(text.face for text in texts))
    characters = ("".join(text.words for text in texts if text.face is face) for face in faces)
    context = {
        "scene": scene,
        "title": texts[0].words,
        "blocks": list(blocks_of(scene, layout)),
        "faces": faces,
        "fonts": [
            face.data and web_font(face.data, used + _FOR_EDITING)
            for face, used in zip(faces, characters, strict=True)
        ],
        "logo": logo and encoded(render.sharp_logo(logo, layout), "png"),
        "print_zoom": SCREEN_DPI / scene.canvas.dpi,
        "sparkle": ", ".join(f"{x:.0%} {y:.0%}" for x, y in render.SPARKLE),
        "strike": STRIKE,
        "render": render,
    }
    return lambda quality: _TEMPLATE.render(context, picture=encoded(scene.picture, "jpg", quality)).encode()
