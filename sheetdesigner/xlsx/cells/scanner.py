"""Finds the rows and cells in a piece of <sheetData>, by where their tags start and end.

A tree of a million cells costs seconds and a gigabyte, and even a pattern makes several objects for each.
The scanner accepts the spellings that spreadsheet programs write, and raises UnusualXmlError for any other.
"""

from __future__ import annotations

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
    row_of_cell: Ints | None  # Each cell's place in `rows`, if some cell has no address.

    def following(self, last_row: int) -> Scanned:
        """Fills in the addresses that the file leaves out, given the number of the row before these."""
        rows = self.rows._replace(row=_counted_on(np.append([last_row], self.rows.row))[1:])
        if self.row_of_cell is None:
            return self._replace(rows=rows)
        return self._replace(rows=rows, cells=_with_implied_addresses(self.cells, rows, self.row_of_cell))


def scan_rows(data: bytes, prefix: bytes) -> Scanned:
    """`data` holds whole rows, and `prefix` is that of the elements' names."""
    markup = _Markup(data)
    row_opens, row_closes, opens, closes = (
        markup.tags_named(name % prefix) for name in (b"%srow", b"/%srow", b"%sc", b"/%sc")
    )
    lasts = markup.last_tags(opens, closes)
    markup.require_nothing_else(opens, lasts, np.append(row_opens, row_closes))
    inner_starts, inner_ends = markup.children(opens, lasts)

    at = markup.brackets
    rows = _read_tags(data, at[row_opens] + len(b"<%srow" % prefix), at[row_opens + 1], letters=0)
    cells = _read_tags(data, at[opens] + len(b"<%sc" % prefix), at[opens + 1], letters=3)
    row_of_cell = row_opens.searchsorted(opens) - 1 if (cells.row == _MISSING).any() else None
    inner = joined(data, inner_starts, inner_ends)
    return Scanned(rows, cells, inner_ends - inner_starts, inner, row_of_cell)


class _Markup:
    """Where the angle brackets are. A tag is given by the place of its "<" in `brackets`."""

    def __init__(self, data: bytes) -> None:
        self._data, self._text = data, characters(data)
        found = np.flatnonzero(self._text | 2 == ord(">"))  # The codes of "<" and ">" differ in one bit.
        self._tags = np.flatnonzero(self._text.take(found) == ord("<"))
        self._starts = found.take(self._tags)
        # The first two characters of each tag's name tell most tags apart.
        self._initials = [self._text.take(self._starts + offset, mode="clip") for offset in (1, 2)]
        self.brackets = np.append(found, [len(data)])  # The end of the data counts as one more.
        _require(b"\0" not in data, self._initials[0] != ord("!"), self._initials[0] != ord("?"))

    def tags_named(self, name: bytes) -> Ints:
        first, second = self._initials
        # All letters come after ">", and all that can end a name comes before it.
        found = np.flatnonzero((first == name[0]) & (second == name[1] if name[1:] else second <= ord(">")))
        if name[1:]:
            starts = self._starts.take(found)
            after_name = self._text.take(starts + 1 + len(name), mode="clip")
            found = found.compress(begin_with(self._data, starts + 3, name[2:]) & (after_name <= ord(">")))
        named = self._tags.take(found)
        _require(begin_with(self._data, self.brackets.take(named + 1), b">"))
        return named

    def last_tags(self, opens: Ints, closes: Ints) -> Ints:
        """Returns each cell's closing tag, or its opening tag if that closes itself."""
        is_open = self._text[self.brackets[opens + 1] - 1] != ord("/")
        _require(len(closes) == is_open.sum())
        lasts: Ints = opens.copy()
        lasts[is_open] = closes
        _require(lasts >= opens, lasts[:-1] < opens[1:])
        return lasts

    def require_nothing_else(self, opens: Ints, lasts: Ints, row_tags: Ints) -> None:
        """Outside the cells, there may be only the tags of rows and white space."""
        brackets_in_cells = (lasts + 2 - opens).sum()
        _require(brackets_in_cells + 2 * len(row_tags) == len(self.brackets) - 1)
        _require(opens.searchsorted(row_tags) == lasts.searchsorted(row_tags))
        _require(not self._data[: self.brackets[0]].strip())
        for tags in (lasts, np.sort(row_tags)):
            self._require_blank(self.brackets[tags + 1] + 1, self.brackets[tags + 2])

    def children(self, opens: Ints, lasts: Ints) -> tuple[Ints, Ints]:
        """Returns where each cell's first child starts and its last child ends, without white space."""
        at, is_open = self.brackets, lasts > opens
        after_opening = at[opens + 1] + 1
        starts = np.where(is_open, at[opens + 2], after_opening)
        ends = np.where(lasts > opens + 2, at[lasts - 1] + 1, starts)
        self._require_blank(after_opening, starts)
        self._require_blank(ends, np.where(is_open, at[lasts], ends))
        return starts, ends

    def _require_blank(self, starts: Ints, ends: Ints) -> None:
        some = np.flatnonzero(starts < ends)
        _require(not joined(self._data, starts[some], ends[some]).strip())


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
    """Returns where each tag's `r` attribute starts, or the tag's end if it has none.

    It usually comes first.
    """
    if begin_with(data, starts, _ADDRESS).all():
        return starts
    found = np.flatnonzero(characters(data) == ord("=")) - _ADDRESS.index(b"=")
    found = np.append(found[begin_with(data, found, _ADDRESS)], [len(data)])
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


def _require(*conditions: Mask | bool) -> None:
    if not all(np.asarray(each).all() for each in conditions):
        raise UnusualXmlError("its cell data holds something other than rows and cells")
