"""What reads as one, though no reference says so: a table with its caption, its notes and the marks on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Ints
from ...core.geometry import Box
from ...xlsx.address import Area
from ...xlsx.areas import as_array, as_list, listed_pairs, meeting
from ..measure.cells import MeasuredCells
from ..measure.defects import covers_cells, is_opaque
from ..model import Component, SheetModel
from .clusters import Cluster, clusters

_REMARK_GAP = 3  # blank columns between a row and a remark on it


def sort_drawings(
    measured: MeasuredCells, structure: SheetModel, boxes: Sequence[Box]
) -> tuple[list[Cluster], list[Cluster]]:
    """Those that go with cells, and those that are free."""
    blocks = as_array(block.area for block in structure.blocks)
    texts = (b.area for n, b in enumerate(structure.blocks) if b.form == "text" and n != structure.title)
    captions = as_array(texts)

    def is_tied(cluster: Cluster) -> bool:
        area, marked = measured.grid.area(cluster.box), "shape" in cluster.kinds
        near = as_list(blocks[meeting(blocks, area.grown(1, 1))])
        if "control" in cluster.kinds or (cluster.kinds == {"shape"} and near):
            return True  # a callout points at its cells
        opaque = (boxes[n] for n in cluster.members if is_opaque(measured.sheet.drawings[n]))
        if any(covers_cells(box, measured) for box in (opaque if marked else [cluster.box])):
            return False
        if any(
            block.holds(area) or (cluster.kinds == {"picture"} and _flanks(block, area)) for block in near
        ):
            return True
        return marked if any(map(area.meets, near)) else bool(meeting(captions, area.grown(1, 0)).any())

    found = [(is_tied(cluster), cluster) for cluster in clusters(measured.sheet.drawings, boxes)]
    return [each for tied, each in found if tied], [each for tied, each in found if not tied]


def _flanks(block: Area, picture: Area) -> bool:
    """As a thumbnail does its row."""
    return picture.rows <= 3 and block.top <= picture.top and picture.bottom <= block.bottom + 1


def companions(structure: SheetModel, drawn: Ints) -> Ints:
    """Pairs of areas, in rows of eight. `drawn` has the cells under the drawings that are tied to them."""
    blocks = structure.blocks
    areas = np.concatenate([as_array(block.area for block in blocks), drawn])
    listed, pairs = as_list(areas), list(_unlabelled(blocks))
    for a, b in listed_pairs(areas, 3, _REMARK_GAP + 1):
        upper, lower = listed[a], listed[b]
        rows = lower.top - upper.bottom - 1
        columns = max(upper.left - lower.right, lower.left - upper.right) - 1
        if max(a, b) >= len(blocks):
            together = max(rows, columns) <= 0
        elif structure.title in (a, b):
            together = False
        elif columns < 0:
            together = _stacked(blocks[a], blocks[b], rows)
        else:
            small, large = sorted((blocks[a], blocks[b]), key=lambda each: each.area.size)
            together = rows < 0 and (columns == 0 or _remarks_on(small, large, columns))
        if together:
            pairs.append((*upper, *lower))
    return np.array(pairs, np.int64).reshape(-1, 8)


def _stacked(upper: Component, lower: Component, gap: int) -> bool:
    """A caption, a footnote, the next paragraph, or boxes to fill in."""
    leads = upper.form == "text" and (lower.form == "text" or upper.area.left == lower.area.left)
    return gap <= (2 if leads else 1 if {upper.form, lower.form} & {"text", "blank"} else 0)


def _remarks_on(remark: Component, block: Component, gap: int) -> bool:
    if remark.form == "table" or remark.area.bottom > block.area.bottom:
        return False
    if remark.form == "text" and remark.area.top >= block.area.top + block.header_rows:
        return gap <= _REMARK_GAP
    return gap <= 1 and (remark.area.columns == 1 or remark.form == "blank")


def _unlabelled(blocks: Sequence[Component]) -> Iterator[tuple[int, ...]]:
    """Bare figures, such as check sums, take their meaning from the table that they line up with."""
    tables = as_array(block.area for block in blocks if block.form == "table" and block.labelled)
    for area in (block.area for block in blocks if not block.labelled and block.form != "blank"):
        lined_up = tables[meeting(tables, area.whole_columns) | meeting(tables, area.whole_rows)]
        if len(lined_up):
            gaps = np.maximum(lined_up[:, :2] - area[2:], area[:2] - lined_up[:, 2:]).max(axis=1)
            yield (*area, *lined_up[gaps.argmin()])
