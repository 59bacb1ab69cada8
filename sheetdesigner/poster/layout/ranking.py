"""Ranks posters by VASCAR's criteria, the geometric ones that sheets use, and those of a finished design.

Every score is higher for better. Weights are in units of occlusion, so a cost of 0.1 is worth as much as text
that lies a tenth on the subject.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from math import inf
from typing import Any

import numpy as np

from ...core import criteria
from ...core.geometry import Axis, Box, bounds
from ...core.ranker import Criterion, Ranker
from ..boxes import clearance, clipped, contains, follows
from ..paint.finish import underlay_cost
from ..picture.field import Field
from ..picture.framing import covering_cost
from ..picture.scene import Scene
from .brief import Brief, drift
from .elements import Design, Element, Layout, boxes, content, groups, lines_of, of_kind
from .metrics import FUSED_WEIGHTS, measure, normalised
from .typography import type_quality

_ON_SUBJECT = 0.6  # added to the weight of occlusion: VASCAR's is too little to outweigh matters of taste
_PANEL_COST = 0.95  # Text on the photo looks better than a panel, unless it covers or crops the subject.
_PHOTO_SHARE = 0.66  # a panel should leave this much of the canvas to the photo
_STRIP_PHOTO_SHARE = 0.27
_BLANK_PANEL = 0.8  # The part of a panel that lies under an app's controls stays empty.
_OUTLINE_COST, _PLATE_COST = 0.3, 0.2  # of outlined text, and of a plate behind the logo
_EXTRA_BLOCK = 0.03  # the cost of each group of elements after the first
_PUBLISHED_ADVICE = {
    "occlusion": "Move the elements off the subject.",
    "unreadability": "Move the text to a calmer area, or put an underlay behind it.",
    "overlap": "Pull apart the elements that overlap.",
    "alignment": "Line the elements up on a shared edge or centre.",
    "underlay": "Make each underlay enclose a text or the logo completely.",
}
_SHARED = (
    Criterion("edges", 0.4),
    Criterion("fullness", 0.08),
    Criterion("balance", 0.08),
    Criterion("collisions", 1),
)
_FINISH = (
    Criterion("rules", 10, 0, "Mend every fault that is listed with a layout."),
    Criterion("clearance", 1, -0.06, "Leave more room around the subject."),
    Criterion("calm", 0.6, -0.04, "Keep the text off edges and fine detail."),
    Criterion("framing", 1, -0.06),
    Criterion("photo", 1, -_PANEL_COST - 0.005),
    Criterion("presence", 1, 0, "Make the text boxes larger: together a sixth of the canvas or more."),
    Criterion("hierarchy", 1, -0.01, "Give the headline the largest box, and the other texts legible ones."),
    Criterion("breaks", 1, -0.035, "Make the text boxes wider, so that they need fewer lines."),
    Criterion("order", 2, 0, "Put the texts in reading order, from the top or the left."),
    Criterion("gaps", 0.4, 0, "Leave a gap between the elements, and clear space around the logo."),
    Criterion("margins", 0.15, 0, "Keep texts and the logo a margin away from the canvas's edges."),
    Criterion("anchoring", 1),
    Criterion("lines", 0.12, 0, "Give texts that stand under one another the same left edge or centre."),
    Criterion("underlays", 1, -0.03),
    Criterion("faithfulness", 2),
)


def poster_ranker(brief: Brief, thresholds: Mapping[str, float] | None = None) -> Ranker[Design]:
    """`thresholds` say below what score each of VASCAR's criteria earns advice."""
    published = [
        Criterion(name, 10 * weight, (thresholds or {}).get(name, -inf) - 1e-9, _PUBLISHED_ADVICE[name])
        for name, weight in FUSED_WEIGHTS.items()
    ]
    return Ranker([*published, *_SHARED, *_FINISH], lambda design: _scores(brief, design))


def unanchored(scene: Scene, box: Box) -> Any:
    """Returns the cost of a block that is neither at a margin nor centred. Edges may be arrays."""
    cost: Any = 0.0
    for axis, price in ((Axis.X, 0.06), (Axis.Y, 0.04)):
        before, after = box.start(axis) - scene.safe.start(axis), scene.safe.end(axis) - box.end(axis)
        cost = cost + price * ((np.minimum(before, after) > 1) & (abs(before - after) > 2))
    return cost


def least_gap(one: Element, other: Element) -> float:
    """A logo needs clear space. Texts have air in their boxes, so they only must not touch."""
    logos = [each.box for each in (one, other) if each.kind == "logo"]
    return max((0.25 * min(box.width, box.height) for box in logos), default=1)


