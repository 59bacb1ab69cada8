"""Evidence that a value adds up others: what its formula reads, or what the values near it come to."""

from __future__ import annotations

import re

import numpy as np

from ....core.arrays import Floats, Ints, among
from ....xlsx.areas import keys
from ....xlsx.references.syntax import SLOT
from ..sample import Sample
from .arrays import Features, Numbers, Runs

_OPERATIONS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "sums": r"\b(?:SUM|SUBTOTAL|AGGREGATE)\(",
        "sums on a condition": r"\b(?:SUMIFS?|SUMPRODUCT|COUNTIFS?|AVERAGEIFS?)\(",
        "averages": r"\b(?:AVERAGEA?|MEDIAN)\(",
        "takes a statistic": r"\b(?:MIN|MAX|COUNTA?|STDEV[\w.]*|VAR[\w.]*|QUARTILE[\w.]*)\(",
        "looks up": r"LOOKUP\(|\bINDEX\(|\bOFFSET\(",
        "adds": r".\+",
        "subtracts": r".-",
        "multiplies": r"[*^]",
        "divides": r"/",
        "copies": rf"^[+-]?{SLOT}$",
    }.items()
}
_NETTED = 16  # The values above a typed one, among which two may add up or net to it.
_MOST_DIGITS = 8


def formula_features(sample: Sample) -> Features:
    """Says what each value's formula does and where it reads, and whether a sum reads the value."""
    formulas, count = sample.formulas, len(sample)
    operations = {
        name: [bool(pattern.search(each)) for each in formulas.skeletons]
        for name, pattern in _OPERATIONS.items()
    }
    does = Features.of({"formula": list(map(bool, formulas.skeletons)), **operations}).at(formulas.skeleton)
    owner, (top, left, bottom, right) = formulas.owner, formulas.areas.T
    row, column = sample.areas[owner, :2].T
    in_column = formulas.is_local & (left <= column) & (column <= right)
    in_row = formulas.is_local & (top <= row) & (row <= bottom)
    above, below = in_column & (bottom < row), in_column & (top > row)

    def total(numbers: Numbers) -> Numbers:
        return np.bincount(owner, numbers, count)

    references = np.maximum(np.bincount(owner, minlength=count), 1)
    share_above, share_below = total(above) / references, total(below) / references
    rows_read = total((above | below) * (bottom - top + 1))
    is_plain = (does["multiplies"] + does["divides"] + does["looks up"] == 0) & (rows_read > 1)
    adds_up = is_plain & (share_above + share_below == 1)
    summed = adds_up[owner]
    own, areas = keys(sample.areas[:, 1], sample.areas[:, 0]), (column[summed], top[summed], bottom[summed])
    starts, ends = np.sort(keys(areas[0], areas[1])), np.sort(keys(areas[0], areas[2]))
    begun = starts.searchsorted(own, "right")
    reads_a_sum = above & among(keys(column, bottom), own[adds_up]) & (top == bottom)
    reads = {
        "adds up its column": adds_up,
        "reads above": share_above,
        "reads below": share_below,
        "reads its row": total(in_row) / references,
        "reads another sheet": total(~formulas.is_local) / references,
        "rows read": np.log2(rows_read + 1),
        "reads up to itself": total(above & (bottom >= row - 2) & (top < bottom)) > 0,
        "reads a sum": total(reads_a_sum) / references,
        "is summed": np.minimum(begun - ends.searchsorted(own), 2),
        "starts a sum": among(own, keys(column, top)[summed & (top < bottom)]),
    }
    return Features.joined([does, Features.of(reads)])


def formula_kinds(sample: Sample) -> Ints:
    """Returns a number that formulas share if one could have been filled from the other, or nearly so."""
    formulas = sample.formulas
    steps = formulas.areas[:, 2] - sample.areas[formulas.owner, 0]
    near = np.where(formulas.is_local & (np.abs(steps) <= 2), steps + 3, 0)
    return formulas.skeleton * 64 + np.bincount(formulas.owner, near, len(sample)).astype(np.int64) % 64


def typed_sum_features(sample: Sample, amounts: Floats) -> Features:
    """Gives the digits in which each number agrees with a sum of others in its column.

    Small numbers add up by chance, so the digits count and not the mere match.
    """
    names = ["digits summed above", "digits summed below", "digits netted", "digits of half", "rows summed"]
    found = np.zeros((len(names), len(sample)), np.float32)
    which = np.flatnonzero(amounts)
    if len(which):
        which = which[sample.column[which].argsort(kind="stable")]
        columns = Runs.of(sample.column[which])
        found[:, which] = _agreements(amounts[which], columns)
    agrees = {"agrees with a sum": found[:4].max(axis=0) > 0, "has an amount": amounts != 0}
    return Features.joined([Features(names, found), Features.of(agrees)])


def _agreements(numbers: Floats, columns: Runs) -> list[Numbers]:
    sizes, own = np.abs(numbers), np.arange(len(numbers))
    scale = columns.max(sizes)[columns.owner]
    values = numbers / scale
    powers = 10.0 ** np.arange(_MOST_DIGITS)[:, None]
    mantissas = sizes / 10.0 ** np.floor(np.log10(sizes)).clip(-300) * powers
    written = 1 + (np.abs(mantissas - np.rint(mantissas)) > 1e-6).sum(axis=0)

    def digits(sums: Floats) -> Floats:
        error = np.abs(sums - values) / np.maximum(np.abs(values), 1e-200)
        agreed = -np.log10(error + 1e-9)
        return np.where(agreed > np.maximum(written - 1.5, 2.5), np.minimum(agreed, written), 0)

    # A run of values adds up to the difference of two running sums. Those of each column lie apart.
    after = np.cumsum(values) + columns.owner * (2.0 * len(values) + 4)
    before = after - values
    start, end = _nearest(before, before - values), _nearest(after, after + values)
    above = np.where(start < own - 1, digits(before - before[start]), 0)
    below = np.where(end > own + 1, digits(after[end] - after), 0)
    steps = np.arange(1, _NETTED + 1)[:, None]
    earlier = np.where(steps <= columns.place, values[np.maximum(own - steps, 0)], np.inf)
    last, others = np.where(columns.place > 0, earlier[0], 0), earlier[1:]
    candidates = np.vstack([others - last, others + last])
    netted = digits(candidates[np.abs(candidates - values).argmin(axis=0), own])
    half = digits((before - before[columns.first][columns.owner]) / 2) * (columns.place > 3)
    return [above, below, netted, half, np.log2(1 + (above > 0) * (own - start).clip(0))]


def _nearest(numbers: Floats, wanted: Floats) -> Ints:
    """Returns the place of the number that is nearest to each wanted one."""
    order = numbers.argsort(kind="stable")
    higher = numbers[order].searchsorted(wanted).clip(max=len(numbers) - 1)
    lower, higher = order[np.maximum(higher - 1, 0)], order[higher]
    found: Ints = np.where(np.abs(numbers[lower] - wanted) <= np.abs(numbers[higher] - wanted), lower, higher)
    return found
