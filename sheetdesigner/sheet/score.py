"""The paper's seven criteria. docs/score.md gives each formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core import criteria
from ..core.arrays import Floats
from ..core.geometry import Box
from .components import Structure
from .ink import Ink

CHARACTER, CELL_PADDING = 12, 40
LINE, LINE_PADDING = 15, 10


@dataclass(frozen=True)
class Score:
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
    return {
        "fullness": criteria.fullness(boxes),
        "alignment": criteria.alignment(boxes),
        "type_alignment": criteria.grouped_alignment(boxes, types),
        "relation_alignment": criteria.grouped_alignment(boxes, families),
        "balance": criteria.balance(boxes),
        "overlap": criteria.overlap(boxes),
    }


def width_misfit(width: Floats | float, characters: Floats) -> Floats:
    return np.abs(width / (CHARACTER * characters + CELL_PADDING) - 1)


def compatibility(ink: Ink) -> float:
    if not len(ink):
        return 1.0
    columns, rows = ink.grid
    lines, wrapped = np.ones(len(ink), np.float32), np.flatnonzero(ink.wrap)
    lines[wrapped] = ink.line_counts(wrapped, ink.room(columns, wrapped))
    across = width_misfit(columns.spans(ink.column, ink.right), ink.characters() / lines)
    down = np.abs(rows.spans(ink.row, ink.bottom) / (LINE * lines + LINE_PADDING) - 1)
    return float(1 / (1 + across.mean()) + 1 / (1 + down.mean())) / 2


def score(ink: Ink, structure: Structure, boxes: Sequence[Box]) -> Score:
    """`boxes` holds each component."""
    terms = geometric_criteria(boxes, structure.type_groups(), structure.related_groups())
    terms["compatibility"] = compatibility(ink)
    return Score(round(sum(terms.values()), 3), **{name: round(value, 3) for name, value in terms.items()})
