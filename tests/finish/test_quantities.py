"""Figures that formulas join hold one quantity, which shows as its value, in its own unit."""

import csv
import datetime as dt
import io
import random
import re
import subprocess

import pandas as pd
import pytest
from books import load, make, needs_office, put, recalculated

from sheetdesigner import design, render

DOLLARS, KILOS = '"$"#,##0.00', '0.0 "kg"'
NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir"]


def table(headings, *columns):
    """Rows under the headings. A text is a formula for every row, with # for the row's number."""
    count = max(len(column) for column in columns if not isinstance(column, str))
    filled = [
        [each.replace("#", str(n + 2)) for n in range(count)] if isinstance(each, str) else each
        for each in columns
    ]
    return [["Item", *headings], *map(list, zip(NAMES, *filled, strict=False))]


def formats(rows, cells, **styled):
    """`styled` gives cells a format, as in `B2_B3=DOLLARS`."""

    def more(book, sheet):
        for names, code in styled.items():
            for name in names.split("_"):
                value = rows[int(name[1:]) - 1][ord(name[0]) - ord("A")]
                sheet.write(name, value, book.add_format({"num_format": code}))

    sheet = load(design(make(more, A1=rows)))
    return [sheet[cell].number_format for cell in cells.split()]


NO_PERCENTAGES = {
    "a tax and its total": (["Price", "Tax", "Total"], [4.5, 3.25, 9.75], "=B#*0.08", "=B#+C#"),
    "a price per mile": (["Miles", "Rate", "Claim"], [42, 18, 130], [0.67] * 3, "=B#*C#"),
    "the same, typed": (["Miles", "Rate", "Claim"], [42, 18, 130], [0.67] * 3, [28.14, 12.06, 87.1]),
    "a cost per click": (["Spend", "Clicks", "Koko"], [420, 310, 150], [1100, 690, 820], "=B#/C#"),
    "a rate that is divided by 100": (["Net", "VAT %", "VAT"], [2.4, 6.1, 1.8], [20, 20, 5], "=B#*C#/100"),
    "centimetres as metres": (["Height cm", "Weight", "Koko"], [172, 165, 188], [70, 58, 91], "=B#/100"),
    "a weight times a price": (["Price", "Weight", "Cost"], [8.5, 12, 9.5], [0.35, 0.6, 0.45], "=B#*C#"),
    "a rate of exchange": (["Cost", "Rate", "Paid"], [120, 85.5, 990], [0.92] * 3, "=B#*C#"),
    "a tax for each piece": (["Qty", "Tax", "Due"], [3, 5, 2], [0.36, 0.26, 0.78], "=B#*C#"),
    "lengths that add up to 1": (["Length", "Cut", "Rest"], [0.5, 0.3, 0.2], [0.1, 0.05, 0.15], "=B#-C#"),
    "parts of a share": (["Shares", "Price", "Value"], [0.35, 1.2, 0.5], [182.4, 97.1, 44], "=B#*C#"),
    "an average": (["Goals", "Total games", "Avg"], [12, 8, 20], [30, 34, 28], "=B#/C#"),
    "growth a day": (["Height", "Days", "Growth"], [4.21, 3.93, 5.5], [14, 12, 17], "=B#/C#"),
    "a mean of percents": (["Sum of %", "Stores", "Mean %"], [4.95, 1.2, 2.8], [12, 12, 6], "=B#/C#"),
    "a duty on each litre": (["Litres", "Tax rate", "Tax"], [1200, 900, 300], [0.53, 0.58, 0.29], "=B#*C#"),
    "a conversion of money": (["Sales", "Conversion rate", "Koko"], [120, 90, 30], [0.86] * 3, "=B#*C#"),
    "goals a game": (["Goals", "Total games", "Koko"], [12, 8, 20], [30, 34, 28], "=B#/C#"),
    "a bill for each": (["Bill", "People", "Share"], [4.5, 7.2, 5.4], [6, 8, 7], "=B#/C#"),
    "a length plus 1": (["Shelf", "Koko", "Gap"], [0.45, 0.8, 0.6], [1, 2, 3], "=B#+1"),
    "a margin on each piece": (["Sold", "Gross margin", "Koko"], [40, 30, 80], [0.35, 0.42, 0.8], "=B#*C#"),
    "a weighted index": (
        ["Koko", "Cases", "Tulos"],
        [0.3, 0.45, 0.1],
        [4, 6, 5],
        "=(1-B#^2)*C#/SUM(C$2:C$4)",
    ),
    "an angle": (["Degrees", "Koko", "Radians"], [25, 30, 45], [1, 2, 3], "=B#*PI()/180"),
}


