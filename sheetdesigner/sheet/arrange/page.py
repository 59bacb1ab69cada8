"""A sheet as a reader sees it: a box for each block of cells and for each cluster of drawings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from ...core.geometry import Box, bounds
from ...xlsx.address import Area
from ...xlsx.areas import extent, inside
from ..constrain.drawings import placed_clusters, ranges_read
from ..constrain.room import LONG_LIST
from ..draft import Draft
from ..job import Job
from ..measure.cells import LEFT
from ..measure.screen import SCREEN
from ..model import Component
from .sections import in_reading_order, owners

_DESKTOP = 1860  # the pixels across a sheet that a desktop's screen shows
_MANY_SCREENS = 4  # of a laptop
_HEAD_ROWS = 10  # A chart of rows that start lower in their table may have been put beside those rows.

Boxes = Mapping[int, Box]  # by component; a cluster of drawings goes by its first


class Page:
    """`boxes` has everything that shows, where the draft has it, given a box for each drawing."""

    def __init__(self, job: Job, draft: Draft, drawings: Sequence[Box], growth: float = 0) -> None:
        """`growth` is the pixels that fitting has yet to add to the columns."""
        self._growth = growth
        self.job, self.structure, self.drawings = job, draft.structure, drawings
        self.print_areas = [draft.plan.print_area] if draft.plan.print_area else job.print_areas
        self.measured, self.grid = draft.measured, draft.measured.grid
        self.is_rearranged = draft.rearranged
        self.restyled_charts = {edit.part for edit in draft.plan.charts}
        placed = placed_clusters(job.before, job.settings.pins)
        self.clusters = {each.components[0]: each for each in placed if each.components}
        cells = {
            n: self._box_of(each)
            for n, each in enumerate(self.structure.blocks)
            if each.form != "blank" and n not in job.before.unseen
        }
        self.cells = {n: box for n, box in cells.items() if box.area}
        drawn = {n: bounds(drawings[m] for m in each.cluster.members) for n, each in self.clusters.items()}
        self.boxes = self.cells | drawn
        charts = {
            n: box for n, box in drawn.items() if "chart" in self.clusters[n].cluster.kinds and box.area
        }
        self.charts = in_reading_order(charts)
        self.pinned = {n for n, each in self.clusters.items() if each.is_pinned}
        held = [*job.settings.pins, *job.settings.linked]
        self.pinned |= {n for n in self.cells if any(map(job.structure.blocks[n].area.meets, held))}
        pictures = [
            n for n, each in self.clusters.items() if each.cluster.kinds == {"picture"} and not each.blocks
        ]
        self.exhibits = in_reading_order({n: drawn[n] for n in self.charts + pictures})  # that stand free
        self.owners = owners(self.structure, self.boxes, self.exhibits)
        # Those that have charts are a part of the page all the same.
        self.pinned -= set(self.owners.values())

    @cached_property
    def width(self) -> float:
        """Returns how wide the page may be at no cost. A sheet of many screens is read on a desktop's."""
        area = sum(
            min(box.width, SCREEN.width) * min(box.height, SCREEN.height / 2) for box in self.boxes.values()
        )
        screen = _DESKTOP if area > _MANY_SCREENS * SCREEN.width * SCREEN.height else SCREEN.width
        return max(screen - self._growth, screen / 2)

    @cached_property
    def drops(self) -> dict[int, float]:
        """Holds for each chart how far below the top of its table it should start, in pixels.

        A long table's header is frozen and repeated on each page, and would take a slice of a chart along.
        """
        drops = {}
        for number in (n for n in self.charts if n in self.owners):
            owner = self.owners[number]
            table, read = self.job.structure.components[owner], ranges_read(self.job, self.clusters[number])
            read = read[inside(read, table.area)]
            rows = extent(read).top - table.area.top if len(read) else 0
            if table.area.rows > LONG_LIST:
                top, start = self.structure.components[owner].area.top, self.grid.rows.start
                is_at_its_rows = (
                    rows > _HEAD_ROWS and abs(self.boxes[number].top - start(top + rows)) < SCREEN.height
                )
                drops[number] = start(top + (rows if is_at_its_rows else table.header_rows)) - start(top)
        return drops

    def _box_of(self, block: Component) -> Box:
        """A block's box takes in any text that runs on beyond it."""
        measured, area = self.measured, block.area
        own = measured.within(area if block.form == "text" else Area(area.top, area.right, *area[2:]))
        own = own[measured.is_text[own] & ~measured.wrap[own] & ~measured.merged[own]]
        own = own[(measured.side[own] == LEFT) & ~measured.invisible[own]]
        box = self.grid.box(area)
        ends = self.grid.columns.starts(measured.column[own]) + measured.width[own]
        return box._replace(right=float(ends.max(initial=box.right)))
