"""Ranks a new layout: its boxes as any other's, and what comes of its tables' sharing rows and columns."""

from __future__ import annotations

from functools import cache
from itertools import pairwise

import numpy as np

from ...core.geometry import Box, bounds, collisions
from ...core.ranker import Ranker
from ..measure.score import width_misfit
from ..measure.screen import GUTTER, SCREEN
from .judge import CRITERIA, GLANCE, PAPER_CRITERIA, Judge, apart, is_before, mean, pooled
from .page import Boxes
from .reading_order import ReadingOrder
from .rules import is_safe, offset_of
from .scene import Scene
from .tracks import Layout

# These lengths are pixels.
_UNDER_THE_TITLE = 80
_UNSEEN_STRETCH = 60  # A neighbour may add this to a column, or to a table's rows.
_NEIGHBOURLY = 100  # Blocks that are no further from being lined up were meant to be read together.

_MOST_PROMINENT = 3  # times the size of the next table
_ROOMY_CHART = 1.35  # times its best area
_EARLY_NOTE = 4  # What a note before the end counts for, against two tables out of their order.
_PARTING = 0.3  # What it adds to the charge for a new layout if all the author's neighbours are parted.


def sheet_ranker(scene: Scene) -> Ranker[Layout]:
    return Ranker(CRITERIA, GridCosts(scene).measure)


