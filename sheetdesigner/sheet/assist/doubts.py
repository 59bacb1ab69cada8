"""Finds the sheets that a model is asked about, and the rows and columns that it most needs to see."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from ...core.arrays import Ints
from ...text.numbers import is_general
from ...xlsx.address import Area
from ...xlsx.cells.values import Kind
from ..content import Content
from ..job import Job
from ..model import EVIDENT, LIKELY, Column, Component, SheetModel, Table
from ..understand import words

_MOST_LINES = 6  # of each kind in one table; the model sees these, and may judge the rest by their labels
_MOST_ODD_ROWS = 10


@dataclass(frozen=True)
class Doubts:
    """What is uncertain in one table. Rows and columns are the sheet's."""

    header: bool = False
    roles: tuple[int, ...] = ()  # rows that may or may not be sections or totals
    row_meanings: tuple[int, ...] = ()
    column_meanings: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())


def is_worth_asking(job: Job) -> bool:
    """Only a plain list is not, and a run that adds no styling or formats, which no answer would change."""
    blocks = [each for each in job.structure.blocks if each.form != "blank"]
    if not job.settings.theme or not blocks:
        return False
    block, *others = blocks
    is_a_plain_list = (
        block.table and block.table.is_list and block.header_rows == 1 and block.confidence >= EVIDENT
    )
    if others or not is_a_plain_list:
        return True
    return bool(doubts_about(job.content, job.structure, block) or odd_rows(job.content, block))


def doubts_about(content: Content, structure: SheetModel, block: Component) -> Doubts:
    if not (table := block.table) or block.body.rows < 1:
        return Doubts()
    return Doubts(
        header=block.confidence < LIKELY,
        roles=tuple(_unsure_roles(content, structure, block, table))[:_MOST_LINES],
        row_meanings=tuple(_unsure_rows(content, block, table))[:_MOST_LINES],
        column_meanings=tuple(_unsure_columns(content, block, table))[:_MOST_LINES],
    )


def odd_rows(content: Content, block: Component) -> list[int]:
    """Returns the first rows that would show a misreading: with a role, after a gap or unlike the rest."""
    if not block.table:
        return []
    special = [block.area.top + each.offset for each in block.table.special_rows]
    rows = content.body_rows(block.body, special)
    have_figures = sum(bool(row.figures) for row in rows) * 2 > len(rows)
    odd = (
        row.number
        for above, row in pairwise(rows)
        if (row.lone and block.area.columns > 2)
        or (have_figures and not row.figures and not row.lone)
        or not content.head(block.row(row.number - block.area.top - 1))
        or row.emphasised > above.emphasised
    )
    return sorted({*special[:_MOST_ODD_ROWS], *islice(odd, _MOST_ODD_ROWS)})[:_MOST_ODD_ROWS]


def _only_looks_like_years(column: Column) -> bool:
    """Amounts of about 2,000 are read as years too, unless their heading is known to name an amount."""
    return column.meaning == "year" and not words.YEAR.occur_in(column.heading)


def numbers_in(content: Content, area: Area) -> Ints:
    """Returns the places, among the sheet's cells, of the area's numbers."""
    which = content.sheet.cells.within(area)
    return np.compress(content.sheet.cells.kind[which] == Kind.NUMBER, which)


def _unsure_roles(content: Content, structure: SheetModel, block: Component, table: Table) -> list[int]:
    """Returns the rows whose role is unsure, and those named like a total that were given none."""
    given = (block.area.top + each.offset for each in table.special_rows if each.confidence < LIKELY)
    withheld = (each.area.top for each in structure.doubts if block.body.holds(each.area))
    special = {block.area.top + each.offset for each in table.special_rows}
    named = (
        row.number
        for row in content.body_rows(block.body)
        if row.figures and (words.TOTAL.occur_in(row.label) or words.RESULT.occur_in(row.label))
    )
    return sorted({*given, *withheld} | set(named) - special)


def _unsure_columns(content: Content, block: Component, table: Table) -> Iterator[int]:
    for number, column in enumerate(table.columns, block.area.left):
        cells = block.body._replace(left=number, right=number)
        is_unsure = column.confidence < LIKELY or _only_looks_like_years(column)
        if is_unsure and _lack_a_format(content, numbers_in(content, cells)):
            yield number


def _unsure_rows(content: Content, block: Component, table: Table) -> Iterator[int]:
    """A row of fractions may be a rate, whichever way it was read, unless its label says so."""
    for offset, meaning in sorted(table.row_meanings.items()):
        if meaning not in ("number", "percent"):
            continue
        row = block.area.top + offset
        which = numbers_in(content, block.row(offset)._replace(left=block.area.left + table.label_columns))
        sizes = np.abs(content.sheet.cells.numbers(which))
        are_fractions = bool((sizes <= 1).all() and (sizes % 1).any())
        labels = content.head(block.area._replace(top=row, bottom=row))
        if are_fractions and _lack_a_format(content, which) and not any("%" in each.label for each in labels):
            yield row


def _lack_a_format(content: Content, which: Ints) -> bool:
    styles = np.unique(content.sheet.cells.style[which]).tolist()
    return any(is_general(content.styles[style].number_format) for style in styles)
