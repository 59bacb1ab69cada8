"""Puts one block at the best place that the rules and the earlier blocks leave."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random
from typing import Any

import numpy as np

from ..core.geometry import Axis, Box, bounds
from .brief import DRIFT, Brief, drift, held_by
from .field import Grid
from .fonts import is_right_to_left
from .layout import Element, boxes, contains, of_kind, whole
from .ranking import CLEARANCE, PRESENCE, follows, unanchored
from .scene import Scene

_STEPS = 14


def place(
    scene: Scene,
    brief: Brief,
    block: Sequence[Element],
    placed: Sequence[Element],
    random: Random | None,
    row: bool,
) -> list[Element] | None:
    """Stack the block and try every place at once. With `random`, margins and taste may give way."""
    slot = next(slot for slot in brief.slots if slot.id == block[0].id)
    if slot.box:
        return [replace(block[0], box=slot.box)]
    offsets = _in_a_row(scene, block) if row else _stacked(scene, block)
    if not offsets:
        return None
    *_, width, height = bounds(each.box.shifted(*offset) for each, offset in zip(block, offsets, strict=True))
    room = scene.canvas if random else scene.safe
    lefts = _starts(scene, Axis.X, width, room, placed, slot.near)[None, :]
    starts = _starts(scene, Axis.Y, height, room, placed, slot.near)[:, None]
    if not (lefts.size and starts.size):
        return None
    outline = _many(lefts, starts, width, height)
    before, after = lefts - scene.safe.left, scene.safe.right - outline.right
    align = np.where(abs(before - after) <= 2, 0.5, (after < 0.35 * before) * 1.0)
    for other in of_kind(placed, "text"):  # under another text, follow its edge
        align = np.where(lefts == other.box.left, 0, align)
    parts = {
        each.id: _many(
            lefts + (x if row else (width - each.box.width) * align // 1), starts + y, *each.box[2:]
        )
        for each, (x, y) in zip(block, offsets, strict=True)
    }

    allowed = np.ones((starts.size, lefts.size), bool)
    known = {each.id: each.box for each in placed} | parts | {"canvas": scene.canvas}
    for relation in brief.relations:
        allowed &= relation.holds(known)
    cost = _picture_cost(scene, brief, block, parts, outline) + 0.01 * abs(align - _usual_align(scene, brief))
    if slot.near:
        moved = drift(outline, slot.near, scene.canvas)
        allowed &= moved <= DRIFT
        cost = 0.05 * cost + 2 * moved
    elif slot.kind == "logo":  # a corner, or the middle of an edge
        cost = cost + 1.5 * unanchored(scene, outline, logo=True) + 0.004 * starts / scene.size[1]
    else:
        cost = cost + 1.5 * unanchored(scene, outline) + 0.1 * ~np.asarray(contains(scene.safe, outline))
    for other in placed:
        gap = _gap(outline, other.box)
        if (other.kind == "underlay") == (slot.kind == "underlay"):
            allowed &= gap >= (0 if random else scene.padding // 2)
            cost = cost + _company_cost(scene, slot.kind, outline, other, gap)
            if slot.kind == other.kind == "text":
                cost = cost + _order_cost(scene, brief, {slot.id: outline, other.id: other.box})
            continue
        under, over = (outline, other.box) if slot.kind == "underlay" else (other.box, outline)
        inside = contains(under, over)
        allowed &= inside | (gap >= 0)
        if not slot.near and (slot.kind == "underlay" or not held_by(other.box, placed)):
            off_centre = sum(abs(under.centre(axis) - over.centre(axis)) for axis in Axis) / scene.unit
            cost = cost + inside * (8 * off_centre - 10)
    if not allowed.any():
        return None
    if random and not slot.near:
        noise = np.random.default_rng(random.getrandbits(32)).random(allowed.shape)
        cost = cost + noise * random.choice((0, 0, 0.1, 1))
    best = np.unravel_index(np.where(allowed, cost, np.inf).argmin(), allowed.shape)

    def chosen(values: Any) -> float:
        return float(np.broadcast_to(values, allowed.shape)[best])

    return [
        replace(
            each,
            box=whole(Box(*map(chosen, parts[each.id]))),
            align=round(2 * index / (len(block) - 1)) / 2 if row else chosen(align),
        )
        for index, each in enumerate(block)
    ]


def _stacked(scene: Scene, block: Sequence[Element]) -> list[tuple[float, float]]:
    """Each element's offset. Details of one line each sit closest."""
    tops = [0.0]
    for above, below in pairwise(block):
        gap: float = scene.padding
        if above.setting and below.setting:
            wide = above.setting.text.headline or len(above.setting.lines) + len(below.setting.lines) > 2
            gap = min(below.setting.size * (0.5 if wide else 0.3), 1.5 * gap)
        tops.append(tops[-1] + above.box.height + round(gap))
    return [(0, top) for top in tops]


