"""The room that a sheet is laid out for, in pixels."""

from ...xlsx.drawings.plot_size import Size

SCREEN = Size(1360, 720)  # what a laptop shows of a sheet
GUTTER = 20  # between neighbours
