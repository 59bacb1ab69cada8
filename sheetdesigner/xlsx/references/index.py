"""All of a workbook's formulas and addresses in one table, with the cells that each reference reaches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Ints, Mask
from ...core.records import record
from ..address import Area
from ..areas import GRID_SIZE, as_array, bounding_ranges, has_several_cells, ordered
from ..cells.formulas import formula_attributes, formula_texts
from ..package.refusals import reading
from ..sheet import Sheet
from ..workbook import Workbook
from .places import Mention, Role, UnknownPart, find_mentions
from .syntax import References, sheet_names

FORMULA_SLOTS = ("text", "ref", "r1", "r2")  # The parts of a cell's <f> element that hold addresses.
NOWHERE = -1  # The sheet of a reference into another file.
SEVERAL = -2  # The sheet of a 3-D reference, or of one in a name that means whichever sheet uses it.

# The fields of Entries and Index, while they are gathered.
_RECORD = np.dtype(
    [("role", "i1"), ("home", "i4"), ("origin", "i4", 2), ("host", "i4", 4), ("cell", "i4"), ("slot", "i1")]
)


@record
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
        """Some of the entries, with other formulas."""
        return Entries(
            self.book,
            References(texts),
            self.role[which],
            self.home[which],
            self.origin[which],
            self.host[which],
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
    def fill_ends(self) -> tuple[Ints, Ints, Ints]:
        """The references of filled formulas, with their corners as read from the first and the last cell."""
        references = self.references
        filled = (self.origin[:, 0] > 0) & has_several_cells(self.host)
        which = np.flatnonzero(filled[references.owner])
        owner, (corners, relative) = references.owner[which], references.ends_of(which)
        steps = self.host[owner] - np.tile(self.origin[owner], 2)
        first, last = (corners + relative * np.tile(step, 2) for step in (steps[:, :2], steps[:, 2:]))
        return which, first, last

    @cached_property
    def filled_over(self) -> tuple[Ints, Mask]:
        """What each reference reaches as its formula is filled over its host, and if that leaves the grid."""
        references = self.references
        which, first, last = self.fill_ends
        wraps = np.zeros(len(references), bool)
        if not len(which):
            return references.areas, wraps
        areas = references.areas.copy()
        areas[which] = np.hstack([ordered(first)[:, :2], ordered(last)[:, 2:]])
        wraps[which] = ((first < 1) | (last > np.tile(GRID_SIZE, 2))).any(axis=1)
        return areas, wraps


@record
class Index:
    """The entries of the cells come first, sheet by sheet. Those of the mentions follow."""

    entries: Entries
    cell: Ints  # For each entry of a cell, the cell's index in its sheet.
    slot: Ints  # For each entry of a cell, its place in FORMULA_SLOTS.
    mentions: list[Mention]
    unknown_parts: list[UnknownPart]


def build_index(book: Workbook) -> Index:
    texts: list[Iterable[str]] = []  # A million formulas are decoded as they are read, and never all held.
    records = []
    for number, sheet in enumerate(book.sheets.values()):
        with reading(f"a formula on {sheet.name!r}"):
            records.append(_cell_records(sheet, number, texts))
    with reading("an address"):
        found = list(find_mentions(book))
    mentions = [each for each in found if isinstance(each, Mention)]
    unknown_parts = [each for each in found if isinstance(each, UnknownPart)]
    in_cells = sum(map(len, records))
    table = np.concatenate([*records, _mention_records(book, mentions)])
    records.clear()
    references = References(chain(*texts, (mention.text for mention in mentions)))
    entries = Entries(book, references, table["role"], table["home"], table["origin"], table["host"])
    return Index(entries, table["cell"][:in_cells], table["slot"][:in_cells], mentions, unknown_parts)


def _mention_records(book: Workbook, mentions: Sequence[Mention]) -> NDArray[np.void]:
    numbers = {name.lower(): number for number, name in enumerate(book.sheets)}
    records = np.zeros(len(mentions), _RECORD)
    records["role"] = [each.role for each in mentions]
    records["home"] = [numbers.get((each.home or "").lower(), NOWHERE) for each in mentions]
    records["host"] = as_array(each.cells or Area(0, 0, 0, 0) for each in mentions)
    records["origin"] = records["host"][:, :2]
    return records


def _cell_records(sheet: Sheet, number: int, texts: list[Iterable[str]]) -> NDArray[np.void]:
    """The records of a sheet's formulas, then of the addresses in their attributes. It extends `texts`."""
    cells = np.flatnonzero(sheet.cells.has_formula)
    if not len(cells):
        return np.zeros(0, _RECORD)
    contents, sources = sheet.cells.contents, sheet.cells.source[cells]
    attribute_sets, attribute_set = formula_attributes(contents, sources)
    records = np.zeros(len(cells), _RECORD)
    records["role"], records["home"], records["cell"] = Role.FORMULA, number, cells
    host = records["host"]
    host[:, 0] = host[:, 2] = sheet.cells.row[cells]
    host[:, 1] = host[:, 3] = sheet.cells.column[cells]
    records["origin"] = host[:, :2]

    # A shared formula is written in one cell. Its host is the range around all cells that have its number.
    numbers = [int(each["si"]) if each.get("t") == "shared" else -1 for each in attribute_sets]
    shared_number = np.array(numbers, np.int64)[attribute_set]
    shared = np.flatnonzero(shared_number >= 0)
    extents, group = bounding_ranges(host[shared], shared_number[shared])
    host[shared] = extents[group]

    addresses, address_records = [], []
    is_special = [
        each.get("t") == "array" or not each.keys().isdisjoint(FORMULA_SLOTS) for each in attribute_sets
    ]
    for place in np.flatnonzero(np.array(is_special)[attribute_set]).tolist():
        attributes = attribute_sets[attribute_set[place]]
        if attributes.get("t") == "array":
            records["role"][place], records["origin"][place] = Role.SOURCE, 0
            host[place] = Area.parse(attributes["ref"]) if "ref" in attributes else host[place]
        for slot, name in enumerate(FORMULA_SLOTS):
            if slot and name in attributes:
                addresses.append(attributes[name])
                address_records.append((Role.CELLS, number, 0, 0, cells[place], slot))
    written = np.flatnonzero(np.less(*contents.formula_stretches(sources)))
    texts += [_texts(sheet, sources[written]), addresses]
    return np.concatenate([records.take(written), np.array(address_records, _RECORD)])


def _texts(sheet: Sheet, sources: Ints) -> Iterator[str]:
    with reading(f"a formula on {sheet.name!r}"):
        yield from formula_texts(sheet.cells.contents, sources)
