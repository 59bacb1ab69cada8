"""Frees a large sheet's arrays as soon as a step has done with them."""

from __future__ import annotations

import gc

_MANY_CELLS = 200_000  # With fewer, a search for cycles takes longer than their memory is worth.


def free_cycles(cells: int) -> None:
    """An object that caches its own methods is in a cycle, and holds its arrays until the next collection."""
    if cells > _MANY_CELLS:
        gc.collect()
