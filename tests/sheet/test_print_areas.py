"""What printed still prints, and what lay outside the print area stays off the page."""

import pytest
from books import FRUIT, STAFF, add_chart, load, make, mess, png

from sheetdesigner import design
from sheetdesigner.xlsx.address import Area


def printing(areas, *charts):
    def more(book, sheet):
        book.define_name("Data!_xlnm.Print_Area", "=" + ",".join(f"Data!{each}" for each in areas.split()))
        for corner in charts:
            add_chart(book, sheet, corner)

    return more


def assert_prints_the_same(data, **options):
    result = design(data, **options)

    def printed(workbook, side):
        pages = [Area.parse(each.partition("!")[2]) for each in load(workbook).print_area.split(",")]
        areas = [Area.parse(getattr(each, side)) for each in result.report.sheets[0].components]
        return [(any(p.holds(area) for p in pages), any(map(area.meets, pages))) for area in areas]

    assert printed(result, "target") == printed(data, "source")
    return result


@pytest.mark.parametrize(
    "area",
    [
        "$A$1:$Z$60",
        "$E$7:$L$32",
        "$A$1:$L$32",
        "$M$19:$O$24",
        "$F$8:$H$12 $M$20:$N$23",
        "$E$7:$L$32 $A$50:$B$51",
    ],
)
def test_a_new_layout_prints_the_same_things(area):
    data = mess(printing(area, "E15"), D3="Stock report", R40=FRUIT)
    result = assert_prints_the_same(data)
    assert result.report.sheets[0].action == "rearranged"
    assert design(result.workbook).workbook == result.workbook


def test_a_print_area_that_cuts_a_table_goes_with_it():
    result = assert_prints_the_same(mess(printing("$F$8:$G$12"), R40=FRUIT))
    assert Area.parse(load(result).print_area.partition("!")[2]).size == 10


@pytest.mark.parametrize("area", ["$A$1:$N$40", "$A$1:$M$22", "$F$1:$N$45"])
def test_a_chart_that_is_taken_off_cells_still_prints(area):
    result = assert_prints_the_same(make(printing(area, "F7"), F8=FRUIT, F60=STAFF))
    assert not result.report.sheets[0].defects_after.collisions


def test_the_print_area_stays_as_it_is_if_the_chart_has_room_in_it():
    assert load(design(make(printing("$F$1:$N$45", "F7"), F8=FRUIT))).print_area == "'Data'!$F$1:$N$45"


def test_the_print_area_is_not_grown_over_cells_that_did_not_print():
    assert_prints_the_same(make(printing("$F$7:$M$21", "F7"), F8=FRUIT, F23=STAFF, N8=STAFF))


def test_a_chart_that_is_taken_off_cells_stays_off_the_page():
    result = assert_prints_the_same(make(printing("$I$1:$Z$40", "A7"), A8=FRUIT, K30=STAFF, A30=STAFF))
    assert not result.report.sheets[0].defects_after.collisions


def test_of_two_print_areas_neither_grows_for_a_chart():
    def more(book, sheet):
        add_chart(book, sheet, "B4", "=Data!$C$4:$C$7")
        book.define_name("Data!_xlnm.Print_Area", "=Data!$A$1:$J$19,Data!$A$60:$J$70")

    result = design(make(more, B3=FRUIT, B60=STAFF))
    assert result.plans[0].print_area is None


def test_the_print_area_is_not_grown_over_a_picture_that_did_not_print():
    def more(book, sheet):
        add_chart(book, sheet, "B4", "=Data!$C$4:$C$7")
        sheet.insert_image("A21", "draft.png", png(60, 20))
        sheet.insert_image("K1", "draft.png", png(60, 20))
        sheet.print_area("A1:J19")

    assert design(make(more, B3=FRUIT)).plans[0].print_area is None
