import io
import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

from sheetdesigner import InputError, design, render_pdf
from sheetdesigner.batch import design_folder

from ..books import FRUIT, add_chart, make, png
from ..command_line import exit_status

A4, LETTER = (595, 842), (612, 792)
LIST = [["Item", "Count"], *([f"item{n}.", n] for n in range(1, 120))]


def fonts_lack(code):
    if not shutil.which("fc-list"):
        pytest.skip("fontconfig is not installed")
    return not subprocess.check_output(["fc-list", f":charset={code:x}"])


class Printed:
    """A workbook's PDF, as another library reads it. The arguments are those of `make`."""

    def __init__(self, more=None, options=None, **blocks):
        self.pdf = render_pdf(make(more, **blocks), **{"paper": "a4", **(options or {})})
        self.reader = PdfReader(io.BytesIO(self.pdf.data))
        self.pages = [re.sub(r"\s", "", page.extract_text()) for page in self.reader.pages]
        self.text = "".join(self.pages)
        assert len(self.pages) == self.pdf.pages

    def size(self, number=0):
        return tuple(round(each) for each in self.reader.pages[number].mediabox[2:])

    def first_letter(self):
        """Where the first page's first letter stands, in points from the top left, and its scale."""
        found = []
        self.reader.pages[0].extract_text(visitor_text=lambda text, at, *_: text.strip() and found.append(at))
        return found[0][4], self.size()[1] - found[0][5], found[0][0] / 0.75


def test_text_is_text_in_embedded_subset_fonts_and_charts_are_vectors():
    printed = Printed(lambda book, sheet: add_chart(book, sheet, "A8", "=Data!$C$2:$C$5"), A1=FRUIT)
    assert "FruitBoxesPriceApples310" in printed.text and "Series1" in printed.text
    page = printed.reader.pages[0]
    fonts = [each.get_object() for each in page["/Resources"]["/Font"].values()]
    assert fonts and all(re.match(r"/[A-Z]{6}\+", each["/BaseFont"]) for each in fonts)
    assert not page.images and not printed.pdf.notes


def test_the_same_workbook_gives_the_same_bytes():
    book = make(A1=FRUIT)
    assert render_pdf(book).data == render_pdf(book).data


def test_other_scripts_stay_text_and_letters_that_no_font_has_are_named():
    printed = Printed(A1=[["Привет"], ["Γειά"], ["\U00016e40"]])
    assert "ПриветΓειά" in printed.text
    assert "\U00016e40" in printed.pdf.notes[0] or not fonts_lack(0x16E40)


def test_visible_tabs_are_bookmarks_and_their_names_stay_text():
    def more(book, sheet):
        book.add_worksheet("Secret").hide()
        book.get_worksheet_by_name("Secret").write("A1", "salary")
        book.add_worksheet("Empty")
        book.add_worksheet('#panic("x") <b>').write("A1", "last")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$B$2:$B$9"})
        book.add_chartsheet("Trend").set_chart(chart)

    printed = Printed(more, A1=LIST)
    marks = {each.title: printed.reader.get_destination_page_number(each) for each in printed.reader.outline}
    assert marks == {"Data": 0, '#panic("x") <b>': 3, "Trend": 4}
    assert "salary" not in printed.text and "Trend" not in printed.text
    assert printed.size(4) == A4[::-1]


def test_paper_orientation_margins_and_scale_are_the_sheets_own():
    def more(_, sheet):
        sheet.set_paper(1)
        sheet.set_landscape()
        sheet.set_margins(left=2, top=1)
        sheet.set_print_scale(50)

    printed = Printed(more, A1="Here")
    assert printed.size() == LETTER[::-1]
    assert printed.first_letter() == pytest.approx((145, 78, 0.5), abs=1)
    assert printed.first_letter()[2] == pytest.approx(0.5, abs=0.01)


def test_a_sheet_is_centred_and_a_right_to_left_one_starts_at_the_right():
    assert Printed(lambda _, sheet: sheet.center_horizontally(), A1="Here").first_letter()[0] > 260
    assert Printed(lambda _, sheet: sheet.right_to_left(), A1="Here").first_letter()[0] > 480


