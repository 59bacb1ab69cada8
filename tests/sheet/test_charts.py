import re

import pandas as pd
import pytest
from books import add_chart, load, make, parts, patched, put, xml
from charts import KINDS, NAVY, SALES, chart_of, charted, found, plot_of, scripted
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import AreaChart, BarChart, BarChart3D, LineChart, PieChart
from openpyxl.chart.label import DataLabelList

from sheetdesigner import Chart, VerificationError, design, design_report
from sheetdesigner.core.colours import contrast
from sheetdesigner.core.house_style import THEMES
from sheetdesigner.xlsx.drawings.chart_edit import edited
from sheetdesigner.xlsx.drawings.plot_size import needed_size
from sheetdesigner.xlsx.drawings.plot_words import describe_plot
from sheetdesigner.xlsx.writing import charts as write


def test_a_default_chart_takes_the_palette_light_gridlines_and_a_legend_below():
    result = design(charted())
    assert found(result, "ser/spPr//srgbClr") == list(NAVY[:2])
    assert found(result, "majorGridlines//srgbClr") == [THEMES["navy"].rule]
    assert found(result, "legendPos") == ["b"]


def test_a_scripts_chart_states_every_switch_that_excel_would_take_to_be_on():
    result = design(scripted(LineChart()))
    assert found(result, "delete") == found(result, "overlay") == found(result, "smooth") == ["0", "0"]
    assert found(result, "roundedCorners") == found(result, "varyColors") == ["0"]
    assert found(design(scripted(BarChart())), "invertIfNegative") == ["0", "0"]


def test_a_scripts_labels_show_only_what_it_asked_for():
    (pie := PieChart()).dataLabels = DataLabelList(showPercent=True)
    result = design(scripted(pie, last_column=2))
    shown = {
        name: found(result, f"ser/dLbls/show{name}") for name in ("Percent", "Val", "SerName", "CatName")
    }
    assert shown == {"Percent": ["1"], "Val": ["0"], "SerName": ["0"], "CatName": ["0"]}
    assert found(result, "ser/dLbls/dLblPos") == ["outEnd"]


def test_only_a_lone_titled_series_loses_its_legend():
    assert not found(design(charted("B")), "legend")
    assert found(design(charted("B", then=lambda chart: chart.set_title({"none": True}))), "legend")
    assert found(design(charted("B", "pie")), "legend")
    assert found(design(charted("B", trendline={"type": "linear"})), "legend")


def test_what_the_author_chose_stays():
    def choose(chart):
        chart.set_title({"name": "Mine", "overlay": True, "name_font": {"size": 20, "color": "#AA0000"}})
        chart.set_legend({"position": "top"})
        chart.set_x_axis({"visible": False})
        chart.set_y_axis(
            {"num_format": "0.0", "major_gridlines": {"visible": True, "line": {"color": "red"}}}
        )
        chart.set_chartarea({"border": {"color": "black"}})

    plot = plot_of(design(charted(then=choose, fill={"color": "#4472C4"}, gap=20)).workbook)
    assert (plot.heading, plot.title.overlay, plot.title.look.size) == ("Mine", True, 20)
    assert (plot.title.look.colour, plot.series[0].colour, plot.border) == ("AA0000", "4472C4", "000000")
    assert (plot.legend.side, plot.gap, plot.axis("category").shown) == ("top", 20, False)
    assert (plot.axis("value").number_format, plot.axis("value").gridlines) == ("0.0", "FF0000")


def test_restyle_takes_the_authors_colours_but_not_a_highlighted_point_or_an_invisible_series():
    assert found(design(charted("B", fill={"color": "red"}), restyle=True), "ser/spPr//srgbClr") == [NAVY[0]]
    marked = charted("B", fill={"color": "gray"}, points=[None, {"fill": {"color": "red"}}])
    assert found(design(marked, restyle=True), "ser//srgbClr") == ["808080", "FF0000"]
    assert found(design(charted("B", fill={"none": True}), restyle=True), "ser/spPr/noFill")


def test_a_finished_chart_can_be_restyled_in_another_theme():
    again = design(design(charted("B", "pie")).workbook, restyle=True, theme="forest")
    assert found(again, "dPt/spPr/solidFill/srgbClr") == list(THEMES["forest"].palette[:4])


