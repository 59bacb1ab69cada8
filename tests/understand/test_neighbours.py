"""What lies beside or over a table without being part of it."""

import pytest
from books import FRUIT, put
from reading import blocks

LIST = [FRUIT[0], *([f"Fruit {n}", n % 7, 10 + n % 13] for n in range(30))]
DATED = [[46_000 + n, "ABC"[n % 3], 10 + n] for n in range(8)]


def test_a_sentence_beside_a_record_is_a_remark():
    assert blocks(A1=FRUIT, D3="count these again on Monday") == {"A1:C5": "table", "D3:D3": "note"}


def test_a_word_beside_a_record_may_be_a_column_without_a_heading():
    assert blocks(A1=FRUIT, D3="late") == {"A1:D5": "table"}


def test_a_remark_in_the_authors_grid_belongs_to_the_table():
    def more(book, sheet):
        sheet.write("D3", "count these again on Monday", book.add_format({"border": 1}))

    assert blocks(more, A1=FRUIT) == {"A1:D5": "table"}


def test_a_stray_figure_does_not_widen_a_long_list():
    assert blocks(A1=LIST, D9=[[7]]) == {"A1:C31": "table", "D9:D9": "figures"}


def test_a_lookup_is_no_further_column_of_its_source():
    assert "A1:C5" in blocks(A1=FRUIT, E2=[["=SUMIF(B2:B5,3,C2:C5)"], ["=SUMIF(B2:B5,5,C2:C5)"]])


def test_a_helper_column_that_reads_its_own_row_is_part_of_the_table():
    helpers = [[f"=COUNTIF(B$2:B$5,B{row})"] for row in (2, 3, 4)]
    assert list(blocks(A1=FRUIT, E2=helpers)) == ["A1:E5"]


def test_sums_under_periods_stay_apart_from_the_list_that_they_read():
    sums = [[2024, 2025, 2026], [f"=SUMIF(A2:A9,{column}1,C2:C9)" for column in "HIJ"]]
    assert set(blocks(A2=DATED, H1=sums)) == {"A2:C9", "H1:J2"}


def test_a_list_with_its_header_beside_the_records_is_another_table():
    assert set(blocks(A1=DATED, E4=[["Name"], ["A"], ["C"], ["D"], ["E"]])) == {"A1:C8", "E4:E8"}


def test_periods_with_labels_of_their_own_are_another_table():
    months = [["Year", "Jan", "Feb", "Mar", "Apr"], *([2020 + n, 1, 2, 3, 4] for n in range(4))]
    assert set(blocks(A1=FRUIT, G1=months)) == {"A1:C5", "G1:K5"}


def test_a_short_headed_table_far_beside_a_long_list_stays_apart():
    found = blocks(A2=[[f"R{n}, R{n + 40}"] for n in range(16)], G1=[["green", "red"], *[[3, 4]] * 6])
    assert "G1:H7" in found


def test_codes_after_a_blank_row_are_more_records():
    paid = [["Entry", "Days"], *([f"PAID {n}0.02", n] for n in (1, 2, 3))]
    assert list(blocks(A1=paid, A6=[["PAID 14.02"], ["PAID 19.11"]])) == ["A1:B7"]


def test_white_lines_that_hide_the_gridlines_are_no_part_of_a_table():
    def more(book, sheet):
        put(sheet, "D1", [[None] * 9] * 30, book.add_format({"border": 1, "border_color": "white"}))

    assert blocks(more, A1=FRUIT) == {"A1:C5": "table"}


def test_a_header_under_rows_that_have_none_starts_a_table():
    found = blocks(A1=[["Filed", 1, 1], ["Joint", 0, 1], ["Income", "Rate", "Tax"], *[[900, 0.1, 90]] * 4])
    assert list(found) == ["A1:C2", "A3:C7"]


def test_a_phrase_over_the_middle_of_a_header_is_its_caption():
    rows = [[None, None, "Changes made by hand"], ["Line", "Jan", "Feb", "Mar"], *[["Sales", 5, 6, 7]] * 2]
    assert blocks(A1="Plan for spring", A4=rows)["C4:C4"] == "caption"


