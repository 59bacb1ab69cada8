import io

import openpyxl
import pandas as pd
import pytest
from books import FRUIT, STAFF, load, make, mess, patched, put, went
from openpyxl.styles import Font

from sheetdesigner import UsageError, design

NAVY, TINT = "1F3864", "EAF0F8"
STATEMENT = [
    ["Line", "Plan", "Actual", "Remark"],
    ["Income"],
    ["Goods", 900, 950, "Early"],
    ["Fees", 300, 280],
    ["Turnover", "=SUM(B5:B6)", "=SUM(C5:C6)"],
    ["Costs"],
    ["Rent", 410, 415],
    ["Power", 120, 131],
    ["Spent", "=SUM(B9:B10)", "=SUM(C9:C10)"],
    ["Left", "=B7-B11", "=C7-C11"],
]
LONG = [FRUIT[0], *([f"Fruit {n}", n % 7, 10 + n % 13] for n in range(60))]


def fill(cell):
    return cell.fill.fgColor.rgb[2:] if cell.fill.fill_type else None


def colour(cell):
    return cell.font.color.rgb[2:] if cell.font.color and cell.font.color.type == "rgb" else "000000"


def marked(cells, **look):
    """Gives cells of FRUIT at A1 a format of the author's."""

    def more(book, sheet):
        for cell in cells.split():
            sheet.write(cell, FRUIT[int(cell[1]) - 1]["ABC".index(cell[0])], book.add_format(look))

    return more


HEADER = "A1 B1 C1"
BODY = " ".join(f"{column}{row}" for column in "ABC" for row in range(2, 6))


def both(*steps):
    return lambda book, sheet: [step(book, sheet) for step in steps]


def test_a_raw_statement_gets_its_title_header_ladder_rules_and_padding():
    result = design(make(A1=[["Spring plan"], ["In euros"]], A3=STATEMENT, A14="Source: the ledger"))
    sheet = load(result)
    assert (sheet["A1"].font.sz, sheet["A1"].font.b, colour(sheet["A1"])) == (18, True, NAVY)
    assert colour(sheet["A2"]) == colour(sheet["A14"]) == "595959"
    assert [(fill(cell), colour(cell), cell.font.b) for cell in sheet[3]] == [(NAVY, "FFFFFF", True)] * 4
    for row in (3, 5):
        assert [cell.alignment.horizontal for cell in sheet[row]] == ["left", "right", "right", "left"]
    assert [sheet[f"A{row}"].alignment.indent for row in (4, 5, 7)] == [1, 2, 1]
    ladder = [
        (cell.font.b, colour(cell), bool(cell.border.top.style), fill(cell))
        for cell in (sheet[f"A{row}"] for row in (5, 4, 7, 12))
    ]
    assert ladder == [
        (False, "000000", False, None),
        (True, NAVY, False, None),
        (True, "000000", True, None),
        (True, "000000", True, TINT),
    ]
    assert sheet["D9"].border.bottom.style == "thin" and sheet.sheet_view.showGridLines is False
    assert sheet["B6"].border.bottom.style is None  # It would compete with the subtotal's rule.
    assert {"marked 3 totals", "marked 2 sections", "styled 1 header"} <= set(result.report.sheets[0].summary)


def test_a_sheet_that_moves_gets_the_same_finish():
    result = design(mess(C2="Stock report"))
    sheet = load(result)
    assert fill(sheet[went(result, "G8")]) == fill(sheet[went(result, "M20")]) == NAVY


@pytest.mark.parametrize(
    ("heading", "values", "side"),
    [
        ("Price", [3, "TBC", 5], "right"),
        ("Price", ["1,200", "(35)", "4.5"], "right"),
        ("Code", [4100, 4200, 4300], "left"),
        ("Postcode", ["00418", "00729", "00047"], "left"),
        ("Paid", [True, False, True], "center"),
        ("Mon", ["E", "L", "OFF"], "center"),
        ("الاسم", ["أحمد", "ليلى", "يوسف"], "right"),
    ],
)
def test_a_heading_lines_up_with_its_column(heading, values, side):
    rows = [
        ["Name", "Count", heading],
        *([name, 5, value] for name, value in zip("ABC", values, strict=True)),
    ]
    sheet = load(design(make(A1=rows)))
    assert {sheet[f"C{row}"].alignment.horizontal for row in (1, 2, 3)} == {side}


