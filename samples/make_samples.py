"""Writes the raw sample workbooks: real work as it looks before anyone tidies it. All figures are made up."""

from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random

import openpyxl
import xlsxwriter
from openpyxl.chart import BarChart, PieChart, Reference
from xlsxwriter.utility import xl_cell_to_rowcol

MONEY, WHOLE, PERCENT, DAY = '"$"#,##0.00', '"$"#,##0', "0.0%", "d mmm yyyy"
CREATED = datetime(2026, 12, 1)


class RawSheet:
    def __init__(self, book, name):
        self.book, self.name, self.sheet = book, name, book.add_worksheet(name)

    def put(self, corner, rows, formats=()):
        """A cell is a value, (formula, result), or (formula, result, number format)."""
        top, left = xl_cell_to_rowcol(corner)
        for r, row in enumerate(rows, top):
            for c, cell in enumerate(row):
                formula, value, *own = cell if isinstance(cell, tuple) else (None, cell)
                code = own[0] if own else DAY if isinstance(value, date) else dict(enumerate(formats)).get(c)
                style = (
                    self.book.add_format({"num_format": code})
                    if code and not isinstance(value, str)
                    else None
                )
                if formula:
                    self.sheet.write_formula(r, left + c, formula, style, value)
                else:
                    self.sheet.write(r, left + c, value, style)

    def chart(self, corner, kind, title, categories, **series):
        chart = self.book.add_chart({"type": kind})
        for name, values in series.items():
            ranges = {"categories": f"='{self.name}'!{categories}", "values": f"='{self.name}'!{values}"}
            chart.add_series({"name": name, **ranges})
        chart.set_title({"name": title, "name_font": {"size": 12}})
        chart.set_legend({"position": "bottom", "none": len(series) == 1 and kind not in ("pie", "doughnut")})
        for set_axis in (chart.set_x_axis, chart.set_y_axis):
            set_axis({"major_gridlines": {"visible": False}})
        self.sheet.insert_chart(corner, chart)


def budget(book):
    raw = RawSheet(book, "Budget")
    lines = [
        ("Salaries and benefits", 412000, 405300),
        ("Office rent and utilities", 96000, 98450),
        ("Software subscriptions", 38500, 44120),
        ("Marketing and events", 72000, 61875),
        ("Travel and accommodation", 28000, 31260),
        ("Professional services", 45000, 39900),
        ("Equipment and repairs", 22500, 18730),
        ("Training and conferences", 16000, 12480),
    ]
    planned, actual = (sum(line[n] for line in lines) for n in (1, 2))
    rows = [
        [name, plan, spent, (f"=D{r}-E{r}", plan - spent), (f"=E{r}/D{r}", spent / plan)]
        for r, (name, plan, spent) in enumerate([*lines, ("Total", planned, actual)], 7)
    ]
    rows[-1][1:3] = ("=SUM(D7:D14)", planned), ("=SUM(E7:E14)", actual)
    raw.put("F2", [["Operating budget 2026"]])
    raw.put(
        "C6", [["Category", "Planned", "Actual", "Remaining", "Used"], *rows], (None, *[MONEY] * 3, PERCENT)
    )
    raw.put(
        "K3", [["Department", "Operations"], ["Currency", "US dollars"], ["Last updated", date(2026, 12, 18)]]
    )
    figures = [
        ["Total remaining", ("=F15", planned - actual, WHOLE)],
        ["Lines over budget", ('=COUNTIF(F7:F14,"<0")', sum(spent > plan for _, plan, spent in lines))],
        ["Highest use", ("=MAX(G7:G14)", max(spent / plan for _, plan, spent in lines), PERCENT)],
    ]
    raw.put("B21", figures)
    raw.chart("F11", "bar", "Planned and actual", "$C$7:$C$14", Planned="$D$7:$D$14", Actual="$E$7:$E$14")


