"""Turns the ranges that a model gave into a layout. Its slips in counting cells are mended on the way."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import permutations
from math import ceil

from ...core.geometry import Axis
from ...xlsx.address import WHOLE_SHEET, Area
from ..arrange.scene import Piece, Scene
from ..arrange.tracks import Layout, Spot, Tracks, size_rows, size_tracks
from ..constrain.room import ROWS_BETWEEN_TABLES

_LARGEST_CHART = 1000, 600  # pixels
_MARGIN = 30  # rows and columns beyond those that all pieces in a line would need


def least_size(scene: Scene, piece: Piece) -> tuple[int, int]:
    """Returns the fewest rows and columns that hold the piece."""
    if piece.floats and not piece.unit.pinned:
        return scene.rows_for(piece.height), max(ceil(piece.width / scene.column_width), 1)
    return piece.unit.frame.rows, piece.unit.frame.columns


def reach(scene: Scene) -> Area:
    """Returns the cells in which a piece may sensibly start."""
    sizes = [least_size(scene, piece) for piece in scene.pieces]
    frames = [piece.unit.frame for piece in scene.pieces]
    bottom = max(frame.bottom for frame in frames) + sum(rows + 1 for rows, _ in sizes)
    right = max(frame.right for frame in frames) + sum(columns + 1 for _, columns in sizes)
    return Area(1, 1, bottom + _MARGIN, right + _MARGIN)


def from_ranges(scene: Scene, ranges: Mapping[int, Area]) -> Layout:
    """A piece without a range stays where it is. The result may still be unsafe."""
    pieces = scene.pieces
    asked = {n: _sized(scene, pieces[n], area) for n, area in ranges.items()}
    areas = {n: piece.unit.frame for n, piece in enumerate(pieces) if n not in ranges}
    _settle(scene, _with_gutters(asked), areas)
    cells = {n: area for n, area in areas.items() if not pieces[n].floats}
    lefts = {n: area.left for n, area in cells.items() if n not in ranges or not pieces[n].elastic}
    drawn = [area for n, area in areas.items() if n not in cells]
    beside = {c for area in areas.values() for c in (area.left - 1, area.right + 1) if c}
    last = max(area.left for area in areas.values())
    gutters = [c for c in beside if c < last and not any(a.left <= c <= a.right for a in drawn)]
    gutters += [a.right + 1 for a, b in permutations(cells.values(), 2) if a.right + 2 == b.left]
    return _on_columns(scene, size_tracks(scene, Axis.X, lefts, gutters), areas)


def _on_columns(scene: Scene, columns: Tracks, areas: Mapping[int, Area]) -> Layout:
    """A drawing that lacks room runs on to the right if that is free. Otherwise its columns are widened."""
    runs_on = {n for n in areas if scene.pieces[n].floats and _is_free_to_the_right(scene, areas, n)}
    for number, area in sorted(areas.items(), key=lambda item: item[1].columns):
        piece = scene.pieces[number]
        neighbours = [a.left for a in areas.values() if a.left > area.right and a.meets(area.whole_rows)]
        if piece.floats and not piece.unit.pinned and number not in runs_on:
            columns.widen(area.left, area.right, piece.width)
        elif neighbours and not piece.floats:
            columns.widen(area.left, max(min(neighbours) - 2, area.right), piece.width)
    spots = {}
    for number, area in sorted(areas.items()):
        piece, left = scene.pieces[number], columns.start(area.left)
        is_title = number == scene.title and piece.elastic  # too few merged cells would cut its text
        if is_title or (number in runs_on and not piece.unit.pinned):
            area = area._replace(right=max(area.right, columns.at(left + piece.width - 1)))
        right = columns.start(area.right + 1)
        if piece.floats and not piece.unit.pinned:
            right = min(right, left + _LARGEST_CHART[0]) if piece.elastic else left + piece.width
        spots[number] = Spot(area, left, right)
    return Layout(spots, columns, size_rows(scene, spots))


def _is_free_to_the_right(scene: Scene, areas: Mapping[int, Area], number: int) -> bool:
    """No piece stands there, and no list above may grow into it."""
    own = areas[number]
    for other, area in areas.items():
        may_grow = any(room.bars_drawings for room in scene.pieces[other].rooms_below)
        if area.left > own.right and area.top <= own.bottom and (may_grow or area.bottom >= own.top):
            return False
    return True


def _sized(scene: Scene, piece: Piece, area: Area) -> Area:
    """Only a title or chart takes its size from the range."""
    rows, columns = least_size(scene, piece)
    if piece.floats:
        most = ceil(_LARGEST_CHART[0] / scene.column_width) if piece.elastic else columns
        columns = min(area.columns, most) if area.columns > 1 else columns
        rows = max(rows, min(area.rows, scene.rows_for(_LARGEST_CHART[1])) * piece.elastic)
    elif piece.elastic:
        columns = max(columns, min(area.right, reach(scene).right) - area.left + 1)
    return Area(area.top, area.left, area.top + rows - 1, area.left + columns - 1)


def _with_gutters(areas: Mapping[int, Area]) -> dict[int, Area]:
    """Inserts a whole row or column wherever two pieces touch, which keeps their alignment."""
    pairs = list(permutations(areas.values(), 2))
    rows = {b.top for a, b in pairs if a.bottom + 1 == b.top and a.grown(1, 0).meets(b)}
    columns = {b.left for a, b in pairs if a.right + 1 == b.left and a.grown(0, 1).meets(b)}
    return {
        n: area.shifted(sum(row <= area.top for row in rows), sum(column <= area.left for column in columns))
        for n, area in areas.items()
    }


def _settle(scene: Scene, asked: Mapping[int, Area], placed: dict[int, Area]) -> None:
    """Adds each piece to `placed`, as near to its range as it may go, and down past what is in its way.

    A drawing that the model laid over another piece stays there, for reflection to point out.
    """
    pieces = scene.pieces
    closed = scene.limits.occupied + scene.limits.closed
    for number, area in sorted(asked.items(), key=lambda item: item[1]):
        unit = pieces[number].unit
        down, across = area.top - unit.frame.top, area.left - unit.frame.left
        area = area.shifted(_within(down, *unit.down) - down, _within(across, *unit.across) - across)
        area = _out_of_rooms(scene, number, area, placed)
        obstacles = [
            _kept_clear(scene, n, number, other)
            for n, other in placed.items()
            if not ((unit.floating or pieces[n].floats) and asked.get(n, other).meets(asked[number]))
        ]
        for obstacle in sorted(obstacles + closed):
            if obstacle.meets(area) and obstacle.bottom + area.rows <= WHOLE_SHEET.bottom:
                area = area.shifted(obstacle.bottom + 1 - area.top, 0)
        placed[number] = area


def _within(offset: int, least: int, most: int) -> int:
    return min(max(offset, least), most)


def _out_of_rooms(scene: Scene, number: int, area: Area, placed: Mapping[int, Area]) -> Area:
    """A piece that stands under a list which may grow, or that would have to go there, goes to its right."""
    for owner, own in sorted(placed.items(), key=lambda item: item[1].left):
        frame = scene.pieces[owner].unit.frame
        for room in scene.pieces[owner].rooms_below:
            way = room.area.shifted(own.top - frame.top, own.left - frame.left)
            is_barred = room.bars_drawings or not scene.pieces[number].floats
            if is_barred and way._replace(top=own.top).meets(area):
                area = area.shifted(0, max(way.right, own.right + 1) + 1 - area.left)
    return area


def _kept_clear(scene: Scene, placed: int, coming: int, area: Area) -> Area:
    """Returns a placed piece's cells with their gutter, or its whole rows if a filter needs those."""
    first, second = scene.pieces[placed], scene.pieces[coming]
    area = area.grown(ROWS_BETWEEN_TABLES if first.is_table and not second.floats else 1, 1)
    return area.whole_rows if first.keeps_its_rows or second.keeps_its_rows else area