def test_the_authors_alignment_stays_and_the_heading_follows_it():
    sheet = load(design(make(marked("B2 B3 B4 B5", align="center"), A1=FRUIT)))
    assert sheet["B1"].alignment.horizontal == sheet["B2"].alignment.horizontal == "center"


def test_the_authors_indents_are_not_flattened():
    sheet = load(design(make(marked("A3 A4", indent=1), A1=FRUIT)))
    assert [sheet[f"A{row}"].alignment.indent for row in (2, 3)] == [0, 1]


def test_key_figures_and_inputs_have_their_own_looks():
    cards = [["Boxes", None, "Dearest"], ["=SUM(B5:B8)*G5", None, "=MAX(C5:C8)"]]
    sheet = load(
        design(make(A1=cards, A4=FRUIT, F5=[["Markup", 1.2], ["Fee", "=G5*2"], ["Bays", 4]]), pins="A1:G8")
    )
    assert (fill(sheet["A2"]), sheet["A2"].font.sz, fill(sheet["B2"])) == (TINT, 14, None)
    assert [fill(sheet[cell]) for cell in ("F5", "G5", "G6")] == [None, "FFF9E6", None]


def test_among_key_figures_only_a_closing_sum_is_bold():
    figures = [
        ["Total boxes", "=SUM(B2:B5)"],
        ["Dearest", "=MAX(C2:C5)"],
        ["Cheapest", "=MIN(C2:C5)"],
        ["Total", "=SUM(F2:F4)"],
    ]
    sheet = load(design(make(A1=FRUIT, E2=figures)))
    assert [sheet[f"E{row}"].font.b for row in range(2, 6)] == [False, False, False, True]


def test_a_closing_maximum_is_a_key_figure_like_the_others():
    figures = [
        ["Total boxes", "=SUM(B2:B5)"],
        ["Kinds", "=ROWS(B2:B5)"],
        ["Spare", "=B2-B3"],
        ["Most", "=MAX(B2:B5)"],
    ]
    sheet = load(design(make(A1=FRUIT, A9=figures), pins="A1:C12"))
    assert fill(sheet["A12"]) == TINT and not sheet["A12"].font.b


def test_a_title_grows_once_a_new_layout_gives_it_its_own_row():
    assert load(design(mess(R9="Stock report")))["A1"].font.sz == 18


def test_pandas_levels_and_index_lose_their_boxes():
    def more(book, sheet):
        boxed = book.add_format({"bold": True, "border": 1, "align": "center", "valign": "top"})
        sheet.merge_range("C1:D1", "Stock", boxed)
        put(sheet, "C2", [["Boxes", "Price"]], boxed)
        put(sheet, "A3", [["Site", "Fruit"]], boxed)
        sheet.merge_range("A4:A7", "North", boxed)
        put(sheet, "B4", [row[:1] for row in FRUIT[1:]], boxed)

    sheet = load(design(make(more, C4=[row[1:] for row in FRUIT[1:]])))
    assert {fill(sheet[cell]) for cell in ("A1", "C1", "D2", "B3")} == {NAVY}
    assert (sheet["C1"].alignment.horizontal, sheet["C2"].alignment.horizontal) == ("center", "right")
    assert (sheet["B4"].font.b, sheet["B4"].border.left.style, sheet["A4"].alignment.vertical) == (
        False,
        None,
        "top",
    )


def test_a_nameless_font_gets_the_workbooks():
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in FRUIT:
        book.active.append(row)
    book.active["A3"].font = Font(italic=True)
    assert load(design(book))["A3"].font.name == "Calibri"


SIGNALS = [
    {"bg_color": "#FFFF00"},
    {"font_color": "#C00000"},
    {"font_color": "#FFFFFF"},
    {"font_strikeout": True},
    {"italic": True},
    {"bold": True},
    {"font_name": "Wingdings"},
    {"num_format": "0.000"},
]


@pytest.mark.parametrize("restyle", [False, True])
@pytest.mark.parametrize("signal", SIGNALS, ids=str)
def test_a_signal_stays_and_the_rest_is_finished_around_it(signal, restyle):
    def seen(cell):
        return (
            fill(cell),
            colour(cell),
            cell.font.strike,
            cell.font.i,
            cell.font.b,
            cell.font.name,
            cell.number_format,
        )

    data = make(marked("B3", **signal), A1=FRUIT)
    sheet = load(design(data, restyle=restyle))
    assert seen(sheet["B3"]) == seen(load(data)["B3"]) and fill(sheet["B1"]) == NAVY


