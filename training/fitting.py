"""Fits trees with LightGBM, and turns them into the arrays that the product evaluates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import lightgbm
import numpy as np
from network import Inputs, fit_network

from sheetdesigner.core.arrays import Floats, Ints, Mask
from sheetdesigner.sheet.understand.features.arrays import Features, Numbers
from sheetdesigner.sheet.understand.trees import LEAVES, Forest, squashed

Fold = int | None  # None stands for the trees that learn from every author.

SETTINGS = {
    "objective": "binary",
    "num_leaves": LEAVES,
    "learning_rate": 0.1,
    "feature_fraction": 0.06,
    "min_data_in_leaf": 20,
    "min_sum_hessian_in_leaf": 0.3,
    "lambda_l2": 15,
    "max_bin": 31,
    "bin_construct_sample_cnt": 20_000,
    "use_missing": False,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}


class TrainingSet:
    """Gathers the things that one forest learns from."""

    def __init__(self, rising: Sequence[str] = ()) -> None:
        """A higher value of a `rising` feature never makes a yes less likely."""
        self._rising = rising
        self.names: Sequence[str] = ()
        self._parts: list[tuple[Floats, Floats, Floats, Ints]] = []

    def add(self, features: Features, targets: Floats, weights: Floats, fold: int) -> None:
        """`targets` has a row for each question. Things without weight or target are left out."""
        kept = np.flatnonzero((weights > 0) & ~np.isnan(targets).all(axis=0))
        self.names = features.names
        assert self._parts or len(set(self.names)) == len(self.names), "two features have one name"
        self._parts.append(
            (features.values[:, kept].T, targets[:, kept].T, weights[kept], np.full(len(kept), fold))
        )

    def fit(self, rounds: Sequence[int], folds: Sequence[Fold]) -> dict[Fold, Forest]:
        """Fits that many trees for each question, once without each of the folds."""
        values, self.targets, self.weights, self.folds = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts.clear()
        varies = np.flatnonzero(values.min(axis=0) < values.max(axis=0))
        self.names, values = [self.names[each] for each in varies], np.ascontiguousarray(values[:, varies])
        everything = lightgbm.Dataset(values, params=SETTINGS).construct()
        inputs = Inputs(squashed(values))
        with ThreadPoolExecutor(2) as pool:
            return dict(
                zip(folds, pool.map(partial(self._fit, everything, inputs, rounds), folds), strict=True)
            )

    def _fit(
        self, everything: lightgbm.Dataset, inputs: Inputs, rounds: Sequence[int], without: Fold
    ) -> Forest:
        questions, signs = [], [int(name in self._rising) for name in self.names]
        for targets, count in zip(self.targets.T, rounds, strict=True):
            used: Mask = (self.folds != without) & ~np.isnan(targets)
            data = everything.subset(np.flatnonzero(used).tolist()).construct()
            data.set_label(targets[used]).set_weight(self.weights[used])
            booster = lightgbm.train(SETTINGS | {"monotone_constraints": signs}, data, count)
            questions.append([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]])
        network = fit_network(inputs, self.targets, self.weights, np.flatnonzero(self.folds != without))
        return Forest(list(self.names), *_as_arrays(questions), *network)


def _as_arrays(questions: list[list[dict[str, Any]]]) -> tuple[Numbers, ...]:
    """Returns the fields of a `Forest` that hold its trees."""
    trees = [tree for question in questions for tree in question]
    tests: dict[tuple[int, float], int] = {}
    test, ruled_out = np.zeros((2, LEAVES - 1, len(trees)), np.uint16)
    leaves = np.zeros((len(trees), LEAVES), np.float32)
    for number, tree in enumerate(trees):
        scores: list[float] = []
        for place, (node, on_left) in enumerate(_nodes(tree, scores)):
            test[place, number] = tests.setdefault((node["split_feature"], node["threshold"]), len(tests))
            ruled_out[place, number] = sum(1 << leaf for leaf in on_left)
        leaves[number, : len(scores)] = scores
    feature, threshold = zip(*tests, strict=True)
    # LightGBM compares in double precision, so a threshold must not round up past a value.
    single = np.array(threshold, np.float32)
    single = np.where(single > threshold, np.nextafter(single, np.float32(-np.inf)), single)
    firsts = np.cumsum([0, *map(len, questions[:-1])])
    return np.array(feature, np.uint16), single, test, ruled_out, leaves, firsts


def _nodes(node: dict[str, Any], scores: list[float]) -> Iterator[tuple[dict[str, Any], range]]:
    """Yields each test with the leaves on its left, and appends the leaves' scores from left to right."""
    if "leaf_value" in node:
        scores.append(node["leaf_value"])
        return
    first = len(scores)
    yield from _nodes(node["left_child"], scores)
    yield node, range(first, len(scores))
    yield from _nodes(node["right_child"], scores)
