"""Works on many areas at once. They are an array with a row of top, left, bottom and right for each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from ..core.arrays import Ints, Mask, distinct, linked, portions, spread
from .address import LAST_COLUMN, LAST_ROW, Area

GRID_SIZE = np.array([LAST_ROW, LAST_COLUMN], np.int32)
_STRIDE = 2**22  # It is more than any row or column, so that two numbers pack into one key.
_LANE_LENGTH = 2**21  # It is more than any row too, and a key times this still fits in 64 bits.
_FEW = 4  # For this many areas, plain comparisons beat an index.
_PAIRS_AT_ONCE = 1_000_000


def as_array(areas: Iterable[Area]) -> Ints:
    return np.array(list(areas), np.int64).reshape(-1, 4)


def as_list(areas: Ints) -> list[Area]:
    return [Area(*area) for area in areas.tolist()]


def keys(major: Ints, minor: Ints) -> Ints:
    """Returns one number for each pair, which sorts as the pairs do. Rows and columns give reading order."""
    packed = np.multiply(major, _STRIDE, dtype=np.int64)
    packed += minor
    return packed


def key_of(row: int, column: int) -> int:
    """Returns the entry that `keys` gives one cell."""
    return row * _STRIDE + column


def cells_as_areas(rows: Ints, columns: Ints) -> Ints:
    return np.stack([rows, columns, rows, columns], axis=1).astype(np.int64)


def positions(areas: Ints) -> tuple[Ints, Ints]:
    """Returns the row and the column of every cell in the areas."""
    heights, widths = sizes(areas).T
    owner, step = spread(np.zeros(len(areas), np.int64), widths * heights)
    return areas[owner, 0] + step // widths[owner], areas[owner, 1] + step % widths[owner]


def meeting(areas: Ints, area: Area) -> Mask:
    """Returns which of the areas share a cell with the one."""
    top, left, bottom, right = areas.T
    met: Mask = (top <= area.bottom) & (area.top <= bottom) & (left <= area.right) & (area.left <= right)
    return met


def inside(areas: Ints, area: Area) -> Mask:
    """Returns which of the areas lie wholly within the one."""
    top, left, bottom, right = areas.T
    held: Mask = (area.top <= top) & (bottom <= area.bottom) & (area.left <= left) & (right <= area.right)
    return held


def sizes(areas: Ints) -> Ints:
    """Returns the number of rows and of columns in each area."""
    return np.stack([areas[:, 2] - areas[:, 0] + 1, areas[:, 3] - areas[:, 1] + 1], axis=1)


def has_several_cells(areas: Ints) -> Mask:
    several: Mask = (areas[:, 0] != areas[:, 2]) | (areas[:, 1] != areas[:, 3])
    return several


def whole_axes(areas: Ints) -> Mask:
    """Returns, for each area, whether it has every row, and whether it has every column."""
    heights, widths = areas[:, 2] - areas[:, 0] + 1, areas[:, 3] - areas[:, 1] + 1
    return np.stack([heights == LAST_ROW, widths == LAST_COLUMN], axis=1)


def extent(areas: Ints) -> Area:
    """Returns the smallest area that holds them all."""
    return Area(*areas[:, :2].min(axis=0).tolist(), *areas[:, 2:].max(axis=0).tolist())


def band(rows: Ints, columns: Ints, area: Area) -> tuple[slice, Mask]:
    """Takes cells in reading order. Returns those in the area's rows, and which of them are within it."""
    first, after = rows.searchsorted(np.array([area.top, area.bottom + 1], rows.dtype)).tolist()
    columns = columns[first:after]
    return slice(first, after), (columns >= area.left) & (columns <= area.right)


def cells_within(rows: Ints, columns: Ints, area: Area) -> Ints:
    """Returns the places of those cells, given in reading order, that are in the area."""
    stretch, held = band(rows, columns, area)
    found = held.nonzero()[0]
    found += stretch.start
    return found


def coalesce(areas: Ints) -> Ints:
    """Covers the same cells with fewer areas, by joining those that line up and touch."""
    for start, side in ((1, 0), (0, 1)):
        if len(areas) < 2:
            break
        # Areas line up if they are in the same lane: the same rows at first, and then the same columns.
        lane = keys(areas[:, side], areas[:, side + 2]) * _LANE_LENGTH
        order = np.argsort(lane + areas[:, start], kind="stable")
        areas, lane = areas[order], lane[order]
        reach = np.maximum.accumulate(lane + areas[:, start + 2])
        firsts = np.concatenate([[True], lane[1:] + areas[1:, start] > reach[:-1] + 1]).nonzero()[0]
        ends = np.maximum.reduceat(areas[:, start + 2], firsts)
        areas = areas[firsts]
        areas[:, start + 2] = ends
    return areas


