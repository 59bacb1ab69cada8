import pytest
from PIL import Image

from sheetdesigner import InputError, render

from ..books import FRUIT, make
from ..command_line import exit_status


def named(book, sheet):
    other = book.add_worksheet("Other sheet")
    other.add_table("B2:C4", {"name": "Prices", "data": [["Tea", 4], ["Milk", 2]]})
    book.define_name("Best", "='Other sheet'!$B$3")
    book.define_name("Sum", "=Data!$A$1+Data!$A$2")
    hidden = book.add_worksheet("Hidden")
    hidden.add_table("A1:A2", {"name": "Salaries"})
    hidden.hide()
    sheet.set_row(8, options={"hidden": True})


BOOK = make(named, A1=FRUIT)


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        ("A2:B3", ["Apples", "3", "Pears", "5"]),
        ("C:C", ["Price", "10", "20", "30", "40"]),
        ("prices", ["Column1", "Column2", "Tea", "4", "Milk", "2"]),
        ("Best", ["Tea"]),
        ("'Other sheet'!B4", ["Milk"]),
    ],
)
def test_a_range_a_table_or_a_name_is_drawn_alone(cells, texts):
    picture = render(BOOK, range=cells)
    assert list(picture.texts.values()) == texts
    assert picture.svg.count("</text>") == len(texts)


def test_headings_come_on_request_and_name_the_ranges_own_lines(tmp_path):
    assert all(f">{name}<" in render(BOOK, range="B4:C5", headings=True).svg for name in "BC45")
    assert ">A<" not in render(BOOK, headings=False).svg
    (source := tmp_path / "in.xlsx").write_bytes(BOOK)
    assert exit_status("render", source, tmp_path / "out.png", "--range", "A1:C5", "--scale", 2) == 0
    assert Image.open(tmp_path / "out.png").size == (2 * (3 * 64 + 4), 2 * (5 * 20 + 4))


def test_a_text_runs_in_from_outside_and_only_its_part_inside_is_there():
    svg = render(make(A1="SECRET start and then the rest"), range="B1:D1").svg
    assert "the rest" in svg and "SECRET" not in svg


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("Nothing", "no range 'Nothing'.*tables 'Prices'$"),
        ("Sum", "no range 'Sum'"),
        ("Salaries", "is hidden"),
        ("A9:C9", "is hidden"),
        ("A1:XFC1000000", "more than 20,000 cells"),
    ],
)
def test_a_range_that_cannot_be_drawn_is_refused(cells, message):
    with pytest.raises(InputError, match=message):
        render(BOOK, range=cells)
