"""Finds the rows and cells in a piece of <sheetData>, by where their tags start and end.

A tree of a million cells costs seconds and a gigabyte, and even a pattern makes several objects for each.
The scanner accepts the spellings that spreadsheet programs write, and raises UnusualXmlError for any other.
"""

from __future__ import annotations

import re
from string import ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, Mask
from .scanning import begin_with, characters, joined, numbered_stretches, numerals

_ADDRESS = b' r="'
_MISSING = -1
_LONGEST_TAG = 2_000  # In bytes. A tag with every attribute that the format has is far shorter.


class UnusualXmlError(ValueError):
    """The bytes are not in a spelling that the scanner reads."""


class Tags(NamedTuple):
    """The opening tags of rows or of cells."""

    row: Ints
    column: Ints
    attribute_sets: list[bytes]  # Each distinct run of attributes other than `r`, not yet checked.
    attribute_set: Ints


class Scanned(NamedTuple):
    rows: Tags
    cells: Tags
    lengths: Ints  # The length of each cell's inner XML.
    inner: bytes  # The cells' inner XML, end to end.


def scan_rows(data: bytes, prefix: bytes, last_row: int) -> Scanned:
    """`data` holds whole rows, which follow `last_row`. `prefix` is that of the elements' names."""
    text = characters(data)
    brackets = np.flatnonzero(text | 2 == ord(">"))  # The codes of "<" and ">" differ in one bit.
    tags = np.flatnonzero(text.take(brackets) == ord("<"))  # These are places in `brackets`.
    initials = text.take(brackets.take(tags) + 1, mode="clip")
    _require(b"\0" not in data, initials != ord("!"), initials != ord("?"))

    def tags_named(name: bytes) -> Ints:
        found: Ints = tags[initials == name[0]]
        found = found[begin_with(data, brackets[found] + 2, name[1:])]
        found = found[text.take(brackets[found] + 1 + len(name), mode="clip") <= ord(">")]
        _require(found < len(brackets) - 1, text.take(brackets.take(found + 1, mode="clip")) == ord(">"))
        return found

    row_tags, opens, closes = (tags_named(name % prefix) for name in (b"%srow", b"%sc", b"/%sc"))
    starts, tag_ends = brackets[opens], brackets[opens + 1]
    is_open = text[tag_ends - 1] != ord("/")
    _require(len(closes) == is_open.sum())
    lasts = opens.copy()  # The last tag of each cell.
    lasts[is_open] = closes
    ends = brackets[lasts + 1] + 1
    _require(lasts >= opens, ends[:-1] <= starts[1:])

    # A cell's inner XML runs from its first child to its last, without the space that indents them.
    has_children = lasts > opens + 2
    inner_starts = np.where(is_open, brackets.take(opens + 2, mode="clip"), ends)
    inner_ends = np.where(has_children, brackets[lasts - 1] + 1, inner_starts)
    _require(inner_ends >= inner_starts)
    _require_blank(data, tag_ends + 1, inner_starts)
    _require_blank(data, inner_ends[is_open], brackets[closes])
    _require_only_rows(_gaps(data, np.append(0, ends), np.append(starts, len(data))), prefix, len(row_tags))

    rows = _read_tags(data, brackets[row_tags] + len(b"<%srow" % prefix), brackets[row_tags + 1], letters=0)
    cells = _read_tags(data, starts + len(b"<%sc" % prefix), tag_ends, letters=3)
    rows = rows._replace(row=_counted_on(np.append(last_row, rows.row))[1:])
    if (cells.row == _MISSING).any():
        cells = _with_implied_addresses(cells, rows, row_tags.searchsorted(opens) - 1)
    return Scanned(rows, cells, inner_ends - inner_starts, joined(data, inner_starts, inner_ends))


def _read_tags(data: bytes, starts: Ints, ends: Ints, letters: int) -> Tags:
    """Reads the attributes between the starts and ends. An address has up to `letters` before its digits."""
    text = characters(data)
    ends = ends - (text[ends - 1] == ord("/"))
    _require(ends - starts <= _LONGEST_TAG)
    at = _find_addresses(data, starts, ends)
    given = at < ends
    column, figures = numerals(text, at + len(_ADDRESS), ascii_uppercase, first=1, most=letters)
    row, quote = numerals(text, figures, digits, first=0, most=7)
    is_address = ((column > 0) == bool(letters)) & (quote > figures) & begin_with(data, quote, b'"')
    _require(is_address | ~given)
    row[~given] = column[~given] = _MISSING

    sets, places = numbered_stretches(data, np.where(given, quote + 1, ends), ends)
    if (at > starts).any():  # Some attributes stand before the address.
        heads, head = numbered_stretches(data, starts, at)
        pairs, places = np.unique(head * len(sets) + places, return_inverse=True)
        sets = [heads[pair // len(sets)] + sets[pair % len(sets)] for pair in pairs.tolist()]
    return Tags(row, column, sets, places)


def _find_addresses(data: bytes, starts: Ints, ends: Ints) -> Ints:
    """Where each tag's `r` attribute starts, or the tag's end if it has none. It usually comes first."""
    if begin_with(data, starts, _ADDRESS).all():
        return starts
    found = np.flatnonzero(characters(data) == ord("=")) - _ADDRESS.index(b"=")
    found = np.append(found[begin_with(data, found, _ADDRESS)], len(data))
    return np.minimum(found[found.searchsorted(starts)], ends)


def _with_implied_addresses(cells: Tags, rows: Tags, row_of_cell: Ints) -> Tags:
    """A cell without an address follows the cell before it, or starts its row in column A."""
    _require(row_of_cell >= 0)
    missing, starts_row = cells.row == _MISSING, np.diff(row_of_cell, prepend=-1) > 0
    column = _counted_on(np.where(missing & starts_row, 1, cells.column))
    return cells._replace(row=np.where(missing, rows.row[row_of_cell], cells.row), column=column)


def _counted_on(numbers: Ints) -> Ints:
    """Each missing number becomes one more than the number before it. The first is never missing."""
    places = np.arange(len(numbers))
    last_given = np.maximum.accumulate(np.where(numbers == _MISSING, 0, places))
    counted: Ints = numbers[last_given] + places - last_given
    return counted


def _gaps(data: bytes, starts: Ints, ends: Ints) -> bytes:
    some = np.flatnonzero(starts < ends)
    return joined(data, starts[some], ends[some])


def _require_blank(data: bytes, starts: Ints, ends: Ints) -> None:
    _require(not _gaps(data, starts, ends).strip())


def _require_only_rows(between_cells: bytes, prefix: bytes, count: int) -> None:
    tags = rb"(?:\s*+</?%srow\b[^>]*+>)*+\s*" % re.escape(prefix)
    _require(bool(re.fullmatch(tags, between_cells)), between_cells.count(b"<%srow" % prefix) == count)


def _require(*conditions: Mask | bool) -> None:
    if not all(map(np.all, conditions)):
        raise UnusualXmlError("its cell data holds something other than rows and cells")
