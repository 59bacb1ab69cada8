"""Which sheet each table goes on."""

from __future__ import annotations

import re
from itertools import count

from ..core.errors import UsageError
from .blocks import Block
from .values import label_of

FIRST_SHEET = "Report"
_LONG_TABLE = 40  # rows; it would push its neighbours out of sight
_LONGEST_SHEET_NAME = 31


def sheets_of(blocks: list[Block]) -> dict[Block, str]:
    taken = {FIRST_SHEET.lower(): FIRST_SHEET}
    for name in filter(None, (block.table.sheet for block in blocks)):
        if name != _sheet_name(name):
            raise UsageError(f"a sheet cannot be named {name!r}; try {_sheet_name(name)!r}")
        taken.setdefault(name.lower(), name)
    long = [block for block in blocks if block.rows > _LONG_TABLE and not block.table.sheet]
    if all(block.table.sheet or block in long for block in blocks):
        del long[:1]  # the first sheet is not left without a table
    homes = {}
    for block in blocks:
        name = block.table.sheet or FIRST_SHEET
        if block in long:
            names = (_sheet_name(label_of(block.table.caption), f" {n}" if n > 1 else "") for n in count(1))
            name = next(name for name in names if name.lower() not in taken)
        homes[block] = taken.setdefault(name.lower(), name)
    return homes


def _sheet_name(text: str, suffix: str = "") -> str:
    units = re.sub(r"[\[\]:*?!'/\\\x00-\x1f]", " ", text).encode("utf-16-le")
    name = units[: 2 * (_LONGEST_SHEET_NAME - len(suffix))].decode("utf-16-le", "ignore").strip()
    return (name if name.lower() not in ("", "history") else "Data") + suffix  # Excel reserves History
