"""All of a workbook's formulas and addresses in one table, with the cells that each reference reaches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, Mask
from ..address import Area
from ..areas import GRID_SIZE, as_array, bounding_ranges, has_several_cells, ordered
from ..cells.formulas import formula_attributes, formula_texts
from ..grid import Attributes
from ..package.refusals import reading
from ..sheet import Sheet
from ..workbook import Workbook
from .many_formulas import References
from .places import Mention, Role, UnknownPart, find_mentions
from .syntax import sheet_names

FORMULA_SLOTS = ("text", "ref", "r1", "r2")  # The parts of a cell's <f> element that hold addresses.
NOWHERE = -1  # The sheet of a reference into another file.
SEVERAL = -2  # The sheet of a 3-D reference, or of one in a name that means whichever sheet uses it.
_SHEET_NUMBER = np.int16  # The limit on a workbook's parts keeps its sheets fewer than this can count.


@dataclass(frozen=True)
class Entries:
    """The formulas and addresses of a workbook. The arrays have an entry for each of them."""

    book: Workbook
    references: References
    role: Ints
    home: Ints  # The number of the worksheet that the text belongs to, or NOWHERE.
    origin: Ints  # The row and column that relative references count from, or 0.
    host: Ints  # The cells that the formula is in, or 0.

    def __len__(self) -> int:
        return len(self.role)

    def with_texts(self, which: Ints, texts: Sequence[str]) -> Entries:
        """Returns some of the entries, with other formulas."""
        return Entries(
            self.book,
            References(texts),
            self.role[which],
            self.home[which],
            self.origin[which],
            self.host[which],
        )

    def sheets_named(self, prefix: str) -> list[int]:
        """Returns the worksheets that a prefix means, or may mean."""
        tabs = [name.lower() for name in self.book.tabs]
        ends = [tabs.index(name) if name in tabs else NOWHERE for name in sheet_names(prefix)]
        span = [] if NOWHERE in ends else self.book.tabs[min(ends) : max(ends) + 1]
        return [number for number, name in enumerate(self.book.sheets) if name in span or prefix in ("", "!")]

    @cached_property
    def sheet(self) -> Ints:
        """Holds, for each reference, the number of its worksheet, NOWHERE or SEVERAL."""
        numbers = {name.lower(): number for number, name in enumerate(self.book.sheets)}
        prefixes, references = self.references.prefixes, self.references
        named = [
            numbers.get(names[0], NOWHERE) if len(names := sheet_names(prefix)) == 1 and names[0] else SEVERAL
            for prefix in prefixes
        ]
        home, prefix = self.home[references.owner], references.prefix
        bare = np.array([not each for each in prefixes], bool)[prefix] & (home >= 0)
        return np.where(bare, home, np.array(named, _SHEET_NUMBER)[prefix])

    @cached_property
    def fill_ends(self) -> tuple[Ints, Ints, Ints]:
        """Holds the references of filled formulas, with their corners in the first and the last cell."""
        references = self.references
        filled = (self.origin[:, 0] > 0) & has_several_cells(self.host)
        which = np.flatnonzero(filled[references.owner])
        owner, (corners, relative) = references.owner[which], references.ends(which)
        steps = self.host[owner] - np.tile(self.origin[owner], 2)
        first, last = (corners + relative * np.tile(step, 2) for step in (steps[:, :2], steps[:, 2:]))
        return which, first, last

    @cached_property
    def filled_over(self) -> tuple[Ints, Mask]:
        """Holds what each reference reaches as its formula is filled, and whether that leaves the grid."""
        references = self.references
        which, first, last = self.fill_ends
        wraps = np.zeros(len(references), bool)
        if not len(which):
            return references.areas, wraps
        areas = references.areas.copy()
        areas[which] = np.hstack([ordered(first)[:, :2], ordered(last)[:, 2:]])
        wraps[which] = ((first < 1) | (last > np.tile(GRID_SIZE, 2))).any(axis=1)
        return areas, wraps


@dataclass(frozen=True)
class Index:
    """The entries of the cells come first, sheet by sheet. Those of the mentions follow."""

    entries: Entries
    cell: Ints  # For each entry of a cell, the cell's index in its sheet.
    slot: Ints  # For each entry of a cell, its place in FORMULA_SLOTS.
    mentions: list[Mention]
    unknown_parts: list[UnknownPart]

    def of_sheet(self, number: int) -> slice:
        """Returns the entries of one worksheet's cells."""
        homes = self.entries.home[: len(self.cell)]
        return slice(*homes.searchsorted(np.array([number, number + 1], homes.dtype)).tolist())


class _Rows(NamedTuple):
    """Some entries while they are gathered. `Entries` and `Index` describe the arrays."""

    texts: Iterable[str]  # A million formulas are decoded as they are read, and never all held.
    role: Ints
    home: Ints
    origin: Ints
    host: Ints
    cell: Ints
    slot: Ints

    @classmethod
    def blank(cls, texts: Iterable[str], count: int) -> _Rows:
        role, slot = np.zeros((2, count), np.int8)
        origin, host = np.zeros((count, 2), np.int32), np.zeros((count, 4), np.int32)
        return cls(texts, role, np.zeros(count, _SHEET_NUMBER), origin, host, np.zeros(count, np.int32), slot)


