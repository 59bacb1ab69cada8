"""All of a workbook's formulas and addresses in one table, with the cells that each reference reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Ints, Mask
from .address import LAST_COLUMN, LAST_ROW, Area
from .areas import cells_as_areas, hulls
from .package import reading
from .places import Mention, Role, Stranger, find_mentions
from .references import References, ordered, sheet_names
from .sheet import Sheet
from .workbook import Workbook

FORMULA_SLOTS = ("text", "ref", "r1", "r2")  # what a cell's <f> can hold
NOWHERE, SEVERAL = -1, -2  # a reference into another file; a 3-D one, or one that means the caller's sheet


@dataclass(frozen=True)
class Entries:
    """Texts that hold references, with an array entry for each."""

    book: Workbook
    texts: Sequence[str]
    role: Ints
    home: Ints  # the number of a worksheet, or NOWHERE
    origin: Ints  # the row and column that relative references count from; 0 if there are none
    host: Ints  # the area that the formula is in; 0 if there is none

    @cached_property
    def references(self) -> References:
        return References(self.texts)

    def with_texts(self, which: Ints, texts: Sequence[str]) -> Entries:
        return Entries(
            self.book, texts, self.role[which], self.home[which], self.origin[which], self.host[which]
        )

    def sheets_named(self, prefix: str) -> list[int]:
        """The worksheets that a prefix means, or may mean."""
        tabs = [name.lower() for name in self.book.tabs]
        ends = [tabs.index(name) if name in tabs else NOWHERE for name in sheet_names(prefix)]
        span = [] if NOWHERE in ends else self.book.tabs[min(ends) : max(ends) + 1]
        return [number for number, name in enumerate(self.book.sheets) if name in span or prefix in ("", "!")]

    @cached_property
    def sheet(self) -> Ints:
        """For each reference, the number of its worksheet, NOWHERE or SEVERAL."""
        numbers = {name.lower(): number for number, name in enumerate(self.book.sheets)}
        prefixes, references = self.references.prefixes, self.references
        named = [
            numbers.get(names[0], NOWHERE) if len(names := sheet_names(prefix)) == 1 and names[0] else SEVERAL
            for prefix in prefixes
        ]
        home = self.home[references.owner]
        bare = np.array([not prefix for prefix in prefixes], bool)[references.prefix] & (home >= 0)
        return np.where(bare, home, np.array(named, np.int32)[references.prefix])

    @cached_property
    def filled_over(self) -> tuple[Ints, Mask]:
        """What each reference reaches as its formula is filled over its host, and whether that
        leaves the grid.
        """
        references = self.references
        filled = (self.origin[:, 0] > 0) & (self.host[:, :2] != self.host[:, 2:]).any(axis=1)
        which, wraps = np.flatnonzero(filled[references.owner]), np.zeros(len(references), bool)
        if not len(which):
            return references.areas, wraps
        corners, relative = references.ends
        steps = (self.host - np.tile(self.origin, 2))[references.owner[which]]
        first, last = (
            corners[which] + relative[which] * np.tile(step, 2) for step in (steps[:, :2], steps[:, 2:])
        )
        areas = references.areas.copy()
        areas[which] = np.hstack([ordered(first)[:, :2], ordered(last)[:, 2:]])
        wraps[which] = ((first < 1) | (last > [LAST_ROW, LAST_COLUMN] * 2)).any(axis=1)
        return areas, wraps


@dataclass(frozen=True)
class Index:
    """The cells' entries come first, sheet by sheet, and then the mentions."""

    entries: Entries
    cell: Ints  # for each of the cells' entries, its index in its sheet's cells
    slot: Ints  # and its place in FORMULA_SLOTS
    mentions: list[Mention]
    strangers: list[Stranger]


def build_index(book: Workbook) -> Index:
    texts: list[str] = []
    tables = []  # a row for each entry: role, home, origin, host, cell, slot
    for number, sheet in enumerate(book.sheets.values()):
        with reading(f"a formula on {sheet.name!r}"):
            tables.append(_cell_entries(sheet, number, texts))
    with reading("an address"):
        found = list(find_mentions(book))
    mentions = [each for each in found if isinstance(each, Mention)]
    numbers = {name.lower(): number for number, name in enumerate(book.sheets)}
    in_cells = len(texts)
    texts += [mention.text for mention in mentions]
    rows = [
        (each.role, numbers.get((each.home or "").lower(), NOWHERE), *cells[:2], *cells, 0, 0)
        for each in mentions
        for cells in [each.cells or (0, 0, 0, 0)]
    ]
    table = np.concatenate([*tables, np.array(rows, np.int32).reshape(-1, 10)])
    entries = Entries(book, texts, table[:, 0], table[:, 1], table[:, 2:4], table[:, 4:8])
    strangers = [each for each in found if isinstance(each, Stranger)]
    return Index(entries, table[:in_cells, 8], table[:in_cells, 9], mentions, strangers)


def _cell_entries(sheet: Sheet, number: int, texts: list[str]) -> Ints:
    cells, own_texts, attributes = sheet.formulas()
    table = np.zeros((len(cells), 10), np.int32)
    table[:, 1], table[:, 8] = number, cells
    table[:, 4:8] = cells_as_areas(sheet.cells.row[cells], sheet.cells.column[cells])
    table[:, 2:4] = table[:, 4:6]
    shared = [place for place, each in attributes.items() if each.get("t") == "shared"]
    if shared:
        extents, group = hulls(table[shared, 4:8], np.array([int(attributes[each]["si"]) for each in shared]))
        table[shared, 4:8] = extents[group]
    written = np.fromiter(map(bool, own_texts), bool, len(own_texts))
    texts += filter(None, own_texts)
    extras = []
    for place, each in attributes.items():
        if each.get("t") == "array":
            area = Area.parse(each["ref"]) if "ref" in each else table[place, 4:8]
            table[place, 0], table[place, 2:4], table[place, 4:8] = Role.SOURCE, 0, area
        for slot, name in enumerate(FORMULA_SLOTS):
            if name in each:
                texts.append(each[name])
                extras.append((Role.CELLS, number, 0, 0, 0, 0, 0, 0, cells[place], slot))
    return np.concatenate([table[written], np.array(extras, np.int32).reshape(-1, 10)])
