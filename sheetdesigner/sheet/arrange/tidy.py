"""Proposes the author's layout, and that layout with its drawings tidied around the cells.

There is one kind of change: some drawings are lifted, and put down again in a grid at the best of a few
corners. The ranker says which is best.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from math import ceil, inf
from statistics import median_low
from typing import NamedTuple

from ...core.geometry import Axis, Box, Size, bounds
from ...core.loop import Feedback, run_loop
from ...core.ranker import Ranked
from ...xlsx.drawings.plot_size import NeededSize
from ..measure.screen import GUTTER
from .freedom import Freedom
from .judge import apart
from .page import Boxes
from .sections import in_reading_order, in_rows

_MOST_IN_A_ROW = 3
_NEIGHBOURS = 5  # The blocks and drawings, nearest first, that a grid is set against.
_FINALISTS = 2  # The corners at which other sizes are tried.
_EDGES = 4  # The nearest edges that a grid may be sized to end at.
_GAP = 8  # pixels between a drawing and what it was just taken off
_BOXES_JUDGED = 60_000  # Bounds the effort on a crowded sheet, as layouts times their size.

_Group = tuple[int, ...]  # drawings, in reading order


class _Grid(NamedTuple):
    """Drawings of one size, in rows."""

    left: float
    top: float
    width: float
    height: float
    columns: int

    def boxes(self, group: _Group) -> dict[int, Box]:
        first = Box.sized(*self[:4])
        places = (divmod(place, self.columns) for place in range(len(group)))
        return {
            number: first.shifted(column * (self.width + GUTTER), row * (self.height + GUTTER))
            for number, (row, column) in zip(group, places, strict=True)
        }


def tidied(freedom: Freedom) -> Ranked[Boxes]:
    """Returns the best layout with the cells where they are. It is the author's unless one clearly wins."""
    return run_loop([_Tidier(freedom)], freedom.ranker, keep=1)[0]


class _Tidier:
    name = "tidy"
    rounds, patience = 2, 1

    def __init__(self, freedom: Freedom) -> None:
        self._freedom, self._page, self._free = freedom, freedom.page, freedom.free
        self._order = in_reading_order({n: self._page.boxes[n] for n in self._free})
        self._charts = [n for n in self._order if self._free[n].size.least != self._free[n].size.most]
        sizes = [self._free[n].size.best for n in self._charts] or [Size(0, 0)]
        self._usual = Size(*map(median_low, zip(*sizes, strict=True)))
        self._effort = _BOXES_JUDGED // max(len(self._page.boxes), 1)

    def propose(self) -> Iterator[Boxes]:
        """Offers the author's layout first, so that it wins a tie."""
        boxes: Boxes = self._page.boxes
        yield boxes
        if not self._free:
            return
        # The drawing in front has the best right to stay, so the one behind it is mended first.
        for number in sorted(self._freedom.hiding & self._free.keys()):
            boxes = self._improved(boxes, (number,))
        yield boxes
        for groups in takewhile(lambda _: self._effort > 0, dict.fromkeys(self._groupings())):
            boxes = {n: box for n, box in self._page.boxes.items() if n not in self._free}
            for group in groups:
                boxes = self._improved(boxes, group)
            yield boxes

    def revise(self, feedback: Feedback[Boxes]) -> Iterator[Boxes]:
        boxes = feedback.best[0].candidate
        if boxes is not self._page.boxes and self._effort > 0:
            for group in dict.fromkeys([*next(self._groupings()), *((n,) for n in self._order)]):
                boxes = self._improved(boxes, group)
            yield boxes
            yield from self._matched(boxes)

    def _matched(self, boxes: Boxes) -> Iterator[Boxes]:
        """Gives all the charts the width, the height or the size of one of them, each at its own corner."""
        for width, height in dict.fromkeys((boxes[n].width, boxes[n].height) for n in self._charts[:_EDGES]):
            for size in ((width, 0), (0, height), (width, height)):
                resized = {}
                for number in self._charts:
                    box, (least, _, most, _) = boxes[number], self._free[number].size
                    sides = zip(size, (box.width, box.height), least, most, strict=True)
                    lengths = (new if low <= new <= high else old for new, old, low, high in sides)
                    resized[number] = Box.sized(box.left, box.top, *lengths)
                yield {**boxes, **resized}

    def _groupings(self) -> Iterator[tuple[_Group, ...]]:
        """Charts share a grid with those of their section or their row, with all the others, or with none."""
        rigid: list[_Group] = [(n,) for n in self._order if n not in self._charts]
        sections: dict[int | None, list[int]] = {}
        for number in self._charts:
            sections.setdefault(self._page.owners.get(number), []).append(number)
        by_table = sorted(sections, key=lambda n: inf if n is None else self._page.boxes[n].top)
        boxes = {n: self._page.boxes[n] for n in self._charts}
        turned = {n: Box(box.top, box.left, box.bottom, box.right) for n, box in boxes.items()}
        rows, singly = in_rows(boxes), [[n] for n in self._charts]
        for runs in (
            [sections[n] for n in by_table],
            rows,
            [self._charts],
            [in_reading_order(turned)],
            singly,
        ):
            groups = [group for run in runs for group in self._of_one_size(run)]
            yield tuple(sorted(rigid + groups, key=lambda group: -self._free[group[0]].charge))

    def _of_one_size(self, charts: Iterable[int]) -> Iterator[_Group]:
        group: _Group = ()
        for number in charts:
            size = self._size_of((*group, number))
            if group and (size.least.width > size.most.width or size.least.height > size.most.height):
                yield group
                group = ()
            group += (number,)
        if group:
            yield group

    def _size_of(self, group: _Group) -> NeededSize:
        least, best, most, aspect = zip(*(self._free[n].size for n in group), strict=True)
        return NeededSize(
            Size(*map(max, zip(*least, strict=True))),
            Size(*map(median_low, zip(*best, strict=True))),
            Size(*map(min, zip(*most, strict=True))),
            (min(low for low, _ in aspect), max(high for _, high in aspect)),
        )

    def _improved(self, boxes: Boxes, group: _Group) -> Boxes:
        """Returns the layout with the group at its best place, which may be where it is."""
        rest = {n: box for n, box in boxes.items() if n not in group}
        now = {n: boxes.get(n, self._page.boxes[n]) for n in group}
        if self._effort <= 0 and self._freedom.hiding.isdisjoint(group):
            return rest | now
        places = _Places(self._freedom, group, self._size_of(group), rest, bounds(now.values()))
        totals: dict[_Grid, float] = {}

        def total(grid: _Grid) -> float:
            if grid not in totals:
                totals[grid] = self._total(rest | grid.boxes(group))
            return totals[grid]

        if self._effort <= 0:  # Past that, a drawing that hides something just takes the nearest free place.
            return rest | min(
                places.grids(), key=lambda grid: places.was.corner_gap(Box.sized(*grid[:4]))
            ).boxes(group)
        options = [now]
        for grid in sorted(dict.fromkeys([*places.slips(), *places.grids()]), key=total, reverse=True)[
            :_FINALISTS
        ]:
            for axis in (Axis.X, Axis.Y, Axis.X):
                grid = max([grid, *places.resized(grid, axis, self._usual)], key=total)
            options.append(grid.boxes(group))
        return max((rest | option for option in options), key=self._total)

    def _total(self, boxes: Boxes) -> float:
        self._effort -= 1
        ranked = self._freedom.ranker.rank(boxes)
        return ranked.total if ranked else -inf


