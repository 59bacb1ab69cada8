"""Joins whatever must move together: blocks, the drawings on them, and the ranges that span them."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from ...core.arrays import Ints, batches, distinct, linked
from ...xlsx.address import Area
from ...xlsx.areas import (
    Locator,
    as_array,
    as_list,
    bounding_ranges,
    coalesce,
    extent,
    fuse,
    meeting,
    near_pairs,
    whole_axes,
)

_MOST_LOOSE_RANGES = 2_000  # more count as one range around them all, to bound the work


class NodeKind(IntEnum):
    """The kinds of node, in the order in which nodes are numbered."""

    BLOCK = 0
    DRAWING = 1  # the cells under a cluster that is tied to them
    RANGE = 2  # a range that something reads and no block holds
    LANE = 3  # whole rows or columns that something reads


class Ties:
    """Groups the nodes. `areas`, `kind` and `group` each have an entry for every node."""

    def __init__(
        self,
        blocks: Ints,
        drawn: Ints,
        links: Sequence[tuple[int, int]],
        spans: Sequence[Ints],
        pairs: Ints,
        lanes: Ints,
        owned: Sequence[Area],
    ) -> None:
        """Linked nodes move as one, as do the two areas in each row of `pairs`.

        Each span moves whole, and no two groups share a line in `owned`.
        """
        locator = Locator(blocks)
        pairs = pairs[locator.holder(_pair_bounds(pairs)) < 0]
        halves = pairs.reshape(-1, 4)
        halves = halves[~whole_axes(halves).any(axis=1)]  # whole lines are among the lanes or the spans
        # There may be millions of spans, and nearly all lie within one block.
        in_no_block = (part[locator.holder(part) < 0] for each in (*spans, halves) for part in batches(each))
        loose = coalesce(np.concatenate([as_array([]), *in_no_block]))
        loose = loose if len(loose) <= _MOST_LOOSE_RANGES else as_array([extent(loose)])
        parts = blocks, drawn, loose, lanes
        self.areas: Ints = np.concatenate(parts)
        self.kind: Ints = np.repeat(list(NodeKind), list(map(len, parts)))
        self.group = self._connect(links, pairs, owned)  # named by its lowest node

    def touched_by(self, areas: Ints) -> set[int]:
        """Returns the groups that any of the areas meets."""
        held = Locator(self.areas).holder(areas)
        met = [np.flatnonzero(meeting(self.areas, area)) for area in as_list(fuse(coalesce(areas[held < 0])))]
        return set(self.group[np.concatenate([held[held >= 0], *met])].tolist())

    def drawings_among(self, nodes: Ints) -> list[int]:
        return [int(node) for node in nodes[self.kind[nodes] == NodeKind.DRAWING]]

    def unattached(self, kind: NodeKind) -> list[Area]:
        """Returns the areas of this kind in whose groups nothing shows."""
        return as_list(self.areas[(self.kind == kind) & (self.kind[self.group] >= NodeKind.RANGE)])

    def _connect(self, links: Sequence[tuple[int, int]], pairs: Ints, owned: Sequence[Area]) -> Ints:
        """A group takes in all that is within its frame or shares a line that it owns."""
        areas, locator, shown = self.areas, Locator(self.areas), self.kind <= NodeKind.DRAWING
        paired = locator.find(pairs[:, 0], pairs[:, 1]), locator.find(pairs[:, 4], pairs[:, 5])
        first, second = np.array(links, np.int64).reshape(-1, 2).T
        edges = [(first, second), near_pairs(areas), paired, self._beside_blocks()]
        while True:
            group = linked(len(areas), *(np.concatenate(side) for side in zip(*edges, strict=True)))
            frames, _ = bounding_ranges(areas[shown], group[shown])
            roots = np.concatenate([distinct(group[shown]), group])
            first, second = (roots[side] for side in near_pairs(np.concatenate([frames, areas])))
            sharing = [roots[np.flatnonzero(meeting(frames, lines))] for lines in owned]
            first = np.concatenate([first, *(each[1:] for each in sharing)])
            second = np.concatenate([second, *(each[:-1] for each in sharing)])
            if (first == second).all():
                return group
            edges.append((first, second))

    def _beside_blocks(self) -> tuple[Ints, Ints]:
        """An input cell, a control or a carried drawing goes with the block that it is next to."""
        block, other = np.sort(near_pairs(self.areas, 1, 1), axis=0)
        beside = (self.kind[block] == NodeKind.BLOCK) & (self.kind[other] > NodeKind.BLOCK)
        beside &= ~whole_axes(self.areas[other]).any(axis=1)
        return block[beside], other[beside]


def _pair_bounds(pairs: Ints) -> Ints:
    return np.hstack([np.minimum(pairs[:, :2], pairs[:, 4:6]), np.maximum(pairs[:, 2:4], pairs[:, 6:])])
