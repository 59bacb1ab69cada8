"""A batch's rows as a table, for the terminal and as a workbook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from io import BytesIO
from typing import Any

import pandas as pd

from .jobs import Row

_HEADS = [each.name.replace("_", " ") for each in fields(Row)]
_FORMATS = {"score": "0.00", "defects": "0", "seconds": "0.00"}
_WIDEST = 90  # characters


def summary_table(rows: Sequence[Row]) -> pd.DataFrame:
    table = pd.DataFrame([list(map(_encodable, vars(row).values())) for row in rows], columns=_HEADS)
    return table.astype({head: float for head in _HEADS if head.split()[0] in _FORMATS})


def summary_workbook(rows: Sequence[Row]) -> bytes:
    table, stream = summary_table(rows), BytesIO()
    with pd.ExcelWriter(
        stream, engine="xlsxwriter", engine_kwargs={"options": {"in_memory": True}}
    ) as writer:
        sheet = writer.book.add_worksheet("Summary")
        sheet.add_write_handler(str, _write_text)
        table.to_excel(writer, sheet_name="Summary", index=False, freeze_panes=(1, 1))
        heads = [{"header": head.capitalize()} for head in _HEADS]
        sheet.add_table(
            0, 0, max(len(table), 1), len(heads) - 1, {"columns": heads, "style": "Table Style Light 1"}
        )
        for column, head in enumerate(_HEADS):
            code = _FORMATS.get(head.split()[0])
            longest = max([len(head), *(() if code else map(len, table[head]))])
            look = {"num_format": code} if code else {"text_wrap": longest > _WIDEST}
            sheet.set_column(column, column, min(longest, _WIDEST) + 4, writer.book.add_format(look))
    return stream.getvalue()


def _encodable(value: object) -> object:
    """A file's name need not be Unicode."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _write_text(sheet: Any, row: int, column: int, text: str, *look: Any) -> Any:
    """XlsxWriter would take some texts for a formula or a link, and <r>...</r> for markup."""
    return sheet.write_string(row, column, text + " " * text.endswith("</r>"), *look) if text else 0
