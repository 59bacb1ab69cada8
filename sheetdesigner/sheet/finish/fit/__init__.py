"""The widths, wrapping and heights at which every cell can be read. docs/fitting.md gives the rules."""

from .covers import keep_covered
from .parts import Part, parts_of
from .sheet import fit_cells
from .table_widths import BREATH, NARROWEST, widths_before_placing
from .widths import SLACK, WIDEST_EVER

__all__ = [
    "BREATH",
    "NARROWEST",
    "SLACK",
    "WIDEST_EVER",
    "Part",
    "fit_cells",
    "keep_covered",
    "parts_of",
    "widths_before_placing",
]
