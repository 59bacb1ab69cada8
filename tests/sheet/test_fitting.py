"""Columns and rows hold whatever a cell can show and no more, and are even in styled tables."""

import re
from datetime import date
from random import Random

import pytest
from books import load, make, patched, xml

from sheetdesigner import design, score

PROSE = "The supplier confirmed that the second delivery is delayed by the storm and now arrives on Friday. "
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug September Oct Nov Dec".split()
SITES = [
    ["Site", "Finding", "Days"],
    *([name, "Fine", n] for n, name in enumerate(["Alder", "Birch", "Elm"])),
]


def widths(result, count):
    """The first columns' pixels. One <col> may stand for several."""
    pixels = [64] * count
    for column in load(result).column_dimensions.values():
        for number in range(column.min - 1, min(column.max, count)):
            pixels[number] = round(column.width * 7)
    return pixels


def points(result, row):
    return load(result).row_dimensions[row].height or 15


def is_fixed(result, row):
    return "customHeight" in re.search(rf'<row r="{row}"[^>]*>', xml(result))[0]


def mended(more=None, **blocks):
    """Fits without a style, and checks that nothing is left for a second run."""
    result = design(make(more, **blocks), fit_only=True)
    assert design(result.workbook, fit_only=True).workbook == result.workbook
    return result


def finished(more=None, **blocks):
    result = design(make(more, **blocks))
    assert design(result.workbook).workbook == result.workbook
    return result


def defects(data):
    return score(data)[0].defects.total


def written(cell, value, **style):
    return lambda book, sheet: sheet.write(cell, value, book.add_format(style))


# Whatever a cell can show.


@pytest.mark.parametrize("hidden_by", ["outline", "filter", "hand"])
def test_rows_that_one_click_shows_are_fitted(hidden_by):
    def more(book, sheet):
        sheet.write("B3", "Deposits held for returnable crates")
        sheet.write("C3", -12500000, book.add_format({"num_format": "#,##0.00"}))
        sheet.set_row(2, None, None, {"hidden": True, "level": int(hidden_by == "outline")})
        if hidden_by == "filter":
            sheet.autofilter("A1:C4")

    result = mended(more, A1=SITES)
    _, text, number = widths(result, 3)
    assert (text >= 210 and number >= 93) if hidden_by != "hand" else text == number == 64
    assert defects(make(more, A1=SITES)) >= 2 * (hidden_by != "hand")
    assert load(result).row_dimensions[3].hidden


@pytest.mark.parametrize(
    ("rotation", "least", "most"), [(90, 108, 125), (-70, 108, 125), (30, 65, 80), (270, 370, 409.5)]
)
def test_a_row_is_as_tall_as_its_rotated_text(rotation, least, most):
    def more(book, sheet):
        sheet.write("B1", "Boiler serviced this year", book.add_format({"rotation": rotation}))
        sheet.set_row(0, 20)

    result = mended(more, A1=SITES)
    assert least <= points(result, 1) <= most and widths(result, 2) == [64, 64]
    assert defects(make(more, A1=SITES)) == 1


def test_rich_text_is_measured_run_by_run():
    def more(book, sheet):
        sheet.write_rich_string("B2", book.add_format({"bold": True, "font_size": 22}), "Gutter", " ok")

    assert widths(mended(more, A1=SITES), 2)[1] >= 95
    assert widths(mended(written("B2", "Gutter ok"), A1=SITES), 2)[1] == 64


def test_text_with_line_breaks_needs_its_longest_line_and_each_lines_height():
    def more(book, sheet):
        large, wrapped = (
            book.add_format({"bold": True, "font_size": 16}),
            book.add_format({"text_wrap": True}),
        )
        sheet.write_rich_string(
            "B2", large, "Gutter replacement\n", "North side\nParts are on order", wrapped
        )

    result = finished(more, A1=SITES)
    assert 177 <= widths(result, 2)[1] <= 240 and 21 + 2 * 15 <= points(result, 2) <= 56


