"""Measures each unit of a sheet, to make the scene that placement works on."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, Ints, Mask, groups
from ...xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ...xlsx.areas import Locator, as_array, meeting
from ...xlsx.grid import has_chosen_size
from ...xlsx.worksheet.tables import Filter
from ..constrain.limits import MoveLimits, Unit
from ..constrain.room import Room, room_for_edits
from ..draft import Draft
from ..finish.fit import NARROWEST, SLACK, Part, parts_of, widths_before_placing
from ..finish.fit.heights import MOST_AIRY_ROWS
from ..finish.fit.parts import cells_in
from ..job import Job
from ..measure.cells import LEFT, MeasuredCells
from ..measure.screen import GUTTER
from ..model import SheetModel
from .charge import Charge
from .chart_sizes import chart_size
from .page import Page
from .scene import Piece, Scene

_AIR = 5  # pixels, which makes the usual row the 25 that the paper's score asks for
_WIDE_COLUMN, _MANY_WIDE_TABLES = 220, 3
_ROOM_FOR_SHORT_LISTS = 800  # pixels; the columns that they share with other tables stretch them to a screen
_SHORT_VALUE = 120  # pixels
_WIDEST_BLANK_COLUMN = NARROWEST * 2
_FEW_MERGES = 2  # a block with more was shaped by its author, and keeps its widths
_LONGEST_SPILL, _SPILL_MARGIN = 900, 8  # pixels
_SAMPLED_CELLS = 500  # of a column, for its typical lengths
_TYPICAL = np.array([0.1, 0.3, 0.5, 0.7, 0.9])  # the quantiles that stand for a column's lengths


def build_scene(page: Page, draft: Draft, limits: MoveLimits, charge: Charge) -> Scene:
    """Measures the sheet as the draft has styled it."""
    job = page.job
    measured, structure, row_height = draft.measured.opened, job.structure, _row_height(draft)
    frames = as_array(unit.frame for unit in limits.units if not unit.floating)
    members = dict(groups(Locator(frames).find(measured.row, measured.column) + 1))
    parts = parts_of(measured, structure.blocks)
    sizing = _sizing_cells(measured, structure, parts)
    cells = {
        n: members.get(n + 1, np.zeros(0, np.int64))
        for n, unit in enumerate(limits.units)
        if not unit.floating
    }
    wanted = {
        n: _wanted_widths(limits.units[n], measured, own[sizing[own]], parts, structure)
        for n, own in cells.items()
    }
    if sum(each.max() > _WIDE_COLUMN for each in wanted.values()) >= _MANY_WIDE_TABLES:
        # Stacked tables share columns, so every wide one would stretch the others: these wrap more instead.
        wanted = {n: each.clip(max=_WIDE_COLUMN) for n, each in wanted.items()}
    pieces = [
        _of_drawings(unit, job)
        if unit.floating
        else _of_cells(unit, measured, cells[n], wanted[n], sizing, row_height)
        for n, unit in enumerate(limits.units)
    ]
    for piece in pieces:
        _narrow_spacers(piece, structure)
    _give_rooms(pieces, job, draft.plan.filter)
    title = _title_piece(pieces, structure)
    if title is not None:
        pieces[title].elastic = pieces[title].unit.components == [structure.heading] and _may_widen(
            measured, pieces[title].unit
        )
    columns, rows = draft.sheet.grid
    hidden = np.flatnonzero(columns.sizes == 0).tolist()
    closed = [c for c in hidden if any(lines.left <= c <= lines.right for lines in limits.closed)]
    return Scene(
        page,
        limits,
        charge,
        pieces,
        title,
        job.before.drawings,
        row_height,
        rows.default,
        columns.default,
        closed,
    )


def _row_height(draft: Draft) -> float:
    """Fitting gives styled tables airy rows. A chart's rows get the same, as a table may share them."""
    is_short = all(block.area.rows <= MOST_AIRY_ROWS for block in draft.structure.blocks)
    return draft.sheet.grid.rows.default + (_AIR if draft.styled and is_short else 0)


