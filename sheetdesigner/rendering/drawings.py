"""Draws what floats over the cells: shapes, text boxes, pictures and charts."""

from __future__ import annotations

import io
import math
from base64 import b64encode
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ..core.geometry import Box
from ..xlsx.drawings.anchors import Drawing
from ..xlsx.drawings.chart_reader import read_plot
from ..xlsx.drawings.figures import Figure, Frame, Picture, Shape, read_figures, read_text_boxes
from ..xlsx.styles.model import Font
from ..xlsx.workbook import Workbook
from . import svg
from .lettering import label
from .shapes import draw_shape, solid_part
from .sight import CLEAR, Sight

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_CHARTS, MOST_PICTURES, MOST_FIGURES = (
    24,
    60,
    2000,
)  # in a picture or on a page; any more are placeholders
_MOST_PIXELS = 40_000_000  # of one picture
_SHARPNESS = 2  # a picture is kept at this many times its size, for paper and for dense screens
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")


class Drawn(NamedTuple):
    markup: str
    hides: Box | None = None  # nothing shows through this box
    lacks: Sequence[str] = ()  # the kinds of thing in it that are not drawn, such as "slicer"
    number: int = 0  # its drawing's place on the sheet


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
    book: Workbook,
    drawings: Sequence[Drawing],
    boxes: Sequence[Box | None],
    sight: Sight = CLEAR,
    left_out: Collection[int] = (),
) -> list[Drawn]:
    """Draws those that have a box, back to front. Those at the places in `left_out` are only labelled boxes.

    The front one is drawn first, so that each of the others can leave out what is covered.
    """
    drawn: list[Drawn] = []
    covers: list[Box] = []
    for number, figure in reversed(list(islice(_figures(book, drawings, boxes, left_out), MOST_FIGURES))):
        box = figure.box
        middle = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        near = covers if figure.turn else [each for each in covers if each.overlaps(box)]
        seen = Sight(sight.frame, near).before_turn(figure.turn, *middle)
        if seen.shows_any_of(box) and (own := _draw_figure(book, figure, seen)):
            hides = None if figure.turn else own.hides
            drawn.append(Drawn(svg.turned(own.markup, figure.turn, *middle), hides, own.lacks, number))
            covers += [hides] if hides else []
    return drawn[::-1]


def _draw_figure(book: Workbook, figure: Figure, sight: Sight) -> Drawn | None:
    box = figure.box
    if isinstance(figure, Shape):
        is_solid = figure.fill and figure.opacity == 1 and not figure.path
        return Drawn(draw_shape(figure, sight), solid_part(figure) if is_solid else None)
    if min(box.width, box.height) < 1:
        return None
    drawn = draw_picture(book, figure, sight) if isinstance(figure, Picture) else _chart(book, figure, sight)
    words = figure.label if isinstance(figure, Frame) else "Picture"
    lacks = [words if words == "SmartArt" else words.lower()]
    return drawn or Drawn(placeholder(box, f"{words} (not drawn)"), box, lacks)


def _figures(
    book: Workbook, drawings: Sequence[Drawing], boxes: Sequence[Box | None], left_out: Collection[int]
) -> Iterator[tuple[int, Figure]]:
    """Yields each figure with its drawing's place. A chart or a picture past the limit is an empty frame."""
    charts = pictures = 0
    for number, (drawing, box) in enumerate(zip(drawings, boxes, strict=True)):
        if not box or drawing.hidden or drawing.kind == "control" or box.width == box.height == 0:
            continue  # a control is drawn from the cells that it lies over
        figures: list[Figure] = [Frame(box, label=kind_in_words(drawing))]
        if number not in left_out:
            with suppress(ValueError):  # a malformed number in one drawing is no reason to show nothing
                figures = read_figures(drawing, box, book.styles[0].font, book.palette)
        for figure in figures:
            if isinstance(figure, Picture) and (pictures := pictures + 1) > MOST_PICTURES:
                figure = replace(figure, part="")
            elif isinstance(figure, Frame) and figure.chart and (charts := charts + 1) > MOST_CHARTS:
                figure = replace(figure, chart="")
            yield number, figure


def _chart(book: Workbook, frame: Figure, sight: Sight) -> Drawn | None:
    if not isinstance(frame, Frame) or not frame.chart or not (plot := read_plot(book.package, frame.chart)):
        return None
    from .charts import draw_chart  # matplotlib is slow to import

    if not (chart := draw_chart(plot, frame, book, sight)):
        return None
    boxes = read_text_boxes(book.package, frame, book.styles[0].font, book.palette)[:MOST_FIGURES]
    shapes = "".join(draw_shape(each, sight.within(frame.box)) for each in boxes)
    hides = frame.box if plot.background else None
    return Drawn(chart.markup + svg.clipped(shapes, frame.box), hides, chart.lacks)


def draw_picture(book: Workbook, picture: Picture, sight: Sight) -> Drawn | None:
    """The picture is encoded anew, so its metadata and what is cropped, cut off or covered stay behind."""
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
        is_opaque = is_photo or image.getchannel("A").getextrema()[0] == 255
        _paint_out_unseen(image, box, sight)
        image.info.clear()
        kind = "jpeg" if is_photo else "png"
        image.save(stream, kind, compress_level=3)
    except (OSError, ValueError, SyntaxError, ArithmeticError, Image.DecompressionBombError):
        return None
    address = f"data:image/{kind};base64,{b64encode(stream.getvalue()).decode()}"
    markup = svg.element("image", "", **svg.at(box), preserveAspectRatio="none", href=address)
    return Drawn(markup, box if is_opaque else None)


def _paint_out_unseen(image: Image, box: Box, sight: Sight) -> None:
    left, top, right, bottom = sight.frame.within(box).grown(1)
    outside = [box._replace(right=left), box._replace(bottom=top)]
    outside += [box._replace(left=right), box._replace(top=bottom)]
    scales = [image.width / box.width, image.height / box.height] * 2
    for unseen in (*outside, *(cover.grown(-1).within(box) for cover in sight.covers)):
        if min(unseen.width, unseen.height) > 0:
            x, y, to_x, to_y = (
                round(a * b) for a, b in zip(unseen.shifted(-box.left, -box.top), scales, strict=True)
            )
            image.paste("white", (x, y, to_x, to_y))


def _uncropped(picture: Picture, width: int, height: int) -> tuple[int, int, int, int]:
    """Returns the pixels that the author's crop leaves. A negative crop adds a margin."""
    left, top, right, bottom = (min(max(share, -1), 1) for share in picture.crop)
    return round(left * width), round(top * height), round((1 - right) * width), round((1 - bottom) * height)
