"""A candidate layout, and the track sizing that turns its cells into pixels."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from ...core.geometry import Box
from ...xlsx.address import Area
from .scene import GUTTER, Scene

_TALL_ROWS_JUDGED = 40  # of each piece; the rest are too far down to matter


class Spot(NamedTuple):
    """Where a piece goes. A drawing's sides need not lie on the edges of columns."""

    area: Area
    left: float
    right: float


class Columns:
    def __init__(self, scene: Scene, lefts: Mapping[int, int], gutters: Iterable[int] = ()) -> None:
        """`lefts` has each piece's first column. A column is as wide as any piece needs it."""
        self._default, pieces = scene.column_width, scene.pieces
        size = max((left + len(pieces[n].widths) for n, left in lefts.items()), default=1) + 1
        self.needed = needed = [-1.0] * size  # -1: no piece is in it
        for number, left in lefts.items():
            for column, width in enumerate(pieces[number].widths, left):
                if width > needed[column]:
                    needed[column] = width
        self.widths = [self._default if width < 0 else width for width in needed]
        self.widths[0] = 0
        for column in gutters:
            self._reach(column)
            if needed[column] < 0:
                self.widths[column] = GUTTER
        for column in scene.closed_columns:
            if column < len(needed):
                self.widths[column] = needed[column] = 0
        self._starts: list[float] = []

    def _reach(self, column: int) -> None:
        if (more := column + 1 - len(self.widths)) > 0:
            self.widths += [self._default] * more
            self.needed += [-1.0] * more
            self._starts = []

    def widen(self, first: int, last: int, width: float) -> None:
        """As in a CSS table, a spanning item shares what it lacks: among unused columns, if there are any."""
        self._reach(last)
        if (lacking := width - sum(self.widths[first : last + 1])) > 0:
            span = range(first, last + 1)
            wide = [c for c in span if self.widths[c] > GUTTER]
            takers = [c for c in wide if self.needed[c] < 0] or wide or [c for c in span if self.widths[c]]
            for column in takers:
                self.widths[column] += round(lacking / len(takers))
            self._starts = []

    def end_at(self, x: float) -> int:
        """The column that ends nearest to x; an unused one is sized to end there exactly."""
        column = self.at(x - self._default / 2)
        self._reach(column)
        if self.needed[column] < 0 and x - self.start(column) > GUTTER:
            self.widths[column] = round(x - self.start(column))
            self._starts = []
        return max(column, self.at(x - 1)) if self.needed[column] >= 0 else column

    def start(self, column: int) -> float:
        starts = self._starts = self._starts or [0.0, *accumulate(self.widths)]
        beyond = column - len(self.widths)
        return starts[column] if beyond <= 0 else starts[-1] + beyond * self._default

    def at(self, x: float) -> int:
        if (beyond := x - self.start(len(self.widths))) >= 0:
            return len(self.widths) + int(beyond // self._default)
        return max(bisect_right(self._starts, x) - 1, 1)

    def locate(self, x: float, nudge: float = 0) -> tuple[int, float]:
        """The column at x, and the share of it that lies before x. `nudge` says which side of an edge."""
        start, end = self.start(column := self.at(x + nudge)), self.start(column + 1)
        return column, (x - start) / (end - start)


class Rows:
    """Rows have one height, but for those that a piece needs taller."""

    def __init__(self, scene: Scene, spots: Mapping[int, Spot]) -> None:
        self._usual = scene.row_height
        self.extra: dict[int, float] = {}
        for number, spot in spots.items():
            for offset, height in islice(scene.pieces[number].tall.items(), _TALL_ROWS_JUDGED):
                row = spot.area.top + offset
                self.extra[row] = max(self.extra.get(row, 0), height - self._usual)
        self._rows = sorted(self.extra)
        self._sums = [0.0, *accumulate(self.extra[row] for row in self._rows)]

    def start(self, row: int) -> float:
        return (row - 1) * self._usual + self._sums[bisect_left(self._rows, row)]

    def extra_within(self, area: Area) -> float:
        return self.start(area.bottom + 1) - self.start(area.top) - area.rows * self._usual


@dataclass(frozen=True)
class Layout:
    spots: Mapping[int, Spot]  # for every piece, pinned ones too
    columns: Columns
    rows: Rows
    recipe: object = None  # whatever its proposer needs in order to revise it

    def box(self, scene: Scene, number: int) -> Box:
        (area, left, right), piece = self.spots[number], scene.pieces[number]
        top = self.rows.start(area.top)
        if piece.floats and not piece.elastic:
            return Box.sized(left, top, piece.width, piece.height)
        return Box(left, top, right, self.rows.start(area.bottom + 1))