@pytest.mark.parametrize("columns", NO_PERCENTAGES.values(), ids=NO_PERCENTAGES)
def test_fractions_without_proof_are_no_percentages(columns):
    assert "%" not in "".join(formats(table(*columns), "B2 C2 D2"))


PERCENTAGES = {
    "use as 1 + x": (["Price", "Koko", "Next"], [40, 55, 70], [0.04, 0.1, 0.25], "=B#*(1+C#)"),
    "use in a power": (["Years", "Koko", "Factor"], [4, 5, 7], [0.04, 0.1, 0.25], "=(1+C#)^B#"),
    "a discount off a price": (["Price", "Koko", "Paid"], [40, 55, 70], [0.04, 0.1, 0.25], "=B#*(1-C#)"),
    "a factor whose product is added": (
        ["Price", "Koko", "Gross"],
        [40, 55, 70],
        [0.04, 0.1, 0.25],
        "=B#+B#*C#",
    ),
    "a levy on money": (["Sales", "Commission", "Earned"], [400, 550, 700], [0.04, 0.1, 0.25], "=B#*C#"),
    "a result against its target": (["Sold", "Koko", "Target"], [31, 44, 37], "=B#/D#", [52, 61, 33]),
    "some of a total": (["Passed", "Koko", "Total"], [31, 44, 17], "=B#/D#", [52, 61, 33]),
    "typed changes that the figures bear out": (
        ["Was", "Change", "Is"],
        [400, 560, 700],
        [0.125, -0.25, 0.31],
        [450, 420, 917],
    ),
}


@pytest.mark.parametrize("columns", PERCENTAGES.values(), ids=PERCENTAGES)
def test_a_proof_makes_a_percentage_of_one_quantity_alone(columns):
    assert ["%" in code for code in formats(table(*columns), "B2 C2 D2")] == [False, True, False]


def test_a_loans_term_is_no_percentage_though_its_rate_is():
    rows = [["Loan", 250_000], ["Interest", 0.045], ["Term", 12], ["Payment", "=PMT(B2/12,B3*12,-B1)"]]
    assert formats(rows, "B1 B2 B3 B4") == ["#,##0", "0.0%", "General", "#,##0.00"]


def test_all_parts_of_a_whole_are_percentages_whatever_their_names():
    shares = {"Weekly": 2 / 7, "Every 30 days": 1 / 7, "A few times a year": 3 / 7, "Never": 1 / 7}
    rows = [["Visits", "Town", "Country"], ["Base", 1204, 561], *([name, n, n] for name, n in shares.items())]
    assert formats(rows, "B2 B3 B4 B5 C6") == ["#,##0"] + ["0.0%"] * 4


@pytest.mark.parametrize(("code", "formula"), [(DOLLARS, "=B#*C#"), (KILOS, "=B#*2.2046"), (KILOS, "=B#*C#")])
def test_a_product_inherits_no_unit(code, formula):
    rows = table(["Koko", "Rate", "Result"], [12, 8.5, 30], [0.92] * 3, formula)
    assert formats(rows, "D2", B2_B3_B4=code) == ["#,##0.00"]


def test_a_price_times_a_number_of_pieces_and_its_total_keep_the_currency():
    rows = [
        *table(["Price", "Qty", "Amount"], [12, 8.5, 30], [2, 3, 4], "=B#*C#"),
        ["Total", None, None, "=SUM(D2:D4)"],
    ]
    assert formats(rows, "C2 D2 D5", B2_B3_B4=DOLLARS) == ["General", DOLLARS, DOLLARS]


