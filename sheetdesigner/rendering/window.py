"""Which rows and columns a picture shows, and where. Long stretches of like lines are folded away."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, Mask, runs
from ..core.geometry import Box
from ..xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ..xlsx.grid import Track
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import Style

MOST_COLUMNS = 60
MOST_CELLS = 12_000
_MORE_ROWS, _MORE_COLUMNS = 240, 30  # past the usual number, for the sake of drawings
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

    def __init__(self, numbers: Sequence[int], track: Track, fold: float = FOLD_PIXELS) -> None:
        self.numbers, self._track = list(numbers), track
        self.starts: list[float] = []
        self.ends: list[float] = []
        self.folds: list[Fold] = []
        position, previous = 0.0, 0
        for number in self.numbers:
            if track.start(number) - track.start(previous + 1) > 0.5:  # more than hidden lines lie between
                self.folds.append(Fold(previous + 1, number - 1, round(position)))
                position += fold
            self.starts.append(round(position))
            position, previous = position + track.size(number), number
            self.ends.append(round(position))
        self.length: float = round(position)

    def within(self, first: int, last: int) -> list[int]:
        return self.numbers[bisect_left(self.numbers, first) : bisect_right(self.numbers, last)]

    def span(self, first: int, last: int) -> tuple[float, float]:
        """Says where those lines start and end. The two are equal if none of them is drawn."""
        begin, after = bisect_left(self.numbers, first), bisect_right(self.numbers, last)
        start = self.starts[begin] if begin < len(self.numbers) else self.length
        return start, self.ends[after - 1] if after > begin else start

    def folds_any(self, first: int, last: int) -> bool:
        return any(fold.first <= last and first <= fold.last for fold in self.folds)

    def position(self, on_sheet: float) -> float:
        """Says where a position on the unfolded sheet is drawn."""
        line, offset = self._track.line_at(on_sheet)
        start, end = self.span(line, line)
        return min(start + offset, end)


class CutLines(DrawnLines):
    """The lines from `first` to `last`, and perhaps some beyond. All keep their distances on the sheet."""

    def __init__(self, numbers: Sequence[int], track: Track, first: int, last: int) -> None:
        self.numbers, self._track, self.folds, self._origin = list(numbers), track, [], track.start(first)
        self.starts = [self.position(track.start(number)) for number in numbers]
        self.ends = [self.position(track.start(number + 1)) for number in numbers]
        self.length = self.span(first, last)[1]

    def span(self, first: int, last: int) -> tuple[float, float]:
        return self.position(self._track.start(first)), self.position(self._track.start(last + 1))

    def position(self, on_sheet: float) -> float:
        return round(on_sheet - self._origin)


def visible_lines(track: Track, first: int, last: int) -> list[int]:
    lines = np.arange(first, last + 1)
    return lines[track.starts(lines + 1) > track.starts(lines)].tolist()  # type: ignore[no-any-return]


class Window:
    """The drawn part of a sheet. On a right-to-left sheet, column A is at the right."""

    def __init__(self, rows: DrawnLines, columns: DrawnLines, mirrored: bool) -> None:
        self.rows, self.columns, self.mirrored = rows, columns, mirrored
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

    def holds_whole(self, area: Area) -> bool:
        return not (
            self.rows.folds_any(area.top, area.bottom) or self.columns.folds_any(area.left, area.right)
        )

    def cells(self, area: Area) -> list[tuple[int, int]]:
        """Lists the row and column of each drawn cell in the area."""
        columns = self.columns.within(area.left, area.right)
        return [(row, column) for row in self.rows.within(area.top, area.bottom) for column in columns]


class Lines(NamedTuple):
    """What a sheet asks of its rows, or of its columns."""

    track: Track
    last: int
    used: Ints
    landmarks: list[int]
    drawings: list[tuple[int, int]]  # the first and the last line under each


def sheet_lines(
    sheet: Sheet, styles: Sequence[Style], under_drawings: Sequence[Area], reach: float = 0
) -> tuple[Lines, Lines]:
    """Returns the rows and the columns. `reach` is how far to the right any text runs on, in pixels."""
    cells, grid = sheet.cells, sheet.grid
    shown = cells.filled | np.array([style.visible for style in styles])[cells.style]
    rows, columns = cells.row[shown], cells.column[shown]
    merged_row, merged_column = sheet.merges[:, 2:].max(axis=0, initial=1).tolist()
    least = grid.corner(max(_LEAST_SIZE[0], reach), _LEAST_SIZE[1])
    down = [(each.top, each.bottom) for each in under_drawings]
    across = [(each.left, each.right) for each in under_drawings]
    last_row = min(_last_line(rows, down, max(least.row, merged_row)), LAST_ROW)
    last_column = min(_last_line(columns, across, max(least.column, merged_column)), LAST_COLUMN)
    # A short table beside a long one starts and ends in rows that the long one fills.
    return (
        Lines(grid.rows, last_row, rows, _ends_of_columns(rows, columns), down),
        Lines(grid.columns, last_column, columns, [], across),
    )


def rows_to_draw(versions: Sequence[tuple[Lines, Lines]], most: int) -> list[list[int]]:
    """Chooses the rows of each version of a sheet. The same ones are folded away in all of them."""
    widest = max(len(columns_to_draw(columns)) for _, columns in versions)
    kept = _chosen([rows for rows, _ in versions], min(most, MOST_CELLS // widest), _MORE_ROWS)
    return [_own(kept, rows) for rows, _ in versions]


def columns_to_draw(columns: Lines) -> list[int]:
    return _own(_chosen([columns], MOST_COLUMNS, _MORE_COLUMNS), columns)


def _own(kept: Ints, lines: Lines) -> list[int]:
    return kept[(kept <= lines.last) & (lines.track.spans(kept, kept) > 0)].tolist() or [1]


def _last_line(used: Ints, wanted: Sequence[tuple[int, int]], least: int) -> int:
    """One empty line is drawn after the last that is used or wanted."""
    return max(least, int(used.max(initial=0)) + 1, *(end + 1 for _, end in wanted))


def _ends_of_columns(rows: Ints, columns: Ints) -> list[int]:
    """Lists the rows that hold a column's first or last cell. The cells are in reading order."""
    firsts, lasts = np.zeros((2, columns.max(initial=0) + 1), rows.dtype)
    firsts[columns[::-1]], lasts[columns] = rows[::-1], rows
    return sorted({*firsts.tolist(), *lasts.tolist()} - {0})