def test_restyling_does_not_enlarge_a_value_that_a_tiny_font_hides():
    assert load(design(make(marked("B3", font_size=1), A1=FRUIT), restyle=True))["B3"].font.sz == 1


def test_a_highlight_is_named_and_one_in_the_header_stays():
    result = design(make(marked("B3 C1", bg_color="#FFFF00"), A1=FRUIT), restyle=True)
    assert "kept your highlight in B3" in result.report.sheets[0].summary
    assert [fill(cell) for cell in load(result)[1]] == [NAVY, NAVY, "FFFF00"]


@pytest.mark.parametrize("hidden", [{"font_color": "#FFFFFF"}, {"font_color": "#EEEEEE"}])
def test_a_totals_tint_neither_shows_nor_spoils_pale_text(hidden):
    def more(book, sheet):
        sheet.write("C6", 100, book.add_format(hidden))

    sheet = load(design(make(more, A1=[*FRUIT, ["Total", 29]])))
    assert (fill(sheet["B6"]), fill(sheet["C6"])) == (TINT, None)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [({"bg_color": "#DDEBF7"}, TINT), ({"font_color": "#9C0006"}, TINT), ({"font_color": "#FFFFFF"}, None)],
)
def test_a_header_stays_readable_under_every_rule_that_can_apply(rule, expected):
    def more(book, sheet):
        sheet.conditional_format(
            "A1:C5", {"type": "formula", "criteria": "=MOD(ROW(),2)", "format": book.add_format(rule)}
        )

    cell = load(design(make(more, A1=FRUIT)))["A1"]
    assert (fill(cell), colour(cell), cell.font.b) == (expected, "000000", True)


def test_a_header_with_colours_of_its_own_gets_a_light_fill():
    def rich(book, sheet):
        sheet.write_rich_string("C1", "Price ", book.add_format({"italic": True}), "(EUR)")

    for more in (rich, marked("C1", font_color="#C00000")):
        assert {fill(cell) for cell in load(design(make(more, A1=FRUIT)))[1]} == {TINT}


def test_a_header_of_more_rows_than_its_body_is_quiet():
    assert fill(load(design(make(A1=[["Stock", "Stock"], ["Boxes", "Price"], [3, 10]])))["A1"]) == TINT


def test_what_is_missing_is_added_in_the_authors_colours():
    result = design(
        make(marked(HEADER, bg_color="#2E7D32", font_color="#FFFFFF"), A1=FRUIT, A8=STAFF), theme="navy"
    )
    sheet = load(result)
    assert fill(sheet["A1"]) == fill(sheet["A8"]) == "2E7D32" and sheet["A2"].border.bottom.style == "thin"
    assert "kept your header's colours in A1:C1" in " ".join(result.report.sheets[0].summary)


def test_a_marker_pens_colour_is_not_spread_over_the_sheet():
    assert fill(load(design(make(marked(HEADER, bg_color="#FFFF00"), A1=FRUIT, A8=STAFF)))["A8"]) == NAVY


def decorated(book, sheet):
    marked(HEADER, bg_color="#2E7D32", font_color="#FFFFFF", border=1, align="center")(book, sheet)
    marked(BODY, border=1, font_name="Georgia")(book, sheet)
    marked("A3 B3 C3 A5 B5 C5", border=1, bg_color="#E8F5E9", font_name="Georgia")(book, sheet)


def test_decoration_stays_and_what_is_missing_is_added_in_its_colours():
    sheet = load(design(make(decorated, A1=[*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]])))
    assert (fill(sheet["A1"]), fill(sheet["A3"]), sheet["A2"].border.left.style) == (
        "2E7D32",
        "E8F5E9",
        "thin",
    )
    assert (sheet["A2"].alignment.indent, sheet["B6"].font.b, fill(sheet["B6"])) == (1, True, "EBF3EC")


def test_restyle_replaces_decoration():
    sheet = load(design(make(decorated, A1=FRUIT), restyle=True))
    assert (fill(sheet["A1"]), fill(sheet["A3"]), sheet["A2"].border.left.style) == (NAVY, None, None)
    assert (sheet["B1"].alignment.horizontal, sheet["A2"].font.name) == ("right", "Calibri")


