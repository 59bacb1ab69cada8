"""The format that a cell takes from the cells that it is calculated from, or from those beside it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ....core.arrays import Ints, Mask
from ....text.numbers import is_date, is_general
from ....xlsx.references.lookup import Formula, FormulaLookup, Reference
from ...understand.expressions import NUMBER, REFERENCE, Node, parse
from ...understand.quantities import UNIT_KEEPING, shows_percent
from .decimals import Figures

_DEEPEST = 4  # formulas that are followed back from a cell
_ONE_UNIT = 0.85  # the share of a line's formats that must name a unit for that to be the line's own
_LATEST_DATE = 100_000  # the year 2173
_PLAIN = re.compile(r"(#,##)?0(\.0+)?%?(_\);.*|;\[Red\]-.*)?|0\.00E\+00")
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_SIGNS = re.compile(r"[%$€£¥￥₹₩]|[^\W\d_]")
_SCALES = re.compile(r"[0#],+(?![0#,])")


class Inheritance:
    def __init__(self, formulas: FormulaLookup, planned: Callable[[Reference], str | None]) -> None:
        """`planned` gives the format that a cell is about to get, if any."""
        self._formulas, self._planned = formulas, planned

    def format_for(self, formula: Formula) -> str | None:
        """A currency, a unit or a date. Plain digits do not pass on, as a result needs its own decimals."""
        codes = self._formats(parse(formula.skeleton), formula, _DEEPEST)
        return next((code for code in codes if not _PLAIN.fullmatch(code)), None)

    def _formats(self, node: Node, formula: Formula, depth: int) -> Iterator[str]:
        """The formats of the cells in whose unit the result is."""
        if node.kind == REFERENCE:
            reference = formula.references[int(node.value)]
            code, source = self._formulas.first_cell(reference)
            if not is_general(code := self._planned(reference) or code):
                yield code
            elif source and depth:
                yield from self._formats(parse(source.skeleton), source, depth - 1)
            return
        firsts = (next(self._formats(operand, formula, depth), "") for operand in node.operands[:4])
        codes = [code for code in firsts if code]
        if dates := [code for code in codes if is_date(code)]:
            adds_days = node.kind in ("+", "-") and node.operands[1].kind == NUMBER
            yield from dates if adds_days or node.kind in ("MIN", "MAX") else ()
        elif node.kind in UNIT_KEEPING:
            yield from codes
        elif node.kind == "*":  # a price times a count, or an amount times a rate
            yield from (code for code in codes if not shows_percent(code))


def usual_format(codes: Sequence[str], counts: Ints) -> str | None:
    """Returns the commonest format, if nearly all are in its unit. `counts` has the cells of each style."""
    if not len(counts):
        return None
    usual = codes[int(counts.argmax())]
    alike = sum(
        counts[style] for style in np.flatnonzero(counts).tolist() if unit_of(codes[style]) == unit_of(usual)
    )
    return usual if alike >= counts.sum() * _ONE_UNIT else None


def unit_of(code: str) -> frozenset[str]:
    """The signs by which a format says what its number is, such as a currency or a percent sign."""
    return frozenset("d" if is_date(code) else _SIGNS.findall(code.partition(";")[0].replace("[$", "[")))


def shown_truly(code: str, figures: Figures) -> Mask:
    """Returns the values that the format would leave unscaled, whole if typed, and not shown as zero."""
    if is_date(code):
        return np.full(len(figures.sizes), not figures.typed.any() and figures.largest < _LATEST_DATE)
    digits = _LITERALS.sub("", code).partition(";")[0]
    is_scaled = shows_percent(code) != bool(figures.shift) or _SCALES.search(digits) or "/" in digits
    if is_scaled or not re.search("[0#]", digits):
        return np.zeros(len(figures.sizes), bool)
    decimals = len(re.findall("[0#?]", digits.partition(".")[2]))
    return ~((figures.shown_whole & (figures.places > decimals)) | figures.shown_as_zero(decimals))
