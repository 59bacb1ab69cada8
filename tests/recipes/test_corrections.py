"""What a recipe's entries name, and what comes of them."""

from pathlib import Path

import pytest
from books import FRUIT, STAFF, add_chart, load, make, mess, offset, parts, put

from sheetdesigner import check, design
from sheetdesigner.xlsx.address import Area

from .accounts import accounts, blocks_of, rows_of

STORED = Path(__file__).with_name("version-1.toml")


def with_entries(source, **entries):
    return design(source, recipe={"sheets": {"Data": entries}})


@pytest.mark.parametrize("more", [0, 7])
def test_a_stored_recipe_of_version_1_holds_when_rows_are_added(more):
    result = design(data := accounts(more), recipe=STORED)
    assert result.report.notes == []
    assert [each.name for each in result.report.sheets] == ["P&L", "Notes"]
    last, blocks = 13 + 2 * more, blocks_of(result)
    table = blocks[f"A4:E{last}"]
    assert (table.table.header_rows, table.table.label_columns) == (1, 2)
    special = {5: "section", 8 + more: "subtotal", 9 + more: "section", last - 1: "subtotal", last: "total"}
    assert rows_of(table) == special
    assert (blocks["A1:A1"].purpose, blocks["A2:A2"].purpose) == ("title", "caption")

    sheet = load(result, "P&L")
    assert [sheet[f"{column}6"].number_format for column in "BDE"] == ["General", "#,##0.000", "0.0%"]
    assert sheet.cell(last, 1).font.b and not sheet["A7"].font.b
    assert all(
        cell._style == load(data, "P&L")[cell.coordinate]._style for row in sheet["H1:I3"] for cell in row
    )

    notes = blocks_of(result, 1)
    assert [notes[each].purpose for each in ("A1:B2", "A4:B5")] == ["key figures", "facts"]
    assert rows_of(notes[f"A9:B{13 + more}"]) == {13 + more: "total"}
    assert load(result, "Notes")["B1"].number_format == "0%"
    assert load(result, "Notes").page_setup.orientation is None


def test_the_stored_recipe_sets_the_pages_and_a_charts_title():
    sheet = load(design(accounts(), recipe=STORED), "P&L")
    setup = sheet.page_setup
    assert (setup.orientation, setup.fitToWidth or 1, setup.fitToHeight, setup.paperSize) == (
        "landscape",
        1,
        2,
        9,
    )
    assert sheet._charts[0].title.tx.rich.p[0].r[0].t == "Actual by account"


def test_a_word_that_heads_a_column_and_names_a_row_is_taken_in_the_role_given():
    rows = [["Fruit", "Boxes", "Total"], *FRUIT[1:], ["Total", 3, 7]]
    (block,) = blocks_of(with_entries(make(A1=rows), total=["total:"])).values()
    assert (block.table.header_rows, rows_of(block)) == (1, {6: "total"})
    (block,) = blocks_of(with_entries(make(A1=rows), header=["Total"])).values()
    assert block.table.header_rows == 1 and "header" not in rows_of(block).values()


def test_a_text_like_a_cell_is_a_label_if_the_sheet_has_it():
    rows = [["Quarter", "Sold"], ["Q1", 4], ["Q2", 9], ["H1", 77], ["Q3", 5]]
    assert rows_of(blocks_of(with_entries(make(A1=rows), total="H1"))["A1:B5"]).keys() == {4}
    assert rows_of(blocks_of(with_entries(make(A1=rows), total=["A3", 5]))["A1:B5"]).keys() == {3, 5}


@pytest.mark.parametrize("entry", ["Team", "M20:N23", "M:N", "M20:N"])
def test_a_block_that_is_left_alone_keeps_its_place_its_look_and_its_sizes(entry):
    staff = [*STAFF[:3], ["The office on the second floor", 1234.56789]]
    result = with_entries(make(F8=FRUIT, M20=staff), leave=[entry])
    sheet = load(result)
    assert [[cell.value for cell in row] for row in sheet["M20:N23"]] == staff
    assert not any(cell.has_style for row in sheet["M20:N23"] for cell in row)
    assert not result.plans[0].widths.keys() & {13, 14}
    assert not any(each.first <= 23 and each.last >= 20 for each in result.plans[0].heights)
    assert result.report.sheets[0].themed
    assert check(result.workbook, recipe={"sheets": {"Data": {"leave": entry}}}) == []


def test_a_row_that_is_left_alone_does_not_part_its_table():
    rows = [["Fruit", "Sales"], *([name, 12345.678 * n] for n, name in enumerate("ABCDEFG", 3))]
    result = with_entries(make(A1=rows), leave=["4:4"])
    sheet = load(result)
    assert list(blocks_of(result)) == ["A1:B8"]
    assert not sheet["B4"].has_style and sheet["B3"].number_format == sheet["B5"].number_format != "General"


def test_a_chart_that_is_left_alone_is_neither_styled_nor_moved():
    data = make(lambda book, sheet: add_chart(book, sheet, "B2", "=Data!$B$2:$B$5"), A1=FRUIT)
    result = with_entries(data, leave=["Chart 1"])
    assert parts(result.workbook)["xl/charts/chart1.xml"] == parts(data)["xl/charts/chart1.xml"]
    assert load(result)._charts[0].anchor._from.col == 1 and load(result)["A1"].font.b


