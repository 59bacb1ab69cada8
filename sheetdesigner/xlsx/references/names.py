"""Writes out what a formula names in other ways, so that the analysis sees only plain references.

That covers defined names, references to Excel tables, and the formulas that Google Sheets stores as text.
The written-out formulas are only analysed. They never go into a workbook.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from ...core.arrays import Ints
from ..workbook import Workbook
from .functions import RANGE_ARGUMENTS
from .index import Entries
from .structured import TableRanges, read_table_ranges
from .syntax import BRACKETS, QUOTED, SHEET_PREFIX, STRING, has_relative_reference, sheet_names, unquoted

# These made-up functions tell the analysis what was written out within them.
RELATIVE_NAME = "?RELATIVE"  # A name whose references count from the cell that uses it.
SPELLED_FORMULA = "?SPELLED"  # A formula that is stored as text.
TOO_DEEP = "?DEEP"  # A name that calls itself, or is too long to write out.

_LONGEST = 50_000  # In characters. Names within names can double the length at each level.
_DEEPEST = 40
_NAME = r"(?:[^\W\d]|\\)[\w.\\?]*+"
_WORD = re.compile(
    rf"(?<![\w.$#])(?P<prefix>{SHEET_PREFIX})?(?P<name>{_NAME})(?P<columns>{BRACKETS})?"
    rf"|{STRING}|{BRACKETS}|{QUOTED}"
)
_INDIRECT_OF_LITERAL = re.compile(rf"(?<![\w.])INDIRECT\(\s*({STRING})\s*\)|{STRING}", re.IGNORECASE)
# Google Sheets exports a formula that Excel lacks as text, which it cuts into pieces if it is long.
_GOOGLE_FORMULA = re.compile(rf"(?:__xludf\.)?DUMMYFUNCTION\(\s*({STRING}(?:\s*&\s*{STRING})*+)\s*\)", re.I)
_LETTERS, _DIGITS = r"\$?[A-Za-z]{1,3}", r"\$?\d+"
_OPEN_COLUMNS = re.compile(
    rf"(?<![\w$])({_LETTERS})(?:{_DIGITS}(:{_LETTERS})|(:{_LETTERS}){_DIGITS})(?![\w$(!])"
)
_OPEN_ROWS = re.compile(rf"(?<![\w$]){_LETTERS}({_DIGITS}:{_DIGITS})")


def written_out(entries: Entries) -> tuple[Ints, Entries]:
    """Returns the places of the entries that need writing out, and those entries as they then read."""
    book, references = entries.book, entries.references
    names = _Names(book)
    needed = np.array([names.occur_in(skeleton) for skeleton in references.skeletons], bool)
    which = np.flatnonzero(needed[references.skeleton])
    homes = [*book.sheets, ""]
    expand = cache(names.expand)  # Every row of a table's column has the same formula.
    formulas = zip(references.texts(which), entries.home[which].tolist(), strict=True)
    texts = [expand(formula, homes[home]) for formula, home in formulas]
    return which, entries.with_texts(which, texts)


def name_expander(book: Workbook) -> Callable[[str, str], str]:
    """Returns a function that writes out a formula, given the name of the sheet that it is on."""
    names = _Names(book)
    return (
        names.expand
        if book.names or any(each.tables for each in book.sheets.values())
        else lambda text, _: text
    )


class _Names:
    def __init__(self, book: Workbook) -> None:
        self._defined = {((n.scope or "").lower(), n.name.lower()): n.node.text or "" for n in book.names}
        self._tables: dict[str, TableRanges] = read_table_ranges(book)
        self._known = ({name for _, name in self._defined} | set(self._tables)) - {""}
        self._being_expanded: list[tuple[str, str]] = []
        self._meaning = cache(self._find_meaning)

    def occur_in(self, formula: str) -> bool:
        if _GOOGLE_FORMULA.search(formula):
            return True
        words = _WORD.finditer(self._without_needless_indirect(formula)) if self._known else ()
        return any((word["name"] or "").lower() in self._known for word in words)

    def expand(self, formula: str, home: str) -> str:
        formula = self._without_needless_indirect(_GOOGLE_FORMULA.sub(_google_formula, formula))
        return _WORD.sub(lambda word: self._write_out(word, home), formula)

    def _without_needless_indirect(self, formula: str) -> str:
        """INDIRECT("Prices") is the name Prices, which follows its cells as any name does."""

        def replace(call: re.Match[str]) -> str:
            word = _WORD.fullmatch(unquoted(call[1] or '""'))
            return f"({word[0]})" if word and (word["name"] or "").lower() in self._known else call[0]

        return _INDIRECT_OF_LITERAL.sub(replace, formula)

    def _write_out(self, word: re.Match[str], home: str) -> str:
        prefix, name = word["prefix"] or "", (word["name"] or "").lower()
        in_another_file = "[" in prefix and "[0]" not in prefix
        if name not in self._known or in_another_file:
            return word[0]
        is_called = word.string.startswith("(", word.end())
        if is_called and name.upper() in RANGE_ARGUMENTS:
            return word[0]  # A name such as Rate does not hide the function RATE.
        if name in self._tables:
            return self._tables[name].reference(word["columns"] or "")
        scope = sheet_names(prefix)[0] if prefix else home.lower()
        key = (scope, name) if (scope, name) in self._defined else ("", name)
        if key in self._being_expanded:
            return f"{TOO_DEEP}()" if is_called else word[0]
        return self._meaning(key, home) if key in self._defined else word[0]

    def _find_meaning(self, key: tuple[str, str], home: str) -> str:
        if len(self._being_expanded) >= _DEEPEST:
            return f"{TOO_DEEP}()"
        self._being_expanded.append(key)
        text = self.expand(self._defined[key], key[0] or home)
        self._being_expanded.pop()
        if len(text) > _LONGEST:
            return f"{TOO_DEEP}()"
        return f"{RELATIVE_NAME}({text})" if has_relative_reference(self._defined[key]) else f"({text})"


def _google_formula(call: re.Match[str]) -> str:
    """A range without an end, such as A2:C or B5:5, is widened to the whole columns or rows."""
    formula = "".join(map(unquoted, re.findall(STRING, call[1])))
    formula = _OPEN_ROWS.sub(r"\1", _OPEN_COLUMNS.sub(r"\1\2\3", formula))
    return f"{SPELLED_FORMULA}({formula})"
