"""Gives each quantity its kind, its precision and its unit."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...core.arrays import median
from ...text.format_parts import PERCENT, parts_of
from ..model import EVIDENT, LIKELY, PLAUSIBLE, Meaning, Quantity
from .frames import Frame
from .labels import label
from .markers import Marker, Markers, counts_cases
from .percentages import Percentages
from .precision import CENTS, Sample
from .runs import Run
from .steps import Does, Step, Steps
from .ties import LARGEST_FRACTION, Ties

_FIRST_SEPARATED = 1000
_YEARS = 1500, 2100
_LONGEST_IN_GENERAL, _EXACT = (
    1e7,
    1e15,
)  # General may give a longer code an exponent; a longer one lost digits.
_LIKE_SIZE = 30  # A statement's rows within this factor of its typical one show the same decimals.
_MAKE_AMOUNTS = Does.ADD, Does.SUM, Does.AVERAGE, Does.MULTIPLY, Does.DISCOUNT, Does.COUNT, Does.CALCULATE


class Quantities:
    """`of_run` has what each run's figures stand for. `stated` has the kinds that the caller knows."""

    def __init__(self, runs: Sequence[Run], steps: Steps, stated: Mapping[int, Meaning]) -> None:
        self._runs, self._stated = runs, stated
        self._markers = markers = Markers(runs, steps.steps)
        for number, meaning in stated.items():
            markers.found.pop(number, None)
            if meaning in ("year", "code"):
                markers.found[number] = Marker("year" if meaning == "year" else "code")
        self._ties = ties = Ties(runs, steps.steps, steps.nodes, markers.found)
        self.percentages = Percentages(runs, steps.steps, ties, markers.found)
        self._members: dict[int, list[int]] = defaultdict(list)
        self._by_series: dict[object, list[Run]] = defaultdict(list)
        for number, run in enumerate(runs):
            if number not in markers.found:
                self._members[ties.same[number]].append(number)
                self._by_series[run.series, ties.alike[number]].append(run)
        made = (step.result for step in steps.steps if step.does in _MAKE_AMOUNTS)
        self._calculated = {ties.alike[node] for node in (*markers.calculated_with, *made)}
        self._money = self._find_money(steps.steps)
        found = {root: self._quantity(members) for root, members in self._members.items()}
        self._share_decimals(found)
        self.of_run = [
            _marked(run, markers.found[number]) if number in markers.found else self._for_run(number, found)
            for number, run in enumerate(runs)
        ]
        self._keep_sums_as_fine(steps.steps)

    def group(self, number: int) -> int:
        """Returns a number that the runs of one quantity share."""
        return self._ties.alike[number]

    def does(self, number: int) -> Does | None:
        return self._ties.does(number)

    def _find_money(self, steps: Sequence[Step]) -> set[int]:
        """Money shows its cents, and so does money times or over something else."""
        alike = self._ties.alike
        money = {alike[number] for number, run in enumerate(self._runs) if _is_money(run)}
        for step in steps:
            is_of_money = step.does is Does.MULTIPLY and any(alike[each] in money for each in step.operands)
            if step.does is Does.DISCOUNT or (
                is_of_money and not any(alike[each] in money for each in step.divisors)
            ):
                money.add(alike[step.result])
        return money

    def _quantity(self, members: Sequence[int]) -> Quantity:
        runs, root = [self._runs[each] for each in members], self._ties.alike[members[0]]
        stated = next((self._stated[each] for each in members if each in self._stated), None)
        is_percent = stated == "percent" if stated else self.percentages.holds(root)
        kind, confidence = self._kind(runs, root)
        if stated or is_percent:
            kind, confidence = stated or "percent", LIKELY if stated else EVIDENT
        known = [run for run in runs if run.is_known]
        if not known or all(run.format for run in runs):
            return Quantity(kind, confidence)
        if all(run.is_whole for run in known) and not is_percent:
            needs_separators = (
                kind in ("amount", "count") and max(run.largest for run in runs) >= _FIRST_SEPARATED
            )
            return Quantity(kind, confidence, 0 if needs_separators else None, is_whole=True)
        in_a_statement = any(run.frame.periods or run.frame.states_a_scale for run in runs)
        sample = Sample(known, 2 * is_percent)
        decimals = sample.decimals(root in self._money and not is_percent, in_a_statement)
        if any(run.label.names_a_significance for run in runs) and decimals and not sample.typed.all():
            decimals = min(max(decimals, 4), int(sample.places.max()))
        return Quantity(kind, confidence, decimals)

    def _kind(self, runs: Sequence[Run], root: int) -> tuple[Meaning, float]:
        largest, are_whole = max(run.largest for run in runs), all(run.is_whole for run in runs)
        if all(run.label.says_percent for run in runs):
            return "scaled percent", LIKELY if largest > LARGEST_FRACTION else PLAUSIBLE
        if not are_whole:
            is_an_amount = root in self._money or max(run.typical for run in runs) >= 100
            return ("amount", LIKELY) if is_an_amount else ("number", LIKELY if largest > 1 else PLAUSIBLE)
        is_named = any(map(_is_named_an_amount, runs))
        could_be_years = all(_YEARS[0] <= run.lowest <= run.highest <= _YEARS[1] for run in runs)
        if (
            is_named
            or (root in self._calculated and not could_be_years)
            or any(map(_is_set_as_an_amount, runs))
        ):
            is_a_count = root not in self._money and all(run.label.names_a_count for run in runs)
            if is_a_count and runs[0].series.along == "row":
                return "count", LIKELY
            return "amount" if root in self._money or largest >= 100 else "number", LIKELY
        return "number", PLAUSIBLE if largest >= _FIRST_SEPARATED else LIKELY

    def _share_decimals(self, found: dict[int, Quantity]) -> None:
        """Within a table, the percentages look alike, and so do the like-sized rows of a statement."""
        by_frame: dict[Frame, list[int]] = defaultdict(list)
        for root, members in self._members.items():
            runs = [self._runs[each] for each in members]
            if any(run.is_known and not run.format for run in runs):
                for frame in dict.fromkeys(run.frame for run in runs if run.series.along != "heading"):
                    by_frame[frame].append(root)
        for frame, roots in by_frame.items():
            rates = [root for root in roots if found[root].kind == "percent"]
            if any(found[root].decimals for root in rates):
                found |= {
                    root: replace(found[root], decimals=1) for root in rates if found[root].decimals == 0
                }
            if frame.by_rows or (len(roots) > 2 and frame.is_a_cross_table):
                measures = [root for root in roots if found[root].kind in ("amount", "number")]
                self._share_in_statement(frame, measures, found)

    def _share_in_statement(self, frame: Frame, roots: Sequence[int], found: dict[int, Quantity]) -> None:
        is_a_form = frame.block.purpose in ("inputs", "key figures", "facts") or len(frame.figure_columns) < 2
        along = "row" if frame.by_rows else "column"
        own = {root: [self._runs[each] for each in self._members[root]] for root in roots}
        lines = {
            root: [run for run in runs if run.frame is frame and run.series.along == along and run.typical]
            for root, runs in own.items()
        }
        sizes = {root: median([run.typical for run in runs]) for root, runs in lines.items() if runs}
        if len(sizes) < 2:
            return
        typical = median([run.typical for runs in lines.values() for run in runs])
        like = _LIKE_SIZE if frame.by_rows else 3
        main = [root for root, size in sizes.items() if typical / like <= size <= typical * like**2]
        counts: Counter[int] = Counter()
        for root in main:
            counts[found[root].decimals or 0] += sum(run.count for run in lines[root])
        decimals = max(
            (each for each in counts if sum(counts[n] for n in counts if n >= each) * 3 >= counts.total()),
            default=0,
        )
        for root in main if not (is_a_form and decimals != CENTS) else ():
            runs, quantity = own[root], found[root]
            if all(run.is_whole for run in runs):
                is_by_chance = (
                    sum(run.count for run in runs) <= 3 and not is_a_form and quantity.kind == "amount"
                )
                is_money = self._ties.alike[root] in self._money
                if decimals and (is_money or is_by_chance):
                    found[root] = replace(quantity, decimals=decimals)
            elif quantity.decimals is not None and not is_a_form:
                are_results = all(run.is_calculated or run.pasted or run.is_whole for run in runs)
                may_lose = (
                    are_results
                    and all(run.frame is frame for run in runs)
                    and sizes[root] * 10**decimals >= 20
                )
                found[root] = replace(
                    quantity, decimals=decimals if may_lose else max(decimals, quantity.decimals)
                )

    def _for_run(self, number: int, found: Mapping[int, Quantity]) -> Quantity:
        """Returns the run's quantity, in the author's format for it if there is one."""
        run, quantity = self._runs[number], found[self._ties.same[number]]
        if run.format:
            is_percent = run.format.unit == PERCENT
            kind: Meaning = (
                "percent" if is_percent else "number" if quantity.kind == "percent" else quantity.kind
            )
            return Quantity(kind, EVIDENT if is_percent else max(quantity.confidence, LIKELY), code=run.code)
        if not run.is_known or (
            run.series.along == "heading" and run.is_whole and quantity.kind != "percent"
        ):
            return replace(quantity, decimals=None)
        if quantity.kind == "percent" and not self._may_be_percent(number):
            return _alone(run)
        if quantity.kind == "number" and run.is_whole and quantity.decimals is None:
            quantity = _in_full(run, quantity)
        if quantity.decimals and quantity.kind != "percent" and self._stays_whole(number):
            quantity = replace(quantity, decimals=0 if run.largest >= _FIRST_SEPARATED else None)
        return replace(quantity, code=self._authors_format(number, quantity))

    def _may_be_percent(self, number: int) -> bool:
        """The author's percent format passes on only to values like the formatted ones."""
        run = self._runs[number]
        beside = self._by_series[run.series, self._ties.alike[number]]
        if any(each.format and each.format.unit != PERCENT for each in beside) or (
            run.label.names_a_unit and not run.label.says_percent
        ):
            return False
        largest = max((each.largest for each in beside if each.format), default=0)
        return run.typical <= max(LARGEST_FRACTION if not run.is_calculated else 2, largest * 2) and (
            run.is_calculated or not run.is_whole or run.largest <= max(1, largest)
        )

    def _stays_whole(self, number: int) -> bool:
        """A column of whole numbers does not take the decimals of the results that it is compared with."""
        run = self._runs[number]
        is_whole_line = (
            all(
                each.is_whole or self.does(self._runs.index(each)) in (Does.AVERAGE, Does.DEVIATE)
                for each in self._by_series[run.series, self._ties.alike[number]]
            )
            if run.is_whole
            else False
        )
        if not is_whole_line or self._ties.alike[number] in self._money:
            return False
        if run.series.along == "row":
            return run.label.names_a_count
        members = (self._runs[each] for each in self._members[self._ties.same[number]])
        return run.label.names_a_count or all(
            each.is_whole or each.is_calculated or each.pasted for each in members
        )

    def _authors_format(self, number: int, quantity: Quantity) -> str | None:
        """Returns the format that the author gave this quantity: in the same series, or else anywhere."""
        run, ties = self._runs[number], self._ties
        is_a_statistic = number in ties.statistics
        sources = [each for each in self._by_series[run.series, ties.alike[number]] if each.code]
        is_beside = bool(sources)
        sources = sources or self._formatted(ties.same[number]) or self._unit_sources(number)
        codes = Counter[str]()
        for source in sources:
            codes[source.code or ""] += source.count
        units = {parts_of(code).unit for code in codes}
        if not codes or len(units - {""}) > 1:
            return None
        code = codes.most_common(1)[0][0]
        parts = parts_of(code)
        if not parts.is_faithful or (parts.unit == PERCENT) != (quantity.kind == "percent"):
            return None
        if parts.unit and parts.unit != PERCENT and not _takes_unit(run, code, sources, is_beside):
            return None
        is_too_coarse = parts.places < (quantity.decimals or 0) + 2 * (parts.unit == PERCENT)
        if is_a_statistic and is_too_coarse and run.typical * 10**parts.places < 100:
            return None
        return code

    def _formatted(self, root: int) -> list[Run]:
        return [run for each in self._members.get(root, ()) if (run := self._runs[each]).code]

    def _unit_sources(self, number: int) -> list[Run]:
        """An average has its figures' unit, and a price times a number of pieces has its currency."""
        step, same = self._ties.origin(number), self._ties.same
        if step and step.does is Does.SUM and len(step.operands) == 1 and step.operands[0] < len(self._runs):
            step = self._ties.origin(step.operands[0])
        if not step or any(each >= len(self._runs) for each in step.operands):
            return []
        operands = list(step.operands)
        if step.does is Does.MULTIPLY and len(operands) == 2 and not step.divisors and step.constant == 1:
            prices = [each for each in operands if not self._runs[each].label.names_pieces]
            formatted = self._formatted(same[prices[0]]) if len(prices) == 1 else []
            return [
                run for run in formatted if label(run.code or "").currencies and "/" not in (run.code or "")
            ]
        is_a_statistic = step.does in (Does.AVERAGE, Does.DEVIATE)
        return [run for each in operands if is_a_statistic for run in self._formatted(same[each])]

    def _keep_sums_as_fine(self, steps: Iterable[Step]) -> None:
        """A sum never shows fewer decimals than all of its parts, whatever formats the author gave those."""
        for number, run in enumerate(self._runs):
            step = self._ties.origin(number)
            if (
                run.format
                or run.is_whole
                or not step
                or step.does is not Does.SUM
                or number in self._markers.found
            ):
                continue
            parts = [
                self.of_run[each].places
                for each in step.operands
                if each < len(self._runs) and each != number
            ]
            quantity = self.of_run[number]
            if quantity.places is not None and quantity.places < (
                finest := min((each or 0 for each in parts), default=0)
            ):
                self.of_run[number] = replace(
                    quantity, code=None, decimals=finest - 2 * (quantity.kind == "percent")
                )


