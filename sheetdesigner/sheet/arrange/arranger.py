"""The arranging pass. Cells are placed before they are fitted, and drawings on the grid that fitting leaves.

Most sheets have no drawing and a prohibitive charge on their cells, so they are spared the other imports.
"""

from __future__ import annotations

from collections.abc import Callable

from ...core.geometry import Box
from ..arrangement import Arrangement
from ..assist.assistant import Assistant
from ..changes import Wording
from ..constrain.drawings import placed_clusters
from ..constrain.limits import USER_PIN, MoveLimits
from ..draft import Draft
from ..job import Job
from .charge import charge_for_cells, is_solid

REARRANGED = Wording("rearranged", "rearranged the sheet", "rearranged the sheet", "its parts lie scattered")
UNCOVERED = Wording(
    "uncovered",
    "moved a drawing off what it hid",
    "moved {count} drawings off what they hid",
    "a chart or picture hides something",
)
LINED_UP = Wording(
    "chart-placed", "lined up a chart", "lined up {count} charts", "a chart is out of line with its table"
)


class Arranger:
    def __init__(self, job: Job, draft: Draft) -> None:
        self._job, self._draft, self._charge = job, draft, charge_for_cells(job)
        self._drawings: Callable[[], list[Box]] = draft.drawings
        self._redraw_print_area: Callable[[list[Box]], None] = lambda boxes: None
        self.kept_because: str | None = self._charge.reason  # None once cells have moved
        self.pins = _user_pins(job)  # why each component that is held may not move
        self.proposer: str | None = None
        self.layout = Arrangement()

    def place_cells(self, assistant: Assistant | None) -> None:
        job, draft = self._job, self._draft
        if self._charge.is_prohibitive:
            return
        from .carry_out import drawing_boxes, move_cells, redraw_print_area
        from .kept import arrangement_of
        from .new_layout import move_limits, winning_layout

        limits = move_limits(job)
        self.pins = limits.pins
        if all(unit.pinned for unit in limits.units if not unit.floating):
            self.kept_because = "every block of cells is pinned"
        elif won := winning_layout(job, draft, limits, self._charge, assistant):
            scene, best = won
            move_cells(draft, scene, best.candidate)
            draft.rearranged = True
            draft.note(REARRANGED)
            self.kept_because, self.pins, self.proposer = None, scene.limits.pins, best.proposer
            self.layout = arrangement_of(scene, best.candidate)
            self._drawings = lambda: drawing_boxes(draft, scene, best.candidate)
            self._redraw_print_area = lambda boxes: redraw_print_area(draft, scene, boxes)
        elif self._is_inseparable(limits):
            self.kept_because = "a range or a rule spans its tables, so they cannot be moved apart"

    def place_drawings(self) -> list[Box]:
        """Returns a box for each of the sheet's drawings."""
        job, draft, boxes = self._job, self._draft, self._drawings()
        self._redraw_print_area(boxes)
        if not boxes or not job.settings.arranges:
            return boxes
        from .freedom import Freedom
        from .page import Page
        from .tidy import tidied

        # A new layout has just placed its drawings, so they move again only if fitting made them collide.
        freedom = Freedom(Page(job, draft, boxes), only_mends=draft.rearranged)
        placing = freedom.placing(tidied(freedom).candidate)
        for number, placed in freedom.page.clusters.items():
            if placed.cluster.members[0] in placing and not draft.rearranged:
                draft.note(UNCOVERED if number in freedom.hiding else LINED_UP, placed.area)
        draft.plan.print_area = freedom.printed.larger_area(placing) or draft.plan.print_area
        return [placing.get(number, box) for number, box in enumerate(boxes)]

    def _is_inseparable(self, limits: MoveLimits) -> bool:
        components = self._job.structure.components
        tables = [unit for unit in limits.units for n in unit.components if is_solid(components[n])]
        return len(tables) > 1 and len(set(tables)) == 1 and tables[0].spanned


def _user_pins(job: Job) -> dict[int, str]:
    pins = job.settings.pins
    if not pins or not job.settings.arranges:
        return {}
    blocks = [n for n, block in enumerate(job.structure.blocks) if any(map(block.area.meets, pins))]
    drawings = [n for each in placed_clusters(job.before, pins) if each.is_pinned for n in each.components]
    return dict.fromkeys(blocks + drawings, USER_PIN)
