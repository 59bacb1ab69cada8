import pytest
from books import FRUIT, add_chart, component, load, make, mess, offset, parts, patched, went, with_part, xml
from openpyxl.utils import range_boundaries

from sheetdesigner import VerificationError, design, planning
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.plan import Move


def reading(formula, more=None):
    """The mess, read by a formula on another sheet."""

    def add(book, sheet):
        book.add_worksheet("Other").write("A1", formula)
        if more:
            more(book, sheet)

    return design(mess(add), rearrange=True)


@pytest.mark.parametrize(
    "formula",
    [
        "=SUM(Data!G9:N21)",
        "=SUM(Data!G9:INDEX(Data!N21:N23,2))",
        "=SUM(OFFSET(Data!G9,0,0,13,8))",
        "=SUM(Both)",
    ],
)
def test_blocks_that_one_range_spans_move_as_one(formula):
    result = reading(
        formula, lambda book, _: book.define_name("Both", "=Data!$H$12:$M$20") if "Both" in formula else None
    )
    assert offset(result, "F8") == offset(result, "M20") != (0, 0)


@pytest.mark.parametrize("formula", ["=SUM(Data!G9:G1000)", "=SUM(Data!G:G)", "=SUMIF(Data!F:F,1,Data!G:G)"])
def test_a_range_that_overhangs_its_table_keeps_that_space_clear(formula):
    result = reading(formula)
    column = range_boundaries(went(result, "G9"))[0]
    left, top, right, _ = range_boundaries(went(result, "M20:N23"))
    assert not left <= column <= right or ("G9" in formula and top < range_boundaries(went(result, "G9"))[1])


def test_nothing_lands_on_an_empty_cell_that_a_formula_reads():
    result = reading("=Data!A2+Data!B3")
    assert went(result, "F8") and load(result)["A2"].value is load(result)["B3"].value is None


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ('=INDIRECT("Data!G9")', "INDIRECT"),
        ('=HYPERLINK("#Data!G9","Go")', "names its cells in text"),
        ("=ROW(Data!G9)+COLUMN(Data!G9)", "row number"),
        ('=CELL("address",Data!G9)', "column number"),
        ("=SUM(Data:Other!G9)", "several sheets"),
        ("=Data!G9:G12*2", "in line with it"),
    ],
)
def test_what_depends_on_position_pins_its_block_and_no_other(formula, reason):
    result = reading(formula)
    assert offset(result, "F8") == (0, 0) and reason in component(result, "F8").pinned
    assert offset(result, "M20") != (0, 0) and component(result, "M20").pinned is None


@pytest.mark.parametrize("formula", ["=MATCH(5,Data!G:G,0)", "=ROW(Data!G9)", "=OFFSET(Data!G9,B1,0)"])
def test_what_depends_on_the_row_alone_may_still_move_across(formula):
    down, across = offset(reading(formula), "F8")
    assert down == 0 and across != 0


@pytest.mark.parametrize("formula", ["=INDIRECT(B1)", '=INDIRECT("Data!G"&B1)', "=OFFSET(Data!G9,B1,B2)"])
def test_an_address_that_is_computed_pins_the_whole_sheet(formula):
    assert not reading(formula).plans[0].moves


def test_indirect_on_another_sheets_own_cells_pins_nothing_here():
    assert went(reading('=INDIRECT("B"&B1)'), "F8")


def test_a_name_that_counts_from_its_caller_pins():
    assert not reading("=Left", lambda book, _: book.define_name("Left", "=Data!XFD1")).plans[0].moves


def test_a_pinned_block_is_still_fitted():
    result = design(mess(F9="A label that is far too long", A30=[['=INDIRECT("F9")']]))
    assert offset(result, "F8") == (0, 0) and result.report.sheets[0].defects_after.total == 0


def test_a_part_that_is_not_understood_pins_its_sheet():
    result = design(with_part(mess(), "planningView", "plan.xml", '<plan at="F8"/>'))
    assert not result.plans[0].moves and "xl/plan.xml" in component(result, "F8").pinned


def test_an_element_that_is_not_understood_pins_its_sheet():
    result = design(
        patched(mess(), "</worksheet>", '<extLst><ext uri="x"><new ref="F8"/></ext></extLst></worksheet>')
    )
    assert not result.plans[0].moves and "<new>" in component(result, "F8").pinned


def test_macros_pin_by_default_and_are_kept_byte_for_byte():
    data = with_part(
        mess(F9="A label that is far too long"), "vbaProject", "vbaProject.bin", b"\1\2", "xl/workbook.xml"
    )
    result = design(data)
    assert not result.plans[0].moves and result.plans[0].widths and "macros" in component(result, "F8").pinned
    forced = design(data, rearrange=True)
    assert went(forced, "F8") and parts(forced.workbook)["xl/vbaProject.bin"] == b"\1\2"


def test_a_protected_sheet_is_left_alone():
    data = mess(lambda _, sheet: sheet.protect(), F9="A label that is far too long")
    result = design(data, rearrange=True)
    assert result.workbook == data and result.report.sheets[0].reason == "it is protected"


def test_a_caption_and_a_footnote_stay_with_their_table():
    result = design(mess(B2="Stock report", F7="Fruit in store", F13="Note: counted on Monday."))
    assert offset(result, "F7") == offset(result, "F8") == offset(result, "F13") != (0, 0)


