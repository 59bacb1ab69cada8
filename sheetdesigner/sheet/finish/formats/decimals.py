"""How many decimals a column or a row of numbers shows, and the format code for that."""

from __future__ import annotations

from functools import cached_property
from math import floor, log10

import numpy as np

from ....core.arrays import Floats, Ints, Mask, median
from ....core.house_style import Negatives

MOST_DECIMALS = 6
SCIENTIFIC = "0.00E+00"
_TYPED_WHOLE = 3  # a typed value of up to this many decimals is never rounded
_LIKELY_TYPED = 4  # and if all the values have at most this many, somebody chose them
_FEW, _LEAST_AMOUNT = 0.1, 100  # a share of the values, and their typical size
_CENTS_MATTER_BELOW = 100_000
_TINY = 1e-5  # values that are typically smaller are shown with an exponent
_NOISE = 1e-9  # what is left of a zero after floating-point sums
_MOST_NOISE = 1e-4  # in a huge value, so that its typed thousandths are not taken for noise
_KEPT_DIGITS, _HUGE = 15, 1e9
_NEGLIGIBLE = 1e-6  # of the largest value around it


class Figures:
    """Numbers as they will be shown: a percentage is given times 100, with a `shift` of 2."""

    def __init__(self, values: Floats, typed: Mask, shift: int = 0) -> None:
        self.sizes, self.typed, self.shift = np.abs(np.nan_to_num(values)) * 10.0**shift, typed, shift
        self.largest = float(self.sizes.max(initial=0))

    @cached_property
    def places(self) -> Ints:
        """The decimals that each value has, or one more than the most that are ever shown."""
        places = np.zeros(len(self.sizes), np.int8)
        open_ = np.flatnonzero(self.sizes != np.rint(self.sizes))
        sizes = self.sizes[open_]
        # A spreadsheet keeps 15 digits, which leaves a huge value only a few decimals.
        huge = sizes >= _HUGE
        scale = 10.0 ** (_KEPT_DIGITS - 1 - np.floor(np.log10(sizes[huge])))
        sizes[huge] = np.rint(sizes[huge] * scale) / scale
        fractions = sizes - np.floor(sizes)
        noise = np.minimum(sizes * 2e-15, np.maximum(_MOST_NOISE, np.spacing(sizes) / 2)) + _NOISE
        for count in range(MOST_DECIMALS + 1):
            scaled = fractions * 10**count
            has_more = np.abs(scaled - np.rint(scaled)) > noise * 10**count
            open_, fractions, noise = open_[has_more], fractions[has_more], noise[has_more]
            places[open_] = count + 1
        return places

    @cached_property
    def exact(self) -> int:
        return int(self.places.max(initial=0))

    @cached_property
    def shown_whole(self) -> Mask:
        """These were typed with few decimals, and are never rounded."""
        return self.typed & (self.places + self.shift <= _TYPED_WHOLE)

    @cached_property
    def typed_decimals(self) -> int:
        """The fewest at which each short typed value shows whole."""
        return int(self.places[self.shown_whole].max(initial=0))

    @cached_property
    def has_stray_thousandths(self) -> bool:
        """Few of its amounts have a third decimal, and 1,520.800 would read badly for all the others."""
        share = float((self.shown_whole & (self.places == _TYPED_WHOLE)).mean()) if len(self.sizes) else 0
        return 0 < share <= _FEW and self.typical >= _LEAST_AMOUNT

    @cached_property
    def typical(self) -> float:
        sizes = self.sizes[self.sizes > _NOISE]
        return median(sizes[:: len(sizes) // 2000 + 1])

    def decimals(self) -> int:
        """As few as tell the values apart."""
        if 0 < self.typical < _TINY:
            return MOST_DECIMALS + 1
        if (
            self.exact <= (_TYPED_WHOLE if self.shift else _LIKELY_TYPED)
            and self.typed.all()
            and self.typical < 1000
        ):
            return self.exact
        if self.exact <= 2 and not self.shift and self.typical < _CENTS_MATTER_BELOW:
            return self.exact
        wanted = self._by_size()
        spread = self.largest - float(self.sizes.min(initial=self.largest))
        while (
            len(self.sizes) > 2
            and _NOISE < spread < 5 * 10.0**-wanted
            and spread > self.largest * _NEGLIGIBLE
        ):
            wanted += 1
        return max(min(wanted, self.exact, MOST_DECIMALS), self.typed_decimals)

    def _by_size(self) -> int:
        if self.shift:
            return 1 if self.typical >= 1 or not self.typical else min(1 - floor(log10(self.typical)), 3)
        if self.typical >= 1 or not self.typical:
            return 0 if self.typical >= 1000 else 2
        return 2 - floor(log10(self.typical))

    def shown_as_zero(self, decimals: int, among_its_kind: bool = False) -> Mask:
        """Which values matter, and yet would show as zero. Among its kind, one can be too small to matter."""
        noise = np.where(self.typed & (self.largest < 1), 0, _NOISE * 10**self.shift)
        negligible = np.maximum(self.largest * _NEGLIGIBLE * among_its_kind, noise)
        hidden: Mask = (self.sizes > negligible) & (self.sizes <= 0.5 * 10.0**-decimals)
        return hidden

    def part(self, which: Mask) -> Figures:
        return (
            self
            if which.all()
            else Figures(self.sizes[which] / 10**self.shift, self.typed[which], self.shift)
        )


def decimals_to_show(sizes: Floats) -> Ints:
    """The decimals that give each small value one digit that counts."""
    decimals: Ints = np.minimum(-np.floor(np.log10(sizes)), MOST_DECIMALS + 1).astype(np.int64)
    return decimals


def format_code(decimals: int, percent: bool = False, negatives: Negatives = "minus") -> str:
    if decimals > MOST_DECIMALS:
        return SCIENTIFIC
    fraction = "." + "0" * decimals if decimals else ""
    code = f"0{fraction}%" if percent else f"#,##0{fraction}"
    return {"minus": code, "parentheses": f"{code}_);({code})", "red": f"{code};[Red]-{code}"}[negatives]
