"""The values of a table, column by column."""

from __future__ import annotations

from .content import Content, Value
from .model import Component

_SAMPLED_ROWS = 60


def column_values(content: Content, block: Component) -> list[list[Value]]:
    """Returns each column's values in the first rows of the body, without sections' headings and notes."""
    assert block.table
    special = {block.area.top + each.offset for each in block.table.special_rows}
    values: list[list[Value]] = [[] for _ in block.table.columns]
    for row in content.head(block.body, _SAMPLED_ROWS) if block.body.rows > 0 else ():
        for value in row.values if row.number not in special or row.figures else ():
            values[value.column - block.area.left].append(value)
    return values
