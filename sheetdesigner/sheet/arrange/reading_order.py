"""Counts the ways in which a layout would mislead a reader about what comes first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from ...xlsx.address import Area
from .scene import Scene
from .tracks import Layout

_CARRIES_ON = 6  # rows; a block that starts this near under a table may be taken for more of it
_ABREAST = 12  # rows; a block that starts this little below the top of its neighbour is seen with it
_SLIP, _A_CHART_BETWEEN = 2, 22  # columns by which stacked blocks may miss an edge, and rows between them
_MOST_FOLLOWERS = 24  # A table is compared with this many after it, so that a crowded sheet stays quick.
_NOTE_BESIDE = 0.25  # of a fault
_NUMBERED = re.compile(r"([^\W\d]+[ .]*|\(?)(\d{1,2})(?:[.):]|$| [-–])")  # as in "Exercise 2" and "2. Costs"


class ReadingOrder:
    def __init__(self, scene: Scene) -> None:
        self._movable = scene.movable
        self._leads = leading_pairs(scene)
        readers = {reader for _, reader in scene.related}
        # Key figures that sum up no table of the sheet are its headlines, and stand above everything.
        self._headlines = {
            n for n in scene.leaders if n not in readers and "inputs" not in scene.purposes_in(n)
        }
        self._follows = authors_order(scene)
        self._notes_and_tables = [
            (a, b)
            for a in scene.notes
            for b in scene.movable
            if scene.pieces[b].is_table and b != scene.anchor
        ]
        self._lookalikes = _lookalikes(scene)
        self.lookup_lists = _lookup_lists(scene)
        # The title is placed first by itself, unless it is tied to a table.
        titled = [n for n in scene.movable if scene.structure.title in scene.pieces[n].unit.components]
        self._titled = titled if scene.anchor is None else []

    def out_of_order(self, layout: Layout) -> Iterator[tuple[int, int]]:
        """Yields each piece that should be read before another but is not, with that other."""
        spots = layout.spots
        for a, b in self._leads:
            abreast = -1 if a in self._headlines else _ABREAST
            if spots[a].area.top > min(spots[b].area.bottom, spots[b].area.top + abreast):
                yield a, b
        yield from ((a, b) for a, b in self._follows if _is_read_before(spots[b].area, spots[a].area))

    def faults(self, layout: Layout) -> float:
        spots, count = layout.spots, sum(1.0 for _ in self.out_of_order(layout))
        # A loose note beside a table would be read as a remark on one of its rows.
        count += _NOTE_BESIDE * sum(
            spots[a].area.whole_rows.meets(spots[b].area) for a, b in self._notes_and_tables
        )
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
    bare = sorted(set(solid) - set(headed))
    return [(a, b) for a in headed for b in bare if len(pieces[a].widths) == len(pieces[b].widths)]


def _carries_on(upper: Area, lower: Area) -> bool:
    return upper.left == lower.left and 0 < lower.top - upper.bottom <= _CARRIES_ON


def leading_pairs(scene: Scene) -> list[tuple[int, int]]:
    """Key figures come before the tables that they sum up. Typed ones, and inputs, come before all."""
    follows = set(authors_order(scene))
    return [
        (leader, table)
        for leader in scene.leaders
        for table in scene.tables
        if (table, leader) in scene.related
        or not any(reader == leader for _, reader in scene.related)
        or "inputs" in scene.purposes_in(leader)
        if (table, leader) not in follows
    ]


def authors_order(scene: Scene) -> list[tuple[int, int]]:
    """Pairs the blocks whose order is no accident: those that are numbered, stacked, or side by side."""
    frames = {n: scene.pieces[n].unit.frame for n in scene.movable}
    blocks = [n for n in scene.movable if not scene.pieces[n].floats]
    if len({frame.left for frame in frames.values()}) == 1:  # All stands in one column, the charts too.
        drawings = [n for n in scene.movable if n not in blocks]
        closing = [(n, blocks[-1]) for n in drawings if blocks and scene.movable[-1] == blocks[-1]]
        return [*pairwise(scene.movable[:1] + drawings[:1]), *pairwise(blocks), *pairwise(drawings), *closing]
    series: dict[str, list[tuple[int, int]]] = {}
    for number in blocks:
        cells = scene.page.job.sheet.cells
        first = cells.within(frames[number]._replace(bottom=frames[number].top))
        text = next(filter(None, cells.texts(first).tolist()), "")
        if found := _NUMBERED.match(text.strip()):
            series.setdefault(found[1].casefold(), []).append((int(found[2]), number))
    pairs = [(a, b) for each in series.values() for (m, a), (n, b) in pairwise(sorted(each)) if m < n]
    tables = [n for n in blocks if scene.pieces[n].is_table]
    in_line = [
        (a, b)
        for place, a in enumerate(tables, 1)
        for b in tables[place : place + _MOST_FOLLOWERS]
        if _follows_on(frames[a], frames[b], scene.charge.is_scattered)
        # On a scratch sheet, key figures were jotted wherever there was room.
        and not (scene.charge.is_scattered and b in scene.leaders)
    ]
    numbered = {n for pair in pairs for n in pair}
    return pairs + [(a, b) for a, b in in_line if not {a, b} <= numbered]


def _follows_on(first: Area, second: Area, is_scattered: bool) -> bool:
    """On a scattered sheet only a block that was put in line with another is known to follow it."""
    if is_scattered:
        is_under = (
            abs(first.left - second.left) <= _SLIP and 0 < second.top - first.bottom <= _A_CHART_BETWEEN
        )
        return is_under or (first.top == second.top and second.left - first.right <= 2 * _SLIP)
    return first.top == second.top or (first.bottom < second.top and first.whole_columns.meets(second))


def _lookup_lists(scene: Scene) -> set[int]:
    """A lookup list reads nothing, and is read by another table or by inputs, but by no chart."""
    readers = {reader for _, reader in scene.related}
    feeding = {a for a, b in scene.related if b in scene.tables or "inputs" in scene.purposes_in(b)}
    charted = {a for a, b in scene.related if scene.pieces[b].floats}
    largest = max(scene.tables, key=lambda n: sum(scene.pieces[n].counts), default=None)
    data = {largest} if len(scene.tables) > 1 else set()  # a smaller table that reads it is its summary
    return set(scene.tables) & feeding - readers - charted - data
