"""Where charts and pictures go, on a sheet that stays in place and in a new layout."""

from calendar import month_name

import pytest
from books import FRUIT, SAMPLES, STAFF, add_chart, make, mess, png, put

from sheetdesigner import design
from sheetdesigner.core.geometry import Box
from sheetdesigner.xlsx.address import Area

BOXES = "=Data!$C$4:$C$7"  # of fruit at B3
BY_HAND = {"x_offset": 7, "y_offset": 5, "x_scale": 1.1, "y_scale": 0.9}
WIDE = [["Line", *(f"Week {n} result" for n in range(15))], *([f"Line {n}", *range(15)] for n in range(5))]


def charts(*corners, values=BOXES, kind="column", categories=None, **place):
    def more(book, sheet):
        for corner in corners:
            chart = book.add_chart({"type": kind})
            chart.add_series({"values": values, "categories": categories})
            sheet.insert_chart(corner, chart, place)

    return more


def boxes(data, **options):
    """The boxes of the blocks and of the drawings after a run, which a second run must leave alone."""
    result = design(data, **options)
    assert not design(result.workbook, **options).plans[0].placements
    after = result.outcomes[0].after
    return after.boxes[: len(after.structure.blocks)], after.drawings


def moved(data, **options):
    return [
        each.moved for each in design(data, **options).report.sheets[0].components if each.type == "chart"
    ]


@pytest.mark.parametrize("corner", ["C5", "H9", "B40"], ids=["on it", "near it", "far under it"])
def test_a_chart_that_a_script_dropped_lines_up_beside_its_table(corner):
    (table,), (chart,) = boxes(make(charts(corner), B3=FRUIT))
    assert chart.top == table.top and chart.left == table.right + 20


def test_a_scripts_chart_that_is_in_line_stays():
    assert moved(make(charts("F3"), B3=FRUIT)) == [False]


def designed(then):
    def more(book, sheet):
        sheet.hide_gridlines(2)
        sheet.set_column("A:A", 2)
        then(book, sheet)

    return more


@pytest.mark.parametrize(("corner", "side"), [("H4", "top"), ("C12", "left")])
def test_a_chart_that_someone_placed_is_lined_up_on_the_side_that_they_chose(corner, side):
    (table, _), (chart,) = boxes(make(charts(corner, **BY_HAND), B3=FRUIT, B40=STAFF))
    assert getattr(chart, side) == getattr(table, side) and chart.gap(table) == pytest.approx(20)


def test_a_chart_under_a_note_stays_under_it():
    (_, note), (chart,) = boxes(make(charts("C14", **BY_HAND), B3=FRUIT, C11="Counted on Monday."))
    assert 0 <= chart.top - note.bottom < 70


def test_a_chart_stays_in_its_print_area():
    def printed(book, sheet):
        sheet.print_area("G8:R30")
        charts("H9", **BY_HAND)(book, sheet)

    assert boxes(make(printed, B3=FRUIT), theme="none")[1][0].left >= 6 * 64


def test_on_a_designed_sheet_a_slip_is_mended_on_the_spot():
    (table, _), (chart,) = boxes(make(designed(charts("D6", **BY_HAND)), B3=FRUIT, B40=STAFF), theme="none")
    assert 0 < chart.gap(table) <= 20 and chart.top > table.top + 50 and chart.left > table.left + 100


def test_a_note_that_runs_on_under_a_chart_is_a_defect_and_is_uncovered():
    note = "Counted on Monday, before the delivery came, and not checked by anyone since."
    data = make(charts("F9", **BY_HAND), B3=FRUIT, B14=note)
    sheet = design(data).report.sheets[0]
    assert (sheet.defects_before.charts_over_cells, sheet.defects_after.charts_over_cells) == (1, 0)


def test_a_chart_that_ended_flush_with_its_table_follows_its_columns():
    rows = [["Depot", *"abcdef"], *([f"Depot {n}", *[1234567890.25 + n] * 6] for n in range(4))]
    (table,), (chart,) = boxes(make(charts("B9", x_scale=448 / 480), B3=rows), skip=["arrange"])
    assert table.width > 600 and (chart.left, chart.right) == pytest.approx((table.left, table.right), abs=2)


