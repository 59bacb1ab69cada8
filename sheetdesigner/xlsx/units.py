"""The file's units. Everywhere else, a length is a float in pixels at 96 dpi."""

from __future__ import annotations

from math import ceil
from typing import NewType

from ..core.geometry import PIXELS_PER_POINT

Characters = NewType("Characters", float)  # Digits of the Normal font, padding included.
Points = NewType("Points", float)
Emu = NewType("Emu", int)

EMU_PER_PIXEL, EMU_PER_POINT = 9525, 12_700
ONE_DEGREE, WHOLE_SHARE = 60_000, 100_000  # DrawingML writes an angle and a share as these whole numbers.
WIDEST_COLUMN = Characters(255)
TALLEST_ROW = 409.5 * PIXELS_PER_POINT


def to_points(pixels: float) -> Points:
    return Points(round(pixels / PIXELS_PER_POINT, 2))


def to_emu(pixels: float) -> Emu:
    return Emu(round(pixels * EMU_PER_PIXEL))


def to_characters(pixels: float, digit: int) -> Characters:
    """Returns the width to store for a column. The file counts in 256ths of a digit."""
    return Characters(min(ceil(pixels / digit * 256) / 256, WIDEST_COLUMN))


def column_pixels(width: Characters, digit: int) -> float:
    """Returns a stored width in pixels, by the formula in ECMA-376 for the `col` element."""
    return float(int((256 * width + 128 // digit) / 256 * digit))


def default_column_pixels(digits: int, digit: int) -> float:
    """Excel pads the default number of digits, and rounds up to a multiple of 8 pixels."""
    padding = 2 * max(2, ceil(digit / 4)) + 1
    return float(ceil((digits * digit + padding) / 8) * 8)
