"""Decides whether a sheet gets a new layout, or is finished in place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..constrain.drawings import placed_clusters
from ..constrain.limits import USER_PIN
from ..constrain.room import starts_at_a1
from ..job import Job, Outcome
from .arrangers import Arranger, InPlace
from .verdict import why_in_order


def choose_outcome(job: Job, run: Callable[[Arranger], Outcome]) -> Outcome:
    """Most sheets are in order, so their references are never analysed and no layout is sought."""
    if job.settings.mode == "fit-only":
        return replace(run(InPlace(job, moves_drawings=False)), kept_because="you asked to fit only")
    if not job.settings.runs("arrange"):
        return replace(run(InPlace(job, moves_drawings=False)), kept_because="you asked to skip arranging")
    if reason := why_keep(job):
        return replace(run(InPlace(job)), kept_because=reason, pins=_user_pins(job))
    from .new_layout import rearrange  # most sheets stay in place, and are spared the import

    return rearrange(job, run)


def why_keep(job: Job) -> str | None:
    """Returns why the cells stay where they are, or None if a new layout is to be sought."""
    blocks = job.structure.blocks
    if job.stays_because:
        return job.stays_because
    if not blocks:
        return "it has no cells to arrange"
    if job.settings.mode == "rearrange":
        return None
    if job.kind.sign:
        return f"it looks designed: {job.kind.sign}"
    if job.sheet.hidden:
        return "it is hidden"
    if reason := why_in_order(job.structure):
        return reason
    if (tables := [block.table for block in blocks if block.table]) and all(
        each.marks.finished for each in tables
    ):
        return "an earlier run finished it as it stands"
    if job.sheet.has_page_breaks:
        return "it has page breaks"
    # Any cell that moved would change what pandas and the like read from the sheet.
    return "programs read a table that starts at A1" if starts_at_a1(blocks[0]) else None


def _user_pins(job: Job) -> dict[int, str]:
    pins = job.settings.pins
    if not pins:
        return {}
    blocks = [n for n, block in enumerate(job.structure.blocks) if any(map(block.area.meets, pins))]
    drawings = [n for each in placed_clusters(job.before, pins) if each.is_pinned for n in each.components]
    return dict.fromkeys(blocks + drawings, USER_PIN)
