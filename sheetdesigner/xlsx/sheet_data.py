"""Streams <sheetData> into arrays.

A tree of a million cells costs seconds and a gigabyte, so one pattern splits the bytes instead. It accepts
only the plain spelling that spreadsheet programs write; lxml first respells anything else.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from ..core.arrays import Floats, Ints, Objects, numbered, objects
from ..core.errors import InputError
from . import limits
from .address import LAST_COLUMN, LAST_ROW, Area, column_number
from .cells import Cells, Kind
from .markup import Element, local_name, parse, wrapped
from .package import Package
from .respell import respell
from .strings import read_strings

_OPENING = re.compile(rb"<((?:[\w.-]+:)?)sheetData(?: ?(/))?>")
_ATTRIBUTES = re.compile(rb'(?: [\w:.-]+="[^"<]*")* ?')
_ATTRIBUTE = re.compile(r'([\w:.-]+)="([^"]*)"')
_OTHER_ENCODING = re.compile(rb"<\?xml[^>]*encoding=.(?!utf-8)", re.IGNORECASE)
_TYPES = ("n", "s", "str", "inlineStr", "b", "e", "d")
_NUMBER, _SHARED, _STRING, _INLINE, _BOOLEAN, _ERROR, _DATE = range(len(_TYPES))


class _Unusual(ValueError):
    """The bytes are not in the plain spelling."""


@dataclass(frozen=True)
class SheetData:
    root: Element  # the worksheet with its <sheetData> emptied
    prefix: bytes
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
    except _Unusual:
        with package.open(part) as stream:
            return _read([respell(stream)], strings, date1904)


def _read(chunks: Iterable[bytes], strings: Objects, date1904: bool) -> SheetData:
    stream = iter(chunks)
    start, searched = bytearray(), 0
    while not (opening := _OPENING.search(start, searched)):
        if not (chunk := next(stream, b"")):
            raise _Unusual("it has no cell data")
        searched = max(len(start) - 64, 0)
        start += chunk
    prefix, head = bytes(opening[1]), bytes(start[: opening.start()])
    if _OTHER_ENCODING.search(head) or head.rfind(b"<!--") > head.rfind(b"-->"):
        raise _Unusual("its start is not plain")
    namespaces = parse(head + b"</%sworksheet>" % prefix).nsmap
    after: list[bytes] = []
    stream = chain([bytes(start[opening.end() :])], stream)
    parts, between = [Cells.blank(*np.zeros((3, 0), np.int32))], []
    for rows in () if opening[2] else _whole_rows(stream, prefix, after):
        pieces = _cell_pattern(prefix).split(rows)
        between.append(b"".join(pieces[::7]))
        if len(pieces) > 1:
            parts.append(_cells(pieces, strings, namespaces, date1904))
    root = parse(b"".join([head, b"<%ssheetData/>" % prefix, *after, *stream]))
    if local_name(root) != "worksheet":
        raise ValueError("it is not a worksheet")
    return SheetData(root, prefix, Cells.joined(parts).in_order(), *_rows(b"".join(between), prefix))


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
    raise _Unusual("its cell data does not end")


@lru_cache
def _cell_pattern(prefix: bytes) -> re.Pattern[bytes]:
    pattern = (
        rb'<@c r="([A-Z]{1,3}+)([0-9]{1,7}+)"([^<>/]*+)(?:/>|>'
        rb"(<@f\b[^<>/]*+(?:/>|>[^<]*+</@f>)|)"
        rb"(?:<@v>([^<]++)</@v>|)"
        rb"(|(?:<(?![!?]|/?@[cf]\b)[^<]*+)++)</@c>)"
    )
    return re.compile(pattern.replace(b"@", re.escape(prefix)))


def _attributes(raw: bytes) -> dict[str, str]:
    if not _ATTRIBUTES.fullmatch(raw):
        raise _Unusual("an attribute is malformed")
    return dict(_ATTRIBUTE.findall(raw.decode()))


def attribute_bytes(attributes: Mapping[str, str]) -> bytes:
    """The reverse of reading them; the values are still escaped."""
    return "".join(f' {name}="{value}"' for name, value in attributes.items()).encode()


def _integers(digits: list[bytes]) -> Ints:
    return np.fromiter(map(int, digits), np.int32, len(digits))


def _cells(
    pieces: list[bytes], strings: Objects, namespaces: Mapping[str | None, str], date1904: bool
) -> Cells:
    letters, which = numbered(pieces[1::7])
    column = np.array([column_number(each.decode()) for each in letters], np.int32)[which]
    digits, which = numbered(pieces[2::7])
    row = _integers(digits)[which]
    if column.max() > LAST_COLUMN or not 1 <= row.min() <= row.max() <= LAST_ROW:
        raise ValueError("a cell lies outside the grid")
    raw, which = numbered(pieces[3::7])
    sets = [_attributes(each) for each in raw]
    style = np.array([max(int(each.pop("s", 0)), 0) for each in sets], np.int32)[which]
    stored_as = np.array([_TYPES.index(each.get("t", "n")) for each in sets], np.int8)[which]
    attributes = objects([attribute_bytes(each) for each in sets])[which]
    formula, value, rest = (objects(pieces[group::7]) for group in (4, 5, 6))
    has_formula, has_value, has_rest = formula.astype(bool), value.astype(bool), rest.astype(bool)
    formula[~has_formula], value[~has_value], rest[~has_rest] = b"", b"", b""

    # Strings of the cell's own, and any value that is not a plain <v>, take the way of shared strings.
    given = value.copy()
    own = has_rest | has_value & (stored_as > _SHARED)
    if own.any():
        items = b"<si>" + np.where(has_value[own], b"<v>" + value[own] + b"</v>", rest[own]) + b"</si>"
        given[own] = objects(read_strings(io.BytesIO(wrapped(items.tolist(), namespaces))))
        has_value = given.astype(bool)
    number, text = np.zeros(len(row)), np.full(len(row), "", object)
    numeric, shared, dated = (has_value & (stored_as == each) for each in (_NUMBER, _SHARED, _DATE))
    number[numeric] = np.fromiter(map(float, given[numeric].tolist()), float)
    number[dated] = _serials(given[dated].tolist(), date1904)
    text[shared] = strings[_integers(given[shared].tolist())]
    written = has_value & (stored_as > _SHARED) & ~dated
    text[written] = given[written]
    flags = has_value & (stored_as == _BOOLEAN)
    text[flags] = ["FALSE" if flag in ("0", "false") else "TRUE" for flag in given[flags]]
    kind = np.where(text.astype(bool), np.where(stored_as < _BOOLEAN, Kind.TEXT, Kind.CONSTANT), Kind.EMPTY)
    kind[numeric | dated] = Kind.NUMBER
    fields = row, column, style, kind.astype(np.int8), number, text, has_formula
    return Cells(*fields, attributes, formula, value, rest)


def _serials(stamps: list[str], date1904: bool) -> Floats:
    epoch = "1904-01-01" if date1904 else "1899-12-30"
    whole = [(stamp if "-" in stamp else f"{epoch}T{stamp.lstrip('T')}").rstrip("Z") for stamp in stamps]
    days: Floats = (np.array(whole, "datetime64[ms]") - np.datetime64(epoch)) / np.timedelta64(1, "D")
    return days


def _rows(between_cells: bytes, prefix: bytes) -> tuple[Ints, list[dict[str, str]], Ints]:
    openings = between_cells.replace(b"</%srow>" % prefix, b"")
    pieces = re.split(rb'<%srow r="([0-9]{1,7})"([^<>/]*+)/?>' % re.escape(prefix), openings)
    if b"".join(pieces[::3]).strip():
        raise _Unusual("its cell data holds something other than rows and cells")
    numbers = _integers(pieces[1::3])
    if len(numbers):
        Area.parse(f"{numbers.min()}:{numbers.max()}")
    raw, kinds = numbered(pieces[2::3])
    return numbers, [_attributes(each) for each in raw], kinds
