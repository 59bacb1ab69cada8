"""Designs one sheet: decides whether its arrangement stays, and takes the way that follows."""

from __future__ import annotations

from dataclasses import replace

from ..xlsx.dependencies import Dependencies
from ..xlsx.plan import SheetPlan
from ..xlsx.sheet import Sheet
from .components import Structure
from .freedom import Freedom
from .job import Job, Outcome, Settings
from .keep import keep
from .rearrange import rearrange
from .survey import Survey
from .verdict import is_closed_up, is_tight, why_inseparable, why_keep

# Gains in score. The search gives up a little of the score for what a reader minds.
_CLEAR_GAIN, _SOME_GAIN, _BEARABLE_LOSS = 0.5, 0.125, -0.25


def design_sheet(dependencies: Dependencies, sheet: Sheet, settings: Settings) -> Outcome:
    job = Job(dependencies, sheet, settings)
    labels = job.structure
    if sheet.protected or not labels.components:
        reason = "it is protected" if sheet.protected else "it is empty"
        outcome = Outcome(SheetPlan(sheet.name), job.before, job.before, reason)
    else:
        labels = settings.assistant.describe(job.before) if settings.assistant else labels
        outcome = _decide(job, labels)
    outcome.before.settle()
    outcome.after.settle()
    if labels is job.structure:
        return outcome
    return replace(outcome, before=outcome.before.relabelled(labels), after=outcome.after.relabelled(labels))


def _decide(job: Job, labels: Structure) -> Outcome:
    before = job.before
    if job.settings.mode == "fit-only":
        return keep(job, "you asked to fit only", None)
    freedom = job.freedom(before)
    if reason := _why_keep(job, freedom, before, job.unstyled):
        kept = keep(job, reason, freedom)
        # Fitting shifts drawings among the cells. If that leaves a mess, a second run would move it.
        if kept.plan.empty or kept.after.drawings == before.drawings or job.marks:
            return kept
        if _why_keep(job, job.freedom(kept.after), kept.after, job.unstyled and not kept.themed):
            return kept
    outcome = rearrange(job, freedom, labels)
    if not outcome and freedom.hemmed_in:
        outcome = rearrange(job, freedom.loosened(), labels)
    if outcome and _is_better(job, freedom, outcome):
        return outcome
    reason = why_inseparable(freedom.units, job.structure.components)
    return keep(job, reason or "no other arrangement is safe and clearly better", freedom)


def _why_keep(job: Job, freedom: Freedom, state: Survey, unstyled: bool) -> str | None:
    asked = job.settings.mode == "rearrange"
    if job.marks and not asked:
        return f"it looks designed: {job.marks}"
    if job.structure.blocks and all(unit.pinned for unit in freedom.units if not unit.floating):
        return "every block of cells is pinned"
    if job.sheet.hidden and not asked:
        return "it is hidden"
    return None if asked else why_keep(freedom.units, unstyled, state)


def _is_better(job: Job, freedom: Freedom, outcome: Outcome) -> bool:
    """The more a sheet looks as placement leaves one, the more it takes to move it again."""
    before, after = job.before, outcome.after
    if after.defects.collisions != before.defects.collisions:
        return after.defects.collisions < before.defects.collisions
    gain = after.score.total - before.score.total
    if is_tight(freedom.units):
        return gain >= _CLEAR_GAIN
    if job.settings.mode == "rearrange" and (is_closed_up(freedom.units) or not outcome.plan.moves):
        return gain >= _SOME_GAIN
    return gain >= _BEARABLE_LOSS
