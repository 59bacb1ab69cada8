"""Workbooks of different shapes for timing. Each takes a size, so that growth can be measured."""

import re
import zipfile
from random import Random

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from .raw_sheets import phrase


def long_table(book, rows):
    """Ten columns with a formula in the last, away from the corner so that the table must move."""
    sheet, random = book.add_worksheet("Data"), Random(0)
    day, money = book.add_format({"num_format": "yyyy-mm-dd"}), book.add_format({"num_format": "#,##0.00"})
    sheet.write("H3", "Orders of the year")
    sheet.write_row("E12", "Order Customer Product Region Day Units Price Discount Weight Total".split())
    for row in range(12, rows + 12):
        units, price = random.randint(1, 500), random.randint(100, 99999) / 100
        sheet.write_row(
            row, 4, [row, f"Customer {random.randrange(5000)}", phrase(random, 2), phrase(random, 1)]
        )
        sheet.write(row, 8, 46000 + row % 365, day)
        sheet.write_row(row, 9, [units, price, random.randint(0, 30) / 100, random.random() * 100])
        sheet.write_formula(row, 13, f"=J{row + 1}*K{row + 1}", money, units * price)


def many_formulas(book, rows):
    """Ten formulas in each row, away from the corner so that every one must be rewritten."""
    sheet = book.add_worksheet("Data")
    sheet.write("H3", "Growth by month")
    sheet.write_row("E12", ["Start", *(f"Month {n}" for n in range(1, 11))])
    for row in range(12, rows + 12):
        sheet.write(row, 4, row)
        for column in range(5, 15):
            before = xl_rowcol_to_cell(row, column - 1)
            sheet.write_formula(row, column, f"={before}+$E{row + 1}", None, row * (column - 3))


def wide(book, columns):
    sheet = book.add_worksheet()
    sheet.write_row(8, 5, [f"Measure number {n}" for n in range(columns)])
    for row in range(9, 109):
        sheet.write_row(row, 5, [row * n * 1.25 for n in range(columns)])


def text_heavy(book, rows):
    sheet, random = book.add_worksheet(), Random(0)
    sheet.write_row(0, 0, ["Id", "Subject", "Message", "Answer"])
    for row in range(1, rows):
        sheet.write_row(row, 0, [row, phrase(random, 4), phrase(random, 20), phrase(random, 12)])


def many_sheets(book, count):
    random = Random(0)
    for _ in range(count):
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Item", "Units", "Revenue"])
        for row in range(1, 50):
            sheet.write_row(row, 0, [phrase(random, 3), row, row * 1234.5])


def many_messy_sheets(book, count):
    """Each sheet has a title and three small tables, scattered so that all must move."""
    random = Random(0)
    for _ in range(count):
        sheet = book.add_worksheet()
        sheet.write(1, random.randint(2, 6), phrase(random, 3))
        for top, left in ((6, 2), (9, 10), (24, 5)):
            top, left = top + random.randint(0, 3), left + random.randint(0, 2)
            sheet.write_row(top, left, ["Item", "Units", "Revenue"])
            for row in range(1, 8):
                sheet.write_row(top + row, left, [phrase(random, 2), row, row * 1234.5])


def many_components(book, count):
    sheet = book.add_worksheet()
    for n in range(count):
        top, left = n // 20 * 14 + n * 7 % 5, n % 20 * 8 + n % 3
        for offset, row in enumerate([["Name of item", "Units"], ["First", n], ["Second", n * 2]]):
            sheet.write_row(top + offset, left, row)


def many_styles(book, count):
    sheet = book.add_worksheet()
    for n in range(count):
        style = book.add_format(
            {"bg_color": f"#{n * 797 % 2**24:06X}", "num_format": "0.00", "font_size": 9 + n % 5}
        )
        sheet.write(n // 10, n % 10, n * 1234.5, style)


def many_rules(book, count):
    long_table(book, count)
    sheet, red = book.worksheets()[0], book.add_format({"font_color": "red"})
    for row in range(12, count + 12):
        sheet.conditional_format(
            row, 9, row, 9, {"type": "formula", "criteria": f"=K{row + 1}>9", "format": red}
        )
        sheet.data_validation(
            row, 10, row, 10, {"validate": "decimal", "criteria": ">", "value": f"=L{row + 1}"}
        )


SIZES = {
    long_table: 100_000,
    many_formulas: 100_000,
    wide: 2_000,
    text_heavy: 30_000,
    many_sheets: 200,
    many_messy_sheets: 500,
    many_components: 2_000,
    many_styles: 20_000,
    many_rules: 10_000,
}


def write_shape(shape, size, folder):
    path = folder / f"{shape.__name__}-{size}.xlsx"
    if not path.exists():
        with xlsxwriter.Workbook(path) as book:
            shape(book, size)
    return path


# How some exporters spell a sheet, each as a pattern and what replaces it.
UNUSUAL_SPELLINGS = {
    "without addresses": (rb'</c><c r="\w+"', b"</c><c"),
    "in single quotes": (rb' r="(\w+)"', rb" r='\1'"),
}


def in_unusual_xml(path, spelling):
    unusual = path.with_stem(f"{path.stem} {spelling}")
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(unusual, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, re.sub(*UNUSUAL_SPELLINGS[spelling], source.read(name)))
    return unusual
