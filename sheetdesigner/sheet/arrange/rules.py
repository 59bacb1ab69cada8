"""The hard rules, which hold whoever proposed a layout."""

from __future__ import annotations

from ...xlsx.address import LAST_COLUMN, WHOLE_SHEET, Area
from ...xlsx.areas import as_array, listed_pairs
from .scene import Scene
from .tracks import Layout

_NOBODY = -1  # owns what is reserved on the sheet itself
Owned = list[tuple[int, Area]]


def offset_of(scene: Scene, layout: Layout, number: int) -> tuple[int, int]:
    area, frame = layout.spots[number].area, scene.pieces[number].unit.frame
    return area.top - frame.top, area.left - frame.left


def is_safe(scene: Scene, layout: Layout) -> bool:
    units = [piece.unit for piece in scene.pieces]
    offsets = [offset_of(scene, layout, number) for number in range(len(units))]
    on_grid = all(WHOLE_SHEET.holds(spot.area) for spot in layout.spots.values())
    if not on_grid or not all(unit.allows(*offset) for unit, offset in zip(units, offsets, strict=True)):
        return False
    # What was wrong between things that do not move is no fault of the layout.
    fixed = {_NOBODY, *(number for number, unit in enumerate(units) if unit.pinned)}
    cells = [(n, spot.area) for n, spot in layout.spots.items() if not units[n].floating]
    if any(n not in fixed and area.meets(empty) for empty in scene.limits.occupied for n, area in cells):
        return False
    is_tree = layout.recipe is not None and len(fixed) == 1  # which keeps its pieces apart
    return _respects_claims(scene, layout, offsets, fixed) and (is_tree or _has_gutters(cells, fixed))


def _respects_claims(scene: Scene, layout: Layout, offsets: list[tuple[int, int]], fixed: set[int]) -> bool:
    pieces = list(enumerate(scene.pieces))
    claims = [(_NOBODY, area) for area in scene.limits.closed]
    claims += [(n, claim.shifted(*offsets[n])) for n, piece in pieces for claim in piece.unit.claims]
    if not claims:
        return True
    # A title counts at its own size: the empty part of its merge may cross any column.
    bodies = [(n, piece.unit.frame.shifted(*offsets[n])) for n, piece in pieces if not piece.floats]
    drawn = [(n, layout.spots[n].area) for n, piece in pieces if piece.floats]
    occupied = [(_NOBODY, area) for area in scene.limits.occupied]
    for owner, claim in claims:
        if claim.columns == LAST_COLUMN:
            others = bodies + drawn
        else:  # a drawing may lie across a hidden column, or where a pivot table might one day reach
            others = bodies + occupied + (drawn if owner != _NOBODY and not scene.pieces[owner].grows else [])
        if any(n != owner and not {n, owner} <= fixed and area.meets(claim) for n, area in others):
            return False
    return True


def _has_gutters(cells: Owned, fixed: set[int]) -> bool:
    touching = listed_pairs(as_array(area for _, area in cells), 1, 1)
    return all({cells[a][0], cells[b][0]} <= fixed for a, b in touching)
