"""Breaks formulas into steps, each of which says how one result comes from a few others.

A node is the number of a run, or a higher one for a result within a formula.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...xlsx.address import Area
from ...xlsx.references import expression
from ...xlsx.references.expression import Call, Node, Word
from ...xlsx.references.lookup import Formula, Reference
from ...xlsx.references.outline import function_of, outline_of
from .runs import Run


class Does(Enum):
    COPY = auto()  # The result is one of the operands: a link, a choice, a lookup, a minimum.
    SHIFT = auto()  # It adds a constant to one operand.
    ADD = auto()
    SUBTRACT = auto()  # It subtracts some of the operands, and adds the rest.
    SUM = auto()  # It adds up ranges.
    AVERAGE = auto()
    DEVIATE = auto()  # It measures their spread.
    MULTIPLY = auto()  # It multiplies the operands and the constant, and divides by the divisors.
    GROW = auto()  # It is 1 + x, or a power of that.
    COMPLEMENT = auto()  # It is 1 - x.
    CHANGE = auto()  # It is x - 1.
    COUNT = auto()
    DATE = auto()
    YEAR = auto()
    RATE = auto()  # The result is a rate, as that of IRR is.
    DISCOUNT = auto()  # The first operand is a rate and the result is money, as in PMT.
    CALCULATE = auto()  # The result is some other measure of the operands.


class Step(NamedTuple):
    does: Does
    result: int
    operands: tuple[int, ...] = ()
    divisors: tuple[int, ...] = ()
    constant: float = 1


def _each(does: Does, names: str) -> dict[str, Does]:
    return dict.fromkeys(names.split(), does)


# These take the figures of all their arguments.
_AGGREGATES = {
    **_each(Does.SUM, "SUM"),
    **_each(Does.COPY, "MIN MAX MODE MODE.SNGL INT TRUNC"),
    **_each(Does.AVERAGE, "AVERAGE AVERAGEA MEDIAN GEOMEAN"),
    **_each(Does.DEVIATE, "STDEV STDEVP STDEV.S STDEV.P STDEVA AVEDEV"),
    **_each(
        Does.CALCULATE, "SQRT LN LOG LOG10 EXP VAR VARP VAR.S VAR.P SUMSQ SLOPE INTERCEPT FORECAST TREND"
    ),
}
# These take the figures of one argument, or of some of its cells.
_SELECTIONS = {
    **dict.fromkeys(["INDEX", "LARGE", "SMALL", "MAXIFS", "MINIFS", "CEILING", "FLOOR"], (Does.COPY, 0)),
    **dict.fromkeys(["QUARTILE", "QUARTILE.INC", "PERCENTILE", "PERCENTILE.INC"], (Does.AVERAGE, 0)),
    **{"XLOOKUP": (Does.COPY, 2), "LOOKUP": (Does.COPY, -1), "MOD": (Does.SHIFT, 0)},
    **{"SUMIF": (Does.SUM, 2), "SUMIFS": (Does.SUM, 0)},
    **{"AVERAGEIF": (Does.AVERAGE, 2), "AVERAGEIFS": (Does.AVERAGE, 0)},
}
# The kind of their results does not depend on their arguments.
_SOURCES = {
    **_each(
        Does.COUNT, "COUNT COUNTA COUNTIF COUNTIFS COUNTBLANK ROWS RANK RANK.EQ DATEDIF DAYS NETWORKDAYS"
    ),
    **_each(Does.DATE, "DATE TODAY EDATE EOMONTH WORKDAY WORKDAY.INTL DATEVALUE"),
    **_each(Does.YEAR, "YEAR"),
    **_each(Does.RATE, "IRR XIRR MIRR RATE RRI EFFECT NOMINAL YIELD PERCENTRANK PERCENTRANK.INC"),
}
_DISCOUNTING = frozenset("NPV XNPV PMT IPMT PPMT PV FV CUMIPMT CUMPRINC".split())
_SUBTOTALS = {1: "AVERAGE", 2: "COUNT", 3: "COUNTA", 4: "MAX", 5: "MIN", 7: "STDEV", 8: "STDEVP", 9: "SUM"}


class Steps:
    """Reads the formulas of all runs. `runs_in` lists the runs that a reference reads."""

    def __init__(self, runs: Sequence[Run], runs_in: Callable[[Reference], Sequence[int]]) -> None:
        self._runs, self._runs_in = runs, runs_in
        self.nodes = len(runs)
        self.steps: list[Step] = []
        self._results: dict[Step, int] = {}
        self._references: Sequence[Reference] = ()
        for number, run in enumerate(runs):
            results = dict.fromkeys(map(self._read, run.formulas))
            self.steps += [Step(Does.COPY, number, (each,)) for each in results if each is not None]

    def _read(self, formula: Formula) -> int | None:
        self._references = formula.references
        return self._node(outline_of(formula.skeleton))

    def _step(
        self,
        does: Does,
        operands: Sequence[int | None] = (),
        divisors: Sequence[int] = (),
        constant: float = 1,
    ) -> int:
        """Returns the node of the step's result. The same step always has the same one."""
        known = tuple(each for each in operands if each is not None)
        step = Step(does, -1, known, tuple(divisors), constant)
        if step not in self._results or not (known or divisors):
            self._results[step] = result = self._unknown()
            self.steps.append(step._replace(result=result))
        return self._results[step]

    def _unknown(self) -> int:
        self.nodes += 1
        return self.nodes - 1

    def _node(self, node: Node) -> int | None:
        """Returns None for a constant, a text or an empty cell."""
        if isinstance(node, expression.Reference):
            return self._one_of(self._references[node.ordinal])
        return self._call(node) if isinstance(node, Call) else None

    def _one_of(self, reference: Reference) -> int | None:
        """A cell that is picked from several series may be of any of their kinds."""
        runs = self._figures_in(reference)
        if len(runs) <= 1:
            return runs[0] if runs else None
        is_one_series = len({self._runs[run].series for run in runs}) == 1
        return max(runs, key=lambda run: self._runs[run].count) if is_one_series else self._unknown()

    def _figures_in(self, reference: Reference) -> Sequence[int]:
        """A range that takes in its heading, as B:B does, is not meant to add it."""
        runs = self._runs_in(reference)
        return [run for run in runs if self._runs[run].series.along != "heading"] if len(runs) > 1 else runs

    def _all_of(self, arguments: Sequence[Node]) -> list[int | None]:
        found: list[int | None] = []
        for each in arguments:
            if isinstance(each, expression.Reference):
                found += self._figures_in(self._references[each.ordinal])
            else:
                found.append(self._node(each))
        return found

    def _call(self, call: Call) -> int | None:
        name, arguments = call.name, call.arguments
        if name == "SUBTOTAL" and (number := _number(arguments[0])):
            name, arguments = _SUBTOTALS.get(int(number) % 100, ""), arguments[1:]
        if name == expression.ADDITION:
            return self._addition(arguments)
        if name in (expression.MULTIPLICATION, expression.PERCENT, "PRODUCT", "SUMPRODUCT"):
            return self._product(call)
        if name == expression.NEGATION:
            return self._node(arguments[0])
        if name in (expression.POWER, "POWER"):
            return self._power(arguments)
        if name in _AGGREGATES:
            return self._step(_AGGREGATES[name], self._all_of(arguments))
        if name in _SELECTIONS:
            does, place = _SELECTIONS[name]
            return self._step(does, [self._node(arguments[place if place < len(arguments) else 0])])
        if name in _SOURCES:
            return self._step(_SOURCES[name])
        if name in _DISCOUNTING:
            rate = self._node(arguments[0])
            return self._step(Does.DISCOUNT, [rate])
        if name in ("IF", "CHOOSE", "IFS"):
            return self._choice(arguments, conditions=slice(0, None, 2) if name == "IFS" else slice(0, 1))
        if name in ("VLOOKUP", "HLOOKUP") and len(arguments) > 2:
            return self._lookup(name, arguments[1], _number(arguments[2]))
        return self._unknown()

    def _choice(self, arguments: Sequence[Node], conditions: slice) -> int | None:
        tests = arguments[conditions]
        for test in (each for each in tests if isinstance(each, Call) and each.name == expression.COMPARISON):
            self._step(Does.COPY, [self._node(side) for side in test.arguments])
        branches = [self._node(each) for each in arguments if not any(each is test for test in tests)]
        return self._step(Does.COPY, branches)

    def _lookup(self, name: str, table: Node, place: float | None) -> int | None:
        if not (isinstance(table, expression.Reference) and place and 0 < place < 20_000):
            return self._unknown()
        sheet, area = self._references[table.ordinal]
        column, row = area.left + int(place) - 1, area.top + int(place) - 1
        line = (
            Area(area.top, column, area.bottom, column)
            if name == "VLOOKUP"
            else Area(row, area.left, row, area.right)
        )
        return self._one_of(Reference(sheet, line))

    def _addition(self, terms: Sequence[Node]) -> int | None:
        constants = [number for term in terms if (number := _number(term)) is not None]
        others = [term for term in terms if _number(term) is None]
        operands = [self._node(term) for term in others]
        if constants in ([1], [-1]) and len(others) == 1 and operands[0] is not None:
            is_subtracted = function_of(others[0]) == expression.NEGATION
            does = Does.CHANGE if constants == [-1] else Does.COMPLEMENT if is_subtracted else Does.GROW
            return self._step(does, operands)
        if constants == [1] and len(others) > 1 and _number(terms[0]) == 1:
            return self._step(Does.GROW, [self._step(Does.ADD, operands)])
        subtracts = any(function_of(term) == expression.NEGATION for term in others)
        return self._step(
            Does.SHIFT if len(others) == 1 else Does.SUBTRACT if subtracts else Does.ADD, operands
        )

    def _power(self, arguments: Sequence[Node]) -> int:
        """A root of a ratio or a power of a growth factor is still a pure number, as its base is."""
        base = self._node(arguments[0])
        is_pure = function_of(arguments[0]) in (expression.ADDITION, expression.MULTIPLICATION)
        is_a_square = _number(arguments[-1]) in (2, 3, 0.5)
        return self._step(Does.SHIFT if is_pure and not is_a_square else Does.CALCULATE, [base])

    def _product(self, call: Call) -> int | None:
        operands: list[int] = []
        divisors: list[int] = []
        constant = 1.0

        def gather(node: Node, is_divisor: bool) -> None:
            nonlocal constant
            name = function_of(node)
            if (number := _number(node)) is not None:
                constant *= abs(number or 1) ** (-1 if is_divisor else 1)
            elif isinstance(node, Call) and (node is call or name in _FACTORS):
                constant *= (0.01 if name == expression.PERCENT else 1) ** (-1 if is_divisor else 1)
                for argument in node.arguments:
                    gather(argument, is_divisor != (name == expression.INVERSE))
            elif name != expression.COMPARISON:
                found = self._node(node)
                (divisors if is_divisor else operands).append(self._unknown() if found is None else found)

        gather(call, False)
        if call.name == expression.PERCENT and not operands:
            return self._step(Does.RATE)
        if call.name == "SUMPRODUCT" and len(operands) < 2 and not divisors:
            return self._step(Does.SUM if operands else Does.COUNT, operands)
        return self._step(Does.MULTIPLY, operands, divisors, constant)


_FACTORS = expression.MULTIPLICATION, expression.INVERSE, expression.NEGATION, expression.PERCENT


def _number(node: Node) -> float | None:
    """Returns the value of a constant such as 12 or -1."""
    match node:
        case Word():
            return node.number
        case Call(expression.NEGATION, [Word() as word]) if word.number is not None:
            return -word.number
    return None
