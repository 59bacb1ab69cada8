"""What the author concealed stays so: in the workbook, in its picture and in prompts."""

import io
import re
from random import Random

import openpyxl
import pytest
from books import FRUIT, add_chart, load, make, patched, put
from model_server import ModelServer
from PIL import Image

from sheetdesigner import design, render
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.opening import open_workbook

PAY = [
    ["Member of the crew", "Post", "Yearly pay before tax", "Since"],
    ["Ines Carvalho-Lindqvist", "Navigator", 987654, 2019],
    ["Tomas", "Cook", 987655, 2021],
    ["Wen", "Deckhand", 987656, 2020],
]
SECRET = r"987,?65"


def picture(colour, width=64, height=60, **options):
    def more(book, sheet):
        Image.new("RGB", (width, height), colour).save(stream := io.BytesIO(), "PNG")
        sheet.insert_image("C2", "cover.png", {"image_data": stream, **options})

    return more


def noise(book, sheet):
    Image.frombytes("L", (64, 60), Random(0).randbytes(64 * 60)).save(stream := io.BytesIO(), "PNG")
    sheet.insert_image("C2", "noise.png", {"image_data": stream})


def box(words="", **options):
    looks = {"width": 64, "height": 60, "fill": {"color": "black"}, "object_position": 2}
    return lambda book, sheet: sheet.insert_textbox("C2", words, looks | options)


def formatted(**style):
    return lambda book, sheet: sheet.write_column("C2", [row[2] for row in PAY[1:]], book.add_format(style))


def ruled(formula, **style):
    def more(book, sheet):
        book.define_name("Private", "=Data!$D$2")
        rule = {"type": "formula", "criteria": formula, "format": book.add_format(style)}
        sheet.conditional_format("C2:C4", rule)

    return more


def low_rows(book, sheet):
    for row in (1, 2, 3):
        sheet.set_row(row, 4)


COVERS = {
    "black picture": picture("black"),
    "white picture over the digits": picture("white", 50, 56, x_offset=14, y_offset=3),
    "coloured picture that fits the cells": picture("teal"),
    "picture that stays put": picture("black", object_position=3),
    "noise that fits the cells": noise,
    "box": box(),
    "box with a word": box("Private"),
}
WAYS = COVERS | {
    "column of 4 pixels": lambda book, sheet: sheet.set_column_pixels("C:C", 4),
    "column of 9 pixels": lambda book, sheet: sheet.set_column_pixels("C:C", 9),
    "low rows": low_rows,
    "white": formatted(font_color="white"),
    "white by its number format": formatted(num_format="[White]0"),
    "tiny": formatted(font_size=1),
    "stars": formatted(num_format='"***"'),
    "rule with a name": ruled("=Private>0", font_color="white"),
    "rule that blacks out": ruled('=INDIRECT("D2")>0', bg_color="black"),
    "rule with a format": ruled("=OFFSET(C2,0,1)>0", num_format=";;;"),
}


def read(data):
    return open_workbook(data, digit_width)


@pytest.mark.parametrize("way", WAYS)
def test_a_concealed_value_is_in_no_picture_or_prompt(way):
    data = make(WAYS[way], A1=PAY, K30=[["Port", "Days"], ["Oban", 3], ["Wick", 4]])
    assert not read(data).is_in_sight("Data", Area.parse("C2:C4"))
    assert read(data).is_in_sight("Data", Area.parse("K30:L32"))
    drawn = render(data)
    assert drawn.texts["K31"] == "Oban"
    assert not re.search(SECRET, drawn.svg + str(drawn.texts))
    with ModelServer("no") as server:
        design(data, model=server.settings(), rearrange=True)
    sent = "\n".join(request.text for request in server.requests)
    assert "Oban" in sent
    assert not re.search(SECRET, sent)


@pytest.mark.parametrize("options", [{}, {"restyle": True}, {"fit_only": True}, {"rearrange": True}], ids=str)
@pytest.mark.parametrize("way", [each for each in WAYS if each not in COVERS])
def test_a_concealed_value_stays_so(way, options):
    result = design(make(WAYS[way], A1=PAY), **options).workbook
    assert not re.search(SECRET, render(result).svg)


@pytest.mark.parametrize("options", [{}, {"fit_only": True}, {"rearrange": True}], ids=str)
@pytest.mark.parametrize("way", COVERS)
def test_a_cover_grows_with_the_cells_under_it(way, options):
    result = design(make(COVERS[way], A1=PAY, K30=[["Port", "Days"], ["Oban", 3]]), **options).workbook
    sheet = read(result).sheets["Data"]
    cover, cells = sheet.drawings[0].box(sheet.grid), sheet.grid.box(Area.parse("C2:C4"))
    assert cells.width > 64
    assert cover.shared_area(cells) == pytest.approx(cells.area, rel=0.01) == cover.area
    assert design(result, **options).plans[0].placements == []


