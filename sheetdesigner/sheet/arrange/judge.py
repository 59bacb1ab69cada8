"""SheetRanker: the paper's seven criteria, and what a reader minds that they leave out."""

from __future__ import annotations

from functools import cache
from itertools import pairwise

import numpy as np

from ...core.geometry import Box, bounds, collisions
from ...core.ranker import Criterion, Ranker
from ...xlsx.address import WHOLE_SHEET
from ...xlsx.areas import as_array, listed_pairs
from ..measure.score import geometric_criteria, width_misfit
from .rules import is_safe, offset_of
from .scene import Scene
from .tracks import Layout

SCREEN = 1280, 720
THRESHOLD = 0.5
_AMPLE_CHART = 1000  # pixels of width
_EVEN = "Line up the top edges, and the left edges, of "
PAPER_CRITERIA = (
    Criterion("fullness", 1, THRESHOLD, "Much of the sheet is empty. Bring the components closer together."),
    Criterion("compatibility", 1),
    Criterion("alignment", 1, THRESHOLD, _EVEN + "more components."),
    Criterion("type_alignment", 1, THRESHOLD, _EVEN + "components of the same type."),
    Criterion("relation_alignment", 1, THRESHOLD, _EVEN + "related components."),
    Criterion("balance", 1, THRESHOLD, "One half of the sheet is much fuller than the other. Even them out."),
    Criterion("overlap", 1, 0, "Some components lie on top of each other. Give each its own cells."),
)
READER_CRITERIA = (
    Criterion("holes", 1.0, -0.15, "There are holes between the components. Fill them."),
    Criterion("width", 1.5, -0.02, "The sheet is wider than a screen. Stack more of it."),
    Criterion("depth", 0.35, -0.3, "Charts and summaries are far down. Bring them near the top."),
    Criterion("order", 0.2, -0.3, "Keep the tables in their order, with the main one at the left."),
    Criterion("nearness", 0.4, -0.15, "Put each summary and chart next to the table that it reads."),
    Criterion(
        "sharing", 0.35, -0.15, "Tables that share columns or rows need very different sizes. Part them."
    ),
)


def sheet_ranker(scene: Scene) -> Ranker[Layout]:
    return Ranker(PAPER_CRITERIA + READER_CRITERIA, _Judge(scene).measure)