def test_a_chart_in_the_empty_corner_of_a_table_is_only_shifted_off_the_cells_that_it_grazes():
    rows = [["Line", *(f"Week {n}" for n in range(14))], *([f"Line {n}", n] for n in range(25))]
    data = make(charts("C7", **BY_HAND | {"x_offset": 45}), B3=rows, B60=STAFF)
    (table, _), (chart,) = boxes(data, theme="none")
    assert chart.shared_area(table) == chart.area and 192 <= chart.left < 230


@pytest.mark.parametrize(("corner", "side"), [("C13", "left"), ("H5", "top"), ("H13", "top")])
def test_the_only_chart_of_the_only_table_is_squared_up_with_it_at_its_own_size(corner, side):
    (table,), (chart,) = boxes(make(charts(corner, **BY_HAND), B3=FRUIT))
    assert getattr(chart, side) == getattr(table, side) and chart.gap(table) == 20
    assert chart.width == pytest.approx(528, rel=0.11)


@pytest.mark.parametrize(("corner", "moves"), [("D14", True), ("D4", False)])
def test_a_lone_chart_at_the_empty_corner_of_its_table_goes_beside_it_unless_it_was_set_there(corner, moves):
    rows = [["Line", "Units", *"abcdefghi"], *([f"Line {n}", n] for n in range(12))]
    assert moved(make(charts(corner, **BY_HAND), B3=rows), theme="none") == [moves]


def test_charts_under_a_table_start_at_its_edge_and_not_at_the_titles():
    (_, table), (chart,) = boxes(make(charts("E6", values="=Data!$D$5:$D$9"), A1="Weekly results", C4=WIDE))
    assert chart.left == table.left


def test_a_chart_that_someone_left_on_a_wide_list_goes_to_the_nearest_free_place():
    rows = [[f"Measure {n}" for n in range(30)], *[list(range(30))] * 20]
    data = make(charts("C15", **BY_HAND), B3=rows)
    (table,), (chart,) = boxes(data)
    assert chart.top >= table.bottom and chart.right < 1360


def test_a_chart_stands_right_beside_a_list_that_may_grow():
    def more(book, sheet):
        sheet.add_table("B3:D7", {"columns": [{"header": name} for name in FRUIT[0]]})
        charts("B30")(book, sheet)

    (table,), (chart,) = boxes(make(more, B3=FRUIT))
    assert chart.left == table.right + 20


def test_a_chart_that_overlaps_another_a_little_is_trimmed():
    _, (first, second) = boxes(make(charts("B20", "J20", **BY_HAND), B3=FRUIT), theme="none")
    assert first.top == second.top and first.left > 64 and first.right <= second.left


def test_of_two_pictures_in_a_row_that_overlap_the_second_is_shifted_along_it():
    def more(_, sheet):
        sheet.insert_image("A5", "first.png", png(700, 400))
        sheet.insert_image("K5", "second.png", png(700, 400))

    _, (first, second) = boxes(make(more, A1="Sales report"))
    assert first.left == 0 and first.top == second.top and 0 < second.left - first.right < 20


def test_a_chart_is_narrowed_to_fit_the_gap_between_two_tables():
    long = [["Line", "Units"], *([f"Line {n}", n] for n in range(60))]
    wide = [WIDE[0], *WIDE[1:] * 12]
    place = charts("B8", values="=Data!$B$2:$B$5", **BY_HAND)
    (left, right), (chart,) = boxes(make(place, A1=long, K1=wide))
    assert left.right < chart.left and chart.right < right.left


def test_a_picture_is_not_taken_off_a_long_list_to_under_it():
    def more(_, sheet):
        sheet.insert_image("B40", "photo.png", png(150, 200))

    (table,), (picture,) = boxes(make(more, B3=[*FRUIT, *FRUIT[1:] * 10]))
    assert picture.left >= table.right or picture.right <= table.left


