import pytest

from ..books import FRUIT, make, patched
from .kit import BLACK, WHITE, Seen, write

RED, GRID = (255, 0, 0), (225, 225, 225)


@pytest.mark.parametrize(
    ("value", "code", "width", "shown"),
    [
        (99.96, "General", 34, "100"),
        (1 / 3, "General", 64, "0.333333"),
        (123456789012, "General", 64, "1.23E+11"),
        (1234567.891, "#,##0.00", 64, "########"),
        (1234567.891, "#,##0.00", 100, "1,234,567.89"),
        (46023, "yyyy-mm-dd", 100, "2026-01-01"),
        (-3, "yyyy-mm-dd", 64, "########"),
        ("north", '"Region: "@', 100, "Region: north"),
    ],
)
def test_a_value_shows_as_its_format_and_its_column_allow(value, code, width, shown):
    def fill(book, sheet):
        sheet.set_column_pixels("A:A", width)
        sheet.write("A1", value, book.add_format({"num_format": code}))

    assert Seen(fill).texts == {"A1": shown}


def test_a_format_may_name_a_colour_and_push_its_sign_aside():
    seen = Seen(write("A1", -8, num_format="$* 0;[Red]$* -0", bold=True))
    left, _, right, _ = seen.ink("A1")
    assert left < 5 and right > 58 and 'fill="#FF0000"' in seen.svg


def test_a_formula_without_a_stored_result_is_calculated_or_marked():
    seen = Seen(A1=[[2, 3, "=A1*B1", "=NOSUCH(A1)"]])
    assert (seen.texts["C1"], seen.texts["D1"]) == ("6", "=…")


def test_text_runs_on_only_over_empty_cells():
    seen = Seen(A1=[["a long heading that runs on"], ["a long heading that is cut", None, " "]])
    assert seen.ink("C1") and seen.ink("B2") and not seen.ink("C2")


def test_a_border_gives_way_to_text_that_runs_over_it():
    seen = Seen(write("A1", "a long heading that runs on", right=1, border_color="red"))
    assert RED not in seen.colours(seen.box("A1:B1"))


def test_wrapped_text_grows_its_row_and_shrunk_text_fits_its_cell():
    wrapped, shrunk = (
        Seen(write("A1", "several words to set", **{way: True})) for way in ("text_wrap", "shrink")
    )
    assert wrapped.ink("A1")[3] > 45 and not wrapped.ink("B1")
    assert shrunk.ink("A1")[2] > 55 and not shrunk.ink("B1")


def test_turned_text_stands_up():
    def fill(book, sheet):
        sheet.set_row_pixels(0, 120)
        sheet.write("A1", "Upright words", book.add_format({"rotation": 90}))

    left, top, right, bottom = Seen(fill).ink("A1")
    assert bottom - top > 4 * (right - left)


def test_rich_text_keeps_each_runs_font():
    def fill(book, sheet):
        struck = book.add_format({"font_color": "red", "font_strikeout": True})
        sheet.write_rich_string("A1", "was ", struck, "high")

    seen = Seen(fill)
    assert (
        'fill="#FF0000" text-decoration="line-through">high<' in seen.svg and seen.texts["A1"] == "was high"
    )


def test_right_to_left_text_and_sheets_start_at_the_right():
    assert Seen(A1="שלום").ink("A1")[0] > 20
    mirrored = Seen(lambda _, sheet: sheet.right_to_left(), A1=FRUIT)
    assert mirrored.box("A1").left == mirrored.box("B1").right


def test_a_merge_has_no_lines_inside():
    seen = Seen(lambda book, sheet: sheet.merge_range("B2:D4", "", book.add_format({"border": 1})))
    assert seen.colours(seen.box("B2:D4").grown(-2)) == {WHITE}
    assert BLACK in seen.colours(seen.box("D3").grown(1)) and GRID in seen.colours(seen.box("F3").grown(1))


def test_whole_rows_and_columns_are_filled_and_patterns_hatched():
    def fill(book, sheet):
        sheet.set_column("C:C", None, book.add_format({"bg_color": "red"}))
        sheet.set_row(2, None, book.add_format({"bg_color": "#00FF00"}))
        sheet.write_blank(
            "A1", None, book.add_format({"pattern": 11, "fg_color": "red", "bg_color": "white"})
        )

    seen = Seen(fill)
    assert [seen.colour(cell) for cell in ("C5", "E3", "C3", "B2")] == [RED, (0, 255, 0), (0, 255, 0), WHITE]
    assert {RED, WHITE} <= seen.colours(seen.box("A1").grown(-2))


