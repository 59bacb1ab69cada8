"""What a formula says about its result: whether it is a percentage, and what it is added to."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import cache
from itertools import permutations

import numpy as np

from ...text.numbers import is_general
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array
from ...xlsx.references.lookup import Formula, Reference
from ...xlsx.references.syntax import SLOT
from ..content import Content
from . import words
from .expressions import NUMBER, REFERENCE, Node, parse, terms

_RATE_FUNCTIONS = set("IRR XIRR MIRR RATE RRI EFFECT NOMINAL YIELD PERCENTRANK PERCENTRANK.INC".split())
# Their results are in the unit of their arguments.
UNIT_KEEPING = set("+ - IF SUM SUBTOTAL AVERAGE MEDIAN MIN MAX STDEV STDEV.S STDEV.P CHOOSE".split())
_USED_AS_A_RATE = re.compile(
    rf"\(\s*1\s*[+-]\s*{SLOT}(?=\s*(?:\)|/\s*12\b))|\b(?:X?NPV|[IP]?PMT|PV|FV)\(\s*{SLOT}"
)
_USED_AS_SCALED = re.compile(rf"{SLOT}(?=\s*(?:/\s*100\b|%))")
_DEEPEST = 4  # formulas that are followed back from a cell


class Evidence(IntEnum):
    NONE = 0
    QUOTIENT = 1  # one quantity over another, which may be a price or a multiple as well as a share
    PERCENT = 2
    SCALED = 3  # a share times 100


def shows_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


class Quantities:
    def __init__(self, content: Content) -> None:
        self.content, self.name = content, content.sheet.name
        self.percentages: list[Area] = []  # the cells of this sheet that have been found to be so
        self._of_sales: set[tuple[int, ...]] = set()  # the rows and columns of cells that multiply sales
        self._use = cache(
            lambda pattern: Locator(content.formulas.filling(pattern).get(self.name, as_array([])))
        )

    def evidence(self, row: int, column: int) -> Evidence:
        """What the formula of a cell of this sheet says."""
        formula = self.content.formula(row, column)
        return self._of(parse(formula.skeleton), formula, _DEEPEST) if formula else Evidence.NONE

    def share_used_as_rate(self, rows: np.ndarray, columns: np.ndarray) -> float:
        """The share of these cells that a formula uses as in `1 + rate`, or takes that much of sales by."""
        if rows[0] == rows[-1] and any(
            row == rows[0] and column in columns for row, column in self._of_sales
        ):
            return 1
        return float((self._use(_USED_AS_A_RATE).find(rows, columns) >= 0).mean())

    def note_factors(self, row: int, column: int) -> None:
        """Money is multiplied by a rate and never by a price, so the factor of a row of sales is a rate."""
        formula = self.content.formula(row, column)
        tree = parse(formula.skeleton) if formula else None
        if not (formula and tree and tree.kind == "*" and len(formula.references) == len(tree.operands) == 2):
            return
        for sales, factor in permutations(formula.references):
            if sales.sheet == factor.sheet == self.name and sales.area.top != factor.area.top:
                labels = self.content.head(sales.area._replace(left=1, bottom=sales.area.top))
                if labels and labels[0].words and words.SALES.end(labels[0].words[0].text):
                    self._of_sales.add(factor.area[:2])

    def share_used_as_scaled(self, rows: np.ndarray, columns: np.ndarray) -> float:
        return float((self._use(_USED_AS_SCALED).find(rows, columns) >= 0).mean())

    def added(self, row: int, column: int) -> list[Area]:
        """The ranges of this sheet that a cell adds or subtracts, if it does nothing else."""
        formula = self.content.formula(row, column)
        slots = terms(parse(formula.skeleton)) if formula else None
        references = [formula.references[slot] for slot in slots or () if formula]
        return [area for sheet, area in references if sheet == self.name]

    def _of(self, node: Node, formula: Formula, depth: int) -> Evidence:
        if node.kind == REFERENCE:
            return self._of_reference(formula.references[int(node.value)], depth)
        if node.kind in _RATE_FUNCTIONS or node.kind == "%" or _is_a_change(node):
            return Evidence.PERCENT
        operands = [self._of(each, formula, depth) for each in node.operands[:4] if each.kind != NUMBER]
        if not operands:
            return Evidence.NONE
        if node.kind == "*" and any(each.is_number(100) for each in node.operands):
            return Evidence.SCALED if operands[0] else Evidence.NONE
        if node.kind == "*":
            return min(operands)
        if node.kind == "/":
            return self._of_quotient(node, formula, operands, depth)
        if node.kind == "+" and any(
            each.is_number(1) for each in node.operands
        ):  # a factor, unless it is a margin
            return Evidence.QUOTIENT if operands[0] else Evidence.NONE
        return max(operands) if node.kind in UNIT_KEEPING else Evidence.NONE

    def _of_reference(self, reference: Reference, depth: int) -> Evidence:
        cell = Reference(reference.sheet, Area.cell(*reference.area[:2]))
        code, source = self.content.formulas.first_cell(cell)
        if cell.sheet == self.name and any(area.holds(cell.area) for area in self.percentages):
            return Evidence.PERCENT
        if not is_general(code) and (cell.sheet == self.name or not source):
            return Evidence.PERCENT if shows_percent(code) else Evidence.NONE
        return self._of(parse(source.skeleton), source, depth - 1) if source and depth else Evidence.NONE

    def _of_quotient(self, node: Node, formula: Formula, operands: list[Evidence], depth: int) -> Evidence:
        over, under = node.operands
        if under.kind == NUMBER:
            return Evidence.PERCENT if under.value == 100 and not operands[0] else operands[0]
        if over.kind == NUMBER:
            return Evidence.NONE
        if any(each.is_number(100) for each in over.operands) and over.kind == "*":
            return Evidence.SCALED
        if operands[-1] >= Evidence.PERCENT:  # a value capitalised at a rate
            return Evidence.NONE
        parts, wholes = (self._ingredients(each, formula, _DEEPEST) for each in (over, under))
        alike = any(a.sheet == b.sheet and a.area.meets(b.area) for a in parts for b in wholes)
        counted = over.kind.startswith(("COUNTIF", "SUMIF")) and under.kind[:3] == over.kind[:3]
        return Evidence.PERCENT if alike or counted else Evidence.QUOTIENT

    def _ingredients(self, node: Node, formula: Formula, depth: int) -> list[Reference]:
        """The ranges that are added up in it, and those that they add up in turn: all are of one unit."""
        found = [formula.references[slot] for slot in terms(node) or ()]
        for reference in found[:6] if depth else ():
            if source := self.content.formulas.first_cell(reference)[1]:
                found += self._ingredients(parse(source.skeleton), source, depth - 1)[:12]
        return found


def _is_a_change(node: Node) -> bool:
    """It is `new / old - 1`, its compound form, or `1 - part / whole`."""
    if node.kind != "-":
        return False
    left, right = node.operands
    other = left if right.is_number(1) else right if left.is_number(1) else None
    return other is not None and other.kind in ("/", "^", "POWER")
