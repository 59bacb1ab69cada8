import pytest
from books import FRUIT, load, make, mess, patched

from sheetdesigner import InputError, design

CELL = '<c r="G9"><v>3</v></c>'


@pytest.mark.parametrize(
    "cell",
    [
        '<c r="G9"><v>3</v>',
        '<c r="G9"/><v>3</v></c>',
        '<c r="G9"><v>3</v></c></c>',
        '<c r="G9"><v>3</v><v>4</v></c>',
        '<c r="G9"><v>3\0</v></c>',
        '<c r="G9" s="0><v>3</v></c>',
        '<c r="G9">3</c>',
        '<c r="G9"><v>3</v></c>4',
        '<c r="G9"><v>3</v></c><v>4</v>',
        '<c r="G9"><row r="9"/></c><x/>',
        '<c r="G9" r="G9"><v>3</v></c>',
        '<c r="G9"><f>1<v>3</v></c>',
        '<c r="G9"><f>1&2</f><v>3</v></c>',
        '<c r="G9"><f>1&2</f></c>',
        '<c r="G0"><v>3</v></c>',
        '<c r="XFE9"><v>3</v></c>',
        '<c r="G1048577"><v>3</v></c>',
    ],
)
def test_a_malformed_cell_is_refused(cell):
    with pytest.raises(InputError, match="damaged"):
        design(patched(mess(), CELL, cell))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("zone", ["Z", "+02:00", "-05:00"])
def test_a_date_with_a_zone_is_measured_as_one_without(zone):
    def dated(ending):
        return design(patched(mess(), CELL, f'<c r="G9" t="d"><v>2026-07-01T12:00:00{ending}</v></c>')).report

    assert dated(zone) == dated("")


def test_the_last_cell_of_the_grid_and_brackets_in_a_formula_survive():
    data = make(A1=FRUIT, E1=[['=IF(B2>2,"a>b","<c>")']], XFD1048576=[[7]])
    sheet = load(design(patched(data, "B2&gt;2", "B2>2"), fit_only=True))
    assert (sheet["E1"].value, sheet["XFD1048576"].value) == ('=IF(B2>2,"a>b","<c>")', 7)


def test_a_sheet_that_is_read_and_written_in_many_pieces_keeps_every_cell():
    rows = [[f"Item {n}", *(n * 1234.56789 + column for column in range(9))] for n in range(10_000)]
    result = design(make(H3="Items", E12=[["Name", *"ABCDEFGHI"], *rows]), rearrange=True)
    written = list(load(result, read_only=True).values)[-len(rows) :]
    assert result.report.sheets[0].action == "rearranged"
    assert [row[0] for row in written] == [row[0] for row in rows]
    assert [row[9] for row in written] == pytest.approx([row[9] for row in rows], rel=1e-14)


def test_a_row_of_many_megabytes_is_read():
    texts = [f"{n} " + "x" * 30_000 for n in range(200)]
    result = design(make(options={"constant_memory": True}, A1=[texts]), fit_only=True)
    assert list(next(load(result).values)) == texts
