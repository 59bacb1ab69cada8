"""Calculates the formulas of conditional formats with IronCalc, from the values that the cells hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..xlsx.address import WHOLE_SHEET, Area
from ..xlsx.areas import as_list, extent, ordered, sizes
from ..xlsx.cells.contents import Kind
from ..xlsx.references.many_formulas import References
from ..xlsx.references.names import name_expander
from ..xlsx.references.syntax import SLOT, STRING, sheet_names
from ..xlsx.sheet import Sheet
from ..xlsx.workbook import Workbook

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
        self._numbers: dict[str, int] = {}  # of the model's sheets, by the name of the sheet that each copies
        self._copied: set[tuple[int, int]] = set()
        self._formulas = self._reads = 0

    @cached_property
    def _model(self) -> Any:
        import ironcalc  # few sheets need it

        return ironcalc.create("rules", "en", "UTC", "en")

    @cached_property
    def _expand(self) -> Callable[[str, str], str]:
        return name_expander(self._book)

    def results(self, formula: str, origin: Sequence[int], places: Sequence[tuple[int, int]]) -> list[object]:
        """Returns the result in each of the cells, for a formula that is written for the cell `origin`.

        It is a number, a text or a boolean, or None for an error.
        """
        if not find_spec("ironcalc"):  # It is not installed where it has no wheel.
            raise CannotCalculateError
        from ironcalc import CellType, WorkbookError

        # On an empty sheet of their own, the formulas stand where ROW() and COLUMN() give the right answer.
        model, texts = self._model, self._formula_for_each(formula, origin, places)
        try:
            for place, text in zip(places, texts, strict=True):
                model.update_cell_with_formula(0, *place, "=" + text)
        except WorkbookError as error:
            raise CannotCalculateError from error
        model.evaluate()
        found = [(model.get_cell_value(0, *each), model.get_cell_type(0, *each)) for each in places]
        for place in places:
            model.clear_cell_contents(0, *place)
        if any(kind == CellType.ErrorValue and value in _GAPS_IN_THE_LIBRARY for value, kind in found):
            raise CannotCalculateError
        return [None if kind == CellType.ErrorValue else value for value, kind in found]

    def _formula_for_each(
        self, formula: str, origin: Sequence[int], places: Sequence[tuple[int, int]]
    ) -> list[str]:
        """Writes the formula as each cell has it, with references to the model's copies of the cells."""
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
        """Puts the area's values into the model, and returns the name of the model's sheet for them."""
        model, cells = self._model, sheet.cells
        if sheet.name not in self._numbers:
            self._numbers[sheet.name] = len(self._numbers) + 1
            model.add_sheet(f"Copy_{len(self._numbers)}")
        number, found = self._numbers[sheet.name], cells.within(area)
        found = found[cells.filled[found]]
        if cells.unknown[found].any() or len(found) + len(self._copied) > MOST_VALUES:
            raise CannotCalculateError
        columns = found, cells.row[found], cells.column[found], cells.kind[found], cells.numbers(found)
        for cell, row, column, kind, value, text in zip(
            *(each.tolist() for each in columns), cells.texts(found), strict=True
        ):
            if (number, cell) in self._copied:
                continue
            self._copied.add((number, cell))
            if kind == Kind.NUMBER:
                model.update_cell_with_number(number, row, column, value)
            elif kind == Kind.CONSTANT:
                model.set_user_input(number, row, column, text if text[0] in "#TF" else "#N/A")
            else:
                model.update_cell_with_text(number, row, column, str(text))
        return f"Copy_{number}"
