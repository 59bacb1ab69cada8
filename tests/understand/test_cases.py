"""The small sheets of `training/`, each read as its labels say, and each the same after a second run."""

from functools import cache

import pytest
from books import parts
from cases import CASES, UNSEEN, read_cases, workbook_of

from sheetdesigner import design
from sheetdesigner.xlsx.address import Area

STRESSED = ("header", "total", "subtotal", "section", "title")


@cache
def designed(path):
    return design(workbook_of(read_cases(path)))


def holds(area, cell):
    return area.holds(Area.cell(*cell))


def role_in(components, cell):
    (block,) = (each for each in components if holds(Area.parse(each.source), cell))
    top = Area.parse(block.source).top
    if not block.table:
        return "title" if block.purpose == "title" and cell[0] == top else None
    if cell[0] < top + block.table.header_rows:
        return None if block.purpose == "key figures" else "header"
    return {each.row: each.role for each in block.table.rows}.get(cell[0])


def mistakes(path, sheet):
    """Lists the cells whose stressed role is false or missed, and the tables that are not found."""
    case = read_cases(path)[sheet]
    (report,) = (each for each in designed(path).report.sheets if each.name == sheet)
    cells = [cell for cell, text in case.cells.items() if text not in "<^"]
    found = []
    for cell in cells:
        true = [role for role, areas in case.labels.items() for area in areas if holds(area, cell)]
        wanted, read = (
            next((role for role in true if role in STRESSED), None),
            role_in(report.components, cell),
        )
        # A sheet's first caption may well be its title.
        if wanted != (read if read in STRESSED else None) and not (read == "title" and "caption" in true):
            found.append(f"{Area.cell(*cell)} is read as {read}, and not as {wanted}")

    def cells_in(area):
        return {cell for cell in cells if holds(area, cell)}

    read = [cells_in(Area.parse(each.source)) for each in report.components]
    return found + [f"{area} is no block" for area in case.labels["table"] if cells_in(area) not in read]


@pytest.mark.parametrize(
    ("path", "sheet"),
    [
        pytest.param(path, sheet, id=f"{path.stem}: {case.name}")
        for path in CASES
        for sheet, case in read_cases(path).items()
    ],
)
def test_a_case_is_read_as_labelled(path, sheet):
    assert mistakes(path, sheet) == []


def test_most_cases_that_the_reader_was_not_trained_on_are_wholly_right():
    cases = read_cases(UNSEEN)
    wrong = {case.name: found for sheet, case in cases.items() if (found := mistakes(UNSEEN, sheet))}
    assert len(wrong) <= len(cases) * 0.15, wrong


@pytest.mark.parametrize("path", [*CASES, UNSEEN], ids=lambda path: path.stem)
def test_a_second_run_changes_nothing(path):
    first, cases = designed(path), read_cases(path)
    second = design(first.workbook)
    assert {
        cases[each.name].name: each.summary for each in second.report.sheets if each.action != "unchanged"
    } == {}
    assert parts(second.workbook) == parts(first.workbook)