def test_charts_on_one_another_part_and_each_keeps_its_label():
    def more(book, sheet):
        for chart, label in (("H9", "I10"), ("J12", "N22")):
            charts(chart, **BY_HAND)(book, sheet)
            sheet.insert_textbox(label, "Peak", {"width": 60, "height": 20})

    data = make(more, B3=FRUIT)
    before, (_, after) = design(data).outcomes[0].before.drawings, boxes(data)
    assert not after[0].overlaps(after[1])
    for chart, label in ((0, 2), (1, 3)):
        assert after[label].left - after[chart].left == pytest.approx(
            before[label].left - before[chart].left, abs=2
        )


def test_a_chart_that_someone_dropped_on_its_table_lines_up_with_it_at_its_own_size():
    rows = [*FRUIT, *FRUIT[1:] * 3]
    (table,), (chart,) = boxes(make(charts("B6", **BY_HAND), B3=rows))
    assert (chart.top, chart.left, chart.width) == (table.top, table.right + 20, pytest.approx(528, abs=2))


def test_charts_under_a_wide_table_share_a_size_and_its_edges():
    (table,), (first, second) = boxes(make(charts("C12", "F14"), B3=WIDE))
    assert (first.top, first.width, first.height) == (second.top, second.width, second.height)
    assert first.left == table.left and second.right == pytest.approx(table.right, abs=2)


def test_a_staircase_of_charts_becomes_a_grid_though_gridlines_are_hidden():
    def more(book, sheet):
        sheet.hide_gridlines(2)
        charts("F3", "H8", "J13", "L18")(book, sheet)

    _, drawn = boxes(make(more, B3=FRUIT))
    assert len({box.left for box in drawn}) == len({box.top for box in drawn}) == 2
    assert max(box.right for box in drawn) <= 1360


def test_a_heap_that_someone_made_becomes_a_grid():
    _, drawn = boxes(make(charts("H9", "I11", "J13", **BY_HAND), B3=FRUIT))
    assert len({box.left for box in drawn}) <= 2 and len({box.width for box in drawn}) == 1


def test_each_chart_goes_beside_its_own_table():
    def more(book, sheet):
        add_chart(book, sheet, "C31", "=Data!$C$31:$C$33")
        add_chart(book, sheet, "C4", BOXES)

    (fruit, staff), (lower, upper) = boxes(make(more, B3=FRUIT, B30=STAFF), pins=["B3", "B30"])
    assert (upper.top, lower.top) == (fruit.top, staff.top) and min(upper.left, lower.left) > staff.right


def test_a_chart_starts_under_the_header_of_a_long_table():
    (table,), (chart,) = boxes(make(charts("C9"), B3=[*FRUIT, *FRUIT[1:] * 20]))
    assert 15 < chart.top - table.top < 40


def chart_of_labels(labels, kind):
    rows, last = [["Depot", "Boxes"], *([label, 5] for label in labels)], len(labels) + 3
    more = charts("C5", values=f"=Data!$C$4:$C${last}", categories=f"=Data!$B$4:$B${last}", kind=kind)
    return boxes(make(more, B3=rows))[1][0]


def test_a_chart_grows_until_its_labels_lie_flat():
    assert chart_of_labels([f"Northumberland{n}" for n in range(7)], "column").width > 7 * 95


@pytest.mark.parametrize(
    ("labels", "kind"), [(month_name[1:], "line"), ([f"Northumberland{n}" for n in range(18)], "column")]
)
def test_labels_slant_where_lying_flat_would_blow_the_chart_up(labels, kind):
    assert chart_of_labels(labels, kind).width < 600


def test_a_new_layout_neither_squeezes_a_time_series_upright_nor_blows_a_chart_up():
    tall = [["Month", "Sales"], *([f"M{n}", n] for n in range(18))]
    for table in (tall, WIDE):
        more = charts("E9", values="=Data!$E$7:$E$11", kind="line")
        _, (chart,) = boxes(
            make(more, D6=table, R2="Sales review", T30=[["Region:", "North"], ["Year:", 2026]])
        )
        assert chart.width >= 1.2 * chart.height and chart.width <= 960 and chart.height <= 480


