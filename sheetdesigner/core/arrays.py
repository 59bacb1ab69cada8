"""The few array idioms that let a million cells cost no million Python steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]
Item = TypeVar("Item", bound=Hashable)
BATCH = 25_000


def objects(items: Sequence[object]) -> Objects:
    return np.fromiter(items, object, len(items))


def numbered(items: Sequence[Item]) -> tuple[list[Item], Ints]:
    """The distinct items in order of appearance, and each item's place among them."""
    places: defaultdict[Item, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
    return list(places), numbers


def batches(numbers: Ints) -> list[Ints]:
    """In parts small enough that work on each needs little memory."""
    return [numbers[first : first + BATCH] for first in range(0, len(numbers), BATCH)]


def portions(costs: Ints, budget: int) -> list[slice]:
    """Successive slices, each of which costs about the budget. There is always one."""
    cuts = (np.flatnonzero(np.diff(np.cumsum(costs) // budget)) + 1).tolist()
    return list(map(slice, [0, *cuts], [*cuts, len(costs)]))


def runs(values: Ints | Floats | Mask) -> list[tuple[int, int]]:
    """The first and last place of each stretch of one value other than zero."""
    edges = np.flatnonzero(np.diff(values, prepend=0, append=0)).tolist()
    return [(first, after - 1) for first, after in pairwise(edges) if values[first]]


def distinct(*numbers: Ints) -> Ints:
    """Those that any of the arrays holds, in order; they are small and not negative."""
    return np.flatnonzero(np.bincount(np.concatenate(numbers)))


def ranked(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers in order, and each number's place among them. It beats np.unique if few differ."""
    in_order = np.sort(numbers)
    found = np.append(in_order[:1], in_order[1:][in_order[1:] != in_order[:-1]])
    return found, found.searchsorted(numbers)


def groups(numbers: Ints) -> list[tuple[int, Ints]]:
    """Each distinct number, small and not negative, with the places where it stands."""
    counts = np.bincount(numbers)
    order = np.argsort(numbers.astype(np.min_scalar_type(len(counts))), kind="stable")
    ends = np.cumsum(counts).tolist()
    return [
        (number, order[ends[number] - counts[number] : ends[number]])
        for number in np.flatnonzero(counts).tolist()
    ]


def spread(first: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """For each i, the numbers from first[i] on, counts[i] of them: (their i, the numbers)."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts - first)[owner]


def linked(size: int, first: Ints, second: Ints) -> Ints:
    """For each node, the lowest node that the edges connect it to."""
    root = np.arange(size)
    while (apart := root[first] != root[second]).any():
        first, second = first[apart], second[apart]
        a, b = root[first], root[second]
        np.minimum.at(root, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(jumped := root[root], root):
            root = jumped
    return root
