"""Small array routines that spare a million cells a million steps in Python."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]
Item = TypeVar("Item", bound=Hashable)
BATCH = 40_000  # Work on this many cells at a time needs little memory.


def objects(items: Sequence[object]) -> Objects:
    """Returns an array of the items themselves. np.array would unpack tuples and copy strings."""
    return np.fromiter(items, object, len(items))


def numbered(items: Sequence[Item]) -> tuple[list[Item], Ints]:
    """Returns the distinct items in order of appearance, and each item's place among them."""
    places: defaultdict[Item, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
    return list(places), numbers


def narrowed(numbers: Ints) -> Ints:
    """Numbers that are not negative, in the smallest type that holds them. A sum of them may overflow."""
    return numbers.astype(np.min_scalar_type(-1 - int(numbers.max(initial=0))))


def batches(numbers: Ints) -> list[Ints]:
    """Cuts an array into parts of at most BATCH entries."""
    return [numbers[part] for part in slices(len(numbers), BATCH)]


def rows_at(table: Ints, places: Ints) -> Ints:
    """Returns these rows, given in order. If they follow each other, they share the table's memory."""
    if len(places) and places[-1] - places[0] == len(places) - 1:
        return table[places[0] : places[-1] + 1]
    return table.take(places, axis=0)


def slices(count: int, size: int) -> list[slice]:
    """Cuts that many items into successive slices of at most `size`."""
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


def portions(costs: Ints, budget: int) -> list[slice]:
    """Cuts the items into successive slices that each cost about the budget. There is at least one."""
    if costs.sum() < budget:
        return [slice(0, len(costs))]
    cuts = (np.flatnonzero(np.diff(np.cumsum(costs) // budget)) + 1).tolist()
    return list(map(slice, [0, *cuts], [*cuts, len(costs)]))


def runs(values: Ints | Floats | Mask) -> list[tuple[int, int]]:
    """Returns the first and last place of each stretch of one value other than zero."""
    framed = np.concatenate([[0], values, [0]])
    edges = (framed[1:] != framed[:-1]).nonzero()[0].tolist()
    return [(first, after - 1) for first, after in pairwise(edges) if values[first]]


def distinct(*numbers: Ints) -> Ints:
    """Returns the numbers that any of the arrays holds, in order. They must be small and not negative."""
    seen = np.zeros(max(int(each.max(initial=0)) for each in numbers) + 1, bool)
    for each in numbers:
        seen[each.astype(np.intp, copy=False)] = True  # NumPy is slow to index by other types.
    return seen.nonzero()[0]


def among(numbers: Ints, wanted: Sequence[int] | Ints) -> Mask:
    """Returns which of the numbers are wanted. `np.isin` would import NumPy's masked arrays, at 10 ms."""
    in_order = np.sort(np.asarray(wanted, np.int64))
    if not len(in_order):
        return np.zeros(len(numbers), bool)
    found: Mask = in_order.take(in_order.searchsorted(numbers), mode="clip") == numbers
    return found


def ranked(numbers: Ints) -> tuple[Ints, Ints]:
    """Returns the distinct numbers in order, and each number's place among them.

    It suits few distinct ones.
    """
    if len(numbers) and (least := int(numbers.min())) + len(numbers) > int(numbers.max()):
        # They lie close together, and looking them up in a table is ten times as fast as searching.
        offsets = np.subtract(numbers, least, dtype=np.intp)
        present = np.bincount(offsets) > 0
        return present.nonzero()[0] + least, (present.cumsum() - 1).take(offsets)
    in_order = np.sort(numbers)
    found = np.concatenate([in_order[:1], in_order[1:][in_order[1:] != in_order[:-1]]])
    return found, found.searchsorted(numbers)


def groups(numbers: Ints) -> list[tuple[int, Ints]]:
    """Returns each distinct number with the places where it stands.

    The numbers must be small and not negative.
    """
    counts = np.bincount(numbers)
    present = counts.nonzero()[0].tolist()
    if len(present) <= 1:
        return [(number, np.arange(len(numbers))) for number in present]
    order = numbers.astype(np.min_scalar_type(len(counts))).argsort(kind="stable")
    ends = [0, *counts.cumsum().tolist()]
    return [(number, order[ends[number] : ends[number + 1]]) for number in present]


def spread(first: Ints, counts: Ints, dtype: DTypeLike = np.int64) -> tuple[Ints, Ints]:
    """Joins the ranges of counts[i] numbers from first[i] on. Returns each number's i, and the numbers.

    For example, spread([5, 9], [2, 1]) is ([0, 0, 1], [5, 6, 9]).
    """
    owner = np.arange(len(counts), dtype=dtype).repeat(counts)
    numbers = np.arange(len(owner), dtype=dtype)
    numbers -= (counts.cumsum(dtype=dtype) - counts - first).repeat(counts)
    return owner, numbers


def linked(size: int, first: Ints, second: Ints) -> Ints:
    """Returns, for each node of a graph, the lowest node that it is connected to.

    Edges run first to second.
    """
    root = np.arange(size)
    while (apart := root[first] != root[second]).any():
        first, second = first[apart], second[apart]
        a, b = root[first], root[second]
        np.minimum.at(root, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(jumped := root[root], root):
            root = jumped
    return root


def median(values: Sequence[float] | Floats | Ints) -> float:
    """Returns the upper of two middle values, or 0 of none.

    NumPy's own would import its masked arrays, at 10 ms.
    """
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0.0
