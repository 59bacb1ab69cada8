import pytest
from books import FRUIT, put
from reading import table

BODY = FRUIT[1:]
PEOPLE = [["Ada", "Stores", "Leeds"], ["Bo", "Sales", "York"], ["Cy", "Office", "Hull"]]
CASES = {
    "words over figures": (1, FRUIT),
    "figures all the way": (0, BODY),
    "years": (1, [["Fruit", 2025, 2026], *BODY]),
    "counted periods": (1, [["Week", 1, 2, 3, 4, 5], *[["Apples", 7, 3, 9, 4, 8]] * 3]),
    "one year among words": (1, [["Fruit", 2026, "Change"], *BODY]),
    "years in every row": (
        0,
        [["Ada", 1990, 1994], ["Bo", 1981, 1999], ["Cy", 2001, 2004], ["Di", 2010, 2020]],
    ),
    "a sum at its end": (1, [["Fruit", "Boxes", "Price", "=SUM(C6:C9)"], *BODY]),
    "one heading over figures": (1, [[None, "Boxes"], *(row[:2] for row in BODY)]),
    "two columns of one kind": (1, [["Source", "Visits"], ["Search", 900], ["Direct", 410], ["Mail", 77]]),
    "facts": (0, [["Owner", "Stores team"], ["Version", 2], ["Heads", 14]]),
    "facts of several kinds": (
        0,
        [["Site", "North"], ["Lead", "Ada"], ["Heads", 14], ["Shift", "Late"], ["Bays", 3]],
    ),
    "labels with colons": (0, [["Site:", "North"], ["Heads:", 14], ["Bays:", 3]]),
    "a code before a word": (1, [["Outlet", "Place"], [1062, "North"], [7195, "South"], [7196, "East"]]),
    "known headings over text": (1, [["Name", "Address"], ["Ada", "Leeds"], ["Bo", "York"]]),
    "text that repeats": (1, [["Who", "Where"], *([name, "Leeds"] for name in ("Ada", "Bo", "Cy", "Di"))]),
    "text with digits": (1, [["Bay", "Rack"], ["A1", "R-7"], ["A2", "R-9"], ["B1", "R-3"]]),
    "three columns of text": (1, [["Who", "Team", "Town"], *PEOPLE]),
    "a first row that recurs": (0, [["Ada", "Stores", "Leeds"], ["Bo", "Stores", "Leeds"], *PEOPLE]),
    "a key": (0, [["E", "Early"], ["L", "Late"], ["N", "Night"]]),
    "two levels": (2, [["Fruit", "Stock", "Stock"], [None, "Boxes", "Price"], *BODY]),
    "years under groups": (2, [["Fruit", "Plan", "Plan"], [None, 2025, 2026], *BODY]),
    "a first record without figures": (1, [FRUIT[0], ["Kiwis", "n/a", "-"], *BODY]),
    "the names of an index": (
        3,
        [
            [None, None, "Stock", "Stock"],
            [None, None, "Boxes", "Price"],
            ["Site", "Fruit"],
            *(["North", *row] for row in BODY),
        ],
    ),
    "one column of figures": (1, [["Boxes"], [3], [5], [8]]),
    "one column under a known heading": (1, [["Name"], ["Ada"], ["Bo"]]),
    "one column of codes": (1, [["Rack"], ["R-1"], ["R-2"], ["R-3"], ["R-4"]]),
    "one column of like words": (0, [["Ada"], ["Bo"], ["Cy"], ["Di"], ["Ed"]]),
}


@pytest.mark.parametrize(("depth", "rows"), CASES.values(), ids=CASES)
def test_a_header_is_told_from_a_first_record(depth, rows):
    assert table(rows).header_rows == depth


def test_a_row_that_the_author_set_apart_is_the_header():
    rows = [["E", "Early"], ["L", "Late"], ["N", "Night"]]
    assert (
        table(
            rows, lambda book, sheet: put(sheet, "B5", rows[:1], book.add_format({"bold": True}))
        ).header_rows
        == 1
    )


def test_merges_show_the_levels_of_a_header_over_text():
    def more(book, sheet):
        sheet.merge_range("C5:D5", "Place", book.add_format())

    read = table(
        [["Who"], [None, "Team", "Town"], *PEOPLE],
        lambda b, s: (more(b, s), s.merge_range("B5:B6", "Who", b.add_format())),
    )
    assert read.header_rows == 2 and [column.heading for column in read.columns] == ["Who", "Team", "Town"]


def test_a_date_among_facts_shows_that_they_have_no_header():
    def more(book, sheet):
        sheet.write("C6", 46370, book.add_format({"num_format": "yyyy-mm-dd"}))

    assert table([["Place", "Main workshop"], ["Counted on"], ["Reorder below", 100]], more).header_rows == 0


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