@pytest.mark.parametrize("function", ["", "+NOSUCH()"])
def test_a_links_label_is_fitted_even_if_it_cannot_be_calculated(function):
    formula = f'=HYPERLINK("https://example.com/"&(1{function}),"Guide to booking the large meeting room")'
    assert 249 <= widths(mended(written("B2", formula), A1=SITES), 2)[1] <= 300


@pytest.mark.parametrize("function", ["SUM", "NOSUCH"])
def test_a_total_without_a_result_gets_room(function):
    def more(book, sheet):
        money = book.add_format({"num_format": "#,##0.00"})
        sheet.write_column("A1", [99_000.25] * 2000, money)
        sheet.write("A2001", f"={function}(A1:A2000)", money)

    assert 96 <= widths(mended(more), 1)[0] <= 110


@pytest.mark.parametrize(
    ("rule", "style", "least"),
    [
        ({"type": "cell", "criteria": "<", "value": 0}, {"num_format": '#,##0.00" overdue"'}, 120),
        ({"type": "icon_set", "icon_style": "3_arrows"}, None, 75),
    ],
)
def test_the_widest_look_of_a_conditional_format_fits(rule, style, least):
    def more(book, sheet):
        sheet.conditional_format("A1:A9", rule | ({"format": book.add_format(style)} if style else {}))

    assert widths(mended(more, A1=[[1234567, 1]]), 1)[0] >= least
    assert widths(mended(A1=[[1234567, 1]]), 1)[0] == 64


@pytest.mark.parametrize("source", [["Fine", "Waiting for the landlord"], "=Lists!$A$1:$A$2", "=States"])
def test_the_longest_choice_of_a_list_fits(source):
    def more(book, sheet):
        book.add_worksheet("Lists").write_column("A1", ["Fine", "Waiting for the landlord"])
        book.define_name("States", "=Lists!$A$1:$A$2")
        sheet.data_validation("B2:B50", {"validate": "list", "source": source})

    assert 150 <= widths(mended(more, A1=SITES), 2)[1] <= 180


def test_a_date_that_follows_the_readers_locale_has_room_for_leading_zeros():
    day = date(2026, 3, 1)
    assert widths(mended(written("A1", day, num_format=14)), 1)[0] >= 74
    assert widths(mended(written("A1", day, num_format="d/m/yyyy")), 1)[0] == 64


def test_a_date_is_fitted_in_the_language_of_its_format():
    def width(code):
        return widths(mended(written("A1", date(2026, 9, 3), num_format=code)), 1)[0]

    assert width("[$-416]dddd") > width("[$-409]dddd") + 10


@pytest.mark.parametrize(
    ("font", "line", "per_line"),
    [
        ("游ゴシック", "備考", 18.75),
        ("Malgun Gothic", "비고", 16.5),
        ("Calibri", "Note", 15),
        ("Calibri", "कुल", 17),
    ],
)
def test_lines_are_as_tall_as_their_font_makes_them(font, line, per_line):
    def more(book, sheet):
        sheet.merge_range(
            "A1:D1", "\n".join([line] * 5), book.add_format({"text_wrap": True, "font_name": font})
        )

    assert points(mended(more), 1) == pytest.approx(5 * per_line, abs=1)


def test_an_indent_is_wider_where_the_normal_font_is_larger():
    def indent(size):
        data = [make(written("A1", 10**10, num_format="0", align="right", indent=n)) for n in (1, 5)]
        larger = (patched(each, '<sz val="11"/>', f'<sz val="{size}"/>', "xl/styles.xml") for each in data)
        few, many = (design(each, fit_only=True).plans[0].widths[1] for each in larger)
        return (many - few) / 4

    assert indent(11) == 9 and indent(16) == 14


