"""Tells, for all of a workbook's formulas at once, which are copies of each other and what they read."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...core.arrays import BATCH, Ints, linked, slices
from ..areas import has_several_cells
from .lookup import FormulaLookup
from .places import Role

# Large odd numbers spread the parts of a reference over the 64 bits of a pattern.
_SIDE_WEIGHTS = np.array([0x9E3779B97F4A7C1, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x27D4EB2F165667C5])
_SHEET_WEIGHT, _SKELETON_WEIGHT = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D
_FIXED = 1 << 21  # It is added to a side with a $, which then differs from every relative one.


class Patterns:
    """A pattern is a number that two cells share if one's formula is the other's, filled or copied."""

    def __init__(self, formulas: FormulaLookup) -> None:
        self._formulas, self._entries = formulas, formulas.index.entries
        self._in_cells = len(formulas.index.cell)
        self._names = list(formulas.book.sheets)

    def of_entries(self, entries: Ints) -> Ints:
        """Returns the pattern of each entry of the index, and 0 for the -1 of a cell without a formula."""
        patterns: Ints = self._patterns[entries]
        return patterns

    def first_reads(self, entries: Ints, rows: Ints, columns: Ints) -> tuple[Ints, Ints, Ints]:
        """Returns the sheet, row and column that the formula of each cell reads first. No sheet is -1."""
        references = self._entries.references
        if not len(references):
            return np.full(len(entries), -1), rows, columns
        first = references.firsts[entries].clip(max=len(references) - 1)
        corners, relative = references.ends(first)
        origin = self._entries.origin[entries]
        cell = corners[:, :2] + (np.stack([rows, columns], 1) - origin) * (relative[:, :2] & (origin > 0))
        sheets = np.where(references.counts[entries] > 0, self._entries.sheet[first], -1)
        return sheets, cell[:, 0], cell[:, 1]

    def singled_out(self, sheet: str) -> Ints:
        """Returns the cells that formulas read one by one, and not as they are filled down a column."""
        areas, sheets = self._singled_out
        own: Ints = areas[sheets == self._names.index(sheet)]
        return own

    def connected(self, sheet: str) -> list[str]:
        """Returns the sheets that formulas connect with this one, directly or through others, and itself."""
        family = self._families[self._names.index(sheet)]
        return [name for name, each in zip(self._names, self._families, strict=True) if each == family]

    @cached_property
    def _patterns(self) -> Ints:
        entries, references = self._entries, self._entries.references
        patterns = np.zeros(len(entries) + 1, np.int64)
        patterns[:-1] = (references.skeleton.astype(np.int64) + 1) * _SKELETON_WEIGHT
        for part in slices(len(references), BATCH):
            owner, (corners, relative) = references.owner[part], references.ends(part)
            sides = np.where(relative, corners - np.tile(entries.origin[owner], 2), corners + _FIXED)
            mixed = sides @ _SIDE_WEIGHTS + entries.sheet[part].astype(np.int64) * _SHEET_WEIGHT
            place = np.arange(part.start, part.stop) - references.firsts[owner]
            np.add.at(patterns, owner, (mixed ^ (mixed >> 29)) * (2 * place + 1))
        return patterns

    @cached_property
    def _singled_out(self) -> tuple[Ints, Ints]:
        """Holds those single cells that a $ ties to their row, or that a formula with no copy reads."""
        entries, references = self._entries, self._entries.references
        patterns = self._patterns[: self._in_cells]
        _, first, counts = np.unique(patterns, return_index=True, return_counts=True)
        has_no_copy = (counts == 1) & ~has_several_cells(entries.host[first])
        is_formula = entries.role[first] == Role.FORMULA
        which = references.of_formulas(first[is_formula])
        is_alone = np.repeat(has_no_copy[is_formula], references.counts[first[is_formula]])
        which = which[
            (is_alone | references.fixed(which)[:, 0]) & ~has_several_cells(references.areas[which])
        ]
        return references.areas[which], entries.sheet[which]

    @cached_property
    def _families(self) -> list[int]:
        pairs = [np.zeros((2, 0), np.int64)]
        for entries in (self._entries, self._formulas.written_out) if len(self._names) > 1 else ():
            owner = entries.references.owner
            home, target = entries.home[owner], entries.sheet
            crosses = (home != target) & (home >= 0) & (target >= 0) & (entries.role[owner] <= Role.SOURCE)
            crosses[crosses] = entries.host[owner[crosses], 0] > 0  # A chart's ranges have no cell.
            pairs.append(np.stack([home[crosses], target[crosses]]))
        families: list[int] = linked(len(self._names), *np.hstack(pairs)).tolist()
        return families