def test_a_bold_section_named_like_a_note_belongs_to_its_statement():
    def more(book, sheet):
        for cell, text in (("A3", "Sources"), ("A8", "Uses")):
            sheet.write(cell, text, book.add_format({"bold": True}))

    lines = [["Loans", 492, 1], ["Sales", 838, 2], ["Fees", 260, 3]]
    assert list(blocks(more, B4=lines, B9=lines)) == ["A3:D11"]


LABELS = {
    "a common heading": ("A1", "Input"),
    "one small word": ("A1", "limits"),
    "over a later column": ("B1", "Expected boxes"),
    "a lead-in": ("A1", "There are three steps in using this sheet:"),
}


@pytest.mark.parametrize(("cell", "text"), LABELS.values(), ids=LABELS)
def test_a_label_is_not_made_the_title(cell, text):
    assert blocks(A3=FRUIT, **{cell: text})[f"{cell}:{cell}"] == "caption"
    assert blocks(A3=FRUIT, A1="Market stall")["A1:A1"] == "title"


def test_the_caption_of_a_side_table_is_not_the_title():
    assert blocks(A2=FRUIT, H1="Upper bounds used", H2=FRUIT)["H1:H1"] == "caption"


def test_the_name_of_another_sheet_is_a_way_back_and_no_title():
    assert blocks(lambda book, sheet: book.add_worksheet("Main"), A1="Main", B3=FRUIT)["A1:A1"] == "note"


@pytest.mark.parametrize(
    "text", ["$ in millions", "In this sheet the boxes are counted by whoever is on duty, and then"]
)
def test_a_unit_or_the_start_of_a_sentence_is_no_title(text):
    assert blocks(A1=[[text], ["carried to the ledger"]], A4=FRUIT)["A1:A2"] == "note"


def test_a_citation_is_text_though_it_holds_a_year():
    lines = [["Sources:", "Harvest figures"], [None, "Growers' union"], [None, 2020], [None, "Table 6"]]
    assert blocks(A1="Fruit report", A3=lines)["A3:B6"] == "note"


def test_a_typed_date_under_the_first_line_makes_a_title():
    assert blocks(A1=[["Market stall"], ["31.12.2026"]], A4=FRUIT)["A1:A2"] == "title"


def test_a_column_of_short_items_is_a_list_with_no_title():
    assert set(
        blocks(A1=[[name] for name in "Ash Birch Cedar Elm Fir Oak Pine Yew Larch Lime".split()]).values()
    ) <= {"table"}


def test_a_colon_within_a_value_makes_no_line_of_facts():
    rows = [["Symbol", None, None, "LSE:ABC"], ["Price", 1, 2, 31], ["Shares", 3, 4, 502], ["Debt", 5, 6, 70]]
    assert list(blocks(A1=rows)) == ["A1:D4"]


WIDE = [
    ["Site", "Lead", "Bays", "Vans", "Heads"],
    *([f"Site {n}", "Ada", n, n * 3, 40 - n] for n in range(1, 6)),
]
FIGURES = [row[1:] for row in FRUIT[1:]]
APART = {
    "a title with a date beside it": ({"A1": [["Depots", 46_000]], "A2": WIDE}, {"A1:B1", "A2:E7"}),
    "a word under full records": ({"A1": WIDE, "A7": "End"}, {"A1:E6", "A7:A7"}),
    "a sentence under a table": (
        {"A1": FRUIT, "A6": "All of these were counted by hand at the stall"},
        {"A1:C5", "A6:A6"},
    ),
    "a long line over the middle of a table": (
        {"B1": "Boxes_of_fruit_as_they_were_counted_at_the_stall_before_the_market_opened", "A2": FRUIT},
        {"B1:B1", "A2:C6"},
    ),
    "two figures over a header": (
        {"A1": [[1250, 45]], "A2": WIDE},
        {"A1:B1", "A2:E7"},
    ),
    "narrower rows after a wide gap": (
        {"A1": FRUIT, "A9": [row[:2] for row in FRUIT[1:]]},
        {"A1:C5", "A9:B12"},
    ),
    "two lists of labelled values": (
        {"A1": [["Rent", 4], ["Fuel", 7]], "A5": [["Tax", 2], ["Tips", 9]]},
        {"A1:B2", "A5:B6"},
    ),
    "rows that fill little of the table's width": ({"A1": WIDE, "C8": FIGURES}, {"A1:E6", "C8:D11"}),
    "labelled values over a table": (
        {"A1": [["Owner:", "Ada", "Stall"]], "A3": FRUIT[1:]},
        {"A1:C1", "A3:C6"},
    ),
    "a word beside a table of text": (
        {"A2": "North", "C1": [["Name", "Team", "Town"], *[["Ada", "Stores", "Leeds"]] * 3]},
        {"A2:A2", "C1:E4"},
    ),
}
TOGETHER = {
    "figures within the rows of a table": ({"A1": WIDE * 1 + WIDE[1:], "G7": [[1, 2], [3, 4]]}, {"A1:H11"}),
    "rows of the same columns after a wide gap": ({"A1": FRUIT, "A9": FRUIT[1:]}, {"A1:C12"}),
    "more rows of two columns": (
        {"A1": [row[:2] for row in FRUIT], "A7": [["Limes", 2], ["Dates", 9]]},
        {"A1:B8"},
    ),
    "named statistics under some columns": (
        {"A1": WIDE, "C8": [["Total", 45, 185], ["Most", 15, 39]]},
        {"A1:E9"},
    ),
}


