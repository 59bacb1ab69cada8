"""Number formats that depend on more than one column's heading and values."""

import pytest
from books import load, make, put

from sheetdesigner import design

DOLLARS = '"$"#,##0'
YEARS = ["Line", 2024, 2025, 2026]


def formats(rows, cells, more=None):
    sheet = load(design(make(more, A1=rows)))
    return [sheet[cell].number_format for cell in cells.split()]


def formatted(code, **blocks):
    def more(book, sheet):
        for corner, rows in blocks.items():
            put(sheet, corner, rows, book.add_format({"num_format": code}))

    return more


def test_a_group_whose_name_ends_in_digits_does_not_hide_a_percent_sign():
    rows = [
        [None, "Depot 66", "Depot 66"],
        ["Line", "Cost", "% age"],
        ["Rent", 900, 0.22 / 7],
        ["Fuel", 700, 0.46 / 7],
    ]
    assert formats(rows, "C3") == ["0.0%"]


def test_columns_that_add_up_to_one_in_every_row_are_shares():
    rows = [
        ["Plan", "Ash", "Elm", "Oak", "Koko"],
        ["Safe", 0.2, 0.05, 0.75, 2.3],
        ["Bold", 0.45, 0.25, 0.3, 4.6],
    ]
    assert formats(rows, "B2 D2 E2") == ["0%", "0%", "#,##0.0"]


@pytest.mark.parametrize(("base", "code"), [("Net sales", "0%"), ("Units", "#,##0.00")])
def test_a_factor_of_sales_is_a_rate_while_one_of_a_count_may_be_a_price(base, code):
    products = [f"={column}2*{column}3" for column in "BCD"]
    rows = [YEARS, [base, 9000, 9500, 9900], ["Commission", 0.04, 0.03, 0.03], ["Paid out", *products]]
    assert formats(rows, "B3") == [code]


def test_numbered_paragraphs_keep_their_numbers():
    rows = [[number, f"Table about topic {number}"] for number in (1.1, 1.2, 1.3, 1.4, 1.11)]
    assert formats(rows, "A2") == ["General"]


def test_a_long_number_beside_the_name_of_a_code_gets_no_separators():
    rows = [["Field", "Amount"], ["SSN", 123456789], ["Salary", 52000], ["Phone", 1200], ["Bonus", 4100]]
    assert formats(rows, "B2 B3") == ["0", "#,##0"]


def test_whole_numbers_among_lettered_codes_are_codes():
    rows = [["Tree", "Koko"], *zip("ABCDEF", ["TYE45", 48200, 9300, "TYE46", 120500, 77000], strict=True)]
    assert formats(rows, "B3") == ["General"]


def test_a_row_of_days_stays_whole_among_amounts_with_cents():
    rows = [
        YEARS,
        ["Days worked", 220, 221, 219],
        ["Pay", 410.5, 420.25, 433.75],
        ["Bonus pay", 120, 130, 140],
    ]
    assert formats(rows, "B2 B4") == ["General", "#,##0.00"]


def test_a_small_whole_amount_shares_the_decimals_of_its_statement():
    rows = [YEARS, ["Sales", 1000.5, 1100, 1200], ["Costs", 600.5, 700, 775], ["Interest income", 5, 6, 7]]
    assert formats(rows, "B4") == ["#,##0.0"]


def test_the_decimals_of_small_rows_do_not_pass_to_large_ones():
    large = [[name, 15_000, 15_500, 16_000] for name in ("Rent", "Plant", "Wages")]
    rows = [YEARS, *large, ["Stock held", 136.5, 140, 150], ["Owed for", 118.5, 120, 130]]
    assert formats(rows, "B2") == ["#,##0"]


def test_a_column_among_the_labels_does_not_follow_the_rows():
    rows = [
        ["Client", "Visits", "Approved", 2025, 2026],
        *([name, 6, "Yes", 50_317.25, 58_122.5] for name in ("Ash", "Elm", "Oak")),
    ]
    assert formats(rows, "B2 D2") == ["General", "#,##0.00"]


def test_the_columns_of_a_matrix_show_the_same_decimals():
    names, pairs = (
        ["ash", "elm", "oak"],
        [[1, 0.10441, -0.03336], [0.10441, 1, -0.01857], [-0.03336, -0.01857, 1]],
    )
    rows = [[None, *names], *([name, *row] for name, row in zip(names, pairs, strict=True))]
    assert len(set(formats(rows, "B2 C2 D2"))) == 1


