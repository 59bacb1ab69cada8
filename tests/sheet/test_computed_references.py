"""Formulas whose reach is computed give the same results after a move, and pin no more than they must."""

import re
from itertools import pairwise
from random import Random

import pytest
from books import (
    FRUIT,
    component,
    load,
    make,
    mess,
    needs_office,
    offset,
    parts,
    put,
    recalculated,
    went,
    zipped,
)

from sheetdesigner import design

STILL = (0, 0)


def reading(formula, names=None, **cells):
    """Fruit at Data!F8:H12 and staff at Data!M20:N23, with the formula in a table on another sheet."""

    def more(book, _):
        other = book.add_worksheet("Other")
        put(other, "J9", [["Item", "Result"], ["First", formula], ["Second", 2]])
        for cell, value in cells.items():
            other.write(cell, value)
        for name, meaning in (names or {}).items():
            book.define_name(name, meaning)

    return design(mess(more), rearrange=True)


def google(formula):
    pieces = (piece.replace('"', '""') for piece in formula.split("|"))
    return '=IFERROR(__xludf.DUMMYFUNCTION("' + '"&"'.join(pieces) + '"),"Figs")'


@pytest.mark.parametrize(
    "formula",
    [
        "=INDEX(Data!F9:H12,,2)*2",
        "=INDEX(Data!F9:H12,0,2)",
        "=INDEX(Data!G9:G12,K11-2)",
        "=ABS(IF(K11,INDEX(Data!F9:H12,0,2)))",
        "=SUMPRODUCT(IF(Data!G9:G12>3,1,0))",
        "=_xlfn.LET(_xlpm.r,Data!G9:G12,_xlpm.r+1)",
        "=OFFSET(Data!G9,0,0,4)+1",
        '=INDIRECT("Data!G9:G12")+1',
        "=_xll.AddIn(Data!G9)",
        "=_xll.AddIn(_xll.Other(Data!G9))",
        '=_xll.AddIn("Data!G9")',
    ],
)
def test_a_formula_that_may_look_along_its_own_row_stays_with_what_it_reads(formula):
    result = reading(formula)
    assert offset(result, "F8") == offset(result, "J9", sheet=1) == STILL != offset(result, "M20")


@pytest.mark.parametrize(
    "formula",
    [
        '=INDEX(Data!G9:G12,MATCH("Figs",Data!F9:F12,0))',
        '=INDEX(Data!G9:G12,MATCH("Figs",Data!F9:F12,0)+1,0)',
        "=INDEX(Data!F9:H12,2,3)*2",
        "=SUM(INDEX(Data!F9:H12,0,2))",
        "=INDEX(Data!G9:INDEX(Data!G9:G12,3),2)",
        '=_xlfn.XLOOKUP("Figs",Data!F9:F12,Data!G9:G12)',
        "=_xlfn.LET(_xlpm.r,Data!G9:G12,_xlpm.n,2,INDEX(_xlpm.r,_xlpm.n))",
        "=SUMPRODUCT((Data!G9:G12>3)*ABS(Data!H9:H12))",
        "=Double(Data!G9:G12)",
        '=SUM(INDIRECT("Boxes"))',
        '=HYPERLINK("#Boxes","Go")',
        '=HYPERLINK("https://example.com/#"&Data!F9)',
        '=HYPERLINK("mailto:"&Data!F9)',
        '=CELL("filename",Data!G9)',
    ],
)
def test_what_is_known_to_be_safe_pins_nothing(formula):
    names = {"Boxes": "=Data!$G$9:$G$12", "Double": "=_xlfn.LAMBDA(_xlpm.r,2*SUM(_xlpm.r))"}
    result = reading(formula, names)
    assert STILL not in (offset(result, "F8"), offset(result, "M20"), offset(result, "J9", sheet=1))
    assert not any(each.pinned for sheet in result.report.sheets for each in sheet.components)


@pytest.mark.parametrize(
    "formula",
    [
        "=SUM(Data!$G$9:Data!$N$21)",
        "=SUM(INDEX(Data!G9:G12,1):Data!N21)",
        "=SUM(OFFSET(INDEX(Data!G9:G12,1),12,7))",
        "=SUM(OFFSET(OFFSET(Data!G9,12,0),0,7))",
        "=SUM(OFFSET(IF(K11,Data!G9,Data!G10),12,7))",
        "=SUM(OFFSET(Data!N21,0,0,-13,-8))",
        "=SUM(OFFSET(Data!G9,1,0):OFFSET(Data!G9,12,7))",
        '=SUMIF(A1:H13,"",Data!G9)',
        '=SUMIF(OFFSET(A1,0,0,13,8),"",INDEX(Data!G9:G12,1))',
        "=_xlfn.LET(_xlpm.r,Data!G9,SUM(_xlpm.r:Data!N21))",
        "=Beside(Data!G9)",
        "=SUM(_xlfn.MAP(Data!G9:G10,_xlfn.LAMBDA(_xlpm.c,OFFSET(_xlpm.c,12,7))))",
    ],
)
def test_blocks_that_a_computed_range_spans_keep_their_distance(formula):
    result = reading(formula, {"Beside": "=_xlfn.LAMBDA(_xlpm.c,OFFSET(_xlpm.c,12,7))"})
    assert offset(result, "F8") == offset(result, "M20")


