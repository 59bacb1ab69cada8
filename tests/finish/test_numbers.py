import datetime as dt
import io

import openpyxl
import pandas as pd
import pytest
from books import FRUIT, load, make, patched
from command_line import exit_status
from hypothesis import given
from hypothesis import strategies as st
from xlfmt import format_value

from sheetdesigner import UsageError, design

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]


def column_format(heading, values, more=None, beside=(1200, 3400, 5600), **options):
    """The format of C2, in a table with names in A and amounts in B."""
    rows = [
        ["Tree", "Stock", heading],
        *([name, beside[n % 3], v] for n, (name, v) in enumerate(zip(NAMES, values, strict=False))),
    ]
    return load(design(make(more, A1=rows), **options))["C2"].number_format


def down(formula):
    return [formula.replace("#", str(row)) for row in (2, 3, 4)]


COLUMNS = {
    "separators": ("Sales", [12500, 980, 1040300], "#,##0"),
    "small whole numbers need nothing": ("Heads", [4, 17, 250], "General"),
    "typed cents": ("Sales", [12500.25, 980, 13.5], "#,##0.00"),
    "money has both cents": ("Price", [349.5, 199, 49], "#,##0.00"),
    "one typed decimal": ("Height", [349.5, 199, 49], "#,##0.0"),
    "a typed rate of four decimals": ("Exchange rate", [0.8574, 0.8611, 0.9], "#,##0.0000"),
    "large results": ("Mean", down("=B#*10/7"), "#,##0"),
    "middling results": ("Mean", down("=B#/70"), "#,##0.00"),
    "small results": ("Mean", [n / 7 for n in (0.22, 0.32, 0.2)], "#,##0.0000"),
    "results that lie close": ("Depth", [51.50123456, 51.50345678, 51.50789012], "#,##0.000"),
    "calculated cents": ("Due", down("=B#*3.0001"), "#,##0.00"),
    "coordinates": ("Latitude", [51.507351, 40.712776, 35.6895], "#,##0.000000"),
    "short values under a percent sign": ("Change %", [0.45, -1.21, 0.83], "#,##0.00"),
    "short values under percent as a unit": ("Fee (%)", [0.07, 0.15, 0.85], "#,##0.00"),
    "long values under percent as a unit": ("Growth (%)", [n / 7 for n in (1, 2, 3)], "#,##0.000"),
    "a percent sign on long values": ("Var %", [n / 7 for n in (0.44, -0.25, 1.3)], "0.0%"),
    "a percent in another language": ("Prozent", [n / 7 for n in (1, 3, 5)], "0.0%"),
    "already scaled": ("% of total", [8.33, 41.67, 50], "#,##0.00"),
    "scaled though small": ("Inflation (%)", [0.4, 0.9, 1.3], "#,##0.0"),
    "tenths under a unit": ("Unclear (%)", [0.2, 0.3, 0.2], "#,##0.0"),
    "whole numbers that nothing explains": ("Koko", [10115, 8080, 443], "General"),
    "round amounts of several lengths": ("Koko", [5000, 80000, 125000], "#,##0"),
    "early years": ("Born", [1775, 1882, 1903], "General"),
    "a version": ("Version", [1, 1.1, 2.25], "General"),
    "scaled by its formula": ("Part %", down("=B#/SUM(B2:B4)/90*100"), "#,##0.000"),
    "a share by name": ("毛利率", [n / 7 for n in (1, 3, 5)], "0.0%"),
    "a tax": ("Tax", [0.36, 0.26, 0.78], "#,##0.00"),
    "a calculated tax": ("Tax", down("=B#*0.0003"), "#,##0.00"),
    "a weight": ("Weight kg", [0.35, 0.6, 0.05], "#,##0.00"),
    "a discount in dollars": ("Discount ($)", [0.5, 0.25, 0.25], "#,##0.00"),
    "a rate with a unit": ("Rate (mcg/kg/min)", [0.05, 0.1, 0.25], "#,##0.00"),
    "a change of unit": ("Height m", down("=B#/1000/100*100"), "#,##0.0"),
    "typed digits of an exchange rate": ("Rate", [1.08345, 156.234, 0.90417], "#,##0.00000"),
    "doses of many magnitudes": ("Dose", [0.0001, 0.01, 12.3456, 12345.6], "General"),
    "a fold change": ("Fold change", down("=B#/MAX(B$2:B$4)"), "#,##0.000"),
    "a place within a range": ("Koko", down("=(B#-B$2)/(B$4-B$2)"), "#,##0.0"),
    "a discount factor": ("Koko", down("=1/(1+0.07*B#/B#)^ROW()"), "#,##0.000"),
    "a rate within a label": ("VAT at 20%", [2.4, 0.6, 1.1], "#,##0.00"),
    "a rate that is no fraction": ("Interest rate", [4.5, 5.25, 3.1], "#,##0.00"),
    "a price per share": ("Dividend per share", [0.31, 0.27, 0.4], "#,##0.00"),
    "no evidence": ("Koko", [0.31, 0.27, 0.4], "#,##0.00"),
    "shares of one": ("Koko", [0.31, 0.29, 0.4], "0%"),
    "a part of its whole": ("Koko", down("=B#/SUM($B$2:$B$4)*1"), "0.0%"),
    "a change": ("Koko", down("=B#/B$3-1"), "0.0%"),
    "a multiple": ("Current ratio", down("=B#/MIN(B2:B4)"), "#,##0.00"),
    "a ratio of like quantities past one": ("Debt ratio", down("=(B#+B2)/B#"), "#,##0.00"),
    "a quotient that stays under one": ("Koko", down("=B#/(Z1+8761)"), "#,##0.000"),
    "a quotient under a percent sign": ("% used", down("=B#/8761"), "0.0%"),
    "an internal rate": ("Koko", down("=RATE(10,-B#,9000)"), "0.0%"),
    "years": ("Built", [1998, 2015, 2024], "General"),
    "years by name": ("Year", [1066, 1215, 1815], "General"),
    "amounts like years": ("Sales", [1998, 2015, 2024], "#,##0"),
    "a code by name": ("OrderID", [48211, 9307, 120554], "General"),
    "serial numbers in even steps": ("Slip from", [5_871_001 + 10 * n for n in range(6)], "General"),
    "a deal with a part": ("Deal number", [672772.1, 679420.1, 681344.2], "General"),
    "keys that repeat": ("Koko", [48211, 9_307_111, 48211, 48211, 9_307_111, 9_307_111], "General"),
    "a year before the sign": ("2025 %", [n / 7 for n in (0.44, -0.25, 1.3)], "0.0%"),
    "a measurement": ("Growth (mm)", [0.31, 0.27, 0.4], "#,##0.00"),
    "a guarded share": ("Koko", down("=IF(B#=0,0,B#/SUM($B$2:$B$4))"), "0.0%"),
    "a share of a count": ("Koko", down('=COUNTIF(B$2:B$4,">"&B#)/COUNT(Z1:Z3,1,2,3,4,5,6,7)'), "0.0%"),
    "written with a percent sign": ("Koko", ["=2.5%", "=4%", "=7%"], "0.0%"),
    "an inverse": ("Koko", down("=500/B#"), "#,##0.000"),
    "scaled before it is divided": ("Part %", down("=B#*100/SUM(B2:B4,900000)"), "#,##0.000"),
    "a small turnover ratio": ("Cash ratio", down("=B#/SUM($B$2:$B$4)"), "#,##0.00"),
    "an average that stays under one": ("Average", down("=B#/(Z1+8761)"), "#,##0.000"),
    "a code within its heading": ("Code of depot", [48200, 9300, 120500], "General"),
    "amounts beside a word for years": ("Sales by year", [1200, 1215, 1815], "#,##0"),
    "a kind of numbered thing": ("Home district", [9927, 82, 9932], "General"),
    "a measure of a numbered thing": ("Average order", [9927, 82, 9932], "#,##0"),
    "a code by its thing": ("Invoice", [48211, 9307, 120554], "General"),
    "a code by its sign": ("Inv #", [48211, 9307, 120554], "General"),
    "a count of things": ("Number of orders", [48211, 9307, 120554], "#,##0"),
    "codes that lie close": ("Koko", [700101, 700102, 700104], "General"),
    "round codes of one length": ("Koko", [700100, 700200, 700400], "General"),
    "a long code": ("Koko", [447700900123, 447700900456, 447911123456], "0"),
    "dates without a format": ("Date", [46023, 41054, 38082], "General"),
}


