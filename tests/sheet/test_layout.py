import runpy
from itertools import combinations
from pathlib import Path

import pytest
from books import FRUIT, SAMPLES, STAFF, add_chart, load, make, mess, offset, pixels, png, put, went

from sheetdesigner import design, score
from sheetdesigner.xlsx.address import Area

write_raw_sheet = runpy.run_path(Path(__file__).parents[2] / "benchmarks/raw_sheets.py")["write_raw_sheet"]
LONG = [FRUIT[0], *([f"Fruit {n}", n, n * 3] for n in range(200))]


def assert_orderly(result):
    sheet, after = result.report.sheets[0], result.outcomes[0].after
    assert not sheet.defects_after.total and sheet.score_after.overlap == 0
    assert all(a.gap(b) >= 15 for a, b in combinations(after.boxes, 2))
    for each, box in zip(sheet.components, after.boxes, strict=True):
        source, target = Area.parse(each.source), Area.parse(each.target)
        if each.type == "chart":
            assert box.width >= 390 and box.height >= 240
        elif each.type != "title":
            assert (source.rows, source.columns) == (target.rows, target.columns)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_each_sample_is_rearranged_under_its_title_within_a_screen(sample):
    result = design(sample)
    sheet = result.report.sheets[0]
    assert_orderly(result)
    # The shift plan's chart stays under its table, which leaves a hole that costs it the 5.2 of the others.
    assert sheet.action == "rearranged" and sheet.score_after.total > 5.1
    assert all(each.target.startswith("A1:") for each in sheet.components if each.type == "title")
    assert max(box.right for box in result.outcomes[0].after.boxes) <= 1400
    assert score(result.workbook)[0].score.total == pytest.approx(sheet.score_after.total, abs=0.1)


@pytest.mark.parametrize("seed", range(12))
def test_any_raw_sheet_comes_out_orderly_and_a_second_run_changes_nothing(tmp_path, seed):
    write_raw_sheet(path := tmp_path / "raw.xlsx", seed)
    theme = "none" if seed % 3 == 0 else None
    result = design(path, theme=theme)
    assert_orderly(result)
    assert design(result.workbook, theme=theme).workbook == result.workbook


@pytest.mark.parametrize(
    "options", [{"rearrange": True}, {"fit_only": True}, {"rearrange": True, "theme": "none"}]
)
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_second_run_with_the_same_options_changes_nothing(sample, options):
    first = design(sample, **options).workbook
    assert design(first, **options).workbook == first


def test_forty_components_stay_orderly(tmp_path):
    write_raw_sheet(tmp_path / "raw.xlsx", 1, 40)
    result = design(tmp_path / "raw.xlsx")
    assert_orderly(result)
    # The 4.7 of a free packing is out of reach: sections stay whole and in order, and so leave holes.
    assert result.report.sheets[0].score_after.total > 4.5


def test_a_facts_short_value_fits_its_column_in_a_new_layout():
    facts = [["Owner:", "Northern stores"], ["Year:", 2026]]
    result = design(make(F8=[row[:2] for row in FRUIT], F30=facts, M20=STAFF, T44=FRUIT))
    assert pixels(load(result), went(result, "G30").rstrip("0123456789")) > 95


def test_the_same_input_gives_the_same_bytes():
    assert design(SAMPLES[0]).workbook == design(SAMPLES[0]).workbook


def test_the_chart_of_a_long_table_is_at_the_top():
    result = design(make(lambda book, sheet: add_chart(book, sheet, "D230", "=Data!$E$6:$E$205"), D5=LONG))
    # The table starts in row 5 and stays there, and its chart starts under its header, which is frozen.
    assert result.outcomes[0].after.drawings[0].top < 110


@pytest.mark.parametrize("options", [{}, {"fit_only": True}])
def test_a_picture_keeps_its_size(options):
    data = mess(
        lambda _, sheet: sheet.insert_image("F14", "x.png", png(300, 90)), F9="A label that is far too long"
    )
    box = design(design(data, **options).workbook, fit_only=True).outcomes[0].before.drawings[0]
    assert (box.width, box.height) == pytest.approx((300, 90), abs=1)


