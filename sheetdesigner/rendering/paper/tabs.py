"""Draws the pages of one tab, which is a worksheet or a chart sheet, inside their margins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...core.errors import InputError
from ...xlsx.address import Area
from ...xlsx.drawings.anchors import drawings_on
from ...xlsx.package.tabs import Tab
from ...xlsx.page.reader import read_page_setup
from ...xlsx.page.setup import Span
from ...xlsx.page.stationery import read_stationery
from ...xlsx.plan import SheetPlan
from ...xlsx.sheet import Sheet
from ...xlsx.workbook import Workbook
from .. import headings, svg
from ..drawings import draw_drawings
from ..excerpts import Excerpts
from ..layers import Omission
from ..window import DrawnLines, Window, visible_lines
from .pages import MOST_PAGES, PageCells, lay_out, paper_of

MOST_CELLS_ON_A_PAGE = 200_000
_GRIDLINE = "A6A6A6"


class PrintedChart:
    """A chart sheet, which fills one page."""

    scale, count, cells = 1.0, 1, 0

    def __init__(self, book: Workbook, tab: Tab, usual_paper: tuple[float, float]) -> None:
        self.name, self._book = tab.name, book
        self.stationery = read_stationery(book.package, tab.part, book.package.xml(tab.part))
        self.paper = paper_of(self.stationery, usual_paper, self.stationery.orientation != "portrait")
        self._drawings = drawings_on(book.package, tab.part)
        self.omissions: set[Omission] = set()
        self.remarks: list[str] = []

    def bodies(self) -> Iterator[str]:
        drawn = draw_drawings(self._book, self._drawings, [self.paper.body] * len(self._drawings))
        self.omissions.update((kind, each.number) for each in drawn for kind in each.lacks)
        yield "".join(each.markup for each in drawn)


class PrintedSheet:
    """A worksheet. `area` takes the place of its own print area."""

    def __init__(
        self, book: Workbook, sheet: Sheet, usual_paper: tuple[float, float], area: Area | None = None
    ) -> None:
        self.name, self._excerpts = sheet.name, Excerpts(book, sheet, on_paper=True)
        self.stationery = stationery = read_stationery(book.package, sheet.part, sheet.root)
        self.paper = paper_of(stationery, usual_paper, stationery.orientation == "landscape")
        setup, self.remarks = read_page_setup(book, sheet, SheetPlan(sheet.name)), []
        if area:
            rows, columns = _inside(setup.repeat_rows, area[::2]), _inside(setup.repeat_columns, area[1::2])
            setup = replace(setup, print_area=(area,), repeat_rows=rows, repeat_columns=columns)
        elif setup.has_calculated_area:
            setup = replace(setup, print_area=())
            self.remarks.append("a formula gives its print area, so the whole sheet is printed")
        inked = self._excerpts.inked()
        beside = headings.heading_width(inked.extent.bottom if inked.extent else 1)
        taken = (beside, headings.HEADING_HEIGHT) if stationery.headings else (0, 0)
        self.scale, pages = lay_out(
            self._excerpts.grid, inked, setup, self.paper.body, taken, stationery.across_first
        )
        self._pages = list(islice(pages, MOST_PAGES + 1))
        sizes = [len(rows) * len(columns) for rows, columns in map(self._lines, self._pages)]
        if max(sizes, default=0) > MOST_CELLS_ON_A_PAGE:
            raise InputError(
                f"a page of the sheet {sheet.name!r} would hold more than {MOST_CELLS_ON_A_PAGE:,} cells; "
                "give it a print area or a larger scale"
            )
        self.count, self.cells = len(self._pages), sum(sizes)
        self.omissions = self._excerpts.painter.omissions

    def _lines(self, page: PageCells) -> tuple[list[int], list[int]]:
        columns, rows = self._excerpts.grid
        return (
            [line for span in page.rows for line in visible_lines(rows, *span)],
            [line for span in page.columns for line in visible_lines(columns, *span)],
        )

    def bodies(self) -> Iterator[str]:
        return map(self._body, self._pages)

    def _body(self, page: PageCells) -> str:
        sheet, (across, down) = self._excerpts.sheet, self._excerpts.grid
        rows, columns = self._lines(page)
        window = Window(DrawnLines(rows, down, 0), DrawnLines(columns, across, 0), sheet.right_to_left)
        drawn = list(self._draw_cells(page, window))
        whole, body = window.frame, self.paper.body
        if self.stationery.headings:
            whole = headings.with_headings(window)
            drawn = [headings.draw_edges(window), *drawn, *headings.draw_headings(window)]
        spare = body.width - whole.width * self.scale, body.height - whole.height * self.scale
        x = body.left + spare[0] * (0.5 if self.stationery.centred[0] else window.mirrored)
        y = body.top + max(spare[1], 0) * 0.5 * self.stationery.centred[1]
        return svg.moved(svg.moved("".join(drawn), -whole.left, -whole.top), x, y, self.scale)

    def _draw_cells(self, page: PageCells, window: Window) -> Iterator[str]:
        sheet, gridlines = self._excerpts.sheet, _GRIDLINE if self.stationery.gridlines else None
        for area in _panes(page.rows, page.columns):
            if (box := window.box(area)).area:
                self.omissions.update(
                    ("control", n) for n, each in enumerate(sheet.controls) if each.meets(area)
                )
                yield svg.moved(self._excerpts.draw(area, gridlines, self.stationery.errors).markup, *box[:2])


def _panes(rows: Sequence[Span], columns: Sequence[Span]) -> list[Area]:
    return [Area(top, left, bottom, right) for top, bottom in rows for left, right in columns]


def _inside(lines: Span | None, outer: Span) -> Span | None:
    return lines if lines and outer[0] <= lines[0] and lines[1] <= outer[1] else None
