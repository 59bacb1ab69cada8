"""Opens a workbook as a spreadsheet program would show it, with results where the file stores none."""

from __future__ import annotations

from collections.abc import Callable

from .styles.model import Font
from .workbook import Workbook, read_workbook


def open_workbook(data: bytes, digit_width: Callable[[Font], int]) -> Workbook:
    book = read_workbook(data, digit_width)
    if any(sheet.cells.contents.unknown.any() for sheet in book.sheets.values()):
        from .cells.calculation import calculated  # Most workbooks store their results.

        book.sheets.update(calculated(book))
    return book
