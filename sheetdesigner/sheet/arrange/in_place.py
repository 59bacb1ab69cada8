"""Puts right the drawings that lie badly on a sheet whose cells stay in place."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Ints
from ...core.geometry import Box, collisions
from ...xlsx.address import Area
from ...xlsx.areas import extent, inside
from ...xlsx.drawings.anchors import Drawing
from ..changes import Wording
from ..constrain.clusters import is_see_through
from ..constrain.drawings import PlacedCluster, placed_clusters
from ..constrain.room import LONG_LIST
from ..draft import Draft
from ..job import Job
from ..measure.defects import GRAZE, covers_cells, is_opaque
from ..model import Component
from .chart_sizes import chart_size, has_default_size, is_placed_by_a_script
from .gallery import Chart, gallery, is_in_line, is_no_worse, squared_up
from .nudge import nudged
from .scene import SCREEN
from .surroundings import Placing, Surroundings

UNCOVERED = Wording(
    "uncovered",
    "moved a drawing off what it hid",
    "moved {count} drawings off what they hid",
    "a chart or picture hides something",
)
LINED_UP = Wording(
    "chart-placed", "lined up a chart", "lined up {count} charts", "a chart is out of line with its table"
)
_MORE_THAN_A_SLIP = 0.15  # of a chart's area
_HEAP = 3  # charts on one another, which nobody placed so with care


def tidy_drawings(job: Job, draft: Draft, boxes: Sequence[Box]) -> list[Box]:
    """Charts that nobody placed are lined up with their tables. Any other moves as little as it must."""
    tidier = _Tidier(job, draft, boxes)
    lined_up = tidier.line_up_careless_charts()
    tidier.uncover([each for each in tidier.hiding if each not in lined_up])
    tidier.square_up_lone_chart()
    if tidier.around.boxes != list(boxes):
        draft.plan.print_area = tidier.around.larger_print_area({})
    return tidier.around.boxes


class _Tidier:
    def __init__(self, job: Job, draft: Draft, boxes: Sequence[Box]) -> None:
        self.job, self.draft, self.around = job, draft, Surroundings(job, draft, boxes)
        placed = placed_clusters(job.before, job.settings.pins)
        self.free = [each for each in placed if each.components and _may_move(job, each)]
        self.charts = [each for each in self.free if each.cluster.is_lone_chart and not each.blocks]
        self.hiding = self._hiding()

    def line_up_careless_charts(self) -> list[PlacedCluster]:
        """Returns the charts that it found a place for."""
        careless = self._carelessly_placed()
        charts = [self._chart(each) for each in careless]
        placing = gallery(self.around, charts, self._standing(careless + self.hiding)) if charts else None
        if not placing or not self._is_worth_it(careless, charts, placing):
            return []
        for placed, chart in zip(careless, charts, strict=True):
            self._move(placed, {chart.number: placing[chart.number]})
        return careless

    def uncover(self, hiding: Sequence[PlacedCluster]) -> None:
        for done, placed in enumerate(hiding):
            least = self._chart(placed).size.least if placed.cluster.is_lone_chart else None
            # A picture that belongs to some cells, such as an equation over a column, says nothing elsewhere.
            stays_near = bool(placed.blocks) and "chart" not in placed.cluster.kinds
            standing = self._standing(hiding[done:])
            self._move(placed, nudged(self.around, placed.cluster.members, standing, least, stays_near))

    def square_up_lone_chart(self) -> None:
        """Only a sheet of one table and its chart is so plain that the chart's place can mean nothing."""
        is_plain = len(self.job.sheet.drawings) == len(self.charts) == len(self.around.tables) == 1
        if is_plain and not self.job.kind.sign and (chart := self._chart(self.charts[0])).figures:
            self._move(self.charts[0], squared_up(self.around, chart))

    def _move(self, placed: PlacedCluster, placing: Placing) -> None:
        if all(np.allclose(self.around.boxes[n], box, rtol=0, atol=1) for n, box in placing.items()):
            return
        if not self.around.moved.intersection(placing):
            self.draft.note(UNCOVERED if placed in self.hiding else LINED_UP, placed.area)
        self.around.move(placing)

    def _standing(self, lifted: Sequence[PlacedCluster]) -> list[Box]:
        """Lists the boxes of the drawings that are to be kept clear of while these are moved."""
        numbers = {n for each in lifted for n in each.cluster.members}
        drawings = enumerate(self.job.sheet.drawings)
        return [self.around.boxes[n] for n, drawing in drawings if n not in numbers and not drawing.hidden]

    def _hiding(self) -> list[PlacedCluster]:
        """Lists the clusters that lie on cells or under another drawing, and so must give way."""
        boxes = self.around.boxes
        opaque = {n for n, drawing in enumerate(self.job.sheet.drawings) if is_opaque(drawing)}
        staying = opaque - {n for each in self.free for n in each.cluster.members}
        found = []
        for placed in sorted(self.free, key=_right_to_stay):
            own = opaque.intersection(placed.cluster.members)
            on_cells = any(covers_cells(boxes[n], self.around.measured) for n in own)
            if on_cells or any(boxes[n].overlaps(boxes[other], GRAZE) for n in own for other in staying):
                found.append(placed)
            else:
                staying |= own
        return sorted(found, key=lambda each: each.area)

    def _carelessly_placed(self) -> list[PlacedCluster]:
        """Lists the charts whose place is a program's doing, or an accident, and is a poor one."""
        scripted = [each for each in self.charts if is_placed_by_a_script(_drawing(self.job, each))]
        untouched = [each for each in scripted if has_default_size(each.cluster.box)]
        if self.job.kind.sign:  # a designer may have meant any place that hides nothing
            return untouched if self._any_hides(untouched) else []
        found = [*filter(self._was_dropped, self.charts), *self._heap()]
        if self._any_hides(scripted):
            found += scripted
        elif not all(is_in_line(self.around, self._chart(c), self._standing([c])) for c in untouched):
            found += untouched
        return [each for each in self.charts if each in found]

    def _any_hides(self, clusters: Sequence[PlacedCluster]) -> bool:
        return any(each in self.hiding for each in clusters)

    def _was_dropped(self, chart: PlacedCluster) -> bool:
        """It hides something, and was not put there with care and then overtaken by the table."""
        box = self.around.boxes[chart.cluster.members[0]]
        is_deep_in = chart.hides_cells and box.covered_by(self.around.cells) > box.area * _MORE_THAN_A_SLIP
        return chart in self.hiding and (is_deep_in or has_default_size(chart.cluster.box))

    def _heap(self) -> list[PlacedCluster]:
        numbers = {n for pair in collisions([each.cluster.box for each in self.charts], GRAZE) for n in pair}
        return [self.charts[n] for n in numbers] if len(numbers) >= _HEAP else []

    def _is_worth_it(
        self, placed: Sequence[PlacedCluster], charts: Sequence[Chart], placing: Placing
    ) -> bool:
        if not self._any_hides(placed):
            return is_no_worse(charts, placing, dict(enumerate(self.around.boxes)))
        # Where a row of charts would start out of sight, those that someone placed are better shifted.
        is_in_sight = min(box.left for box in placing.values()) < SCREEN.width
        return is_in_sight or all(is_placed_by_a_script(_drawing(self.job, each)) for each in placed)

    def _chart(self, placed: PlacedCluster) -> Chart:
        number, box, grid = placed.cluster.members[0], placed.cluster.box, self.around.grid
        table, read = self._table_of(placed), _ranges_read(self.job, placed)
        return Chart(
            number,
            chart_size(_drawing(self.job, placed), box, self.job.book),
            chosen=None if has_default_size(box) else box,
            table=grid.box(_beside_which(table)) if table else None,
            figures=grid.box(extent(read)) if len(read) else None,
        )

    def _table_of(self, placed: PlacedCluster) -> Component | None:
        """A chart of another sheet's cells goes with the table that it was put nearest to."""
        structure, box = self.job.structure, self.around.boxes[placed.cluster.members[0]]
        if sources := [structure.components[a] for a, b in structure.relations if b in placed.components]:
            return max(sources, key=lambda block: block.area.size)
        return min(
            self.around.tables, key=lambda each: self.around.grid.box(each.area).gap(box), default=None
        )


