"""Decides whether a sheet's arrangement stays."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...xlsx.address import WHOLE_SHEET
from ...xlsx.areas import as_array
from ...xlsx.references.demands import Pin
from ..constrain.limits import MoveLimits
from ..constrain.safety import find_move_limits
from ..job import Job, Outcome
from ..measure.snapshot import SheetSnapshot
from ..model import SheetModel
from .arrangers import Arranger, InPlace, NewLayout, NoSafeLayoutError
from .verdict import is_closed_up, is_tight, why_inseparable, why_keep

Passes = Callable[[Arranger], Outcome]

# Gains in score. The search gives up a little of the score for what a reader minds.
_CLEAR_GAIN, _SOME_GAIN, _BEARABLE_LOSS = 0.5, 0.125, -0.25
_MACROS = "the workbook has macros, which may name any cell; --rearrange moves it all the same"


def best_outcome(job: Job, labels: SheetModel, run: Passes) -> Outcome:
    before = job.before
    if job.settings.mode == "fit-only":
        return replace(run(InPlace(job, None)), kept_because="you asked to fit only")
    limits = _move_limits(job, before)

    def keep(reason: str) -> Outcome:
        return replace(run(InPlace(job, limits)), kept_because=reason, pins=limits.pins)

    if reason := _why_keep(job, limits, before, job.unstyled):
        kept = keep(reason)
        # Fitting shifts drawings among the cells. If that leaves a mess, a second run would move it.
        if kept.plan.empty or kept.after.drawings == before.drawings or job.marks:
            return kept
        if _why_keep(job, _move_limits(job, kept.after), kept.after, job.unstyled and not kept.themed):
            return kept
    outcome = _rearranged(job, limits, labels, run)
    if not outcome and limits.hemmed_in:
        outcome = _rearranged(job, limits.loosened(), labels, run)
    if outcome and _is_better(job, limits, outcome):
        return outcome
    reason = why_inseparable(limits.units, job.structure.components)
    return keep(reason or "no other arrangement is safe and clearly better")


def _move_limits(job: Job, state: SheetSnapshot) -> MoveLimits:
    pins = [*job.demands.pins, Pin(as_array(job.settings.linked), "another workbook links to it")]
    if job.book.has_macros and job.settings.mode != "rearrange":
        pins.append(Pin(as_array([WHOLE_SHEET]), _MACROS))
    return find_move_limits(state, replace(job.demands, pins=pins), job.settings.pins)


def _rearranged(job: Job, limits: MoveLimits, labels: SheetModel, run: Passes) -> Outcome | None:
    """None if no safe layout moves anything."""
    arranger = NewLayout(job, limits, labels)
    try:
        outcome = run(arranger)
    except NoSafeLayoutError:
        return None
    if not (outcome.plan.moves or outcome.plan.placements):
        return None
    return replace(outcome, pins=limits.pins, proposer=arranger.best.proposer)


def _why_keep(job: Job, limits: MoveLimits, state: SheetSnapshot, unstyled: bool) -> str | None:
    asked = job.settings.mode == "rearrange"
    if job.marks and not asked:
        return f"it looks designed: {job.marks}"
    if job.structure.blocks and all(unit.pinned for unit in limits.units if not unit.floating):
        return "every block of cells is pinned"
    if job.sheet.hidden and not asked:
        return "it is hidden"
    return None if asked else why_keep(limits.units, unstyled, state)


def _is_better(job: Job, limits: MoveLimits, outcome: Outcome) -> bool:
    """The more a sheet looks as placement leaves one, the more it takes to move it again."""
    before, after = job.before, outcome.after
    if after.defects.collisions != before.defects.collisions:
        return after.defects.collisions < before.defects.collisions
    gain = after.score.total - before.score.total
    if is_tight(limits.units):
        return gain >= _CLEAR_GAIN
    if job.settings.mode == "rearrange" and (is_closed_up(limits.units) or not outcome.plan.moves):
        return gain >= _SOME_GAIN
    return gain >= _BEARABLE_LOSS