def build_index(book: Workbook) -> Index:
    rows: list[_Rows] = []
    for number, sheet in enumerate(book.sheets.values()):
        with reading(f"a formula on {sheet.name!r}"):
            rows += _cell_rows(sheet, number)
    with reading("an address"):
        found = list(find_mentions(book))
    mentions = [each for each in found if isinstance(each, Mention)]
    unknown_parts = [each for each in found if isinstance(each, UnknownPart)]
    in_cells = sum(len(each.role) for each in rows)
    rows.append(_mention_rows(book, mentions))
    texts, role, home, origin, host, cell, slot = _joined(rows)
    entries = Entries(book, References(texts), role, home, origin, host)
    return Index(entries, cell[:in_cells], slot[:in_cells], mentions, unknown_parts)


def _joined(rows: list[_Rows]) -> _Rows:
    """Empties the list, so that its arrays are freed before the formulas are read."""
    texts, *arrays = zip(*rows, strict=True)
    rows.clear()
    return _Rows(chain(*texts), *map(np.concatenate, arrays))


def _mention_rows(book: Workbook, mentions: Sequence[Mention]) -> _Rows:
    numbers = {name.lower(): number for number, name in enumerate(book.sheets)}
    rows = _Rows.blank((each.text for each in mentions), len(mentions))
    rows.role[:] = [each.role for each in mentions]
    rows.home[:] = [numbers.get((each.home or "").lower(), NOWHERE) for each in mentions]
    rows.host[:] = as_array(each.cells or Area(0, 0, 0, 0) for each in mentions)
    rows.origin[:] = rows.host[:, :2]
    return rows


def _cell_rows(sheet: Sheet, number: int) -> Iterator[_Rows]:
    """Yields the entries of a sheet's formulas, and then those of the addresses in their attributes."""
    cells = np.flatnonzero(sheet.cells.has_formula)
    if not len(cells):
        return
    contents, sources = sheet.cells.contents, sheet.cells.source[cells]
    attribute_sets, attribute_set = formula_attributes(contents, sources)
    host = _hosts(sheet, cells, attribute_sets, attribute_set)
    is_array = np.array([each.get("t") == "array" for each in attribute_sets])[attribute_set]

    written = np.flatnonzero(np.less(*contents.formula_stretches(sources)))
    rows = _Rows.blank(_texts(sheet, sources[written]), len(written))
    rows.home[:], rows.cell[:] = number, cells[written]
    host.take(written, axis=0, out=rows.host, mode="clip")  # In any other mode, `take` makes a copy first.
    rows.role[:] = Role.FORMULA
    rows.origin[:, 0], rows.origin[:, 1] = sheet.cells.row[rows.cell], sheet.cells.column[rows.cell]
    arrays = np.flatnonzero(is_array[written])
    rows.role[arrays], rows.origin[arrays] = Role.SOURCE, 0
    yield rows
    yield _address_rows(number, cells, attribute_sets, attribute_set)


def _hosts(sheet: Sheet, cells: Ints, attribute_sets: Sequence[Attributes], attribute_set: Ints) -> Ints:
    """Returns the cells that each of these cells' formulas is in."""
    host = np.empty((len(cells), 4), np.int32)
    host[:, 0] = host[:, 2] = sheet.cells.row[cells]
    host[:, 1] = host[:, 3] = sheet.cells.column[cells]
    # A shared formula is written in one cell. Its host is the range around all cells that have its number.
    numbers = [int(each["si"]) if each.get("t") == "shared" else -1 for each in attribute_sets]
    shared_number = np.array(numbers, np.int64)
    shared = np.flatnonzero((shared_number >= 0)[attribute_set])
    extents, group = bounding_ranges(host[shared], shared_number[attribute_set[shared]])
    host[shared] = extents[group]
    is_array = np.array([each.get("t") == "array" and "ref" in each for each in attribute_sets])
    for place in np.flatnonzero(is_array[attribute_set]).tolist():
        host[place] = Area.parse(attribute_sets[attribute_set[place]]["ref"])
    return host


def _address_rows(
    number: int, cells: Ints, attribute_sets: Sequence[Attributes], attribute_set: Ints
) -> _Rows:
    addresses = [
        [(slot, each[name]) for slot, name in enumerate(FORMULA_SLOTS) if slot and name in each]
        for each in attribute_sets
    ]
    places = np.flatnonzero(np.array(list(map(bool, addresses)))[attribute_set]).tolist()
    found = [(cells[place], *address) for place in places for address in addresses[attribute_set[place]]]
    rows = _Rows.blank([text for _, _, text in found], len(found))
    rows.role[:], rows.home[:] = Role.CELLS, number
    rows.cell[:], rows.slot[:] = [cell for cell, _, _ in found], [slot for _, slot, _ in found]
    return rows


def _texts(sheet: Sheet, sources: Ints) -> Iterator[str]:
    with reading(f"a formula on {sheet.name!r}"):
        yield from formula_texts(sheet.cells.contents, sources)
