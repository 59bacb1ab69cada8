"""Holds a photo framed on a canvas, and the maps that judge layouts. Places are the canvas's pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageStat

from ...core.colours import from_rgb, luminance, mix
from ...core.geometry import Box
from ..boxes import WHOLE_PHOTO, clipped, rounded, scaled
from ..canvas import Canvas, Size
from .cropping import cropped, shown_part
from .field import Field, Grid, luminances, resized
from .framing import Framing
from .photo import Photo

RASTER = (240, 350)  # on which RALF measures layouts, whatever the canvas
_PROOF_RASTER = (120, 175)
_PROOF_SIDE = 400


class Ground(NamedTuple):
    """Holds bounds on every pixel of an area."""

    darkest: float  # luminance
    lightest: float
    low: str  # the lowest level of each channel, as a colour
    high: str

    @classmethod
    def flat(cls, colour: str) -> Ground:
        return cls(luminance(colour), luminance(colour), colour, colour)

    def veiled(self, colour: str, opacity: float) -> Ground:
        """Returns the ground as it is under a translucent colour."""
        if not opacity:
            return self
        low, high = mix(self.low, colour, opacity), mix(self.high, colour, opacity)
        return Ground(luminance(low), luminance(high), low, high)

    def contrast(self, ink: float) -> float:
        """Returns the least contrast between a luminance and any pixel of the ground."""
        return max((ink + 0.05) / (self.lightest + 0.05), (self.darkest + 0.05) / (ink + 0.05), 1)


class Panel(NamedTuple):
    """Describes the plain part of a split layout, on which the text stands."""

    box: Box
    colour: str


@dataclass(frozen=True, eq=False)
class Scene:
    """While layouts are compared, a scene is a small copy, called a proof. `exact` is the full-size one."""

    photo: Photo
    canvas: Canvas
    framing: Framing
    panel: Panel | None = None
    is_exact: bool = False
    _grounds: dict[tuple[Box, ...], Ground] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def exact(self) -> Scene:
        return self if self.is_exact else replace(self, is_exact=True)

    @property
    def text_area(self) -> Box:
        """Returns the part of the canvas that may hold text: the panel, or else all of it."""
        return self.panel.box if self.panel else self.canvas.box

    @cached_property
    def safe(self) -> Box:
        return self.canvas.inside_margins(self.text_area)

    @cached_property
    def heads(self) -> list[Box]:
        return self._shown([head.box for head in self.photo.heads])

    @cached_property
    def kept_clear(self) -> list[Box]:
        """Lists what nothing may cover: the heads, and the box that the user named."""
        return self.heads + self._shown([self.photo.focus] if self.photo.focus else [])

    @cached_property
    def kept_bright(self) -> list[Box]:
        """Lists what not even a fade may reach. Doubtful heads, mostly distant specks, are left out."""
        doubtful = self._shown([head.box for head in self.photo.heads if not head.sure])
        return [box for box in self.kept_clear if box not in doubtful]

    @cached_property
    def picture(self) -> Image.Image:
        """Draws the framed photo and the panel, with nothing on them."""
        scale = 1 if self.is_exact else min(_PROOF_SIDE / max(self.canvas.size), 1)
        size = ceil(self.canvas.size[0] * scale), ceil(self.canvas.size[1] * scale)
        corner, pane_size = self._pane_on(size)
        source = self.photo.picture if self.is_exact else self.photo.small
        shown = cropped(source, self.framing.crop, pane_size)
        if not self.panel:
            return shown
        picture = Image.new("RGB", size, "#" + self.panel.colour)
        picture.paste(shown, corner)
        return picture

    @cached_property
    def saliency_map(self) -> Grid:
        return self.framed(self.photo.saliency, self._raster)

    @cached_property
    def area(self) -> Field:
        """Sums a box's share of the canvas, rounded to the same cells as the other maps."""
        return Field(np.ones(self._raster[::-1]), self.canvas.size)

    @cached_property
    def saliency(self) -> Field:
        return Field(self.saliency_map, self.canvas.size)

    @cached_property
    def subject(self) -> Field:
        """Sums the share of the shown subject that lies in a box."""
        shown = self.framed(self.photo.subject, self._raster)
        return Field(shown / max(shown.mean(), 1e-9), self.canvas.size)

    @cached_property
    def detail(self) -> Field:
        return Field(self.framed(self.photo.detail, self._raster), self.canvas.size)

    @cached_property
    def gradient(self) -> Field:
        """Sums the Sobel magnitude over its maximum, as RALF's unreadability does."""
        grey = np.pad(np.asarray(self.picture.convert("L").resize(self._raster), float), 1, "reflect")
        across, down = grey[:, 2:] - grey[:, :-2], grey[2:] - grey[:-2]
        magnitude = np.hypot(
            across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
        )
        return Field(magnitude / max(magnitude.max(), 1e-9), self.canvas.size)

    def framed(self, values: Grid, size: Size) -> Grid:
        """Lays a map of the photo on a raster of the canvas. It is 0 where the photo does not show."""
        corner, pane_size = self._pane_on(size)
        left, top, right, bottom = map(int, shown_part(self.framing.crop, pane_size).shifted(*corner))
        result = np.zeros(size[::-1])
        part = clipped(self.framing.crop, WHOLE_PHOTO)
        result[top:bottom, left:right] = resized(values, (right - left, bottom - top), part)
        return result

    def ground(self, boxes: Sequence[Box]) -> Ground:
        """Returns bounds on the pixels under these boxes."""
        if self.panel:
            return Ground.flat(self.panel.colour)
        if (key := tuple(boxes)) not in self._grounds:
            parts = [self._part(box) for box in boxes]
            levels = np.concatenate([luminances(np.asarray(part)).ravel() for part in parts])
            extremes = np.array([part.getextrema() for part in parts])
            low, high = from_rgb(extremes[..., 0].min(0)), from_rgb(extremes[..., 1].max(0))
            self._grounds[key] = Ground(float(levels.min()), float(levels.max()), low, high)
        return self._grounds[key]

    def mean_colour(self, box: Box) -> str:
        return from_rgb(ImageStat.Stat(self._part(box)).mean)

    @property
    def _raster(self) -> Size:
        return RASTER if self.is_exact else _PROOF_RASTER

    def _shown(self, on_photo: Sequence[Box]) -> list[Box]:
        boxes = (clipped(self.framing.to_canvas(box), self.framing.pane) for box in on_photo)
        return [box for box in boxes if box.area > 0]

    def _on(self, size: Size, box: Box) -> Box:
        return scaled(box, size[0] / self.canvas.size[0], size[1] / self.canvas.size[1])

    def _pane_on(self, size: Size) -> tuple[Size, Size]:
        """Returns the pane's corner and size on a raster of the canvas."""
        pane = rounded(self._on(size, self.framing.pane))
        width, height = max(int(pane.width), 1), max(int(pane.height), 1)
        return (min(int(pane.left), size[0] - width), min(int(pane.top), size[1] - height)), (width, height)

    def _part(self, box: Box) -> Image.Image:
        """Returns the pixels that a box touches. A box off the canvas gets the nearest one."""
        width, height = self.picture.size
        left, top, right, bottom = self._on(self.picture.size, clipped(box, self.canvas.box))
        left, top = min(floor(left), width - 1), min(floor(top), height - 1)
        right, bottom = min(max(ceil(right), left + 1), width), min(max(ceil(bottom), top + 1), height)
        return self.picture.crop((left, top, right, bottom))
