"""What may move: components that must go together, the space that each keeps clear, and what pins it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.arrays import Ints, Mask, distinct, groups, linked
from ..core.geometry import Box
from ..xlsx.address import LAST_COLUMN, LAST_ROW, Area, hull
from ..xlsx.apply import background
from ..xlsx.areas import Locator, as_array, as_list, coalesce, fuse, hulls, meeting, near_pairs
from ..xlsx.demands import Demands, Pin
from ..xlsx.grid import Attributes, is_concealed, is_outlined, line_style
from ..xlsx.styles import Style
from .clusters import Cluster
from .companions import companions, sort_drawings
from .components import Structure
from .ink import Ink

USER_PIN = "you pinned it"
_MOST_LOOSE_RANGES = 2_000  # beyond this, they count as their hull
_MOST_FROZEN = 8, 4  # rows and columns that a frozen pane may grow to


@dataclass
class Unit:
    """Components that move as one, or a cluster of drawings that is free of any cell."""

    components: list[int]
    frame: Area  # all that shows
    territory: list[Area] = field(default_factory=list)  # every cell that goes with it
    claims: list[Area] = field(default_factory=list)  # where no other component may be
    lines: list[Area] = field(default_factory=list)  # whole rows and columns that go with it
    floating: Cluster | None = None
    carried: list[int] = field(default_factory=list)  # drawings that go with its cells
    down: tuple[int, int] = (-LAST_ROW, LAST_ROW)  # the least and the most
    across: tuple[int, int] = (-LAST_COLUMN, LAST_COLUMN)
    reasons: list[str] = field(default_factory=list)

    @property
    def pinned(self) -> bool:
        return self.down == self.across == (0, 0)

    @property
    def is_constrained(self) -> bool:
        return bool(self.claims or self.reasons) or self.down[1] < _MOST_FROZEN[0]

    def allows(self, down: int, across: int) -> bool:
        return self.down[0] <= down <= self.down[1] and self.across[0] <= across <= self.across[1]

    def limit(self, down: tuple[int, int], across: tuple[int, int]) -> None:
        self.down = max(self.down[0], min(down[0], 0)), min(self.down[1], max(down[1], 0))
        self.across = max(self.across[0], min(across[0], 0)), min(self.across[1], max(across[1], 0))

    def hold(self, pin: Pin) -> None:
        self.limit((0, 0) if pin.rows else self.down, (0, 0) if pin.columns else self.across)
        if pin.reason not in self.reasons:
            self.reasons.append(pin.reason)


@dataclass(frozen=True)
class Freedom:
    units: list[Unit]
    occupied: list[Area]  # empty cells that something reads or is attached to
    closed: list[Area]  # whole lines, such as hidden rows, in which nothing stands

    @property
    def hemmed_in(self) -> bool:
        """Whether some units, but not all, keep space clear or may move only so far."""
        movable = [unit for unit in self.units if not unit.pinned]
        return 0 < sum(unit.is_constrained for unit in movable) < len(movable)

    def loosened(self) -> Freedom:
        """With those units left where they are, for when no layout suits them all."""
        stay = Pin(as_array([]), "no other place leaves it the room that it needs")
        units = [replace(unit, reasons=[*unit.reasons]) for unit in self.units]
        for unit in (unit for unit in units if unit.is_constrained and not unit.pinned):
            unit.hold(stay)
        return replace(self, units=units)


def find_freedom(
    ink: Ink,
    styles: Sequence[Style],
    structure: Structure,
    demands: Demands,
    boxes: Sequence[Box],
    pins: Sequence[Pin],
) -> Freedom:
    blocks = as_array(block.area for block in structure.blocks)
    pins = [*demands.pins, *pins]
    anchored, free = sort_drawings(ink, structure, boxes)
    frames = as_array(ink.grid.area(cluster.box) for cluster in anchored)
    printed = [area for area in demands.print_areas if not prints_everything(demands, structure)]
    owned = list(_owned_lines(ink, styles))
    pairs = np.concatenate([*demands.pairs, companions(structure, frames)])
    pairs = pairs[(Locator(blocks).holder(_pair_hulls(pairs)) < 0)]
    spans = [*demands.spans, *(pin.areas for pin in pins if pin.reason != USER_PIN), as_array(printed)]
    loose = _loose(blocks, np.concatenate([*spans, pairs.reshape(-1, 4)]))
    lanes = as_array(sorted({lane for each in demands.lanes for lane in as_list(each)}))
    nodes = np.concatenate([blocks, frames, loose, lanes])
    shown = len(blocks) + len(frames)
    group = _connect(nodes, len(blocks), shown, pairs, owned)

    drawn = {each.drawing: number for number, each in enumerate(structure.components)}
    units: dict[int, Unit] = {}
    occupied: list[Area] = []
    closed: list[Area] = []
    for root, members in groups(group):
        if root >= shown:
            occupied += as_list(nodes[members[members < shown + len(loose)]])
            closed += as_list(nodes[members[members >= shown + len(loose)]])
            continue
        frame, areas = hull(as_list(nodes[members[members < shown]])), as_list(nodes[members])
        carried = [
            n for m in members.tolist() if len(blocks) <= m < shown for n in anchored[m - len(blocks)].members
        ]
        components = members[members < len(blocks)].tolist() + [drawn[n] for n in carried if n in drawn]
        claims = [area for area in areas if not frame.holds(area)]
        units[root] = unit = Unit(components, frame, [frame, *claims], claims, carried=carried)
        for number, area in zip(members.tolist(), areas, strict=True):
            _keep_on_grid(unit, area, slides=number >= shown + len(loose))
        if root >= len(blocks):
            unit.hold(Pin(nodes[:0], "a control or object is tied to the cells under it"))
    for pin in pins:
        for root in set(group[_touched(nodes, pin.areas)].tolist()) & set(units):
            units[root].hold(pin)
    listed = list(units.values())
    whole = as_array(unit.frame for unit in listed)
    for lines in owned:
        owners = np.flatnonzero(meeting(whole, lines))
        for unit in (listed[owner] for owner in owners):  # there is one at most
            unit.lines.append(lines)
            unit.claims.append(lines)
            _keep_on_grid(unit, lines, slides=True)
        closed += [] if len(owners) else [lines]
    for area in demands.growing:
        for owner in np.flatnonzero(meeting(whole, Area.cell(*area[:2]))):
            listed[owner].claims.append(area)
    for unit in units.values():
        _keep_frozen_in_sight(unit, ink.sheet.frozen)
    # A range that the user pinned means a chart only if it holds that chart, or no cells.
    marked = [area for pin in pins if pin.reason == USER_PIN for area in as_list(pin.areas)]
    reach = [(area, bool(meeting(blocks, area).any())) for area in marked]
    floats = [
        Unit([drawn[n] for n in each.members if n in drawn], ink.grid.area(each.box), floating=each)
        for each in free
        if any(n in drawn for n in each.members)
    ]
    for unit in floats:
        if any(area.holds(unit.frame) if has_cells else area.meets(unit.frame) for area, has_cells in reach):
            unit.hold(Pin(nodes[:0], USER_PIN))
    return Freedom([*units.values(), *floats], occupied, closed)


def prints_everything(demands: Demands, structure: Structure) -> bool:
    """Such a print area is redrawn around the new layout. Any other is a range like the rest."""
    areas = demands.print_areas
    return len(areas) == 1 and all(
        areas[0].holds(block.area) for block in structure.blocks if block.form != "blank"
    )


def _owned_lines(ink: Ink, styles: Sequence[Style]) -> Iterator[Area]:
    """Runs of whole rows and columns that are hidden, outlined, painted or filtered, and so
    cannot be shared.
    """
    sheet = ink.sheet
    usual = line_style(sheet.columns.sets[background(sheet)])

    def special(line: Attributes) -> bool:
        painted = styles[line_style(line)].visible and line_style(line) != usual
        return is_concealed(line) or is_outlined(line) or painted

    rows = sheet.rows.where(
        special, max((each.area.bottom for each in sheet.filters if each.active), default=0) + 1
    )
    for area in (each.area for each in sheet.filters if each.active):
        rows[area.top : area.bottom + 1] = True
    makers: list[tuple[Mask, Callable[[int, int], Area]]] = [
        (rows, lambda first, last: Area(first, 1, last, LAST_COLUMN)),
        (sheet.columns.where(special), lambda first, last: Area(1, first, LAST_ROW, last)),
    ]
    for marked, area_of in makers:
        edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
        if len(edges) > 200:
            edges = np.array([[edges[0, 0], edges[-1, 1]]])
        yield from (area_of(first, after - 1) for first, after in edges.tolist())


def _pair_hulls(pairs: Ints) -> Ints:
    return np.hstack([np.minimum(pairs[:, :2], pairs[:, 4:6]), np.maximum(pairs[:, 2:4], pairs[:, 6:])])


def _loose(blocks: Ints, spans: Ints) -> Ints:
    """The spans that no one block holds, in few areas."""
    loose = coalesce(spans[Locator(blocks).holder(spans) < 0])
    if len(loose) > _MOST_LOOSE_RANGES:
        loose, _ = hulls(loose, np.zeros(len(loose), np.int64))
    return loose


def _connect(nodes: Ints, blocks: int, shown: int, pairs: Ints, owned: Sequence[Area]) -> Ints:
    """For each node, the lowest node of its group.

    A group takes in all that is within its frame or shares a line that it owns.
    """
    locator = Locator(nodes)
    edges = [
        near_pairs(nodes),
        (locator.find(pairs[:, 0], pairs[:, 1]), locator.find(pairs[:, 4], pairs[:, 5])),
    ]
    first, second = near_pairs(nodes, 1, 1)  # an input cell or a control next to a block
    beside = (np.minimum(first, second) < blocks) & (np.maximum(first, second) >= shown)
    other = nodes[np.maximum(first, second)]
    beside &= (other[:, 2] - other[:, 0] + 1 < LAST_ROW) & (other[:, 3] - other[:, 1] + 1 < LAST_COLUMN)
    edges.append((first[beside], second[beside]))
    while True:
        group = linked(len(nodes), *(np.concatenate(side) for side in zip(*edges, strict=True)))
        frames, _ = hulls(nodes[:shown], group[:shown])
        roots = np.concatenate([distinct(group[:shown]), group])
        first, second = (roots[side] for side in near_pairs(np.concatenate([frames, nodes])))
        sharing = [roots[np.flatnonzero(meeting(frames, lines))] for lines in owned]
        first = np.concatenate([first, *(each[1:] for each in sharing)])
        second = np.concatenate([second, *(each[:-1] for each in sharing)])
        if (first == second).all():
            return group
        edges.append((first, second))


def _touched(nodes: Ints, areas: Ints) -> Ints:
    held = Locator(nodes).holder(areas)
    met = [np.flatnonzero(meeting(nodes, area)) for area in as_list(fuse(coalesce(areas[held < 0])))]
    return np.concatenate([held[held >= 0], *met])


def _keep_on_grid(unit: Unit, area: Area, slides: bool) -> None:
    down = unit.down if slides and area.rows == LAST_ROW else (1 - area.top, LAST_ROW - area.bottom)
    across = (
        unit.across if slides and area.columns == LAST_COLUMN else (1 - area.left, LAST_COLUMN - area.right)
    )
    unit.limit(down, across)


def _keep_frozen_in_sight(unit: Unit, frozen: tuple[int, int]) -> None:
    rows, columns = (unit.frame[side] <= frozen[side] < unit.frame[side + 2] for side in (0, 1))
    down = (-LAST_ROW, _MOST_FROZEN[0] - frozen[0]) if rows else unit.down
    unit.limit(down, (-LAST_COLUMN, _MOST_FROZEN[1] - frozen[1]) if columns else unit.across)
