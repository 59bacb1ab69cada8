"""The part that each cell plays, which decides whether it sizes its column."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np

from ....core.arrays import Ints, Mask
from ....xlsx.address import Area
from ....xlsx.areas import Locator, as_array
from ...measure.cells import LEFT, MeasuredCells
from ...model import FIGURES, Component

_LONGEST_WITH_REMARKS = 250  # rows; in a longer table, a text among figures is a value like any other


class Part(IntEnum):
    NOTE = 0  # Any text that may run on over empty cells, such as a title, a note or a section's heading.
    BODY = 1
    HEADER = 2


def is_tabular(block: Component) -> bool:
    return block.form in ("table", "pairs")


def cells_in(measured: MeasuredCells, areas: Iterable[Area]) -> Mask:
    return Locator(as_array(areas)).find(measured.row, measured.column) >= 0


def parts_of(measured: MeasuredCells, blocks: Sequence[Component]) -> Ints:
    """Returns the `Part` of each measured cell."""
    tables = [block for block in blocks if is_tabular(block)]
    shared = _columns_of(block for block in tables if block.header_rows)
    parts = np.full(len(measured), Part.NOTE, np.int8)
    parts[cells_in(measured, (block.area for block in tables))] = Part.BODY
    headers = [block.header for block in tables if block.header_rows]
    for area in (*headers, *_special_rows(tables, "header")):
        parts[measured.within(area)] = Part.HEADER
    # Over or under a table, a fact's long value or remark runs on rather than stretch the table's column.
    facts = (each.area for each in tables if not each.header_rows and _columns_of([each]) & shared)
    may_run_on = [
        *_special_rows(tables, "section", "note"),
        *(area._replace(bottom=area.bottom - 1) for area in headers if area.rows > 1),
        *(area._replace(left=area.left + 1) for area in facts),
        *(column for block in tables for column in _indenting_columns(measured, block)),
        *(column for block in tables for column in _inner_figure_columns(block)),
    ]
    spread = np.flatnonzero(measured.by_style(lambda style: style.horizontal == "centerContinuous", bool))
    parts[spread[_can_run_on(measured, spread)]] = Part.NOTE
    for area in may_run_on:
        cells = measured.within(area)
        parts[cells[_can_run_on(measured, cells)]] = Part.NOTE
    return parts


def _columns_of(blocks: Iterable[Component]) -> set[int]:
    return {column for block in blocks for column in range(block.area.left, block.area.right + 1)}


def _special_rows(blocks: Iterable[Component], *roles: str) -> list[Area]:
    return [
        block.area._replace(top=block.area.top + row.offset, bottom=block.area.top + row.offset)
        for block in blocks
        for row in (block.table.special_rows if block.table else ())
        if row.role in roles
    ]


def _can_run_on(measured: MeasuredCells, cells: Ints) -> Mask:
    """Returns which of these are unwrapped, left-aligned texts with nothing showing on their right."""
    following = np.minimum(cells + 1, len(measured) - 1)
    blocked: Mask = (measured.row[following] == measured.row[cells]) & (
        measured.column[following] == measured.right[cells] + 1
    )
    on_the_left: Mask = measured.side[cells] == LEFT
    return measured.is_text[cells] & ~measured.wrap[cells] & on_the_left & ~blocked


def _inner_figure_columns(block: Component) -> list[Area]:
    """A text in one of these is a remark, which may use the empty cells after it."""
    columns = block.table.columns[:-1] if block.table and 0 < block.body.rows <= _LONGEST_WITH_REMARKS else ()
    figures = (number for number, each in enumerate(columns, block.area.left) if each.meaning in FIGURES)
    return [block.body._replace(left=number, right=number) for number in figures]


def _indenting_columns(measured: MeasuredCells, block: Component) -> list[Area]:
    """Returns the leading columns whose labels all run on over the next, as in a stepped outline."""
    columns = []
    for number in range(block.area.left, block.area.right):
        column = block.area._replace(left=number, right=number)
        if not _can_run_on(measured, measured.within(column)).all():
            break
        columns.append(column)
    return columns