@pytest.mark.parametrize(("heading", "values", "expected"), COLUMNS.values(), ids=COLUMNS)
def test_a_column_gets_the_format_of_its_meaning(heading, values, expected):
    assert column_format(heading, values) == expected


def test_a_value_that_formulas_use_as_a_rate_is_a_percentage():
    def more(book, _):
        book.add_worksheet("Plan").write_column("A1", [f"=100*(1+Data!C{row})" for row in (2, 3, 4)])

    assert column_format("Koko", [0.31, 0.27, 0.4], more) == "0%"


def test_a_value_that_formulas_divide_by_a_hundred_is_already_scaled():
    def more(book, _):
        book.add_worksheet("Plan").write_column("A1", [f"=7*Data!C{row}/100" for row in (2, 3, 4)])

    assert column_format("Fee %", [0.5, 0.25, 0.75], more) == "#,##0.00"


def test_a_column_beside_one_that_is_typed_in_percent_is_too():
    assert formats([["State", "Yes %", "Blank %"], ["North", 57.8, 0.25], ["South", 64.9, 0.31]])[0] == [
        "#,##0.0",
        "#,##0.00",
    ]


def test_a_title_about_rates_says_what_the_fractions_under_it_are():
    def under(title):
        return load(
            design(
                make(
                    A1=title,
                    A3=[
                        ["Band", "North", "South", "West"],
                        ["Low", 1.6 / 7, 1.7 / 7, 1.8 / 7],
                        ["High", 3.3 / 7, 3.1 / 7, 3 / 7],
                    ],
                )
            )
        )["B4"].number_format

    assert (under("Average tax rates by band"), under("Exchange rates by band")) == ("0.0%", "#,##0.000")