def test_a_name_has_one_colour_on_every_sheet_and_chart_sheet():
    def more(book, sheet):
        sheet.insert_chart("G2", chart_of(book, "C"))
        book.add_worksheet("Other").insert_chart("B2", chart_of(book, "BC"))
        book.add_chartsheet("Chart").set_chart(chart_of(book, "CB"))

    result = design(make(more, A1=SALES))
    revenue, costs = NAVY[:2]
    colours = [found(result, "ser/spPr//srgbClr", number) for number in (1, 2, 3)]
    assert colours == [[costs], [revenue, costs], [costs, revenue]]
    assert not found(design(make(more, A1=SALES), sheets="Data"), "ser/spPr", 3)


def test_the_colour_that_the_author_gave_a_name_goes_to_its_other_charts():
    def more(book, sheet):
        sheet.insert_chart("G2", chart_of(book, "C", fill={"color": "#7030A0"}))
        sheet.insert_chart("G20", chart_of(book, "BC"))

    assert found(design(make(more, A1=SALES)), "ser/spPr//srgbClr", 2) == [NAVY[0], "7030A0"]


def test_the_authors_header_leads_the_palette_unless_a_theme_is_asked_for():
    def more(book, sheet):
        put(sheet, "A1", SALES[:1], book.add_format({"bg_color": "#7A1F3D", "font_color": "white"}))
        sheet.insert_chart("G2", chart_of(book, "B"))

    data = make(more, A1=SALES)
    assert found(design(data), "ser/spPr//srgbClr") == ["7A1F3D"]
    assert found(design(data, theme="forest"), "ser/spPr//srgbClr") == [THEMES["forest"].palette[0]]


def test_colours_that_cells_repeat_as_a_key_stay():
    def more(book, sheet):
        for corner, name, colour in (("B1", "Revenue", "#4F81BD"), ("C1", "Costs", "#C0504D")):
            put(sheet, corner, name, book.add_format({"font_color": colour}))
        sheet.insert_chart("G2", chart_of(book))

    assert not found(design(make(more, A1=SALES)), "ser/spPr")


def test_a_dark_chart_gets_no_dark_colours():
    data = charted("B", then=lambda chart: chart.set_chartarea({"fill": {"color": "#101820"}}))
    assert set(found(design(data), "srgbClr")) == {"101820", "FFFFFF"}


def test_labels_inside_bars_can_be_read_on_the_new_colours():
    plot = plot_of(design(charted(subtype="stacked", data_labels={"value": True})).workbook)
    assert all(contrast(each.labels.look.colour, each.colour) >= 4.5 for each in plot.series)


def test_overlaid_areas_show_through_each_other():
    assert len(found(design(scripted(AreaChart())), "alpha")) == 2
    assert not found(design(charted(kind="area", subtype="stacked")), "alpha")


@pytest.mark.parametrize(
    ("column", "code", "axis"),
    [
        ("B", '"$"#,##0.00', '"$"#,##0'),
        ("D", "0.0%", "0%"),
        ("D", "0.00", "0.00"),
        ("D", '0.00000" m"', '0.00" m"'),
        ("B", '0.0,,"m"', '0.0,,"m"'),
    ],
)
def test_an_axis_has_its_cells_format_without_decimals_that_no_tick_needs(column, code, axis):
    def more(book, sheet):
        put(sheet, "A2", SALES[1:], book.add_format({"num_format": code}))
        sheet.insert_chart("G2", chart_of(book, column))

    assert plot_of(design(make(more, A1=SALES)).workbook).axis("value").number_format == axis


def test_an_axis_does_not_take_on_the_decimals_that_its_cells_are_given():
    rows = [["Angle", "Range"], ["a", 0.05], ["b", 0.224], ["c", 1.046], ["d", 0.816]]
    result = design(charted("B", rows=rows))
    assert load(result)["B2"].number_format.endswith(".000")
    assert '<c:numFmt formatCode="General" sourceLinked="0"' in xml(result, "xl/charts/chart1.xml")


