"""Finds the format, and with it any currency or unit, that the author gave a quantity elsewhere."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache

from ...text.format_parts import DATE, DURATION, PERCENT, parts_of
from ..model import Quantity
from .labels import label
from .money import currencies_of
from .runs import Run
from .steps import Does, Step
from .ties import SAME, STATISTICS, Ties

_LIKE_SIZE = 5  # A value that is this many times its formatted neighbours may be in another unit.
_STRAY_SHARE = 0.1  # The dashes or padding of so few whole numbers do not spread to the rest of their line.
_DEEPEST = 8  # So many formulas are followed back from a result.
_UNIT_KEEPING = *SAME, *STATISTICS
_FEWEST_DIGITS = 100  # An average shows three digits at least.


class AuthorsFormats:
    def __init__(self, runs: Sequence[Run], ties: Ties) -> None:
        self._runs, self._ties = runs, ties
        self._sources = cache(self._find_sources)

    def for_run(self, number: int, quantity: Quantity) -> str | None:
        """Returns the commonest format in the run's series, or else that of what it is calculated from."""
        run, ties = self._runs[number], self._ties
        # Counts do not take the decimals of their average.
        line = ties.beside(number, without_statistics=run.is_whole and number not in ties.statistics)
        beside = [each for each in line if each.code]
        sources = beside or self._sources(number)
        counts = Counter[str]()
        for source in sources:
            counts[source.code or ""] += source.count
        if not counts or len({parts_of(code).unit for code in counts} - {""}) > 1:
            return None
        code = counts.most_common(1)[0][0]
        parts = parts_of(code)
        if not parts.is_faithful or parts.unit in (DATE, DURATION):
            return None
        if (parts.unit == PERCENT) != (quantity.kind == "percent"):
            return None
        is_coarse = parts.places < (quantity.places or 0) and run.typical * 10**parts.places < _FEWEST_DIGITS
        if is_coarse and (number in ties.statistics or not beside):
            return None
        if not parts.unit and _looks_the_same(run, code, quantity):
            return None
        is_a_stray = bool(beside) and counts.total() < len(run.series.figures) * _STRAY_SHARE
        if is_a_stray and run.is_whole and not (parts.unit or parts.places):
            return None
        if parts.unit in ("", PERCENT):
            return code
        is_proven = any(each.format and each.format.unit == parts.unit for each in self._sources(number))
        if not (is_proven or _continues(run, beside)) or _names_another_unit(run, code, sources):
            return None
        return code

    def _find_sources(self, node: int, depth: int = _DEEPEST) -> list[Run]:
        """Lists the formatted runs in whose unit a result is: those that it copies, adds up or averages."""
        if node < len(self._runs) and self._runs[node].code:
            return [self._runs[node]]
        step = self._ties.origin(node)
        if not step or not depth:
            return []
        operands = step.operands if step.does in _UNIT_KEEPING else self._price(step)
        found = (run for each in operands if each != node for run in self._sources(each, depth - 1))
        return list({run.code: run for run in found}.values())

    def _price(self, step: Step) -> list[int]:
        """A price times a number of pieces is in the price's currency. No other product inherits a unit."""
        is_of_two = (
            step.does is Does.MULTIPLY and len(step.operands) == 2 and max(step.operands) < len(self._runs)
        )
        if not is_of_two or step.divisors or step.constant != 1:
            return []
        prices = [each for each in step.operands if not self._runs[each].label.names_pieces]
        run = self._runs[prices[0]] if len(prices) == 1 else None
        return prices if run and run.format and len(run.format.unit) == len(currencies_of(run)) == 1 else []


def _looks_the_same(run: Run, code: str, quantity: Quantity) -> bool:
    """A small whole number needs no format for whole numbers."""
    is_small_and_whole = run.is_whole and quantity.decimals is None
    return is_small_and_whole and code in ("0", "#,##0") and run.largest < 1000


def _continues(run: Run, beside: Sequence[Run]) -> bool:
    """It goes on with a labelled line of figures that have a unit, and is of their size."""
    if not beside or run.typical > max(each.largest for each in beside) * _LIKE_SIZE:
        return False
    is_a_list = bool(run.frame.block.table and run.frame.block.table.is_list)
    are_most = sum(each.count for each in beside) * 2 >= len(run.series.figures)
    return run.label.names_money or run.label.names_a_unit or (is_a_list and are_most and run.label.has_words)


def _names_another_unit(run: Run, code: str, sources: Sequence[Run]) -> bool:
    if run.frame.mixes_units:
        return True
    if not run.label.names_a_unit or any(each.label is run.label for each in sources):
        return False
    return not run.label.currencies or not run.label.currencies <= label(parts_of(code).unit).currencies
