"""Which drawings may move among cells that stay, and what the ranker charges for each of their places."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from math import log
from typing import NamedTuple

from ...core.geometry import Box, collisions
from ...core.ranker import Ranker
from ...xlsx.drawings.plot_size import NeededSize
from ..constrain.drawings import has_default_size, is_meant_to_hide
from ..constrain.printed import Printed
from ..constrain.room import room_for_edits
from ..measure.defects import GRAZE, covers_cells, covers_text_that_runs_on, is_opaque
from ..measure.screen import GUTTER, SCREEN
from .chart_sizes import sizes_in_place
from .judge import CRITERIA, SEEN, Judge, apart
from .page import Boxes, Page

# These are what it costs to move a drawing, by who put it there, in the ranker's points.
_BY_A_SCRIPT, _BY_HAND, _WITH_CARE = 0.06, 0.3, 20.0
_ON_REQUEST = 0.4  # With --rearrange, moving a chart that was merely put somewhere costs this share.
_AT_ALL, _FAR = 0.4, 900  # Any change costs this share of a charge, and a move of these pixels the rest.
_RESIZED = 1.3  # Making a side nearly three times as long, or as short, costs this share.
_CAREFUL = 0.2  # Resizing a drawing, or putting it in a list's way, costs at least this share.
_CLEAR_GAIN = 0.12  # No drawing moves for less.
_PARTED = 0.4  # A chart is no longer on the side of its table, or of a neighbour, that its author chose.
_NEXT_TO, _MOST_NEIGHBOURS = 120, 3  # pixels from being lined up, and a count

# These obstructions are in the ranker's points too.
_ON_A_NOTE = 2.5  # It hides the end of a text that runs on.
_IN_THE_WAY = 1.6  # It stands where a list or a pivot table may grow, or in the rows that a filter hides.
_IN_A_TABLE = 1.0  # It has come to lie in an empty part of a block.
_LARGER_PRINT_AREA = 0.5
_CRAMPED = 0.9  # It has a program's default size, which is too small for its labels.
_TOUCHING = 0.1
_INSET, _FEW_VALUES = 0.6, 0.15  # shares of a chart's area: within a block, and over values
_DEEPER = 1.2  # A drawing that shares this many times its old area with a block has gone further in.
_NEARLY = 0.9  # Fitting may take this much of a chart's least size back.
_RIGHT = 2  # a place in a `Box`
_CLEARANCE = 2  # pixels


class Free(NamedTuple):
    """A drawing that may move. One that may not be resized has a single size."""

    size: NeededSize
    charge: float


class Freedom:
    """`only_mends` leaves every drawing alone that hides nothing."""

    def __init__(self, page: Page, only_mends: bool = False) -> None:
        self.page, self._judge, job = page, Judge(page), page.job
        self.printed = Printed(page.print_areas, page.measured, page.drawings)
        readings = (page.structure,) if page.is_rearranged else (job.structure, job.first_reading)
        rooms = {room for each in readings for room in room_for_edits(page.measured.sheet, each)}
        self._rooms = [page.grid.box(room.for_drawings) for room in rooms if room.bars_drawings]
        self._among_cells, self._sizes = cache(self._costs_among_cells), cache(self._sizes_of)
        self._opaque = [n for n in page.clusters if self._opaque_boxes(n, page.boxes[n])]
        movable = [n for n in self._opaque if not is_meant_to_hide(job, page.clusters[n])]
        self.hiding = {n for n in movable if self._hides_cells(n, page.boxes[n])}
        self.hiding |= {n for pair in self._overlaps(page.boxes) for n in pair if n in movable}
        charges = {n: self._charge_for(n, only_mends) for n in movable}
        self.free = {n: Free(self._sizes(n), charge) for n, charge in charges.items() if charge is not None}
        self._neighbours = list(self._wanted_sides())
        self.ranker = Ranker(CRITERIA, self._measure)

    def placing(self, boxes: Boxes) -> dict[int, Box]:
        """Returns the box of each drawing that has moved, by its place among the sheet's drawings."""
        moved = (n for n in self.free if n in boxes and boxes[n] != self.page.boxes[n])
        return {member: box for n in moved for member, box in self._members(n, boxes[n]).items()}

    def _charge_for(self, number: int, only_mends: bool) -> float | None:
        """Returns None for a drawing that stays where it is."""
        job, placed = self.page.job, self.page.clusters[number]
        is_loose = "chart" in placed.cluster.kinds and not only_mends
        is_meant = job.kind.sign or placed.blocks or self._is_inset(number)
        if is_loose and self._is_scripted(number):
            # A script lays out all of its charts blindly, so one that hides something tells on the rest.
            if any(map(self._is_scripted, self.hiding)) or not (job.kind.sign or self._is_settled(number)):
                return _BY_A_SCRIPT
        elif is_loose and not is_meant and (self.hiding or not self._is_settled(number)):
            return _BY_HAND * (_ON_REQUEST if job.settings.mode == "rearrange" else 1)
        return _WITH_CARE if number in self.hiding and not placed.belongs_to_its_cells else None

    def _is_scripted(self, number: int) -> bool:
        placed = self.page.clusters[number]
        drawing = self.page.job.sheet.drawings[placed.cluster.members[0]]
        is_untouched = has_default_size(placed.cluster.box) or placed.hides_cells
        return placed.cluster.is_lone_chart and is_untouched and drawing.is_placed_by_a_script

    def _is_inset(self, number: int) -> bool:
        """Someone put it in an empty part of a table, though it may graze a few values."""
        page, box = self.page, self.page.boxes[number]
        under = page.grid.area(box)
        is_in_a_block = box.covered_by(page.cells.values()) > box.area * _INSET
        return is_in_a_block and page.measured.sheet.cells.count_filled(under) < under.size * _FEW_VALUES

    def _is_settled(self, number: int) -> bool:
        """An earlier run put the chart there, or someone who took as much care over all of them."""
        box, page = self.page.boxes[number], self.page
        if _is_cramped(box, self._sizes(number)):
            return False
        part = page.job.sheet.drawings[page.clusters[number].cluster.members[0]].chart
        return self._are_all_set or (page.job.is_finished and part not in page.restyled_charts)

    @cached_property
    def _are_all_set(self) -> bool:
        boxes = [self.page.boxes[n] for n in self.page.charts]
        sizes = {(round(box.width), round(box.height)) for box in boxes}
        return len(sizes) == 1 and all(map(self._is_set, self.page.charts))

    def _is_set(self, number: int) -> bool:
        """It starts exactly in line with a neighbour, a gutter away from it."""
        page, box = self.page, self.page.boxes[number]
        table = page.boxes.get(page.owners.get(number, -1))
        if table and box.top > table.bottom > table.top + SEEN:
            return False  # It is lost under a long list.
        rows = [table.shifted(0, page.drops.get(number, 0))] if table else []
        return any(
            (abs(box.top - each.top) < 1 or abs(box.left - each.left) < 1)
            and GUTTER / 2 < box.gap(each) < GUTTER * 4
            for each in (*page.boxes.values(), *rows)
        )

    def _sizes_of(self, number: int) -> NeededSize:
        cluster, job = self.page.clusters[number].cluster, self.page.job
        drawing = job.sheet.drawings[cluster.members[0]] if cluster.is_lone_chart else None
        return sizes_in_place(drawing, cluster.box, self.page.boxes[number], job.book)

    def _measure(self, boxes: Boxes) -> dict[str, float] | None:
        grows = self.printed.must_grow(self.placing(boxes))
        if grows is None or (grows and not self.hiding):  # A print area is not changed for looks alone.
            return None
        present = [n for n in self.free if n in boxes]
        costs = [self._among_cells(n, boxes[n]) for n in present]
        overlaps = sum(a in self.free or b in self.free for a, b in self._overlaps(boxes))
        touching = sum(1 for _ in collisions([boxes[n].grown(GRAZE) for n in present]))
        obstruction = sum(cost for _, cost in costs) / max(len(self.free), 1) ** 0.5
        return self._judge.costs(boxes) | {
            "collisions": -sum(hides for hides, _ in costs) - overlaps,
            "obstruction": -obstruction - _LARGER_PRINT_AREA * grows - _TOUCHING * min(touching, 1),
            "moves": -self._charges(boxes),
        }

    def _charges(self, boxes: Boxes) -> float:
        moved = [n for n in self.free if n in boxes and boxes[n] != self.page.boxes[n]]
        kept = (
            _side(boxes[n], boxes[b]) == side and (b not in self.free or boxes[n].gap(boxes[b]) < _NEXT_TO)
            for n, b, side in self._neighbours
            if n in boxes and b in boxes
        )
        count = max(len(self.free), 1)
        own = sum(self._charge(n, boxes[n]) for n in moved) / count
        return _CLEAR_GAIN * bool(moved) + own + _PARTED * sum(not each for each in kept) / float(count**0.25)

    def _wanted_sides(self) -> Iterator[tuple[int, int, int]]:
        """Yields each drawing with what its author put it next to, and on which side.

        A table's first chart that was merely dropped somewhere goes on the table's right, if there is room.
        """
        boxes, owners = self.page.boxes, self.page.owners
        firsts = {owners.get(n): n for n in reversed(self.page.charts)}
        for number, free in self.free.items():
            box, owner = boxes[number], owners.get(number)
            gaps = (
                (apart(box, other), n) for n, other in boxes.items() if n != number and n not in self.hiding
            )
            near = [n for gap, n in sorted(gaps)[:_MOST_NEIGHBOURS] if gap < _NEXT_TO]
            if number not in self.hiding and (near or free.charge > _BY_A_SCRIPT):
                others = [n for n in near if n < number or n not in self.free]
                for other in dict.fromkeys(others if owner is None else [owner, *others]):
                    if (side := _side(box, boxes[other])) is not None:
                        yield number, other, side
            elif owner is not None and firsts.get(owner) == number:
                room = SCREEN.width - boxes[owner].right - GUTTER
                yield from [(number, owner, _RIGHT)] * (free.size.least.width <= room)

    def _charge(self, number: int, box: Box) -> float:
        was = self.page.boxes[number]
        resized = sum(
            abs(log(max(a, 1) / max(b, 1))) for a, b in ((box.width, was.width), (box.height, was.height))
        )
        distance = box.corner_gap(was) / _FAR
        charge = self.free[number].charge
        far = min(distance, 1 + distance / 10) * (1 - _AT_ALL)
        return (
            min(charge, _BY_HAND) * _AT_ALL
            + charge * far
            + max(charge * _CAREFUL, _BY_HAND) * resized * _RESIZED
        )

    def _costs_among_cells(self, number: int, box: Box) -> tuple[bool, float]:
        """Says whether the drawing would hide cells there, and how much it would be in the way."""
        page, was, (size, charge) = self.page, self.page.boxes[number], self.free[number]
        cost = _CRAMPED * _is_cramped(box, size)
        # A drawing that its author put under a list may stay. One that lay on the list may not go there.
        was_meant = not page.clusters[number].hides_cells and charge > _BY_A_SCRIPT
        rooms = (room for room in self._rooms if not (was_meant and room.overlaps(was, GRAZE)))
        cost += max(_IN_THE_WAY, charge * _CAREFUL) * any(room.overlaps(box, GRAZE) for room in rooms)
        # A drawing may graze cells without hiding them, but one that is moved should not touch any.
        margin = 0 if box == was else GRAZE + _CLEARANCE
        blocks = [each for each in page.cells.values() if each.overlaps(box.grown(margin), GRAZE)]
        if not blocks and box != was:
            return False, cost
        cost += _IN_A_TABLE * any(each.shared_area(box) > each.shared_area(was) * _DEEPER for each in blocks)
        parts = [each.grown(margin) for each in self._opaque_boxes(number, box)]
        cost += _ON_A_NOTE * any(covers_text_that_runs_on(each, page.measured) for each in parts)
        return any(covers_cells(each, page.measured) for each in parts), cost

    def _hides_cells(self, number: int, box: Box) -> bool:
        tests, measured = (covers_cells, covers_text_that_runs_on), self.page.measured
        return any(test(each, measured) for each in self._opaque_boxes(number, box) for test in tests)

    def _overlaps(self, boxes: Boxes) -> list[tuple[int, int]]:
        """Lists the clusters that lie on one another. Only one that has moved can lie on a shape."""
        drawn = [n for n in self.page.clusters if n in boxes]
        pairs = ((drawn[a], drawn[b]) for a, b in collisions([boxes[n] for n in drawn], GRAZE))
        return [
            (a, b)
            for a, b in pairs
            if (boxes[a], boxes[b]) != (self.page.boxes[a], self.page.boxes[b])
            or any(
                p.overlaps(q, GRAZE)
                for p in self._opaque_boxes(a, boxes[a])
                for q in self._opaque_boxes(b, boxes[b])
            )
        ]

    def _opaque_boxes(self, number: int, box: Box) -> list[Box]:
        drawings = self.page.job.sheet.drawings
        return [each for member, each in self._members(number, box).items() if is_opaque(drawings[member])]

    def _members(self, number: int, box: Box) -> dict[int, Box]:
        cluster, was = self.page.clusters[number].cluster, self.page.boxes[number]
        if cluster.is_lone_chart:
            return {cluster.members[0]: box}
        return {
            n: self.page.drawings[n].shifted(box.left - was.left, box.top - was.top) for n in cluster.members
        }


def _is_cramped(box: Box, size: NeededSize) -> bool:
    return box.width < size.least.width * _NEARLY or box.height < size.least.height * _NEARLY


def _side(box: Box, other: Box) -> int | None:
    """Returns the one side of the other that the box faces, if any, as its place in a `Box`."""
    gaps = other.left - box.right, other.top - box.bottom, box.left - other.right, box.top - other.bottom
    clear = [side for side, gap in enumerate(gaps) if gap > -2 * GRAZE]
    return clear[0] if len(clear) == 1 else None
