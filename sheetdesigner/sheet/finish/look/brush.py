"""What all the blocks of a sheet are painted with."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ....core.arrays import Ints, Mask
from ....core.house_style import HouseStyle
from ....core.records import record
from ....xlsx.address import Area
from ....xlsx.styles.model import NO_EDGE, SIDES, Look, Style
from ...content import Content, Value
from .canvas import Canvas, Wish

BORDERS = frozenset(SIDES)
DECORATION = BORDERS | {"fill", "colour"}
UNRULED = Look(left=NO_EDGE, right=NO_EDGE, top=NO_EDGE, bottom=NO_EDGE)


@record
class Brush:
    content: Content
    canvas: Canvas
    conditions: Ints  # for each of the canvas's cells
    style: HouseStyle
    restyle: bool
    buttons: Sequence[Area]  # the cells that have filter buttons

    @property
    def normal(self) -> Style:
        return self.content.styles[0]

    def paint(self, where: Area | Ints, look: Look, restyles: frozenset[str] = frozenset()) -> None:
        """Fills in what the author left plain. With `--restyle`, those in `restyles` are replaced."""
        self.canvas.paint(where, Wish(look, restyles if self.restyle else frozenset()))

    def overrule(self, where: Area | Ints, look: Look) -> None:
        self.canvas.paint(where, Wish(look, frozenset(look.changes())))

    def cells_that(self, test: Callable[[Style], object], which: Ints) -> Mask:
        """Which of these cells have a style that passes the test."""
        used = self.canvas.cells.style[which]
        passes = np.zeros(used.max(initial=0) + 1, bool)
        for number in np.flatnonzero(np.bincount(used)).tolist():
            passes[number] = bool(test(self.content.styles[number]))
        return passes[used]

    def values(self, area: Area) -> list[Value]:
        return [value for row in self.content.head(area) for value in row.values]
