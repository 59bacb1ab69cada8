"""The hard rules, which a layout from any proposer must keep, and the sizes that pieces and tracks take."""

from dataclasses import replace

import pytest
from books import FRUIT, STAFF, add_chart, make, mess, png, put
from scenes import scene_of

from sheetdesigner.sheet.arrange.realise import realise
from sheetdesigner.sheet.arrange.rules import is_safe
from sheetdesigner.sheet.arrange.shapes import Shapes
from sheetdesigner.sheet.arrange.tracks import Layout, Spot, Tracks
from sheetdesigner.sheet.arrange.tree import Recipe, shelf, stack
from sheetdesigner.xlsx.address import Area

CLOSED = [*FRUIT, ["Total", 29, 100]]  # no list, so it keeps no room under it
TITLE = "Stock report"


def allows(scene, *areas):
    """Says whether the pieces may stand in these areas."""
    spots = {n: Spot(Area.parse(area), 0, 0) for n, area in enumerate(areas)}
    return is_safe(scene, Layout(spots, Tracks(64, {}, {}), Tracks(20, {}, {})))


def read_from_afar(formula, then=lambda book, sheet: None):
    return lambda book, sheet: (book.add_worksheet().write("A1", formula), then(book, sheet))


def laid_out(scene, tree, **recipe):
    return realise(scene, Shapes(scene, recipe.get("is_grid", False)), Recipe(tree, **recipe))


def test_no_block_or_chart_enters_a_range_that_overhangs_a_table():
    more = read_from_afar("=SUM(Data!G9:G40)", lambda book, sheet: add_chart(book, sheet, "T40"))
    scene = scene_of(make(more, F8=CLOSED, M20=STAFF))
    assert allows(scene, "A1:C6", "E1:F4", "H1:O15")
    assert not allows(scene, "A1:C6", "A12:B15", "H1:O15")
    assert not allows(scene, "A1:C6", "K1:L4", "A12:H26")


def test_an_empty_cell_that_is_read_takes_no_block_and_falls_in_no_moved_range():
    scene = scene_of(make(read_from_afar("=SUM(Data!G9:G40)+Data!B25"), F8=CLOSED, M20=STAFF))
    assert allows(scene, "C1:E6", "H1:I4")
    assert not allows(scene, "F1:H6", "A24:B27")
    assert not allows(scene, "A1:C6", "H1:I4")


def test_a_title_is_not_merged_over_an_empty_cell_that_is_read():
    scene = scene_of(make(read_from_afar("=Data!C1"), K3=TITLE, F8=CLOSED))
    assert allows(scene, "A1:B1", "A3:C8") and not allows(scene, "A1:C1", "A3:C8")


def test_a_title_may_be_merged_across_a_column_that_is_read_whole():
    scene = scene_of(make(read_from_afar("=SUM(Data!G:G)"), K3=TITLE, F8=CLOSED))
    assert allows(scene, "A1:D1", "B3:D8") and not allows(scene, "C1:D1", "B3:D8")


def test_no_chart_leaves_the_sheet():
    scene = scene_of(make(lambda book, sheet: add_chart(book, sheet, "T40"), F8=CLOSED))
    assert allows(scene, "A1:C6", "XEW1:XFD15")
    spots = {0: Spot(Area.parse("A1:C6"), 0, 0), 1: Spot(Area.parse("XEW1:XFD15").shifted(0, 1), 0, 0)}
    assert not is_safe(scene, Layout(spots, Tracks(64, {}, {}), Tracks(20, {}, {})))


def test_no_block_touches_a_line_of_text():
    scene = scene_of(make(K3=TITLE, F8=CLOSED))
    assert allows(scene, "A1", "A3:C8") and not allows(scene, "A1", "A2:C7")


def test_two_pinned_blocks_may_stay_as_close_as_they_are_but_no_other_may_come_so_close():
    data = make(B3=FRUIT, B9=STAFF, M20=CLOSED)
    scene = scene_of(data, pins=["B3", "B9"])
    assert len(scene.pieces) == 3 and allows(scene, "B3:D7", "B9:C12", "G3:I8")
    scene = scene_of(make(B12=CLOSED, M20=CLOSED), pins=["B12"])
    assert not allows(scene, "B12:D17", "B19:D24") and not allows(scene, "B12:D17", "B5:D10")


def test_a_piece_goes_down_past_a_pinned_block_and_past_the_rows_of_a_pinned_title_or_filtered_list():
    def first_row(pin, more=None, **blocks):
        scene = scene_of(make(more, M40=CLOSED, **blocks), pins=[pin])
        return laid_out(scene, 1).spots[1].area.top

    assert first_row("B3", B3=CLOSED) == 11
    assert first_row("H3", H3=CLOSED) == 1
    assert first_row("H2", H2=TITLE) == 4
    assert first_row("H3", lambda _, sheet: sheet.autofilter("H3:J7"), H3=FRUIT) == 10


