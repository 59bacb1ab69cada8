"""Sizes rows: tall enough for their text, and with some air in tables that took the house style."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints, Mask, distinct
from ....text.fonts import USUAL_LINE_SPACING
from ....xlsx.address import Area
from ....xlsx.grid import has_chosen_size
from ....xlsx.units import TALLEST_ROW
from ...draft import Draft
from ...measure.cells import MeasuredCells
from ...measure.defects import too_low
from ...model import Component
from .parts import is_tabular
from .widths import SLACK

MOST_AIRY_ROWS = 300  # A longer table keeps the usual height, so that more of it fits a screen or a page.
_BODY_AIR, _HEADER_AIR, _TITLE_AIR = 4, 8, 10  # Pixels added to the height of a row's text.
_ABOUT_THE_DEFAULT = 1  # Some programs store the default height, give or take a pixel, as a chosen one.
_PARAGRAPH = 2.5  # Text of more lines than this gets no air, as its last line is seldom full.
_TALL = 1.5  # A cell whose text takes more lines than this makes a tall row.


class Heights(NamedTuple):
    """All are by row."""

    pixels: Floats
    fixed: Mask  # The row keeps this height when it is edited.
    mended: Mask  # Its text was cut.
    airy: Mask  # It was given air.
    tall: Mask  # It is in a styled table's body, and its text takes several lines.


class _Styled(NamedTuple):
    """What the styled components ask of each row."""

    covered: Mask
    body: Mask
    air: Floats


def fit_heights(draft: Draft, blocks: Sequence[Component]) -> Heights:
    """Sizes the rows of these styled blocks afresh, unless the author chose a height. Others only grow."""
    measured = draft.measured
    rows = measured.sheet.grid.rows
    count = max(int(measured.bottom.max(initial=0)) + 1, len(rows.sizes))
    pixels, styled = rows.padded(count), _styled_rows(draft, blocks, count)
    fresh = styled.covered & (pixels > 0) & ~_chosen_by_the_author(draft, count)
    air = styled.air * fresh
    if not draft.rearranged:  # A new layout has just set every height.
        pixels[fresh] = rows.default

    low = too_low(measured, measured.grid)
    which = _sizing_cells(measured, low, fresh, air > 0)
    needed = measured.heights(which, measured.wrap[which], measured.room(measured.grid.columns, which), SLACK)
    spanning = measured.bottom[which] > measured.row[which]
    single = which[~spanning]
    np.maximum.at(pixels, measured.row[single], _with_air(measured, single, needed[~spanning], air))
    stretched = _stretch_merged_rows(measured, which[spanning], needed[spanning], pixels)

    def rows_of(cells: Ints) -> Mask:
        found = np.zeros(count, bool)
        found[measured.row[cells]] = True
        return found

    several_lines = (needed > measured.line_height[which] * _TALL) & ~measured.rotated[which]
    tall = (rows_of(which[several_lines & ~spanning]) | stretched) & styled.body
    airy = (air > 0) & rows_of(single)
    # The spreadsheet would undo air, and the room for merged or rotated text, as soon as it fitted the row.
    fixed = measured.sheet.rows.where(has_chosen_size, count)[:count] & ~(fresh & tall)
    fixed |= airy & ~tall & ~_wrapped_throughout(measured, blocks, count)
    unfitted = (measured.merged | measured.rotated)[which] & (low[which] | several_lines) & ~spanning
    fixed |= stretched | rows_of(which[unfitted])
    mended = rows_of(np.flatnonzero(low)) & (pixels > rows.padded(count)) | stretched
    return Heights(pixels, fixed, mended, airy, tall)


def _sizing_cells(measured: MeasuredCells, low: Mask, fresh: Mask, airy: Mask) -> Ints:
    """Returns the cells whose height must be worked out. `low` is by cell, and the other masks by row."""
    unusual = measured.wrap | measured.rotated | (measured.line_height > measured.sheet.grid.rows.default)
    growing = measured.grows_its_row(measured.merged, measured.wrap)
    return np.flatnonzero(low | growing | airy[measured.row] | (unusual & fresh[measured.row]))


def _styled_rows(draft: Draft, blocks: Sequence[Component], count: int) -> _Styled:
    """Tables side by side share their rows, so none gets air that would make its neighbour uneven.

    A hidden row keeps its height, so a table with collapsed or filtered rows would be uneven once opened.
    """
    model, sheet = draft.structure, draft.measured.sheet
    closed = sheet.with_rows_opened().grid.rows.sizes != sheet.grid.rows.sizes
    airy = {
        block.id
        for block in blocks
        if block.area.rows <= MOST_AIRY_ROWS and not closed[_span(block.area)].any()
    }
    tables = list(filter(is_tabular, model.blocks))
    compact = _rows_of((block.body for block in tables if block.id not in airy), count)
    air = np.zeros(count)
    for block in blocks:
        rows = _span(block.area)
        if block.type == "title" and not is_tabular(block):
            is_main = model.title is not None and block.id == model.components[model.title].id
            air[block.area.top] = max(air[block.area.top], _TITLE_AIR if is_main else _BODY_AIR)
        elif is_tabular(block):
            own = np.full(len(air[rows]), 0 if compact[_span(block.body)].any() else _BODY_AIR)
            own[: block.header_rows] = _HEADER_AIR if block.header_rows == 1 else _BODY_AIR
            air[rows] = np.maximum(air[rows], own)
    air = (
        np.where(_rows_of((block.body for block in tables), count), np.minimum(air, _BODY_AIR), air)
        * ~compact
    )
    styled = list(filter(is_tabular, blocks))
    covered = _rows_of((block.area for block in styled), count) | (air > 0)
    return _Styled(covered, _rows_of((block.body for block in styled), count), air)


def _span(area: Area) -> slice:
    return slice(area.top, area.bottom + 1)


def _rows_of(areas: Iterable[Area], count: int) -> Mask:
    rows = np.zeros(count, bool)
    for area in areas:
        rows[_span(area)] = True
    return rows


def _chosen_by_the_author(draft: Draft, count: int) -> Mask:
    """Returns the rows whose height the author set, where the plan's moves leave them."""
    sheet, moves = draft.sheet, draft.plan.row_moves
    size = max([count, len(sheet.rows.kinds), *(move.last + max(move.offset, 0) + 1 for move in moves)])
    unusual = np.abs(sheet.grid.rows.padded(size) - sheet.grid.rows.default) > _ABOUT_THE_DEFAULT
    chosen = sheet.rows.where(has_chosen_size, size) & unusual
    moved = np.zeros(size, bool) if moves else chosen
    for first, last, offset in moves:
        moved[first + offset : last + offset + 1] |= chosen[first : last + 1]
    return moved[:count]


