"""What follows from a reading: each block's type, purpose, columns and description."""

import pytest
from books import FRUIT, SAMPLES, STAFF, add_chart, make, mess, put, with_part
from reading import blocks, components, table

from sheetdesigner import design, score

BODY = FRUIT[1:]
PEOPLE = [["Ada", "Stores", "Leeds"], ["Bo", "Sales", "York"], ["Cy", "Office", "Hull"]]


def found(data):
    return {each.source: each.type for each in components(data)}


def test_each_type_is_told_and_relations_come_from_what_is_read():
    facts = [["Owner", "Stores team"], ["Version", 2]]
    totals = [["Boxes", "=SUM(G9:G12)"], ["Dearest", "=MAX(H9:H12)"]]
    data = mess(
        lambda book, sheet: add_chart(book, sheet, "R1", "=Data!$N$21:$N$23"),
        C2="Stock report",
        A16=facts,
        D25=totals,
    )
    sheet = design(data).report.sheets[0]
    assert [(each.id, each.type) for each in sheet.components] == [
        ("T1", "title"),
        ("M1", "main-table"),
        ("D1", "meta-data"),
        ("M2", "main-table"),
        ("S1", "summary-data"),
        ("C1", "chart"),
    ]
    assert sheet.relations == [("M1", "S1"), ("M2", "C1")]
    assert sheet.components[1].description == "5 rows by 3 columns: Fruit, Boxes, Price"


def test_each_sample_has_its_topic():
    topics = [design(sample).report.sheets[0].topic.split()[0] for sample in SAMPLES]
    assert topics == ["Financial", "Inventory", "Project", "Performance", "Staff"]


def test_excel_tables_that_touch_are_parted():
    def more(_, sheet):
        sheet.add_table("A1:C5", {"columns": [{"header": name} for name in FRUIT[0]]})
        sheet.add_table("D1:E4", {"columns": [{"header": name} for name in STAFF[0]]})

    assert list(found(make(more, A1=FRUIT, D1=STAFF))) == ["A1:C5", "D1:E4"]


def test_bordered_rows_that_are_still_empty_belong_to_the_table():
    data = make(
        lambda book, sheet: put(sheet, "A6", [[None] * 3] * 4, book.add_format({"border": 1})), A1=FRUIT
    )
    assert found(data) == {"A1:C9": "main-table"}


@pytest.mark.parametrize(
    "rows",
    [
        [["Фрукт", "Ящики", "Цена"], *FRUIT[1:]],
        [["果物", "箱", "価格"], *FRUIT[1:]],
        [["فاكهة", "صناديق", "سعر"], *FRUIT[1:]],
        [FRUIT[0], *([name, f"{boxes},000", f"0{price // 10}/03/2026"] for name, boxes, price in FRUIT[1:])],
        [["Fruit", 2025, 2026], *FRUIT[1:]],
    ],
    ids=["Cyrillic", "Japanese", "Arabic", "typed as text", "years as heads"],
)
def test_a_table_as_people_type_it_is_understood_like_a_clean_one(rows):
    result = design(make(F7="Stock report", F8=rows[:3], F12=rows[3:], M20=STAFF))
    assert [(each.type, each.source) for each in result.report.sheets[0].components] == [
        ("title", "F7:F7"),
        ("main-table", "F8:H13"),
        ("main-table", "M20:N23"),
    ]
    assert result.report.sheets[0].action == "rearranged" and not result.report.sheets[0].defects_after.total


def test_compatibility_on_a_case_worked_out_by_hand():
    # Two characters fit 64 pixels exactly; five want 100. A row of 20 pixels wants 25.
    (sheet,) = score(make(A1=[["ab", "abcde"]]))
    assert sheet.score.compatibility == pytest.approx((1 / (1 + 0.36 / 2) + 1 / 1.2) / 2, abs=1e-3)
    assert sheet.score.total == pytest.approx(5 + sheet.score.compatibility, abs=1e-3)


