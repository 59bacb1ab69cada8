"""Of a long table only the rows that stand out are looked at, and yet all of those are found."""

import pytest
from books import make
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import blocks, components, roles, table

from sheetdesigner.xlsx.address import Area

HEAD = ["Site", "Boxes", "Price"]


def records(site, count):
    return [[site, 3 + n * 7 % 11, 2.5 + n % 13] for n in range(count)]


@pytest.mark.parametrize("total", [["Koko", "=SUM(C6:C305)", "=SUM(D6:D305)"], ["North total", 2397, 2544]])
def test_a_total_is_found_in_the_middle_of_a_long_list(total):
    assert set(roles([HEAD, *records("North", 300), total, *records("South", 300)])) == {total[0]}


def test_every_one_of_thousands_of_subtotals_is_found():
    rows = [HEAD]
    for group in range(3100):
        top = len(rows) + 5
        sums = [f"=SUBTOTAL(9,{column}{top}:{column}{top + 2})" for column in "CD"]
        rows += [*records(f"Site {group}", 3), [f"Site {group} Total", *sums]]
    assert [(each.row, each.role) for each in table(rows).rows] == [
        (row, "subtotal") for row in range(9, 12_406, 4)
    ]


def test_a_second_table_is_found_far_down():
    other = [["Team", "Lead", "Heads", "Vans"], *([f"Team {n}", "Ada", n, 2] for n in range(400))]
    assert list(blocks(A1=[HEAD, *records("North", 500)], A504=other)) == ["A1:C501", "A504:D904"]


def test_a_wide_table_is_one_block():
    rows = [
        ["Site", *(f"Week {n}" for n in range(300))],
        *([f"Site {n}", *range(n, n + 300)] for n in range(9)),
    ]
    assert list(blocks(A1=rows)) == ["A1:KO10"]


SCATTERED = st.dictionaries(
    st.tuples(st.integers(0, 25), st.integers(0, 9)),
    st.sampled_from(["Total", "Name", "A remark that runs on for a while.", 7, 2026, 0.5, "=1+1", " ", None]),
    max_size=70,
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(SCATTERED, st.booleans())
def test_blocks_never_overlap_and_hold_every_value_and_painted_cell(cells, beside_a_long_list):
    def more(book, sheet):
        for (row, column), value in cells.items():
            sheet.write(
                row * (15 if beside_a_long_list else 1), column + 3, value, book.add_format({"border": 1})
            )

    data = make(more, {"strings_to_formulas": False}, A1=[HEAD, *records("North", 400 * beside_a_long_list)])
    areas = [Area.parse(each.source) for each in components(data)]
    assert not any(one.meets(other) for n, one in enumerate(areas) for other in areas[:n])
    for row, column in cells:
        cell = Area.cell(row * (15 if beside_a_long_list else 1) + 1, column + 4)
        assert any(area.holds(cell) for area in areas)