def _sizing_cells(measured: MeasuredCells, structure: SheetModel, parts: Ints) -> Mask:
    """Returns the cells that size their columns. Notes and merged cells do not."""
    # A fact's short value must not run on into the gutter, where it would touch the block beside it.
    in_pairs = cells_in(measured, (block.area for block in structure.blocks if block.form == "pairs"))
    sizing: Mask = (parts != Part.NOTE) | (in_pairs & (measured.width <= _SHORT_VALUE))
    return sizing & ~measured.merged


def _wanted_widths(
    unit: Unit, measured: MeasuredCells, cells: Ints, parts: Ints, structure: SheetModel
) -> Floats:
    tables = [each for n in unit.components if (each := structure.components[n]).table]
    return widths_before_placing(measured, cells, parts, tables)[unit.frame.left : unit.frame.right + 1]


def _narrow_spacers(piece: Piece, structure: SheetModel) -> None:
    """A table's other half, or a remark on its row, must not stand further off than unrelated neighbours."""
    members = [structure.components[n] for n in piece.unit.components]
    others = [each for each in members if each.form not in ("table", "pairs")]
    if piece.unit.pinned or any(each.form != "text" for each in others):
        return  # Drawings lie across the blank columns.
    first_text = min((each.area.left for each in others), default=LAST_COLUMN)  # It may spill to the right.
    for offset, width in enumerate(piece.widths):
        column = piece.unit.frame.left + offset
        is_blank = not any(each.area.left <= column <= each.area.right for each in members)
        if width > GUTTER and is_blank and column < first_text:
            piece.widths[offset], piece.width = GUTTER, piece.width - width + GUTTER
    if first_text == piece.unit.frame.right and len(others) < len(members):
        # The room for a remark's overflow belongs after it. Shared among the columns, it would push it along.
        piece.widths[-1] += max(piece.width - sum(piece.widths), 0)


def _give_rooms(pieces: list[Piece], job: Job, planned_filter: Area | None) -> None:
    """A list that is about to get filter buttons needs the same room as one that has them."""
    sheet = job.sheet
    if planned_filter:
        sheet = replace(sheet, filters=[*sheet.filters, Filter(planned_filter, active=False)])
    # A language model's correction may add a room, but never takes one away.
    readings = job.structure, job.first_reading
    piece_of = {each: piece for piece in pieces for each in piece.unit.components}
    for number, piece in piece_of.items():
        piece.is_table |= any(each.components[number].form in ("table", "pairs") for each in readings)
    rooms = {room for reading in readings for room in room_for_edits(sheet, reading)}
    _grant(rooms, piece_of)


def _grant(rooms: set[Room], piece_of: dict[int, Piece]) -> None:
    """Lists with nothing under them must stand side by side, so a short list's room is not always granted.

    It is not where the lists would grow too wide together, or where hidden or outlined rows prevent it.
    """

    def priority(room: Room) -> tuple[bool, int, Room]:
        return room.is_of_a_short_list, -piece_of[room.block].unit.frame.rows, room

    pieces = piece_of.values()
    must_stack = any(lines.columns == LAST_COLUMN for piece in pieces for lines in piece.unit.claims)
    width = 0.0
    for room in sorted(rooms, key=priority):
        piece = piece_of[room.block]
        wider = width + (0 if piece.rooms else piece.width + GUTTER)
        if not room.is_of_a_short_list or not (must_stack or (width and wider > _ROOM_FOR_SHORT_LISTS)):
            piece.rooms.append(room)
            width = wider


def _title_piece(pieces: list[Piece], structure: SheetModel) -> int | None:
    """The title is placed by itself, with its subtitle, unless it is pinned, tied to a table, or spills."""
    if any(piece.is_at_a1 for piece in pieces):
        return None
    for number, piece in enumerate(pieces):
        members = piece.unit.components
        if structure.heading in members and not piece.unit.pinned:
            is_text = all(structure.components[n].form == "text" for n in members)
            return number if is_text and all(area.bottom < LAST_ROW for area in piece.unit.claims) else None
    return None


