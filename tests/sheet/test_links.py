"""Blocks that line up on purpose are linked, and a new layout moves them as one."""

import pytest
from books import FRUIT, STAFF, add_chart, make, offset, png, put

from sheetdesigner import design
from sheetdesigner.xlsx.address import Area

REVIEWS = [["Grade", "Bonus"], ["Good", 100], ["Fair", 50], ["Good", 90], ["Poor", 0]]


def linked(more=None, **blocks):
    """The result for fruit at F8:H12 in a mess, and why other components are linked to it."""
    result = design(make(more, **{"F8": FRUIT, "U40": STAFF, "AB50": STAFF} | blocks), theme="none")
    model = result.outcomes[0].before.structure
    fruit = next(n for n, each in enumerate(model.blocks) if each.area.meets(Area.parse("F9")))
    return result, [link.reason for link in model.links if fruit in (link.first, link.second)]


@pytest.mark.parametrize(
    ("corner", "rows", "words"),
    [
        ("F5", "Fruit in store", "caption"),
        ("F14", "Note: counted on Monday.", "note"),
        ("K10", "check this one", "remarks"),
        ("P10", "← Bruised, hold back", "points"),
        ("R12", "<-- Recount", "points"),
        ("P9", "Reorder this one", "points"),
        ("P11", "sold out on Friday", "points"),
        ("A10", "Late →", "points"),
        ("G22", "↑ Counted twice", "points"),
        ("J8", REVIEWS, "halves"),
        ("K8", REVIEWS[:4], "halves"),
        ("P8", REVIEWS, "halves"),
        ("J8", [["Bonus", "Extra"], [100, 5], [50, 7]], "halves"),
        ("F22", [["", "Boxes", "Price"], ["Least", "=MIN(G9:G12)", "=MIN(H9:H12)"]], "formulas"),
        ("N9", [["Twice", f"=G{row}*2"] for row in (9, 10, 11)], "formulas"),
        ("G20", [["=SUM(G9:G12)"]], "formulas"),
        ("G24", [[29]], "bare figures"),
        ("F17", [["Last year", 25, 90]], "no headings"),
        ("F15", [["Counted by:", "Stores"], ["Checked by:", "Office"]], "carries on"),
    ],
)
def test_what_lines_up_with_a_table_on_purpose_moves_with_it(corner, rows, words):
    result, reasons = linked(C2="Stock report", **{corner: rows})
    assert len(reasons) == 1 and words in reasons[0]
    inside = str(Area.parse(corner).shifted(len(rows) - 1 if isinstance(rows, list) else 0, 0))
    assert offset(result, inside) == offset(result, "F8") != (0, 0)


@pytest.mark.parametrize(
    ("corner", "rows"),
    [
        ("F22", [["Total boxes", "=SUM(G9:G12)"], ["Most boxes", "=MAX(G9:G12)"]]),
        ("F16", STAFF),
        ("K10", [*STAFF, *STAFF[1:]]),
        ("F20", "Note: counted on Monday."),
    ],
)
def test_what_only_happens_to_be_near_is_not_linked(corner, rows):
    assert linked(C2="Stock report", **{corner: rows})[1] == []


def test_the_spacer_between_two_halves_is_no_wider_than_a_gutter():
    after = linked(J8=REVIEWS)[0].outcomes[0].after
    assert after.boxes[1].left - after.boxes[0].right <= 21


def test_tables_that_touch_move_as_one():
    def more(_, sheet):
        sheet.add_table("F8:H12", {"autofilter": False, "columns": [{"header": name} for name in FRUIT[0]]})
        sheet.add_table("I11:J14", {"autofilter": False, "columns": [{"header": name} for name in STAFF[0]]})

    result, reasons = linked(more, I11=STAFF)
    assert reasons == ["they touch"] and offset(result, "I11") == offset(result, "F8") != (0, 0)


def test_boxes_to_tick_stay_beside_their_rows():
    result, reasons = linked(lambda book, s: put(s, "J9", [[None, None]] * 3, book.add_format({"border": 1})))
    assert reasons and offset(result, "J9") == offset(result, "F8") != (0, 0)


def test_a_caption_just_under_one_table_belongs_to_the_next():
    assert linked(C2="Stock report", F14="Staff", F16=STAFF)[1] == []


def test_a_picture_in_an_empty_part_of_a_table_moves_with_it():
    rows = [["Fruit", "Boxes", "Photo", "Price"], *([f"Kind {n}", n, None, n] for n in range(9))]
    result, reasons = linked(lambda _, sheet: sheet.insert_image("H10", "pear.png", png(60, 115)), F8=rows)
    assert reasons and drawn_offset(result) == offset(result, "F8") != (0, 0)


def test_a_title_goes_with_the_table_that_it_sits_on_and_that_table_goes_first():
    result, _ = linked(lambda book, s: put(s, "F7", "Stock report", book.add_format({"font_size": 18})))
    assert offset(result, "F7") == offset(result, "F8") == (-6, -5)


def test_a_subtitle_stays_under_its_title():
    def title(book, sheet):
        put(sheet, "K2", "Stock report", book.add_format({"font_size": 18}))

    result, _ = linked(title, K4="Source: the stores' count.")
    assert offset(result, "K2") == offset(result, "K4") == (-1, -10)


def drawn_offset(result):
    drawing = result.report.sheets[0].components[-1]
    source, target = Area.parse(drawing.source), Area.parse(drawing.target)
    return target.top - source.top, target.left - source.left


@pytest.mark.parametrize(
    "draw",
    [
        lambda _, sheet: sheet.insert_textbox("I10", "Too few", {"width": 90, "height": 30}),
        lambda _, sheet: sheet.insert_image("I10", "pear.png", png(30, 18)),
    ],
    ids=["callout", "thumbnail"],
)
def test_a_drawing_at_a_row_moves_with_it(draw):
    result, reasons = linked(draw)
    assert reasons and drawn_offset(result) == offset(result, "F8") != (0, 0)


@pytest.mark.parametrize("caption", ["L19", "L35"])
def test_a_caption_stays_with_its_chart(caption):
    result, _ = linked(
        lambda b, s: add_chart(b, s, "L20"), C2="Stock report", **{caption: "Boxes of each kind"}
    )
    assert drawn_offset(result) == offset(result, caption) != (0, 0)


def test_a_far_remark_comes_close_to_its_row_and_runs_on_under_no_other_table():
    result, _ = linked(C2="Stock report", O10="← Bruised, and to be held back until Monday")
    after = result.outcomes[0].after
    fruit, remark = (
        after.measured.grid.box(Area.parse(cell).shifted(*offset(result, cell))) for cell in ("H10", "O10")
    )
    assert remark.top == fruit.top and remark.left - fruit.right < 200 < remark.width