def _wrapped_throughout(measured: MeasuredCells, blocks: Sequence[Component], count: int) -> Mask:
    """Returns the body rows of tables in which most rows have a cell that wraps, or may after a sort.

    They all stay free to grow, and so look alike in a program that fits such rows as it opens the file.
    """
    wrapping, found = np.zeros(count, bool), np.zeros(count, bool)
    wrapping[distinct(measured.row[measured.wrap & ~measured.merged])] = True
    for block in filter(is_tabular, blocks):
        rows = _span(block.body)
        is_sortable = any(each.area.meets(block.body) for each in measured.sheet.filters)
        found[rows] |= 2 * wrapping[rows].sum() > (0 if is_sortable else len(wrapping[rows]))
    return found


def _with_air(measured: MeasuredCells, which: Ints, needed: Floats, air: Floats) -> Floats:
    """A font whose lines are tall brings its own air, and one whose lines are low gets more."""
    own = air[measured.row[which]]
    leading = measured.line_height[which] - measured.font_size[which] * USUAL_LINE_SPACING
    added: Floats = np.round(np.maximum(own - leading, 0)) * (own > 0)
    added[needed > measured.line_height[which] * _PARAGRAPH] = 0
    return np.minimum(needed + added, TALLEST_ROW)


def _stretch_merged_rows(measured: MeasuredCells, which: Ints, needed: Floats, pixels: Floats) -> Mask:
    """Shares what each cell lacks among the visible rows that it spans, and returns the rows that grew."""
    stretched = np.zeros(len(pixels), bool)
    for cell, height in zip(which.tolist(), needed.tolist(), strict=True):
        span = slice(measured.row[cell], measured.bottom[cell] + 1)
        shown = pixels[span] > 0
        if (lacking := height - pixels[span].sum()) > 0:
            pixels[span] = np.minimum(pixels[span] + shown * np.ceil(lacking / shown.sum()), TALLEST_ROW)
            stretched[span] |= shown
    return stretched
