"""Tells a table's subtotals from its bottom lines."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Ints, Mask
from ..roles import role_of
from .features.lines import ROWS, Lines

_FEWEST_IN_A_SERIES = 3


def subtotals_among(rows: Lines, totals: Ints) -> Mask:
    """Takes the totals of one piece, in order, and returns which of them are subtotals.

    A bottom line is one that no other total takes up, and that ends the table or nets other totals.
    """
    if not len(totals):
        return np.zeros(0, bool)
    sample, own = rows.values.sample, rows.own
    numbers = sample.areas[rows.order.first[totals], 0]
    first, last = _rows_read(rows, totals, numbers)
    start, stop = numbers.searchsorted(first), numbers.searchsorted(last, "right")  # Each takes in itself.
    readers = np.bincount(start, minlength=len(totals) + 1) - np.bincount(stop, minlength=len(totals) + 1)
    is_taken_up, nets_totals = readers.cumsum()[:-1] > 1, stop - start > 1
    is_a_statistic = own["averages"][totals] + own["takes a statistic"][totals] > own["sums"][totals]
    is_followed = (~is_a_statistic)[::-1].cumsum()[::-1] - ~is_a_statistic > 0
    is_short = (last > first) & ((last - first) * 2 < numbers[-1] - first.min())
    is_in_a_series = is_short & (len(totals) >= _FEWEST_IN_A_SERIES)
    subtotals: Mask = is_taken_up | (is_a_statistic & (len(totals) > 1))
    subtotals |= ~nets_totals & (is_followed | is_in_a_series)
    styled = np.array(
        [role_of(sample.styles[each]) or "" for each in sample.style[rows.order.first[totals]].tolist()]
    )
    subtotals[styled == "subtotal"], subtotals[styled == "total"] = True, False
    return subtotals


def _rows_read(rows: Lines, totals: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """Returns the first and the last row that each total reads, by its formulas or by its typed values."""
    values = rows.values
    own, adds_up = values.sample.areas[:, 0], values.features["adds up its column"] > 0
    first, last = (np.where(adds_up, each, own) for each in values.reach[ROWS])
    typed = np.rint(2 ** rows.own["most: rows summed"][totals] - 1).astype(np.int64)
    first, last = rows.least(first)[totals], rows.most(last)[totals]
    return np.where(first == last, numbers - typed, first), last
