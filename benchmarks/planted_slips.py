"""Plants one slip at a time in real workbooks, and counts those that `review` names by their cell.

python -m benchmarks.planted_slips FOLDER... [--every N] [--seed N] [--misses]

openpyxl finds the places, so the product has no say in them. The slip is then written into the sheet's XML,
and every other cell keeps its stored result.
"""

import argparse
import io
import random
import re
import warnings
import zipfile
from collections import Counter
from html import escape
from pathlib import Path

import openpyxl
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils import get_column_letter

from sheetdesigner import InputError, review
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.package.tabs import worksheet_tabs

SHORTEST_RUN = 5  # copies of one formula
MOST_ROWS, LARGEST_FILE = 300, 150_000
SUM = re.compile(r"=SUM\(([A-Z]+)(\d+):\1(\d+)\)")
REFERENCE = re.compile(r"(?<![A-Za-z$])([A-Z]{1,2})(\d+)(?![\d(A-Za-z])")


def is_number(value):
    return isinstance(value, int | float) and not isinstance(value, bool)


class Sheet:
    """Each method yields the slips of one kind, as a cell's address and its new content."""

    def __init__(self, formulas, results):
        rows = formulas.iter_rows(
            max_row=min(formulas.max_row, MOST_ROWS), max_col=min(formulas.max_column, 60)
        )
        self.cells = {(c.row, c.column): c for row in rows for c in row if c.value is not None}
        self.results = {place: results.cell(*place).value for place in self.cells}
        self.formulas = {place: c.value for place, c in self.cells.items() if str(c.value).startswith("=")}
        self.runs = [*self._runs(1, 0), *self._runs(0, 1)]
        self.sums = [
            (place, range(int(found[2]), int(found[3]) + 1))
            for place, formula in self.formulas.items()
            if (found := SUM.fullmatch(formula))
            and found[1] == get_column_letter(place[1])
            and int(found[2]) + 3 <= int(found[3]) < place[0] <= int(found[3]) + 2
        ]

    def _runs(self, down, across):
        """Yields the cells of each run of filled copies that give a number."""
        runs = {}
        for (row, column), formula in self.formulas.items():
            before = row - down, column - across
            if is_number(self.results[row, column]) and REFERENCE.search(formula):
                goes_on = before in runs and self._filled(before, (row, column)) == formula
                runs[row, column] = runs[before] if goes_on else []
                runs[row, column].append((row, column))
        return (run for place, run in runs.items() if run[0] == place and len(run) >= SHORTEST_RUN)

    def _filled(self, source, target):
        try:
            translator = Translator(self.formulas[source], self.cells[source].coordinate)
            return translator.translate_formula(self.cells[target].coordinate)
        except (TranslatorError, IndexError):
            return None

    def _typed(self, place):
        return place not in self.formulas and is_number(self.results.get(place)) and self.results[place] != 0

    def typed_within_a_run(self):
        return ((place, round(self.results[place], 2)) for run in self.runs for place in run[1:-1])

    def typed_at_the_end_of_a_run(self):
        return ((run[-1], round(self.results[run[-1]], 2)) for run in self.runs)

    def reference_a_row_off(self):
        for place in (place for run in self.runs for place in run[1:]):
            yield place, REFERENCE.sub(lambda cell: f"{cell[1]}{int(cell[2]) + 1}", self.formulas[place], 1)

    def number_added_to_a_formula(self):
        return ((place, self.formulas[place] + "+100") for run in self.runs for place in run[1:])

    def sum_a_row_short(self):
        for (row, column), parts in self.sums:
            letter = get_column_letter(column)
            for missed, rest in ((parts[0], parts[1:]), (parts[-1], parts[:-1])):
                if is_number(value := self.results.get((missed, column))) and value:
                    yield (row, column), f"=SUM({letter}{rest[0]}:{letter}{rest[-1]})"

    def subtotal_counted_twice(self):
        for (row, column), parts in self.sums:
            letter = get_column_letter(column)
            for (above, same), earlier in self.sums:
                if same == column and above < parts[0]:
                    yield (row, column), f"=SUM({letter}{earlier[0]}:{letter}{parts[-1]})"

    def typed_total_out_of_date(self):
        for place, _ in self.sums:
            if is_number(total := self.results[place]) and abs(total) > 100:
                yield place, round(total * 1.07, 2)

    def summed_number_as_text(self):
        for (_, column), parts in self.sums:
            typed = [(row, column) for row in parts if self._typed((row, column))]
            yield from ((place, f"{self.results[place]:.10g}") for place in typed)

    def division_by_an_empty_cell(self):
        return (
            (place, f"=({formula[1:]})/ZZ9999")
            for place, formula in self.formulas.items()
            if is_number(self.results[place])
        )

    def link_to_another_workbook(self):
        return ((place, "='[Budget.xlsx]Plan'!B2") for place in self.cells if self._typed(place))


