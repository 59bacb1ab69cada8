"""Proves which quantities are percentages. A missed one costs little, and a false one is the worst fault."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cache
from math import isclose, prod

from ...core.arrays import median
from ...text.format_parts import PERCENT
from .frames import Frame
from .labels import Label
from .money import find_money
from .runs import Run
from .shares import Shares
from .steps import Does, Step
from .ties import LARGEST_FRACTION, SAME, Ties

_LARGEST_CALCULATED = 20  # A change may reach 2,000%, though it is typically a fraction.
_LARGEST_TYPICAL = 2
_TELLING_SHARE = 1 / 3  # If fewer of a quantity's labels name a unit, those are the names of its items.
_LONG, _SAMPLED = 6, 200  # Nobody types a share with so many digits.
_MOST_ROUNDS = 4  # Each proof may give the next: a margin, the profit that it yields, that profit's margin.
_PERIODS_A_YEAR = 1, 2, 4, 12, 52, 360, 365


class Proof(Enum):
    NONE = auto()
    FORMAT = auto()  # The author formatted it so.
    RATE = auto()  # It is the result of IRR or the like, or is written with a percent sign.
    CHANGE = auto()  # It is new / old - 1, or 1 - part / whole.
    OF_RATES = auto()  # It is a product of percentages, or one for a shorter period.
    PART = auto()  # It is a part or a difference over a like whole.
    GROWS = auto()  # It is used in the factor 1 + x, or as the rate of PMT or NPV.
    RATIO = auto()  # It is one figure over a like one.
    COMPLEMENT = auto()  # It is used as 1 - x, or as a 1 + x that multiplies nothing.
    FACTOR = auto()  # Multiplying by it leaves a quantity's dimension as it was.
    WHOLE = auto()  # Its parts add up to 1.
    SHORT_PARTS = auto()  # Two values, or some prices, add up to 1, which may be chance.
    QUOTIENT = auto()  # It is one figure over another.
    OF_MONEY = auto()  # It multiplies money, without being divided by 100.
    MULTIPLIES = auto()  # It multiplies something else so.
    VALUES = auto()  # Its values are the ratios of other figures.
    PASTED = auto()  # Its values are long fractions.


class Needs(Enum):
    NOTHING = auto()
    RATE_OR_MONEY = auto()  # A label suggests a rate, or the figures that it works on are money.
    LEVY = auto()  # A label names a tax, a discount or the like.
    SHARE = auto()  # A label can only mean a share.


# Scientists also divide like by like and multiply by fractions, and read the results as plain numbers. So a
# weaker proof needs something that points the same way.
_NEEDS = {
    **dict.fromkeys(
        [Proof.RATE, Proof.CHANGE, Proof.OF_RATES, Proof.PART, Proof.GROWS, Proof.WHOLE], Needs.NOTHING
    ),
    **dict.fromkeys([Proof.RATIO, Proof.COMPLEMENT, Proof.FACTOR, Proof.SHORT_PARTS], Needs.RATE_OR_MONEY),
    **dict.fromkeys([Proof.OF_MONEY, Proof.VALUES], Needs.LEVY),
    **dict.fromkeys([Proof.MULTIPLIES, Proof.QUOTIENT, Proof.PASTED], Needs.SHARE),
}


class Percentages:
    """`proofs` go by the nodes that they were found for, and hold for all nodes that are alike."""

    def __init__(
        self, runs: Sequence[Run], steps: Sequence[Step], ties: Ties, markers: Collection[int]
    ) -> None:
        self._runs, self._ties, self._alike, self._markers = runs, ties, ties.alike, markers
        self.proofs: dict[int, set[Proof]] = defaultdict(set)
        self._scaled: set[int] = set()
        self._prices: set[int] = set()  # These turn one unit or currency into another.
        self._factors: set[int] = set()  # These are pure numbers such as 1 + x.
        self._complements: set[int] = set()  # Those of them that are 1 - x may be percentages too.
        self._proven: set[int] = set()
        money = find_money(runs, steps, ties)
        self._money = {node for node in range(ties.nodes) if self._alike[node] in money}
        self._on_money: set[int] = set()  # These are ratios of money, or factors of it.
        self._shares = cache(Shares)
        self._first_parts: dict[tuple[Frame, int], int] = {}
        # Beside 57.8 under a percent sign, 0.25 under another is in percent too.
        self._in_percent = {
            run.frame
            for run in runs
            if run.typical > _LARGEST_TYPICAL
            and not run.is_calculated
            and any(each.says_percent for each in _labels(run))
        }
        for number, run in enumerate(runs):
            if number not in markers:
                self.proofs[number] |= self._own_proofs(number, run)
        products = [step for step in steps if step.does is Does.MULTIPLY]
        used = (node for step in steps if step.does not in SAME for node in (*step.operands, *step.divisors))
        shifted = (step.result for step in steps if step.does is Does.SHIFT)  # A power is read as a shift.
        self._in_use = {self._alike[node] for node in (*used, *shifted)}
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
        self._scaled_groups = {self._alike[node] for node in self._scaled}

    def holds(self, node: int) -> bool:
        return self._alike[node] in self._proven

    def are_divided_by_100(self, node: int) -> bool:
        return self._alike[node] in self._scaled_groups

    def _own_proofs(self, number: int, run: Run) -> set[Proof]:
        if run.format:
            return {Proof.FORMAT} if run.format.unit == PERCENT else set()
        if run.is_whole or not _are_fractions(run):
            return set()
        found, shares = set(), self._shares(run.frame)
        if run.lowest >= 0 and run.highest <= 1 and (whole := shares.whole_of(run)):
            is_telling = run.pasted or (
                shares.parts_in(whole) > 2 and (run.is_calculated or not run.label.names_money)
            )
            found.add(Proof.WHOLE if is_telling else Proof.SHORT_PARTS)
            self._alike.join(self._first_parts.setdefault((run.frame, whole), number), number)
        labels = _labels(run)
        if (
            run.is_calculated
            or not any(each.suggests_a_rate for each in labels)
            or run.frame in self._in_percent
        ):
            return found
        is_long = median(run.frame.digits.significant[run.figures[:_SAMPLED]]) >= _LONG
        if is_long and not any(each.is_in_percent for each in labels):
            found.add(Proof.PASTED)
        return found | {Proof.VALUES} if shares.are_ratios(run) else found

    def _read_use(self, step: Step) -> None:
        if step.does is Does.RATE:
            self.proofs[step.result].add(Proof.RATE)
        if not step.operands or self._alike[step.result] == self._alike[operand := step.operands[0]]:
            return
        if step.does in (Does.GROW, Does.DISCOUNT):
            is_idle = step.does is Does.GROW and self._alike[step.result] not in self._in_use
            self.proofs[self._for_a_year(operand)].add(Proof.COMPLEMENT if is_idle else Proof.GROWS)
        if step.does in (Does.GROW, Does.COMPLEMENT):
            self._factors.add(step.result)
        if step.does is Does.COMPLEMENT:
            self._complements.add(step.result)
        if step.does in (Does.CHANGE, Does.COMPLEMENT) and self._is_relative(operand, step.does):
            self.proofs[step.result].add(Proof.CHANGE)
        elif step.does is Does.COMPLEMENT:
            self._alike.join(step.result, operand)
            self.proofs[operand].add(Proof.COMPLEMENT)

    def _for_a_year(self, node: int) -> int:
        """Returns the rate within `rate / 12` or `rate / periods`, or else the node itself."""
        step = self._ties.origin(node) if node >= len(self._runs) else None
        if not step or step.does is not Does.MULTIPLY or len(step.operands) != 1:
            return node
        divisors = [self._runs[each].largest if each < len(self._runs) else 0 for each in step.divisors]
        return step.operands[0] if _is_by_period(prod(divisors) / step.constant) else node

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
        if any(each in self._money for each in above):  # It is `price * (1 - x)` or the like.
            self._on_money.update(each for each in step.operands if each in self._factors)
        is_plain, is_scaled = isclose(step.constant, 1), isclose(step.constant, 100)
        if isclose(step.constant, 0.01):
            named = [each for each in above if self._says_percent(each)]
            self._scaled.update(named or above)
            proofs |= {Proof.RATE} if named == above and len(above) == 1 and not below else set()
        if is_scaled and (below or len(above) < len(step.operands)):
            self._scaled.add(step.result)
        if len(above) == len(below) == 1 and is_plain:
            # A share of some other pure number, as in a weighted index, is no share itself.
            is_weighted = not all(self.holds(each) for each in step.operands if each not in above)
            proof = Proof.QUOTIENT if is_weighted else self._of_quotient(above[0], below[0], step.result)
            proofs |= {proof} - {Proof.NONE}
        elif not (above or below):
            has_a_rate = any(map(self.holds, step.operands)) and not any(map(self.holds, step.divisors))
            if has_a_rate and _is_by_period(step.constant):
                proofs.add(Proof.OF_RATES)
            elif (step.operands or step.divisors) and is_plain:
                self._factors.add(step.result)  # It is a discount factor or the like.
        elif len(above) == 1 and not below:
            if is_plain:
                return alike.join(step.result, above[0])
            if step.constant < 0.1 and not self._says_percent(above[0]):  # The whole is written as a number.
                proofs.add(Proof.QUOTIENT)
        if len(above) > 1 and not is_scaled and not isclose(step.constant, 0.01):
            for factor in above:
                self._read_factor(factor, [each for each in above if each != factor], step)
        return False

    def _read_factor(self, factor: int, others: Sequence[int], step: Step) -> None:
        alike = self._alike
        is_of_money = any(each in self._money for each in others)
        self.proofs[factor].add(Proof.OF_MONEY if is_of_money else Proof.MULTIPLIES)
        is_alone = len(others) == 1 and not step.divisors and step.constant == 1
        if is_alone and not self._says_percent(factor) and self._converts(factor, others[0], step.result):
            self._prices.add(factor)
        if is_alone and alike[others[0]] == alike[step.result] != alike[factor]:
            self.proofs[factor].add(Proof.FACTOR)
            self._on_money.update([factor] * is_of_money)

    def _converts(self, factor: int, other: int, result: int) -> bool:
        """Returns whether the factor turns litres or pieces into money, or one currency into another."""
        if max(factor, other) >= len(self._runs):
            return False
        if other in self._money:
            return self._runs[factor].label.names_a_conversion
        name = self._runs[other].label
        gives_money = result in self._money or self._runs[factor].label.is_taken_of_money
        return gives_money and (name.names_a_measurement or name.names_a_count)

    def _of_quotient(self, part: int, whole: int, result: int) -> Proof:
        does = self._ties.does
        if does(whole) is Does.DEVIATE or (does(whole) is Does.SUBTRACT and whole >= len(self._runs)):
            return Proof.QUOTIENT  # It is a standard score, or a place within a range.
        if part in self._money and whole in self._money:
            self._on_money.add(result)
        if does(part) is does(whole) is Does.COUNT:
            return Proof.PART
        if self._alike[part] != self._alike[whole]:
            return self._of_named_quotient(part, whole)
        is_a_part = does(whole) in (Does.SUM, Does.ADD) or does(part) in (Does.SUBTRACT, Does.SUM)
        return Proof.PART if is_a_part else Proof.RATIO

    def _of_named_quotient(self, part: int, whole: int) -> Proof:
        """No formula shows the two to be alike, but labels may: money over money, or some of a total."""
        if max(part, whole) >= len(self._runs):
            return Proof.QUOTIENT
        some, total = self._runs[part], self._runs[whole]
        if some.label.says_percent or (total.label.names_a_span and not some.label.names_a_span):
            return Proof.NONE  # It is an average of percentages, or so much a day.
        if total.label.names_a_count and (some.label.names_money or not some.is_whole):
            return Proof.NONE  # It is so much a head.
        if total.label.names_a_target and not (some.label.names_a_unit or total.label.names_a_unit):
            return Proof.PART
        if (
            some.label.names_a_unit
            or total.label.names_a_unit
            or some.label.names_money != total.label.names_money
        ):
            return Proof.QUOTIENT
        if some.is_whole and total.is_whole and total.label.names_a_total and not some.label.names_a_total:
            if some.largest > total.largest:
                return Proof.QUOTIENT
            # Goals are no part of "Total games", and nothing but a label tells them from wins.
            return Proof.PART if total.label.is_a_bare_total else Proof.RATIO
        are_counts = some.label.names_a_count and total.label.names_a_count
        is_a_price = any(each.label.names_a_price for each in (some, total))
        return Proof.RATIO if are_counts or (some.label.names_money and not is_a_price) else Proof.QUOTIENT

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
        ruled_out = *self._scaled, *self._prices, *self._factors
        plain = {alike[node] for node in ruled_out if node not in self._complements}
        on_money = {alike[node] for node in self._on_money}
        self._proven = {
            root
            for root, own in proofs.items()
            if Proof.FORMAT in own or (root not in plain and _is_proven(own, members[root], root in on_money))
        }


def _is_proven(proofs: set[Proof], runs: Sequence[Run], is_on_money: bool) -> bool:
    needs = {_NEEDS[proof] for proof in proofs}
    if not runs:  # It is a result within a formula.
        return Needs.NOTHING in needs
    if any(run.format or not _are_fractions(run) for run in runs):
        return False
    against = {run.label for run in runs if run.label.rules_out_percent or _is_a_multiple(run)}
    if len(against) >= len({run.label for run in runs}) * _TELLING_SHARE:
        return False
    labels = {each for run in runs for each in _labels(run)}
    is_a_share = any(each.names_a_share for each in labels)
    if all(run.is_whole for run in runs):
        return is_a_share and all(run.is_calculated and run.largest <= 1 for run in runs)
    if is_a_share:
        return True
    if Needs.LEVY in needs and any(each.names_a_levy or each.names_a_change for each in labels):
        return True
    if all(run.label.names_an_average for run in runs):
        return not proofs.isdisjoint({Proof.CHANGE, Proof.RATE, Proof.OF_RATES, Proof.GROWS})
    if any(each.suggests_a_rate for each in labels):
        return bool(needs & {Needs.NOTHING, Needs.RATE_OR_MONEY})
    if max(run.largest for run in runs) > 1:
        return not proofs.isdisjoint({Proof.CHANGE, Proof.PART, Proof.RATE, Proof.OF_RATES})
    return Needs.NOTHING in needs or (is_on_money and Needs.RATE_OR_MONEY in needs)


def _is_by_period(factor: float) -> bool:
    return any(isclose(factor, periods) or isclose(factor * periods, 1) for periods in _PERIODS_A_YEAR)


def _labels(run: Run) -> list[Label]:
    """A heading over a group of series speaks for them, unless their own names an amount or a unit."""
    if run.label.names_a_unit or run.label.suggests_a_rate:
        return [run.label]
    frame = run.frame
    is_of_one_measure = frame.caption.names_a_share and run.largest <= 1 and not run.label.names_an_amount
    return [run.label, run.series.context, *[frame.caption] * (is_of_one_measure and frame.is_a_cross_table)]


def _are_fractions(run: Run) -> bool:
    if run.is_calculated and run.label.says_percent:
        return run.largest <= _LARGEST_CALCULATED
    largest = _LARGEST_CALCULATED if run.is_calculated or run.pasted else LARGEST_FRACTION
    return run.largest <= largest and run.typical <= _LARGEST_TYPICAL


def _is_a_multiple(run: Run) -> bool:
    return (run.label.names_a_ratio or run.label.names_a_price) and run.largest > 1
