"""The two ways to arrange a sheet: as it is, or by a new layout."""

from __future__ import annotations

from dataclasses import replace
from typing import Protocol

from ...core.geometry import Box
from ...core.loop import run_loop
from ...core.ranker import Ranked
from ...xlsx.address import bounding_range
from ..constrain.clusters import clusters
from ..constrain.limits import USER_PIN, MoveLimits
from ..constrain.safety import prints_everything
from ..draft import Draft
from ..job import Job
from ..model import SheetModel
from .carry_out import arrange, arranged_boxes
from .judge import sheet_ranker
from .pieces import build_scene
from .scene import Scene
from .search import searches
from .tracks import Layout
from .uncover import uncovered

_AIRY_ROW = 25  # pixels
_MOST_AIRY_ROWS = 300  # of one table; a longer one keeps its rows' height


class Arranger(Protocol):
    def place_cells(self, draft: Draft) -> None: ...

    def place_drawings(self, draft: Draft) -> list[Box]:
        """A box for each of the sheet's drawings, on the grid as fitting left it."""
        ...


class NoSafeLayoutError(Exception):
    pass


class InPlace:
    """Cells stay, and drawings are taken off what they hide. Without limits, no drawing moves either."""

    def __init__(self, job: Job, limits: MoveLimits | None) -> None:
        self._job, self._limits = job, limits

    def place_cells(self, draft: Draft) -> None:
        """They stay where they are."""

    def place_drawings(self, draft: Draft) -> list[Box]:
        boxes = draft.drawings()
        if not (self._limits and boxes):
            return boxes
        held = self._held_drawings(self._limits)
        found = clusters(self._job.sheet.drawings, boxes)
        free = [each for each in found if "control" not in each.kinds and held.isdisjoint(each.members)]
        return uncovered(draft.measured, draft.structure.blocks, boxes, free)

    def _held_drawings(self, limits: MoveLimits) -> set[int | None]:
        """The user pinned these, or a designer laid them over their helper cells to hide those."""
        model = self._job.structure
        components = model.components
        held = {each for unit in limits.units if USER_PIN in unit.reasons for each in unit.components}
        if self._job.marks:
            held |= {b for a, b in model.relations if components[b].area.holds(components[a].area)}
        return {components[each].drawing for each in held}


class NewLayout:
    """The loop finds a layout for the sheet as it will be styled. `labels` is a model's reading of it."""

    scene: Scene
    best: Ranked[Layout]

    def __init__(self, job: Job, limits: MoveLimits, labels: SheetModel) -> None:
        self._job, self._limits, self._labels = job, limits, labels

    def place_cells(self, draft: Draft) -> None:
        job, usual = self._job, self._job.sheet.grid.rows.default
        airy = max((block.area.rows for block in job.structure.blocks), default=0) <= _MOST_AIRY_ROWS
        row_height = max(usual, _AIRY_ROW) if job.unstyled and airy else usual
        self.scene = build_scene(draft.measured, job.structure, self._limits, job.before.drawings, row_height)
        self.best = self._best_layout()
        arrange(draft, self.scene, self.best.candidate)
        draft.rearranged = True

    def place_drawings(self, draft: Draft) -> list[Box]:
        boxes = arranged_boxes(draft, self.scene, self.best.candidate)
        if prints_everything(self._job.demands, self._job.structure):
            drawn = (draft.measured.grid.area(box) for box in boxes)
            draft.plan.print_area = bounding_range(
                [*(block.area for block in draft.structure.blocks), *drawn]
            )
        return boxes

    def _best_layout(self) -> Ranked[Layout]:
        settings, scene = self._job.settings, self.scene
        assistant, told = settings.assistant, replace(scene, structure=self._labels)
        ranker = sheet_ranker(scene) if settings.ranks else replace(sheet_ranker(scene), criteria=())
        proposers = searches(scene, settings.reflects) if settings.searches else []
        proposers += assistant.proposers(told) if assistant else []
        ranked = run_loop(proposers, ranker, keep=4)
        if not (best := next((each for each in ranked if not each.scores["collisions"]), None)):
            raise NoSafeLayoutError
        return assistant.populate(told, self._job.before, ranker, best) if assistant else best
