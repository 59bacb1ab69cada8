"""Chooses the rows and columns that repeat on each printed page."""

from __future__ import annotations

from ...xlsx.page.setup import PageSetup, Span
from ..model import Component
from .pagination import SHORT_TABLE, Pages
from .printout import Printout

_MOST_REPEATED = 0.3  # of a page, for the header or for the row labels


def repeated_rows(printout: Printout, setup: PageSetup, scale: float, pages: Pages) -> Span | None:
    """The header of the largest table, if the table is long and runs over a page's end."""
    if setup.repeat_rows or not (table := _largest_table(printout)):
        return None
    height = setup.room[1] / scale
    rows, header = printout.rows, (table.header.top, table.header.bottom)
    is_long = rows.length_of(table.area.top, table.area.bottom) > height * SHORT_TABLE
    is_split = any(table.header.bottom < start <= table.area.bottom for start in pages.starts)
    if not (table.header_rows and is_long and is_split) or rows.length_of(*header) > height * _MOST_REPEATED:
        return None
    if not rows.can_repeat(header):
        return None
    # The rows head every later page, and would be taken for the headings of another table that ran on to one.
    later = [start for start in pages.starts if start > table.area.bottom]
    others = (each.area for each in printout.tables if _headings(each) != _headings(table))
    return None if any(area.top < start <= area.bottom for area in others for start in later) else header


def _headings(table: Component) -> tuple[int, list[str]]:
    return table.area.left, [column.heading for column in table.table.columns] if table.table else [table.id]


def _largest_table(printout: Printout) -> Component | None:
    return max(printout.tables, key=lambda each: each.area.size, default=None)


def repeated_columns(printout: Printout, setup: PageSetup, scale: float, pages: Pages) -> Span | None:
    """As many of the largest table's label columns as there is room for, or else its first column."""
    if setup.repeat_columns or not (table := _largest_table(printout)):
        return None
    width = setup.room[0] / scale
    first = table.area.left
    last = first + max(table.table.label_columns if table.table else 0, 1) - 1
    while last >= first and printout.columns.length_of(first, last) > width * _MOST_REPEATED:
        last -= 1
    # The columns stand on every later page, and would be taken for the labels of another table there.
    later = [start for start in pages.starts if start > last]
    is_split = bool(later) and later[0] <= table.area.right
    beside = [each for each in printout.tables if each.area.left > table.area.right]
    is_wanted = last >= first and is_split and not beside
    return (first, last) if is_wanted and printout.columns.can_repeat((first, last)) else None