def test_a_filtered_list_on_a_shelf_goes_under_its_neighbour():
    scene = scene_of(mess(lambda _, sheet: sheet.autofilter("M20:N23")))
    for tree in (shelf(0, 1), shelf(1, 0)):
        first, second = (spot.area for spot in laid_out(scene, tree).spots.values())
        assert second.top > first.bottom + 2


def test_a_title_spans_the_layout_and_stops_short_of_what_is_in_its_row():
    def title_area(formula):
        scene = scene_of(make(read_from_afar(formula), K3=TITLE, F8=CLOSED, M20=STAFF))
        return str(laid_out(scene, shelf(1, 2)).spots[0].area)

    assert (title_area("=Data!E30"), title_area("=Data!E1")) == ("A1:F1", "A1:D1")


def styled_title(style):
    return lambda book, sheet: put(sheet, "K3", TITLE, book.add_format({"font_size": 18} | style))


@pytest.mark.parametrize(
    ("title", "may_widen"),
    [
        (styled_title({}), True),
        (styled_title({"bg_color": "#FFEECC"}), False),
        (lambda book, sheet: sheet.merge_range("K3:M4", TITLE, book.add_format({"font_size": 18})), False),
        (read_from_afar("=COUNTA(Data!K3:Q3)", styled_title({})), False),
    ],
    ids=["plain", "painted", "merged down", "in a range"],
)
def test_only_a_plain_title_is_widened(title, may_widen):
    scene = scene_of(make(title, F8=CLOSED))
    assert scene.pieces[scene.title].elastic == may_widen


def test_a_pinned_title_is_not_placed():
    assert scene_of(make(K3=TITLE, F8=CLOSED), pins=["K3"]).title is None


def wide_columns(then=lambda book, sheet: None):
    return lambda book, sheet: (sheet.set_column_pixels("F:H", 200), then(book, sheet))


def merges(_, sheet):
    for row in (9, 10, 11):
        sheet.merge_range(f"G{row}:H{row}", row)


@pytest.mark.parametrize(
    ("more", "pins", "keeps"),
    [
        (wide_columns(), [], False),
        (wide_columns(), ["F8"], True),
        (wide_columns(lambda _, sheet: sheet.insert_image("I10", "pear.png", png(30, 18))), [], True),
        (wide_columns(merges), [], True),
    ],
    ids=["plain", "pinned", "with a thumbnail", "shaped by merges"],
)
def test_a_block_is_sized_afresh_unless_something_rests_on_its_widths(more, pins, keeps):
    assert (scene_of(mess(more), pins).pieces[0].widths[0] == 200) == keeps


def test_among_many_tables_with_wide_columns_the_text_wraps_more():
    remarks = [["Name", "Remark"], *([f"Line {n}", "a remark of some length " * 2] for n in range(4))]
    two, three = (
        scene_of(make(**dict.fromkeys(at, remarks))) for at in (["C3", "M20"], ["C3", "M20", "T40"])
    )
    assert three.pieces[0].widths[1] == 220 < two.pieces[0].widths[1]


def test_a_short_list_keeps_its_room_only_while_such_lists_fit_side_by_side():
    def listed(columns, rows):
        return [
            [f"Measure {n}" for n in range(columns)],
            *[[f"Line {n}", *range(columns - 1)] for n in range(rows)],
        ]

    for columns, granted in ((3, [True, True]), (20, [False, True])):
        scene = scene_of(make(B3=listed(columns, 4), AB20=listed(columns, 6)))
        assert [bool(piece.rooms) for piece in scene.pieces] == granted


def test_a_chart_whose_inside_was_laid_out_by_hand_stays_near_its_size():
    def least_width(plot_area):
        def more(book, sheet):
            chart = book.add_chart({"type": "column"})
            chart.add_series({"values": "=Data!$G$9:$G$12"})
            chart.set_plotarea(plot_area)
            sheet.insert_chart("T40", chart, {"x_scale": 2})

        return scene_of(mess(more)).pieces[2].width

    assert (
        least_width({})
        < 500
        < 750
        < least_width({"layout": {"x": 0.1, "y": 0.1, "width": 0.8, "height": 0.7}})
    )


def test_a_picture_keeps_its_height_between_rows():
    scene = scene_of(mess(lambda _, sheet: sheet.insert_image("T40", "pear.png", png(130, 70))))
    assert laid_out(scene, stack(0, 1, 2)).box(scene, 2).height == 70


def test_a_chart_is_as_tall_as_the_table_beside_it():
    rows = [FRUIT[0], *FRUIT[1:] * 4]
    scene = scene_of(make(lambda book, sheet: add_chart(book, sheet, "T40"), F8=rows, M40=[["Year:", 2026]]))
    layout = laid_out(scene, shelf(0, stack(1, 2)))
    assert layout.spots[2].area.bottom == layout.spots[0].area.bottom


def test_a_grid_divides_the_shelves_of_a_stack_at_the_same_column():
    scene = scene_of(mess(T30=STAFF, Z40=STAFF))
    for is_grid, lefts in ((False, [5, 4]), (True, [5, 5])):
        spots = laid_out(scene, stack(shelf(0, 1), shelf(2, 3)), is_grid=is_grid).spots
        assert [spots[n].area.left for n in (1, 3)] == lefts


