"""Turns a plan's borders into operations.

In a file each cell has four borders of its own. In an open workbook two neighbours share one, so setting
or clearing it for one cell does the same for the other. Each border that the plan touches is therefore
given the line that shows there in the written file, and the order of the operations does not matter.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Ints
from ..xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ..xlsx.areas import Locator, as_list, cells_as_areas, coalesce
from ..xlsx.plan import SheetPlan
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import NO_EDGE, SIDES, Edge, Style, shared_edge
from .operations import Border

# For each side: the way to the neighbour, down and across, and the side of it that is shared.
_NEIGHBOURS = {
    "left": (0, -1, "right"),
    "right": (0, 1, "left"),
    "top": (-1, 0, "bottom"),
    "bottom": (1, 0, "top"),
}


def border_operations(plan: SheetPlan, written: Sheet, styles: Sequence[Style]) -> Iterator[Border]:
    for side in SIDES:
        areas = [area for look, areas in plan.restyles if getattr(look, side) for area in areas]
        if not areas:
            continue
        rows, columns = _outside_merges(written, *_cells_of(areas), side)
        shown = _shown_edges(written, styles, rows, columns, side)
        for edge in dict.fromkeys(shown):
            alike = np.array([each == edge for each in shown])
            ranges = as_list(coalesce(cells_as_areas(rows[alike], columns[alike])))
            yield Border(list(map(str, ranges)), side, edge.line, edge.colour)


def _cells_of(areas: Sequence[Area]) -> tuple[Ints, Ints]:
    grids = (np.mgrid[each.top : each.bottom + 1, each.left : each.right + 1] for each in areas)
    rows, columns = np.unique(np.hstack([each.reshape(2, -1) for each in grids]), axis=1)
    return rows, columns


def _outside_merges(sheet: Sheet, rows: Ints, columns: Ints, side: str) -> tuple[Ints, Ints]:
    """A border inside a merge does not show in the file, and Excel might put it on the merge's edge."""
    (down, across, _), merges = _NEIGHBOURS[side], Locator(sheet.merges)
    own = merges.find(rows, columns)
    kept = (own < 0) | (own != merges.find(rows + down, columns + across))
    return rows[kept], columns[kept]


def _shown_edges(sheet: Sheet, styles: Sequence[Style], rows: Ints, columns: Ints, side: str) -> list[Edge]:
    down, across, shared = _NEIGHBOURS[side]
    next_rows, next_columns = rows + down, columns + across
    exists = (next_rows >= 1) & (next_rows <= LAST_ROW) & (next_columns >= 1) & (next_columns <= LAST_COLUMN)
    own = sheet.styles_at(rows, columns).tolist()
    beside = sheet.styles_at(next_rows.clip(1, LAST_ROW), next_columns.clip(1, LAST_COLUMN)).tolist()
    near, far = SIDES.index(side), SIDES.index(shared)
    shown = []
    for cell, neighbour, has_neighbour in zip(own, beside, exists.tolist(), strict=True):
        pair = styles[cell].borders[near], styles[neighbour].borders[far] if has_neighbour else None
        shown.append(shared_edge(*(pair if down + across > 0 else reversed(pair))) or NO_EDGE)
    return shown
