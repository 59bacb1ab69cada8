"""Finds the cells among whole rows of XML, by where their tags start and end.

A tree of a million cells costs seconds and a gigabyte, and even a pattern makes several objects for each.
This accepts only the plain spelling that spreadsheet programs write.
"""

from __future__ import annotations

from string import ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, Mask
from .scanning import begin_with, joined, numerals


class Unusual(ValueError):
    """The bytes are not in the plain spelling."""


class ScannedCells(NamedTuple):
    row: Ints
    column: Ints
    attributes: list[bytes]  # those after `r`, not yet checked
    length: Ints  # of its inner XML
    inner: bytes  # end to end
    rest: bytes  # all that stood around the cells


def scan_cells(rows: bytes, prefix: bytes) -> ScannedCells:
    opening, closing = b"<%sc " % prefix, b"</%sc>" % prefix
    text = np.frombuffer(rows, np.uint8)
    brackets = np.flatnonzero((text == ord("<")) | (text == ord(">")))
    tags = np.flatnonzero(text[brackets] == ord("<"))
    names = brackets[tags] + 1
    _require(b"\0" not in rows, ~begin_with(rows, names, b"!"), ~begin_with(rows, names, b"?"))

    opens = tags[begin_with(rows, names, opening[1:])]
    starts, tag_ends = brackets[opens], brackets.take(opens + 1, mode="clip")
    _require(text[tag_ends] == ord(">"), begin_with(rows, starts + len(opening), b'r="'))
    letters = starts + len(opening + b'r="')
    column, figures = numerals(rows, letters, ascii_uppercase.encode(), first=1, most=3)
    row, quote = numerals(rows, figures, digits.encode(), first=0, most=7)
    _require(figures > letters, quote > figures, text[quote] == ord('"'))

    inner_starts, is_open = tag_ends + 1, text[tag_ends - 1] != ord("/")
    inner_ends, closes = inner_starts.copy(), names[begin_with(rows, names, closing[1:])] - 1
    _require(len(closes) == is_open.sum(), begin_with(rows, inner_starts[is_open], b"<"))
    inner_ends[is_open] = closes
    ends = inner_ends + is_open * len(closing)
    _require(inner_ends >= inner_starts, ends[:-1] <= starts[1:])

    attributes = joined(rows, quote + 1, inner_starts).split(b">")[:-1]
    rest = joined(rows, np.r_[0, ends], np.r_[starts, len(rows)])
    inner = joined(rows, inner_starts, inner_ends)
    return ScannedCells(row, column, attributes, inner_ends - inner_starts, inner, rest)


def _require(*conditions: Mask | bool) -> None:
    if not all(map(np.all, conditions)):
        raise Unusual("its cell data holds something other than rows and cells")
