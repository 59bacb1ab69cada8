"""Which sheets keep their arrangement, and why. Each sign is shown on a sheet that would otherwise move."""

import pytest
from books import FRUIT, STAFF, add_chart, make, mess, png, put

from sheetdesigner import design
from sheetdesigner.xlsx.references.dependencies import Dependencies

NOTHING = {"theme": "none"}


def reason(data, **options):
    return design(data, **NOTHING, **options).report.sheets[0].reason


def canvas(_, sheet):
    sheet.set_column("Q:Z", 3)
    sheet.write_row("Q30", range(10))


def shapes(_, sheet):
    for corner in ("R2", "R12", "R32"):
        sheet.insert_textbox(corner, "Step")


def merges(_, sheet):
    for row in range(30, 38):
        sheet.merge_range(row, 17, row, 18, "Shift")


def boxes(book, sheet):
    put(sheet, "R30", [[None] * 5] * 5, book.add_format({"border": 1}))


def background(book, sheet):
    sheet.set_column("A:XFD", None, book.add_format({"bg_color": "#EEEEEE"}))


def margin(_, sheet):
    sheet.hide_gridlines(2)
    sheet.set_column("A:A", 2)


def artwork(_, sheet):
    sheet.hide_gridlines(2)
    sheet.insert_image("A1", "logo.png", png())


@pytest.mark.parametrize(
    ("sign", "words"),
    [
        (canvas, "canvas"),
        (shapes, "shapes"),
        (merges, "merged"),
        (boxes, "form"),
        (background, "background"),
        (margin, "margin"),
        (artwork, "artwork"),
        (lambda _, sheet: sheet.set_h_pagebreaks([15]), "page breaks"),
        (lambda book, sheet: (book.add_worksheet().activate(), sheet.hide()), "hidden"),
    ],
)
def test_a_sign_of_design_keeps_scattered_tables_in_place(sign, words):
    assert words in reason(mess(sign))


def cramped(_, sheet):
    sheet.set_column("Q:Z", 3)
    sheet.write_row("Q30", [10**9 + n for n in range(10)])


def empty_cells_in_a_table(book, sheet):
    put(sheet, "R30", [["Day", "Early", "Late", "Night"]])
    days = [[f"Day {n}", n if n < 3 else None, None, None] for n in range(30)]
    put(sheet, "R31", days, book.add_format({"border": 1}))


@pytest.mark.parametrize(
    "look",
    [
        lambda _, sheet: sheet.hide_gridlines(2),
        lambda _, sheet: sheet.set_column("A:A", 2),
        lambda _, sheet: sheet.insert_image("A1", "logo.png", png()),
        lambda _, sheet: (
            sheet.set_column("Q:Z", None, None, {"hidden": True}),
            sheet.write_row("Q30", range(10)),
        ),
        lambda _, sheet: (margin(_, sheet), sheet.write("A40", "x")),
        cramped,
        empty_cells_in_a_table,
    ],
)
def test_these_alone_are_no_design(look):
    assert reason(mess(look)) is None