def test_the_axis_of_a_percent_chart_shows_percentages():
    assert found(design(scripted(BarChart(grouping="percentStacked"))), "valAx/numFmt") == ["0%"]


def test_series_without_names_take_their_headings():
    data = make(lambda book, sheet: sheet.insert_chart("G2", unnamed(book, "BC")), A1=SALES)
    result = design(data)
    assert found(result, "ser/tx//v") == ["Revenue", "Costs"]
    assert found(result, "ser/tx//f") == ["'Data'!$B$1", "'Data'!$C$1"]
    assert design(result.workbook).workbook == result.workbook


def test_series_stay_unnamed_unless_their_headings_tell_them_apart():
    rows = [["Region", "Revenue", "Revenue"], *SALES[1:]]
    assert not found(design(make(lambda b, s: s.insert_chart("G2", unnamed(b, "BC")), A1=rows)), "ser/tx")


def unnamed(book, columns):
    chart = book.add_chart({"type": "line"})
    for letter in columns:
        chart.add_series({"values": f"=Data!${letter}$2:${letter}$5"})
    return chart


def test_a_placeholder_title_goes_if_there_are_no_words_for_it():
    data = make(lambda book, sheet: sheet.insert_chart("G2", unnamed(book, "BC")), A2=SALES[1:])
    result = design(patched(data, "<c:chart>", "<c:chart><c:title/>", "xl/charts/chart1.xml"))
    assert not found(result, "title") and found(result, "autoTitleDeleted") == ["1"]


def test_dates_along_an_axis_show_as_dates():
    def more(book, sheet):
        put(sheet, "A2", [[46023], [46054], [46082], [46113]], book.add_format({"num_format": "mmm-yy"}))
        sheet.insert_chart("G2", chart_of(book, "B", "line"))

    assert found(design(make(more, A1=SALES)), "catAx/numFmt") == ["mmm-yy"]


def test_charts_of_one_column_are_all_named_after_it_and_not_after_the_sheet():
    def more(book, sheet):
        for corner, kind in (("G3", "column"), ("G20", "line"), ("G40", "bar")):
            add_chart(book, sheet, corner, "=Data!$B$4:$B$7", kind)

    result = design(make(more, A1="Sales report", A3=SALES))
    assert [found(result, "title//v", number) for number in (1, 2, 3)] == [["Revenue"]] * 3
    assert not found(result, "legend", 3)


def test_category_labels_move_out_from_among_negative_bars():
    assert found(design(charted("D")), "catAx/tickLblPos") == ["low"]
    assert found(design(charted("B")), "catAx/tickLblPos") == ["nextTo"]


def test_the_house_font_reaches_all_of_a_charts_text(tmp_path):
    (tmp_path / "brand.toml").write_text('font = "Georgia"')
    plot = plot_of(design(scripted(BarChart()), theme=tmp_path / "brand.toml").workbook)
    assert {each.look.font for each in (plot.title, plot.legend, *plot.axes)} == {"Georgia"}


@pytest.mark.parametrize("data", [charted(kind="radar"), charted("BCD", "stock")], ids=["radar", "stock"])
def test_other_kinds_keep_their_bytes(data):
    assert parts(design(data).workbook)["xl/charts/chart1.xml"] == parts(data)["xl/charts/chart1.xml"]


def test_a_script_chart_of_another_kind_only_gets_its_axes_and_room_for_its_title():
    result = design(scripted(BarChart3D()))
    assert found(result, "catAx/delete") == ["0"] and not found(result, "srgbClr")


def test_without_a_theme_a_chart_keeps_its_bytes():
    data = scripted(BarChart())
    assert xml(design(data, theme="none"), "xl/charts/chart1.xml") == xml(data, "xl/charts/chart1.xml")


def test_nonsense_in_a_charts_numbers_does_not_stop_the_run():
    data = patched(charted(), r'(ptCount|idx) val="\d+"', r'\1 val="-1e999"', "xl/charts/chart1.xml")
    assert found(design(data), "legendPos") == ["b"]
    data = charted(fill={"color": "red", "transparency": 50})
    data = patched(data, '<a:alpha val="50000"', '<a:lumMod val="dim"', "xl/charts/chart1.xml")
    assert xml(design(data), "xl/charts/chart1.xml") == xml(data, "xl/charts/chart1.xml")