def test_restyle_gives_the_products_own_output_another_theme():
    raw = make(A1=[["Spring plan"], ["In euros"]], A3=STATEMENT)

    def looks(result):
        return [(fill(c), colour(c), c.border.top, c.border.bottom) for row in load(result) for c in row]

    assert looks(design(design(raw).workbook, theme="paper", restyle=True)) == looks(
        design(raw, theme="paper")
    )
    with pytest.raises(UsageError, match="needs a theme"):
        design(raw, theme="none", restyle=True)


def test_a_designed_sheet_keeps_its_look_and_has_its_rough_spots_mended():
    def more(book, sheet):
        sheet.set_column("A:XFD", 14, book.add_format({"bg_color": "#FFF4E5"}))
        sheet.hide_gridlines(2)

    result = design(
        make(more, A1="Order form", A3=[[*FRUIT[0], "Site"], *([*row, "North"] for row in FRUIT[1:])])
    )
    sheet = load(result)
    assert (sheet["A1"].font.b, fill(sheet["B3"]), sheet["B4"].border.bottom.style) == (False, "FFF4E5", None)
    assert (sheet["B3"].font.b, sheet["B3"].alignment.horizontal, sheet["D4"].alignment.indent) == (
        True,
        "right",
        1,
    )
    assert "kept the sheet's own design" in " ".join(result.report.sheets[0].summary)


def test_the_authors_own_ladder_is_left_as_it_is():
    def more(book, sheet):
        put(sheet, "A6", [["Total", 29, 100]], book.add_format({"top": 6}))

    sheet = load(design(make(more, A1=FRUIT)))
    assert (sheet["A6"].border.top.style, fill(sheet["A6"])) == ("double", None)
    assert sheet["A5"].border.bottom.style is None


@pytest.mark.parametrize(
    ("stray", "unified"),
    [
        ({"font_name": "Verdana", "font_size": 9}, True),
        ({"font_name": "宋体"}, True),
        ({"font_size": 20}, False),
    ],
)
def test_a_pasted_font_takes_that_of_the_table(stray, unified):
    font = load(design(make(marked("A3", **stray), A1=FRUIT)))["A3"].font
    assert ((font.name, font.sz) == ("Calibri", 11)) == unified


def test_the_house_font_goes_where_the_author_chose_none(tmp_path):
    (tmp_path / "brand.toml").write_text('font = "Georgia"')
    sheet = load(design(make(marked("B3", font_name="Courier New"), A1=FRUIT), theme=tmp_path / "brand.toml"))
    assert [sheet[cell].font.name for cell in ("A1", "A3", "B3")] == ["Georgia", "Georgia", "Courier New"]


def test_a_table_style_is_not_painted_over():
    def more(_, sheet):
        sheet.add_table("A1:C5", {"columns": [{"header": name} for name in FRUIT[0]]})

    sheet = load(design(make(more, A1=FRUIT)))
    assert (fill(sheet["B1"]), sheet["B2"].border.bottom.style, sheet.sheet_view.showGridLines) == (
        None,
        None,
        None,
    )
    assert (sheet["B1"].alignment.horizontal, sheet["B1"].alignment.indent) == ("right", 2)


def test_the_three_themes_differ_and_none_paints_nothing():
    fills = {
        name: fill(load(design(make(A1=FRUIT), theme=name))["A1"])
        for name in ("navy", "forest", "paper", "none")
    }
    assert fills.pop("none") is None and len(set(fills.values())) == 3


def test_a_long_list_gets_a_frozen_header_and_filter_buttons_and_reads_the_same():
    data = make(A1=LONG)
    result = design(data)
    sheet = load(result)
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["B1"].alignment.indent) == ("A2", "A1:C61", 2)
    before, after = (pd.read_excel(io.BytesIO(each), engine="openpyxl") for each in (data, result.workbook))
    assert after.equals(before)


@pytest.mark.parametrize(
    "given",
    [
        {"A1": LONG[:15]},
        {"A1": LONG, "F5": STAFF},
        {"A1": [*LONG, ["Total", *(sum(row[n] for row in LONG[1:]) for n in (1, 2))]]},
        {"A1": LONG, "D1": [["Running"], [0], *([f"=D{row}+B{row + 1}"] for row in range(2, 61))]},
    ],
    ids=["short", "a neighbour", "a total", "a running balance"],
)
def test_a_list_gets_no_filter_where_filtering_or_sorting_would_do_harm(given):
    assert load(design(make(**given))).auto_filter.ref is None


