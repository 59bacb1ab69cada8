import pytest
from books import FRUIT
from reading import roles, table

HEAD = ["Line", "Plan", "Actual"]
ITEMS = [["Rent", 1210, 1190], ["Power", 347, 391], ["Water", 128, 133]]  # rows 6 to 8, under a header


def across(label, formula):
    return [label, formula.replace("#", "C"), formula.replace("#", "D")]


@pytest.mark.parametrize(
    ("last", "role"),
    [
        (across("Koko", "=SUM(#6:#8)"), "total"),
        (across(None, "=#6+#7+#8"), "total"),
        (across("Koko", "=IFERROR(ROUND(SUBTOTAL(9,#6:#8),0),0)"), "total"),
        (across("Koko", "=AVERAGE(#6:#8)"), "total"),
        (across("Koko", "=#6-#7"), "total"),
        (["Koko", 1685, 1714], "total"),
        (["Koko", 219, 258], "total"),  # the difference of the two rows above
        *(
            (([word, 7, 9]), "total")
            for word in ("Total", "Gesamtkosten", "Sous-total", "Итого", "合  计", "합계")
        ),
        (["Total costs", 7, 9], "total"),
        (["Koko", 7, 9], None),
        (["Total cost per head", 7, 9], None),
        (across("Koko", "=#6*#7"), None),
        (across("Koko", "=#8"), None),
        (across("Check", "=#6-#7"), None),
    ],
)
def test_a_total_is_told_by_its_formula_its_values_or_its_name(last, role):
    assert roles([HEAD, *ITEMS, last]).get(last[0]) == role


def test_small_numbers_that_add_up_by_chance_are_no_total():
    assert roles([HEAD, ["A", 1, 2], ["B", 2, 2], ["C", 3, 4]]) == {}


def test_a_formula_that_is_filled_down_is_no_total():
    rows = [HEAD, *ITEMS, *(across(f"Day {row}", f"=SUM(#{row - 3}:#{row - 1})") for row in (9, 10, 11))]
    assert roles(rows) == {}


def test_a_record_that_is_named_like_a_total_is_a_record():
    firms = [[name, "Leeds", "Tools", 40 + n] for n, name in enumerate(["Acme", "Total Tools", "Zenith"])]
    assert roles([["Firm", "Town", "Trade", "Heads"], *firms]) == {}


def test_a_list_of_totals_has_none():
    assert roles([HEAD, *([f"Total {name}", plan, actual] for name, plan, actual in ITEMS * 2)]) == {}


def test_a_statement_has_its_ladder():
    rows = [
        HEAD,
        ["Income"],
        ["Goods", 900, 950],
        ["Fees", 300, 280],
        across("Turnover", "=SUM(#7:#8)"),
        [],
        ["Costs"],
        *ITEMS,
        across("Spent", "=SUM(#12:#14)"),
        across("Left", "=#9-#15"),
        across("Margin", "=#16/#9"),
    ]
    assert roles(rows) == {
        "Income": "section",
        "Turnover": "subtotal",
        "Costs": "section",
        "Spent": "subtotal",
        "Left": "total",
    }
    assert not table(rows).is_list


def test_typed_subtotals_add_up_to_a_typed_total():
    rows = [
        HEAD,
        *ITEMS,
        ["North", 1685, 1714],
        ["Fuel", 411, 409],
        ["Tyres", 213, 227],
        ["South", 624, 636],
        ["All", 2309, 2350],
    ]
    assert roles(rows) == {"North": "subtotal", "South": "subtotal", "All": "total"}


def test_a_sum_over_its_items_is_a_subtotal():
    rows = [HEAD, across("Site", "=SUM(#7:#9)"), *ITEMS, across("Fleet", "=SUM(#11:#13)"), *ITEMS]
    assert set(roles(rows)) == {"Site", "Fleet"}


def test_a_step_of_working_is_no_total_but_a_named_result_is():
    def role(label):
        return roles([HEAD, *ITEMS, across(label, "=#6-#7"), ["Heads", 4, 5]]).get(label)

    assert (role("Koko"), role("Net income")) == (None, "total")


def test_a_result_without_a_sum_is_told_by_its_name_in_a_statement():
    rows = [HEAD, *ITEMS, across("Spent", "=SUM(#6:#8)"), ["Heads", 4, 5], across("Net income", "=#9*0.8")]
    assert roles(rows)["Net income"] == "total"


@pytest.mark.parametrize(
    ("label", "role"),
    [("Fleet:", "section"), ("FLEET COSTS", "section"), ("Fleet", None), ("Fleet " * 20, "note")],
)
def test_a_bare_label_among_items_is_a_section_only_if_it_is_set_like_one(label, role):
    assert roles([HEAD, *ITEMS, [label], ["Fuel", 4, 9], ["Tyres", 6, 2]]).get(label) == role


def test_a_label_over_indented_items_is_a_section():
    assert roles([HEAD, *ITEMS, ["Fleet"], ["  Fuel", 4, 9], ["  Tyres", 6, 2]]) == {"Fleet": "section"}


def test_a_table_that_opens_with_a_section_has_more():
    assert set(roles([HEAD, ["Site"], *ITEMS, ["Fleet"], ["Fuel", 4, 9]])) == {"Site", "Fleet"}


def test_items_that_nobody_filled_in_are_no_sections():
    assert roles([HEAD, ["Tea"], ["Milk"], ["Sugar"], *ITEMS]) == {}


def test_a_total_is_found_in_the_middle_of_a_long_list():
    rows = [
        ["Fruit", "Site", "Boxes"],
        *[["Figs", "North", 7]] * 300,
        ["Koko", None, "=SUM(D6:D305)"],
        *[["Figs", "South", 9]] * 300,
    ]
    assert set(roles(rows)) == {"Koko"}


