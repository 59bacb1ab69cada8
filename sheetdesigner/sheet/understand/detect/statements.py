"""Gathers a sparse statement, whose labels and figures lie too far apart to touch."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....xlsx.address import Area, bounding_range
from ....xlsx.areas import as_array, as_list, fuse, meeting
from ...content import Content, is_period
from ..header.find import find_header
from .joins import looks_up, names_periods

_FEWEST_PERIODS = 3
_MOST_BLOCKS = 500  # on a sheet with more, no one header stands over them


def join_statements(content: Content, blocks: list[Area]) -> list[Area]:
    """Bare figures under a header of periods go with the labels in their rows, however far away those are."""
    if len(blocks) > _MOST_BLOCKS:
        return blocks
    headers = as_array(header for block in blocks if (header := _period_header(content, block)))
    if not len(headers):
        return blocks
    bare = [block for block in blocks if _is_bare(content, block)]
    worded = as_array(block for block in blocks if block not in bare and content.head(block))
    joined = []
    for block in bare:
        if meeting(headers, block._replace(top=1, bottom=block.top)).any():
            joined += [bounding_range([block, labels]) for labels in _labels_of(content, block, worded)]
    return as_list(fuse(as_array([*blocks, *joined])))


def _period_header(content: Content, block: Area) -> Area | None:
    for row in content.head(block)[:3]:
        if len(row.values) >= _FEWEST_PERIODS and names_periods(row):
            return block._replace(top=row.number, bottom=row.number)
    return None


def _is_bare(content: Content, block: Area) -> bool:
    """Its body has figures and no labels, and any header that it has is one of periods."""
    header = find_header(content, block).rows
    body = content.head(block)[len(header) :]
    is_figures = sum(len(row.words) for row in body) * 10 < sum(len(row.figures) for row in body)
    has_labels = any(row.figures[1:] and (row.first in row.words or is_period(row.first)) for row in body)
    return is_figures and not has_labels and (not header or any(map(names_periods, header)))


def _labels_of(content: Content, block: Area, worded: np.ndarray) -> Sequence[Area]:
    """The nearest block with words on its left, if that has a label for the first rows of figures."""
    beside = as_list(worded[meeting(worded, block._replace(left=1, right=block.left))])
    if not beside:
        return []
    nearest = max(beside, key=lambda area: area.right)
    if looks_up(content, block, nearest):
        return []
    rows = [row.number for row in content.head(block) if row.figures and not row.has_periods]
    labelled = {
        row.number
        for row in content.head(block._replace(left=nearest.left, right=nearest.right))
        if row.words
    }
    return [nearest] if rows and sum(number in labelled for number in rows) >= 0.6 * len(rows) else []
