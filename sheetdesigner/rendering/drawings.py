"""Draws what floats over the cells: shapes, text boxes, pictures and charts."""

from __future__ import annotations

import io
import math
from base64 import b64encode
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..core.geometry import Box
from ..xlsx.drawings.anchors import Drawing
from ..xlsx.drawings.chart_reader import read_plot
from ..xlsx.drawings.figures import Figure, Frame, Picture, Shape, read_figures, read_text_boxes
from ..xlsx.styles.model import Font
from ..xlsx.workbook import Workbook
from . import svg
from .lettering import label
from .shapes import draw_shape

MOST_CHARTS, MOST_PICTURES, MOST_FIGURES = 24, 60, 2000  # on one sheet; any more are placeholders
_MOST_PIXELS = 40_000_000  # of one picture
_SHARPNESS = 2  # a picture is kept at this many times its size, for zooming and for dense screens
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")


class Drawn(NamedTuple):
    markup: str
    hides: Box | None = None  # nothing shows through this box


def kind_in_words(drawing: Drawing) -> str:
    return "Object" if drawing.kind == "frame" else drawing.kind.capitalize()


def placeholder(box: Box, words: str) -> str:
    frame = svg.rectangle(
        box.grown(-0.5), fill="F3F4F6", fill_opacity=0.85, stroke="9CA3AF", stroke_dasharray="4 3"
    )
    return frame + svg.clipped(label(words, box, Font("Arial", 9, colour="4B5563")), box)


def outline_drawings(drawings: Sequence[Drawing], boxes: Sequence[Box]) -> list[Drawn]:
    """Draws labelled boxes, which tell nothing of what the drawings hold."""
    pairs = zip(drawings, boxes, strict=True)
    return [Drawn(placeholder(box, kind_in_words(each))) for each, box in pairs if not each.hidden]


def draw_drawings(
    book: Workbook, drawings: Sequence[Drawing], boxes: Sequence[Box], left_out: Collection[int] = ()
) -> Iterator[Drawn]:
    """The drawings at the places in `left_out` are only labelled boxes."""
    charts = pictures = 0
    for figure in _figures(book, drawings, boxes, left_out)[:MOST_FIGURES]:
        box = figure.box
        if isinstance(figure, Shape):
            is_solid = figure.fill and figure.opacity == 1 and figure.preset == "rect" and not figure.path
            drawn: Drawn | None = Drawn(draw_shape(figure), box if is_solid else None)
        elif min(box.width, box.height) < 1:
            continue
        elif isinstance(figure, Picture):
            pictures += 1
            drawn = _picture(book, figure) if pictures <= MOST_PICTURES else None
        else:
            charts += 1
            drawn = _chart(book, figure) if charts <= MOST_CHARTS else None
        words = figure.label if isinstance(figure, Frame) else "Picture"
        markup, hides = drawn or Drawn(placeholder(box, f"{words} (not drawn)"), box)
        middle = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        yield Drawn(svg.turned(markup, figure.turn, *middle), None if figure.turn else hides)


def _figures(
    book: Workbook, drawings: Sequence[Drawing], boxes: Sequence[Box], left_out: Collection[int]
) -> list[Figure]:
    figures: list[Figure] = []
    for number, (drawing, box) in enumerate(zip(drawings, boxes, strict=True)):
        if drawing.hidden or drawing.kind == "control" or box.width == box.height == 0:
            continue  # a control is drawn from the cells that it lies over
        if number in left_out:
            figures.append(Frame(box, label=kind_in_words(drawing)))
            continue
        try:
            figures += read_figures(drawing, box, book.styles[0].font, book.palette)
        except ValueError:  # a malformed number in one drawing is no reason to show nothing
            figures.append(Frame(box, label="Drawing"))
    return figures


def _chart(book: Workbook, frame: Figure) -> Drawn | None:
    if not isinstance(frame, Frame) or not frame.chart or not (plot := read_plot(book.package, frame.chart)):
        return None
    from .charts import draw_chart  # matplotlib is slow to import

    if not (markup := draw_chart(plot, frame, book)):
        return None
    boxes = read_text_boxes(book.package, frame, book.styles[0].font, book.palette)[:MOST_FIGURES]
    return Drawn(
        markup + svg.clipped("".join(map(draw_shape, boxes)), frame.box),
        frame.box if plot.background else None,
    )


def _picture(book: Workbook, picture: Picture) -> Drawn | None:
    """The picture is encoded anew, so what is cropped off it and its metadata stay behind."""
    from PIL import Image, ImageOps

    if not picture.part:
        return None
    box, stream = picture.box, io.BytesIO()
    size = math.ceil(box.width * _SHARPNESS), math.ceil(box.height * _SHARPNESS)
    try:
        with Image.open(io.BytesIO(book.package.read(picture.part)), formats=_PICTURE_FORMATS) as source:
            if source.width * source.height > _MOST_PIXELS:
                return None
            is_photo = source.format == "JPEG"
            source.draft(None, size)
            image = source.convert("RGB" if is_photo else "RGBA").crop(_uncropped(picture, *source.size))
        image.thumbnail((max(size), max(size)))
        image = ImageOps.mirror(image) if picture.flips[0] else image
        image = ImageOps.flip(image) if picture.flips[1] else image
        image.info.clear()
        kind = "jpeg" if is_photo else "png"
        image.save(stream, kind, compress_level=3)
    except (OSError, ValueError, SyntaxError, ArithmeticError, Image.DecompressionBombError):
        return None
    address = f"data:image/{kind};base64,{b64encode(stream.getvalue()).decode()}"
    markup = svg.element("image", "", **svg.at(box), preserveAspectRatio="none", href=address)
    is_opaque = is_photo or image.getchannel("A").getextrema()[0] == 255
    return Drawn(markup, box if is_opaque else None)


def _uncropped(picture: Picture, width: int, height: int) -> tuple[int, int, int, int]:
    """Returns the pixels that the author's crop leaves. A negative crop adds a margin."""
    left, top, right, bottom = (min(max(share, -1), 1) for share in picture.crop)
    return round(left * width), round(top * height), round((1 - right) * width), round((1 - bottom) * height)
