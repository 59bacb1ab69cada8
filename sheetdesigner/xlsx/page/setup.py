"""A sheet's page set-up, and a change to it, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..address import Area
from ..markup import Element, find, to_number

Orientation = Literal["portrait", "landscape"]
Span = tuple[int, int]  # a first and a last row or column

PIXELS_PER_INCH = 96
# On the screen a digit's width is rounded to whole pixels, and on paper it is not. So columns print wider.
_PRINTED_WIDTH = 1.06


class Paper(NamedTuple):
    code: int  # the file's `paperSize`
    width: float  # in inches, upright
    height: float


PAPERS = {
    "letter": Paper(1, 8.5, 11),
    "tabloid": Paper(3, 11, 17),
    "legal": Paper(5, 8.5, 14),
    "a3": Paper(8, 11.69, 16.54),
    "a4": Paper(9, 8.27, 11.69),
    "a5": Paper(11, 5.83, 8.27),
    "b4": Paper(12, 10.12, 14.33),
    "b5": Paper(13, 7.17, 10.12),
}
OTHER_PAPER = "other"  # a size that is not listed, such as an envelope


class Margins(NamedTuple):
    """In inches."""

    left: float = 0.7
    right: float = 0.7
    top: float = 0.75
    bottom: float = 0.75
    header: float = 0.3
    footer: float = 0.3


def read_margins(sheet: Element) -> Margins | None:
    node = find(sheet, "pageMargins")
    return None if node is None else Margins(*(to_number(node.get(name)) or 0 for name in Margins._fields))


@dataclass(frozen=True)
class PageEdit:
    """What is None or empty stays as it is. Rows and columns are those after any move."""

    paper: str | None = None  # a key of `PAPERS`
    orientation: Orientation | None = None
    fit: tuple[int, int] | None = None  # the pages across and down; 0 is as many as it takes
    scale: int | None = None  # in percent; it takes the place of `fit`
    margins: Margins | None = None
    repeat_rows: Span | None = None
    repeat_columns: Span | None = None
    row_breaks: tuple[int, ...] = ()  # the rows that start a page
    column_breaks: tuple[int, ...] = ()
    footer: tuple[str, str] | None = None  # its left and right sections, in Excel's codes such as &P


@dataclass(frozen=True)
class PageSetup(PageEdit):
    """What a sheet states. What is None or empty is left to Excel."""

    implies_letter: bool = False  # it has a set-up that names no paper, and that means Letter
    print_area: tuple[Area, ...] = ()
    has_calculated_area: bool = False  # A formula gives the print area, which is then only its references.
    has_header: bool = False
    has_footer: bool = False
    numbers_pages: bool = False  # in its header or its footer

    def edited(self, edit: PageEdit) -> PageSetup:
        changed = replace(self, **{name: value for name, value in vars(edit).items() if value})
        return replace(changed, fit=None) if edit.scale else changed

    def printed_areas(self, inked: Area) -> list[Area]:
        """Returns the ranges that print. `inked` holds all that shows; whole rows or columns end with it."""
        return [area.ending_with(inked) for area in self.print_area] or [inked._replace(top=1, left=1)]

    @property
    def is_paginated(self) -> bool:
        """Says whether the author has decided how the sheet falls on pages."""
        return any((self.fit, self.scale, self.row_breaks, self.column_breaks, self.repeat_columns))

    @property
    def room(self) -> tuple[float, float]:
        """Holds the width and height inside the margins, in the screen's pixels."""
        _, width, height = PAPERS.get(self.paper or "letter", PAPERS["a4"])
        width, height = (height, width) if self.orientation == "landscape" else (width, height)
        left, right, top, bottom, *_ = self.margins or Margins()
        width, height = max(width - left - right, 1) / _PRINTED_WIDTH, max(height - top - bottom, 1)
        return width * PIXELS_PER_INCH, height * PIXELS_PER_INCH
