"""What may move: components that must go together, the space that each keeps clear, and what pins it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..core.arrays import Ints, Mask, distinct, groups, linked
from ..core.geometry import Box
from ..xlsx.address import LAST_COLUMN, LAST_ROW, Area, hull
from ..xlsx.apply import background
from ..xlsx.areas import Locator, as_array, as_list, coalesce, fuse, hulls, meeting, near_pairs
from ..xlsx.dependencies import Demands, Pin
from ..xlsx.grid import Attributes, is_hidden, is_outlined, line_style
from ..xlsx.styles import Style
from .clusters import Cluster, clusters
from .components import Structure
from .defects import covers_cells
from .ink import Ink

_MOST_LOOSE_RANGES = 2_000  # beyond this, they count as their hull
_MOST_FROZEN = 8, 4  # rows and columns that a frozen pane may grow to


@dataclass
class Unit:
    """Components that move as one, or a cluster of drawings that is free of any cell."""

    components: list[int]
    frame: Area  # all that shows
    territory: list[Area] = field(default_factory=list)  # every cell that goes with it
    claims: list[Area] = field(default_factory=list)  # where no other component may be
    floating: Cluster | None = None
    carried: list[int] = field(default_factory=list)  # drawings that go with its cells
    down: tuple[int, int] = (-LAST_ROW, LAST_ROW)  # the least and the most
    across: tuple[int, int] = (-LAST_COLUMN, LAST_COLUMN)
    reasons: list[str] = field(default_factory=list)

    @property
    def pinned(self) -> bool:
        return self.down == self.across == (0, 0)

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
    anchored, free = _sort_drawings(ink, structure, boxes)
    frames = as_array(ink.grid.area(cluster.box) for cluster in anchored)
    printed = [area for area in demands.print_areas if not prints_everything(demands, structure)]
    owned = list(_owned_lines(ink, styles))
    pairs = np.concatenate([*demands.pairs, _companions(structure, frames), _sharing(blocks, owned)])
    pairs = pairs[(Locator(blocks).holder(_pair_hulls(pairs)) < 0)]
    spans = [*demands.spans, *(pin.areas for pin in pins if pin.reason != USER_PIN), as_array(printed)]
    loose = _loose(blocks, np.concatenate([*spans, pairs.reshape(-1, 4)]))
    lanes = as_array(sorted({lane for each in demands.lanes for lane in as_list(each)}))
    nodes = np.concatenate([blocks, frames, loose, lanes])
    shown = len(blocks) + len(frames)
    group = _connect(nodes, len(blocks), shown, pairs)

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
    for lines in owned:
        owners = group[:shown][meeting(nodes[:shown], lines)]
        (units[owners[0]].claims if len(owners) else closed).append(lines)
    for area in demands.growing:
        for root in group[:shown][meeting(nodes[:shown], area)][:1]:
            units[root].claims.append(area._replace(bottom=LAST_ROW))
    for unit in units.values():
        _keep_frozen_in_sight(unit, ink.sheet.frozen)
    floats = [
        _floating(cluster, ink, drawn, pins) for cluster in free if any(n in drawn for n in cluster.members)
    ]
    return Freedom([*units.values(), *floats], occupied, closed)


USER_PIN = "you pinned it"


def prints_everything(demands: Demands, structure: Structure) -> bool:
    """Such a print area is redrawn around the new layout. Any other is a range like the rest."""
    areas = demands.print_areas
    return len(areas) == 1 and all(
        areas[0].holds(block.area) for block in structure.blocks if block.form != "blank"
    )


def _floating(cluster: Cluster, ink: Ink, drawn: dict[int | None, int], pins: Sequence[Pin]) -> Unit:
    unit = Unit(
        [drawn[n] for n in cluster.members if n in drawn], ink.grid.area(cluster.box), floating=cluster
    )
    for pin in pins:
        if pin.reason == USER_PIN and meeting(pin.areas, unit.frame).any():
            unit.hold(pin)
    return unit


def _sort_drawings(
    ink: Ink, structure: Structure, boxes: Sequence[Box]
) -> tuple[list[Cluster], list[Cluster]]:
    """Those that go with cells, and those that are free."""
    blocks = as_array(block.area for block in structure.blocks)
    captions = as_array(
        b.area for n, b in enumerate(structure.blocks) if b.form == "text" and n != structure.title
    )
    anchored: list[Cluster] = []
    free: list[Cluster] = []
    for cluster in clusters(ink.sheet.drawings, boxes):
        area = ink.grid.area(cluster.box)
        near = meeting(blocks, area.grown(1, 1))
        if "control" in cluster.kinds or (cluster.kinds == {"shape"} and near.any()):
            tied = True  # a callout points at its cells
        elif "shape" in cluster.kinds or not covers_cells(cluster.box, ink):
            inside = any(block.holds(area) for block in as_list(blocks[near]))
            thumbnail = cluster.kinds == {"picture"} and any(
                _flanks(block, area) for block in as_list(blocks[near])
            )
            captioned = meeting(captions, area.grown(1, 0)).any() and not meeting(blocks, area).any()
            marks_cells = "shape" in cluster.kinds and meeting(blocks, area).any()
            tied = bool(inside or thumbnail or captioned or marks_cells)
        else:
            tied = False
        (anchored if tied else free).append(cluster)
    return anchored, free


def _flanks(block: Area, area: Area) -> bool:
    return area.rows <= 3 and block.top <= area.top and area.bottom <= block.bottom + 1


def _companions(structure: Structure, frames: Ints) -> Ints:
    """Pairs that read as one: a caption, footnote or side remark and its table; paragraphs; a callout and its cells."""
    blocks = structure.blocks
    areas = np.concatenate([as_array(block.area for block in blocks), frames])
    listed, pairs = as_list(areas), []
    for a, b in zip(*(each.tolist() for each in near_pairs(areas, 3, 3)), strict=True):
        upper, lower = listed[a], listed[b]
        rows = lower.top - upper.bottom - 1
        columns = max(upper.left - lower.right, lower.left - upper.right) - 1
        if max(a, b) >= len(blocks):
            together = max(rows, columns) <= 0
        elif structure.title in (a, b):
            together = False
        elif columns < 0:
            forms = blocks[a].form, blocks[b].form
            prose = forms == ("text", "text") and rows <= 2
            blank = "blank" in forms and rows <= 1
            captioned = forms[0] == "text" and rows <= 1
            together = rows <= 0 or prose or blank or captioned or (forms[1] == "text" and rows <= 1)
        else:
            small = min((a, b), key=lambda n: listed[n].rows * listed[n].columns)
            large = listed[a + b - small]
            remark = blocks[small].form != "table" and (
                listed[small].columns == 1 or blocks[small].form == "blank"
            )
            together = rows < 0 and (
                columns <= 0 or (remark and columns <= 1 and listed[small].bottom <= large.bottom)
            )
        if together:
            pairs.append((*upper, *lower))
    # Figures without a label, such as check sums, take their meaning from the table that they line up with.
    tables = as_array(block.area for block in blocks if block.form == "table" and block.labelled)
    for area in (block.area for block in blocks if not block.labelled and block.form != "blank"):
        lined_up = tables[meeting(tables, area.whole_columns) | meeting(tables, area.whole_rows)]
        gaps = np.maximum(lined_up[:, :2] - area[2:], area[:2] - lined_up[:, 2:]).max(axis=1, initial=0)
        pairs += [(*area, *lined_up[gaps.argmin()])] if len(gaps) else []
    return np.array(pairs, np.int64).reshape(-1, 8)


def _owned_lines(ink: Ink, styles: Sequence[Style]) -> Iterator[Area]:
    """Runs of whole rows and columns that are hidden, outlined, painted or filtered, and so cannot be shared."""
    sheet = ink.sheet
    usual = line_style(sheet.columns.sets[background(sheet)])

    def special(line: Attributes) -> bool:
        painted = styles[line_style(line)].visible and line_style(line) != usual
        return is_hidden(line) or is_outlined(line) or painted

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


def _sharing(blocks: Ints, owned: Sequence[Area]) -> Ints:
    pairs = [(*a, *b) for lines in owned for a, b in pairwise(blocks[meeting(blocks, lines)].tolist())]
    return np.array(pairs, np.int64).reshape(-1, 8)


def _pair_hulls(pairs: Ints) -> Ints:
    return np.hstack([np.minimum(pairs[:, :2], pairs[:, 4:6]), np.maximum(pairs[:, 2:4], pairs[:, 6:])])


def _loose(blocks: Ints, spans: Ints) -> Ints:
    """The spans that no one block holds, in few areas."""
    loose = coalesce(spans[Locator(blocks).holder(spans) < 0])
    if len(loose) > _MOST_LOOSE_RANGES:
        loose, _ = hulls(loose, np.zeros(len(loose), np.int64))
    return loose


def _connect(nodes: Ints, blocks: int, shown: int, pairs: Ints) -> Ints:
    """For each node, the lowest node of its group. Whatever lies within a group's frame joins it."""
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


def frozen_with(frame: Area, frozen: tuple[int, int]) -> tuple[bool, bool]:
    """Whether the pane's edge runs through the frame, below its header and beside its labels."""
    return frame.top <= frozen[0] < frame.bottom, frame.left <= frozen[1] < frame.right


def _keep_frozen_in_sight(unit: Unit, frozen: tuple[int, int]) -> None:
    rows, columns = frozen_with(unit.frame, frozen)
    down = (-LAST_ROW, _MOST_FROZEN[0] - frozen[0]) if rows else unit.down
    unit.limit(down, (-LAST_COLUMN, _MOST_FROZEN[1] - frozen[1]) if columns else unit.across)
