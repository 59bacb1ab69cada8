"""Draws a crop of a photo. Where the crop reaches past the photo, the rest is made up."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageFilter

from ...core.geometry import Box
from ..boxes import WHOLE_PHOTO, clipped, scaled
from ..canvas import Size

_SAMPLES = 96  # along a side that is continued
_SEAM = 0.035  # the share of the photo over which it blends into its continuation
# For the left, top, right and bottom: the turn that brings that side to the top, and the turn back.
_TURNS = ((-90, 90), (0, 0), (90, -90), (180, 180))


def cropped(picture: Image.Image, crop: Box, size: Size) -> Image.Image:
    """`crop` is in shares of the picture's sides. Past them, its edges are continued."""
    part = clipped(crop, WHOLE_PHOTO)
    place = shown_part(crop, size)
    inner_size = int(place.width), int(place.height)
    inner = picture.resize(inner_size, Image.Resampling.BICUBIC, scaled(part, *picture.size), reducing_gap=3)
    gaps = [int(gap) for gap in (place.left, place.top, size[0] - place.right, size[1] - place.bottom)]
    for gap, (turn, turn_back) in zip(gaps, _TURNS, strict=True):
        if gap:
            inner = _continued_upwards(inner.rotate(turn, expand=True), gap).rotate(turn_back, expand=True)
    return inner


def shown_part(crop: Box, size: Size) -> Box:
    """Returns the pixels of a pane of this size that show the photo itself. There is at least one."""
    part = clipped(crop, WHOLE_PHOTO).shifted(-crop.left, -crop.top)
    left, top, right, bottom = map(round, scaled(part, size[0] / crop.width, size[1] / crop.height))
    left, top = min(left, size[0] - 1), min(top, size[1] - 1)
    return Box(left, top, max(right, left + 1), max(bottom, top + 1))


def _continued_upwards(picture: Image.Image, gap: int) -> Image.Image:
    """Stretches the top edge's colours, smoothing them more with the distance so that no streaks form."""
    seam = max(round(_SEAM * picture.height), 1)
    edge = picture.resize((_SAMPLES, 1), Image.Resampling.BOX, (0, 0, picture.width, max(seam // 2, 1)))
    blurs = np.linspace(gap / picture.width * _SAMPLES / 2, 0.5, 48).clip(max=_SAMPLES / 2)
    rows = np.concatenate([np.asarray(edge.filter(ImageFilter.GaussianBlur(float(blur)))) for blur in blurs])
    result = Image.new("RGB", (picture.width, picture.height + gap))
    result.paste(Image.fromarray(rows).resize((picture.width, gap + seam), Image.Resampling.BILINEAR))
    opacity = Image.new("L", picture.size, 255)
    opacity.paste(Image.linear_gradient("L").resize((picture.width, seam)))
    result.paste(picture, (0, gap), opacity)
    return result
