"""The colours that a workbook's charts and styled tables show, which its cells do not state."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...core.colours import from_hls, parse_colour, to_hls
from ..markup import Element, is_true, local_name
from ..package.refusals import reading
from ..workbook import Workbook

_ACCENTS = 6
_FIRST_ACCENT = 4  # its place in `Workbook.palette`
_SCHEME = {"bg1": 0, "lt1": 0, "tx1": 1, "dk1": 1, "bg2": 2, "lt2": 2, "tx2": 3, "dk2": 3} | {
    f"accent{n + 1}": _FIRST_ACCENT + n for n in range(_ACCENTS)
}
_TABLE_STYLE = re.compile(r"TableStyle(?:Light|Medium|Dark)(\d+)")
_LINE_CHARTS = ("lineChart", "scatterChart", "radarChart")
_WHOLE = 100_000  # DrawingML counts shares in thousandths of a percent


def theme_accents(book: Workbook) -> list[str]:
    """The theme's six accent colours, or nothing if the workbook has no theme."""
    accents = list(filter(None, map(parse_colour, book.palette[_FIRST_ACCENT : _FIRST_ACCENT + _ACCENTS])))
    return accents if len(accents) == _ACCENTS and book.package.linked(book.part, "theme") else []


def table_colours(book: Workbook) -> Iterator[str]:
    """The colour of each Excel table that has a built-in style."""
    accents = theme_accents(book)
    tables = (part for sheet in book.sheets.values() for part in book.package.linked(sheet.part, "table"))
    for table in tables:
        for node in book.package.xml(table).iterfind("{*}tableStyleInfo"):
            if accents and (found := _TABLE_STYLE.fullmatch(node.get("name", ""))):
                # Excel's gallery has rows of seven: one in black, then one for each accent.
                yield ["404040", *accents][(int(found[1]) - 1) % (_ACCENTS + 1)]


def chart_colours(book: Workbook) -> Iterator[list[str]]:
    """For each chart, the colours of its series or slices in order."""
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
        slices = [_fill(point.find("{*}spPr/{*}solidFill/*"), palette) for point in series.iter("{*}dPt")]
        return slices if any(slices) else [*accents]
    path = "{*}spPr/{*}ln/{*}solidFill/*" if local_name(plot) in _LINE_CHARTS else "{*}spPr/{*}solidFill/*"
    # A series with no colour of its own takes the theme's accent that its index counts to.
    index = next((int(node.get("val", 0)) for node in series.iterfind("{*}idx")), 0)
    return [_fill(series.find(path), palette) or (accents[index % _ACCENTS] if accents else None)]


def _varies(plot: Element) -> bool:
    return all(is_true(node.get("val", "1")) for node in plot.iterfind("{*}varyColors"))


def _fill(node: Element | None, palette: list[str]) -> str | None:
    if node is None:
        return None
    value = node.get("lastClr") or node.get("val", "")
    if not (colour := parse_colour(palette[_SCHEME[value]] if value in _SCHEME else value)):
        return None
    changes = {local_name(change): int(change.get("val", 0)) / _WHOLE for change in node}
    hue, lightness, saturation = to_hls(colour)
    lightness = lightness * changes.get("lumMod", 1) + changes.get("lumOff", 0)
    return from_hls(hue, min(max(lightness, 0), 1), saturation)
