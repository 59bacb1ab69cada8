"""Decodes the values that cells store: numbers, texts, truth values and dates."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...core.arrays import BATCH, Floats, Ints, Mask, Objects, numbered, objects, ranked, slices
from ...core.threads import map_in_threads
from ..markup import wrapped
from .scanning import begin_with, decimals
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


def stored_types(attribute_sets: Sequence[bytes]) -> Ints:
    """Returns the place in `_TYPES` of the `t` attribute in each list of attributes."""
    found = map(_TYPE.search, attribute_sets)
    return np.array([_TYPES.index(each[1]) if each else _NUMBER for each in found], np.int8)


def are_text_results(types: Ints) -> Mask:
    results: Mask = types == _STRING
    return results


class StoredValues(NamedTuple):
    """The three arrays have an entry for each cell: where its stored value is in `data`, and its type."""

    data: bytes
    starts: Ints
    ends: Ints
    types: Ints
    prefix: bytes
    namespaces: Mapping[str | None, str]
    shared_strings: Objects
    date1904: bool

    def decoded(self) -> Values:
        stored_as, has_result = self.types, self.ends > self.starts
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
        starts, ends = self.starts[cells], self.ends[cells]
        plain = (stored_as[cells] <= _SHARED) & begin_with(self.data, starts, opening)
        plain &= begin_with(self.data, ends - len(closing), closing)
        plain &= ends - starts > len(opening + closing)
        figures, written, present = np.zeros(len(cells)), np.empty(len(cells), object), plain.copy()
        figures[plain] = decimals(self.data, starts[plain] + len(opening), ends[plain] - len(closing))
        if not plain.all():  # A cell's own string, or any other spelling, is read as a shared string is.
            unlike, which = numbered(
                [self.data[a:b] for a, b in zip(starts[~plain].tolist(), ends[~plain].tolist(), strict=True)]
            )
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
