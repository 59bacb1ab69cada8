"""Turns the winning layout into moves, sizes and boxes."""

from __future__ import annotations

import numpy as np

from ...core.geometry import Box
from ...xlsx.address import LAST_COLUMN, Area, bounding_range
from ...xlsx.moves import Moves
from ...xlsx.plan import LineMove, Move, Restyle
from ..draft import Draft
from .rules import offset_of
from .scene import Scene
from .tracks import Layout, Rows


def arrange(draft: Draft, scene: Scene, layout: Layout) -> None:
    """The draft's restyles so far are in the addresses from before, and go with their cells."""
    plan = draft.plan
    targets: dict[int, Area] = {}
    blocks = [n for n, piece in enumerate(scene.pieces) if not piece.floats]
    # Where pieces share a line, the largest gives it its format.
    for number in sorted(blocks, key=lambda n: (scene.pieces[n].unit.pinned, sum(scene.pieces[n].counts))):
        unit, (down, across) = scene.pieces[number].unit, offset_of(scene, layout, number)
        plan.moves += [Move(area, down, across) for area in unit.territory if down or across]
        rows = bounding_range([unit.frame, *(lines for lines in unit.lines if lines.columns == LAST_COLUMN)])
        columns = bounding_range(
            [unit.frame, *(lines for lines in unit.lines if lines.columns < LAST_COLUMN)]
        )
        plan.row_moves.append(LineMove(rows.top, rows.bottom, down))
        plan.column_moves.append(LineMove(columns.left, columns.right, across))
        targets |= {
            each: draft.structure.components[each].area.shifted(down, across) for each in unit.components
        }
    if any(frozen := draft.sheet.frozen):
        frames = [(scene.pieces[n].unit.frame, spot.area) for n, spot in layout.spots.items()]
        plan.frozen = _frozen_line(frozen[0], frames, 0), _frozen_line(frozen[1], frames, 1)
    moves = Moves(plan.moves)
    plan.restyles = [Restyle(look, [moves.area(area) for area in areas]) for look, areas in plan.restyles]
    plan.filter = plan.filter and moves.area(plan.filter)
    if scene.title is not None and scene.pieces[scene.title].elastic:
        targets[scene.pieces[scene.title].unit.components[0]] = area = layout.spots[scene.title].area
        if area.columns > 1:
            plan.merges += [area._replace(top=row, bottom=row) for row in range(area.top, area.bottom + 1)]
    draft.move_components(targets)
    used = bounding_range(spot.area for spot in layout.spots.values())
    widths, default = layout.columns.widths, scene.column_width
    plan.widths = {
        c: width for c in range(1, used.right + 1) if (width := widths[c] if c < len(widths) else default)
    }
    heights = np.full(max(used.bottom, *(move.last for move in plan.row_moves), 0) + 1, scene.row_height)
    heights[used.bottom + 1 :] = draft.sheet.grid.rows.default
    for number in blocks:
        for offset, height in scene.pieces[number].chosen.items():
            row = layout.spots[number].area.top + offset
            heights[row] = max(heights[row], height)
    # Wrapped rows are left to fitting, which knows the final widths, unless the proposer asked for more.
    estimated = Rows(scene, layout.spots).extra
    for row, extra in layout.rows.extra.items():
        if extra > estimated.get(row, 0):
            heights[row] = max(heights[row], scene.row_height + extra)
    heights[0] = 0
    draft.set_heights(heights, (heights != draft.sheet.grid.rows.default))
    draft.refresh()


def _frozen_line(line: int, frames: list[tuple[Area, Area]], side: int) -> int:
    """A pane's edge goes with the table that it runs through, or stays after what it held if that leads."""
    through = [(old, new) for old, new in frames if old[side] <= line < old[side + 2]]
    if through:
        old, new = max(through, key=lambda pair: pair[0].size)
        return line + new[side] - old[side]
    end = max((new[side + 2] for old, new in frames if old[side + 2] <= line), default=0)
    return end if all(new[side] > end for old, new in frames if old[side] > line) else 0


def arranged_boxes(draft: Draft, scene: Scene, layout: Layout) -> list[Box]:
    """The free drawings at their spots, on the grid as fitting left it; the others with their cells."""
    grid, boxes = draft.measured.grid, draft.drawings()

    def x(position: float, nudge: float) -> float:
        column, share = layout.columns.locate(position, nudge)
        return grid.columns.start(column) + share * grid.columns.size(column)

    for number, piece in enumerate(scene.pieces):
        if (cluster := piece.unit.floating) and not piece.unit.pinned:
            area, left, right = layout.spots[number]
            spot = grid.box(area)._replace(left=x(left, 0.5), right=x(right, -0.5))
            shift = spot.left - cluster.box.left, spot.top - cluster.box.top
            for member in cluster.members:
                boxes[member] = spot if piece.elastic else scene.boxes[member].shifted(*shift)
    return boxes
