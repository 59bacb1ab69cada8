"""Terse charts for tests, and ways to look at a written one."""

import io
import re

import openpyxl
from books import make, xml
from lxml import etree
from openpyxl.chart import Reference

from sheetdesigner.core.house_style import THEMES
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.drawings.plot_cells import with_cells
from sheetdesigner.xlsx.opening import open_workbook

NAVY = THEMES["navy"].palette
SALES = [
    ["Region", "Revenue", "Costs", "Margin"],
    ["North", 120000.5, 80000, 0.33],
    ["South", 98000.25, 101000, -0.03],
    ["East", 143000, 90000, 0.37],
    ["West", 56000, 40000, 0.28],
]
KINDS = "column", "bar", "line", "area", "pie", "doughnut", "scatter"


def chart_of(book, columns="BC", kind="column", subtype=None, **series):
    chart = book.add_chart({"type": kind, "subtype": subtype} if subtype else {"type": kind})
    for letter in columns:
        cells = {"name": f"${letter}$1", "categories": "$A$2:$A$5", "values": f"${letter}$2:${letter}$5"}
        chart.add_series({key: f"=Data!{address}" for key, address in cells.items()} | series)
    return chart


def charted(*arguments, then=lambda chart: None, rows=SALES, **options):
    def more(book, sheet):
        then(chart := chart_of(book, *arguments, **options))
        sheet.insert_chart("G2", chart)

    return make(more, A1=rows)


def scripted(chart, last_column=3, title="Sales"):
    book = openpyxl.Workbook()
    for row in SALES:
        book.active.append(row)
    chart.add_data(Reference(book.active, 2, 1, last_column, 5), titles_from_data=True)
    chart.set_categories(Reference(book.active, 1, 2, 1, 5))
    chart.title = title
    book.active.add_chart(chart, "G2")
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def found(result, path, number=1):
    """The values at a path of element names, such as "ser/spPr//srgbClr", in a written chart."""
    root = etree.fromstring(xml(result, f"xl/charts/chart{number}.xml").encode())
    nodes = root.findall(".//" + re.sub(r"(\w+)", r"{*}\1", path))
    return [node.get("val") or node.get("formatCode") or node.get("typeface") or node.text for node in nodes]


def plot_of(data):
    book = open_workbook(data, digit_width)
    return with_cells(next(iter(book.sheets.values())).drawings[0].plot, book)
