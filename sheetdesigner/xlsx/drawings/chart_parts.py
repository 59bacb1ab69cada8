"""Finds a workbook's charts: on worksheets, inside groups of shapes, and on chart sheets."""

from __future__ import annotations

from collections.abc import Iterator

from ..markup import Element, is_true, link_id
from ..package.archive import Package
from ..package.tabs import read_tabs
from .anchors import Drawing, drawings_on


def charts_on(package: Package, sheet_part: str) -> list[str]:
    """Returns the parts of a sheet's charts."""
    drawings = package.linked(sheet_part, "drawing")
    return list(dict.fromkeys(part for drawing in drawings for part in package.linked(drawing, "chart")))


def undescribed_charts(package: Package) -> Iterator[tuple[str, str, Element]]:
    """Yields each chart without alternative text: its part, its drawing's part and its <cNvPr>."""
    sheets = (tab.part for tab in read_tabs(package) if tab.part)
    for drawing in (each for sheet in sheets for each in package.linked(sheet, "drawing")):
        charts = {link.id: link.part for link in package.links(drawing) if link.kind == "chart"}
        for frame in package.xml(drawing).iter("{*}graphicFrame") if charts else ():
            for chart, names in zip(frame.iter("{*}chart"), frame.iter("{*}cNvPr"), strict=False):
                is_decorative = names.find(".//{*}decorative") is not None
                if link_id(chart) in charts and not (names.get("descr") or is_decorative):
                    yield charts[link_id(chart)], drawing, names


def visible_chart_sheets(package: Package) -> dict[str, list[Drawing]]:
    """Returns the drawing on each tab that holds only a chart, by the tab's name."""
    tabs = (tab for tab in read_tabs(package) if tab.kind == "chartsheet" and tab.part and not tab.hidden)
    return {tab.name: drawings_on(package, tab.part) for tab in tabs}


def chart_sheet_charts(package: Package, book_part: str) -> list[str]:
    """Returns the parts of the charts that have a sheet to themselves, unless it is protected."""
    return [
        part
        for sheet in package.linked(book_part, "chartsheet")
        if not any(is_true(node.get("content")) for node in package.xml(sheet).iterfind("{*}sheetProtection"))
        for part in charts_on(package, sheet)
    ]
