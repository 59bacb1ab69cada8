import pytest
from books import FRUIT, make, put
from reading import components, table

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
    "dates that were typed as text": (1, [[None, "31/12/2025", "31/12/2026"], *BODY]),
    "typed dates in every row": (0, [[f"0{n}/01/2026", f"0{n}/02/2026", n * 7] for n in (1, 2, 3, 4)]),
    "marks for footnotes between two levels": (
        3,
        [
            [None, "Fuel", "Rate", "Rate", "Load"],
            [None, "used", "(1)", "(2)", "(3)"],
            ["#", "litres", "soot", "ash", "tonnes"],
            *([200 + n, 40 * n, 0.5, 0.25, 9 * n] for n in (1, 2, 3)),
        ],
    ),
    "a record of words under a whole header": (1, [FRUIT[0], ["Kiwis", "some", "ask"], *BODY]),
    "a code among codes": (
        0,
        [["SX-OAX", "Crete"], ["EI-DVN", "Cork"], ["LV-GKO", "Salta"], *[["YL-AA", "Riga"]]],
    ),
    "a word as long as all the others": (0, [["GRANITE", "es"], ["BASALTS", "s"], ["MARBLES", "s"]]),
    "headings that come again in part": (
        1,
        [
            ["Power", "Low", "Torque"],
            [70, 900, 450],
            [70, 950, 420],
            ["Power", "High", "Torque"],
            [70, 700, 468],
        ],
    ),
    "a label far from its value": (
        0,
        [["Symbol", None, "LSE:ABC"], ["Price", None, 31], ["Desk", None, "North"]],
    ),
    "a year over text, after a known heading": (1, [["Name", 2026], ["Ada", "Late"], ["Bo", "Early"]]),
    "a year over text, after a name": (0, [["Cy", 2026], ["Ada", "Late"], ["Bo", "Early"]]),
    "a year in the first record": (0, [["Ada", 1990, "North"], ["Bo", 1981, "South"], ["Cy", 2001, "East"]]),
    "a mark that comes again": (
        0,
        [["Ada", "Leeds", "Hull", "✓"], ["Bo", "York", "Bath", "✓"], ["Cy", "Ely", "Rye", "?"]],
    ),
    "sentences": (
        0,
        [
            [f"{name} counts the boxes of fruit at the stall before the market opens" for name in names]
            for names in ("ABC", "DEF", "GHI")
        ],
    ),
    "text with a gap in its first row": (
        0,
        [
            ["Who", None, "Town", "Bay"],
            *([*row, bay] for row, bay in zip(PEOPLE, ("Ash", "Elm", "Oak"), strict=True)),
        ],
    ),
    "a long list of two columns": (1, [["WHO", "where"], *([f"Ada{c}", f"Ely{c}"] for c in "abcdefgh")]),
    "a line of units": (2, [FRUIT[0], ["(kind)", "(each)", "(pence)"], *BODY]),
    "a line of units under the figures only": (2, [FRUIT[0], [None, "each", "pence"], *BODY]),
    "one word over the labels": (0, [["Boxes"], *([None, *row[:2]] for row in BODY)]),
    "a first record that repeats a word": (
        0,
        [["Ada", "Late", "Late"], ["Bo", "Late", "Late"], ["Cy", "Late", "Early"], ["Di", "Early", "Late"]],
    ),
    "one record of long texts": (
        1,
        [
            ["Offer", "Whom", "Wording"],
            [
                f"A {n} that is set out at some length, in several sentences"
                for n in ("plan", "group", "message")
            ],
        ],
    ),
    "a known heading over one figure": (1, [["Item", "Expected answer"], ["Ash", 3], ["Elm"]]),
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


def painted(corner, rows, **look):
    return lambda book, sheet: put(sheet, corner, rows, book.add_format(look or {"bg_color": "#FFEB9C"}))


def test_plain_words_over_a_painted_header_are_its_upper_level():
    rows = [["Stock", None, "Sold"], *FRUIT]
    more = painted("B6", [["Count", "Week", 1, 2, 3, 4]])
    assert table([rows[0], [], *[[350, 2, 5, 6, 7, 9]] * 3], more).header_rows == 2


def test_periods_over_a_row_of_bold_headings_are_its_upper_levels():
    blank, records = [None] * 3, [["Ada", "Rent", "Leeds", 350, 120, 80]] * 4
    rows = [[*blank, 2025, 2026, 2027], [*blank, "=360+5", "=360+5", "=360+6"], [], *records]
    more = painted("B7", [["Customer", "Item", "Place"]], bold=True)
    assert table(rows, more).header_rows == 3


@pytest.mark.parametrize(("first", "count"), [("Price: 42.86", 0), ("Price", 1)])
def test_a_line_of_facts_over_empty_boxes_is_no_header(first, count):
    boxes = painted("B6", [[""] * 3] * 2, border=1)
    assert table([[first, "Past", "Projected"]], boxes).header_rows == count


