"""Finds people's heads in a photo, offline.

YuNet is the better detector, and comes from its makers as the small package `yuface`. That has wheels for few
platforms, so on the others pyproject.toml installs OpenCV, whose cascades take its place. Windows on ARM has
wheels of neither, so no head is found there.
"""

from __future__ import annotations

import cmath
import os
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from math import radians
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from ...core.geometry import Axis, Box
from ..boxes import scaled

SEARCHED_SIDE = 640  # pixels; YuNet finds faces of about 10 to 300
_CLOSE_UP_SIDE = 192  # a second, smaller copy brings a face that fills the photo into that range
_SMALLEST_SIDE = 32  # YuNet's coarsest stride
_LEAST_CONFIDENCE = 0.42  # low enough to find profiles and many backs of heads
_CLOSE_UP_CONFIDENCE = 0.8  # a false face of that size would spoil every crop
_SURE_FROM = 0.6
_SURE_VOTES = 5  # of overlapping windows in which a cascade sees a face
_TILT = 28  # degrees; a cascade misses a face that leans by more than half of this
# A face's box runs from the brow to the chin. These shares of it add the ears, the hair and the neck.
_BESIDE, _ABOVE, _BELOW = 0.3, 0.42, 0.15


class Head(NamedTuple):
    box: Box  # in shares of the photo's sides
    sure: bool  # text keeps off every head, but only a sure one decides the crop


Detector = Callable[[Image.Image], Iterator[tuple[Box, bool]]]


def find_heads(picture: Image.Image, detector: Detector | None = None) -> list[Head]:
    """Returns the heads in an RGB picture of at most SEARCHED_SIDE, the sure ones first and each once."""
    if min(picture.size) < _SMALLEST_SIDE or not (detector or find_spec("yuface") or find_spec("cv2")):
        return []
    detector = detector or (yunet_faces if find_spec("yuface") else cascade_faces)
    heads: list[Head] = []
    for face, sure in sorted(detector(picture), key=lambda found: (not found[1], -found[0].area, found[0])):
        box = _head_around(face, picture)
        if box.area > 0 and not any(box.shared_area(head.box) > 0.6 * box.area for head in heads):
            heads.append(Head(box, sure))
    return heads


def yunet_faces(picture: Image.Image) -> Iterator[tuple[Box, bool]]:
    """Yields each face's box in pixels, and whether YuNet is sure of it."""
    for side, least in ((SEARCHED_SIDE, _LEAST_CONFIDENCE), (_CLOSE_UP_SIDE, _CLOSE_UP_CONFIDENCE)):
        scale = max(min(side / max(picture.size), 1), _SMALLEST_SIDE / min(picture.size))
        copy = picture.resize((round(picture.width * scale), round(picture.height * scale)))
        percents, boxes, _ = _yuface().detect(np.ascontiguousarray(np.asarray(copy)[..., ::-1]), least)
        # A face that the photo's edge cuts has a negative corner, which comes back unsigned.
        for percent, box in zip(percents.tolist(), boxes.astype(np.int16).tolist(), strict=True):
            yield Box.sized(*(length / scale for length in box)), percent >= 100 * _SURE_FROM


def cascade_faces(picture: Image.Image) -> Iterator[tuple[Box, bool]]:
    """Yields each face's box in pixels, by OpenCV's cascades, and whether they are sure of it."""
    grey = ImageOps.autocontrast(picture.convert("L"))
    yield from _cascade_faces("frontalface_alt2", grey)
    # The slower passes look only for larger faces. The cascade for profiles knows only one side.
    small = grey.reduce(2)
    found = list(_cascade_faces("profileface", small))
    for box, sure in _cascade_faces("profileface", ImageOps.mirror(small)):
        found.append((box._replace(left=small.width - box.right, right=small.width - box.left), sure))
    for degrees in (-_TILT, _TILT):
        for box, sure in _cascade_faces("frontalface_alt2", small.rotate(degrees, Image.Resampling.BILINEAR)):
            offset = complex(box.centre(Axis.X) - small.width / 2, box.centre(Axis.Y) - small.height / 2)
            shift = offset * cmath.rect(1, radians(degrees)) - offset  # to where it was before the turn
            found.append((box.shifted(shift.real, shift.imag), sure))
    yield from ((scaled(box, 2, 2), sure) for box, sure in found)


def _cascade_faces(name: str, grey: Image.Image) -> Iterator[tuple[Box, bool]]:
    boxes, votes = _cascade(name).detectMultiScale2(np.asarray(grey), scaleFactor=1.15, minNeighbors=2)
    for box, count in zip(np.array(boxes).tolist(), votes, strict=True):
        yield Box.sized(*box), bool(count >= _SURE_VOTES)


def _head_around(face: Box, picture: Image.Image) -> Box:
    left, right = face.left - _BESIDE * face.width, face.right + _BESIDE * face.width
    top, bottom = face.top - _ABOVE * face.height, face.bottom + _BELOW * face.height
    return Box(*np.divide((left, top, right, bottom), picture.size * 2).clip(0, 1).tolist())


@cache
def _yuface() -> Any:
    """Loads YuNet with one thread: OpenMP's pool costs it four times the CPU, and is no faster."""
    unset = "OMP_NUM_THREADS" not in os.environ
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        return import_module("yuface")
    finally:
        if unset:
            del os.environ["OMP_NUM_THREADS"]


@cache
def _cascade(name: str) -> Any:
    cv2 = import_module("cv2")
    return cv2.CascadeClassifier(f"{cv2.data.haarcascades}haarcascade_{name}.xml")
