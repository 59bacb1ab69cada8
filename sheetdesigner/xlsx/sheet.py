"""A worksheet as read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..core.arrays import Ints, batches
from .address import LAST_COLUMN, LAST_ROW, Area
from .areas import as_array
from .cells import Cells
from .drawings import Drawing, read_drawings
from .grid import Attributes, Grid, Lines, Track, is_hidden
from .markup import Element, is_true, parse, wrapped
from .package import Package
from .sheet_data import SheetData
from .units import PIXELS_PER_POINT, TALLEST_ROW, Characters, column_pixels, default_column_pixels
from .vml import Vml

VIEW, _PANE = "sheetViews/sheetView", "sheetViews/sheetView/pane"
_SETTINGS = (
    *(VIEW, _PANE, "autoFilter", "sheetFormatPr", "sheetProtection"),
    *("pageSetup", "sheetPr/pageSetUpPr", "rowBreaks/brk", "colBreaks/brk"),
)


class Table(NamedTuple):
    """A range that the file itself declares to be a table."""

    kind: Literal["table", "query", "pivot"]
    name: str
    area: Area
    header_rows: int = 1
    styled: bool = True


class Filter(NamedTuple):
    area: Area
    active: bool


class Formulas(NamedTuple):
    cells: Ints  # indexes into the sheet's cells
    texts: list[str]
    attributes: dict[int, dict[str, str]]  # by place in `cells`, for those that have any


@dataclass(frozen=True)
class Sheet:
    name: str
    part: str
    data: SheetData  # as read; the fields below may be those of a plan
    cells: Cells
    rows: Lines
    columns: Lines
    grid: Grid
    digit: int  # the pixels in one unit of column width
    merges: Ints
    tables: list[Table]
    filters: list[Filter]
    drawings: list[Drawing]
    vml: dict[str, Vml]
    settings: dict[str, Attributes]  # of the first element on each of _SETTINGS
    hidden: bool = False
    stale: bool = False  # the stored results are placeholders, to be calculated on opening

    @property
    def root(self) -> Element:
        return self.data.root

    def formulas(self) -> Formulas:
        cells = np.flatnonzero(self.cells.has_formula)
        texts: list[str] = []
        attributes = {}
        for batch in batches(cells):
            elements = self.cells.contents.formulas(self.cells.source[batch])
            for node in parse(wrapped(elements, self.root.nsmap)):
                if items := node.items():
                    attributes[len(texts)] = dict(items)
                texts.append(node.text or "")
        return Formulas(cells, texts, attributes)

    @property
    def protected(self) -> bool:
        return is_true(self.settings["sheetProtection"].get("sheet"))

    @property
    def shows_gridlines(self) -> bool:
        return is_true(self.settings[VIEW].get("showGridLines", "1"))

    @property
    def frozen(self) -> tuple[int, int]:
        """The last frozen row and column, or 0."""
        pane = self.settings[_PANE]
        if not pane.get("state", "").startswith("frozen"):
            return 0, 0
        first = Area.parse(self.settings[VIEW].get("topLeftCell") or "A1")
        rows, columns = (int(float(pane.get(split, 0))) for split in ("ySplit", "xSplit"))
        return rows and rows + first.top - 1, columns and columns + first.left - 1

    @property
    def has_panes(self) -> bool:
        return bool(self.settings[_PANE])

    @property
    def has_print_setup(self) -> bool:
        setup = self.settings["pageSetup"]
        fitted = is_true(self.settings["sheetPr/pageSetUpPr"].get("fitToPage"))
        chosen = setup.get("scale", "100") != "100" or setup.get("orientation") == "landscape"
        return fitted or chosen or self.has_page_breaks

    @property
    def has_page_breaks(self) -> bool:
        return bool(self.settings["rowBreaks/brk"] or self.settings["colBreaks/brk"])


def read_sheet(
    package: Package, name: str, part: str, data: SheetData, digit: int, font_size: float
) -> Sheet:
    root = data.root
    kinds = np.zeros(max(data.row_numbers.max(initial=0), data.cells.row.max(initial=0)) + 1, np.int32)
    kinds[data.row_numbers] = data.row_kinds + 1
    rows, columns = Lines([{}, *data.row_attributes], kinds), _columns(root)
    tables, filters = _tables(package, part, root)
    tables = [_with_margin(table, data.cells) if table.kind == "pivot" else table for table in tables]
    sheet = Sheet(
        *(name, part, data, data.cells, rows, columns),
        grid=sheet_grid(rows, columns, *_default_sizes(root, digit, font_size), digit),
        digit=digit,
        merges=as_array(
            Area.parse(node.get("ref", "")) for node in root.iterfind("{*}mergeCells/{*}mergeCell")
        ),
        settings={path: _setting(root, path) for path in _SETTINGS},
        tables=tables,
        filters=filters,
        drawings=[
            each for owner in package.linked(part, "drawing") for each in read_drawings(package, owner)
        ],
        vml={owner: Vml(package.read(owner)) for owner in package.linked(part, "vmlDrawing")},
    )
    _ = sheet.frozen, rows.styles(), columns.styles()  # damage shows here, not later
    return sheet


def _setting(root: Element, path: str) -> Attributes:
    node = root.find("{*}" + path.replace("/", "/{*}"))
    return {} if node is None else dict(node.items())


def _columns(root: Element) -> Lines:
    sets: list[Attributes] = [{}]
    spans = []
    for node in root.iterfind("{*}cols/{*}col"):
        attributes = dict(node.items())
        spans.append((max(int(attributes.pop("min")), 1), min(int(attributes.pop("max")), LAST_COLUMN)))
        sets.append(attributes)
    kinds = np.zeros(max((last for _, last in spans), default=0) + 1, np.int32)
    for kind, (first, last) in enumerate(spans, 1):
        kinds[first : last + 1] = kind
    return Lines(sets, kinds)


def _default_sizes(root: Element, digit: int, font_size: float) -> tuple[float, float]:
    stated = _setting(root, "sheetFormatPr")
    usual = default_column_pixels(max(int(stated.get("baseColWidth", 8)), 1), digit)
    height = _height(stated.get("defaultRowHeight", 0)) or round(_height(font_size) * 1.36)
    return _width(stated.get("defaultColWidth", "0"), digit) or usual, height


def sheet_grid(rows: Lines, columns: Lines, width: float, height: float, digit: int) -> Grid:
    """The geometry, given the default width and height."""
    widths = columns.each(
        lambda c: 0 if is_hidden(c) else _width(c["width"], digit) if "width" in c else width
    )
    heights = rows.each(lambda r: 0 if is_hidden(r) else _height(r["ht"]) if "ht" in r else height)
    widths[0] = heights[0] = 0
    return Grid(Track(widths, width), Track(heights, height))


def _width(stated: str, digit: int) -> float:
    return column_pixels(Characters(min(max(0, float(stated)), 255)), digit)


def _height(stated: str | float) -> float:
    return min(max(0, float(stated) * PIXELS_PER_POINT), TALLEST_ROW)


def _with_margin(pivot: Table, cells: Cells) -> Table:
    """LibreOffice draws a pivot table a row or two longer, or a column wider, than the file says."""
    area = pivot.area
    for down, across in ((1, 0), (0, 1), (1, 0)):
        larger = area._replace(
            bottom=min(area.bottom + down, LAST_ROW), right=min(area.right + across, LAST_COLUMN)
        )
        if cells.filled[cells.within(larger)].sum() == cells.filled[cells.within(area)].sum():
            area = larger
    return pivot._replace(area=area)


def _tables(package: Package, part: str, root: Element) -> tuple[list[Table], list[Filter]]:
    tables, owners = [], [root]
    for table in package.linked(part, "table"):
        owners.append(node := package.xml(table))
        tables.append(
            Table(
                "query" if package.linked(table, "queryTable") else "table",
                node.get("displayName") or node.get("name", ""),
                Area.parse(node.get("ref", "")),
                int(node.get("headerRowCount", 1)),
                any(style.get("name") for style in node.iterfind("{*}tableStyleInfo")),
            )
        )
    for pivot in map(package.xml, package.linked(part, "pivotTable")):
        for node in pivot.iterfind("{*}location"):
            area, pages = Area.parse(node.get("ref", "")), int(node.get("rowPageCount", 0))
            if pages:  # its filters stand above it, with a blank row between
                right = min(area.left + 3 * int(node.get("colPageCount", 1)) - 2, LAST_COLUMN)
                area = area._replace(top=max(area.top - pages - 1, 1), right=max(area.right, right))
            tables.append(
                Table("pivot", pivot.get("name", ""), area._replace(bottom=min(area.bottom, LAST_ROW)))
            )
    filters = [
        Filter(Area.parse(node.get("ref", "")), node.find("{*}filterColumn/*") is not None)
        for owner in owners
        for node in owner.iterfind("{*}autoFilter[@ref]")
    ]
    return tables, filters
