"""A sheet's figures as arrays, with the decimals that each has and whether somebody typed them."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints, Mask
from ...xlsx.address import Area
from ...xlsx.areas import cells_within, key_of, keys
from ...xlsx.cells.arrays import Cells
from ...xlsx.cells.values import Kind

MOST_TYPED_DIGITS = 9  # A longer value was pasted from a result.
_KEPT_DIGITS = 15  # A spreadsheet keeps no more.
_MOST_CENTS = 2  # A value with only so many decimals counts as typed, however long it is.
_SURE_DECIMALS, _SMALLEST_ROUNDED = 9, 1e-4  # Floating-point sums leave noise beyond these decimals.


class Digits:
    """Each array has an entry for each number of a sheet, and for each formula whose result is unknown."""

    def __init__(self, cells: Cells) -> None:
        self.cell = which = np.flatnonzero((cells.kind == Kind.NUMBER) | cells.unknown).astype(np.int32)
        self.row, self.column = cells.row[which], cells.column[which]
        self.value: Floats = np.nan_to_num(cells.numbers(which), copy=False)
        self.known: Mask = ~cells.unknown[which]
        self.calculated: Mask = cells.has_formula[which]
        # A spilled value is often a copy of a typed or fetched one, so it keeps its decimals too.
        self.calculated[self.calculated] = ~cells.contents.spilled(cells.source[which[self.calculated]])
        self.places, self.significant = np.zeros((2, len(which)), np.int16)
        fractions = np.flatnonzero(self.value != np.rint(self.value))
        entered = fractions[~self.calculated[fractions]]
        self.places[entered], self.significant[entered] = _count(self.value[entered], _KEPT_DIGITS)
        self.pasted: Mask = (self.significant > MOST_TYPED_DIGITS) & (self.places > _MOST_CENTS)
        results = fractions[(self.calculated | self.pasted)[fractions]]
        self.places[results] = _count(_without_noise(self.value[results]), _KEPT_DIGITS - 1)[0]

    def __len__(self) -> int:
        return len(self.cell)

    def within(self, area: Area) -> Ints:
        return cells_within(self.row, self.column, area)

    def find(self, rows: Ints, columns: Ints) -> Ints:
        """Returns the figure at each of these positions, or -1."""
        wanted = keys(rows, columns)
        place = self._keys.searchsorted(wanted)
        return np.where(self._keys[place] == wanted, place, -1)

    def find_one(self, row: int, column: int) -> int:
        place = int(self._keys.searchsorted(key := key_of(row, column)))
        return place if self._keys[place] == key else -1

    @cached_property
    def _keys(self) -> Ints:
        """Holds each figure's position, and then one beyond any other, at which every search ends."""
        return np.append(keys(self.row, self.column), [np.iinfo(np.int64).max])

    def typed(self, which: Ints) -> Mask:
        """Returns those of these figures whose every digit must show."""
        typed: Mask = ~(self.calculated[which] | self.pasted[which])
        return typed


def _without_noise(values: Floats) -> Floats:
    sizes = np.abs(values).clip(max=10.0**_KEPT_DIGITS)
    return np.where(sizes >= _SMALLEST_ROUNDED, sizes.round(_SURE_DECIMALS), sizes)


def _count(values: Floats, kept: int) -> tuple[Ints, Ints]:
    """Returns the decimals and the significant digits of values other than 0, once `kept` digits are left."""
    sizes = np.abs(values).clip(min=1e-250)
    exponent = np.floor(np.log10(sizes)).astype(np.int16)
    mantissa = np.rint(sizes * 10.0 ** (kept - 1 - exponent)).astype(np.int64)
    significant = np.full(len(sizes), kept, np.int16)
    for zeros in (8, 4, 2, 1):
        shorter = mantissa // 10**zeros
        ends_so = shorter * 10**zeros == mantissa
        np.copyto(mantissa, shorter, where=ends_so)
        significant -= ends_so * np.int16(zeros)
    return (significant - 1 - exponent).clip(min=0), significant
