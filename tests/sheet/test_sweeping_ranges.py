"""Rules over a whole sheet, and references to whole columns, hold no more than they must."""

import re

import pytest
from books import FRUIT, component, load, make, mess, offset, patched, went, xml

from sheetdesigner import design
from sheetdesigner.xlsx.address import Area


def under_a_rule(cells, **rule):
    return mess(lambda book, sheet: sheet.conditional_format(cells, {"format": book.add_format(), **rule}))


@pytest.mark.parametrize("cells", ["A1:N23", "A1:Z100", "A1:Z1048576"])
@pytest.mark.parametrize(
    "rule",
    [
        {"type": "cell", "criteria": "<", "value": 0},
        {"type": "text", "criteria": "containing", "value": "Fig"},
        {"type": "3_color_scale"},
    ],
    ids=lambda rule: rule["type"],
)
def test_tables_move_about_under_a_rule_that_covers_the_sheet(cells, rule):
    data = under_a_rule(cells, **rule)
    result = design(data)
    assert (0, 0) != offset(result, "F8") != offset(result, "M20")
    targets = [Area.parse(each.target) for each in result.report.sheets[0].components]
    before, after = (
        re.findall("<conditionalF.*</conditionalFormatting>", xml(each)) for each in (data, result)
    )
    assert all(map(Area.parse(cells).holds, targets)) and before == after != []


@pytest.mark.parametrize(
    ("cells", "criteria"),
    [("A1:Z100", "=B1>0"), ("A1:Z100", '=$A1="x"'), ("A1:Z21", "=A1<0"), ("B2:Z99", "=B2<0")],
)
def test_any_other_rule_over_several_tables_holds_them_together_and_the_report_says_so(cells, criteria):
    result = design(under_a_rule(cells, type="formula", criteria=criteria))
    assert offset(result, "F8") == offset(result, "M20")
    assert "a rule spans its tables" in result.report.sheets[0].reason


@pytest.mark.parametrize(
    ("cells", "kind"), [("F8:H12", "duplicate"), ("F1:H1048576", "duplicate"), ("F8:H12", "blanks")]
)
def test_a_rule_on_the_only_table_goes_with_it_into_the_corner(cells, kind):
    def more(book, sheet):
        sheet.conditional_format(cells, {"type": kind, "format": book.add_format()})

    result = design(make(more, F8=FRUIT), rearrange=True)
    assert went(result, "F8") == "A1" and re.search('sqref="A1:C', xml(result))


@pytest.mark.parametrize("formula", ["=SUM(Data!G:G)", '=SUMIF(Data!F:F,"Figs",Data!H:H)'])
def test_a_table_slides_up_the_whole_columns_that_a_formula_adds_up(formula):
    result = design(mess(lambda book, _: book.add_worksheet("Other").write("A1", formula)))
    down, across = offset(result, "F8")
    moved = re.sub(r"(?<=[!:])[F-H]", lambda letter: chr(ord(letter[0]) + across), formula)
    assert down < 0 and load(result, "Other")["A1"].value == moved


@pytest.mark.parametrize(
    "formula",
    [
        "=SUMIF(Data!F:F,1,Data!N1)",
        "=SUMIF(Data!M1:M99,1,Data!F:F)",
        "=SUMIF(Data!F:F,1,INDEX(Data!M:N,0,2))",
        "=SUMIF(Data!F:F,1,Other!C:C)",
        "{=MAX(IF(Other!C:C>0,Data!G:G))}",
    ],
)
def test_a_whole_column_keeps_its_rows_if_they_are_matched_with_any_that_would_not_slide(formula):
    result = design(mess(lambda book, _: book.add_worksheet("Other").write("A1", formula)))
    assert offset(result, "F8")[0] == 0 and "whole column" in component(result, "F8").pinned


def test_a_filter_on_whole_columns_keeps_its_header_in_the_first_row():
    data = make(lambda _, sheet: sheet.autofilter("F1:H1048576"), F1=FRUIT, M20=FRUIT, R9="Stock report")
    data = patched(data, "<definedNames>.*</definedNames>", "", "xl/workbook.xml")
    assert offset(design(data, rearrange=True), "F1")[0] == 0
