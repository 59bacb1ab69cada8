"""Holds the bytes inside each cell, which are written back as they are, and finds their formulas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import (
    BATCH,
    Ints,
    Mask,
    Objects,
    batches,
    narrowed,
    numbered,
    objects,
    slices,
)
from ...core.threads import for_each_in_threads
from .scanning import begin_with, count_tags, leaf_elements
from .values import Kind, StoredValues, Values, are_text_results, stored_types


@dataclass(frozen=True)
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
        """Holds the cells that COUNTA counts, which include formulas that show nothing and empty strings."""
        filled: Mask = self.edges[1:] > self.edges[:-1]
        return filled

    @cached_property
    def has_formula(self) -> Mask:
        starts, opening = batches(self.edges[:-1]), b"<%sf" % self.prefix
        return np.concatenate([begin_with(self.data, each, opening) for each in starts]) & self.filled

    @property
    def results(self) -> Ints:
        """Holds where each cell's formula ends and its stored result starts."""
        return self._formula_elements[1]

    def formula_stretches(self, cells: Ints) -> tuple[Ints, Ints]:
        """Returns where the text of these cells' formulas starts and ends. An <f/> has an empty one."""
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
        """Returns which of these cells hold only the empty formula that marks a part of a spill."""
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
        """Holds the formulas whose result is neither stored nor calculated.

        Their kind is EMPTY, or NUMBER 0.
        """
        kind, number, *_ = self.values
        placeholder = (kind == Kind.NUMBER) & (number == 0) & self.stale
        empty_text = are_text_results(self._types) & (self.edges[1:] > self.results)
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
        """Holds what each cell shows: its stored value, or else its calculated result."""
        return self.calculated or self._stored_values()

    @property
    def _types(self) -> Ints:
        return stored_types(self.attribute_sets).take(self.attribute_set)

    def _stored_values(self) -> Values:
        stretches = self.data, self.results, self.edges[1:], self._types
        return StoredValues(
            *stretches, self.prefix, self.namespaces, self.shared_strings, self.date1904
        ).decoded()