def test_one_date_in_a_column_makes_no_dates_of_its_results():
    rows = [["Koko"], *([f"={n}000+1"] for n in (43, 44, 45))]
    assert formats(rows, "A2", formatted("d-mmm-yy", A5=[[46_000]])) == ["#,##0"]


def test_one_typed_fraction_does_not_keep_the_rest_from_their_neighbours_format():
    rows = [["Asset", "Cost"], ["Van", 100_600], ["Saw", 2265], ["Desk", 310.55]]
    more = formatted("0", A5=[["Shed", 420_000], ["Hall", 236_800], ["Mill", 402_600]])
    assert formats(rows, "B2 B3 B4", more) == ["0", "0", "#,##0.00"]


def test_a_typed_value_takes_the_currency_of_its_column_only_if_that_is_named_as_money():
    more = formatted(DOLLARS, A4=[["Pumps", 900], ["Pipes", 1200], ["Total", "=SUM(B2:B5)"]])
    found = [
        formats([["Line", heading], ["Plant", 1880], ["Loads", 3]], "B2", more)
        for heading in ("Cost", "Koko")
    ]
    assert found == [[DOLLARS], ["#,##0"]]


def test_a_percent_format_does_not_pass_to_more_than_the_whole():
    rows = [["Line", "Koko"], ["Ash", 0.9], ["Elm", 2]]
    assert formats(rows, "B2 B3", formatted("0%", A4=[["Oak", 0.85], ["Yew", 0.8]])) != ["0%", "0%"]


def test_a_value_that_is_capitalised_at_a_rate_is_no_share():
    rows = [["Line", "Margin", "Koko"], *([name, 0.5, f"={n}/10*A9/B{n}"] for n, name in enumerate("ABC", 2))]
    assert "%" not in formats([*rows, [], [], [], [], [0.7]], "C2")[0]


def test_a_result_that_cannot_be_worked_out_gets_no_format():
    rows = [["Line", "Sales"], *([name, "=NO.SUCH.FUNCTION(1)"] for name in "ABC")]
    assert formats(rows, "B2") == ["General"]


def test_a_statement_of_zeros_stays_in_general():
    assert formats([YEARS, ["Rent", 0, 0, 0], ["Fuel", 0, 0, 0]], "B2") == ["General"]


def test_a_year_among_small_figures_gets_no_separator():
    rows = [["Line", "Koko"], ["Ash", 12.5], ["Elm", 2019], ["Oak", 7.25], ["Yew", 3.5]]
    assert formats(rows, "B2 B3") == ["#,##0.00", "General"]


def test_references_to_notes_get_no_decimals():
    rows = [
        ["Line", "Note", 2025, 2026],
        ["Sales", 3, 1000.5, 1100.5],
        ["Costs", 4, 600.5, 700.5],
        ["Tax", None, 310.5, 320.5],
    ]
    assert formats(rows, "B2") == ["General"]


def test_a_rare_third_decimal_shows_only_where_it_is():
    rows = [["Line", "Amount"], ["Odd", 125.555], *([f"Item {n}", 500.5 + 90 * n] for n in range(12))]
    assert formats(rows, "B2 B3") == ["#,##0.000", "#,##0.00"]


def test_the_percentages_of_a_table_all_show_a_decimal_if_one_does():
    rows = [["Figure", "Value"], ["Sales", 66_000], ["Gross", 36_300], ["Net", 27_900]]
    rows += [["Gross margin", "=B3/B2"], ["Net margin", "=B4/B2"]]
    assert formats(rows, "B5 B6") == ["0.0%", "0.0%"]


def test_long_numbers_without_a_heading_beside_amounts_are_references():
    rows = [
        [0.5 + n, reference, 10_069.25]
        for n, reference in enumerate((313129109, 29854835, 2983152948, 183148))
    ]
    assert formats(rows, "B1 C1") == ["0", "#,##0.00"]


def test_a_huge_value_shows_the_decimals_that_a_spreadsheet_keeps():
    rows = [["Line", "Amount"], ["Ash", 280706013300.0501], ["Elm", 242376505204.25]]
    assert formats(rows, "B2") == ["#,##0.00"]
