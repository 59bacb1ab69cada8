"""The usage of every reference in a workbook as arrays, and the cells that each one may reach through it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Ints, Mask, spread
from ..areas import GRID_SIZE, bounding_ranges, keys, ordered, sizes
from .index import Entries
from .usage import Shape, Usage


class Reach:
    """The arrays have one entry for each reference. `usages` has one for each skeleton."""

    def __init__(self, entries: Entries, usages: Sequence[Usage]) -> None:
        self._entries, references = entries, entries.references
        distinct = [reference for usage in usages for reference in usage.references]
        counts = np.array([len(usage.references) for usage in usages], np.int64)
        _, place = spread((np.cumsum(counts) - counts)[references.skeleton], references.counts, np.int32)
        self.use: Ints = np.array([each.use for each in distinct], np.int16)[place]
        self.areas: Ints = entries.filled_over[0]
        self.unbounded: Mask = np.zeros((len(references), 2), bool)  # It may be in any row; in any column.
        self.joins_sheets: Mask = np.zeros(len(references), bool)  # It ends a range that starts elsewhere.

        # A filled formula's reference, such as A$1:A1, can have another size in each cell.
        shapes = _shapes(references.areas)
        filled, *ends = entries.fill_ends
        shapes[filled] = _shapes(ordered(ends[0])) | _shapes(ordered(ends[1]))

        margins = np.array([each.margins for each in distinct], np.int32).reshape(-1, 4)
        widened = np.flatnonzero(np.array([any(each.margins) for each in distinct], bool)[place])
        group = np.array([each.joined for each in distinct], np.int32)
        joined = np.flatnonzero((group > 0)[place])
        if len(widened) or len(joined) or any(usage.stretches for usage in usages):
            self.areas = self.areas.copy()
            self._widen(widened, margins[place[widened]])
            self._join(joined, group[place[joined]])
            shapes[joined] = _shapes(self.areas[joined])
            self._stretch(usages, computed=np.concatenate([widened, joined]))

        picked_shapes = np.array([each.picked_shapes for each in distinct], np.int8)[place]
        self.picked: Mask = (picked_shapes >> shapes) & 1 > 0  # It stands for one value, but has several.

    def _widen(self, which: Ints, margins: Ints) -> None:
        """A reach past the sheet's edge is an error, or was computed. Either way, it takes in whole lines."""
        first, last = self.areas[which, :2] - margins[:, :2], self.areas[which, 2:] + margins[:, 2:]
        self.unbounded[which] = unbounded = (first < 1) | (last > GRID_SIZE)
        self.areas[which] = np.hstack([np.where(unbounded, 1, first), np.where(unbounded, GRID_SIZE, last)])

    def _join(self, which: Ints, group: Ints) -> None:
        """Each end of a range that the colon operator builds reaches all of that range."""
        extents, extent = bounding_ranges(
            self.areas[which], keys(self._entries.references.owner[which], group)
        )
        self.areas[which] = extents[extent]
        sheet, one_sheet = self._entries.sheet[which], np.zeros(len(extents), np.int64)
        one_sheet[extent] = sheet
        self.joins_sheets[which] = np.isin(extent, extent[sheet != one_sheet[extent]])

    def _stretch(self, usages: Sequence[Usage], computed: Ints) -> None:
        """Extends each range that is read at the size of another. A `computed` one may fill its reach."""
        references = self._entries.references
        table = np.array([each for usage in usages for each in usage.stretches], np.int64).reshape(-1, 4)
        counts = np.array([len(usage.stretches) for usage in usages], np.int64)
        formula, row = spread((np.cumsum(counts) - counts)[references.skeleton], counts[references.skeleton])
        first_reference = references.firsts[formula]
        stretched, model = first_reference + table[row, 0], first_reference + table[row, 1]
        from_anywhere, either_way = table[row, 2:3] > 0, table[row, 3:4] > 0

        model_is_computed = np.isin(model, computed)[:, None]
        wanted = np.where(model_is_computed, sizes(self.areas[model]), self._sizes_at_ends(model))
        own = np.where(from_anywhere, 1, self._sizes_at_ends(stretched))
        longest = wanted.max(axis=2, keepdims=True)
        too_short = own.max(axis=2, keepdims=True) < longest
        wanted = np.where(either_way, longest * too_short, wanted)
        last = np.minimum(self.areas[stretched, 2:] + (wanted - own).max(axis=0).clip(0), GRID_SIZE)
        np.maximum.at(self.areas[:, 2:], stretched, last)

    def _sizes_at_ends(self, which: Ints) -> Ints:
        """Returns the sizes of these references in the first cell of their formula, and then in the last."""
        found = np.stack([sizes(self._entries.references.areas[which])] * 2)
        filled, *ends = self._entries.fill_ends
        own = np.flatnonzero(np.isin(which, filled))
        found[:, own] = [sizes(ordered(corners[filled.searchsorted(which[own])])) for corners in ends]
        return found


def _shapes(areas: Ints) -> Ints:
    is_tall, is_wide = areas[:, 0] < areas[:, 2], areas[:, 1] < areas[:, 3]
    shapes: Ints = is_tall * np.int8(Shape.TALL) + is_wide * np.int8(Shape.WIDE)
    return shapes
