"""`--restyle` replaces decoration and keeps highlights, and a run says only what it did."""

import pytest
from books import FRUIT, load, make, put

from sheetdesigner import design

from .test_look import NAVY, TINT, colour, fill

RED, GREEN, AMBER, GREY, BLUE = "FFC7CE", "C6EFCE", "FFEB9C", "F2F2F2", "DDEBF7"
FIGURES = [["Total boxes", "=SUM(B2:B5)"], ["Dearest", "=MAX(C2:C5)"], ["Cheapest", "=MIN(C2:C5)"]]
TOTAL = [["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]]


def run(*steps, restyle=True):
    """Each step is a corner, rows, and a fill or a format."""

    def more(book, sheet):
        for corner, rows, look in steps:
            put(
                sheet,
                corner,
                rows,
                book.add_format({"bg_color": f"#{look}"} if isinstance(look, str) else look),
            )

    result = design(make(more), restyle=restyle, pins="A1:Z99")
    return load(result), result.report.sheets[0].summary


@pytest.mark.parametrize("figures", [FIGURES[:1], FIGURES], ids=["alone", "among others"])
@pytest.mark.parametrize("flag", ["FFFF00", RED, GREEN, BLUE])
def test_a_highlighted_key_figure_keeps_its_fill(flag, figures):
    sheet, said = run(("A1", FRUIT, {}), ("E2", figures, {}), ("F2", [FIGURES[0][1:]], flag))
    assert (fill(sheet["E2"]), fill(sheet["F2"])) == (TINT, flag) and "kept your highlight in F2" in said


def test_a_key_figure_keeps_its_colour_while_a_grey_panel_gives_way():
    red = {"font_color": "#C00000", "bg_color": f"#{GREY}"}
    sheet, said = run(("A1", FRUIT, {}), ("E2", FIGURES, GREY), ("F3", [FIGURES[1][1:]], red))
    assert [(fill(sheet[cell]), colour(sheet[cell])) for cell in ("F2", "F3")] == [
        (TINT, NAVY),
        (TINT, "C00000"),
    ]
    assert not [each for each in said if "highlight" in each]


@pytest.mark.parametrize("flag", [RED, GREEN, AMBER])
def test_a_table_whose_every_row_is_flagged_stays_so(flag):
    sheet, said = run(("A1", FRUIT[:1], {}), ("A2", FRUIT[1:], flag))
    assert (fill(sheet["A1"]), fill(sheet["B3"])) == (
        NAVY,
        flag,
    ) and "kept your highlights from A2 on" in said


def test_a_quiet_fill_is_a_flag_if_it_picks_out_rows_in_a_twin():
    whole = ("A1", FRUIT[:1], {}), ("A2", FRUIT[1:], BLUE)
    assert fill(run(*whole)[0]["B3"]) is None
    sheet, _ = run(*whole, ("A8", FRUIT, {}), ("A10", FRUIT[2:3], BLUE))
    assert fill(sheet["B3"]) == fill(sheet["B10"]) == BLUE


def test_two_flagged_rows_that_happen_to_alternate_are_no_banding():
    sheet, _ = run(("A1", FRUIT, {}), ("A3", FRUIT[2:3], RED), ("A5", FRUIT[4:], RED))
    assert fill(sheet["B3"]) == fill(sheet["B5"]) == RED


@pytest.mark.parametrize(("own", "after"), [("FFFF00", "FFFF00"), (RED, RED), (GREY, TINT)])
def test_a_totals_fill_stays_if_it_is_a_flag(own, after):
    assert fill(run(("A1", FRUIT, {}), ("A6", TOTAL, own))[0]["B6"]) == after


def test_a_heading_that_is_picked_out_in_red_keeps_that_on_a_light_band():
    sheet, _ = run(("A1", FRUIT, {}), ("C1", [["Price"]], {"font_color": "#C00000"}))
    assert (fill(sheet["C1"]), colour(sheet["C1"])) == (TINT, "C00000")


def test_headings_in_several_hues_are_a_key_and_stay():
    sheet, _ = run(("A1", FRUIT, {}), ("B1", [["Boxes"]], GREEN), ("C1", [["Price"]], AMBER))
    assert [fill(cell) for cell in sheet[1]] == [NAVY, GREEN, AMBER]


def test_a_highlighted_title_keeps_its_look_however_often_it_is_restyled():
    def more(book, sheet):
        sheet.write("A1", "Market report", book.add_format({"bg_color": "yellow"}))

    first = design(make(more, A3=FRUIT), restyle=True)
    assert (
        fill(load(first)["A1"]) == "FFFF00"
        and design(first.workbook, restyle=True).workbook == first.workbook
    )


def test_a_title_that_cannot_grow_is_only_said_to_be_bold():
    steps = ("A1", "Market report", {}), ("A3", FRUIT, {})
    assert "styled the title" in run(*steps, restyle=False)[1]
    sheet, said = run(*steps, ("F1", FRUIT, {}), restyle=False)
    assert sheet["A1"].font.sz == 11 and [each for each in said if "title" in each] == ["made the title bold"]


def test_a_title_in_the_size_of_all_other_cells_grows():
    twelve = {"font_size": 12}
    assert run(("A1", "Market report", twelve), ("A3", FRUIT, twelve), restyle=False)[0]["A1"].font.sz == 18


def test_muting_the_line_under_a_title_is_not_styling_the_title():
    title = {"bold": True, "font_size": 16, "font_color": "#C00000"}
    _, said = run(("A1", "Market report", title), ("A2", "In euros", {}), ("A4", FRUIT, {}), restyle=False)
    assert "muted 1 note" in said and not [each for each in said if "title" in each]


def test_padding_the_authors_header_and_total_is_not_styling_them():
    marked = {"bold": True, "bg_color": f"#{BLUE}"}
    _, said = run(("A1", FRUIT, {}), ("A1", FRUIT[:1], marked), ("A6", TOTAL, marked), restyle=False)
    assert "tidied 1 header" in said and not {"styled 1 header", "marked 1 total"} & set(said)
