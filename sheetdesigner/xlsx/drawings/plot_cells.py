"""Fills a plot in from the cells that it reads. Scripts store no values in a chart, or stale ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Ints
from ..address import Area
from ..areas import as_list
from ..cells.contents import Kind
from ..references.syntax import SLOT, References, sheet_names
from .chart_reader import MOST_POINTS
from .plot import Data, Plot, Series

if TYPE_CHECKING:
    from ..sheet import Sheet
    from ..workbook import Workbook


def with_cells(plot: Plot, book: Workbook) -> Plot:
    """The plot with its cells' values and number formats. A chart's own copy stays where they have none."""
    return replace(plot, series=tuple(_filled_series(each, plot, book) for each in plot.series))


def _filled_series(series: Series, plot: Plot, book: Workbook) -> Series:
    values = _filled(series.values, book)
    automatic = zip(range(len(values.values) if series.varies else 0), cycle(plot.accents))
    return replace(
        series,
        name=_filled(series.name, book),
        categories=_filled(series.categories, book, lowest_level=True),
        values=values,
        sizes=_filled(series.sizes, book),
        point_colours={**dict(automatic), **series.point_colours},
    )


def ranges(data: Data, book: Workbook) -> Iterator[tuple[Sheet, Area]]:
    """The cells that the data comes from. There are none for a defined name or another workbook."""
    if not data.reference:
        return
    references = References([data.reference])
    if references.skeletons[0].strip(SLOT + "(), "):
        return
    sheets = {name.lower(): sheet for name, sheet in book.sheets.items()}
    for prefix, area in zip(references.prefix.tolist(), as_list(references.areas), strict=True):
        if sheet := sheets.get(sheet_names(references.prefixes[prefix])[0]):
            yield sheet, area


def _filled(data: Data, book: Workbook, lowest_level: bool = False) -> Data:
    values: list[float | str | None] = []
    code, computed = None, False
    for sheet, area in ranges(data, book):
        if lowest_level and min(area.rows, area.columns) > 1:
            area = (
                area._replace(left=area.right)
                if area.rows >= area.columns
                else area._replace(top=area.bottom)
            )
        own, filled = _read(sheet, area, MOST_POINTS - len(values))
        values += own
        computed = computed or bool(sheet.cells.has_formula[filled].any())
        if code is None and len(filled):
            code = book.styles[sheet.cells.style[filled[0]]].number_format
    if all(each is None for each in values) and any(each is not None for each in data.values):
        values = list(data.values)
    return Data(data.reference, tuple(values or data.values), code or data.number_format, computed)


def _read(sheet: Sheet, area: Area, most: int) -> tuple[list[float | str | None], Ints]:
    """The area's first values in reading order, and which of the sheet's cells hold them."""
    cells = sheet.cells
    last_row = int(cells.row[-1]) if len(cells) else area.top
    rows = min(area.rows, max(last_row - area.top + 1, 1), most)
    found = cells.within(area._replace(bottom=area.top + rows - 1))
    places = (cells.row[found].astype(np.int64) - area.top) * area.columns + cells.column[found] - area.left
    found, places = found[places < most], places[places < most]
    values = np.full(min(rows * area.columns, most), None, object)
    kinds, filled = cells.kind[found], found[cells.filled[found]]
    kinds = np.where(cells.unknown[found], Kind.EMPTY, kinds)
    values[places[kinds == Kind.NUMBER]] = cells.numbers(found[kinds == Kind.NUMBER]).tolist()
    values[places[kinds == Kind.TEXT]] = cells.texts(found[kinds == Kind.TEXT])
    return values.tolist(), filled
