"""The preview, `render` and the model's picture, and what none of them may show."""

import base64
import io
import re

import openpyxl
import pytest
from lxml import html
from PIL import Image

from sheetdesigner import InputError, UsageError, design, render
from sheetdesigner.rendering import draw_snapshot
from sheetdesigner.xlsx.cells.values import Kind

from ..books import FRUIT, SAMPLES, STAFF, add_chart, make, mess, png, put
from ..command_line import exit_status


def pictures(page):
    return [base64.b64decode(each.partition(",")[2]).decode() for each in page.xpath("//img/@src")]


def with_secrets(book, sheet):
    sheet.write("F6", "SECRET title", book.add_format({"num_format": ";;;"}))
    sheet.write("H9", 7654321, book.add_format({"num_format": ";;;"}))
    sheet.write("F10", "SECRET white", book.add_format({"font_color": "white"}))
    sheet.write("F11", "SECRET row")
    sheet.set_row(10, options={"hidden": True})
    sheet.write("M20", "SECRET column")
    sheet.set_column("M:M", options={"hidden": True})
    put(sheet, "P21", [["SECRET narrow", "x"], [None, "SECRET low"]])
    sheet.set_column_pixels("P:P", 2)
    sheet.set_row_pixels(21, 2)
    for state in ("hide", "very_hidden"):
        put(other := book.add_worksheet(f"SECRET {state}"), "D4", [["SECRET cell", "Pay"], *STAFF[1:]])
        getattr(other, state)()


def test_the_preview_holds_nothing_hidden():
    text = design(mess(with_secrets)).preview()
    page = html.fromstring(text)
    everything = text + "".join(pictures(page))
    assert "Apples" in everything and "2 hidden sheets" in text
    assert "SECRET" not in everything and "7654321" not in everything


def test_text_under_a_picture_is_not_in_the_source():
    data = make(lambda _, sheet: sheet.insert_image("B2", "cover.png", png(200, 60)), B3="SECRET", A1="Open")
    assert render(data).texts == {"A1": "Open"} and "SECRET" not in render(data).svg


def test_before_and_after_are_the_pictures_of_the_two_files():
    data = mess(lambda book, sheet: add_chart(book, sheet, "G10"))
    result = design(data)
    assert pictures(html.fromstring(result.preview())) == [render(data).svg, render(result.workbook).svg]


def test_the_preview_names_the_file_links_changed_sheets_and_marks_what_moved(tmp_path):
    (source := tmp_path / "stock.xlsx").write_bytes(mess(lambda book, _: book.add_worksheet("Blank")))
    result = design(source, preview=tmp_path / "page.html", pins="F8")
    page = html.parse(tmp_path / "page.html").getroot()
    assert page.findtext(".//h1") == "stock.xlsx" and not page.xpath("//script | //link")
    assert page.xpath("//a/@href") == ["#" + each for each in page.xpath("//section/@id")] == ["#sheet-0"]
    told = result.report.sheets[0]
    assert len(page.xpath("//*[@class='mark']")) == 2 * sum(each.moved for each in told.components)
    words = " ".join(page.text_content().lower().split())
    for phrase in ("1 of 2 sheets has changed", "blank unchanged", "you pinned it", *told.summary):
        assert phrase.lower() in words


def test_the_preview_says_when_nothing_changed():
    page = html.fromstring(design(design(mess()).workbook).preview())
    assert "Nothing was changed" in page.text_content() and not pictures(page)


def test_a_workbooks_words_stay_text():
    attack = "</text><script>alert(1)</script>"

    def fill(book, sheet):
        sheet.write("C2", attack, book.add_format({"font_name": '"><script>'}))
        put(book.add_worksheet("<script>"), "C3", FRUIT)

    page = html.fromstring(design(make(fill, F8=FRUIT)).preview())
    assert not page.xpath("//script") and "<script>" in page.text_content()
    assert "&lt;/text&gt;&lt;script&gt;" in pictures(page)[0]
    assert not any("<script" in each for each in pictures(page))


def test_render_takes_an_openpyxl_workbook_and_an_open_file():
    book = openpyxl.Workbook()
    book.active.append(["Apples", "=6*7"])
    assert render(book).texts == {"A1": "Apples", "B1": "42"}
    assert render(io.BytesIO(mess())).texts["F9"] == "Apples"


def test_the_command_writes_the_kind_of_picture_that_the_name_asks_for(tmp_path):
    assert exit_status("render", SAMPLES[0], tmp_path / "a.svg") == 0
    assert exit_status("render", SAMPLES[0], tmp_path / "a.PNG", "--scale", 2, "--sheet", "budget") == 0
    picture = render(SAMPLES[0])
    assert (tmp_path / "a.svg").read_text("utf-8") == picture.svg
    assert Image.open(tmp_path / "a.PNG").size == (2 * picture.width, 2 * picture.height)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"output": "out.jpg"}, UsageError, ".png, .svg or .pdf"),
        ({"scale": 0}, UsageError, "the scale"),
        ({"sheet": "Nope"}, InputError, "no worksheet 'Nope'"),
        ({"sheet": "SECRET hide"}, InputError, "is hidden"),
    ],
)
def test_what_cannot_be_rendered_is_refused_by_name(options, error, words):
    with pytest.raises(error, match=words):
        render(mess(with_secrets), **options)


def test_a_models_picture_blots_out_the_chosen_values_and_the_charts():
    def seen(price):
        data = make(
            lambda book, sheet: add_chart(book, sheet, "E2", "=Data!$B$2:$B$3"),
            A1=[["Item", "Price"], ["Fig", price], ["Nut", 55]],
        )
        snapshot = design(data).outcomes[0].after
        return draw_snapshot(snapshot, snapshot.sheet.cells.kind == Kind.NUMBER)

    one, other = seen(17), seen(84)
    assert one.svg == other.svg and set(one.texts.values()) == {"Item", "Price", "Fig", "Nut"}
    assert Image.open(io.BytesIO(one.png(0.5))).width == round(one.width / 2)


def long_list_with_charts(count):
    def more(book, sheet):
        for n in range(count):
            chart = book.add_chart({"type": "column"})
            chart.add_series({"values": "=Data!$B$2:$B$5"})
            chart.set_title({"name": f"Head{n}"})
            sheet.insert_chart(40 + 45 * n, 4, chart, {"y_scale": 1.5})

    return make(more, A1=[["Shop", "Sold"], *([f"Shop {n}", n] for n in range(45 * count + 200))])


@pytest.mark.parametrize("count", [4, 16])
def test_the_preview_folds_both_sides_alike_and_draws_each_chart_whole_or_counts_it(count):
    result = design(long_list_with_charts(count), pins="A1:Z2000")
    sides = pictures(html.fromstring(result.preview()))
    before, after = (re.findall(r"Rows [\d,]+ to [\d,]+", each) for each in sides)
    assert before == after != []
    for side in sides:
        left_out = re.search(r"(\d+) charts? (is|are) not drawn", side)
        assert bool(left_out) == (count > 4)
        assert side.count(">Head") + int(left_out[1] if left_out else 0) == count
