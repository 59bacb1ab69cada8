"""Rectangles of cells and their A1 names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

LAST_ROW = 1_048_576
LAST_COLUMN = 16_384
_CORNER = re.compile(r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?")
# The numbers of ends, rows and columns in B2, B2:D9, 2:9 and B:D.
_FORMS = ((1, 1, 1), (2, 2, 2), (2, 2, 0), (2, 0, 2))


@cache
def column_number(letters: str) -> int:
    return column_number(letters[:-1]) * 26 + ord(letters[-1].upper()) - 64 if letters else 0


@cache
def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number > 0 else ""


class Area(NamedTuple):
    """A rectangle of cells. Rows and columns count from 1, and both ends are included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, name: str) -> Area:
        """Reads `B2`, `B2:D9`, `B:D` or `2:9`; raises ValueError for anything else."""
        ends = [_CORNER.fullmatch(end) for end in name.strip().split(":")]
        columns = [column_number(end[1]) for end in ends if end and end[1]]
        rows = [int(end[2]) for end in ends if end and end[2]]
        if (len(ends), len(rows), len(columns)) in _FORMS:
            rows, columns = rows or [1, LAST_ROW], columns or [1, LAST_COLUMN]
            area = cls(min(rows), min(columns), max(rows), max(columns))
            if WHOLE_SHEET.holds(area):
                return area
        raise ValueError(f"{name!r} is not a range of cells")

    @classmethod
    def cell(cls, row: int, column: int) -> Area:
        return cls(row, column, row, column)

    def __str__(self) -> str:
        first = f"{column_letters(self.left)}{self.top}"
        return first if self[:2] == self[2:] else f"{first}:{column_letters(self.right)}{self.bottom}"

    @property
    def absolute(self) -> str:
        return f"${column_letters(self.left)}${self.top}:${column_letters(self.right)}${self.bottom}"

    @property
    def rows(self) -> int:
        return self.bottom - self.top + 1

    @property
    def columns(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def whole_rows(self) -> Area:
        return Area(self.top, 1, self.bottom, LAST_COLUMN)

    @property
    def whole_columns(self) -> Area:
        return Area(1, self.left, LAST_ROW, self.right)

    def shifted(self, down: int, across: int) -> Area:
        """Returns the area after a move. Whole columns stay whole, and so do whole rows."""
        down = 0 if self.rows == LAST_ROW else down
        across = 0 if self.columns == LAST_COLUMN else across
        return Area(self.top + down, self.left + across, self.bottom + down, self.right + across)

    def grown(self, rows: int, columns: int) -> Area:
        return Area(self.top - rows, self.left - columns, self.bottom + rows, self.right + columns)

    def ending_with(self, used: Area) -> Area:
        """Returns the area, but whole rows or columns only as far as the used range goes."""
        bottom = used.bottom if self.rows == LAST_ROW else self.bottom
        return self._replace(bottom=bottom, right=used.right if self.columns == LAST_COLUMN else self.right)

    def meets(self, other: Area) -> bool:
        return self[0] <= other[2] and other[0] <= self[2] and self[1] <= other[3] and other[1] <= self[3]

    def holds(self, other: Area) -> bool:
        return self[0] <= other[0] and other[2] <= self[2] and self[1] <= other[1] and other[3] <= self[3]

    def within(self, other: Area) -> Area:
        """Returns the shared part of two areas that meet."""
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


WHOLE_SHEET = Area(1, 1, LAST_ROW, LAST_COLUMN)


def bounding_range(areas: Iterable[Area]) -> Area:
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))
