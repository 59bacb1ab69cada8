"""Sets a sheet up for printing."""

from __future__ import annotations

from ...core.geometry import bounds
from ..draft import Draft
from ..job import Job
from ..measure.snapshot import SheetSnapshot

_PORTRAIT_WIDTH = 720
_WIDEST_PRINTED = 2100  # on one page, any wider would be too small to read


def set_up_print(job: Job, draft: Draft, after: SheetSnapshot) -> None:
    width = bounds(after.boxes).right
    if draft.styled and not after.sheet.has_print_setup and width < _WIDEST_PRINTED:
        draft.plan.page = "portrait" if width <= _PORTRAIT_WIDTH else "landscape"
