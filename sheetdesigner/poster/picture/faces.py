"""Finds people's heads in a photo, with the face detector YuNet."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...core.geometry import Box
from .networks import YUNET_STRIDES, yunet

SEARCHED_SIDE = 640  # pixels; YuNet finds faces of about 10 to 300
_CLOSE_UP_SIDE = 192  # a second, smaller copy brings a face that fills the photo into that range
_SMALLEST_SIDE = YUNET_STRIDES[-1]
_LEAST_CONFIDENCE = 0.42  # low enough to find profiles and many backs of heads
_CLOSE_UP_CONFIDENCE = 0.8  # a false face of that size would spoil every crop
_SURE_FROM = 0.6
_SAME_FACE = 0.45  # Two finds whose intersection is this share of their union show one face.
_MOST_FACES = 200  # Of a crowd, only the clearest are kept.
# A face's box runs from the brow to the chin. These shares of it add the ears, the hair and the neck.
_BESIDE, _ABOVE, _BELOW = 0.3, 0.42, 0.15


class Head(NamedTuple):
    box: Box  # in shares of the photo's sides
    sure: bool  # text keeps off every head, but only a sure one decides the crop


def find_heads(picture: Image.Image) -> list[Head]:
    """Returns the heads in an RGB picture of at most SEARCHED_SIDE, the sure ones first and each once."""
    if min(picture.size) < _SMALLEST_SIDE:
        return []
    faces = [
        *_faces(picture, SEARCHED_SIDE, _LEAST_CONFIDENCE),
        *_faces(picture, _CLOSE_UP_SIDE, _CLOSE_UP_CONFIDENCE),
    ]
    heads: list[Head] = []
    for face, sure in sorted(faces, key=lambda found: (not found[1], -found[0].area, found[0])):
        box = _head_around(face, picture)
        if box.area > 0 and not any(box.shared_area(head.box) > 0.6 * box.area for head in heads):
            heads.append(Head(box, sure))
    return heads


def _faces(picture: Image.Image, side: int, least: float) -> Iterator[tuple[Box, bool]]:
    """Searches a copy of this size. Yields each face's box on the picture, and whether it is sure."""
    scale = max(min(side / max(picture.size), 1), _SMALLEST_SIDE / min(picture.size))
    copy = picture.resize((round(picture.width * scale), round(picture.height * scale)))
    finds = [
        (confidence, Box(*edges))
        for confidences, boxes in yunet(copy)
        for confidence, edges in zip(
            confidences[confidences > least].tolist(),
            (boxes[confidences > least] / scale).tolist(),
            strict=True,
        )
    ]
    kept: list[Box] = []
    for confidence, box in sorted(finds, reverse=True):
        if len(kept) < _MOST_FACES and not any(_is_same_face(box, other) for other in kept):
            kept.append(box)
            yield box, confidence >= _SURE_FROM


def _is_same_face(one: Box, other: Box) -> bool:
    shared = one.shared_area(other)
    return shared > _SAME_FACE * (one.area + other.area - shared)


def _head_around(face: Box, picture: Image.Image) -> Box:
    left, right = face.left - _BESIDE * face.width, face.right + _BESIDE * face.width
    top, bottom = face.top - _ABOVE * face.height, face.bottom + _BELOW * face.height
    return Box(*np.divide((left, top, right, bottom), picture.size * 2).clip(0, 1).tolist())
