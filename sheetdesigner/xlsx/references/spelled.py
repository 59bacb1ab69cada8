"""The cells that INDIRECT and HYPERLINK name in text. No move can rewrite a text, so they must stay."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ...core.arrays import Ints
from ..address import WHOLE_SHEET
from ..areas import as_array
from ..workbook import Workbook
from .index import Entries
from .syntax import ERROR_VALUE, SHEET_PREFIX, areas_in, is_address, literals
from .usage import ANY_TEXT, Spelled

_A1_START = re.compile(r"\$?[A-Z]{1,3}\$?(\d+(:\$?[A-Z]{0,3}\$?\d*)?|:)?|\$?\d+:\$?\d*", re.IGNORECASE)
_R1C1 = re.compile(r"[RC][RC\d\[\]:-]*", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"(?!file:)[a-z]{3,}:", re.IGNORECASE)
# A link into a workbook is "#Data!A1", "book.xlsx#Data!A1" or "[book.xlsx]Data!A1". The book may be this one.
_PLACE_IN_LINK = re.compile(r"(?:^|\.xl[st][xm])#(?P<after_hash>.*)|\](?P<after_book>[^\[\]]*!.*)", re.I)
# These functions can make the "#" or "[" of a link that no text in the workbook holds.
_MAKES_A_LINK = re.compile(r"CHAR\((?:35|91)\)|(?<![\w.])CELL\(", re.IGNORECASE)


def cells_named(entries: Entries, address: Spelled, home: int) -> Iterator[tuple[int, Ints]]:
    """Yields each sheet that the address may be on, by number, with the areas that it may mean there.

    `home` is the number of the sheet that holds the formula.
    """
    text = address.text.strip()
    if prefix := re.match(SHEET_PREFIX, text):
        sheets = entries.sheets_named(re.sub(r"[^']*\]", "", prefix[0]))  # The file may be this one.
    elif home >= 0 and _is_on_own_sheet(entries.book, text, address.complete):
        sheets = [home]
    else:
        sheets = list(range(len(entries.book.sheets)))
    exact = address.complete and not address.reaches_beyond and is_address(text)
    for number in sheets if text or not address.complete else ():
        yield number, as_array(areas_in(text) if exact else [WHOLE_SHEET])


def _is_on_own_sheet(book: Workbook, text: str, complete: bool) -> bool:
    """Returns whether a text such as "B" & n can only become a cell, and never a name or a sheet."""
    if not (is_address(text) or _A1_START.fullmatch(text) or _R1C1.fullmatch(text)):
        return False
    rivals = _names(book) if complete else [*_names(book), *map(str.lower, book.tabs)]
    return not any(rival == text.lower() if complete else rival.startswith(text.lower()) for rival in rivals)


def _names(book: Workbook) -> list[str]:
    tables = [table.name for sheet in book.sheets.values() for table in sheet.tables]
    return [name.lower() for name in (*(name.name for name in book.names), *tables)]


class LinkTargets:
    """Finds the places in this workbook that HYPERLINK may lead to."""

    def __init__(self, entries: Entries) -> None:
        self._book, self._entries = entries.book, entries
        self._names = set(_names(entries.book))

    def of_text(self, link: Spelled) -> set[Spelled]:
        """Returns the targets of a link whose text, or the start of it, is in the formula."""
        if _WEB_ADDRESS.match(link.text):
            return set()
        place = _place_in(link.text)
        if place is None:
            return set() if link.complete else self.of_any_text
        follows_its_cells = link.complete and place.lower() in self._names
        return set() if follows_its_cells else {Spelled(place, link.complete)}

    @cached_property
    def in_cells(self) -> set[Spelled]:
        """Holds the targets of a link whose whole text is typed into a cell."""
        return {Spelled(place, complete=True) for place in self._places_in_cells if _ends_in_a_cell(place)}

    @cached_property
    def of_any_text(self) -> set[Spelled]:
        """Holds the targets of a link that is computed. Any text in the workbook may be the start of it."""
        skeletons = self._entries.references.skeletons
        if any(map(_MAKES_A_LINK.search, skeletons)):
            return {ANY_TEXT}
        starts = map(self._as_start, _places_in(literals(skeletons)) | self._places_in_cells)
        return {start for start in starts if start}

    @cached_property
    def _places_in_cells(self) -> set[str]:
        sheets = self._book.sheets.values()
        return _places_in(text for sheet in sheets for text in sheet.cells.contents.values.strings)

    def _as_start(self, place: str) -> Spelled | None:
        """Returns the address that this text may be the start of.

        Most texts with a "#", such as "#N/A", are none.
        """
        if prefix := re.match(SHEET_PREFIX, place):
            # A sheet that does not exist may be a placeholder, which SUBSTITUTE fills in.
            return Spelled(place, complete=False) if self._entries.sheets_named(prefix[0]) else ANY_TEXT
        starts_a_sheet = any(tab.lower().startswith(place.lower().strip("'")) for tab in self._book.tabs)
        return Spelled(place, complete=False) if starts_a_sheet or _A1_START.fullmatch(place) else None


def _place_in(link: str) -> str | None:
    """Returns the part of a link that names a place in a workbook, if it has one."""
    if found := _PLACE_IN_LINK.search(link):
        place = found["after_hash"] or found["after_book"] or ""
        return "'" + place if found["after_book"] and "'!" in place and place[0] != "'" else place
    return link if "!" in link and is_address(link) else None


def _places_in(texts: Iterable[str]) -> set[str]:
    marked = (text for text in texts if "#" in text or "!" in text)
    links = (text for text in marked if not _WEB_ADDRESS.match(text) and not ERROR_VALUE.fullmatch(text))
    return {place for place in map(_place_in, links) if place is not None}


def _ends_in_a_cell(place: str) -> bool:
    """It allows for R1C1 style, and for LibreOffice's "Data.A1"."""
    return is_address(place) or bool(re.search(r"[!.]\$?[A-Z]{1,3}\$?\d+$|R\d+C\d+$", place, re.IGNORECASE))
