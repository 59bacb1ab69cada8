"""Shares work on large arrays between two cores. NumPy and lxml let other threads run while they work.

No result may depend on which thread comes first. So the items are cut up by size alone, and results come in
their order. The work writes only to its own item's places, or fills a cache with what any thread would.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = 2  # More would mostly wait for the interpreter's lock, and each needs memory of its own.


def map_in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Maps the items in order, a few ahead of the caller. A single item needs no thread."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    from concurrent.futures import Future, ThreadPoolExecutor  # A small workbook never gets this far.

    with ThreadPoolExecutor(_THREADS) as pool:
        started: deque[Future[Result]] = deque()
        for item in chain(first, rest):
            started.append(pool.submit(work, item))
            if len(started) > _THREADS:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


def for_each_in_threads(work: Callable[[Item], None], items: Iterable[Item]) -> None:
    """Does the work for every item. No two items may write to the same place."""
    for _ in map_in_threads(work, items):
        pass
