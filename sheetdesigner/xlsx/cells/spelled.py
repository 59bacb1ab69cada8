"""The cells that formulas such as INDIRECT and HYPERLINK name in text, which no move can rewrite."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Ints
from ..address import WHOLE_SHEET
from ..areas import as_array
from ..references.index import Entries
from ..references.syntax import SHEET_PREFIX, SLOT, References
from ..references.usage import INTERNAL_LINK, Usage
from ..workbook import Workbook

_ADDRESS_START = re.compile(r"\$?[A-Za-z]{1,3}\$?(\d+(:\$?[A-Za-z]{1,3}\$?)?)?")


def spelled_areas(entries: Entries, usages: Sequence[Usage]) -> Iterator[tuple[int, Ints]]:
    """Sheets by number, each with the areas that may be meant. `usages` has one for each skeleton."""
    for text, complete, home in sorted(_spellings(entries, usages)):
        found = References([text])
        exact = complete and found.skeletons == [SLOT]
        if prefix := re.match(SHEET_PREFIX, text):
            sheets = entries.sheets_named(prefix[0])
        elif home >= 0 and (exact or _starts_an_address(entries.book, text)):
            sheets = [home]
        else:
            sheets = list(range(len(entries.book.sheets)))
        for number in sheets:
            yield number, found.areas if exact else as_array([WHOLE_SHEET])


def _spellings(entries: Entries, usages: Sequence[Usage]) -> set[tuple[str, bool, int]]:
    """Each text, whether it is the whole address, and the sheet that it stands on."""
    skeleton = entries.references.skeleton
    which = np.array([bool(usage.spelled) for usage in usages], bool)[skeleton]
    cases = set(zip(skeleton[which].tolist(), entries.home[which].tolist(), strict=True))
    spellings = {(*each, home) for number, home in cases for each in usages[number].spelled}
    if any(usage.links for usage in usages):  # a link's target may be any text in the workbook
        for home, sheet in enumerate(entries.book.sheets.values()):
            links = filter(None, map(INTERNAL_LINK.match, sheet.cells.contents.values.strings))
            targets = (link.string[link.end() :] for link in links)
            spellings |= {(target, True, home) for target in targets if len(References([target]))}
    return spellings


def _starts_an_address(book: Workbook, text: str) -> bool:
    """Whether `"B" & n` can only be a cell of the formula's own sheet."""
    tables = (table.name for sheet in book.sheets.values() for table in sheet.tables)
    rivals = (*book.tabs, *(name.name for name in book.names), *tables)
    has_rival = any(rival.lower().startswith(text.lower()) for rival in rivals)
    return bool(_ADDRESS_START.fullmatch(text)) and not has_rival
