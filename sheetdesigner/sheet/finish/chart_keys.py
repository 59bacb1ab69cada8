"""Tells whether the author repeated a chart's colours in a label or a cell, so that they have to stay."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from ...core.colours import WHITE, is_grey, share_a_hue
from ...xlsx.address import WHOLE_SHEET, Area
from ...xlsx.cells.strings import TextRun
from ...xlsx.cells.values import Kind
from ...xlsx.drawings.chart_parts import charts_on
from ...xlsx.drawings.figures import Shape, read_figures
from ...xlsx.drawings.plot import Mark, Plot
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.package.cache import once_per_workbook
from ...xlsx.sheet import Sheet
from ...xlsx.workbook import Workbook

_NEAR = 30  # pixels from a chart, within which a shape may be one of its labels
_MOST_TEXTS = 3000  # that are read on a sheet; a key stands near the top
_MOST_REPEATS = 20  # of one name, that are looked at
_COLOUR = r"(?:red|blue|green|orange|yellow|purple|gr[ae]y)"
_MARK = r"(?:line|bar|column|curve|dot|point|marker|area|slice)s?"
_COLOUR_WORDS = re.compile(rf"\b{_COLOUR} {_MARK}\b|\bin {_COLOUR}\b|\({_COLOUR}\)", re.IGNORECASE)


def has_colour_key(part: str, plot: Plot, colours: Mapping[Mark, str], book: Workbook) -> bool:
    """Returns whether any of the colours that these series or slices have now is repeated or named."""
    if not colours:
        return False
    home = _homes(book).get(part)
    shapes = list(_shapes_near(part, home, book)) if home else []
    words = [plot.heading, plot.remarks, *(run.text for each in shapes for run in _runs(each))]
    if _COLOUR_WORDS.search(" ".join(words)) or (home and _names_colours(book, home.name)):
        return True
    labels = {*plot.label_colours, *(colour for each in shapes for colour in _colours_of(each))}
    in_cells = {mark: set(_cell_colours(plot, mark, home, book)) for mark in colours}
    # A colour that the cells of all the series have is a table's decoration, and tells none apart.
    shared = set.intersection(*in_cells.values()) if len(colours) > 1 else set()
    if len(colours) > 1:  # Nor does one that is like all of their colours.
        shared |= {
            each
            for own in in_cells.values()
            for each in own
            if all(is_like(each, c) for c in colours.values())
        }
    return any(
        is_like(other, colour)
        for mark, colour in colours.items()
        for other in labels | (in_cells[mark] - shared)
    )


def is_like(one: str | None, other: str | None) -> bool:
    """People pick any red for the label of a red series. A grey stands for nothing."""
    return bool(one and other and not is_grey(one) and share_a_hue(one, other))


@once_per_workbook
def _homes(book: Workbook) -> dict[str, Sheet]:
    return {part: sheet for sheet in book.sheets.values() for part in charts_on(book.package, sheet.part)}


def _shapes_near(part: str, sheet: Sheet, book: Workbook) -> Iterator[Shape]:
    """Yields the shapes on or beside the chart, but not a panel that it stands on."""
    for chart in (each.box(sheet.grid) for each in sheet.drawings if each.chart == part):
        near = (each for each in _shapes(book, sheet.name) if each.box.gap(chart) <= _NEAR)
        yield from (each for each in near if each.box.area < chart.area)


@once_per_workbook
def _shapes(book: Workbook, sheet_name: str) -> list[Shape]:
    sheet, shapes = book.sheets[sheet_name], []
    for drawing in (each for each in sheet.drawings if each.kind in ("shape", "frame")):
        with suppress(ValueError):  # A shape with a malformed number is not shown as it was meant either.
            figures = read_figures(drawing, drawing.box(sheet.grid), book.styles[0].font, book.palette)
            shapes += [each for each in figures if isinstance(each, Shape)]
    return shapes


def _runs(shape: Shape) -> list[TextRun]:
    return [run for paragraph in shape.paragraphs for run in paragraph.runs if run.text.strip()]


def _colours_of(shape: Shape) -> list[str | None]:
    return [shape.fill, shape.outline and shape.outline.colour, *(run.font.colour for run in _runs(shape))]


@once_per_workbook
def _texts(book: Workbook, sheet_name: str) -> dict[str, list[Area]]:
    """Returns the cells that hold each of a sheet's first texts, which are in lower case."""
    cells = book.sheets[sheet_name].cells
    places: dict[str, list[Area]] = {}
    found = np.flatnonzero(cells.kind == Kind.TEXT)[:_MOST_TEXTS]
    for text, row, column in zip(
        cells.texts(found), cells.row[found].tolist(), cells.column[found].tolist(), strict=True
    ):
        places.setdefault(text.strip(" :").casefold(), []).append(Area.cell(row, column))
    return places


@once_per_workbook
def _names_colours(book: Workbook, sheet_name: str) -> bool:
    return any(map(_COLOUR_WORDS.search, _texts(book, sheet_name)))


def _cell_colours(plot: Plot, mark: Mark, home: Sheet | None, book: Workbook) -> Iterator[str]:
    """Yields the colours that set apart the cells of a series or slice, and those that repeat its name."""
    series, point = plot.series[mark[0]], mark[1]
    own = (series.name, series.values) if point is None else (series.categories, series.values)
    for data in own:
        for sheet, area in list(ranges(data, book))[:1]:
            step = (point or 0, 0) if area.rows > 1 else (0, point or 0)
            yield from _own_colours(sheet, Area.cell(*area[:2]).shifted(*step), book)
    labels = [series.name.text] if point is None else series.categories.values[point : point + 1]
    name = "".join(map(str, labels)).strip().casefold()
    if home is None or not name:
        return
    for cell in _texts(book, home.name).get(name, [])[:_MOST_REPEATS]:
        yield from _own_colours(home, cell, book)
        if not home.cells.count_filled(swatch := cell.shifted(0, -1)):
            yield from _own_colours(home, swatch, book)


def _own_colours(sheet: Sheet, cell: Area, book: Workbook) -> set[str]:
    """Returns a cell's fill and font colour, unless the cell on its left has them too, as in a band."""
    if not WHOLE_SHEET.holds(cell):
        return set()
    beside = cell.left - 1 or cell.left + 1
    styles = sheet.styles_at(np.array([cell.top] * 2), np.array([cell.left, beside])).tolist()
    own, band = ({book.styles[n].fill or WHITE, book.styles[n].font.colour} for n in styles)
    return own - band