def test_a_cover_still_hides_a_title_that_is_enlarged():
    book = openpyxl.Workbook()
    for row in [["Pay of the crew of the Northern Star, which is to be sold"], [], *PAY]:
        book.active.append(row)
    Image.new("RGB", (340, 20)).save(stream := io.BytesIO(), "PNG")
    book.active.add_image(openpyxl.drawing.image.Image(stream), "A1")
    result = design(book).workbook
    title, sheet = load(result, "Sheet")["A1"], read(result).sheets["Sheet"]
    cover = sheet.drawings[0].box(sheet.grid)
    assert cover.left == cover.top == 0 and cover.bottom >= sheet.grid.rows.size(1) - 0.5
    assert cover.right >= 330 * title.font.sz / 11


def test_a_cover_goes_with_a_table_that_moves():
    def more(book, sheet):
        Image.new("RGB", (64, 60)).save(stream := io.BytesIO(), "PNG")
        sheet.insert_image("H9", "cover.png", {"image_data": stream})

    result = design(make(more, F8=PAY, P30=[["Port", "Days"], ["Oban", 4]]), rearrange=True)
    assert result.report.sheets[0].action == "rearranged"
    assert not re.search(SECRET, render(result.workbook).svg)


def test_a_squeezed_column_keeps_its_width_when_its_table_moves():
    data = make(lambda book, sheet: sheet.set_column_pixels("H:H", 5), F8=PAY, P30=[["Port", 3], ["Oban", 4]])
    sheet = load(design(data, rearrange=True))
    (cell,) = (cell for row in sheet for cell in row if cell.value == 987654)
    assert cell.coordinate != "H9"
    assert sheet.column_dimensions[cell.column_letter].width < 1


def test_labels_that_run_on_out_of_a_thin_column_are_in_sight():
    rows = [["Assets"], [None, "Cash", 4], [None, "Stock", 9], ["Debts"], [None, "Loan", 3]]
    data = make(lambda book, sheet: sheet.set_column_pixels("A:A", 7), A1=rows)
    assert read(data).is_in_sight("Data", Area.parse("A1:C5"))
    assert render(data).texts["A4"] == "Debts"


def test_a_rule_that_whitens_zeros_leaves_other_values_in_sight():
    def more(book, sheet):
        white = book.add_format({"font_color": "white"})
        sheet.conditional_format("A1:B2", {"type": "cell", "criteria": "==", "value": 0, "format": white})

    book = read(make(more, A1=[["Sold", 5], ["Lost", 0]]))
    assert book.is_in_sight("Data", Area.parse("A1:B1"))
    assert not book.is_in_sight("Data", Area.parse("B2"))


@pytest.mark.parametrize(("formula", "colour"), [("=Private<0", "white"), ('=INDIRECT("D2")>0', "red")])
def test_a_rule_that_does_not_apply_or_hides_nothing_leaves_the_value(formula, colour):
    assert render(make(ruled(formula, font_color=colour), A1=PAY)).texts["C2"] == "987654"


@pytest.mark.parametrize("colour", ["", '<fgColor auto="1"/>', '<fgColor indexed="64"/>'])
def test_a_fill_in_the_automatic_colour_blacks_its_cell_out(colour):
    data = patched(make(formatted(bg_color="red"), A1=PAY), "<fgColor [^>]*>", colour, "xl/styles.xml")
    for each in (data, design(data).workbook, design(data, restyle=True).workbook):
        assert not read(each).is_in_sight("Data", Area.parse("C2"))
        assert not re.search(SECRET, render(each).svg)


def test_a_rule_whose_fill_names_no_colour_blacks_its_cells_out():
    data = make(ruled("=D2>0", bg_color="red"), A1=PAY)
    data = patched(data, "<patternFill><bgColor [^>]*>", '<patternFill patternType="solid">', "xl/styles.xml")
    assert not re.search(SECRET, render(data).svg)


@pytest.mark.parametrize("way", WAYS)
def test_the_preview_quotes_no_concealed_value(way):
    result = design(make(WAYS[way], B2=[[None, "987654 each", "Since"], [None, "987655 each", 2019]]))
    assert not re.search(SECRET, result.preview())


def test_nothing_on_a_hidden_sheet_is_in_sight():
    def more(book, sheet):
        other = book.add_worksheet("Back")
        other.write("A1", "Plan")
        other.very_hidden()

    assert not read(make(more, A1=PAY)).is_in_sight("Back", Area.parse("A1"))


def test_a_table_in_white_under_its_chart_gets_no_rules_and_keeps_the_chart():
    def more(book, sheet):
        put(sheet, "B3", FRUIT, book.add_format({"font_color": "white"}))
        add_chart(book, sheet, "B2", "=Data!$C$4:$C$7")

    result = design(make(more))
    assert not any(cell.border.bottom.style for row in load(result)["B3:D7"] for cell in row)
    assert result.outcomes[0].after.drawings[0].top < 40
