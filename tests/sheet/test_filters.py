"""A list gets filter buttons only if a sort changes no result. LibreOffice sorts each one to show that."""

import re

import openpyxl
import pytest
from books import load, make, put, xml

from sheetdesigner import design

COUNT = 30
LAST = COUNT + 1
RECORDS = [
    ["Crate", "Port", "Weight", "Fee"],
    *(
        [f"Crate {n}", ("Oban", "Wick", "Leith")[n % 3], (n * 37 + 50) % 101 + 3, n % 7 + 1]
        for n in range(COUNT)
    ),
]
CRATES, PORTS, WEIGHTS, FEES = (f"Data!${letter}$2:${letter}${LAST}" for letter in "ABCD")

# `{n}` is the formula's own row.
SAFE_INSIDE = [
    "=C{n}*D{n}",
    "=SUM(C{n}:D{n})*Other!$B$1",
    f"=C{{n}}/SUM($C$2:$C${LAST})",
    "=SUMIFS(C:C,B:B,B{n})",
    f"=RANK(C{{n}},$C$2:$C${LAST})",
    "=VLOOKUP(D{n},Other!$B$1:$B$40,1,TRUE)*Rate",
]
UNSAFE_INSIDE = [
    "=SUM($C$2:C{n})",
    "=C{n}-$C$2",
    "=ROW()",
    "=Other!$B$1:$B$40*2",
    '=IFERROR(C{n}-OFFSET(C{n},-1,0),"")',
    '=INDIRECT("C"&MAX(2,ROW()-1))',
    f"=VLOOKUP(B{{n}},$B$2:$C${LAST},2,0)",
]
SAFE_OUTSIDE = [
    f"=SUM({WEIGHTS})+MAX(Data!D:D)",
    f'=SUMIF({PORTS},"Wick",{WEIGHTS})',
    f'=SUMPRODUCT(({PORTS}="Oban")*{WEIGHTS}*{FEES}*B1)',
    f'{{=MAX(IF({PORTS}="Oban",{WEIGHTS}))}}',
    '=VLOOKUP("Crate 7",Data!A:D,3,FALSE)',
    f'=INDEX({WEIGHTS},MATCH("Crate 7",{CRATES},0))',
    "=AVERAGE(Weights)&Data!C1",
]
UNSAFE_OUTSIDE = [
    "=Data!C9",
    "=SUM(Data!C2:C13)",
    f"=SUMPRODUCT({WEIGHTS},B2:B{LAST})",
    f"=SUMPRODUCT({WEIGHTS}*ROW(B2:B{LAST}))",
    f'=SUMIF({PORTS},"Wick",Data!C1:C{LAST})',
    f"=NPV(0.1,{WEIGHTS})",
    f'=MATCH("Crate 7",{CRATES},0)',
    f'=INDEX({WEIGHTS},MATCH("Leith",{PORTS},0))',
    "=INDEX(Weights,5)",
    "=OFFSET(Data!C1,5,0)",
    "=SUM(Data!C1:INDEX(Data!C:C,9))",
    '=INDIRECT("Data!C"&B1+4)',
]


def workbook(inside=None, outside=None, more=None, records=RECORDS):
    def fill(book, sheet):
        other = book.add_worksheet("Other")
        other.write_column("B1", range(1, 41))
        book.define_name("Rate", "=Other!$B$2")
        book.define_name("Weights", f"={WEIGHTS}")
        if inside:
            put(sheet, "E1", [["Result"], *([inside.format(n=n)] for n in range(2, LAST + 1))])
        if outside:
            other.write("D50", outside)
        if more:
            more(book, sheet)

    return make(fill, A1=records)


def has_filter(data):
    return load(design(data)).auto_filter.ref is not None


def results(path):
    book = openpyxl.load_workbook(path, data_only=True)
    return {row[0]: row[1:] for row in book["Data"].values}, book["Other"]["D50"].value


CASES = [
    *((each, None, each in SAFE_INSIDE) for each in SAFE_INSIDE + UNSAFE_INSIDE),
    *((None, each, each in SAFE_OUTSIDE) for each in SAFE_OUTSIDE + UNSAFE_OUTSIDE),
]


@pytest.mark.parametrize(("inside", "outside", "is_safe"), CASES)
def test_a_list_gets_a_filter_only_if_its_formulas_and_readers_are_safe(inside, outside, is_safe):
    assert has_filter(workbook(inside, outside)) == is_safe


