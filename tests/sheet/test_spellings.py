"""The same sheet, as different programs spell it, is designed the same way."""

import pytest
from books import FRUIT, load, make, mess, patched, put

from sheetdesigner import design

STYLES = "xl/styles.xml"
LONG = [FRUIT[0], ["A fruit with a very long name that must be wrapped, " * 3, 1, 2], *FRUIT[1:]]


def in_a_second_font(parts):
    data = make(lambda book, sheet: put(sheet, "A1", FRUIT, book.add_format({"font_name": "Second"})))
    font = f'<font>{parts}<family val="2"/><scheme val="minor"/></font>'
    return patched(data, r'<font><sz[^>]*><color[^>]*><name val="Second"/>.*?</font>', font, STYLES)


@pytest.mark.parametrize("data", [make(A1=LONG), mess(B30=LONG)], ids=["fitted", "rearranged"])
def test_sizes_that_libreoffice_states_but_nobody_chose_stay_automatic(data):
    spelled = patched(data, r'(<row r="\d+")', r'\1 ht="15" customHeight="false"')
    columns = '<cols><col min="1" max="30" width="9.14" customWidth="false"/></cols><sheetData>'
    plain, other = (design(each).plans[0] for each in (data, patched(spelled, "<sheetData>", columns)))
    assert other.widths == plain.widths
    assert [each for each in other.heights if each.fixed] == [each for each in plain.heights if each.fixed]


@pytest.mark.parametrize(
    "font",
    [
        '<color theme="1"/><name val="Calibri"/>',
        '<sz val="11.0"/><color rgb="FF000000"/><name val="Calibri"/>',
        '<b val="0"/><u val="none"/><sz val="11"/><name val="Calibri"/>',
    ],
)
def test_the_normal_font_in_another_spelling_is_no_style(font):
    assert load(design(in_a_second_font(font)))["A1"].fill.fgColor.rgb == "FF1F3864"


def test_a_header_in_a_colour_of_the_authors_keeps_it():
    cell = load(design(in_a_second_font('<color rgb="FFC00000"/>')))["A1"]
    assert (cell.font.color.rgb, cell.fill.fgColor.rgb) == ("FFC00000", "FFEAF0F8")