def test_a_currency_does_not_pass_to_records_that_name_their_own():
    rows = table(["Currency", "Amount"], ["USD", "USD", "EUR"], [120, 85.5, 61])
    assert formats(rows, "C4", C2_C3=DOLLARS) == ["#,##0.00"]


def test_a_total_shows_the_cents_of_its_parts_in_another_block_and_on_another_sheet():
    def more(book, _):
        put(book.add_worksheet("Summary"), "A1", [["Quoted", "=Data!D9"], ["Lines", 3]])

    rows = table(["Hours", "Koko", "Kaka"], [12.5, 18.25, 31.75], [95.75, 80.5, 110.25], "=B#*C#")
    result = design(make(more, A1=rows, C7=[["Net", "=SUM(D2:D4)"], ["VAT", "=D7*0.2"], ["Due", "=D7+D8"]]))
    found = [load(result)[cell].number_format for cell in ("D2", "D7", "D8", "D9")]
    assert [*found, load(result, "Summary")["B1"].number_format] == ["#,##0.00"] * 5


def test_a_sheet_gets_the_same_formats_alone_as_with_the_others():
    def more(book, _):
        put(book.add_worksheet("Plan"), "A1", [["Next year", "=900*(1+Data!B1)"]])

    data = make(more, A1=[["Koko", 0.04], ["Heads", 4]])
    assert load(design(data, sheets=["Data"]))["B1"].number_format == "0%"


def test_names_and_table_columns_are_followed():
    def more(book, sheet):
        book.define_name("Uplift", "=Data!$F$1")
        columns = [
            {"header": "Item"},
            {"header": "Price"},
            {"header": "Next", "formula": "=[@Price]*(1+Uplift)"},
        ]
        sheet.add_table("A1:C4", {"columns": columns, "data": [["Ash", 40], ["Elm", 55], ["Fir", 70]]})

    assert load(design(make(more, E1=[["Koko", 0.04]])))["F1"].number_format == "0%"


def test_whole_marks_take_no_decimals_from_their_weights_or_their_average():
    marks = [[name, 12 + n, 51 + 7 * n] for n, name in enumerate(NAMES * 2)]
    rows = [
        ["Pupil", "Quiz", "Exam"],
        ["Weight", 0.3, 0.7],
        *marks,
        ["Average", "=AVERAGE(B3:B12)", "=AVERAGE(C3:C12)"],
    ]
    assert formats(rows, "B3 C3 B13") == ["General", "General", "#,##0.0"]


def test_a_stated_scale_lets_typed_thousandths_go():
    rows = [
        ["Line", "Actual", "Budget", "Var"],
        *([name, 1913.649 / n, 1852, f"=B{n + 3}-C{n + 3}"] for n, name in enumerate(NAMES, 1)),
    ]
    rows = [[cell if not isinstance(cell, float) else round(cell, 3) for cell in row] for row in rows]
    found = [
        load(design(make(A1=title, A3=rows)))["B4"].number_format for title in ("Results, £'000", "Results")
    ]
    assert found == ["#,##0", "#,##0.000"]


def test_small_results_are_told_apart_and_never_zero():
    rows = table(["p-value"], [0.049612345678, 0.050412345678, 3.2123456789e-8, 0.731234567891])
    assert formats(rows, "B2 B4") == ["#,##0.0000", "0.00E+00"]


def test_a_lone_result_just_short_of_one_does_not_show_as_one():
    assert formats([["Slope", "=2/7"], ["R2", "=SQRT(0.9993)"]], "B2") == ["#,##0.0000"]


def test_what_is_calculated_from_a_year_or_copies_a_code_is_no_amount():
    rows = table(
        ["Year", "Site ID", "Kaka", "Koko"], [2019, 2021, 2024], [48211, 9307, 120554], "=B#*100+7", "=C#"
    )
    assert formats(rows, "D2 E2") == ["General", "General"]


