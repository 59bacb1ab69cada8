"""What a drawing must keep clear of, and stay inside, on a sheet whose cells stay in place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf

from ...core.geometry import Box
from ...xlsx.address import Area, bounding_range
from ...xlsx.workbook import PRINT_AREA
from ..constrain.printed import print_area_of
from ..constrain.room import room_for_edits
from ..draft import Draft
from ..job import Job
from ..measure.defects import GRAZE
from ..model import Component

_LARGER_PRINT_AREA = 400  # counts for as much as moving a drawing by this many pixels

Placing = Mapping[int, Box]  # by place among the sheet's drawings


class Surroundings:
    def __init__(self, job: Job, draft: Draft, boxes: Sequence[Box]) -> None:
        self._job, self._draft = job, draft
        self.measured, self.grid = draft.measured, draft.measured.grid
        self.boxes = list(boxes)  # each drawing, as far as they have been placed
        self.moved: set[int] = set()

    @cached_property
    def cells(self) -> list[Box]:
        """Lists the boxes of the blocks, with any text that runs on beyond them."""
        measured, found = self.measured, []
        for block in (block for block in self._draft.structure.blocks if block.form != "blank"):
            box, own = self.grid.box(block.area), measured.within(block.area)
            own = own[measured.is_text[own] & ~measured.wrap[own] & ~measured.merged[own]]
            own = own if block.form == "text" else own[measured.column[own] == block.area.right]
            ends = self.grid.columns.starts(measured.column[own]) + measured.width[own]
            found.append(box._replace(right=float(ends.max(initial=box.right))))
        return found

    @cached_property
    def tables(self) -> list[Component]:
        return [block for block in self._draft.structure.blocks if block.form in ("table", "pairs")]

    @cached_property
    def left_edge(self) -> float | None:
        """Returns where the tables start. A title may stand further out."""
        return min((self.grid.box(each.area).left for each in self.tables), default=None)

    @cached_property
    def rooms(self) -> list[Box]:
        """Lists where a list or a pivot table may grow. A long list leaves a chart no place but beside it."""
        readings = self._job.structure, self._job.first_reading
        rooms = {room for each in readings for room in room_for_edits(self.measured.sheet, each)}
        return [self.grid.box(each.for_drawings) for each in rooms if each.bars_drawings and each.is_below]

    def move(self, placing: Placing) -> None:
        for number, box in placing.items():
            self.boxes[number] = box
        self.moved.update(placing)

    def barred_pages(self, number: int) -> list[Box]:
        """Lists the print areas if the drawing does not print."""
        return [] if self._pages[number] else [self.grid.box(area) for area in self._print_areas]

    def printing_cost(self, placing: Placing) -> float:
        """Nothing if the same things print with these drawings moved; infinite if no print area would do."""
        for number, box in placing.items():
            if any(page.overlaps(box, GRAZE) for page in self.barred_pages(number)):
                return inf
        page = self.larger_print_area(placing)
        if page is None:
            return 0
        return _LARGER_PRINT_AREA if self._takes_in_nothing_else(page, placing) else inf

    def larger_print_area(self, placing: Placing) -> Area | None:
        """Returns the range around the print area and the moved drawings that have left it, if any have."""
        if not self._print_areas:
            return None
        moved = {n: self.boxes[n] for n in self.moved} | dict(placing)
        areas = {n: self.grid.area(box.grown(-1)) for n, box in moved.items()}
        outside = [area for n, area in areas.items() if (page := self._pages[n]) and not page.holds(area)]
        return bounding_range([*self._print_areas, *outside]) if outside else None

    def _takes_in_nothing_else(self, page: Area, placing: Placing) -> bool:
        if len(self._print_areas) > 1:
            return False
        cells = self.measured.sheet.cells
        unprinted = (placing.get(n, box) for n, box in enumerate(self.boxes) if not self._pages[n])
        takes_drawings = any(self.grid.box(page).overlaps(box, GRAZE) for box in unprinted)
        return not takes_drawings and cells.count_filled(page) == cells.count_filled(self._print_areas[0])

    @cached_property
    def _print_areas(self) -> list[Area]:
        """Analysing a workbook's references takes time, and is spared where it has no print area."""
        has_any = any(name.name == PRINT_AREA for name in self._job.book.names)
        return self._job.demands.print_areas if has_any else []

    @cached_property
    def _pages(self) -> list[Area | None]:
        """Lists the print area that each drawing printed in before the run."""
        before = self._job.before
        return [print_area_of(box, self._print_areas, self._job.sheet.grid) for box in before.drawings]
