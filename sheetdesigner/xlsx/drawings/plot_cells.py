"""Fills a plot in from the cells that it reads. Scripts store no values in a chart, or stale ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..address import Area
from ..areas import as_list
from ..cells.contents import Kind
from ..references.syntax import SLOT, References, sheet_names
from .chart_reader import MOST_POINTS
from .plot import Data, Plot

if TYPE_CHECKING:
    from ..sheet import Sheet
    from ..workbook import Workbook


def with_cells(plot: Plot, book: Workbook) -> Plot:
    """The plot with its cells' values and number formats. A chart's own copy stays where they have none."""
    series = tuple(
        replace(
            each,
            name=_filled(each.name, book),
            categories=_filled(each.categories, book, lowest_level=True),
            values=_filled(each.values, book),
            sizes=_filled(each.sizes, book),
        )
        for each in plot.series
    )
    return replace(plot, series=series)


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
    code = None
    for sheet, area in ranges(data, book):
        if lowest_level and min(area.rows, area.columns) > 1:
            area = (
                area._replace(left=area.right)
                if area.rows >= area.columns
                else area._replace(top=area.bottom)
            )
        own, style = _read(sheet, area, MOST_POINTS - len(values))
        values += own
        code = code or (None if style is None else book.styles[style].number_format)
    if all(each is None for each in values) and any(each is not None for each in data.values):
        values = list(data.values)
    return replace(data, values=tuple(values or data.values), number_format=code or data.number_format)


def _read(sheet: Sheet, area: Area, most: int) -> tuple[list[float | str | None], int | None]:
    """The area's first values in reading order, and the style of its first cell that holds anything."""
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
    return values.tolist(), int(cells.style[filled[0]]) if len(filled) else None
