"""Measures each unit of a sheet, to make the scene that placement works on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints, batches, groups
from ...core.geometry import Box
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array, meeting
from ...xlsx.grid import has_chosen_size
from ..constrain.limits import MoveLimits, Unit
from ..finish.fit import NARROWEST, SLACK, Part, comfortable_widths, parts_of
from ..measure.cells import LEFT, LINE_SPACING, MeasuredCells
from ..model import SheetModel
from .scene import Piece, Scene

_SMALLEST_CHART = 400, 250
_WIDE, _MANY_WIDE = 220, 3  # a column's pixels; tables with such a column
_LONGEST_SPILL = 900
_SAMPLED_CELLS = 500  # of a column, for its typical lengths


def build_scene(
    measured: MeasuredCells,
    structure: SheetModel,
    limits: MoveLimits,
    boxes: Sequence[Box],
    row_height: float,
) -> Scene:
    """`measured` is the sheet as it will be styled."""
    parts = parts_of(measured, structure.blocks)
    wanted = np.zeros(len(measured), np.float32)
    for tabular in batches(np.flatnonzero((parts != Part.NOTE) & ~measured.merged)):
        wanted[tabular] = comfortable_widths(measured, tabular, parts)
    frames = as_array(unit.frame for unit in limits.units if not unit.floating)
    members = dict(groups(Locator(frames).find(measured.row, measured.column) + 1))
    if sum(wanted[cells].max() > _WIDE for cells in members.values()) >= _MANY_WIDE:
        # Stacked tables share columns, so every wide one would stretch the others: these wrap more instead.
        np.minimum(wanted, _WIDE, out=wanted, where=measured.is_text)
    pieces = [
        _floating(unit, measured)
        if unit.floating
        else _of_cells(unit, measured, members.get(n + 1, np.zeros(0, np.int64)), wanted, row_height)
        for n, unit in enumerate(limits.units)
    ]
    title = next((n for n, piece in enumerate(pieces) if piece.unit.components == [structure.title]), None)
    if title is not None:
        pieces[title].elastic = _may_widen(measured, pieces[title].unit)
    columns = measured.grid.columns
    closed = {
        c: 0.0
        for c in np.flatnonzero(columns.sizes == 0).tolist()
        if any(a.left <= c <= a.right for a in limits.closed)
    }
    free_title = None if title is None or pieces[title].unit.pinned else title
    return Scene(structure, limits, pieces, free_title, boxes, row_height, columns.default, closed)


def _floating(unit: Unit, measured: MeasuredCells) -> Piece:
    assert unit.floating
    box, members = unit.floating.box, unit.floating.members
    if len(members) > 1 or measured.sheet.drawings[members[0]].kind != "chart" or unit.pinned:
        return Piece(unit, width=box.width, height=box.height)
    width = min(max(box.width * 0.8, _SMALLEST_CHART[0]), 1000)
    return Piece(unit, width=width, height=min(max(box.height * 0.8, _SMALLEST_CHART[1]), 600), elastic=True)


def _of_cells(unit: Unit, measured: MeasuredCells, cells: Ints, wanted: Floats, row_height: float) -> Piece:
    frame, sheet = unit.frame, measured.sheet
    widths = _column_widths(unit, measured, cells, wanted)
    reach, heights = _overflow(frame, measured, cells, wanted, widths, row_height)
    rows = np.arange(frame.top, frame.bottom + 1)
    chosen = sheet.grid.rows.spans(rows, rows) * sheet.rows.where(has_chosen_size, frame.bottom + 1)[rows]
    characters: list[Floats] = [np.zeros(1)] * frame.columns
    counts = [0] * frame.columns
    for number, members in groups(measured.column[cells] - frame.left):
        lengths = np.sort(measured.characters(cells[members[:: len(members) // _SAMPLED_CELLS + 1]]))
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


def _column_widths(unit: Unit, measured: MeasuredCells, cells: Ints, wanted: Floats) -> Floats:
    """An empty column keeps its width, and so does every column under a drawing or in a pinned block."""
    frame = unit.frame
    columns = np.arange(frame.left, frame.right + 1)
    own, needed = measured.sheet.grid.columns.spans(columns, columns), np.zeros(frame.columns, wanted.dtype)
    np.maximum.at(needed, measured.column[cells] - frame.left, wanted[cells])
    widths = np.where(needed > 0, np.ceil(needed), np.minimum(own, NARROWEST * 2))
    if unit.carried or unit.pinned or measured.merged[cells].sum() > 2:
        widths = np.maximum(widths, own)
    widths[own == 0] = 0
    return widths


def _overflow(
    frame: Area, measured: MeasuredCells, cells: Ints, wanted: Floats, widths: Floats, row_height: float
) -> tuple[float, Floats]:
    """At these widths: how far to the right its text reaches, and the height that each row needs."""
    starts = np.r_[0, np.cumsum(widths)]
    cramped = (
        measured.width[cells] + measured.padding[cells]
        > widths.astype(np.float32)[measured.column[cells] - frame.left]
    )
    cells = cells[cramped | measured.wrap[cells] | (measured.font_size[cells] * LINE_SPACING > row_height)]
    start = starts[measured.column[cells] - frame.left]
    room = (
        starts[np.minimum(measured.right[cells], frame.right) - frame.left + 1]
        - start
        - measured.padding[cells]
    )
    is_note = measured.is_text[cells] & (wanted[cells] == 0)
    spills = is_note & ~measured.wrap[cells] & ~measured.merged[cells] & (measured.side[cells] == LEFT)
    reach = start[spills] + np.minimum(measured.width[cells[spills]] * (1 + SLACK) + 8, _LONGEST_SPILL)
    wraps = measured.is_text[cells] & ~spills & (measured.wrap[cells] | (measured.width[cells] > room))
    heights, single = np.zeros(frame.rows), measured.bottom[cells] == measured.row[cells]
    np.maximum.at(
        heights, measured.row[cells[single]] - frame.top, measured.heights(cells, wraps, room, SLACK)[single]
    )
    return float(reach.max(initial=starts[-1])), heights


def _may_widen(measured: MeasuredCells, unit: Unit) -> bool:
    """A title is widened by merging its cells, which would strand an author's borders or fill."""
    cells, frame = measured.sheet.cells, unit.frame
    which = cells.within(frame)
    merges = measured.sheet.merges[meeting(measured.sheet.merges, frame)]
    arrays = cells.contents.hold_an_array_formula(cells.source[which])
    if unit.claims or arrays or (merges[:, 0] != merges[:, 2]).any():
        return False
    return bool((cells.column[which[cells.filled[which]]] == frame.left).all()) and not measured.painted(
        which
    )
