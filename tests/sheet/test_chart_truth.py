"""A finished chart says nothing false: not in its title, its order, its times or its colours."""

from datetime import datetime, timedelta
from itertools import combinations

import pytest
from books import load, make, patched, put, with_part, xml
from charts import NAVY, SALES, chart_of, charted, found, plot_of

from sheetdesigner import design
from sheetdesigner.core.colours import difference

CHART, DRAWING = "xl/charts/chart1.xml", "xl/drawings/drawing1.xml"


def plotted(*values, kind="column", then=lambda book, sheet, chart: None, categories=None, **blocks):
    """One chart of these ranges of the sheet Data, whose series have no names."""

    def more(book, sheet):
        chart = book.add_chart({"type": kind})
        for each in values:
            chart.add_series({"values": f"=Data!{each}", "categories": categories and f"=Data!{categories}"})
        then(book, sheet, chart)
        sheet.insert_chart("J2", chart)

    return make(more, **blocks)


def title(data, **options):
    """The title's words, once it is known that they are linked and that a second run leaves the chart."""
    result = design(data, **options)
    assert not found(result, "chart/title//t")
    assert not any(plan.charts for plan in design(result.workbook, **options).plans)
    return "".join(found(result, "chart/title//v"))


@pytest.mark.parametrize(
    ("heading", "columns", "expected"),
    [
        ("The year by region", "BCD", "The year by region"),
        ("The year by region", "BC", ""),
        ("Revenue by region", "CD", ""),
        ("Revenue by region", "BCD", ""),
        ("Revenue by region", "C", "Costs"),
    ],
)
def test_a_sheets_title_heads_only_a_chart_of_which_all_of_it_is_true(heading, columns, expected):
    assert title(plotted(*(f"{c}4:{c}7" for c in columns), A1=heading, A3=SALES)) == expected


def test_a_caption_is_true_of_a_chart_that_leaves_out_only_totals():
    rows = [["Site", "Spring", "Autumn", "Total"], ["Mill", 1, 2, 3], ["Dock", 4, 6, 10], ["Yard", 7, 2, 9]]
    assert title(plotted("B4:B6", "C4:C6", A1="Visits to our sites", A3=rows)) == "Visits to our sites"


@pytest.mark.parametrize(
    ("rows", "values", "expected"),
    [
        ([["Item", "Unit", "Q1", "Q2"], ["Rent", "GBP", 4, 5], ["Fuel", "GBP", 6, 7]], "C3:D3", "Fuel GBP"),
        ([["Site", "Depth"], [None, "(m)"], ["Mill", 4], ["Dock", 5]], "B3:B4", "Depth (m)"),
        ([["Site", "kg"], ["Mill", 4], ["Dock", 5]], "B2:B3", ""),
        ([["Site", "Depth"], ["Mill", "n/a"], ["Dock", 5], ["Yard", 6]], "B3:B4", ""),
        ([["Site", "Depth"], ["Mill", 3], ["Pier", "shut"], ["Dock", 5], ["Yard", 6]], "B4:B5", ""),
    ],
)
def test_a_unit_or_a_stray_text_is_no_title(rows, values, expected):
    assert title(plotted(values, A1=rows)) == expected


@pytest.mark.parametrize(("last", "expected"), [(5, "Home"), (4, "")])
def test_a_sections_heading_is_the_title_of_a_chart_of_all_its_rows(last, expected):
    rows = [SALES[0], ["Home"], *SALES[1:4], ["Abroad"], SALES[4]]
    assert title(plotted(f"B3:B{last}", f"C3:C{last}", categories=f"A3:A{last}", A1=rows)) == expected


def test_a_title_follows_its_cell_to_a_new_place():
    result = design(plotted("G21:G24", F20=SALES, T50=SALES), rearrange=True)
    (link,) = found(result, "title//f")
    assert link != "'Data'!$G$20" and load(result)[link.partition("!")[2].replace("$", "")].value == "Revenue"


SELECTORS = {
    "list": lambda sheet: sheet.data_validation("B1", {"validate": "list", "source": ["Revenue", "Costs"]}),
    "formula": lambda sheet: sheet.write_formula("B1", '="Reve"&"nue"', None, "Revenue"),
    "lookup": lambda sheet: sheet.write_formula("B2", '=IF($B$1="Revenue",1,2)', None, 1),
}


@pytest.mark.parametrize("selector", SELECTORS.values(), ids=SELECTORS)
def test_a_name_that_the_user_changes_is_linked_or_keeps_its_legend(selector):
    def book_with(heading):
        def more(book, sheet):
            selector(sheet)
            (chart := chart_of(book, "B")).set_title({"name": heading})
            sheet.insert_chart("G2", chart)

        return make(more, A1=SALES)

    untitled, titled = design(book_with(None)), design(book_with("Our year"))
    assert found(untitled, "title//f") == ["'Data'!$B$1"] and "Revenue" not in xml(untitled, DRAWING)
    assert found(titled, "legend")