@pytest.mark.parametrize(
    "formula",
    [
        '=SUM(OFFSET(INDIRECT("Data!A1"),8,6,4,1))',
        '=SUM(INDIRECT("Data!A1"):INDIRECT("Data!N21"))',
        '=SUM(Data!G9:INDIRECT("Data!N21"))',
        '=SUMIF(A1:H13,"",INDIRECT("Data!G9"))',
        '=INDIRECT("Data!R9C7",FALSE)',
        "=SUM(Start:Data!N21)",
        "=SUM(OFFSET(_xll.AddIn(),1,1))",
        "=_xlfn.REDUCE(Data!A1,{1,2,3},_xlfn.LAMBDA(_xlpm.a,_xlpm.b,OFFSET(_xlpm.a,7,4)))",
        "=Walk(Data!A1,9)",
        '=HYPERLINK(CONCATENATE("#Data!G",K11+7),"Go")',
        '=HYPERLINK(SUBSTITUTE("#x!G9","x","Data"),"Go")',
        '=HYPERLINK(CHAR(35)&"Data!G9","Go")',
        '=HYPERLINK("#"&ADDRESS(9,7,,,"Data"),"Go")',
    ],
)
def test_a_reach_that_cannot_be_told_pins_the_sheet(formula):
    walk = "=_xlfn.LAMBDA(_xlpm.c,_xlpm.n,IF(_xlpm.n=0,_xlpm.c,Walk(OFFSET(_xlpm.c,1,1),_xlpm.n-1)))"
    assert not reading(formula, {"Start": "=Data!$G$9", "Walk": walk}).plans[0].moves


@pytest.mark.parametrize(
    "formula",
    [
        '=HYPERLINK(CONCATENATE("#Data!G",9),"Go")',
        '=HYPERLINK(IF(K11>1,"#Data!G9","https://example.com"),"Go")',
        '=HYPERLINK(("#"&"Data"&"!G9"),"Go")',
        "=HYPERLINK(\"book.xlsx#'Data'!G9\")",
        "=HYPERLINK(Target)",
        '=_xlfn.LET(_xlpm.t,"#Data!G9",HYPERLINK(_xlpm.t))',
        '=SUM(INDIRECT("Data!"&"G9:G"&12))',
        google('FILTER(Data!F9:F12,Data!G9:G12=3,Data!F9:F12<>"x")'),
        google("UNIQUE(Da|ta!F|9:F12)"),
        google('QUERY({Data!F2:G;Data!G2:H},"select Col1")'),
    ],
)
def test_cells_that_a_text_names_are_pinned_and_no_others(formula):
    result = reading(formula, {"Target": '="#Data!G9"'})
    assert offset(result, "F8") == STILL != offset(result, "M20")


@pytest.mark.parametrize(
    ("formula", "cells"),
    [("=HYPERLINK(A1)", {"A1": '="#Data!G"&K11+7'}), ("=HYPERLINK(A1&B1)", {"A1": "#", "B1": "Data!G9"})],
)
def test_a_link_that_is_put_together_in_other_cells_pins_its_target(formula, cells):
    assert offset(reading(formula, **cells), "F8") == STILL


def test_a_link_to_a_typed_web_address_pins_nothing():
    assert went(reading("=HYPERLINK(A2)", A1="#", A2="www.example.com"), "F8")


def test_an_error_value_is_not_taken_for_the_start_of_a_link():
    assert went(reading("=HYPERLINK(TRIM(A2))", A1="#REF!", A2="www.example.com"), "F8")


@pytest.mark.parametrize("formula", ["=SUM($G$9:Data!$G$12)", "=SUM(INDEX(G9:G12,1):Data!G12)"])
def test_a_sheet_on_the_second_end_of_a_range_follows_the_move(formula):
    result = design(mess(N24=[[formula]]))
    moved = re.sub(r"\$?G\$?\d+", lambda cell: went(result, cell[0]), formula)
    assert load(result)[went(result, "N24")].value == moved


def test_a_table_that_is_read_by_its_column_names_is_free_to_move():
    def more(book, sheet):
        sheet.add_table("F8:H12", {"name": "Stock", "columns": [{"header": name} for name in FRUIT[0]]})
        formulas = [
            '=INDEX(Stock[Price],MATCH("Figs",Stock[Fruit],0))',
            '=SUMIF(Stock[Fruit],"x",Stock[Boxes])',
        ]
        put(book.add_worksheet("Other"), "J9", [formulas])

    result = design(mess(more), rearrange=True)
    assert went(result, "F8") and component(result, "F8").pinned is None


