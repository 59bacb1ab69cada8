"""The whole of detection: islands are joined over spacers, then parted at captions and headers."""

from __future__ import annotations

import numpy as np

from ....core.arrays import Mask
from ....xlsx.address import Area
from ....xlsx.areas import (
    Locator,
    as_array,
    as_list,
    fuse,
)
from ....xlsx.styles.model import WHITE, Style
from ...content import Content
from .cuts import cut
from .islands import clipped, islands, marked_patches, refuse_too_many
from .joins import join_across, join_down
from .margins import join_margins
from .statements import join_statements

_MOST_ROUNDS = 5  # a join in one direction can make another possible in the other


def find_blocks(content: Content) -> list[Area]:
    """Disjoint areas that hold every value and every visible format, in reading order.

    Rules and fills that run on across a table's own gaps say nothing more about it, and may touch a
    neighbour. So empty cells count only if some lie outside the blocks that the values make.
    """
    cells = content.sheet.cells
    painted = np.array([_draws(style) for style in content.styles])[cells.style] & ~cells.filled
    blocks = _blocks_of(content, cells.filled)
    if (Locator(as_array(blocks)).find(cells.row[painted], cells.column[painted]) < 0).any():
        blocks = _blocks_of(content, cells.filled | painted)
    refuse_too_many(len(blocks) + len(content.sheet.drawings))
    return blocks


def _draws(style: Style) -> bool:
    """White lines draw nothing. People use them to rub out the gridlines."""
    return style.is_coloured or any(edge and edge.colour != WHITE for edge in style.borders)


def _blocks_of(content: Content, marked: Mask) -> list[Area]:
    declared = fuse(as_array(table.area for table in content.sheet.tables))
    patches = marked_patches(content, Locator(declared), marked)
    blocks = []
    for island in join_across(content, islands(patches)):
        pieces = list(cut(content, island))
        for piece in pieces:  # without its caption, a block may fall apart
            parts = islands(clipped(patches, piece)) if len(pieces) > 1 else [piece]
            blocks += join_across(content, parts)
    for _ in range(_MOST_ROUNDS):
        count = len(blocks)
        blocks = join_statements(content, join_across(content, join_down(content, blocks)))
        blocks = join_margins(content, blocks)
        if len(blocks) == count:
            break
    return sorted(as_list(fuse(np.concatenate([as_array(blocks), declared]))))
