"""Numbers the pages of all the tabs, adds their headers and footers, and binds them."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from ...core.errors import InputError
from ...core.geometry import PIXELS_PER_POINT
from ...core.pdf import PdfPage, letters_without_a_font, pdf_of
from ...sheet.finish.paper import paper_named, usual_paper
from ...text.fonts import SHIPPED_FONTS
from ...text.plain import printable
from ...xlsx.address import Area
from ...xlsx.package.tabs import read_tabs
from ...xlsx.page.setup import PAPERS
from ...xlsx.workbook import Workbook
from .. import svg
from ..layers import omissions_in_words
from .pages import MOST_PAGES
from .running_texts import PageFacts, draw_running_texts
from .tabs import PrintedChart, PrintedSheet

MOST_CELLS = 3_000_000  # on all pages together, empty ones included
_LETTERS_NAMED = 12


@dataclass(frozen=True)
class Pdf:
    """A printed workbook."""

    data: bytes = field(repr=False)
    pages: int
    notes: list[str]  # what could not be drawn, in a user's words


def print_workbook(
    book: Workbook,
    name: str = "",
    sheets: Collection[str] = (),
    paper: str | None = None,
    area: Area | None = None,
) -> Pdf:
    """Prints the visible tabs among `sheets`, or all of them. `paper` is for those that name none.

    `name` is the file's, for a header that shows it. `area` takes the place of their print areas.
    """
    _, *size = PAPERS[paper_named(paper) if paper else usual_paper(book)]
    tabs = list(_tabs(book, sheets, (size[0], size[1]), area))
    if not (count := sum(tab.count for tab in tabs)):
        raise InputError("there is nothing to print: its visible sheets or their print areas are empty")
    letters: set[str] = set()

    def pages() -> Iterator[PdfPage]:
        for page in _pages(book, tabs, name, count):
            letters.update(() if page.svg.isascii() else page.svg)
            yield page

    data = pdf_of(pages(), printable(PurePath(name).stem), [SHIPPED_FONTS])
    notes = [
        f"{tab.name}: {words}"
        for tab in tabs
        for words in (*tab.remarks, omissions_in_words(tab.omissions))
        if words
    ]
    if missing := letters_without_a_font(letters, [SHIPPED_FONTS]):
        some = " ".join(missing[:_LETTERS_NAMED]) + " …" * (len(missing) > _LETTERS_NAMED)
        notes.append(f"No installed font has {some}, so boxes stand for them; install a font that does")
    return Pdf(data, count, notes)


def _tabs(
    book: Workbook, sheets: Collection[str], paper: tuple[float, float], area: Area | None
) -> Iterator[PrintedChart | PrintedSheet]:
    pages = cells = 0
    for tab in read_tabs(book.package):
        if tab.hidden or (sheets and tab.name not in sheets) or not tab.part:
            continue
        if tab.name in book.sheets:
            printed: PrintedChart | PrintedSheet = PrintedSheet(book, book.sheets[tab.name], paper, area)
        elif tab.kind == "chartsheet":
            printed = PrintedChart(book, tab, paper)
        else:
            continue
        pages, cells = pages + printed.count, cells + printed.cells
        if pages > MOST_PAGES or cells > MOST_CELLS:
            raise InputError(
                f"with the sheet {tab.name!r}, its PDF would pass the limit of {MOST_PAGES:,} pages or "
                f"{MOST_CELLS:,} cells; print fewer sheets or a range, or set a print area"
            )
        yield printed


def _pages(
    book: Workbook, tabs: Sequence[PrintedChart | PrintedSheet], name: str, count: int
) -> Iterator[PdfPage]:
    """Pages are numbered on from one tab to the next, as when Excel prints a whole workbook."""
    fields = {"N": str(count), "F": name, "D": time.strftime("%Y-%m-%d"), "T": time.strftime("%H:%M")}
    number = 1
    for tab in tabs:
        number = number if tab.stationery.first_number is None else tab.stationery.first_number
        width, height = (length / PIXELS_PER_POINT for length in tab.paper.whole[2:])
        for place, body in enumerate(tab.bodies()):
            facts = PageFacts(number, place == 0, fields | {"A": tab.name})
            around = draw_running_texts(book, tab.stationery, tab.paper, tab.scale, facts)
            if around.lacks_a_picture:
                tab.omissions.add(("header or footer picture", 0))
            markup = svg.document(around.markup + body, tab.paper.whole)
            yield PdfPage(markup, width, height, printable(tab.name) if place == 0 else "")
            number += 1
