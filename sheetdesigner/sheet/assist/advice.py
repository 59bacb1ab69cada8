"""Turns a layout's low scores into advice that names the pieces at fault and says by how much."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, islice, product

from ...core.geometry import Box, bounds, collisions
from ...core.ranker import Ranked
from ...xlsx.address import column_letters
from ..arrange.judge import GLANCE, PAPER_CRITERIA, READER_CRITERIA, THRESHOLD, Judge
from ..arrange.reading_order import ReadingOrder, authors_order
from ..arrange.scene import Scene
from ..arrange.tracks import Layout
from ..measure.screen import GUTTER, SCREEN

_MOST_REMARKS = 5
_FAR = 10 * GUTTER  # pixels between a piece and what it reads
_SLIP = 100  # pixels; a piece that could rise by less is out of line, and leaves no hole
_STRETCH = 60  # pixels that a neighbour adds to a table's column before it shows
_TOP, _LEFT = 0, 1  # their places in an Area

_Remarks = Iterator[tuple[int, str]]  # the piece that should move, and why


def advice_on(scene: Scene, names: Mapping[int, str], ranked: Ranked[Layout], threshold: float) -> list[str]:
    """Each piece gets one remark at most, on its gravest fault, so that no two pull it different ways."""
    limits = {c.name: threshold if c.threshold == THRESHOLD else c.threshold for c in PAPER_CRITERIA}
    limits |= {c.name: c.threshold for c in READER_CRITERIA}
    low = {name for name, limit in limits.items() if ranked.scores[name] < limit}
    faults = _Faults(scene, names, ranked.candidate)
    gravest_first: list[tuple[set[str], Callable[[], _Remarks]]] = [
        ({"collisions"}, faults.overlaps),
        ({"meaning"}, faults.out_of_order),
        ({"width"}, faults.too_wide),
        ({"order"}, faults.main_table_aside),
        ({"nearness"}, faults.far_from_source),
        ({"sharing"}, faults.stretched_columns),
        ({"depth"}, faults.too_deep),
        ({"holes", "fullness", "balance"}, faults.holes),
        ({"alignment", "type_alignment", "relation_alignment"}, faults.out_of_line),
    ]
    remarks: dict[int, str] = {}
    for criteria, find in gravest_first:
        for piece, remark in find() if criteria & low else ():
            if not scene.pieces[piece].unit.pinned:
                remarks.setdefault(piece, remark)
    return list(islice(remarks.values(), _MOST_REMARKS))


class _Faults:
    def __init__(self, scene: Scene, names: Mapping[int, str], layout: Layout) -> None:
        self.scene, self.names, self.layout = scene, names, layout
        self.boxes = {number: layout.box(scene, number) for number in names}
        self.areas = {number: layout.spots[number].area for number in names}
        self.whole = bounds(self.boxes.values())
        self.main_table = max(scene.tables, key=lambda n: sum(scene.pieces[n].counts), default=None)
        self._offered: dict[int, int] = {}  # the piece to which the place beside another was offered

    def overlaps(self) -> _Remarks:
        numbers = list(self.boxes)
        for pair in collisions(list(self.boxes.values()), 1):
            stays, moves = sorted((numbers[each] for each in pair), key=self._ease_of_moving)
            yield moves, f"{self._at(moves)} lies on {self._at(stays)}. Move it clear."

    def out_of_order(self) -> _Remarks:
        for first, later in ReadingOrder(self.scene).out_of_order(self.layout):
            yield first, f"{self._at(first)} should be read before {self._at(later)}. Put it above."
        for note, table in product(self.scene.notes, self.scene.movable):
            if self.scene.pieces[table].is_table and self.areas[note].whole_rows.meets(self.areas[table]):
                yield (
                    note,
                    f"{self._at(note)} reads as a remark on {self._at(table)}. Give it rows of its own.",
                )

    def too_wide(self) -> _Remarks:
        for number, box in self.boxes.items():
            if box.right > SCREEN.width and box.left > 0 and number != self.scene.title:
                beyond = f"ends {box.right:.0f} px across, past a screen's {SCREEN.width}"
                yield number, f"{self._at(number)} {beyond}. Put it further left, on a lower row if need be."

    def main_table_aside(self) -> _Remarks:
        number = self.main_table
        if number is not None and self.boxes[number].left > self.whole.left + 2 * GUTTER:
            yield number, f"{self._at(number)} is the largest table. Start it at the left edge."

    def far_from_source(self) -> _Remarks:
        """A piece that reads several others need only be near one of them."""
        for reader, box in self.boxes.items():
            gaps = [(box.gap(self.boxes[a]), a) for a, b in self.scene.related if b == reader]
            gap, source = min(gaps, default=(0, reader))
            if gap > _FAR and reader != self.main_table:
                apart = f"is {gap:.0f} px from {self._at(source)}, which it reads"
                yield reader, f"{self._at(reader)} {apart}. Put it next to that."

    def stretched_columns(self) -> _Remarks:
        needs = {
            number: dict(enumerate(self.scene.pieces[number].widths, area.left))
            for number, area in self.areas.items()
        }
        for table, other in product(needs, repeat=2):
            for column, own in needs[table].items() if self.scene.pieces[table].is_table else ():
                if (wider := needs[other].get(column, 0)) > own + _STRETCH:
                    effect = f"widens column {column_letters(column)} of {self.names[table]} from {own:.0f}"
                    yield other, f"{self._at(other)} {effect} to {wider:.0f} px. Give it other columns."

    def too_deep(self) -> _Remarks:
        glanced = set(Judge(self.scene.page).glanced)
        for number in (n for n in self.scene.movable if glanced & {*self.scene.pieces[n].unit.components}):
            top = self.boxes[number].top
            if top > GLANCE and (place := self._free_place(number, SCREEN.width, GLANCE)):
                yield number, f"{self._at(number)} starts {top:.0f} px down. It would fit {place}."

    def holes(self) -> _Remarks:
        """Empty space is a hole only if a lower piece would fit in it, and is not lined up on purpose."""
        for number in self.scene.movable:
            if number in (self.main_table, *self.scene.notes) or self._is_lined_up(number):
                continue
            above = self.boxes[number].top - _SLIP
            if place := self._free_place(number, min(self.whole.right, SCREEN.width), above):
                yield number, f"{self._at(number)} would fill the hole {place}."

    def out_of_line(self) -> _Remarks:
        for a, b in combinations(sorted(self.scene.movable, key=self.areas.__getitem__), 2):
            first, second = self.areas[a], self.areas[b]
            if first.meets(second.whole_rows) and not self._shares_an_edge(b, _TOP):
                yield b, f"{self._at(b)} is out of line with {self.names[a]}. Start it in row {first.top}."
            elif first.meets(second.whole_columns) and not self._shares_an_edge(b, _LEFT):
                column = column_letters(first.left)
                yield b, f"{self._at(b)} is out of line with {self.names[a]}. Start it in column {column}."

    def _at(self, number: int) -> str:
        return f"{self.names[number]} ({self.areas[number]})"

    def _ease_of_moving(self, number: int) -> tuple[bool, bool]:
        return not self.scene.pieces[number].unit.pinned, self.scene.pieces[number].floats

    def _shares_an_edge(self, number: int, side: int) -> bool:
        return any(area[side] == self.areas[number][side] for n, area in self.areas.items() if n != number)

    def _is_lined_up(self, number: int) -> bool:
        """It starts in the row or the column of a piece that it reads, or that its author put above it."""
        pairs = [*self.scene.related, *authors_order(self.scene)]
        own, partners = self.areas[number], (self.areas[a] for a, b in pairs if b == number)
        return any(each.left == own.left or each.top == own.top for each in partners)

    def _free_place(self, number: int, right: float, above: float) -> str | None:
        """Names the first place beside another piece where this one fits, within those pixels."""
        pieces, own = self.scene.pieces, self.boxes[number]
        others = {n: box for n, box in self.boxes.items() if n != number}
        for host, box in sorted(others.items(), key=lambda each: each[1].top):
            if host == self.scene.title or pieces[host].keeps_its_rows or pieces[number].keeps_its_rows:
                continue
            place = Box.sized(box.right + GUTTER, box.top, pieces[number].width, own.height)
            is_free = all(place.gap(other) > 0 for other in others.values())
            fits = is_free and place.right <= right and place.top < above
            if fits and self._offered.setdefault(host, number) == number:
                return f"to the right of {self._at(host)}"
        return None
