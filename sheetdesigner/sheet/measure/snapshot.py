"""A sheet at one moment: what is on it, where, and how well it reads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from ...core.geometry import Box
from ...xlsx.grid import Grid
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Style
from ..model import SheetModel
from .cells import MeasuredCells
from .defects import Defects, count_defects
from .ruler import Ruler
from .score import Score, score


class SheetSnapshot:
    def __init__(self, measured: MeasuredCells, structure: SheetModel, drawings: Sequence[Box]) -> None:
        """`drawings` holds a box for each of the sheet's drawings."""
        self.sheet, self.structure, self.drawings = measured.sheet, structure, drawings
        self.styles = measured.styles
        self._measured: MeasuredCells | None = measured

    @property
    def measured(self) -> MeasuredCells:
        """The sheet's cells with their sizes. After `settle`, they are measured again."""
        if self._measured is None:
            self._measured = _measure(self.sheet, self.styles)
        return self._measured

    def settle(self) -> None:
        """Works out the score and the defects, and frees the measurements, which are large."""
        _ = self.score, self.defects, self.unseen
        self._measured = None

    @cached_property
    def grid(self) -> Grid:
        """Holds the sizes of the rows and columns as they show. It outlasts `settle`."""
        return self.measured.grid

    @cached_property
    def unseen(self) -> set[int]:
        """Holds the blocks of which no value shows, such as a chart's figures in white on white."""
        measured = self.measured
        if not measured.invisible.any():
            return set()
        values = (measured.invisible[measured.within(block.area)] for block in self.structure.blocks)
        return {number for number, invisible in enumerate(values) if len(invisible) and invisible.all()}

    @cached_property
    def boxes(self) -> list[Box]:
        """Holds a box for each component."""
        components, grid = self.structure.components, self.grid
        return [
            grid.box(each.area) if each.drawing is None else self.drawings[each.drawing]
            for each in components
        ]

    @cached_property
    def score(self) -> Score:
        return score(self.measured, self.structure, self.boxes)

    @cached_property
    def defects(self) -> Defects:
        return count_defects(self.measured, self.drawings)


def _measure(sheet: Sheet, styles: Sequence[Style]) -> MeasuredCells:
    return MeasuredCells(sheet, styles, Ruler(sheet, styles))
