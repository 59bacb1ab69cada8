"""Finds the drawings that belong together: a diagram's shapes, a collage, or a chart with marks on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import groups, linked
from ...core.geometry import Box, bounds, collisions
from ...xlsx.drawings.anchors import OPAQUE_KINDS, Drawing, DrawingKind

_TOUCH = 6  # pixels between two drawings that look joined
_DIAGRAM_GAP = 48  # pixels between the shapes of one diagram: about two rows
_INSET_SIZE = 0.25  # of its host's area; a larger drawing hides the other instead
_WHOLLY = 0.9  # of a drawing's area
_OWNER_STEP = 100  # pixels within which two charts are equally near to a mark

_Pairs = list[tuple[int, int]]


class Cluster(NamedTuple):
    members: list[int]  # places among the sheet's drawings
    box: Box
    kinds: set[DrawingKind]

    @property
    def is_lone_chart(self) -> bool:
        """Only such a cluster may be resized, since marks would no longer point where they did."""
        return len(self.members) == 1 and self.kinds == {"chart"}


def clusters(drawings: Sequence[Drawing], boxes: Sequence[Box]) -> list[Cluster]:
    """A host is a chart, picture or frame. A mark is a shape or a control, and may be drawn on a host."""
    hosts = {n for n, drawing in enumerate(drawings) if drawing.kind in OPAQUE_KINDS}
    near = [(min(pair), max(pair)) for pair in collisions([box.grown(_DIAGRAM_GAP / 2) for box in boxes])]
    touching = [(a, b) for a, b in near if boxes[a].grown(_TOUCH).overlaps(boxes[b])]
    on_hosts = [(b, a) if a in hosts else (a, b) for a, b in touching if (a in hosts) != (b in hosts)]
    inside = {mark for mark, host in on_hosts if _lies_on(boxes[mark], boxes[host])}
    diagrams = [pair for pair in touching if hosts.isdisjoint(pair)]
    diagrams += [pair for pair in near if hosts.isdisjoint(pair) and inside.isdisjoint(pair)]
    joined = [(a, b) for a, b in touching if {a, b} <= hosts and _are_composed(drawings, boxes, a, b)]
    pairs = [*diagrams, *_marks_of_hosts(_connected(len(boxes), diagrams), on_hosts), *joined]
    return [
        Cluster(layer, bounds(boxes[n] for n in layer), {drawings[n].kind for n in layer})
        for members in _connected(len(boxes), pairs)
        for layer in _layers(members, hosts, boxes)
    ]


def _connected(count: int, pairs: _Pairs) -> list[list[int]]:
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    return [members.tolist() for _, members in groups(linked(count, first, second))]


def _lies_on(small: Box, large: Box) -> bool:
    small = small.grown(1)  # a straight line has no area
    return small.shared_area(large) > _WHOLLY * small.area


def _are_composed(drawings: Sequence[Drawing], boxes: Sequence[Box], a: int, b: int) -> bool:
    """One is set into the other, as a logo is into a photo, or two pictures are laid edge to edge."""
    small, large = sorted((boxes[a], boxes[b]), key=lambda box: box.area)
    is_inset = small.area < large.area * _INSET_SIZE and _lies_on(small, large)
    is_collage = drawings[a].kind == drawings[b].kind == "picture" and not small.overlaps(large, _TOUCH)
    return is_inset or is_collage


def _marks_of_hosts(diagrams: Iterable[list[int]], on_hosts: _Pairs) -> Iterator[tuple[int, int]]:
    """A diagram goes with a host that half of its shapes touch. One that only brushes a host is its own."""
    touching = {mark for mark, _ in on_hosts}
    hosted = {n for each in diagrams if len(touching.intersection(each)) * 2 >= len(each) for n in each}
    return ((mark, host) for mark, host in on_hosts if mark in hosted)


def _layers(members: list[int], all_hosts: set[int], boxes: Sequence[Box]) -> list[list[int]]:
    """Where one chart hides another, each takes the marks that were drawn on it, and the two may part."""
    hosts = [n for n in members if n in all_hosts]
    own = [boxes[n] for n in hosts]
    hiding = (
        own[a].shared_area(own[b]) > max(own[a].area, own[b].area) * _INSET_SIZE for a, b in collisions(own)
    )
    if not any(hiding):
        return [members]
    layers = {host: [host] for host in hosts}
    for mark in sorted(set(members) - all_hosts):
        # Among the nearest hosts, a mark was drawn on the last one that was made before it.
        ranks = {h: (round(boxes[h].gap(boxes[mark]) / _OWNER_STEP), h > mark, abs(mark - h)) for h in hosts}
        layers[min(hosts, key=ranks.__getitem__)].append(mark)
    return list(layers.values())
