"""Says how many decimals a quantity shows, and which of its figures need more."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import floor, log10

import numpy as np

from ...core.arrays import Floats, Ints, Mask, median
from .runs import Run

MOST_DECIMALS = 9  # A typed value with more stays in General, and a result gets an exponent.
MOST_RESULT_DECIMALS = 6
CENTS = 2
_RARE = 0.1  # If no larger share of the typed values has more decimals, only those values show them.
_MANY_MAGNITUDES = 1e4
_SHORT_RESULT = 4  # A result with no more decimals comes from prices and rates, and not from a division.
_CENTS_MATTER_BELOW, _ANY_CENTS_MATTER_BELOW = 100_000, 10_000
_MOST_TOLD_APART, _WORTH_TELLING = 40, 1.01  # In so short a line, values that differ by 1% show differently.
_LEAST_ROUNDED = 20  # A statement of larger figures shows no cents.
_NOISE = 1e-9
_SAMPLED = 2000


class Sample:
    """The figures of some runs as they will show. A `shift` of 2 gives a percentage times 100."""

    def __init__(self, runs: Sequence[Run], shift: int = 0) -> None:
        self.runs, self.shift = runs, shift
        parts = [(run.frame.digits, run.figures) for run in runs]
        self.sizes: Floats = np.abs(np.concatenate([digits.value[own] for digits, own in parts])) * 10**shift
        self.places: Ints = (np.concatenate([digits.places[own] for digits, own in parts]) - shift).clip(
            min=0
        )
        self.typed: Mask = np.concatenate([typed_figures(run) for run in runs])

    @cached_property
    def typical(self) -> float:
        sizes = self.sizes[:: len(self.sizes) // _SAMPLED + 1]
        return median(sizes[sizes > _NOISE]) or median(sizes[sizes > 0])

    def decimals(self, is_money: bool, in_a_statement: bool) -> int | None:
        """Returns None for typed values that span too many magnitudes to share their decimals."""
        results = self.places[~self.typed]
        has_long_results = bool((results > _SHORT_RESULT).any())
        typed = _typed_decimals(self.places[self.typed], every_cent=not (has_long_results and in_a_statement))
        if typed > MOST_DECIMALS or (typed > CENTS and not results.any() and self.spans_many_magnitudes):
            return None
        decimals = max(
            typed, min(self._for_results(typed, is_money, in_a_statement), int(results.max(initial=0)))
        )
        return CENTS if decimals == 1 and is_money and not in_a_statement else decimals

    @cached_property
    def spans_many_magnitudes(self) -> bool:
        sizes = self.sizes[self.sizes > 0]
        return len(sizes) > 1 and sizes.max() >= sizes.min() * _MANY_MAGNITUDES and sizes.min() < 0.01

    def _for_results(self, typed: int, is_money: bool, in_a_statement: bool) -> int:
        results, typical = self.places[~self.typed], self.typical
        if not results.any():
            return 0
        if self.shift:
            return self._short_of_whole(1 if typical >= 1 else min(1 - floor(log10(typical)), 3))
        is_short = median(results[results > 0][:_SAMPLED]) <= _SHORT_RESULT
        has_cents = typical < (_CENTS_MATTER_BELOW if is_short else _ANY_CENTS_MATTER_BELOW * is_money)
        is_rounded = in_a_statement and typical >= _LEAST_ROUNDED
        if has_cents and typical >= (0.1 if is_money else 1) and not is_rounded:
            return CENTS
        wanted = min(decimals_for(typical), 1) if is_rounded else decimals_for(typical)
        if typed and wanted > typed and typical * 10**typed >= 100:
            return typed  # The typed values show three digits already.
        return self._short_of_whole(self._told_apart(wanted))

    def _short_of_whole(self, decimals: int) -> int:
        """A lone 0.9996 does not show as 1.000, nor 99.96% as 100.0%."""
        gap = 10**self.shift - float(self.sizes.max())
        is_close = len(self.sizes) <= 2 and _NOISE < gap < 0.5 * 10.0**-decimals
        return min(-floor(log10(gap)), MOST_RESULT_DECIMALS) if is_close else decimals

    def _told_apart(self, decimals: int) -> int:
        """Returns more decimals where the values lie close together."""
        sizes = np.sort(self.sizes[:: len(self.sizes) // _SAMPLED + 1])
        spread = float(sizes[-1] - sizes[0])
        while len(sizes) > 2 and sizes[-1] * 1e-6 < spread < 5 * 10.0**-decimals:
            decimals += 1
        if len(sizes) <= _MOST_TOLD_APART and self.typical < 1:
            differ = (sizes[1:] > sizes[:-1] * _WORTH_TELLING) & (sizes[:-1] * 10**decimals >= 1)
            decimals += bool((differ & (np.diff(sizes.round(decimals)) == 0)).any())
        return decimals


def typed_figures(run: Run) -> Mask:
    """Returns the figures whose digits must all show. Those below a stated scale, such as £'000, need not."""
    digits = run.frame.digits
    if run.is_calculated:
        return np.zeros(run.count, bool)
    typed = ~digits.pasted[run.figures]
    if not run.is_whole and run.frame.states_a_scale:
        figures = run.series.figures[:_SAMPLED]
        figures = figures[~digits.calculated[figures]]
        typed &= bool(digits.places[figures].max() <= CENTS or median(np.abs(digits.value[figures])) < 10)
    return typed


def decimals_for(size: float) -> int:
    """Returns the decimals at which a result of this size shows three or four digits."""
    return 0 if size >= 1000 else 1 if size >= 100 else 2 if size >= 1 or not size else 2 - floor(log10(size))


def _typed_decimals(places: Ints, every_cent: bool) -> int:
    """Returns the decimals that show all typed values in full, but for a few that will show more."""
    if not (most := int(places.max(initial=0))):
        return 0
    needing_more = len(places) - np.cumsum(np.bincount(places))
    common = int(np.argmax(needing_more <= len(places) * _RARE))
    return max(common, min(most, CENTS)) if every_cent else common