def test_nothing_goes_into_hidden_rows():
    result = design(mess(lambda _, sheet: sheet.set_row(2, options={"hidden": True})))
    sheet = load(result)
    assert went(result, "F8") and sheet.row_dimensions[3].hidden and not any(cell.value for cell in sheet[3])


def test_nothing_goes_under_a_spill():
    result = design(
        make(lambda _, s: s.write_dynamic_array_formula("H9:H12", "=SORT(G9:G12)"), F8=FRUIT, F30=FRUIT),
        rearrange=True,
    )
    (left, top, *_), (other_left, other_top, *_) = (
        range_boundaries(went(result, cell)) for cell in ("F8", "F30")
    )
    assert other_top < top or abs(other_left - left) > 2


@pytest.mark.parametrize("pin", ["G10", "Data!F8:H12", "'data'!$F$8"])
def test_the_user_can_pin_a_block(pin):
    result = design(mess(), pins=[pin])
    assert offset(result, "F8") == (0, 0) != offset(result, "M20")
    assert component(result, "F8").pinned == "you pinned it"


@pytest.mark.parametrize(
    "move", [Move(Area(8, 6, 10, 8), 0, 20), Move(Area(8, 6, 12, 8), 12, 7)], ids=["parts", "covers"]
)
def test_a_plan_that_would_do_damage_is_caught_and_nothing_is_written(move, monkeypatch, tmp_path):
    original = planning.design_sheet

    def faulty(*arguments):
        (outcome := original(*arguments)).plan.moves.append(move)
        return outcome

    monkeypatch.setattr(planning, "design_sheet", faulty)
    with pytest.raises(VerificationError, match="nothing was written"):
        design(mess(A1=[["=SUM(G9:G12)"]]), tmp_path / "out.xlsx", fit_only=True)
    assert not list(tmp_path.iterdir())


def test_a_variable_does_not_hide_a_dependence_on_position():
    formula = "=_xlfn.LET(_xlpm.r,Data!G9,ROW(_xlpm.r)+COLUMN(_xlpm.r))"
    assert offset(reading(formula), "F8") == (0, 0)


@pytest.mark.parametrize("formula", ["=HYPERLINK(Data!M21)", '=HYPERLINK("[book.xlsx]Data!G9")'])
def test_a_link_whose_target_is_text_pins_that_target(formula):
    result = reading(
        formula, lambda _, sheet: sheet.write("M21", "#Data!G9" if "M21" in formula else "Sales")
    )
    assert offset(result, "F8") == (0, 0) != offset(result, "M20")


def test_a_spill_of_unknown_size_keeps_all_below_and_beside_it_clear():
    result = design(mess(lambda _, s: s.write_dynamic_array_formula("C31", "=UNIQUE(F9:F12)"), C30="Kinds"))
    column, row = range_boundaries(went(result, "C31"))[:2]
    corners = [
        range_boundaries(went(result, corner, like=block))[:2]
        for corner, block in (("H12", "F8"), ("N23", "M20"))
    ]
    assert all(right < column or bottom < row for right, bottom in corners)


def test_an_array_formula_is_never_merged_as_a_title():
    result = design(
        mess(lambda _, s: s.write_array_formula("C2", '{="Report "&SUM(G9:G12)}', None, "Report 29"))
    )
    assert went(result, "F8") and not load(result).merged_cells.ranges


def test_a_note_is_not_merged_over_cells_that_are_read():
    note = "A remark that is very much longer than the room that it has before the next value. " * 2
    assert load(design(make(A1=note, E1=[[1]]))).merged_cells.ranges
    assert not load(design(make(A1=note, E1=[["=B1"]]))).merged_cells.ranges


def test_a_column_without_width_stays_without():
    result = design(
        patched(mess(), "<sheetData>", '<cols><col min="7" max="7" width="0"/></cols><sheetData>')
    )
    assert f'max="{range_boundaries(went(result, "G8"))[0]}" width="0"' in xml(result)


def test_a_sheet_whose_unused_rows_are_hidden_is_not_moved():
    assert not design(mess(lambda _, sheet: sheet.set_default_row(hide_unused_rows=True))).plans[0].moves


def test_a_hidden_row_under_one_block_and_anothers_callout_ties_the_two():
    def more(_, sheet):
        sheet.set_row(21, options={"hidden": True})
        sheet.insert_textbox("F13", "See above", {"width": 100, "height": 220})

    result = design(mess(more), rearrange=True)
    assert offset(result, "F8") == offset(result, "M20") != (0, 0)


def test_a_remark_stays_beside_its_row_and_a_bare_sum_under_its_column():
    result = design(mess(B2="Stock report", K10="check this one", G18=[["=SUM(G9:G12)"]]))
    assert offset(result, "K10") == offset(result, "G18") == offset(result, "F8") != (0, 0)


def test_a_pane_frozen_over_blank_rows_is_thawed_and_cuts_no_table():
    assert load(design(mess(lambda _, sheet: sheet.freeze_panes(3, 0)))).freeze_panes is None


def test_pinning_a_table_does_not_pin_the_chart_that_covers_it():
    result = design(mess(lambda book, sheet: add_chart(book, sheet, "G9")), pins="F8:H12")
    assert not result.report.sheets[0].defects_after.total