def test_each_kind_of_defect_is_counted():
    def more(book, sheet):
        sheet.write("G9", 123456789, book.add_format({"num_format": "#,##0.00"}))
        add_chart(book, sheet, "H10")
        add_chart(book, sheet, "O2")

    (sheet,) = score(mess(more, F9="Apples and more apples", A1="Prose that spills over empty cells is fine"))
    assert vars(sheet.defects) == {
        "cut_text": 1,
        "hashed_numbers": 1,
        "charts_over_cells": 1,
        "charts_over_charts": 1,
    }


def test_a_merged_note_of_several_rows_is_described_by_its_words():
    data = make(
        lambda book, sheet: sheet.merge_range("A2:D5", "Counted in May.", book.add_format()), A1="Notes:"
    )
    assert design(data).report.sheets[0].components[0].description == "Notes, Counted in May."


@pytest.mark.parametrize(("figure", "is_canvas"), [(7, True), (1_234_567, False)])
def test_narrow_columns_are_a_canvas_only_if_their_values_can_be_read(figure, is_canvas):
    table = [list("ABCD"), *[[figure] * 4] * 5]
    result = design(make(lambda _, sheet: sheet.set_column("A:Z", 3), F8=table, R30=table))
    sheet = result.report.sheets[0]
    assert ("canvas" in (sheet.reason or ""), sheet.action == "rearranged") == (is_canvas, not is_canvas)


@pytest.mark.parametrize(
    ("given", "cell", "purpose"),
    [
        ({"A1": "Stock report", "A3": FRUIT}, "A1:A1", "title"),
        ({"A1": "Please check these figures before Friday.", "A3": FRUIT}, "A1:A1", "note"),
        ({"A1": "Source: the spring count", "A3": FRUIT}, "A1:A1", "note"),
        ({"A1": [["Pizzas by week"], [2016]], "A5": FRUIT}, "A1:A2", "title"),
        ({"A1": FRUIT, "H1": "Ask the stores team"}, "H1:H1", "note"),
        ({"A1": FRUIT, "H14": "Ask the stores team"}, "H14:H14", "note"),
        ({"D4": FRUIT, "K14": "Orchard", "P20": "Draft only"}, "K14:K14", "note"),
        ({"B2": FRUIT, "H3": "Stock report", "P20": "Draft only"}, "H3:H3", "title"),
        ({"A1": "Stock report", "A3": FRUIT, "A10": "People", "A12": STAFF}, "A10:A10", "caption"),
        ({"A1": FRUIT, "F3": [["Boxes", "=SUM(B2:B5)"], ["Dearest", "=MAX(C2:C5)"]]}, "F3:G4", "key figures"),
        ({"A1": [["Boxes", "Dearest"], ["=SUM(B5:B8)", "=MAX(C5:C8)"]], "A4": FRUIT}, "A1:B2", "key figures"),
        ({"A1": FRUIT, "F3": [["Total boxes", 29], ["Average price", 25]]}, "F3:G4", "key figures"),
        ({"A1": FRUIT, "D2": [["=C2*G3"]], "F3": [["Markup", 1.2], ["Fee", 4]]}, "F3:G4", "inputs"),
        ({"A1": FRUIT, "F2": "Assumptions", "F3": [["Markup", 1.2], ["Fee", 4]]}, "F3:G4", "inputs"),
        ({"A1": FRUIT, "F3": [["Markup", 1.2], ["Fee", 4]]}, "F3:G4", "facts"),
        ({"A1": FRUIT, "A12": [[3, 4], [5, 6]]}, "A12:B13", "figures"),
        ({"A1": [["Date", "Customer", "Amount"]]}, "A1:C1", "table"),
    ],
)
def test_each_block_has_its_purpose(given, cell, purpose):
    assert blocks(**given)[cell] == purpose


def test_values_that_another_sheet_reads_are_inputs():
    def more(book, _):
        book.add_worksheet("Plan").write("A1", "=Data!B1*2")

    assert blocks(more, A1=[["Markup", 1.2], ["Fee", 4]]) == {"A1:B2": "inputs"}


