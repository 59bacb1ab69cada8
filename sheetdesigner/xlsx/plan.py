"""What to do to a sheet, as plain data. Only a move's source is an address from before the moves."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.geometry import Box
from .address import Area
from .drawings.chart_edit import ChartEdit
from .grid import Corner
from .page.setup import PageEdit
from .styles.model import Look


class Move(NamedTuple):
    """Cells that move together. Two moves may overlap only if they have the same offset."""

    source: Area
    down: int
    across: int


class LineMove(NamedTuple):
    """Rows or columns whose hidden state, outline and format go with their cells. A later one wins."""

    first: int
    last: int
    offset: int


class Restyle(NamedTuple):
    look: Look
    areas: list[Area]


class RowHeight(NamedTuple):
    first: int
    last: int
    pixels: float
    fixed: bool  # False: the spreadsheet may still fit the row when it is edited


class Placement(NamedTuple):
    drawing: int  # its place among the sheet's drawings
    box: Box
    start: Corner
    end: Corner


@dataclass
class SheetPlan:
    name: str
    moves: list[Move] = field(default_factory=list)
    row_moves: list[LineMove] = field(default_factory=list)
    column_moves: list[LineMove] = field(default_factory=list)
    restyles: list[Restyle] = field(default_factory=list)
    merges: list[Area] = field(default_factory=list)  # new ones; each replaces any that it holds
    widths: dict[int, float] = field(default_factory=dict)
    heights: list[RowHeight] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)  # other drawings follow their top-left cell
    frozen: tuple[int, int] | None = None  # the last frozen row and column; (0, 0) unfreezes them
    filter: Area | None = None  # a list that gets filter buttons
    hide_gridlines: bool = False
    print_area: Area | None = None
    printing: PageEdit | None = None
    charts: list[ChartEdit] = field(default_factory=list)

    @property
    def empty(self) -> bool:
        return self == SheetPlan(self.name)
