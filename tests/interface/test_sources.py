"""The forms in which a program gives a workbook, and takes the result."""

import io

import openpyxl
import pytest
from books import make, parts
from openpyxl.drawing.image import Image
from PIL import Image as Picture

from sheetdesigner import OutputError, UsageError, check, design
from sheetdesigner.cli import main


@pytest.fixture
def data():
    rows = [["Item", "Units"], ["Nuts", 1200], ["Bolts", 3400], ["Washers", 5600]]
    return make(lambda _, sheet: [sheet.write_row(n, 0, row) for n, row in enumerate(rows)])


def test_an_openpyxl_workbook_with_a_picture_can_be_saved_again(data):
    Picture.new("RGB", (20, 20), "red").save(png := io.BytesIO(), "png")
    picture = png.getvalue()
    book = openpyxl.load_workbook(io.BytesIO(data))
    book.active.add_image(Image(png), "E2")
    assert check(book)
    designed = design(book).workbook
    book.save(saved := io.BytesIO())
    assert parts(designed)["xl/media/image1.png"] == parts(saved.getvalue())["xl/media/image1.png"] == picture


def test_a_read_only_openpyxl_workbook_is_refused(data):
    with pytest.raises(UsageError, match="give its path"):
        design(openpyxl.load_workbook(io.BytesIO(data), read_only=True))


def test_a_buffer_that_is_both_input_and_output_holds_only_the_result(data):
    buffer = io.BytesIO(data)
    assert design(buffer, buffer).workbook == buffer.getvalue() != data


@pytest.mark.parametrize("output", [io.StringIO(), io.BufferedReader(io.BytesIO()), 3])
def test_an_output_that_takes_no_bytes_is_refused(data, output):
    with pytest.raises(UsageError, match="cannot write a workbook"):
        design(data, output)


def test_a_workbook_is_not_written_under_the_name_of_a_picture(data, tmp_path):
    with pytest.raises(OutputError, match=r"the workbook is \.xlsx"):
        design(data, tmp_path / "out.png")
    assert not list(tmp_path.iterdir())


def test_formats_in_a_list_are_refused(data):
    with pytest.raises(UsageError, match="as a dict"):
        design(data, formats=["Units=0"])


def test_the_command_may_be_named_design(data, tmp_path):
    (tmp_path / "in.xlsx").write_bytes(data)
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["design", str(tmp_path / "in.xlsx"), str(tmp_path / "out.xlsx")])
    assert (tmp_path / "out.xlsx").read_bytes() == design(data).workbook
