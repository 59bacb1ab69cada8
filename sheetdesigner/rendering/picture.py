"""Puts a sheet's picture together, layer by layer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Mask
from ..core.errors import InputError
from ..core.geometry import Box
from ..sheet.measure.cells import MeasuredCells
from ..sheet.measure.ruler import Ruler
from ..sheet.measure.snapshot import SheetSnapshot
from ..xlsx.address import Area
from ..xlsx.drawings.anchors import OPAQUE_KINDS, Drawing
from ..xlsx.grid import Grid
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import Font, Style
from ..xlsx.workbook import Workbook
from . import backdrop, headings, svg
from .cells import ShownCells, shown_cells
from .drawings import Drawn, draw_drawings, kind_in_words, outline_drawings, placeholder
from .excerpts import BLEED, Excerpts
from .layers import Omission, SheetPainter, draw_layers, omissions_in_words
from .window import DrawnLines, Window, columns_to_draw, rows_to_draw, sheet_lines, visible_lines

MOST_IN_A_RANGE = 20_000  # cells
MOST_ROWS = 300
MOST_PIXELS = 24_000_000  # of a PNG; a larger picture is scaled down
_CHART_SHEET = Box(0, 0, 910, 660)  # the size that Excel gives such a chart
_LONGEST_RUN_ON = 1400  # pixels; the picture is not widened further for text that runs on to the right


@dataclass(frozen=True, repr=False)
class SheetPicture:
    """A drawn sheet. Its width and height are pixels at 100% zoom."""

    svg: str
    width: int
    height: int
    texts: Mapping[str, str]  # what each cell shows, by its address
    _window: Window | None  # a chart sheet has no cells
    _corner: tuple[float, float]  # of the cells, past the headings
    _drawings: Sequence[Box]

    def png(self, scale: float = 1) -> bytes:
        from resvg_py import svg_to_bytes

        scale = min(scale, (MOST_PIXELS / (self.width * self.height)) ** 0.5)
        return bytes(svg_to_bytes(self.svg, zoom=scale, dpi=96, text_rendering="geometric_precision"))

    def cells_box(self, area: Area) -> Box:
        return self._window.box(area).shifted(*self._corner) if self._window else Box(0, 0, 0, 0)

    def drawing_box(self, number: int) -> Box:
        return self._drawings[number].shifted(*self._corner)

    def _repr_svg_(self) -> str:
        """A notebook shows the picture."""
        return self.svg


def draw_sheet(
    book: Workbook, sheet: Sheet, most_rows: int = MOST_ROWS, with_headings: bool = True
) -> SheetPicture:
    """Draws the sheet as a spreadsheet shows it, but with its long stretches folded."""
    return draw_versions([book], sheet.name, most_rows, with_headings)[0]


def draw_versions(
    books: Sequence[Workbook], name: str, most_rows: int, with_headings: bool = True
) -> list[SheetPicture]:
    """Draws one sheet of each workbook. Past `most_rows`, the same stretches are folded in all."""
    lines = [
        sheet_lines(book.sheets[name], book.styles, _under_drawings(book.sheets[name])) for book in books
    ]
    pairs = zip(books, rows_to_draw(lines, most_rows), strict=True)
    return [_draw_rows(book, book.sheets[name], rows, with_headings) for book, rows in pairs]


def _under_drawings(sheet: Sheet) -> list[Area]:
    return [sheet.grid.area(each.box(sheet.grid)) for each in sheet.drawings if not each.hidden]


def _draw_rows(book: Workbook, sheet: Sheet, rows: Sequence[int], with_headings: bool) -> SheetPicture:
    window, grid = _window(sheet, book.styles, _under_drawings(sheet), rows)
    painter = SheetPainter(book, sheet)
    cells = painter.cells(window)
    boxes = [window.placed(each.box(grid)) for each in sheet.drawings]
    # A chart or a picture would be squashed by a fold. A shape is drawn all the same, as it may be a cover.
    cut = {
        number
        for number, each in enumerate(sheet.drawings)
        if each.kind in OPAQUE_KINDS
        and not (each.hidden or window.holds_whole(sheet.grid.area(each.box(sheet.grid))))
    }
    drawings = painter.drawings(window, boxes, cut=cut)
    drawings += [Drawn(placeholder(window.box(area), "Control")) for area in sheet.controls]
    folded = {(kind_in_words(sheet.drawings[number]).lower(), number) for number in cut}
    note = omissions_in_words(_unmarked(painter.omissions) | folded)
    return _picture(
        window,
        *_layers(sheet, window, cells, drawings, book.palette, book.styles[0].font),
        boxes,
        note,
        with_headings,
    )


def draw_range(book: Workbook, sheet: Sheet, area: Area, with_headings: bool) -> SheetPicture:
    """Draws the range and nothing else. Whole rows or columns end with the sheet's contents."""
    excerpts = Excerpts(book, sheet, on_paper=False)
    area = area.ending_with(excerpts.inked().extent or Area.cell(1, 1))
    columns, rows = excerpts.grid
    size = len(visible_lines(rows, *area[::2])) * len(visible_lines(columns, *area[1::2]))
    if not size:
        raise InputError(f"all of {area} is hidden, and what is hidden is never drawn")
    if size > MOST_IN_A_RANGE:
        raise InputError(
            f"{area} has more than {MOST_IN_A_RANGE:,} cells; name a smaller range, or make a PDF"
        )
    markup, window, texts = excerpts.draw(area, backdrop.GRIDLINE if sheet.shows_gridlines else None)
    boxes = [window.placed(each.box(excerpts.grid)) for each in sheet.drawings]
    note = omissions_in_words(_unmarked(excerpts.painter.omissions))
    return _picture(window, markup, texts, boxes, note, with_headings)


