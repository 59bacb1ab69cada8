"""The extras do what was asked, nothing that depends on a cell changes, and a default run only names them."""

import io
from dataclasses import replace
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from books import load, make, xml
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetdesigner import Chart, UsageError, VerificationError, check, design, design_report
from sheetdesigner.in_place.steps import in_place
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.text.spellings import read_numbers
from sheetdesigner.xlsx.opening import open_workbook
from sheetdesigner.xlsx.references.index import build_index
from sheetdesigner.xlsx.verify.workbook import verify

NAMES = ["Alder", "Birch", "Cedar", "Damson"]
AMOUNTS = ["12.5", "1300", "7.25", "-40"]


def column(texts, heading="Amount", more=None, **blocks):
    return make(more, A1=[["Customer", heading], *zip(NAMES, texts, strict=True)], **blocks)


def values(result, letter="B"):
    return [cell.value for cell in load(result)[letter][1:5]]


def in_the_pane(data, result):
    return in_place(open_workbook(data, digit_width), open_workbook(result.workbook, digit_width), result)


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        (AMOUNTS, [12.5, 1300, 7.25, -40]),
        (["1.234,50", "12,00", "7,25-", "NULL"], [1234.5, 12, -7.25, "NULL"]),
        (["$1,200.00", "($35.10)", "$8.00", 19], [1200, -35.1, 8, 19]),
        (["12.5%", "7%", "100%", "<1%"], [0.125, 0.07, 1, "<1%"]),
        (
            ["2026-03-25", "2026-03-26", "2026-04-01", "-"],
            [*(datetime(2026, *d) for d in ((3, 25), (3, 26), (4, 1))), "-"],
        ),
        (
            ["03/04/2026", "25/04/2026", "01/05/2026", "02/05/2026"],
            [datetime(2026, *d) for d in ((4, 3), (4, 25), (5, 1), (5, 2))],
        ),
    ],
)
def test_a_column_with_one_spelling_is_converted(texts, wanted):
    assert "convert" in design(column(texts)).report.helpful_extras
    assert values(design(column(texts))) == texts
    result = design(column(texts), also="convert")
    assert values(result) == wanted
    changed = [
        (f"B{row}", text) for row, (text, now) in enumerate(zip(texts, wanted, strict=True), 2) if text != now
    ]
    assert [(each.cell, each.was) for each in result.report.sheets[0].contents] == changed
    assert check(result.workbook, also="convert") == []


@pytest.mark.parametrize(
    ("texts", "heading"),
    [
        (["1,234", "2,500", "7,100", "3,050"], "Amount"),
        (["03/04/2026", "05/04/2026", "01/05/2026", "02/05/2026"], "Date"),
        (["$12", "€13", "$14", "$15"], "Amount"),
        (["0042", "1300", "0007", "0410"], "Amount"),
        (["120441", "120104", "120177", "120434"], "Value"),
        (["10115", "80331", "20095", "50667"], "Postcode"),
        (["12345678901234567", "12", "13", "14"], "Amount"),
    ],
)
def test_codes_and_doubtful_spellings_stay_text(texts, heading):
    assert values(design(column(texts, heading), also="convert")) == texts


@pytest.mark.parametrize(
    ("formula", "converts"),
    [
        ("=B2*2", True),
        ("=SUM(B2:B5)", False),
        ('=B2&""', False),
        ('=IF(B2="12.5",B2*2,0)', False),
        ("=SUM(OFFSET(A2,0,1,4))", False),
        ('=INDIRECT("B"&2)', False),
        ("=SUM(amounts)", False),
    ],
)
def test_no_result_of_a_formula_changes(formula, converts):
    def more(book, sheet):
        book.define_name("amounts", "=Data!$B$2:$B$5")
        sheet.write_formula("F1", formula, None, 1)

    assert (values(design(column(AMOUNTS, more=more), also="convert")) != AMOUNTS) == converts