def test_fit_only_moves_and_paints_nothing():
    result = design(mess(F9="A label that is far too long"), fit_only=True)
    assert not any(each.moved for each in result.report.sheets[0].components)
    assert not load(result)["F8"].font.b and pixels(load(result), "F") > 160


def test_a_designed_sheet_keeps_its_arrangement_and_has_only_its_defects_mended():
    def more(book, sheet):
        sheet.hide_gridlines(2)
        sheet.set_column("A:A", 2)
        sheet.write("H9", 1234567.89, book.add_format({"num_format": "#,##0.00"}))
        add_chart(book, sheet, "M18")

    result = design(mess(more), theme="none")
    plan, sheet = result.plans[0], result.report.sheets[0]
    assert not plan.moves and not plan.restyles and list(plan.widths) == [8]
    assert sheet.defects_before.total == 2 and not sheet.defects_after.total and "designed" in sheet.reason


def test_an_orderly_sheet_without_defects_comes_back_byte_for_byte():
    def more(book, sheet):
        put(sheet, "B4", FRUIT, book.add_format({"border": 1}))
        put(sheet, "B11", STAFF, book.add_format({"border": 1}))

    data = make(more, B2="A sentence of prose that spills over the empty cells to its right, as it may.")
    assert design(data, theme="none").workbook == data


def test_scattered_tables_move_with_captions_that_stand_off_from_them():
    result = design(make(B1="Stock report", C6="Fruit", C9=FRUIT, L18="Staff", L21=STAFF))
    assert (
        offset(result, "C6")
        == offset(result, "C9")
        != offset(result, "L21")
        == offset(result, "L18")
        != (0, 0)
    )


def test_scattered_tables_are_a_mess_though_their_headers_are_painted():
    def more(book, sheet):
        painted = book.add_format({"bold": True, "bg_color": "#DDEBF7"})
        for corner, rows in (("C6", FRUIT), ("K19", STAFF)):
            put(sheet, corner, rows[:1], painted)

    result = design(make(more, H2="Stock report", C6=FRUIT, K19=STAFF))
    assert_orderly(result)
    assert went(result, "K19")


def test_a_short_table_does_not_go_under_a_long_one():
    result = design(make(B2=LONG, J30=STAFF, C220=FRUIT))
    assert max(box.top for box in result.outcomes[0].after.boxes) < 500


@pytest.mark.parametrize(("beside", "cut"), [({}, 1), ({"bg_color": "navy"}, 0)])
def test_white_text_may_spill_only_over_a_fill(beside, cut):
    def more(book, sheet):
        sheet.write("A1", "A white heading", book.add_format({"font_color": "white", "bg_color": "navy"}))
        sheet.write_blank("B1", None, book.add_format(beside))

    sheet = design(make(more)).report.sheets[0]
    assert (sheet.defects_before.cut_text, sheet.defects_after.cut_text) == (cut, 0)


def test_a_bold_label_with_its_value_is_no_header():
    def more(book, sheet):
        put(sheet, "A1", [["Sources:", "Land use"]], book.add_format({"bold": True}))

    data = make(more, A2=[["", "Forest service"], ["", "Yearbook"], ["Also", "Page 22"], ["Seen", "May"]])
    assert not load(design(data))["A1"].fill.fill_type


def test_a_chart_with_a_label_on_it_is_taken_off_the_table_and_keeps_its_label():
    def more(book, sheet):
        add_chart(book, sheet, "G9")
        sheet.insert_textbox("I11", "Peak", {"width": 80, "height": 30})

    result = design(mess(more))
    offsets = [
        (label.left - chart.left, label.top - chart.top)
        for chart, label in (result.outcomes[0].before.drawings, result.outcomes[0].after.drawings)
    ]
    assert result.report.sheets[0].action == "rearranged" and not result.report.sheets[0].defects_after.total
    assert offsets[1] == pytest.approx(offsets[0], abs=1)