def _unmarked(omissions: set[Omission]) -> set[Omission]:
    """Whatever else is not drawn says so in its own place."""
    return {each for each in omissions if each[0] == "conditional format"}


def draw_chart_sheet(book: Workbook, drawings: Sequence[Drawing]) -> SheetPicture:
    """Draws a tab that holds only a chart."""
    boxes = [_CHART_SHEET.grown(-1)] * len(drawings)
    chart = "".join(each.markup for each in draw_drawings(book, drawings, boxes))
    width, height = map(round, _CHART_SHEET[2:])
    return SheetPicture(svg.document(chart, _CHART_SHEET), width, height, {}, None, (0, 0), boxes)


def draw_snapshot(
    snapshot: SheetSnapshot, masked: Mask | None = None, most_rows: int = MOST_ROWS
) -> SheetPicture:
    """Draws a sheet as a plan leaves it, for a model to look at.

    `masked` has an entry for each of `snapshot.sheet.cells`, and a grey blot stands for each value that it
    marks. Drawings are labelled boxes and conditional formats are left out, since both would tell of values.
    """
    sheet, styles = snapshot.sheet, snapshot.measured.styles
    under = [snapshot.measured.grid.area(box) for box in snapshot.drawings]
    (rows,) = rows_to_draw([sheet_lines(sheet, styles, under)], most_rows)
    window, _ = _window(sheet, styles, under, rows, snapshot.measured.grid)
    cells = shown_cells(sheet, styles, window)
    if masked is not None:
        tops, lefts = np.array([cell.merge[:2] if cell.merge else place for place, cell in cells.items()]).T
        for cell, found in zip(cells.values(), sheet.cells.find(tops, lefts).tolist(), strict=True):
            cell.masked = found >= 0 and bool(masked[found])
    boxes = [window.placed(box) for box in snapshot.drawings]
    layers = _layers(sheet, window, cells, outline_drawings(sheet.drawings, boxes), (), styles[0].font)
    return _picture(window, *layers, boxes)


def _window(
    sheet: Sheet,
    styles: Sequence[Style],
    under: Sequence[Area],
    rows: Sequence[int],
    grid: Grid | None = None,
) -> tuple[Window, Grid]:
    """Only the rows that are drawn are measured, so a huge sheet takes no longer than a long one."""
    in_sight = replace(sheet, cells=sheet.cells.take(np.flatnonzero(np.isin(sheet.cells.row, rows))))
    measured = MeasuredCells(in_sight, styles, Ruler(in_sight, styles))
    grid = grid or measured.grid
    runs_on = measured.is_text & ~measured.wrap & ~measured.merged
    reach = (grid.columns.starts(measured.column) + measured.width)[runs_on].max(initial=0)
    _, columns = sheet_lines(sheet, styles, under, min(float(reach), _LONGEST_RUN_ON))
    across = DrawnLines(columns_to_draw(columns), grid.columns)
    return Window(DrawnLines(rows, grid.rows), across, sheet.right_to_left), grid


def _layers(
    sheet: Sheet,
    window: Window,
    cells: ShownCells,
    drawings: Sequence[Drawn],
    palette: Sequence[str],
    normal: Font,
) -> tuple[str, dict[str, str]]:
    """Returns everything inside the headings, and the words that each cell shows."""
    gridlines = backdrop.GRIDLINE if sheet.shows_gridlines else None
    layers = draw_layers(sheet, window, cells, drawings, palette, normal, gridlines)
    marks = *headings.pane_lines(window, sheet.frozen), *headings.fold_marks(window)
    return "".join([layers.cells, *marks, layers.drawings]), layers.texts


def _picture(
    window: Window,
    layers: str,
    texts: dict[str, str],
    drawings: Sequence[Box],
    note: str = "",
    with_headings: bool = True,
) -> SheetPicture:
    if with_headings:
        whole = headings.with_headings(window)
        # Clipping the cells would make a PNG take up to twice as long, so the headings are drawn over them.
        layers = "".join([headings.draw_edges(window), layers, *headings.draw_headings(window)])
    else:
        whole = window.frame.grown(BLEED)
    whole = whole._replace(bottom=whole.bottom + headings.HEADING_HEIGHT * bool(note))
    markup = svg.document("".join([layers, *headings.footnote(window, note, whole)]), whole)
    size = round(whole.width), round(whole.height)
    return SheetPicture(markup, *size, texts, window, (-whole.left, -whole.top), drawings)