@pytest.mark.parametrize("path", ["ser/val//f", "barDir", "ser/cat//v", "scaling/orientation"])
def test_the_self_check_refuses_a_chart_whose_data_or_type_changed(path, monkeypatch):
    def spoil(root, edit, moved):
        node = root.find(".//" + re.sub(r"(\w+)", r"{*}\1", path))
        node.set("val", "bar") if node.get("val") else setattr(node, "text", "Data!$D$2:$D$5")

    monkeypatch.setattr(write, "write_chart", spoil)
    with pytest.raises(VerificationError, match="would plot other data"):
        design(charted())


@settings(max_examples=30)
@given(
    st.sampled_from(KINDS), st.sampled_from(["B", "BC", "DCB"]), st.booleans(), st.booleans(), st.booleans()
)
def test_the_file_agrees_with_the_plan_and_a_second_run_leaves_it(kind, columns, labels, colour, restyle):
    series = ({"data_labels": {"value": True}} if labels else {}) | (
        {"fill": {"color": "red"}} if colour else {}
    )
    data = charted(columns, kind, **series)
    result = design(data, restyle=restyle)
    planned, written = edited(plot_of(data), *result.plans[0].charts), plot_of(result.workbook)

    def looks(plot):
        series = [(each.colour, dict(each.point_colours)) for each in plot.series]
        return plot.heading, plot.legend and plot.legend.side, series, [each.gridlines for each in plot.axes]

    assert looks(planned) == looks(written)
    assert not design(result.workbook, restyle=restyle).plans[0].charts


def test_a_plot_is_read_from_the_cells_where_the_chart_stores_nothing():
    plot = plot_of(scripted(BarChart()))
    assert plot.series[1].values.values == (80000, 101000, 90000, 40000)
    assert describe_plot(plot) == "Column chart of Revenue and Costs"


def test_long_labels_need_a_wider_chart_and_a_line_a_flatter_one_than_a_pie():
    long = [SALES[0], *([row[0] + "westernmost" * 2, *row[1:]] for row in SALES[1:])]
    assert (
        needed_size(plot_of(charted(rows=long))).least.width
        > needed_size(plot_of(charted())).least.width + 200
    )
    line, pie = (needed_size(plot_of(charted("B", kind))) for kind in ("line", "pie"))
    assert line.aspect[0] > 1 > pie.aspect[0]


def test_axis_titles_and_a_legend_that_stays_at_the_side_need_room():
    def more(chart):
        chart.set_x_axis({"name": "Region"})
        chart.set_y_axis({"name": "Euros"})
        chart.set_legend({"position": "left"})

    plain, full = (needed_size(plot_of(data)).least for data in (charted("B"), charted(then=more)))
    assert full.width > plain.width + 80 and full.height > plain.height + 20


def test_a_reports_charts_are_finished_alike_with_distinct_titles_and_no_position_on_a_doughnut():
    frame = pd.DataFrame(SALES[1:], columns=SALES[0])
    charts = [Chart(frame, kind, y="Revenue") for kind in ("column", "column", "pie", "doughnut")]
    result = design_report("Sales", frame, charts=charts)
    titles = [found(result, "title//t", number)[0] for number in range(1, 5)]
    assert titles[0] == "Revenue by Region" and len(set(titles)) == 4
    assert found(result, "ser/spPr//srgbClr") == [NAVY[0]]
    assert found(result, "dLblPos", 3) and not found(result, "dLblPos", 4)


def test_a_pivot_chart_keeps_its_legend_while_its_title_has_no_words():
    def more(book, sheet):
        chart = book.add_chart({"type": "line"})
        chart.add_series({"name": "=Data!$B$1", "values": "=Data!$B$2:$B$5"})
        sheet.insert_chart("G2", chart)

    source = '<c:pivotSource><c:name>Data!Pivot</c:name><c:fmtId val="0"/></c:pivotSource>'
    data = patched(make(more, A1=SALES), "<c:chart>", f"{source}<c:chart><c:title/>", "xl/charts/chart1.xml")
    assert found(design(data), "legend/legendPos")
