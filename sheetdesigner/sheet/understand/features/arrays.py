"""The two array types that features are built with."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Floats, Ints, Mask

Numbers = NDArray[Any]
MISSING = -9.0  # It stands for the feature of a neighbour that is not there, and is below every real value.


class Features:
    """Named numbers about many things. `values` has a row for each name and a column for each thing."""

    def __init__(self, names: Iterable[str], values: Floats) -> None:
        self.names, self.values = tuple(names), values

    @classmethod
    def of(cls, named: Mapping[str, Numbers | Sequence[float]]) -> Features:
        return cls(named, np.array(list(named.values()), np.float32))

    @classmethod
    def joined(cls, parts: Sequence[Features]) -> Features:
        names = sum((part.names for part in parts), ())
        return cls(names, np.concatenate([part.values for part in parts], dtype=np.float32))

    @cached_property
    def _places(self) -> dict[str, int]:
        return _places(self.names)

    def __getitem__(self, name: str) -> Floats:
        values: Floats = self.values[self._places[name]]
        return values

    def only(self, names: Sequence[str]) -> Features:
        return Features(names, self.values.take(_places_of(tuple(names), self.names), axis=0))

    def at(self, things: Ints, prefix: str = "") -> Features:
        """Returns the features of these things. Those of thing -1 are all `MISSING`."""
        values = self.values.take(things, axis=1)
        values[:, things < 0] = MISSING
        return self.renamed(prefix, values)

    def renamed(self, prefix: str, values: Floats) -> Features:
        """Returns other values under the same names, each with a prefix."""
        return Features(_prefixed(prefix, self.names) if prefix else self.names, values)


# Every sheet and every round has the same names, so these three are worked out once.
@cache
def _places(names: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


@cache
def _places_of(wanted: tuple[str, ...], names: tuple[str, ...]) -> Ints:
    return np.array(list(map(_places(names).__getitem__, wanted)))


@cache
def _prefixed(prefix: str, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{prefix}: {name}" for name in names)


class Runs:
    """Cuts a sequence into runs, such as the values of each row, and sums things up within them."""

    def __init__(self, starts_one: Mask) -> None:
        self.first: Ints = np.flatnonzero(starts_one)
        self.owner: Ints = starts_one.cumsum() - 1  # The run that each item is in.
        self.last: Ints = np.append(self.first, [len(starts_one)])[1:] - 1
        self.size: Ints = self.last - self.first + 1

    @classmethod
    def of(cls, keys: Ints) -> Runs:
        """Returns the runs of equal keys."""
        starts_one = np.ones(len(keys), bool)
        starts_one[1:] = keys[1:] != keys[:-1]
        return cls(starts_one)

    @cached_property
    def place(self) -> Ints:
        """Holds how many items of its run come before each item."""
        return np.arange(len(self.owner)) - self.first[self.owner]

    @cached_property
    def remaining(self) -> Ints:
        """Holds how many items of its run come after each item."""
        return self.last[self.owner] - np.arange(len(self.owner))

    def sum(self, values: Numbers) -> Floats:
        sums: Floats = np.add.reduceat(values, self.first, axis=-1, dtype=np.float32)
        return sums

    def mean(self, values: Numbers) -> Floats:
        means: Floats = np.divide(self.sum(values), self.size, dtype=np.float32)
        return means

    def max(self, values: Numbers) -> Numbers:
        return np.maximum.reduceat(values, self.first, axis=-1)

    def min(self, values: Numbers) -> Numbers:
        return np.minimum.reduceat(values, self.first, axis=-1)

    def neighbour(self, step: int) -> Ints:
        """Returns the item that many places on from each, or -1 where the run ends sooner."""
        room = self.remaining if step > 0 else self.place
        return np.where(room >= abs(step), np.arange(len(room)) + step, -1)

    def previous(self, marked: Mask) -> Ints:
        """Returns the last marked item of its run before each item, or -1."""
        found = np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))
        found = np.append([-1], found[:-1])
        return np.where(found >= self.first[self.owner], found, -1)

    def following(self, marked: Mask) -> Ints:
        """Returns the first marked item of its run after each item, or -1."""
        count = len(marked)
        found = np.minimum.accumulate(np.where(marked, np.arange(count), count)[::-1])[::-1]
        found = np.append(found[1:], [count])
        return np.where(found <= self.last[self.owner], found, -1)

    def around(self, values: Numbers, reach: int) -> tuple[Floats, Floats]:
        """Returns the means over the `reach` items of its run before each item, and over those after it."""
        sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
        np.cumsum(values, axis=-1, dtype=np.float64, out=sums[..., 1:])
        own = np.arange(len(self.owner))
        before, after = np.minimum(self.place, reach), np.minimum(self.remaining, reach)
        return (
            (sums[..., :-1] - sums.take(own - before, axis=-1)) / np.maximum(before, 1),
            (sums.take(own + 1 + after, axis=-1) - sums[..., 1:]) / np.maximum(after, 1),
        )

    def running_max(self, numbers: Ints) -> Ints:
        """Returns the largest number of its run up to each item. The numbers must fit 32 bits."""
        offsets = self.owner << 33
        largest: Ints = np.maximum.accumulate(numbers + offsets) - offsets
        return largest

    def remaining_min(self, numbers: Ints) -> Ints:
        """Returns the least number of its run from each item on. The numbers must fit 32 bits."""
        offsets = self.owner << 33
        least: Ints = np.minimum.accumulate((numbers + offsets)[::-1])[::-1] - offsets
        return least