class GridCosts:
    """Holds what is the same for every layout of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._judge, self._reading_order = scene, Judge(scene.page), ReadingOrder(scene)
        pieces, boxes = scene.pieces, scene.page.boxes
        self._tables = [n for n in scene.tables if n not in self._reading_order.lookup_lists]
        self._main_table = max(self._tables, key=lambda n: sum(pieces[n].counts), default=None)
        sizes = sorted(sum(pieces[n].counts) for n in self._tables)
        # The more the largest table outweighs the next, the more it matters that it leads.
        self._prominence = min(sizes[-1] / max([1, *sizes[:-1]]), _MOST_PROMINENT) if sizes else 0
        self._blocks = [n for n, piece in enumerate(pieces) if piece.counts and n != scene.title]
        self._cell_count = sum(sum(piece.counts) for piece in pieces) or 1
        self._fit_at = cache(self._fit)
        parts = [(n, each) for n in scene.movable for each in pieces[n].unit.components if each in boxes]
        near = collisions([boxes[each].grown(_NEIGHBOURLY) for _, each in parts])
        self._neighbours = [
            (a, b)
            for (p, a), (q, b) in ((parts[first], parts[second]) for first, second in near)
            if p != q and apart(boxes[a], boxes[b]) < _NEIGHBOURLY
        ]

    def measure(self, layout: Layout) -> dict[str, float] | None:
        scene = self._scene
        if not is_safe(scene, layout):
            return None
        frames = [layout.box(scene, number) for number in range(len(scene.pieces))]
        boxes, spots = self._boxes(layout, frames), layout.spots
        scores = self._judge.costs(boxes) | self._judge.paper_scores(boxes)
        fits = [
            self._fit_at(
                n, tuple(map(layout.columns.size, range(spots[n].area.left, spots[n].area.right + 1)))
            )
            for n in self._blocks
        ]
        parted = mean(apart(boxes[a], boxes[b]) > _NEIGHBOURLY for a, b in self._neighbours)
        return scores | {
            "collisions": -sum(not {a, b} <= set(scene.pinned) for a, b in collisions(frames, 1)),
            "compatibility": self._compatibility(fits),
            "meaning": -self._reading_order.faults(layout),
            "order": scores["order"] - self._disorder(frames),
            "sharing": -pooled([stretch for _, stretch in fits]) - self._stretched_rows(layout, frames),
            "sections": -pooled([self._broken(each, frames) for each in scene.sections if len(each) > 1]),
            "sizes": scores["sizes"] - self._blown_up(frames),
            "moves": -scene.charge.points - _PARTING * parted,
        }

    def paper_score_in_place(self, boxes: Boxes) -> float:
        """Returns what the blocks would score where they are, once each has the widths that it needs."""
        fits = [self._fit(n, tuple(self._scene.pieces[n].widths)) for n in self._blocks]
        scores = self._judge.paper_scores(boxes) | {"compatibility": self._compatibility(fits)}
        return sum(each.weight * scores[each.name] for each in PAPER_CRITERIA)

    def _boxes(self, layout: Layout, frames: list[Box]) -> dict[int, Box]:
        page, x, y, boxes = self._scene.page, layout.columns.start, layout.rows.start, {}
        for number, piece in enumerate(self._scene.pieces):
            offset = offset_of(self._scene, layout, number)
            for member in (n for n in piece.unit.components if n in page.boxes):
                component, was = page.structure.components[member], page.boxes[member]
                area = (page.clusters.get(member) or component).area.shifted(*offset)
                box = frames[number]
                if not (piece.floats or piece.elastic):
                    box = Box(x(area.left), y(area.top), x(area.right + 1), y(area.bottom + 1))
                runs_on = component.form == "text" and was.width > box.width
                boxes[member] = box._replace(right=box.left + min(was.width, piece.width)) if runs_on else box
        return boxes

    def _compatibility(self, fits: list[tuple[float, float]]) -> float:
        """Rows are fitted later, and taken to be right."""
        return (1 / (1 + sum(misfit for misfit, _ in fits) / self._cell_count) + 1) / 2

    def _fit(self, number: int, widths: tuple[float, ...]) -> tuple[float, float]:
        """Returns the paper's misfit of a piece at these widths, and how far they stretch its columns."""
        piece = self._scene.pieces[number]
        misfits = width_misfit(np.array(widths)[:, None], np.array(piece.characters))
        worst = max(width / (own + _UNSEEN_STRETCH) for width, own in zip(widths, piece.widths, strict=True))
        return float(misfits.mean(axis=1) @ piece.counts), max(worst - 1, 0) * (len(widths) > 1)

    def _stretched_rows(self, layout: Layout, frames: list[Box]) -> float:
        """A neighbour's wrapped text makes a table's rows uneven."""
        usual, costs = self._scene.row_height, []
        for number in self._blocks if layout.rows.needed else ():
            piece = self._scene.pieces[number]
            own = sum(piece.tall.values()) + (piece.unit.frame.rows - len(piece.tall)) * usual
            costs.append(min(max(frames[number].height - own, 0) / _UNSEEN_STRETCH, 1))
        return pooled(costs)

    def _disorder(self, frames: list[Box]) -> float:
        """Tables read in the order that they had, with the largest at the top left and loose notes last."""
        pairs = ((frames[a], frames[b]) for a, b in pairwise(self._tables))
        cost = mean(later.left <= first.left and later.top <= first.top for first, later in pairs)
        if self._main_table is not None:
            left, top, *_ = frames[self._main_table]
            # Inputs, key figures or a chart may stand above it, so long as it starts on the first screen.
            cost += min(max(top - _UNDER_THE_TITLE, 0) / GLANCE, 2)
            cost += self._prominence * ((left > 2 * GUTTER) + (top > GLANCE)) / 2
        notes = self._scene.notes
        last = max((frames[n].top for n in self._scene.movable if n not in notes), default=0)
        return cost + sum(_EARLY_NOTE * (frames[n].top < last) + (frames[n].left > 2 * GUTTER) for n in notes)

    def _broken(self, section: list[int], frames: list[Box]) -> float:
        """Nothing else stands within a section, and a chart comes after its table unless that is long."""
        whole, table = bounds([frames[n] for n in section]), frames[section[0]]
        others = (box for n, box in enumerate(frames) if n not in section)
        intruded = max((box.shared_area(whole) / (box.area or 1) for box in others), default=0)
        early = (is_before(frames[n], table) for n in section if self._scene.pieces[n].floats)
        return intruded + (table.height < SCREEN.height and any(early))

    def _blown_up(self, frames: list[Box]) -> float:
        """A chart that is far larger than its data needs only fills a hole."""
        charts = (
            (box, piece.chart.best)
            for box, piece in zip(frames, self._scene.pieces, strict=True)
            if piece.chart
        )
        return mean(max(box.area / (best.width * best.height) - _ROOMY_CHART, 0) for box, best in charts)
