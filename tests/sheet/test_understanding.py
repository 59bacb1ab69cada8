import pytest
from books import FRUIT, SAMPLES, STAFF, add_chart, make, mess, put

from sheetdesigner import design, score


def found(data):
    return {each.source: each.type for each in design(data, fit_only=True).report.sheets[0].components}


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


def test_spacer_rows_and_their_headings_stay_inside_a_table():
    assert found(make(B2=FRUIT, B8="Imported", B9=FRUIT[1:], B14=[["Total", 58, 200]])) == {
        "B2:D14": "main-table"
    }


def test_a_spacer_column_stays_inside_a_table():
    assert found(make(B2=FRUIT, F2=[["Q1", "Q2"], *[[7, 8]] * 4])) == {"B2:G6": "main-table"}


@pytest.mark.parametrize(("corner", "area"), [("A7", "A7:B10"), ("E1", "E1:F4")])
def test_a_neighbour_with_its_own_header_is_another_table(corner, area):
    assert list(found(make(A1=FRUIT, **{corner: STAFF}))) == ["A1:C5", area]


def test_tables_that_touch_are_parted_at_the_second_caption():
    data = make(A1="Spring", A2=FRUIT, A7="Autumn", A8=FRUIT)
    assert found(data) == {"A1:A1": "title", "A2:C6": "main-table", "A7:A7": "title", "A8:C12": "main-table"}


def test_excel_tables_that_touch_are_parted():
    def more(_, sheet):
        sheet.add_table("A1:C5", {"columns": [{"header": name} for name in FRUIT[0]]})
        sheet.add_table("D1:E4", {"columns": [{"header": name} for name in STAFF[0]]})

    assert list(found(make(more, A1=FRUIT, D1=STAFF))) == ["A1:C5", "D1:E4"]


def test_a_footnote_is_no_row_of_the_table():
    assert found(make(A1=FRUIT, A6="Source: the spring count")) == {
        "A1:C5": "main-table",
        "A6:A6": "meta-data",
    }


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


def test_tables_that_touch_sideways_are_parted_under_their_merged_headings():
    def more(book, sheet):
        sheet.merge_range("A1:C1", "Stock", book.add_format())
        sheet.merge_range("D1:E1", "People", book.add_format())

    assert list(found(make(more, A2=FRUIT, D2=STAFF))) == ["A1:C6", "D1:E5"]


@pytest.mark.parametrize(("figure", "is_canvas"), [(7, True), (1_234_567, False)])
def test_narrow_columns_are_a_canvas_only_if_their_values_can_be_read(figure, is_canvas):
    table = [list("ABCD"), *[[figure] * 4] * 5]
    result = design(make(lambda _, sheet: sheet.set_column("A:Z", 3), F8=table, R30=table))
    sheet = result.report.sheets[0]
    assert ("canvas" in (sheet.reason or ""), sheet.action == "rearranged") == (is_canvas, not is_canvas)
