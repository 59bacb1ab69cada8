"""Puts a table's reading together."""

from __future__ import annotations

from ....xlsx.address import Area
from ...model import Table
from ..expressions import parse
from ..marks import author_marks
from .by_columns import read_columns
from .by_rows import cell_meanings, row_meanings, rows_are_measures
from .inside import Inside
from .rows import READ_WHOLE
from .sums import CONDITIONAL_SUMS


class TableReader:
    """One is made for each block of rows and columns, and asked again as percentages are found elsewhere."""

    def __init__(self, inside: Inside) -> None:
        self._inside = inside
        self._marks = author_marks(inside.area, inside.header, inside.rows, inside.special_rows)
        self._by_rows = rows_are_measures(inside)
        for row in inside.rows if inside.body.rows <= READ_WHOLE else ():
            if row.words and (calculated := [value for value in row.figures if value.calculated]):
                inside.quantities.note_factors(row.number, calculated[-1].column)

    def read(self) -> Table:
        table = self._read()
        meanings = [*(column.meaning for column in table.columns), *table.row_meanings.values()]
        if "scaled percent" in meanings and "percent" in meanings and not self._inside.has_scaled:
            self._inside.has_scaled = True
            table = self._read()
        _note_percentages(self._inside, table)
        return table

    def _read(self) -> Table:
        inside, by_rows = self._inside, self._by_rows
        of_rows = row_meanings(inside, by_rows)
        rate_rows = [inside.area.top + offset for offset, meaning in of_rows.items() if "percent" in meaning]
        return Table(
            read_columns(inside, by_rows, rate_rows),
            inside.label_columns,
            inside.special_rows,
            of_rows,
            _is_list(inside, by_rows),
            self._marks,
            dict(cell_meanings(inside)),
        )


def _is_list(inside: Inside, by_rows: bool) -> bool:
    if not inside.header or len(inside.rows) < 2 or by_rows or inside.special_rows:
        return False
    if _sums_up_another_block(inside):
        return False
    has_blank_rows = inside.rows[-1].number - inside.body.top >= len(inside.rows)
    return inside.body.rows > READ_WHOLE or not has_blank_rows


def _sums_up_another_block(inside: Inside) -> bool:
    """Nobody adds records to a table whose figures are all conditional sums and counts."""
    first = inside.rows[0]
    formulas = [
        each.calculated and inside.content.formula(first.number, each.column) for each in first.figures
    ]
    trees = [parse(formula.skeleton) for formula in formulas if formula]
    return (
        bool(trees) and len(trees) == len(formulas) and any(tree.kind in CONDITIONAL_SUMS for tree in trees)
    )


def _note_percentages(inside: Inside, table: Table) -> None:
    area, body = inside.area, inside.body
    found = [
        body._replace(left=area.left + offset, right=area.left + offset)
        for offset, column in enumerate(table.columns)
        if column.meaning == "percent"
    ]
    found += [
        Area(area.top + offset, area.left + table.label_columns, area.top + offset, area.right)
        for offset, meaning in table.row_meanings.items()
        if meaning == "percent"
    ]
    inside.quantities.percentages += [each for each in found if each not in inside.quantities.percentages]
