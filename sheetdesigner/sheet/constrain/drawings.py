"""Says of each cluster of drawings whether it goes with cells, is pinned, or is free to be placed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...core.geometry import Box
from ...xlsx.address import Area
from ...xlsx.areas import as_array, extent, inside, meeting
from ...xlsx.cells.values import Kind
from ..job import Job
from ..measure.defects import GRAZE, covers_cells, is_opaque
from ..measure.snapshot import SheetSnapshot
from .clusters import Cluster, clusters, is_see_through

# These are the sizes of a new chart in Excel and XlsxWriter, in openpyxl, and in LibreOffice.
_DEFAULT_SIZES = (480, 288), (567, 283), (605, 340)
_DEFAULT_WITHIN = 0.03  # programs differ a little on the size of the cells under a chart
_STRAY_CHARACTERS = 3  # so little text under a picture is no loss to a reader
_SMALL_PICTURE = 100  # pixels high
_CELLS_UNDER_A_COVER = 2  # a cover's own words are in its shapes


class PlacedCluster(NamedTuple):
    cluster: Cluster
    area: Area  # the cells under it
    components: list[int]  # a hidden drawing is no component
    blocks: list[int]  # those that it is linked to
    is_fixed: bool  # it is where it is on purpose, whatever it hides
    is_pinned: bool  # by the user
    hides_cells: bool

    @property
    def goes_with_cells(self) -> bool:
        """A chart or picture that hides cells is parted from them, unless it is meant to be there."""
        return self.is_fixed or (bool(self.blocks) and not self.hides_cells)

    @property
    def belongs_to_its_cells(self) -> bool:
        """A small picture among cells, such as an equation over a column, says nothing elsewhere."""
        return (
            bool(self.blocks)
            and "chart" not in self.cluster.kinds
            and self.cluster.box.height < _SMALL_PICTURE
        )


def placed_clusters(sheet: SheetSnapshot, pins: Sequence[Area]) -> list[PlacedCluster]:
    if not sheet.drawings:  # A settled snapshot would be measured again.
        return []
    drawings, structure, measured = sheet.sheet.drawings, sheet.structure, sheet.measured
    component_of = {each.drawing: n for n, each in enumerate(structure.components)}
    blocks_of: dict[int | None, list[int]] = {}
    for link in structure.links:
        blocks_of.setdefault(structure.components[link.second].drawing, []).append(link.first)
    found = []
    for cluster in clusters(drawings, sheet.drawings):
        members, area = cluster.members, measured.grid.area(cluster.box)
        points_at_cells = any(drawings[n].kind == "shape" and n in blocks_of for n in members)
        hides = any(is_opaque(drawings[n]) and covers_cells(sheet.drawings[n], measured) for n in members)
        found.append(
            PlacedCluster(
                cluster,
                area,
                components=[component_of[n] for n in members if n in component_of],
                blocks=[block for n in members for block in blocks_of.get(n, ())],
                is_fixed="control" in cluster.kinds
                or points_at_cells
                or any(cover.drawing in members for cover in sheet.sheet.covers)
                or (hides and _is_artwork(sheet, cluster)),
                is_pinned=any(_pins_drawing(pin, area, sheet) for pin in pins),
                hides_cells=hides,
            )
        )
    return found


def has_default_size(box: Box) -> bool:
    return any(
        max(abs(box.width / width - 1), abs(box.height / height - 1)) <= _DEFAULT_WITHIN
        for width, height in _DEFAULT_SIZES
    )


def ranges_read(job: Job, placed: PlacedCluster) -> Ints:
    """Returns the ranges of this sheet that the cluster's charts read."""
    reads = job.dependencies.chart_reads(job.sheet)
    return np.concatenate([reads[job.sheet.drawings[n].chart] for n in placed.cluster.members])


def is_meant_to_hide(job: Job, placed: PlacedCluster) -> bool:
    """Says whether the cluster stays among its cells whatever it hides."""
    drawing = job.sheet.drawings[placed.cluster.members[0]]
    is_laid_over = is_see_through(drawing) or (drawing.kind == "frame" and placed.hides_cells)
    is_part_of_a_design = bool(job.kind.sign) and (is_laid_over or _stands_on_a_placeholder(job, placed))
    return placed.is_fixed or placed.is_pinned or is_part_of_a_design or _masks_helper_cells(job, placed)


def _stands_on_a_placeholder(job: Job, placed: PlacedCluster) -> bool:
    """Templates describe a chart, for screen readers, in the one cell that it covers."""
    cells = job.sheet.cells
    under = cells.within(placed.area)
    under = under[cells.filled[under]]
    if "chart" not in placed.cluster.kinds or len(under) != 1 or has_default_size(placed.cluster.box):
        return False
    return bool(job.kind.is_a_design and cells.kind[under[0]] == Kind.TEXT)


def _masks_helper_cells(job: Job, placed: PlacedCluster) -> bool:
    """People lay a chart over the cells that only feed it, and leave nothing of those showing."""
    read, cells = ranges_read(job, placed), job.sheet.cells
    if not placed.hides_cells or not len(hidden := read[inside(read, placed.area)]):
        return False
    with_labels = extent(hidden).grown(1, 1)
    if cells.count_filled(with_labels) != cells.count_filled(with_labels.within(placed.area)):
        return False
    if job.kind.sign:
        return True
    if job.sheet.drawings[placed.cluster.members[0]].is_placed_by_a_script:
        return False
    # On a plain sheet, Excel may have dropped a new chart on the table that it was made from.
    is_derived = cells.has_formula[cells.within(extent(hidden))].any() and len(hidden) < len(read)
    return not job.sheet.shows_gridlines or bool(is_derived and not has_default_size(placed.cluster.box))


def _is_artwork(sheet: SheetSnapshot, cluster: Cluster) -> bool:
    """A cover or a banner lies over cells on purpose, and hides nothing that a reader needs."""
    measured = sheet.measured
    if "picture" not in cluster.kinds or "chart" in cluster.kinds:
        return False
    under = measured.within(measured.grid.area(cluster.box.grown(-GRAZE)))
    if len(under) > _CELLS_UNDER_A_COVER or not measured.is_text[under].all():
        return False
    return "shape" in cluster.kinds or bool(np.sum(measured.characters(under)) <= _STRAY_CHARACTERS)


def _pins_drawing(pin: Area, drawn: Area, sheet: SheetSnapshot) -> bool:
    """A range means a drawing if it holds that drawing, or touches it and no cells."""
    touches_cells = meeting(as_array(block.area for block in sheet.structure.blocks), pin).any()
    return pin.holds(drawn) if touches_cells else pin.meets(drawn)
