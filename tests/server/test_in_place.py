import io
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sheetdesigner import design
from sheetdesigner.in_place.borders import border_operations
from sheetdesigner.in_place.cuts import cuts
from sheetdesigner.in_place.operations import SeriesStyle, StyleChart, UnsafeInPlaceError
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.drawings.chart_edit import ChartEdit, SeriesEdit
from sheetdesigner.xlsx.opening import open_workbook
from sheetdesigner.xlsx.plan import Move, Restyle, SheetPlan
from sheetdesigner.xlsx.references.index import build_index
from sheetdesigner.xlsx.styles.model import NO_EDGE, Look

from ..books import SAMPLES, add_chart
from ..office_bridge import uno_python
from .kit import SHARED, long_table, mess, table, workbook
from .office import differences, operations


def planned(data):
    result = design(data, rearrange=True)
    return data, result, operations(result)


def referred_to(book, sheet):
    other = book.add_worksheet("Other")
    other.write_column("A1", ["=SUM(Data!F7:F12)", "=Data!$K$21*rate", "=SUM(Data!K21:K300)"])
    book.define_name("rate", "=Data!$G$8")
    sheet.write_comment("F8", "A note")
    sheet.write_row("E13", ["Total", "=SUM(F7:F12)", "=G12/K22"])
    sheet.conditional_format("F7:F12", {"type": "data_bar"})
    sheet.print_area("A1:P40")


def hidden_and_frozen(_, sheet):
    sheet.set_row(8, options={"hidden": True})
    sheet.freeze_panes(6, 0)
    sheet.repeat_rows(5)


def overhung(_, sheet):
    """A range reaches past its table, so the rectangle that moves also holds another block."""
    table(sheet, 4, 3)
    sheet.write_column("D20", ["Sum", "=SUM(F6:F500)"])


def twin_pictures(_, sheet):
    Image.new("RGB", (200, 90)).save(picture := io.BytesIO(), "PNG")
    for cell in ("F7", "P30"):
        sheet.insert_image(cell, "logo.png", {"image_data": picture})


def one_scale(_, sheet):
    sheet.conditional_format("F7:F12", {"type": "3_color_scale", "multi_range": "F7:F12 K21:K24"})


def filtered(_, sheet):
    sheet.autofilter("E6:G12")
    sheet.filter_column("F", "x > 8")
    sheet.set_row(6, options={"hidden": True})


REPLAYED = {path.stem: path.read_bytes() for path in SAMPLES} | {
    "referred to": mess(referred_to),
    "hidden and frozen": mess(hidden_and_frozen),
    "hidden column": mess(lambda _, sheet: sheet.set_column("K:K", options={"hidden": True})),
    "overhung": workbook(overhung),
}
REAL = ["ssb-45738", "epsbr-foreign-leakage-rate-by-indu"]


