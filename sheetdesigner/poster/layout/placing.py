"""Puts one block at the best place that the rules and the earlier blocks leave, trying all places at once.

Boxes here have edges that are arrays, with a row for each top and a column for each left.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from ...core.geometry import Axis, Box
from ..boxes import clearance, contains, follows, rounded
from ..picture.field import Grid
from ..picture.scene import Scene
from ..text.fonts import is_right_to_left
from .brief import DRIFT, Brief, Slot, drift, held_by
from .elements import Element, boxes, of_kind
from .ranking import least_gap, unanchored
from .typography import PRESENCE

_CLEARANCE = 3  # Keeping off the subject counts for this many times as much as keeping off detail.

_STEPS = 14
# What a place costs, in the units of the ranker, whose verdict these estimate.
_OUT_OF_ORDER, _TOO_CLOSE, _PAST_MARGIN, _BESIDE_A_TEXT = 2.0, 0.4, 0.15, 0.2
_NEAR_THE_LOGO, _OUT_OF_LINE, _CRAMPED, _UNUSUAL_ALIGNMENT = 0.12, 0.07, 0.03, 0.01
_DISTANCE, _DISTANCE_OF_EMBELLISHMENT = 0.04, 0.3  # for each unit of the canvas
_FILLS_AN_UNDERLAY, _OFF_ITS_CENTRE = -10, 8


def place(
    scene: Scene, brief: Brief, block: Sequence[Element], placed: Sequence[Element], random: Random | None
) -> list[Element] | None:
    """Stacks the block and places it. With `random`, margins and taste may give way."""
    slot = next(slot for slot in brief.slots if slot.id == block[0].id)
    if slot.box:
        return [replace(block[0], box=slot.box)]
    offsets = _stacked(scene, block)
    width, height = max(each.box.width for each in block), offsets[-1] + block[-1].box.height
    room = scene.text_area if random else scene.safe
    lefts: Any = _starts(scene, Axis.X, width, room, placed, slot.near)[None, :]
    tops: Any = _starts(scene, Axis.Y, height, room, placed, slot.near)[:, None]
    outline = Box.sized(lefts, tops, width, height)
    align = _alignments(scene, outline, placed)
    parts = {
        each.id: Box.sized(lefts + (width - each.box.width) * align // 1, tops + offset, *each.box[2:])
        for each, offset in zip(block, offsets, strict=True)
    }
    allowed = np.ones((tops.size, lefts.size), bool)
    allowed &= _keeps_rules(scene, brief, slot, outline, parts, placed)
    if not allowed.any():
        return None
    cost = _own_cost(scene, slot, outline, parts) + _UNUSUAL_ALIGNMENT * abs(
        align - _usual_align(scene, brief)
    )
    for other in placed:
        cost = cost + _neighbour_cost(scene, brief, slot, block[0], outline, other, placed)
    if random and not slot.near:
        noise = np.random.default_rng(random.getrandbits(32)).random(allowed.shape)
        cost = cost + noise * random.choice((0, 0, 0.1, 1))
    best = np.unravel_index(np.where(allowed, cost, np.inf).argmin(), allowed.shape)

    def chosen(values: Any) -> float:
        return float(np.broadcast_to(values, allowed.shape)[best])

    return [
        replace(each, box=rounded(Box(*map(chosen, parts[each.id]))), align=chosen(align)) for each in block
    ]


def _stacked(scene: Scene, block: Sequence[Element]) -> list[float]:
    """Says how far each element stands below the block's top."""
    tops = [0.0]
    for above, below in pairwise(block):
        gap: float = scene.canvas.padding
        if above.setting and below.setting:
            gap = min(0.45 * below.setting.size, gap)
        tops.append(tops[-1] + above.box.height + int(max(gap, least_gap(above, below)) + 0.99))
    return tops


