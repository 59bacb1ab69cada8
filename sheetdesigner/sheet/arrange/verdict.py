"""Tells a mess from a sheet whose blocks someone put in order.

Only the cells can make a mess. Charts that lie badly are put right without moving any cell.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.graph import connected
from ...xlsx.address import Area, bounding_range
from ...xlsx.areas import as_array, listed_pairs
from ..model import Component, SheetModel

_CORNER = Area(1, 1, 5, 3)  # what lies here starts the sheet
_PAGE = Area(1, 1, 55, 13)  # about a sheet of paper, at the usual sizes
_SCREEN_ROWS = 30
_FEWEST_PAGE_PARTS = 4
_NEAR_ROWS, _NEAR_COLUMNS = 3, 2  # the blank lines across which one part follows on from another
_SLIP_ROWS, _SLIP_COLUMNS = 2, 1  # by which such a part may miss the other's edge


class _Part(NamedTuple):
    """Components that are linked, or one that is linked to none."""

    frame: Area
    members: list[int]
    has_cells: bool
    is_solid: bool
    starts: list[Area]  # its frame and its tables, any of which others may line up with


_Island = list[_Part]  # parts with cells that line up with one another, and with nothing else


def is_solid(component: Component) -> bool:
    """It is a table or a list of labelled values, and more than a line."""
    return component.form in ("table", "pairs") and min(component.area.rows, component.area.columns) > 1


def why_in_order(structure: SheetModel) -> str | None:
    """Returns why the arrangement should stay, or None for a mess."""
    parts = _parts(structure)
    solid = [part for part in parts if part.is_solid]
    if _is_a_page(parts, structure):
        return "it is laid out as a page"
    islands = _islands(parts)
    astray = [each for each in islands if not any(_CORNER.meets(part.frame) for part in each)]
    tables_astray = [each for each in astray if any(part.is_solid for part in each)]
    if _tables_are_scattered(islands, tables_astray) or _title_is_adrift(structure, astray, tables_astray):
        return None
    has_notes = len(solid) == 1 and len(islands) > 1
    return "it is one table with its headings and notes" if has_notes else "it is already in order"


def is_closed_up(structure: SheetModel) -> bool:
    """It looks as a new layout does: one island from the corner on, with no wide band of blank rows."""
    parts = _parts(structure)
    frames = sorted(part.frame for part in parts)
    reach = 0
    for frame in frames:
        if frame.top - reach - 1 > (_NEAR_ROWS if reach else 0):
            return False
        reach = max(reach, frame.bottom)
    return bounding_range(frames).left == 1 and len(_islands(parts)) <= 1


def _parts(structure: SheetModel) -> list[_Part]:
    parts = []
    for numbers in connected(len(structure.components), [(a.first, a.second) for a in structure.links]):
        members = [structure.components[n] for n in numbers]
        frame, has_cells = bounding_range(each.area for each in members), members[0].drawing is None
        tables = [each.area for each in members if is_solid(each)]
        parts.append(_Part(frame, numbers, has_cells, bool(tables), [frame, *tables]))
    return parts


def _islands(parts: Sequence[_Part]) -> list[_Island]:
    """A drawing belongs to no island, but it may be the bridge between two parts of one."""
    near = listed_pairs(as_array(part.frame for part in parts), _NEAR_ROWS + 1, _NEAR_COLUMNS + 1)
    pairs = [*_sharing_an_edge(parts), *((a, b) for a, b in near if _follows_on(parts[a], parts[b]))]
    islands = ([parts[n] for n in each if parts[n].has_cells] for each in connected(len(parts), pairs))
    return list(filter(None, islands))


def _sharing_an_edge(parts: Sequence[_Part]) -> Iterator[tuple[int, int]]:
    """Blocks that start in the same row, or in the same column, line up however far apart they are."""
    for side in (0, 1):
        edges = sorted((a[side], n) for n, part in enumerate(parts) if part.has_cells for a in part.starts)
        in_line = ((a, b) for (edge, a), (other, b) in pairwise(edges) if edge == other)
        yield from ((a, b) for a, b in in_line if not _is_out_of_reach(parts[a], parts[b], parts))


def _is_out_of_reach(upper: _Part, lower: _Part, parts: Sequence[_Part]) -> bool:
    """A line of text heads no table that starts a screen lower, if others start in between."""
    top, bottom = upper.frame.bottom, lower.frame.top
    if upper.is_solid or bottom - top <= _SCREEN_ROWS:
        return False
    return any(part.is_solid and top < part.frame.top < bottom for part in parts)


def _follows_on(upper: _Part, lower: _Part) -> bool:
    """Of two parts that are near, whether the second is set against the first."""
    a, b = upper.frame, lower.frame
    rows, columns = b.top - a.bottom - 1, max(a.left - b.right, b.left - a.right) - 1
    down, across = b.top - a.top, abs(a.left - b.left)
    if not (upper.has_cells and lower.has_cells):
        return (across == 0 and rows >= 0) or (down == 0 and columns <= 1)
    is_under = columns < 0 and (across <= _SLIP_COLUMNS or not upper.is_solid)  # a heading may be centred
    is_beside = rows < 0 and down <= _SLIP_ROWS
    is_adjacent = min(rows, columns) < 0 and max(rows, columns) <= 1
    return is_under or is_beside or is_adjacent


def _tables_are_scattered(islands: Sequence[_Island], tables_astray: Sequence[_Island]) -> bool:
    """One island away from the corner is a side calculation, and two may be meant as they are.

    They are if they face each other, or if one is set against the edge of the sheet.
    """
    if len(tables_astray) < 2 or sum(map(len, tables_astray)) * 3 < sum(map(len, islands)):
        return False
    first, second, *_ = (bounding_range(part.frame for part in each) for each in tables_astray)
    is_a_pair = first.meets(second.whole_rows) or 1 in (first.top, first.left, second.top, second.left)
    return sum(map(len, islands)) > 2 or not is_a_pair


def _title_is_adrift(
    structure: SheetModel, astray: Sequence[_Island], tables_astray: Sequence[_Island]
) -> bool:
    """The title is astray. It lies below a table, or it stands alone and no table starts in the corner.

    Where the tables are in order it must also be off to their side, since a footer can look like a title.
    """
    parts = [part for island in astray for part in island]
    title = next((part for part in parts if structure.title in part.members and not part.is_solid), None)
    solid = {n: block.area for n, block in enumerate(structure.blocks) if is_solid(block)}
    if not title or not solid:
        return False
    if any(area.bottom < title.frame.top for area in solid.values()):
        is_aside = [title] in astray and title.frame.left > bounding_range(
            solid.values()
        ).right + _NEAR_COLUMNS
        return bool(tables_astray) or is_aside
    return [title] in astray and solid.keys() <= {n for part in parts for n in part.members}


def _is_a_page(parts: Sequence[_Part], structure: SheetModel) -> bool:
    """An invoice or a seating plan without paint has one table at most, and blocks that share edges."""
    frames, kinds = as_array(part.frame for part in parts), [each.type for each in structure.components]
    page = bounding_range(part.frame for part in parts)
    fills_a_page = len(parts) >= _FEWEST_PAGE_PARTS and _PAGE.holds(page) and _CORNER.meets(page)
    if not fills_a_page or "chart" in kinds or kinds.count("main-table") > 1:
        return False
    return all((frames == part.frame).any(axis=1).sum() > 1 for part in parts if part.is_solid)
