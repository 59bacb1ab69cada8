"""Streams <sheetData> into arrays. lxml first respells a sheet that is not in the plain spelling."""

from __future__ import annotations

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from ...core.arrays import Ints, Objects, numbered
from ...core.errors import InputError
from .. import limits
from ..address import LAST_COLUMN, LAST_ROW
from ..markup import Element, local_name, parse
from ..package.archive import Package
from .arrays import Cells
from .contents import Contents
from .respell import respell
from .scanner import Unusual, scan_cells

_OPENING = re.compile(rb"<((?:[\w.-]+:)?)sheetData(?: ?(/))?>")
_ATTRIBUTES = re.compile(rb'(?: [\w:.-]+="[^"<]*")* ?')
_ATTRIBUTE = re.compile(r'([\w:.-]+)="([^"]*)"')
_MOST_CHUNKS_IN_A_ROW = 4  # scanning junk takes many times its size, so lxml checks a longer row first
_OTHER_ENCODING = re.compile(rb"<\?xml[^>]*encoding=.(?!utf-8)", re.IGNORECASE)


@dataclass(frozen=True)
class SheetData:
    root: Element  # the worksheet with its <sheetData> emptied
    cells: Cells
    row_numbers: Ints
    row_attributes: list[dict[str, str]]  # each distinct set once
    row_kinds: Ints  # for each row, its place in row_attributes


def refuse_too_many_cells(package: Package, parts: list[str]) -> None:
    """Counts without keeping anything, so that refusing is quick and small."""
    if sum(map(package.size, parts)) < limits.CELLS * len("<c/>"):
        return
    cells = 0
    for chunk in chain.from_iterable(map(package.chunks, parts)):
        text = np.frombuffer(chunk, np.uint8)
        at = np.flatnonzero(text[2:-1] == ord("c")) + 2
        at = at[(text[at - 1] == ord("<")) | (text[at - 1] == ord(":"))]
        closing = text[at + 1] == ord(">")
        cells += int(((text[at + 1] <= ord("/")) | closing & (text[at - 1] == ord("<"))).sum())
        if cells > limits.CELLS:
            raise InputError(f"it has more than the limit of {limits.CELLS:,} cells; split the workbook")


def read_sheet_data(package: Package, part: str, strings: Objects, date1904: bool) -> SheetData:
    try:
        return _read(package.chunks(part), strings, date1904)
    except Unusual:
        with package.open(part) as stream:
            return _read([respell(stream)], strings, date1904)


def _read(chunks: Iterable[bytes], strings: Objects, date1904: bool) -> SheetData:
    stream = iter(chunks)
    start, searched = bytearray(), 0
    while not (opening := _OPENING.search(start, searched)):
        if not (chunk := next(stream, b"")):
            raise Unusual("it has no cell data")
        searched = max(len(start) - 64, 0)
        start += chunk
    prefix, head = bytes(opening[1]), bytes(start[: opening.start()])
    if _OTHER_ENCODING.search(head) or head.rfind(b"<!--") > head.rfind(b"-->"):
        raise Unusual("its start is not plain")
    after: list[bytes] = []
    stream = chain([bytes(start[opening.end() :])], stream)
    scan = _Scan(prefix)
    for rows in () if opening[2] else _whole_rows(stream, prefix, after):
        scan.read(rows)
    root = parse(b"".join([head, b"<%ssheetData/>" % prefix, *after, *stream]))
    if local_name(root) != "worksheet":
        raise ValueError("it is not a worksheet")
    return scan.result(root, strings, date1904)


def _whole_rows(stream: Iterator[bytes], prefix: bytes, after: list[bytes]) -> Iterator[bytes]:
    """The cell data, cut between rows. What follows it in its last chunk goes into `after`."""
    held: list[bytes] = []
    for chunk in stream:
        seam = held[-1][-64:] if held else b""
        if b"</%ssheetData>" % prefix in seam + chunk:
            rows, _, tail = b"".join([*held, chunk]).partition(b"</%ssheetData>" % prefix)
            after.append(tail)
            yield rows
            return
        cut = chunk.rfind(b"<%srow " % prefix)
        if cut > 0:
            yield b"".join([*held, chunk[:cut]])
            held = []
        held.append(chunk[max(cut, 0) :])
        if len(held) > _MOST_CHUNKS_IN_A_ROW:
            raise Unusual("a row does not end")
    raise Unusual("its cell data does not end")


def _attributes(raw: bytes) -> dict[str, str]:
    if not _ATTRIBUTES.fullmatch(raw):
        raise Unusual("an attribute is malformed")
    return dict(_ATTRIBUTE.findall(raw.decode()))


def attribute_bytes(attributes: Mapping[str, str]) -> bytes:
    """The reverse of reading them; the values are still escaped."""
    return "".join(f' {name}="{value}"' for name, value in attributes.items()).encode()


class _Scan:
    def __init__(self, prefix: bytes) -> None:
        self._prefix = prefix
        self._row = re.compile(rb'<%srow r="([0-9]{1,7}+)"([^<>/]*+)/?>' % re.escape(prefix))
        # Few attribute lists differ, so each is numbered as it is met, and read at the end.
        self._cell_sets, self._row_sets = _numbering(), _numbering()
        self._numbers: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._data = io.BytesIO()

    def read(self, rows: bytes) -> None:
        cells = scan_cells(rows, self._prefix)
        lines = self._row.split(cells.rest.replace(b"</%srow>" % self._prefix, b""))
        if b"".join(lines[::3]).strip():
            raise Unusual("its cell data holds something other than rows and cells")
        found = {
            "row": cells.row,
            "column": cells.column,
            "cell_set": np.fromiter(map(self._cell_sets.__getitem__, cells.attributes), np.int32),
            "length": cells.length,
            "row_number": np.fromiter(map(int, lines[1::3]), np.int32),
            "row_set": np.fromiter(map(self._row_sets.__getitem__, lines[2::3]), np.int32),
        }
        for name, numbers in found.items():
            self._numbers[name].frombytes(numbers.astype(np.int32).tobytes())
        self._data.write(cells.inner)

    def result(self, root: Element, strings: Objects, date1904: bool) -> SheetData:
        row, column, cell_set, row_numbers = map(self._array, ("row", "column", "cell_set", "row_number"))
        for lines, last in ((row, LAST_ROW), (row_numbers, LAST_ROW), (column, LAST_COLUMN)):
            if not 1 <= lines.min(initial=1) <= lines.max(initial=1) <= last:
                raise ValueError("a cell lies outside the grid")
        sets = [_attributes(each.removesuffix(b"/")) for each in self._cell_sets]
        style = np.array([max(int(each.pop("s", 0)), 0) for each in sets], np.int32)[cell_set]
        others, other = numbered([*map(attribute_bytes, sets), b""])
        edges = np.pad(self._array("length"), 1).cumsum(dtype=np.int32)
        own = other.astype(np.min_scalar_type(len(others)))[np.pad(cell_set, (0, 1), constant_values=-1)]
        contents = Contents(
            self._data.getvalue(), edges, others, own, self._prefix, root.nsmap, strings, date1904
        )
        cells = Cells(row, column, style, np.arange(len(row), dtype=np.int32), contents).in_order()
        row_attributes = [_attributes(each) for each in self._row_sets]
        return SheetData(root, cells, row_numbers, row_attributes, self._array("row_set"))

    def _array(self, name: str) -> Ints:
        return np.asarray(self._numbers[name], np.int32)


def _numbering() -> defaultdict[bytes, int]:
    return defaultdict(count().__next__)
