"""The poster's ranker: VASCAR's criteria, and those of a finished design that boxes alone do not show."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from math import inf, log
from typing import Any

import numpy as np

from ..core.geometry import Axis, Box, bounds
from ..core.ranker import Criterion, Ranker
from .brief import Brief, drift
from .finish import backing_cost, groups
from .layout import Element, Layout, boxes, contains, content, of_kind
from .metrics import FUSED_WEIGHTS, measure, normalised
from .scene import Scene
from .typeset import Setting

PRESENCE = 0.15  # text that covers less of the canvas looks lost
FULL_PRESENCE = 0.3  # more earns nothing
CLEARANCE = 4  # occlusion's weight in all: VASCAR's is too little to outweigh matters of taste
_ADVICE = {
    "occlusion": "Move the elements off the subject.",
    "unreadability": "Move the text to a calmer area, or put an underlay behind it.",
    "overlap": "Pull apart the elements that overlap.",
    "alignment": "Line the elements up on a shared edge or centre.",
    "underlay": "Make each underlay enclose a text or the logo completely.",
}
_FINISH = (
    Criterion("rules", 10, 0, "Mend every fault that is listed with a layout."),
    Criterion("clearance", CLEARANCE - 1),
    Criterion("subject", 1),
    Criterion("presence", 1, 0, "Make the text boxes larger: together a sixth of the canvas or more."),
    Criterion("hierarchy", 1, 0, "Give the headline the largest box, and the other texts legible ones."),
    Criterion("breaks", 1),
    Criterion("order", 0.6, 0, "Put the texts in reading order, from the top or the left."),
    Criterion("margins", 0.1, 0, "Keep texts and the logo a margin away from the canvas's edges."),
    Criterion("composition", 1.5),
    Criterion("backing", 1),
    Criterion("faithfulness", 2),
)


def poster_ranker(scene: Scene, brief: Brief, thresholds: Mapping[str, float]) -> Ranker[Layout]:
    """Weights are in units of occlusion, so VASCAR's are multiplied by ten."""
    published = [
        Criterion(name, 10 * weight, thresholds.get(name, -inf) - 1e-9, _ADVICE[name])
        for name, weight in FUSED_WEIGHTS.items()
    ]
    return Ranker([*published, *_FINISH], lambda layout: _scores(scene, brief, layout))


def legible_size(scene: Scene) -> float:
    return max(0.034 * scene.unit, min(13, 0.2 * min(scene.size)))


def unanchored(scene: Scene, box: Box, logo: bool = False) -> Any:
    """The cost of a block that is neither at a margin nor centred. Edges may be arrays."""
    cost: Any = 0.0
    for axis, price, in_the_middle in (
        (Axis.X, 0.04, 0.01 * logo),
        (Axis.Y, 0.025, 0.025 if logo else 0.012),
    ):
        start, end = box.start(axis) - scene.safe.start(axis), scene.safe.end(axis) - box.end(axis)
        # A plain stage wants its text centred.
        if scene.framing.stage != scene.canvas and axis is Axis.Y and (scene.is_strip or not logo):
            cost = cost + 0.1 * abs(start - end) / scene.safe.height
            continue
        centred = np.where(abs(start - end) <= 2, in_the_middle, price)
        cost = cost + np.where(np.minimum(start, end) <= 1, 0, centred)
    return cost * (3 if logo else 1)


def follows(box: Box, earlier: Box) -> Any:
    """Whether a reader comes to `box` after `earlier`. Edges may be arrays."""
    return (box.top >= earlier.bottom) | ((box.left >= earlier.right) & (box.bottom > earlier.top))


def _brokenness(setting: Setting) -> float:
    """A headline bears more lines than details do, but not ragged ones."""
    extra, ragged = len(setting.lines) - 1, max(0.6 - min(setting.widths) / max(setting.widths), 0)
    return float((0.008 if setting.text.headline else 0.035) * extra**1.5 + 0.3 * ragged)


def _discord(scene: Scene, first: Element, second: Element) -> float:
    """Texts belong under one another on one line of alignment, or else well apart."""
    a, b = first.box, second.box
    offset = abs(a.left + first.align * a.width - b.left - second.align * b.width)
    if b.top >= a.bottom and first.align == second.align and offset <= 0.005 * scene.unit:
        return 0
    if (a.top, a.left, b.right) == (b.top, scene.safe.left, scene.safe.right) and a.height == b.height:
        return 0  # a footer
    crowded, beside = a.gap(b) < 2 * scene.margin, b.top < a.bottom
    return 0.1 * crowded + (0.03 if not beside else 0 if scene.is_strip else 0.18)


def _scores(scene: Scene, brief: Brief, layout: Layout) -> dict[str, float]:
    texts, solid = of_kind(layout, "text"), content(layout)
    settings = [text.setting for text in texts if text.setting]
    sizes = [setting.size for setting in settings] or [1]
    covered = sum(setting.width * setting.height for setting in settings) / scene.canvas.area
    blocks = [bounds(boxes(group)) for group in groups(texts, 2 * scene.padding)]
    logos = boxes(of_kind(layout, "logo"))
    enough = PRESENCE * scene.framing.stage.area / scene.canvas.area
    illegible = sum(max(log(legible_size(scene) / size), 0) for size in sizes)
    flat = max(max(sizes[1:], default=0) / sizes[0] - 0.57, 0)
    placed = {element.id: element.box for element in layout}
    drafts = [(placed[slot.id], slot.near) for slot in brief.slots if slot.near and slot.id in placed]
    within = scene.canvas.grown(-0.8 * scene.margin)
    published = normalised(measure(scene, layout))
    under_content = scene.saliency.over_union(boxes(solid)) / max(scene.area.over_union(boxes(solid)), 1e-9)
    return published | {
        # The worse of the two, so that an underlay on empty ground cannot dilute the occlusion.
        "clearance": min(published["occlusion"] - 1, -under_content),
        "rules": -sum(1 for _ in brief.faults(layout)),
        "subject": -scene.subject.over_union([each.box.grown(scene.padding / 2) for each in solid]),
        "presence": 0.3 * (min(covered, FULL_PRESENCE) - enough)
        if covered >= enough
        else 0.45 * covered / enough - 1,
        "hierarchy": 0.6 * min(sizes[0] / scene.unit, 0.15) - 0.4 * illegible - 0.4 * flat,
        "breaks": -sum(map(_brokenness, settings)),
        "order": -sum(not follows(later, earlier) for earlier, later in pairwise(boxes(texts))),
        "margins": -sum(not contains(within, element.box) for element in solid),
        "composition": -float(sum(unanchored(scene, block) + 0.025 for block in blocks))
        - sum(float(unanchored(scene, logo, logo=True)) for logo in logos)
        - sum(0.08 * (logo.gap(block) < 1.5 * scene.margin) for logo in logos for block in blocks)
        - sum(_discord(scene, *pair) for pair in pairwise(texts)),
        "backing": -sum(backing_cost(scene, each) for each in of_kind(layout, "underlay"))
        - 0.1 * sum(element.outline is not None for element in solid),
        "faithfulness": -float(sum(drift(box, near, scene.canvas) for box, near in drafts)) / len(layout),
    }
