"""Groups things that are joined in pairs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .arrays import groups, linked


def connected(count: int, pairs: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Lists the groups of numbers below `count` that the pairs join. A number in no pair stands alone."""
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    return [members.tolist() for _, members in groups(linked(count, first, second))]
