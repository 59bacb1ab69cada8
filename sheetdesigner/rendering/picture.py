"""Puts a sheet's picture together, layer by layer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Mask
from ..core.geometry import Box, bounds
from ..sheet.measure.cells import MeasuredCells
from ..sheet.measure.ruler import Ruler
from ..sheet.measure.snapshot import SheetSnapshot
from ..xlsx.address import Area
from ..xlsx.drawings.anchors import OPAQUE_KINDS, Drawing
from ..xlsx.drawings.plot_words import listed
from ..xlsx.grid import Grid
from ..xlsx.sheet import VIEW, Sheet
from ..xlsx.styles.model import WHITE, Style
from ..xlsx.styles.table_styles import styled_tables
from ..xlsx.workbook import Workbook
from . import backdrop, headings, svg
from .cell_text import TextSetter
from .cells import ShownCells, paint_table, shown_cells
from .conditions import apply_rules
from .drawings import Drawn, draw_drawings, kind_in_words, outline_drawings, placeholder
from .sparklines import draw_sparklines
from .window import Window, columns_to_draw, rows_to_draw, sheet_lines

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


def draw_sheet(book: Workbook, sheet: Sheet) -> SheetPicture:
    """Draws the sheet as a spreadsheet shows it, but with its long stretches folded."""
    return draw_versions([book], sheet.name, MOST_ROWS)[0]


def draw_versions(books: Sequence[Workbook], name: str, most_rows: int) -> list[SheetPicture]:
    """Draws one sheet of each workbook. Past `most_rows`, the same stretches are folded in all."""
    lines = [
        sheet_lines(book.sheets[name], book.styles, _under_drawings(book.sheets[name])) for book in books
    ]
    pairs = zip(books, rows_to_draw(lines, most_rows), strict=True)
    return [_draw_rows(book, book.sheets[name], rows) for book, rows in pairs]


def _under_drawings(sheet: Sheet) -> list[Area]:
    return [sheet.grid.area(each.box(sheet.grid)) for each in sheet.drawings if not each.hidden]


def _draw_rows(book: Workbook, sheet: Sheet, rows: Sequence[int]) -> SheetPicture:
    window, grid = _window(sheet, book.styles, _under_drawings(sheet), rows)
    cells = shown_cells(sheet, book.styles, window)
    for table in styled_tables(book, sheet):
        paint_table(table, window, cells)
    skipped = apply_rules(book, sheet, window, cells)
    boxes = [window.placed(each.box(grid)) for each in sheet.drawings]
    # A chart or a picture would be squashed by a fold. A shape is drawn all the same, as it may be a cover.
    cut = {
        number
        for number, each in enumerate(sheet.drawings)
        if each.kind in OPAQUE_KINDS
        and not (each.hidden or window.holds_whole(sheet.grid.area(each.box(sheet.grid))))
    }
    drawings = [
        *map(Drawn, draw_sparklines(book, sheet, window)),
        *draw_drawings(book, sheet.drawings, boxes, cut),
    ]
    drawings += [Drawn(placeholder(window.box(area), "Control")) for area in sheet.controls]
    left_out = Counter(kind_in_words(sheet.drawings[number]).lower() for number in sorted(cut))
    note = _not_drawn({**left_out, "conditional format": skipped})
    return _picture(window, *_layers(sheet, window, cells, drawings, book.palette), boxes, note)


def _not_drawn(counts: Mapping[str, int]) -> str:
    """Returns words such as "2 charts and 1 picture are not drawn"."""
    things = [f"{count} {name}{'s' * (count > 1)}" for name, count in counts.items() if count]
    return f"{listed(things)} {'is' if sum(counts.values()) == 1 else 'are'} not drawn" if things else ""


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
    layers = _layers(sheet, window, cells, outline_drawings(sheet.drawings, boxes), ())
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
    return Window(rows, columns_to_draw(columns), grid, sheet.right_to_left), grid


def _layers(
    sheet: Sheet, window: Window, cells: ShownCells, drawings: Sequence[Drawn], palette: Sequence[str]
) -> tuple[str, dict[str, str]]:
    """Returns everything inside the headings, and the words that each cell shows."""
    shows_zeros = sheet.settings[VIEW].get("showZeros", "1") in ("1", "true")
    setter = TextSetter(window, palette, sheet.cells.contents.date1904, shows_zeros)
    covers = [each.hides.grown(0.5) for each in drawings if each.hides]
    # Text that a drawing covers is left out, or it could be read in the picture's source.
    texts = [each for each in setter.texts(cells) if not any(_holds(cover, each[1].box) for cover in covers)]
    ground, run_over = [], [text.box for _, text in texts if text.runs_on]
    if sheet.shows_gridlines:
        ground += [
            backdrop.gridlines(window),
            *(svg.rectangle(box._replace(bottom=box.bottom - 1), fill=WHITE) for box in run_over),
        ]
    ground += [*backdrop.fills(cells, window), *backdrop.borders(cells, window, run_over)]
    layers = [
        svg.element("g", "".join(ground), shape_rendering="crispEdges"),
        *(text.markup for _, text in texts),
        *headings.pane_lines(window, sheet.frozen),
        *headings.fold_marks(window),
        *(each.markup for each in drawings),
    ]
    return "".join(layers), {str(Area.cell(*place)): text.words for place, text in texts if text.words}


def _holds(outer: Box, inner: Box) -> bool:
    return bounds([outer, inner]) == outer


def _picture(
    window: Window, layers: str, texts: dict[str, str], drawings: Sequence[Box], note: str = ""
) -> SheetPicture:
    beside, above = headings.heading_width(window), headings.HEADING_HEIGHT
    width, height = round(window.frame.width) + beside, round(window.frame.height) + above * (1 + bool(note))
    whole = Box.sized(0 if window.mirrored else -beside, -above, width, height)
    # Clipping the cells would make a PNG take up to twice as long, so the headings are drawn over them.
    around = *headings.draw_headings(window), *headings.footnote(window, note, whole)
    markup = svg.document("".join([headings.draw_edges(window), layers, *around]), whole)
    return SheetPicture(markup, width, height, texts, window, (-whole.left, -whole.top), drawings)
