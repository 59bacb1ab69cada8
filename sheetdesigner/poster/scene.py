"""One canvas: the framed picture, and the maps that layouts are judged on."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..core.geometry import Box
from .colours import CONTRAST, Colour, blend, contrast, luminance, luminances, palette_of
from .field import Field, Grid, Size, resized
from .framing import frame
from .layout import whole

RASTER = (240, 350)  # RALF's, whatever the canvas
_PANE_SALIENCY = 0.4  # beside a plain stage, all of the picture is worth keeping clear


class Ground(NamedTuple):
    """Bounds on every pixel of an area."""

    darkest: float
    lightest: float
    low: Sequence[float]  # by channel
    high: Sequence[float]

    def veiled(self, colour: Colour, opacity: float) -> Ground:
        low, high = blend(self.low, colour, opacity), blend(self.high, colour, opacity)
        return Ground(luminance(low), luminance(high), low, high)

    def contrast(self, ink: float) -> float:
        return contrast(ink, self.darkest, self.lightest)


class Scene:
    def __init__(
        self,
        picture: Image.Image,
        saliency: Grid,
        size: Size,
        full_bleed: bool = True,
        pale_stage: bool = False,
    ) -> None:
        self.size, self.canvas = size, Box(0, 0, *size)
        self.unit = sqrt(self.canvas.area)
        self.is_strip = size[0] >= 3 * size[1]
        self.margin = round(min(0.042 * self.unit, 0.12 * min(size)))
        self.padding = max(round(0.55 * self.margin), 1)
        self.framing = crop, pane, stage = frame(picture.size, saliency, size, full_bleed)
        self.safe = stage.grown(-self.margin)
        self.palette = palette_of(picture, saliency)

        self.picture = Image.new("RGB", size, self.palette.light if pale_stage else self.palette.dark)
        part = Box(*np.multiply(crop, picture.size * 2))
        shown = picture.resize((int(pane.width), int(pane.height)), Image.Resampling.LANCZOS, part)
        self.picture.paste(shown, (int(pane.left), int(pane.top)))
        left, top = map(int, whole(Box(*np.divide(pane, size * 2) * (RASTER * 2)))[:2])
        self.map = np.zeros(RASTER[::-1])
        self.map[top:, left:] = resized(saliency, (RASTER[0] - left, RASTER[1] - top), crop)
        if pane != stage:
            self.map[top:, left:] = self.map[top:, left:].clip(_PANE_SALIENCY)

        self.area = Field(np.ones_like(self.map), size)
        self.saliency = Field(self.map, size)
        self.subject = Field(_subject(self.map), size)
        self.gradient = Field(_gradient(self.picture), size)
        self._cell = ceil(self.unit / 150)
        pixels = np.asarray(self.picture)
        levels = luminances(pixels)
        self._low, self._high = (
            np.dstack([_pooled(each, self._cell, extreme) for each in (levels, pixels)])
            for extreme in (np.minimum, np.maximum)
        )
        self.is_pale = bool(np.median(self._low[..., 0]) > 0.33)
        self.too_light = Field(1.05 / (self._high[..., 0] + 0.05) < CONTRAST, size)
        ink = luminance(self.palette.ink)
        self.too_dark = Field((self._low[..., 0] + 0.05) / (ink + 0.05) < CONTRAST, size)

    def ground(self, boxes: Sequence[Box]) -> Ground:
        cells = [self._cells(box) for box in boxes]
        low = np.min([self._low[each].min((0, 1)) for each in cells], axis=0).tolist()
        high = np.max([self._high[each].max((0, 1)) for each in cells], axis=0).tolist()
        return Ground(low[0], high[0], low[1:], high[1:])

    def _cells(self, box: Box) -> tuple[slice, slice]:
        rows, columns = (
            slice(min(max(int(start / self._cell), 0), cells - 1), max(int(end / self._cell), 0) + 1)
            for start, end, cells in zip(box[1::-1], box[:1:-1], self._low.shape, strict=False)
        )
        return rows, columns


def _pooled(values: Grid, cell: int, extreme: np.ufunc) -> Grid:
    for _ in range(2):
        rows = [extreme.reduce(values[start : start + cell]) for start in range(0, len(values), cell)]
        values = np.stack(rows, axis=1)
    return values


def _subject(saliency: Grid) -> Grid:
    """What it hurts to cover, with a mean of 1: the surest parts, and their upper end, where faces are."""
    sure = saliency**2 + 1e-9
    above = sure.sum(1).cumsum() / sure.sum()
    weighted = sure * (1.3 - 0.6 * above)[:, None]
    return np.asarray(weighted / weighted.mean())


def _gradient(picture: Image.Image) -> Grid:
    """The Sobel magnitude over its maximum."""
    grey = np.pad(np.asarray(picture.convert("L").resize(RASTER), float), 1, "reflect")
    across, down = grey[:, 2:] - grey[:, :-2], grey[2:] - grey[:-2]
    size = np.hypot(
        across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
    )
    return np.asarray(size / max(size.max(), 1e-9))
