"""Tables on which the author had already done some of the work."""

import pytest
from books import FRUIT, STAFF, load, make, pixels, png, put

from sheetdesigner import check, design

NAVY = "1F3864"
SUMMED = [*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]]


def fill(cell):
    return cell.fill.fgColor.rgb[2:] if cell.fill.fill_type else None


def finished(rows, *steps, **options):
    """Each step is a corner, rows and a format, or a function of the sheet."""

    def more(book, sheet):
        for step in steps:
            step(sheet) if callable(step) else put(sheet, step[0], step[1], book.add_format(step[2]))

    return load(design(make(more, A1=rows), **options))


def laid_out(sheet):
    sheet.hide_gridlines(2)
    sheet.set_column("A:F", 15)


def right_indents(sheet):
    return {cell.alignment.indent for row in sheet["B1:C5"] for cell in row}


def test_figures_of_one_format_have_a_plain_indent():
    sheet = finished(FRUIT)
    assert right_indents(sheet) == {1} and {cell.font.color.type for cell in sheet[2]} == {"theme"}


SLIGHTLY_DIFFERENT = {
    "the author's format": [("C2", [row[2:] for row in FRUIT[1:]], {"num_format": "0.0"})],
    "a new format": [("C2", [[1250.5], [4300.25], [8100.75], [9900.5]], {})],
    "a heading with an edge": [("C1", [["Price"]], {"right": 2})],
    "a line under one figure": [("C3", [[20]], {"bottom": 1})],
}


@pytest.mark.parametrize("steps", SLIGHTLY_DIFFERENT.values(), ids=SLIGHTLY_DIFFERENT)
def test_figures_get_no_indent_where_libreoffice_would_drop_some_of_it(steps):
    sheet = finished(FRUIT, *steps)
    assert right_indents(sheet) == {0} and sheet["A2"].alignment.indent == 1


def test_a_table_that_its_author_finished_keeps_its_look_and_its_widths():
    sheet = finished(SUMMED, ("A1", FRUIT[:1], {"bottom": 2}), laid_out)
    assert (fill(sheet["A1"]), sheet["A1"].font.b, sheet["A2"].alignment.indent) == (None, True, 0)
    assert sheet.row_dimensions[2].height is None


def test_white_fills_hide_the_gridlines_too():
    white = {"bg_color": "white"}
    steps = (
        ("A1", SUMMED, white),
        ("A1", FRUIT[:1], white | {"bottom": 2}),
        lambda sheet: sheet.set_column("A:C", 15),
    )
    assert fill(finished(SUMMED, *steps)["A1"]) == "FFFFFF"


def test_hidden_gridlines_without_chosen_widths_are_a_scripts_habit():
    sheet = finished(SUMMED, ("A1", FRUIT[:1], {"bottom": 2}), lambda sheet: sheet.hide_gridlines(2))
    assert fill(sheet["A1"]) == NAVY


def test_a_lone_list_gets_its_padding_though_the_gridlines_are_hidden():
    assert finished(FRUIT, ("A1", FRUIT[:1], {"bg_color": "#DDEBF7"}), laid_out)["A2"].alignment.indent == 1


def test_a_dashboard_of_painted_panels_keeps_its_look():
    bar = {"bg_color": "#70AD47", "bold": True}
    captions = [(f"A{row}", [[f"Panel {row}", None]], bar) for row in range(1, 40, 7)]
    tables = [(f"A{row + 1}", STAFF, {}) for row in range(1, 40, 7)]
    assert fill(finished([], *captions, *tables, laid_out)["A2"]) is None


def test_a_cover_keeps_its_look():
    def artwork(sheet):
        sheet.hide_gridlines(2)
        sheet.insert_image("B2", "logo.png", png())

    assert not finished([], ("B12", "Second edition", {}), artwork)["B12"].font.b


def test_a_header_in_italics_on_a_finished_table_is_not_made_bold():
    assert not finished(SUMMED, ("A1", FRUIT[:1], {"italic": True, "bottom": 1}), laid_out)["A1"].font.b


