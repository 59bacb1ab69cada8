"""A batch's rows as a table, for the terminal and as a workbook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from io import BytesIO

import pandas as pd
import xlsxwriter

from ..api import design
from ..xlsx.writing.literal import write_text
from .row import Row

_HEADS = [each.name.replace("_", " ") for each in fields(Row)]
_FORMATS = {"score": "0.00", "defects": "0", "seconds": "0.00"}


def summary_table(rows: Sequence[Row]) -> pd.DataFrame:
    table = pd.DataFrame([list(map(_encodable, vars(row).values())) for row in rows], columns=_HEADS)
    return table.astype({head: float for head in _HEADS if head.split()[0] in _FORMATS})


def summary_workbook(rows: Sequence[Row]) -> bytes:
    table, stream = summary_table(rows), BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Summary")
        sheet.write_row(0, 0, [head.capitalize() for head in _HEADS], book.add_format({"bold": True}))
        sheet.autofilter(0, 0, len(table), len(_HEADS) - 1)
        sheet.freeze_panes(1, 1)
        for column, head in enumerate(_HEADS):
            code = _FORMATS.get(head.split()[0])
            write = sheet.write_number if code else partial(write_text, sheet)
            style = book.add_format({"num_format": code}) if code else None
            for row, value in table[head].dropna().items():
                write(row + 1, column, value, style)
    return design(stream.getvalue(), fit_only=True, theme="navy").workbook


def _encodable(value: object) -> object:
    """Replaces the bytes of a file's name that are not Unicode, which a workbook cannot hold."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
