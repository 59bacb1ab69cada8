"""Streams rows and cells back out, each cell with the bytes that it came with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape

import numpy as np

from ..core.arrays import objects
from .address import column_letters
from .sheet import Sheet
from .sheet_data import attribute_bytes

_CELLS_AT_ONCE = 50_000


def with_text(formula: bytes, text: str) -> bytes:
    """An <f> element with another formula in it."""
    content = escape(text, quote=False).replace("\r", "&#13;").encode()
    return formula[: formula.index(b">") + 1] + content + formula[formula.rindex(b"<") :]


def with_address(formula: bytes, attribute: str, address: str) -> bytes:
    pattern = rb"""( %s=)(["']).*?\2""" % attribute.encode()
    return re.sub(pattern, rb'\1"%s"' % address.encode(), formula, count=1)


def cell_data(sheet: Sheet) -> Iterator[bytes]:
    cells, prefix = sheet.cells, sheet.data.prefix
    present = sheet.rows.kinds > 0
    present[cells.row] = True
    numbers = np.flatnonzero(present)
    # `spans` only speeds up loading, and would be stale.
    kinds = objects(
        [attribute_bytes({k: v for k, v in each.items() if k != "spans"}) for each in sheet.rows.sets]
    )
    columns = range(int(cells.column.max(initial=0)) + 1)
    openings = objects([b'<%sc r="%s' % (prefix, column_letters(column).encode()) for column in columns])
    styles = objects(
        [b'" s="%d"' % style if style else b'"' for style in range(cells.style.max(initial=0) + 1)]
    )
    firsts = np.searchsorted(cells.row, np.r_[numbers, 2**30])
    batches = np.flatnonzero(np.diff((firsts[:-1] + np.arange(len(numbers))) // _CELLS_AT_ONCE)) + 1
    for batch in np.split(np.arange(len(numbers)), batches) if len(numbers) else ():
        span = slice(firsts[batch[0]], firsts[batch[-1] + 1])
        digits = objects([b"%d" % number for number in numbers[batch].tolist()])
        row = np.repeat(np.arange(len(batch)), firsts[batch + 1] - firsts[batch])
        pieces = np.full((len(row) + len(batch), 11), b"", object)
        at = np.arange(len(row)) + row + 1
        has_value = cells.value[span].astype(bool)
        parts = (
            *(openings[cells.column[span]], digits[row], styles[cells.style[span]], cells.attributes[span]),
            *(b">", cells.formula[span], b"", cells.value[span], b"", cells.rest[span], b"</%sc>" % prefix),
        )
        for slot, part in enumerate(parts):
            pieces[at, slot] = part
        pieces[at[has_value], 6], pieces[at[has_value], 8] = b"<%sv>" % prefix, b"</%sv>" % prefix
        at = firsts[batch] - span.start + np.arange(len(batch))
        row_parts = (
            b"</%srow>" % prefix,
            b'<%srow r="' % prefix,
            digits,
            b'"',
            kinds[sheet.rows.kinds[numbers[batch]]],
        )
        for slot, part in enumerate((*row_parts, b">")):
            pieces[at, slot] = part
        pieces[0, 0] = b""
        yield b"".join(pieces.ravel().tolist()) + b"</%srow>" % prefix
