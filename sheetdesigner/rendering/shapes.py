"""Draws a shape or a text box: its outline, its arrow heads and its words."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from ..core.colours import contrast
from ..core.geometry import Box
from ..xlsx.cells.strings import TextRun
from ..xlsx.concealment import INVISIBLE_BELOW
from ..xlsx.drawings.figures import Outline, PathStep, Shape
from . import svg
from .lettering import block_height, set_lines, wrapped
from .sight import Sight

_LINE_SPACING = 1.2  # in ems
_ARROW_HEAD = 7  # pixels
_OUTSIDE_A_CURVE = 1 - 0.5**0.5  # The share of a radius between a circle and the square inside it.

# Outlines in a unit square, as the x and y of each corner. Any other closed shape is drawn as its box.
_POLYGONS = {
    ("triangle", "flowChartExtract"): (0.5, 0, 1, 1, 0, 1),
    ("rtTriangle",): (0, 0, 1, 1, 0, 1),
    ("diamond", "flowChartDecision"): (0.5, 0, 1, 0.5, 0.5, 1, 0, 0.5),
    ("parallelogram", "flowChartInputOutput"): (0.2, 0, 1, 0, 0.8, 1, 0, 1),
    ("hexagon", "flowChartPreparation"): (0.2, 0, 0.8, 0, 1, 0.5, 0.8, 1, 0.2, 1, 0, 0.5),
    ("homePlate",): (0, 0, 0.85, 0, 1, 0.5, 0.85, 1, 0, 1),
    ("chevron",): (0, 0, 0.8, 0, 1, 0.5, 0.8, 1, 0, 1, 0.2, 0.5),
    ("rightArrow",): (0, 0.25, 0.65, 0.25, 0.65, 0, 1, 0.5, 0.65, 1, 0.65, 0.75, 0, 0.75),
    ("leftArrow",): (1, 0.25, 0.35, 0.25, 0.35, 0, 0, 0.5, 0.35, 1, 0.35, 0.75, 1, 0.75),
    ("downArrow",): (0.25, 0, 0.25, 0.65, 0, 0.65, 0.5, 1, 1, 0.65, 0.75, 0.65, 0.75, 0),
    ("upArrow",): (0.25, 1, 0.25, 0.35, 0, 0.35, 0.5, 0, 1, 0.35, 0.75, 0.35, 0.75, 1),
}
_OPEN_LINES = {
    ("line", "straightConnector1", "curvedConnector2", "curvedConnector3"): (0, 0, 1, 1),
    ("bentConnector2",): (0, 0, 1, 0, 1, 1),
    ("bentConnector3", "bentConnector4", "bentConnector5"): (0, 0, 0.5, 0, 0.5, 1, 1, 1),
    ("leftBrace", "leftBracket"): (1, 0, 0.5, 0, 0.5, 1, 1, 1),
    ("rightBrace", "rightBracket"): (0, 0, 0.5, 0, 0.5, 1, 0, 1),
}
_OVALS = ("ellipse", "flowChartConnector", "wedgeEllipseCallout", "cloud", "cloudCallout")
_ROUNDED = ("roundRect", "flowChartAlternateProcess", "flowChartTerminator", "wedgeRoundRectCallout")


def draw_shape(shape: Shape, sight: Sight) -> str:
    return _shape(shape) + _shape_text(shape, sight.within(shape.box) if shape.wrap else sight)


def solid_part(shape: Shape) -> Box | None:
    """Returns a box that the shape's fill covers all of, if it has a simple outline."""
    corner = min(shape.box.width, shape.box.height) / 6
    if shape.preset in _ROUNDED:
        return shape.box.grown(-corner * _OUTSIDE_A_CURVE)
    if shape.preset in _OVALS:
        x, y = (length / 2 * _OUTSIDE_A_CURVE for length in (shape.box.width, shape.box.height))
        return Box(shape.box.left + x, shape.box.top + y, shape.box.right - x, shape.box.bottom - y)
    return shape.box if shape.preset == "rect" else None