@pytest.mark.parametrize(("inside", "outside", "is_safe"), CASES)
def test_a_sort_changes_results_just_where_there_is_no_filter(inside, outside, is_safe, office, tmp_path):
    paths = tmp_path / "before.xlsx", tmp_path / "after.xlsx"
    steps = [["calculate"], ["save", paths[0].as_uri()], ["sort", "Crate", 2], ["save", paths[1].as_uri()]]
    office(design(workbook(inside, outside)).workbook, steps)
    before, after = map(results, paths)
    assert list(before[0]) != list(after[0])
    assert (before == after) == is_safe


@pytest.mark.parametrize("row", [3, 700, 1499, 1501])
def test_one_formula_that_reads_another_row_is_found_anywhere(row):
    records = [RECORDS[0], *([f"Crate {n}", "Oban", n, f"=C{n}*2"] for n in range(2, 1502))]
    assert has_filter(make(A1=records))
    records[row - 1][3] = f"=C{row - 1}*2"
    assert not has_filter(make(A1=records))


def changed(column, value_of):
    return [
        RECORDS[0],
        *([*row[:column], value_of(n, row[column]), *row[column + 1 :]] for n, row in enumerate(RECORDS[1:])),
    ]


def chart_elsewhere(book, sheet):
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": f"={WEIGHTS}"})
    book.get_worksheet_by_name("Other").insert_chart("F2", chart)


def whitened(book, sheet):
    white = book.add_format({"font_color": "white"})
    sheet.conditional_format("C5:C8", {"type": "cell", "criteria": ">", "value": 0, "format": white})


def low_rows(book, sheet):
    sheet.write("B9", "A port that is a long way off, and whose name takes a long while to say " * 2)
    for row in range(1, LAST):
        sheet.set_row(row, 18)


@pytest.mark.parametrize(
    "given",
    [
        {"more": lambda _, sheet: sheet.set_row(6, None, None, {"hidden": True})},
        {"more": lambda _, sheet: sheet.set_row(6, 3)},
        {"more": lambda _, sheet: sheet.set_row(6, None, None, {"level": 1})},
        {"more": chart_elsewhere},
        {"more": whitened},
        {"more": low_rows},
        {"outside": f"=SUBTOTAL(9,{WEIGHTS})"},
        {"inside": "=Data!C{n}*2"},
        {"inside": "=C{n}*Other!B{n}"},
        {"records": [*RECORDS, ["To pay", None, f'=IF(C2="","",SUM(C2:C{LAST})*1.1)']]},
        {"records": changed(0, lambda n, value: None if n % 5 else value)},
        {"records": changed(1, lambda n, value: None if n % 5 else value)},
        {"records": changed(1, lambda n, value: '"' if n == 20 else value)},
        {"records": changed(0, lambda n, value: "   " * (n % 5 > 0) + value)},
    ],
    ids="hidden low outline chart rule heights subtotal prefix twin total first second ditto indent".split(),
)
def test_a_list_whose_order_or_rows_matter_gets_no_filter(given):
    assert not has_filter(workbook(**given))


def test_a_list_with_a_few_missing_values_gets_a_filter():
    assert has_filter(workbook(records=changed(1, lambda n, value: None if n % 9 == 4 else value)))


def test_every_row_of_a_filtered_list_that_wraps_can_grow():
    remark = "It came ashore with a broken lid and was packed again before it went on by road. " * 3
    result = design(make(A1=changed(1, lambda n, value: remark if n == 20 else value)))
    assert load(result).auto_filter.ref and load(result)["B22"].alignment.wrap_text
    assert not any("customHeight" in row for row in re.findall("<row [^>]*>", xml(result))[1:])


def test_nothing_is_frozen_in_the_page_layout_view():
    assert load(design(make(lambda _, sheet: sheet.set_page_view(), A1=RECORDS))).freeze_panes is None


@pytest.mark.parametrize(("frozen", "extended"), [("A2", "A4"), ("B2", "B4"), ("B1", "B1"), ("A6", "A6")])
def test_a_freeze_on_the_title_alone_is_extended_to_the_header(frozen, extended):
    result = design(make(lambda _, sheet: sheet.freeze_panes(frozen), A1="Crates landed in May", A3=RECORDS))
    assert load(result).freeze_panes == extended
    assert design(result.workbook).plans[0].frozen is None
