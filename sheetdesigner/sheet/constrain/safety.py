"""Works out what may move: which components go together, the space that each keeps clear, and its pins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Ints, Mask, groups, runs
from ...xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ...xlsx.apply import background
from ...xlsx.areas import as_array, as_list, extent, meeting
from ...xlsx.grid import Attributes, is_concealed, is_outlined, line_style
from ...xlsx.references.demands import Demands, Pin
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Style
from ..measure.snapshot import SheetSnapshot
from .drawings import PlacedCluster, placed_clusters
from .limits import USER_PIN, MoveLimits, Unit
from .printed import can_be_redrawn, print_area_of
from .room import starts_at_a1
from .ties import NodeKind, Ties

_MOST_RUNS = 200  # of special lines; more count as one, to bound the work
_AT_A1 = "programs read a table that starts at A1"


def find_move_limits(sheet: SheetSnapshot, demands: Demands, user_pins: Sequence[Area]) -> MoveLimits:
    """A print area is drawn anew where that is possible. Any other moves whole, with all that it holds."""
    placed, print_areas = placed_clusters(sheet, user_pins), demands.print_areas
    limits = _move_limits(sheet, demands, user_pins, placed, [])
    if not print_areas:
        return limits
    if not can_be_redrawn(print_areas, [unit.frame for unit in limits.units if not unit.floating]):
        return _move_limits(sheet, demands, user_pins, placed, print_areas)
    for unit in limits.units:
        box = unit.floating.box if unit.floating else sheet.grid.box(unit.frame)
        unit.prints = print_area_of(box, print_areas, sheet.grid) is not None
    return limits


def _move_limits(
    sheet: SheetSnapshot,
    demands: Demands,
    user_pins: Sequence[Area],
    placed: Sequence[PlacedCluster],
    rigid_print_areas: Sequence[Area],
) -> MoveLimits:
    def is_carried(each: PlacedCluster) -> bool:
        return each.goes_with_cells or any(map(each.area.meets, rigid_print_areas))

    carried, blocks = list(filter(is_carried, placed)), sheet.structure.blocks
    owned = list(_unshareable_lines(sheet.sheet, sheet.styles))
    links = [(link.first, link.second) for link in sheet.structure.links if link.second < len(blocks)]
    links += [(block, node) for node, each in enumerate(carried, len(blocks)) for block in each.blocks]
    ties = Ties(
        as_array(block.area for block in blocks),
        as_array(each.area for each in carried),
        links,
        spans=[*demands.spans, *(pin.areas for pin in demands.pins), as_array(rigid_print_areas)],
        pairs=np.concatenate([np.zeros((0, 8), np.int64), *demands.pairs]),
        lanes=as_array(sorted({lane for each in demands.lanes for lane in as_list(each)})),
        owned=owned,
    )
    units = {
        root: _unit(ties, members, [carried[node - len(blocks)] for node in ties.drawings_among(members)])
        for root, members in groups(ties.group)
        if ties.kind[root] <= NodeKind.DRAWING
    }
    at_a1 = Pin(as_array(block.area for block in blocks[:1] if starts_at_a1(block)), _AT_A1)
    for pin in (*demands.pins, Pin(as_array(user_pins), USER_PIN), at_a1):
        for root in ties.touched_by(pin.areas) & units.keys():
            units[root].hold(pin.reason, pin.rows, pin.columns)
    unowned = _claim_lines(list(units.values()), owned)
    for unit in units.values():
        unit.claims += [area for area in demands.growing if unit.frame.holds(Area.cell(area.top, area.left))]
        unit.keep_frozen_in_sight(*sheet.sheet.frozen)
        for fence in demands.fences:
            unit.keep_within(fence)
    floating = [_floating_unit(each) for each in placed if each.components and not is_carried(each)]
    occupied, closed = ties.unattached(NodeKind.RANGE), ties.unattached(NodeKind.LANE)
    return MoveLimits([*units.values(), *floating], occupied, closed + unowned)


def _unit(ties: Ties, members: Ints, carried: Sequence[PlacedCluster]) -> Unit:
    kinds, areas = ties.kind[members], ties.areas[members]
    frame, blocks = extent(areas[kinds <= NodeKind.DRAWING]), areas[kinds == NodeKind.BLOCK]
    claims = [area for area in as_list(areas) if not frame.holds(area)]
    unit = Unit(
        members[kinds == NodeKind.BLOCK].tolist() + [n for each in carried for n in each.components],
        frame,
        claims,
        territory=[frame, *claims],
        carried=[n for each in carried for n in each.cluster.members],
        spanned=any(meeting(blocks, area).sum() > 1 for area in as_list(areas[kinds >= NodeKind.RANGE])),
    )
    for area, kind in zip(as_list(areas), kinds.tolist(), strict=True):
        unit.keep_on_grid(area, slides=kind == NodeKind.LANE)
    if not len(blocks):
        unit.hold("a control or object is tied to the cells under it")
    return unit


def _floating_unit(placed: PlacedCluster) -> Unit:
    unit = Unit(placed.components, placed.area, floating=placed.cluster)
    if placed.is_pinned:
        unit.hold(USER_PIN)
    return unit


def _claim_lines(units: Sequence[Unit], owned: Sequence[Area]) -> list[Area]:
    """Gives each unit the unshareable lines that it stands in, and returns those that belong to none."""
    frames, unowned = as_array(unit.frame for unit in units), []
    for lines in owned:
        if len(owners := np.flatnonzero(meeting(frames, lines))):
            unit = units[int(owners[0])]  # units that share such a line were joined
            unit.lines.append(lines)
            unit.claims.append(lines)
            unit.keep_on_grid(lines, slides=True)
        else:
            unowned.append(lines)
    return unowned


def _unshareable_lines(sheet: Sheet, styles: Sequence[Style]) -> Iterator[Area]:
    """Yields the runs of whole rows and columns that are hidden, outlined, painted or filtered."""
    usual = line_style(sheet.columns.sets[background(sheet)])

    def is_special(line: Attributes) -> bool:
        is_painted = styles[line_style(line)].visible and line_style(line) != usual
        return is_concealed(line) or is_outlined(line) or is_painted

    filtered = [each.area for each in sheet.filters if each.active]
    rows = sheet.rows.where(is_special, max((area.bottom for area in filtered), default=0) + 1)
    for area in filtered:
        rows[area.top : area.bottom + 1] = True
    yield from (Area(first, 1, last, LAST_COLUMN) for first, last in _few_runs(rows))
    yield from (Area(1, first, LAST_ROW, last) for first, last in _few_runs(sheet.columns.where(is_special)))


def _few_runs(marked: Mask) -> list[tuple[int, int]]:
    found = runs(marked)
    return found if len(found) <= _MOST_RUNS else [(found[0][0], found[-1][1])]