def _unit_outline(preset: str) -> tuple[list[PathStep], bool]:
    """Returns the preset's steps, or none if it is not listed here, and whether it is an open line."""
    for outlines in (_POLYGONS, _OPEN_LINES):
        if numbers := next((numbers for names, numbers in outlines.items() if preset in names), None):
            points: list[tuple[float, float]] = list(zip(numbers[::2], numbers[1::2], strict=True))
            is_open = outlines is _OPEN_LINES
            return [("M", points), *([] if is_open else [("Z", [])])], is_open
    return [], False


def _shape(shape: Shape) -> str:
    box, outline = shape.box, shape.outline
    steps, is_open = (shape.path, False) if shape.path else _unit_outline(shape.preset)
    paint: dict[str, svg.Value] = {
        "fill": "none" if is_open else shape.fill or "none",
        "fill_opacity": shape.opacity,
    }
    if outline:
        dashes = "6 4" if outline.dashed else None
        paint |= {"stroke": outline.colour, "stroke_width": outline.pixels, "stroke_dasharray": dashes}
    if not steps:
        rounding = min(box.width, box.height) / 6 if shape.preset in _ROUNDED else None
        radii = (box.width / 2, box.height / 2) if shape.preset in _OVALS else (rounding, rounding)
        return svg.rectangle(box, rx=radii[0], ry=radii[1], **paint)

    def placed(x: float, y: float) -> tuple[float, float]:
        return box.left + box.width * abs(shape.flips[0] - x), box.top + box.height * abs(shape.flips[1] - y)

    path = "".join(
        command + " ".join(svg.number(each) for point in points for each in placed(*point))
        for command, points in steps
    )
    heads = _arrow_heads([placed(*point) for point in steps[0][1]], outline) if is_open and outline else ""
    return svg.element("path", d=path, **paint) + heads


def _arrow_heads(points: Sequence[tuple[float, float]], outline: Outline) -> str:
    heads, size = [], svg.number(_ARROW_HEAD + outline.pixels)
    for has_one, (x, y), (from_x, from_y) in zip(
        outline.arrows, (points[0], points[-1]), (points[1], points[-2]), strict=True
    ):
        if has_one:
            steps = f"M{svg.number(x)} {svg.number(y)}l-{size} -3.5v7z"
            degrees = math.degrees(math.atan2(y - from_y, x - from_x))
            heads.append(svg.turned(svg.element("path", d=steps, fill=outline.colour), degrees, x, y))
    return "".join(heads)


def _legible(run: TextRun, shape: Shape) -> TextRun:
    """Words in the colour of their own solid box are left out, or they would be in the picture's source."""
    blends_in = shape.fill and shape.opacity == 1 and contrast(run.font.colour, shape.fill) < INVISIBLE_BELOW
    return run._replace(text=re.sub(".", " ", run.text)) if blends_in else run


def _shape_text(shape: Shape, sight: Sight) -> str:
    if not any(run.text.strip() for paragraph in shape.paragraphs for run in paragraph.runs):
        return ""
    box, insets = shape.box, shape.insets
    room = Box(
        box.left + insets.left, box.top + insets.top, box.right - insets.right, box.bottom - insets.bottom
    )
    width = room.width + 1 if shape.wrap else math.inf
    blocks = [wrapped([_legible(run, shape) for run in runs], width) for runs, _ in shape.paragraphs]
    heights = [block_height(lines, _LINE_SPACING) for lines in blocks]
    spare = max(room.height - sum(heights), -insets.top)
    top = room.top + spare * {"top": 0, "center": 0.5, "bottom": 1}[shape.vertical]
    drawn = []
    for lines, height, paragraph in zip(blocks, heights, shape.paragraphs, strict=True):
        if top < box.bottom:
            drawn.append(set_lines(lines, room, paragraph.horizontal, top, _LINE_SPACING, sight))
        top += height
    return svg.clipped("".join(drawn), box) if shape.wrap else "".join(drawn)
