"""Whole workbooks, scattered and tangled at random, with LibreOffice's recalculation as the judge."""

from books import make, needs_office, offset, recalculated
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from xlsxwriter.utility import xl_col_to_name, xl_range, xl_rowcol_to_cell

from sheetdesigner import design

FORMULAS = [
    "SUM({range})*{cell}",
    "{cell}-{other}",
    "SUM({long})+COUNTA({long})",
    "SUM({column})",
    "SUMIF({column},{cell},{other_column})",
    "SUMIF({column},{cell},{other})",
    "COUNT({row})",
    "MATCH({cell},{column},0)",
    "SUMIF({range},{cell},{other})",
    "SUMPRODUCT({range}*{range})",
    "VLOOKUP({cell},{range},1,FALSE)+{blank}",
    "COUNTA({wide})",
    "SUM({cell}:INDEX({range},2))",
    "SUM(OFFSET({cell},1,0,2,1))",
    "OFFSET({cell},MOD({other},3),0)",
    "ROW({cell})+COLUMN()",
    'INDIRECT("{cell}")',
    "SUM(Figures)",
    "SUM(Data:Other!{bare})",
]


def tangled(random):
    def fill(book, data):
        sheets = {"Data": data, "Other": book.add_worksheet("Other")}
        blocks = []
        for name, sheet in sheets.items():
            for slot in random.sample(range(9), random.randint(2, 4)):
                top, left = slot // 3 * 14 + random.randint(1, 4), slot % 3 * 9 + random.randint(0, 3)
                sheet.write_row(top, left, ["Item", "Amount", "Result"])
                for row in range(top + 1, top + 5):
                    sheet.write_row(row, left, [f"Line {row}", random.randint(1, 10**6)])
                blocks.append((name, top + 1, left + 1))
        book.define_name("Figures", f"={blocks[0][0]}!{xl_rowcol_to_cell(*blocks[0][1:], True, True)}")
        for name, top, left in blocks:
            (sheet, row, column), other = random.choice(blocks), random.choice(blocks)
            letter, cell = xl_col_to_name(column), xl_rowcol_to_cell(row, column)
            places = {
                "cell": cell,
                "range": xl_range(row, column, row + 3, column),
                "long": xl_range(row, column, row + 20, column),
                "column": f"{letter}:{letter}",
                "row": f"{row + 1}:{row + 1}",
                "blank": xl_rowcol_to_cell(row + 7, column),
                "wide": xl_range(row, column, row + 1, column + 12),
            }
            places = {key: f"{sheet}!{address}" for key, address in places.items()}
            places["other"] = f"{other[0]}!{xl_rowcol_to_cell(*other[1:])}"
            places["other_column"] = "{0}!{1}:{1}".format(other[0], xl_col_to_name(other[2]))
            formula = random.choice(FORMULAS).format(**places, bare=cell)
            sheets[name].write(top + 3, left + 1, "=" + formula)

    return make(fill)


@needs_office
@settings(max_examples=2, phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_every_cell_recalculates_to_what_it_did_before(tmp_path_factory, random):
    inputs = [tangled(random) for _ in range(15)]
    results = [design(data, rearrange=True) for data in inputs]
    books = recalculated(inputs + [result.workbook for result in results], tmp_path_factory.mktemp("office"))
    for result, old, new in zip(results, books, books[len(inputs) :], strict=False):
        for number, sheet in enumerate(old):
            for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value is not None):
                down, across = offset(result, cell.coordinate, number)
                assert new[sheet.title].cell(cell.row + down, cell.column + across).value == cell.value
    assert sum(bool(plan.moves) for result in results for plan in result.plans) >= len(inputs)