def test_years_that_are_subtracted_get_no_separators():
    rows = table(["From", "To", "Span"], [1775, 1882, 1903], [1817, 1941, 1950], "=C#-B#")
    assert formats(rows, "B2 C2") == ["General", "General"]


def test_the_hours_beside_a_rota_go_by_their_columns():
    shifts = [[name, *"ELNE", 20 - n, f"=F{n + 2}*7.5"] for n, name in enumerate(NAMES)]
    counts = ["Early", *(f'=COUNTIF({each}2:{each}6,"E")' for each in "BCDE")]
    rows = [["Name", "Jan", "Feb", "Mar", "Apr", "Shifts", "Worked"], *shifts, counts]
    assert formats(rows, "F2 F3 G2 G3") == ["General", "General", "#,##0.0", "#,##0.0"]


def test_a_sum_of_times_does_not_wrap_at_midnight():
    rows = [*table(["Worked"], [0.4, 0.35, 0.45]), ["Total", "=SUM(B2:B4)"]]
    assert formats(rows, "B5", B2_B3_B4="h:mm") == ["[h]:mm"]


@pytest.mark.parametrize(("built_in", "formula"), [(14, "=B#+30"), (8, "=B#+7"), (22, "=MAX(B$2:B#)")])
def test_an_inherited_built_in_format_keeps_its_id(built_in, formula):
    def more(book, sheet):
        sheet.write_column("B2", [46023, 46054, 46082], book.add_format({"num_format": built_in}))

    result = design(make(more, A1=table(["Kaka", "Koko"], [0, 0, 0], formula)))
    sheet = load(result)
    assert sheet["C2"]._style.numFmtId == sheet["B2"]._style.numFmtId


def test_the_two_formats_of_polars_are_habits():
    def more(book, sheet):
        whole, fraction = (book.add_format({"num_format": f"#,##{n};[Red]-#,##{n}"}) for n in ("0", "0.000"))
        columns = [
            {"header": name, "format": each}
            for name, each in (("ID", whole), ("Year", whole), ("Amount", fraction))
        ]
        sheet.add_table(
            "A1:C4", {"columns": columns, "data": [[20417 + n, 2023 + n, 1278.53 * n] for n in (1, 2, 4)]}
        )

    assert [cell.number_format for cell in load(design(make(more)))[2]] == ["General", "General", "#,##0.00"]


def test_the_durations_of_pandas_show_as_times_and_rounded_fractions_stay_rounded():
    frame = pd.DataFrame({"task": NAMES[:3], "took": [dt.timedelta(minutes=n) for n in (12, 185, 840)]})
    frame.to_excel(stream := io.BytesIO(), sheet_name="Data", index=False)
    assert load(design(stream))["B2"].number_format == "[h]:mm"
    assert formats(table(["Score"], [37 / 3, 41 / 3, 20.5]), "B2", B2_B3_B4="0") == ["0"]


STATEMENT = [
    ["Line", "Actual", "Budget"],
    ["Sales", 4382.15, 4120],
    ["Costs", 1840, 1710],
    ["Profit", "=B2-B3", "=C2-C3"],
    ["Margin", "=B4/B2", "=C4/C2"],
]


def test_a_chosen_format_reaches_its_columns_totals_and_spares_rows_of_another_kind():
    sheet = load(design(make(A1=STATEMENT, A9=[["With grant", "=B4+500"]]), formats={"Actual": "0"}))
    assert [sheet[cell].number_format for cell in ("B2", "B4", "B5", "B9", "C2")] == [
        "0",
        "0",
        "0.0%",
        "0",
        "#,##0.00",
    ]


def test_a_chosen_format_finds_a_label_anywhere_or_one_cell():
    form = [["Site:", "North", "Uplift:", 0.04], ["Stock:", 5200, "Left:", 2100]]
    sheet = load(design(make(A1=form), formats={"uplift": "0%", "B2": "0.0"}))
    assert [sheet[cell].number_format for cell in ("D1", "B2", "D2")] == ["0%", "0.0", "General"]