def _marked(run: Run, marker: Marker) -> Quantity:
    """A typed number never becomes a date, since it may be something else."""
    if marker.kind in ("date", "duration"):
        return Quantity("date", EVIDENT, code=run.code or (marker.code if run.is_calculated else None))
    kind: Meaning = "year" if marker.kind == "year" else "code"
    is_named = run.label.names_a_year if kind == "year" else run.label.may_name_a_code
    return _in_full(run, Quantity(kind, EVIDENT if is_named else LIKELY, code=run.code))


def _in_full(run: Run, quantity: Quantity) -> Quantity:
    is_long = run.is_whole and _LONGEST_IN_GENERAL <= run.largest < _EXACT
    return replace(quantity, code="0") if is_long and not quantity.code else quantity


def _alone(run: Run) -> Quantity:
    return Quantity("number", LIKELY, None if run.is_whole else Sample([run]).decimals(False, False))


def _is_money(run: Run) -> bool:
    if run.code and label(run.code.replace("[$-", "")).currencies:
        return True
    return run.label.names_money and not (
        run.label.suggests_a_rate and run.largest < 1 and not run.label.currencies
    )


def _is_named_an_amount(run: Run) -> bool:
    if run.label.names_an_amount or counts_cases(run):
        return True
    return not run.label.may_name_a_code and run.series.context.names_an_amount and run.series.along == "row"


