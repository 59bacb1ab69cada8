"""Collects the look that each cell should have, and turns that into the fewest edits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ....core.arrays import Ints, distinct, groups
from ....xlsx.address import WHOLE_SHEET, Area
from ....xlsx.areas import as_list, coalesce
from ....xlsx.cells.arrays import Cells
from ....xlsx.plan import Restyle
from ....xlsx.sheet import Sheet
from ....xlsx.styles.model import Look


class Wish(NamedTuple):
    """A look that fills in what the author left plain. The properties in `replaces` overrule the author."""

    look: Look = Look()
    replaces: frozenset[str] = frozenset()

    def then(self, later: Wish) -> Wish:
        return Wish(Look(**vars(self.look) | later.look.changes()), self.replaces | later.replaces)


class Canvas:
    def __init__(self, sheet: Sheet, painted: Sequence[Area]) -> None:
        """Empty cells within `painted` can take a look too."""
        with_gaps = [area for area in painted if len(sheet.cells.within(area)) < area.size]
        self.cells = sheet.cells_covering(with_gaps)
        self._wishes, self._numbers = [Wish()], {Wish(): 0}
        self._wanted = np.zeros(len(self.cells), np.int32)  # each cell's place among the wishes
        self.looks, self.taken = [Look()], self._wanted.copy()  # and its place among the looks that it takes

    def paint(self, where: Area | Ints, wish: Wish) -> None:
        """`where` is an area, or places among `cells`. A later wish wins, property by property."""
        which = self.cells.within(where) if isinstance(where, Area) else where
        earlier = self._wanted[which]
        table = np.zeros(len(self._wishes), np.int32)
        for number in distinct(earlier).tolist():
            table[number] = self._number(self._wishes[number].then(wish))
        self._wanted[which] = table[earlier]

    def paint_columns(self, area: Area, wishes: Sequence[Wish]) -> None:
        """Paints each of the area's columns with its own wish, in one pass over a long table."""
        which = self.cells.within(area)
        numbers = np.array([self._number(wish) for wish in wishes], np.int32)
        for number, part in groups(numbers[self.cells.column[which] - area.left]):
            self.paint(which[part], self._wishes[number])

    def settle(self, settle: Callable[[Wish, int, int], Look], conditions: Ints) -> None:
        """`settle` gives what becomes of a wish on a style, under the cell's entry in `conditions`."""
        numbers, looks = {Look(): 0}, np.zeros(len(self.cells), np.int32)
        kinds = int(conditions.max(initial=0)) + 1
        for wish, which in groups(self._wanted):
            cases = self.cells.style[which] * kinds + conditions[which]
            table = np.zeros(cases.max() + 1, np.int32)
            for case in distinct(cases).tolist() if wish else ():
                table[case] = numbers.setdefault(
                    settle(self._wishes[wish], *divmod(case, kinds)), len(numbers)
                )
            looks[which] = table[cases]
        # An empty cell that is not in the file is added only if the look would show on it.
        shows = np.array([look.paints for look in numbers])
        looks[~shows[looks] & ~self._in_file()] = 0
        self.looks, self.taken = list(numbers), looks

    def add(self, which: Ints, look: Look) -> None:
        """Adds to the looks that these cells take, once they are settled."""
        for number, part in groups(self.taken[which]):
            self.taken[which[part]] = len(self.looks)
            self.looks.append(Wish(self.looks[number]).then(Wish(look)).look)

    def restyles(self) -> list[Restyle]:
        """Names alone are no reason to change a sheet."""
        return as_restyles(self.cells, self.taken, self.looks) if self.changes(WHOLE_SHEET) else []

    def changes(self, where: Area) -> set[str]:
        """Returns the properties that the restyles change, and that show, in any of these cells."""
        taken = distinct(self.taken[self.cells.within(where)]).tolist()
        return {name for each in taken for name in self.looks[each].changes()} - {"cell_style"}

    def _in_file(self) -> np.ndarray:
        return self.cells.source < len(self.cells.contents.filled) - 1

    def _number(self, wish: Wish) -> int:
        if wish not in self._numbers:
            self._numbers[wish] = len(self._wishes)
            self._wishes.append(wish)
        return self._numbers[wish]


def as_restyles(cells: Cells, numbers: Ints, looks: Sequence[Look]) -> list[Restyle]:
    """`numbers` has each cell's place among the looks, of which the first changes nothing."""
    which = np.flatnonzero(numbers)
    if not len(which):
        return []
    which = which[np.argsort(cells.column[which].astype(np.uint16), kind="stable")]
    rows, columns, number = cells.row[which], cells.column[which], numbers[which]
    continues = (np.diff(rows) == 1) & (np.diff(columns) == 0) & (np.diff(number) == 0)
    firsts, lasts = np.flatnonzero(np.r_[True, ~continues]), np.flatnonzero(np.r_[~continues, True])
    strips = np.stack([rows[firsts], columns[firsts], rows[lasts], columns[firsts]], axis=1).astype(np.int64)
    return [Restyle(looks[each], as_list(coalesce(strips[part]))) for each, part in groups(number[firsts])]