def test_only_unbroken_records_under_a_header_are_a_list():
    assert table(FRUIT).is_list
    assert not table([*FRUIT[:3], [], *FRUIT[3:]]).is_list
    summary = [
        ["Fruit", "Boxes", "Rows", "Top"],
        *([name, "=SUMIF(K:K,B6,L:L)", "=COUNT(L:L)", "=MAX(L:L)"] for name in ("Figs", "Pears")),
    ]
    assert not table(summary, K1=FRUIT).is_list


def test_a_named_total_is_found_in_the_middle_of_a_long_list():
    rows = [
        ["Site", "Boxes", "Price"],
        *[["North", 7, 3]] * 300,
        ["North total", 2100, 900],
        *[["South", 9, 3]] * 300,
    ]
    assert set(roles(rows)) == {"North total"}


def test_a_header_that_comes_again_in_a_list_of_texts_is_one():
    head, people = ["Name", "Team", "Town"], [["Ada", "Stores", "Leeds"], ["Bo", "Sales", "York"]]
    assert roles([head, *people, head, *people]) == {"Name": "header"}


def test_a_label_that_is_merged_across_the_table_is_a_section():
    def more(book, sheet):
        sheet.merge_range("B9:D9", "Fleet", book.add_format())

    assert roles([HEAD, *ITEMS, ["Fleet"], ["Fuel", 4, 9]], more) == {"Fleet": "section"}


def test_the_only_record_under_a_header_is_no_total():
    assert roles([[2024, 2025, 2026], [f"=SUM({column}20:{column}24)" for column in "BCD"]]) == {}


def test_a_typed_difference_is_no_total_for_a_word_in_its_description():
    rows = [
        ["Line", "Series", "2025", "2026"],
        ["Imports", "Gas: all net imports", 2670.55, 3649.87],
        ["Pipeline", "Gas: net by pipeline", 421.03, 546.26],
        ["Shipped", "Gas: net by ship", 2249.52, 3103.61],
        ["Stored", "Gas: held", 31.28, 28.72],
    ]
    assert roles(rows) == {}


def test_typed_statistics_that_add_up_are_no_totals():
    assert roles([["Measure", "Value"], ["Range", 1523.75], ["Minimum", 412.5], ["Maximum", 1936.25]]) == {}


def test_a_form_of_alternating_labels_and_values_repeats_no_header():
    rows = [["Asset", 1, "Bought", 2], ["Kind", "Lathe", "Shop", 3], ["Cost", 900, "Life", 5]]
    assert roles([["Item", "First", "Other", "Second"], *rows]) == {}


def test_the_items_of_one_column_are_no_sections():
    assert roles([["Name"], ["ASHBY:"], [3], [4], [5]]) == {}


def test_many_rows_of_different_sizes_are_records_and_not_measures():
    rows = [["Depot", "Ordered", "Sent"], *([f"Depot {n}", 3 ** (n % 9), 3 ** (n % 9)] for n in range(30))]
    assert table(rows).is_list and not table(rows[:9]).is_list


@pytest.mark.parametrize(("label", "role"), [("Net profit", "total"), ("Other", None)])
def test_one_sum_among_typed_figures_needs_the_name_of_a_result(label, role):
    rows = [["Line", "A", "B", "C"], ["Rent", 41, 17, 5], ["Fuel", 12, 19, 6], ["Tax", 7, 23, 8]]
    found = roles([*rows, [label, "=SUM(C6:C8)", 2, 3], ["Memo", 1, 4, 4]])
    assert found.get(label) == role


def test_like_totals_of_groups_are_all_subtotals():
    rows = [HEAD]
    for group, top in enumerate((6, 10, 14)):
        rows += [
            *([f"Item {n}", n, 2 * n] for n in (1, 5, 9)),
            [f"Group {group}", *(f"=SUM({c}{top}:{c}{top + 2})" for c in "CD")],
        ]
    assert set(roles(rows).values()) == {"subtotal"}


def test_a_word_among_the_figures_is_no_section():
    rows = [
        [*HEAD, "Rest"],
        ["Rent", 41, 17, 5],
        [],
        [None, None, None, "Later:"],
        ["Fuel", 12, 19, 6],
        ["Tax", 7, 2, 8],
    ]
    assert roles(rows) == {}


@pytest.mark.parametrize("label", ["Total %", "Net margin"])
def test_a_rate_is_no_total_by_its_name_alone(label):
    rows = [
        HEAD,
        ["Rent", 41, 17],
        ["Fuel", 12, 19],
        ["Tax", 3, 4],
        ["Spent", "=SUM(C6:C8)", "=SUM(D6:D8)"],
        [label, 0.3, 0.4],
    ]
    assert label not in roles(rows)


@pytest.mark.parametrize(
    ("heading", "values"),
    [("Code", [71, 12, 55, 9]), ("Koko", [1998, 2015, 2003, 2024]), ("Koko", [1, None, None, None])],
)
def test_a_code_a_year_or_a_sections_number_may_lead_the_labels(heading, values):
    rows = [[heading, *FRUIT[0]], *([value, *row] for value, row in zip(values, FRUIT[1:], strict=True))]
    if values[1] is None:
        rows += [[None, *row] for row in FRUIT[1:]] + [[7, *FRUIT[1]]]
    assert table(rows).label_columns == 2


def test_bare_rows_are_no_sections_where_most_rows_are_bare():
    rows = [HEAD, *([f"Name {n}"] for n in range(6)), ["ALL OF THEM"], ["Ada", 4, 7], ["Bo", 5, 9]]
    assert roles(rows) == {}
