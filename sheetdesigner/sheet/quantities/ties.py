"""Joins the runs that hold one quantity: by what formulas prove, and else by their place in one series."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ...core.graph import Partition
from .runs import Run
from .series import Series
from .steps import Does, Step

LARGEST_FRACTION = 1.5
# Runs of one series whose sizes differ by more than these factors are not presumed alike.
_LIKE_FRACTIONS, _LIKE_AMOUNTS = 4, 40
SAME = Does.COPY, Does.SHIFT, Does.ADD, Does.SUBTRACT, Does.SUM
STATISTICS = Does.AVERAGE, Does.DEVIATE
_AROUND_ONE = Does.GROW, Does.CHANGE, Does.COMPLEMENT


class Ties:
    """Runs of one `quantity` share a precision. Nodes that are `alike` share at least their dimension.

    An average is like the figures under it, but whole counts do not take its decimals.
    """

    def __init__(
        self, runs: Sequence[Run], steps: Sequence[Step], nodes: int, markers: Collection[int]
    ) -> None:
        self._runs, self.nodes = runs, nodes
        self._same, self.alike = Partition(nodes), Partition(nodes)
        # For a run these are the outermost steps of its sampled formulas, which come before its own.
        self._origins: list[list[Step]] = [[] for _ in range(nodes)]
        for step in steps:
            is_a_formula = step.result < len(runs) <= step.operands[0] if step.operands else False
            self._origins[step.result] += self._origins[step.operands[0]] if is_a_formula else [step]
        self.statistics = {node for node in range(nodes) if self.does(node) in STATISTICS}
        for step in steps:
            operands = [each for each in step.operands if each not in markers]
            counts_on = step.does in _AROUND_ONE and all(map(self._is_no_fraction, operands))
            for operand in operands if step.result not in markers else ():
                if step.does in SAME or counts_on:
                    self._join(step.result, operand)
                elif step.does in STATISTICS:
                    self.alike.join(step.result, operand)
        self._by_series: dict[Series, list[int]] = defaultdict(list)
        for number, run in enumerate(runs):
            if number not in markers:
                self._by_series[run.series].append(number)
        for numbers in self._by_series.values():
            for first, second in self._presumed(numbers) if len(numbers) > 1 else ():
                self._join(first, second)
        # Where a sheet states a scale, its part of a quantity may be rounded and the rest may not.
        leaders: dict[tuple[int, bool], int] = {}
        self.quantity = [
            leaders.setdefault((self._same[number], run.frame.states_a_scale), number)
            for number, run in enumerate(runs)
        ]
        self.members: dict[int, list[int]] = defaultdict(list)  # It has the runs of each quantity.
        for number in range(len(runs)):
            if number not in markers:
                self.members[self.quantity[number]].append(number)

    def beside(self, number: int, without_statistics: bool = False) -> list[Run]:
        """Lists the runs of a run's series that are like it, and the run itself."""
        groups = self._same if without_statistics else self.alike
        numbers = self._by_series[self._runs[number].series]
        return [self._runs[each] for each in numbers if groups[each] == groups[number]]

    def origins(self, node: int) -> list[Step]:
        """Lists the steps that make a node's value."""
        return self._origins[node]

    def origin(self, node: int) -> Step | None:
        return steps[-1] if (steps := self._origins[node]) else None

    def does(self, node: int) -> Does | None:
        return step.does if (step := self.origin(node)) else None

    def _join(self, first: int, second: int) -> None:
        self.alike.join(first, second)
        if (first in self.statistics) == (second in self.statistics):
            self._same.join(first, second)

    def _is_no_fraction(self, node: int) -> bool:
        """Adding 1 to a count gives the next count, and no growth factor."""
        return node < len(self._runs) and self._runs[node].typical > LARGEST_FRACTION

    def _presumed(self, members: list[int]) -> Iterator[tuple[int, int]]:
        """Pairs each run of a series with the longest one that could hold the same quantity."""
        leaders: list[int] = []
        is_mixed = any(self._runs[each].typical > LARGEST_FRACTION for each in members)
        for number in sorted(
            members, key=lambda each: (not self._runs[each].typical, -self._runs[each].count)
        ):
            leader = next((each for each in leaders if self._could_be_one(each, number, is_mixed)), None)
            if leader is None:
                leaders.append(number)
            else:
                yield leader, number

    def _could_be_one(self, first: int, second: int, is_mixed: bool) -> bool:
        a, b = self._runs[first], self._runs[second]
        if a.format and b.format and a.format.unit != b.format.unit and "%" in (a.format.unit, b.format.unit):
            return False
        if (self.does(first) is Does.COUNT) != (self.does(second) is Does.COUNT):
            return False
        if self._relates_its_own(first) != self._relates_its_own(second):
            return False
        if not b.typical:
            return True
        small, large = sorted((a, b), key=lambda run: run.largest)
        if small.largest > LARGEST_FRACTION:
            return bool(a.frame.block.table and a.frame.block.table.is_list) or _are_within(
                a, b, _LIKE_AMOUNTS
            )
        if large.largest <= LARGEST_FRACTION and is_mixed:
            return self._relates_its_own(first)  # Among amounts, two fractions need not be of one kind.
        if large.largest <= LARGEST_FRACTION:
            return not a.is_whole or b.is_whole  # Ones and zeros are flags, unless fractions lead the series.
        is_a_small_count = small.is_whole and not small.format
        return large.typical <= small.largest * (_LIKE_AMOUNTS if is_a_small_count else _LIKE_FRACTIONS)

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