class _Places:
    """The places that are worth trying for a group of drawings, among the rest of a layout."""

    def __init__(self, freedom: Freedom, group: _Group, size: NeededSize, rest: Boxes, was: Box) -> None:
        page = freedom.page
        self._count, self._size, self.was = len(group), size, was
        self._obstacles = [
            *rest.values(),
            *freedom.printed.barred(page.clusters[group[0]].cluster.members[0]),
        ]
        self._table, self._drop = rest.get(page.owners.get(group[0], -1)), page.drops.get(group[0], 0)
        self._width = page.width
        self._charts = [rest[n] for n in page.charts if n in rest]
        # The charts that are yet to be placed will want to start level with their tables.
        waiting = (
            page.owners[n] for n in page.charts if n in page.owners and n not in rest and n not in group
        )
        self._claimed = [rest[n].top for n in waiting]

    def grids(self) -> Iterator[_Grid]:
        least = self._size.least
        for columns in range(1, min(self._count, _MOST_IN_A_ROW) + 1):
            size = _span(least.width, columns), _span(least.height, ceil(self._count / columns))
            starts = (
                _pushed(Box.sized(x, y, *size), self._obstacles, axis) for x, y, axis in self._corners()
            )
            yield from (self._grown(start, columns) for start in dict.fromkeys(starts))

    def slips(self) -> Iterator[_Grid]:
        """A drawing that lies a little over something is shifted or trimmed on the spot."""
        was, (least, *_) = self.was, self._size
        left, top, right, bottom = was
        touched = [each for each in self._obstacles if each.overlaps(was)] if self._count == 1 else []
        ways = [
            (way, share * length)
            for way, length in enumerate(2 * [was.width, was.height])
            for share in (0.04, 0.1, 0.2)
        ]
        for each in touched[:_NEIGHBOURS]:
            overlaps = each.right - left, each.bottom - top, right - each.left, bottom - each.top
            ways += [(way, overlap + _GAP) for way, overlap in enumerate(overlaps)]
        for way, step in ways if touched else ():
            x, y = (0, step) if way % 2 else (step, 0)
            shifted = was.shifted(x, y) if way < 2 else was.shifted(-x, -y)
            trimmed = Box(*map(max, was[:2], shifted[:2]), *map(min, was[2:], shifted[2:]))
            for box in (shifted, trimmed):
                if (
                    min(box[:2]) >= 0
                    and box.width >= least.width - 0.01
                    and box.height >= least.height - 0.01
                ):
                    yield _Grid(box.left, box.top, box.width, box.height, 1)

    def resized(self, grid: _Grid, axis: Axis, usual: Size) -> Iterator[_Grid]:
        """Tries the sizes of the other charts, and those at which the grid ends flush with something."""
        least, best, most, (narrowest, widest) = self._size
        count = grid.columns if axis is Axis.X else ceil(self._count / grid.columns)
        box, start = Box.sized(*grid[:4]), grid[axis]
        near = sorted(self._obstacles, key=box.gap)
        edges = [edge for each in near for edge in (each.end(axis), each.start(axis) - GUTTER)]
        flush = (_share(edge - start, count) for edge in edges)
        fitting = (each for each in dict.fromkeys(flush) if least[axis] <= each <= most[axis])
        others = [(each.width, each.height)[axis] for each in sorted(self._charts, key=box.gap)[:2]]
        highest = most[axis] if axis is Axis.X else min(most[axis], self._headroom(grid.top, count))
        for length in dict.fromkeys(
            [*islice(fitting, _EDGES), best[axis], usual[axis], least[axis], *others]
        ):
            other = grid._replace(width=length) if axis is Axis.X else grid._replace(height=length)
            if least[axis] <= length <= highest and narrowest <= other.width / max(other.height, 1) <= widest:
                yield other

    def _corners(self) -> Iterator[tuple[float, float, Axis]]:
        """Yields each corner with the way in which a grid gives way from there."""
        was, table = self.was, self._table
        yield from ((was.left, was.top, axis) for axis in Axis)
        hosts = sorted(self._obstacles, key=lambda each: min(apart(each, was), each.gap(was) + 5 * GUTTER))
        hosts = [*hosts[:_NEIGHBOURS], *self._charts[-2:]]
        if table:
            top = table.top + self._drop
            yield from ((table.right + GUTTER, top, axis) for axis in Axis)
            yield from ((each.left, top, Axis.Y) for each in self._charts[-2:])
            yield from ((each.right + GUTTER, top, Axis.X) for each in hosts if each.right > table.right)
            yield table.left, table.bottom + GUTTER, Axis.Y
        for each in hosts:
            if each != table:
                yield each.right + GUTTER, each.top, Axis.X
                yield each.left, each.bottom + GUTTER, Axis.Y
        if self._obstacles:
            yield *bounds(self._obstacles)[:2], Axis.Y

    def _grown(self, start: Box, columns: int) -> _Grid:
        """Gives the drawings their best size, or as much of it as there is room for."""
        (least, best, most, (narrowest, widest)), rows = self._size, ceil(self._count / columns)
        lane = start._replace(right=inf)
        walls = [each.left - GUTTER for each in self._obstacles if each.overlaps(lane)]
        right = min([*walls, self._width if start.right <= self._width else inf])
        width = max(min(best.width, most.width, _share(right - start.left, columns)), least.width)
        lane = Box(start.left, start.top, start.left + _span(width, columns), inf)
        floor = min((each.top - GUTTER for each in self._obstacles if each.overlaps(lane)), default=inf)
        highest = min(most.height, _share(floor - start.top, rows), self._headroom(start.top, rows))
        height = max(min(best.height, highest, width / narrowest), least.height)
        return _Grid(start.left, start.top, max(min(width, height * widest), least.width), height, columns)

    def _headroom(self, top: float, rows: int) -> float:
        heights = (_share(claimed - GUTTER - top, rows) for claimed in self._claimed)
        return min((each for each in heights if each >= self._size.least.height), default=inf)


def _span(length: float, count: int) -> float:
    return count * (length + GUTTER) - GUTTER


def _share(room: float, count: int) -> float:
    return (room + GUTTER) / count - GUTTER


def _pushed(box: Box, obstacles: Sequence[Box], axis: Axis) -> Box:
    """Moves the box to the right, or down, until it is clear of every obstacle."""
    for obstacle in sorted(obstacles, key=lambda each: each.start(axis)):
        if obstacle.overlaps(box.grown(GUTTER / 2)):
            step = obstacle.end(axis) + GUTTER - box.start(axis)
            box = box.shifted(step, 0) if axis is Axis.X else box.shifted(0, step)
    return box