def _starts(
    scene: Scene, axis: Axis, length: float, room: Box, placed: Sequence[Element], near: Box | None
) -> Grid:
    """Lists where a block may start: on a grid, and in line with or next to a margin or another block."""
    first, last = room.start(axis), room.end(axis) - length
    starts = [first + (last - first) * step / _STEPS for step in range(_STEPS + 1)]
    if near:
        reach = DRIFT * scene.canvas.size[axis]
        starts += [near.centre(axis) - length / 2 + reach * step / 6 for step in range(-6, 7)]
    for box in (scene.safe, *boxes(placed)):
        starts += [box.start(axis), box.centre(axis) - length / 2, box.end(axis) - length]
        for gap in (0, scene.canvas.padding):
            starts += [box.end(axis) + gap, box.start(axis) - gap - length]
    return np.array(sorted({start // 1 for start in starts if first <= start <= last}))


def _alignments(scene: Scene, outline: Box, placed: Sequence[Element]) -> Any:
    """A block is centred in the middle, right-aligned near the right margin, and otherwise left-aligned."""
    before, after = outline.left - scene.safe.left, scene.safe.right - outline.right
    align = np.where(abs(before - after) <= 2, 0.5, np.where(after < 0.35 * before, 1.0, 0.0))
    for other in of_kind(placed, "text"):  # under another text, it follows that one's edge
        align = np.where(outline.left == other.box.left, 0, align)
    return align


def _usual_align(scene: Scene, brief: Brief) -> float:
    """Text is centred on an upright canvas, and otherwise starts where the headline's script does."""
    width, height = scene.canvas.size
    if height > width:
        return 0.5
    headline = brief.slots[0].text
    return 1 if headline and is_right_to_left(headline.words) else 0


def _keeps_rules(
    scene: Scene, brief: Brief, slot: Slot, outline: Box, parts: dict[str, Box], placed: Sequence[Element]
) -> Any:
    allowed: Any = True
    known = {each.id: each.box for each in placed} | parts | {"canvas": scene.canvas.box}
    for relation in brief.relations:
        allowed = allowed & relation.holds(known)
    if slot.near:
        allowed = allowed & (drift(outline, slot.near, scene.canvas.box) <= DRIFT)
    for head in () if slot.near else scene.heads:
        allowed = allowed & (clearance(outline, head) >= 0)
    for other in placed:
        allowed = allowed & ((clearance(outline, other.box) >= 0) | _one_holds_other(slot, outline, other))
    return allowed


def _one_holds_other(slot: Slot, outline: Box, other: Element) -> Any:
    """Says whether one of the two is an underlay, and the other lies wholly on it."""
    if (slot.kind == "underlay") == (other.kind == "underlay"):
        return False
    return contains(outline, other.box) if slot.kind == "underlay" else contains(other.box, outline)


def _own_cost(scene: Scene, slot: Slot, outline: Box, parts: dict[str, Box]) -> Any:
    """Estimates what the ranker will charge for the picture under the block, and for where it stands."""
    area = max(PRESENCE, sum(np.max(box.area) for box in parts.values()) / scene.canvas.box.area)
    picture = (
        sum(_CLEARANCE * scene.saliency.over(box) + scene.detail.over(box) for box in parts.values()) / area
    )
    if slot.near:
        on_heads = sum(clearance(outline, head) < 0 for head in scene.heads)
        return 0.05 * (picture + on_heads) + 2 * drift(outline, slot.near, scene.canvas.box)
    past_margin = np.logical_not(contains(scene.safe, outline))
    return (
        picture + (3 if slot.kind == "logo" else 1) * unanchored(scene, outline) + _PAST_MARGIN * past_margin
    )


def _neighbour_cost(
    scene: Scene,
    brief: Brief,
    slot: Slot,
    own: Element,
    outline: Box,
    other: Element,
    placed: Sequence[Element],
) -> Any:
    """Returns what a place costs, given one element that is already there."""
    canvas, box = scene.canvas, other.box
    if (slot.kind == "underlay") != (other.kind == "underlay"):
        # An underlay must hold something, so the first element to come is drawn to its middle.
        if slot.near or (other.kind == "underlay" and held_by(box, placed)):
            return 0
        off_centre = sum(abs(outline.centre(axis) - box.centre(axis)) for axis in Axis) / canvas.unit
        return _one_holds_other(slot, outline, other) * (_OFF_ITS_CENTRE * off_centre + _FILLS_AN_UNDERLAY)
    gap = clearance(outline, box)
    cost = _TOO_CLOSE * (gap < least_gap(own, other))
    if "logo" in (slot.kind, other.kind):
        return cost + _NEAR_THE_LOGO * (gap < 1.5 * canvas.margin)
    edges_apart = np.minimum(abs(outline.left - box.left), abs(outline.right - box.right))
    out_of_line = np.minimum(edges_apart, abs(outline.centre(Axis.X) - box.centre(Axis.X))) > 0.5
    distance = _DISTANCE_OF_EMBELLISHMENT if "embellishment" in (slot.kind, other.kind) else _DISTANCE
    cost = cost + _OUT_OF_LINE * out_of_line + distance * gap / canvas.unit
    cost = cost + _CRAMPED * (gap < canvas.padding // 2)
    if slot.kind == other.kind == "text":
        ids = [each.id for each in brief.slots]
        earlier, later = (outline, box) if ids.index(slot.id) < ids.index(other.id) else (box, outline)
        is_beside = (later.top < earlier.bottom) & (not canvas.is_strip)
        cost = cost + _OUT_OF_ORDER * np.logical_not(follows(later, earlier)) + _BESIDE_A_TEXT * is_beside
    return cost
