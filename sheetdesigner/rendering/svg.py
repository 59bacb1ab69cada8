"""The few SVG elements that a picture is made of. Colours are RRGGBB and lengths are pixels."""

from __future__ import annotations

import re
from collections import Counter
from html import escape

from ..core.geometry import Box

_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_FONT_FAMILY = re.compile(' font-family="[^"]*"')
_PAINTS = ("fill", "stroke")
_COLOUR = re.compile("[0-9A-Fa-f]{6}")

Value = str | float | None


def escaped(text: str) -> str:
    """Escapes users' text as the content of an element or of an attribute in double quotes."""
    return escape(_NOT_IN_XML.sub(" ", text), quote=False).replace('"', "&quot;")


def number(value: float) -> str:
    return f"{round(value, 2):.10g}"


def element(name: str, content: str = "", /, **attributes: Value) -> str:
    """`content` is markup. An underscore in an attribute's name is a hyphen, and None leaves it out."""
    stated = "".join(_attribute(key, value) for key, value in attributes.items() if value is not None)
    return f"<{name}{stated}>{content}</{name}>" if content else f"<{name}{stated}/>"


def at(box: Box) -> dict[str, Value]:
    return {"x": box.left, "y": box.top, "width": max(box.width, 0), "height": max(box.height, 0)}


def rectangle(box: Box, **attributes: Value) -> str:
    return element("rect", "", **at(box), **attributes)


def line(x: float, y: float, to_x: float, to_y: float) -> str:
    """Returns the steps of a straight line, for a path's `d`."""
    return f"M{number(x)} {number(y)}L{number(to_x)} {number(to_y)}"


def document(content: str, whole: Box) -> str:
    """Makes an SVG file that shows the box, on white."""
    size: dict[str, Value] = {"width": whole.width, "height": whole.height, "viewBox": _view(whole)}
    if fonts := Counter(_FONT_FAMILY.findall(content)).most_common(1):  # stated once, it halves the file
        content = f"<g{fonts[0][0]}>{content.replace(fonts[0][0], '')}</g>"
    content = rectangle(whole, fill="FFFFFF") + content
    return element("svg", content, xmlns="http://www.w3.org/2000/svg", **size)


def _view(box: Box) -> str:
    return " ".join(map(number, (box.left, box.top, box.width, box.height)))


def clipped(content: str, box: Box) -> str:
    """Shows only what lies inside the box."""
    if box.width <= 0 or box.height <= 0 or not content:
        return ""
    return element("svg", content, **at(box), viewBox=_view(box))


def moved(content: str, x: float, y: float, scale: float = 1) -> str:
    """Scales the content, and puts its origin at a point."""
    return element("g", content, transform=f"translate({number(x)} {number(y)}) scale({scale:g})")


def turned(content: str, degrees: float, x: float, y: float) -> str:
    """Turns the content clockwise about a point."""
    if not degrees:
        return content
    return element("g", content, transform=f"rotate({number(degrees)} {number(x)} {number(y)})")


def _attribute(key: str, value: str | float) -> str:
    if not isinstance(value, str):
        text = number(value)
    else:
        text = "#" + value if key in _PAINTS and _COLOUR.fullmatch(value) else escaped(value)
    return f' {key.replace("_", "-")}="{text}"'
