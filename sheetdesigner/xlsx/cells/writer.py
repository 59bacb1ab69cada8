"""Streams rows and cells back out, each cell with the bytes that it came with."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape

import numpy as np

from ...core.arrays import BATCH, Objects, objects
from ..address import column_letters
from ..sheet import Sheet
from .arrays import Cells
from .sheet_data import attribute_bytes


def escaped(texts: Iterable[str]) -> list[bytes]:
    return escape("\0".join(texts), quote=False).replace("\r", "&#13;").encode().split(b"\0")


def with_text(formula: bytes, text: bytes) -> bytes:
    """An <f> element with another formula in it."""
    return formula[: formula.index(b">") + 1] + text + formula[formula.rindex(b"<") :]


def with_address(formula: bytes, attribute: str, address: bytes) -> bytes:
    pattern = rb"""( %s=)(["']).*?\2""" % attribute.encode()
    return re.sub(pattern, rb'\1"%s"' % address, formula, count=1)


def cell_data(sheet: Sheet, formulas: Mapping[int, bytes]) -> Iterator[bytes]:
    """`formulas` has the new <f> elements, by the cells' places in their contents."""
    cells, contents = sheet.cells, sheet.cells.contents
    prefix = contents.prefix
    present = sheet.rows.kinds > 0
    present[cells.row] = True
    numbers = np.flatnonzero(present)
    # `spans` only speeds up loading, and would be stale.
    row_sets = [attribute_bytes({k: v for k, v in each.items() if k != "spans"}) for each in sheet.rows.sets]
    row_ends = objects([b'"%s>' % each for each in row_sets])
    letters = (column_letters(column).encode() for column in range(cells.column.max(initial=0) + 1))
    openings = objects([b'</%sc><%sc r="%s' % (prefix, prefix, each) for each in letters])
    rewritten = np.zeros(len(contents.filled), bool)
    rewritten[list(formulas)] = True
    firsts = np.searchsorted(cells.row, np.r_[numbers, 2**30].astype(cells.row.dtype))
    batches = np.flatnonzero(np.diff((firsts[:-1] + np.arange(len(numbers))) // BATCH)) + 1
    for batch in np.split(np.arange(len(numbers)), batches) if len(numbers) else ():
        span, counts = slice(firsts[batch[0]], firsts[batch[-1] + 1]), firsts[batch + 1] - firsts[batch]
        source, row = cells.source[span], np.repeat(np.arange(len(batch)), counts)
        digits = objects([b"%d" % number for number in numbers[batch].tolist()])
        new = rewritten[source]
        starts = np.where(new, contents.results[source], contents.edges[source])
        bodies = objects(contents.between(starts, contents.edges[source + 1]))
        bodies[new] = objects([formulas[each] for each in source[new].tolist()]) + bodies[new]
        # Each line of pieces closes the element before it: a row's, and then one for each of its cells.
        pieces = np.empty((len(row) + len(batch), 4), object)
        at_cells, at_rows = np.arange(len(row)) + row + 1, firsts[batch] - span.start + np.arange(len(batch))
        of_cells = openings[cells.column[span]], digits[row], _tag_ends(cells, span), bodies
        for slot, part in enumerate(of_cells):
            pieces[at_cells, slot] = part
        leading = at_rows[counts > 0] + 1
        pieces[leading, 0] = [opening.partition(b">")[2] for opening in pieces[leading, 0].tolist()]
        closings = objects([b"</%srow>" % prefix, b"</%sc></%srow>" % (prefix, prefix)])[np.sign(counts)]
        row_starts = np.r_[objects([b""]), closings[:-1]] + b'<%srow r="' % prefix
        of_rows = row_starts, digits, row_ends[sheet.rows.kinds[numbers[batch]]], objects([b""])
        for slot, part in enumerate(of_rows):
            pieces[at_rows, slot] = part
        yield b"".join([*pieces.ravel().tolist(), closings[-1]])


def _tag_ends(cells: Cells, span: slice) -> Objects:
    sets = cells.contents.attribute_sets
    codes = cells.style[span].astype(np.int64) * len(sets) + cells.contents.attribute_set[cells.source[span]]
    distinct, which = np.unique(codes, return_inverse=True)
    pairs = (divmod(code, len(sets)) for code in distinct.tolist())
    ends = [b'"%s%s>' % (b' s="%d"' % style if style else b"", sets[other]) for style, other in pairs]
    return objects(ends)[which]
