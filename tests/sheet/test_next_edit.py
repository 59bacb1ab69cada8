"""After a run, the user's next edit does what it did before, and programs read what they read before."""

import io

import pandas as pd
import pytest
from books import FRUIT, STAFF, add_chart, component, make, mess, offset, put

from sheetdesigner import design
from sheetdesigner.xlsx.address import Area

COSTS = [
    ["Cost item", "Owner", "Amount"],
    ["Rent", "Site", 900],
    ["Power", "Site", 210],
    ["Post", "Desk", 35],
]
NEIGHBOURS = ["Team", "Cost item"]


def orders(count, columns=3):
    header = ["Order", *(f"Measure number {n}" for n in range(1, columns))]
    return [
        header,
        *([f"Order {n}", *((n + 3) * c % 41 + 5 for c in range(1, columns))] for n in range(count)),
    ]


def target(result, cell):
    return Area.parse(component(result, cell).target)


def targets(result):
    return [Area.parse(each.target) for each in result.report.sheets[0].components]


def is_under(area, table):
    return area.top > table.bottom and area.meets(table.grown(0, 1).whole_columns)


def assert_same_after(office, data, steps, headings):
    result = design(data)
    assert result.report.sheets[0].action == "rearranged"
    before = office(data, steps, headings)
    assert all(before) and office(result.workbook, steps, headings) == before


def test_typing_rows_under_a_list_and_sorting_it_mixes_in_no_other_table(office):
    steps = [["add_rows", 0, "Fruit", [["Dates", 1, 2], ["Kiwis", 3, 4], ["Limes", 5, 6]]], ["sort", "Fruit"]]
    assert_same_after(office, mess(E2="Stock report", R30=COSTS), steps, ["Fruit", *NEIGHBOURS])


@pytest.mark.parametrize(
    "buttons",
    [
        lambda _, sheet: sheet.autofilter("F8:H12"),
        lambda _, sheet: sheet.add_table("F8:H12", {"columns": [{"header": name} for name in FRUIT[0]]}),
    ],
    ids=["range", "table"],
)
def test_filtering_a_list_hides_no_row_of_another_table(office, buttons):
    data = mess(buttons, E2="Stock report", R30=COSTS)
    assert_same_after(office, data, [["keep_only", "Fruit", "Figs"]], ["Fruit", *NEIGHBOURS])


def test_filtering_a_list_that_the_run_gave_buttons_hides_no_row_of_another_table(office):
    data = make(D5=orders(25), K35=STAFF, R44=COSTS)
    assert design(data).plans[0].filter
    assert_same_after(office, data, [["keep_only", "Order", "Order 24"]], ["Order", *NEIGHBOURS])


@pytest.mark.parametrize("second", ["COLUMN", "ROW"])
def test_refreshing_a_pivot_table_overwrites_nothing(office, second, tmp_path):
    sales = [["Item", "Region", "Units"], ["Tea", "North", 4], ["Rice", "South", 7]]
    plain = make(
        lambda book, _: put(book.add_worksheet("Sales"), "A1", sales), E2="Review", Z20=STAFF, AF30=COSTS
    )
    pivoted = tmp_path / "pivot.xlsx"
    office(plain, [["add_pivot", "D7", "A1:C3", ["ROW", second, "DATA"]], ["save", pivoted.as_uri()]])
    more = [[f"Item {n}", f"Region {n}", n] for n in range(9)]
    steps = [["add_rows", 1, "Item", more], ["refresh", "A1:C12"]]
    assert_same_after(office, pivoted.read_bytes(), steps, NEIGHBOURS)


def test_a_chart_is_kept_from_under_a_long_list():
    data = make(
        lambda book, sheet: add_chart(book, sheet, "E9", "=Data!$E$6:$E$40"), D5=orders(35, 12), S50=STAFF
    )
    for result in (design(data), design(data, pins=["D5", "S50"])):
        assert not is_under(targets(result)[-1], target(result, "D5"))
        assert not result.report.sheets[0].defects_after.collisions


def test_tables_that_must_be_stacked_are_two_rows_apart():
    result = design(make(C5=orders(4, 9), N15=orders(5, 9), Y28=orders(6, 9)))
    first, second, third = sorted(targets(result))
    assert (second.top - first.bottom, third.top - second.bottom) == (3, 3) and third.left == first.left


def test_of_two_excel_tables_with_buttons_the_longer_goes_last():
    def more(_, sheet):
        sheet.add_table("F8:H12", {"columns": [{"header": name} for name in FRUIT[0]]})
        sheet.add_table("M20:N23", {"columns": [{"header": name} for name in STAFF[0]]})

    result = design(mess(more))
    assert (target(result, "M20"), target(result, "F8")) == (Area.parse("A1:B4"), Area.parse("A7:C11"))


def test_an_excel_table_without_buttons_has_nothing_under_it():
    options = {"autofilter": False, "columns": [{"header": name} for name in orders(0, 9)[0]]}
    result = design(
        make(lambda _, s: s.add_table("C5:K9", options), C5=orders(4, 9), P19=orders(9, 9)), rearrange=True
    )
    assert is_under(target(result, "C5"), target(result, "P19"))


@pytest.mark.parametrize(
    "others",
    [{"J16": "ask about figs"}, {"F9": STAFF, "L20": COSTS, "H30": "Stock report"}],
    ids=["note", "mess"],
)
def test_pandas_reads_the_same_records_from_a_table_at_a1(others):
    data = make(lambda book, sheet: add_chart(book, sheet, "B2", "=Data!$B$2:$B$5"), A1=FRUIT, **others)
    result = design(data)
    after, before = (pd.read_excel(io.BytesIO(each), engine="openpyxl") for each in (result.workbook, data))
    pd.testing.assert_frame_equal(after.iloc[:4, :3], before.iloc[:4, :3])
    assert after.iloc[4:, :3].isna().all(axis=None)
    assert not result.report.sheets[0].defects_after.total


def test_even_on_request_a_table_at_a1_stays_with_nothing_under_it():
    result = design(make(A1=FRUIT, B19=STAFF, L30=COSTS, H12="Stock report"), rearrange=True)
    assert offset(result, "A1") == (0, 0) != offset(result, "L30")
    assert not any(is_under(each, Area.parse("A1:C5")) for each in targets(result))
