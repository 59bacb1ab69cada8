"""Keeps on the page what the author's print area held, and off the page what it did not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...core.geometry import Box
from ...xlsx.address import Area, bounding_range
from ...xlsx.grid import Grid
from ..measure.cells import MeasuredCells
from ..measure.defects import GRAZE

_MOSTLY = 0.5  # of a drawing's area; one that only pokes into the print area was not meant to print


def print_area_of(box: Box, print_areas: Sequence[Area], grid: Grid) -> Area | None:
    """Returns the print area that a drawing prints in, if there is one."""
    return next((each for each in print_areas if grid.box(each).shared_area(box) > box.area * _MOSTLY), None)


def can_be_redrawn(print_areas: Sequence[Area], frames: Sequence[Area]) -> bool:
    """A single print area that cuts through no block can be drawn anew around the blocks that it held."""
    if len(print_areas) != 1:
        return False
    printed = [frame for frame in frames if print_areas[0].meets(frame)]
    return bool(printed) and all(map(print_areas[0].holds, printed))


class Printed:
    """What the print areas ask of drawings that move among cells that stay.

    A placing gives the new boxes of some drawings, by their places among the sheet's.
    """

    def __init__(self, print_areas: Sequence[Area], measured: MeasuredCells, drawings: Sequence[Box]) -> None:
        self._areas, self._cells, self._grid = print_areas, measured.sheet.cells, measured.grid
        self._drawings = drawings
        self._pages = [print_area_of(box, print_areas, measured.grid) for box in drawings]

    def barred(self, drawing: int) -> list[Box]:
        """Lists the print areas if the drawing does not print."""
        return [] if self._pages[drawing] else [self._grid.box(area) for area in self._areas]

    def must_grow(self, placing: Mapping[int, Box]) -> bool | None:
        """Says whether the print area must grow to print the same things. None says that none will do."""
        if any(page.overlaps(box, GRAZE) for number, box in placing.items() for page in self.barred(number)):
            return None
        if not (page := self.larger_area(placing)):
            return False
        unprinted = (placing.get(n, box) for n, box in enumerate(self._drawings) if not self._pages[n])
        if len(self._areas) > 1 or any(self._grid.box(page).overlaps(box, GRAZE) for box in unprinted):
            return None
        return self._cells.count_filled(page) == self._cells.count_filled(self._areas[0]) or None

    def larger_area(self, placing: Mapping[int, Box]) -> Area | None:
        """Returns the range around the print area and the drawings that have left it, if any have."""
        printed = (
            (page, self._grid.area(box.grown(-1))) for n, box in placing.items() if (page := self._pages[n])
        )
        outside = [area for page, area in printed if not page.holds(area)]
        return bounding_range([*self._areas, *outside]) if outside else None
