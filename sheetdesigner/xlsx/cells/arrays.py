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
    """Each array has an entry for each cell. A move or a restyle makes new arrays and shares `contents`."""

    row: Ints
    column: Ints
    style: Ints
    source: Ints  # The cell's place in `contents`, which no move changes.
    contents: Contents

    def __len__(self) -> int:
        return len(self.row)

    @property
    def key(self) -> Ints:
        """Holds one number for each cell's position, which sorts in reading order."""
        return keys(self.row, self.column)

    @cached_property
    def kind(self) -> Ints:
        """Holds the `Kind` of each cell's value, whether that is stored or was calculated."""
        return self.contents.values.kind.take(self.source)

    @cached_property
    def has_formula(self) -> Mask:
        return self.contents.has_formula.take(self.source)

    @cached_property
    def filled(self) -> Mask:
        """Holds the cells that hold a value or a formula, even one that shows nothing."""
        return self.contents.filled.take(self.source)

    @cached_property
    def unknown(self) -> Mask:
        """Holds the formulas whose result the file does not hold and that could not be calculated."""
        return self.contents.unknown.take(self.source)

    def numbers(self, which: Ints) -> Floats:
        """Returns these cells' numbers, with 0 for a cell that holds none."""
        return self.contents.values.number[self.source[which]]

    def texts(self, which: Ints) -> Objects:
        """Returns these cells' texts, with an empty one for a cell that holds none."""
        values = self.contents.values
        return values.strings[values.text[self.source[which]]]

    def take(self, which: Ints) -> Cells:
        return Cells(
            self.row[which], self.column[which], self.style[which], self.source[which], self.contents
        )

    def with_blanks(self, rows: Ints, columns: Ints, styles: Ints) -> Cells:
        """Returns these cells together with new, empty ones that only carry a style."""
        blank = np.full(len(rows), len(self.contents.filled) - 1)
        pairs = (self.row, rows), (self.column, columns), (self.style, styles), (self.source, blank)
        row, column, style, source = (np.concatenate(pair, dtype=np.int32) for pair in pairs)
        return Cells(row, column, style, source, self.contents).in_order()

    def is_in_order(self) -> bool:
        """Returns whether the cells are in reading order, with no two in one place."""
        row, column = self.row, self.column
        return bool(((row[1:] > row[:-1]) | (row[1:] == row[:-1]) & (column[1:] > column[:-1])).all())

    def in_order(self) -> Cells:
        return self if self.is_in_order() else self.take(np.argsort(self.key, kind="stable"))

    def within(self, area: Area) -> Ints:
        """Returns the indexes of the cells in an area."""
        return cells_within(self.row, self.column, area)

    def count_filled(self, area: Area) -> int:
        rows, held = band(self.row, self.column, area)
        return int(np.count_nonzero(held & self.filled[rows]))

    def find(self, rows: Ints, columns: Ints) -> Ints:
        """Returns the index of the cell at each of these positions, or -1 where the file has none."""
        wanted = keys(rows, columns)
        if not len(self) or not len(wanted):
            return np.full(len(wanted), -1)
        key = self.key
        place = key.searchsorted(wanted).clip(max=len(self) - 1)
        return np.where(key[place] == wanted, place, -1)
