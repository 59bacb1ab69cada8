"""A plan in the making, with a view of the sheet as the plan leaves it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Mask, runs
from ..core.geometry import Box, bounds
from ..xlsx.address import Area
from ..xlsx.apply import apply_plan
from ..xlsx.grid import has_chosen_size
from ..xlsx.moves import Moves
from ..xlsx.plan import Move, Placement, RowHeight, SheetPlan
from ..xlsx.styles.model import Look
from .changes import Change, Wording
from .constrain.clusters import clusters
from .measure.cells import MeasuredCells
from .measure.snapshot import SheetSnapshot
from .model import SheetModel

_MOST_STRETCH = 0.15  # by which a chart may follow the cells under it


class Draft:
    def __init__(self, before: SheetSnapshot) -> None:
        self.before, self.sheet, self.measured = before, before.sheet, before.measured
        self._styles, self._ruler = list(self.measured.styles), self.measured.ruler
        self.plan = SheetPlan(self.sheet.name)
        self.structure: SheetModel = before.structure
        self.styled: set[int] = set()  # the components that took the house style
        self.rearranged = False
        self.changes: list[Change] = []

    def refresh(self) -> None:
        """Look again, after a change to the plan."""
        if not self.plan.empty:
            self.before.settle()
            del self.measured  # views are large, so the last is freed before the next is built
            self.measured = MeasuredCells(
                apply_plan(self.sheet, self.plan, self._derive), self._styles, self._ruler
            )

    def _derive(self, style: int, look: Look) -> int:
        self._styles.append(self._styles[style].with_look(look))
        return len(self._styles) - 1

    def set_heights(self, heights: Floats, fixed: Mask) -> None:
        """Plan the rows that are to differ from the file. Both arrays are by row."""
        stored = self.sheet.grid.rows.padded(len(heights))[: len(heights)]
        fixed = fixed | self.sheet.rows.where(has_chosen_size, len(heights))[: len(heights)]
        changed = np.abs(heights - stored) > 0.05
        for first, last, offset in self.plan.row_moves:  # these rows lose the height that they had
            changed[first : last + 1] = changed[first + offset : last + offset + 1] = True
        changed &= heights > 0
        self.plan.heights = [
            RowHeight(first, last, float(heights[first]), bool(fixed[first]))
            for first, last in runs(np.where(changed, np.where(fixed, heights, -heights), 0))
        ]

    def note(self, wording: Wording, cells: Area | None = None) -> None:
        """Say what was done. `cells` are where the plan so far leaves them."""
        if cells and self.plan.moves:
            back = [
                Move(source.shifted(down, across), -down, -across) for source, down, across in self.plan.moves
            ]
            cells = Moves(back).area(cells)
        self.changes.append(Change(wording, cells))

    def drawings(self) -> list[Box]:
        """Each where its anchors now put it, but with pictures and charts kept in proportion."""
        old, unaided = self.before.drawings, self._unaided()
        boxes = list(unaided)
        for members, was, kinds in clusters(self.sheet.drawings, old):
            now = bounds(unaided[n] for n in members)
            sides = (now.width, was.width), (now.height, was.height)
            distorted = kinds != {"shape"} and any(abs(a - b) / (b or 1) > _MOST_STRETCH for a, b in sides)
            if "control" not in kinds and ("picture" in kinds or distorted):
                for number in members:
                    boxes[number] = old[number].shifted(now.left - was.left, now.top - was.top)
        return boxes

    def _unaided(self) -> list[Box]:
        moves, drawings = Moves(self.plan.moves), self.sheet.drawings
        offsets = (moves.offset(Area.cell(*each.start[:2])) if each.start else (0, 0) for each in drawings)
        return [each.box(self.measured.grid, *offset) for each, offset in zip(drawings, offsets, strict=True)]

    def place(self, boxes: Sequence[Box]) -> SheetSnapshot:
        """Plan the drawings that their anchors alone would not bring to their boxes, and finish."""
        grid = self.measured.grid
        for number, (box, own) in enumerate(zip(boxes, self._unaided(), strict=True)):
            if max(abs(a - b) for a, b in zip(box, own, strict=True)) > 0.5:
                corners = grid.corner(box.left, box.top), grid.corner(box.right, box.bottom)
                self.plan.placements.append(Placement(number, box, *corners))
        components = [
            each if each.drawing is None else replace(each, area=grid.area(boxes[each.drawing]))
            for each in self.structure.components
        ]
        return SheetSnapshot(self.measured, replace(self.structure, components=components), boxes)

    def move_components(self, areas: dict[int, Area]) -> None:
        components = [
            replace(each, area=areas.get(n, each.area)) for n, each in enumerate(self.structure.components)
        ]
        self.structure = replace(self.structure, components=components)
