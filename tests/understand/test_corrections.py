"""Corrections bind the reader, and the rest is read around them. What it doubts stays plain and is listed."""

import pytest
from books import FRUIT, STAFF, load, make
from cases import CASES, read_cases, workbook_of

from sheetdesigner import design
from sheetdesigner.sheet.corrections import Corrections
from sheetdesigner.xlsx.address import Area


def corrected(source, **roles):
    recipe = {"sheets": {"Data": {role: ranges.split() for role, ranges in roles.items()}}}
    result = design(source, fit_only=True, recipe=recipe)
    return {each.source: each for each in result.report.sheets[0].components}


def rows_of(block):
    return {each.row: each.role for each in block.table.rows}


def test_a_header_can_be_taken_away_and_given():
    assert corrected(make(A1=FRUIT), data="A1")["A1:C5"].table.header_rows == 0
    assert corrected(make(A1=FRUIT), header="A1:C2")["A1:C5"].table.header_rows == 2
    assert corrected(make(A1=FRUIT[1:]), header="A1:C1")["A1:C4"].table.header_rows == 1


def test_one_cell_names_its_row_and_the_other_rows_are_still_read():
    data = make(A1=[*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]])
    block = corrected(data, section="A3")["A1:C6"]
    assert (block.table.header_rows, rows_of(block)) == (1, {3: "section", 6: "total"})
    assert rows_of(corrected(data, data="A6")["A1:C6"]) == {}
    assert rows_of(corrected(data, data="A1:C6", total="A5")["A1:C6"]) == {5: "total"}


def test_a_table_can_be_parted_and_joined():
    assert list(corrected(make(A1=FRUIT), table="A1:C3")) == ["A1:C3", "A4:C5"]
    assert list(corrected(make(A1=FRUIT, F9=STAFF), table="A1:G12")) == ["A1:G12"]


def test_a_total_stays_with_the_table_above_it():
    found = corrected(make(A1=FRUIT, A12=[["Everything", 29]]), total="A12:B12")
    assert rows_of(found["A1:C12"]) == {12: "total"}


@pytest.mark.parametrize(
    ("role", "purpose"), [("title", "title"), ("caption", "caption"), ("text", "note"), ("leave", "blank")]
)
def test_a_line_becomes_what_it_is_said_to_be(role, purpose):
    found = corrected(make(A1="Stock report", A3=FRUIT, A10="Kept cold"), **{role: "A10"})
    assert found["A10:A10"].purpose == purpose
    assert found["A1:A1"].purpose == ("caption" if role == "title" else "title")


def test_a_title_that_is_said_to_be_data_is_none():
    assert corrected(make(A1="Stock report", A3=FRUIT), data="A1")["A1:A1"].purpose not in (
        "title",
        "caption",
    )


def test_a_form_has_no_header():
    block = corrected(make(A1=STAFF), form="A1:B4")["A1:B4"]
    assert (block.purpose, block.table.header_rows) == ("facts", 0)


def test_blocks_that_no_straight_cut_parts_are_still_kept():
    pinwheel = "A1:B1 C1:C2 B3:C3 A2:A3"
    found = corrected(make(A1=[[1, 2, 3], [4, 5, 6], [7, 8, 9]]), table=pinwheel)
    assert set(found) == {*pinwheel.split(), "B2:B2"}


def test_rows_in_the_middle_of_a_long_list_can_be_corrected():
    rows = [FRUIT[0], *([f"Fruit {n}", n % 7, n % 13] for n in range(900))]
    assert set(rows_of(corrected(make(A1=rows), total="A400:C409")["A1:C901"])) == set(range(400, 410))


def test_the_two_sides_of_a_table_are_parted_where_their_totals_differ():
    rows = [
        ["In", "Sum", "Out", "Sum"],
        ["Fees", 5, "Rent", 3],
        ["All in", 5, "Fuel", 1],
        ["Kept", 1, "All out", 4],
    ]
    found = corrected(make(A1=rows), table="A1:D4", data="A1:D4", header="A1:D1", total="A3:B3 C4:D4")
    assert {source: set(rows_of(block)) for source, block in found.items()} == {"A1:B4": {3}, "C1:D4": {4}}


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_any_cases_labels_given_as_corrections_are_its_reading(path):
    cases = read_cases(path)
    corrections = {
        name: Corrections(
            data=[Area.parse("A1:Z99")],
            total=case.labels["total"] + case.labels["subtotal"],
            **{role: areas for role, areas in case.labels.items() if "total" not in role},
        )
        for name, case in cases.items()
    }
    sheets = {
        name: {role: [area.absolute for area in areas] for role, areas in vars(each).items() if areas}
        for name, each in corrections.items()
    }
    report = design(workbook_of(cases), fit_only=True, recipe={"sheets": sheets}).report
    for sheet in report.sheets:
        labels, read = corrections[sheet.name], {"header": set(), "total": set(), "section": set()}
        assert set(labels.table) <= {Area.parse(each.source) for each in sheet.components}
        for block in (each for each in sheet.components if each.table):
            top = Area.parse(block.source).top
            read["header"] |= set(range(top, top + block.table.header_rows))
            for each in block.table.rows:
                read.get(each.role.removeprefix("sub"), set()).add(each.row)
        for role, rows in read.items():
            assert {area.top for area in getattr(labels, role)} <= rows, cases[sheet.name].name
            assert role == "header" or len(rows) <= len(getattr(labels, role)), cases[sheet.name].name


def test_a_doubtful_row_stays_plain_and_is_listed(tmp_path):
    """Which rows are doubtful changes with the training, so this tries many and checks those that are."""
    labels = ["Total", "Net", "Balance", "All", "Result", "Sum", "Average", "Net total", "Overall", "Left"]
    sheets = {
        f"{label} {place} {figures[0]}": [*FRUIT[:place], [label, *figures], *FRUIT[place:]]
        for label in labels
        for place in (3, 4, 5)
        for figures in ([8, 30], [170, 900])
    }

    def more(book, _):
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)

    data = make(more)
    result = design(data)
    doubtful = [each for each in result.report.sheets if each.doubts]
    assert doubtful
    for sheet in doubtful[:3]:
        doubt = sheet.doubts[0]
        assert 0 < doubt.probability < 0.8 and not sheet.components[0].table.rows
        assert not load(result, sheet.name).cell(Area.parse(doubt.range).top, 1).font.b
    design(data, sheets=[sheet.name], preview=tmp_path / "page.html")
    assert f"{doubt.range} may be a {doubt.role}" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_total_that_is_typed_under_a_finished_table_is_marked():
    sheet = load(design(make(A1=FRUIT)))
    for column, value in enumerate(["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"], 1):
        sheet.cell(6, column, value)._style = sheet.cell(5, column)._style
    assert rows_of(design(sheet.parent).report.sheets[0].components[0]) == {6: "total"}
