"""What a reader would see wrong on a sheet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Mask, distinct
from ...core.geometry import Box, collisions
from ...xlsx.drawings.anchors import OPAQUE_KINDS, Drawing
from ...xlsx.grid import Grid, Track
from .cells import LEFT, MeasuredCells

GRAZE = 5  # The pixels by which a drawing may lie over something without hiding it.

TOLERANCE = 1.03  # Text is cut only when it clearly does not fit.
_NUMBER_MARGIN = 1  # A number turns into ### when it merely touches the edge.
_LEGIBLE_LINE = 0.63  # One line can be read in this share of its height, as the rest is mostly white.
_LEGIBLE_LINES = 0.87  # Wrapped or rotated text can be read in this share of its height.
_TALLEST_LOGO = 160  # pixels
_SPACE = 0.28  # ems


@dataclass(frozen=True)
class Defects:
    cut_text: int = 0
    hashed_numbers: int = 0
    charts_over_cells: int = 0
    charts_over_charts: int = 0

    @property
    def collisions(self) -> int:
        return self.charts_over_cells + self.charts_over_charts

    @property
    def total(self) -> int:
        return sum(vars(self).values())


def too_narrow(measured: MeasuredCells, columns: Track, widths: Floats) -> Mask:
    """Returns the numbers that show as ###, and the unwrapped text that is cut at the side."""
    lacking = np.where(measured.is_text, widths / TOLERANCE, widths + _NUMBER_MARGIN) - measured.room(columns)
    narrow: Mask = lacking > 0
    if narrow.any():
        narrow &= ~measured.wrap & ~measured.adapts
        texts = np.flatnonzero(narrow & measured.is_text)
        narrow[texts] = lacking[texts] > measured.spill(columns, texts)
    return narrow


def too_low(measured: MeasuredCells, grid: Grid) -> Mask:
    """Returns the text that is cut at the top or bottom."""
    needed = measured.line_height * np.float32(_LEGIBLE_LINE)
    which = np.flatnonzero(measured.wrap | measured.rotated)
    room = measured.room(grid.columns, which) * TOLERANCE
    needed[which] = measured.text_heights(which, measured.wrap[which], room) * _LEGIBLE_LINES
    low: Mask = needed > grid.rows.spans(measured.row, measured.bottom)
    return low & ~measured.shrinks & ~measured.invisible if low.any() else low


def is_opaque(drawing: Drawing) -> bool:
    """Charts and pictures hide cells by accident. Shapes and controls are drawn over cells on purpose."""
    return drawing.kind in OPAQUE_KINDS and not drawing.hidden


def covers_cells(box: Box, measured: MeasuredCells) -> bool:
    """Returns whether a drawing in this box hides something that could otherwise be read."""
    if min(box.width, box.height) <= 2 * GRAZE:
        return False
    covered = measured.within(measured.grid.area(box.grown(-GRAZE)))
    covered = covered[~measured.invisible[covered]]
    if box.height <= _TALLEST_LOGO and len(covered) == 1 and measured.is_text[covered[0]]:
        # A logo may sit in a banner's cell, in the room that the text leaves.
        left, right = _text_extent(measured, covered[0])
        return left < box.right - GRAZE and box.left + GRAZE < right
    return bool(len(covered))


def covers_text_that_runs_on(box: Box, measured: MeasuredCells) -> bool:
    """Returns whether a drawing in this box hides the end of a text that starts on its left."""
    area, columns = measured.grid.area(box.grown(-GRAZE)), measured.grid.columns
    if min(box.width, box.height) <= 2 * GRAZE or area.left == 1:
        return False
    texts = measured.within(area._replace(left=1, right=area.left - 1))
    texts = texts[measured.is_text[texts] & (measured.side[texts] == LEFT)]
    texts = texts[~(measured.wrap[texts] | measured.merged[texts] | measured.adapts[texts])]
    texts = texts[
        columns.starts(measured.column[texts]) + measured.width[texts] / TOLERANCE > box.left + GRAZE
    ]
    ends = columns.starts(measured.column[texts] + 1) + measured.spill(columns, texts)
    return bool((ends > box.left + GRAZE).any())


def _text_extent(measured: MeasuredCells, place: int) -> tuple[float, float]:
    """Returns where a cell's text starts, after any leading spaces, and where it ends."""
    columns, text, width = measured.grid.columns, measured.displayed(place), measured.width[place]
    left, right = columns.start(measured.column[place]), columns.start(measured.right[place] + 1)
    start = left + measured.padding[place] + (right - left - width) * (measured.side[place] + 1) / 2
    blank = (len(text) - len(text.lstrip())) * measured.font_size[place] * _SPACE
    return float(start + blank), float(start + width)


def count_defects(measured: MeasuredCells, boxes: Sequence[Box]) -> Defects:
    """`boxes` holds each of the sheet's drawings. What a collapsed or filtered row will show counts too."""
    opened = measured.opened
    narrow = too_narrow(opened, opened.sheet.grid.columns, opened.width) & ~opened.guessed
    low = too_low(measured, measured.grid) & measured.is_text
    opaque = [box for box, drawing in zip(boxes, measured.sheet.drawings, strict=True) if is_opaque(drawing)]
    return Defects(
        cut_text=len(distinct(opened.cell[narrow & opened.is_text], measured.cell[low])),
        hashed_numbers=int((narrow & ~opened.is_text).sum()),
        charts_over_cells=sum(
            covers_cells(b, measured) or covers_text_that_runs_on(b, measured) for b in opaque
        ),
        charts_over_charts=sum(1 for _ in collisions(opaque, GRAZE)),
    )