def formats(rows, more=None, **options):
    sheet = load(design(make(more, A1=rows), **options))
    return [[cell.number_format for cell in row[1:]] for row in sheet.iter_rows(2)]


def test_where_the_rows_are_the_measures_each_has_its_own_format():
    rows = [
        ["Line", "Q1", "Q2"],
        ["Sales", 51200, "=B2*1.0231"],
        ["Costs", "=B2*0.41317", "=C2*0.41317"],
        ["Stamps", 70, 85],
        ["Profit", "=B2-B3-B4", "=C2-C3-C4"],
        ["Koko", "=B5/B2", "=C5/C2"],
        ["Per share", "=B5/9001", "=C5/9001"],
        ["Next", "=AVERAGE(B6:C6)", "=B8"],
    ]
    assert [row[1] for row in formats(rows)] == [
        "#,##0",
        "#,##0",
        "#,##0",
        "#,##0",
        "0.0%",
        "#,##0.00",
        "0.0%",
    ]


def test_a_row_of_margins_among_columns_of_amounts_and_like_columns_share_their_cents():
    rows = [
        ["Line", "Budget", "Actual", "Variance"],
        ["Goods", 4120, 4382.15, "=C2-B2"],
        ["Costs", 1710, 1840, "=C3-B3"],
        ["Profit", "=B2-B3", "=C2-C3", "=C4-B4"],
        ["Margin", "=B4/B2", "=C4/C2", "=C5-B5"],
    ]
    assert formats(rows) == [["#,##0.00"] * 3] * 3 + [["0.0%"] * 3]


def test_a_row_of_rates_under_columns_that_are_measures():
    rows = [
        ["Site", "Vans", "Sales"],
        ["North", 12, 480100],
        ["South", 19, 512700],
        ["East", 14, 498300],
        ["West", 16, 470900],
    ]
    rows += [["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"], ["North's part", "=B2/B6", "=C2/C6"]]
    assert formats(rows)[::5] == [["General", "#,##0"], ["0.0%", "0.0%"]]


def test_a_cell_that_repeats_a_percentage_is_one():
    sheet = load(
        design(make(A1=[["Tax rate:", 0.25], ["Gross:", "=400*(1+B1)"]], A6=[["Used:", "=B1"], ["Bays:", 2]]))
    )
    assert sheet["B6"].number_format == "0%"


def test_labelled_values_each_follow_their_label():
    rows = [
        ["Setting", "Value"],
        ["Start year", 2024],
        ["Tax rate", 0.25],
        ["Salary", 52500],
        ["EUR/GBP rate", 0.8574],
    ]
    assert formats(rows) == [["General"], ["#,##0.00"], ["#,##0"], ["#,##0.0000"]]


def test_a_code_in_the_middle_of_a_form_keeps_its_digits():
    rows = [
        ["Site:", "North", "Bays:", 4],
        ["Stock:", 5200, "Store code:", 1234],
        ["Sold:", 3100, "Left:", 2100],
    ]
    assert formats(rows)[0][::2] == ["#,##0", "General"]


