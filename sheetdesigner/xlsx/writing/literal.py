"""Writes text with XlsxWriter so that it stays that text."""

from __future__ import annotations

import re
from typing import Any


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    """`write` takes some texts for a formula or a link, and `write_string` takes <r>...</r> for markup."""
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [style]))
    elif text:
        sheet.write_string(row, column, text, style)


def table_column_name(heading: str) -> str:
    """XlsxWriter escapes a text like `_x0020_` in a cell but not in a table, where it would then differ."""
    return re.sub("(?=_x[0-9A-Fa-f]{4}_)", "_x005F", heading)