def test_a_workbooks_own_old_palette_is_used():
    data = patched(make(write("A1", 1, bg_color="red")), 'rgb="FFFF0000"', 'indexed="0"', "xl/styles.xml")
    own = '<colors><indexedColors><rgbColor rgb="00123456"/></indexedColors></colors></styleSheet>'
    assert Seen(patched(data, "</styleSheet>", own, "xl/styles.xml")).colour("A1") == (0x12, 0x34, 0x56)


def test_a_tables_style_shows_beneath_its_cells_own_fills():
    def fill(book, sheet):
        sheet.add_table("A1:C5", {"style": "Table Style Medium 2", "data": FRUIT[1:]})
        sheet.write("B2", 3, book.add_format({"bg_color": "red"}))

    seen = Seen(fill)
    header, band = seen.colour("A1", 0.02), seen.colour("C4")
    assert header == (0x4F, 0x81, 0xBD) and band == (0xDC, 0xE6, 0xF2)
    assert (seen.colour("B2"), seen.colour("C3")) == (RED, WHITE)


@pytest.mark.parametrize(
    ("rule", "marked"),
    [
        ({"type": "cell", "criteria": ">", "value": 5}, "B4 B5"),
        ({"type": "cell", "criteria": "between", "minimum": 4, "maximum": "$B$4"}, "B3 B4"),
        ({"type": "top", "value": 1}, "B5"),
        ({"type": "bottom", "value": 50, "criteria": "%"}, "B2 B3"),
        ({"type": "average", "criteria": "below"}, "B2 B3"),
        ({"type": "text", "criteria": "begins with", "value": "1"}, "B5"),
        ({"type": "duplicate"}, ""),
        ({"type": "unique"}, "B2 B3 B4 B5"),
        ({"type": "formula", "criteria": '=LEFT($A2,1)="P"'}, "B3 B4"),
        ({"type": "formula", "criteria": "=MOD(ROW(),2)=0"}, "B2 B4"),
        ({"type": "formula", "criteria": "=C2=MAX($C:$C)"}, "B5"),
    ],
)
def test_a_conditional_format_paints_the_cells_that_meet_it(rule, marked):
    def fill(book, sheet):
        sheet.conditional_format("B2:B5", rule | {"format": book.add_format({"bg_color": "red"})})

    seen = Seen(fill, A1=FRUIT)
    assert [cell for cell in ("B2", "B3", "B4", "B5") if seen.colour(cell) == RED] == marked.split()
    assert "not drawn" not in seen.svg


def test_the_first_rule_wins_and_one_that_cannot_be_worked_out_is_told():
    def fill(book, sheet):
        for formula, colour in (("=B2>4", "red"), ("=TRUE", "black"), ('=INDIRECT("A1")=1', "blue")):
            look = book.add_format({"bg_color": colour})
            sheet.conditional_format("B2:B5", {"type": "formula", "criteria": formula, "format": look})

    seen = Seen(fill, A1=FRUIT)
    assert (seen.colour("B2"), seen.colour("B3")) == (BLACK, RED)
    assert "1 conditional format is not drawn" in seen.words


def test_scales_bars_and_icons_follow_the_values():
    def fill(_, sheet):
        sheet.conditional_format("A1:A3", {"type": "2_color_scale", "min_color": "white", "max_color": "red"})
        sheet.conditional_format("B1:B3", {"type": "data_bar", "bar_only": True})
        sheet.conditional_format("C1:C3", {"type": "icon_set", "icon_style": "3_arrows"})

    seen = Seen(fill, A1=[[n] * 3 for n in (0, 5, 10)])
    assert [seen.colour(f"A{row}") for row in (1, 2, 3)] == [WHITE, (255, 128, 128), RED]
    assert (
        seen.colour("B2", 0.4) == seen.colour("B3", 0.9) != seen.colour("B2", 0.6) and "B2" not in seen.texts
    )
    assert [word for word in seen.words if word in "↓→↑"] == ["↓", "→", "↑"]


def test_a_long_table_is_folded_with_a_mark_and_what_follows_it_is_drawn():
    seen = Seen(
        A1=[[f"row {n}", n] for n in range(1, 5001)], D2500="beside", A9000="far below", ZZ3="far right"
    )
    assert {"row 1", "row 5000", "beside", "far below", "far right"} <= set(seen.texts.values())
    assert "Rows 2,525 to 4,993 are not drawn" in seen.words and seen.picture.height < 4000


def test_very_much_text_is_shortened_with_an_ellipsis():
    texts = Seen(A1=[[f"{n} " + "word " * 900] for n in range(150)]).texts
    assert all(each.endswith("…") for each in texts.values()) and sum(map(len, texts.values())) < 200_000


def test_a_sheet_with_a_landmark_in_every_row_is_still_bounded():
    seen = Seen(A1=[[n] if n % 2 else [] for n in range(1, 4000)])
    assert seen.picture.height < 7000 and "A3999" in seen.texts
