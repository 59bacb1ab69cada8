"""Seeks a new layout for a mess, and uses it if it is safe and better."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...core.geometry import Box
from ...core.loop import run_loop
from ...core.ranker import Ranked
from ...xlsx.address import WHOLE_SHEET
from ...xlsx.areas import as_array
from ...xlsx.references.demands import Pin
from ..changes import Wording
from ..constrain.limits import MoveLimits
from ..constrain.safety import find_move_limits
from ..draft import Draft
from ..job import Job, Outcome
from ..model import SheetModel
from .arrangers import Arranger, InPlace
from .carry_out import drawing_boxes, move_cells, redraw_print_area
from .judge import sheet_ranker
from .pieces import build_scene
from .scene import Scene
from .search import search
from .tracks import Layout
from .verdict import is_closed_up, is_solid

REARRANGED = Wording("rearranged", "rearranged the sheet", "rearranged the sheet", "its parts lie scattered")
_MACROS = "the workbook has macros, which may name any cell; --rearrange moves it all the same"
_LEADERS = 2  # the best layouts, which a model is shown when it revises

# A new layout may give up a little of the score for what a reader minds. A sheet that already looks like
# one moves only for a clear gain, or every run could shuffle it again.
_BEARABLE_LOSS, _CLEAR_GAIN = 0.25, 0.5


def rearrange(job: Job, run: Callable[[Arranger], Outcome]) -> Outcome:
    """`run` runs the passes. The sheet is finished in place if no new layout will do."""
    limits = _move_limits(job)
    if all(unit.pinned for unit in limits.units if not unit.floating):
        reason = "every block of cells is pinned"
    elif outcome := _rearranged(job, limits, run):
        return outcome
    else:
        reason = _why_inseparable(limits, job.structure) or "no other arrangement is safe and clearly better"
    return replace(run(InPlace(job)), kept_because=reason, pins=limits.pins)


class _NoSafeLayoutError(Exception):
    """No proposer found a layout that keeps every hard rule."""


class NewLayout:
    """Seeks a layout for the sheet as it will be styled."""

    scene: Scene
    best: Ranked[Layout]

    def __init__(self, job: Job, limits: MoveLimits) -> None:
        self._job, self._limits = job, limits

    def place_cells(self, draft: Draft) -> None:
        self.scene = build_scene(self._job, draft, self._limits)
        self.best = self._best_layout()
        move_cells(draft, self.scene, self.best.candidate)
        draft.rearranged = True
        draft.note(REARRANGED)

    def place_drawings(self, draft: Draft) -> list[Box]:
        boxes = drawing_boxes(draft, self.scene, self.best.candidate)
        redraw_print_area(draft, self.scene, boxes)
        return boxes

    def _best_layout(self) -> Ranked[Layout]:
        """The search wins a tie with a model."""
        settings, scene = self._job.settings, self.scene
        assistant = settings.assistant
        ranker = sheet_ranker(scene) if settings.ranks else replace(sheet_ranker(scene), criteria=())
        found = search(scene, ranker, settings.reflects) if settings.searches else []
        found += run_loop(assistant.proposers(scene), ranker, keep=_LEADERS) if assistant else []
        if not (usable := [each for each in found if not each.scores["collisions"]]):
            raise _NoSafeLayoutError
        best = max(usable, key=lambda each: each.total)
        return assistant.populate(scene, self._job.before, ranker, best) if assistant else best


def _move_limits(job: Job) -> MoveLimits:
    pins = [*job.demands.pins, Pin(as_array(job.settings.linked), "another workbook links to it")]
    if job.book.has_macros and job.settings.mode != "rearrange":
        pins.append(Pin(as_array([WHOLE_SHEET]), _MACROS))
    return find_move_limits(job.before, replace(job.demands, pins=pins), job.settings.pins)


def _rearranged(job: Job, limits: MoveLimits, run: Callable[[Arranger], Outcome]) -> Outcome | None:
    """Returns None unless a safe layout moves something and is better."""
    arranger = NewLayout(job, limits)
    try:
        outcome = run(arranger)
    except _NoSafeLayoutError:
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
