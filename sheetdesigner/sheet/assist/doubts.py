"""Finds what the built-in reader is unsure of, wherever the answer could change the result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Ints
from ...text.numbers import is_general
from ...xlsx.address import Area
from ...xlsx.cells.contents import Kind
from ..content import Content
from ..job import Job
from ..model import LIKELY, Column, Component, Table
from ..understand import words

_MOST_LINES = 6  # of each kind in one table; the model sees these, and may judge the rest by their labels


@dataclass(frozen=True)
class Doubts:
    """What is uncertain in one block. Rows and columns are the sheet's."""

    type: bool = False
    header: bool = False
    roles: tuple[int, ...] = ()  # rows that may or may not be sections or totals
    row_meanings: tuple[int, ...] = ()
    column_meanings: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())


def doubts_about(job: Job, block: Component) -> Doubts:
    """Without a theme nothing is styled or formatted, so nothing depends on the answer."""
    if not job.settings.theme:
        return Doubts()
    content, table = job.content, block.table
    gets_styled = job.settings.restyle or not (job.keeps_design or (table and table.marks.header_fill))
    if not table:
        return Doubts(type=gets_styled and block.purpose == "title" and not is_set_as_a_title(content, block))
    if block.body.rows < 1:
        return Doubts()
    gets_marked_rows = gets_styled and block.purpose != "key figures"
    gets_marked_rows &= job.settings.restyle or not table.marks.ladder
    return Doubts(
        header=gets_styled and block.confidence < LIKELY and block.labelled,
        roles=tuple(_unsure_roles(job, block, table))[:_MOST_LINES] if gets_marked_rows else (),
        row_meanings=tuple(_unsure_rows(content, block, table))[:_MOST_LINES],
        column_meanings=tuple(_unsure_columns(content, block, table))[:_MOST_LINES],
    )


def is_set_as_a_title(content: Content, block: Component) -> bool:
    """Says whether the author made the text large, bold or coloured.

    A plain title is a guess from its place.
    """
    first = content.head(block.area)[0]
    return first.emphasised or first.first.style.font.size > content.styles[0].font.size + 1


def only_looks_like_years(column: Column) -> bool:
    """Amounts of about 2,000 are read as years too, unless their heading is known to name an amount."""
    return column.meaning == "year" and not words.YEAR.occur_in(column.heading)


def numbers_in(content: Content, area: Area) -> Ints:
    """Returns the places, among the sheet's cells, of the area's numbers."""
    which = content.sheet.cells.within(area)
    return np.compress(content.sheet.cells.kind[which] == Kind.NUMBER, which)


def figures_of_row(block: Component, row: int) -> Area:
    assert block.table
    return Area(row, block.area.left + block.table.label_columns, row, block.area.right)


def _unsure_roles(job: Job, block: Component, table: Table) -> list[int]:
    """Returns the rows whose role is unsure, and those named like a total that were given none."""
    given = (block.area.top + each.offset for each in table.special_rows if each.confidence < LIKELY)
    withheld = (each.area.top for each in job.structure.doubts if block.body.holds(each.area))
    special = {block.area.top + each.offset for each in table.special_rows}
    named = (
        row.number
        for row in job.content.body_rows(block.body)
        if row.figures and (words.TOTAL.occur_in(row.label) or words.RESULT.occur_in(row.label))
    )
    return sorted({*given, *withheld} | set(named) - special)


def _unsure_columns(content: Content, block: Component, table: Table) -> Iterator[int]:
    for number, column in enumerate(table.columns, block.area.left):
        cells = block.body._replace(left=number, right=number)
        is_unsure = column.confidence < LIKELY or only_looks_like_years(column)
        if is_unsure and _lack_a_format(content, numbers_in(content, cells)):
            yield number


def _unsure_rows(content: Content, block: Component, table: Table) -> Iterator[int]:
    """A row of fractions may be a rate, whichever way it was read, unless its label says so."""
    for offset, meaning in sorted(table.row_meanings.items()):
        if meaning not in ("number", "percent"):
            continue
        row = block.area.top + offset
        which = numbers_in(content, figures_of_row(block, row))
        sizes = np.abs(content.sheet.cells.numbers(which))
        are_fractions = bool((sizes <= 1).all() and (sizes % 1).any())
        labels = content.head(block.area._replace(top=row, bottom=row))
        if are_fractions and _lack_a_format(content, which) and not any("%" in each.label for each in labels):
            yield row


def _lack_a_format(content: Content, which: Ints) -> bool:
    styles = np.unique(content.sheet.cells.style[which]).tolist()
    return any(is_general(content.styles[style].number_format) for style in styles)
