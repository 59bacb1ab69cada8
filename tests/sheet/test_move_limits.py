"""How far a block may move, and the room that it keeps."""

import pytest
from books import FRUIT, STAFF, add_chart, make, mess, png
from scenes import job_of, limits_of

from sheetdesigner import design
from sheetdesigner.sheet.constrain.limits import MoveLimits, Unit
from sheetdesigner.sheet.constrain.printed import can_be_redrawn
from sheetdesigner.sheet.constrain.room import room_for_edits
from sheetdesigner.xlsx.address import Area

LONG = [FRUIT[0], *([f"Kind {n}", n, 2 * n] for n in range(40))]  # at B3, it ends in row 43
TOTAL = ["Total", "=SUM(C4:C43)", "=SUM(D4:D43)"]


def excel_table(area, buttons=False):
    columns = [{"header": name} for name in FRUIT[0]]
    return lambda _, sheet: sheet.add_table(area, {"autofilter": buttons, "columns": columns})


def with_chart(corner, then=lambda book, sheet: None):
    return lambda book, sheet: (add_chart(book, sheet, corner), then(book, sheet))


def room_under_the_first_block(more=None, **blocks):
    """Says what may not stand under it: "anything", "cells", or None."""
    job = job_of(make(more, **blocks))
    rooms = [room for room in room_for_edits(job.sheet, job.structure) if room.block == 0 and room.is_below]
    return next(("anything" if room.bars_drawings else "cells" for room in rooms), None)


ROOMS = {
    "a short list": ({"B3": FRUIT}, "cells"),
    "a short list with a table far under it": ({"B3": FRUIT, "B40": STAFF}, None),
    "a short list on a sheet with a filtered one": (
        {"B3": FRUIT, "K20": FRUIT, "more": lambda _, sheet: sheet.autofilter("K20:M24")},
        None,
    ),
    "a long list": ({"B3": LONG}, "anything"),
    "a long list with a chart under it": ({"B3": LONG, "more": with_chart("B45")}, "anything"),
    "a long list with a table just under it": ({"B3": LONG, "B48": STAFF}, None),
    "a long list with a table far under it": ({"B3": LONG, "B70": STAFF}, "anything"),
    "a long list with another far under it": ({"B3": LONG, "B70": LONG}, None),
    "a long table that a total closes": ({"B3": [*LONG, TOTAL]}, None),
    "a long table that goes on after a total": ({"B3": [*LONG, TOTAL, *LONG[1:4]]}, "anything"),
    "a long block without a header": ({"B3": LONG[1:]}, None),
    "an Excel table": ({"B3": FRUIT, "more": excel_table("B3:D7")}, "anything"),
    "an Excel table with a chart under it": (
        {"B3": FRUIT, "more": with_chart("B9", excel_table("B3:D7"))},
        "cells",
    ),
    "a title at A1": ({"A1": "Stock report", "F8": FRUIT}, None),
}


@pytest.mark.parametrize("name", ROOMS)
def test_only_a_list_that_was_left_free_to_grow_keeps_room_under_it(name):
    blocks, barred = ROOMS[name]
    assert room_under_the_first_block(**blocks) == barred


def test_the_room_under_a_table_at_a1_is_never_given_up():
    job = job_of(make(A1=FRUIT))
    assert [room.is_of_a_short_list for room in room_for_edits(job.sheet, job.structure)] == [False]


def test_a_table_that_a_frozen_pane_runs_through_stays_near_the_start():
    unit = limits_of(job_of(make(lambda _, sheet: sheet.freeze_panes(3, 2), B3=FRUIT, M20=STAFF))).units[0]
    assert unit.allows(5, 2) and not unit.allows(6, 0) and not unit.allows(0, 3)


@pytest.mark.parametrize("lines", ["F:H", "8:12"])
def test_a_block_slides_along_the_whole_lines_that_it_owns_but_takes_them_past_no_edge(lines):
    unit = Unit([0], Area.parse("F8:H12"))
    unit.keep_on_grid(Area.parse(lines), slides=True)
    assert unit.allows(-7, -5) and unit.allows(-8, -6) is False