def _right_to_stay(placed: PlacedCluster) -> tuple[bool, Area | int]:
    """Of two charts the one on top stays. A picture cannot be trimmed, so the first keeps its place."""
    is_picture = "chart" not in placed.cluster.kinds
    return not is_picture, placed.area if is_picture else -placed.cluster.members[0]


def _drawing(job: Job, placed: PlacedCluster) -> Drawing:
    return job.sheet.drawings[placed.cluster.members[0]]


def _ranges_read(job: Job, placed: PlacedCluster) -> Ints:
    reads = job.dependencies.chart_reads(job.sheet)
    return np.concatenate([reads[job.sheet.drawings[n].chart] for n in placed.cluster.members])


def _may_move(job: Job, placed: PlacedCluster) -> bool:
    is_laid_over_a_design = bool(job.kind.sign) and is_see_through(_drawing(job, placed))
    return not (
        placed.is_fixed or placed.is_pinned or is_laid_over_a_design or _masks_helper_cells(job, placed)
    )


def _masks_helper_cells(job: Job, placed: PlacedCluster) -> bool:
    """People lay a chart over the cells that only feed it, and leave nothing of those showing."""
    read, cells = _ranges_read(job, placed), job.sheet.cells
    if not placed.hides_cells or not len(hidden := read[inside(read, placed.area)]):
        return False
    with_labels = extent(hidden).grown(1, 1)
    if cells.count_filled(with_labels) != cells.count_filled(with_labels.within(placed.area)):
        return False
    if job.kind.sign:
        return True
    if is_placed_by_a_script(_drawing(job, placed)):
        return False
    # On a plain sheet, Excel may have dropped a new chart on the table that it was made from.
    is_derived = cells.has_formula[cells.within(extent(hidden))].any() and len(hidden) < len(read)
    return not job.sheet.shows_gridlines or bool(is_derived and not has_default_size(placed.cluster.box))


def _beside_which(table: Component) -> Area:
    """A long table's header is frozen and repeated on each page, and would take a slice of a chart along."""
    return table.body if table.area.rows > LONG_LIST else table.area
