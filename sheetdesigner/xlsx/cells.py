"""A sheet's cells as columns of arrays, in reading order."""

from __future__ import annotations

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask, Objects
from .address import Area
from .areas import keys


class Kind(IntEnum):
    EMPTY = 0
    NUMBER = 1
    TEXT = 2
    CONSTANT = 3  # TRUE, FALSE or an error: it has text, but overflows no more than a number


@dataclass(frozen=True)
class Cells:
    row: Ints
    column: Ints
    style: Ints
    kind: Ints
    number: Floats
    text: Objects
    has_formula: Mask
    # The cell's own bytes, which are written back as they are.
    attributes: Objects  # all but `r` and `s`
    formula: Objects  # the <f> element
    value: Objects  # the text of a plain <v>
    rest: Objects  # whatever follows

    @classmethod
    def blank(cls, row: Ints, column: Ints, style: Ints) -> Cells:
        size = len(row)
        nothing = np.full(size, b"", object)
        kind, number, text = np.zeros(size, np.int8), np.zeros(size), np.full(size, "", object)
        return cls(row, column, style, kind, number, text, np.zeros(size, bool), *[nothing] * 4)

    @classmethod
    def joined(cls, parts: list[Cells]) -> Cells:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def key(self) -> Ints:
        return keys(self.row, self.column)

    @cached_property
    def filled(self) -> Mask:
        """A formula counts even if it shows nothing."""
        filled: Mask = (self.kind != Kind.EMPTY) | self.has_formula
        return filled

    def take(self, which: Ints | Mask) -> Cells:
        return Cells(*(getattr(self, each.name)[which] for each in fields(self)))

    def in_order(self) -> Cells:
        ordered = (self.key[1:] >= self.key[:-1]).all()
        return self if ordered else self.take(np.argsort(self.key, kind="stable"))

    def within(self, area: Area) -> Ints:
        """The indexes of the cells in the area."""
        first, after = self.row.searchsorted(np.array([area.top, area.bottom + 1], self.row.dtype))
        columns = self.column[first:after]
        found: Ints = np.flatnonzero((columns >= area.left) & (columns <= area.right)) + first
        return found

    def find(self, rows: Ints, columns: Ints) -> Ints:
        """The index of each of these cells, or -1."""
        wanted = keys(rows, columns)
        if not len(self):
            return np.full(len(wanted), -1)
        place = np.searchsorted(self.key, wanted).clip(max=len(self) - 1)
        return np.where(self.key[place] == wanted, place, -1)
