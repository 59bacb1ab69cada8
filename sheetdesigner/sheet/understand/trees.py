"""Boosted decision trees, which `training/train.py` fits and NumPy alone evaluates.

All trees are evaluated at once, by the method of QuickScorer. Each test that fails rules out the leaves on
its left, and the first leaf that remains is the tree's answer. A network of one layer adds a second opinion:
it weighs many faint signs together, where trees pick a few, and so the two make different mistakes.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, slices
from .features.arrays import Features, Numbers
from .features.lexicon import Lexicon

LEAVES = 16  # The most that a tree may have, so that a set of them fits in two bytes.
FILE = Path(__file__).with_name("trees.npz")
_NETWORK_SHARE = 0.4  # Of each answer, in log odds.
_THINGS_AT_ONCE = 256  # With more, the arrays no longer fit the processor's cache.


class Forest(NamedTuple):
    """The trees of some questions that are answered with yes or no, and that read the same features."""

    names: list[str]  # Of the features that it reads.
    feature: Numbers  # These two have an entry for each distinct test.
    threshold: Numbers
    test: Numbers  # These two have a row for each node of a tree, and a column for each tree.
    ruled_out: Numbers  # The leaves on the node's left, as bits.
    leaves: Numbers  # A row of scores for each tree.
    firsts: Numbers  # The first tree of each question.
    hidden: Numbers  # The network's weights: a row for each of its units, which ends with the unit's bias.
    output: Numbers  # The same for each question.

    def probabilities(self, features: Features) -> Floats:
        """Returns a row for each question, and a column for each thing."""
        values = features.only(self.names).values
        count = values.shape[1]
        scores = np.empty((len(self.firsts), count), np.float32)
        offsets = np.arange(len(self.leaves))[:, None] * LEAVES
        for part in slices(count, _THINGS_AT_ONCE):
            fails = (values[self.feature, part] > self.threshold[:, None]).astype(np.uint16)
            out = np.zeros((len(self.leaves), fails.shape[1]), np.uint16)
            for test, ruled_out in zip(self.test, self.ruled_out, strict=True):
                out |= fails.take(test, axis=0) * ruled_out[:, None]
            leaf = np.bitwise_count(out & ~(out + 1))
            scores[:, part] = np.add.reduceat(self.leaves.take(leaf + offsets), self.firsts)
            units = np.maximum(_layer(self.hidden, squashed(values[:, part])), 0)
            scores[:, part] += _NETWORK_SHARE * (_layer(self.output, units) - scores[:, part])
        found: Floats = 1 / (1 + np.exp(-scores.clip(-30, 30)))
        return found


def squashed(values: Floats) -> Floats:
    """Bounds the features, so that a sheet of an unheard-of size cannot sway the network."""
    bounded: Floats = values / (1 + np.abs(values) / 3)
    return bounded


def _layer(weights: Floats, inputs: Floats) -> Floats:
    return weights[:, :-1] @ inputs + weights[:, -1:]


class Trees(NamedTuple):
    guesses: Forest  # The roles of a row, at first sight.
    row_cuts: Forest  # Whether a piece may be cut above a row.
    column_cuts: Forest  # Whether it may be cut to the left of a column.
    roles: Forest  # The roles of a row of a final piece, given the guesses around it.


@cache
def shipped() -> tuple[Trees, Lexicon]:
    stored = np.load(FILE)

    def forest(name: str) -> Forest:
        arrays = (stored[f"{name} {part}"] for part in Forest._fields[1:])
        found = Forest(_lines(stored[f"{name} names"]), *arrays)
        return found._replace(hidden=found.hidden.astype(np.float32))  # It is stored in half precision.

    with stored:
        return Trees(*map(forest, Trees._fields)), Lexicon(_lines(stored["words"]), stored["scores"])


def _lines(characters: Numbers) -> list[str]:
    return characters.tobytes().decode().split("\n")
