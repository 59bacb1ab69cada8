"""What stands inside each cell: the bytes, which are written back as they are, and their meaning."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from html import unescape
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...core.arrays import BATCH, Floats, Ints, Mask, Objects, distinct, numbered, objects
from ..markup import wrapped
from .scanning import begin_with, count_tags, joined
from .strings import read_strings

_TYPES = (b"n", b"s", b"str", b"inlineStr", b"b", b"e", b"d")
_NUMBER, _SHARED, _STRING, _INLINE, _BOOLEAN, _ERROR, _DATE = range(len(_TYPES))
_TYPE = re.compile(rb' t="([^"]*)"')
_ZONE = re.compile(r"(Z|[+-]\d\d:\d\d)$")
_FORMULA = re.compile(rb"<[^<>]*+(?:(?<=/)>|>[^<]*+</[^<>]*+>)")


class Kind(IntEnum):
    EMPTY = 0
    NUMBER = 1
    TEXT = 2
    CONSTANT = 3  # TRUE, FALSE or an error: it has text, but overflows no more than a number


class Values(NamedTuple):
    kind: Ints
    number: Floats
    text: Ints  # a place in `strings`
    strings: Objects


@dataclass(frozen=True)
class Contents:
    """The arrays have an entry for each cell, in the file's order, and a last one for any new blank."""

    data: bytes  # the cells' inner XML, end to end
    edges: Ints  # where each starts, and where the last ends
    attribute_sets: list[bytes]  # all attributes but `r` and `s`
    attribute_set: Ints
    prefix: bytes
    namespaces: Mapping[str | None, str]
    shared_strings: Objects
    date1904: bool
    stale: bool = False  # The workbook asks to be calculated on opening, so a stored 0 is a placeholder.
    calculated: Values | None = None  # The stored values with calculated results put in; never written.
    solved: Ints | None = None  # The places of the formulas that were calculated.

    @cached_property
    def filled(self) -> Mask:
        """Even by a formula that shows nothing, or by an empty string, which COUNTA counts."""
        filled: Mask = self.edges[1:] > self.edges[:-1]
        return filled

    @cached_property
    def has_formula(self) -> Mask:
        return begin_with(self.data, self.edges[:-1], b"<%sf" % self.prefix) & self.filled

    @cached_property
    def results(self) -> Ints:
        """Where each cell's formula ends and its stored result starts."""
        starts = self.edges[:-1].copy()
        found = map(_FORMULA.match, repeat(self.data), starts[self.has_formula].tolist())
        starts[self.has_formula] = [match.end() if match else -1 for match in found]
        tags = count_tags(self.data, self.prefix + b"f")
        if starts.min() < 0 or tags != self.has_formula.sum():
            raise ValueError("a formula is malformed")
        return starts

    def between(self, starts: Ints, ends: Ints) -> list[bytes]:
        data = self.data
        return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def formulas(self, cells: Ints) -> list[bytes]:
        """The <f> elements."""
        return self.between(self.edges[cells], self.results[cells])

    def stored_results(self, cells: Ints) -> list[bytes]:
        return self.between(self.results[cells], self.edges[cells + 1])

    def formula_texts(self, cells: Ints) -> list[str]:
        return [unescape(each.decode().partition(">")[2].rpartition("<")[0]) for each in self.formulas(cells)]

    def hold_an_array_formula(self, cells: Ints) -> bool:
        return any(b' t="array"' in each for each in self.formulas(cells))

    @property
    def gives_text(self) -> Mask:
        """The formulas whose stored result is a text, if only an empty one."""
        return np.array([b't="str"' in each for each in self.attribute_sets], bool)[self.attribute_set]

    @cached_property
    def unknown(self) -> Mask:
        """The formulas whose result is neither stored nor calculated. Their kind is EMPTY, or NUMBER 0."""
        kind, number, *_ = self.values
        placeholder = (kind == Kind.NUMBER) & (number == 0) & self.stale
        unknown: Mask = self.has_formula & ((kind == Kind.EMPTY) & ~self.gives_text | placeholder)
        if self.solved is not None:
            unknown[self.solved] = False
        return unknown

    def with_results(self, results: Mapping[int, tuple[Kind, float, str]]) -> Contents:
        """The same bytes, read as if these formulas had stored these results."""
        solved, stored = np.array(list(results)), self.values
        kind, number, text = stored.kind.copy(), stored.number.copy(), stored.text.copy()
        kind[solved], number[solved], texts = zip(*results.values(), strict=True)
        unlike, which = numbered(texts)
        text[solved] = which + len(stored.strings)
        values = Values(kind, number, text, np.concatenate([stored.strings, objects(unlike)]))
        return replace(self, calculated=values, solved=solved)

    @cached_property
    def values(self) -> Values:
        """What each cell shows: its stored value, or else its calculated result."""
        return self.calculated or self._stored_values()

    def _stored_values(self) -> Values:
        types = [
            _TYPES.index(found[1]) if (found := _TYPE.search(s)) else _NUMBER for s in self.attribute_sets
        ]
        stored_as = np.array(types, np.int8)[self.attribute_set]
        kind = np.zeros_like(stored_as)
        number, text = np.zeros(len(kind)), np.zeros(len(kind), np.int32)
        strings = ["", "FALSE", "TRUE"]
        for first in range(0, len(kind), BATCH):
            cells = np.arange(first, min(first + BATCH, len(kind)))
            cells, given = self._given(cells[self.edges[cells + 1] > self.results[cells]], stored_as)
            numeric, shared, dated, flags = (
                stored_as[cells] == each for each in (_NUMBER, _SHARED, _DATE, _BOOLEAN)
            )
            own = ~(numeric | shared | dated | flags)
            number[cells[numeric]] = np.fromiter(map(float, given[numeric].tolist()), float)
            number[cells[dated]] = _serials(given[dated].tolist(), self.date1904)
            places = np.fromiter(map(int, given[shared].tolist()), np.int64)
            if len(places) and not 0 <= places.min() <= places.max() < len(self.shared_strings):
                raise ValueError("a cell's text is missing from the shared strings")
            text[cells[shared]] = -1 - places
            text[cells[flags]] = [1 + (flag not in ("0", "false")) for flag in given[flags]]
            text[cells[own]] = np.arange(own.sum()) + len(strings)
            strings += given[own].tolist()
            kind[cells] = np.where(
                numeric | dated, Kind.NUMBER, np.where(stored_as[cells] < _BOOLEAN, Kind.TEXT, Kind.CONSTANT)
            )
        # The workbook's strings are copied only as far as this sheet uses them.
        shared = text < 0
        used = distinct(-1 - text[shared])
        text[shared] = used.searchsorted(-1 - text[shared]) + len(strings)
        table = np.concatenate([objects(strings), self.shared_strings[used]])
        kind[(kind >= Kind.TEXT) & ~table.astype(bool)[text]] = Kind.EMPTY
        return Values(kind, number, text, table)

    def _given(self, cells: Ints, stored_as: Ints) -> tuple[Ints, Objects]:
        """Those of the cells that hold a value, and each value as it is written."""
        opening, closing = b"<%sv>" % self.prefix, b"</%sv>" % self.prefix
        starts, ends = self.results[cells], self.edges[cells + 1]
        plain = (stored_as[cells] <= _SHARED) & begin_with(self.data, starts, opening)
        plain &= begin_with(self.data, ends - len(closing), closing)
        given = np.empty(len(cells), object)
        values = joined(self.data, starts[plain] + len(opening), ends[plain] - len(closing) + 1).split(b"<")
        if len(values) - 1 != plain.sum():
            raise ValueError("a cell's value is malformed")
        given[plain] = objects(values[:-1])
        if not plain.all():  # a cell's own string, or any other spelling, is read as a shared string is
            items = b"</si><si>".join(self.stored_results(cells[~plain]))
            table = io.BytesIO(wrapped([b"<si>", items, b"</si>"], self.namespaces))
            given[~plain] = objects(read_strings(table))
        present = given.astype(bool)
        return cells[present], given[present]


def _serials(stamps: list[str], date1904: bool) -> Floats:
    epoch = "1904-01-01" if date1904 else "1899-12-30"
    local = (_ZONE.sub("", stamp) for stamp in stamps)
    whole = [stamp if "-" in stamp else f"{epoch}T{stamp.lstrip('T')}" for stamp in local]
    days: Floats = (np.array(whole, "datetime64[ms]") - np.datetime64(epoch)) / np.timedelta64(1, "D")
    return days
