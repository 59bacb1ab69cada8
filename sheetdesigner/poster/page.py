"""A poster as one HTML page that can be edited, in the browser or as source."""

from __future__ import annotations

from base64 import b64encode

from ..core.templates import template
from .brief import Logo
from .colours import css
from .layout import Layout
from .pictures import encoded
from .render import FADE, SPARKLE, corner_radius, is_sparkle, outline_width
from .scene import Scene

_TEMPLATE = template(
    __package__,
    "page.html",
    css=css,
    px=lambda length: f"{round(length, 2):g}px",
    base64=lambda data: b64encode(data).decode(),
    # A font names itself, and a style sheet has other escapes than HTML.
    css_string=lambda text: "".join(c if c.isalnum() or c == " " else f"\\{ord(c):06x}" for c in text),
)


def page(scene: Scene, layout: Layout, logo: Logo | None) -> str:
    settings = [element.setting for element in layout if element.setting]
    return _TEMPLATE.render(
        scene=scene,
        layout=layout,
        title=settings[0].text.words,
        faces=list(dict.fromkeys(setting.text.face for setting in settings)),
        picture=encoded(scene.picture, "JPEG"),
        logo=logo and encoded(logo.picture, "PNG"),
        fade_steps=FADE,
        sparkle=", ".join(f"{x:.0%} {y:.0%}" for x, y in SPARKLE),
        corner_radius=corner_radius,
        is_sparkle=is_sparkle,
        outline_width=outline_width,
    )
