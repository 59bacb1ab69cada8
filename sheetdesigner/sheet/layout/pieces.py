"""Measures each unit of a sheet, to make the scene that placement works on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints, batches, groups
from ...core.geometry import Box
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array, meeting
from ...xlsx.grid import has_chosen_size
from ..components import Structure
from ..fit import NARROWEST, SLACK, Part, comfortable_widths, parts_of
from ..freedom import Freedom, Unit
from ..ink import LEFT, LINE_SPACING, Ink
from .scene import Piece, Scene

_SMALLEST_CHART = 400, 250
_WIDE, _MANY_WIDE = 220, 3  # a column's pixels; tables with such a column
_LONGEST_SPILL = 900
_SAMPLED_CELLS = 500  # of a column, for its typical lengths


def build_scene(
    ink: Ink, structure: Structure, freedom: Freedom, boxes: Sequence[Box], row_height: float
) -> Scene:
    """`ink` is the sheet as it will be styled."""
    parts = parts_of(ink, structure.blocks)
    wanted = np.zeros(len(ink), np.float32)
    for tabular in batches(np.flatnonzero((parts != Part.NOTE) & ~ink.merged)):
        wanted[tabular] = comfortable_widths(ink, tabular, parts)
    frames = as_array(unit.frame for unit in freedom.units if not unit.floating)
    members = dict(groups(Locator(frames).find(ink.row, ink.column) + 1))
    if sum(wanted[cells].max() > _WIDE for cells in members.values()) >= _MANY_WIDE:
        # Stacked tables share columns, so every wide one would stretch the others: these wrap more instead.
        np.minimum(wanted, _WIDE, out=wanted, where=ink.is_text)
    pieces = [
        _floating(unit, ink)
        if unit.floating
        else _of_cells(unit, ink, members.get(n + 1, np.zeros(0, np.int64)), wanted, row_height)
        for n, unit in enumerate(freedom.units)
    ]
    title = next((n for n, piece in enumerate(pieces) if piece.unit.components == [structure.title]), None)
    if title is not None:
        pieces[title].elastic = _may_widen(ink, pieces[title].unit)
    columns = ink.grid.columns
    closed = {
        c: 0.0
        for c in np.flatnonzero(columns.sizes == 0).tolist()
        if any(a.left <= c <= a.right for a in freedom.closed)
    }
    free_title = None if title is None or pieces[title].unit.pinned else title
    return Scene(structure, freedom, pieces, free_title, boxes, row_height, columns.default, closed)


def _floating(unit: Unit, ink: Ink) -> Piece:
    assert unit.floating
    box, members = unit.floating.box, unit.floating.members
    if len(members) > 1 or ink.sheet.drawings[members[0]].kind != "chart" or unit.pinned:
        return Piece(unit, width=box.width, height=box.height)
    width = min(max(box.width * 0.8, _SMALLEST_CHART[0]), 1000)
    return Piece(unit, width=width, height=min(max(box.height * 0.8, _SMALLEST_CHART[1]), 600), elastic=True)


def _of_cells(unit: Unit, ink: Ink, cells: Ints, wanted: Floats, row_height: float) -> Piece:
    frame, sheet = unit.frame, ink.sheet
    widths = _column_widths(unit, ink, cells, wanted)
    reach, heights = _overflow(frame, ink, cells, wanted, widths, row_height)
    rows = np.arange(frame.top, frame.bottom + 1)
    chosen = sheet.grid.rows.spans(rows, rows) * sheet.rows.where(has_chosen_size, frame.bottom + 1)[rows]
    characters: list[Floats] = [np.zeros(1)] * frame.columns
    counts = [0] * frame.columns
    for number, members in groups(ink.column[cells] - frame.left):
        lengths = np.sort(ink.characters(cells[members[:: len(members) // _SAMPLED_CELLS + 1]]))
        characters[number], counts[number] = lengths[(np.arange(1, 10, 2) * len(lengths)) // 10], len(members)
    return Piece(
        unit,
        widths.tolist(),
        tall=_over(np.maximum(heights, chosen), row_height),
        chosen=_over(chosen, row_height),
        characters=characters,
        counts=counts,
        width=reach,
        filtered=any(frame.meets(each.area) for each in sheet.filters),
        grows=any(frame.meets(table.area) for table in sheet.tables),
    )


def _over(heights: Floats, usual: float) -> dict[int, float]:
    rows = np.flatnonzero(heights > usual)
    return dict(zip(rows.tolist(), heights[rows].tolist(), strict=True))


def _column_widths(unit: Unit, ink: Ink, cells: Ints, wanted: Floats) -> Floats:
    """An empty column keeps its width, and so does every column under a drawing or in a pinned block."""
    frame = unit.frame
    columns = np.arange(frame.left, frame.right + 1)
    own, needed = ink.sheet.grid.columns.spans(columns, columns), np.zeros(frame.columns, wanted.dtype)
    np.maximum.at(needed, ink.column[cells] - frame.left, wanted[cells])
    widths = np.where(needed > 0, np.ceil(needed), np.minimum(own, NARROWEST * 2))
    if unit.carried or unit.pinned or ink.merged[cells].sum() > 2:
        widths = np.maximum(widths, own)
    widths[own == 0] = 0
    return widths


def _overflow(
    frame: Area, ink: Ink, cells: Ints, wanted: Floats, widths: Floats, row_height: float
) -> tuple[float, Floats]:
    """At these widths: how far to the right its text reaches, and the height that each row needs."""
    starts = np.r_[0, np.cumsum(widths)]
    cramped = (
        ink.width[cells] + ink.padding[cells] > widths.astype(np.float32)[ink.column[cells] - frame.left]
    )
    cells = cells[cramped | ink.wrap[cells] | (ink.font_size[cells] * LINE_SPACING > row_height)]
    start = starts[ink.column[cells] - frame.left]
    room = starts[np.minimum(ink.right[cells], frame.right) - frame.left + 1] - start - ink.padding[cells]
    is_note = ink.is_text[cells] & (wanted[cells] == 0)
    spills = is_note & ~ink.wrap[cells] & ~ink.merged[cells] & (ink.side[cells] == LEFT)
    reach = start[spills] + np.minimum(ink.width[cells[spills]] * (1 + SLACK) + 8, _LONGEST_SPILL)
    wraps = ink.is_text[cells] & ~spills & (ink.wrap[cells] | (ink.width[cells] > room))
    heights, single = np.zeros(frame.rows), ink.bottom[cells] == ink.row[cells]
    np.maximum.at(heights, ink.row[cells[single]] - frame.top, ink.heights(cells, wraps, room, SLACK)[single])
    return float(reach.max(initial=starts[-1])), heights


def _may_widen(ink: Ink, unit: Unit) -> bool:
    """A title is widened by merging its cells, which would strand an author's borders or fill."""
    cells, frame = ink.sheet.cells, unit.frame
    which = cells.within(frame)
    merges = ink.sheet.merges[meeting(ink.sheet.merges, frame)]
    arrays = cells.contents.hold_an_array_formula(cells.source[which])
    if unit.claims or arrays or (merges[:, 0] != merges[:, 2]).any():
        return False
    return bool((cells.column[which[cells.filled[which]]] == frame.left).all()) and not ink.painted(which)
