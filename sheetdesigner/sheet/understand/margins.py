"""Finds a block for every cell that shows something and is in none yet, so that a move leaves none behind.

These are painted or ruled empty cells, and the few values at a long table's edge that were not sampled.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Ints, linked
from ...xlsx import limits
from ...xlsx.address import bounding_range
from ...xlsx.areas import (
    Locator,
    as_array,
    as_list,
    bounding_ranges,
    cells_as_areas,
    coalesce,
    meeting,
    near_pairs,
)
from ..content import Content
from .blocks import Block
from .limits import refuse_too_many
from .sample import draws

_MOST_BLANKS = 100  # With more, painted cells that lie a few apart are gathered too.
_MOST_ABOVE = 2  # painted rows over a block; more are a panel of their own
_WIDEST_REACH = 4


def with_margins(content: Content, blocks: list[Block]) -> list[Block]:
    """Blocks take in the loose cells that they touch, if they then meet no other. The rest are blank."""
    cells = content.sheet.cells
    shows = np.array([draws(style) for style in content.styles]).take(cells.style) | cells.filled
    rows, columns = cells.row[shows], cells.column[shows]
    for gather in (lambda patches: _islands(patches, 1)[0], lambda patches: patches, None):
        is_loose = Locator(as_array(each.area for each in blocks)).find(rows, columns) < 0
        if not is_loose.any():
            break
        rows, columns = rows[is_loose], columns[is_loose]
        patches = _patches(rows, columns)
        refuse_too_many(len(blocks))
        blocks = _grown(blocks, gather(patches)) if gather else blocks + _blanks(content, blocks, patches)
    refuse_too_many(len(blocks) + len(content.sheet.drawings))
    return sorted(blocks, key=lambda each: each.area)


def _patches(rows: Ints, columns: Ints) -> Ints:
    """Returns rectangles that cover exactly these cells, which are in reading order."""
    firsts = np.flatnonzero(np.r_[True, (np.diff(rows) != 0) | (np.diff(columns) != 1)])
    runs = cells_as_areas(rows[firsts], columns[firsts])
    runs[:, 3] += np.diff(firsts, append=len(rows)) - 1
    return coalesce(runs)


def _islands(patches: Ints, reach: int) -> tuple[Ints, Ints]:
    """Returns the range around each group of patches that lie within reach, and each patch's group."""
    pairs = np.hstack([near_pairs(patches, rows=reach), near_pairs(patches, columns=reach)])
    return bounding_ranges(patches, linked(len(patches), *pairs))


def _grown(blocks: list[Block], margins: Ints) -> list[Block]:
    """A table takes a margin before a text does, and one that it ends with before one that lies above it."""
    blocks, areas = list(blocks), as_array(each.area for each in blocks)
    for margin in sorted(as_list(margins[: limits.COMPONENTS])):
        touched = np.flatnonzero(
            meeting(areas, margin.grown(1, 0)) | meeting(areas, margin.grown(0, 1))
        ).tolist()
        for number in sorted(touched, key=lambda n: (blocks[n].area.top > margin.bottom, blocks[n].is_text)):
            block = blocks[number]
            area = bounding_range([block.area, margin])
            if (
                not block.is_known
                and block.area.top - area.top <= _MOST_ABOVE
                and meeting(areas, area).sum() == 1
            ):
                added = block.area.top - area.top if block.header_rows else 0
                blocks[number], areas[number] = (
                    replace(block, area=area, header_rows=block.header_rows + added),
                    area,
                )
                break
    return blocks


def _blanks(content: Content, blocks: list[Block], patches: Ints) -> list[Block]:
    """Patches that touch are one block, unless its range would meet another."""
    taken = as_array(each.area for each in blocks)
    for reach in range(1, _WIDEST_REACH + 1):
        islands, island = _islands(patches, reach)
        pairs = np.concatenate(near_pairs(np.vstack([islands, taken])))
        is_free = np.bincount(pairs, minlength=len(islands))[: len(islands)] == 0
        patches = np.vstack([islands[is_free], patches[~is_free[island]]])
        if len(patches) <= _MOST_BLANKS:
            break
    refuse_too_many(len(patches))
    return [Block(area, "text" if content.head(area) else "blank") for area in as_list(patches)]
