"""Puts a table's reading together."""

from __future__ import annotations

import numpy as np

from ....xlsx.cells.contents import Kind
from ....xlsx.references.outline import function_of, outline_of
from ...model import Column, Table
from ..marks import author_marks
from .inside import Inside
from .rows import READ_WHOLE
from .sums import CONDITIONAL_SUMS


def read_table(inside: Inside) -> Table:
    """A column of figures is a "number" here. What they stand for is settled for the whole workbook."""
    marks = author_marks(inside.area, inside.header, inside.rows, inside.special_rows)
    return Table(_columns(inside), inside.label_columns, inside.special_rows, {}, _is_list(inside), marks)


def _columns(inside: Inside) -> tuple[Column, ...]:
    cells, area = inside.content.sheet.cells, inside.area
    which = cells.within(inside.body)
    if repeats := [area.top + each.offset for each in inside.special_rows if each.role == "header"]:
        which = which[~np.isin(cells.row[which], repeats)]
    kinds, offsets = cells.kind[which], cells.column[which] - area.left
    is_number = (kinds == Kind.NUMBER) | cells.unknown[which]
    numbers, texts = (
        np.bincount(offsets[each], minlength=area.columns).tolist()
        for each in (is_number, (kinds >= Kind.TEXT) & ~is_number)
    )
    return tuple(
        Column(
            heading, "text" if words > 2 * count else "number" if count else "empty", groups=" ".join(above)
        )
        for (*above, heading), count, words in zip(inside.headings, numbers, texts, strict=True)
    )


def _is_list(inside: Inside) -> bool:
    if not inside.header or len(inside.rows) < 2 or inside.special_rows or _sums_up_another_block(inside):
        return False
    has_blank_rows = inside.rows[-1].number - inside.body.top >= len(inside.rows)
    return inside.body.rows > READ_WHOLE or not has_blank_rows


def _sums_up_another_block(inside: Inside) -> bool:
    """Nobody adds records to a table whose figures are all conditional sums and counts."""
    first = inside.rows[0]
    formulas = [
        each.calculated and inside.content.formula(first.number, each.column) for each in first.figures
    ]
    trees = [outline_of(formula.skeleton) for formula in formulas if formula]
    return (
        bool(trees)
        and len(trees) == len(formulas)
        and any(function_of(tree) in CONDITIONAL_SUMS for tree in trees)
    )
