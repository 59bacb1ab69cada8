"""Canvas sizes, and which part of the picture each one shows."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ..core.errors import UsageError
from ..core.geometry import Axis, Box
from .field import Grid, Size, resized

MIN_SIDE, MAX_SIDE = 16, 8192
DEFAULT_LONGEST_SIDE = 4096
FORMATS = {
    "leaderboard": (728, 90),
    "billboard": (970, 250),
    "mobile-banner": (320, 50),
    "medium-rectangle": (300, 250),
    "large-rectangle": (336, 280),
    "skyscraper": (160, 600),
    "half-page": (300, 600),
    "square": (1080, 1080),
    "portrait": (1080, 1350),
    "story": (1080, 1920),
    "link": (1200, 628),
    "hd": (1920, 1080),
    "a4": (2480, 3508),
}
_STEPS = 256


class Framing(NamedTuple):
    crop: Box  # in shares of the picture's sides
    pane: Box  # where the crop lies on the canvas
    stage: Box  # where the text goes: the canvas, or the plain part beside the pane


def parse_size(size: str | Size) -> Size:
    name = size.strip().lower() if isinstance(size, str) else "x".join(map(str, size))
    if name in FORMATS:
        return FORMATS[name]
    if not (match := re.fullmatch(r"([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})", name)):
        raise UsageError(f"{size!r} is not a size; give WIDTHxHEIGHT or one of {', '.join(FORMATS)}")
    width, height = map(int, match.groups())
    if min(width, height) < MIN_SIDE or max(width, height) > MAX_SIDE:
        raise UsageError(f"the size {name} is out of range; each side is {MIN_SIDE} to {MAX_SIDE} pixels")
    return width, height


def frame(picture: Size, saliency: Grid, canvas: Size, full_bleed: bool) -> Framing:
    """Fill the canvas, unless it is so long that only a slice of the subject would be left."""
    whole, subject = Box(0, 0, *canvas), resized(saliency, (_STEPS, _STEPS)) ** 3 + 1e-9
    along = Axis.X if canvas[0] >= canvas[1] else Axis.Y
    across = 1 - along
    shown = canvas[across] / canvas[along] * picture[along] / picture[across]
    mass = subject.sum(axis=across).cumsum() / subject.sum()
    extent = float(np.ptp(np.searchsorted(mass, [0.03, 0.97])) + 1) / _STEPS
    if full_bleed or canvas[along] < 1.7 * canvas[across] or shown >= max(extent, 0.3):
        return Framing(_crop(picture, subject, whole), whole, whole)
    least, most = (0.23, 0.52) if along is Axis.X else (0.42, 0.58)
    cut = round(canvas[along] * (1 - np.clip(shown / min(extent * 1.2, 1), least, most)))
    if along is Axis.X:
        pane, stage = whole._replace(left=cut), whole._replace(right=cut)
    else:
        pane, stage = whole._replace(top=cut), whole._replace(bottom=cut)
    return Framing(_crop(picture, subject, pane, centred=True), pane, stage)


def _crop(picture: Size, subject: Grid, pane: Box, centred: bool = False) -> Box:
    """The window that keeps most of the subject, with the spare room on one side for the text."""
    ratio = pane.width * picture[1] / (pane.height * picture[0])
    axis, share = (Axis.X, ratio) if ratio < 1 else (Axis.Y, 1 / ratio)
    profile = subject.sum(axis=axis)
    if axis is Axis.Y:
        profile = profile * (1.15 - profile.cumsum() / profile.sum()) ** 2  # lose feet before heads
    starts, places = np.linspace(0, 1 - share, 49), (np.arange(_STEPS) + 0.5) / _STEPS
    inside = (places - starts[:, None]) / share
    # The subject counts in full only once it is clear of the window's edges.
    kept = (np.minimum(inside, 1 - inside) * 10).clip(0, 1) @ profile / profile.sum()
    off_centre = abs(inside @ profile / profile.sum() - 0.5)
    wanted = 0 if centred or (axis is Axis.X and pane.width <= pane.height) else 0.17
    start = float(starts[(kept - 0.3 * abs(off_centre - wanted)).argmax()])
    end = min(start + share, 1)
    return Box(start, 0, end, 1) if axis is Axis.X else Box(0, start, 1, end)