def test_converted_cells_lose_the_text_format_and_move_with_their_table():
    def more(book, sheet):
        sheet.write_column("N21", AMOUNTS, book.add_format({"num_format": "@"}))
        sheet.write_formula("G12", "=N21*2", None, 25)

    rows = [["Customer", "Amount"], *zip(NAMES)]
    result = design(
        make(more, M20=rows, F8=[["Team", "Heads"], ["A", 4], ["B", 7], ["C", 1], ["D"]]),
        also="convert",
        rearrange=True,
    )
    (cell,) = (cell for row in load(result) for cell in row if cell.value == 1300)
    assert (cell.coordinate != "N22", cell.number_format) == (True, "#,##0.00")


def test_the_self_check_accepts_only_the_planned_contents():
    result = design(data := column(AMOUNTS), also="convert")
    book, (plan,) = open_workbook(data, digit_width), result.plans
    for retypes in ([], [plan.retypes[0]._replace(values=(12.5, 1300, 7.25, 40))]):
        with pytest.raises(VerificationError):
            verify(book, build_index(book), result.workbook, digit_width, [replace(plan, retypes=retypes)])
    assert "only into a new workbook" in in_the_pane(data, result).refusal
    assert "4 cells got new contents" in result.preview()


def test_the_report_does_not_quote_a_concealed_cell():
    result = design(
        column(AMOUNTS, more=lambda _, sheet: sheet.set_row(2, options={"hidden": True})), also="convert"
    )
    assert values(result)[1] == 1300
    assert "1300" not in str(result.report.sheets[0].contents)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_amounts_with_cents_read_back_in_any_convention(cents, signs):
    texts = [f"{each / 100:,.2f}".translate(str.maketrans(",.", signs)) for each in cents]
    assert read_numbers(texts).values == [each / 100 for each in cents]


DUMP = [["orderId", "mrr_usd", "seats", "T_max"], *([100 + n, 20.5 * n, n, 9] for n in range(1, 6))]


def headings(result):
    return [cell.value for cell in load(result)[1]]


def test_headings_become_words_and_old_names_still_take_formats():
    assert list(design(make(A1=DUMP)).report.helpful_extras) == ["headings"]
    result = design(make(A1=DUMP), also="headings", formats={"mrr_usd": "0.000"})
    assert headings(result) == ["Order ID", "MRR (USD)", "Seats", "T_max"]
    assert (load(result)["B2"].number_format, result.report.notes) == ("0.000", [])


@pytest.mark.parametrize(
    ("formula", "heading"),
    [
        ("=SUM(Data!B:B)", "MRR (USD)"),
        ("=SUM(Subs[seats])", "MRR (USD)"),
        ("=SUM(Subs[mrr_usd])", "mrr_usd"),
        ("=MATCH(A2,Data!1:1,0)", "mrr_usd"),
        ("=Data!B1", "mrr_usd"),
    ],
)
def test_a_table_is_renamed_with_its_headings_unless_something_depends_on_them(formula, heading):
    def more(book, sheet):
        sheet.add_table("A1:D6", {"name": "Subs", "columns": [{"header": each} for each in DUMP[0]]})
        book.add_worksheet("Use").write_formula("A1", formula, None, 1)

    result = design(make(more, A1=DUMP), also="headings")
    assert headings(result)[1] == heading
    assert [each.name for each in load(result).tables["Subs"].tableColumns] == headings(result)


def test_a_report_takes_headings_and_extras():
    frame = pd.DataFrame(
        {
            "plan_code": NAMES,
            "mrr_usd": [1204.557, 988.12, 15300.5, 77.031],
            "status": ["Done", "Blocked"] * 2,
        }
    )
    result = design_report(
        "Plans", frame, charts=Chart(frame, y="mrr_usd"), headings=True, also="round,signals"
    )
    sheet = openpyxl.load_workbook(io.BytesIO(result.workbook)).active
    cells = {cell.value: cell for row in sheet for cell in row}
    assert {"Plan code", "MRR (USD)"} <= cells.keys()
    assert (cells[1204.557].number_format, len(sheet.conditional_formatting)) == ("#,##0", 1)
    assert "MRR (USD) by" in xml(result, "xl/charts/chart1.xml")
    assert "Revenue" in xml(
        design_report("Plans", frame, headings={"mrr_usd": "Revenue"}), "xl/tables/table1.xml"
    )
    with pytest.raises(UsageError, match="heading for 'mrr'"):
        design_report("Plans", frame, headings={"mrr": "Revenue"})


