"""The stretches of a sheet whose cells hold or show something, and touch."""

from __future__ import annotations

import numpy as np

from ....core.arrays import Ints, Mask, linked
from ....core.errors import InputError
from ....xlsx import limits
from ....xlsx.address import Area
from ....xlsx.areas import Locator, as_list, bounding_ranges, cells_as_areas, coalesce, near_pairs
from ...content import Content

SPACER_ROWS = 3


def marked_patches(content: Content, declared: Locator, marked: Mask) -> Ints:
    """Rectangles that cover the marked cells and their merges, but for those in declared tables."""
    cells, merges = content.sheet.cells, content.sheet.merges
    rows, columns = cells.row[marked], cells.column[marked]
    free = declared.find(rows, columns) < 0
    rows, columns = rows[free], columns[free]
    firsts = np.flatnonzero(np.r_[True, (np.diff(rows) != 0) | (np.diff(columns) != 1)][: len(rows)])
    runs = cells_as_areas(rows[firsts], columns[firsts])
    runs[:, 3] += np.diff(firsts, append=len(rows)) - 1
    anchors = cells.find(merges[:, 0], merges[:, 1])
    used = np.r_[marked, False][anchors] & (declared.holder(merges) < 0)
    return coalesce(np.concatenate([runs, merges[used]]))


def clipped(patches: Ints, area: Area) -> Ints:
    clipped = np.hstack([np.maximum(patches[:, :2], area[:2]), np.minimum(patches[:, 2:], area[2:])])
    return clipped[(clipped[:, :2] <= clipped[:, 2:]).all(axis=1)]


def islands(areas: Ints, reach: int = 1) -> list[Area]:
    """The bounding ranges of the areas that touch. A sheet with very many is read with a wider reach."""
    while len(areas) > 1:
        below, beside = near_pairs(areas, rows=reach), near_pairs(areas, columns=reach)
        first, second = (np.concatenate(pair) for pair in zip(below, beside, strict=True))
        if len(first):
            areas, _ = bounding_ranges(areas, linked(len(areas), first, second))
        elif len(areas) > limits.COMPONENTS and reach <= SPACER_ROWS:
            reach += 1
        else:
            break
    refuse_too_many(len(areas))
    return as_list(areas)


def refuse_too_many(count: int) -> None:
    if count > limits.COMPONENTS:
        raise InputError(
            f"a sheet has more than the limit of {limits.COMPONENTS:,} separate blocks and drawings; "
            "choose the other sheets with --sheet"
        )
