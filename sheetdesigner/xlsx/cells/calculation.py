"""Calculates the formulas that have no stored result, as scripts write them, so that they can be measured.

The results are never written. A workbook that is too large to calculate quickly, or that the library
fails on, keeps its formulas' results unknown.
"""

from __future__ import annotations

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..address import column_letters
from ..package.archive import Package
from ..package.refusals import reading
from ..references.syntax import BRACKETS, QUOTED, STRING, References
from ..sheet import Sheet
from .arrays import Cells
from .contents import Kind

# Within these three limits the library takes about a second. They depend on the file alone, so the same
# file is always calculated or never; the time limit is only for what they cannot foresee.
MOST_CELLS = 200_000
MOST_BYTES = 64 * 2**20  # The package, unpacked.
MOST_READS = 30_000_000  # The cells of every range in every formula, added up.
MOST_SECONDS = 10

Result = float | str | bool | list[str] | None  # As `calculator.py` gives it.

_TRUSTED_ERRORS = (["#DIV/0!"], ["#N/A"])  # Any other error may be a gap in the library.
_DAY_WITHOUT_A_DATE = date(2026, 12, 30)
_FORMULA = re.compile(r"(<(?:\w+:)?(?:f|definedName)(?: [^<>]*)?>)([^<]+)")
_SAVED_ON = re.compile(rb"modified[^<>]*>(\d{4}-\d\d-\d\d)")
_TO_REWRITE = re.compile(
    rf"""{STRING}|{QUOTED}|{BRACKETS}
    | (?<![\w.$]) (?: (?P<clock>(?:TODAY|NOW)\(\)) | (?P<random>RAND\(\)) | (?P<dice>RANDBETWEEN\()
                    | (?P<left>\$?[A-Z]{{1,3}}):(?P<right>\$?[A-Z]{{1,3}})(?![\w$(!])
                    | (?P<top>\$?\d+):(?P<bottom>\$?\d+) )""",
    re.VERBOSE | re.IGNORECASE,
)


def calculated(package: Package, sheets: Mapping[str, Sheet]) -> dict[str, Sheet]:
    """The sheets for which some results were found, with cells that give those results."""
    all_cells = [sheet.cells for sheet in sheets.values()]
    if sum(map(len, all_cells)) > MOST_CELLS or sum(map(package.size, package.parts())) > MOST_BYTES:
        return {}
    if any(cells.contents.date1904 for cells in all_cells):
        return {}  # The library knows only the 1900 date system.
    rewriter = _Rewriter(_day_saved(package), all_cells)
    if sum(_reads(sheet, rewriter) for sheet in sheets.values()) > MOST_READS:
        return {}
    wanted = {
        name: np.stack([sheet.cells.row, sheet.cells.column], axis=1)[sheet.cells.unknown].tolist()
        for name, sheet in sheets.items()
    }
    results = _run_calculator(package, rewriter, wanted)
    return {name: _with_results(sheets[name], found) for name, found in results.items()}


class _Rewriter:
    """Makes formulas give the same result on every run, and read only the rows and columns in use."""

    def __init__(self, today: date, all_cells: Sequence[Cells]) -> None:
        self._today = (today - date(1899, 12, 30)).days
        self._last_row = max(int(cells.row.max(initial=1)) for cells in all_cells)
        self._last_column = column_letters(max(int(cells.column.max(initial=1)) for cells in all_cells))

    def formula(self, text: str) -> str:
        return _TO_REWRITE.sub(self._replacement, text)

    def part(self, xml: bytes) -> bytes:
        return _FORMULA.sub(self._element, xml.decode()).encode()

    def _element(self, found: re.Match[str]) -> str:
        return found[1] + self.formula(found[2].replace("&quot;", '"').replace("&apos;", "'"))

    def _replacement(self, found: re.Match[str]) -> str:
        if found["left"]:
            return f"{found['left']}$1:{found['right']}${self._last_row}"
        if found["top"]:
            return f"$A{found['top']}:${self._last_column}{found['bottom']}"
        stand_ins = {"clock": str(self._today), "random": "0.567890123", "dice": "MAX("}
        return stand_ins.get(found.lastgroup or "", found[0])


def _day_saved(package: Package) -> date:
    """TODAY() gives this day, as it would if the program that saved the file had calculated it."""
    properties = b"".join(map(package.read, package.linked("", "core-properties")))
    try:
        return date.fromisoformat(_SAVED_ON.findall(properties)[0].decode())
    except (IndexError, ValueError):
        return _DAY_WITHOUT_A_DATE


def _reads(sheet: Sheet, rewriter: _Rewriter) -> int:
    texts = rewriter.formula("\0".join(sheet.formulas().texts)).split("\0")
    top, left, bottom, right = References(texts).areas.astype(np.int64).T
    return int(((bottom - top + 1) * (right - left + 1)).sum())


def _run_calculator(
    package: Package, rewriter: _Rewriter, wanted: Mapping[str, list[list[int]]]
) -> dict[str, list[Result]]:
    program = [sys.executable, "-P", "-S", str(Path(__file__).with_name("calculator.py"))]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        with TemporaryDirectory(prefix="sheetdesigner-") as folder:
            copy, answer = Path(folder, "copy.xlsx"), Path(folder, "answer.json")
            _write_copy(package, rewriter, copy)
            subprocess.run(
                [*program, copy, answer],
                input=json.dumps(wanted).encode(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=environment,
                timeout=MOST_SECONDS,
                check=True,
            )
            results: dict[str, list[Result]] = json.loads(answer.read_bytes())
            return results
    except (OSError, ValueError, subprocess.SubprocessError):
        return {}


def _write_copy(package: Package, rewriter: _Rewriter, path: Path) -> None:
    """The library reads only files, and needs none of the workbook's pictures or pivot caches."""
    with zipfile.ZipFile(io.BytesIO(package.data)) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            if name.endswith((".xml", ".rels")) and "/pivotCache/" not in name:
                with reading(name):
                    data = source.read(name)
                has_formulas = "/worksheets/" in name or name.endswith("workbook.xml")
                copy.writestr(name, rewriter.part(data) if has_formulas else data)


def _with_results(sheet: Sheet, results: list[Result]) -> Sheet:
    cells = sheet.cells
    pairs = zip(cells.source[cells.unknown].tolist(), map(_as_value, results), strict=True)
    known = {place: value for place, value in pairs if value}
    return (
        replace(sheet, cells=replace(cells, contents=cells.contents.with_results(known))) if known else sheet
    )


def _as_value(result: Result) -> tuple[Kind, float, str] | None:
    """The result as a kind, a number and a text, or None if it cannot be trusted."""
    if isinstance(result, bool):
        return Kind.CONSTANT, 0, str(result).upper()
    if isinstance(result, str):
        return Kind.TEXT if result else Kind.EMPTY, 0, result
    if isinstance(result, list):
        return (Kind.CONSTANT, 0, result[0]) if result in _TRUSTED_ERRORS else None
    return None if result is None or not np.isfinite(result) else (Kind.NUMBER, result, "")
