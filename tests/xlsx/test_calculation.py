"""Formulas without stored results are calculated for measuring, and never written."""

import io
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
from books import SHEET, make, patched

from sheetdesigner import design
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.cells.values import Kind
from sheetdesigner.xlsx.opening import open_workbook

UNKNOWN = object()


def shown(data, column=2):
    """What the reader gives for each cell of a column."""
    cells = open_workbook(data, digit_width).sheets["Data"].cells
    which = np.flatnonzero(cells.column == column)
    values = np.where(
        cells.kind[which] == Kind.NUMBER, cells.numbers(which).astype(object), cells.texts(which)
    )
    return np.where(cells.unknown[which], UNKNOWN, values).tolist()


def from_openpyxl(rows):
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def test_results_of_every_kind_are_read():
    formulas = ["=A1*1000", '=A2&" boxes"', "=A3>1", "=A4/0", '=IF(A5>9,1,"")', "=A6-6", "=NOSUCH(A7)"]
    rows = [[number, formula] for number, formula in enumerate(formulas, 1)]
    for data in (make(A1=rows), from_openpyxl(rows)):
        assert shown(data) == [1000, "2 boxes", "TRUE", UNKNOWN, "", 0, UNKNOWN]


def test_a_stored_result_is_believed():
    data = make(lambda book, sheet: sheet.write_formula("B2", "=A1+1", None, 77), A1=[[1, "=A1+1"]])
    assert shown(data) == [2, 77]


def test_results_do_not_depend_on_the_clock_or_on_chance():
    def saved_in_2020(book, sheet):
        book.set_properties({"created": datetime(2020, 3, 1)})

    formulas = ["=TODAY()", "=YEAR(NOW())", "=RANDBETWEEN(1,5000)", '="TODAY() HH:MM"', "=RAND()"]
    data = make(saved_in_2020, B1=[[each] for each in formulas])
    assert shown(data)[:4] == [43891, 2020, 5000, "TODAY() HH:MM"]
    assert shown(data) == shown(data)


def test_whole_columns_and_long_chains_are_calculated():
    lookups = make(A1=[[n, f"=VLOOKUP({n},$A:$A,1,FALSE)"] for n in range(1, 301)])
    assert shown(lookups) == list(range(1, 301))
    chain = make(B1=[[f"=B{n + 1}+1"] for n in range(1, 5001)])
    assert shown(chain)[0] == 5000


def test_a_workbook_that_would_take_long_is_designed_without_results():
    data = make(A1=[[n, "=SUMPRODUCT(A1:A900000*2)"] for n in range(50)])
    assert set(shown(data)) == {UNKNOWN}
    assert design(data).workbook


def test_a_workbook_that_the_library_refuses_is_designed():
    data = patched(from_openpyxl([["Price", "Twice"], [4, "=A2*2"]]), "<f>", '<f t="unheard-of">')
    assert shown(data) == ["Twice", UNKNOWN]
    assert design(data).workbook


def test_names_tables_other_sheets_and_stored_results_are_read():
    def more(book, sheet):
        other = book.add_worksheet("Q1 & co")
        other.add_table("A1:A3", {"name": "Lots", "columns": [{"header": "Units"}], "data": [[3], [4]]})
        other.write_formula("C1", "=NOSUCH()", None, 50)
        other.write_row("D1", [True, "bell\x0b<"])
        book.define_name("Rate", "='Q1 & co'!$C$1")
        sheet.write_array_formula("B5", "{=SUM(Lots[Units]*2)}")

    formulas = ["=SUM(Lots[Units])", "=Rate*2", "=IF('Q1 & co'!D1,1,2)", "=LEN('Q1 & co'!E1)"]
    assert shown(make(more, B1=[[each] for each in formulas])) == [7, 100, 1, 6, 14]


def test_a_shared_formula_is_calculated_in_each_of_its_cells():
    data = make(A1=[[1, "=A1*2"], [5, "=A2*2"]])
    data = patched(data, r"<f>A1\*2</f><v>0", '<f t="shared" ref="B1:B2" si="0">A1*2</f><v>2')
    assert shown(patched(data, r"<f>A2\*2</f>", '<f t="shared" si="0"/>')) == [2, 10]


def test_a_column_fits_the_result_which_is_not_written():
    result = design(from_openpyxl([["n", "t"], [3, '=REPT("wide ",A2*2)'], [2, "=A3"], [1, "=A4"]]))
    assert openpyxl.load_workbook(io.BytesIO(result.workbook)).active.column_dimensions["B"].width > 24
    assert b"wide wide" not in zipfile.ZipFile(io.BytesIO(result.workbook)).read(SHEET)


def test_a_formula_marked_as_text_is_calculated_unless_it_stores_an_empty_one():
    data = from_openpyxl([[1, "=A1+1"], [2, "=A2+1"]])
    data = patched(data, r'<c r="B1">.*?</c>', '<c r="B1" t="str"><f>A1+1</f></c>')
    data = patched(data, r'<c r="B2">.*?</c>', '<c r="B2" t="str"><f>A2+1</f><v></v></c>')
    assert shown(data) == [2, ""]


def test_what_a_formula_reads_through_a_table_counts_towards_the_limit():
    def filled(formula):
        def more(_, sheet):
            columns = [{"header": "Key"}, {"header": "Result", "formula": formula}]
            sheet.add_table("A1:B6001", {"name": "Keys", "columns": columns})

        return shown(make(more, A2=[[n] for n in range(1, 6001)]))[-1]

    assert filled("=Keys[@[Key]]*2") == 12_000
    assert filled("=Keys[@[Key]]/MAX(Keys[Key])") is UNKNOWN
