"""Finds the fractions that their own values prove to be shares, though no formula says so."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Mask, groups
from .frames import LONGEST_STATEMENT, Frame
from .runs import Run

_MOST_ROUNDING = 0.0021  # Rounded parts may miss the whole by this much.
_FEWEST_PARTS = 3  # Two short values add up to 1 by chance too often.
_MORE_THAN_CHANCE = 0.2
_MOST_OF_A_LINE = 0.8
_SAMPLED = 12  # So many values of a run are compared with the ratios of other figures.
_MOST_COMPARED = 40  # A longer line gives so many ratios that one would match by chance.
_TELLING_DIGITS = 4  # Matches of fewer digits in all, each value's first apart, may be chance.


class Shares:
    """Holds the proofs for one block."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self._digits = frame, frame.digits

    def whole_of(self, run: Run) -> int:
        """Returns a number that the parts of one whole share, or 0 if most of the run's figures are none."""
        digits, figures = self._digits, run.figures[:LONGEST_STATEMENT].tolist()
        if not self._frame.is_short and _parts_of_wholes(digits.value[run.figures], 0).all():
            return int(figures[0]) + 1
        wholes = [self._wholes.get(figure, 0) for figure in figures if digits.places[figure]]
        found = [whole for whole in wholes if whole]
        return min(found) if found and len(found) >= len(wholes) * _MOST_OF_A_LINE else 0

    def parts_in(self, whole: int) -> int:
        """Counts the parts of a whole. A long column is not counted."""
        return self._sizes.get(whole, LONGEST_STATEMENT)

    @cached_property
    def _sizes(self) -> Counter[int]:
        return Counter(self._wholes.values())

    @cached_property
    def _wholes(self) -> dict[int, int]:
        """Holds, for each fraction in a column or row that adds up to 1, a number for that line."""
        digits, area = self._digits, self._frame.block.area
        which = self._frame.body[: LONGEST_STATEMENT * area.columns]
        which = which[(digits.value[which] > 0) & (digits.value[which] < 1)]
        found: dict[int, int] = {}
        for offsets in (digits.column[which] - area.left, digits.row[which] - area.top):
            lines = [which[part] for _, part in groups(offsets) if len(part) > 1]
            proven = [
                line[_parts_of_wholes(digits.value[line], int(digits.places[line].max()))] for line in lines
            ]
            # Among many lines of short values, a few add up to 1 by chance.
            is_by_chance = sum(len(line) > 0 for line in proven) < len(lines) * _MORE_THAN_CHANCE
            if sum(map(len, proven)) >= _FEWEST_PARTS and not is_by_chance:
                found |= {figure: int(line[0]) + 1 for line in proven for figure in line.tolist()}
        return found

    def are_ratios(self, run: Run) -> bool:
        """Returns whether the values are one figure over another, or the change from one to another."""
        digits = self._digits
        figures = run.figures[digits.places[run.figures] > 0][:_SAMPLED]
        if (np.maximum(digits.significant[figures] - 1, 0)).sum() < _TELLING_DIGITS:
            return False
        ways = [self._ways_to_get(int(figure), run) for figure in figures]
        counts: dict[tuple[int, ...], list[int]] = {}
        for figure, own in zip(figures, ways, strict=True):
            for way in own:
                counts.setdefault(way, []).append(int(digits.significant[figure]) - 1)
        return any(
            len(matches) >= len(figures) * _MOST_OF_A_LINE and sum(matches) >= _TELLING_DIGITS
            for matches in counts.values()
        )

    def _ways_to_get(self, figure: int, run: Run) -> set[tuple[int, ...]]:
        """Each way names a part and a whole: the figure in another line, the one before, or a total."""
        digits, area = self._digits, self._frame.block.area
        row, column, value = int(digits.row[figure]), int(digits.column[figure]), digits.value[figure]
        is_column = run.series.along == "column"
        across = area._replace(top=row, bottom=row) if is_column else area._replace(left=column, right=column)
        beside = digits.within(across)
        beside = beside[(beside != figure) & (digits.value[beside] != 0)][:_MOST_COMPARED]
        lines = (digits.column if is_column else digits.row)[beside].tolist()
        parts = digits.value[beside]
        before = digits.find(digits.row[beside] - is_column, digits.column[beside] - (not is_column))
        totals = np.array([self._totals(line, is_column) for line in lines]).reshape(-1, 2)
        own_wholes = np.column_stack([np.where(before >= 0, digits.value[before], 0), totals])
        wholes = np.hstack([np.broadcast_to(parts, (len(parts), len(parts))), own_wholes])
        ratios = np.divide(parts[:, None], wholes, out=np.full(wholes.shape, np.inf), where=wholes != 0)
        error = max(0.51 * 10.0 ** -int(digits.places[figure]), 1e-8)
        names = [*lines, -1, -2, -3]
        return {
            (form, lines[part], names[whole])
            for form, result in enumerate((ratios, ratios - 1, 1 - ratios))
            for part, whole in np.argwhere(np.abs(result - value) <= error).tolist()
        }

    def _totals(self, line: int, is_column: bool) -> tuple[float, float]:
        """Returns the sum of a line and its largest figure, which may be its total."""
        return self._line_totals[is_column].get(line, (0, 0))

    @cached_property
    def _line_totals(self) -> list[dict[int, tuple[float, float]]]:
        digits, which = self._digits, self._frame.body if self._frame.is_short else self._frame.body[:0]
        return [
            {
                line: (float(digits.value[which[part]].sum()), float(digits.value[which[part]].max()))
                for line, part in groups(lines)
            }
            for lines in (digits.row[which], digits.column[which])
        ]


def _parts_of_wholes(values: Floats, places: int) -> Mask:
    """Returns the values that fall into successive groups which each add up to 1, if nearly all do."""
    error = min(len(values) * 0.5 * 10.0**-places, _MOST_ROUNDING) if places > 2 else 1e-9
    total, start, found = 0.0, 0, np.zeros(len(values), bool)
    sums = np.cumsum(values)
    while start < len(values):
        end = int(sums.searchsorted(total + 1 - error))
        while end + 1 < len(values) and abs(sums[end + 1] - total - 1) < abs(sums[end] - total - 1):
            end += 1
        if end >= len(values) or abs(sums[end] - total - 1) > error or end == start:
            break
        found[start : end + 1], total, start = True, sums[end], end + 1
    return found if found.mean() >= _MOST_OF_A_LINE else np.zeros(len(values), bool)