def test_a_total_under_the_authors_line_turns_bold_and_keeps_the_line():
    sheet = finished(SUMMED, ("A5", FRUIT[4:], {"bottom": 2}))
    assert (sheet["B6"].font.b, fill(sheet["B6"]), sheet["B6"].border.top.style) == (True, None, None)


def test_an_index_from_pandas_takes_the_grid_of_its_table():
    boxed = {"bold": True, "border": 1, "align": "center", "valign": "top"}
    sheet = finished(FRUIT, ("A2", FRUIT[1:], {"border": 1}), ("A2", [row[:1] for row in FRUIT[1:]], boxed))
    assert (sheet["A3"].border.left.style, sheet["A3"].font.b) == ("thin", False)


def test_the_header_band_skips_a_gap_in_the_authors_grid():
    sheet = finished([], ("A1", FRUIT, {"border": 1}), ("E1", [row[1:] for row in FRUIT], {"border": 1}))
    assert [fill(sheet[cell]) for cell in ("C1", "D1", "E1")] == [NAVY, None, NAVY]


def test_the_header_band_skips_a_label_that_is_merged_over_the_records():
    sheet = finished([[None, *row] for row in FRUIT], lambda sheet: sheet.merge_range("A1:A5", "Stall", None))
    assert [fill(sheet[cell]) for cell in ("A1", "B1")] == [None, NAVY]


def test_the_header_band_starts_at_the_first_row_that_shows_something():
    sheet = finished(
        [['=""'] * 3, *FRUIT], lambda sheet: [sheet.write_formula(0, n, '=""', None, "") for n in range(3)]
    )
    assert [fill(sheet[cell]) for cell in ("A1", "A2")] == [None, NAVY]


def test_a_second_table_gets_a_readable_shade_of_a_bright_header():
    red = {"bg_color": "#F04020", "font_color": "white"}
    sheet = finished(FRUIT, ("A1", FRUIT[:1], red), ("A9", STAFF, {}))
    assert sheet["A9"].font.color.rgb[2:] == "FFFFFF" and fill(sheet["A9"]) not in (None, NAVY, "F04020")


def test_a_repeated_header_keeps_its_size_and_turns_bold():
    large = {"font_size": 14, "bg_color": "#DDEBF7"}
    rows = [["Name", "Town"], ["Ada", "Leeds"], ["Bo", "York"], ["Cy", "Hull"]] * 2
    sheet = finished(rows, ("A1", rows[:1], large), ("A5", rows[:1], large))
    assert (sheet["A5"].font.sz, sheet["A5"].font.b) == (14, True)


def test_headings_take_the_font_of_pasted_records():
    assert finished(FRUIT, ("A2", FRUIT[1:], {"font_name": "Verdana"}))["A1"].font.name == "Verdana"


def test_pasted_small_print_takes_the_workbooks_font():
    sheet = finished(FRUIT, ("A2", [row[:2] for row in FRUIT[1:]], {"font_size": 8}))
    assert {cell.font.sz for row in sheet["A1:C5"] for cell in row} == {11}


def test_one_stray_alignment_in_a_list_is_put_right():
    assert finished(FRUIT, ("A3", [["Pears"]], {"align": "center"}))["A3"].alignment.horizontal == "left"


def test_a_heading_follows_an_accounting_format_to_the_right():
    accounting = {"num_format": "_(* #,##0.00_)", "align": "left"}
    assert (
        finished(FRUIT, ("C2", [row[2:] for row in FRUIT[1:]], accounting))["C1"].alignment.horizontal
        == "right"
    )


def test_leading_spaces_do_not_keep_a_column_from_its_padding():
    sheet = finished([*FRUIT, ["  Limes", 2, 9]])
    assert [sheet[cell].alignment.indent for cell in ("A1", "A2", "A6")] == [1, 1, 1]


def test_the_authors_steps_of_indent_stay_steps():
    sheet = finished(FRUIT, ("A3", [["Pears"]], {"indent": 1}))
    assert [sheet[cell].alignment.indent for cell in ("A1", "A2", "A3")] == [0, 0, 1]


