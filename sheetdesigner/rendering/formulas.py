"""Calculates the formulas of conditional formats from the values that the cells hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..xlsx.address import WHOLE_SHEET, Area
from ..xlsx.areas import as_list, extent, ordered, sizes
from ..xlsx.cells.values import Kind
from ..xlsx.references.many_formulas import References
from ..xlsx.references.names import name_expander
from ..xlsx.references.syntax import SLOT, STRING, sheet_names
from ..xlsx.sheet import Sheet
from ..xlsx.workbook import Workbook

if TYPE_CHECKING:
    from ..xlsx.cells.calculator import Calculator, Result

# The library cannot be interrupted, so a picture's rules get only as much work as it does in a moment.
MOST_FORMULAS, MOST_VALUES, MOST_READS = 30_000, 100_000, 3_000_000
_LONGEST_FORMULA = 1000  # characters
# What these read or make cannot be told from the formula's references.
_UNBOUNDED = re.compile(
    rf"\b(INDIRECT|OFFSET|SEQUENCE|MAKEARRAY|RANDARRAY|EXPAND|MUNIT|MMULT|TRANSPOSE|REPT|LAMBDA)\(|\?|[){SLOT}]:|:{SLOT}",
    re.IGNORECASE,
)
_GAPS_IN_THE_LIBRARY = ("#NAME?", "#ERROR!", "#N/IMPL!", "#N/IMPL")


class CannotCalculateError(Exception):
    """The rule is too costly, reads a result that is not known, or uses something that the library lacks."""


class RuleCalculator:
    def __init__(self, book: Workbook, sheet: Sheet) -> None:
        self._sheets = {name.lower(): each for name, each in book.sheets.items()} | {"": sheet}
        self._book, self._home = book, sheet.name
        self._copied: set[tuple[str, int]] = set()
        self._formulas = self._reads = 0

    @cached_property
    def _calculator(self) -> Calculator:
        try:
            from ..xlsx.cells.calculator import Calculator  # Few sheets need it.
        except ImportError as error:  # The library is not installed where it has no wheel.
            raise CannotCalculateError from error
        return Calculator()

    @cached_property
    def _expand(self) -> Callable[[str, str], str]:
        return name_expander(self._book)

    def results(self, formula: str, origin: Sequence[int], places: Sequence[tuple[int, int]]) -> list[object]:
        """Returns the result in each of the cells, for a formula that is written for the cell `origin`.

        It is a number, a text or a boolean, or None for an error.
        """
        # The formulas stand at the cells' own places, where ROW() and COLUMN() give the right answer.
        texts = self._formula_for_each(formula, origin, places)
        found = self._calculator.try_out(dict(zip(places, texts, strict=True)))
        if any(isinstance(each, list) and each[0] in _GAPS_IN_THE_LIBRARY for each in found):
            raise CannotCalculateError
        return [None if isinstance(each, list) else each for each in found]

    def _formula_for_each(
        self, formula: str, origin: Sequence[int], places: Sequence[tuple[int, int]]
    ) -> list[str]:
        """Writes the formula as each cell has it, with references to the calculator's copies of the cells."""
        formula = self._expand(formula, self._home)
        references = References([formula.replace("_xlfn.", "")])
        skeleton = references.skeletons[0]
        self._formulas += len(places)
        is_unbounded = _UNBOUNDED.search(re.sub(STRING, "", skeleton))
        if is_unbounded or len(formula) > _LONGEST_FORMULA or self._formulas > MOST_FORMULAS:
            raise CannotCalculateError
        offsets = np.tile(np.array(places) - origin, 2)
        pieces = skeleton.split(SLOT)
        texts = [pieces[0]] * len(places)
        for prefix, ends, follows, after in zip(
            references.prefix, *references.ends(), pieces[1:], strict=True
        ):
            if not (sheet := self._sheets.get(sheet_names(references.prefixes[prefix])[0])):
                raise CannotCalculateError
            areas = ordered(ends + offsets * follows)
            is_whole_column = sizes(areas)[:, 0] == WHOLE_SHEET.rows
            areas[is_whole_column, 2] = sheet.cells.row.max(initial=1)
            self._reads += int(sizes(areas).prod(axis=1).sum())
            if self._reads > MOST_READS:
                raise CannotCalculateError
            name = self._copy(sheet, extent(areas))
            texts = [f"{text}{name}!{area}{after}" for text, area in zip(texts, as_list(areas), strict=True)]
        return texts

    def _copy(self, sheet: Sheet, area: Area) -> str:
        """Puts the area's values into the calculator, and returns the name of its sheet for them."""
        cells, name = sheet.cells, f"Copy_{self._book.tabs.index(sheet.name)}"
        self._calculator.sheet_number(name)
        found = cells.within(area)
        found = found[cells.filled[found]]
        if cells.unknown[found].any() or len(found) + len(self._copied) > MOST_VALUES:
            raise CannotCalculateError
        columns = found, cells.row[found], cells.column[found], cells.kind[found], cells.numbers(found)
        for cell, row, column, kind, number, text in zip(
            *(each.tolist() for each in columns), cells.texts(found), strict=True
        ):
            if (name, cell) not in self._copied:
                self._copied.add((name, cell))
                self._calculator.put(name, row, column, _as_result(kind, number, str(text)))
        return name


def _as_result(kind: int, number: float, text: str) -> Result:
    if kind != Kind.CONSTANT:
        return number if kind == Kind.NUMBER else text
    return text == "TRUE" if text in ("TRUE", "FALSE") else [text if text[0] == "#" else "#N/A"]
