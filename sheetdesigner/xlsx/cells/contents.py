"""What stands inside each cell: the bytes, which are written back as they are, and their meaning."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import (
    BATCH,
    Floats,
    Ints,
    Mask,
    Objects,
    batches,
    narrowed,
    numbered,
    objects,
    ranked,
    slices,
)
from ...core.records import record
from ...core.threads import for_each_in_threads, map_in_threads
from ..markup import wrapped
from .scanning import begin_with, count_tags, decimals, leaf_elements
from .strings import read_strings

_TYPES = (b"n", b"s", b"str", b"inlineStr", b"b", b"e", b"d")
_NUMBER, _SHARED, _STRING, _INLINE, _BOOLEAN, _ERROR, _DATE = range(len(_TYPES))
_TYPE = re.compile(rb' t="([^"]*)"')
_ZONE = re.compile(r"(Z|[+-]\d\d:\d\d)$")


class Kind(IntEnum):
    EMPTY = 0
    NUMBER = 1
    TEXT = 2
    CONSTANT = 3  # TRUE, FALSE or an error has a text, but like a number it never spills.


# These two have an entry for each of `_TYPES`.
_KINDS = np.array([Kind.NUMBER, *[Kind.TEXT] * 3, Kind.CONSTANT, Kind.CONSTANT, Kind.NUMBER], np.int8)
_HAS_OWN_STRING = np.array([each in (_STRING, _INLINE, _ERROR) for each in range(len(_TYPES))])


class Values(NamedTuple):
    """The first three arrays have an entry for each cell."""

    kind: Ints
    number: Floats
    text: Ints  # A place in `strings`.
    strings: Objects


@record
class Contents:
    """The arrays have an entry for each cell, in the file's order, and a last one for any new blank."""

    data: bytes  # The cells' inner XML, end to end.
    edges: Ints  # Where each cell starts in `data`, and where the last one ends.
    attribute_sets: list[bytes]  # Each distinct list of a cell's attributes, without `r` and `s`.
    attribute_set: Ints  # Each cell's place in `attribute_sets`.
    prefix: bytes  # The namespace prefix of the sheet's elements, with its colon.
    namespaces: Mapping[str | None, str]
    shared_strings: Objects
    date1904: bool
    stale: bool = False  # The workbook asks to be calculated on opening, so a stored 0 is a placeholder.
    calculated: Values | None = None  # The stored values with calculated results put in; never written.
    solved: Ints | None = None  # The places of the formulas that were calculated.
    failures: Mapping[int, str] | None = None  # By place, the calculator's errors. These stay unknown.

    @cached_property
    def filled(self) -> Mask:
        """The cells that COUNTA counts, which include formulas that show nothing and empty strings."""
        filled: Mask = self.edges[1:] > self.edges[:-1]
        return filled

    @cached_property
    def has_formula(self) -> Mask:
        starts, opening = batches(self.edges[:-1]), b"<%sf" % self.prefix
        return np.concatenate([begin_with(self.data, each, opening) for each in starts]) & self.filled

    @property
    def results(self) -> Ints:
        """Where each cell's formula ends and its stored result starts."""
        return self._formula_elements[1]

    def formula_stretches(self, cells: Ints) -> tuple[Ints, Ints]:
        """Where the text of these cells' formulas starts and ends. An <f/> has an empty one."""
        starts = self.edges[cells] + self._formula_elements[0][cells]
        return starts, np.maximum(starts, self.results[cells] - len(b"</%sf>" % self.prefix))

    @cached_property
    def _formula_elements(self) -> tuple[Ints, Ints]:
        """Holds, for each cell, the length of its formula's opening tag and where the formula ends."""
        name, has_formula = self.prefix + b"f", self.has_formula
        tag_lengths, ends = np.zeros(len(has_formula), np.int32), self.edges[:-1].copy()

        def find_in(part: slice) -> None:
            offset, cells = self.edges[part.start], np.flatnonzero(has_formula[part]) + part.start
            piece, starts = self.data[offset : self.edges[part.stop]], self.edges[cells] - offset
            if count_tags(piece, name) != len(cells):
                raise ValueError("a formula is malformed")
            after_opening, after_closing = leaf_elements(piece, starts, name)
            tag_lengths[cells], ends[cells] = after_opening - starts, after_closing + offset

        for_each_in_threads(find_in, slices(len(ends), BATCH))
        return narrowed(tag_lengths), ends

    def spilled(self, cells: Ints) -> Mask:
        """Which of these cells hold only the empty formula that marks part of another cell's result."""
        ends = self.results[cells]
        mark = b'<%sf ca="1"/>' % self.prefix
        is_short = ends - self.edges[cells] == len(mark)
        is_short[is_short] = begin_with(self.data, ends[is_short] - len(mark), mark)
        spilled: Mask = is_short
        return spilled

    def between(self, starts: Ints, ends: Ints) -> list[bytes]:
        data = self.data
        return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def formulas(self, cells: Ints) -> list[bytes]:
        """Returns these cells' <f> elements."""
        return self.between(self.edges[cells], self.results[cells])

    def stored_results(self, cells: Ints) -> list[bytes]:
        return self.between(self.results[cells], self.edges[cells + 1])

    def hold_an_array_formula(self, cells: Ints) -> bool:
        return any(b' t="array"' in each for each in self.formulas(cells))

    @cached_property
    def unknown(self) -> Mask:
        """The formulas whose result is neither stored nor calculated. Their kind is EMPTY, or NUMBER 0."""
        kind, number, *_ = self.values
        placeholder = (kind == Kind.NUMBER) & (number == 0) & self.stale
        empty_text = (self._stored_as == _STRING) & (self.edges[1:] > self.results)
        unknown: Mask = self.has_formula & ((kind == Kind.EMPTY) & ~empty_text | placeholder)
        if self.solved is not None:
            unknown[self.solved] = False
        return unknown

    def require_readable(self) -> None:
        """Reads the values now, so that a damaged one is reported as damage and not by a later step."""
        _ = self.values

    def with_results(self, results: Mapping[int, tuple[Kind, float, str]]) -> Contents:
        """Returns the same bytes, read as if these formulas had stored these results."""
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

    @property
    def _stored_as(self) -> Ints:
        """Holds the place in `_TYPES` of each cell's `t` attribute."""
        found = map(_TYPE.search, self.attribute_sets)
        types = [_TYPES.index(each[1]) if each else _NUMBER for each in found]
        return np.array(types, np.int8).take(self.attribute_set)

    def _stored_values(self) -> Values:
        stored_as, has_result = self._stored_as, self.edges[1:] > self.results
        kind, number = np.zeros_like(stored_as), np.zeros(len(stored_as))
        text = np.zeros(len(stored_as), np.int32)  # Until the end, shared string n is -1 - n.

        def read_batch(part: slice) -> tuple[Ints, Objects]:
            """Fills in the arrays, and returns the cells that have a string of their own, with those."""
            cells, figures, written = self._written_values(
                np.flatnonzero(has_result[part]) + part.start, stored_as
            )
            types = stored_as.take(cells)
            numeric, shared, dated, flags = (
                np.flatnonzero(types == each) for each in (_NUMBER, _SHARED, _DATE, _BOOLEAN)
            )
            kind[cells] = _KINDS.take(types)
            number[cells[numeric]] = figures[numeric]
            number[cells[dated]] = _serials(written[dated].tolist(), self.date1904)
            text[cells[shared]] = -1 - self._shared_places(figures[shared])
            text[cells[flags]] = [1 + (flag not in ("0", "false")) for flag in written[flags]]
            own = np.flatnonzero(_HAS_OWN_STRING.take(types))
            return cells[own], written[own]

        strings = ["", "FALSE", "TRUE"]
        for cells, own in map_in_threads(read_batch, slices(len(kind), BATCH)):
            text[cells] = np.arange(len(cells)) + len(strings)
            strings += own.tolist()
        # The workbook's strings are copied only as far as this sheet uses them.
        shared = np.flatnonzero(text < 0)
        used, place = ranked(-1 - text[shared])
        text[shared] = place + len(strings)
        table = np.concatenate([objects(strings), self.shared_strings[used]])
        kind[(kind >= Kind.TEXT) & ~table.astype(bool).take(text)] = Kind.EMPTY
        return Values(kind, number, text, table)

    def _shared_places(self, places: Floats) -> Ints:
        if len(places) and not 0 <= places.min() <= places.max() < len(self.shared_strings):
            raise ValueError("a cell's text is missing from the shared strings")
        return places.astype(np.int64)

    def _written_values(self, cells: Ints, stored_as: Ints) -> tuple[Ints, Floats, Objects]:
        """Returns those of the cells that hold a value, with each one's figure or else its text."""
        opening, closing = b"<%sv>" % self.prefix, b"</%sv>" % self.prefix
        starts, ends = self.results[cells], self.edges[cells + 1]
        plain = (stored_as[cells] <= _SHARED) & begin_with(self.data, starts, opening)
        plain &= begin_with(self.data, ends - len(closing), closing)
        plain &= ends - starts > len(opening + closing)
        figures, written, present = np.zeros(len(cells)), np.empty(len(cells), object), plain.copy()
        figures[plain] = decimals(self.data, starts[plain] + len(opening), ends[plain] - len(closing))
        if not plain.all():  # A cell's own string, or any other spelling, is read as a shared string is.
            unlike, which = numbered(self.stored_results(cells[~plain]))
            table = io.BytesIO(wrapped([b"<si>", b"</si><si>".join(unlike), b"</si>"], self.namespaces))
            if len(texts := read_strings(table)) != len(unlike):
                raise ValueError("a cell's text is malformed")
            written[~plain] = objects(texts)[which]
            present[~plain] = written[~plain].astype(bool)
            is_figure = present & ~plain & (stored_as[cells] <= _SHARED)
            figures[is_figure] = written[is_figure].astype(float)
        return cells[present], figures[present], written[present]


def _serials(stamps: list[str], date1904: bool) -> Floats:
    """Returns the serial numbers of ISO 8601 dates and times, which strict files store."""
    epoch = "1904-01-01" if date1904 else "1899-12-30"
    local = (_ZONE.sub("", stamp) for stamp in stamps)
    whole = [stamp if "-" in stamp else f"{epoch}T{stamp.lstrip('T')}" for stamp in local]
    days: Floats = (np.array(whole, "datetime64[ms]") - np.datetime64(epoch)) / np.timedelta64(1, "D")
    return days
