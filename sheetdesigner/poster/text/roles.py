"""Defines what each text is for, and the type size that this gives it."""

from __future__ import annotations

from math import floor
from typing import Literal, NamedTuple

from ..canvas import SCREEN_DPI, Canvas

Role = Literal["headline", "subhead", "detail", "price", "old-price", "button", "small-print"]
TypeScale = dict[str, float]  # the font size of each role, and for "logo" the square root of its area

LINE_ROLES: tuple[Role, ...] = ("headline", "subhead", "detail")  # those of the `--text` lines, in order
BOLD_ROLES: tuple[Role, ...] = ("headline", "price", "button")
MIN_SIZE = 9  # pixels to the em
SMALLEST_HEADLINE = 11.5
HIERARCHY = 0.7  # the other lines are at most this share of the headline's size


class _Step(NamedTuple):
    share: float  # of the headline's size
    most: float  # in units of the canvas
    least: float  # in legible sizes


_STEPS = {
    "subhead": _Step(0.46, 0.054, 1.1),
    "detail": _Step(0.35, 0.041, 1),
    "price": _Step(0.74, 0.09, 1.4),
    "old-price": _Step(0.42, 0.05, 1),
    "button": _Step(0.36, 0.04, 1),
    "small-print": _Step(0.2, 0.02, 0.68),
}


def legible_size(canvas: Canvas) -> float:
    """Returns the size below which a detail is hard to read, when the poster is seen as a whole."""
    share = 0.028 if canvas.dpi == SCREEN_DPI else 0.021  # a feed shows a poster small, and paper does not
    return max(share * canvas.unit, min(12, 0.19 * min(canvas.size)))


def type_scale(canvas: Canvas, headline: float) -> TypeScale:
    """Every size follows from the headline's, and none shrinks when the headline grows."""
    legible, scale = legible_size(canvas), {"headline": headline}
    for role, step in _STEPS.items():
        least = step.least * legible
        size = max(min(step.share * headline, max(step.most * canvas.unit, 1.3 * least)), least)
        scale[role] = max(min(size, headline * max(step.share, HIERARCHY * min(step.least, 1))), MIN_SIZE)
    smallest_logo = min(max(0.075 * canvas.unit, 32), 2.2 * headline)
    scale["logo"] = max(min(headline, 0.1 * canvas.unit), smallest_logo)
    return {role: quarter_pixels(size) for role, size in scale.items()}


def quarter_pixels(size: float) -> float:
    return floor(4 * size) / 4
