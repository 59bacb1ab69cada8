"""Parts a table's numbers into the lines that each get one format, and says how many decimals each shows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ....core.arrays import Ints, Mask, groups, median
from ....xlsx.address import Area
from ....xlsx.cells.arrays import Cells
from ....xlsx.cells.contents import Kind
from ...model import OWN_MEANINGS, Component, Meaning
from ...understand import words
from .decimals import MOST_DECIMALS, Figures

_NO_UNIT, _UNIT_OF_THE_ROWS = -1, -2
_ANOTHER_ORDER = 20  # times smaller than a statement's typical row, as earnings per share are


@dataclass(eq=False)
class Line:
    """The numbers of one column or row of a table, or one labelled value."""

    cells: Ints  # places among the sheet's cells
    figures: Figures
    meaning: Meaning
    along: Literal["column", "row"]
    label: str = ""
    unit: int = _NO_UNIT  # lines of one table with the same unit share their decimals
    in_a_list: bool = False
    shared_decimals: int | None = None
    among_thousands: bool = False  # another line of its unit needs separators

    def part(self, which: Mask) -> Line:
        return replace(self, cells=self.cells[which], figures=self.figures.part(which))

    def as_strays(self) -> Line:
        """The same numbers, with nothing known about them."""
        figures = Figures(self.figures.sizes / 10**self.figures.shift, self.figures.typed)
        return Line(self.cells, figures, "text", self.along)

    def decimals(self) -> int:
        if self.shared_decimals is not None:
            return max(self.shared_decimals, self.figures.typed_decimals * (self.along == "row"))
        if words.COORDINATE.occur_in(self.label) and self.figures.largest <= 180:
            return min(self.figures.exact, MOST_DECIMALS)
        decimals = self.figures.decimals()
        if decimals == 3 and self.along == "column" and self.figures.has_stray_thousandths:
            return 2
        return (
            2 if decimals == 1 and self.meaning == "amount" and words.MONEY.occur_in(self.label) else decimals
        )


def lines_of(cells: Cells, block: Component, merges: Sequence[Area]) -> list[Line]:
    lines = list(_split(cells, block, merges))
    units = defaultdict(list)
    for line in lines:
        if line.unit != _NO_UNIT and line.meaning in ("amount", "number"):
            units[line.unit].append(line)
    _share_between_rates([line for line in lines if line.meaning == "percent" and line.along == "row"])
    for unit, alike in units.items():
        if len(alike) > 1:
            sharing = (
                _share_in_statement(alike) if unit == _UNIT_OF_THE_ROWS else _share_between_columns(alike)
            )
            among_thousands = any(line.figures.largest >= 1000 for line in sharing)
            for line in sharing:
                line.among_thousands = among_thousands
    return lines


def _split(cells: Cells, block: Component, merges: Sequence[Area]) -> Iterator[Line]:
    """A cell follows its own label, else a column of dates or the like, else its row, else its column."""
    assert block.table
    table, (top, left, _, _) = block.table, block.area

    def line(
        which: Ints, meaning: Meaning, along: Literal["column", "row"], label: str = "", unit: int = _NO_UNIT
    ) -> Line:
        # A spilled value is often a copy of a typed or fetched one, so it keeps its decimals too.
        typed = ~cells.has_formula[which]
        typed[~typed] = cells.contents.spilled(cells.source[which[~typed]])
        figures = Figures(cells.numbers(which), typed, shift=2 if meaning == "percent" else 0)
        return Line(which, figures, meaning, along, label, unit, table.is_list)

    which = cells.within(block.body)
    which = which[(cells.kind[which] == Kind.NUMBER) | cells.unknown[which]]
    if repeated_headers := [top + each.offset for each in table.special_rows if each.role == "header"]:
        which = which[~np.isin(cells.row[which], repeated_headers)]
    for (down, across), meaning in (_lone_merges(block, merges) | dict(table.cell_meanings)).items():
        is_own = (cells.row[which] == top + down) & (cells.column[which] == left + across)
        yield from [line(which[is_own], meaning, "row")] if is_own.any() else ()
        which = which[~is_own]
    if table.row_meanings:
        meanings = [each.meaning for each in table.columns]
        # Where the rows are the measures, every column that goes by them is "mixed".
        own = (*OWN_MEANINGS, "amount", "number") if "mixed" in meanings else OWN_MEANINGS
        follows_column = np.array([meaning in own for meaning in meanings])
        follows_column[: table.label_columns] = True
        by_row = (
            np.isin(cells.row[which] - top, list(table.row_meanings))
            & ~follows_column[cells.column[which] - left]
        )
        in_rows, which = which[by_row], which[~by_row]
        is_statement = len(table.columns) - table.label_columns > 1 or bool(table.special_rows)
        unit = _UNIT_OF_THE_ROWS if is_statement else _NO_UNIT
        for offset, part in groups(cells.row[in_rows] - top):
            yield line(in_rows[part], table.row_meanings[offset], "row", unit=unit)
    for offset, part in groups(cells.column[which] - left):
        column = table.columns[offset]
        meaning = "number" if column.meaning == "mixed" else column.meaning
        yield line(which[part], meaning, "column", column.heading, column.like)


def _lone_merges(block: Component, merges: Sequence[Area]) -> dict[tuple[int, int], Meaning]:
    """A lone merge, such as a total under both price and quantity, may belong to any of its columns."""
    assert block.table
    spans = Counter((merge.left, merge.right) for merge in merges)
    lone = (merge for merge in merges if merge.columns > 1 and spans[merge.left, merge.right] == 1)
    places = ((merge.top - block.area.top, merge.left - block.area.left) for merge in lone)
    return {
        (down, across): "number"
        for down, across in places
        if down not in block.table.row_meanings and block.table.columns[across].meaning not in OWN_MEANINGS
    }


def _share_between_columns(columns: Sequence[Line]) -> Sequence[Line]:
    """If one has cents they all show them, but a long fraction stays in its own column."""
    own = [line.decimals() for line in columns]
    are_close = min(own) > 2 and max(own) - min(own) == 1  # as the columns of a correlation matrix are
    for line, decimals in zip(columns, own, strict=True):
        line.shared_decimals = min(own) if are_close else max(decimals, min(max(own), 2))
    return columns


def _share_between_rates(rows: Sequence[Line]) -> None:
    """If one row of percentages shows a decimal, they all do."""
    own = [row.decimals() for row in rows]
    for row, decimals in zip(rows, own, strict=True):
        row.shared_decimals = max(decimals, min(max(own), 1))


def _share_in_statement(rows: Sequence[Line]) -> Sequence[Line]:
    """A statement's rows show the same decimals, but for those of another order."""
    if not (typicals := [row.figures.typical for row in rows if row.figures.typical]):
        return ()
    typical = median(typicals)
    main = [row for row in rows if not 0 < row.figures.largest < min(typical / _ANOTHER_ORDER, 100)]
    by_size = 0 if typical >= 1000 else 1 if typical >= 10 else 2
    large = [row for row in main if row.figures.largest >= typical / _ANOTHER_ORDER]
    decimals = max(min(by_size, max(row.figures.exact for row in main)), _commonly_typed_decimals(large))
    # Whole units would leave too little of a small row with fractions.
    sharing = [
        row for row in main if decimals or row.figures.typical >= _ANOTHER_ORDER or not row.figures.exact
    ]
    # A small amount that happens to be whole is no other kind of figure.
    sharing += [row for row in rows if row not in main and row.meaning == "amount" and not row.figures.exact]
    for row in sharing:
        row.shared_decimals = decimals
    return sharing


def _commonly_typed_decimals(rows: Sequence[Line]) -> int:
    """The most that a quarter of the typed rows need."""
    typed = Counter(
        row.figures.typed_decimals for row in rows if row.figures.typed.any() and row.figures.largest
    )
    needing = {each: sum(count for places, count in typed.items() if places >= each) for each in typed}
    return max((each for each, count in needing.items() if count * 4 >= typed.total()), default=0)
