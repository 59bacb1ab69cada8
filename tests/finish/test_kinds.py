"""A sheet's kind says how far its look may change."""

import pytest
from books import FRUIT, STAFF, add_chart, load, make, put

from sheetdesigner import design

from .test_look import NAVY, fill

SUMMED = [*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]]


def paint(corner, rows, columns, **look):
    return lambda book, sheet: put(sheet, corner, [[None] * columns] * rows, book.add_format(look))


def write(corner, rows, **look):
    return lambda book, sheet: put(sheet, corner, rows, book.add_format(look))


def laid_out(_, sheet):
    sheet.hide_gridlines(2)
    sheet.set_column("A:F", 15)


def charts(book, sheet):
    add_chart(book, sheet, "F2", "=Data!$B$2:$B$5")
    add_chart(book, sheet, "F20", "=Data!$C$2:$C$5")


def merged_boxes(book, sheet):
    for row, label in enumerate("Name Street Town Phone Born Employer Bank Signed".split()):
        sheet.merge_range(2 * row, 0, 2 * row, 3, f"{label}:", book.add_format({"border": 1}))


WHITE_PAGE = paint("A1", 30, 12, bg_color="white")
KINDS = {
    "values alone": ("raw", [write("A1", FRUIT)]),
    "pandas' header": (
        "raw",
        [write("A1", FRUIT), write("A1", FRUIT[:1], bold=1, border=1, align="center", valign="top")],
    ),
    "a grid with empty rows": (
        "half-formatted",
        [paint("A1", 30, 3, border=1), write("A1", FRUIT, border=1)],
    ),
    "a white ground alone": ("raw", [WHITE_PAGE, write("A1", FRUIT, bg_color="white")]),
    "an export without gridlines": (
        "half-formatted",
        [write("A1", FRUIT), write("A1", FRUIT[:1], bg_color="#DDEBF7"), laid_out],
    ),
    "a list under a banner": (
        "designed",
        [
            write("A3", FRUIT),
            write("A3", FRUIT[:1], bottom=2),
            write("A1", "Market report", bg_color="#DDEBF7"),
            laid_out,
        ],
    ),
    "a table that its author finished": (
        "designed",
        [write("A1", SUMMED), write("A1", FRUIT[:1], bottom=2), laid_out],
    ),
    "colour on a white page": (
        "designed",
        [WHITE_PAGE, write("A1", FRUIT), write("E1", STAFF, bg_color="#FFC000")],
    ),
    "merged boxes": ("form", [merged_boxes]),
    "charts on a ground": (
        "dashboard",
        [paint("A1", 30, 12, bg_color="#FCE4D6"), write("A1", FRUIT), charts],
    ),
    "charts beside a table": ("raw", [write("A1", FRUIT), charts]),
}


@pytest.mark.parametrize(("kind", "steps"), KINDS.values(), ids=KINDS)
def test_only_a_sheet_that_is_no_design_takes_the_house_style(kind, steps):
    result = design(make(lambda book, sheet: [step(book, sheet) for step in steps]))
    has_a_style = any("SheetDesigner" in cell.style for row in load(result) for cell in row)
    assert (result.report.sheets[0].kind, has_a_style) == (kind, kind in ("raw", "half-formatted"))
    assert design(result.workbook).workbook == result.workbook


def test_a_finished_sheet_does_not_pass_for_a_design():
    def margin(_, sheet):
        sheet.set_column("A:A", 2)

    sheet = load(design(make(margin, B2=FRUIT)))
    for row, values in enumerate(STAFF, 9):
        for column, value in enumerate(values, 2):
            sheet.cell(row, column, value)
    again = design(sheet.parent)
    assert (again.report.sheets[0].kind, fill(load(again)["B9"])) == ("half-formatted", NAVY)