def _is_set_as_an_amount(run: Run) -> bool:
    """Codes are not negative, have no total, and do not stand under periods or in a table of one measure."""
    frame = run.frame
    if run.lowest < 0 or (run.format and (run.format.has_separators or run.format.unit)):
        return True
    column = int(frame.digits.column[run.figures[0]])
    if column < frame.first_figure_column or run.series.along == "heading":
        return False
    if column in frame.periods or (run.series.along == "row" and frame.periods):
        return True
    is_named_above = run.series.context.names_an_amount or frame.caption.names_an_amount
    has_a_total = any(role in ("total", "subtotal") for role in frame.special_rows.values())
    return has_a_total or (frame.is_a_cross_table and (is_named_above or frame.has_an_amount_heading))


def _takes_unit(run: Run, code: str, sources: Sequence[Run], is_beside: bool) -> bool:
    """A currency or a unit passes on unless the words or the sizes hint at another."""
    if run.frame.mixes_units or run.label.currencies - label(
        code.replace("[$-", "")
    ).currencies - _currencies(sources):
        return False
    if (
        run.label.names_a_unit
        and not any(each.label is run.label for each in sources)
        and not run.label.currencies
    ):
        return False
    if run.is_calculated or not is_beside:
        return True
    largest = max(each.largest for each in sources)
    return run.typical <= largest * 5


def _currencies(runs: Sequence[Run]) -> set[str]:
    return {sign for run in runs for sign in run.label.currencies}
