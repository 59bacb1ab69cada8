"""Works out what may move: which components go together, the space that each keeps clear, and its pins."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...core.arrays import Ints, Mask, groups, runs
from ...xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ...xlsx.apply import background
from ...xlsx.areas import as_array, as_list, extent, meeting
from ...xlsx.grid import Attributes, is_concealed, is_outlined, line_style
from ...xlsx.references.demands import Demands, Pin
from ..measure.cells import MeasuredCells
from ..measure.snapshot import SheetSnapshot
from ..model import SheetModel
from .clusters import Cluster
from .companions import companions, sort_drawings
from .limits import USER_PIN, MoveLimits, Unit
from .ties import NodeKind, Ties

_MOST_RUNS = 200  # of special lines; more count as one


def find_move_limits(state: SheetSnapshot, demands: Demands, pinned: Sequence[Area]) -> MoveLimits:
    """`pinned` holds the ranges that the user pinned."""
    measured, structure = state.measured, state.structure
    blocks = as_array(block.area for block in structure.blocks)
    anchored, free = sort_drawings(measured, structure, state.drawings)
    drawn = as_array(measured.grid.area(cluster.box) for cluster in anchored)
    printed = [] if prints_everything(demands, structure) else demands.print_areas
    owned = list(_owned_lines(measured))
    ties = Ties(
        blocks,
        drawn,
        spans=np.concatenate([*demands.spans, *(pin.areas for pin in demands.pins), as_array(printed)]),
        pairs=np.concatenate([*demands.pairs, companions(structure, drawn)]),
        lanes=as_array(sorted({lane for each in demands.lanes for lane in as_list(each)})),
        owned=owned,
    )
    component_of = {each.drawing: number for number, each in enumerate(structure.components)}
    clusters = dict(enumerate(anchored, len(blocks)))  # by node
    units = {
        root: _unit(ties, members, clusters, component_of)
        for root, members in groups(ties.group)
        if ties.kind[root] <= NodeKind.DRAWING
    }
    for pin in (*demands.pins, Pin(as_array(pinned), USER_PIN)):
        for root in ties.touched_by(pin.areas) & units.keys():
            units[root].hold(pin.reason, pin.rows, pin.columns)
    unowned = _claim_room(list(units.values()), owned, demands.growing)
    for unit in units.values():
        unit.keep_frozen_in_sight(measured.sheet.frozen)
        for fence in demands.fences:
            unit.keep_within(fence)

    floats = []
    for cluster in free:
        if components := [component_of[n] for n in cluster.members if n in component_of]:
            floats.append(unit := Unit(components, measured.grid.area(cluster.box), floating=cluster))
            if any(_means_drawing(area, unit.frame, blocks) for area in pinned):
                unit.hold(USER_PIN)
    bare = ties.kind[ties.group] >= NodeKind.RANGE  # nothing shows in their groups
    occupied, closed = (
        as_list(ties.areas[bare & (ties.kind == kind)]) for kind in (NodeKind.RANGE, NodeKind.LANE)
    )
    return MoveLimits([*units.values(), *floats], occupied, closed + unowned)


def prints_everything(demands: Demands, structure: SheetModel) -> bool:
    """Such a print area is redrawn around the new layout. Any other is a range like the rest."""
    areas = demands.print_areas
    return len(areas) == 1 and all(
        areas[0].holds(block.area) for block in structure.blocks if block.form != "blank"
    )


def _unit(
    ties: Ties, members: Ints, clusters: Mapping[int, Cluster], component_of: Mapping[int | None, int]
) -> Unit:
    kinds, areas = ties.kind[members], as_list(ties.areas[members])
    frame = extent(ties.areas[members[kinds <= NodeKind.DRAWING]])
    carried = [n for node in members[kinds == NodeKind.DRAWING].tolist() for n in clusters[node].members]
    components = members[kinds == NodeKind.BLOCK].tolist() + [
        component_of[n] for n in carried if n in component_of
    ]
    claims = [area for area in areas if not frame.holds(area)]
    unit = Unit(components, frame, [frame, *claims], claims, carried=carried)
    unit.spanned = any(
        meeting(ties.areas[members[kinds == NodeKind.BLOCK]], area).sum() > 1
        for area in as_list(ties.areas[members[kinds >= NodeKind.RANGE]])
    )
    for area, kind in zip(areas, kinds.tolist(), strict=True):
        unit.keep_on_grid(area, slides=kind == NodeKind.LANE)
    if kinds[0] != NodeKind.BLOCK:
        unit.hold("a control or object is tied to the cells under it")
    return unit


def _claim_room(units: Sequence[Unit], owned: Sequence[Area], growing: Sequence[Area]) -> list[Area]:
    """Gives each unit its lines, and the room to grow. Returns the lines that belong to none."""
    frames, unowned = as_array(unit.frame for unit in units), []
    for lines in owned:
        if len(owners := np.flatnonzero(meeting(frames, lines))):
            unit = units[int(owners[0])]  # units that share a line were joined
            unit.lines.append(lines)
            unit.claims.append(lines)
            unit.keep_on_grid(lines, slides=True)
        else:
            unowned.append(lines)
    for area in growing:
        for owner in np.flatnonzero(meeting(frames, Area.cell(*area[:2]))).tolist():
            units[owner].claims.append(area)
    return unowned


def _means_drawing(pin: Area, frame: Area, blocks: Ints) -> bool:
    """A range that the user pinned means a chart only if it holds that chart, or no cells."""
    return pin.holds(frame) if meeting(blocks, pin).any() else pin.meets(frame)


def _owned_lines(measured: MeasuredCells) -> Iterator[Area]:
    """Runs of whole rows and columns that cannot be shared: hidden, outlined, painted or filtered ones."""
    sheet = measured.sheet
    usual = line_style(sheet.columns.sets[background(sheet)])

    def special(line: Attributes) -> bool:
        painted = measured.styles[line_style(line)].visible and line_style(line) != usual
        return is_concealed(line) or is_outlined(line) or painted

    filtered = [each.area for each in sheet.filters if each.active]
    rows = sheet.rows.where(special, max((area.bottom for area in filtered), default=0) + 1)
    for area in filtered:
        rows[area.top : area.bottom + 1] = True
    yield from (Area(first, 1, last, LAST_COLUMN) for first, last in _few_runs(rows))
    yield from (Area(1, first, LAST_ROW, last) for first, last in _few_runs(sheet.columns.where(special)))


def _few_runs(marked: Mask) -> list[tuple[int, int]]:
    found = runs(marked)
    return found if len(found) <= _MOST_RUNS else [(found[0][0], found[-1][1])]
