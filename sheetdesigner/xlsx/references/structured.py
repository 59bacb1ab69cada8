"""Turns a reference to an Excel table, such as Sales[[#Headers],[Units]], into the range that it means."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..address import Area
from ..workbook import Workbook
from .syntax import sheet_prefix

_ITEM = re.compile(r"\[((?:[^\[\]']|'.)*+)\]", re.DOTALL)  # An apostrophe escapes the character after it.
_THIS_ROW = "#this row"


@dataclass(frozen=True)
class TableRanges:
    sheet: str
    area: Area
    header_rows: int
    totals_rows: int
    columns: list[str]  # The names, in lower case.

    def reference(self, brackets: str) -> str:
        """`brackets` is what follows the table's name. A column that is not found counts as all of them."""
        items = [item.strip().lower() for item in _ITEM.findall(brackets)]
        sections = {item for item in items if item.startswith("#")}
        this_row = _THIS_ROW in sections or brackets.startswith("[@")
        names = [re.sub("'(.)", r"\1", item.removeprefix("@")) for item in items if item not in sections]
        top, bottom = self._rows(sections - {_THIS_ROW} or {"#data"})
        left, right = self.area.left, self.area.right
        if names and all(name in self.columns for name in names):
            places = [self.area.left + self.columns.index(name) for name in names]
            left, right = min(places), max(places)
        address = sheet_prefix(self.sheet) + Area(top, left, bottom, right).absolute
        return f"SINGLE({address})" if this_row else address

    def _rows(self, sections: set[str]) -> tuple[int, int]:
        top, _, bottom, _ = self.area
        first_data, last_data = top + self.header_rows, bottom - self.totals_rows
        spans = {"#headers": (top, top), "#data": (first_data, last_data), "#totals": (bottom, bottom)}
        rows = [row for section in sections for row in spans.get(section, (top, bottom))]
        return max(min(rows), top), min(max(rows), bottom)


def read_table_ranges(book: Workbook) -> dict[str, TableRanges]:
    """Returns the workbook's tables by their names, in lower case."""
    tables = {}
    for sheet in book.sheets.values():
        for node in map(book.package.xml, book.package.linked(sheet.part, "table")):
            tables[(node.get("displayName") or node.get("name", "")).lower()] = TableRanges(
                sheet.name,
                Area.parse(node.get("ref", "")),
                header_rows=int(node.get("headerRowCount") != "0"),
                totals_rows=int(node.get("totalsRowCount") == "1"),
                columns=[column.get("name", "").strip().lower() for column in node.iter("{*}tableColumn")],
            )
    return tables
