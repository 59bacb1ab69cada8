"""The share of labelled tables that are found with exactly their non-empty cells.

    python -m benchmarks.detection FOLDER

FOLDER/labels.json is {file: {sheet: [{"range": "A1:C9", "role": "table"}, ...]}}.
"""

import json
import sys
from pathlib import Path

import openpyxl
from openpyxl.utils import range_boundaries

from sheetdesigner import design


def filled(sheet, name):
    left, top, right, bottom = range_boundaries(name)
    cells = (cell for row in sheet.iter_rows(top, bottom, left, right) for cell in row)
    return frozenset(cell.coordinate for cell in cells if cell.value not in (None, ""))


if __name__ == "__main__":
    folder, hits = Path(sys.argv[1]), []
    for file, sheets in json.loads((folder / "labels.json").read_bytes()).items():
        book = openpyxl.load_workbook(folder / file)
        for report in design(folder / file, sheets=sheets, fit_only=True).report.sheets:
            found = {
                filled(book[report.name], each.source) for each in report.components if each.type != "chart"
            }
            hits += [
                filled(book[report.name], each["range"]) in found
                for each in sheets[report.name]
                if each["role"] == "table"
            ]
    print(f"{sum(hits)} of {len(hits)} tables ({sum(hits) / len(hits):.0%})")
