"""Looks up the formula of any one cell, with the ranges that it reads from there."""

from __future__ import annotations

import re
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, among
from ..address import LAST_ROW, Area
from ..areas import Locator, has_several_cells, key_of, keys, meeting
from ..markup import is_true
from .index import FORMULA_SLOTS, Entries, Index
from .places import Role
from .reads import CellReads, reads_from

_READS_A_FORMAT = re.compile(
    r'\b(?:CELL\((?!\s*"(?:filename|address|row|col|contents|type)")|GET\.CELL\()', re.I
)


class Reference(NamedTuple):
    sheet: str | None  # None: another file, or several sheets
    area: Area


class Formula(NamedTuple):
    skeleton: str  # its text, with SLOT for each reference
    references: tuple[Reference, ...]


class FormulaLookup:
    def __init__(self, index: Index, users_of_names: Ints, written_out: Entries) -> None:
        """`written_out` has the entries of `users_of_names`, with a plain reference for each name."""
        self.index, self.book = index, index.entries.book
        self.users_of_names, self.written_out = users_of_names, written_out
        self._names = list(self.book.sheets)
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._hosts = cache(self._find_hosts)
        self._single_reads = cache(self._find_single_reads)

    def at(self, sheet: str, row: int, column: int) -> Formula | None:
        """Returns a cell's formula, with its names and any shared formula as they read in that cell."""
        own_keys, own, shared, shared_hosts = self._hosts(sheet)
        place = int(own_keys.searchsorted(key := key_of(row, column)))
        if place < len(own) and own_keys[place] == key:
            return self.of_entry(int(own[place]), row, column)
        found = shared_hosts.find_cell(row, column)
        return None if found < 0 else self.of_entry(int(shared[found]), row, column)

    def entries_at(self, sheet: str, rows: Ints, columns: Ints) -> Ints:
        """Returns the place in the index of each of these cells' formulas, or -1."""
        own_keys, own, shared, shared_hosts = self._hosts(sheet)
        if not len(own):
            return np.full(len(rows), -1, np.int32)
        wanted = keys(rows, columns)
        place = own_keys.searchsorted(wanted).clip(max=len(own) - 1)
        entries: Ints = own[place]
        others = np.flatnonzero(own_keys[place] != wanted)
        entries[others] = np.append(shared, [-1])[shared_hosts.find(rows[others], columns[others])]
        return entries

    def reads(self, entries: Ints, rows: Ints, columns: Ints) -> tuple[CellReads, CellReads]:
        """Returns what these entries' formulas read from these cells: plainly, and through names."""
        named = np.flatnonzero(among(entries, self.users_of_names))
        places = self.users_of_names.searchsorted(entries[named])
        by_name = reads_from(self.written_out, places, rows[named], columns[named])
        return reads_from(self.index.entries, entries, rows, columns), by_name._replace(
            owner=named[by_name.owner]
        )

    def is_read_elsewhere(self, sheet: str, area: Area) -> bool:
        """Returns whether a formula on another sheet, or a defined name, reads a single cell of the area."""
        return bool(meeting(self._single_reads(sheet), area).any())

    def _find_single_reads(self, sheet: str) -> Ints:
        entries, number = self.index.entries, self._numbers[sheet]
        which = self._foreign[entries.sheet[self._foreign] == number]
        areas: Ints = entries.references.areas[which]
        return areas

    @cached_property
    def _foreign(self) -> Ints:
        entries = self.index.entries
        elsewhere = entries.home[entries.references.owner] != entries.sheet
        return np.flatnonzero(elsewhere & ~has_several_cells(entries.references.areas))

    @cached_property
    def formats_affect_results(self) -> bool:
        """Says whether the workbook rounds to what is displayed, or a formula reads a number format."""
        settings = self.book.package.xml(self.book.part).iterfind("{*}calcPr")
        rounds = any(not is_true(node.get("fullPrecision", "1")) for node in settings)
        return rounds or any(map(_READS_A_FORMAT.search, self.index.entries.references.skeletons))

    def _find_hosts(self, sheet: str) -> tuple[Ints, Ints, Ints, Locator]:
        """Returns the keys and entries of cells that spell a formula out, and the entries of ranges."""
        index = self.index
        of_sheet = index.of_sheet(self._numbers[sheet])
        is_text = index.slot[of_sheet] == FORMULA_SLOTS.index("text")
        own = np.arange(of_sheet.start, of_sheet.stop, dtype=np.int32)[is_text]
        cells, at = self.book.sheets[sheet].cells, index.cell[own]
        shared = own[has_several_cells(index.entries.host[of_sheet])[is_text]]
        return keys(cells.row[at], cells.column[at]), own, shared, Locator(index.entries.host[shared])

    def of_entry(self, entry: int, row: int, column: int) -> Formula:
        """Returns an entry's formula as it reads in one of its cells."""
        entries, users = self.index.entries, self.users_of_names
        if len(users) and users[place := min(int(users.searchsorted(entry)), len(users) - 1)] == entry:
            entries, entry = self.written_out, place
        references, first = entries.references, int(entries.references.firsts[entry])
        own = slice(first, first + int(references.counts[entry]))
        top, left = entries.origin[entry].tolist()
        steps = (row - top, column - left) * 2 if entries.role[entry] == Role.FORMULA else (0,) * 4
        found = []
        corners, relative = (each.tolist() for each in references.ends(own))
        for sheet, sides, moves in zip(entries.sheet[own].tolist(), corners, relative, strict=True):
            a, b, c, d = (side + step * move for side, step, move in zip(sides, steps, moves, strict=True))
            area = Area(min(a, c), min(b, d), min(max(a, c), LAST_ROW), max(b, d))
            found.append(Reference(self._names[sheet] if sheet >= 0 else None, area))
        return Formula(references.skeletons[references.skeleton[entry]], tuple(found))
