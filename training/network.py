"""Fits the network that is averaged with the trees: one layer of rectified units, by Adam with dropout."""

from __future__ import annotations

import numpy as np

from sheetdesigner.core.arrays import Floats, Ints

_UNITS, _EPOCHS, _BATCH = 80, 8, 256
_DROPOUT, _RATE, _DECAY = 0.3, 2e-3, 0.1
_MASKS = 2048  # Drawing fresh dropout masks for each batch would take longer than the learning.
_LEAST_SPREAD = 0.15  # It is added to each feature's deviation, so that a rare one is not blown up.


class Inputs:
    """Holds squashed features, a row for each line, shifted and scaled to a common size."""

    def __init__(self, values: Floats) -> None:
        self.mean, self.spread = values.mean(axis=0, dtype=np.float64), values.std(axis=0) + _LEAST_SPREAD
        values -= self.mean
        values /= self.spread
        self.values = values


def fit_network(inputs: Inputs, targets: Floats, weights: Floats, used: Ints) -> tuple[Floats, Floats]:
    """Learns from the `used` lines. Returns `Forest.hidden` and `Forest.output`."""
    random, features, questions = np.random.default_rng(0), inputs.values.shape[1], targets.shape[1]
    weights = (~np.isnan(targets) * weights[:, None] / _BATCH).astype(np.float32)
    targets = np.nan_to_num(targets).astype(np.float32)
    starts = (
        random.normal(0, 0.02, (features, _UNITS)),
        np.zeros(_UNITS),
        random.normal(0, 0.1, (_UNITS, questions)),
        np.full(questions, -2),
    )
    hidden, hidden_bias, output, output_bias = parameters = [each.astype(np.float32) for each in starts]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    masks = [
        ((random.random((_MASKS, size)) > _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)
        for size in (features, _UNITS)
    ]
    order = np.concatenate([random.permutation(used) for _ in range(_EPOCHS)])
    batches = order[: len(order) // _BATCH * _BATCH].reshape(-1, _BATCH)
    for step, batch in enumerate(batches, 1):
        first = random.integers(_MASKS - _BATCH)
        kept_inputs, kept_units = (each[first : first + _BATCH] for each in masks)
        seen = inputs.values[batch] * kept_inputs
        units = np.maximum(seen @ hidden + hidden_bias, 0) * kept_units
        error = (1 / (1 + np.exp(-(units @ output + output_bias).clip(-30, 30))) - targets[batch]) * weights[
            batch
        ]
        unit_error = (error @ output.T) * (units > 0) * kept_units
        gradients = seen.T @ unit_error, unit_error.sum(axis=0), units.T @ error, error.sum(axis=0)
        rate = _RATE * (1 - step / (len(batches) + 1))
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            parameter *= 1 - rate * _DECAY
            parameter -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)
    # The scaling goes into the weights. They are rounded as they will be stored, and the bias allows for it.
    hidden = (hidden.T / inputs.spread).astype(np.float16).astype(np.float32)
    hidden = np.column_stack([hidden, hidden_bias - hidden @ inputs.mean]).astype(np.float16)
    return hidden.astype(np.float32), np.column_stack([output.T, output_bias])
