"""A plan in the making, with a view of the sheet as the plan leaves it."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from math import inf

import numpy as np

from ..core.arrays import Floats, Mask, runs
from ..core.geometry import Box, bounds
from ..xlsx.address import Area
from ..xlsx.apply import apply_plan
from ..xlsx.drawings.anchors import Drawing
from ..xlsx.grid import Corner, has_chosen_size
from ..xlsx.moves import Moves
from ..xlsx.plan import Move, Placement, RowHeight, SheetPlan
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import Look
from .changes import Change, Wording
from .constrain.clusters import clusters
from .measure.cells import MeasuredCells
from .measure.snapshot import SheetSnapshot
from .model import SheetModel

_MOST_STRETCH = 0.15  # The share by which a chart may grow or shrink with the cells under it.
_SAME_HEIGHT = 0.05  # Heights that differ by fewer pixels are the same once they are written as points.
_FLUSH = 12  # Edges that are fewer pixels apart were meant to line up.
_SAME_PLACE = 0.5  # pixels
_STRAIGHT = 4  # pixels; a shape that is no wider or taller than this is an upright or a level line
_MOVES = "moves", "row_moves", "column_moves"


class Draft:
    """Passes add to `plan`, say what they did with `note`, and call `refresh` to see the result."""

    def __init__(self, before: SheetSnapshot) -> None:
        self.before, self.sheet = before, before.sheet
        self.plan = SheetPlan(self.sheet.name)
        self.structure: SheetModel = before.structure
        self.styled: set[int] = set()  # The components that took the house style.
        self.mended: set[int] = set()  # Those of them that kept their own look, and so keep their sizes.
        self.rearranged = False
        self.changes: list[Change] = []
        self._measured: MeasuredCells | None = before.measured
        self._styles, self._ruler = list(before.measured.styles), before.measured.ruler
        self._derived: dict[tuple[int, Look], int] = {}
        self._wanted = self._applied = SheetPlan(self.sheet.name)  # At the last refresh; in `_cells`.
        self._cells = self.sheet.cells
        self._moves_back: tuple[list[Move], Moves] = [], Moves([])

    def refresh(self) -> None:
        """Makes `measured` show the plan as it is now. It costs nothing until `measured` is next used."""
        if self.plan != self._wanted:
            self._wanted = SheetPlan(**{name: copy(value) for name, value in vars(self.plan).items()})
            self.before.settle()  # It shares the ruler, whose sizes are about to change.
            self._measured = None

    @property
    def measured(self) -> MeasuredCells:
        """The sheet as the plan left it at the last `refresh`."""
        if self._measured is None:
            sheet = self._apply(self._wanted)
            self._applied, self._cells = self._wanted, sheet.cells
            self._measured = MeasuredCells(sheet, self._styles, self._ruler)
        return self._measured

    def _apply(self, plan: SheetPlan) -> Sheet:
        """Moving and restyling touch every cell, so the cells of the last view are reused if they can be."""
        done = self._applied
        same_moves = all(getattr(plan, each) == getattr(done, each) for each in _MOVES)
        if not same_moves or plan.restyles[: len(done.restyles)] != done.restyles:
            return apply_plan(self.sheet, plan, self._derive)
        without_cells = replace(self.sheet, cells=self.sheet.cells.take(np.zeros(0, np.int64)))
        lines = apply_plan(without_cells, replace(plan, restyles=[]), self._derive)
        rest = SheetPlan(plan.name, restyles=plan.restyles[len(done.restyles) :])
        return apply_plan(replace(lines, cells=self._cells), rest, self._derive)

    def _derive(self, style: int, look: Look) -> int:
        if (style, look) not in self._derived:
            self._derived[style, look] = len(self._styles)
            self._styles.append(self._styles[style].with_look(look))
        return self._derived[style, look]

    def set_heights(self, heights: Floats, fixed: Mask) -> None:
        """Plans the rows that are to differ from the file. Both arrays are by row.

        A fixed row keeps its height when it is edited; the spreadsheet fits any other again.
        """
        stored = self.sheet.grid.rows.padded(len(heights))[: len(heights)]
        was_fixed = self.sheet.rows.where(has_chosen_size, len(heights))[: len(heights)]
        changed = (np.abs(heights - stored) > _SAME_HEIGHT) | (fixed & ~was_fixed)
        for first, last, offset in self.plan.row_moves:  # These rows lose the height that they had.
            changed[first : last + 1] = changed[first + offset : last + offset + 1] = True
        changed &= heights > 0
        self.plan.heights = [
            RowHeight(first, last, float(heights[first]), bool(fixed[first]))
            for first, last in runs(np.where(changed, np.where(fixed, heights, -heights), 0))
        ]

    def note(self, wording: Wording, cells: Area | None = None) -> None:
        """Says what was done. `cells` are where the plan so far leaves them."""
        if cells and (moves := self.plan.moves):
            if moves != self._moves_back[0]:
                back = [Move(source.shifted(down, across), -down, -across) for source, down, across in moves]
                self._moves_back = list(moves), Moves(back)
            cells = self._moves_back[1].area(cells)
        self.changes.append(Change(wording, cells))

    def drawings(self) -> list[Box]:
        """Returns the box in which each drawing's anchors now put it, but keeps pictures in proportion."""
        old, anchored = self.before.drawings, self._anchored_boxes()
        boxes, moves = list(anchored), Moves(self.plan.moves)
        for members, was, kinds in clusters(self.sheet.drawings, old):
            now = bounds(anchored[n] for n in members)
            sides = (now.width, was.width), (now.height, was.height)
            distorted = kinds != {"shape"} and any(abs(a - b) / (b or 1) > _MOST_STRETCH for a, b in sides)
            if kinds == {"chart"} and len(members) == 1 and distorted:
                boxes[members[0]] = self._sized_as_its_blocks(was, now)
            elif "control" not in kinds and ("picture" in kinds or distorted):
                for number in members:
                    boxes[number] = old[number].shifted(now.left - was.left, now.top - was.top)
            elif "control" not in kinds:
                for number in (n for n in members if self.sheet.drawings[n].kind == "shape"):
                    box = (
                        self._stretched_with_cells(number, moves) if kinds == {"shape"} else anchored[number]
                    )
                    boxes[number] = _kept_straight(box, old[number])
        return boxes

    def _sized_as_its_blocks(self, was: Box, now: Box) -> Box:
        """A chart keeps its size, but an edge that ended flush with a block's still does."""
        blocks = [self.before.grid.box(block.area) for block in self.before.structure.blocks]
        is_flush = [any(abs(was[side] - box[side]) < _FLUSH for box in blocks) for side in range(4)]
        width = now.width if is_flush[0] and is_flush[2] else was.width
        return Box.sized(now.left, now.top, width, now.height if is_flush[1] and is_flush[3] else was.height)

    def _stretched_with_cells(self, number: int, moves: Moves) -> Box:
        """Returns a shape's box with each corner at the same share of its cell as before.

        An anchor counts pixels from its cell's left edge, so a line along the right edge of a column that
        widens would end up among its figures.
        """
        drawing, old, new = self.sheet.drawings[number], self.before.grid, self.measured.grid
        if drawing.start is None:
            return drawing.extent
        offset = _offset(drawing, moves)

        def stretched(corner: Corner) -> Corner:
            moved = corner.shifted(*offset)
            across = new.columns.size(moved.column) / (old.columns.size(corner.column) or inf)
            down = new.rows.size(moved.row) / (old.rows.size(corner.row) or inf)
            return moved._replace(x=corner.x * across, y=corner.y * down)

        end = drawing.end and stretched(drawing.end)
        return replace(drawing, start=stretched(drawing.start), end=end).box(new)

    def _anchored_boxes(self) -> list[Box]:
        moves = Moves(self.plan.moves)
        return [each.box(self.measured.grid, *_offset(each, moves)) for each in self.sheet.drawings]

    def place(self, boxes: Sequence[Box]) -> SheetSnapshot:
        """Plans the drawings that their anchors would not bring to these boxes, and returns the result."""
        grid = self.measured.grid
        for number, (box, own) in enumerate(zip(boxes, self._anchored_boxes(), strict=True)):
            if max(abs(a - b) for a, b in zip(box, own, strict=True)) > _SAME_PLACE:
                corners = grid.corner(box.left, box.top), grid.corner(box.right, box.bottom)
                self.plan.placements.append(Placement(number, box, *corners))
        components = [
            each if each.drawing is None else replace(each, area=grid.area(boxes[each.drawing]))
            for each in self.structure.components
        ]
        return SheetSnapshot(self.measured, replace(self.structure, components=components), boxes)

    def move_components(self, areas: dict[int, Area]) -> None:
        """Records where these components now are."""
        components = [
            replace(each, area=areas.get(n, each.area)) for n, each in enumerate(self.structure.components)
        ]
        self.structure = replace(self.structure, components=components)


def _offset(drawing: Drawing, moves: Moves) -> tuple[int, int]:
    return moves.offset(Area.cell(*drawing.start[:2])) if drawing.start else (0, 0)


def _kept_straight(box: Box, was: Box) -> Box:
    width, height = (
        old if old <= _STRAIGHT else new for old, new in ((was.width, box.width), (was.height, box.height))
    )
    return Box.sized(box.left, box.top, width, height)
