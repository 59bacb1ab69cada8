"""Draws the small charts that stand inside cells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ..core.geometry import Box
from ..xlsx.cells.values import Kind
from ..xlsx.drawings.plot import Data
from ..xlsx.drawings.plot_cells import ranges
from ..xlsx.drawings.sparklines import Sparkline
from ..xlsx.workbook import Workbook
from . import svg
from .window import Window

MOST_SPARKLINES, MOST_POINTS = 1000, 400
_BAR_SHARE = 0.8  # of the room for one value


def draw_sparklines(book: Workbook, sparklines: Sequence[Sparkline], window: Window) -> Iterator[str]:
    in_sight = (each for each in sparklines if window.cells(each.cell))
    for line in islice(in_sight, MOST_SPARKLINES):
        if values := _visible_values(line, book)[:MOST_POINTS]:
            yield _sparkline(line, values, window.box(line.cell).grown(-3))


def _visible_values(line: Sparkline, book: Workbook) -> list[float]:
    values: list[float] = []
    for sheet, area in ranges(Data(line.reference), book):
        cells, (columns, rows) = sheet.cells, sheet.grid
        found = cells.within(area)
        row, column = cells.row[found], cells.column[found]
        shown = (cells.kind[found] == Kind.NUMBER) & (
            rows.spans(row, row) * columns.spans(column, column) > 0
        )
        values += np.nan_to_num(cells.numbers(found[shown])).tolist()
    return values


def _sparkline(line: Sparkline, values: Sequence[float], box: Box) -> str:
    if line.kind == "stacked":
        values = np.sign(values).tolist()
    ends = [*values, *([] if line.kind == "line" else [0])]
    least, span, step = min(ends), (max(ends) - min(ends)) or 1, box.width / len(values)

    def height(value: float) -> float:
        return box.bottom - (value - least) / span * box.height

    points = [(box.left + step * (place + 0.5), height(value)) for place, value in enumerate(values)]
    if line.kind == "line":
        steps = " ".join(svg.number(each) for point in points for each in point)
        return svg.element("path", d="M" + steps, fill="none", stroke=line.colour)
    bars = "".join(svg.line(x, height(0), x, y) for x, y in points)
    return svg.element("path", d=bars, stroke=line.colour, stroke_width=step * _BAR_SHARE)
