import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils import get_column_letter

from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.areas import as_list
from sheetdesigner.xlsx.moves import Moves
from sheetdesigner.xlsx.plan import Move
from sheetdesigner.xlsx.references.evaluation import read_usage
from sheetdesigner.xlsx.references.many_formulas import References
from sheetdesigner.xlsx.references.syntax import areas_in


def shifted(formulas, down, across):
    found = References(formulas)
    return list(found.shifted(np.full(len(found), down), np.full(len(found), across)))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("SUM( $A$1:b2 ,\n  C$3 )", "SUM( $B$2:C3 ,\n  D$4 )"),
        ("A1#+_xlfn.ANCHORARRAY(B2)", "B2#+_xlfn.ANCHORARRAY(C3)"),
        ("SUM(A:B,$1:2)", "SUM(B:C,$2:3)"),
        ("'A1 ''x'''!A1&売上!A1", "'A1 ''x'''!B2&売上!B2"),
        ("A1:INDEX(Z1:Z9,2)", "B2:INDEX(AA2:AA10,2)"),
        ("Data!A1:Data!B2", "Data!B2:Data!C3"),
        ('"say ""A1"""&A1', '"say ""A1"""&B2'),
    ],
)
def test_references_shift_and_nothing_else_changes(formula, expected):
    assert shifted([formula], 1, 1) == [expected]


@pytest.mark.parametrize(
    "formula",
    [
        "LOG10(2)",
        "1E5",
        "YTD2020",
        "A1_total",
        "rate.Q1",
        "Sales[Q1]",
        "T[[#All],[A1']]]",
        '{"A1","B2"}',
        "A0",
        "税A1",
    ],
)
def test_what_only_looks_like_a_reference_stays(formula):
    assert shifted([formula], 3, 3) == [formula]


corners = st.tuples(st.booleans(), st.integers(1, 16_000), st.booleans(), st.integers(1, 1_000_000))
references = st.tuples(st.sampled_from(["", "Data!", "'B2, x'!"]), st.lists(corners, min_size=1, max_size=2))
glue = st.sampled_from(["+", " * ", '&"C3"&', ",T[D4],", "-LOG10(2)/", "\n<>"])


def spelled(terms, down=0, across=0):
    def corner(fixed_column, column, fixed_row, row):
        return f"{'$' * fixed_column}{get_column_letter(column + across)}{'$' * fixed_row}{row + down}"

    return (
        "".join(sheet + ":".join(corner(*end) for end in ends) + after for (sheet, ends), after in terms)
        + "1"
    )


@given(
    st.lists(st.lists(st.tuples(references, glue), max_size=4), max_size=4),
    st.integers(0, 99),
    st.integers(0, 99),
)
def test_any_formula_is_shifted_as_if_it_had_been_written_there(formulas, down, across):
    assert shifted([spelled(each) for each in formulas], down, across) == [
        spelled(e, down, across) for e in formulas
    ]
    assert all(areas_in(text) == as_list(References([text]).areas) for text in map(spelled, formulas))


@given(st.text("AB12$:!'\"[]#(),{} .@xOFSET", max_size=30))
def test_any_text_survives_a_scan_and_its_analysis(text):
    found = References([text])
    assert shifted([text], 0, 0)[0].upper() == text.upper()
    assert areas_in(text) == as_list(found.areas)
    assert len(read_usage(found.skeletons[0]).references) == len(found)


@given(
    st.lists(st.tuples(*[st.integers(0, 8)] * 4), min_size=1, max_size=6),
    st.integers(1, 70),
    st.integers(1, 70),
)
def test_a_cell_goes_with_the_block_that_holds_it(shapes, row, column):
    moves = [
        Move(Area(n * 10 + 1, left + 1, n * 10 + 1 + h, left + 1 + w), n, d)
        for n, (left, h, w, d) in enumerate(shapes)
    ]
    expected = next((move[1:] for move in moves if move.source.holds(Area.cell(row, column))), (0, 0))
    assert Moves(moves).offset(Area.cell(row, column)) == expected
