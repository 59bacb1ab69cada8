"""Finds the drawings that belong together: a diagram's shapes, a collage, or a chart with marks on it.

A host is a chart, a picture or a frame. A mark is a shape or a control, and may be drawn on a host.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.geometry import Box, bounds, collisions
from ...core.graph import connected
from ...xlsx.drawings.anchors import OPAQUE_KINDS, Drawing, DrawingKind

_TOUCH = 6  # pixels between two drawings that look joined
_DIAGRAM_GAP = 48  # pixels between the shapes of one diagram: about two rows
_INSET_SIZE = 0.25  # of its host's area; a larger drawing hides the other instead
_WHOLLY, _MOSTLY = 0.9, 0.7  # of a drawing's area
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
    """Puts each drawing in one cluster. The drawings are listed from the back to the front."""
    hosts = {n for n, drawing in enumerate(drawings) if drawing.kind in OPAQUE_KINDS}
    near = [(min(pair), max(pair)) for pair in collisions([box.grown(_DIAGRAM_GAP / 2) for box in boxes])]
    touching = [(a, b) for a, b in near if boxes[a].grown(_TOUCH).overlaps(boxes[b])]
    on_hosts = _marks_and_hosts(touching, hosts)
    on_hosts += [
        (a, b) for a, b in _marks_and_hosts(near, hosts) if _captions(drawings[a], boxes[a], boxes[b])
    ]
    inside = {mark for mark, host in on_hosts if _lies_on(boxes[mark], boxes[host])}
    diagrams = [pair for pair in touching if hosts.isdisjoint(pair)]
    diagrams += [pair for pair in near if hosts.isdisjoint(pair) and inside.isdisjoint(pair)]
    composed = [(a, b) for a, b in touching if {a, b} <= hosts and _are_composed(drawings, boxes, a, b)]
    pairs = [*diagrams, *_marks_of_hosts(connected(len(boxes), diagrams), on_hosts), *composed]
    composite_of = {n: each[0] for each in connected(len(boxes), composed) for n in each if n in hosts}
    return [
        Cluster(layer, bounds(boxes[n] for n in layer), {drawings[n].kind for n in layer})
        for members in connected(len(boxes), pairs)
        for layer in _layers(members, composite_of, boxes)
    ]


def is_see_through(drawing: Drawing) -> bool:
    """It is a chart whose author took its background away."""
    return drawing.plot is not None and drawing.plot.background is None and not drawing.plot.plot_fill


def _marks_and_hosts(pairs: _Pairs, hosts: set[int]) -> _Pairs:
    return [(b, a) if a in hosts else (a, b) for a, b in pairs if (a in hosts) != (b in hosts)]


def _captions(mark: Drawing, box: Box, host: Box) -> bool:
    """A text box stands just above or under the host, within its width."""
    return bool(mark.text) and host.left - _TOUCH <= box.left and box.right <= host.right + _TOUCH


def _lies_on(small: Box, large: Box, share: float = _WHOLLY) -> bool:
    small = small.grown(1)  # a straight line has no area
    return small.shared_area(large) > share * small.area


def _are_composed(drawings: Sequence[Drawing], boxes: Sequence[Box], back: int, front: int) -> bool:
    """Two hosts that touch make one picture, so parting them would spoil it or show nothing new."""
    small, large = sorted((boxes[back], boxes[front]), key=lambda box: box.area)
    is_inset = small.area < large.area * _INSET_SIZE and _lies_on(small, large)  # as a logo is in a photo
    is_collage = drawings[back].kind == drawings[front].kind == "picture" and not small.overlaps(
        large, _TOUCH
    )
    is_overlay = _lies_on(small, large, _MOSTLY) and is_see_through(drawings[front])
    is_copy = small.corner_gap(large) < _TOUCH and _plot_the_same(drawings[back], drawings[front])
    return is_inset or is_collage or is_overlay or is_copy


def _plot_the_same(first: Drawing, second: Drawing) -> bool:
    """Pasting a sheet over itself leaves copies of its charts, some of them cut off from their cells."""
    if not (first.plot and second.plot) or first.text != second.text:
        return False
    if (first.plot.kind, first.plot.grouping) != (second.plot.kind, second.plot.grouping):
        return False
    a, b = ({each.values.reference for each in plot.series} for plot in (first.plot, second.plot))
    return a == b or {""} in (a, b)


def _marks_of_hosts(diagrams: list[list[int]], on_hosts: _Pairs) -> Iterator[tuple[int, int]]:
    """A diagram goes with a host that half of its shapes touch. One that only brushes a host is its own."""
    touching = {mark for mark, _ in on_hosts}
    hosted = {n for each in diagrams if len(touching.intersection(each)) * 2 >= len(each) for n in each}
    return ((mark, host) for mark, host in on_hosts if mark in hosted)


def _layers(members: list[int], composite_of: dict[int, int], boxes: Sequence[Box]) -> list[list[int]]:
    """Where one host hides another, each takes the marks that were drawn on it, and the two may part.

    `composite_of` gives the same number to hosts that are composed.
    """
    hosts = [n for n in members if n in composite_of]
    overlapping = ((hosts[a], hosts[b]) for a, b in collisions([boxes[n] for n in hosts]))
    if not any(composite_of[a] != composite_of[b] and _hides(boxes[a], boxes[b]) for a, b in overlapping):
        return [members]
    layers: dict[int, list[int]] = {}
    for number in [*hosts, *(n for n in members if n not in composite_of)]:
        host = number if number in composite_of else _owner(number, hosts, boxes)
        layers.setdefault(composite_of[host], []).append(number)
    return list(layers.values())


def _hides(first: Box, second: Box) -> bool:
    return first.shared_area(second) > max(first.area, second.area) * _INSET_SIZE


def _owner(mark: int, hosts: Sequence[int], boxes: Sequence[Box]) -> int:
    """Of the hosts that it lies on, or else the nearest, a mark belongs to the last made before it."""
    hosts = [n for n in hosts if _lies_on(boxes[mark], boxes[n])] or hosts
    return min(hosts, key=lambda n: (round(boxes[n].gap(boxes[mark]) / _OWNER_STEP), n > mark, abs(mark - n)))