def test_a_chosen_format_says_that_its_cells_are_text_or_on_several_sheets():
    data = make(lambda book, _: put(book.add_worksheet("More"), "A1", STATEMENT), A1=STATEMENT)
    first, second = design(data, formats={"Line": "0.0", "B2:B3": "0"}).report.notes
    assert "'Line' names no numbers" in first and "B2:B3 was formatted on 2 sheets" in second


def random_table(draw, top):
    """Returns rows of quantities with formulas between them, their formats, and each column's unit."""
    count, decimals = draw.randint(3, 5), draw.choice([0, 1, 2, 3, 5])
    unit = draw.choice(["", "$", "kg"])
    size = 10 ** draw.randint(-2, min(5, 8 - decimals))
    base = [round(draw.uniform(1, 9) * size, decimals) or 1 for _ in range(count)]
    other = [round(draw.uniform(0.02, 0.9), draw.randint(2, 4)) for _ in range(count)]
    last = top + count
    heading, formula, result_unit = draw.choice(
        [
            ("Rate", "=B#*C#", ""),
            ("Weight", "=B#/C#", ""),
            ("Tax", "=B#+C#", unit),
            ("Margin", "=B#*2.2046", ""),
            ("Change %", "=B#/100", ""),
            ("Growth", "=B#*(1+C#)", unit),
            ("Discount", f"=B#/SUM(B${top + 1}:B${last})", "%"),
        ]
    )
    rows = [["Item", draw.choice(["Cost", "Koko"]), heading, draw.choice(["Rate", "Total", "Kaka"])]]
    rows += [[NAMES[n], base[n], other[n], formula.replace("#", str(top + n + 1))] for n in range(count)]
    rows += [["Total", f"=SUM(B{top + 1}:B{last})", None, f"=SUM(D{top + 1}:D{last})"]]
    code = {"": None, "$": '"$"#,##0.00000', "kg": '0.00000 "kg"'}[unit]
    return rows, code, [unit, {"Growth": "%", "Tax": unit}.get(heading, ""), result_unit]


@needs_office
def test_what_libreoffice_shows_reads_back_as_the_value_in_its_unit(tmp_path):
    draw = random.Random(24)
    tables = {top: random_table(draw, top) for top in range(1, 800, 10)}

    def more(book, sheet):
        for top, (rows, code, _) in tables.items():
            put(sheet, f"A{top}", rows)
            if code:
                put(
                    sheet,
                    f"B{top + 1}",
                    [row[1:2] for row in rows[1:-1]],
                    book.add_format({"num_format": code}),
                )

    result = design(make(more), pins=["A1:D900"])
    shown, values = as_office_shows(result.workbook, tmp_path)
    for top, (rows, _, units) in tables.items():
        for offset, row in enumerate(rows[1:], top):
            for cell, text, value, unit in zip(
                row[1:], shown[offset][1:], values[offset][1:4], units, strict=True
            ):
                if cell is not None:
                    check_reads_back(text, value, unit, is_typed=not isinstance(cell, str))


def number_in(text):
    return float(re.sub(r"[$,%]| kg", "", text)) / (100 if "%" in text else 1)


def check_reads_back(text, value, unit, is_typed):
    assert "".join(re.findall(r"\$|kg|%", text)) in ("", unit), (text, value, unit)
    assert number_in(text) != 0, (text, value)
    decimals = len(re.sub(r"\D", "", text.partition(".")[2])) + 2 * ("%" in text)
    error = 1e-9 if is_typed else value / 100 if "E" in text else 0.5001 * 10**-decimals
    assert number_in(text) == pytest.approx(value, abs=error), (text, value)


def as_office_shows(data, folder):
    """Returns the texts that LibreOffice shows once it has calculated every formula, and the values."""
    (book,) = recalculated([data], folder)
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,false,true"
    call = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run([*call, "--convert-to", as_shown, "--outdir", folder, folder / "0.xlsx"], check=True)
    return list(csv.reader((folder / "0.csv").read_text().splitlines())), list(book.active.values)


