import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetdesigner import design, render

from ..books import FRUIT, add_chart, make, parts, png, with_part, zipped
from .kit import Seen

TEAL, ORANGE = (0, 128, 128), (255, 102, 0)


def charted(kind, subtype=None, rows=FRUIT, more=lambda sheet, chart: None, **series):
    def fill(book, sheet):
        chart = book.add_chart({"type": kind} | ({"subtype": subtype} if subtype else {}))
        paint = {"color": "#FF6600"}
        for column in "BC":
            cells = {"name": f"=Data!${column}$1", "values": f"=Data!${column}$2:${column}$5"}
            looks = {"fill": paint, "line": paint, "points": [{"fill": paint}]}
            chart.add_series(cells | {"categories": "=Data!$A$2:$A$5"} | looks | series)
        chart.set_title({"name": "Costs $5 & <b>$6"})
        more(sheet, chart)
        sheet.insert_chart("E8", chart)

    return Seen(fill, A1=rows)


@pytest.mark.parametrize(
    "kind",
    ["column", "bar stacked", "line", "area percent_stacked", "pie", "doughnut", "scatter straight", "radar"],
)
def test_a_chart_is_drawn_with_its_title_legend_and_colours(kind):
    seen = charted(*kind.split())
    assert ORANGE in seen.colours(seen.picture.drawing_box(0))
    assert "Costs $5 & <b>$6" in seen.words
    assert seen.words.count("Apples" if kind in ("pie", "doughnut") else "Price") == 2


def test_an_axis_starts_at_zero_in_its_format_and_labels_show_the_values():
    seen = charted(
        "column",
        more=lambda _, chart: chart.set_y_axis({"num_format": '0" kg"'}),
        data_labels={"value": True},
    )
    assert {"0 kg", "45 kg"} <= set(seen.words) and seen.words.count("13") == 3  # a cell, a row and a label


def test_a_chart_leaves_out_hidden_rows():
    seen = charted("column", more=lambda sheet, _: sheet.set_row(2, options={"hidden": True}))
    assert "Pears" not in seen.svg and seen.words.count("Plums") == 2


def test_a_long_series_is_sampled_over_its_whole_length():
    rows = [[n] for n in range(9000)]
    words = Seen(
        lambda book, sheet: add_chart(book, sheet, "C2", "=Data!$A$1:$A$9000", "line"), A1=rows
    ).words
    assert "10000" in words  # the top of the axis, which the first points alone would not reach


VALUES = st.one_of(st.none(), st.just("n/a"), st.sampled_from([0, -1e-300, 1e300]), st.floats(-99, 99))


@settings(max_examples=12)
@given(
    st.sampled_from(["column", "line", "pie", "scatter", "radar", "area"]),
    st.lists(VALUES, min_size=4, max_size=4),
)
def test_any_values_give_a_chart_or_a_placeholder(kind, values):
    words = charted(kind, rows=[[each] * 3 for each in ["name", *values]], data_labels={"value": True}).words
    assert "Costs $5 & <b>$6" in words or "Chart (not drawn)" in words


def test_a_picture_and_a_text_box_are_drawn():
    def fill(_, sheet):
        sheet.insert_image("B2", "logo.png", png())
        sheet.insert_textbox("F2", "Read me first", {"fill": {"color": "#FF6600"}})

    seen = Seen(fill)
    assert (seen.colour("B3"), seen.colour("G6")) == (TEAL, ORANGE) and "Read me first" in seen.words


def test_a_sparkline_is_drawn_in_its_cell():
    line = {"range": "Data!B2:B5", "type": "column", "series_color": "#FF6600"}
    seen = Seen(lambda _, sheet: sheet.add_sparkline("E2", line), A1=FRUIT)
    assert ORANGE in seen.colours(seen.box("E2")) - seen.colours(seen.box("E3:E5"))


def test_a_chart_sheet_is_drawn_by_its_name():
    def fill(book, _):
        (chart := book.add_chart({"type": "column"})).add_series(
            {"values": "=Data!$B$2:$B$5", "name": "Boxes"}
        )
        book.add_chartsheet("Graph").set_chart(chart)

    assert ">Boxes<" in render(make(fill, A1=FRUIT), sheet="graph").svg


def test_what_cannot_be_drawn_is_a_labelled_placeholder():
    def fill(_, sheet):
        sheet.insert_image("B2", "logo.png", png())
        sheet.insert_button("F2", {"caption": "Go"})

    words = Seen(zipped(parts(make(fill)) | {"xl/media/image1.png": b"a metafile"})).words
    assert {"Picture (not drawn)", "Control"} <= set(words)


CHART = "xl/charts/chart1.xml"


def columns_of(more=lambda sheet, chart: None, **series):
    def fill(book, sheet):
        chart = book.add_chart({"type": "column"})
        for letter in "BC":
            cells = {"name": f"=Data!${letter}$1", "values": f"=Data!${letter}$2:${letter}$5"}
            chart.add_series(cells | {"categories": "=Data!$A$2:$A$5"} | series)
        more(sheet, chart)
        sheet.insert_chart("E7", chart)

    return make(fill, A1=FRUIT)


def test_a_chart_shows_no_label_from_a_hidden_row_or_column():
    def hide(sheet, chart):
        sheet.set_column("A:A", options={"hidden": True})
        sheet.set_row(0, options={"hidden": True})

    words = Seen(columns_of(hide)).words
    assert "Series2" in words and not {"Apples", "Price"} & set(words)


def test_a_chart_shows_no_label_that_its_format_hides():
    words = Seen(columns_of(lambda sheet, chart: chart.set_x_axis({"num_format": ";;;"}))).words
    assert words.count("Apples") == 1


def test_no_label_or_legend_entry_that_the_author_deleted_or_replaced_is_drawn():
    labels = {"value": True, "num_format": '0"x"', "custom": [{"delete": True}, {"value": "Best"}]}
    seen = Seen(columns_of(lambda sheet, chart: chart.set_legend({"delete_series": [1]}), data_labels=labels))
    assert {"Best", "8x", "40x"} <= set(seen.words) and not {"3x", "5x", "10x"} & set(seen.words)
    assert (seen.words.count("Boxes"), seen.words.count("Price")) == (2, 1)


def test_a_charts_own_text_box_is_drawn():
    shapes = """<c:userShapes xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"
        xmlns="http://schemas.openxmlformats.org/drawingml/2006/chartDrawing"
        xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><relSizeAnchor>
        <from><x>0.2</x><y>0.1</y></from><to><x>0.6</x><y>0.3</y></to>
        <sp><txBody><a:p><a:r><a:t>Provisional</a:t></a:r></a:p></txBody></sp></relSizeAnchor></c:userShapes>"""
    assert (
        "Provisional"
        in Seen(with_part(columns_of(), "chartUserShapes", "drawings/own.xml", shapes, CHART)).words
    )


def test_a_date_axis_piles_up_the_times_of_a_day_as_excel_does_until_it_is_mended():
    def more(book, sheet):
        stamp = book.add_format({"num_format": 'd"th" h"h"'})
        for n in range(8):
            sheet.write(n, 0, 46027 + n / 4, stamp), sheet.write(n, 1, n)
        chart = book.add_chart({"type": "line"})
        chart.add_series({"categories": "=Data!$A$1:$A$8", "values": "=Data!$B$1:$B$8"})
        sheet.insert_chart("E1", chart, {"x_scale": 2})

    data = make(more)
    assert [Seen(each).words.count("5th 12h") for each in (data, design(data).workbook)] == [1, 2]
