"""The units of a sheet as placement sees them: each with the sizes that it needs wherever it goes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from ...core.arrays import Floats, Ints, batches, groups
from ...core.geometry import Box
from ...xlsx.areas import Locator, as_array, meeting
from ..components import Structure
from ..fit import NARROWEST, SLACK, Part, comfortable_widths, parts_of
from ..ink import LEFT, LINE_SPACING, Ink
from ..safety import Freedom, Unit

GUTTER = 20
SMALLEST_CHART = 400, 250
_WIDE, _MANY_WIDE = 220, 3  # a column's pixels; tables with such a column
_LONGEST_SPILL = 900


@dataclass
class Piece:
    unit: Unit
    widths: list[float] = field(default_factory=list)  # of each of its columns; 0 where it is hidden
    tall: dict[int, float] = field(default_factory=dict)  # rows that need more than the usual, from its top
    chosen: dict[int, float] = field(default_factory=dict)  # those whose height the author chose
    characters: list[Floats] = field(default_factory=list)  # a few typical lengths of text in each column
    counts: list[int] = field(default_factory=list)  # of cells in each column
    width: float = 0  # the least, with text that spills
    height: float = 0  # a drawing's
    elastic: bool = False  # a chart, or a title that may be widened
    filtered: bool = False  # it has filter buttons, so its rows may come to be hidden
    grows: bool = False  # an Excel table, which people add rows to

    @property
    def floats(self) -> bool:
        return self.unit.floating is not None


@dataclass(frozen=True)
class Scene:
    structure: Structure
    freedom: Freedom
    pieces: list[Piece]  # one for each unit
    title: int | None  # the piece that goes first, if it can be moved
    boxes: Sequence[Box]  # each drawing, where it was
    row_height: float
    column_width: float
    closed_columns: dict[int, float]  # those that keep a width whatever is placed

    @property
    def movable(self) -> list[int]:
        """The pieces to be placed under the title, in their present reading order."""
        free = (n for n, piece in enumerate(self.pieces) if not piece.unit.pinned and n != self.title)
        return sorted(free, key=lambda n: self.pieces[n].unit.frame)

    def rows_for(self, height: float) -> int:
        return max(ceil(height / self.row_height - 0.05), 1)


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
        else _of_cells(unit, ink, members.get(n + 1), wanted, row_height)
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
    width = min(max(box.width * 0.8, SMALLEST_CHART[0]), 1000)
    return Piece(unit, width=width, height=min(max(box.height * 0.8, SMALLEST_CHART[1]), 600), elastic=True)


def _of_cells(unit: Unit, ink: Ink, cells: Ints | None, wanted: Floats, row_height: float) -> Piece:
    frame, (columns, rows) = unit.frame, ink.sheet.grid
    cells = np.zeros(0, np.int64) if cells is None else cells
    own = columns.spans(*[np.arange(frame.left, frame.right + 1)] * 2)
    column = ink.column[cells] - frame.left
    needed = np.zeros(frame.columns, wanted.dtype)
    np.maximum.at(needed, column, wanted[cells])
    # An empty column keeps its width, and so does every column under a drawing or in a pinned block.
    widths = np.where(needed > 0, np.ceil(needed), np.minimum(own, NARROWEST * 2))
    if unit.carried or unit.pinned or ink.merged[cells].sum() > 2:
        widths = np.maximum(widths, own)
    widths[own == 0] = 0
    characters: list[Floats] = [np.zeros(1)] * frame.columns
    counts = [0] * frame.columns
    for number, members in groups(column):
        lengths = np.sort(ink.characters(cells[members[:: len(members) // 500 + 1]]))
        characters[number], counts[number] = lengths[(np.arange(1, 10, 2) * len(lengths)) // 10], len(members)
    starts = np.r_[0, np.cumsum(widths)]
    # From here on, only the cells that may spill or need a taller row.
    cramped = ink.width[cells] + ink.padding[cells] > widths.astype(np.float32)[column]
    notable = cramped | ink.wrap[cells] | (ink.font_size[cells] * LINE_SPACING > row_height)
    cells, column = cells[notable], column[notable]
    spills = (
        (wanted[cells] == 0)
        & ink.is_text[cells]
        & ~ink.wrap[cells]
        & ~ink.merged[cells]
        & (ink.side[cells] == LEFT)
    )
    reach = starts[column[spills]] + np.minimum(ink.width[cells[spills]] * (1 + SLACK) + 8, _LONGEST_SPILL)
    room = (
        starts[np.minimum(ink.right[cells], frame.right) - frame.left + 1]
        - starts[column]
        - ink.padding[cells]
    )
    wraps = ink.is_text[cells] & ~spills & (ink.wrap[cells] | (ink.width[cells] > room))
    heights = np.zeros(frame.rows)
    single = ink.bottom[cells] == ink.row[cells]
    np.maximum.at(heights, ink.row[cells[single]] - frame.top, ink.heights(cells, wraps, room, SLACK)[single])
    chosen = ink.sheet.rows.where(lambda row: "customHeight" in row, frame.bottom + 1)[
        frame.top : frame.bottom + 1
    ]
    authored = rows.spans(*[np.arange(frame.top, frame.bottom + 1)] * 2) * chosen
    heights = np.maximum(heights, authored)
    tall = np.flatnonzero(heights > row_height)
    piece = Piece(unit, widths.tolist(), dict(zip(tall.tolist(), heights[tall].tolist(), strict=True)))
    piece.chosen = {row: float(authored[row]) for row in np.flatnonzero(authored > row_height).tolist()}
    piece.width = max(float(starts[-1]), float(reach.max(initial=0)))
    piece.characters, piece.counts = characters, counts
    piece.filtered = any(frame.meets(each.area) for each in ink.sheet.filters)
    piece.grows = any(frame.meets(table.area) for table in ink.sheet.tables)
    return piece


def _may_widen(ink: Ink, unit: Unit) -> bool:
    """A title is widened by merging its cells, which would leave an author's borders or fill in
    the middle.
    """
    cells, frame = ink.sheet.cells, unit.frame
    which = cells.within(frame)
    merges = ink.sheet.merges[meeting(ink.sheet.merges, frame)]
    arrays = any(b' t="array"' in each for each in cells.contents.formulas(cells.source[which]))
    if unit.claims or arrays or (merges[:, 0] != merges[:, 2]).any():
        return False
    return bool((cells.column[which[cells.filled[which]]] == frame.left).all()) and not ink.painted(which)
