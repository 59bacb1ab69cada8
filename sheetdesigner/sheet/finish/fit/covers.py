"""Keeps each cover over the cells that it concealed, wherever fitting and arranging left them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.geometry import Box, bounds
from ....xlsx.grid import Grid
from ....xlsx.sheet import Cover, Sheet
from ...draft import Draft
from ...measure.cells import LEFT, RIGHT, MeasuredCells
from .widths import SLACK

_SAME_PLACE = 0.5  # pixels


def keep_covered(draft: Draft, boxes: Sequence[Box]) -> list[Box]:
    """Returns a box for each drawing, in which a cover takes in the whole of any cell of its that changed."""
    grown, before, after = list(boxes), draft.sheet, draft.measured
    for cover in before.covers:
        was, now = before.drawings[cover.drawing].box(before.grid), boxes[cover.drawing]
        old, new = _cells_under(cover, before), _cells_under(cover, after.sheet)
        cells = _cell_boxes(after.sheet, after.grid, new)
        slip = cells - np.tile(now[:2], 2) - (_cell_boxes(before, before.grid, old) - np.tile(was[:2], 2))
        changed = (np.abs(slip) > _SAME_PLACE).any(axis=1) | (now.area < was.area - _SAME_PLACE)
        changed |= before.cells.style[old] != after.sheet.cells.style[new]
        if changed.any() and not draft.plan.empty:
            taken = _with_text_that_runs_on(after, new[changed], cells[changed])
            corners = *taken[:, :2].min(axis=0).tolist(), *taken[:, 2:].max(axis=0).tolist()
            grown[cover.drawing] = bounds([now, Box(*corners)])
    return grown


def _with_text_that_runs_on(measured: MeasuredCells, cells: Ints, boxes: Floats) -> Floats:
    """Returns the cells' boxes, each as wide as its text shows. A new font may have made that longer."""
    shown = np.flatnonzero(np.isin(cells, measured.cell))
    which, columns = measured.cell.searchsorted(cells[shown]), measured.grid.columns
    lacking = measured.width[which] * (1 + SLACK) - measured.room(columns, which)
    beyond = np.minimum(lacking, measured.spill(columns, which)).clip(min=0) * ~measured.wrap[which]
    to_the_left = (measured.side[which] - LEFT) / (RIGHT - LEFT)
    boxes[shown, 0] = (boxes[shown, 0] - beyond * to_the_left).clip(min=0)
    boxes[shown, 2] += beyond * (1 - to_the_left)
    return boxes


def _cells_under(cover: Cover, sheet: Sheet) -> Ints:
    """Returns their places in `sheet.cells`, in an order that no move changes."""
    cells = np.flatnonzero(np.isin(sheet.cells.source, cover.sources))
    return cells[np.argsort(sheet.cells.source[cells])]


def _cell_boxes(sheet: Sheet, grid: Grid, cells: Ints) -> Floats:
    top, left, bottom, right = sheet.areas_of(cells).T
    x, y = grid.columns.starts, grid.rows.starts
    return np.stack([x(left), y(top), x(right + 1), y(bottom + 1)], axis=1)