def test_charts_in_a_row_of_a_new_layout_share_a_size():
    def more(book, sheet):
        charts("E9", values="=Data!$E$7:$E$11")(book, sheet)
        charts("G12", values="=Data!$F$7:$F$11", kind="pie")(book, sheet)

    _, (first, second) = boxes(make(more, D6=WIDE, R2="Sales review"))
    assert (first.top, first.width, first.height) == pytest.approx(
        (second.top, second.width, second.height), abs=2
    )


def test_a_chart_that_masks_its_own_helper_cells_on_a_designed_sheet_stays():
    def more(book, sheet):
        sheet.hide_gridlines(2)
        charts("A2", **BY_HAND)(book, sheet)

    assert moved(make(more, B3=FRUIT)) == [False]


@pytest.mark.parametrize(("helper", "stays"), [("=C4*2", True), (6, False)])
def test_a_chart_that_someone_laid_over_its_helper_formulas_stays(helper, stays):
    def more(book, sheet):
        chart = book.add_chart({"type": "line"})
        for values in (BOXES, "=Data!$C$12:$F$12"):
            chart.add_series({"values": values})
        sheet.insert_chart("A10", chart, BY_HAND)

    assert moved(make(more, B3=FRUIT, B12=[["Target", *[helper] * 4]])) == [not stays]


def test_a_scripts_chart_masks_its_cells_only_on_a_designed_sheet():
    def more(book, sheet):
        sheet.hide_gridlines(2)
        charts("A2")(book, sheet)

    assert (moved(make(more, B3=FRUIT)), moved(make(designed(more), B3=FRUIT))) == ([True], [False])


def stacked(front_values, see_through=False, corner="H9"):
    def more(book, sheet):
        charts("H9", **BY_HAND)(book, sheet)
        front = book.add_chart({"type": "column"})
        front.add_series({"values": front_values})
        if see_through:
            front.set_chartarea({"fill": {"none": True}})
            front.set_plotarea({"fill": {"none": True}})
        sheet.insert_chart(corner, front, BY_HAND)

    return make(more, B3=FRUIT)


def stay_stacked(data):
    return Box.overlaps(*boxes(data)[1])


def test_a_see_through_chart_stays_on_the_chart_that_it_was_laid_over():
    assert stay_stacked(stacked("=Data!$D$4:$D$7", see_through=True, corner="H10"))
    assert not stay_stacked(stacked("=Data!$D$4:$D$7", corner="H10"))


def test_a_copy_stays_hidden_under_its_chart_but_another_chart_does_not():
    assert stay_stacked(stacked(BOXES)) and not stay_stacked(stacked("=Data!$D$4:$D$7"))


def test_a_see_through_chart_may_reach_over_the_heading_of_a_designed_sheet():
    def more(book, sheet):
        sheet.hide_gridlines(2)
        sheet.set_column("A:A", 2)
        (chart := book.add_chart({"type": "column"})).add_series({"values": BOXES})
        chart.set_chartarea({"fill": {"none": True}})
        sheet.insert_chart("F3", chart, BY_HAND)

    assert moved(make(more, B3=FRUIT, G4="Boxes of each kind")) == [False]


def test_a_text_box_under_a_chart_moves_with_it():
    def more(book, sheet):
        charts("C5")(book, sheet)
        sheet.insert_textbox("E20", "Figs lead", {"y_offset": 10, "height": 30})

    _, (chart, words) = boxes(make(more, B3=FRUIT))
    assert words.top - chart.bottom == pytest.approx(22, abs=2) and chart.top != 80


def test_a_small_picture_in_a_table_is_not_taken_away_from_its_row():
    rows = [*FRUIT, *FRUIT[1:] * 4]
    assert moved(make(lambda _, sheet: sheet.insert_image("C9", "sign.png", png(60, 30)), B3=rows)) == [False]


def cover(words):
    def more(_, sheet):
        sheet.insert_image("A1", "photo.png", png(600, 400))
        if words:
            sheet.insert_textbox("C5", words)

    return more


