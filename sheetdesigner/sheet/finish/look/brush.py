"""What all the blocks of a sheet are painted with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ....core.arrays import Ints, Mask
from ....core.house_style import HouseStyle
from ....xlsx.address import Area
from ....xlsx.styles.model import NO_EDGE, SIDES, CellStyle, Look, Style
from ...content import Content, Value
from ...roles import STYLE_NAMES, CellRole, house_look, role_of
from .canvas import Canvas, Wish

BORDERS = frozenset(SIDES)
DECORATION = BORDERS | {"fill", "colour"}
UNRULED = Look(left=NO_EDGE, right=NO_EDGE, top=NO_EDGE, bottom=NO_EDGE)


@dataclass(frozen=True)
class Brush:
    content: Content
    canvas: Canvas
    conditions: Ints  # for each of the canvas's cells
    style: HouseStyle
    restyle: bool
    buttoned: set[Area]  # the headings that make room for a filter button
    new_formats: Callable[[Ints], list[str | None]]  # the number formats that the plan gives some cells

    @property
    def normal(self) -> Style:
        return self.content.styles[0]

    def paint(self, where: Area | Ints, look: Look, restyles: frozenset[str] = frozenset()) -> None:
        """Fills in what the author left plain. With `--restyle`, those in `restyles` are replaced."""
        self.canvas.paint(where, Wish(look, restyles if self.restyle else frozenset()))

    def dress(
        self, where: Area | Ints, role: CellRole, look: Look, restyles: frozenset[str] = frozenset()
    ) -> None:
        """Paints a look as the named style of a role. Cells that join finished ones take their look."""
        which = self.canvas.cells.within(where) if isinstance(where, Area) else where
        earlier = self._finished_style(which, role)
        if earlier and (not self.restyle or self._is_in_the_house_style(house_look(earlier))):
            look = defined = house_look(earlier)
        else:
            whole = Style(font=self.normal.font).with_look(replace(look, font=self.style.font))
            defined = whole.look_over(self.normal.font)
        self.paint(which, replace(look, cell_style=CellStyle(STYLE_NAMES[role], defined)), restyles)

    def _is_in_the_house_style(self, look: Look) -> bool:
        style, colours = self.style, {look.fill, look.colour, look.bottom and look.bottom.colour} - {None}
        own = {style.accent, style.header_fill, style.header_text, style.tint, style.rule, style.muted}
        return bool(colours) and colours <= own and look.font == style.font

    def _finished_style(self, which: Ints, role: CellRole) -> Style | None:
        """Returns the format that most of these cells have, of those that an earlier run gave this role."""
        counts = np.bincount(self.canvas.cells.style[which])
        numbers = [
            each for each in np.flatnonzero(counts).tolist() if role_of(self.content.styles[each]) == role
        ]
        return self.content.styles[max(numbers, key=lambda each: counts[each])] if numbers else None

    def newcomers(self, which: Ints) -> Ints:
        """Returns those of a finished table's cells that were added since, and that nobody has painted."""
        is_plain = self.cells_that(lambda style: not (style.name or style.is_coloured), which)
        return which[self.canvas.cells.filled[which] & is_plain]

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
