"""Streams rows and cells back out. Each cell keeps the inner XML that it came with."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from ...core.arrays import BATCH, Ints, portions, ranked
from ...core.threads import map_in_threads
from ..address import LAST_ROW, column_letters
from ..sheet import Sheet
from .arrays import Cells
from .contents import Contents
from .scanning import Characters, gathered, interleaved
from .sheet_data import attribute_bytes


def rows_xml(sheet: Sheet, contents: Contents) -> Iterator[bytes]:
    """Returns the content of <sheetData>. `contents` are the cells' own, or those with rewritten formulas."""
    cells, prefix = sheet.cells, contents.prefix
    present = sheet.rows.kinds > 0
    present[cells.row] = True
    numbers = np.flatnonzero(present)
    # The attribute `spans` only speeds up loading, and it would be out of date.
    row_sets = [attribute_bytes({k: v for k, v in each.items() if k != "spans"}) for each in sheet.rows.sets]
    row_template = b'<%srow r="%%d"%%s>%%s</%srow>' % (prefix, prefix)
    firsts = cells.row.searchsorted(np.append(numbers, LAST_ROW + 1).astype(cells.row.dtype))

    def xml_of(portion: slice) -> bytes:
        own_firsts, own_numbers = firsts[portion.start : portion.stop + 1], numbers[portion]
        written, starts = _cells_xml(cells, slice(own_firsts[0], own_firsts[-1]), contents)
        cuts = pairwise(starts[own_firsts - own_firsts[0]].tolist())
        rows = zip(own_numbers.tolist(), sheet.rows.kinds[own_numbers].tolist(), cuts, strict=True)
        return b"".join([row_template % (row, row_sets[kind], written[a:b]) for row, kind, (a, b) in rows])

    return map_in_threads(xml_of, portions(np.diff(firsts) + 1, BATCH) if len(numbers) else ())


def _cells_xml(cells: Cells, span: slice, contents: Contents) -> tuple[bytes, Ints]:
    """Returns the XML of some successive cells, with where each starts and where the last ends."""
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
    return written + closing, np.append([0], np.cumsum(tag_lengths + ends - starts)) + len(closing)


def _spelled(numbers: Ints, spell: Callable[[int], bytes]) -> tuple[Characters, Ints]:
    """Returns a row of bytes for each number, padded with NUL, and its length. Few of the numbers differ."""
    found, places = ranked(numbers)
    table = np.array(list(map(spell, found.tolist())), bytes)
    rows = table.take(places).view(np.uint8).reshape(len(numbers), table.itemsize)
    return rows, np.strings.str_len(table)[places]


def _side_by_side(*columns: tuple[Characters, Ints]) -> tuple[bytes, Ints]:
    padded = np.hstack([rows for rows, _ in columns])
    return padded.tobytes().translate(None, b"\0"), np.sum([lengths for _, lengths in columns], axis=0)