@pytest.mark.parametrize(
    ("words", "cell", "moves"),
    [("", "A", False), ("Annual report", "Title page", False), ("", "Read this", True)],
)
def test_a_cover_is_not_moved_to_show_a_stray_cell(words, cell, moves):
    kinds = [each.kind for each in design(make(cover(words), B2=cell)).report.sheets[0].changes]
    assert ("uncovered" in kinds) == moves


def test_pictures_laid_edge_to_edge_and_a_logo_on_one_move_as_one():
    def more(_, sheet):
        sheet.insert_image("C4", "left.png", png(192, 200))
        sheet.insert_image("F4", "right.png", png(192, 200))
        sheet.insert_image("G6", "logo.png", png(40, 40))

    _, (left, right, logo) = boxes(make(more, B3=FRUIT))
    assert (right.left - left.left, right.top - left.top, logo.left - left.left) == pytest.approx(
        (192, 0, 256), abs=1
    )


def test_a_drawn_number_line_stays_with_its_labels_when_a_chart_that_touches_it_moves():
    def more(book, sheet):
        charts("D3", **BY_HAND)(book, sheet)
        sheet.insert_textbox("B16", "", {"width": 500, "height": 4})
        for corner in ("B18", "D18", "F18"):
            sheet.insert_textbox(corner, "", {"width": 120, "height": 4})
        put(sheet, "B19", [["reject", None, "unsure", None, "accept"]])

    assert moved(make(more, B3=FRUIT)) == [True, False, False, False, False]


def test_a_chart_whose_arrow_points_at_cells_stays_with_them():
    def more(book, sheet):
        charts("C6", **BY_HAND)(book, sheet)
        sheet.insert_textbox("J10", "", {"width": 200, "height": 4})

    assert moved(make(more, B3=FRUIT, M10="The peak")) == [False, False]


def test_a_pinned_chart_stays_while_the_table_under_its_corner_moves_away():
    sheet = design(SAMPLES[0], pins="K20").report.sheets[0]
    chart, *blocks = reversed(sheet.components)
    assert chart.pinned and not chart.moved and not sheet.defects_after.total
    assert all(each.moved and not each.pinned for each in blocks)
    assert max(Area.parse(each.target).top for each in blocks) < Area.parse(chart.target).bottom


def test_a_pinned_chart_stays_on_a_sheet_in_order():
    chart = design(make(charts("C5"), B3=FRUIT), pins="H15").report.sheets[0].components[-1]
    assert chart.pinned and not chart.moved


def test_a_pin_far_out_leaves_no_blank_columns_at_the_left():
    data = mess(lambda book, sheet: add_chart(book, sheet, "G9"), D3="Stock report")
    title, fruit, staff, _ = design(data, pins="M20").report.sheets[0].components
    assert not staff.moved and title.target.startswith("A1") and fruit.target.startswith("A")


@pytest.mark.parametrize(
    ("corner", "moves"),
    [("F3", False), ("B9", False), ("F6", True), ("L3", True), ("C9", True), ("B14", True)],
    ids=["beside", "under", "lower", "far across", "indented", "far down"],
)
def test_a_scripts_chart_is_in_line_only_against_an_edge_of_a_table(corner, moves):
    assert moved(make(charts(corner), B3=FRUIT, B60=STAFF)) == [moves]


def test_a_chart_that_is_lined_up_keeps_the_height_that_someone_chose():
    _, (chart,) = boxes(make(charts("C4", x_scale=1.1, y_scale=1.5), B3=FRUIT), theme="none")
    assert chart.height == pytest.approx(432)


def test_a_scripts_chart_that_is_too_low_for_its_bars_grows():
    rows = [FRUIT[0], *([f"Kind {n}", n, n] for n in range(25))]
    _, (chart,) = boxes(make(charts("F3", values="=Data!$C$4:$C$28", kind="bar"), B3=rows))
    assert chart.height > 500


