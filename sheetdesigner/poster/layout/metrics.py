"""Computes RALF's criteria and VASCAR's fused score. docs/posters.md defines each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import log10
from statistics import fmean

from ...core.geometry import Box
from ..boxes import clipped, scaled
from ..picture.scene import Scene
from .elements import MAX_ELEMENTS, Layout, boxes, content, of_kind

Metrics = Mapping[str, float | None]  # None where the convention skips the layout

FUSED_WEIGHTS = {"occlusion": 0.1, "unreadability": 0.1, "overlap": 0.4, "alignment": 0, "underlay": 0.4}
_LEAST_VALID_AREA = 0.001  # of the canvas
_WHOLLY = 1 - 1.19e-7  # RALF's allowance for rounding


def measure(scene: Scene, layout: Layout) -> Metrics:
    canvas = scene.canvas.box
    valid = [element for element in layout if element.box.area > _LEAST_VALID_AREA * canvas.area]
    every, solid = boxes(valid), boxes(content(valid))
    underlays, texts = boxes(of_kind(valid, "underlay")), boxes(of_kind(valid, "text"))
    area, salient = scene.area.over_union(every), scene.saliency.over_union(every)
    ious = [a.shared_area(b) / (a.area + b.area - a.shared_area(b)) for a, b in combinations(solid, 2)]
    held = [max((under.shared_area(box) / box.area for box in solid), default=0) for under in underlays]
    judges_underlays = held and len(valid) > 1
    return {
        "validity": len(valid) / len(layout),
        "overlap": fmean(ious) if ious else None,
        "alignment": _misalignment(every, canvas),
        "underlay_loose": fmean(held) if judges_underlays else None,
        "underlay_strict": fmean(share >= _WHOLLY for share in held) if judges_underlays else None,
        "utility": (area - salient) / max(1 - scene.saliency.total, 1e-9),
        "occlusion": salient / area if area > 1e-9 else 0,
        "unreadability": 0 if scene.panel else _unreadability(scene, texts, underlays),
    }


def _unreadability(scene: Scene, texts: list[Box], underlays: list[Box]) -> float:
    """Returns the mean gradient under the text that lies outside every underlay."""
    bare, edges = (
        field.over_union(texts + underlays) - field.over_union(underlays)
        for field in (scene.area, scene.gradient)
    )
    return edges / bare if bare > 1e-9 else 0


def _misalignment(every: Sequence[Box], canvas: Box) -> float:
    """RALF pads a short layout with empty boxes at the origin, which count as partners."""
    lines = []
    for box in every:
        left, top, right, bottom = scaled(clipped(box, canvas), 1 / canvas.width, 1 / canvas.height)
        lines.append((left, (left + right) / 2, right, top, (top + bottom) / 2, bottom))
    partners = lines + [(0.0,) * 6] * (len(lines) < MAX_ELEMENTS)
    nearest = [
        min(abs(a - b) for other in partners if other is not own for a, b in zip(own, other, strict=True))
        for own in lines
    ]
    return fmean(abs(log10(max(1 - distance, 1e-9))) for distance in nearest) if nearest else 0.0


def normalised(metrics: Metrics) -> dict[str, float]:
    """Gives VASCAR's five criteria from 0 to 1, higher being better. A skipped one counts as perfect."""
    strict = metrics["underlay_strict"]
    costs = {name: max(1 - (metrics[name] or 0), 0) for name in FUSED_WEIGHTS if name != "underlay"}
    return costs | {"underlay": 1 if strict is None else strict}


def fused(scores: Mapping[str, float]) -> float:
    return sum(weight * scores[name] for name, weight in FUSED_WEIGHTS.items())