def _of_drawings(unit: Unit, job: Job) -> Piece:
    assert unit.floating
    cluster, columns = unit.floating, job.before.grid.columns
    if unit.pinned:  # its columns keep their widths, so that it stays on its cells
        widths = [columns.size(column) for column in range(unit.frame.left, unit.frame.right + 1)]
        return Piece(unit, widths, width=cluster.box.width, height=cluster.box.height)
    if not cluster.is_lone_chart:
        return Piece(unit, width=cluster.box.width, height=cluster.box.height)
    size = chart_size(job.sheet.drawings[cluster.members[0]], cluster.box, job.book)
    return Piece(unit, width=size.least.width, height=size.least.height, elastic=True, chart=size)


def _of_cells(
    unit: Unit, measured: MeasuredCells, cells: Ints, wanted: Floats, sizing: Mask, row_height: float
) -> Piece:
    frame, sheet = unit.frame, measured.sheet
    widths = _column_widths(unit, measured, cells, wanted)
    reach, heights = _overflow(frame, measured, cells, sizing, widths, row_height)
    rows = np.arange(frame.top, frame.bottom + 1)
    chosen = sheet.grid.rows.spans(rows, rows) * sheet.rows.where(has_chosen_size, frame.bottom + 1)[rows]
    characters: list[Floats] = [np.zeros(len(_TYPICAL))] * frame.columns
    counts = [0] * frame.columns
    for number, members in groups(measured.column[cells] - frame.left):
        lengths = np.sort(measured.characters(cells[members[:: len(members) // _SAMPLED_CELLS + 1]]))
        characters[number], counts[number] = lengths[(_TYPICAL * len(lengths)).astype(int)], len(members)
    return Piece(
        unit,
        widths.tolist(),
        tall=_taller_than(np.maximum(heights, chosen), row_height),
        chosen=_taller_than(chosen, row_height),
        characters=characters,
        counts=counts,
        width=reach,
    )


def _taller_than(heights: Floats, usual: float) -> dict[int, float]:
    rows = np.flatnonzero(heights > usual)
    return dict(zip(rows.tolist(), heights[rows].tolist(), strict=True))


def _column_widths(unit: Unit, measured: MeasuredCells, cells: Ints, wanted: Floats) -> Floats:
    """An empty column keeps its width, as does any under a drawing or in a block pinned away from A1."""
    frame = unit.frame
    columns = np.arange(frame.left, frame.right + 1)
    own = measured.sheet.grid.columns.spans(columns, columns)
    widths = np.where(wanted > 0, wanted, np.minimum(own, _WIDEST_BLANK_COLUMN))
    if unit.carried or (unit.pinned and frame[:2] != (1, 1)) or measured.merged[cells].sum() > _FEW_MERGES:
        widths = np.maximum(widths, own)
    widths[own == 0] = 0
    return widths


def _overflow(
    frame: Area, measured: MeasuredCells, cells: Ints, sizing: Mask, widths: Floats, row_height: float
) -> tuple[float, Floats]:
    """Returns how far to the right the text reaches at these widths, and the height that each row needs."""
    starts = np.r_[0, np.cumsum(widths)]
    cramped = (
        measured.width[cells] + measured.padding[cells]
        > widths.astype(np.float32)[measured.column[cells] - frame.left]
    )
    cells = cells[cramped | measured.wrap[cells] | (measured.line_height[cells] > row_height)]
    start = starts[measured.column[cells] - frame.left]
    room = (
        starts[np.minimum(measured.right[cells], frame.right) - frame.left + 1]
        - start
        - measured.padding[cells]
    )
    is_note = measured.is_text[cells] & ~sizing[cells]
    spills = is_note & ~measured.wrap[cells] & ~measured.merged[cells] & (measured.side[cells] == LEFT)
    reach = start[spills] + np.minimum(
        measured.width[cells[spills]] * (1 + SLACK) + _SPILL_MARGIN, _LONGEST_SPILL
    )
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