TYPED = {
    "amounts": ("Debit", ["26481", "10000", "37000"], "right"),
    "plain digits": ("Koko", ["500", "1200", "35"], "right"),
    "named codes": ("Item code", ["500", "1200", "35"], "left"),
    "leading zeros": ("Koko", ["007", "12", "350"], "left"),
    "all of one length": ("Koko", ["26481", "10000", "37000"], "left"),
}


@pytest.mark.parametrize(("heading", "texts", "side"), TYPED.values(), ids=TYPED)
def test_digits_that_were_typed_as_text_stand_as_what_they_are(heading, texts, side):
    rows = [[*FRUIT[0], heading], *([*row, text] for row, text in zip(FRUIT[1:], texts, strict=False))]
    assert finished(rows)["D2"].alignment.horizontal == side


MIXED = [
    ["Area", "Appeals", "Postcode"],
    ["Ash", 1525, "00418"],
    ["Elm", "340", "00729"],
    ["Fir", "n/a", "00047"],
    ["Oak", 95, "00112"],
    ["Yew", 7, "00113"],
]


@pytest.mark.parametrize("designed", [False, True])
def test_figures_that_are_stored_as_text_line_up_with_the_others_and_are_named(designed):
    def more(book, sheet):
        if designed:
            sheet.set_column("A:XFD", 14, book.add_format({"bg_color": "#FFF4E5"}))
            sheet.hide_gridlines(2)

    result = design(make(more, A1=MIXED))
    assert [load(result)[f"B{row}"].alignment.horizontal for row in (2, 3, 4)] == ["right"] * 3
    assert load(result)["B3"].value == "340" and not check(result.workbook)
    assert "left figures in B2:B6 stored as text, which sums skip" in result.report.sheets[0].summary


def test_one_figure_that_is_stored_as_text_is_found_far_down_a_list():
    rows = [FRUIT[0], *([f"Fruit {n}", n % 7, "12" if n == 500 else 10 + n % 13] for n in range(600))]
    changes = design(make(A1=rows)).report.sheets[0].changes
    assert [each.range for each in changes if each.kind == "text-figures"] == ["C2:C601"]


@pytest.mark.parametrize(
    ("headings", "side"),
    [
        (["Boxes", "Comments", "Price"], "left"),
        (["Boxes", "Koko", "Price"], "right"),
        (["A", "B", None], "right"),
    ],
)
def test_an_empty_column_is_aligned_for_what_it_will_hold(headings, side):
    rows = [
        ["Fruit", *headings],
        *([name, boxes, None, headings[2] and price] for name, boxes, price in FRUIT[1:]),
    ]
    assert finished(rows)["C1"].alignment.horizontal == side


def test_a_zero_among_names_does_not_send_them_to_the_right():
    assert finished([["Who", "Name"], ["Ada", 0], ["Bo", "Sam"]])["B3"].alignment.horizontal == "left"


def test_a_heading_over_cells_that_are_merged_like_it_lines_up_with_them():
    def merge(sheet):
        for row, (name, boxes, _) in enumerate(FRUIT):
            sheet.merge_range(row, 0, row, 1, name, None)
            sheet.write(row, 2, boxes)

    assert finished([], merge)["A1"].alignment.horizontal == "left"


def test_a_long_heading_of_an_unmerged_group_runs_on_to_the_right():
    rows = [
        [None, "Past results", None, "Expected results"],
        ["Line", 2023, 2024, 2025, 2026],
        *[["Rent", 50, 61, 72, 83]] * 3,
    ]
    sheet = finished(rows)
    assert [sheet[cell].alignment.horizontal for cell in ("B1", "D1")] == ["right", "left"]


def test_a_remark_among_figures_runs_on_instead_of_widening_their_column():
    rows = [
        [*FRUIT[0], "Kilos", "Crates"],
        *([*row, 5, 6] for row in FRUIT[1:]),
        ["Limes", "the longest run of days without any"],
    ]
    sheet = finished(rows)
    assert sheet["B6"].alignment.horizontal == "left" and pixels(sheet, "B") < 100