def test_breaks_end_pages_and_titles_repeat_down_and_then_over():
    def more(_, sheet):
        sheet.set_h_pagebreaks([3])
        sheet.set_v_pagebreaks([2])
        sheet.repeat_rows(0)
        sheet.repeat_columns(0)

    assert [sorted(re.findall(r"[A-Z][a-z]+", page)) for page in Printed(more, A1=FRUIT).pages] == [
        ["Apples", "Boxes", "Fruit", "Pears"],
        ["Boxes", "Figs", "Fruit", "Plums"],
        ["Apples", "Fruit", "Pears", "Price"],
        ["Figs", "Fruit", "Plums", "Price"],
    ]


def test_fit_to_page_shrinks_no_more_than_it_must():
    wide = [[f"c{n}" for n in range(20)]] * 100
    printed = Printed(lambda _, sheet: sheet.fit_to_pages(1, 0), A1=wide)
    assert len(printed.pages) == 2 and "c19" in printed.pages[0]
    assert 0.5 < printed.first_letter()[2] < 0.56
    assert len(Printed(lambda _, sheet: sheet.fit_to_pages(1, 1), A1=wide).pages) == 1


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(30, 250), st.lists(st.integers(1, 119), max_size=3), st.sets(st.integers(1, 119)))
def test_every_visible_row_prints_once_and_in_order(percent, breaks, hidden):
    def more(_, sheet):
        sheet.set_print_scale(percent)
        sheet.set_h_pagebreaks(breaks)
        sheet.repeat_rows(0)
        for row in hidden:
            sheet.set_row(row, options={"hidden": True})

    printed = Printed(more, A1=LIST)
    assert [int(n) for n in re.findall(r"item(\d+)\.", printed.text)] == sorted({*range(1, 120)} - hidden)
    assert all(page.startswith("ItemCount") for page in printed.pages)


def test_only_the_print_area_or_the_range_prints_and_blank_pages_do_not():
    assert Printed(lambda _, sheet: sheet.print_area("A2:B3"), A1=FRUIT).pages == ["Apples3Pears5"]
    assert Printed(options={"range": "C:C"}, A1=FRUIT).pages == ["Price10203040"]
    assert Printed(A1="near", Z900="far").pages == ["near", "far"]


def test_a_text_that_runs_over_the_edge_goes_on_on_the_next_page():
    words = " ".join(f"word{n}" for n in range(24))
    first, second = Printed(A1=words).pages
    assert first.startswith("word0") and "word23" not in first
    assert second.endswith("word23") and "word0" not in second


def test_headers_and_footers_have_their_fields_and_no_path():
    def more(_, sheet):
        sheet.set_header('&L&"Arial,Bold"&14R&&D&C&A&R&Z&KFFFFFFunseen')
        sheet.set_footer("&CPage &P of &N")
        sheet.set_start_page(5)

    pages = Printed(more, A1=LIST).pages
    assert [page.partition("of3")[0] for page in pages] == [f"R&DDataPage{n}" for n in (5, 6, 7)]


def test_a_headers_logo_and_the_headings_print():
    def more(_, sheet):
        sheet.set_header("&L&G", {"image_left": "logo.png", "image_data_left": png()["image_data"]})
        sheet.print_row_col_headers()

    printed = Printed(more, A1=[["x", "y"]])
    assert len(printed.reader.pages[0].images) == 1 and printed.text == "xyAB1"


