"""A wrapped text that ends in a line feed shows an empty last line."""

import io

import openpyxl
import pytest
from books import make

from sheetdesigner import design


@pytest.mark.parametrize(
    ("text", "vertical", "grows"),
    [("Time\n", "bottom", True), ("Time\n", "top", False), ("Time", "bottom", False)],
)
def test_an_empty_last_line_gets_room_where_it_would_push_the_text_out(text, vertical, grows):
    def fill(book, sheet):
        sheet.set_row(0, 16)
        sheet.write("A1", text, book.add_format({"text_wrap": True, "valign": vertical}))

    designed = design(make(fill), fit_only=True).workbook
    height = openpyxl.load_workbook(io.BytesIO(designed)).active.row_dimensions[1].height
    assert height >= 29 if grows else height < 17
    assert design(designed, fit_only=True).workbook == designed
