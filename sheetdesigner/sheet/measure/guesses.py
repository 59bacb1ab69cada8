"""Stand-ins for the results of formulas that are neither stored nor calculated, so that they get room too."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints, Objects, objects
from ...text.numbers import is_date
from ...xlsx.cells.arrays import Cells
from ...xlsx.cells.formulas import formula_texts
from ...xlsx.package.refusals import reading
from ...xlsx.styles.model import Style

_TEXT_FUNCTIONS = "CONCAT|TEXT|LEFT|RIGHT|MID|UPPER|LOWER|PROPER|TRIM|SUBSTITUTE"
_GIVES_TEXT = re.compile(rf"(_xlfn\.)?({_TEXT_FUNCTIONS})\w*\(")
_MAY_GIVE_TEXT = re.compile(rf'<[\w:]*f\b[^>]*>[^<]*(["&]|{_TEXT_FUNCTIONS})'.encode())
_CHOOSES = "IF", "_xlfn.IFS", "CHOOSE"
_A_CELLS_TEXT = "0" * 10
_LONGEST_GUESS = 48  # characters
_A_WIDE_DATE = 46_386.9375  # Wednesday 30 December 2026, 22:30
_SMALLEST_GUESS, _LARGEST_GUESS = 1000, 1e10


def _likely_text(formula: str) -> str:
    """Returns a stand-in for the result of a formula that looks as if it gives text, or else nothing."""
    words: list[str] = re.findall(r'"((?:[^"]|"")*)"', formula)
    if formula.startswith("HYPERLINK("):
        return words[-1] if formula.endswith('")') else _A_CELLS_TEXT * 2
    if _GIVES_TEXT.match(formula) or "&" in re.sub(r'"[^"]*"|\(.*\)', "", formula):
        cells_read = max(formula.count("&") + 1 - len(words), 1)
        return ("".join(words) + _A_CELLS_TEXT * cells_read)[:_LONGEST_GUESS]
    # A long text among the choices is usually a warning that never shows.
    labels = (word for word in words if len(word) <= _LONGEST_GUESS)
    return max(labels, key=len, default="") if formula.startswith(_CHOOSES) else ""


class Guesses:
    """Cells are given by their places in the sheet's contents."""

    def __init__(self, cells: Cells, styles: Sequence[Style]) -> None:
        self._cells, self._styles = cells, styles

    def texts(self, sources: Ints) -> Objects:
        """Returns an empty text for each formula that seems to give a number."""
        if not self._any_gives_text:
            return np.full(len(sources), "", object)
        with reading("a formula"):
            formulas = list(formula_texts(self._cells.contents, sources))
        return objects(list(map(_likely_text, formulas)))

    def numbers(self, sources: Ints, number_format: str) -> Floats:
        if is_date(number_format) or "%" in number_format:
            return np.full(len(sources), _A_WIDE_DATE if is_date(number_format) else 1.0)
        return self._amounts[sources]

    @cached_property
    def _any_gives_text(self) -> bool:
        return bool(_MAY_GIVE_TEXT.search(self._cells.contents.data))

    @cached_property
    def _amounts(self) -> Floats:
        """A result is seldom over ten times the largest typed number, unless it adds its column up."""
        cells = self._cells
        dated = np.array([is_date(style.number_format) for style in self._styles])[cells.style]
        typed = np.nan_to_num(np.abs(cells.numbers(np.arange(len(cells))))) * ~dated
        likely = round(np.clip(typed.max() * 10, _SMALLEST_GUESS, _LARGEST_GUESS))
        amounts = np.full(len(cells.contents.filled), likely, np.float32)
        last = np.zeros(cells.column.max() + 1, np.int64)
        np.maximum.at(last, cells.column[cells.filled], np.flatnonzero(cells.filled))
        totals = np.bincount(cells.column, typed).round().clip(max=_LARGEST_GUESS * 1000)
        np.maximum.at(amounts, cells.source[last], totals)
        return amounts
