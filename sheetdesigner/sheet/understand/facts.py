"""What is known about a sheet's values, and so binds the reading.

The facts are, from the strongest: corrections, the tables that the file declares, and the named cell styles
that an earlier run wrote.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ...core.arrays import Ints, Mask
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array, inside, meeting
from ...xlsx.worksheet.tables import Table
from ..corrections import Corrections
from ..roles import role_of
from .features.lexicon import ROLES
from .sample import Sample

BlockKind: TypeAlias = Literal["table", "form", "key_figures", "title", "caption", "text", "leave", "blank"]
HEADER, TOTAL, SECTION, TITLE, CAPTION, TEXT, FORM, DATA = range(len(ROLES) + 1)
UNKNOWN = -1

_BLOCKS: tuple[BlockKind, ...] = ("leave", "table", "key_figures", "form", "title", "caption", "text")
# Where corrections overlap, the later role holds.
_ROLES = {
    "data": DATA,
    "form": FORM,
    "key_figures": FORM,
    "text": TEXT,
    "caption": CAPTION,
    "title": TITLE,
    "section": SECTION,
    "total": TOTAL,
    "header": HEADER,
}
_OF_STYLES = {
    None: UNKNOWN,
    "header": HEADER,
    "total": TOTAL,
    "subtotal": TOTAL,
    "section": SECTION,
    "title": TITLE,
    "caption": CAPTION,
    "note": TEXT,
    "key figure": FORM,
    "key label": FORM,
    "data": DATA,
    "input": DATA,
}


class KnownBlock(NamedTuple):
    area: Area
    kind: BlockKind
    header_rows: int | None = None  # None leaves that to its rows.


class Facts:
    """The arrays have an entry for each value of the sample."""

    def __init__(self, sample: Sample, tables: Sequence[Table], corrections: Corrections) -> None:
        self._sample, self.corrections = sample, corrections
        self.blocks: list[KnownBlock] = []  # Each is exactly one block of the reading.
        self.block = np.full(len(sample), UNKNOWN)  # A place in `blocks`.
        self.extents = sample.areas.copy()  # No cut passes through the area that goes with a value.
        self.corrected = np.full(len(sample), UNKNOWN)  # The role that a correction gives it.
        self.styled: Ints = np.array([_OF_STYLES[role_of(each)] for each in sample.styles])[sample.style]

        known = replace(
            corrections, table=[side for area in corrections.table for side in _sides(area, corrections)]
        )
        self._add_blocks([KnownBlock(area, kind) for kind in _BLOCKS for area in getattr(known, kind)])
        self._add_blocks([block for table in tables for block in self._blocks_of(table)])
        for name, role in _ROLES.items():
            if areas := getattr(corrections, name):
                self.corrected[self._find(as_array(areas)) >= 0] = role
        for areas in (corrections.header, corrections.total, corrections.section):
            self._keep_whole(as_array(areas), self.block == UNKNOWN)

    def _find(self, areas: Ints) -> Ints:
        return Locator(areas).find(self._sample.areas[:, 0], self._sample.areas[:, 1])

    def _blocks_of(self, table: Table) -> Iterator[KnownBlock]:
        """A pivot table's filters are a form, which stands a blank row above its header."""
        area = table.area
        if table.kind != "pivot" or not table.figures:
            yield KnownBlock(area, "table", None if table.kind == "pivot" else table.header_rows)
            return
        rows = self._sample.areas[inside(self._sample.areas, area._replace(bottom=table.figures.top - 1)), 0]
        if len(gaps := np.flatnonzero(np.diff(rows) > 1)):
            yield KnownBlock(area._replace(bottom=int(rows[gaps[0]])), "form", 0)
            area = area._replace(top=int(rows[gaps[0]]) + 2)
        yield KnownBlock(area, "table", table.figures.top - area.top)

    def _add_blocks(self, blocks: Sequence[KnownBlock]) -> None:
        """A block is left out if it meets an earlier one."""
        first, taken = len(self.blocks), as_array(each.area for each in self.blocks)
        for block in blocks:
            if not meeting(taken, block.area).any():
                taken = np.vstack([taken, block.area])
                self.blocks.append(block)
        if len(new := taken[first:]):
            found = self._find(new)
            self.block[found >= 0] = first + found[found >= 0]
            self._keep_whole(new, found >= 0)

    def _keep_whole(self, areas: Ints, among: Mask) -> None:
        if len(areas):
            found = self._find(areas)
            held = (found >= 0) & among
            own, wider = self.extents[held], areas[found[held]]
            self.extents[held] = np.hstack([np.minimum(own, wider)[:, :2], np.maximum(own, wider)[:, 2:]])


def _sides(table: Area, corrections: Corrections) -> list[Area]:
    """A row has one role. So a table is read as two where its halves have totals or sections of their own."""
    rows = [each for each in (*corrections.total, *corrections.section) if table.holds(each)]
    ends = {each.right for each in rows if each.left == table.left}
    starts = {each.left - 1 for each in rows if each.right == table.right}
    if not (both := ends & starts):
        return [table]
    return [table._replace(right=min(both)), table._replace(left=min(both) + 1)]
