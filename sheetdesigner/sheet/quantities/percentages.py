"""Proves which quantities are percentages. A missed one costs little, and a false one is the worst fault."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from functools import cache
from math import isclose

from ...text.format_parts import PERCENT
from .labels import Label
from .runs import Run
from .shares import Shares
from .steps import Does, Step
from .ties import LARGEST_FRACTION, Ties

_LARGEST_CALCULATED = 20  # A change may reach 2,000%, though it is typically a fraction.
_LARGEST_TYPICAL = 2
_MOST_ROUNDS = 4  # Each proof may give the next: a margin, the profit that it yields, that profit's margin.
_PERIODS_A_YEAR = 1, 2, 4, 12, 52, 360, 365


class Proof(Enum):
    FORMAT = auto()  # The author formatted it so.
    RATE = auto()  # It is the result of IRR or the like, or is written with a percent sign.
    CHANGE = auto()  # It is new / old - 1, or 1 - part / whole.
    OF_RATES = auto()  # It is a product of percentages, or one for a shorter period.
    PART = auto()  # It is a part or a difference over a like whole.
    GROWS = auto()  # It is used as 1 + x, or as the rate of PMT or NPV.
    RATIO = auto()  # It is one figure over a like one.
    COMPLEMENT = auto()  # It is used as 1 - x.
    FACTOR = auto()  # Multiplying by it leaves a quantity's dimension as it was.
    WHOLE = auto()  # Its parts add up to 1.
    QUOTIENT = auto()  # It is one figure over another.
    MULTIPLIES = auto()  # It multiplies money, without being divided by 100.
    VALUES = auto()  # Its values are the ratios of other figures.
    PASTED = auto()  # Its values are long fractions.


def _any_label(_: Label) -> bool:
    return True


# A weaker proof needs a label that points the same way.
_NEEDS: dict[Proof, Callable[[Label], bool]] = {
    **dict.fromkeys([Proof.RATE, Proof.CHANGE, Proof.OF_RATES, Proof.PART, Proof.GROWS], _any_label),
    **dict.fromkeys([Proof.RATIO, Proof.COMPLEMENT, Proof.FACTOR, Proof.WHOLE], _any_label),
    Proof.MULTIPLIES: lambda label: label.names_a_levy,
    Proof.VALUES: lambda label: label.names_a_levy or label.names_a_change,
    Proof.QUOTIENT: lambda label: label.names_a_share,
    Proof.PASTED: lambda label: label.names_a_share,
}


class Percentages:
    """`proofs` and `scaled` are by the nodes that they were found for, and hold for all that are alike."""

    def __init__(
        self, runs: Sequence[Run], steps: Sequence[Step], ties: Ties, markers: Collection[int]
    ) -> None:
        self._runs, self._ties, self._alike, self._markers = runs, ties, ties.alike, markers
        self.proofs: dict[int, set[Proof]] = defaultdict(set)
        self._scaled: set[int] = set()
        self._factors: set[int] = set()  # These are pure numbers such as 1 + x.
        self._proven: set[int] = set()
        self._shares = cache(Shares)
        for number, run in enumerate(runs):
            if number not in markers:
                self.proofs[number] |= self._own_proofs(run)
        products = [step for step in steps if step.does is Does.MULTIPLY]
        for step in steps:
            self._read_use(step)
        self._settle()
        for _ in range(_MOST_ROUNDS if products else 0):
            pure = {self._alike[node] for node in (*self._factors, *self._proven)}
            has_joined = any([self._read_product(step, pure) for step in products])  # noqa: C419
            proven = len(self._proven)
            self._settle()
            if not has_joined and len(self._proven) == proven:
                break

    def holds(self, node: int) -> bool:
        return self._alike[node] in self._proven

    def _own_proofs(self, run: Run) -> set[Proof]:
        if run.format:
            return {Proof.FORMAT} if run.format.unit == PERCENT else set()
        if run.is_whole or not _are_fractions(run):
            return set()
        found = {Proof.PASTED} if run.pasted * 2 > run.count else set()
        if run.lowest >= 0 and run.highest <= 1 and self._shares(run.frame).add_up_to_one(run):
            found.add(Proof.WHOLE)
        is_named = not run.is_calculated and any(each.suggests_a_rate for each in _labels(run))
        if is_named and self._shares(run.frame).are_ratios(run):
            found.add(Proof.VALUES)
        return found

    def _read_use(self, step: Step) -> None:
        if step.does is Does.RATE:
            self.proofs[step.result].add(Proof.RATE)
        if not step.operands or self._alike[step.result] == self._alike[operand := step.operands[0]]:
            return
        if step.does in (Does.GROW, Does.DISCOUNT):
            self.proofs[operand].add(Proof.GROWS)
        if step.does in (Does.GROW, Does.COMPLEMENT):
            self._factors.add(step.result)
        if step.does in (Does.CHANGE, Does.COMPLEMENT) and self._is_relative(operand, step.does):
            self.proofs[step.result].add(Proof.CHANGE)
        elif step.does is Does.COMPLEMENT:
            self._alike.join(step.result, operand)
            self.proofs[operand].add(Proof.COMPLEMENT)

    def _is_relative(self, node: int, does: Does) -> bool:
        """It is a quotient or a growth factor, or a power or a product of those."""
        step = self._ties.origin(node) if node >= len(self._runs) or does is Does.CHANGE else None
        if step and step.does is Does.SHIFT and step.operands and step.operands[0] >= len(self._runs):
            step = self._ties.origin(step.operands[0])
        if not step:
            return False
        grows = any(self._ties.does(each) is Does.GROW for each in (step.result, *step.operands))
        return grows or (step.does is Does.MULTIPLY and bool(step.divisors) and step.constant == 1)

    def _read_product(self, step: Step, pure: set[int]) -> bool:
        """Cancels what is alike above and below the line. Returns whether the result joined other nodes."""
        alike, proofs = self._alike, self.proofs[step.result]
        above, below = (
            [each for each in side if alike[each] not in pure] for side in (step.operands, step.divisors)
        )
        is_plain, is_scaled = isclose(step.constant, 1), isclose(step.constant, 100)
        if isclose(step.constant, 0.01):
            named = [each for each in above if self._says_percent(each)]
            self._scaled.update(named or above)
            proofs |= {Proof.RATE} if named == above and len(above) == 1 and not below else set()
        if is_scaled and (below or len(above) < len(step.operands)):
            self._scaled.add(step.result)
        if len(above) == len(below) == 1 and is_plain:
            proofs.add(self._of_quotient(above[0], below[0]))
        elif not (above or below):
            is_by_period = any(
                isclose(step.constant, n) or isclose(step.constant * n, 1) for n in _PERIODS_A_YEAR
            )
            if (
                is_by_period
                and any(map(self.holds, step.operands))
                and not any(map(self.holds, step.divisors))
            ):
                proofs.add(Proof.OF_RATES)
        elif len(above) == 1 and not below and is_plain:
            return alike.join(step.result, above[0])
        elif len(above) == 2 and not below and is_plain:
            for amount, factor in (above, above[::-1]):
                if alike[amount] == alike[step.result] != alike[factor]:
                    self.proofs[factor].add(Proof.FACTOR)
                elif self._is_an_amount_beside(amount, factor):
                    self.proofs[factor].add(Proof.MULTIPLIES)
        return False

    def _of_quotient(self, part: int, whole: int) -> Proof:
        does = self._ties.does
        are_counts = does(part) is does(whole) is Does.COUNT
        if not (are_counts or self._alike[part] == self._alike[whole]) or does(whole) is Does.DEVIATE:
            return Proof.QUOTIENT
        is_a_part = are_counts or does(whole) in (Does.SUM, Does.ADD) or does(part) in (Does.ADD, Does.SUM)
        return Proof.PART if is_a_part else Proof.RATIO

    def _is_an_amount_beside(self, amount: int, factor: int) -> bool:
        if self._says_percent(factor):
            return True
        return amount < len(self._runs) and any(each.names_money for each in _labels(self._runs[amount]))

    def _says_percent(self, node: int) -> bool:
        return node < len(self._runs) and any(each.says_percent for each in _labels(self._runs[node]))

    def _settle(self) -> None:
        """Weighs the proofs of each quantity against what rules a percentage out."""
        alike = self._alike
        proofs: dict[int, set[Proof]] = defaultdict(set)
        for node, own in self.proofs.items():
            if own:
                proofs[alike[node]] |= own
        members = defaultdict(list)
        for number, run in enumerate(self._runs):
            if alike[number] in proofs and number not in self._markers:
                members[alike[number]].append(run)
        scaled = {alike[node] for node in self._scaled}
        self._proven = {
            root
            for root, own in proofs.items()
            if Proof.FORMAT in own or (root not in scaled and _is_proven(own, members[root]))
        }


def _is_proven(proofs: set[Proof], runs: Sequence[Run]) -> bool:
    if not runs:  # It is a result within a formula.
        return any(_NEEDS[proof] is _any_label for proof in proofs)
    if any(run.format or not _are_fractions(run) for run in runs) or all(run.is_whole for run in runs):
        return False
    if any(run.label.rules_out_percent or _is_a_multiple(run) for run in runs):
        return False
    labels = {each for run in runs for each in _labels(run)}
    return any(any(map(_NEEDS[proof], labels)) for proof in proofs)


def _labels(run: Run) -> list[Label]:
    """A heading over a group of series speaks for them, unless their own names an amount or a unit."""
    if run.label.names_a_unit or run.label.suggests_a_rate:
        return [run.label]
    return [run.label, run.series.context]


def _are_fractions(run: Run) -> bool:
    is_a_result = run.is_calculated or run.pasted
    return (
        run.largest <= (_LARGEST_CALCULATED if is_a_result else LARGEST_FRACTION)
        and run.typical <= _LARGEST_TYPICAL
    )


def _is_a_multiple(run: Run) -> bool:
    return run.label.names_a_ratio and run.largest > 1
