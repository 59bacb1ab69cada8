"""Boxes in pixels, with no grid behind them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

PIXELS_PER_POINT = 4 / 3


class Axis(IntEnum):
    X = 0
    Y = 1

    @property
    def other(self) -> Axis:
        return Axis(1 - self)


class Size(NamedTuple):
    width: float
    height: float


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def sized(cls, left: float, top: float, width: float, height: float) -> Box:
        return cls(left, top, left + width, top + height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def start(self, axis: Axis) -> float:
        return self[axis]

    def end(self, axis: Axis) -> float:
        return self[axis + 2]

    def centre(self, axis: Axis) -> float:
        return (self[axis] + self[axis + 2]) / 2

    def shifted(self, x: float, y: float) -> Box:
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, margin: float) -> Box:
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def overlaps(self, other: Box, by: float = 0) -> bool:
        """Says whether the two share more than `by` pixels on both axes."""
        return (
            min(self.right, other.right) - max(self.left, other.left) > by
            and min(self.bottom, other.bottom) - max(self.top, other.top) > by
        )

    def holds(self, other: Box) -> bool:
        return self[0] <= other[0] and other[2] <= self[2] and self[1] <= other[1] and other[3] <= self[3]

    def within(self, other: Box) -> Box:
        """Returns the part that the two share. Its width or height is negative if they do not meet."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def shared_area(self, other: Box) -> float:
        return self.covered_by([other])

    def covered_by(self, others: Iterable[Box]) -> float:
        """Adds up the area that each shares with this box. The search spends much of its time here."""
        left, top, right, bottom = self
        total = 0.0
        for x0, y0, x1, y1 in others:
            width = (x1 if x1 < right else right) - (x0 if x0 > left else left)
            height = (y1 if y1 < bottom else bottom) - (y0 if y0 > top else top)
            if width > 0 and height > 0:
                total += width * height
        return total

    def gap(self, other: Box) -> float:
        """Returns the distance between the nearest edges, walking along the axes."""
        across = max(self.left - other.right, other.left - self.right, 0)
        return across + max(self.top - other.bottom, other.top - self.bottom, 0)

    def corner_gap(self, other: Box) -> float:
        """Returns the distance between the top-left corners, walking along the axes."""
        return abs(self.left - other.left) + abs(self.top - other.top)

    def halves(self, axis: Axis) -> tuple[Box, Box]:
        left, top, right, bottom = self
        middle = self.centre(axis)
        if axis is Axis.X:
            return Box(left, top, middle, bottom), Box(middle, top, right, bottom)
        return Box(left, top, right, middle), Box(left, middle, right, bottom)


def bounds(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def collisions(boxes: Sequence[Box], by: float = 0) -> Iterator[tuple[int, int]]:
    """Yields the indexes of each overlapping pair, found by a sweep from the top."""
    order = sorted([(box[1], index, box) for index, box in enumerate(boxes)])
    for rank, (_, first, box) in enumerate(order, 1):
        left, _, right, bottom = box
        for later in range(rank, len(order)):
            top, second, other = order[later]
            if top >= bottom:
                break
            if other[0] < right and left < other[2] and box.overlaps(other, by):
                yield first, second


def disjoint(boxes: Sequence[Box]) -> list[Box]:
    """Returns boxes that cover the same ground, none of it twice."""
    tangled = {index for pair in collisions(boxes) for index in pair}
    pieces: list[Box] = []
    for index in sorted(tangled, key=lambda index: -boxes[index].area):
        fresh = [boxes[index]]
        for taken in pieces:
            fresh = [rest for box in fresh for rest in _without(box, taken)]
        pieces += fresh
    return pieces + [box for index, box in enumerate(boxes) if index not in tangled]


def _without(box: Box, hole: Box) -> list[Box]:
    if not box.overlaps(hole):
        return [box]
    top, bottom = max(box.top, hole.top), min(box.bottom, hole.bottom)
    sides = (
        Box(box.left, box.top, box.right, top),
        Box(box.left, bottom, box.right, box.bottom),
        Box(box.left, top, hole.left, bottom),
        Box(hole.right, top, box.right, bottom),
    )
    return [side for side in sides if side.width > 0 and side.height > 0]