def test_a_kind_reaches_what_is_calculated_from_it_on_other_sheets():
    def more(book, _):
        put(
            book.add_worksheet("Copy"),
            "A1",
            [["Fruit", "Part"], ["Apples", "=Data!B2"], ["Pears", "=Data!B3"]],
        )

    data = make(more, A1=[["Fruit", "Water"], ["Apples", 0.85], ["Pears", 0.83]])
    assert load(design(data))["B2"].number_format != "0%"
    result = design(data, recipe={"kinds": {"Water": "percent"}})
    assert load(result)["B2"].number_format == load(result, "Copy")["B2"].number_format == "0%"


def test_a_pin_by_label_holds_its_block():
    result = with_entries(mess(), pins=["Team"])
    assert offset(result, "M20") == (0, 0) != offset(result, "F8")


def test_each_entry_that_matches_nothing_is_named_and_the_rest_is_used():
    entries = {"total": ["Gross profit", "Figs"], "header": "X1:Z1", "chart_titles": {"Chart 9": "Sales"}}
    recipe = {"sheets": {"data": entries | {"kinds": {"Rate": "percent"}}, "P&L": {"total": "Net"}}}
    result = design(make(A1=FRUIT), recipe=recipe)
    for name in ('"Gross profit" in `total`', '"X1:Z1" in `header`', '"Chart 9"', '"Rate"', '[sheets."P&L"]'):
        assert sum(name in note for note in result.report.notes) == 1
    assert len(result.report.notes) == 5 and rows_of(blocks_of(result)["A1:C5"]) == {5: "total"}
    with pytest.warns(UserWarning, match="Gross profit"):
        check(make(A1=FRUIT), recipe={"sheets": {"Data": {"total": "Gross profit"}}})


def test_an_entry_for_many_sheets_need_match_on_only_one():
    result = design(accounts(), recipe={"sheets": {"*": {"total": ["Fees", "Nowhere"]}}})
    assert ["Nowhere" in note for note in result.report.notes] == [True]


def test_the_users_pages_hold_over_the_authors_and_a_second_run_finds_them_set():
    def authors(_, sheet):
        sheet.set_portrait()
        sheet.set_print_scale(70)

    entries = {"orientation": "landscape", "pages_wide": 2}
    result = with_entries(make(authors, A1=FRUIT), **entries)
    sheet = load(result)
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToWidth) == ("landscape", 2)
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert check(result.workbook, recipe={"sheets": {"Data": entries}}) == []


@pytest.mark.parametrize("rows", [FRUIT, FRUIT + FRUIT[1:] * 2])
def test_a_layout_is_followed_however_long_its_tables_are(rows):
    def corners(layout):
        blocks = blocks_of(with_entries(make(F8=rows, M30=STAFF), layout=layout)).values()
        return [Area.parse(each.target) for each in blocks]

    fruit, staff = corners([["Team", "Fruit"]])
    assert fruit.top == staff.top == staff.left == 1 and staff.right < fruit.left
    fruit, staff = corners([["Fruit", "Team"]])
    assert fruit.right < staff.left
    assert [area[:2] for area in corners([])] == [(8, 6), (30, 13)]


def test_a_layout_that_would_leave_a_list_no_room_to_grow_is_not_used_and_the_user_is_told():
    result = with_entries(mess(), layout=["Team", "Fruit"])
    assert result.workbook == design(mess()).workbook
    assert result.report.notes == [
        "the recipe's layout for Data is not safe for this workbook, and was not used"
    ]


@pytest.mark.parametrize(
    ("kind", "values", "code"),
    [
        ("amount", [2019, 2020, 2024], "#,##0"),
        ("count", [2019, 2020, 2024], "#,##0"),
        ("percent", [0.4, 0.55, 0.6], "0%"),
        ("year", [12019, 52020, 72024], "General"),
        ("code", [12019, 52020, 72024], "General"),
        ("number", [1 / 3, 1 / 7, 11 / 21], "#,##0.000"),
    ],
)
def test_a_kind_holds_over_what_the_heading_suggests(kind, values, code):
    heading = {"year": "Revenue", "code": "Revenue", "number": "Share %", "percent": "Load (kg)"}.get(
        kind, "Year"
    )
    data = make(A1=[["Shop", heading], *zip(("Quay", "Mill", "Park"), values, strict=True)])
    assert load(design(data))["B2"].number_format != code
    assert load(design(data, recipe={"kinds": {heading: kind}}))["B2"].number_format == code


def test_a_correction_takes_back_the_look_that_an_earlier_run_gave():
    finished = design(make(A1=[*FRUIT, ["Total care", 29, 100]])).workbook
    assert load(finished)["A6"].font.b
    sheet = load(with_entries(finished, data="Total care"))
    assert not sheet["A6"].font.b and sheet["A1"].font.b


def test_a_title_that_is_said_to_start_a_table_stands_above_it():
    blocks = blocks_of(with_entries(make(A1=[["Stock"], *FRUIT]), table="A1:C6", title="A1"))
    assert {source: each.purpose for source, each in blocks.items()} == {"A1:A1": "title", "A2:C6": "table"}
