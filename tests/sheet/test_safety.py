import pytest
from openpyxl.utils import range_boundaries

from books import FRUIT, component, load, make, mess, offset, parts, patched, went, with_part
from sheetdesigner import VerificationError, design
from sheetdesigner.sheet import planner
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
        make(lambda _, s: s.write_dynamic_array_formula("H9:H12", "=SORT(G9:G12)"), F8=FRUIT, F30=FRUIT)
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
    original = planner._Planner.outcome

    def faulty(self):
        (outcome := original(self)).plan.moves.append(move)
        return outcome

    monkeypatch.setattr(planner._Planner, "outcome", faulty)
    with pytest.raises(VerificationError, match="nothing was written"):
        design(mess(A1=[["=SUM(G9:G12)"]]), tmp_path / "out.xlsx", fit_only=True)
    assert not list(tmp_path.iterdir())
