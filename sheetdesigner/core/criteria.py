"""The criteria that need only boxes. docs/score.md gives each formula."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .geometry import Axis, Box, bounds, collisions, disjoint

FULL_FROM = 0.8  # the paper counts a layout as full from this share up
COMMON_POSITIONS = 2  # edges that count as lined up, on each axis
_AXES = tuple(Axis)  # quicker to go through than the enumeration, and the search does so often


def fullness(boxes: Sequence[Box]) -> float:
    """Returns the share of their bounding box that the boxes cover."""
    return _fullness(disjoint(boxes), bounds(boxes)) if boxes else 1.0


def balance(boxes: Sequence[Box]) -> float:
    """Compares the fullness of the left and right halves, and of the upper and lower ones."""
    if not boxes:
        return 1.0
    pieces, frame, total = disjoint(boxes), bounds(boxes), 0.0
    for axis in _AXES:
        first, second = (_fullness(pieces, half) for half in frame.halves(axis))
        total += 1 - abs(first - second) / (first + second) if first + second else 1
    return total / 2


def alignment(boxes: Sequence[Box]) -> float:
    """Falls with the share of boxes whose left or top edge is not among the commonest."""
    if len(boxes) <= COMMON_POSITIONS:
        return 1.0
    total = 0.0
    for axis in _AXES:
        counts: dict[int, int] = {}
        for box in boxes:
            edge = round(box[axis])
            counts[edge] = counts.get(edge, 0) + 1
        aligned = sum(sorted(counts.values())[-COMMON_POSITIONS:])
        total += 1 / (2 - aligned / len(boxes))
    return total / 2


def grouped_alignment(boxes: Sequence[Box], groups: Iterable[Sequence[int]]) -> float:
    """Returns the mean of the alignments within the groups, which hold indexes into `boxes`."""
    scores = [alignment([boxes[index] for index in group]) for group in groups]
    return sum(scores) / len(scores) if scores else 1.0


def overlap(boxes: Sequence[Box]) -> float:
    """Is 0 without a collision, and falls with the square of their number."""
    pairs = sum(1 for _ in collisions(boxes))
    return -((2 * pairs) ** 2) / len(boxes) if pairs else 0.0


def _fullness(pieces: Sequence[Box], frame: Box) -> float:
    share = frame.covered_by(pieces) / frame.area if frame.area else 1.0
    return 1.0 if share >= FULL_FROM else share