def test_a_hidden_value_stays_out_of_a_description():
    def more(book, sheet):
        sheet.write("B1", "Secret", book.add_format({"num_format": ";;;"}))
        sheet.write("C1", "Private", book.add_format({"font_color": "white"}))

    assert components(make(more, A1=FRUIT))[0].description == "5 rows by 3 columns: Fruit"


def test_a_pivot_tables_header_is_all_that_stands_above_its_figures():
    rows = [["Sum of Boxes", "Site"], ["Fruit", "North", "South"], *FRUIT[1:]]
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    pivot = (
        f'<pivotTableDefinition xmlns="{namespace}" name="P"><location ref="A3:C8"/></pivotTableDefinition>'
    )
    data = with_part(make(A3=rows), "pivotTable", "pivotTables/pivotTable1.xml", pivot)
    assert components(data)[0].table.header_rows == 2


def test_merges_show_the_levels_of_a_header_over_text():
    def more(book, sheet):
        sheet.merge_range("C5:D5", "Place", book.add_format())

    read = table(
        [["Who"], [None, "Team", "Town"], *PEOPLE],
        lambda b, s: (more(b, s), s.merge_range("B5:B6", "Who", b.add_format())),
    )
    assert read.header_rows == 2 and [column.heading for column in read.columns] == ["Who", "Team", "Town"]


def test_a_headed_column_that_is_still_empty_belongs_to_the_table():
    read = table([[*FRUIT[0], "Checked"], *BODY])
    assert [(each.heading, each.meaning) for each in read.columns[2:]] == [
        ("Price", "amount"),
        ("Checked", "empty"),
    ]


@pytest.mark.parametrize(
    ("count", "rows"),
    [
        (1, FRUIT),
        (2, [["Site", *FRUIT[0]], *(["North", *row] for row in BODY)]),
        (2, [["No", *FRUIT[0]], *([n, *row] for n, row in enumerate(BODY, 1))]),
        (0, [["Boxes", "Price"], *(row[1:] for row in BODY)]),
    ],
)
def test_the_label_columns_are_those_before_the_figures(count, rows):
    assert table(rows).label_columns == count


def test_only_unbroken_records_under_a_header_are_a_list():
    assert table(FRUIT).is_list
    assert not table([*FRUIT[:3], [], *FRUIT[3:]]).is_list
    summary = [
        ["Fruit", "Boxes", "Rows", "Top"],
        *([name, "=SUMIF(K:K,B6,L:L)", "=COUNT(L:L)", "=MAX(L:L)"] for name in ("Figs", "Pears")),
    ]
    assert not table(summary, K1=FRUIT).is_list


@pytest.mark.parametrize(
    ("heading", "values"),
    [("Code", [71, 12, 55, 9]), ("Koko", [1998, 2015, 2003, 2024]), ("Koko", [1, None, None, None])],
)
def test_a_code_a_year_or_a_sections_number_may_lead_the_labels(heading, values):
    rows = [[heading, *FRUIT[0]], *([value, *row] for value, row in zip(values, FRUIT[1:], strict=True))]
    if values[1] is None:
        rows += [[None, *row] for row in FRUIT[1:]] + [[7, *FRUIT[1]]]
    assert table(rows).label_columns == 2


def test_white_lines_that_hide_the_gridlines_are_no_part_of_a_table():
    def more(book, sheet):
        put(sheet, "D1", [[None] * 9] * 30, book.add_format({"border": 1, "border_color": "white"}))

    assert blocks(more, A1=FRUIT) == {"A1:C5": "table"}


def test_empty_boxes_are_a_block_of_their_own():
    def more(book, sheet):
        put(sheet, "H9", [[None] * 2] * 2, book.add_format({"border": 1}))

    assert blocks(more, A1=FRUIT)["H9:I10"] == "blank"