def test_a_correlation_is_no_percentage_and_a_count_has_no_decimals():
    frame = pd.DataFrame({"units": [3.0, 9, 4, 12], "margin": [0.21, 0.33, 0.18, 0.47]})
    for summary, cell, expected in ((frame.corr(), "C2", "#,##0.00"), (frame.describe(), "B2", "General")):
        summary.to_excel(stream := io.BytesIO(), sheet_name="Data")
        assert load(design(stream))[cell].number_format == expected


def styled(cells, code, value):
    return lambda book, sheet: [
        sheet.write(cell, value, book.add_format({"num_format": code})) for cell in cells.split()
    ]


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ('"€"#,##0.00', 7.5, '"€"#,##0.00'),
        ('"€"#,##0', 7, "#,##0.0"),  # it would round the typed 12.5
        ("#,##0.0,", 7000, "#,##0.0"),  # it would scale it
        (";;;", 7, "#,##0.0"),  # it would hide it
        ("yyyy-mm-dd", 46023, "#,##0.0"),
    ],
)
def test_a_cell_takes_the_format_beside_it_if_that_shows_it_truly(code, value, expected):
    assert column_format("Koko", [12.5], styled("C3 C4", code, value)) == expected


@pytest.mark.parametrize(
    ("code", "formula", "expected"),
    [
        ('"€"#,##0.00', "=B#*3", "#,##0"),
        ('"€"#,##0.00', "=B#+7", '"€"#,##0.00'),
        ('"€"#,##0.00', "=B#/7", "#,##0.00"),
        ("yyyy-mm-dd", "=B#+30", "yyyy-mm-dd"),
        ("yyyy-mm-dd", "=B#-B2", "General"),
        ("yyyy-mm-dd", "=B#-45000", "General"),
    ],
)
def test_a_result_takes_the_format_of_what_it_is_calculated_from(code, formula, expected):
    def more(book, sheet):
        sheet.write_column("B2", [46023, 46054, 46082], book.add_format({"num_format": code}))

    assert column_format("Koko", down(formula), more) == expected


@pytest.mark.parametrize(("hour", "expected"), [(0, "yyyy-mm-dd"), (9, "YYYY-MM-DD HH:MM:SS")])
def test_an_exporters_time_goes_only_if_every_one_is_midnight(hour, expected):
    frame = pd.DataFrame({"Day": [dt.datetime(2026, 1, 1), dt.datetime(2026, 1, 2, hour)], "Units": [3, 4]})
    frame.to_excel(stream := io.BytesIO(), sheet_name="Data", index=False, engine="xlsxwriter")
    assert load(design(stream))["A2"].number_format == expected


@pytest.mark.parametrize("spoil", ["precision", "cell"])
def test_a_workbook_whose_results_depend_on_formats_gets_none(spoil):
    data = make(
        A1=[["Tree", "Sales"], ["Ash", 12500.5], ["Elm", 980]],
        **({"E9": '=CELL("format",B2)'} if spoil == "cell" else {}),
    )
    if spoil == "precision":
        data = patched(data, "<calcPr ", '<calcPr fullPrecision="0" ', "xl/workbook.xml")
    result = design(data)
    assert (
        load(result)["B2"].number_format == "General"
        and "left numbers unformatted" in result.report.sheets[0].summary[0]
    )


@pytest.mark.parametrize("options", [{"theme": "none"}, {"fit_only": True}])
def test_without_a_theme_no_format_is_added(options):
    assert column_format("Sales", [12500, 980], **options) == "General"


@pytest.mark.parametrize(
    ("negatives", "expected"), [("parentheses", "#,##0_);(#,##0)"), ("red", "#,##0;[Red]-#,##0")]
)
def test_the_house_style_says_how_negatives_show(negatives, expected, tmp_path):
    (tmp_path / "brand.toml").write_text(f'negatives = "{negatives}"')
    assert column_format("Sales", [125, -98], theme=tmp_path / "brand.toml") == expected


@given(
    st.lists(
        st.builds(
            lambda digits, places: digits / 10**places, st.integers(-(10**8), 10**8), st.integers(0, 8)
        ),
        min_size=3,
        max_size=6,
    ),
    st.sampled_from(["Sales", "Koko", "Rate", "Var %"]),
)
def test_no_typed_value_is_rounded_or_shown_as_zero(values, heading):
    rows = [["Tree", heading], *map(list, zip(NAMES, values, strict=False))]
    first = design(make(A1=rows))
    for (cell,) in load(first)[f"B2:B{len(rows)}"]:
        text = format_value(cell.value, cell.number_format)
        shown = float(text.replace(",", "").rstrip("%")) / (100 if "%" in text else 1)
        assert shown == pytest.approx(cell.value, rel=1e-12)
    assert design(first.workbook).workbook == first.workbook