WIDE = [["Item", "Code", "Units", "Price", "Tax", "Rebate", "Net", "Sum"], *[["Bolts", "B1", *range(6)]] * 4]
IN_ORDER = {
    "one table, far out": {"P40": FRUIT},
    "one left edge": {"F8": FRUIT, "F30": STAFF, "F50": FRUIT},
    "one top edge": {"F8": FRUIT, "M8": STAFF, "T8": FRUIT[:3]},
    "each nearly under the last": {"F8": FRUIT, "G16": STAFF, "H23": FRUIT},
    "each nearly beside the last": {"F8": FRUIT, "K10": STAFF[:3], "O12": FRUIT},
    "set into each other's corners": {"F8": WIDE, "I14": STAFF, "L13": [[None]], "O11": [*FRUIT, *FRUIT[1:]]},
    "a side calculation": {"B2": FRUIT, "M20": STAFF},
    "two side calculations beside a long document": {
        **{f"B{row}": FRUIT for row in range(2, 50, 8)},
        "M20": STAFF,
        "R40": STAFF,
    },
    "two that face each other": {"F8": [*FRUIT, *FRUIT[1:]], "M13": STAFF},
    "two against the sheet's edges": {"H1": FRUIT, "A10": STAFF},
    "working tables whose rows line up, under parts that do not": {
        "B3": FRUIT,
        "B10": [["Rate:", 0.1], ["Life:", 10]],
        "N8": "Second case",
        "N10": [["Rate:", 0.2], ["Life:", 5]],
        "T24": STAFF,
    },
    "a title far above its table, and a side calculation": {"A1": "Stock report", "A40": FRUIT, "M52": STAFF},
    "a footer that reads like a title": {"A3": FRUIT, "A12": STAFF, "C30": "Stock report"},
    "a title a little above its table, and two side tables": {
        "C1": "Stock report",
        "M6": STAFF,
        "C20": FRUIT,
    },
    "two tables in one column, far apart, and a side calculation": {"B2": FRUIT, "M20": STAFF, "B50": FRUIT},
    "a title alone": {"K20": "Stock report"},
    "a centred title": {"H6": "Stock report", "F9": WIDE},
    "a title away from a table in the corner": {"K1": "Stock report", "B4": FRUIT},
    "headings and notes": {
        "C1": "Statistics office",
        "A4": "Fruit, by kind",
        "A12": FRUIT,
        "E25": "Checked in May",
    },
    "an invoice without paint": {
        "A1": "Invoice",
        "J7": [["Number:", 17], ["Terms:", "30 days"]],
        "B16": WIDE,
        "H34": [["Net:", 20], ["Due:", 24]],
        "D7": [["Ship to:", "Yard 2"], ["Bill to:", "Depot 4"]],
        "E44": "Signature",
    },
}
MESSES = {
    "two tables that share nothing": {"F8": FRUIT, "M20": STAFF},
    "three, one of them in the corner": {"B2": FRUIT, "J20": STAFF, "P32": FRUIT},
    "a title that lies below a table": {"B3": STAFF, "J17": "Stock report", "D24": FRUIT},
    "a title below tables that are in order, and off to their side": {
        "A3": FRUIT,
        "A12": STAFF,
        "L30": "Stock report",
    },
    "a title that shares a column with a table a screen lower": {
        "C1": "Stock report",
        "M13": STAFF,
        "C40": FRUIT,
    },
    "the next under the last, but well off its edge": {"F8": WIDE, "J16": STAFF},
    "the next beside the last, but well under its top": {
        "F8": [*FRUIT, *FRUIT[1:]],
        "K13": STAFF,
        "T40": FRUIT,
    },
    "the next near the last one's corner": {"F8": FRUIT, "J15": STAFF},
    "a title under the corner's table, and a table astray": {
        "A3": FRUIT,
        "B20": "Stock report",
        "M30": STAFF,
    },
    "a title and a table, both astray": {"K3": "Stock report", "D12": FRUIT},
}


@pytest.mark.parametrize("name", IN_ORDER)
def test_blocks_that_someone_put_in_order_stay(name):
    assert reason(make(**IN_ORDER[name])).startswith("it is ")


@pytest.mark.parametrize("name", MESSES)
def test_a_mess_is_rearranged(name):
    assert reason(make(**MESSES[name])) is None


@pytest.mark.parametrize("corner", ["K9", "J6"], ids=["off its edges", "above its top"])
def test_a_chart_that_only_lies_near_two_tables_does_not_join_them(corner):
    assert reason(make(lambda book, sheet: add_chart(book, sheet, corner), F8=FRUIT, L25=STAFF)) is None


def test_a_sheet_of_charts_alone_has_nothing_to_arrange():
    assert "no cells" in reason(make(lambda book, sheet: add_chart(book, sheet, "C3")), rearrange=True)


def test_a_heap_of_charts_moves_no_cell():
    def heap(book, sheet):
        for corner in ("C5", "D6", "E7"):
            add_chart(book, sheet, corner, "=Data!$C$4:$C$7")

    result = design(make(heap, B3=FRUIT, B12=STAFF))
    assert not result.plans[0].moves and not result.report.sheets[0].defects_after.total


def test_a_sheet_in_order_is_finished_without_analysing_its_references(monkeypatch):
    monkeypatch.delattr(Dependencies, "demands")
    assert design(make(B3=FRUIT, B12=STAFF, F3=[["=SUM(C4:C7)"]])).report.sheets[0].action == "fitted"


def test_tables_that_one_range_spans_say_so():
    data = make(lambda book, _: book.add_worksheet().write("A1", "=SUM(Data!A1:Z60)"), F8=FRUIT, M20=STAFF)
    assert "spans its tables" in reason(data)
