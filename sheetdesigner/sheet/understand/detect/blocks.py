"""The whole of detection: islands are joined over spacers, then parted at captions and headers."""

from __future__ import annotations

import numpy as np

from ....xlsx.address import Area
from ....xlsx.areas import (
    Locator,
    as_array,
    as_list,
    fuse,
)
from ..content import Content
from .cuts import cut
from .islands import clipped, islands, marked_patches, refuse_too_many
from .joins import join_across, join_down
from .statements import join_statements

_MOST_ROUNDS = 3  # a join in one direction can make another possible in the other


def find_blocks(content: Content) -> list[Area]:
    """Disjoint areas that hold every value and every visible format, in reading order."""
    sheet = content.sheet
    declared = fuse(as_array(table.area for table in sheet.tables))
    patches = marked_patches(content, Locator(declared))
    blocks = []
    for island in join_across(content, islands(patches)):
        pieces = list(cut(content, island))
        for piece in pieces:  # without its caption, a block may fall apart
            parts = islands(clipped(patches, piece)) if len(pieces) > 1 else [piece]
            blocks += join_across(content, parts)
    for _ in range(_MOST_ROUNDS):
        count = len(blocks)
        blocks = join_statements(content, join_across(content, join_down(content, blocks)))
        if len(blocks) == count:
            break
    found = sorted(as_list(fuse(np.concatenate([as_array(blocks), declared]))))
    refuse_too_many(len(found) + len(sheet.drawings))
    return found
