import pytest
from books import FRUIT, SAMPLES, STAFF, add_chart, make, mess, put, with_part
from reading import blocks, components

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


YEARS = [2023, 2024, 2025, 2026]
LABELS = [["Sales"], ["Wages"], ["Rent"], ["Power"]]
FIGURES = [[410, 422, 437, 455], [121, 127, 131, 139], [51, 53, 56, 59], [17, 19, 23, 29]]
STATEMENT = [["Item", *YEARS], *(label + row for label, row in zip(LABELS, FIGURES, strict=True))]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        pytest.param({"A2": LABELS, "F2": FIGURES, "F1": [YEARS]}, ["A1:I5"], id="labels that run on"),
        pytest.param({"A2": LABELS, "T2": FIGURES, "T1": [YEARS]}, ["A1:W5"], id="far under periods"),
        pytest.param({"A2": LABELS, "T2": FIGURES}, ["A2:A5", "T2:W5"], id="far under nothing"),
        pytest.param({"A1": STATEMENT, "J1": [[2027, 2028], *[[3, 4]] * 4]}, ["A1:K5"], id="further periods"),
        pytest.param({"A1": STATEMENT[:1], "A4": STATEMENT[1:]}, ["A1:E7"], id="a header apart"),
        pytest.param({"A1": STATEMENT, "A7": [["Total", 599]], "E7": [[682]]}, ["A1:E7"], id="a total apart"),
        pytest.param(
            {"A1": STATEMENT, "A7": [["Average", 150, 155], ["Highest", 410, 422]]},
            ["A1:E8"],
            id="two totals",
        ),
        pytest.param({"A1": STATEMENT, "A10": STATEMENT[1:]}, ["A1:E5", "A10:E13"], id="too far below"),
        pytest.param(
            {"A1": STATEMENT, "A7": [["Red", "Green", "Blue", "Grey", "Pink"]]},
            ["A1:E5", "A7:E7"],
            id="words under figures",
        ),
        pytest.param(
            {"B1": STATEMENT[:1], "A2": "Income", "B3": STATEMENT[1:], "A7": "Costs", "B8": STATEMENT[1:]},
            ["A1:F11"],
            id="sections in a column of their own",
        ),
        pytest.param(
            {"A2": "North", "A4": "South", "C1": STATEMENT}, ["A1:G5"], id="groups named on the left"
        ),
        pytest.param(
            {"B2": [["Low", "High"]], "A5": STATEMENT[1:]},
            ["A2:E8"],
            id="scattered headings",
        ),
        pytest.param(
            {"A1": [["Site", "North"], ["Bays", 4]], "A5": [["Heads", 9], ["Vans", 2]]},
            ["A1:B2", "A5:B6"],
            id="two lists of values",
        ),
        pytest.param(
            {"A1": STATEMENT, "A6": "* Estimated", "A8": STATEMENT[1:]},
            ["A1:E5", "A6:A6", "A8:E11"],
            id="a footnote closes a table",
        ),
        pytest.param(
            {"A1": [["Costs", "In euros"]], "A2": [row + row[1:] for row in STATEMENT]},
            ["A1:B1", "A2:I6"],
            id="a short lead",
        ),
        pytest.param(
            {"A1": STATEMENT, "A7": [["Tax", *["DNR"] * 4], *STATEMENT[1:]]}, ["A1:E11"], id="withheld values"
        ),
        pytest.param(
            {"A1": [["Pizzas by week"], [2016]], "A5": STATEMENT}, ["A1:A2", "A5:E9"], id="a dated title"
        ),
        pytest.param({"A3": "Income", "A4": STATEMENT[1:]}, ["A3:E7"], id="a section with no header"),
        pytest.param(
            {"A2": LABELS, "D3": "?", "G2": FIGURES}, ["A2:A5", "G2:J5", "D3:D3"], id="something between"
        ),
        pytest.param({"A1": [["Red", "Green", None, "Blue"]]}, ["A1:D1"], id="one line"),
        pytest.param(
            {"A1": STATEMENT, "A8": "Abroad", "A11": STATEMENT[1:]}, ["A1:E14"], id="a heading in a wide gap"
        ),
        pytest.param(
            {"A1": [row + row[1:] for row in STATEMENT], "A7": [["Total", 599]]},
            ["A1:I7"],
            id="a short total",
        ),
        pytest.param({"A1": [[*FRUIT[0], "Checked"]], "A4": FRUIT[1:]}, ["A1:D7"], id="a wider header apart"),
        pytest.param({"A1": FRUIT, "A6": FRUIT}, ["A1:C5", "A6:C10"], id="the header again"),
        pytest.param(
            {
                "A1": [["Year", "Rain"], *([y, 9] for y in YEARS)],
                "D1": [["Year", "Sun"], *([y, 7] for y in YEARS)],
            },
            ["A1:B5", "D1:E5"],
            id="each with its own years",
        ),
        pytest.param(
            {"A1": [["Assets", "2026", "Debts", "2026"], *[["Cash", 5, "Loans", 7]] * 4]},
            ["A1:B5", "C1:D5"],
            id="two sides of a balance sheet",
        ),
        pytest.param(
            {"A1": [["Store", 45140]], "A2": FRUIT}, ["A1:B1", "A2:C6"], id="a stray line over the header"
        ),
        pytest.param(
            {"A1": [["Unit: EUR", None, None, None, "Page: 1"]], "A2": STATEMENT},
            ["A1:A1", "E1:E1", "A2:E6"],
            id="facts over the header",
        ),
        pytest.param(
            {
                "A3": [
                    ["Monday"],
                    ["Send the invoices", "x"],
                    ["Order coffee"],
                    [],
                    ["Later"],
                    ["Archive files"],
                    ["Renew permits"],
                ]
            },
            ["A3:B9"],
            id="a list in groups",
        ),
        pytest.param(
            {
                "A1": [["Plan", None], ["Units", "Value"]],
                "D1": [["Actual", None], ["Boxes", "Worth"]],
                "A4": [[7, 2, None, 9, 4]] * 3,
            },
            ["A1:E6"],
            id="a header in pieces",
        ),
    ],
)
def test_the_pieces_of_a_table_are_joined_and_neighbours_are_parted(given, expected):
    assert list(blocks(**given)) == expected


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


def test_a_large_line_is_the_title_wherever_it_stands():
    def more(book, sheet):
        sheet.write("H3", "Stock report", book.add_format({"font_size": 18}))

    assert blocks(more, A1=FRUIT)["H3:H3"] == "title"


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


def test_a_stray_remark_below_a_table_is_no_title():
    assert blocks(D6=FRUIT, L18="ask Bob about Fig")["L18:L18"] != "title"


@pytest.mark.parametrize("lines", [[["XYZ12345"]], [["Apple"], ["Pear"], ["Fig"]]])
def test_a_code_or_the_first_item_of_a_list_is_no_title(lines):
    assert blocks(A1=lines, D8=FRUIT)[f"A1:A{len(lines)}"] == "note"


def test_a_long_record_that_is_not_filled_in_is_no_footnote():
    lines = [f"[1759{n}] has these parts: {'12345, ' * n}" for n in range(1, 5)]
    rows = [["Now", "Wanted"], [lines[0], "one"], [lines[1], "two"], [lines[2]], [lines[3]]]
    assert list(blocks(A1=rows)) == ["A1:B5"]
