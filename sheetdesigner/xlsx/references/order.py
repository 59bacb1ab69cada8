"""Finds whether a formula's result depends on the order of the rows that it reads, or on its own row.

The lists here name what is known to be safe. Any other use of a range depends on its order.
"""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from .expression import (
    ADDITION,
    CALCULATIONS,
    CONCATENATION,
    GROUP,
    OMITTED,
    RANGE,
    Call,
    Node,
    Reference,
    TooComplexError,
    Word,
    parse_formula,
)
from .functions import RANGE_ARGUMENTS, TAKE_ARRAYS
from .names import RELATIVE_NAME, SPELLED_FORMULA
from .syntax import SLOT

_OPERATORS = frozenset({ADDITION, CONCATENATION, *CALCULATIONS})
_AGGREGATES = frozenset(
    """SUM COUNT COUNTA COUNTBLANK COUNTIF AVERAGE AVERAGEA MAX MAXA MIN MINA MEDIAN PRODUCT SUMSQ DEVSQ
    AVEDEV STDEV STDEVA STDEVP STDEVPA STDEV.S STDEV.P VAR VARA VARP VARPA VAR.S VAR.P GEOMEAN HARMEAN
    TRIMMEAN SKEW KURT LARGE SMALL RANK RANK.EQ RANK.AVG PERCENTILE PERCENTILE.INC PERCENTILE.EXC
    PERCENTRANK QUARTILE QUARTILE.INC QUARTILE.EXC AND OR ROWS COLUMNS""".split()
)
# These pair the cells of their ranges row by row, which a sort keeps if it moves them all.
_PAIRING = frozenset(
    """SUMIF SUMIFS AVERAGEIF AVERAGEIFS COUNTIFS MAXIFS MINIFS SUMPRODUCT CORREL PEARSON RSQ SLOPE
    INTERCEPT STEYX COVAR COVARIANCE.P COVARIANCE.S FORECAST FORECAST.LINEAR""".split()
)
# Given a range within an array formula, these give one result for each of its cells.
_CELL_BY_CELL = _OPERATORS | frozenset(
    """IF IFERROR IFNA NOT ABS INT ROUND SIGN SQRT EXP LN N VALUE TEXT LEN LEFT RIGHT MID TRIM UPPER LOWER
    EXACT FIND SEARCH YEAR MONTH DAY WEEKDAY DATE TODAY TRUE FALSE ISNUMBER ISTEXT ISBLANK ISERROR
    ISNA""".split()
)
_TESTS_OF_A_MATCH = frozenset({"ISNUMBER", "ISNA", "ISERROR"})
_REACHING = frozenset({RANGE, "OFFSET", "ANCHORARRAY", RELATIVE_NAME, SPELLED_FORMULA})
# The results of these depend on where their cell is, or on which rows a filter hides.
_PLACED = _REACHING | {"ROW", "CELL", "INDIRECT", "SINGLE", "SUBTOTAL", "AGGREGATE"}
_MOVABLE = (RANGE_ARGUMENTS.keys() | _OPERATORS | {GROUP, "LET"}) - _PLACED
_EXACT = (Word("0"), Word("FALSE"), Call("FALSE", [OMITTED]), OMITTED)


class Order(IntEnum):
    """What a sort does to the result of one reference."""

    REACHES = 0  # It leads to other cells than its own, whose order may matter.
    MATTERS = 1
    FREE_IN_AN_ARRAY = 2  # Outside an array formula it picks the cell in line with the formula.
    FREE_IF_UNIQUE = 3  # Its first column is searched, and the first match is taken.
    FREE = 4


class Reading(NamedTuple):
    """How a formula reads one of its references."""

    order: Order = Order.MATTERS
    is_whole: bool = False  # The function takes the range whole, and picks no cell in line with the formula.
    group: int = 0  # References whose cells are paired row by row share a number above 0.


class Readings(NamedTuple):
    references: list[Reading]
    is_movable: bool  # In another row, with its references to its own row, it gives the same result.


