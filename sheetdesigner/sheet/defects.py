"""What a reader would see wrong on a sheet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Mask
from ..core.geometry import Box, collisions
from ..xlsx.drawings import OPAQUE_KINDS, Drawing
from ..xlsx.grid import Grid, Track
from .ink import Ink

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


def too_narrow(ink: Ink, columns: Track, widths: Floats) -> Mask:
    """Numbers that show as ###, and unwrapped text that is cut at the side."""
    lacking = np.where(ink.is_text, widths / _TOLERANCE, widths + 1) - ink.room(columns)
    narrow: Mask = (lacking > 0) & ~ink.wrap & ~ink.adapts & (widths > 0)
    texts = np.flatnonzero(narrow & ink.is_text)
    narrow[texts] = lacking[texts] > ink.spill(columns, texts)
    return narrow


def too_low(ink: Ink, grid: Grid) -> Mask:
    """Text that is cut at the top or bottom."""
    needed = np.where(ink.adapts, 0, ink.font_size * 0.85)
    which = np.flatnonzero(ink.wrap & ~ink.adapts)
    counts = ink.line_counts(which, ink.room(grid.columns, which) * _TOLERANCE)
    needed[which] = counts * ink.font_size[which] * TIGHTEST_LINES / _TOLERANCE
    low: Mask = needed > grid.rows.spans(ink.row, ink.bottom)
    return low


def is_opaque(drawing: Drawing) -> bool:
    """Shapes and controls are drawn over cells on purpose."""
    return drawing.kind in OPAQUE_KINDS and not drawing.hidden


def covers_cells(box: Box, ink: Ink) -> bool:
    if min(box.width, box.height) <= 2 * GRAZE:
        return False
    covered = ink.within(ink.grid.area(box.grown(-GRAZE)))
    if box.height > _LOGO or len(covered) != 1 or not ink.is_text[covered[0]]:
        return bool(len(covered))
    # A logo may sit in a banner's cell, in the room that the text leaves.
    cell, text = covered[0], ink.displayed(covered[0])
    left, right = ink.grid.columns.start(ink.column[cell]), ink.grid.columns.start(ink.right[cell] + 1)
    start = left + ink.padding[cell] + (right - left - ink.width[cell]) * (ink.side[cell] + 1) / 2
    blank = (len(text) - len(text.lstrip())) * ink.font_size[cell] * 0.28
    return bool(start + blank < box.right - GRAZE and box.left + GRAZE < start + ink.width[cell])


def count_defects(ink: Ink, boxes: Sequence[Box]) -> Defects:
    """`boxes` holds each of the sheet's drawings."""
    narrow = too_narrow(ink, ink.grid.columns, ink.width) & ~ink.guessed
    opaque = [box for box, drawing in zip(boxes, ink.sheet.drawings, strict=True) if is_opaque(drawing)]
    return Defects(
        int(((narrow | too_low(ink, ink.grid)) & ink.is_text).sum()),
        int((narrow & ~ink.is_text).sum()),
        sum(covers_cells(box, ink) for box in opaque),
        sum(1 for _ in collisions(opaque, GRAZE)),
    )
