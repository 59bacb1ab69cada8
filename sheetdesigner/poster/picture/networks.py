"""Runs two small pretrained networks in NumPy, so that every platform has them and nothing is downloaded.

A map's axes are rows, columns and channels. benchmarks/posters_weights.py converts the published weights, and
NOTICE names their authors.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from .field import Grid

WEIGHTS = Path(__file__).with_name("weights")
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
YUNET_STRIDES = (8, 16, 32)
MOBILENET_STAGES = ((1, 1), (2, 2), (3, 2), (4, 2), (2, 1))  # each one's blocks, and the first block's stride
_FIRST_SWISH_STAGE = 3  # The stages before it use ReLU.


class _Network:
    def __init__(self, name: str) -> None:
        with np.load(WEIGHTS / f"{name}.npz") as stored:
            self._weights = {key: stored[key].astype(np.float32) for key in stored}

    def has(self, layer: str) -> bool:
        return f"{layer}.bias" in self._weights

    def __call__(self, layer: str, values: Grid, stride: int = 1) -> Grid:
        """Applies a convolution. Its kernel's shape tells a pointwise, a depthwise and a full one apart."""
        kernel, bias = self._weights[f"{layer}.weight"], self._weights[f"{layer}.bias"]
        if kernel.ndim == 2:
            return np.asarray(values @ kernel + bias)
        reach = len(kernel) // 2
        padded = np.pad(values, ((reach, reach), (reach, reach), (0, 0)))
        windows = sliding_window_view(padded, kernel.shape[:2], (0, 1))[::stride, ::stride]
        if kernel.ndim == 3:
            return np.asarray(np.einsum("yxcij,ijc->yxc", windows, kernel) + bias)
        return np.asarray(np.tensordot(windows, kernel, ((3, 4, 2), (0, 1, 2))) + bias)


_network = cache(_Network)


def yunet(picture: Image.Image) -> Iterator[tuple[Grid, Grid]]:
    """Yields for each of YuNet's strides how sure each cell is of a face, and that face's box in pixels."""
    network = _network("yunet")

    def separable(layer: str, values: Grid) -> Grid:
        return network(f"{layer}.dw", network(f"{layer}.pw", values))

    def stage(number: int, values: Grid) -> Grid:
        return _relu(separable(f"stage{number}.2", _relu(separable(f"stage{number}.1", values))))

    below, beside = (-side % YUNET_STRIDES[-1] for side in picture.size[::-1])
    pixels = np.pad(np.asarray(picture, np.float32)[..., ::-1], ((0, below), (0, beside), (0, 0)))
    values = stage(2, stage(1, _pooled(_relu(separable("stage0", _relu(network("stem", pixels, 2)))))))
    levels = []
    for number in (3, 4, 5):
        levels.append(values := stage(number, _pooled(values)))
    coarser: Grid | int = 0
    for level, stride in reversed(list(enumerate(YUNET_STRIDES))):
        values = _relu(separable(f"neck{level}", levels[level] + coarser))
        coarser = values.repeat(2, 0).repeat(2, 1)
        is_face, is_object = (sigmoid(separable(f"{head}{level}", values)[..., 0]) for head in ("cls", "obj"))
        offsets = separable(f"bbox{level}", values)
        centres = np.indices(is_face.shape)[::-1].transpose(1, 2, 0) + offsets[..., :2]
        halves = np.exp(offsets[..., 2:]) / 2
        yield np.sqrt(is_face * is_object), stride * np.concatenate([centres - halves, centres + halves], 2)


def mobilenet(picture: Image.Image) -> Grid:
    """Returns what the first five stages of MobileNetV3 see at every sixteenth pixel of an RGB picture."""
    network = _network("mobilenet")
    pixels = (np.asarray(picture) / 255 - IMAGENET_MEAN) / IMAGENET_DEVIATION
    values = _hard_swish(network("stem", pixels.astype(np.float32), 2))
    for stage, (blocks, stride) in enumerate(MOBILENET_STAGES):
        activate = _hard_swish if stage >= _FIRST_SWISH_STAGE else _relu
        for index in range(blocks):
            block = f"{stage}.{index}"
            inner = activate(network(f"{block}.expand", values)) if stage else values
            inner = activate(network(f"{block}.dw", inner, 1 if index else stride))
            if network.has(f"{block}.squeeze"):
                squeezed = _relu(network(f"{block}.squeeze", inner.mean((0, 1))))
                inner *= _hard_sigmoid(network(f"{block}.excite", squeezed))
            inner = network(f"{block}.project", inner)
            values = values + inner if values.shape == inner.shape else inner
    return values


def sigmoid(values: Grid) -> Grid:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


def _relu(values: Grid) -> Grid:
    return np.asarray(np.maximum(values, 0))


def _hard_sigmoid(values: Grid) -> Grid:
    return np.asarray(np.clip(values / 6 + 0.5, 0, 1))


def _hard_swish(values: Grid) -> Grid:
    return np.asarray(values * _hard_sigmoid(values))


def _pooled(values: Grid) -> Grid:
    rows = np.maximum(values[::2], values[1::2])
    return np.asarray(np.maximum(rows[:, ::2], rows[:, 1::2]))
