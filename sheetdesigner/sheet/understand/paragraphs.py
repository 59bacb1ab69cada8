"""Joins lines of text that are read together: a paragraph, or a heading with the lines under it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...xlsx.address import bounding_range
from ...xlsx.areas import as_array, meeting
from .blocks import Block
from .sample import Sample

_MOST_UNDER_A_HEADING = 3  # rows; more are a text of their own
_INDENT = 1  # columns by which the lines of a paragraph may start apart


def joined_lines(blocks: list[Block], sample: Sample) -> list[Block]:
    """Returns the blocks in reading order. A caption that its author made bold heads what follows it."""
    blocks = sorted(blocks, key=lambda each: each.area)
    is_bold = np.array([style.font.bold for style in sample.styles])[sample.style]
    bold = set(map(tuple, sample.areas[is_bold, :2].tolist()))
    blocks = _joined(blocks, lambda upper, lower: upper.kind == lower.kind == "text")
    return _joined(
        blocks,
        lambda upper, lower: (
            upper.kind != "text"
            and (lower.kind == "text" or (lower.kind == "caption" and lower.area[:2] not in bold))
            and upper.area.left == lower.area.left
            and lower.area.bottom - upper.area.top <= _MOST_UNDER_A_HEADING
        ),
    )


def _joined(blocks: list[Block], go_together: Callable[[Block, Block], bool]) -> list[Block]:
    """Adds each text to the one that ends right above it, unless together they would cover another block."""
    areas, kept = as_array(each.area for each in blocks), dict(enumerate(blocks))
    ending_at: dict[tuple[int, int], int] = {}
    for number, block in enumerate(blocks):
        if not block.is_text or block.is_known:
            continue
        top, left, bottom, _ = block.area
        above = (ending_at.get((top - 1, left + step)) for step in (0, -_INDENT, _INDENT))
        other = next((each for each in above if each is not None), None)
        if other is not None and go_together(kept[other], block):
            both = bounding_range([kept[other].area, block.area])
            if both[1::2] == block.area[1::2] == kept[other].area[1::2] or meeting(areas, both).sum() == 2:
                kept[other], areas[other], areas[number] = replace(kept[other], area=both), both, 0
                del kept[number]
                number = other
        ending_at[bottom, left] = number
    return sorted(kept.values(), key=lambda each: each.area)