def test_a_header_is_not_frozen_over_another_table():
    assert load(design(make(A1=LONG, A66=STAFF))).freeze_panes is None


def test_a_wide_table_keeps_its_labels_in_view():
    rows = [
        ["Line", *(f"Week {n}" for n in range(30))],
        *([name, *[1250] * 30] for name in ("Rent", "Power")),
    ]
    assert load(design(make(A1=rows))).freeze_panes == "B1"


def test_a_filter_that_the_author_took_off_is_not_put_back():
    book = openpyxl.load_workbook(io.BytesIO(make(A1=LONG)))
    book.active.auto_filter.ref = "B1:B9"
    book.save(stream := io.BytesIO())
    data = patched(stream.getvalue(), "<autoFilter [^>]*/>", "")
    assert load(design(data)).auto_filter.ref is None


def test_a_column_of_white_text_is_not_narrowed():
    def more(book, sheet):
        sheet.write_column(
            "E1", ["Stage", "Incomplete", "Overdue", "Done"], book.add_format({"font_color": "white"})
        )

    rows = [["Tree", *(f"Q{n}" for n in range(30))], *([name, *[4] * 30] for name in ("Ash", "Elm", "Fir"))]
    sheet = load(design(make(more, A1=rows)))
    spans = [each for each in sheet.column_dimensions.values() if each.min <= 5 <= each.max]
    assert min((each.width for each in spans), default=9) >= 9


def test_errors_in_a_number_format_stand_where_their_figures_will():
    def errors(book, sheet):
        for row in range(2, 6):
            sheet.write_formula(f"D{row}", f"=B{row}*Rate", book.add_format({"num_format": "0.00"}), "#NAME?")

    sheet = load(design(make(errors, A1=[[*FRUIT[0], "Worth"], *FRUIT[1:]])))
    assert sheet["D2"].alignment.horizontal == "right"


def test_groups_that_head_the_same_columns_are_centred_across_them_without_a_merge():
    head = [[None, "Spring", None, "Autumn"], ["Plot", "mean", "SD", "mean", "SD", "p"]]
    rows = [[f"Plot {n}", 4.1 + n, 0.52, 3.3 + n, 0.61, 0.04] for n in range(5)]
    sheet = load(design(make(A1=head + rows)))
    assert [cell.alignment.horizontal == "centerContinuous" for cell in sheet[1]] == [0, 1, 1, 1, 1, 0]
    assert not sheet.merged_cells


PARAGRAPH = "Prices hold for thirty days, and assume that we can park beside the shed and use its tap. " * 2


def test_prose_that_would_run_off_the_page_wraps_across_it():
    first = design(make(A1=FRUIT, A8=PARAGRAPH, A10="Counted on Monday, before the market opened."))
    sheet = load(first)
    (merge,) = sheet.merged_cells.ranges
    assert merge.min_row == merge.max_row == 8 and sheet["A8"].alignment.wrap_text
    assert sheet.row_dimensions[8].height >= 30 and not sheet["A10"].alignment.wrap_text
    assert design(first.workbook).report.sheets[0].action == "unchanged"


def test_a_page_of_text_gets_a_wide_column_instead_of_merges():
    sheet = load(design(make(A1="Terms of the 2026 season", A3=PARAGRAPH, A5=PARAGRAPH)))
    assert not sheet.merged_cells and sheet["A5"].alignment.wrap_text
    assert 85 < sheet.column_dimensions["A"].width < 95


@pytest.mark.parametrize(
    ("blocks", "options"),
    [
        ({"A6": PARAGRAPH}, {}),
        ({"F3": PARAGRAPH}, {}),
        ({"A8": "https://example.org/" + "path/" * 40}, {}),
        ({"A8": PARAGRAPH}, {"fit_only": True}),
    ],
    ids=["touching a list", "beside a record", "an address", "fit only"],
)
def test_long_text_runs_on_where_a_merge_would_do_harm_or_was_not_asked_for(blocks, options):
    assert not load(design(make(A1=FRUIT, **blocks), **options)).merged_cells


def test_a_header_with_a_drawn_heading_stays_pale_under_its_black_ink():
    def equation(book, sheet):
        sheet.insert_textbox("D3", "x̄", {"width": 40, "height": 18, "fill": {"none": True}})

    header = load(design(make(equation, B3=FRUIT)))["B3"]
    assert header.font.b and min(bytes.fromhex(header.fill.fgColor.rgb[2:])) > 200