def sales_dashboard(book):
    raw, random = RawSheet(book, "Sales"), Random(4)
    names = "January February March April May June July August September October November December".split()
    months = [(name, 900 + n * 42 + random.randrange(160), 118000 + n * 5000) for n, name in enumerate(names)]
    months = [(name, orders, orders * random.randrange(118, 132), target) for name, orders, target in months]
    revenue, orders = sum(month[2] for month in months), sum(month[1] for month in months)
    rows = [[*month, (f"=D{r}/E{r}", month[2] / month[3])] for r, month in enumerate(months, 6)]
    raw.put("D2", [["Sales dashboard 2026"]])
    raw.put(
        "B5",
        [["Month", "Orders", "Revenue", "Target", "Of target"], *rows],
        (None, "#,##0", WHOLE, WHOLE, PERCENT),
    )
    shares = {"North America": 0.41, "Western Europe": 0.27, "Asia and Pacific": 0.21, "Latin America": 0.11}
    regions = [[name, round(revenue * share)] for name, share in shares.items()]
    raw.put("K22", [["Region", "Revenue"], *regions], (None, WHOLE))
    figures = [
        ["Total revenue", ("=SUM(D6:D17)", revenue, WHOLE)],
        ["Total orders", ("=SUM(C6:C17)", orders, "#,##0")],
        ["Average order", ("=SUM(D6:D17)/SUM(C6:C17)", revenue / orders, MONEY)],
        ["Months on target", ('=COUNTIF(F6:F17,">=1")', sum(month[2] >= month[3] for month in months))],
        ["Best month", ("=MAX(D6:D17)", max(month[2] for month in months), WHOLE)],
    ]
    raw.put("C24", figures)
    raw.chart("E9", "line", "Revenue against target", "$B$6:$B$17", Revenue="$D$6:$D$17", Target="$E$6:$E$17")
    raw.chart("J3", "column", "Revenue by region", "$K$23:$K$26", Revenue="$L$23:$L$26")


def shift_plan(book):
    raw, random = RawSheet(book, "Shifts"), Random(2)
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    posts = [
        "Reception desk",
        "Goods inward",
        "Picking line A",
        "Picking line B",
        "Packing bench",
        "Dispatch bay",
    ]
    plan = [
        [random.choice(["Early", "Early", "Late", "Late", "Night", "Closed"]) for _ in days] for _ in posts
    ]
    rows = [
        [post, *week, (f'=8*(7-COUNTIF(E{r}:K{r},"Closed"))', 8 * (7 - week.count("Closed")))]
        for r, (post, week) in enumerate(zip(posts, plan, strict=True), 10)
    ]
    raw.put("H3", [["Warehouse shift plan, week 47"]])
    raw.put("D9", [["Post", *days, "Hours staffed"], *rows])
    shifts = [("Early", 6, 14), ("Late", 14, 22), ("Night", 22, 6)]
    key = [[name, start / 24, end / 24] for name, start, end in shifts]
    raw.put("O2", [["Shift", "Starts", "Ends"], *key], (None, "h:mm AM/PM", "h:mm AM/PM"))
    counts = [
        [name, (f'=COUNTIF(E10:K15,"{name}")', sum(week.count(name) for week in plan))] for name, *_ in shifts
    ]
    raw.put("B21", [["Shift", "Times planned"], *counts])
    raw.put(
        "A2", [["Site", "North warehouse"], ["Week starting", date(2026, 11, 16)], ["Status", "Approved"]]
    )
    raw.put("I26", [["Note: swaps must be agreed with the duty manager two days ahead."]])
    raw.sheet.data_validation("E10:K15", {"validate": "list", "source": ["Early", "Late", "Night", "Closed"]})
    raw.chart("J12", "column", "Hours staffed by post", "$D$10:$D$15", Hours="$L$10:$L$15")


def inventory(book):
    raw, random = RawSheet(book, "Stock"), Random(7)
    kinds = {
        "Fasteners": ["Hex bolt, zinc plated", "Wood screw, countersunk", "Washer, stainless steel"],
        "Electrical": ["Cable gland, nylon", "Junction box, weatherproof", "Terminal block"],
        "Plumbing": ["Ball valve, brass", "Copper elbow"],
        "Safety": ["Work gloves, cut resistant", "Safety glasses, clear"],
    }
    items = [
        (f"{kind[:3].upper()}-{random.randrange(10000, 99999)}", f"{name}, size {size}", kind)
        for kind, names in kinds.items()
        for name in names
        for size in range(1, 5)
    ]
    stock = [(*item, random.randrange(4, 900), random.randrange(40, 2600) / 100) for item in items]
    rows = [[*item, (f"=F{r}*G{r}", item[3] * item[4])] for r, item in enumerate(stock, 5)]
    raw.put("L2", [["Workshop inventory"]])
    header = ["Item code", "Description", "Category", "In stock", "Unit cost", "Stock value"]
    raw.put("C4", [header, *rows], (None, None, None, "#,##0", MONEY, MONEY))
    values = [
        [kind, (f"=SUMIF($E$5:$E$44,B{r},$H$5:$H$44)", sum(i[3] * i[4] for i in stock if i[2] == kind))]
        for r, kind in enumerate(kinds, 51)
    ]
    raw.put("B50", [["Category", "Stock value"], *values], (None, WHOLE))
    raw.put(
        "M30", [["Location", "Main workshop"], ["Counted on", date(2026, 12, 14)], ["Reorder below", 100]]
    )
    low = book.add_format({"font_color": "#C00000"})
    raw.sheet.conditional_format("F5:F44", {"type": "formula", "criteria": "=F5<$N$32", "format": low})
    raw.chart("F7", "doughnut", "Stock value by category", "$B$51:$B$54", Value="$C$51:$C$54")


