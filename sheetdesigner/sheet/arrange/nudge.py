"""Takes a drawing that someone placed off what it hides, by the least change that will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

import numpy as np

from ...core.geometry import Box, bounds
from ...xlsx.drawings.plot_size import Size
from ..measure.defects import GRAZE, covers_cells
from .scene import SCREEN
from .surroundings import Placing, Surroundings

_GAP, _CLEARANCE = 12, 2  # pixels to a neighbour: the usual, and the least
_NEAREST = 12  # obstacles whose edges are tried
_SLIPS = 0.03, 0.06, 0.1, 0.15, 0.2  # shares of its size by which a drawing is shifted or trimmed on the spot
_NARROWED = 0.1, 0.2  # shares of its width that a chart gives up to fit a gap
_WIDE_ENOUGH = 400  # pixels; a chart that wide is better kept near, though its labels must slant

# Each of these costs counts as a move by so many pixels.
_TRIMMED_AWAY = 150  # for the whole of a chart's area
_IN_THE_WAY = 1000  # of a list or a pivot table that may grow
_PAST_THE_SCREEN = 0.5  # for each pixel, since scrolling sideways is worse than scrolling down


def nudged(
    around: Surroundings,
    members: Sequence[int],
    drawings: Sequence[Box],
    least: Size | None,
    stays_near: bool,
) -> Placing:
    """Only a chart has a `least` size, and may be trimmed. Nothing moves unless it then prints as it did."""
    old = bounds(around.boxes[n] for n in members)
    obstacles = [*around.cells, *drawings, *around.barred_pages(members[0])]
    # A drawing that its author put under a list may stay there. One that lay on the list may not go there.
    rooms = [room for room in around.rooms if not room.overlaps(old) or covers_cells(old, around.measured)]
    places = set(_slips(around, old, drawings, least))
    if not stays_near:
        for box in (old, *_narrowed(old, least)):
            places.update(_clear_places(box, obstacles), _clear_places(box, obstacles + rooms))
    best: Placing = {}
    lowest = inf
    for cost, new in sorted((_cost(rooms, old, new), new) for new in places):
        if cost >= lowest:
            break
        shift = new.left - old.left, new.top - old.top
        placing = {n: new if least else around.boxes[n].shifted(*shift) for n in members}
        if (cost := cost + around.printing_cost(placing)) < lowest:
            best, lowest = placing, cost
    return best


def _cost(rooms: Sequence[Box], old: Box, new: Box) -> float:
    past_the_screen = max(new.right - max(old.right, SCREEN.width), 0) * _PAST_THE_SCREEN
    in_the_way = _IN_THE_WAY if any(room.overlaps(new, GRAZE) for room in rooms) else 0
    trimmed = (1 - new.area / old.area) * _TRIMMED_AWAY
    return new.corner_gap(old) + past_the_screen + in_the_way + trimmed


def _narrowed(box: Box, least: Size | None) -> list[Box]:
    """A chart that is a little narrower may fit a gap nearby."""
    widths = (box.width * (1 - share) for share in _NARROWED)
    return [
        box._replace(right=box.left + width)
        for width in widths
        if least and width >= min(least.width, _WIDE_ENOUGH)
    ]


def _clear_places(box: Box, obstacles: Sequence[Box]) -> list[Box]:
    """Tries the box against each edge of its nearest obstacles, and beyond all of them."""
    edges = np.array(obstacles).reshape(-1, 4)
    near = sorted(obstacles, key=box.gap)[:_NEAREST]
    xs = {box.left, float(edges[:, 2].max(initial=0)) + _GAP}
    ys = {box.top, float(edges[:, 3].max(initial=0)) + _GAP}
    xs.update(x for other in near for x in (other.right + _GAP, other.left - _GAP - box.width) if x >= 0)
    ys.update(y for other in near for y in (other.bottom + _GAP, other.top - _GAP - box.height) if y >= 0)
    places = np.array([Box.sized(x, y, box.width, box.height) for x in sorted(xs) for y in sorted(ys)])
    meets = (places[:, None, :2] < edges[:, 2:]) & (edges[:, :2] < places[:, None, 2:])
    return [Box(*place) for place in places[~(meets[..., 0] & meets[..., 1]).any(axis=1)].tolist()]


def _slips(around: Surroundings, box: Box, drawings: Sequence[Box], least: Size | None) -> Iterator[Box]:
    """A small slip is mended on the spot, even in an empty part of a block."""
    left, top, right, bottom = box
    for share in _SLIPS:
        x, y = box.width * share, box.height * share
        places = [box.shifted(x, 0), box.shifted(0, y), box.shifted(-x, 0), box.shifted(0, -y)]
        if least and box.width - x >= least.width:
            places += [Box(left + x, top, right, bottom), Box(left, top, right - x, bottom)]
        if least and box.height - y >= least.height:
            places += [Box(left, top + y, right, bottom), Box(left, top, right, bottom - y)]
        for place in places:
            is_clear = not any(map(place.overlaps, drawings)) and min(place.left, place.top) >= 0
            # A drawing may graze cells without hiding them, but one that is moved should not touch any.
            if is_clear and not covers_cells(place.grown(GRAZE + _CLEARANCE), around.measured):
                yield place
