"""Drawings that belong together: a diagram's shapes and connectors, or a picture with marks on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import groups, linked
from ...core.geometry import Box, bounds, collisions
from ...xlsx.drawings.anchors import OPAQUE_KINDS, Drawing, DrawingKind

_TOUCH = 3  # pixels


class Cluster(NamedTuple):
    members: list[int]  # places among the sheet's drawings
    box: Box
    kinds: set[DrawingKind]


def clusters(drawings: Sequence[Drawing], boxes: Sequence[Box]) -> list[Cluster]:
    def together(a: int, b: int) -> bool:
        kinds = {drawings[a].kind, drawings[b].kind}
        small, large = sorted((boxes[a], boxes[b]), key=lambda box: box.area)
        inset = small.area < large.area / 4 and small.shared_area(large) > 0.9 * small.area
        return bool(kinds & {"shape", "control"}) or inset

    touching = collisions([box.grown(_TOUCH) for box in boxes])
    first, second = np.array([pair for pair in touching if together(*pair)], np.int64).reshape(-1, 2).T
    found = [members.tolist() for _, members in groups(linked(len(boxes), first, second))]
    found = [layer for members in found for layer in _layers(members, drawings, boxes)]
    return [Cluster(each, bounds(boxes[n] for n in each), {drawings[n].kind for n in each}) for each in found]


def _layers(members: list[int], drawings: Sequence[Drawing], boxes: Sequence[Box]) -> list[list[int]]:
    """Where one chart hides another, each takes the marks that were drawn on it, and the two may part."""
    hosts = [n for n in members if drawings[n].kind in OPAQUE_KINDS]
    own = [boxes[n] for n in hosts]
    if not any(own[a].shared_area(own[b]) > max(own[a].area, own[b].area) / 4 for a, b in collisions(own)):
        return [members]
    layers = {host: [host] for host in hosts}
    for mark in sorted(set(members) - set(hosts)):
        under = min(
            hosts, key=lambda host: (round(boxes[host].gap(boxes[mark]) / 100), host > mark, abs(mark - host))
        )
        layers[under].append(mark)
    return list(layers.values())
