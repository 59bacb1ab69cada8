"""Finds where a pivot chart keeps the look of each series and slice.

A refresh builds the series anew from the chart's <pivotFmt> elements. The pivot table says which of those
belongs to which series or point, by naming the items of its fields.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..markup import Element, find, find_all, is_true
from ..package.archive import Package
from ..package.tabs import read_tabs
from .chart_markup import value
from .plot import Mark

_DATA_FIELD = "4294967294"  # It stands for the names of the data fields, and is written -2 among the fields.
_MOST_LINES = 64  # series, and points in one; further ones are too many to get colours

_Items = frozenset[tuple[str, str]]  # each field's number with that of its item


def pivot_formats(package: Package, chart: Element) -> dict[Mark, int]:
    """Returns the number of the <pivotFmt> of each series and point that has one."""
    if (table := _pivot_table(package, chart)) is None:
        return {}
    stored = {value(each, "idx") for each in find_all(chart, "chart/pivotFmts/pivotFmt")}
    formats = {
        (is_true(each.get("series")), _formatted_items(each)): int(each.get("format", ""))
        for each in find_all(table, "chartFormats/chartFormat")
        if each.get("chart") == value(chart, "pivotSource/fmtId") and each.get("format") in stored
    }
    points = list(_lines(table, "row"))[:_MOST_LINES]
    keys: dict[Mark, tuple[bool, _Items]] = {}
    for place, series in enumerate(list(_lines(table, "col"))[:_MOST_LINES] or [{}]):
        keys[place, None] = True, frozenset(({_DATA_FIELD: "0"} | series).items())
        for number, point in enumerate(points):
            keys[place, number] = False, frozenset(({_DATA_FIELD: "0"} | series | point).items())
    return {mark: formats[key] for mark, key in keys.items() if key in formats}


def _pivot_table(package: Package, chart: Element) -> Element | None:
    """A chart names its table as in `[Book.xlsx]Sheet!PivotTable1`."""
    if (source := find(chart, "pivotSource/name")) is None:
        return None
    sheet, _, name = (source.text or "").rpartition("]")[2].rpartition("!")
    parts = (tab.part for tab in read_tabs(package) if tab.name.strip("'") == sheet.strip("'") and tab.part)
    tables = (package.xml(table) for part in parts for table in package.linked(part, "pivotTable"))
    return next((each for each in tables if each.get("name") == name), None)


def _formatted_items(chart_format: Element) -> _Items:
    references = find_all(chart_format, "pivotArea/references/reference")
    return frozenset((each.get("field", ""), x.get("v", "0")) for each in references for x in each)


def _lines(table: Element, axis: str) -> Iterator[dict[str, str]]:
    """Yields the items of each row or column that is plotted. Totals and the heads of groups are not."""
    fields = [each.get("x", "").replace("-2", _DATA_FIELD) for each in find_all(table, f"{axis}Fields/field")]
    items: list[str] = []
    for line in find_all(table, f"{axis}Items/i"):
        repeated = int(line.get("r", 0))  # It shares this many items with the line before.
        items = items[:repeated] + [each.get("v", "0") for each in line]
        if line.get("t", "data") == "data" and len(items) == len(fields):
            yield dict(zip(fields, items, strict=True))
