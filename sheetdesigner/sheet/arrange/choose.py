"""Decides whether a sheet gets a new layout, or is finished in place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...xlsx.address import WHOLE_SHEET
from ...xlsx.areas import as_array
from ...xlsx.references.demands import Pin
from ..constrain.drawings import placed_clusters
from ..constrain.limits import USER_PIN, MoveLimits
from ..constrain.room import starts_at_a1
from ..constrain.safety import find_move_limits
from ..job import Job, Outcome
from ..model import SheetModel
from .arrangers import Arranger, InPlace, NewLayout, NoSafeLayoutError
from .verdict import is_closed_up, is_solid, why_in_order

Passes = Callable[[Arranger], Outcome]

# A new layout may give up a little of the score for what a reader minds. A sheet that already looks like
# one moves only for a clear gain, or every run could shuffle it again.
_BEARABLE_LOSS, _CLEAR_GAIN = 0.25, 0.5
_MACROS = "the workbook has macros, which may name any cell; --rearrange moves it all the same"


def choose_outcome(job: Job, run: Passes) -> Outcome:
    """Most sheets are in order, so their references are never analysed and no layout is sought."""
    if job.settings.mode == "fit-only":
        return replace(run(InPlace(job, moves_drawings=False)), kept_because="you asked to fit only")
    if reason := why_keep(job):
        return replace(run(InPlace(job)), kept_because=reason, pins=_user_pins(job))
    limits = _move_limits(job)
    if all(unit.pinned for unit in limits.units if not unit.floating):
        reason = "every block of cells is pinned"
    elif outcome := _rearranged(job, limits, run):
        return outcome
    else:
        reason = _why_inseparable(limits, job.structure) or "no other arrangement is safe and clearly better"
    return replace(run(InPlace(job)), kept_because=reason, pins=limits.pins)


def why_keep(job: Job) -> str | None:
    """Returns why the cells stay where they are, or None if a new layout is to be sought."""
    blocks = job.structure.blocks
    if job.stays_because:
        return job.stays_because
    if not blocks:
        return "it has no cells to arrange"
    if job.settings.mode == "rearrange":
        return None
    if job.marks:
        return f"it looks designed: {job.marks}"
    if job.sheet.hidden:
        return "it is hidden"
    if reason := why_in_order(job.structure):
        return reason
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


def _move_limits(job: Job) -> MoveLimits:
    pins = [*job.demands.pins, Pin(as_array(job.settings.linked), "another workbook links to it")]
    if job.book.has_macros and job.settings.mode != "rearrange":
        pins.append(Pin(as_array([WHOLE_SHEET]), _MACROS))
    return find_move_limits(job.before, replace(job.demands, pins=pins), job.settings.pins)


def _rearranged(job: Job, limits: MoveLimits, run: Passes) -> Outcome | None:
    """Returns None unless a safe layout moves something and is better."""
    arranger = NewLayout(job, limits)
    try:
        outcome = run(arranger)
    except NoSafeLayoutError:
        if limits.some_are_constrained:
            return _rearranged(job, limits.with_constrained_pinned(), run)
        return None
    if not (outcome.plan.moves or outcome.plan.placements) or not _is_better(job, outcome):
        return None
    return replace(outcome, pins=limits.pins, proposer=arranger.best.proposer)


def _is_better(job: Job, outcome: Outcome) -> bool:
    before, after = job.before, outcome.after
    if after.defects.collisions != before.defects.collisions:
        return after.defects.collisions < before.defects.collisions
    gain = after.score.total - before.score.total
    looks_arranged = not outcome.plan.moves or is_closed_up(job.structure)
    return gain >= (_CLEAR_GAIN if looks_arranged else -_BEARABLE_LOSS)


def _why_inseparable(limits: MoveLimits, structure: SheetModel) -> str | None:
    tables = [unit for unit in limits.units for n in unit.components if is_solid(structure.components[n])]
    if len(tables) > 1 and len(set(tables)) == 1 and tables[0].spanned:
        return "a range or a rule spans its tables, so they cannot be moved apart"
    return None