def near_pairs(areas: Ints, rows: int = 0, columns: int = 0) -> tuple[Ints, Ints]:
    """Returns the pairs of areas that meet if one is grown by `rows` and `columns`.

    The upper one comes first.
    """
    if len(areas) < 2:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    order = np.argsort(areas[:, 0], kind="stable")
    top, left, bottom, right = areas[order].T
    later = np.arange(1, len(order) + 1)
    counts = np.searchsorted(top, bottom + rows, "right") - later
    firsts, seconds = [later[:0]], [later[:0]]
    for portion in portions(counts, _PAIRS_AT_ONCE):
        owner, b = spread(later[portion], counts[portion])
        a = owner + portion.start
        near = (left[a] <= right[b] + columns) & (left[b] <= right[a] + columns)
        firsts.append(order[a[near]])
        seconds.append(order[b[near]])
    return np.concatenate(firsts), np.concatenate(seconds)


def listed_pairs(areas: Ints, rows: int = 0, columns: int = 0) -> Iterator[tuple[int, int]]:
    """Yields the pairs of `near_pairs` one at a time."""
    first, second = near_pairs(areas, rows, columns)
    return zip(first.tolist(), second.tolist(), strict=True)


def bounding_ranges(areas: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """Returns the smallest range around each group, and each area's place among those ranges."""
    _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
    result = areas[firsts]
    for side, extreme in enumerate((np.minimum, np.minimum, np.maximum, np.maximum)):
        extreme.at(result[:, side], places, areas[:, side])
    return result, places


def fuse(areas: Ints) -> Ints:
    """Replaces areas that overlap with the range around them, until none overlap."""
    while len((pairs := near_pairs(areas))[0]):
        areas, _ = bounding_ranges(areas, linked(len(areas), *pairs))
    return areas


class Locator:
    """Finds the area that holds each of many cells. Where areas overlap, it finds one of them."""

    def __init__(self, areas: Ints) -> None:
        self.areas = areas
        if len(areas) <= _FEW:
            self._few = as_list(areas)
            return
        # The areas' sides cut the sheet into strips of columns. Within a strip, an area is a run of rows.
        self._edges = distinct(np.r_[0, areas[:, 1], areas[:, 3] + 1])
        first, after = np.searchsorted(self._edges, [areas[:, 1], areas[:, 3] + 1])
        owner, strip = spread(first, after - first)
        starts, ends = keys(strip, areas[owner, 0]), keys(strip, areas[owner, 2])
        order = np.argsort(starts, kind="stable")
        self._starts = np.r_[-1, starts[order]]
        # Of the runs that start at or above a cell, the one that reaches furthest down is the one to test.
        self._reach = np.maximum.accumulate(ends := np.r_[-1, ends[order]])
        reaching = np.maximum.accumulate(np.where(ends == self._reach, np.arange(len(ends)), 0))
        self._owner = np.r_[-1, owner[order]][reaching]

    def find(self, rows: Ints, columns: Ints) -> Ints:
        """Returns the index of each cell's area, or -1."""
        if not len(rows):
            return np.zeros(0, np.int32)
        if len(self.areas) <= _FEW:
            found = np.full(len(rows), -1, np.int32)
            rows, columns = np.ascontiguousarray(rows), np.ascontiguousarray(columns)
            for number, (top, left, bottom, right) in enumerate(self._few):
                found[(rows >= top) & (rows <= bottom) & (columns >= left) & (columns <= right)] = number
            return found
        key = keys(np.searchsorted(self._edges[1:], columns, "right"), rows)
        slot = np.searchsorted(self._starts, key, "right") - 1
        return np.where(key <= self._reach[slot], self._owner[slot], -1)

    def find_cell(self, row: int, column: int) -> int:
        """Returns what `find` gives for one cell. With few areas, arrays would take twenty times as long."""
        if len(self.areas) > _FEW:
            return int(self.find(np.array([row]), np.array([column]))[0])
        cell = Area.cell(row, column)
        return max((number for number, area in enumerate(self._few) if area.holds(cell)), default=-1)

    def holder(self, areas: Ints) -> Ints:
        """Returns the index of the area that wholly holds each of these, or -1."""
        first = self.find(areas[:, 0], areas[:, 1])
        return np.where(first == self.find(areas[:, 2], areas[:, 3]), first, -1)


def ordered(corners: Ints) -> Ints:
    """Turns pairs of opposite corners into areas, and cuts them to the grid."""
    areas = np.empty(corners.shape, corners.dtype)
    for axis, last in enumerate((LAST_ROW, LAST_COLUMN)):
        first, second = corners[:, axis].clip(1, last), corners[:, axis + 2].clip(1, last)
        areas[:, axis], areas[:, axis + 2] = np.minimum(first, second), np.maximum(first, second)
    return areas