def test_text_centred_across_a_selection_does_not_widen_its_first_column():
    across = ("B6", [["The last twelve months of sales", None]], {"align": "center_across"})
    assert pixels(finished([*FRUIT, ["Note"], ["Limes", 1, 2]], across), "B") < 100


def test_padding_breaks_no_word_of_a_wrapped_heading():
    rows = [["Fruit", "CUSTOMERS", "Price"], *FRUIT[1:]]
    sheet = finished(rows, ("A1", rows[:1], {"text_wrap": True}), lambda sheet: sheet.set_column("A:C", 11))
    assert pixels(sheet, "B") > 95 and sheet.row_dimensions[1].height < 30


def test_a_wrapped_heading_gets_back_the_room_that_its_filter_button_takes():
    rows = [
        ["Fruit", "Boxes sold so far at the stall", "Price"],
        *([f"Fruit {n}", n % 7, 10 + n % 13] for n in range(30)),
    ]
    sheet = finished(rows, ("A1", rows[:1], {"text_wrap": True}), lambda sheet: sheet.set_column("A:C", 14))
    assert sheet.auto_filter.ref and pixels(sheet, "B") > 115


def test_a_title_that_needs_no_styling_still_gets_a_row_that_fits():
    title = {"bold": True, "font_size": 13, "font_color": "#C00000"}
    sheet = finished([], ("A3", FRUIT, {}), ("A1", "Market report", title))
    assert sheet.row_dimensions[1].height > 20


def test_a_merged_title_of_two_lines_gets_a_row_for_both():
    def title(sheet):
        sheet.merge_range("A1:C1", "Market report\n(2026)")

    sheet = finished([], ("A3", FRUIT, {}), title)
    assert sheet["A1"].alignment.wrap_text and sheet.row_dimensions[1].height > 44


def test_notes_are_not_muted_beside_a_long_one():
    lines = [[f"Line {n} of what there is to say about the market"] for n in range(6)]
    sheet = finished(FRUIT, ("A8", lines, {}), ("A16", "Source: the stall's own ledger", {}))
    assert sheet["A16"].font.color.type == "theme"


def test_a_block_of_bare_figures_is_padded():
    assert finished([[840723008147, "23/07/84"], [200120305195, "20/01/20"]])["B1"].alignment.indent == 1


def test_cells_that_stand_at_the_top_stay_there_on_a_second_run():
    rows = [*FRUIT, *([f"Fruit {n}", 1, 2] for n in range(8)), ["Limes\nand lemons", 3, 4]]
    once = design(make(lambda book, sheet: put(sheet, "A1", rows, book.add_format({"border": 1}))))
    assert not check(once.workbook)


def test_a_boxed_block_without_a_header_on_a_finished_sheet_is_left_as_it_is():
    steps = ("A1", FRUIT[:1], {"bottom": 2}), ("A10", [["Owner", "Ada"], ["Stall", "North"]], {"border": 1})
    assert finished(SUMMED, *steps, laid_out)["A10"].alignment.indent == 0


@pytest.mark.parametrize("look", [{"underline": 1}, {"font_color": "#00A000"}, {"bg_color": "#DDEBF7"}])
def test_a_header_that_stands_out_on_a_finished_table_is_not_made_bold(look):
    assert not finished(SUMMED, ("A1", FRUIT[:1], look | {"bottom": 1}), laid_out)["A1"].font.b


def test_a_figure_that_is_merged_from_the_label_column_stands_on_the_right():
    sheet = finished(FRUIT, lambda sheet: sheet.merge_range("A6:B6", 1250, None), ("C6", [[7]], {}))
    assert sheet["A6"].alignment.horizontal == "right"


def test_rotated_headings_keep_their_alignment():
    alignment = finished(FRUIT, ("A1", FRUIT[:1], {"rotation": 90}))["B1"].alignment
    assert (alignment.horizontal, alignment.vertical) == (None, None)


def test_no_text_colour_is_added_that_the_authors_fill_would_swallow():
    rows = [FRUIT[0], ["Stone fruit:"], *FRUIT[1:]]
    cell = finished(rows, ("A2", [["Stone fruit:"]], {"bg_color": "#4472C4"}))["A2"]
    assert cell.font.color.type == "theme"


