"""The tables, pivot tables and filters that a worksheet declares."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..address import LAST_COLUMN, WHOLE_SHEET, Area
from ..cells.arrays import Cells
from ..markup import Element
from ..package.archive import Package

VALUES_FIELD = "-2"  # stands for the value fields' names, whose number no refresh changes


class Table(NamedTuple):
    """A range that the file itself declares to be a table."""

    kind: Literal["table", "query", "pivot"]
    name: str
    area: Area
    header_rows: int = 1
    styled: bool = True
    grows_across: bool = False  # a pivot table that gets a column for each new item of a field
    part: str = ""
    # A pivot table's figures and their headings, where they were read. A move leaves these as they are.
    figures: Area | None = None
    headings: Area | None = None
    buttons: Area | None = None  # the names of its column fields, each with a filter button


class Filter(NamedTuple):
    """A range that has filter buttons."""

    area: Area
    active: bool  # it hides rows now

    @property
    def buttons(self) -> Area:
        return self.area._replace(bottom=self.area.top)


def read_tables(package: Package, part: str, cells: Cells) -> Iterator[Table]:
    for table in package.linked(part, "table"):
        node = package.xml(table)
        yield Table(
            "query" if package.linked(table, "queryTable") else "table",
            node.get("displayName") or node.get("name", ""),
            Area.parse(node.get("ref", "")),
            int(node.get("headerRowCount", 1)),
            any(style.get("name") for style in node.iterfind("{*}tableStyleInfo")),
            part=table,
        )
    for pivot in package.linked(part, "pivotTable"):
        node = package.xml(pivot)
        for location in node.iterfind("{*}location"):
            area, across = _with_margin(_pivot_area(location), cells), _has_column_field(node)
            found = Table("pivot", node.get("name", ""), area, grows_across=across, part=pivot)
            yield _with_figures(found, location) if node.find("{*}dataFields/*") is not None else found


def read_filters(package: Package, part: str, root: Element) -> Iterator[Filter]:
    for owner in (root, *map(package.xml, package.linked(part, "table"))):
        for node in owner.iterfind("{*}autoFilter[@ref]"):
            yield Filter(Area.parse(node.get("ref", "")), node.find("{*}filterColumn/*") is not None)


def _has_column_field(pivot: Element) -> bool:
    return any(field.get("x") != VALUES_FIELD for field in pivot.iterfind("{*}colFields/{*}field"))


def _pivot_area(location: Element) -> Area:
    """Takes in the pivot table's filters, which stand above it, a blank row apart."""
    area, pages = Area.parse(location.get("ref", "")), int(location.get("rowPageCount", 0))
    if not pages:
        return area
    right = min(area.left + 3 * int(location.get("colPageCount", 1)) - 2, LAST_COLUMN)
    return area._replace(top=max(area.top - pages - 1, 1), right=max(area.right, right))


def _with_figures(pivot: Table, location: Element) -> Table:
    area = Area.parse(location.get("ref", ""))
    header, row, column = (
        int(location.get(f"first{each}", 1)) for each in ("HeaderRow", "DataRow", "DataCol")
    )
    figures = area._replace(top=area.top + row, left=area.left + column)
    if row < 1 or figures.rows < 1 or figures.columns < 1:
        return pivot
    headings = figures._replace(top=area.top + min(header, row - 1), bottom=figures.top - 1)
    buttons = figures._replace(top=area.top, bottom=area.top) if headings.top > area.top else None
    return pivot._replace(figures=figures, headings=headings, buttons=buttons)


def _with_margin(area: Area, cells: Cells) -> Area:
    """LibreOffice draws a pivot table a row or two longer, or a column wider, than the file says."""
    for down, across in ((1, 0), (0, 1), (1, 0)):
        larger = area._replace(bottom=area.bottom + down, right=area.right + across).within(WHOLE_SHEET)
        if cells.count_filled(larger) == cells.count_filled(area):
            area = larger
    return area
