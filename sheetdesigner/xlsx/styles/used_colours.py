"""The colours that a workbook's charts and styled tables show, which its cells do not state."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..markup import Element, find, is_true, local_name
from ..package.refusals import reading
from ..workbook import Workbook
from .colours import ACCENTS, drawing_colour

_TABLE_STYLE = re.compile(r"TableStyle(?:Light|Medium|Dark)(\d+)")
_LINE_CHARTS = ("lineChart", "scatterChart", "radarChart")


def theme_accents(book: Workbook) -> list[str]:
    """Returns the theme's six accent colours, or nothing if the workbook has no theme."""
    return book.palette[ACCENTS] if book.package.linked(book.part, "theme") else []


def table_colours(book: Workbook) -> Iterator[str]:
    """Yields the colour of each Excel table that has a built-in style."""
    accents = theme_accents(book)
    tables = (part for sheet in book.sheets.values() for part in book.package.linked(sheet.part, "table"))
    for table in tables:
        for node in book.package.xml(table).iterfind("{*}tableStyleInfo"):
            if accents and (found := _TABLE_STYLE.fullmatch(node.get("name", ""))):
                # Excel's gallery has rows of seven: one in black, then one for each accent.
                yield ["404040", *accents][(int(found[1]) - 1) % (len(accents) + 1)]


def chart_colours(book: Workbook) -> Iterator[list[str]]:
    """Yields, for each chart, the colours of its series or slices in order."""
    accents = theme_accents(book)
    parts = (each.chart for sheet in book.sheets.values() for each in sheet.drawings if each.chart)
    for part in parts:
        with reading(part):
            colours: list[str | None] = []
            for series in book.package.xml(part).iter("{*}ser"):
                colours += _series_colours(series, book.palette, accents)
        yield list(filter(None, colours))


def _series_colours(series: Element, palette: list[str], accents: list[str]) -> list[str | None]:
    plot = series.getparent()
    assert plot is not None
    if local_name(plot) in ("pieChart", "pie3DChart", "doughnutChart") and _varies(plot):
        slices = [drawing_colour(find(each, "spPr/solidFill"), palette) for each in series.iter("{*}dPt")]
        return slices if any(slices) else [*accents]
    path = "spPr/ln/solidFill" if local_name(plot) in _LINE_CHARTS else "spPr/solidFill"
    # A series with no colour of its own takes the theme's accent that its index counts to.
    index = next((int(node.get("val", 0)) for node in series.iterfind("{*}idx")), 0)
    automatic = accents[index % len(accents)] if accents else None
    return [drawing_colour(find(series, path), palette) or automatic]


def _varies(plot: Element) -> bool:
    return all(is_true(node.get("val", "1")) for node in plot.iterfind("{*}varyColors"))