def test_where_no_layout_suits_all_only_the_constrained_units_are_pinned():
    free, claiming, held, frozen, pinned = units = [Unit([n], Area.parse("B3:D9")) for n in range(5)]
    claiming.claims.append(Area.parse("B10:D99"))
    held.hold("it reads its row", columns=False)
    frozen.keep_frozen_in_sight(3, 0)
    pinned.hold("you pinned it")
    limits = MoveLimits(units, [], [])
    fallback = limits.with_constrained_pinned()
    assert limits.some_are_constrained and not fallback.some_are_constrained
    assert [unit.pinned for unit in fallback.units] == [False, True, True, True, True]
    assert fallback.pins[4] == "you pinned it" and 0 not in fallback.pins and not free.reasons


def test_only_what_the_user_pinned_is_reported_so_on_a_sheet_in_order():
    data = make(lambda b, s: [add_chart(b, s, each) for each in ("H3", "H20")], B3=FRUIT, B12=STAFF)
    components = design(data, pins=["B3", "J5"]).report.sheets[0].components
    assert [each.pinned is not None for each in components] == [True, False, True, False]


def test_fit_only_leaves_a_chart_on_the_cells_that_it_hides():
    data = make(lambda book, sheet: add_chart(book, sheet, "B4"), B3=FRUIT)
    assert design(data, fit_only=True).report.sheets[0].defects_after.charts_over_cells == 1


@pytest.mark.parametrize(
    ("mark", "lines"),
    [
        (lambda _, sheet: sheet.set_row(9, None, None, {"level": 1}), ["10:10"]),
        (lambda book, sheet: sheet.set_row(9, None, book.add_format({"bg_color": "#FFEECC"})), ["10:10"]),
        (
            lambda book, sheet: sheet.set_column("G:G", None, book.add_format({"bg_color": "#FFEECC"})),
            ["G:G"],
        ),
        (lambda book, sheet: sheet.set_column("A:XFD", None, book.add_format({"bg_color": "#FFEECC"})), []),
        (lambda book, sheet: sheet.set_row(9, None, book.add_format({"num_format": "0.0"})), []),
        (lambda _, sheet: sheet.autofilter("F8:H12"), []),
    ],
    ids=[
        "outlined",
        "a painted row",
        "a painted column",
        "a background",
        "a number format",
        "an idle filter",
    ],
)
def test_a_block_takes_along_the_whole_lines_that_would_show_on_another(mark, lines):
    limits = limits_of(job_of(mess(mark)))
    assert limits.units[0].lines == [Area.parse(each) for each in lines] and not limits.closed


def test_pinning_a_thumbnail_pins_the_table_that_it_goes_with():
    data = mess(lambda _, sheet: sheet.insert_image("I10", "pear.png", png(200, 18)))
    assert [unit.pinned for unit in limits_of(job_of(data), ["K10"]).units] == [True, False]


@pytest.mark.parametrize(
    ("areas", "expected"),
    [(["E7:I13"], True), (["E7:G13"], False), (["E7:I13", "L19:O24"], False), (["A1:B2"], False)],
    ids=["around a block", "through a block", "two areas", "around nothing"],
)
def test_only_a_lone_print_area_around_whole_blocks_is_drawn_anew(areas, expected):
    frames = [Area.parse("F8:H12"), Area.parse("M20:N23")]
    assert can_be_redrawn([Area.parse(each) for each in areas], frames) == expected


def test_a_sheet_whose_blocks_are_all_pinned_says_so_though_its_chart_is_free():
    result = design(mess(lambda book, sheet: add_chart(book, sheet, "T40")), pins=["F8", "M20"])
    assert result.report.sheets[0].reason == "every block of cells is pinned"


def test_a_sheet_that_is_closed_up_is_not_shuffled_on_request_for_a_small_gain():
    data = make(A1="Stock report", A3=STAFF, D3=FRUIT)
    assert "clearly better" in design(data, rearrange=True).report.sheets[0].reason


def test_a_control_that_stands_alone_holds_the_cells_under_it():
    data = mess(lambda _, sheet: sheet.insert_textbox("A30", "Run"))
    assert not limits_of(job_of(data)).pins
    assert "a control" in limits_of(job_of(data, shapes_are_controls=True)).pins[2]


def test_a_table_that_no_layout_has_room_for_stays_while_the_rest_moves():
    def more(book, _):
        book.add_worksheet().write("A1", "=SUM(Data!A8:H12)+SUM(Data!J20:N23)")

    fruit, _, other = design(mess(more, T40=FRUIT), rearrange=True).report.sheets[0].components
    assert "the room that it needs" in fruit.pinned and other.moved and not fruit.moved