def test_nothing_concealed_cut_off_or_covered_is_in_the_file():
    def more(book, sheet):
        sheet.set_row(1, options={"hidden": True})
        sheet.set_row(2, 1.5)
        sheet.write("A4", "SECRET", book.add_format({"font_color": "white"}))
        sheet.write("A5", "SECRET", book.add_format({"num_format": ";;;"}))
        sheet.conditional_format(
            "A6", {"type": "no_blanks", "format": book.add_format({"font_color": "white"})}
        )
        sheet.write_row("A7", ["shown at first, SECRET", "next"])
        sheet.write("A8", "SECRET\ntwo\nlines", book.add_format({"text_wrap": True}))
        sheet.set_row(7, 16)
        sheet.write_comment("A1", "SECRET")
        sheet.insert_textbox("A10", "", {"fill": {"color": "black"}, "height": 20})
        sheet.insert_textbox("A12", "SECRET")
        sheet.insert_textbox("A12", "on top", {"width": 150})
        sheet.write("A20", "a long remark whose end lies under a chart: SECRET")
        add_chart(book, sheet, "D19", "=Data!$A$1")
        sheet.write("A9", "turned far SECRET", book.add_format({"rotation": -90, "valign": "top"}))
        sheet.set_row(8, 30)

    printed = Printed(more, A1=[["open"], ["SECRET"], ["SECRET"]], A6="SECRET", A10="SECRET")
    assert all(each in printed.text for each in ("open", "shown", "lines", "ontop", "alongremark", "turn"))
    assert not re.search("SEC|RET", printed.text)


def test_what_a_shape_covers_of_a_picture_or_a_chart_is_not_in_the_file():
    def more(book, sheet):
        red = io.BytesIO()
        Image.new("RGB", (128, 40), "red").save(red, "png")
        sheet.insert_image("A1", "red.png", {"image_data": red})
        sheet.insert_textbox("A1", "", {"fill": {"color": "black"}, "width": 64, "height": 40})
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Data!$Z$1:$Z$2", "name": "kept"})
        chart.set_title({"name": "SECRET"})
        sheet.insert_chart("A5", chart)
        sheet.insert_textbox("A5", "", {"fill": {"color": "black"}, "width": 480, "height": 60})

    printed = Printed(more)
    image = printed.reader.pages[0].images[0].image.convert("RGB")
    assert (image.getpixel((30, 20)), image.getpixel((100, 20))) == ((255, 255, 255), (255, 0, 0))
    assert "kept" in printed.text and "SECRET" not in printed.text


def test_what_cannot_be_drawn_is_named():
    def more(book, sheet):
        sheet.insert_button("E2", {"caption": "Run"})
        rule = {"type": "formula", "criteria": '=INDIRECT("B2")>1', "format": book.add_format({"bold": True})}
        sheet.conditional_format("A1:A5", rule)
        sheet.write("H9", "end")

    assert Printed(more, A1=FRUIT).pdf.notes == ["Data: 1 conditional format and 1 control are not drawn"]


def test_a_long_file_keeps_its_bookmarks_and_page_numbers():
    def more(book, sheet):
        sheet.set_footer("&P/&N.")
        book.add_worksheet("End").write("A1", "end")

    printed = Printed(more, A1=[list(range(9))] * 520)
    assert [printed.reader.get_destination_page_number(each) for each in printed.reader.outline] == [0, 11]
    assert printed.pages[10].startswith("11/12.")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (None, "nothing to print"),
        (lambda _, sheet: [sheet.write(row, 0, 1) for row in range(0, 150_000, 60)], "limit of 2,000 pages"),
    ],
)
def test_an_empty_or_an_endless_printout_is_refused(more, message, tmp_path):
    with pytest.raises(InputError, match=message):
        render_pdf(make(more), tmp_path / "out.pdf")
    assert not list(tmp_path.iterdir())


def test_a_design_prints_what_it_finished_and_render_prints_what_is_there(tmp_path):
    (source := tmp_path / "in.xlsx").write_bytes(make(A1=LIST))
    designed, plain = tmp_path / "designed.pdf", tmp_path / "plain.pdf"
    assert exit_status(source, designed) == exit_status("render", source, plain) == 0
    assert "Item" in PdfReader(designed).pages[1].extract_text()
    assert "Item" not in PdfReader(plain).pages[1].extract_text()
    assert designed.read_bytes() == design(source).pdf().data


def test_a_batch_writes_a_pdf_beside_each_result(tmp_path):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw" / "fruit.xlsx").write_bytes(make(A1=FRUIT))
    assert [row.status for row in design_folder(tmp_path / "raw", tmp_path / "out", jobs=1, pdf=True)] == [
        "designed"
    ]
    assert "Apples" in PdfReader(tmp_path / "out" / "fruit.xlsx.pdf").pages[0].extract_text()