def test_a_lookup_that_succeeds_among_errors_is_no_heading():
    def lookups(book, sheet):
        for row, result in enumerate(["Stores", "#N/A", "#N/A", "#N/A"], 5):
            sheet.write_formula(f"C{row}", f"=VLOOKUP(B{row},Teams,2,0)", None, result)

    assert table([["Ada"], ["Bo"], ["Cy"], ["Di"]], lookups).header_rows == 0


def test_a_bold_scale_of_figures_heads_its_columns():
    rows = [["Who", "Wage", 50, 20, 10], ["Ada", 156, 3, 0, 0], ["Bo", 496, 9, 2, 0], ["Cy", 236, 4, 1, 1]]
    assert table(rows).header_rows == 0
    assert table(rows, painted("B5", rows[:1], bold=True)).header_rows == 1


def test_a_bold_result_is_no_header():
    rows = [["Year 6", "Book value", "=9*9"], ["Year 6", "Written off", 20], ["Year 7", "Disposed of", 61]]
    assert table(rows, painted("B5", rows[:1], bold=True)).header_rows == 0


@pytest.mark.parametrize(
    "rest", [[["End"], ["Start"]], [["Basis", "Market prices"], ["Use", "For teaching only"]]]
)
def test_a_label_beside_a_painted_entry_is_no_header(rest):
    rows = [["Check", "Passed"], *rest]
    assert table(rows, painted("C5", [["Passed"]])).header_rows == 0


def test_a_form_whose_rows_merge_their_own_cells_has_no_header():
    def more(book, sheet):
        for row in (6, 7):
            sheet.merge_range(f"C{row}:E{row}", f"The answer of row {row}", None)

    rows = [["Name", "Fund", "Code", "Place"], ["Reason"], ["Content"], ["Budget", 6730, "Spent", 90]]
    assert table(rows, more).header_rows == 0


def test_a_label_that_is_merged_down_over_the_records_adds_no_level():
    rows = [[None, *row] for row in FRUIT]
    assert table(rows, lambda book, sheet: sheet.merge_range("B5:B9", "Stall 1", None)).header_rows == 1


@pytest.mark.parametrize("heading", ["Should come out as:", "Entry"])
def test_a_painted_heading_leads_a_column_of_any_text(heading):
    long = "Part+Relation+Form+Property+" * (3 if heading == "Entry" else 1)
    data = make(painted("A1", heading), A2=[[f"{long}{n}"] for n in range(6)])
    assert components(data)[0].table.header_rows == 1


def test_a_long_heading_over_a_series_is_its_header():
    rows = [[None, "Tonnes taken up by each hectare in a year"], *(row[:2] for row in BODY)]
    assert components(make(A1=rows))[0].table.header_rows == 1


def test_a_word_heads_figures_that_have_empty_boxes_beside_them():
    data = make(painted("B2", [[None]] * 6), A1=[["Work order"], *([10_111 + n] for n in range(6))])
    assert [(each.source, each.table.header_rows) for each in components(data)] == [("A1:B7", 1)]


def test_a_lone_line_may_stand_between_plain_words_and_a_painted_header():
    rows = [["Stock", None, "Sold"], [None, None, "week"], [], *[[350, 2, 5, 6, 7, 9]] * 3]
    assert table(rows, painted("B7", [["Count", "Start", 1, 2, 3, 4]])).header_rows == 3


def test_a_painted_row_of_mostly_words_is_the_header_despite_a_figure():
    rows = [["Who", "Team", 7], ["Ada", "Stores", 3], ["Bo", "Sales", 4], ["Cy", "Office", 9]]
    assert [table(rows, more).header_rows for more in (None, painted("B5", rows[:1]))] == [0, 1]


def test_a_merge_that_ties_two_rows_of_words_makes_both_levels():
    rows = [[None, "Home", "Work"], [None, "Town", "Team"], *PEOPLE]
    assert table(rows, lambda book, sheet: sheet.merge_range("B5:B6", "Name", None)).header_rows == 2


ITEMS = [[name] for name in ("ash wood", "Elm-2", "OAK", "yew/fir", "Pine.")]
COLUMNS = {
    "short items at the top": (1, "Timber", ITEMS),
    "a heading that is among its items": (0, "OAK", ITEMS),
    "a label with a colon": (0, "Timber:", ITEMS),
    "a word over paragraphs": (
        0,
        "Name",
        [[f"{n} is a paragraph that goes on for a good deal more than a heading would"] for n in "ABCD"],
    ),
}


@pytest.mark.parametrize(("depth", "heading", "items"), COLUMNS.values(), ids=COLUMNS)
def test_the_first_line_of_a_column_of_text(depth, heading, items):
    (found,) = components(make(A2=[[heading], *items]))
    assert (found.table.header_rows if found.table else 0) == depth


def test_numbers_that_repeat_under_merged_groups_are_a_level():
    def more(book, sheet):
        sheet.merge_range("C5:E5", "Apples", None)
        sheet.merge_range("F5:H5", "Pears", None)

    rows = [
        [],
        [None, 2, 3, 4, 2, 3, 4],
        *([name, 0.85, 0.83, 0.87, 0.5, 0.8, 0.4] for name in ("North", "South")),
    ]
    assert table(rows, more).header_rows == 2
