"""Tells which cells are read in a way that their type or their text could matter to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from ...core.arrays import Ints, Mask, among, groups
from ..address import WHOLE_SHEET
from ..areas import as_array
from .expression import (
    ADDITION,
    INVERSE,
    MULTIPLICATION,
    NEGATION,
    POWER,
    Call,
    Node,
    Reference,
    TooComplexError,
    parse_formula,
)
from .index import SEVERAL, Entries
from .lookup import FormulaLookup
from .places import Role

Arguments = Callable[[str], list[int]]  # It takes a skeleton, and gives the ordinals of some references.

# Each of these functions skips any text among the arguments at these places.
_SKIPS_TEXT = {
    **dict.fromkeys("SUM AVERAGE MEDIAN MIN MAX PRODUCT SUBTOTAL SUMPRODUCT".split(), slice(None)),
    **dict.fromkeys("STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P NPV IRR".split(), slice(None)),
    **dict.fromkeys(["SUMIF", "AVERAGEIF"], slice(2, 3)),
    **dict.fromkeys(["SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS"], slice(0, 1)),
}
# To these, any heading is like any other. A criterion that a heading meets picks only another heading.
_IGNORES_WORDING = {
    **_SKIPS_TEXT,
    **dict.fromkeys("COUNT COUNTA ROWS COLUMNS".split(), slice(None)),
    **dict.fromkeys(["SUMIF", "AVERAGEIF"], slice(0, None, 2)),
}
_TAKES_TEXT_AS_A_NUMBER = dict.fromkeys(
    [ADDITION, NEGATION, MULTIPLICATION, INVERSE, POWER, "VALUE"], slice(None)
)
_READS_ANYTHING = re.compile(r"\bINDIRECT\(|\?DEEP|\?RELATIVE", re.IGNORECASE)


def _arguments_of(functions: dict[str, slice], and_criteria: bool = False) -> Arguments:
    def within(node: Node) -> Iterator[int]:
        if isinstance(node, Call):
            direct = node.arguments[functions.get(node.name, slice(0))]
            direct += node.arguments[1::2] if and_criteria and node.name in ("SUMIFS", "AVERAGEIFS") else []
            yield from (each.ordinal for each in direct if isinstance(each, Reference))
            for argument in node.arguments:
                yield from within(argument)

    @lru_cache(maxsize=4096)
    def ordinals(skeleton: str) -> list[int]:
        try:
            return list(within(parse_formula(skeleton)))
        except (TooComplexError, RecursionError):
            return []

    return ordinals


skipping_text = _arguments_of(_SKIPS_TEXT)
ignoring_wording = _arguments_of(_IGNORES_WORDING, and_criteria=True)
in_arithmetic = _arguments_of(_TAKES_TEXT_AS_A_NUMBER)


def references_among(entries: Entries, arguments: Arguments) -> Ints:
    """Returns the places of the references that are such arguments."""
    references, found = entries.references, [np.zeros(0, np.int64)]
    ordinals = list(map(arguments, references.skeletons))
    wanted = np.flatnonzero(np.array(list(map(bool, ordinals)), bool)[references.skeleton])
    for number, part in groups(references.skeleton[wanted]):
        found += [references.firsts[wanted[part]] + ordinal for ordinal in ordinals[number]]
    return np.concatenate(found)


class Readers:
    """Covers formulas, rules, drop-down lists, charts and pivot tables, with names written out."""

    def __init__(self, formulas: FormulaLookup) -> None:
        self._formulas, self._names = formulas, list(formulas.book.sheets)

    def of(self, sheet: str, harmless: Arguments | None = None, *, charts: bool = True) -> Ints:
        """Returns the ranges of a sheet that are read, other than as harmless arguments."""
        if _READS_ANYTHING.search(self._all_formulas):
            return as_array([WHOLE_SHEET])
        found = []
        for entries, areas, in_charts, counts in self._reaches:
            reads = counts & among(entries.sheet, (self._names.index(sheet), SEVERAL))
            reads &= charts | ~in_charts
            if harmless:
                reads[references_among(entries, harmless)] = False
            found.append(areas[reads])
        return np.concatenate(found)

    def spell_out(self, text: str) -> bool:
        """Returns whether any formula holds this text, as a table's column or in quotes."""
        return text.lower() in self._all_formulas

    @cached_property
    def _all_formulas(self) -> str:
        every = self._formulas.index.entries, self._formulas.written_out
        return "\n".join(skeleton for each in every for skeleton in each.references.skeletons).lower()

    @cached_property
    def _reaches(self) -> list[tuple[Entries, Ints, Mask, Mask]]:
        """Holds what each reference may reach, whether it is a chart's, and whether it reads at all."""
        from .evaluation import read_usages  # Most runs ask nothing of this class.
        from .reach import Reach

        index, book = self._formulas.index, self._formulas.book
        first = len(index.cell)
        is_a_name, in_a_chart = np.zeros((2, len(index.entries)), bool)
        is_a_name[first:] = [each.part == book.part for each in index.mentions]
        in_a_chart[first:] = ["chart" in book.package.content_type(each.part) for each in index.mentions]
        found = []
        for entries, places in (
            (index.entries, np.arange(len(index.entries))),
            (self._formulas.written_out, self._formulas.users_of_names),
        ):
            owner = entries.references.owner
            counts = (entries.role[owner] <= Role.RULE) | (entries.role[owner] == Role.SHEET_WIDE_RULE)
            areas = Reach(entries, read_usages(entries.references.skeletons)).areas
            found.append((entries, areas, in_a_chart[places[owner]], counts & ~is_a_name[places[owner]]))
        return found
