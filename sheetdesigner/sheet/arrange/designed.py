"""Tells whether someone designed a sheet: a form, a calendar, a canvas or a dashboard."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...core.arrays import Mask, distinct
from ...xlsx.areas import Locator, as_array
from ..measure.defects import too_narrow
from ..measure.snapshot import SheetSnapshot

_NARROW_COLUMN = 36  # pixels; about four digits
_FEWEST_CANVAS_COLUMNS = 6
_FEWEST_SHAPES = 3  # one or two are remarks on a sheet, and more are its layout
_FEWEST_MERGES, _VALUES_PER_MERGE = 8, 8  # a table's headers need fewer
_FEWEST_BOXES, _BOXES_PER_VALUE = 20, 0.75  # painted empty cells
_BACKGROUND_COLUMNS = 100  # nobody paints so many but by selecting the whole sheet


def why_designed(sheet: SheetSnapshot) -> str | None:
    """Returns the first sign that the sheet's author laid it out, or None."""
    return next((words for words, shows in _SIGNS.items() if shows(sheet)), None)


def _is_a_canvas(sheet: SheetSnapshot) -> bool:
    """Most columns are narrow, and on purpose: what stands in them can be read."""
    measured, cells = sheet.measured, sheet.sheet.cells
    used = distinct(cells.column[cells.filled])
    widths = measured.grid.columns.spans(used, used)
    narrow = widths < _NARROW_COLUMN
    if len(used) < _FEWEST_CANVAS_COLUMNS or not widths.all() or narrow.mean() <= 0.5:
        return False
    cut = too_narrow(measured, measured.grid.columns, measured.width) & ~measured.merged & ~measured.guessed
    return bool((narrow & ~np.isin(used, measured.column[cut])).mean() > 0.5)


def _has_many_shapes(sheet: SheetSnapshot) -> bool:
    return sum(each.kind in ("control", "shape") for each in sheet.sheet.drawings) >= _FEWEST_SHAPES


def _is_built_of_merges(sheet: SheetSnapshot) -> bool:
    values = int(sheet.sheet.cells.filled.sum())
    return len(sheet.sheet.merges) >= max(_FEWEST_MERGES, values / _VALUES_PER_MERGE)


def _is_a_form(sheet: SheetSnapshot) -> bool:
    """Many empty cells are painted. Those under a table's header do not count: a theme paints them too."""
    cells = sheet.sheet.cells
    boxes = np.flatnonzero(_painted_styles(sheet)[cells.style] & ~cells.filled)
    tables = Locator(as_array(block.area for block in sheet.structure.blocks if block.header_rows))
    count = int((tables.find(cells.row[boxes], cells.column[boxes]) < 0).sum())
    return count > max(_FEWEST_BOXES, int(cells.filled.sum()) * _BOXES_PER_VALUE)


def _has_a_background(sheet: SheetSnapshot) -> bool:
    return bool(_painted_styles(sheet)[sheet.sheet.columns.styles()].sum() > _BACKGROUND_COLUMNS)


def _is_a_page_with_a_margin(sheet: SheetSnapshot) -> bool:
    """Hidden gridlines alone are no design, since scripts and themes hide them too."""
    is_unused = all(block.area.left > 1 for block in sheet.structure.blocks)
    has_margin = is_unused and 0 < sheet.sheet.grid.columns.size(1) < _NARROW_COLUMN
    return has_margin and not sheet.sheet.shows_gridlines


def _is_a_page_with_artwork(sheet: SheetSnapshot) -> bool:
    has_artwork = any(each.kind in ("picture", "shape") for each in sheet.sheet.drawings)
    return has_artwork and not sheet.sheet.shows_gridlines


def _painted_styles(sheet: SheetSnapshot) -> Mask:
    return np.array([style.fill is not None or any(style.borders) for style in sheet.measured.styles])


_SIGNS: dict[str, Callable[[SheetSnapshot], bool]] = {
    "its grid is used as a canvas": _is_a_canvas,
    "it has controls or drawn shapes": _has_many_shapes,
    "it is built of merged cells": _is_built_of_merges,
    "it is a form with boxes to fill in": _is_a_form,
    "its background is painted": _has_a_background,
    "it has a margin and no gridlines": _is_a_page_with_a_margin,
    "it has artwork and no gridlines": _is_a_page_with_artwork,
}
