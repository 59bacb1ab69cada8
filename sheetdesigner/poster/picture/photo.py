"""Holds a photo with all that is known about it. Places on it are in shares of its sides."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PIL import Image, ImageFilter

from ...core.geometry import Box
from .faces import SEARCHED_SIDE, Head, find_heads
from .field import Field, Grid, blurred, resized

_MAP_SIDE = 128
_EDGE_CELLS = 5  # the depth of the strip that tells whether a side is plain
_PLAIN_DETAIL = 0.16  # the most detail that such a strip may have anywhere
_PLAIN_SALIENCY = 0.45
_STRONG_EDGE = 26  # a step of this many levels between neighbouring pixels is as busy as can be
_CENTRAL_SPREAD = (0.3, 0.55)  # of a bell over the photo's middle, where a subject usually stands upright
_PORTRAIT, _MOST_FOR_HEADS = 6, 0.35  # heads count for this many times their area, up to that share
_GROUND_BELOW, _SUBJECT_FROM = 0.22, 0.7  # in shares of the map's peak
_AIM = 0.04  # The middle of the photo counts for this share of the subject, whatever the map says.
_TOP_AND_FOOT = (1.8, 0.2)  # what covering each counts for
_SMOOTH_PHOTO = 0.2  # In a photo with less detail than this, whatever is sharp belongs to the subject.
_EVEN_LEVELS = 6  # A studio's ground stays within this many levels of one colour.
_BODY_LENGTH, _SHOULDER = 4.5, 0.35  # in heads
_BODY_SALIENCY = 0.7


class Photo:
    def __init__(
        self,
        picture: Image.Image,
        saliency: Grid,
        heads: Sequence[Head] | None = None,
        focus: Box | None = None,
        is_masked: bool = False,
    ) -> None:
        """`picture` is RGB. Heads are looked for unless they are given. The user wants `focus` kept."""
        self.picture, self.focus = picture, focus
        self.is_masked = is_masked  # whether the user drew the map, so that its edges are certain
        self.is_product = False  # if so, it is better shown small than cut
        self.small = reduced(picture, SEARCHED_SIDE)
        self.heads = find_heads(self.small) if heads is None else heads
        self.saliency = _with_people(_led_by(saliency, focus) if focus else saliency, self.heads)

    def with_subject(self, box: Box) -> Photo:
        """Returns the same photo, with its subject in this box."""
        return Photo(self.picture, _led_by(self.saliency, box), self.heads, self.focus)

    @cached_property
    def detail(self) -> Grid:
        """Maps how busy each place is, from 0 on a smooth ground to 1 on an edge or in foliage."""
        pixels = np.asarray(self.small.resize((2 * _MAP_SIDE, 2 * _MAP_SIDE)), np.int16)
        down, across = (abs(np.diff(pixels, axis=n, append=pixels.take([-1], n))).max(2) for n in (0, 1))
        steps = Image.fromarray(np.maximum(down, across).astype(np.uint8)).filter(ImageFilter.MaxFilter(3))
        return resized((np.asarray(steps) / _STRONG_EDGE).clip(0, 1) ** 1.5, (_MAP_SIDE, _MAP_SIDE))

    @cached_property
    def body(self) -> Grid:
        """Maps from 0 to 1 how surely each place is part of some subject, with a little margin."""
        saliency = resized(self.saliency, (_MAP_SIDE, _MAP_SIDE))
        found = np.interp(saliency / max(saliency.max(), 0.5), (_GROUND_BELOW, _SUBJECT_FROM), (0, 1))
        sharp = (
            self.detail
            * max(1 - self.detail.mean() / _SMOOTH_PHOTO, 0)
            * (not (self.focus or self.is_masked))
        )
        levels = Image.fromarray((255 * np.maximum(found, sharp)).astype(np.uint8))
        widened: np.ndarray = np.asarray(levels.filter(ImageFilter.MaxFilter(3)), float) / 255
        return widened

    @cached_property
    def subject(self) -> Grid:
        """Maps what a crop should keep, with a mean of 1. The top counts most, so feet are cut first."""
        x, y = np.meshgrid(*[np.linspace(-1, 1, _MAP_SIDE)] * 2)
        central = np.exp(-(x**2) / _CENTRAL_SPREAD[0] - y**2 / _CENTRAL_SPREAD[1])
        found = self.body**2 * (0.5 + central) + 1e-4 * central
        share_above = found.sum(1).cumsum() / found.sum()
        found *= (1.2 - 0.4 * share_above)[:, None]
        weighted = (1 - _AIM) * found / found.mean() + _AIM * central / central.mean()
        heads = _marked(np.zeros_like(weighted), [(head.box, 1) for head in self.heads if head.sure])
        # In a portrait the head is the subject, and the body may be cropped.
        heads_share = min(_PORTRAIT * heads.mean(), _MOST_FOR_HEADS)
        return np.asarray(
            (1 - heads_share) * weighted / weighted.mean() + heads_share * heads / (heads.mean() + 1e-9)
        )

    @cached_property
    def subject_box(self) -> Box:
        """Returns the box around nearly all of the subject."""
        (left, right), (top, bottom) = (
            np.searchsorted(self.subject.sum(axis).cumsum() / self.subject.sum(), [0.03, 0.97]).tolist()
            for axis in (0, 1)
        )
        return Box(*(edge / _MAP_SIDE for edge in (left, top, right + 1, bottom + 1)))

    @cached_property
    def subject_sums(self) -> Field:
        return Field(self.subject)

    @cached_property
    def features_sums(self) -> Field:
        """Sums the harm of covering the subject, which is greatest at its top, where a face would be."""
        share_above = self.subject.sum(1).cumsum() / self.subject.sum()
        return Field(self.subject * np.interp(share_above, (0, 1), _TOP_AND_FOOT)[:, None])

    @cached_property
    def body_sums(self) -> Field:
        """Sums what is part of some subject, so that a crop's edge can pass between them."""
        return Field(self.body**2)

    @cached_property
    def clutter_sums(self) -> Field:
        """Sums what text should keep off: the salient and the busy."""
        return Field(resized(self.saliency, (_MAP_SIDE, _MAP_SIDE)) + 0.15 * self.detail)

    @cached_property
    def plain_sides(self) -> list[bool]:
        """Says whether the left, top, right and bottom are smooth enough to be continued."""
        detail, saliency = blurred(self.detail, 1), resized(self.saliency, (_MAP_SIDE, _MAP_SIDE))
        first, last = slice(_EDGE_CELLS), slice(-_EDGE_CELLS, None)
        strips = (np.s_[:, first], np.s_[first], np.s_[:, last], np.s_[last])
        return [bool(detail[s].max() < _PLAIN_DETAIL and saliency[s].max() < _PLAIN_SALIENCY) for s in strips]

    @cached_property
    def has_even_ground(self) -> bool:
        """Says whether it is a cut-out or a studio's shot, whose ground is one colour nearly all round."""
        pixels = np.asarray(self.small.resize((_MAP_SIDE // 2,) * 2, Image.Resampling.BOX))
        border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        return bool((abs(border - np.median(border, axis=0)).max(1) <= _EVEN_LEVELS).mean() > 0.8)


def reduced(picture: Image.Image, longest_side: int) -> Image.Image:
    """Returns a quick copy that is no larger than this."""
    scale = min(longest_side / max(picture.size), 1)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    return picture.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.5)


def _led_by(saliency: Grid, box: Box) -> Grid:
    """Puts the subject in a box. What the map found elsewhere counts for little."""
    return _marked(0.4 * resized(saliency, (_MAP_SIDE, _MAP_SIDE)), [(box, 1)])


def _with_people(saliency: Grid, heads: Sequence[Head]) -> Grid:
    """Marks each sure head, and the body that is likely to be under it."""
    if not (boxes := [head.box for head in heads if head.sure]):
        return saliency
    side = max(len(saliency), _MAP_SIDE)
    bodies = [(_body_under(head), _BODY_SALIENCY) for head in boxes]
    return _marked(resized(saliency, (side, side)), [*bodies, *((head, 1) for head in boxes)])


def _body_under(head: Box) -> Box:
    shoulder, length = _SHOULDER * head.width, _BODY_LENGTH * head.height
    return Box(max(head.left - shoulder, 0), head.bottom, head.right + shoulder, head.bottom + length)


def _marked(values: Grid, levels: Sequence[tuple[Box, float]]) -> Grid:
    """Returns a copy of a square map, raised to at least a level within each box."""
    marked = values.copy()
    for box, level in levels:
        left, top, right, bottom = (round(edge * len(values)) for edge in box)
        marked[top:bottom, left:right] = marked[top:bottom, left:right].clip(level)
    return marked