def _in_a_row(scene: Scene, block: Sequence[Element]) -> list[tuple[float, float]]:
    """Spread from margin to margin, like a footer. Empty if that would crowd them."""
    gap = (scene.safe.width - sum(each.box.width for each in block)) / (len(block) - 1)
    lefts = accumulate((each.box.width + gap for each in block[:-1]), initial=0.0)
    return [(round(left), 0) for left in lefts] if gap >= 2 * scene.margin else []


def _starts(
    scene: Scene, axis: Axis, length: float, room: Box, placed: Sequence[Element], near: Box | None
) -> Grid:
    """Where a block may start: a grid, the margins, the centre, and in line with or next to what is there."""
    first, last = room.start(axis), room.end(axis) - length
    starts = [first + (last - first) * step / _STEPS for step in range(_STEPS + 1)]
    if near:
        starts += [
            near.centre(axis) - length / 2 + DRIFT * scene.size[axis] * step / 6 for step in range(-6, 7)
        ]
    for box in (scene.safe, *boxes(placed)):
        starts += [box.start(axis), box.centre(axis) - length / 2, box.end(axis) - length]
        for gap in (0, scene.padding):
            starts += [box.end(axis) + gap, box.start(axis) - gap - length]
    return np.array(sorted({start // 1 for start in starts if first <= start <= last}))


def _usual_align(scene: Scene, brief: Brief) -> float:
    """Centred on an upright canvas, and otherwise where the headline's script starts."""
    if scene.canvas.height > scene.canvas.width:
        return 0.5
    headline = brief.slots[0].text
    return 1 if headline and is_right_to_left(headline.words) else 0


def _order_cost(scene: Scene, brief: Brief, two_texts: dict[str, Box]) -> Any:
    """The later text is read second, and but for on a strip stands lower."""
    earlier, later = (two_texts[slot.id] for slot in brief.slots if slot.id in two_texts)
    return 0.6 * ~follows(later, earlier) + 0.2 * (later.top < earlier.bottom) * (not scene.is_strip)


def _picture_cost(
    scene: Scene, brief: Brief, block: Sequence[Element], parts: dict[str, Box], outline: Box
) -> Any:
    """A quick estimate of what the ranker will charge for the picture under the block."""
    area = max(PRESENCE, sum(each.box.area for each in block) / scene.canvas.area)
    bare = sum(
        (CLEARANCE * scene.saliency.over(box) + scene.gradient.over(box)) / area
        + scene.subject.over(box.grown(scene.padding / 2))
        for box in parts.values()
    )
    too_light, too_dark = (field.over(outline) > 1e-9 for field in (scene.too_light, scene.too_dark))
    illegible = too_light & too_dark
    if block[0].kind == "logo":
        logo = brief.logo
        illegible = False if not logo or logo.tone is None else too_dark if logo.is_dark else too_light
    card = outline.grown(scene.padding)
    around = CLEARANCE * (scene.saliency.over(card) - scene.saliency.over(outline)) / area
    return bare + illegible * (0.3 * around + 0.4 * scene.subject.over(card) + 0.03)


def _company_cost(scene: Scene, kind: str, outline: Box, other: Element, gap: Grid) -> Any:
    """Texts line up with each other, an embellishment stays by them, and a logo keeps its distance."""
    if "logo" in (kind, other.kind):
        return 0.12 * (gap < 1.5 * scene.margin)
    box = other.box
    apart = np.minimum(abs(outline.left - box.left), abs(outline.right - box.right))
    in_line = np.minimum(apart, abs(outline.centre(Axis.X) - box.centre(Axis.X))) <= 0.5
    closeness = 0.3 if "embellishment" in (kind, other.kind) else 0.02
    return 0.03 * ~in_line + closeness * gap / scene.unit + 0.03 * (gap < scene.padding // 2)


def _many(lefts: Any, tops: Any, width: float, height: float) -> Box:
    """A box whose edges are arrays: one for each place."""
    return Box.sized(lefts, tops, width, height)


def _gap(a: Box, b: Box) -> Any:
    """Negative where the two overlap."""
    return np.maximum(
        np.maximum(a.left - b.right, b.left - a.right), np.maximum(a.top - b.bottom, b.top - a.bottom)
    )
