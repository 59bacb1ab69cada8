"""The hard rules, which hold whoever proposed a layout."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...xlsx.address import LAST_COLUMN, WHOLE_SHEET, Area, bounding_range
from ...xlsx.areas import as_array, listed_pairs
from ..constrain.room import ROWS_BETWEEN_TABLES
from .scene import Scene
from .tracks import Layout

_Offsets = Sequence[tuple[int, int]]  # by piece


def offset_of(scene: Scene, layout: Layout, number: int) -> tuple[int, int]:
    area, frame = layout.spots[number].area, scene.pieces[number].unit.frame
    return area.top - frame.top, area.left - frame.left


def is_safe(scene: Scene, layout: Layout) -> bool:
    """What was wrong between two things that are both pinned is no fault of the layout."""
    offsets = [offset_of(scene, layout, number) for number in range(len(scene.pieces))]
    return (
        _is_within_limits(scene, layout, offsets)
        and _leaves_room_for_edits(scene, layout, offsets)
        and _respects_claims(scene, layout, offsets)
        and _prints_the_same(scene, layout)
        and _has_gutters(scene, layout)
    )


def _is_within_limits(scene: Scene, layout: Layout, offsets: _Offsets) -> bool:
    on_grid = all(WHOLE_SHEET.holds(spot.area) for spot in layout.spots.values())
    return on_grid and all(piece.unit.allows(*by) for piece, by in zip(scene.pieces, offsets, strict=True))


def _leaves_room_for_edits(scene: Scene, layout: Layout, offsets: _Offsets) -> bool:
    """The closing notes of a page may stand under a short list."""
    return not any(
        _is_entered(
            scene,
            layout,
            room.area.shifted(*offsets[owner]),
            owner,
            room.bars_drawings,
            spared=scene.notes if room.is_of_a_short_list else (),
        )
        for owner, piece in enumerate(scene.pieces)
        for room in piece.rooms
    )


def _respects_claims(scene: Scene, layout: Layout, offsets: _Offsets) -> bool:
    """No piece enters the cells that another's ranges reach, an empty cell that is read, or a hidden line."""
    limits = scene.limits
    for owner, piece in enumerate(scene.pieces):
        for claim in (claim.shifted(*offsets[owner]) for claim in piece.unit.claims):
            swallows = claim.columns < LAST_COLUMN and any(map(claim.meets, limits.occupied))
            if (swallows and not piece.unit.pinned) or _is_entered(scene, layout, claim, owner, True):
                return False
    if any(_is_entered(scene, layout, area, None, False, whole_title=True) for area in limits.occupied):
        return False
    # A drawing may lie across a hidden column, but not across hidden rows.
    return not any(_is_entered(scene, layout, a, None, a.columns == LAST_COLUMN) for a in limits.closed)


def _is_entered(
    scene: Scene,
    layout: Layout,
    area: Area,
    owner: int | None,
    by_drawings: bool,
    whole_title: bool = False,
    spared: Collection[int] = (),
) -> bool:
    """The title counts at its own width unless `whole_title` is set, as its merge may cross any column."""
    is_fixed = owner is None or scene.pieces[owner].unit.pinned
    for number, (own, _, _) in layout.spots.items():
        if number != owner and own.meets(area) and number not in spared:
            piece = scene.pieces[number]
            if number == scene.title and not whole_title:
                own = own._replace(right=own.left + piece.unit.frame.columns - 1)
            if own.meets(area) and (by_drawings or not piece.floats) and not (is_fixed and piece.unit.pinned):
                return True
    return False


def _prints_the_same(scene: Scene, layout: Layout) -> bool:
    """One range must hold all that printed, and nothing that did not."""
    printed = [spot.area for n, spot in layout.spots.items() if scene.pieces[n].unit.prints]
    if not printed:
        return True
    page = bounding_range(printed)
    return sum(page.meets(spot.area) for spot in layout.spots.values()) == len(printed)


def _has_gutters(scene: Scene, layout: Layout) -> bool:
    """Blocks do not touch, and there is room to type a row under a table without joining the next."""
    if layout.recipe is not None and not scene.pinned:
        return True  # a tree of stacks and shelves is spaced so as it is laid out
    cells = [n for n in layout.spots if not scene.pieces[n].floats]
    for a, b in listed_pairs(as_array(layout.spots[n].area for n in cells), ROWS_BETWEEN_TABLES, 1):
        upper, lower = scene.pieces[cells[a]], scene.pieces[cells[b]]
        gap = layout.spots[cells[b]].area.top - layout.spots[cells[a]].area.bottom - 1
        if (gap < 1 or upper.is_table) and not (upper.unit.pinned and lower.unit.pinned):
            return False
    return True
