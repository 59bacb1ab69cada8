"""Groups things that are joined in pairs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .arrays import groups, linked


def connected(count: int, pairs: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Lists the groups of numbers below `count` that the pairs join. A number in no pair stands alone."""
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    return [members.tolist() for _, members in groups(linked(count, first, second))]


class Partition:
    """Groups of the numbers below `count`, which are joined one pair at a time."""

    def __init__(self, count: int) -> None:
        self._parent = list(range(count))

    def __getitem__(self, number: int) -> int:
        """Returns the lowest number of the group."""
        parent = self._parent
        while parent[number] != number:
            parent[number] = number = parent[parent[number]]
        return number

    def join(self, first: int, second: int) -> bool:
        """Returns whether the two were apart."""
        low, high = sorted((self[first], self[second]))
        self._parent[high] = low
        return low != high