def test_a_colour_in_a_headings_number_format_keeps_the_band_light():
    assert fill(finished(FRUIT, ("B1", [["Boxes"]], {"num_format": "[Blue]@"}))["A1"]) != NAVY


def test_a_painted_title_keeps_its_colours():
    assert not finished([], ("A3", FRUIT, {}), ("A1", "Market report", {"bg_color": "#DDEBF7"}))["A1"].font.b


def test_a_large_bold_line_in_a_table_keeps_its_size():
    assert finished(FRUIT, ("A3", [["Pears"]], {"bold": True, "font_size": 13}))["A3"].font.sz == 13


def test_an_empty_column_for_a_period_is_aligned_for_figures():
    rows = [["Fruit", "Boxes", "Next Q3"], *(row[:2] for row in FRUIT[1:])]
    assert finished(rows)["C1"].alignment.horizontal == "right"


def test_a_start_and_an_end_date_are_aligned_alike():
    dates = ("A2", [[46_000 + n, 46_010 + n] for n in range(3)], {"num_format": "d-mmm"})
    sheet = finished([["From", "To", "Boxes"], *[[None, None, 4]] * 3], dates)
    assert sheet["A2"].alignment.horizontal == sheet["B2"].alignment.horizontal


def test_a_banded_table_gets_no_rules():
    bands = [(f"A{row}", [FRUIT[row - 1]], {"bg_color": "#F2F2F2"}) for row in (2, 4)]
    assert finished(FRUIT, *bands)["A3"].border.bottom.style is None


def test_the_gridlines_stay_while_a_block_has_no_rules():
    assert finished(FRUIT, ("F9", [[1, 2], [3, 4], [5, 6]], {})).sheet_view.showGridLines is not False


def test_the_gridlines_stay_beside_an_excel_table():
    assert (
        finished(FRUIT, ("F1", FRUIT, {}), lambda sheet: sheet.add_table("F1:H5")).sheet_view.showGridLines
        is not False
    )


RECORDS = [[f"Fruit {n}", n % 7, 10 + n % 13] for n in range(40)]
UNFILTERED = {
    "an empty column": (
        [[name, boxes, None, price, price] for name, boxes, price in [FRUIT[0], *RECORDS]],
        None,
    ),
    "a merge": ([FRUIT[0], *RECORDS], lambda sheet: sheet.merge_range("A5:A6", "Figs", None)),
    "one column": ([["Name"], *(row[:1] for row in RECORDS)], None),
}


@pytest.mark.parametrize(("rows", "step"), UNFILTERED.values(), ids=UNFILTERED)
def test_a_list_that_would_not_sort_as_a_whole_gets_no_filter(rows, step):
    assert not finished(rows, *filter(None, [step])).auto_filter.ref


@pytest.mark.parametrize(("corner", "count"), [("A20", 40), ("A12", 19)])
def test_a_header_is_not_frozen_far_down_or_over_few_records(corner, count):
    assert not finished([], (corner, [FRUIT[0], *RECORDS[:count]], {})).freeze_panes


def test_a_house_font_reaches_a_table_that_was_finished_without_one(tmp_path):
    (tmp_path / "house.toml").write_text('font = "Georgia"')
    twice = design(design(make(A1=FRUIT)).workbook, theme=tmp_path / "house.toml")
    assert load(twice)["A2"].font.name == "Georgia"


def test_a_note_on_a_dark_fill_is_not_muted():
    note = "A8", "Source: the stall's own ledger", {"bg_color": "#8497B0"}
    sheet = finished(FRUIT, note, ("A9", "Counted on Monday by hand", {}), ("B9", [[None]], {}))
    assert sheet["A8"].font.color.type == "theme"


def test_empty_boxes_and_an_empty_list_are_finished_without_harm():
    sheet = finished([["Name", "Date", "Amount"]], ("H9", [[None] * 2] * 2, {"border": 1}))
    assert (fill(sheet["C1"]), fill(sheet["H9"]), sheet["H9"].border.top.style) == (NAVY, None, "thin")