CONCEALMENTS = {
    "sheet": lambda book, sheet: (book.add_worksheet("Front").activate(), sheet.very_hidden()),
    "row": lambda book, sheet: sheet.set_row(0, options={"hidden": True}),
    "squeezed": lambda book, sheet: sheet.set_row(0, 1),
    "white": lambda book, sheet: sheet.write("B1", "Revenue", book.add_format({"font_color": "white"})),
    "format": lambda book, sheet: sheet.write("B1", "Revenue", book.add_format({"num_format": ";;;"})),
}


@pytest.mark.parametrize("conceal", CONCEALMENTS.values(), ids=CONCEALMENTS)
@pytest.mark.parametrize("values", [["B2:B5"], ["B2:B5", "C2:C5"]])
def test_a_concealed_heading_is_in_no_title_legend_or_alternative_text(conceal, values):
    result = design(plotted(*values, then=lambda book, sheet, chart: conceal(book, sheet), A1=SALES))
    assert "Revenue" not in xml(result, CHART) + xml(result, DRAWING) and "$B$1" not in xml(result, CHART)


def test_a_control_character_stays_out_of_a_title():
    odd = patched(charted("B"), "Revenue", "Net_x0001_revenue", "xl/sharedStrings.xml")
    assert title(odd) == "Net revenue"


def test_a_chart_gets_alternative_text_unless_it_has_some():
    assert 'descr="Column chart of Revenue and Costs"' in xml(design(charted()), DRAWING)
    own = make(
        lambda book, sheet: sheet.insert_chart("G2", chart_of(book), {"description": "Ours"}), A1=SALES
    )
    assert 'descr="Ours"' in xml(design(own), DRAWING)


def readings(hours, axis=None, count=30):
    def then(book, sheet, chart):
        stamp = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        for n in range(count):
            sheet.write_row(n + 1, 0, [datetime(2026, 5, 4) + timedelta(hours=hours * n)], stamp)
            sheet.write(n + 1, 1, n % 7)
        chart.set_x_axis(axis or {})

    last = count + 1
    return plotted(f"B2:B{last}", categories=f"A2:A{last}", kind="line", then=then, A1=[["When", "Level"]])


@pytest.mark.parametrize("axis", [None, {"date_axis": True}])
def test_times_of_day_keep_their_places(axis):
    result = design(readings(2, axis))
    assert found(result, "catAx/auto") == ["0"] and not found(result, "dateAx")


def test_days_stay_on_a_date_axis_and_so_does_a_scale_that_the_author_set():
    assert found(design(readings(24)), "catAx/auto") == ["1"]
    assert found(design(readings(2, {"date_axis": True, "min": datetime(2026, 5, 1)})), "dateAx")


def ranking(*rows, then=lambda book, sheet, chart: None):
    table, last = [["Site", "Visits"], *map(list, rows)], len(rows) + 1
    return design(plotted(f"B2:B{last}", categories=f"A2:A{last}", kind="bar", then=then, A1=table))


FALLING = ("Mill", 90), ("Dock", 50), ("Yard", 10)


@pytest.mark.parametrize("rows", [FALLING, (("Jan", 1), ("Feb", 2), ("Mar", 3))])
def test_bars_run_in_their_tables_order_with_the_scale_at_the_foot(rows):
    result = ranking(*rows)
    assert found(result, "catAx//orientation") == ["maxMin"] and found(result, "valAx/crosses") == ["max"]
    assert not design(result.workbook).plans[0].charts


def test_bars_stay_where_the_author_sorted_for_the_chart_or_labelled_them_apart():
    def mark(book, sheet, chart):
        sheet.insert_textbox("L4", "Best", {"width": 60, "height": 30})

    unlabelled = ranking(*FALLING, then=lambda book, sheet, chart: chart.set_y_axis({"visible": False}))
    for result in (ranking(*FALLING[::-1]), unlabelled, ranking(*FALLING, then=mark)):
        assert found(result, "catAx//orientation") == ["minMax"]


def test_the_plot_does_not_shift_under_a_mark_that_the_author_drew_on_it():
    def mark(book, sheet, chart):
        sheet.insert_textbox("L6", "Peak", {"width": 60, "height": 30})

    result = design(plotted("B2:B5", then=mark, A1=SALES))
    assert not found(result, "title") and found(result, "legendPos") == ["r"]


def test_a_tall_depth_profile_keeps_its_shape_in_a_new_layout():
    def tall(book, sheet, chart):
        chart.set_size({"width": 260, "height": 620})

    data = plotted("G21:G24", categories="H21:H24", kind="scatter", then=tall, F20=SALES, T50=SALES)
    (box,) = design(data, rearrange=True).outcomes[0].after.drawings
    assert box.height > 1.5 * box.width


