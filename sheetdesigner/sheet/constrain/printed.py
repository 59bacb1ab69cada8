"""Keeps on the page what the author's print area held, and off the page what it did not."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.geometry import Box
from ...xlsx.address import Area
from ...xlsx.grid import Grid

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