KINDS = [name for name, member in vars(Sheet).items() if callable(member) and not name.startswith("_")]


def planted(data, sheet, address, content, result):
    """Returns the workbook with one cell changed, or None if other cells share that cell's formula."""
    part = next(tab.part for tab in worksheet_tabs(data) if tab.name == sheet)
    source, target = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    name = next(each for each in source.namelist() if each.lower() == part.lower())
    xml = source.read(name).decode()
    cell = re.search(rf'<c r="{address}"([^>/]*)>(.*?)</c>', xml, re.DOTALL)
    if not cell or " ref=" in cell[2]:
        return None
    if is_number(content):
        inner = f"><v>{content}</v>"
    elif not content.startswith("="):
        inner = f' t="inlineStr"><is><t>{content}</t></is>'
    elif content.endswith("/ZZ9999"):
        inner = f' t="e"><f>{escape(content[1:])}</f><v>#DIV/0!</v>'
    else:
        inner = f"><f>{escape(content[1:])}</f><v>{result}</v>"
    style = "".join(re.findall(r' s="\d+"', cell[1]))
    xml = f'{xml[: cell.start()]}<c r="{address}"{style}{inner}</c>{xml[cell.end() :]}'
    with zipfile.ZipFile(target, "w") as copy:
        for each in source.namelist():
            copy.writestr(each, xml if each == name else source.read(each))
    return target.getvalue()


def names(concerns, sheet, address):
    ranges = [
        r for each in concerns if each.sheet == sheet and each.range for r in (each.range, *each.others)
    ]
    return any(Area.parse(each).holds(Area.parse(address)) for each in ranges)


def trials(file, chance):
    """Yields a slip of each kind that the workbook has a place for, and whether it was found."""
    data = file.read_bytes()
    with zipfile.ZipFile(file) as package:
        if not any(b"<f>" in package.read(each) for each in package.namelist() if "worksheets/" in each):
            return
    formulas, results = (openpyxl.load_workbook(file, data_only=each) for each in (False, True))
    shown = [each for each in formulas.worksheets if each.sheet_state == "visible"]
    sheets = {each.title: Sheet(each, results[each.title]) for each in shown}
    before = review(data)
    for kind in KINDS:
        slips = [(name, *slip) for name, sheet in sheets.items() for slip in getattr(sheet, kind)()]
        for name, place, content in chance.sample(slips, min(len(slips), 5)):
            address, result = sheets[name].cells[place].coordinate, sheets[name].results[place]
            if not names(before, name, address) and (
                changed := planted(data, name, address, content, result if is_number(result) else 0)
            ):
                yield kind, f"{name}!{address} {content}", names(review(changed, sheets=name), name, address)
                break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth workbook")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="list the slips that were not found")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    files = [file for folder in given.folders for file in sorted(folder.glob("*.xlsx"))]
    tried, found = Counter(), Counter()
    for file in files[given.seed % given.every :: given.every]:
        if file.stat().st_size > LARGEST_FILE:
            continue
        try:
            for kind, slip, is_found in trials(file, random.Random(f"{given.seed}{file.name}")):
                tried[kind] += 1
                found[kind] += is_found
                if given.misses and not is_found:
                    print(f"{kind}: {file.stem}: {slip[:120]}")
        except InputError:
            continue
    for kind in KINDS:
        print(f"{kind.replace('_', ' '):<28}{found[kind]:>5} of {tried[kind]}")
    print(f"Found {found.total()} of {tried.total()} slips: {found.total() / max(tried.total(), 1):.1%}.")


if __name__ == "__main__":
    main()
