"""Small sheets with their true readings, written as text. They are both tests and training examples.

A case starts with `== its name`, and `at B5` may say where its corner is. Each row is a role and then its
cells, parted by `|`. A line such as `total A4:B4` gives a role to part of a row. Unless a `table` line lists
them, a table starts at each header, and runs on until the next header, form or text.

A cell that starts with `*` is bold, with `#` filled and with `!` large. `'` makes it a text. `<` and `^`
merge it with the cell on its left or above. Numbers, formulas and dates like 2026-01-31 are what they seem.
"""

from __future__ import annotations

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import xlsxwriter

from sheetdesigner.xlsx.address import Area, bounding_range

CASES = sorted(Path(__file__).with_name("cases").glob("*.txt"))
UNSEEN = Path(__file__).with_name("unseen.txt")  # These cases are never trained on.
_IN_A_TABLE = ("header", "data", "total", "subtotal", "section")
_CELL = re.compile(r"([*#!]+(?=[^ *#!])|)(.+)")


@dataclass
class Case:
    name: str
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    labels: dict[str, list[Area]] = field(default_factory=lambda: defaultdict(list))


def read_cases(path: Path) -> dict[str, Case]:
    """Returns the cases by the names of their sheets."""
    texts = path.read_text(encoding="utf-8").strip().split("\n\n")
    return {f"Case {number}": _case(text) for number, text in enumerate(texts, 1)}


def _case(text: str) -> Case:
    name, *lines = text.splitlines()
    case, row, left = Case(name.removeprefix("== ")), 1, 1
    parts, rows = defaultdict(list), []
    for line in lines:
        role, *cells = (each.strip() for each in line.split("|"))
        if role.startswith("at "):
            row, left = Area.parse(role[3:])[:2]
        elif not cells:
            role, *ranges = role.split()
            parts[role] += map(Area.parse, ranges)
        else:
            own = {(row, column): cell for column, cell in enumerate(cells, left) if cell}
            case.cells |= own
            rows += [(role, Area(*min(own), *max(own)))] if own else []
            row += 1
    previous, tables = "", []
    for role, area in rows:
        if role == previous == "form" and area.meets(case.labels[role][-1].grown(2, 0)):
            area = bounding_range([case.labels[role].pop(), area])
        if role != "data":
            case.labels[role].append(area)
        if role in _IN_A_TABLE:
            goes_on = previous in _IN_A_TABLE and (role != "header" or previous == "header")
            tables.append(bounding_range([tables.pop(), area]) if goes_on else area)
        previous = role
    case.labels["table"] = parts.pop("table", tables)
    for role, areas in parts.items():
        case.labels[role] += areas
    return case


def workbook_of(cases: dict[str, Case]) -> bytes:
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"strings_to_urls": False}) as book:
        for name, case in cases.items():
            sheet = book.add_worksheet(name)
            for (row, column), cell in case.cells.items():
                if cell not in "<^":
                    _write(book, sheet, case, Area.cell(row, column), cell)
    return stream.getvalue()


def _write(book: Any, sheet: Any, case: Case, area: Area, cell: str) -> None:
    signs, text = _CELL.findall(cell)[0]
    look: dict[str, Any] = {"bold": "*" in signs, "font_size": 16 if "!" in signs else 11}
    look |= {"bg_color": "#DDEBF7"} if "#" in signs else {}
    value: Any = text.removeprefix("'")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        value, look["num_format"] = date.fromisoformat(text), "yyyy-mm-dd"
    elif re.fullmatch(r"-?\d+\.?\d*", text):
        value = float(text)
    while case.cells.get((area.top, area.right + 1)) == "<":
        area = area._replace(right=area.right + 1)
    while case.cells.get((area.bottom + 1, area.left)) == "^":
        area = area._replace(bottom=area.bottom + 1)
    if area.size > 1:
        sheet.merge_range(*(side - 1 for side in area), "", book.add_format(look))
    sheet.write(area.top - 1, area.left - 1, value, book.add_format(look))