def test_stacked_tables_share_the_wider_column_and_a_hidden_column_stays_hidden():
    wordy = [STAFF[0], ["Stores and deliveries", 7], *STAFF[1:]]
    scene = scene_of(
        make(lambda _, s: s.set_column("Z:Z", None, None, {"hidden": True}), F8=wordy, M20=STAFF)
    )
    columns = laid_out(scene, stack(0, 1)).columns
    assert columns.size(1) == scene.pieces[0].widths[0] > scene.pieces[1].widths[0] and columns.size(26) == 0


@pytest.mark.parametrize(
    ("needed", "sizes", "widened"),
    [
        ({1: 100}, {1: 100, 2: 20, 3: 60}, [100, 20, 120]),
        ({1: 100, 3: 60}, {1: 100, 2: 20, 3: 60}, [130, 20, 90]),
        ({}, {1: 20, 2: 0, 3: 20}, [120, 0, 120]),
        ({}, {1: 200, 2: 20, 3: 60}, [200, 20, 60]),
    ],
    ids=["an unused line", "all but gutters", "gutters but no hidden line", "wide enough"],
)
def test_what_a_span_lacks_goes_to_the_lines_that_mind_it_least(needed, sizes, widened):
    tracks = Tracks(64, needed, sizes)
    tracks.widen(1, 3, 240)
    assert [tracks.size(line) for line in (1, 2, 3)] == widened


def test_only_an_unused_line_is_resized_to_end_at_a_position():
    used, unused = Tracks(64, {2: 64}, {}), Tracks(64, {}, {})
    assert (used.end_at(150), used.size(2)) == (3, 64)
    assert (unused.end_at(150), unused.size(2)) == (2, 86)


def test_blank_rows_part_a_note_from_what_follows_and_are_low_where_nothing_shares_them():
    more = make(
        lambda book, sheet: add_chart(book, sheet, "T60"), F8=CLOSED, M20="Note: counted in May.", T40=STAFF
    )
    scene = scene_of(more)
    layout = laid_out(scene, stack(0, 3, 1, 2))
    table, note, staff, chart = (layout.spots[n].area for n in range(4))
    assert (chart.top - table.bottom, note.top - chart.bottom, staff.top - note.bottom) == (2, 2, 4)
    assert [layout.rows.size(note.bottom + n) for n in (1, 2, 3)] == [20, 8, 8]


def test_charts_at_the_end_of_a_shelf_share_a_size_whatever_their_kinds():
    def more(book, sheet):
        add_chart(book, sheet, "T40", kind="pie")
        add_chart(book, sheet, "T60")

    scene = scene_of(make(more, F8=[FRUIT[0], *FRUIT[1:] * 5]))
    layout = laid_out(scene, shelf(0, 1, 2))
    pie, bars = layout.box(scene, 1), layout.box(scene, 2)
    assert scene.pieces[1].width < scene.pieces[2].width and (pie.width, pie.height) == (
        bars.width,
        bars.height,
    )


def test_a_table_is_stretched_to_the_chart_under_it_only_if_that_takes_little():
    def ends_flush(columns):
        rows = [[f"Measure {n}" for n in range(columns)], *[["Line", *range(columns - 1)]] * 4]
        scene = scene_of(make(lambda book, sheet: add_chart(book, sheet, "T60"), F8=rows))
        spots = laid_out(scene, stack(0, 1)).spots
        return abs(spots[0].right - spots[1].right) < 3

    assert ends_flush(4) and not ends_flush(2)


def test_what_was_wrong_between_two_pinned_blocks_is_no_fault_of_a_layout():
    data = make(lambda _, sheet: sheet.autofilter("B3:D7"), B3=FRUIT, K4=CLOSED, M30=CLOSED)
    assert allows(scene_of(data, pins=["B3", "K4"]), "B3:D7", "K4:M9", "K12:M17")
    assert not allows(scene_of(data, pins=["K4"]), "B3:D7", "K4:M9", "K12:M17")


def test_a_list_in_use_keeps_its_room_however_wide_the_lists_are():
    rows = [[f"Measure {n}" for n in range(20)], *[["Line", *range(19)]] * 40]
    assert all(piece.rooms for piece in scene_of(make(B3=rows, AB20=rows)).pieces)


def test_a_title_with_a_subtitle_or_a_second_cell_is_not_merged():
    for more in ({"K5": "Source: the stores' count."}, {"L3": "May"}):
        scene = scene_of(make(styled_title({}), F8=CLOSED, **more))
        assert not any(piece.elastic for piece in scene.pieces)


def test_a_layout_from_the_search_may_not_end_right_above_a_pinned_table():
    scene = scene_of(make(B12=CLOSED, M20=CLOSED), pins=["B12"])
    layout = laid_out(scene, 1)
    too_near = {**layout.spots, 1: Spot(Area.parse("B5:D10"), 0, 0)}
    assert is_safe(scene, layout) and not is_safe(scene, replace(layout, spots=too_near))
