"""The formulas of many cells as arrays, with the ranges that each reads."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, Mask, spread
from ...xlsx.areas import ordered
from ...xlsx.references.lookup import FormulaLookup


class Formulas(NamedTuple):
    """The last three arrays have an entry for each reference."""

    skeletons: list[str]  # The first is empty, and stands for no formula.
    skeleton: Ints  # For each cell, a place in `skeletons`.
    owner: Ints  # The place of the cell that the reference is in.
    areas: Ints
    is_local: Mask  # It reads the cell's own sheet.


def formulas_at(lookup: FormulaLookup, sheet: str, rows: Ints, columns: Ints) -> Formulas:
    entries, entry = lookup.index.entries, lookup.entries_at(sheet, rows, columns)
    references, found = entries.references, np.flatnonzero(entry >= 0)
    used, places = np.unique(references.skeleton[entry[found]], return_inverse=True)
    skeleton = np.zeros(len(rows), np.int64)
    skeleton[found] = places + 1
    owner, which = spread(references.firsts[entry[found]], references.counts[entry[found]])
    owner = found[owner]
    steps = np.stack([rows, columns], axis=1)[owner] - entries.origin[entry[owner]]
    corners, relative = references.ends(which)
    return Formulas(
        ["", *(references.skeletons[each] for each in used.tolist())],
        skeleton,
        owner,
        ordered(corners + relative * np.tile(steps, 2)),
        entries.sheet[which] == list(lookup.book.sheets).index(sheet),
    )
