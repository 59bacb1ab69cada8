"""Fills a plot in from the cells that it reads. Scripts store no values in a chart, or stale ones."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Ints
from ..address import Area
from ..areas import as_list
from ..cells.formulas import formula_texts
from ..cells.values import Kind
from ..markup import rule_ranges
from ..package.cache import once_per_workbook
from ..references.many_formulas import References
from ..references.syntax import SLOT, areas_in, sheet_names, sheet_prefix
from .chart_data import MOST_POINTS
from .plot import Data, Plot, Series, Title

if TYPE_CHECKING:
    from ..sheet import Sheet
    from ..workbook import Workbook


def with_cells(plot: Plot, book: Workbook) -> Plot:
    """Returns the plot with its cells' values and number formats.

    A chart's own copy stays where they have none.
    """
    series = tuple(_filled_series(each, plot, book) for each in plot.series)
    return replace(plot, series=series, title=_filled_title(plot.title, book))


def link_to(book: Workbook, sheet: str, area: Area) -> Data:
    """Returns a reference to the cells, with what they hold."""
    return _words(Data(reference_to(sheet, area)), book)


def reference_to(sheet: str, area: Area) -> str:
    return sheet_prefix(sheet) + (area.absolute if area.size > 1 else area.absolute.partition(":")[0])


def has_changing_name(series: Series, book: Workbook) -> bool:
    """Returns whether a formula or a drop-down list gives the name, or the values are looked up by it."""
    if series.name.computed or (series.name.reference and not any(ranges(series.name, book))):
        return True
    for sheet, cell in ranges(series.name, book):
        lists = (each for node in sheet.root.iter("{*}dataValidation") for each in rule_ranges(node))
        if any(area.meets(cell) for area in areas_in(" ".join(lists))):
            return True
        address = re.compile(rf"(?<![A-Z]){Area.cell(*cell[:2])}(?!\d)")
        if any(address.search(each.replace("$", "")) for each in _first_formulas(series.values, book)):
            return True
    return False


def _first_formulas(data: Data, book: Workbook) -> Iterator[str]:
    for sheet, area in ranges(data, book) if data.computed else ():
        cells, found = sheet.cells, sheet.cells.within(area)
        yield from formula_texts(cells.contents, cells.source[found[cells.has_formula[found]][:1]])


def _filled_title(title: Title | None, book: Workbook) -> Title | None:
    return replace(title, text=_filled(title.link, book).text) if title and title.link else title


def _filled_series(series: Series, plot: Plot, book: Workbook) -> Series:
    values = _filled(series.values, book)
    automatic = zip(range(len(values.values) if series.varies else 0), cycle(plot.accents))
    return replace(
        series,
        name=_words(series.name, book),
        categories=_filled(series.categories, book, lowest_level=True),
        values=values,
        sizes=_filled(series.sizes, book),
        error_bars=tuple(
            replace(each, minus=_filled(each.minus, book), plus=_filled(each.plus, book))
            for each in series.error_bars
        ),
        point_colours={**dict(automatic), **series.point_colours},
    )


def ranges(data: Data, book: Workbook) -> Iterator[tuple[Sheet, Area]]:
    """Yields the cells that the data comes from. There are none for a defined name or another workbook."""
    for name, area in _parsed(data.reference):
        if sheet := book.sheets.get(_sheet_names(book).get(name, "")):
            yield sheet, area


@lru_cache(maxsize=4096)
def _parsed(reference: str) -> list[tuple[str, Area]]:
    """Returns each range with its sheet's name in lower case, if the reference is made of nothing else."""
    references = References([reference])
    if references.skeletons[0].strip(SLOT + "(), "):
        return []
    names = [sheet_names(references.prefixes[prefix])[0] for prefix in references.prefix.tolist()]
    return list(zip(names, as_list(references.areas), strict=True))


@once_per_workbook
def _sheet_names(book: Workbook) -> dict[str, str]:
    return {name.lower(): name for name in book.sheets}


def _words(data: Data, book: Workbook) -> Data:
    is_seen = all(book.is_in_sight(sheet.name, area) for sheet, area in ranges(data, book))
    return replace(_filled(data, book), concealed=not is_seen)


def _filled(data: Data, book: Workbook, lowest_level: bool = False) -> Data:
    cells = _from_cells(book, data.reference, lowest_level)
    is_known = any(each is not None for each in cells.values)
    values = cells.values if is_known or all(each is None for each in data.values) else data.values
    return replace(
        cells, values=values or data.values, number_format=cells.number_format or data.number_format
    )


@once_per_workbook
def _from_cells(book: Workbook, reference: str, lowest_level: bool) -> Data:
    """The number format is empty if the cells are."""
    values: list[float | str | None] = []
    code, computed = "", False
    for sheet, area in ranges(Data(reference), book):
        own, filled = _read(sheet, _lowest_level(area) if lowest_level else area, MOST_POINTS - len(values))
        values += own
        computed = computed or bool(sheet.cells.has_formula[filled].any())
        if not code and len(filled):
            code = book.styles[sheet.cells.style[filled[0]]].number_format
    return Data(reference, tuple(values), code, computed)


def _lowest_level(area: Area) -> Area:
    """Returns those of several columns or rows of categories that stand next to the values."""
    return area._replace(left=area.right) if area.rows >= area.columns else area._replace(top=area.bottom)


def _read(sheet: Sheet, area: Area, most: int) -> tuple[list[float | str | None], Ints]:
    """Returns the area's first values in reading order, and which of the sheet's cells hold them."""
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
