"""Reads everything of a worksheet except its cells, which `cells/sheet_data.py` streams."""

from __future__ import annotations

import numpy as np

from ...text.fonts import line_pixels
from ..address import LAST_COLUMN, Area
from ..areas import as_array
from ..cells.sheet_data import SheetData
from ..drawings.anchors import drawings_on
from ..drawings.vml import Vml
from ..grid import Attributes, Lines, sheet_grid, stated_height, stated_width
from ..markup import Element
from ..package.archive import Package
from ..sheet import PANE, VIEW, Sheet
from ..styles.model import Font
from ..units import default_column_pixels
from .tables import read_filters, read_tables

_SETTINGS = (
    *(VIEW, PANE, "autoFilter", "sheetFormatPr", "sheetProtection"),
    *("pageSetup", "sheetPr/pageSetUpPr", "rowBreaks/brk", "colBreaks/brk"),
)


def read_sheet(package: Package, name: str, part: str, data: SheetData, digit: int, normal: Font) -> Sheet:
    """`normal` is the font of the workbook's Normal style, and `digit` the pixels in one of its digits."""
    root, rows, columns = data.root, _rows(data), _columns(data.root)
    merges = (Area.parse(node.get("ref", "")) for node in root.iterfind("{*}mergeCells/{*}mergeCell"))
    sheet = Sheet(
        name=name,
        part=part,
        data=data,
        cells=data.cells,
        rows=rows,
        columns=columns,
        grid=sheet_grid(rows, columns, *_default_sizes(root, digit, normal), digit),
        digit=digit,
        merges=as_array(merges),
        tables=list(read_tables(package, part, data.cells)),
        filters=list(read_filters(package, part, root)),
        drawings=drawings_on(package, part),
        vml={owner: Vml(package.read(owner)) for owner in package.linked(part, "vmlDrawing")},
        settings={path: _setting(root, path) for path in _SETTINGS},
    )
    # Damage is to be reported now, and not in a later step.
    _ = sheet.frozen, rows.styles(), columns.styles()
    return sheet


def _rows(data: SheetData) -> Lines:
    kinds = np.zeros(max(data.row_numbers.max(initial=0), data.cells.row.max(initial=0)) + 1, np.int32)
    kinds[data.row_numbers] = data.row_kinds + 1
    return Lines([{}, *data.row_attributes], kinds)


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


def _default_sizes(root: Element, digit: int, normal: Font) -> tuple[float, float]:
    """Returns the width of a column and the height of a row that state none."""
    stated = _setting(root, "sheetFormatPr")
    usual = default_column_pixels(max(int(stated.get("baseColWidth", 8)), 1), digit)
    height = stated_height(stated.get("defaultRowHeight", 0)) or round(line_pixels(normal.name, normal.size))
    return stated_width(stated.get("defaultColWidth", "0"), digit) or usual, height