def project_tracker(book):
    raw, start = RawSheet(book, "Tasks"), date(2026, 9, 7)
    tasks = [
        (
            "Survey the old site",
            "Facilities",
            10,
            1.0,
            "Floor plans and the asset list are in the project folder.",
        ),
        ("Sign the new lease", "Legal", 15, 1.0, "Signed with a break clause after three years."),
        (
            "Order furniture",
            "Purchasing",
            30,
            0.8,
            "Desks are confirmed. The chairs are two weeks late, so the old ones move with us for now.",
        ),
        (
            "Install the network",
            "IT",
            20,
            0.55,
            "Cabling is done; the fibre line waits for the landlord's permit.",
        ),
        (
            "Move the archive",
            "Facilities",
            5,
            0.1,
            "Shred whatever is past its retention date before packing.",
        ),
        ("Move the teams", "Facilities", 3, 0.0, "Over one weekend."),
    ]
    rows = []
    for r, (task, team, days, done, note) in enumerate(tasks, 8):
        end = (start + timedelta(days) - date(1899, 12, 30)).days
        rows.append([task, team, start, days, (f"=E{r}+F{r}", end, DAY), done, note])
        start += timedelta(days // 2 + 4)
    raw.put("E3", [["Office move: project tracker"]])
    raw.put(
        "C7", [["Task", "Team", "Start", "Days", "Due", "Done", "Latest news"], *rows], (*[None] * 5, "0%")
    )
    figures = [
        ["Average progress", ("=AVERAGE(H8:H13)", sum(task[3] for task in tasks) / len(tasks), "0%")],
        ["Tasks finished", ("=COUNTIF(H8:H13,1)", 2)],
        ["Total working days", ("=SUM(F8:F13)", sum(task[2] for task in tasks))],
    ]
    raw.put("M4", figures)
    raw.put(
        "F19",
        [
            ["Sponsor", "Operations board"],
            ["Budget code", "CAP-2026-114"],
            ["Next review", date(2026, 11, 9)],
        ],
    )
    raw.sheet.write_comment("I10", "The supplier confirmed the new date.")
    raw.chart("H11", "bar", "Progress by task", "$C$8:$C$13", Done="$H$8:$H$13")


def profit_and_loss(book):
    """Typed in a hurry: tidy, but with no formats, no widths and a chart as it was inserted."""
    raw = RawSheet(book, "P&L")
    typed = {
        "Coffee and drinks": [84210, 91875, 88340, 102615],
        "Food": [41380, 46920, 49155, 52470],
        "Catering": [9650, 14200, 7825, 21340],
        "Ingredients": [38712.4, 43560.85, 42190.3, 49875.6],
        "Packaging": [5120.75, 5688.2, 5497.9, 6412.35],
        "Wages": [47800, 50250, 51100, 55900],
        "Rent and rates": [16500, 16500, 16500, 17325],
        "Energy": [6240.18, 4815.62, 4390.07, 6871.44],
        "Marketing": [2400, 3150, 1800, 5200],
    }
    rows, values = [], {}

    def line(label, quarters, formula=None, year=None):
        """`formula` has # for its column. A ratio works its year out too; any other line adds it up."""
        number = len(rows) + 4
        values[number] = [*quarters, sum(quarters) if year is None else year]
        cells = list(quarters)
        if formula:
            cells = [
                (formula.replace("#", letter), each) for letter, each in zip("BCDE", quarters, strict=True)
            ]
        total = f"=SUM(B{number}:E{number})" if year is None else formula.replace("#", "F")
        rows.append([label, *cells, (total, values[number][-1])])
        return number

    def section(heading, labels):
        rows.append([heading])
        first, *_, last = [line(label, typed[label]) for label in labels]
        sums = [sum(typed[label][n] for label in labels) for n in range(4)]
        return line(f"Total {heading.lower()}", sums, f"=SUM(#{first}:#{last})")

    def profit(label, margin, income, costs, revenue):
        left = [a - b for a, b in zip(values[income], values[costs], strict=True)]
        number = line(label, left[:4], f"=#{income}-#{costs}")
        shares = [a / b for a, b in zip(left, values[revenue], strict=True)]
        line(margin, shares[:4], f"=#{number}/#{revenue}", shares[4])
        return number

    revenue = section("Revenue", ["Coffee and drinks", "Food", "Catering"])
    costs = section("Cost of sales", ["Ingredients", "Packaging"])
    gross = profit("Gross profit", "Gross margin %", revenue, costs, revenue)
    overheads = section("Overheads", ["Wages", "Rent and rates", "Energy", "Marketing"])
    net = profit("Operating profit", "Operating margin %", gross, overheads, revenue)
    raw.put("A1", [["Caf\u00e9 profit and loss 2026"], [], ["", "Q1", "Q2", "Q3", "Q4", "Year"], *rows])
    chart = book.add_chart({"type": "column"})
    for row in (revenue, net):
        cells = {"name": f"$A${row}", "categories": "$B$3:$E$3", "values": f"$B${row}:$E${row}"}
        chart.add_series({key: f"='P&L'!{address}" for key, address in cells.items()})
    raw.sheet.insert_chart("H3", chart)


def trade_fair(book):
    """The tutorial's sheet has two slips that only its author can mend, and rates that nothing proves."""
    raw = RawSheet(book, "Costs")
    lines = [
        ("Stand hire", 8500, 8500, 0.2),
        ("Stand building", 12400, 13185.5, 0.2),
        ("Brochures", 1800, 1642.85, 0),
        ("Hotel", 3600, 3920, 0.1),
        ("Storage", None, 480, 0.2),
        ("Train tickets", 1450, 1287.6, 0.055),
    ]
    rows = [
        [item, budget, spent, (f"=C{r}/B{r}", spent / budget if budget else "#DIV/0!"), rate]
        for r, (item, budget, spent, rate) in enumerate(lines, 4)
    ]
    budget, spent = sum(line[1] or 0 for line in lines), sum(line[2] for line in lines[:-1])
    total = ["Total", ("=SUM(B4:B9)", budget), ("=SUM(C4:C8)", spent), ("=C10/B10", spent / budget)]
    header = ["Item", "Budget", "Spent", "Used", "VAT"]
    raw.put("A1", [["Spring trade fair"], [], header, *rows, total, ["Still to pay", None, 4400]])


def web_shop(path):
    """As a script writes it with openpyxl: formulas without results, and charts without axes in Excel."""
    book, random = openpyxl.Workbook(), Random(11)
    book.properties.created = CREATED
    summary, orders = book.active, book.create_sheet("Orders")
    prices = {"Lamps": 48.5, "Rugs": 129, "Cushions": 19.95, "Mirrors": 84, "Planters": 27.25}
    orders.append(["order_id", "order_date", "category", "country", "quantity", "unit_price", "revenue"])
    for row in range(2, 122):
        category, country = (
            random.choice(list(prices)),
            random.choice(["France", "Germany", "Ireland", "Spain"]),
        )
        day, quantity = datetime(2026, 7, 1) + timedelta(row * 3 // 4), random.randrange(1, 9)
        orders.append([70400 + row, day, category, country, quantity, prices[category], f"=E{row}*F{row}"])
    summary.title = "Summary"
    for cells in (
        ["Web shop sales, third quarter"],
        [],
        ["Category", "Orders", "Revenue", "Share of revenue"],
    ):
        summary.append(cells)
    for row, category in enumerate(prices, 4):
        count, revenue = f"=COUNTIF(Orders!C:C,A{row})", f"=SUMIF(Orders!C:C,A{row},Orders!G:G)"
        summary.append([category, count, revenue, f"=C{row}/C$9"])
    summary.append(["Total", "=SUM(B4:B8)", "=SUM(C4:C8)", "=SUM(D4:D8)"])
    for corner, chart, title, column in (
        ("F3", BarChart(), "Revenue by category", 3),
        ("F19", PieChart(), "Orders by category", 2),
    ):
        chart.title = title
        chart.add_data(Reference(summary, column, 3, column, 8), titles_from_data=True)
        chart.set_categories(Reference(summary, 1, 4, 1, 8))
        summary.add_chart(chart, corner)
    book.save(path)


SAMPLES = budget, sales_dashboard, shift_plan, inventory, project_tracker, profit_and_loss, trade_fair


def make_samples(folder):
    for sample in SAMPLES:
        with xlsxwriter.Workbook(Path(folder, sample.__name__.replace("_", "-") + ".xlsx")) as book:
            book.set_properties({"created": CREATED})
            sample(book)
    web_shop(Path(folder, "web-shop.xlsx"))


if __name__ == "__main__":
    make_samples(Path(__file__).parent)
