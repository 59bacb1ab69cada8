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

_HEADINGS = [each.name.replace("_", " ") for each in fields(Row)]
_FORMATS = {"score": "0.00", "defects": "0", "seconds": "0.00"}


def summary_table(rows: Sequence[Row]) -> pd.DataFrame:
    table = pd.DataFrame([list(map(_encodable, vars(row).values())) for row in rows], columns=_HEADINGS)
    return table.astype({heading: float for heading in _HEADINGS if heading.split()[0] in _FORMATS})


def summary_workbook(rows: Sequence[Row]) -> bytes:
    table, stream = summary_table(rows), BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Summary")
        sheet.write_row(
            0, 0, [heading.capitalize() for heading in _HEADINGS], book.add_format({"bold": True})
        )
        sheet.autofilter(0, 0, len(table), len(_HEADINGS) - 1)
        sheet.freeze_panes(1, 1)
        for column, heading in enumerate(_HEADINGS):
            code = _FORMATS.get(heading.split()[0])
            write = sheet.write_number if code else partial(write_text, sheet)
            style = book.add_format({"num_format": code}) if code else None
            for row, value in table[heading].dropna().items():
                write(row + 1, column, value, style)
    return design(stream.getvalue(), fit_only=True, theme="navy").workbook


def _encodable(value: object) -> object:
    """Replaces the bytes of a file's name that are not Unicode, which a workbook cannot hold."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