def test_a_scripts_chart_under_a_table_longer_than_the_screen_goes_beside_it():
    rows = [FRUIT[0], *([f"Kind {n}", n, n] for n in range(50)), ["Total", "=SUM(C4:C53)", "=SUM(D4:D53)"]]
    (table, _), (chart,) = boxes(make(charts("B56"), B3=rows, B90=STAFF))
    assert chart.left > table.right and chart.top < 100


@pytest.mark.parametrize("place", [{}, BY_HAND], ids=["by a script", "by hand"])
def test_on_a_designed_sheet_a_chart_that_hides_nothing_stays(place):
    assert moved(make(designed(charts("H9", **place)), B3=FRUIT)) == [False]


@pytest.mark.parametrize(("side", "other"), [("width", "K3"), ("height", "B19")])
def test_a_chart_that_is_hemmed_in_is_trimmed_on_the_side_where_it_overlaps(side, other):
    def more(book, sheet):
        charts("A1", values="=Data!$AB$2:$AB$5", x_offset=1, y_offset=1, x_scale=1.4, y_scale=1.3)(
            book, sheet
        )
        sheet.hide_gridlines(2)  # With the picture, that makes it a design.
        sheet.insert_image(other, "photo.png", png(500, 300))

    _, drawings = boxes(make(more, AA1=FRUIT), theme="none", pins="N9" if side == "width" else "C28")
    chart = min(drawings)
    assert chart[:2] == (1, 1) and 0.8 < getattr(chart, side) / {"width": 672, "height": 374}[side] < 0.98


@pytest.mark.parametrize("corner", ["B2", "B9", "E2"])
def test_a_picture_is_never_shifted_off_the_edge_of_the_sheet(corner):
    rows = [WIDE[0], *WIDE[1:] * 4]
    _, (picture,) = boxes(make(lambda _, sheet: sheet.insert_image(corner, "p.png", png(300, 200)), B2=rows))
    assert picture.left >= 0 and picture.top >= 0


def test_a_scripts_charts_of_a_chosen_size_are_all_lined_up_once_one_hides_something():
    (table,), (first, second) = boxes(make(charts("D7", "N30", x_scale=1.1), B3=FRUIT))
    assert first.top == table.top and second.top < first.bottom + 25


@pytest.mark.parametrize(
    ("corner", "place"),
    [("B3", {"x_scale": 0.8, "y_scale": 0.8}), ("D7", {})],
    ids=["deep in its table", "at its default size"],
)
def test_a_chart_that_was_dragged_carelessly_is_lined_up_and_not_only_shifted(corner, place):
    rows = [*FRUIT, *FRUIT[1:]] if place else FRUIT
    more = charts(corner, x_offset=7, y_offset=9, **place)
    (table, _), (chart,) = boxes(make(more, B3=rows, B60=STAFF))
    assert (chart.top, chart.left - table.right) == (table.top, 20)


def test_a_chart_goes_to_the_table_that_it_reads_and_not_to_the_one_that_it_lies_on():
    (first, _), (chart,) = boxes(make(charts("B41"), B3=FRUIT, B40=STAFF))
    assert chart.top == first.top


def test_a_chart_that_is_too_narrow_for_its_labels_grows_though_it_is_in_line():
    rows = [FRUIT[0], *([f"Wholesale customer {n}", n, n] for n in range(10))]
    more = charts("F3", values="=Data!$C$4:$C$13", categories="=Data!$B$4:$B$13")
    assert boxes(make(more, B3=rows))[1][0].width > 600


@pytest.mark.parametrize(("count", "rows"), [(3, [3]), (4, [2, 2])])
def test_charts_fill_rows_of_three_but_none_is_left_alone_in_the_last(count, rows):
    _, drawings = boxes(make(charts(*(f"E{5 + n}" for n in range(count)), kind="pie"), B3=WIDE))
    tops = [box.top for box in drawings]
    assert [tops.count(top) for top in sorted(set(tops))] == rows


def test_a_chart_does_not_mask_a_table_that_shows_beside_it():
    def more(book, sheet):
        sheet.hide_gridlines(2)
        charts("C3", **BY_HAND)(book, sheet)

    assert moved(make(more, B3=FRUIT)) == [True]
