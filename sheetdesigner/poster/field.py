"""A map that stretches over the canvas and is summed over any box in constant time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..core.geometry import Box, disjoint

Grid = NDArray[Any]
Size = tuple[int, int]


def resized(values: Grid, size: Size, part: Box | None = None) -> Grid:
    """`part`, in shares of the map's sides, is what to keep."""
    picture = Image.fromarray(values.astype(np.float32))
    box = Box(*np.multiply(part, picture.size * 2)) if part else None
    return np.asarray(picture.resize(size, Image.Resampling.BILINEAR, box))


class Field:
    """Sums are shares of the canvas: a map of ones sums to 1 over all of it."""

    def __init__(self, values: Grid, canvas: Size) -> None:
        self._cells = values.shape[::-1]
        self._canvas = canvas
        self._sums = np.pad(values.cumsum(0, dtype=float).cumsum(1), ((1, 0), (1, 0))) / values.size
        self.total = float(self._sums[-1, -1])

    def over(self, box: Box) -> Any:
        """The box's edges may be arrays, to try many places at once."""
        left, top, right, bottom = (self._cell(edge, index % 2) for index, edge in enumerate(box))
        sums = self._sums
        return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]

    def over_union(self, boxes: Sequence[Box]) -> float:
        return float(sum(map(self.over, disjoint(boxes))))

    def _cell(self, edge: float | Grid, axis: int) -> int | Grid:
        cells = int(self._cells[axis])
        place = edge * cells / self._canvas[axis]
        if isinstance(place, np.ndarray):
            return np.minimum(np.maximum(np.rint(place), 0), cells).astype(int)
        return min(max(round(place), 0), cells)
