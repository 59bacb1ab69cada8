"""Finds the totals that a user or pandas' `margins` added to a frame. They dwarf the rest of a chart."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum, isclose

from ..sheet.understand.words import TOTAL
from .blocks import Block
from .values import Value

_MARGINS = "all"  # what pandas calls them
_ROUNDED = 0.005  # the share by which a total of rounded figures may differ from their sum


def record_rows(block: Block) -> range:
    """Returns the offsets of the rows that are no totals. A total is the first row or the last."""

    def is_a_total(row: int) -> bool:
        values = (column.cells[row][0] for column in block.columns[: max(block.index_levels, 1)])
        labels = [value for value in values if isinstance(value, str)]
        # The bare word is enough, as it may stand over means. "Total revenue" must also add a column up.
        return any(map(_is_named, labels)) or (any(map(TOTAL.occur_in, labels)) and adds_up_a_column(row))

    def adds_up_a_column(row: int) -> bool:
        columns = ([value for value, _ in column.cells] for column in block.columns)
        return any(_adds_up(values.pop(row), values) for values in columns)

    if block.rows < 2:
        return range(block.rows)
    last = block.rows - 1
    return range(last) if is_a_total(last) else range(int(is_a_total(0)), block.rows)


def without_total_column(block: Block, columns: list[int]) -> list[int]:
    """Leaves out a last column that is named as a total and adds up the others."""
    if len(columns) < 3:
        return columns
    *parts, last = ([value for value, _ in block.columns[column].cells] for column in columns)
    lines = [(total, own) for total, *own in zip(last, *parts, strict=True)]
    is_named = _is_named(block.headings[columns[-1]][-1])
    return columns[:-1] if is_named and all(_adds_up(*line) for line in lines if line[0]) else columns


def _is_named(label: str) -> bool:
    return label.strip().lower() == _MARGINS or TOTAL.make_up(label)


def _adds_up(total: Value, parts: Sequence[Value]) -> bool:
    figures = [each for each in parts if isinstance(each, float)]
    return isinstance(total, float) and bool(total) and isclose(total, fsum(figures), rel_tol=_ROUNDED)
