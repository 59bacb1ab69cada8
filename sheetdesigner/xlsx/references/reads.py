"""What the formulas of many cells read, as arrays."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, spread
from ..areas import ordered
from .index import Entries


class CellReads(NamedTuple):
    """Each array has an entry for each reference, and those of one cell follow each other."""

    owner: Ints  # The place of its cell among those that were asked for.
    sheet: Ints  # As `Entries.sheet` numbers them.
    areas: Ints


def reads_from(entries: Entries, entry: Ints, rows: Ints, columns: Ints) -> CellReads:
    """Returns the ranges that these entries' formulas read, once they are filled to these cells."""
    references = entries.references
    owner, which = spread(references.firsts[entry], references.counts[entry])
    origin = entries.origin[entry]
    steps = (np.stack([rows, columns], axis=1) - origin) * (origin > 0)
    corners, relative = references.ends(which)
    return CellReads(owner, entries.sheet[which], ordered(corners + relative * np.tile(steps[owner], 2)))
