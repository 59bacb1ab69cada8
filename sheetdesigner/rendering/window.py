"""Which rows and columns a picture shows, and where. Long stretches of like lines are folded away."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, Mask, runs
from ..core.geometry import Box
from ..xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ..xlsx.grid import Grid, Track
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import Style

MOST_COLUMNS = 60
MOST_CELLS = 12_000
FOLD_PIXELS = 24
_LEAST_SIZE = 480, 120  # pixels, so that a sheet with one cell still looks like a sheet
_HEAD, _TAIL = 24, 6  # the lines that are kept after the start of a long stretch, and before its end
_SHORTEST_FOLD = 4  # fewer lines take no more room than the mark that would stand for them


class Fold(NamedTuple):
    first: int
    last: int
    start: float


class DrawnLines:
    """The rows or the columns that are drawn, laid end to end from 0."""

    def __init__(self, numbers: Sequence[int], track: Track) -> None:
        self.numbers, self._track = list(numbers), track
        self.starts: list[float] = []
        self.ends: list[float] = []
        self.folds: list[Fold] = []
        position, previous = 0.0, 0
        for number in self.numbers:
            if track.start(number) - track.start(previous + 1) > 0.5:  # more than hidden lines lie between
                self.folds.append(Fold(previous + 1, number - 1, round(position)))
                position += FOLD_PIXELS
            self.starts.append(round(position))
            position, previous = position + track.size(number), number
            self.ends.append(round(position))
        self.length = round(position)

    def within(self, first: int, last: int) -> list[int]:
        return self.numbers[bisect_left(self.numbers, first) : bisect_right(self.numbers, last)]

    def span(self, first: int, last: int) -> tuple[float, float]:
        """Says where those lines start and end. The two are equal if none of them is drawn."""
        begin, after = bisect_left(self.numbers, first), bisect_right(self.numbers, last)
        start = self.starts[begin] if begin < len(self.numbers) else self.length
        return start, self.ends[after - 1] if after > begin else start

    def position(self, on_sheet: float) -> float:
        """Says where a position on the unfolded sheet is drawn."""
        line, offset = self._track.line_at(on_sheet)
        start, end = self.span(line, line)
        return min(start + offset, end)


class Window:
    """The drawn part of a sheet. On a right-to-left sheet, column A is at the right."""

    def __init__(self, rows: Sequence[int], columns: Sequence[int], grid: Grid, mirrored: bool) -> None:
        self.rows, self.columns = DrawnLines(rows, grid.rows), DrawnLines(columns, grid.columns)
        self.mirrored = mirrored
        self.frame = Box(0, 0, self.columns.length, self.rows.length)

    def across(self, start: float, end: float) -> tuple[float, float]:
        """Returns the left and the right end of a span of columns."""
        return (self.frame.right - end, self.frame.right - start) if self.mirrored else (start, end)

    def box(self, area: Area) -> Box:
        left, right = self.across(*self.columns.span(area.left, area.right))
        top, bottom = self.rows.span(area.top, area.bottom)
        return Box(left, top, right, bottom)

    def placed(self, box: Box) -> Box:
        """Says where a box on the unfolded sheet is drawn."""
        left, right = self.across(self.columns.position(box.left), self.columns.position(box.right))
        return Box(left, self.rows.position(box.top), right, self.rows.position(box.bottom))

    def cells(self, area: Area) -> list[tuple[int, int]]:
        """Lists the row and column of each drawn cell in the area."""
        columns = self.columns.within(area.left, area.right)
        return [(row, column) for row in self.rows.within(area.top, area.bottom) for column in columns]


def lines_to_draw(
    sheet: Sheet, styles: Sequence[Style], under_drawings: Sequence[Area], most_rows: int, reach: float
) -> tuple[list[int], list[int]]:
    """Chooses the rows and the columns. `reach` is how far to the right any text runs on, in pixels."""
    cells, grid = sheet.cells, sheet.grid
    shown = cells.filled | np.array([style.visible for style in styles])[cells.style]
    used_rows, used_columns = cells.row[shown], cells.column[shown]
    merged_row, merged_column = sheet.merges[:, 2:].max(axis=0, initial=1).tolist()
    least = grid.corner(max(_LEAST_SIZE[0], reach), _LEAST_SIZE[1])

    wanted = [(each.left, each.right) for each in under_drawings]
    last = min(_last_line(used_columns, wanted, max(least.column, merged_column)), LAST_COLUMN)
    columns = _chosen(used_columns, wanted, grid.columns, last, MOST_COLUMNS)

    wanted = [(each.top, each.bottom) for each in under_drawings]
    # A short table beside a long one starts and ends in rows that the long one fills.
    wanted += [(row, row) for row in _ends_of_columns(used_rows, used_columns)]
    last = min(_last_line(used_rows, wanted, max(least.row, merged_row)), LAST_ROW)
    rows = _chosen(used_rows, wanted, grid.rows, last, min(most_rows, MOST_CELLS // len(columns)))
    return rows, columns


def _last_line(used: Ints, wanted: Sequence[tuple[int, int]], least: int) -> int:
    """One empty line is drawn after the last that is used or wanted."""
    return max(least, int(used.max(initial=0)) + 1, *(end + 1 for _, end in wanted))


def _ends_of_columns(rows: Ints, columns: Ints) -> list[int]:
    """Lists the rows that hold a column's first or last cell. The cells are in reading order."""
    firsts, lasts = np.zeros((2, columns.max(initial=0) + 1), rows.dtype)
    firsts[columns[::-1]], lasts[columns] = rows[::-1], rows
    return sorted({*firsts.tolist(), *lasts.tolist()} - {0})


def _chosen(used: Ints, wanted: Sequence[tuple[int, int]], track: Track, last: int, most: int) -> list[int]:
    """Returns the visible lines up to `last`.

    If there are more than `most`, those far from a landmark are left out. A landmark is a line that is
    wanted, or one where used lines give way to empty ones or the other way round.
    """
    lines = np.flatnonzero(track.padded(last + 1)[: last + 1] > 0)
    if len(lines) <= most:
        return lines.tolist() or [1]
    occupied = (np.bincount(used, minlength=last + 1) > 0)[lines]
    landmark = np.r_[True, occupied[1:] != occupied[:-1]]
    for first, final in wanted:
        landmark[lines.searchsorted(first) : lines.searchsorted(final, "right")] = True
    landmark[-1] = True
    places, marks = np.arange(len(lines)), np.flatnonzero(landmark)
    since = places - marks[marks.searchsorted(places, "right") - 1]
    until = marks[marks.searchsorted(places)] - places
    for share in (1, 0.5, 0.25):
        kept = _without_short_folds((since <= _HEAD * share) | (until <= _TAIL * share))
        if kept.sum() <= most:
            break
    else:
        kept[np.flatnonzero(kept)[most - _TAIL : -_TAIL]] = False
    return lines[kept].tolist()  # type: ignore[no-any-return]


def _without_short_folds(kept: Mask) -> Mask:
    for first, last in runs(~kept):
        if last - first + 1 < _SHORTEST_FOLD:
            kept[first : last + 1] = True
    return kept