def test_a_formula_that_is_too_deep_to_follow_pins_the_workbook():
    assert not reading("=" + "(" * 500 + "1" + ")" * 500).plans[0].moves


class RandomFormula:
    """Nests functions that return references, over three tables on one sheet."""

    RANGES = ("$D$7:$F$12", "$E$7:$E$12", "$D$8:$F$8", "$E$9", "$K$9:$L$14", "$L$10", "$F$20:$G$23", "$G$21")

    def __init__(self, random, sheet):
        self.random, self.sheet, self.variables = random, sheet, 0

    def fill(self, patterns, depth, known):
        def part(slot):
            if slot[0] == "R":
                return self.range(depth - 1, known)
            return self.random.choice(["0", "1", "2", "3", "(3-3)", "(1+1)"] if slot[0] == "n" else "123")

        return re.sub(r"\b[Rnk]\b", part, self.random.choice(patterns))

    def range(self, depth, known):
        written = f"{self.sheet}!{self.random.choice(self.RANGES)}"
        if depth <= 0 or self.random.random() < 0.25:
            return self.random.choice([written] * 4 + known * 8 + [f'INDIRECT("{written}")'])
        patterns = ["INDEX(R,n,n)", "INDEX(R,,k)", "INDEX(R,k)", "OFFSET(R,n,n)", "OFFSET(R,n,7,k,k)"]
        patterns += ["OFFSET(R,12,-k)", "R:R", "IF(k>1,R,R)", "CHOOSE(k,R,R,R)", "(R)"]
        return self.fill(patterns, depth, known)

    def value(self, depth, known=()):
        if self.variables < 2 and self.random.random() < 0.3:
            self.variables += 1
            name = f"_xlpm.v{self.variables}"
            bound, body = self.range(depth - 1, [*known]), self.value(depth, [*known, name])
            forms = [f"_xlfn.LET({name},{bound},{body})", f"_xlfn.LAMBDA({name},{body})({bound})"]
            return self.random.choice(forms)
        patterns = ["SUM(R)", "SUM(R)", "R*2", "R", "ABS(R)", "ROW(R)", "COLUMN(R)", 'SUMIF(R,">0",R)']
        return self.fill([*patterns, "SUMPRODUCT(R*2)", "COUNT(R)"], depth + 1, [*known])


def arguments(text, start):
    """The arguments of the call whose bracket opens at `start`, and the place after the call."""
    depth, cuts = 0, [start]
    for place in range(start, len(text)):
        depth += (text[place] == "(") - (text[place] == ")")
        if not depth or (depth == 1 and text[place] == ","):
            cuts.append(place)
        if not depth:
            return [text[a + 1 : b] for a, b in pairwise(cuts)], place + 1
    raise ValueError(text)


def without_variables(workbook):
    """LibreOffice 7 has no LET or LAMBDA, so each variable is replaced by what it stands for."""

    def substitute(text):
        while call := re.search(r"_xlfn\.(LET|LAMBDA)\(", text):
            (name, *rest), end = arguments(text, call.end() - 1)
            if call[1] == "LAMBDA":
                given, end = arguments(text, end)
                rest = given + rest
            text = text[: call.start()] + rest[1].replace(name, rest[0]) + text[end:]
        return text

    return zipped({name: substitute(part.decode()) for name, part in parts(workbook).items()})


def random_workbook(seed, cases):
    """Each case has its own sheets. Its formula stands in line with the tables, on their sheet or another."""
    random = Random(seed)

    def more(book, _):
        for case in range(cases):
            sheet = book.add_worksheet(f"Tables{case}")
            for corner, rows, columns in (("D6", 6, 3), ("K8", 6, 2), ("F19", 4, 2)):
                values = [[random.randrange(1, 10**6) for _ in range(columns)] for _ in range(rows)]
                put(sheet, corner, [["North", "South", "West"][:columns], *values])
            host = sheet if case % 2 else book.add_worksheet(f"Results{case}")
            formula = "=" + RandomFormula(random, sheet.name).value(depth=2)
            put(host, "R8", [["Case", "Result"], *([f"case {case}.{n}", formula] for n in range(3))])

    return make(more)


def results(book):
    rows = (row for sheet in book for row in sheet.values)
    return {
        label: row[n + 1] for row in rows for n, label in enumerate(row) if str(label).startswith("case ")
    }


@needs_office
def test_random_nestings_of_reference_functions_keep_their_results(tmp_path):
    inputs = [random_workbook(seed, cases=10) for seed in range(6)]
    designed = [design(each, rearrange=True) for each in inputs]
    books = recalculated([*map(without_variables, inputs + [each.workbook for each in designed])], tmp_path)
    before, after = list(map(results, books[:6])), list(map(results, books[6:]))
    assert before == after
    numbers = [value for each in before for value in each.values() if isinstance(value, int) and value]
    moved = [plan for each in designed for plan in each.plans if plan.moves and "Tables" in plan.name]
    assert len(numbers) > 60 and len(moved) > 30
