"""The room that a sheet is laid out for, in pixels."""

from ...core.geometry import Size

SCREEN = Size(1360, 720)  # what a laptop shows of a sheet
GUTTER = 20  # between neighbours