def test_right_to_left_text_cannot_run_on_past_the_sheets_edge():
    data = make(A1=[["הדוח השנתי של הסניף"], ["Annual report of the branch"]])
    assert defects(data) == 1 and defects(design(data, fit_only=True).workbook) == 0


# No more than is needed.


@pytest.mark.parametrize("style", [{"font_color": "white"}, {"num_format": ";;;"}])
def test_text_that_nobody_can_see_is_no_defect(style):
    data = make(written("B2", PROSE, **style), A1=SITES)
    assert defects(data) == 0 and design(data, fit_only=True).workbook == data


def test_white_text_that_a_rule_can_show_is_fitted():
    def more(book, sheet):
        sheet.write("B2", "Overdue since March", book.add_format({"font_color": "white"}))
        red = book.add_format({"bg_color": "red"})
        sheet.conditional_format("B2", {"type": "formula", "criteria": "=C2>9", "format": red})

    assert widths(mended(more, A1=SITES), 2)[1] > 120


def test_a_title_that_is_a_little_too_long_stays_on_one_line():
    title = written("A1", '="Ranking of the counties by days for each patient in "&2015', font_size=16)
    result = mended(title, H1="Notes", A3=SITES)
    assert points(result, 1) < 30 and not load(result)["A1"].alignment.wrap_text


def test_a_wrapped_cell_that_is_cut_widens_its_column_before_its_row_balloons():
    def more(book, sheet):
        sheet.write("B2", PROSE * 2, book.add_format({"text_wrap": True}))
        sheet.set_row(1, 30)

    assert points(mended(more, A1=SITES), 2) <= 5 * 15


@pytest.mark.parametrize("row", [1, 3, 5])
def test_no_merge_is_added_in_or_beside_a_list(row):
    tasks = [["Task"], ["Call the bank"], ["Book the room"], ["Audit"], ["Order toner"]]
    tasks[row - 1] = [PROSE]
    result = mended(A1=tasks, D1=[[n, n] for n in range(6)])
    assert not load(result).merged_cells.ranges and defects(result.workbook) == 0


def test_a_lone_note_is_merged_but_stops_short_of_its_neighbour():
    result = mended(A2=PROSE * 2, G1=SITES)
    assert list(map(str, load(result).merged_cells.ranges)) == ["A2:E2"]


def test_a_chosen_width_stays_unless_it_cuts():
    def more(book, sheet):
        sheet.set_column_pixels("A:A", 300)
        sheet.set_column_pixels("B:B", 30)

    first, second, _ = widths(finished(more, A1=SITES), 3)
    assert first == 300 and second > 50


# Styled tables.


def test_like_columns_share_a_width_and_the_label_column_is_roomy():
    rows = [
        [name, *(n * 137 ** (month % 3) for month in range(12))]
        for n, name in enumerate(["Rent", "Wages", "Fuel"], 1)
    ]
    label, *months = widths(finished(A1=[["Cost", *MONTHS], *rows]), 13)
    assert len(set(months)) == 1 and label >= 60


def test_like_columns_of_one_chosen_width_grow_together():
    rows = [[name, 10, 20, 30, 12345678] for name in ["Rent", "Wages", "Fuel"]]
    result = finished(lambda _, sheet: sheet.set_column_pixels("B:E", 55), A1=[["Cost", *MONTHS[:4]], *rows])
    assert len(set(months := widths(result, 5)[1:])) == 1 and months[0] > 55


def test_a_wide_table_of_short_figures_shrinks_to_print():
    rows = [[name, *[8] * 31] for name in ["Ann", "Bob", "Cyd"]]
    assert sum(widths(finished(A1=[["Name", *(f"D{day}" for day in range(1, 32))], *rows]), 32)) < 1450


def test_a_long_heading_wraps_rather_than_stretch_its_figures():
    result = finished(A1=[["Site", "Deliveries that arrived on time"], ["Alder", 3], ["Elm", 4], ["Oak", 5]])
    assert widths(result, 2)[1] < 150 and load(result)["B1"].alignment.wrap_text and points(result, 1) >= 30


