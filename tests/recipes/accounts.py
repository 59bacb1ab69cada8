"""A workbook that grows from month to month, and a way to see how it was read."""

from books import STAFF, add_chart, make, put


def accounts(more=0):
    """Each of its two groups, and the table of teams, has `more` further rows."""
    extra = [[f"Other {n}", 5100 + n, 811.5 + n * n, 790.25, 0.0123] for n in range(more)]
    income = [["Fees", 4000, 9120.5, 9000.25, 0.0133], ["Total care", 4100, 7310.25, 7500.5, -0.0253], *extra]
    costs = [["Rent", 6000, 2400.75, 2390.5, 0.0042], ["Wages", 6100, 8051.5, 8100.25, -0.006], *extra]
    rows = [["Account", "Code", "Actual", "Budget", "Var %"], ["Income"], *income, ["Sum", None, 17.5, 19.5]]
    rows += [["Costs"], *costs, ["Sum", None, 11.25, 12.5], ["Profit", None, 6.25, 7.0]]

    def rest(book, sheet):
        sheet.name = "P&L"
        add_chart(book, sheet, "L8", "='P&L'!$C$6:$C$7")
        notes = book.add_worksheet("Notes")
        put(notes, "A1", [["Margin", 0.31], ["Orders", 412]])
        put(notes, "A4", [["Author", "Finance"], ["Period", "May"], ["Checked on Monday by the office"]])
        put(notes, "A9", [*STAFF, *([f"Branch {n}", 3] for n in range(more)), [None, 31]])
        put(book.add_worksheet("Raw"), "A1", STAFF)

    scratch = [["try", "again"], [1234.5678, 0.33333333], [98765.4321, 0.66666667]]
    return make(rest, A1="Accounts", A2=f"Year to date, month {more + 1}", A4=rows, H1=scratch)


def blocks_of(result, sheet=0):
    return {each.source: each for each in result.report.sheets[sheet].components}


def rows_of(block):
    return {each.row: each.role for each in block.table.rows}
