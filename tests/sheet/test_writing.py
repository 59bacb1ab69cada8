import pytest
from books import FRUIT, SHEET, add_chart, make, mess, patched, xml
from lxml import etree

from sheetdesigner import design
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.plan import Move, SheetPlan
from sheetdesigner.xlsx.references.dependencies import Dependencies
from sheetdesigner.xlsx.verify.workbook import verify
from sheetdesigner.xlsx.workbook import read_workbook
from sheetdesigner.xlsx.writing.workbook import write_workbook

BOOK = "xl/workbook.xml"


def test_writing_leaves_the_input_as_it_was_read_and_so_can_be_repeated():
    def more(book, sheet):
        add_chart(book, sheet, "G10")
        sheet.write_comment("G9", "Counted twice")
        sheet.data_validation("H9:H12", {"validate": "integer", "criteria": ">", "value": 0})
        book.define_name("Boxes", "=Data!$G$9:$G$12")

    def trees():
        sheet, names = (
            book.sheets["Data"],
            [part for part in book.package.parts() if part.endswith((".xml", ".rels"))],
        )
        roots = [book.package.xml(part) for part in names if part != SHEET]
        return [
            etree.tostring(each) for each in (*roots, sheet.root, *(vml.root for vml in sheet.vml.values()))
        ]

    result = design(data := mess(more))
    book = read_workbook(data, digit_width)
    index, before = Dependencies(book).index, trees()
    assert result.plans[0].moves and result.plans[0].charts
    assert (
        write_workbook(book, index, result.plans)
        == write_workbook(book, index, result.plans)
        == result.workbook
    )
    assert trees() == before


@pytest.mark.parametrize("had_a_filter", [False, True])
def test_a_new_filter_gets_excels_hidden_name_even_as_its_list_moves(had_a_filter):
    data = make(lambda book, sheet: had_a_filter and sheet.autofilter("C3:E7"), C3=FRUIT)
    book = read_workbook(patched(data, "<autoFilter[^>]*>", "") if had_a_filter else data, digit_width)
    index = Dependencies(book).index
    plans = [SheetPlan("Data", moves=[Move(Area.parse("C3:E7"), -2, -2)], filter=Area.parse("A1:C5"))]
    verify(book, index, written := write_workbook(book, index, plans), digit_width, plans)
    name = """<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'Data'!$A$1:$C$5<"""
    assert name in xml(written, BOOK) and xml(written, BOOK).count("<definedName ") == 1


def test_a_chart_that_is_placed_beside_a_filtered_list_keeps_its_size_when_rows_are_hidden():
    def more(book, sheet):
        sheet.autofilter("A1:C61")
        add_chart(book, sheet, "A3", "=Data!$B$2:$B$13")

    result = design(make(more, A1=[FRUIT[0], *([f"Fruit {n}", n, 2 * n] for n in range(60))]))
    assert result.plans[0].placements and 'editAs="oneCell"' in xml(result, "xl/drawings/drawing1.xml")
