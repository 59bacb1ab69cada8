"""Streams rows and cells back out, each cell with the bytes that it came with."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from html import escape
from itertools import pairwise

import numpy as np

from ...core.arrays import BATCH, Ints, Objects, objects, portions, ranked
from ..address import LAST_ROW, column_letters
from ..sheet import Sheet
from .arrays import Cells
from .contents import Contents
from .scanning import Characters, gathered, interleaved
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


def rows_xml(sheet: Sheet, contents: Contents) -> Iterator[bytes]:
    """Yields the content of <sheetData>. `contents` are the cells' own, or those with rewritten formulas."""
    cells, prefix = sheet.cells, contents.prefix
    present = sheet.rows.kinds > 0
    present[cells.row] = True
    numbers = np.flatnonzero(present)
    # The attribute `spans` only speeds up loading, and it would be out of date.
    row_sets = [attribute_bytes({k: v for k, v in each.items() if k != "spans"}) for each in sheet.rows.sets]
    row_template = b'<%srow r="%%d"%%s>%%s</%srow>' % (prefix, prefix)
    firsts = cells.row.searchsorted(np.append(numbers, LAST_ROW + 1).astype(cells.row.dtype))
    for portion in portions(np.diff(firsts) + 1, BATCH) if len(numbers) else ():
        own_firsts, own_numbers = firsts[portion.start : portion.stop + 1], numbers[portion]
        written, starts = _cells_xml(cells, slice(own_firsts[0], own_firsts[-1]), contents)
        cuts = pairwise(starts[own_firsts - own_firsts[0]].tolist())
        rows = zip(own_numbers.tolist(), sheet.rows.kinds[own_numbers].tolist(), cuts, strict=True)
        yield b"".join([row_template % (row, row_sets[kind], written[a:b]) for row, kind, (a, b) in rows])


def _cells_xml(cells: Cells, span: slice, contents: Contents) -> tuple[bytes, Ints]:
    """The XML of some successive cells, with where each starts and where the last ends."""
    prefix, source, sets = contents.prefix, cells.source[span], contents.attribute_sets
    closing = b"</%sc>" % prefix

    def tag_end(code: int) -> bytes:
        style, others = divmod(code, len(sets))
        return b'"%s%s>' % (b' s="%d"' % style if style else b"", sets[others])

    # Between the inner XML of two cells stand the closing tag of one and the opening tag of the next.
    tags, tag_lengths = _side_by_side(
        _spelled(
            cells.column[span], lambda n: b'%s<%sc r="%s' % (closing, prefix, column_letters(n).encode())
        ),
        _spelled(cells.row[span], b"%d".__mod__),
        _spelled(cells.style[span].astype(np.int64) * len(sets) + contents.attribute_set[source], tag_end),
    )
    starts, ends = contents.edges[source], contents.edges[source + 1]
    written = interleaved(tags, tag_lengths, gathered(contents.data, starts, ends), ends - starts)
    return written + closing, np.append(0, np.cumsum(tag_lengths + ends - starts)) + len(closing)


def _spelled(numbers: Ints, spell: Callable[[int], bytes]) -> tuple[Characters, Ints]:
    """A row of bytes for each number, padded with NUL, and its length. Few of the numbers differ."""
    found, places = ranked(numbers)
    table = np.array(list(map(spell, found.tolist())), bytes)
    rows = table.take(places).view(np.uint8).reshape(len(numbers), table.itemsize)
    return rows, np.strings.str_len(table)[places]


def _side_by_side(*columns: tuple[Characters, Ints]) -> tuple[bytes, Ints]:
    padded = np.hstack([rows for rows, _ in columns])
    return padded.tobytes().translate(None, b"\0"), np.sum([lengths for _, lengths in columns], axis=0)
