"""Looks up the formula of any one cell, with the ranges that it reads from there."""

from __future__ import annotations

import re
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, groups
from ..address import Area
from ..areas import Locator, has_several_cells, key_of, keys, meeting
from ..markup import is_true
from ..styles.model import GENERAL
from .index import FORMULA_SLOTS, Index
from .places import Role
from .syntax import SLOT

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
    def __init__(self, index: Index) -> None:
        self._index, self.book = index, index.entries.book
        self._names = list(self.book.sheets)
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._hosts = cache(self._find_hosts)
        self._single_reads = cache(self._find_single_reads)
        self.first_cell = cache(self._find_first_cell)
        self.filling = cache(self._find_filling)

    def at(self, sheet: str, row: int, column: int) -> Formula | None:
        """The formula of a cell that has one. A shared formula is given as it reads in that cell."""
        own_keys, own, shared, shared_hosts = self._hosts(sheet)
        place = int(own_keys.searchsorted(key := key_of(row, column)))
        if place < len(own) and own_keys[place] == key:
            return self._formula(int(own[place]), row, column)
        found = shared_hosts.find_cell(row, column)
        return None if found < 0 else self._formula(int(shared[found]), row, column)

    def _find_first_cell(self, reference: Reference) -> tuple[str, Formula | None]:
        """The number format and the formula of the first cell that a reference reads."""
        sheet, (row, column, _, _) = reference
        if sheet is None or not len(found := self.book.sheets[sheet].cells.within(Area.cell(row, column))):
            return GENERAL, None
        cells = self.book.sheets[sheet].cells
        formula = self.at(sheet, row, column) if cells.has_formula[found[0]] else None
        return self.book.styles[cells.style[found[0]]].number_format, formula

    def is_read_elsewhere(self, sheet: str, area: Area) -> bool:
        """Whether a formula on another sheet, or a defined name, reads a single cell of the area."""
        return bool(meeting(self._single_reads(sheet), area).any())

    def _find_single_reads(self, sheet: str) -> Ints:
        entries, number = self._index.entries, self._numbers[sheet]
        which = self._foreign[entries.sheet[self._foreign] == number]
        areas: Ints = entries.references.areas[which]
        return areas

    @cached_property
    def _foreign(self) -> Ints:
        entries = self._index.entries
        elsewhere = entries.home[entries.references.owner] != entries.sheet
        return np.flatnonzero(elsewhere & ~has_several_cells(entries.references.areas))

    @cached_property
    def formats_affect_results(self) -> bool:
        """Whether the workbook rounds to what is displayed, or has a formula that reads a number format."""
        settings = self.book.package.xml(self.book.part).iterfind("{*}calcPr")
        rounds = any(not is_true(node.get("fullPrecision", "1")) for node in settings)
        return rounds or any(map(_READS_A_FORMAT.search, self._index.entries.references.skeletons))

    def _find_filling(self, pattern: re.Pattern[str]) -> dict[str, Ints]:
        """For each sheet, the ranges that fill a slot which ends a match of the pattern."""
        entries = self._index.entries
        references, found = entries.references, []
        slots = {
            number: [skeleton.count(SLOT, 0, match.end()) - 1 for match in pattern.finditer(skeleton)]
            for number, skeleton in enumerate(references.skeletons)
            if pattern.search(skeleton)
        }
        for number, owners in groups(references.skeleton) if slots else ():
            found += [references.firsts[owners] + slot for slot in slots.get(number, ())]
        if not found:
            return {}
        which = np.concatenate(found)
        which = which[entries.sheet[which] >= 0]
        areas = entries.filled_over[0]
        return {self._names[sheet]: areas[which[part]] for sheet, part in groups(entries.sheet[which])}

    def _find_hosts(self, sheet: str) -> tuple[Ints, Ints, Ints, Locator]:
        """The keys and entries of the cells that spell a formula out, and those entries that fill a range."""
        index = self._index
        of_sheet = index.of_sheet(self._numbers[sheet])
        is_text = index.slot[of_sheet] == FORMULA_SLOTS.index("text")
        own = np.arange(of_sheet.start, of_sheet.stop, dtype=np.int32)[is_text]
        cells, at = self.book.sheets[sheet].cells, index.cell[own]
        shared = own[has_several_cells(index.entries.host[of_sheet])[is_text]]
        return keys(cells.row[at], cells.column[at]), own, shared, Locator(index.entries.host[shared])

    def _formula(self, entry: int, row: int, column: int) -> Formula:
        entries = self._index.entries
        references, first = entries.references, int(entries.references.firsts[entry])
        own = slice(first, first + int(references.counts[entry]))
        top, left = entries.origin[entry].tolist()
        steps = (row - top, column - left) * 2 if entries.role[entry] == Role.FORMULA else (0,) * 4
        found = []
        for sheet, sides, fixed in zip(
            entries.sheet[own].tolist(),
            references.areas[own].tolist(),
            references.fixed(own).tolist(),
            strict=True,
        ):
            area = Area(*sides)
            if any(steps):
                held = fixed[:2] * 2 if area.size == 1 else fixed
                area = Area(
                    *(side + step * (not stays) for side, step, stays in zip(sides, steps, held, strict=True))
                )
            found.append(Reference(self._names[sheet] if sheet >= 0 else None, area))
        return Formula(references.skeletons[references.skeleton[entry]], tuple(found))
