"""The paper's SheetRanker: its seven criteria, and what a reader minds that they leave out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations, pairwise
from math import sqrt

import numpy as np

from ...core.geometry import Box, bounds, collisions
from ...core.ranker import Criterion, Ranker
from ...xlsx.areas import as_array, listed_pairs
from ..measure.score import geometric_criteria, width_misfit
from .reading_order import ReadingOrder
from .rules import is_safe, offset_of
from .scene import GUTTER, SCREEN, Scene
from .tracks import Layout

THRESHOLD = 0.5  # the paper's, below which a criterion earns its advice
PAPER_CRITERIA = (
    Criterion("fullness", 1, THRESHOLD),
    Criterion("compatibility", 1),
    Criterion("alignment", 1, THRESHOLD),
    Criterion("type_alignment", 1, THRESHOLD),
    Criterion("relation_alignment", 1, THRESHOLD),
    Criterion("balance", 1, THRESHOLD),
    Criterion("overlap", 1, 0),
)
READER_CRITERIA = (
    Criterion("meaning", weight=3, threshold=0),  # one fault outweighs any gain in looks
    Criterion("holes", weight=2.2, threshold=-0.15),
    Criterion("width", weight=1.3, threshold=-0.02),
    Criterion("depth", weight=0.25, threshold=-0.3),
    Criterion("order", weight=0.06, threshold=-0.3),
    Criterion("nearness", weight=0.2, threshold=-0.15),
    Criterion("sharing", weight=0.2, threshold=-0.15),
)

# These lengths are pixels.
_NEAR, _FAR = 2 * GUTTER, 540  # between related pieces: no cost, and the full cost
_NEXT_TO = 100  # within which a chart or a summary is seen to belong to a table
GLANCE = 400  # what starts lower is not seen whole on the first screen
_UNDER_THE_TITLE = 80
_UNSEEN_STRETCH = 60  # that a neighbour may add to a column, or to a table's rows
_FOLLOWS_WITHIN = 100  # under the block that the author put above it
_STACKED_ROWS = 3  # blocks that near, in one column, were meant to be read in turn
_DEEPEST = 3  # screens; all that lies lower is equally lost
_MOST_PROMINENT = 3  # times the size of the next table
_STRAY = 0.6  # what standing at the wrong table counts for, against being far from the right one
_UNUSED_WIDTH = 1.6  # what an empty screen's width counts for, against a chart one screen down

_Frames = Sequence[Box]  # by piece


def sheet_ranker(scene: Scene) -> Ranker[Layout]:
    return Ranker(PAPER_CRITERIA + READER_CRITERIA, _Judge(scene).measure)


class _Judge:
    """Holds what is the same for every layout of one scene. Each cost is 0 at best, and about 1 when bad."""

    def __init__(self, scene: Scene) -> None:
        self.scene, pieces = scene, scene.pieces
        self.types, self.families = scene.structure.type_groups(), scene.structure.related_groups()
        self.reading_order = ReadingOrder(scene)
        self.glanced, self.stacked = glanced_at(scene), stacked_blocks(scene)
        self.tables = [n for n in scene.tables if n not in self.reading_order.lookup_lists]
        self.main_table = max(self.tables, key=lambda n: sum(pieces[n].counts), default=None)
        self.prominence = _prominence(scene, self.tables)
        self.blocks = [n for n, piece in enumerate(pieces) if piece.counts and n != scene.title]
        self.charts = [n for n, piece in enumerate(pieces) if piece.chart]
        self.cell_count = sum(sum(piece.counts) for piece in pieces) or 1
        self.sources: dict[int, list[int]] = {}  # for each chart and summary, the tables that it reads
        for source, reader in scene.related:
            if source in scene.tables and reader not in scene.tables:
                self.sources.setdefault(reader, []).append(source)
        self.fit_at = cache(self._fit_at)

    def measure(self, layout: Layout) -> dict[str, float] | None:
        scene = self.scene
        if not is_safe(scene, layout):
            return None
        frames = [layout.box(scene, number) for number in range(len(scene.pieces))]
        whole = bounds(frames)
        spill = max(box.left + piece.width for box, piece in zip(frames, scene.pieces, strict=True))
        whole = Box(whole.left, whole.top, max(whole.right, spill), whole.bottom)
        scores = geometric_criteria(self._component_boxes(layout, frames), self.types, self.families)
        misfit, stretch = self._column_costs(layout)
        return scores | {
            "collisions": scores["overlap"] and -self._new_collisions(frames),
            "compatibility": (1 / (1 + misfit) + 1) / 2,  # rows are fitted later, and taken to be right
            "meaning": -self.reading_order.faults(layout),
            "holes": -_holes(frames, whole),
            "width": -max(whole.right / scene.widest - 1, 0),
            "depth": -self._depth(frames) - self._unused_width(whole),
            "order": -self._swapped(frames)
            - self._buried(frames, whole)
            - self._parted(frames)
            - self._misplaced_notes(frames),
            "nearness": -_mean([_distance(frames[a], frames[b]) for a, b in scene.related])
            - self._strays(frames),
            "sharing": -stretch - self._stretched_rows(layout, frames) - self._unequal_charts(frames),
        }

    def _component_boxes(self, layout: Layout, frames: _Frames) -> list[Box]:
        components, x, y = self.scene.structure.components, layout.columns.start, layout.rows.start
        boxes = [Box(0, 0, 0, 0)] * len(components)
        for number, piece in enumerate(self.scene.pieces):
            members = piece.unit.components
            if len(members) == 1:
                boxes[members[0]] = frames[number]
                continue
            offset = offset_of(self.scene, layout, number)
            for member in members:
                area = components[member].area.shifted(*offset)
                boxes[member] = Box(x(area.left), y(area.top), x(area.right + 1), y(area.bottom + 1))
        return boxes

    def _new_collisions(self, frames: _Frames) -> int:
        """A layout whose pieces lie on each other earns advice, and never wins. Two pinned ones may."""
        return sum(not {a, b} <= set(self.scene.pinned) for a, b in collisions(frames, 1))

    def _column_costs(self, layout: Layout) -> tuple[float, float]:
        """Returns the paper's misfit of the widths, and how far neighbours stretch each table's columns."""
        fits = []
        for number in self.blocks:
            area = layout.spots[number].area
            fits.append(
                self.fit_at(number, tuple(map(layout.columns.size, range(area.left, area.right + 1))))
            )
        misfit = sum(misfit for misfit, _ in fits) / self.cell_count
        return misfit, _pooled([stretch for _, stretch in fits])

    def _fit_at(self, number: int, widths: tuple[float, ...]) -> tuple[float, float]:
        piece = self.scene.pieces[number]
        misfits = width_misfit(np.array(widths)[:, None], np.array(piece.characters))
        worst = max(width / (own + _UNSEEN_STRETCH) for width, own in zip(widths, piece.widths, strict=True))
        return float(misfits.mean(axis=1) @ piece.counts), max(worst - 1, 0) * (len(widths) > 1)

    def _strays(self, frames: _Frames) -> float:
        """A chart or a summary that stands at another table than its own is taken to be that table's."""
        costs = []
        for reader, sources in self.sources.items():
            gap = frames[reader].gap
            own = min(gap(frames[n]) for n in sources)
            is_stray = own > _NEXT_TO and any(gap(frames[n]) < own - _NEAR for n in self.scene.tables)
            costs.append(_STRAY * is_stray)
        return _pooled(costs)

    def _stretched_rows(self, layout: Layout, frames: _Frames) -> float:
        """A neighbour's wrapped text makes a table's rows uneven."""
        usual, costs = self.scene.row_height, []
        for number in self.blocks if layout.rows.needed else ():
            piece = self.scene.pieces[number]
            own = sum(piece.tall.values()) + (piece.unit.frame.rows - len(piece.tall)) * usual
            costs.append(min(max(frames[number].height - own, 0) / _UNSEEN_STRETCH, 1))
        return _pooled(costs)

    def _unequal_charts(self, frames: _Frames) -> float:
        """Charts that start in the same row should have the same size."""
        in_a_row = (
            (frames[a], frames[b]) for a, b in combinations(self.charts, 2) if frames[a].top == frames[b].top
        )
        return float(any(abs(a.width - b.width) + abs(a.height - b.height) > 2 for a, b in in_a_row))

    def _depth(self, frames: _Frames) -> float:
        """What is read at a glance belongs on the first screen."""
        screens = (max(frames[n].top - GLANCE, 0) / SCREEN[1] for n in self.glanced)
        return _mean([min(each, _DEEPEST) ** 0.5 for each in screens])

    def _unused_width(self, whole: Box) -> float:
        """A layout that runs off the bottom of the screen should first have used its width."""
        overrun = min(max(whole.bottom - SCREEN[1] * 0.8, 0) / (SCREEN[1] / 3), 1)
        return max(1 - whole.right / SCREEN[0], 0) * overrun * _UNUSED_WIDTH * bool(self.glanced)

    def _swapped(self, frames: _Frames) -> float:
        """Tables read in the order that they had."""
        pairs = ((frames[a], frames[b]) for a, b in pairwise(self.tables))
        return _mean([float(later.left <= first.left and later.top <= first.top) for first, later in pairs])

    def _buried(self, frames: _Frames, whole: Box) -> float:
        """The largest table stands at the left, and as near to the top as may be."""
        if self.main_table is None:
            return 0
        box = frames[self.main_table]
        depth = min(max(box.top - _UNDER_THE_TITLE, 0) / GLANCE, 2)
        # Inputs, key figures or a chart may stand above it, so long as it starts on the first screen.
        return depth + self.prominence * ((box.left > whole.left + _NEAR) + (box.top > GLANCE))

    def _misplaced_notes(self, frames: _Frames) -> float:
        """A note that belongs to no table is read last, at the left margin."""
        top = 0 if self.main_table is None else frames[self.main_table].top
        return sum((frames[n].top < top) + (frames[n].left > _NEAR) for n in self.scene.notes)

    def _parted(self, frames: _Frames) -> float:
        """Blocks that the author stacked stay one under the other."""
        return sum(not 0 <= frames[b].top - frames[a].bottom < _FOLLOWS_WITHIN for a, b in self.stacked)


