"""Finds the quantities that are money, which shows its cents and is multiplied by rates."""

from __future__ import annotations

from collections.abc import Sequence

from .labels import label
from .runs import Run
from .steps import Does, Step
from .ties import Ties


def find_money(runs: Sequence[Run], steps: Sequence[Step], ties: Ties) -> set[int]:
    """Returns the groups of like nodes that are named or formatted as money, or are multiples of it."""
    alike = ties.alike
    money = {alike[number] for number, run in enumerate(runs) if _is_money(run)}
    for step in steps:
        is_of_money = step.does is Does.MULTIPLY and any(alike[each] in money for each in step.operands)
        is_a_ratio = any(alike[each] in money for each in step.divisors)
        if step.does is Does.DISCOUNT or (is_of_money and not is_a_ratio):
            money.add(alike[step.result])
    return money


def currencies_of(run: Run) -> frozenset[str]:
    """Returns the signs of the currencies that the run's format shows."""
    return label(run.format.unit).currencies if run.format and run.format.unit else frozenset()


def _is_money(run: Run) -> bool:
    is_a_rate = run.label.suggests_a_rate and run.largest < 1
    return bool(currencies_of(run)) or (run.label.names_money and not is_a_rate)
