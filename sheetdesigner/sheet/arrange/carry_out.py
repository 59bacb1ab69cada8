"""Turns the winning layout into moves, sizes and boxes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ...core.arrays import Floats
from ...core.geometry import Box
from ...xlsx.address import LAST_COLUMN, Area, bounding_range
from ...xlsx.areas import as_array, as_list
from ...xlsx.moves import Moves
from ...xlsx.plan import LineMove, Move, Restyle, SheetPlan
from ..constrain.limits import Unit
from ..draft import Draft
from .rules import offset_of
from .scene import Scene
from .tracks import Layout, size_rows


def move_cells(draft: Draft, scene: Scene, layout: Layout) -> None:
    """What the draft has planned so far is in the addresses from before, and goes with its cells."""
    plan, pieces, components = draft.plan, scene.pieces, draft.structure.components
    targets: dict[int, Area] = {}
    blocks = [n for n, piece in enumerate(pieces) if not piece.floats]
    # Where pieces share a line, the largest comes last and so gives the line its format.
    for number in sorted(blocks, key=lambda n: (pieces[n].unit.pinned, sum(pieces[n].counts))):
        unit, offset = pieces[number].unit, offset_of(scene, layout, number)
        _plan_move(plan, unit, *offset)
        targets |= {each: components[each].area.shifted(*offset) for each in unit.components}
    # Later passes ask what stands beside a list, before the drawings get their final boxes.
    for number, spot in layout.spots.items():
        if pieces[number].floats:
            targets |= dict.fromkeys(pieces[number].unit.components, spot.area)
    moves = Moves(plan.moves)
    plan.restyles = _moved_restyles(plan.restyles, moves)
    plan.filter = plan.filter and moves.area(plan.filter)
    if any(frozen := draft.sheet.frozen):
        frames = [(pieces[n].unit.frame, spot.area) for n, spot in layout.spots.items()]
        plan.frozen = _frozen_line(frozen[0], frames, 0), _frozen_line(frozen[1], frames, 1)
    if scene.title is not None and pieces[scene.title].elastic:
        targets[pieces[scene.title].unit.components[0]] = area = layout.spots[scene.title].area
        if area.columns > 1:
            plan.merges += [area._replace(top=row, bottom=row) for row in range(area.top, area.bottom + 1)]
    draft.move_components(targets)
    used = bounding_range(spot.area for spot in layout.spots.values())
    plan.widths = {c: width for c in range(1, used.right + 1) if (width := layout.columns.size(c))}
    heights = _row_heights(draft, scene, layout, used.bottom)
    draft.set_heights(heights, heights != draft.sheet.grid.rows.default)
    draft.refresh()


def _moved_restyles(restyles: Sequence[Restyle], moves: Moves) -> list[Restyle]:
    moved = iter(as_list(moves.areas(as_array(area for _, areas in restyles for area in areas))))
    return [Restyle(look, list(islice(moved, len(areas)))) for look, areas in restyles]


def _plan_move(plan: SheetPlan, unit: Unit, down: int, across: int) -> None:
    plan.moves += [Move(area, down, across) for area in unit.territory if down or across]
    rows = bounding_range([unit.frame, *(lines for lines in unit.lines if lines.columns == LAST_COLUMN)])
    columns = bounding_range([unit.frame, *(lines for lines in unit.lines if lines.columns < LAST_COLUMN)])
    plan.row_moves.append(LineMove(rows.top, rows.bottom, down))
    plan.column_moves.append(LineMove(columns.left, columns.right, across))


def _row_heights(draft: Draft, scene: Scene, layout: Layout, last_used: int) -> Floats:
    heights = np.full(max([last_used, *(move.last for move in draft.plan.row_moves)]) + 1, scene.row_height)
    heights[0], heights[last_used + 1 :] = 0, draft.sheet.grid.rows.default
    for number, spot in layout.spots.items():
        for offset, height in scene.pieces[number].chosen.items():
            heights[spot.area.top + offset] = max(heights[spot.area.top + offset], height)
    # Wrapped rows are left to fitting, which knows the final widths, unless the proposer asked for more.
    estimated = size_rows(scene, layout.spots)
    for row, height in layout.rows.sizes.items():
        if row not in layout.rows.needed:
            heights[row] = height  # a gutter
        elif height > estimated.size(row):
            heights[row] = max(heights[row], height)
    return heights


def _frozen_line(line: int, frames: list[tuple[Area, Area]], side: int) -> int:
    """A pane's edge goes with the table that it runs through, or stays after what it held if that leads."""
    through = [(old, new) for old, new in frames if old[side] <= line < old[side + 2]]
    if through:
        old, new = max(through, key=lambda pair: pair[0].size)
        return line + new[side] - old[side]
    end = max((new[side + 2] for old, new in frames if old[side + 2] <= line), default=0)
    return end if all(new[side] > end for old, new in frames if old[side] > line) else 0


def drawing_boxes(draft: Draft, scene: Scene, layout: Layout) -> list[Box]:
    """Puts the free drawings at their spots, on the grid as fitting left it. Others go with their cells."""
    grid, boxes = draft.measured.grid, draft.drawings()

    def fitted(x: float, nudge: float) -> float:
        column, share = layout.columns.locate(x, nudge)
        return grid.columns.start(column) + share * grid.columns.size(column)

    for number, piece in enumerate(scene.pieces):
        if not (cluster := piece.unit.floating):
            continue
        area, left, right = layout.spots[number]
        if piece.unit.pinned:  # it keeps its size and its first cell, though that cell's value may move away
            spot = Box.sized(*grid.point(draft.before.grid.corner(*cluster.box[:2])), 0, 0)
        else:
            spot = grid.box(area)._replace(left=fitted(left, 0.5), right=fitted(right, -0.5))
        shift = spot.left - cluster.box.left, spot.top - cluster.box.top
        for member in cluster.members:
            boxes[member] = spot if piece.elastic else scene.boxes[member].shifted(*shift)
    return boxes


def redraw_print_area(draft: Draft, scene: Scene, boxes: Sequence[Box]) -> None:
    """Draws the print area around the components that it held."""
    printed = [
        draft.structure.components[n] for p in scene.pieces if p.unit.prints for n in p.unit.components
    ]
    if printed:
        draft.plan.print_area = bounding_range(
            each.area if each.drawing is None else draft.measured.grid.area(boxes[each.drawing])
            for each in printed
        )