def _scores(brief: Brief, design: Design) -> dict[str, float]:
    scene, layout, _ = design
    solid, published = content(layout), normalised(measure(scene, layout))
    blocks = [bounds(boxes(group)) for group in groups(solid, 3 * scene.canvas.padding)]
    cards = of_kind(layout, "underlay") if design.treatment == "card" else []
    within = scene.canvas.safe.grown(0.35 * scene.canvas.margin)
    return {
        **published,
        **_shared_scores(scene, solid, blocks),
        **type_quality(scene.canvas, layout),
        "rules": -sum(1 for _ in brief.faults(scene, layout)),
        "clearance": -_subject_cost(scene, cards or solid),
        "calm": -_busyness(scene, layout),
        "framing": -scene.framing.cost,
        "photo": -_panel_cost(scene),
        "order": -sum(not follows(later, earlier) for earlier, later in pairwise(boxes(lines_of(layout)))),
        "lines": -sum(_is_out_of_line(scene, *pair) for pair in pairwise(lines_of(layout))),
        "gaps": -sum(bool(clearance(a.box, b.box) < least_gap(a, b)) for a, b in combinations(solid, 2)),
        "margins": -sum(not contains(within, element.box) for element in solid),
        "anchoring": -float(
            sum(unanchored(scene, each) for each in boxes(cards) or blocks) + _EXTRA_BLOCK * (len(blocks) - 1)
        ),
        "underlays": -_backing_cost(scene, layout),
        "faithfulness": -_drift_from_draft(brief, layout),
    }


def _shared_scores(scene: Scene, solid: Sequence[Element], blocks: Sequence[Box]) -> dict[str, float]:
    """Returns the criteria of core/criteria.py.

    Centred text lines up on its middle, so that stands for its edge.
    """
    on_their_lines = [Box.sized(2 * (each.anchor // 2), 0, 1, 1) for each in solid]
    subject = clipped(scene.framing.to_canvas(scene.photo.subject_box), scene.framing.pane)
    return {
        "edges": criteria.alignment(on_their_lines),
        "fullness": criteria.fullness(boxes(solid)),
        "balance": criteria.balance([*blocks, subject]),
        "collisions": criteria.overlap(boxes(solid)),
    }


def _backing_cost(scene: Scene, layout: Layout) -> float:
    """Adds up what is put behind the elements so that they show: underlays, outlines and a logo's plate."""
    underlays = sum(underlay_cost(scene, each) for each in of_kind(layout, "underlay"))
    outlines = sum(bool(each.outline) for each in layout)
    plates = sum(bool(each.fill) for each in of_kind(layout, "logo"))
    return underlays + _OUTLINE_COST * outlines + _PLATE_COST * plates


def _is_out_of_line(scene: Scene, upper: Element, lower: Element) -> bool:
    """Says whether two texts are close enough to read as one block, and yet are not aligned."""
    is_close = upper.box.gap(lower.box) < 2 * scene.canvas.margin
    return is_close and (upper.align != lower.align or abs(upper.anchor - lower.anchor) > 1.5)


def _mean_under(scene: Scene, field: Field, elements: Sequence[Element]) -> float:
    """Returns a map's mean under some elements and just around them."""
    if scene.panel:
        return 0
    around = [box.grown(scene.canvas.padding / 2) for box in boxes(elements)]
    return float(sum(map(field.over, around)) / max(sum(map(scene.area.over, around)), 1e-9))


def _subject_cost(scene: Scene, elements: Sequence[Element]) -> float:
    """Charges for how much of the elements lies on the subject, and for how much of it they hide."""
    if scene.panel:
        return 0
    around = [box.grown(scene.canvas.padding / 2) for box in boxes(elements)]
    hidden = float(covering_cost(scene.photo, scene.framing, around))
    return _ON_SUBJECT * _mean_under(scene, scene.saliency, elements) + hidden


def _busyness(scene: Scene, layout: Layout) -> float:
    """Returns the detail under the elements, as much of it as shows through their underlays."""
    underlays = of_kind(layout, "underlay")
    cards = [each.box for each in underlays if not each.fade]
    bare = [each for each in content(layout) if not any(contains(card, each.box) for card in cards)]
    veil = max((each.opacity for each in underlays if each.fade), default=0)
    return _mean_under(scene, scene.detail, bare) * (1 - veil) ** 2


def _panel_cost(scene: Scene) -> float:
    if not scene.panel:
        return 0
    width, height = scene.canvas.size
    wanted = _STRIP_PHOTO_SHARE if scene.canvas.is_strip else _PHOTO_SHARE - 0.08 * (width > 1.25 * height)
    shortfall = max(wanted - scene.framing.pane.area / scene.canvas.box.area, 0)
    blank = 1 - scene.panel.box.shared_area(scene.canvas.visible) / scene.panel.box.area
    return _PANEL_COST + 0.7 * shortfall + 1.5 * max(shortfall - 0.2, 0) + _BLANK_PANEL * blank**2


def _drift_from_draft(brief: Brief, layout: Layout) -> float:
    placed = {element.id: element.box for element in layout}
    drafts = [(placed[slot.id], slot.near) for slot in brief.slots if slot.near and slot.id in placed]
    return float(sum(drift(box, near, brief.canvas.box) for box, near in drafts)) / len(layout)
