"""Streams a worksheet's <sheetData> into arrays, and parses the rest of the worksheet as a tree."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

import numpy as np

from ...core.arrays import Ints, Objects, narrowed, numbered
from ...core.threads import map_in_threads
from ..address import LAST_COLUMN, LAST_ROW
from ..markup import Element, local_name, parse
from ..package.archive import Package
from .arrays import Cells
from .contents import Contents
from .counting import require_small_tree
from .respell import respell
from .scanner import Scanned, Tags, UnusualXmlError, scan_rows

_OPENING = re.compile(rb"<((?:[\w.-]+:)?)sheetData(?: ?(/))?>")
_ATTRIBUTES = re.compile(rb'(?: (?!r=)[\w:.-]+="[^"<]*")* ?')
_ATTRIBUTE = re.compile(r'([\w:.-]+)="([^"]*)"')
_OTHER_ENCODING = re.compile(rb"<\?xml[^>]*encoding=.(?!utf-8)", re.IGNORECASE)
_MOST_CHUNKS_IN_A_ROW = 4  # Scanning junk takes many times its size, so lxml checks a longer row first.
_SEAM = 64  # A tag that lies across two chunks has fewer bytes than this in the first.


@dataclass(frozen=True)
class SheetData:
    root: Element  # The worksheet, with its <sheetData> emptied.
    cells: Cells
    row_numbers: Ints
    row_attributes: list[dict[str, str]]  # Each distinct set of a row's attributes, once.
    row_kinds: Ints  # For each row, its place in `row_attributes`.


def read_sheet_data(package: Package, part: str, strings: Objects, date1904: bool) -> SheetData:
    try:
        return _read(package.chunks(part), strings, date1904)
    except UnusualXmlError:
        with package.open(part) as stream:
            respelled = respell(stream)
    return _read(respelled, strings, date1904)


def _read(chunks: Iterable[bytes], strings: Objects, date1904: bool) -> SheetData:
    stream = iter(chunks)
    start, searched = bytearray(), 0
    while not (opening := _OPENING.search(start, searched)):
        if not (chunk := next(stream, b"")):
            raise UnusualXmlError("it has no cell data")
        searched = max(len(start) - _SEAM, 0)
        start += chunk
    prefix, head, is_empty = bytes(opening[1]), bytes(start[: opening.start()]), bool(opening[2])
    if _OTHER_ENCODING.search(head) or head.rfind(b"<!--") > head.rfind(b"-->"):
        raise UnusualXmlError("its start is not plain")
    after: list[bytes] = []
    stream = chain([bytes(start[opening.end() :])], stream)
    scan = _Scan(prefix)
    pieces = () if is_empty else _whole_rows(stream, prefix, after)
    for scanned in map_in_threads(partial(scan_rows, prefix=prefix), pieces):
        scan.add(scanned)
    besides_cells = [head, b"<%ssheetData/>" % prefix, *after, *stream]
    require_small_tree(sum(map(len, besides_cells)))
    root = parse(b"".join(besides_cells))
    if local_name(root) != "worksheet":
        raise ValueError("it is not a worksheet")
    return scan.result(root, strings, date1904)


def _whole_rows(stream: Iterator[bytes], prefix: bytes, after: list[bytes]) -> Iterator[bytes]:
    """Yields the cell data, cut between rows. What follows it in its last chunk goes into `after`."""
    closing, held = b"</%ssheetData>" % prefix, [b""]
    for chunk in stream:
        # Few tags have a "D", and searching for one byte is many times as fast as searching for several.
        if b"D" in (seamed := held[-1][-_SEAM:] + chunk) and closing in seamed:
            rows, _, tail = b"".join([*held, chunk]).partition(closing)
            after.append(tail)
            yield rows
            return
        if (cut := chunk.rfind(b"<%srow" % prefix)) >= 0:
            yield b"".join([*held, chunk[:cut]])
            held = []
        held.append(chunk[max(cut, 0) :])
        if len(held) > _MOST_CHUNKS_IN_A_ROW:
            raise UnusualXmlError("a row does not end")
    raise UnusualXmlError("its cell data does not end")


def _attributes(raw: bytes) -> dict[str, str]:
    if not _ATTRIBUTES.fullmatch(raw):
        raise UnusualXmlError("an attribute is malformed")
    return dict(_ATTRIBUTE.findall(raw.decode()))


def attribute_bytes(attributes: Mapping[str, str]) -> bytes:
    """Writes attributes as they were read. Their values are still escaped."""
    return "".join(f' {name}="{value}"' for name, value in attributes.items()).encode()


class _Collected:
    """The tags of all rows or of all cells, gathered chunk by chunk."""

    def __init__(self) -> None:
        self.attribute_sets: list[dict[str, str]] = []
        self._places: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._arrays = [io.BytesIO() for _ in ("row", "column", "attribute_set")]

    def add(self, tags: Tags) -> None:
        self.attribute_sets += [
            _attributes(each) for each in dict.fromkeys(tags.attribute_sets) if each not in self._places
        ]
        places = np.array([self._places[each] for each in tags.attribute_sets], np.int32)
        for stream, numbers in zip(
            self._arrays, (tags.row, tags.column, places.take(tags.attribute_set)), strict=True
        ):
            stream.write(numbers.astype(np.int32, copy=False).data)

    def arrays(self) -> list[Ints]:
        """Returns each tag's row, its column, and its place in `attribute_sets`."""
        return [np.frombuffer(stream.getbuffer(), np.int32) for stream in self._arrays]


class _Scan:
    def __init__(self, prefix: bytes) -> None:
        self._prefix, self._last_row = prefix, 0
        self._rows, self._cells = _Collected(), _Collected()
        self._inner, self._lengths = io.BytesIO(), [np.zeros(1, np.int32)]

    def add(self, scanned: Scanned) -> None:
        scanned = scanned.following(self._last_row)
        self._rows.add(scanned.rows)
        self._cells.add(scanned.cells)
        self._inner.write(scanned.inner)
        self._lengths.append(scanned.lengths.astype(np.int32))
        if len(scanned.rows.row):
            self._last_row = int(scanned.rows.row[-1])

    def result(self, root: Element, strings: Objects, date1904: bool) -> SheetData:
        (row, column, cell_set), (row_numbers, _, row_set) = self._cells.arrays(), self._rows.arrays()
        for lines, last in ((row, LAST_ROW), (row_numbers, LAST_ROW), (column, LAST_COLUMN)):
            if not 1 <= lines.min(initial=1) <= lines.max(initial=1) <= last:
                raise ValueError("a cell lies outside the grid")
        sets = self._cells.attribute_sets
        style = np.array([max(int(each.pop("s", 0)), 0) for each in sets], np.int32)[cell_set]
        # Contents have one more entry than there are cells, for any blank cell that a plan adds.
        others, other = numbered([*map(attribute_bytes, sets), b""])
        own = narrowed(other)[np.append(cell_set, np.int32(-1))]
        edges = np.concatenate([*self._lengths, np.zeros(1, np.int32)]).cumsum(dtype=np.int32)
        contents = Contents(
            self._inner.getvalue(), edges, others, own, self._prefix, root.nsmap, strings, date1904
        )
        cells = Cells(row, column, style, np.arange(len(row), dtype=np.int32), contents).in_order()
        return SheetData(root, cells, row_numbers, self._rows.attribute_sets, row_set)
