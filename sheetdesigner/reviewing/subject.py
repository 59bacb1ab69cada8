"""One sheet under review, with the arrays that several checks share."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..core.arrays import Ints, Mask
from ..sheet.model import Component, RowRole, SheetModel
from ..sheet.readings import Readings
from ..xlsx.address import Area
from ..xlsx.areas import Locator, as_array, as_list, cells_as_areas, coalesce, key_of, keys
from ..xlsx.cells.arrays import Cells
from ..xlsx.cells.values import Kind
from ..xlsx.concealment import concealed_cells
from ..xlsx.references.lookup import Formula


class Lanes:
    """A sheet's filled cells, column by column or row by row, so that one check serves both ways.

    A lane is such a column or row, and a step is a position along it.
    """

    def __init__(self, cells: Cells, run_down: bool) -> None:
        self.run_down = run_down
        self.cell = np.flatnonzero(cells.filled).astype(np.int32)
        if run_down:
            self.cell = self.cell[cells.column[self.cell].astype(np.int16).argsort(kind="stable")]
        lane, step = (cells.column, cells.row) if run_down else (cells.row, cells.column)
        self.lane, self.step = lane[self.cell], step[self.cell]
        self.key = keys(self.lane, self.step)

    def places(self, lane: int, first: int, last: int) -> range:
        """Returns the places of the filled cells from one step to another, both included."""
        return range(*self.key.searchsorted([key_of(lane, first), key_of(lane, last + 1)]).tolist())

    def area(self, place: int) -> Area:
        lane, step = int(self.lane[place]), int(self.step[place])
        return Area.cell(step, lane) if self.run_down else Area.cell(lane, step)

    def turned(self, areas: Ints) -> Ints:
        """Returns the areas with their first step, first lane, last step and last lane."""
        return areas if self.run_down else areas[:, [1, 0, 3, 2]]

    def turned_area(self, area: Area) -> Area:
        """Returns the area as it would be if the lanes were columns."""
        return area if self.run_down else Area(area.left, area.top, area.right, area.bottom)


class Subject:
    """Nothing is worked out until a check asks for it, as most sheets give most checks nothing to do."""

    def __init__(self, readings: Readings, name: str, other: Callable[[str], Subject]) -> None:
        self._readings, self.name, self.other = readings, name, other
        self.book, self.formulas = readings.dependencies.book, readings.dependencies.formulas
        self.sheet, self.number = self.book.sheets[name], list(self.book.sheets).index(name)
        self.cells = self.sheet.cells

    @cached_property
    def structure(self) -> SheetModel:
        return self._readings.of(self.name)[1]

    @cached_property
    def down(self) -> Lanes:
        return Lanes(self.cells, run_down=True)

    @cached_property
    def across(self) -> Lanes:
        return Lanes(self.cells, run_down=False)

    @cached_property
    def entry(self) -> Ints:
        """Holds the place in the index of each cell's formula, or -1."""
        entry, which = np.full(len(self.cells), -1, np.int32), np.flatnonzero(self.cells.has_formula)
        entry[which] = self.formulas.entries_at(self.name, self.cells.row[which], self.cells.column[which])
        return entry

    @cached_property
    def pattern(self) -> Ints:
        """Holds a number that filled copies of one formula share, and 0 for a cell without a formula."""
        return self._readings.patterns.of_entries(self.entry)

    @cached_property
    def is_figure(self) -> Mask:
        """Marks the numbers, and the formulas whose result is not known."""
        is_figure: Mask = (self.cells.kind == Kind.NUMBER) | self.cells.unknown
        return is_figure

    @cached_property
    def tables(self) -> list[Component]:
        return [block for block in self.structure.blocks if block.table]

    def table_of(self, cells: Ints) -> Ints:
        """Returns the place in `tables` of the table in whose body each cell is, or -1."""
        return self._bodies.find(self.cells.row[cells], self.cells.column[cells])

    def table_at(self, cell: int) -> Component | None:
        found = self._bodies.find_cell(*self.area(cell)[:2])
        return self.tables[found] if found >= 0 else None

    def role_at(self, cell: int) -> RowRole | None:
        """Returns the role of a cell's row in its table, which is None for an ordinary row."""
        found = self._special_rows[0].find_cell(*self.area(cell)[:2])
        return self._special_rows[1][found] if found >= 0 else None

    def in_headers(self, cells: Ints) -> Mask:
        rows, roles = self._special_rows
        is_header = np.array([*(role == "header" for role in roles), False])
        found: Mask = is_header[rows.find(self.cells.row[cells], self.cells.column[cells])]
        return found

    def heading_at(self, cell: int) -> str:
        if not (block := self.table_at(cell)) or not block.table:
            return ""
        return block.table.columns[int(self.cells.column[cell]) - block.area.left].heading

    def label_at(self, cell: int) -> str:
        """Returns the words that stand before a cell in its table's row."""
        row, column = self.area(cell)[:2]
        places = self.across.places(row, block.area.left if (block := self.table_at(cell)) else 1, column - 1)
        return " ".join(filter(None, self.cells.texts(self.across.cell[places.start : places.stop])))

    def cell_at(self, row: int, column: int) -> int | None:
        places = self.across.places(row, column, column)
        return int(self.across.cell[places.start]) if places else None

    def formula(self, cell: int, filled_to: int | None = None) -> Formula:
        """Returns a cell's formula, or what it would become if it were filled to another cell."""
        row, column = self.area(cell if filled_to is None else filled_to)[:2]
        return self.formulas.of_entry(int(self.entry[cell]), row, column)

    def skeleton(self, cell: int) -> str:
        """Returns a cell's formula without its references. It is empty for a cell that has none."""
        references, entry = self.formulas.index.entries.references, self.entry[cell]
        return references.skeletons[references.skeleton[entry]] if entry >= 0 else ""

    def number_at(self, cell: int) -> float:
        return float(self.cells.numbers(np.array([cell]))[0])

    def number_format(self, cell: int) -> str:
        return self.book.styles[int(self.cells.style[cell])].number_format

    def in_sight(self, cells: Ints) -> Mask:
        return ~concealed_cells(self.sheet, self.book.styles, cells) & (not self.sheet.hidden)

    def area(self, cell: int) -> Area:
        return Area.cell(int(self.cells.row[cell]), int(self.cells.column[cell]))

    def areas(self, cells: Ints | list[int]) -> list[Area]:
        """Returns the cells as few ranges, in reading order."""
        return sorted(as_list(coalesce(cells_as_areas(self.cells.row[cells], self.cells.column[cells]))))

    @cached_property
    def _bodies(self) -> Locator:
        return Locator(as_array(block.body for block in self.tables))

    @cached_property
    def _special_rows(self) -> tuple[Locator, list[RowRole]]:
        found: list[tuple[Area, RowRole]] = []
        for block in self.tables:
            assert block.table
            found += [(block.header, "header")] if block.header_rows else []
            found += [(block.row(each.offset), each.role) for each in block.table.special_rows]
        return Locator(as_array(area for area, _ in found)), [role for _, role in found]
