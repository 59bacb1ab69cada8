"""A worksheet, as it was read or as a plan leaves it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, Mask
from .address import LAST_COLUMN, Area
from .areas import Locator, as_array, cells_as_areas, keys, positions
from .cells.arrays import Cells
from .cells.sheet_data import SheetData
from .drawings.anchors import Drawing
from .drawings.vml import Vml, cells_of, is_note
from .grid import Attributes, Grid, Lines, Track, is_hidden, is_outlined, states_size
from .markup import Element, is_true, rule_ranges
from .references.syntax import areas_in
from .styles.rules import Rule
from .worksheet.tables import Filter, Table

VIEW, PANE = "sheetViews/sheetView", "sheetViews/sheetView/pane"


class Cover(NamedTuple):
    """A drawing that was laid over values to conceal them."""

    drawing: int  # Its place among the sheet's drawings.
    sources: Ints  # The cells under it.


@dataclass(frozen=True)
class Sheet:
    name: str
    part: str
    data: SheetData  # This stays as it was read, while a plan may change the fields below.
    cells: Cells
    rows: Lines
    columns: Lines
    grid: Grid
    digit: int  # The pixels in one unit of column width.
    merges: Ints
    tables: list[Table]
    filters: list[Filter]
    drawings: list[Drawing]
    vml: dict[str, Vml]
    settings: dict[str, Attributes]  # The attributes at each of the paths that `worksheet/reader.py` lists.
    rules: Sequence[Rule] = ()  # Its conditional formats.
    hidden: bool = False
    covers: Sequence[Cover] = ()

    @property
    def root(self) -> Element:
        return self.data.root

    def styles_at(self, rows: Ints, columns: Ints) -> Ints:
        """Returns the style at each position. Where the file has no cell, the row's or column's shows."""
        by_row = self.rows.styles(int(rows.max(initial=0)) + 1)[rows]
        styles = np.where(by_row > 0, by_row, self.columns.styles(LAST_COLUMN + 1)[columns])
        own = self.cells.find(rows, columns)
        styles[own >= 0] = self.cells.style[own[own >= 0]]
        return styles

    def areas_of(self, cells: Ints) -> Ints:
        """Returns the area of each of these cells, which is its merge if it is in one."""
        rows, columns = self.cells.row[cells], self.cells.column[cells]
        areas, merge = cells_as_areas(rows, columns), Locator(self.merges).find(rows, columns)
        areas[merge >= 0] = self.merges[merge[merge >= 0]]
        return areas

    def drawing_areas(self) -> list[Area]:
        """Returns the cells under each of the drawings."""
        return [self.grid.area(each.box(self.grid)) for each in self.drawings]

    def cells_covering(self, areas: Sequence[Area]) -> Cells:
        """Returns the cells, with a blank one at each place in the areas that has none."""
        if not areas:
            return self.cells
        rows, columns = positions(as_array(areas))
        absent = np.flatnonzero(self.cells.find(rows, columns) < 0)
        if not len(absent):
            return self.cells
        absent = absent[np.unique(keys(rows[absent], columns[absent]), return_index=True)[1]]
        rows, columns = rows[absent], columns[absent]
        return self.cells.with_blanks(rows, columns, self.styles_at(rows, columns))

    def with_rows_opened(self) -> Sheet:
        """Returns the sheet with the rows shown that an outline or a filter hides, or itself if none is."""
        if not (hidden := self.rows.where(is_hidden)).any():
            return self
        closed = self.rows.where(is_outlined)
        for each in self.filters:
            closed[each.area.top : each.area.bottom + 1] = True
        if not (closed := closed & hidden).any():
            return self
        columns, rows = self.grid
        heights = np.where(closed, rows.default, rows.sizes)
        return replace(self, grid=Grid(columns, Track(heights, rows.default)))

    @property
    def protected(self) -> bool:
        return is_true(self.settings["sheetProtection"].get("sheet"))

    @property
    def shows_gridlines(self) -> bool:
        return is_true(self.settings[VIEW].get("showGridLines", "1"))

    @property
    def right_to_left(self) -> bool:
        return is_true(self.settings[VIEW].get("rightToLeft"))

    @property
    def hides_unused_lines(self) -> bool:
        defaults = self.settings["sheetFormatPr"]
        return is_true(defaults.get("zeroHeight")) or defaults.get("defaultColWidth") == "0"

    @property
    def automatic_rows(self) -> Mask:
        """Holds the rows that store no height, and so grow with their cells."""
        fixed = is_true(self.settings["sheetFormatPr"].get("customHeight"))
        return self.rows.where(lambda row: not (fixed or states_size(row)))

    @property
    def own_filter(self) -> str:
        """Holds the range of the filter that belongs to no table; it is empty if there is no such filter."""
        return self.settings["autoFilter"].get("ref", "")

    @property
    def links(self) -> Ints:
        """Holds the areas that hold a hyperlink."""
        return as_array(Area.parse(node.get("ref", "")) for node in self.root.iter("{*}hyperlink"))

    @property
    def controls(self) -> list[Area]:
        """Holds the cells under each form control or embedded object."""
        shapes = (shape for each in self.vml.values() for shape in each.root if not is_note(shape))
        return list(filter(None, map(cells_of, shapes)))

    @property
    def conditional_formats(self) -> list[Ints]:
        """Holds the areas that each group of conditional formats applies to."""
        return [
            as_array(areas_in(" ".join(rule_ranges(node))))
            for node in self.root.iter("{*}conditionalFormatting")
        ]

    @property
    def frozen(self) -> tuple[int, int]:
        """Holds the last frozen row and the last frozen column; each is 0 where none is frozen."""
        pane = self.settings[PANE]
        if not pane.get("state", "").startswith("frozen"):
            return 0, 0
        first = Area.parse(self.settings[VIEW].get("topLeftCell") or "A1")
        rows, columns = (int(float(pane.get(split, 0))) for split in ("ySplit", "xSplit"))
        return rows and rows + first.top - 1, columns and columns + first.left - 1

    @property
    def has_panes(self) -> bool:
        return bool(self.settings[PANE])

    @property
    def has_page_breaks(self) -> bool:
        return bool(self.settings["rowBreaks/brk"] or self.settings["colBreaks/brk"])

    @property
    def page_breaks(self) -> list[str | None]:
        return [node.get("id") for node in self.root.iter("{*}brk")]
