"""Puts right the drawings that lie badly on a sheet whose cells stay in place."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.geometry import Box, collisions
from ...xlsx.address import Area
from ...xlsx.areas import extent
from ..changes import Wording
from ..constrain.drawings import PlacedCluster, placed_clusters
from ..draft import Draft
from ..job import Job
from ..measure.defects import GRAZE, covers_cells, is_opaque
from ..model import Component
from .chart_sizes import chart_size, has_default_size, is_placed_by_a_script
from .gallery import Chart, gallery, is_in_line
from .nudge import nudged
from .surroundings import Placing, Surroundings

UNCOVERED = Wording(
    "uncovered",
    "moved a drawing off what it hid",
    "moved {count} drawings off what they hid",
    "a chart or picture hides something",
)
LINED_UP = Wording(
    "chart-placed", "lined up a chart", "lined up {count} charts", "a chart lies where a program dropped it"
)
_LONG_TABLE = 30  # rows
_MORE_THAN_A_SLIP = 0.15  # of a chart's area
_HEAP = 3  # charts on one another, which nobody placed so with care


def tidy_drawings(job: Job, draft: Draft, boxes: Sequence[Box]) -> list[Box]:
    """Charts that nobody placed are lined up with their tables. Any other moves as little as it must."""
    around = Surroundings(job, draft, boxes)
    placed = placed_clusters(job.before, job.settings.pins)
    free = [each for each in placed if each.components and _may_move(job, each)]
    hiding = _hiding(around, free)

    def carry_out(cluster: PlacedCluster, placing: Placing) -> None:
        if not all(np.allclose(around.boxes[n], box, rtol=0, atol=1) for n, box in placing.items()):
            around.move(placing)
            draft.note(UNCOVERED if cluster in hiding else LINED_UP, cluster.area)

    careless = _carelessly_placed(job, around, free, hiding)
    loose = [each for each in hiding if each not in careless]
    charts = [_chart(job, around, each) for each in careless]
    if placing := charts and gallery(around, charts, _standing(around, careless + loose)):
        for cluster, chart in zip(careless, charts, strict=True):
            carry_out(cluster, {chart.number: placing[chart.number]})
    else:
        loose = list(hiding)
    while loose:
        standing, cluster = _standing(around, loose), loose.pop(0)
        least = _chart(job, around, cluster).size.least if cluster.cluster.is_lone_chart else None
        carry_out(cluster, nudged(around, cluster.cluster.members, standing, least))
    if around.boxes != list(boxes):
        draft.plan.print_area = around.larger_print_area({})
    return around.boxes


def _may_move(job: Job, placed: PlacedCluster) -> bool:
    return not (placed.is_fixed or placed.is_pinned or _masks_its_own_cells(job, placed))


def _masks_its_own_cells(job: Job, placed: PlacedCluster) -> bool:
    """Designers lay a chart over its helper cells, to hide those."""
    if not placed.hides_cells or (job.sheet.shows_gridlines and not job.marks):
        return False
    reads = job.dependencies.reads(job.sheet).charts
    read = np.concatenate([reads[job.sheet.drawings[n].chart] for n in placed.cluster.members])
    is_by_hand = not any(is_placed_by_a_script(job.sheet.drawings[n]) for n in placed.cluster.members)
    if not len(read) or not (is_by_hand or job.marks):
        return False
    # A mask leaves nothing of the cells showing, not even their labels.
    helpers, count = extent(read).grown(1, 1), job.sheet.cells.count_filled
    return placed.area.holds(extent(read)) and count(helpers) == count(helpers.within(placed.area))


def _standing(around: Surroundings, lifted: Sequence[PlacedCluster]) -> list[Box]:
    """Lists the boxes of the drawings that are to be kept clear of while these are moved."""
    numbers = {n for each in lifted for n in each.cluster.members}
    drawings = enumerate(around.measured.sheet.drawings)
    return [around.boxes[n] for n, drawing in drawings if n not in numbers and not drawing.hidden]


def _hiding(around: Surroundings, free: Sequence[PlacedCluster]) -> list[PlacedCluster]:
    """Lists the clusters that lie on cells or under another drawing. Of two, the one on top stays."""
    boxes = around.boxes
    opaque = {n for n, drawing in enumerate(around.measured.sheet.drawings) if is_opaque(drawing)}
    staying = opaque - {n for each in free for n in each.cluster.members}
    found = []
    for placed in sorted(free, key=lambda each: -each.cluster.members[0]):
        own = opaque.intersection(placed.cluster.members)
        on_cells = any(covers_cells(boxes[n], around.measured) for n in own)
        if on_cells or any(boxes[n].overlaps(boxes[other], GRAZE) for n in own for other in staying):
            found.append(placed)
        else:
            staying |= own
    return sorted(found, key=lambda each: each.area)


def _carelessly_placed(
    job: Job, around: Surroundings, free: Sequence[PlacedCluster], hiding: Sequence[PlacedCluster]
) -> list[PlacedCluster]:
    """Lists the charts whose place is a program's doing and is a poor one."""
    charts = [each for each in free if each.cluster.is_lone_chart and not each.blocks]
    scripted = [each for each in charts if is_placed_by_a_script(job.sheet.drawings[each.cluster.members[0]])]
    unsized = [each for each in charts if has_default_size(each.cluster.box)]
    untouched = [each for each in scripted if each in unsized]
    if job.marks:  # a designer may have meant any place that hides nothing
        return untouched if any(each in hiding for each in untouched) else []
    boxes = [each.cluster.box for each in charts]
    heap = [charts[n] for n in sorted({n for pair in collisions(boxes, GRAZE) for n in pair})]
    found = [each for each in charts if each in hiding and (each in unsized or _lies_on_cells(around, each))]
    found += heap if len(heap) >= _HEAP else []
    if any(each in hiding for each in scripted):
        found += scripted
    elif not all(
        is_in_line(around, _chart(job, around, each), _standing(around, [each])) for each in untouched
    ):
        found += untouched
    return [each for each in charts if each in found]


def _lies_on_cells(around: Surroundings, placed: PlacedCluster) -> bool:
    """So much of it does that it was not put there with care and then overtaken by the table."""
    box = around.boxes[placed.cluster.members[0]]
    return placed.hides_cells and box.covered_by(around.cells) > box.area * _MORE_THAN_A_SLIP


def _chart(job: Job, around: Surroundings, placed: PlacedCluster) -> Chart:
    number, components = placed.cluster.members[0], job.structure.components
    sources = [components[a] for a, b in job.structure.relations if b in placed.components]
    tables = [block for block in job.structure.blocks if block.form in ("table", "pairs")]
    # A chart of another sheet's cells goes with the table that it was put nearest to.
    table = max(sources, key=lambda block: block.area.size, default=None) or min(
        tables, key=lambda block: around.grid.box(block.area).gap(around.boxes[number]), default=None
    )
    size = chart_size(job.sheet.drawings[number], placed.cluster.box, job.book)
    own = None if has_default_size(placed.cluster.box) else placed.cluster.box
    return Chart(number, size, own, around.grid.box(_beside_which(table)) if table else None)


def _beside_which(table: Component) -> Area:
    """A long table's header is frozen and repeated on each page, and would take a slice of a chart along."""
    is_long = table.area.rows > _LONG_TABLE
    return table.area._replace(top=table.area.top + table.header_rows) if is_long else table.area