@pytest.mark.parametrize(("given", "areas"), (APART | TOGETHER).values(), ids=APART | TOGETHER)
def test_what_is_near_a_table_is_joined_to_it_or_not(given, areas):
    assert set(blocks(**given)) == areas


def test_large_type_over_the_middle_of_a_table_is_its_title():
    def more(book, sheet):
        sheet.write("B1", "Stall", book.add_format({"font_size": 16}))

    assert blocks(more, A2=FRUIT) == {"B1:B1": "title", "A2:C6": "table"}


def test_a_painted_header_starts_another_table_without_a_gap():
    def more(book, sheet):
        put(sheet, "A6", [["Tree", "Rows", "Age"]], book.add_format({"bold": True}))

    assert set(blocks(more, A1=FRUIT, A7=FRUIT[1:3])) == {"A1:C5", "A6:C8"}


def test_empty_boxes_are_a_block_of_their_own():
    def more(book, sheet):
        put(sheet, "H9", [[None] * 2] * 2, book.add_format({"border": 1}))

    assert blocks(more, A1=FRUIT)["H9:I10"] == "blank"


def test_a_link_is_no_title():
    assert (
        blocks(lambda book, sheet: sheet.write_url("A1", "internal:A9", string="Back to start"), B3=FRUIT)[
            "A1:A1"
        ]
        == "note"
    )


def test_the_first_of_several_lines_is_a_title_only_if_it_stands_out():
    lines = [
        ["Open the stall"],
        ["Count all of the boxes that came in"],
        ["Close the stall when the bell rings"],
    ]

    def bold(book, sheet):
        sheet.write("A1", lines[0][0], book.add_format({"bold": True}))

    assert [blocks(more, A1=lines)["A1:A3"] for more in (None, bold)] == ["note", "title"]


def test_prose_with_one_figure_is_still_text():
    lines = [
        ["The stall counts its boxes twice on every market day"],
        ["and the larger count is the one that stands."],
    ]
    assert blocks(A1="Fruit report", A3=[*lines, [1.15, "boxes to a crate"]])["A3:B5"] == "note"


def test_a_banner_over_a_header_alone_is_apart_from_it():
    found = blocks(
        lambda book, sheet: sheet.merge_range("A1:C1", "Spent so far", None), A2=[["Date", "Name", "Amount"]]
    )
    assert list(found) == ["A1:C1", "A2:C2"]


def test_a_shorter_list_of_words_with_its_own_header_is_another_table():
    words = [["Name", "Notes"], *[["Ada", "Late"]] * 5]
    assert list(blocks(A1=[*FRUIT, *FRUIT[1:3]], E1=words)) == ["A1:C7", "E1:F6"]


def test_blocks_that_each_have_a_caption_stay_apart():
    place = [["Where the stalls stand"], ["North", "East"], [51, 7]]
    assert "A1:D3" not in blocks(
        A1=place, D1=[["How many people came by on market day"], ["Source: a count"], [9000]]
    )