@pytest.mark.skipif(not uno_python(), reason="LibreOffice and its Python bridge are needed")
def test_replayed_in_libreoffice_the_operations_give_the_written_file(tmp_path):
    real = [path for name in REAL for path in SHARED.glob(f"workbooks/real/{name}.xlsx")]
    cases = {
        name: planned(data) for name, data in (REPLAYED | {p.stem: p.read_bytes() for p in real}).items()
    }
    for name in REPLAYED:
        assert any(each.op == "move" for each in cases[name][2].sheets[0].operations), name
    cases["a step short"] = _, _, plan = planned(mess())
    plan.sheets[0].operations.pop(0)
    found = dict(differences(cases, tmp_path))
    assert found.pop("a step short")
    assert found == {name: [] for name in cases if name != "a step short"}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (mess(filtered), "a filter is on"),
        (mess(one_scale), "split a conditional format"),
        (mess(lambda _, sheet: sheet.conditional_format("A1:Z99", {"type": "2_color_scale"})), "whole sheet"),
        (mess(lambda book, _: book.add_worksheet().write_url("A1", "internal:Data!E7")), "a link"),
        (mess(lambda book, _: book.add_worksheet().write("A1", "=SUM(Data!F:F)")), "whole rows or columns"),
        (
            mess(lambda book, sheet: sheet.set_column("G:G", 9, book.add_format({"num_format": 2}))),
            "formats of",
        ),
        (mess(lambda _, sheet: sheet.set_row(8, options={"level": 1})), "grouped rows"),
        (mess(lambda _, sheet: sheet.set_h_pagebreaks([8])), "page breaks"),
        (mess(lambda _, sheet: sheet.insert_button("F8", {"caption": "Go"})), "form control"),
        (mess(twin_pictures, replacements=[(b"Picture 2", b"Picture 1")]), "no name of its own"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_excel_would_not_carry_along_leaves_only_the_new_workbook(data, words):
    plan = planned(data)[2]
    assert words in (plan.refusal or "") and not plan.sheets


def test_cells_are_not_cut_out_of_a_rule_on_whole_columns():
    data = mess(lambda _, sheet: sheet.conditional_format("F1:F1048576", {"type": "data_bar"}))
    book, upwards = open_workbook(data, digit_width), SheetPlan("Data", [Move(Area.parse("E6:G12"), -5, 0)])
    with pytest.raises(UnsafeInPlaceError, match="holes in a rule"):
        cuts(build_index(book), book.sheets["Data"], upwards)


def test_no_border_is_set_inside_a_merge():
    data = workbook(lambda _, sheet: sheet.merge_range("A1:A2", "Both"))
    book, ruled = open_workbook(data, digit_width), Restyle(Look(bottom=NO_EDGE), [Area.parse("A1:B1")])
    (border,) = border_operations(SheetPlan("Data", restyles=[ruled]), book.sheets["Data"], book.styles)
    assert (border.ranges, border.side, border.line) == (["B1"], "bottom", "none")


def test_a_chart_that_an_add_in_cannot_reach_is_left_to_the_new_workbook():
    def charts(book, sheet):
        add_chart(book, sheet, "P2", "=Data!$F$7:$F$12")
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "=Data!$G$7:$G$12"})
        book.add_chartsheet().set_chart(chart)

    plan = planned(mess(charts))[2]
    assert [each.name for each in plan.sheets[0].operations if each.op == "style_chart"] == ["Chart 1"]
    assert plan.left_out == "the new look of 1 chart"


def test_every_field_of_a_chart_edit_has_its_place_in_the_operation():
    def names(*classes):
        return {field.name for each in classes for field in fields(each)}

    renamed = {"part", "colour", "point_colours"}
    beyond_the_api = {"pivot_formats", "description"}
    assert names(ChartEdit, SeriesEdit) - renamed - beyond_the_api <= names(StyleChart, SeriesStyle)


def test_what_stops_a_move_does_not_stop_fitting():
    data = mess(filtered)
    assert operations(design(data, fit_only=True)).sheets


def test_a_large_sheet_is_not_changed_in_place(monkeypatch):
    monkeypatch.setattr("sheetdesigner.in_place.steps.MOST_CELLS", 100)
    assert "more than 100 cells" in planned(long_table(40))[2].refusal


def test_a_designed_workbook_needs_no_operations():
    designed = design(mess()).workbook
    plan = operations(design(designed))
    assert (plan.sheets, plan.refusal) == ([], None)


SLOTS = [Area(top, left, top + 1, left + 1) for top in (1, 3, 5) for left in (1, 3)]
NUMBERED = open_workbook(
    workbook(lambda _, sheet: [sheet.write_row(row, 0, range(4)) for row in range(6)]), digit_width
)


def cells_of(area):
    return [(r, c) for r in range(area.top, area.bottom + 1) for c in range(area.left, area.right + 1)]


@settings(max_examples=40, deadline=None)
@given(st.permutations(SLOTS), st.integers(0, 2), st.integers(0, 2))
def test_any_exchange_of_blocks_is_made_by_cuts_onto_empty_cells(goals, down, across):
    moves = [
        Move(a, b.top - a.top + down, b.left - a.left + across) for a, b in zip(SLOTS, goals, strict=True)
    ]
    plan = SheetPlan("Data", [move for move in moves if move.down or move.across])
    grid = {cell: cell for slot in SLOTS for cell in cells_of(slot)}
    for source, target in cuts(build_index(NUMBERED), NUMBERED.sheets["Data"], plan):
        assert not grid.keys() & cells_of(target)
        grid |= zip(cells_of(target), [grid.pop(cell) for cell in cells_of(source)], strict=True)
    assert grid == {(r + d, c + a): (r, c) for source, d, a in moves for r, c in cells_of(source)}