STATEMENT = [
    ["Line", "Actual", "Budget", "Variance"],
    ["Trade sales", 1913.649, 1852, "=B2-C2"],
    ["Other income", 389.166, 413, "=B3-C3"],
    ["Staff costs", 1124.081, 1100, "=B4-C4"],
    ["Sundries", 4.024, 0, "=B5-C5"],
    ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)", "=B6-C6"],
]


def test_round_gives_a_quantity_one_precision_and_a_statement_dashes():
    sheet = load(design(make(A1=STATEMENT), also="round"))
    assert {cell.number_format for row in sheet["B2:D6"] for cell in row} == {'#,##0;-#,##0;"–"'}
    assert sheet["B2"].value == 1913.649


def test_round_gives_the_like_amounts_of_a_statement_one_precision_and_no_minus_zero():
    lines = [
        ["Sales", 913.649, 8309.516],
        ["Online", 389.166, 3033.016],
        ["Fees", 89.476, 586.167],
        ["Other", 4.024, -0.125],
    ]
    rows = [["Line", "Month", "Year"], *lines, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]]
    sheet = load(design(make(A1=rows), also="round"))
    assert [sheet[cell].number_format.partition(";")[0] for cell in ("B2", "C2", "C5")] == [
        "#,##0",
        "#,##0",
        "#,##0.0",
    ]


def test_round_keeps_close_values_apart_and_the_authors_formats():
    def more(book, sheet):
        sheet.write_column("C2", [1234.5678] * 4, book.add_format({"num_format": "0.0000"}))

    sheet = load(
        design(
            column([40.416775, 40.417102, 40.420011, 40.409876], "Latitude", more, C1="Gauge"), also="round"
        )
    )
    assert (sheet["B2"].number_format.count("0") > 4, sheet["C2"].number_format) == (True, "0.0000")


def rules(result):
    groups = load(result).conditional_formatting
    return [(str(group.sqref), rule.formula[0], rule.dxf.font) for group in groups for rule in group.rules]


def test_only_variances_of_a_certain_direction_are_marked():
    found = rules(design(make(A1=STATEMENT), also="signals"))
    assert [(cells, formula[-2:]) for cells, formula, _ in found] == [("D2:D3", "<0"), ("D4", ">0")]
    assert all(font.i for *_, font in found)


def test_statuses_get_rules_once_and_the_pane_says_that_it_cannot_add_them():
    data = column(["Done", "Blocked", "In progress", "Done"], "Status")
    result = design(data, also="signals")
    cells, formula, font = rules(result)[0]
    assert (cells, formula, font.b) == ("B2:B5", 'OR(TRIM($B2)="blocked")', True)
    assert check(result.workbook, also="signals") == []
    assert in_the_pane(data, result).left_out == "the signals"


@pytest.mark.parametrize("mark", ["fill", "rule"])
def test_signals_never_go_over_the_authors_marks(mark):
    def more(book, sheet):
        style = book.add_format({"bg_color": "#FFFF00"})
        if mark == "fill":
            sheet.write("B3", "Blocked", style)
        else:
            sheet.conditional_format("B2:B5", {"type": "duplicate", "format": style})

    result = design(column(["Done", "Blocked", "Done", "Done"], "Status", more), also="signals")
    assert "TRIM" not in xml(result)


def test_a_rota_that_moves_has_its_weekends_shaded_where_it_ends_up():
    def more(book, sheet):
        sheet.write_row(
            "N20", [date(2026, 3, day) for day in range(2, 12)], book.add_format({"num_format": "d mmm"})
        )
        sheet.conditional_format("G9:G11", {"type": "data_bar"})

    shifts = [[name, *"ELNELNELNE"] for name in NAMES]
    data = make(more, M20="Name", M21=shifts, F8=[["Team", "Heads"], ["A", 4], ["B", 7], ["C", 1]])
    sheet = load(design(data, also="signals", rearrange=True))
    (name,) = (cell for row in sheet for cell in row if cell.value == "Name")
    first = name.offset(0, 1)
    formulas = [
        each for group in sheet.conditional_formatting for rule in group.rules for each in rule.formula
    ]
    assert (formulas, name.coordinate != "M20") == ([f"WEEKDAY({first.column_letter}${first.row},2)>5"], True)