@pytest.mark.parametrize("key", ["Price", "price", "C2:C5", "Data!C:C", "'Data'!C2"])
def test_a_chosen_format_overrules_the_guess_and_the_author(key):
    result = design(make(styled("C2", "0.000", 10), A1=FRUIT), formats={key: '0.0 "kg"'}, fit_only=True)
    assert [load(result)[cell].number_format for cell in ("B2", "C2")] == ["General", '0.0 "kg"']
    assert design(result.workbook, formats={key: '0.0 "kg"'}, fit_only=True).workbook == result.workbook


def test_a_chosen_format_may_name_a_row_and_one_that_names_nothing_is_reported(tmp_path, capsys):
    (tmp_path / "in.xlsx").write_bytes(make(A1=FRUIT))
    options = ["--format", "Pears=[>=10]0.0;0", "--format", "Q1=0%"]
    assert exit_status(tmp_path / "in.xlsx", tmp_path / "out.xlsx", *options) == 0
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [sheet[cell].number_format for cell in ("B3", "C3", "C2")] == ["[>=10]0.0;0"] * 2 + ["General"]
    assert "no heading, label or range is 'Q1'" in capsys.readouterr().out


@pytest.mark.parametrize(
    "code", ["0 kg", '0.0"', "[Pink]0", "0;0;0;@;0", "0 days", "@;0", "0@", "", "0\n", "0" * 256]
)
def test_a_code_that_excel_would_reject_is_refused(code):
    with pytest.raises(UsageError, match="is not an Excel number format"):
        design(make(A1=FRUIT), formats={"Price": code})


@pytest.mark.parametrize(
    "code",
    [
        "[$€-407]#,##0.00;[Red]-0",
        "[h]:mm:ss.00",
        "d mmm yyyy h:mm AM/PM",
        "0.00E+00",
        "# ?/?",
        "General_)",
        "@",
    ],
)
def test_a_code_that_excel_knows_is_accepted(code):
    assert load(design(make(A1=FRUIT), formats={"Price": code}))["C2"].number_format == code


def test_a_spilled_price_keeps_its_three_decimals():
    prices = [1173.555, 1180.25, 1169.1, 1171.42, 1175.3, 1177.8]
    data = make(A1=[["Tree", "Price"], *map(list, zip(NAMES, prices, strict=True))])
    data = patched(data, "<v>1173.555</v>", '<f ca="1"/><v>1173.555</v>')
    assert load(design(data))["B2"].number_format == "#,##0.000"


def test_the_typed_decimals_of_trillions_are_not_taken_for_noise():
    assert column_format("Energy", [8189147173063.189, 2837044297264.0, 2370035875705.5]) == "#,##0.00"


def test_long_keys_with_no_heading_get_no_separators():
    rows = [[7355554, 150.53], [7365774, 155.87], [7355554, -338.63], [73792555, 111.87]]
    assert "," not in load(design(make(A1=rows)))["A2"].number_format


def test_a_total_merged_across_price_and_quantity_takes_no_currency():
    def more(book, sheet):
        styled("B2 B3 B4", "$0.00", 2.8)(book, sheet)
        sheet.merge_range("B5:C5", "", book.add_format())
        sheet.write_formula("B5", "=SUM(C2:C4)", None, 678.56)

    rows = [
        ["Tree", "Price", "Quantity"],
        ["Ash", 0, 71.42],
        ["Elm", 0, 178.57],
        ["Fir", 0, 428.57],
        ["Total"],
    ]
    assert "$" not in load(design(make(more, A1=rows)))["B5"].number_format


def test_a_label_with_a_colon_does_not_make_a_year_of_its_first_amount():
    rows = [["Item", 2024, 2025, 2026], ["Sales:", 12739, 12835, 14562], ["Wear:", 1915, 2410, 1774]]
    assert load(design(make(A1=rows)))["B3"].number_format == "#,##0"


def test_a_number_among_lists_of_codes_is_a_code():
    assert column_format("Prog", [4014, "4010|4012|4015..4018", "1079..1081"]) == "General"