def test_a_year_in_the_headings_of_codes_makes_no_amounts_of_them():
    rows = table(["tract_2010", "tract_2020"], [1100, 3217, 7301], [1101, 3217, 6410])
    assert formats(rows, "B2 C2") == ["General", "General"]


def test_a_scale_rounds_its_own_sheet_though_another_shares_the_quantity():
    def more(book, _):
        put(book.add_worksheet("Assets"), "A1", [["Stock", 2307.512], ["With sales", "=B1+Data!B4"]])

    rows = [["Line", "Actual"], ["Sales", 1913.649], ["Costs", 1124.085], ["Profit", "=B4-B5"]]
    result = design(make(more, A1="Results, £'000", A3=rows))
    assert (load(result)["B4"].number_format, load(result, "Assets")["B1"].number_format) == (
        "#,##0",
        "#,##0.000",
    )


def test_an_average_that_happens_to_be_short_shows_the_decimals_of_its_row():
    marks = table(["Maths", "Art", "Music", "Latin"], [7, 8, 8], [12, 14.0, 15], [61, 70, 90], [3, 4, 6])
    marks += [["Elm", 6, 13, 72, 4], ["Average", *(f"=AVERAGE({each}2:{each}5)" for each in "BCDE")]]
    assert set(formats(marks, "B6 C6 D6 E6")) == {"#,##0.00"}


BOUNDS = {
    "clock times": (["Start", "End", "Koko"], [900, 1400, 1030], [1730, 2200, 1845], "=C#-B#"),
    "tickets": (["From", "To", "Koko"], [100450, 100500, 100620], [100499, 100619, 100694], "=C#-B#+1"),
    "early years": (["Crowned", "Koko", "Reign"], [1066, 1087, 1100], [1087, 1100, 1135], "=C#-B#"),
}


@pytest.mark.parametrize("columns", BOUNDS.values(), ids=BOUNDS)
def test_the_bounds_of_a_range_get_no_separators_though_they_are_subtracted(columns):
    assert formats(table(*columns), "B3 C3") == ["General", "General"]


def test_sums_leave_an_inherited_format_with_the_typed_parts_that_it_would_round():
    rows = table(
        ["Homes", "Firms", "All"], [9.7, 1.3, 2.7, 2638, 4252], [12.5, 3.6, 0.6, 1715, 2679], "=B#+C#"
    )
    for number, row in enumerate(rows[1:], 2):
        row[3] = f"=SUM(B{number}:C{number})"
    assert formats(rows, "B2 D2", B5_B6_C5_C6_D5_D6="#,##0") == ["#,##0.0"] * 2


@pytest.mark.parametrize("heading", ["nace_rev2", "Postcode old", "ISIC v4"])
def test_a_calculated_code_gets_no_separators_though_its_heading_ends_with_an_edition(heading):
    assert formats(table(["Dotted", heading], [10.11, 84.25, 90.01], "=ROUND(B#*100,0)"), "C2") == ["General"]


def test_in_a_column_of_many_units_no_small_result_shows_as_zero():
    amounts = [1, 3.0676551327453e-08, 8.92229378647165, 0.00054912367481653, 0.25, 1 / 3e10]
    rows = [["Flow", "Amount"], *([f"Gas {n}", each] for n, each in enumerate(amounts))]
    shown = render(design(make(A1=rows)).workbook).texts
    assert [shown[f"B{n}"] for n in range(2, 8)] == [
        "1",
        "3.07E-08",
        "8.92",
        "0.00055",
        "0.25",
        "3.33E-11",
    ]


def test_a_lone_tiny_result_gets_an_exponent():
    def more(book, sheet):
        sheet.write_formula("B2", "=1/B1", None, 1 / 3.56e10)

    assert load(design(make(more, A1=[["Output", 3.56e10], ["Plants"]])))["B2"].number_format == "0.00E+00"


def test_one_cells_dashes_for_zero_do_not_spread_down_a_long_column():
    rows = [["Ward", "Votes"], *([f"Ward {n}", n % 3 * 700] for n in range(20))]
    assert "-" not in formats(rows, "B5", B3='#,##0;-#,##0;"-"')[0]
