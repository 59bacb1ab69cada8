"""The paper's seven criteria. docs/score.md gives each formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core import criteria
from ...core.arrays import Floats
from ...core.geometry import Box
from ..model import SheetModel
from .cells import MeasuredCells

# The paper's pixels for a character and a line, and for the padding around each. Fitting uses real metrics.
CHARACTER, CELL_PADDING = 12, 40
LINE, LINE_PADDING = 15, 10


@dataclass(frozen=True)
class Score:
    """The total is the sum of the seven terms after it, and at most 6."""

    total: float
    fullness: float
    compatibility: float
    alignment: float
    type_alignment: float
    relation_alignment: float
    balance: float
    overlap: float


def geometric_criteria(
    boxes: Sequence[Box], types: Sequence[Sequence[int]], families: Sequence[Sequence[int]]
) -> dict[str, float]:
    """Returns the terms that need only boxes. The groups hold places in `boxes`."""
    return {
        "fullness": criteria.fullness(boxes),
        "alignment": criteria.alignment(boxes),
        "type_alignment": criteria.grouped_alignment(boxes, types),
        "relation_alignment": criteria.grouped_alignment(boxes, families),
        "balance": criteria.balance(boxes),
        "overlap": criteria.overlap(boxes),
    }


def width_misfit(width: Floats | float, characters: Floats) -> Floats:
    """Returns the share by which a cell is wider or narrower than the paper would make it."""
    return np.abs(width / (CHARACTER * characters + CELL_PADDING) - 1)


def compatibility(measured: MeasuredCells) -> float:
    """Returns how well the cells' sizes suit their text, from 0 to 1."""
    if not len(measured):
        return 1.0
    columns, rows = measured.grid
    lines, wrapped = np.ones(len(measured), np.float32), np.flatnonzero(measured.wrap)
    lines[wrapped] = measured.line_counts(wrapped, measured.room(columns, wrapped))
    across = width_misfit(columns.spans(measured.column, measured.right), measured.characters() / lines)
    down = np.abs(rows.spans(measured.row, measured.bottom) / (LINE * lines + LINE_PADDING) - 1)
    return float(1 / (1 + across.mean()) + 1 / (1 + down.mean())) / 2


def score(measured: MeasuredCells, structure: SheetModel, boxes: Sequence[Box]) -> Score:
    """Scores a sheet, given the box of each of its components."""
    terms = geometric_criteria(boxes, structure.type_groups(), structure.related_groups())
    terms["compatibility"] = compatibility(measured)
    return Score(round(sum(terms.values()), 3), **{name: round(value, 3) for name, value in terms.items()})
