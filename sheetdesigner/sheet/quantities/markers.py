"""Finds the figures that mark something and measure nothing: dates, times, years and codes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...text.format_parts import DATE, DURATION
from ..model import Meaning
from .amounts import counts_cases
from .exporters import PLAIN_DATE
from .runs import Run
from .steps import Does, Step

_YEARS, _LIKELY_YEARS = (1000, 2200), (1900, 2100)
_FIRST_DAY, _LAST_DAY = 7000, 75_000  # These are the serial numbers of 1919 and 2105.
_DAYS_APART = 15_000  # A result further than 40 years from the dates that it reads is something else.
_MOST_CODE_DECIMALS = 3
_SAMPLED = 20
_SUMS = Does.SUM, Does.AVERAGE
_CALCULATIONS = *_SUMS, Does.ADD, Does.SUBTRACT, Does.MULTIPLY, Does.DEVIATE, Does.CALCULATE
_PASSING_ON = Does.COPY, Does.SHIFT, Does.ADD, Does.SUBTRACT, Does.GROW, Does.CHANGE, Does.AVERAGE


class Marker(NamedTuple):
    kind: Literal["date", "duration", "year", "code"]
    code: str | None = None  # It is the format of a date or a duration, if it has one.
    # A date that is calculated from it lies in this range.
    near: tuple[float, float] = _FIRST_DAY, _LAST_DAY


class Markers:
    """`found` has the marker of each node that is one. `calculated_with` has the operands of arithmetic."""

    def __init__(self, runs: Sequence[Run], steps: Sequence[Step], stated: Mapping[int, Meaning]) -> None:
        self._runs, self._stated = runs, stated
        self._summed = self._operands(steps, _SUMS)
        self.calculated_with = self._operands(steps, _CALCULATIONS)
        self.found = {number: marker for number, run in enumerate(runs) if (marker := self._own(number, run))}
        for step in steps:
            if step.does in (Does.DATE, Does.YEAR):
                self.found[step.result] = (
                    Marker("date", PLAIN_DATE) if step.does is Does.DATE else Marker("year")
                )
        self._pass_on(steps)

    @staticmethod
    def _operands(steps: Sequence[Step], doing: Sequence[Does]) -> set[int]:
        return {node for step in steps if step.does in doing for node in (*step.operands, *step.divisors)}

    def _own(self, number: int, run: Run) -> Marker | None:
        """Returns what the run's own format, label and values make it."""
        if stated := self._stated.get(number):
            return Marker(stated) if stated in ("year", "code") else None
        if run.format and run.format.unit in (DATE, DURATION):
            near = run.lowest - _DAYS_APART, run.highest + _DAYS_APART
            is_a_date = run.format.unit == DATE
            return (
                Marker("date", run.code, near if run.lowest else Marker("date").near)
                if is_a_date
                else Marker("duration", run.code)
            )
        if (
            run.lowest < 0
            or not run.typical
            or (run.format and (run.format.unit or run.format.has_separators))
        ):
            return None
        if self._are_years(number, run):
            return Marker("year")
        is_summed = number in self._summed
        is_a_stamp = run.lowest >= _FIRST_DAY and (run.is_whole or run.highest < _LAST_DAY) and not is_summed
        if is_a_stamp and not run.is_calculated and run.label.names_a_date and not _is_a_line_item(run):
            return Marker("date")
        return Marker("code") if self._are_codes(number, run) else None

    def _are_years(self, number: int, run: Run) -> bool:
        lowest = run.lowest or run.typical
        if not _YEARS[0] <= lowest <= run.highest <= _YEARS[1] or run.pasted:
            return False
        are_likely = _LIKELY_YEARS[0] <= lowest <= run.highest <= _LIKELY_YEARS[1]
        if (
            run.label.names_a_year
            or run.series.along == "heading"
            or (are_likely and (run.leads or _step_evenly(run)))
        ):
            return run.is_whole or not run.is_calculated
        if are_likely and run.label.mentions_a_year and number not in self._summed:
            return run.is_whole
        are_round = run.lowest % 50 == 0 == run.highest % 50
        is_an_amount = run.is_calculated or are_round or number in self._summed or run.label.names_money
        return are_likely and run.is_whole and not is_an_amount

    def _are_codes(self, number: int, run: Run) -> bool:
        if not run.is_whole and (run.is_calculated or run.pasted or _decimals(run) > _MOST_CODE_DECIMALS):
            return False
        if run.series.along == "row" and (_is_a_line_item(run) or number in self._summed):
            return False
        if run.label.names_a_code:
            return True
        if number in self.calculated_with or run.label.names_an_amount or counts_cases(run):
            return False
        return run.label.may_name_a_code or _numbers_paragraphs(run)

    def _pass_on(self, steps: Sequence[Step]) -> None:
        readers = defaultdict(list)
        for step in steps:
            for operand in step.operands:
                readers[operand].append(step)
        waiting = list(self.found)
        for node in waiting:
            for step in readers[node]:
                if step.result not in self.found and (marker := self._result(step, self.found[node])):
                    self.found[step.result] = marker
                    waiting.append(step.result)

    def _result(self, step: Step, marker: Marker) -> Marker | None:
        """A result is what its operand is, if its values bear that out. Two dates also give a span."""
        if step.result < len(self._runs):
            return None if step.result in self._stated else _borne_out(self._runs[step.result], marker)
        if marker.kind == "duration":
            others = (
                self._runs[each]
                for each in step.operands
                if each < len(self._runs) and each not in self.found
            )
            is_of_durations = step.does in (*_PASSING_ON, Does.SUM) and not any(
                run.largest >= 1 for run in others
            )
            return marker if is_of_durations else None
        if marker.kind != "date" and step.does is Does.MULTIPLY:
            return Marker("code")  # It builds a key, as year * 100 + month does.
        return marker if step.does in _PASSING_ON else None


def _borne_out(run: Run, marker: Marker) -> Marker | None:
    if run.format and (run.format.unit or run.format.has_separators):
        return None
    lowest = run.lowest or run.typical
    if marker.kind == "date":
        return (
            marker
            if max(marker.near[0], run.highest / 2) <= lowest <= run.highest <= marker.near[1] and lowest
            else None
        )
    if marker.kind == "duration":
        if run.lowest < 0 or not run.typical:
            return None
        code = marker.code or ""
        wraps = run.highest >= 1 and "[" not in code
        return marker._replace(code="[h]:mm:ss" if "ss" in code else "[h]:mm") if wraps else marker
    if marker.kind == "year":
        return marker if _YEARS[0] <= lowest <= run.highest <= _YEARS[1] and run.is_whole else None
    return marker if run.is_whole and not run.label.names_an_amount else None


def _step_evenly(run: Run) -> bool:
    steps = np.diff(run.frame.digits.value[run.figures[:_SAMPLED]])
    return len(steps) > 1 and 0 < abs(steps[0]) <= 10 and bool((steps == steps[0]).all())


def _is_a_line_item(run: Run) -> bool:
    """In a statement, the row "Telephone" holds the bills."""
    return run.series.along == "row" and len(run.series.figures) > 1


def _numbers_paragraphs(run: Run) -> bool:
    """It leads lines of text with 1.1, 1.2, 2.1 and so on, where 1.20 would be another number."""
    columns = run.frame.columns
    is_before_text = len(columns) > 1 and columns[1].meaning == "text"
    return (
        not run.is_whole
        and run.highest < 100
        and run.series.along == "column"
        and run.leads
        and is_before_text
    )


def _decimals(run: Run) -> int:
    return int(run.frame.digits.places[run.figures].max())
