"""The fastest peer: wolfxl loads a workbook, sizes each column by its longest string, and saves it.

python benchmarks/wolfxl_fit.py IN.xlsx OUT.xlsx
"""

import sys

import wolfxl
from wolfxl.utils import get_column_letter


def fit(source, target):
    book = wolfxl.load_workbook(source, modify=True)
    for sheet in book.worksheets:
        for number, values in enumerate(zip(*sheet.iter_rows(values_only=True), strict=True), 1):
            longest = max((len(str(value)) for value in values if value is not None), default=0)
            sheet.column_dimensions[get_column_letter(number)].width = longest + 2
    book.save(target)


if __name__ == "__main__":
    fit(*sys.argv[1:])
