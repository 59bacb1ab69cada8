"""What to do to a sheet, as plain data. Only moves and retypes have addresses from before the moves."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..core.geometry import Box
from .address import Area
from .areas import as_list, cells_as_areas, coalesce
from .grid import Corner
from .page.setup import PageEdit
from .styles.model import Look

if TYPE_CHECKING:
    from .drawings.chart_edit import ChartEdit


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


class Retype(NamedTuple):
    """New typed values for some cells of one column, at their addresses from before the moves."""

    column: int
    rows: tuple[int, ...]
    values: tuple[float | str, ...]
    texts: tuple[str | None, ...]  # what each cell held; None where that is concealed
    number_format: str | None = None  # the one that the values need, such as a date's

    @property
    def areas(self) -> list[Area]:
        rows = np.array(self.rows)
        return as_list(coalesce(cells_as_areas(rows, np.full(len(rows), self.column))))


class NewRule(NamedTuple):
    """A conditional format. Its formula is written for the top-left cell of its first area."""

    areas: list[Area]
    formula: str
    look: Look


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
    retypes: list[Retype] = field(default_factory=list)
    rules: list[NewRule] = field(default_factory=list)

    @property
    def empty(self) -> bool:
        return self == SheetPlan(self.name)