def _chosen(versions: Sequence[Lines], most: int, more: int) -> Ints:
    """Returns the lines that are visible in any version.

    If there are more than `most`, those far from a landmark are left out. A landmark is under a drawing,
    or where used lines give way to empty ones or back. Up to `more` further lines keep drawings whole.
    """
    size = max(each.last for each in versions) + 1
    visible = np.zeros(size, bool)
    for each in versions:
        visible[: each.last + 1] |= each.track.padded(each.last + 1)[: each.last + 1] > 0
    if len(lines := np.flatnonzero(visible)) <= most:
        return lines
    landmark = np.isin(lines, [line for each in versions for line in (*each.landmarks, each.last)])
    landmark[[0, -1]] = True
    for each in versions:
        occupied = (np.bincount(each.used, minlength=size) > 0)[lines]
        landmark[1:] |= occupied[1:] != occupied[:-1]
    spans = sorted({span for each in versions for span in each.drawings})
    drawings = [slice(lines.searchsorted(first), lines.searchsorted(last, "right")) for first, last in spans]
    for drawing in drawings:
        landmark[drawing] = True
    places, marks = np.arange(len(lines)), np.flatnonzero(landmark)
    since = places - marks[marks.searchsorted(places, "right") - 1]
    until = marks[marks.searchsorted(places)] - places
    for share in (1, 0.5, 0.25):
        kept = _without_short_folds((since <= _HEAD * share) | (until <= _TAIL * share))
        if kept.sum() <= most:
            break
    else:
        kept[np.flatnonzero(kept)[most - _TAIL : -_TAIL]] = False
        for drawing in drawings:
            if (missing := np.count_nonzero(~kept[drawing])) <= more:
                kept[drawing], more = True, more - int(missing)
    chosen: Ints = lines[_without_short_folds(kept)]
    return chosen


def _without_short_folds(kept: Mask) -> Mask:
    for first, last in runs(~kept):
        if last - first + 1 < _SHORTEST_FOLD:
            kept[first : last + 1] = True
    return kept