RED = {"font_color": "red"}
KEYS = {
    "heading": lambda book, sheet, chart: sheet.write("C1", "Costs", book.add_format(RED)),
    "figures": lambda book, sheet, chart: put(sheet, "C2", [[8], [9], [7], [6]], book.add_format(RED)),
    "cell": lambda book, sheet, chart: sheet.write("G20", "Costs", book.add_format(RED)),
    "text box": lambda book, sheet, chart: sheet.insert_textbox("J5", "Too high", {"font": {"color": "red"}}),
    "axis title": lambda book, sheet, chart: chart.set_y_axis({"name": "Out", "name_font": {"color": "red"}}),
    "words": lambda book, sheet, chart: sheet.write("G20", "The red bars are what we spent."),
}


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_a_default_colour_that_a_label_or_a_cell_repeats_stays(key):
    def more(book, sheet):
        key(book, sheet, chart := chart_of(book))
        sheet.insert_chart("G2", chart)

    assert not found(design(make(more, A1=SALES)), "ser/spPr")


def test_a_header_in_the_hue_of_a_series_is_no_key():
    def more(book, sheet):
        put(sheet, "A1", SALES[:1], book.add_format({"bg_color": "#DDEBF7"}))
        sheet.insert_chart("G2", chart_of(book))

    assert found(design(make(more, A1=SALES)), "ser/spPr//srgbClr") == list(NAVY[:2])


@pytest.mark.parametrize("restyle", [False, True])
def test_a_title_on_the_authors_box_keeps_its_colour(restyle):
    box = '<c:spPr><a:solidFill><a:srgbClr val="C00000"/></a:solidFill></c:spPr></c:title>'
    data = patched(charted(then=lambda chart: chart.set_title({"name": "Ours"})), "</c:title>", box, CHART)
    assert found(design(data, restyle=restyle), "title//srgbClr") == ["C00000"]


@pytest.mark.parametrize("theme", ["navy", "forest", "paper", "#0070C0"])
def test_the_slices_of_a_pie_can_be_told_apart(theme):
    rows = [["Site", "Visits"], *([f"Site {n}", n + 1] for n in range(12))]
    pie = plot_of(design(plotted("B2:B13", categories="A2:A13", kind="pie", A1=rows), theme=theme).workbook)
    assert min(difference(*pair) for pair in combinations(pie.series[0].point_colours.values(), 2)) > 0.09


def test_like_colours_that_the_author_gave_in_other_charts_do_not_meet_in_one():
    def more(book, sheet):
        sheet.insert_chart("G2", chart_of(book, "B", fill={"color": "#0070C0"}))
        sheet.insert_chart("G20", chart_of(book, "C", fill={"color": "#4472C4"}))
        sheet.insert_chart("G40", chart_of(book, "BC"))

    assert found(design(make(more, A1=SALES)), "ser/spPr//srgbClr", 3) == ["0070C0", NAVY[1]]


def pivoted(formats):
    """A pivot chart of two data fields. `formats` gives the number of the kept format of each."""
    kept = "".join(f'<c:pivotFmt><c:idx val="{n}"/></c:pivotFmt>' for n in range(4))
    source = '<c:pivotSource><c:name>[Old.xlsx]Data!Pivot</c:name><c:fmtId val="5"/></c:pivotSource>'
    data = patched(charted(), "<c:chart>", f"{source}<c:chart><c:pivotFmts>{kept}</c:pivotFmts>", CHART)
    entries = "".join(
        f'<chartFormat chart="5" format="{number}" series="1"><pivotArea><references>'
        f'<reference field="4294967294"><x v="{field}"/></reference></references></pivotArea></chartFormat>'
        for field, number in enumerate(formats)
    )
    table = f"""<pivotTableDefinition xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        name="Pivot"><location ref="A1:C5" firstHeaderRow="0" firstDataRow="1" firstDataCol="1"/>
        <colFields><field x="-2"/></colFields><colItems><i><x/></i><i i="1"><x v="1"/></i></colItems>
        <chartFormats>{entries}</chartFormats></pivotTableDefinition>"""
    return with_part(data, "pivotTable", "pivotTables/pivotTable1.xml", table)


def test_a_pivot_charts_colours_go_where_a_refresh_keeps_them_or_stay():
    result = design(pivoted([3, 1]))
    assert found(result, "ser/spPr//srgbClr") == list(NAVY[:2])
    assert found(result, "pivotFmt/spPr//srgbClr") == [NAVY[1], NAVY[0]]
    assert not found(design(pivoted([])), "ser/spPr")


@pytest.mark.parametrize("start", [63, 64], ids=["in the column", "on its edge"])
def test_a_drawn_divider_stays_upright_at_the_edge_of_a_column_that_widens(start):
    rows = [["Item", "Amount", "Other"], *(["Rent", 123456789.25, 5] for _ in range(6))]

    def more(book, sheet):
        sheet.insert_textbox("B2", "", {"x_offset": start, "width": 1, "height": 100})

    result = design(make(more, A1=rows), fit_only=True, theme="navy")
    after = result.outcomes[0].after
    (line,), edge = after.drawings, after.measured.grid.columns.start(3)
    assert after.measured.grid.columns.size(2) > 90
    assert line.width <= 1.5 and abs(line.left - edge) <= 2