@lru_cache(maxsize=4096)
def readings_of(skeleton: str, bare: Order = Order.MATTERS) -> Readings:
    """`bare` is the order of a reference that is the whole formula."""
    walker = _Walker(skeleton.count(SLOT))
    try:
        tree = parse_formula(skeleton)
        walker.visit(tree, Reading(bare if isinstance(tree, Reference) else Order.MATTERS))
    except (TooComplexError, RecursionError):
        return Readings([Reading(Order.REACHES)] * len(walker.readings), is_movable=False)
    readings = [
        each._replace(order=min(each.order, Order.MATTERS)) if each.group in walker.spoiled else each
        for each in walker.readings
    ]
    return Readings(readings, walker.is_movable)


class _Walker:
    def __init__(self, count: int) -> None:
        self.readings, self.is_movable = [Reading(Order.REACHES)] * count, True
        self.spoiled: set[int] = set()  # The groups that pair their ranges with something unknown.
        self._groups = 0

    def visit(self, node: Node, reading: Reading, in_array: bool = False) -> None:
        """`in_array` says that a function such as SUMPRODUCT calculates the node as an array."""
        if isinstance(node, Reference):
            self.readings[node.ordinal] = reading
        elif isinstance(node, Call):
            self.is_movable &= node.name in _MOVABLE
            if node.name in _REACHING or reading.order == Order.REACHES:
                self._visit_all(node.arguments, Reading(Order.REACHES))
            elif self._visit_lookup(node):
                pass
            elif node.name in _CELL_BY_CELL:
                order = reading.order if in_array else min(reading.order, Order.FREE_IN_AN_ARRAY)
                self._visit_all(node.arguments, Reading(order, in_array, reading.group), in_array)
            else:
                self._visit_function(node, reading)

    def _visit_all(self, nodes: list[Node], reading: Reading, in_array: bool = False) -> None:
        for node in nodes:
            self.visit(node, reading, in_array)

    def _visit_function(self, call: Call, outer: Reading) -> None:
        is_free, shared = call.name in _AGGREGATES | _PAIRING, self._new_group()
        if not is_free and outer.group:
            self.spoiled.add(outer.group)
        for place, argument in enumerate(call.arguments):
            is_whole = place in RANGE_ARGUMENTS.get(call.name, ())
            group = shared if call.name in _PAIRING else self._new_group()
            reading = Reading(Order.FREE, True, group) if is_free and is_whole else Reading(is_whole=is_whole)
            self.visit(argument, reading, call.name in TAKE_ARRAYS)

    def _visit_lookup(self, call: Call) -> bool:
        """Visits a search for an exact match, or returns False if the call is none."""
        group = self._new_group()
        keys, results = Reading(Order.FREE_IF_UNIQUE, True, group), Reading(Order.FREE, True, group)
        match call.name, call.arguments:
            case "VLOOKUP", [value, table, column, mode] if mode in _EXACT:
                ranges, values = [(table, keys)], [value, column]
            case "XLOOKUP", [value, searched, found, *rest] if all(each in _EXACT for each in rest[1:]):
                ranges, values = [(searched, keys), (found, results)], [value, *rest]
            case "INDEX", [found, Call("MATCH", [value, searched, mode]), *rest] if mode in _EXACT:
                ranges, values = [(searched, keys), (found, results)], [value, *rest]
            case name, [Call("MATCH", [value, searched, mode])] if (
                name in _TESTS_OF_A_MATCH and mode in _EXACT
            ):
                ranges, values = [(searched, results)], [value]
            case _:
                return False
        for node, reading in ranges:
            self.visit(node, reading if isinstance(node, Reference) else Reading())
        self._visit_all(values, Reading())
        if not all(isinstance(node, Reference) for node, _ in ranges):
            self.spoiled.add(group)
        return True

    def _new_group(self) -> int:
        self._groups += 1
        return self._groups
