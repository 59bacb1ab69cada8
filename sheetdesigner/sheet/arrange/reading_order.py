"""Counts the ways in which a layout would mislead a reader about what comes first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from ...xlsx.address import Area
from .scene import Scene
from .tracks import Layout

_CARRIES_ON = 6  # rows; a block that starts this near under a table may be taken for more of it
_ABREAST = 12  # rows; a block that starts this little below the top of its neighbour is seen with it


class ReadingOrder:
    def __init__(self, scene: Scene) -> None:
        self._movable = scene.movable
        self._leads = leading_pairs(scene)
        self._follows = _authors_order(scene)
        self._notes_and_tables = [
            (a, b) for a in scene.notes for b in scene.movable if scene.pieces[b].is_table
        ]
        self._lookalikes = _lookalikes(scene)
        self.lookup_lists = _lookup_lists(scene)
        # The title is placed first by itself, unless it is tied to a table.
        self._titled = [n for n in scene.movable if scene.structure.title in scene.pieces[n].unit.components]

    def out_of_order(self, layout: Layout) -> Iterator[tuple[int, int]]:
        """Yields each piece that should be read before another but is not, with that other."""
        spots = layout.spots
        for a, b in self._leads:
            if spots[a].area.top > min(spots[b].area.bottom, spots[b].area.top + _ABREAST):
                yield a, b
        yield from ((a, b) for a, b in self._follows if _is_read_before(spots[b].area, spots[a].area))

    def faults(self, layout: Layout) -> int:
        spots, count = layout.spots, sum(1 for _ in self.out_of_order(layout))
        # A loose note beside a table would be read as a remark on one of its rows.
        count += sum(spots[a].area.whole_rows.meets(spots[b].area) for a, b in self._notes_and_tables)
        count += sum(_carries_on(spots[a].area, spots[b].area) for a, b in self._lookalikes)
        if self.lookup_lists or self._titled:
            first = min(self._movable, key=lambda n: spots[n].area)
            count += first not in self._titled if self._titled else first in self.lookup_lists
        return count


def _is_read_before(first: Area, second: Area) -> bool:
    """Of two that stand side by side the left one is read first, and otherwise the upper one."""
    return first.left < second.left if first.meets(second.whole_rows) else first.top < second.top


def _lookalikes(scene: Scene) -> list[tuple[int, int]]:
    """Pairs each table with the blocks that have as many columns and no header, and so look like its rows."""
    pieces, components = scene.pieces, scene.structure.components
    solid = [n for n in scene.movable if pieces[n].is_table]
    headed = [n for n in solid if any(components[each].header_rows for each in pieces[n].unit.components)]
    return [
        (table, other)
        for table in headed
        for other in solid
        if other not in headed and len(pieces[table].widths) == len(pieces[other].widths)
    ]


def _carries_on(upper: Area, lower: Area) -> bool:
    return upper.left == lower.left and 0 < lower.top - upper.bottom <= _CARRIES_ON


def leading_pairs(scene: Scene) -> list[tuple[int, int]]:
    """Inputs come before every table, and key figures before the tables that they sum up."""
    return [
        (leader, table)
        for leader in scene.leaders
        for table in scene.tables
        if "inputs" in scene.purposes_in(leader) or (table, leader) in scene.related
    ]


def _authors_order(scene: Scene) -> list[tuple[int, int]]:
    """Where all stands in one column, the order is the author's. Blocks keep theirs, and so do charts."""
    pieces = scene.pieces
    if len({pieces[n].unit.frame.left for n in scene.movable}) > 1:
        return []
    blocks, drawings = ([n for n in scene.movable if pieces[n].floats == floats] for floats in (False, True))
    closing_notes = [(n, blocks[-1]) for n in drawings if blocks and scene.movable[-1] == blocks[-1]]
    return [
        *pairwise(scene.movable[:1] + drawings[:1]),
        *pairwise(blocks),
        *pairwise(drawings),
        *closing_notes,
    ]


def _lookup_lists(scene: Scene) -> set[int]:
    """A lookup list reads nothing, and is read by another table or by inputs, but by no chart."""
    readers = {reader for _, reader in scene.related}
    feeding = {a for a, b in scene.related if b in scene.tables or "inputs" in scene.purposes_in(b)}
    charted = {a for a, b in scene.related if scene.pieces[b].floats}
    largest = max(scene.tables, key=lambda n: sum(scene.pieces[n].counts), default=None)
    data = {largest} if len(scene.tables) > 1 else set()  # a smaller table that reads it is its summary
    return set(scene.tables) & feeding - readers - charted - data
