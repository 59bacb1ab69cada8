"""A sheet's cells as columns of arrays, in reading order."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints, Mask, Objects
from ..address import Area
from ..areas import band, cells_within, keys
from .contents import Contents


@dataclass(frozen=True)
class Cells:
    """Moving or restyling cells makes new arrays of these four; their contents are never copied."""

    row: Ints
    column: Ints
    style: Ints
    source: Ints  # the cell's place in `contents`
    contents: Contents

    def __len__(self) -> int:
        return len(self.row)

    @property
    def key(self) -> Ints:
        return keys(self.row, self.column)

    @cached_property
    def kind(self) -> Ints:
        return self.contents.values.kind[self.source]

    @cached_property
    def has_formula(self) -> Mask:
        return self.contents.has_formula[self.source]

    @cached_property
    def filled(self) -> Mask:
        return self.contents.filled[self.source]

    @cached_property
    def unknown(self) -> Mask:
        """The formulas whose result the file does not hold and that could not be calculated."""
        return self.contents.unknown[self.source]

    def numbers(self, which: Ints) -> Floats:
        return self.contents.values.number[self.source[which]]

    def texts(self, which: Ints) -> Objects:
        values = self.contents.values
        return values.strings[values.text[self.source[which]]]

    def take(self, which: Ints) -> Cells:
        return Cells(
            self.row[which], self.column[which], self.style[which], self.source[which], self.contents
        )

    def with_blanks(self, rows: Ints, columns: Ints, styles: Ints) -> Cells:
        blank = np.full(len(rows), len(self.contents.filled) - 1)
        pairs = (self.row, rows), (self.column, columns), (self.style, styles), (self.source, blank)
        row, column, style, source = (np.concatenate(pair, dtype=np.int32) for pair in pairs)
        return Cells(row, column, style, source, self.contents).in_order()

    def is_in_order(self) -> bool:
        """With no two in one place."""
        row, column = self.row, self.column
        return bool(((row[1:] > row[:-1]) | (row[1:] == row[:-1]) & (column[1:] > column[:-1])).all())

    def in_order(self) -> Cells:
        return self if self.is_in_order() else self.take(np.argsort(self.key, kind="stable"))

    def within(self, area: Area) -> Ints:
        return cells_within(self.row, self.column, area)

    def count_filled(self, area: Area) -> int:
        rows, held = band(self.row, self.column, area)
        return int(np.count_nonzero(held & self.filled[rows]))

    def find(self, rows: Ints, columns: Ints) -> Ints:
        """The index of each of these cells, or -1."""
        wanted = keys(rows, columns)
        if not len(self) or not len(wanted):
            return np.full(len(wanted), -1)
        key = self.key
        place = key.searchsorted(wanted).clip(max=len(self) - 1)
        return np.where(key[place] == wanted, place, -1)
