"""Draws any range as if it were cut out of the whole sheet, for a printed page or a picture of a range."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..sheet.measure.cells import LEFT, MARGIN, RIGHT, MeasuredCells
from ..sheet.measure.ruler import Ruler
from ..text.fonts import digit_pixels
from ..xlsx.address import Area
from ..xlsx.areas import as_array, cells_as_areas, extent
from ..xlsx.cells.values import Kind
from ..xlsx.grid import Grid, Track, states_size
from ..xlsx.package.tabs import written_by
from ..xlsx.sheet import Sheet
from ..xlsx.workbook import Workbook
from . import svg
from .cells import ShownCell
from .layers import SheetPainter, draw_layers
from .sight import Sight
from .window import CutLines, Window, visible_lines

_COLUMN_PADDING = 5  # pixels
_ROUNDING = 0.02  # pixels; the file rounds a height to hundredths of a point
BLEED = 2  # The pixels by which a thick border stands out from its cell.


class Excerpt(NamedTuple):
    markup: str  # Its first cell's corner is at (0, 0).
    window: Window
    texts: dict[str, str]


class Ink(NamedTuple):
    content: Ints  # The area of each value, border and drawing. A page that has none of them is blank.
    extent: Area | None  # The range that holds those and every fill, or None if there is no content.


class Excerpts:
    """A sheet, measured once. On paper it has no filter buttons, and no drawing that is set not to print."""

    def __init__(self, book: Workbook, sheet: Sheet, on_paper: bool) -> None:
        self.sheet, self.painter = sheet, SheetPainter(book, sheet)
        measurable = replace(sheet, grid=_printed_grid(book, sheet)) if on_paper else sheet
        self._measured = MeasuredCells(measurable, book.styles, Ruler(sheet, book.styles))
        self.grid = self._measured.grid
        self._boxes = [
            each.box(self.grid) if (each.prints if on_paper else not each.hidden) else None
            for each in sheet.drawings
        ]
        self._first, self._last = self._reach_of_texts()

    def _reach_of_texts(self) -> tuple[Ints, Ints]:
        """Returns the first and the last column that each measured cell's text runs over."""
        measured, columns = self._measured, self.grid.columns
        first, last = measured.column.copy(), measured.right.copy()
        excess = measured.width - measured.room(columns) - MARGIN / 2
        which = np.flatnonzero(measured.is_text & ~measured.wrap & ~measured.adapts & (excess > 0))
        if len(which):
            side, (least, most) = measured.side[which], measured.open_columns(which)
            side = -side if self.sheet.right_to_left else side
            forward = excess[which] * np.where(side == LEFT, 1, np.where(side == RIGHT, 0, 0.5))
            starts = columns.starts(first[which]) - (excess[which] - forward)
            first[which] = np.maximum(columns.lines_at(starts), least).clip(max=first[which])
            ends = columns.lines_at(columns.starts(last[which] + 1) + forward - 0.5)
            last[which] = np.minimum(ends, most).clip(min=last[which])
        return first, last

    def inked(self) -> Ink:
        measured, cells = self._measured, self.sheet.cells
        drawings = as_array(self.grid.area(box) for box in self._boxes if box and (box.width or box.height))
        values = np.column_stack([measured.row, self._first, measured.bottom, self._last])
        painted = np.flatnonzero(np.array([style.visible for style in measured.styles])[cells.style])
        rows, columns = cells.row[painted], cells.column[painted]
        # A fill may stand for something, as in a Gantt chart, if its row and its column both have a label.
        tells = np.isin(rows, measured.row) & np.isin(columns, measured.column)
        tells |= np.array([any(style.borders) for style in measured.styles])[cells.style[painted]]
        paint = cells_as_areas(rows, columns)
        content = np.concatenate([values, paint[tells], drawings, as_array(self.painter.sparkline_cells)])
        return Ink(content, extent(np.concatenate([content, paint])) if len(content) else None)

    def draw(self, area: Area, gridlines: str | None, errors: str | None = None) -> Excerpt:
        """`gridlines` is their colour, if they show. `errors` is a text to show in place of error values."""
        rows = visible_lines(self.grid.rows, area.top, area.bottom)
        columns = visible_lines(self.grid.columns, area.left, area.right)
        beside = self._measured.within(area.whole_rows)
        beside = beside[(self._first[beside] <= area.right) & (self._last[beside] >= area.left)]
        # A text may run in from a cell outside the range, and a merge needs only one cell inside it.
        sources = self._measured.column[beside[~self._measured.merged[beside]]].tolist()
        window, wider = (self._window(area, rows, each) for each in (columns, sorted({*columns, *sources})))
        cells, sight = self.painter.cells(wider), Sight(window.frame)
        for cell in cells.values():
            cell.has_button = False
            if errors is not None and _is_error(cell):
                cell.value = errors
        placed = (box and window.placed(box) for box in self._boxes)
        boxes = [box if box and box.grown(0.5).overlaps(window.frame, 1) else None for box in placed]
        drawings = self.painter.drawings(window, boxes, sight)
        book = self.painter.book
        layers = draw_layers(
            self.sheet, wider, cells, drawings, book.palette, book.styles[0].font, gridlines, sight
        )
        markup = svg.clipped(layers.cells, window.frame.grown(BLEED))
        return Excerpt(markup + svg.clipped(layers.drawings, window.frame.grown(0.5)), window, layers.texts)

    def _window(self, area: Area, rows: list[int], columns: list[int]) -> Window:
        down = CutLines(rows, self.grid.rows, area.top, area.bottom)
        across = CutLines(columns, self.grid.columns, area.left, area.right)
        return Window(down, across, self.sheet.right_to_left)


def _printed_grid(book: Workbook, sheet: Sheet) -> Grid:
    """Widths count digits, and only a screen rounds a digit to whole pixels, or the usual width to eights."""
    columns, rows = sheet.grid
    digit, defaults = digit_pixels(*book.styles[0].font[:3]), sheet.settings["sheetFormatPr"]
    usual = columns.default * digit / sheet.digit
    if not float(defaults.get("defaultColWidth", 0)):
        usual = max(int(defaults.get("baseColWidth", 8)), 1) * digit + _COLUMN_PADDING
    is_sized = sheet.columns.where(states_size, len(columns.sizes))[: len(columns.sizes)]
    widths = np.where(is_sized, columns.sizes * digit / sheet.digit, usual * (columns.sizes > 0))
    if written_by(book.package)[0].startswith("Microsoft"):  # Excel's rows are whole pixels tall.
        rows = Track(np.floor(rows.sizes + _ROUNDING), max(math.floor(rows.default + _ROUNDING), 1))
    return Grid(Track(widths, usual), rows)


def _is_error(cell: ShownCell) -> bool:
    return cell.kind == Kind.CONSTANT and str(cell.value).startswith("#")
