"""Draws what floats over the cells: shapes, text boxes, pictures and charts."""

from __future__ import annotations

import io
import math
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.geometry import Box
from ..xlsx.drawings.anchors import Drawing
from ..xlsx.drawings.chart_reader import read_plot
from ..xlsx.drawings.figures import Figure, Frame, Outline, PathStep, Picture, Shape, read_figures
from ..xlsx.styles.model import Font
from ..xlsx.workbook import Workbook
from . import svg
from .lettering import block_height, label, set_lines, wrapped

MOST_CHARTS, MOST_PICTURES, MOST_FIGURES = 24, 60, 2000  # on one sheet; any more are placeholders
_MOST_PIXELS = 40_000_000  # of one picture
_SHARPNESS = 2  # a picture is kept at this many times its size, for zooming and for dense screens
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_KIND_LABELS = {"chart": "Chart", "picture": "Picture", "shape": "Shape", "control": "Control"}
_ARROW_HEAD = 7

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


class Drawn(NamedTuple):
    markup: str
    hides: Box | None = None  # nothing shows through this box


def placeholder(box: Box, words: str) -> str:
    frame = svg.rectangle(
        box.grown(-0.5), fill="F3F4F6", fill_opacity=0.85, stroke="9CA3AF", stroke_dasharray="4 3"
    )
    return frame + svg.clipped(label(words, box, Font("Arial", 9, colour="4B5563")), box)


def outline_drawings(drawings: Sequence[Drawing], boxes: Sequence[Box]) -> list[Drawn]:
    """Labelled boxes, which tell nothing of what the drawings hold."""
    pairs = zip(drawings, boxes, strict=True)
    return [
        Drawn(placeholder(box, _KIND_LABELS.get(each.kind, "Object")))
        for each, box in pairs
        if not each.hidden
    ]


def draw_drawings(book: Workbook, drawings: Sequence[Drawing], boxes: Sequence[Box]) -> Iterator[Drawn]:
    charts = pictures = 0
    for figure in _figures(book, drawings, boxes)[:MOST_FIGURES]:
        box = figure.box
        if isinstance(figure, Shape):
            is_solid = figure.fill and figure.opacity == 1 and figure.preset == "rect" and not figure.path
            drawn: Drawn | None = Drawn(_shape(figure) + _shape_text(figure), box if is_solid else None)
        elif min(box.width, box.height) < 1:
            continue
        elif isinstance(figure, Picture):
            drawn = _picture(book, figure) if (pictures := pictures + 1) <= MOST_PICTURES else None
        else:
            drawn = _chart(book, figure) if (charts := charts + 1) <= MOST_CHARTS else None
        words = figure.label if isinstance(figure, Frame) else "Picture"
        markup, hides = drawn or Drawn(placeholder(box, f"{words} (not drawn)"))
        middle = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        yield Drawn(svg.turned(markup, figure.turn, *middle), None if figure.turn else hides)


def _figures(book: Workbook, drawings: Sequence[Drawing], boxes: Sequence[Box]) -> list[Figure]:
    figures: list[Figure] = []
    for drawing, box in zip(drawings, boxes, strict=True):
        if drawing.hidden or drawing.kind == "control" or box.width == box.height == 0:
            continue  # a control is drawn from the cells that it lies over
        try:
            figures += read_figures(drawing, box, book.styles[0].font, book.palette)
        except ValueError:  # a malformed number in one drawing is no reason to show nothing
            figures.append(Frame(box, label="Drawing"))
    return figures


def _chart(book: Workbook, frame: Figure) -> Drawn | None:
    if not isinstance(frame, Frame) or not frame.chart or not (plot := read_plot(book.package, frame.chart)):
        return None
    from .charts import draw_chart  # matplotlib is slow to import

    markup = draw_chart(plot, frame, book)
    return Drawn(markup, frame.box if plot.background else None) if markup else None


def _picture(book: Workbook, picture: Picture) -> Drawn | None:
    """The picture is made anew, so what is cropped off it and its metadata stay behind."""
    from PIL import Image, ImageOps

    if not picture.part:
        return None
    box, stream = picture.box, io.BytesIO()
    try:
        with Image.open(io.BytesIO(book.package.read(picture.part)), formats=_PICTURE_FORMATS) as source:
            if source.width * source.height > _MOST_PIXELS:
                return None
            is_photo, size = (
                source.format == "JPEG",
                (math.ceil(box.width * _SHARPNESS), math.ceil(box.height * _SHARPNESS)),
            )
            source.draft(None, size)
            left, top, right, bottom = (min(max(share, -1), 1) for share in picture.crop)
            width, height = source.size
            kept = (
                round(left * width),
                round(top * height),
                round((1 - right) * width),
                round((1 - bottom) * height),
            )
            image = source.convert("RGB" if is_photo else "RGBA").crop(kept)
        image.thumbnail((max(size), max(size)))
        image = ImageOps.mirror(image) if picture.flips[0] else image
        image = ImageOps.flip(image) if picture.flips[1] else image
        image.info.clear()
        image.save(stream, kind := "jpeg" if is_photo else "png", compress_level=3)
    except (OSError, ValueError, SyntaxError, ArithmeticError, Image.DecompressionBombError):
        return None
    address = f"data:image/{kind};base64,{b64encode(stream.getvalue()).decode()}"
    markup = svg.element("image", "", **svg.at(box), preserveAspectRatio="none", href=address)
    is_opaque = is_photo or image.getchannel("A").getextrema()[0] == 255
    return Drawn(markup, box if is_opaque else None)


def _unit_outline(preset: str) -> tuple[list[PathStep], bool]:
    """The preset's steps if it has corners here, and whether it is an open line."""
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


def _shape_text(shape: Shape) -> str:
    if not any(run.text.strip() for paragraph in shape.paragraphs for run in paragraph.runs):
        return ""
    box, insets, spacing = shape.box, shape.insets, 1.2
    room = Box(
        box.left + insets.left, box.top + insets.top, box.right - insets.right, box.bottom - insets.bottom
    )
    blocks = [wrapped(runs, room.width + 1 if shape.wrap else math.inf) for runs, _ in shape.paragraphs]
    heights = [block_height(lines, spacing) for lines in blocks]
    top = (
        room.top
        + max(room.height - sum(heights), -insets.top)
        * {"top": 0, "center": 0.5, "bottom": 1}[shape.vertical]
    )
    drawn = []
    for lines, height, paragraph in zip(blocks, heights, shape.paragraphs, strict=True):
        if top < box.bottom:
            drawn.append(set_lines(lines, room, paragraph.horizontal, top, spacing))
        top += height
    return svg.clipped("".join(drawn), box) if shape.wrap else "".join(drawn)
