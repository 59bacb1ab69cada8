"""Draws what lies inside a sheet's headings, layer by layer. Pictures and printed pages both start here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..core.geometry import Box
from ..text.fonts import digit_pixels
from ..xlsx.address import LAST_COLUMN, Area
from ..xlsx.drawings.plot_words import listed
from ..xlsx.drawings.sparklines import read_sparklines
from ..xlsx.sheet import VIEW, Sheet
from ..xlsx.styles.model import WHITE, Font
from ..xlsx.styles.table_styles import styled_tables
from ..xlsx.workbook import Workbook
from . import backdrop, svg
from .cell_text import TextSetter
from .cells import ShownCells, paint_table, shown_cells
from .conditions import SheetRules
from .drawings import Drawn, draw_drawings
from .sight import CLEAR, Sight
from .sparklines import draw_sparklines
from .window import Window

Omission = tuple[str, int]  # The kind of thing that is not drawn, and a number that tells it from others.


def omissions_in_words(omissions: Iterable[Omission]) -> str:
    """Returns words such as "2 charts and 1 picture are not drawn"."""
    counts = Counter(kind for kind, _ in sorted(omissions))
    things = [f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in counts.items()]
    return f"{listed(things)} {'is' if counts.total() == 1 else 'are'} not drawn" if things else ""


class Layers(NamedTuple):
    cells: str
    drawings: str
    texts: dict[str, str]  # the words that each cell shows, by its address


class SheetPainter:
    """Reads a sheet's tables, rules and sparklines once, however many windows on it are drawn."""

    def __init__(self, book: Workbook, sheet: Sheet) -> None:
        self.book, self.sheet = book, sheet
        self._tables = list(styled_tables(book, sheet))
        self._rules = SheetRules(book, sheet)
        self._sparklines = list(read_sparklines(sheet.root, book.palette))
        self.sparkline_cells = [each.cell for each in self._sparklines]
        self.omissions: set[Omission] = set()  # from all that it has drawn so far

    def cells(self, window: Window) -> ShownCells:
        cells = shown_cells(self.sheet, self.book.styles, window)
        for table in self._tables:
            paint_table(table, window, cells)
        self.omissions.update(("conditional format", each) for each in self._rules.apply(window, cells))
        unknown = (place for place, cell in cells.items() if cell.unknown and not cell.hides_value)
        self.omissions.update(("formula result", row * LAST_COLUMN + column) for row, column in unknown)
        return cells

    def drawings(
        self, window: Window, boxes: Sequence[Box | None], sight: Sight = CLEAR, cut: Collection[int] = ()
    ) -> list[Drawn]:
        """`boxes` has a place for each of the sheet's drawings. Those numbered in `cut` are only outlined."""
        drawn = draw_drawings(self.book, self.sheet.drawings, boxes, sight, cut)
        self.omissions.update((kind, each.number) for each in drawn for kind in each.lacks)
        return [*map(Drawn, draw_sparklines(self.book, self._sparklines, window)), *drawn]


def draw_layers(
    sheet: Sheet,
    window: Window,
    cells: ShownCells,
    drawings: Sequence[Drawn],
    palette: Sequence[str],
    normal: Font,
    gridlines: str | None,
    sight: Sight = CLEAR,
) -> Layers:
    """`gridlines` is their colour, or None if they do not show. `normal` is the workbook's own font."""
    shows_zeros = sheet.settings[VIEW].get("showZeros", "1") in ("1", "true")
    sight = sight._replace(covers=[each.hides.grown(0.5) for each in drawings if each.hides])
    give = max(digit_pixels(*normal[:3]) / sheet.digit, 1)
    setter = TextSetter(window, palette, sheet.cells.contents.date1904, shows_zeros, sight, give)
    texts = list(setter.texts(cells))
    ground, run_over = [], [text.box for _, text in texts if text.runs_on]
    if gridlines:
        ground += [
            backdrop.gridlines(window, gridlines),
            *(svg.rectangle(box._replace(bottom=box.bottom - 1), fill=WHITE) for box in run_over),
        ]
    ground += [*backdrop.fills(cells, window), *backdrop.borders(cells, window, run_over)]
    return Layers(
        svg.element("g", "".join(ground), shape_rendering="crispEdges") + "".join(t.markup for _, t in texts),
        "".join(each.markup for each in drawings),
        {str(Area.cell(*place)): text.words for place, text in texts if text.words},
    )
