"""Where each cell and each reference goes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Ints
from .address import Area
from .areas import Locator, as_array, whole_axes
from .cells.arrays import Cells
from .plan import LineMove, Move


class Moves:
    """The moves of one sheet. A cell that is in none of them stays."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self._locator = Locator(as_array(move.source for move in moves))
        self._offsets = np.array([*(move[1:] for move in moves), (0, 0)], np.int32)

    def of_cells(self, rows: Ints, columns: Ints) -> Ints:
        """Returns, for each cell, how far it goes down and across."""
        return self._offsets.take(self._locator.find(rows, columns), axis=0)

    def targets(self, cells: Cells, which: Ints) -> Ints:
        """Returns the row and column where each of these cells goes."""
        rows, columns = cells.row.take(which), cells.column.take(which)
        return np.stack([rows, columns], axis=1) + self.of_cells(rows, columns)

    def of_areas(self, areas: Ints) -> Ints:
        """Returns how far each range goes, down and across.

        It goes as its first cell does, as no move parts it.

        A whole column stays whole as its cells slide along it, and so does a whole row.
        """
        offsets: Ints = self.of_cells(areas[:, 0], areas[:, 1]) * ~whole_axes(areas)
        return offsets

    def offset(self, area: Area) -> tuple[int, int]:
        moved = self.area(area)
        return moved.top - area.top, moved.left - area.left

    def areas(self, areas: Ints) -> Ints:
        return areas + np.tile(self.of_areas(areas), 2)

    def area(self, area: Area) -> Area:
        return area.shifted(*self._offsets[self._locator.find_cell(area.top, area.left)].tolist())


def moved_line(line: int, moves: Sequence[LineMove]) -> int:
    """Returns where a row or column goes.

    One that lies between two blocks goes to the start of the second.
    """
    later = [move for move in reversed(moves) if line <= move.last]
    move = min(later, key=lambda each: max(each.first, line), default=LineMove(line, line, 0))
    return max(line, move.first) + move.offset
