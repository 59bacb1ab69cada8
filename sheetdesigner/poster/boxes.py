"""Adds to core/geometry.py what posters need of boxes. Where noted, edges may be arrays of many places."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.geometry import Box

WHOLE_PHOTO = Box(0, 0, 1, 1)  # Places on a photo are given in shares of its sides.


def contains(outer: Box, inner: Box) -> Any:
    """Says whether `inner` lies wholly inside `outer`. Edges may be arrays."""
    across = (outer.left <= inner.left) & (inner.right <= outer.right)
    return across & (outer.top <= inner.top) & (inner.bottom <= outer.bottom)


def clearance(one: Box, other: Box) -> Any:
    """Returns the room between two boxes, which is negative where they overlap. Edges may be arrays."""
    across = np.maximum(one.left - other.right, other.left - one.right)
    return np.maximum(across, np.maximum(one.top - other.bottom, other.top - one.bottom))


def follows(box: Box, earlier: Box) -> Any:
    """Says whether a reader comes to `box` after `earlier`. Edges may be arrays."""
    return (box.top >= earlier.bottom) | ((box.left >= earlier.right) & (box.bottom > earlier.top))


def clipped(box: Box, to: Box) -> Box:
    return Box(*(min(max(edge, to[index % 2]), to[index % 2 + 2]) for index, edge in enumerate(box)))


def scaled(box: Box, across: float, down: float) -> Box:
    return Box(box.left * across, box.top * down, box.right * across, box.bottom * down)


def rounded(box: Box) -> Box:
    """Returns the nearest box in whole pixels."""
    return Box.sized(*map(round, as_list(box)))


def as_list(box: Box) -> list[float]:
    """Returns the form that reports and constraints use: left, top, width and height."""
    return [box.left, box.top, box.width, box.height]