def test_a_wide_heading_stretches_no_other_column():
    rows = [["Site", "Units", "gross_margin_eur"], ["Alder", 3, 1], ["Elm", 4, 2], ["Oak", 5, 3]]
    _, units, margin = widths(finished(A1=rows), 3)
    assert units < 90 and margin > 120


def test_a_remark_beside_facts_runs_on_over_the_table_below():
    facts = [["Price", 40, PROSE[:50]], ["Units", 500], ["Margin", 3]]
    result = finished(A1=facts, A6=[["Site", "Units", "Days"], *([name, 1, 2] for name in "ABCD")])
    assert max(widths(result, 3)) < 130


def test_rows_get_air_and_wrapped_ones_can_still_grow():
    result = finished(written("B3", PROSE * 2), A1=SITES)
    assert 15 < points(result, 2) == points(result, 4) < points(result, 1) < points(result, 3)
    assert is_fixed(result, 2) and not is_fixed(result, 3)
    assert [cell.alignment.vertical for cell in load(result)[3]] == ["top"] * 3


def test_a_table_with_filtered_rows_stays_even_when_they_come_back():
    def more(book, sheet):
        sheet.autofilter("A1:C4")
        sheet.set_row(2, options={"hidden": True})

    assert points(finished(more, A1=SITES), 2) == 15


def test_a_sheet_with_its_authors_page_breaks_keeps_its_proportions():
    result = finished(lambda _, sheet: sheet.set_h_pagebreaks([9]), A1=SITES)
    assert load(result)["A1"].font.b and widths(result, 3) == [64] * 3 and points(result, 2) == 15


def test_a_long_table_keeps_its_rows_low_and_a_chosen_height_stays():
    rows = [["Lot", "Units"], *([f"Lot {n}", n] for n in range(400))]
    result = finished(lambda _, sheet: sheet.set_row(2, 45), A1=rows)
    assert points(result, 1) > 15 == points(result, 2) and points(result, 3) == 45


def test_a_sections_long_heading_runs_on_and_sizes_no_column():
    rows = [
        ["Item", "2025", "2026"],
        [PROSE[:60]],
        ["Rent", 5, 6],
        ["Fuel", 7, 8],
        ["Other costs"],
        ["Fees", 1, 2],
    ]
    assert widths(finished(A1=rows), 1)[0] < 150


@pytest.mark.parametrize("seed", range(12))
def test_after_a_run_nothing_is_cut_and_a_second_changes_nothing(seed):
    random = Random(seed)

    def more(book, sheet):
        for column in range(5):
            if random.random() < 0.4:
                sheet.set_column_pixels(column, column, random.randint(20, 200))
            sheet.write(0, column, PROSE[column * 9 :][: random.randint(4, 40)])
            for row in range(1, 9):
                style = {"text_wrap": random.random() < 0.2, "font_size": random.choice([11, 11, 11, 18])}
                value = (
                    PROSE[: random.randint(1, 99)]
                    if column % 2 == 0
                    else random.random() * 10 ** random.randint(0, 9)
                )
                sheet.write(row, column, value, book.add_format(style))
        sheet.set_row(random.randint(1, 8), random.randint(8, 40))

    for run in (mended, finished):
        assert defects(run(more).workbook) == 0


@pytest.mark.parametrize(("font", "wraps"), [("Tall Poster Script", False), ("Arial", True)])
def test_a_headline_in_an_unknown_font_is_taken_to_fit(font, wraps):
    def more(book, sheet):
        sheet.merge_range("A1:F1", "Harvest festival", book.add_format({"font_name": font, "font_size": 60}))
        sheet.set_row(0, 80)

    assert bool(load(mended(more, A3=SITES))["A1"].alignment.wrap_text) == wraps
