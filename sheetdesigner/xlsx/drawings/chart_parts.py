"""Finds a workbook's charts: on worksheets, inside groups of shapes, and on chart sheets."""

from __future__ import annotations

from ..markup import is_true
from ..package.archive import Package


def charts_on(package: Package, sheet_part: str) -> list[str]:
    """The parts of a sheet's charts."""
    drawings = package.linked(sheet_part, "drawing")
    return list(dict.fromkeys(part for drawing in drawings for part in package.linked(drawing, "chart")))


def chart_sheet_charts(package: Package, book_part: str) -> list[str]:
    """The parts of the charts that have a sheet to themselves, unless it is protected."""
    return [
        part
        for sheet in package.linked(book_part, "chartsheet")
        if not any(is_true(node.get("content")) for node in package.xml(sheet).iterfind("{*}sheetProtection"))
        for part in charts_on(package, sheet)
    ]
