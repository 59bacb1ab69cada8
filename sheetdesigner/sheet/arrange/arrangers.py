"""What the pipeline asks of an arrangement, and the one that moves no cell."""

from __future__ import annotations

from typing import Protocol

from ...core.geometry import Box
from ..draft import Draft
from ..job import Job


class Arranger(Protocol):
    def place_cells(self, draft: Draft) -> None: ...

    def place_drawings(self, draft: Draft) -> list[Box]:
        """Returns a box for each of the sheet's drawings, on the grid as fitting left it."""
        ...


class InPlace:
    """Leaves every cell where it is, and moves only the drawings that lie badly."""

    def __init__(self, job: Job, moves_drawings: bool = True) -> None:
        self._job, self._moves_drawings = job, moves_drawings

    def place_cells(self, draft: Draft) -> None:
        """No cell moves."""

    def place_drawings(self, draft: Draft) -> list[Box]:
        boxes = draft.drawings()
        if not (boxes and self._moves_drawings):
            return boxes
        from .in_place import tidy_drawings  # most sheets have no drawing, and are spared the import

        return tidy_drawings(self._job, draft, boxes)
