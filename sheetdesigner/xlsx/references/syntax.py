"""How a formula spells references, strings and the names of sheets."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..address import LAST_COLUMN, LAST_ROW, Area, column_number

SLOT = "\x01"  # It stands for a reference in a skeleton. XML can hold neither this nor NUL.
STRING = r'"(?:[^"\0]|"")*+"'
QUOTED = r"'(?:[^'\0]|'')*+'"
BRACKETS = r"\[(?:[^\[\]'\0]|'[^\0]|\[(?:[^\[\]'\0]|'[^\0])*+\])*+\]"
ERROR_VALUE = re.compile(r"#[A-Z/0]+!")  # These errors look like links to a sheet.
_SHEET = r"""[^\s!"'()\[\]{}*+,\-/:;<=>&^%@\0]"""
_BOOK = r"\[[^\[\]\0]*+\]"
# In `$E$7:Data!E14` and `INDEX(...):Data!E14`, the colon makes a range and not a span of sheets.
_START_OF_RANGE = r"(?:\$?[A-Za-z]{1,3}\$?\d+)?:"
SHEET_PREFIX = rf"(?:{QUOTED}|(?!{_START_OF_RANGE})(?:{_BOOK})?+{_SHEET}*+(?::{_SHEET}++)?+)!"
_COLUMN = r"\$?+(?ai:[A-Z]{1,2}+|[A-W][A-Z][A-Z]|X[A-E][A-Z]|XF[A-D])(?![A-Za-z])"
ROW_DIGITS = 7
_ROW = rf"\$?+[1-9][0-9]{{0,{ROW_DIGITS - 1}}}+"
# It matches a reference, or else a string, a table's column or a quoted name, which are skipped whole.
TOKEN = re.compile(
    rf"""(?<![^\s"'()\[\]{{}}*+,\-/:;<=>&^%@\0])          # It does not start within a word.
        (?P<sheet>{SHEET_PREFIX}|)(?=[$A-Za-z1-9])
        (?P<column>{_COLUMN})?(?P<row>{_ROW})?
        (?:(:)(?P<last_column>(?(column){_COLUMN}))(?P<last_row>(?(row){_ROW}))  # Both ends have one form.
          |(?(column)(?(row)|(?!))|(?!)))                 # One end alone needs a column and a row.
        (?![\w.(\[!\\?$])                                 # It is not the start of a name, such as LOG10(.
      | ({STRING}|{BRACKETS}|{QUOTED})""",
    re.VERBOSE,
)


def sheet_names(prefix: str) -> list[str]:
    """Returns the sheet that a prefix names, or the two ends of a 3-D span, in lower case."""
    name = prefix.removesuffix("!")
    if name.startswith("'"):
        name = name[1:-1].replace("''", "'")
    return name.removeprefix("[0]").lower().split(":")


def sheet_prefix(name: str) -> str:
    return "'" + name.replace("'", "''") + "'!"


def unquoted(literal: str) -> str:
    """Returns the text that a formula's string literal stands for."""
    return literal[1:-1].replace('""', '"')


def literals(formulas: Iterable[str]) -> set[str]:
    """Returns the texts that stand in quotes in any of the formulas."""
    return {unquoted(literal) for formula in formulas for literal in re.findall(STRING, formula)}


def areas_in(text: str) -> list[Area]:
    """Returns the ranges that one text names. For many texts, `many_formulas.References` is faster."""
    areas = []
    for left, top, right, bottom in _sides_in(text):
        rows = [min(int(row.lstrip("$")), LAST_ROW) for row in (top, bottom) if row] or [1, LAST_ROW]
        columns = [column_number(column.lstrip("$")) for column in (left, right) if column]
        columns = columns or [1, LAST_COLUMN]
        areas.append(Area(min(rows), min(columns), max(rows), max(columns)))
    return areas


def has_relative_reference(text: str) -> bool:
    return any(side and not side.startswith("$") for sides in _sides_in(text) for side in sides)


def _sides_in(text: str) -> list[tuple[str, ...]]:
    found = TOKEN.finditer(text)
    return [
        each.group("column", "row", "last_column", "last_row")
        for each in found
        if each["column"] or each["row"]
    ]


def is_address(text: str) -> bool:
    """Returns whether the whole text is one reference, with or without a sheet."""
    found = TOKEN.fullmatch(text)
    return bool(found and (found["column"] or found["row"]))


def is_one_cell(text: str) -> bool:
    return is_address(text) and ":" not in text
