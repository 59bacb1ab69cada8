"""A candidate layout, and the track sizing that turns its cells into pixels. A track is a row or a column."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from ...core.geometry import Axis, Box
from ...xlsx.address import Area
from ..measure.screen import GUTTER
from .scene import Scene

_SPACER_ROW = 8  # pixels
_MOST_GUTTER_ROWS = 3  # more blank rows than this are a hole


class Tracks:
    """The sizes along one axis. Only the lines that differ from the default are held."""

    def __init__(self, default: float, needed: Mapping[int, float], sizes: Mapping[int, float]) -> None:
        self.default = default
        self.needed = needed  # the least size of each line that a piece stands in
        self.sizes = dict(sizes)
        self._lines: list[int] | None = None

    def size(self, line: int) -> float:
        return self.sizes.get(line, self.default)

    def start(self, line: int) -> float:
        lines = self._index() if self._lines is None else self._lines
        return (line - 1) * self.default + self._excess[bisect_left(lines, line)]

    def at(self, position: float) -> int:
        """Returns the line that holds the position."""
        lines = self._index() if self._lines is None else self._lines
        passed = bisect_right(lines, position, key=self.start)
        line = lines[passed - 1] if passed else 0
        beyond = position - self.start(line + 1)
        return max(line if beyond < 0 else line + 1 + int(beyond // self.default), 1)

    def locate(self, position: float, nudge: float = 0) -> tuple[int, float]:
        """Returns the line at a position and the share of it before that. `nudge` picks a side of an edge."""
        line = self.at(position + nudge)
        return line, (position - self.start(line)) / self.size(line)

    def widen(self, first: int, last: int, size: float) -> None:
        """As in a CSS table, a spanning item shares out what it lacks: among unused lines, if it has any."""
        span = range(first, last + 1)
        if (lacking := size - sum(map(self.size, span))) > 0:
            wide = [line for line in span if self.size(line) > GUTTER]
            takers = [n for n in wide if n not in self.needed] or wide or [n for n in span if self.size(n)]
            for line in takers:
                self._resize(line, self.size(line) + round(lacking / len(takers)))

    def end_at(self, position: float) -> int:
        """Returns the line that ends nearest to the position. An unused one is sized to end just there."""
        line = self.at(position - self.default / 2)
        if line in self.needed:
            return max(line, self.at(position - 1))
        if position - self.start(line) > GUTTER:
            self._resize(line, round(position - self.start(line)))
        return line

    def _resize(self, line: int, size: float) -> None:
        self.sizes[line], self._lines = size, None

    def _index(self) -> list[int]:
        self._lines = sorted(self.sizes)
        self._excess = [0.0, *accumulate([self.sizes[line] - self.default for line in self._lines])]
        return self._lines


def size_tracks(
    scene: Scene, axis: Axis, firsts: Mapping[int, int], gutters: Mapping[int, float] | Iterable[int] = ()
) -> Tracks:
    """Sizes the columns or the rows, given each piece's first line. A gutter may come with its size."""
    # A line is as large as any piece in it needs.
    needed: dict[int, float] = {}
    for number, first in firsts.items():
        for offset, size in scene.pieces[number].needs(axis):
            if size > needed.get(first + offset, -1):
                needed[first + offset] = size
    # A hidden column stays hidden.
    if axis is Axis.X:
        needed |= dict.fromkeys(scene.closed_columns, 0)
    # A gutter that no piece stands in is narrow.
    narrow = dict(gutters) if isinstance(gutters, Mapping) else dict.fromkeys(gutters, GUTTER)
    return Tracks(scene.column_width if axis is Axis.X else scene.row_height, needed, narrow | needed)


class Spot(NamedTuple):
    """Where a piece goes. A drawing's sides need not lie on the edges of columns."""

    area: Area
    left: float
    right: float


def size_rows(scene: Scene, spots: Mapping[int, Spot]) -> Tracks:
    """Rows that are blank right across the layout are gutters. The first is tall enough to type a row in."""
    gutters: dict[int, float] = {}
    reach = 0
    for top, _, bottom, _ in sorted([spot.area for spot in spots.values()]):
        if 0 < top - reach - 1 <= _MOST_GUTTER_ROWS:
            gutters |= dict.fromkeys(range(reach + 2, top), _SPACER_ROW) | {reach + 1: scene.blank_row}
        reach = max(reach, bottom)
    return size_tracks(scene, Axis.Y, {n: spot.area.top for n, spot in spots.items()}, gutters)


@dataclass(frozen=True)
class Layout:
    spots: Mapping[int, Spot]  # for every piece, pinned ones too
    columns: Tracks
    rows: Tracks
    recipe: object = None  # whatever its proposer needs in order to revise it

    def box(self, scene: Scene, number: int) -> Box:
        (area, left, right), piece = self.spots[number], scene.pieces[number]
        top = self.rows.start(area.top)
        if piece.floats and not piece.elastic:
            return Box.sized(left, top, piece.width, piece.height)
        return Box(left, top, right, self.rows.start(area.bottom + 1))
