"""Takes charts and pictures off cells and off each other, on a sheet that otherwise keeps its arrangement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.geometry import Box, bounds
from ..constrain.clusters import Cluster
from ..measure.cells import MeasuredCells
from ..measure.defects import GRAZE, covers_cells, is_opaque
from ..model import Component

_GAP = 12
_LEAST_SHARE = 0.8  # of its width and height that a trimmed chart keeps
_NEAREST = 12  # obstacles whose edges are tried


def uncovered(
    measured: MeasuredCells, blocks: Sequence[Component], boxes: Sequence[Box], free: Sequence[Cluster]
) -> list[Box]:
    """Each drawing's box. Only the clusters in `free` move, and only those that hide something."""
    grid, drawings, boxes = measured.grid, measured.sheet.drawings, list(boxes)
    cells = [grid.box(block.area) for block in blocks if block.form != "blank"] + _spilled(measured, blocks)
    movable = {member for cluster in free for member in cluster.members}
    settled = [n for n, drawing in enumerate(drawings) if is_opaque(drawing) and n not in movable]
    loose = []
    for cluster in sorted(free, key=lambda cluster: -cluster.members[0]):  # the one on top stays
        own = [n for n in cluster.members if is_opaque(drawings[n])]
        hides = (
            covers_cells(boxes[n], measured) or any(boxes[n].overlaps(boxes[o], GRAZE) for o in settled)
            for n in own
        )
        if any(hides):
            loose.append(cluster)
        else:
            settled += cluster.members
    for members, _, kinds in sorted(loose, key=lambda cluster: (cluster.box.top, cluster.box.left)):
        box = bounds(boxes[n] for n in members)
        drawn = [boxes[n] for n in settled]
        elastic = len(members) == 1 and kinds == {"chart"}
        new = min(_places(box, cells, drawn, measured, elastic), key=lambda place: _cost(box, place))
        for number in members:
            boxes[number] = new if elastic else boxes[number].shifted(new.left - box.left, new.top - box.top)
        settled += members
    return boxes


def _spilled(measured: MeasuredCells, blocks: Sequence[Component]) -> list[Box]:
    """Text that runs on beyond its block."""
    found = []
    for block in (block for block in blocks if block.form == "text"):
        own = measured.within(block.area)
        own = own[~measured.wrap[own]]
        box = measured.grid.box(block.area)
        found.append(box._replace(right=max(box.right, box.left + float(measured.width[own].max(initial=0)))))
    return found


def _cost(old: Box, new: Box) -> float:
    """Scrolling sideways is worse than scrolling down."""
    beyond = max(new.right - max(old.right, 1400), 0)
    return abs(new.left - old.left) + abs(new.top - old.top) + beyond * 0.5 + (1 - new.area / old.area) * 150


def _places(
    box: Box, cells: list[Box], drawn: list[Box], measured: MeasuredCells, elastic: bool
) -> Iterator[Box]:
    obstacles = np.array(cells + drawn).reshape(-1, 4)
    near = sorted(cells + drawn, key=box.gap)[:_NEAREST]
    xs = {box.left, float(obstacles[:, 2].max(initial=0)) + _GAP}
    ys = {box.top, float(obstacles[:, 3].max(initial=0)) + _GAP}
    xs.update(x for other in near for x in (other.right + _GAP, other.left - _GAP - box.width) if x >= 0)
    ys.update(y for other in near for y in (other.bottom + _GAP, other.top - _GAP - box.height) if y >= 0)
    places = np.array([Box.sized(x, y, box.width, box.height) for x in sorted(xs) for y in sorted(ys)])
    meets = (places[:, None, :2] < obstacles[:, 2:]) & (obstacles[:, :2] < places[:, None, 2:])
    yield from (Box(*place) for place in places[~(meets[..., 0] & meets[..., 1]).any(axis=1)].tolist())
    # A small slip is mended on the spot, even inside a block.
    for step in (0.03, 0.06, 0.1, 0.15, 1 - _LEAST_SHARE):
        x, y = box.width * step, box.height * step
        shifts = [box.shifted(*shift) for shift in ((x, 0), (0, y), (-x, 0), (0, -y))]
        trims = [
            box._replace(**{side: getattr(box, side) + d})
            for side, d in zip(Box._fields, (x, y, -x, -y), strict=True)
        ]
        for place in shifts + trims * elastic:
            clear = not covers_cells(place.grown(GRAZE - 1), measured) and not any(map(place.overlaps, drawn))
            if clear and min(place[:2]) >= 0:
                yield place
