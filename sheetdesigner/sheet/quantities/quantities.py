"""Gives each quantity its kind, its precision and its unit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...text.format_parts import PERCENT
from ..model import EVIDENT, LIKELY, PLAUSIBLE, Meaning, Quantity
from .amounts import could_be_years, is_an_amount, marks_bounds
from .markers import Marker, Markers
from .money import find_money
from .percentages import Percentages
from .precision import Sample, typed_figures
from .runs import Run
from .sharing import share_decimals
from .steps import Does, Steps
from .ties import LARGEST_FRACTION, Ties
from .units import AuthorsFormats

_FIRST_SEPARATED = 1000
_LEAST_AMOUNT = 100  # A smaller figure that is no money is reported as a plain number.
_LONGEST_IN_GENERAL = 1e7  # General may give a longer code an exponent.
EXACT = 1e15  # A longer whole number has lost digits.
_SIGNIFICANCE_DECIMALS = 4  # They tell 0.0496 from 0.05.
_MAKE_AMOUNTS = Does.ADD, Does.SUBTRACT, Does.SUM, Does.AVERAGE, Does.MULTIPLY, Does.DISCOUNT, Does.COUNT


class Quantities:
    """`of_run` has what each run's figures stand for. `stated` has the kinds that a correction gave runs."""

    def __init__(self, runs: Sequence[Run], steps: Steps, stated: Mapping[int, Meaning]) -> None:
        self._runs, self._stated = runs, stated
        markers = Markers(runs, steps.steps, stated)
        self.ties = ties = Ties(runs, steps.steps, steps.nodes, markers.found)
        self.percentages = Percentages(runs, steps.steps, ties, markers.found)
        made = (step.result for step in steps.steps if step.does in _MAKE_AMOUNTS)
        self._calculated = {ties.alike[node] for node in (*markers.calculated_with, *made)}
        self._money = find_money(runs, steps.steps, ties)
        self._formats = AuthorsFormats(runs, ties)
        members = {root: [runs[each] for each in numbers] for root, numbers in ties.members.items()}
        self._of_results = {root for root, own in members.items() if not any(map(_has_typed_decimals, own))}
        self._found = {root: self._quantity(root, own) for root, own in members.items()}
        share_decimals(self._found, members, {root for root in members if ties.alike[root] in self._money})
        self.of_run = [
            _marked(run, markers.found[number]) if number in markers.found else self._for_run(number, run)
            for number, run in enumerate(runs)
        ]
        for number, run in enumerate(runs):
            if not (run.format or run.is_whole or number in markers.found):
                self._keep_as_fine_as_its_parts(number, run)

    def _quantity(self, root: int, runs: Sequence[Run]) -> Quantity:
        group = self.ties.alike[root]
        stated = next((self._stated[each] for each in self.ties.members[root] if each in self._stated), None)
        kind: Meaning
        if stated or self.percentages.holds(group):
            kind, confidence = stated or "percent", LIKELY if stated else EVIDENT
        else:
            kind, confidence = self._kind(runs, group)
        known = [run for run in runs if run.is_known]
        if not known or all(run.format for run in runs):
            return Quantity(kind, confidence)
        if kind != "percent" and all(run.is_whole for run in known):
            is_separated = (
                kind in ("amount", "count") and max(run.largest for run in runs) >= _FIRST_SEPARATED
            )
            return Quantity(kind, confidence, 0 if is_separated else None, is_whole=True)
        sample = Sample(known, shift=2 * (kind == "percent"))
        in_a_statement = any(run.frame.periods or run.frame.states_a_scale for run in runs)
        decimals = sample.decimals(group in self._money and not sample.shift, in_a_statement)
        if decimals and not sample.typed.all() and any(run.label.names_a_significance for run in runs):
            decimals = min(max(decimals, _SIGNIFICANCE_DECIMALS), int(sample.places.max()))
        return Quantity(kind, confidence, decimals)

    def _kind(self, runs: Sequence[Run], group: int) -> tuple[Meaning, float]:
        largest, is_money = max(run.largest for run in runs), group in self._money
        if all(run.label.says_percent for run in runs):
            return "scaled percent", LIKELY if largest > LARGEST_FRACTION else PLAUSIBLE
        if self.percentages.are_divided_by_100(group) and largest <= LARGEST_FRACTION:
            return "number", EVIDENT
        if not all(run.is_whole for run in runs):
            if is_money or max(run.typical for run in runs) >= _LEAST_AMOUNT:
                return "amount", LIKELY
            return "number", LIKELY if largest > 1 else PLAUSIBLE
        if not is_money and all(run.series.along == "row" and run.label.names_a_count for run in runs):
            return "count", LIKELY
        if largest < _LEAST_AMOUNT and not is_money:
            return "number", LIKELY
        typed = [run for run in runs if not run.is_calculated]
        if typed and not is_money and all(map(marks_bounds, typed)):
            return "number", PLAUSIBLE
        is_calculated_with = group in self._calculated and not all(map(could_be_years, runs))
        if is_calculated_with or any(map(is_an_amount, runs)):
            return "amount", LIKELY
        return "number", PLAUSIBLE if largest >= _FIRST_SEPARATED else LIKELY

    def _for_run(self, number: int, run: Run) -> Quantity:
        """Returns the run's quantity as it shows there, which is in the author's format if there is one."""
        quantity = self._found[self.ties.quantity[number]]
        if run.format and run.format.unit == PERCENT:
            return Quantity("percent", EVIDENT, code=run.code)
        if run.format:
            kind: Meaning = "number" if quantity.kind == "percent" else quantity.kind
            return Quantity(kind, max(quantity.confidence, LIKELY), code=run.code)
        if not run.is_known:  # With no result to go by, any decimals might hide one.
            return Quantity(quantity.kind, quantity.confidence)
        if number in self._stated:
            return replace(quantity, code=self._formats.for_run(number, quantity))
        if quantity.kind == "percent":
            if not self._may_be_percent(number, run):
                return Quantity(
                    "number", LIKELY, None if run.is_whole else Sample([run]).decimals(False, False)
                )
        elif run.series.along == "heading" and run.is_whole:
            return Quantity("number", LIKELY)
        elif quantity.is_whole and _may_hold_years(run):
            return Quantity("number", PLAUSIBLE)
        elif quantity.decimals and run.is_whole and self._stays_whole(number, run):
            quantity = replace(quantity, decimals=0 if run.largest >= _FIRST_SEPARATED else None)
        quantity = replace(quantity, code=self._formats.for_run(number, quantity))
        return _in_full(run, quantity) if quantity.decimals is None else quantity

    def _may_be_percent(self, number: int, run: Run) -> bool:
        """The author's percent format passes on only to values like the formatted ones."""
        formatted = [each for each in self.ties.beside(number) if each.format]
        if any(each.format and each.format.unit != PERCENT for each in formatted):
            return False
        if not formatted and run.series.along == "column" and run.label.rules_out_percent:
            return False
        largest = max((each.largest for each in formatted), default=0)
        if run.is_calculated or run.pasted:
            return run.typical <= 2 * max(largest, 1) or (run.is_calculated and run.label.says_percent)
        return run.largest <= (max(largest, 1) if run.is_whole else max(2 * largest, LARGEST_FRACTION))

    def _stays_whole(self, number: int, run: Run) -> bool:
        """A line of counts does not take the decimals of the results that it is compared with."""
        ties = self.ties
        if ties.alike[number] in self._money or not all(
            each.is_whole for each in ties.beside(number, without_statistics=True)
        ):
            return False
        return run.label.names_a_count or (
            run.series.along == "column" and ties.quantity[number] in self._of_results
        )

    def _keep_as_fine_as_its_parts(self, number: int, run: Run) -> None:
        """A sum shows the decimals that its parts show, whatever formats the author gave its neighbours."""
        quantity, runs = self.of_run[number], self._runs
        sums = (step for step in self.ties.origins(number) if step.does is Does.SUM)
        parts = [each for step in sums for each in step.operands if each < len(runs) and each != number]
        finest = max((self._places_shown(each) for each in parts if not runs[each].is_whole), default=0)
        if quantity.places is not None and quantity.places < finest:
            needed = min(finest, int(run.frame.digits.places[run.figures].max()))
            if quantity.places < needed:
                decimals = max(needed - 2 * (quantity.kind == "percent"), quantity.decimals or 0)
                self.of_run[number] = replace(quantity, code=None, decimals=decimals)

    def _places_shown(self, number: int) -> int:
        """An inherited format gives way to the quantity's own decimals where it would hide a typed digit."""
        run, quantity = self._runs[number], self.of_run[number]
        typed = 0 if run.format else run.frame.digits.places[run.figures][typed_figures(run)].max(initial=0)
        return max(quantity.places or 0, min(quantity.decimals or 0, int(typed)))


def _marked(run: Run, marker: Marker) -> Quantity:
    """A typed number never becomes a date, since it may be something else."""
    if marker.kind in ("date", "duration"):
        return Quantity("date", EVIDENT, code=run.code or (marker.code if run.is_calculated else None))
    kind: Meaning = "year" if marker.kind == "year" else "code"
    is_named = run.label.names_a_year if kind == "year" else run.label.may_name_a_code
    return _in_full(run, Quantity(kind, EVIDENT if is_named else LIKELY, code=run.code))


def _in_full(run: Run, quantity: Quantity) -> Quantity:
    is_long = run.is_whole and _LONGEST_IN_GENERAL <= run.largest < EXACT
    return replace(quantity, code="0") if is_long and not quantity.code else quantity


def _may_hold_years(run: Run) -> bool:
    """Years are subtracted too. Without a separator, 1,850 reads well enough whatever it is."""
    is_whole_column = run.series.along == "column" and run.count == len(run.series.figures) > 1
    return is_whole_column and could_be_years(run) and not run.label.names_an_amount


def _has_typed_decimals(run: Run) -> bool:
    return not (run.is_whole or run.is_calculated or run.pasted)
