"""Handles maps that stretch over a picture or a canvas, and sums them over any box."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...core.colours import LUMINANCE_SHARES, linear_light
from ...core.geometry import Box, disjoint
from ..canvas import Size

Grid = NDArray[Any]

LINEAR_LIGHT = np.array([linear_light(level) for level in range(256)], np.float32)


def luminances(pixels: Grid) -> Grid:
    """Returns WCAG's luminance of each pixel of an RGB or RGBA array."""
    red, green, blue = ((LINEAR_LIGHT * share)[pixels[..., n]] for n, share in enumerate(LUMINANCE_SHARES))
    return np.asarray(red + green + blue)


def resized(values: Grid, size: Size, part: Box | None = None) -> Grid:
    """Resamples a map. `part`, in shares of the map's sides, is what to keep."""
    picture = Image.fromarray(values.astype(np.float32))
    box = Box(*np.multiply(part, picture.size * 2)) if part else None
    return np.asarray(picture.resize(size, Image.Resampling.BILINEAR, box))


def blurred(values: Grid, sigma: float) -> Grid:
    """Returns a Gaussian blur of a small square map."""
    places = np.arange(len(values))
    kernel = np.exp(-0.5 * (np.subtract.outer(places, places) / sigma) ** 2)
    kernel /= kernel.sum(1, keepdims=True)
    return np.asarray(kernel @ values @ kernel.T)


class Field:
    """Holds a summed-area table over something of size `extent`. A map of ones sums to 1 over all of it."""

    def __init__(self, values: Grid, extent: Size = (1, 1)) -> None:
        self._cells = values.shape[::-1]
        self._extent = extent
        self._sums = np.zeros(np.add(values.shape, 1))
        self._sums[1:, 1:] = values.cumsum(0, dtype=float).cumsum(1) / values.size
        self.total = float(self._sums[-1, -1])

    def over(self, box: Box) -> Any:
        """Returns the sum over a box. Its edges may be arrays, to try many places at once."""
        left, top, right, bottom = (self._cell(edge, index % 2) for index, edge in enumerate(box))
        sums = self._sums
        return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]

    def over_union(self, boxes: Sequence[Box]) -> float:
        """Returns the sum over several boxes, in which shared ground counts once."""
        return float(sum(map(self.over, disjoint(boxes))))

    def _cell(self, edge: float | Grid, axis: int) -> int | Grid:
        cells = int(self._cells[axis])
        place = edge * cells / self._extent[axis]
        if isinstance(place, np.ndarray):
            return np.minimum(np.maximum(np.rint(place), 0), cells).astype(int)
        return min(max(round(place), 0), cells)