def restyled(*steps):
    return finished([], *steps, restyle=True)


def test_restyling_takes_off_the_lines_between_empty_columns_and_rules_the_empty_rows():
    empty = ("D2", [[None]] * 6, {"border": 2}), ("A6", [[None] * 3] * 2, {"border": 1})
    sheet = restyled(("A1", [[*FRUIT[0], "Checked"], *FRUIT[1:]], {"border": 1}), *empty)
    assert (sheet["D3"].border.left.style, sheet["A7"].border.left.style) == (None, None)
    assert sheet["A7"].border.bottom.style == "thin"


def test_restyling_takes_the_box_off_a_title():
    assert restyled(("A1", "Market report", {"border": 2}), ("A3", FRUIT, {}))["A1"].border.left.style is None


def test_restyling_leaves_the_boxes_beside_labels():
    sheet = restyled(("A1", [["From:"], ["To:"]], {}), ("B1", [[3], [9]], {"border": 1}), ("A5", FRUIT, {}))
    assert sheet["B2"].border.left.style == "thin"


def test_restyling_leaves_the_boxes_of_a_form():
    def margin(sheet):
        sheet.hide_gridlines(2)
        sheet.set_column("A:A", 2)

    lines = [["Client", "Deal"], ["Deposit", 100], [], ["Warranty", 15], [], ["Upgrades", 5]]
    assert restyled(("B2", lines, {"border": 2}), margin)["C3"].border.left.style == "medium"


def test_a_title_in_dark_grey_keeps_it_and_grows():
    font = finished([], ("A3", FRUIT, {}), ("A1", "Market report", {"font_color": "#333333"}))["A1"].font
    assert (font.b, font.sz, font.color.rgb[2:]) == (True, 18, "333333")


def test_painted_headings_with_nothing_under_them_turn_bold():
    assert finished([], ("A1", [["Foto", "Hinta", "Laji"]], {"bg_color": "#FFEB9C"}))["B1"].font.b


def test_labels_under_a_heading_that_starts_elsewhere_are_not_muted():
    steps = (
        ("B1", "Profit by kind of customer", {}),
        ("A2", [["Retail"], ["Fleet"]], {}),
        ("B2", [[None]] * 2, {"border": 1}),
    )
    assert finished([], *steps, ("A6", FRUIT, {}))["A2"].font.color.type == "theme"


@pytest.mark.parametrize(("body", "side"), [({}, "left"), ({"border": 1}, "center")])
def test_centred_headings_stay_so_only_over_a_grid(body, side):
    sheet = finished([], ("A1", FRUIT[:1], {"border": 1, "align": "center"}), ("A2", FRUIT[1:], body))
    assert sheet["A1"].alignment.horizontal == side


def test_a_column_of_formulas_keeps_room_for_an_error():
    rows = [["A", "B", *"CDEFGHIJKLMNOPQRSTUVWXYZ"], *[[1, "=1+1", *[3] * 24]] * 3]
    sheet = finished([["Name", *rows[0]], *(["Ada", *row] for row in rows[1:])])
    assert pixels(sheet, "C") >= 64


def test_a_number_that_turns_bold_is_not_left_on_the_brink_of_hashes():
    def widths(sheet):
        sheet.hide_gridlines(2)
        sheet.set_column_pixels("A:C", 59)

    rows = [["Fruit", "Boxes"], ["Figs", 3_000_001], ["Plums", 3_131_863], ["Total", "=SUM(B2:B3)"]]
    assert pixels(finished(rows, ("A1", rows[:1], {"bottom": 1}), widths), "B") > 62


def test_a_figure_within_a_note_is_not_muted():
    lines = [
        ["Source: a count at the gate of the market, which came to"],
        [9000],
        ["people, counted by hand from six until noon on the day."],
    ]
    sheet = finished(FRUIT, ("A8", lines, {}))
    assert (sheet["A8"].font.color.type, sheet["A9"].font.color.type) == ("rgb", "theme")
