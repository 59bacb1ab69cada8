"""Describes the inside of a table or a form: its headings, its label columns, and whether it is a list."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...core.arrays import among
from ...text.numbers import displayed, is_date
from ...xlsx.address import Area
from ...xlsx.cells.values import Kind
from ...xlsx.references.outline import function_of, outline_of
from ..content import READ_WHOLE, Content, Row, Value, figure_columns, is_year
from ..model import Column, SpecialRow, Table
from . import words
from .blocks import Block
from .marks import author_marks

_MOST_LABEL_COLUMNS = 4
_CONDITIONAL_SUMS = frozenset("SUMIF SUMIFS SUMPRODUCT COUNTIF COUNTIFS AVERAGEIF".split())


def read_table(content: Content, block: Block, labels: Sequence[Area]) -> Table:
    """A column of figures is a "number" here. What they stand for is settled for the whole workbook.

    `labels` are the areas that are known to be label columns.
    """
    area = block.area
    body = area._replace(top=area.top + block.header_rows)
    header = content.rows(content.sheet.cells.within(area._replace(bottom=body.top - 1)), area.columns)
    special = tuple(SpecialRow(number - area.top, *found) for number, found in block.rows.items())
    rows = content.body_rows(body, list(block.rows))
    headings = _headings(content, area, header)
    known = [min(each.right, area.right) - area.left + 1 for each in labels if each.meets(area)]
    repeats = [number for number, found in block.rows.items() if found.role == "header"]
    return Table(
        _columns(content, body, headings, repeats),
        max(known) if known else _count_label_columns(area, rows, headings),
        special,
        is_list=bool(header) and not special and _are_records(content, body, rows),
        marks=author_marks(area, header, rows, special),
    )


def _headings(content: Content, area: Area, header: Sequence[Row]) -> list[list[str]]:
    """Returns each column's headings from the top level down, or one empty text."""
    headings: list[list[str]] = [[] for _ in range(area.columns)]
    merges = content.merges(area._replace(bottom=header[-1].number)) if header else []
    ends = {merge[:2]: merge.right for merge in merges}
    for row in header:
        for value in row.values:
            last = min(ends.get((row.number, value.column), value.column), area.right)
            for column in range(value.column, last + 1):
                headings[column - area.left].append(_shown(value))
    return [each or [""] for each in headings]


def _shown(value: Value) -> str:
    return value.text if value.number is None else displayed(value.number, value.style.number_format)


def _columns(
    content: Content, body: Area, headings: list[list[str]], repeats: list[int]
) -> tuple[Column, ...]:
    """`repeats` are the rows of the body that are headers."""
    cells = content.sheet.cells
    which = cells.within(body)
    if repeats:
        which = which[~among(cells.row[which], repeats)]
    kinds, offsets = cells.kind[which], cells.column[which] - body.left
    is_number = (kinds == Kind.NUMBER) | cells.unknown[which]
    numbers, texts = (
        np.bincount(offsets[each], minlength=body.columns).tolist()
        for each in (is_number, (kinds >= Kind.TEXT) & ~is_number)
    )
    return tuple(
        Column(
            heading, "text" if words > 2 * count else "number" if count else "empty", groups=" ".join(above)
        )
        for (*above, heading), count, words in zip(headings, numbers, texts, strict=True)
    )


def _count_label_columns(area: Area, rows: Sequence[Row], headings: list[list[str]]) -> int:
    """They are the columns before the first of figures. Dates, years or a serial number may lead them."""
    figures = figure_columns(row for row in rows if not row.lone)
    present = sorted(figures)
    if len(present) < 2 or not any(figures.values()):
        return int(len(present) > 1)
    leading = present[0]
    is_indexed = figures[leading] and _is_an_index(rows, leading, headings[leading - area.left][-1])
    first_figure = next((column for column in present[is_indexed:] if figures[column]), leading + 1)
    labels = [column for column in present if column < first_figure]
    return (first_figure if len(labels) <= _MOST_LABEL_COLUMNS else leading + 1) - area.left


def _is_an_index(rows: Sequence[Row], column: int, heading: str) -> bool:
    values = [row.first for row in rows if row.first.column == column and row.figures]
    numbers = [value.number for value in values if value.number is not None]
    counts = len(numbers) > 1 and all(b - a == 1 for a, b in pairwise(numbers[:6]))
    dated = all(is_date(value.style.number_format) for value in values)
    numbers_sections = len(numbers) * 4 <= len(rows) and all(number in range(100) for number in numbers)
    return counts or numbers_sections or dated or words.CODE.end(heading) or all(map(is_year, numbers))


def _are_records(content: Content, body: Area, rows: Sequence[Row]) -> bool:
    if len(rows) < 2 or _sums_up_another_block(content, rows[0]):
        return False
    has_blank_rows = rows[-1].number - body.top >= len(rows)
    return body.rows > READ_WHOLE or not has_blank_rows


def _sums_up_another_block(content: Content, first: Row) -> bool:
    """Nobody adds records to a table whose figures are all conditional sums and counts."""
    formulas = [each.calculated and content.formula(first.number, each.column) for each in first.figures]
    functions = [function_of(outline_of(formula.skeleton)) for formula in formulas if formula]
    return len(functions) == len(formulas) and not _CONDITIONAL_SUMS.isdisjoint(functions)
