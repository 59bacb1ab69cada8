"""Finds the covers on a sheet: the solid shapes and the pictures that were laid over values on purpose."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.colours import from_rgb, is_grey
from ...core.geometry import Box
from ..cells.values import Kind
from ..sheet import Cover, Sheet
from ..styles.model import Style
from .anchors import Drawing
from .figures import Figure, Picture, Shape, read_figures

# A blank box hides part of a value on purpose. A text box may graze one by accident.
_SHARE_UNDER_A_BLANK, _SHARE_UNDER_WORDS = 0.3, 0.9
_SHORTEST_NUMBER = 3  # characters
_LARGEST_PLAIN_PICTURE = 100_000  # bytes; a picture of one colour packs into far fewer
_MOST_PIXELS, _SAMPLE_SIZE = 16_000_000, (64, 64)
_MOSTLY = 0.7  # of the cells under a picture, which hold values
_WIDEST_STAMP = 3  # columns; a plot of 640 by 480 pixels fits ten default ones by chance
_FITTED = 3  # pixels between a picture's edges and those of the cells
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "BMP")
# A black bar may bear a word, while a mostly white picture is a logo or an equation.
_PLAIN_IF_DARK, _PLAIN = 0.7, 0.995  # shares of the pixels
_DARK, _SAME_LEVEL = 64, 12  # levels of 255


def find_covers(sheet: Sheet, styles: Sequence[Style], palette: Sequence[str]) -> Iterator[Cover]:
    cells = sheet.cells
    for number, drawing in enumerate(sheet.drawings):
        box = drawing.box(sheet.grid)
        if drawing.hidden or drawing.kind not in ("shape", "picture") or not box.area:
            continue
        near = cells.within(sheet.grid.area(box)._replace(left=1))  # Text from the left may run on under it.
        if not len(near := near[cells.filled[near]]):
            continue
        inks, under = _ink_boxes(sheet, styles, near), np.zeros(len(near), bool)
        if (_shares_under(inks, box) < _SHARE_UNDER_A_BLANK).all():
            continue
        for figure in _figures(drawing, box, styles[0], palette):
            has_words = isinstance(figure, Shape) and drawing.text.strip()
            hidden = _shares_under(inks, figure.box) >= (
                _SHARE_UNDER_WORDS if has_words else _SHARE_UNDER_A_BLANK
            )
            if hidden.any() and _is_a_cover(figure, drawing, sheet):
                under |= hidden
        if under.any():
            yield Cover(number, cells.source[near[under]])


def _shares_under(boxes: Floats, cover: Box) -> Floats:
    """Returns the share of each box, a row of left, top, right and bottom, that lies in the cover."""
    shared = (np.minimum(boxes[:, 2:], cover[2:]) - np.maximum(boxes[:, :2], cover[:2])).clip(min=0)
    shares: Floats = shared.prod(axis=1) / (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).clip(min=1)
    return shares


def _figures(drawing: Drawing, box: Box, normal: Style, palette: Sequence[str]) -> list[Figure]:
    try:
        return read_figures(drawing, box, normal.font, palette)
    except ValueError:  # A malformed number in a drawing is no reason to refuse the workbook.
        return []


def _ink_boxes(sheet: Sheet, styles: Sequence[Style], which: Ints) -> Floats:
    """Returns roughly where each value stands, taking every character to be as wide as a digit."""
    cells, (columns, rows) = sheet.cells, sheet.grid
    row, column, bottom, right = sheet.areas_of(which).T
    x, y = columns.starts(column), rows.starts(row)
    width, height = columns.starts(right + 1) - x, rows.starts(bottom + 1) - y
    own = [styles[each] for each in cells.style[which].tolist()]
    is_text, wraps = cells.kind[which] == Kind.TEXT, np.array([each.wrap for each in own])
    digits = np.maximum(np.log10(np.abs(cells.numbers(which)) + 1) + 1, _SHORTEST_NUMBER)
    length = np.where(is_text, [len(text) for text in cells.texts(which)], digits) * sheet.digit
    beside = cells.find(row, right + 1)
    is_confined = ~is_text | wraps | np.where(beside >= 0, cells.filled[beside], False)
    ink_width = np.where(is_confined, np.minimum(length, width), length)
    ink_height = np.where(wraps & (length > width), height, np.minimum(height, rows.default))
    across = np.array([{"left": 0, "center": 0.5, "right": 1}.get(each.horizontal, -1) for each in own])
    down = np.array([{"top": 0, "bottom": 1}.get(each.vertical, 0.5) for each in own])
    left = x + (width - ink_width) * np.where(across < 0, ~is_text, across)
    top = y + (height - ink_height) * down
    return np.stack([left, top, left + ink_width, top + ink_height], axis=1)


def _is_a_cover(figure: Figure, drawing: Drawing, sheet: Sheet) -> bool:
    """Returns whether nothing shows through it, and it lies over cells on purpose.

    A picture may be a logo or a swatch that slipped, unless it is plain grey, or was fitted to the values.
    """
    if isinstance(figure, Shape):
        return bool(figure.fill) and figure.opacity == 1
    if not isinstance(figure, Picture) or not figure.part:
        return False
    area = sheet.grid.area(figure.box.grown(-_FITTED))
    is_fitted = bool(np.abs(np.subtract(sheet.grid.box(area), figure.box)).max() <= _FITTED)
    is_fitted &= sheet.cells.count_filled(area) >= area.size * _MOSTLY
    if not is_fitted and drawing.package.size(figure.part) > _LARGEST_PLAIN_PICTURE:
        return False
    pixels = _opaque_pixels(drawing.package.read(figure.part))
    if pixels is None:
        return False
    usual = np.median(pixels, axis=0)
    share = (np.abs(pixels - usual).max(axis=1) <= _SAME_LEVEL).mean()
    if share >= (_PLAIN_IF_DARK if usual.max() <= _DARK else _PLAIN):
        return is_fitted or is_grey(from_rgb(usual))
    return is_fitted and area.columns <= _WIDEST_STAMP


def _opaque_pixels(picture: bytes) -> Ints | None:
    """Returns the red, green and blue of a sample of its pixels, or None if cells may show through it."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(picture), formats=_PICTURE_FORMATS) as image:
            if image.width * image.height > _MOST_PIXELS:
                return None
            sample = image.resize(_SAMPLE_SIZE, Image.Resampling.NEAREST).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    pixels = np.asarray(sample, np.int64).reshape(-1, 4)
    return pixels[:, :3] if np.median(pixels[:, 3]) == 255 else None