class _Judge:
    def __init__(self, scene: Scene) -> None:
        self.scene, structure = scene, scene.structure
        self.types, self.families = structure.type_groups(), structure.related_groups()
        self.related = sorted({(a, b) for a, b in scene.related if a != b})
        self.tables = scene.tables
        self.glanced = _glanced_at(scene)
        self.stacked = _stacked(scene)
        # Other programs read a table that starts at A1.
        self.first = [
            n for n in self.tables if scene.pieces[n].unit.frame[:2] == (1, 1) and scene.title is None
        ]
        self.lead = max(self.tables, key=lambda n: sum(scene.pieces[n].counts), default=0)
        self.widest = max(SCREEN[0], *(piece.width for piece in scene.pieces))
        self.charts = [n for n, piece in enumerate(scene.pieces) if piece.floats and piece.elastic]
        self.misfit = cache(self._misfit)
        self.cells = sum(sum(piece.counts) for piece in scene.pieces)

    def measure(self, layout: Layout) -> dict[str, float] | None:
        scene = self.scene
        if not is_safe(scene, layout):
            return None
        frames = {number: layout.box(scene, number) for number in layout.spots}
        whole = bounds(
            box._replace(right=max(box.right, box.left + scene.pieces[n].width)) for n, box in frames.items()
        )
        scores = geometric_criteria(self._component_boxes(layout, frames), self.types, self.families)
        misfit, stretch = self._columns(layout)
        gaps = [min(max(frames[a].gap(frames[b]) - 40, 0) / 500, 1) for a, b in self.related]
        swollen = sum(max(frames[n].width / _AMPLE_CHART - 1, 0) for n in self.charts)
        return scores | {
            "collisions": scores["overlap"] and -len(_new_collisions(scene, frames)),
            "compatibility": (1 / (1 + misfit) + 1) / 2,
            "holes": _covered(frames, whole) - 1,
            "width": -max(whole.right / self.widest - 1, 0) - max(whole.left - 100, 0) / SCREEN[0] / 4,
            "depth": -self._depth(frames, whole),
            "order": -self._disorder(frames, whole) - 10 * any(any(frames[n][:2]) for n in self.first),
            "nearness": -_mean(gaps),
            "sharing": -stretch - self._crowding(layout) - swollen / 2,
        }

    def _depth(self, frames: dict[int, Box], whole: Box) -> float:
        """What is read at a glance belongs on the first screen, and a tall, narrow layout wastes that."""
        depths = [min(max(frames[n].top - SCREEN[1] * 0.55, 0) / SCREEN[1], 3) ** 0.5 for n in self.glanced]
        unused = max(1 - whole.right / SCREEN[0], 0) * min(max(whole.bottom / SCREEN[1] - 0.8, 0) * 3, 1)
        slender = min(whole.bottom / max(whole.right, 1) / 20, 0.1)  # hidden columns have no width
        return _mean(depths) + unused * 1.6 * bool(self.glanced) + slender

    def _component_boxes(self, layout: Layout, frames: dict[int, Box]) -> list[Box]:
        components, x, y = self.scene.structure.components, layout.columns.start, layout.rows.start
        boxes = [Box(0, 0, 0, 0)] * len(components)
        for number, piece in enumerate(self.scene.pieces):
            for member in piece.unit.components:
                if len(piece.unit.components) == 1:
                    boxes[member] = frames[number]
                else:
                    area = components[member].area.shifted(*offset_of(self.scene, layout, number))
                    boxes[member] = Box(x(area.left), y(area.top), x(area.right + 1), y(area.bottom + 1))
        return boxes

    def _misfit(self, number: int, widths: tuple[float, ...]) -> tuple[float, float]:
        """A piece's summed misfit at these widths, and how far beyond its needs its worst column is."""
        piece = self.scene.pieces[number]
        misfits = width_misfit(np.array(widths)[:, None], np.array(np.broadcast_arrays(*piece.characters)))
        stretch = max(width / (needed + 60) for width, needed in zip(widths, piece.widths, strict=True))
        return float(misfits.mean(axis=1) @ piece.counts), max(stretch - 1, 0)

    def _columns(self, layout: Layout) -> tuple[float, float]:
        misfit, stretches = 0.0, []
        for number, piece in enumerate(self.scene.pieces):
            if piece.widths and number != self.scene.title:
                left = layout.spots[number].area.left
                own, stretch = self.misfit(
                    number, tuple(layout.columns.widths[left : left + len(piece.widths)])
                )
                misfit += own
                stretches.append(stretch * (sum(piece.counts) > piece.unit.frame.rows))
        return misfit / (self.cells or 1), _mean(stretches)

    def _disorder(self, frames: dict[int, Box], whole: Box) -> float:
        """Tables read in the order that they had, and the largest leads the sheet."""
        parted = sum(not 0 <= frames[b].top - frames[a].bottom < 100 for a, b in self.stacked) * 0.75
        if not self.tables:
            return parted
        swapped = [
            frames[b].left <= frames[a].left and frames[b].top <= frames[a].top
            for a, b in pairwise(self.tables)
        ]
        lead = frames[self.lead]
        indent, buried = lead.left > whole.left + 50, min(max(lead.top - 80, 0) / SCREEN[1] * 3, 2)
        return _mean([float(each) for each in swapped]) + indent + buried + parted

    def _crowding(self, layout: Layout) -> float:
        """Rows that a neighbour makes tall or may filter away, and cells that stop a table from growing."""
        pieces, cost = self.scene.pieces, 0.0
        cells = [(n, spot.area) for n, spot in layout.spots.items() if not pieces[n].floats]
        for number, area in cells if layout.rows.extra else ():
            own = sum(pieces[number].tall.values()) - len(pieces[number].tall) * self.scene.row_height
            cost += min(max(layout.rows.extra_within(area) - own, 0) / 60, 1) / len(cells)
        for number, area in cells:
            if pieces[number].filtered:
                cost += 0.5 * any(
                    n != number and spot.area.meets(area.whole_rows) for n, spot in layout.spots.items()
                )
            if pieces[number].grows:
                below = area._replace(bottom=WHOLE_SHEET.bottom)
                cost += 0.35 * any(n != number and spot.area.meets(below) for n, spot in layout.spots.items())
        return cost


def _glanced_at(scene: Scene) -> list[int]:
    """Charts and summaries, and any short table on a sheet where another is longer than the screen."""
    rows = {n: scene.pieces[n].unit.frame.rows for n in scene.movable}
    tables = set(scene.tables)
    longest = max((rows[n] for n in tables), default=0)
    short = longest / 3 if longest * scene.row_height > SCREEN[1] else 0
    return [n for n in rows if (rows[n] < short if n in tables else scene.types_in(n) != {"meta-data"})]


def _covered(frames: dict[int, Box], whole: Box) -> float:
    """The share of the first screens: nobody minds the space beside the tail of a long table."""
    last_top = max((box.top for box in frames.values()), default=0)
    seen = whole._replace(bottom=min(whole.bottom, last_top + SCREEN[1]))
    return sum(seen.shared_area(box) for box in frames.values()) / (seen.area or 1)


def _stacked(scene: Scene) -> list[tuple[int, int]]:
    """Blocks that the author set one right under the other, and so meant to be read in turn."""
    blocks = [n for n in scene.movable if not scene.pieces[n].floats]
    frames = as_array(scene.pieces[n].unit.frame for n in blocks)
    pairs = listed_pairs(frames, rows=3)
    return [(blocks[a], blocks[b]) for a, b in pairs if frames[a, 1] == frames[b, 1]]


def _new_collisions(scene: Scene, frames: dict[int, Box]) -> list[tuple[int, int]]:
    """Pieces that lie on each other, unless both are pinned. Such a layout earns advice, and never wins."""
    pinned = [scene.pieces[number].unit.pinned for number in frames]
    return [(a, b) for a, b in collisions(list(frames.values()), 1) if not (pinned[a] and pinned[b])]


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0
