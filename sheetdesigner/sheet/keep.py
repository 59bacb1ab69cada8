"""Designs a sheet that keeps its arrangement: it is fitted, and its drawings are taken off what they hide."""

from __future__ import annotations

from .clusters import clusters
from .freedom import USER_PIN, Freedom
from .job import Job, Outcome
from .page import set_up_page
from .uncover import uncovered


def keep(job: Job, reason: str, freedom: Freedom | None) -> Outcome:
    """Without `freedom`, no drawing moves either."""
    has_header = any(block.header_rows for block in job.structure.blocks)
    draft = job.draft(job.theme if has_header else None, ruled=False)
    themed = not draft.plan.empty
    job.fit(draft, "afresh" if job.unstyled and has_header else "mend")
    boxes = draft.drawings()
    if freedom and boxes:
        held = _held_drawings(job, freedom)
        found = clusters(job.sheet.drawings, boxes)
        free = [each for each in found if "control" not in each.kinds and held.isdisjoint(each.members)]
        boxes = uncovered(draft.ink, draft.structure.blocks, boxes, free)
    after = draft.place(boxes)
    if themed:
        set_up_page(draft.plan, after)
    return Outcome(draft.plan, job.before, after, reason, freedom.pins if freedom else {}, themed)


def _held_drawings(job: Job, freedom: Freedom) -> set[int | None]:
    """Those that the user pinned, and charts that a designer laid over their helper cells to hide them."""
    components = job.structure.components
    held = {each for unit in freedom.units if USER_PIN in unit.reasons for each in unit.components}
    if job.marks:
        held |= {b for a, b in job.structure.relations if components[b].area.holds(components[a].area)}
    return {components[each].drawing for each in held}
