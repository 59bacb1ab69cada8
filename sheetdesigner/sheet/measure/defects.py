"""What a reader would see wrong on a sheet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Mask
from ...core.geometry import Box, collisions
from ...xlsx.drawings.anchors import OPAQUE_KINDS, Drawing
from ...xlsx.grid import Grid, Track
from .cells import MeasuredCells

_TOLERANCE = 1.03  # text is cut only when it clearly does not fit
TIGHTEST_LINES = 1.17
_LOGO = 160  # pixels of height
GRAZE = 5  # pixels by which a drawing may lie over something without hiding it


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
    """Numbers that show as ###, and unwrapped text that is cut at the side."""
    lacking = np.where(measured.is_text, widths / _TOLERANCE, widths + 1) - measured.room(columns)
    narrow: Mask = (lacking > 0) & ~measured.wrap & ~measured.adapts & (widths > 0)
    texts = np.flatnonzero(narrow & measured.is_text)
    narrow[texts] = lacking[texts] > measured.spill(columns, texts)
    return narrow


def too_low(measured: MeasuredCells, grid: Grid) -> Mask:
    """Text that is cut at the top or bottom."""
    needed = np.where(measured.adapts, 0, measured.font_size * 0.85)
    which = np.flatnonzero(measured.wrap & ~measured.adapts)
    counts = measured.line_counts(which, measured.room(grid.columns, which) * _TOLERANCE)
    needed[which] = counts * measured.font_size[which] * TIGHTEST_LINES / _TOLERANCE
    low: Mask = needed > grid.rows.spans(measured.row, measured.bottom)
    return low


def is_opaque(drawing: Drawing) -> bool:
    """Shapes and controls are drawn over cells on purpose."""
    return drawing.kind in OPAQUE_KINDS and not drawing.hidden


def covers_cells(box: Box, measured: MeasuredCells) -> bool:
    if min(box.width, box.height) <= 2 * GRAZE:
        return False
    covered = measured.within(measured.grid.area(box.grown(-GRAZE)))
    if box.height > _LOGO or len(covered) != 1 or not measured.is_text[covered[0]]:
        return bool(len(covered))
    # A logo may sit in a banner's cell, in the room that the text leaves.
    cell, text = covered[0], measured.displayed(covered[0])
    left, right = (
        measured.grid.columns.start(measured.column[cell]),
        measured.grid.columns.start(measured.right[cell] + 1),
    )
    start = (
        left + measured.padding[cell] + (right - left - measured.width[cell]) * (measured.side[cell] + 1) / 2
    )
    blank = (len(text) - len(text.lstrip())) * measured.font_size[cell] * 0.28
    return bool(start + blank < box.right - GRAZE and box.left + GRAZE < start + measured.width[cell])


def count_defects(measured: MeasuredCells, boxes: Sequence[Box]) -> Defects:
    """`boxes` holds each of the sheet's drawings."""
    narrow = too_narrow(measured, measured.grid.columns, measured.width) & ~measured.guessed
    opaque = [box for box, drawing in zip(boxes, measured.sheet.drawings, strict=True) if is_opaque(drawing)]
    return Defects(
        int(((narrow | too_low(measured, measured.grid)) & measured.is_text).sum()),
        int((narrow & ~measured.is_text).sum()),
        sum(covers_cells(box, measured) for box in opaque),
        sum(1 for _ in collisions(opaque, GRAZE)),
    )