def glanced_at(scene: Scene) -> list[int]:
    """Lists charts and summaries, and any short table on a sheet where another is longer than the screen."""
    rows = {n: scene.pieces[n].unit.frame.rows for n in scene.movable}
    longest = max((rows[n] for n in scene.tables), default=0)
    short = longest / 3 if longest * scene.row_height > SCREEN[1] else 0
    return [
        n
        for n in rows
        if (
            rows[n] < short if n in scene.tables else scene.types_in(n) != {"meta-data"} or n in scene.leaders
        )
    ]


def _prominence(scene: Scene, tables: Sequence[int]) -> float:
    """The more the largest table outweighs the next, the more it matters that it leads."""
    sizes = sorted(sum(scene.pieces[n].counts) for n in tables)
    return min(sizes[-1] / max(sizes[-2], 1), _MOST_PROMINENT) if len(sizes) > 1 else _MOST_PROMINENT


def stacked_blocks(scene: Scene) -> list[tuple[int, int]]:
    blocks = [n for n in scene.movable if not scene.pieces[n].floats]
    frames = as_array(scene.pieces[n].unit.frame for n in blocks)
    return [
        (blocks[a], blocks[b]) for a, b in listed_pairs(frames, _STACKED_ROWS) if frames[a, 1] == frames[b, 1]
    ]


def _holes(frames: _Frames, whole: Box) -> float:
    """Returns the empty share of the layout. Nobody minds the space beside the tail of a long table."""
    bottom = min(whole.bottom, max(box.top for box in frames) + SCREEN[1])
    seen = Box(whole.left, whole.top, whole.right, bottom)
    return 1 - seen.covered_by(frames) / (seen.area or 1)


def _distance(first: Box, second: Box) -> float:
    return min(max(first.gap(second) - _NEAR, 0) / (_FAR - _NEAR), 1)


def _pooled(costs: list[float]) -> float:
    """Lies between the sum and the mean, so that one spoilt piece still counts among many good ones."""
    return sum(costs) / sqrt(len(costs)) if costs else 0.0


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0
