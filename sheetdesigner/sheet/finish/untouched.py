"""Takes out of a plan whatever a pass did to the cells and charts that the user said to leave alone."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import runs
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array
from ...xlsx.plan import Restyle
from ..draft import Draft
from ..job import Job


def keep_untouched(job: Job, draft: Draft) -> None:
    """These cells are pinned, so their addresses are the same before and after any move."""
    plan, drawn = draft.plan, job.sheet.drawing_areas() if job.settings.leave else []
    for left in job.settings.leave:
        charts = {
            each.chart for each, area in zip(job.sheet.drawings, drawn, strict=True) if left.holds(area)
        }
        plan.charts = [edit for edit in plan.charts if edit.part not in charts]
        draft.changes = [each for each in draft.changes if not (each.cells and left.holds(each.cells))]
        if left in drawn:  # It names the drawing, and not the cells under it.
            continue
        rest = (
            Restyle(look, [part for area in areas for part in _without(area, left)])
            for look, areas in plan.restyles
        )
        plan.restyles = [each for each in rest if each.areas]
        plan.merges = [area for area in plan.merges if not area.meets(left)]
        if plan.filter and plan.filter.meets(left):
            plan.filter = None
            draft.changes = [each for each in draft.changes if each.wording.kind != "filter"]
    draft.refresh()


def keep_untouched_sizes(job: Job, draft: Draft) -> None:
    """A row or a column keeps its size unless it also holds a value that is not left alone."""
    if not job.settings.leave:
        return
    cells, plan = draft.measured.sheet.cells, draft.plan
    rows, columns = cells.row[cells.filled], cells.column[cells.filled]
    left = set(job.settings.leave).difference(job.sheet.drawing_areas())
    is_left = Locator(as_array(left)).find(rows, columns) >= 0
    own_rows, own_columns = (np.setdiff1d(lines[is_left], lines[~is_left]) for lines in (rows, columns))
    plan.widths = {column: width for column, width in plan.widths.items() if column not in own_columns}
    plan.heights = [
        height._replace(first=height.first + first, last=height.first + last)
        for height in plan.heights
        for first, last in runs(~np.isin(np.arange(height.first, height.last + 1), own_rows))
    ]
    keep_untouched(job, draft)


def _without(area: Area, hole: Area) -> Iterator[Area]:
    if not area.meets(hole):
        yield area
        return
    shared = area.within(hole)
    parts = (
        area._replace(bottom=shared.top - 1),
        shared._replace(left=area.left, right=shared.left - 1),
        shared._replace(left=shared.right + 1, right=area.right),
        area._replace(top=shared.bottom + 1),
    )
    yield from (part for part in parts if part.rows > 0 and part.columns > 0)
