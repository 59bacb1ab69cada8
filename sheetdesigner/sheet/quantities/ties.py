"""Joins the runs that hold one quantity: by what formulas prove, and else by their place in one series."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ...core.graph import Partition
from .runs import Run
from .series import Series
from .steps import Does, Step

LARGEST_FRACTION = 1.5
_LIKE_FRACTIONS, _LIKE_AMOUNTS = (
    4,
    40,
)  # Runs of one series whose sizes differ by more are not presumed alike.
_SAME = Does.COPY, Does.SHIFT, Does.ADD, Does.SUM
STATISTICS = Does.AVERAGE, Does.DEVIATE
_AROUND_ONE = Does.GROW, Does.CHANGE, Does.COMPLEMENT


class Ties:
    """Nodes that are the `same` share a precision. Nodes that are `alike` share at least their dimension.

    An average is like the figures under it, but whole counts do not take its decimals.
    """

    def __init__(
        self, runs: Sequence[Run], steps: Sequence[Step], nodes: int, markers: Collection[int]
    ) -> None:
        self._runs = runs
        self.same, self.alike = Partition(nodes), Partition(nodes)
        self._made_by = {step.result: step for step in steps}
        self.statistics = {node for node in range(nodes) if self.does(node) in STATISTICS}
        for step in steps:
            operands = [each for each in step.operands if each not in markers]
            counts_on = step.does in _AROUND_ONE and all(map(self._is_no_fraction, operands))
            for operand in operands if step.result not in markers else ():
                if step.does in _SAME or counts_on:
                    self._join(step.result, operand)
                elif step.does in STATISTICS:
                    self.alike.join(step.result, operand)
        by_series: dict[Series, list[int]] = defaultdict(list)
        for number, run in enumerate(runs):
            if number not in markers:
                by_series[run.series].append(number)
        for members in by_series.values():
            for first, second in self._presumed(members) if len(members) > 1 else ():
                self._join(first, second)

    def origin(self, node: int) -> Step | None:
        """Returns the step that makes a node's value: for a run, the outermost one of its formula."""
        step = self._made_by.get(node)
        is_a_formula = step and node < len(self._runs) and step.operands[0] >= len(self._runs)
        return self._made_by.get(step.operands[0]) if step and is_a_formula else step

    def does(self, node: int) -> Does | None:
        return step.does if (step := self.origin(node)) else None

    def _join(self, first: int, second: int) -> None:
        self.alike.join(first, second)
        if (first in self.statistics) == (second in self.statistics):
            self.same.join(first, second)

    def _is_no_fraction(self, node: int) -> bool:
        """Adding 1 to a count gives the next count, and no growth factor."""
        return node < len(self._runs) and self._runs[node].typical > LARGEST_FRACTION

    def _presumed(self, members: list[int]) -> Iterator[tuple[int, int]]:
        """Pairs each run of a series with the longest one that could hold the same quantity."""
        leaders: list[int] = []
        for number in sorted(
            members, key=lambda each: (not self._runs[each].typical, -self._runs[each].count)
        ):
            leader = next((each for each in leaders if self._could_be_one(each, number)), None)
            if leader is None:
                leaders.append(number)
            else:
                yield leader, number

    def _could_be_one(self, first: int, second: int) -> bool:
        a, b = self._runs[first], self._runs[second]
        if a.format and b.format and a.format.unit != b.format.unit and "%" in (a.format.unit, b.format.unit):
            return False
        if (self.does(first) is Does.COUNT) != (self.does(second) is Does.COUNT):
            return False
        if self._relates_its_own(first) != self._relates_its_own(second):
            return False
        if not b.typical:
            return not b.is_calculated or self.does(second) is not Does.MULTIPLY or a.is_calculated
        if min(a.largest, b.largest) > LARGEST_FRACTION:
            is_a_list = a.frame.block.table and a.frame.block.table.is_list
            return bool(is_a_list) or _are_within(a, b, _LIKE_AMOUNTS)
        if max(a.largest, b.largest) <= LARGEST_FRACTION:
            return not (a.is_whole and a.largest) or b.is_whole
        small, large = sorted((a, b), key=lambda run: run.largest)
        return (large.typical <= small.largest * _LIKE_FRACTIONS and not small.is_whole) or (
            small.is_whole and _are_within(a, b, _LIKE_AMOUNTS) and not small.format
        )

    def _relates_its_own(self, number: int) -> bool:
        """It divides one figure of its series by another, as a margin under a column of amounts does."""
        step, series = self.origin(number), self._runs[number].series
        if step and step.does in _AROUND_ONE and step.operands:
            step = self.origin(step.operands[0])
        if not step or step.does is not Does.MULTIPLY:
            return False
        return any(each < len(self._runs) and self._runs[each].series is series for each in step.divisors)


def _are_within(a: Run, b: Run, factor: float) -> bool:
    return a.typical <= b.largest * factor and b.typical <= a.largest * factor
