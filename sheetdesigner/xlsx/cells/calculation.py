"""Calculates the formulas that have no stored result, as scripts write them, so that they can be measured.

The results are never written. A workbook that is too large to calculate quickly, or that the library
fails on, keeps its formulas' results unknown. So does any where the library is not installed.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING

import numpy as np

from ..address import column_letters
from ..areas import sizes, whole_axes
from ..references.many_formulas import References
from ..references.names import name_expander
from ..references.syntax import BRACKETS, QUOTED, STRING
from ..sheet import Sheet
from ..workbook import Workbook
from .plain_copy import Formula, formulas_to_calculate, write_plain_copy
from .values import Kind

if TYPE_CHECKING:
    from .calculator import Result

# Within these three limits calculating takes a few seconds at most. They depend on the file alone, so the
# same file is always calculated or never; the time limit is only for what they cannot foresee.
MOST_CELLS = 200_000
MOST_CHARACTERS = 30_000_000  # in texts and formulas
MOST_READS = 30_000_000  # The cells of every range in every formula to be calculated, added up.
MOST_SECONDS = 10

_DAY_WITHOUT_A_DATE = date(2026, 12, 30)
_SAVED_ON = re.compile(rb"modified[^<>]*>(\d{4}-\d\d-\d\d)")
_USES_THE_CALENDAR = re.compile(r"(DATE|DAY|WEEK|MONTH|YEAR|TEXT)[\w.]*\(", re.IGNORECASE)
_THIS_ROW = re.compile(rf"SINGLE\({QUOTED}![$:\w]+\)")
_TO_REWRITE = re.compile(
    rf"""{STRING}|{QUOTED}|{BRACKETS}
    | (?<![\w.$]) (?: (?P<clock>(?:TODAY|NOW)\(\)) | (?P<random>RAND\(\)) | (?P<dice>RANDBETWEEN\()
                    | (?P<left>\$?[A-Z]{{1,3}}):(?P<right>\$?[A-Z]{{1,3}})(?![\w$(!])
                    | (?P<top>\$?\d+):(?P<bottom>\$?\d+) )""",
    re.VERBOSE | re.IGNORECASE,
)


def calculated(book: Workbook) -> dict[str, Sheet]:
    """Returns the sheets for which some results were found, with cells that give those results."""
    if _is_too_large(book) or not find_spec("ironcalc"):
        return {}
    rewriter = _Rewriter(book)
    formulas = {name: formulas_to_calculate(sheet, rewriter) for name, sheet in book.sheets.items()}
    expand = cache(name_expander(book))
    texts = [expand(formula.text, name) for name, each in formulas.items() for formula in each.values()]
    # The library knows only the 1900 date system.
    if _reads(texts, rewriter) > MOST_READS or (book.date1904 and any(map(_USES_THE_CALENDAR.search, texts))):
        return {}
    results = _run_calculator(book, formulas, rewriter)
    return {name: _with_results(book.sheets[name], found) for name, found in results.items()}


def _is_too_large(book: Workbook) -> bool:
    all_cells = [sheet.cells for sheet in book.sheets.values()]
    if sum(map(len, all_cells)) > MOST_CELLS:
        return True
    characters = (len(each.contents.data) + sum(map(len, each.contents.values.strings)) for each in all_cells)
    return sum(characters) > MOST_CHARACTERS


def _reads(formulas: list[str], rewriter: _Rewriter) -> int:
    """Takes formulas whose names are written out. A table's "this row" is one cell, and is not counted."""
    areas = References(_THIS_ROW.sub("", formula) for formula in formulas).areas.astype(np.int64)
    return int(np.where(whole_axes(areas), rewriter.size, sizes(areas)).prod(axis=1).sum())


class _Rewriter:
    """Makes a formula give the same result on every run, and read only the rows and columns in use."""

    def __init__(self, book: Workbook) -> None:
        all_cells = [sheet.cells for sheet in book.sheets.values()]
        self._last_row = max(int(cells.row.max(initial=1)) for cells in all_cells)
        self.size = self._last_row, max(int(cells.column.max(initial=1)) for cells in all_cells)
        self._last_column = column_letters(self.size[1])
        today = _day_saved(book) - (date(1904, 1, 1) if book.date1904 else date(1899, 12, 30))
        self._stand_ins = {"clock": str(today.days), "random": "0.567890123", "dice": "MAX("}

    def __call__(self, formula: str) -> str:
        return _TO_REWRITE.sub(self._replacement, formula)

    def _replacement(self, found: re.Match[str]) -> str:
        if found["left"]:
            return f"{found['left']}$1:{found['right']}${self._last_row}"
        if found["top"]:
            return f"$A{found['top']}:${self._last_column}{found['bottom']}"
        return self._stand_ins.get(found.lastgroup or "", found[0])


def _day_saved(book: Workbook) -> date:
    """TODAY() gives this day, as it would if the program that saved the file had calculated it."""
    properties = b"".join(map(book.package.read, book.package.linked("", "core-properties")))
    try:
        return date.fromisoformat(_SAVED_ON.findall(properties)[0].decode())
    except (IndexError, ValueError):
        return _DAY_WITHOUT_A_DATE


def _run_calculator(
    book: Workbook, formulas: Mapping[str, Mapping[int, Formula]], rewriter: _Rewriter
) -> dict[str, list[Result]]:
    """Returns the results of each sheet's unknown formulas, or nothing if the library fails."""
    wanted = {
        name: np.stack([sheet.cells.row, sheet.cells.column], axis=1)[sheet.cells.unknown].tolist()
        for name, sheet in book.sheets.items()
    }
    # The files have no name, or on Windows go with their last handle, so not even a kill leaves them behind.
    try:
        with TemporaryFile() as copy, TemporaryFile() as question, TemporaryFile() as answer:
            write_plain_copy(copy, book, formulas, rewriter)
            question.write(json.dumps(wanted).encode())
            for file in (copy, question):
                file.seek(0)
            _call_calculator(copy, question, answer)
            answer.seek(0)
            results: dict[str, list[Result]] = json.load(answer)
            return results
    except (OSError, ValueError, subprocess.SubprocessError):
        return {}


def _call_calculator(copy: IO[bytes], question: IO[bytes], answer: IO[bytes]) -> None:
    # Without `site` Python starts sooner, so the program is told where to find the library.
    program = [sys.executable, "-P", "-S", str(Path(__file__).with_name("calculator.py"))]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    is_posix, (lifeline, own_end) = os.name == "posix", os.pipe()
    try:
        subprocess.run(
            [
                *program,
                f"/dev/fd/{copy.fileno()}" if is_posix else copy.name,
                f"{MOST_SECONDS}",
                f"{lifeline}",
            ],
            stdin=question,
            stdout=answer,
            stderr=subprocess.DEVNULL,
            pass_fds=(copy.fileno(), lifeline) if is_posix else (),
            env=environment,
            timeout=MOST_SECONDS,
            check=True,
        )
    finally:
        os.close(lifeline)
        os.close(own_end)


def _with_results(sheet: Sheet, results: list[Result]) -> Sheet:
    cells, contents = sheet.cells, sheet.cells.contents
    pairs = list(zip(cells.source[cells.unknown].tolist(), results, strict=True))
    if known := {place: value for place, result in pairs if (value := _as_value(result))}:
        contents = contents.with_results(known)
    if failures := {place: str(result[0]) for place, result in pairs if isinstance(result, list)}:
        contents = replace(contents, failures=failures)
    return replace(sheet, cells=replace(cells, contents=contents))


def _as_value(result: Result) -> tuple[Kind, float, str] | None:
    """Returns the result as a kind, a number and a text, or None if there is none."""
    if isinstance(result, bool):
        return Kind.CONSTANT, 0, str(result).upper()
    if isinstance(result, str):
        return Kind.TEXT if result else Kind.EMPTY, 0, result
    if result is None or isinstance(result, list) or not np.isfinite(result):
        return None
    return Kind.NUMBER, result, ""
