"""The two ways to arrange a sheet: in place, or by a new layout."""

from __future__ import annotations

from dataclasses import replace
from typing import Protocol

from ...core.geometry import Box
from ...core.loop import run_loop
from ...core.ranker import Ranked
from ..changes import Wording
from ..constrain.limits import MoveLimits
from ..draft import Draft
from ..job import Job
from .carry_out import drawing_boxes, move_cells, redraw_print_area
from .in_place import tidy_drawings
from .judge import sheet_ranker
from .pieces import build_scene
from .scene import Scene
from .search import searches
from .tracks import Layout

REARRANGED = Wording("rearranged", "rearranged the sheet", "rearranged the sheet", "its parts lie scattered")
_LEADERS = 2  # the best layouts, which a proposer is shown when it revises


class Arranger(Protocol):
    def place_cells(self, draft: Draft) -> None: ...

    def place_drawings(self, draft: Draft) -> list[Box]:
        """Returns a box for each of the sheet's drawings, on the grid as fitting left it."""
        ...


class NoSafeLayoutError(Exception):
    """No proposer found a layout that keeps every hard rule."""


class InPlace:
    """Leaves every cell where it is, and moves only the drawings that lie badly."""

    def __init__(self, job: Job, moves_drawings: bool = True) -> None:
        self._job, self._moves_drawings = job, moves_drawings

    def place_cells(self, draft: Draft) -> None:
        """No cell moves."""

    def place_drawings(self, draft: Draft) -> list[Box]:
        boxes = draft.drawings()
        return tidy_drawings(self._job, draft, boxes) if boxes and self._moves_drawings else boxes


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
        settings, scene = self._job.settings, self.scene
        assistant = settings.assistant
        ranker = sheet_ranker(scene) if settings.ranks else replace(sheet_ranker(scene), criteria=())
        proposers = searches(scene, settings.reflects) if settings.searches else []
        proposers += assistant.proposers(scene) if assistant else []
        ranked = run_loop(proposers, ranker, keep=_LEADERS)
        if not (best := next((each for each in ranked if not each.scores["collisions"]), None)):
            raise NoSafeLayoutError
        return assistant.populate(scene, self._job.before, ranker, best) if assistant else best
