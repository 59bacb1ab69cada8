"""The published criteria in RALF's convention, and VASCAR's fused score. docs/posters.md defines each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import log10
from statistics import fmean

from ..core.geometry import Box
from .layout import MAX_ELEMENTS, Layout, boxes, clipped, content, of_kind
from .scene import Scene

Metrics = Mapping[str, float | None]  # None where the convention skips the layout

FUSED_WEIGHTS = {"occlusion": 0.1, "unreadability": 0.1, "overlap": 0.4, "alignment": 0, "underlay": 0.4}


def measure(scene: Scene, layout: Layout) -> Metrics:
    valid = [element for element in layout if element.box.area > 0.001 * scene.canvas.area]
    every, solid = boxes(valid), boxes(content(valid))
    underlays, texts = boxes(of_kind(valid, "underlay")), boxes(of_kind(valid, "text"))
    area, salient = scene.area.over_union(every), scene.saliency.over_union(every)
    bare, edges = (
        field.over_union(texts + underlays) - field.over_union(underlays)
        for field in (scene.area, scene.gradient)
    )
    ious = [a.shared_area(b) / (a.area + b.area - a.shared_area(b)) for a, b in combinations(solid, 2)]
    held = [max((under.shared_area(box) / box.area for box in solid), default=0) for under in underlays]
    judged = held and len(valid) > 1
    return {
        "validity": len(valid) / len(layout),
        "overlap": fmean(ious) if ious else None,
        "alignment": misalignment(every, scene.canvas, padded=len(valid) < MAX_ELEMENTS),
        "underlay_loose": fmean(held) if judged else None,
        "underlay_strict": fmean(share >= 1 - 1.19e-7 for share in held) if judged else None,
        "utility": (area - salient) / max(1 - scene.saliency.total, 1e-9),
        "occlusion": salient / area if area > 1e-9 else 0,
        "unreadability": edges / bare if bare > 1e-9 else 0,
    }


def misalignment(every: Sequence[Box], canvas: Box, padded: bool = False) -> float:
    """RALF pads short layouts with empty boxes at the origin, which count as partners."""
    lines = []
    for box in every:
        left, top, right, bottom = (edge / canvas[2 + i % 2] for i, edge in enumerate(clipped(box, canvas)))
        lines.append((left, (left + right) / 2, right, top, (top + bottom) / 2, bottom))
    partners = lines + [(0.0,) * 6] * padded
    nearest = [
        min(abs(a - b) for other in partners if other is not own for a, b in zip(own, other, strict=True))
        for own in (lines if len(partners) > 1 else [])
    ]
    return fmean(-log10(max(1 - distance, 1e-9)) for distance in nearest) + 0.0 if nearest else 0.0


def normalised(metrics: Metrics) -> dict[str, float]:
    """VASCAR's five criteria from 0 to 1, higher being better. A skipped one counts as perfect."""
    strict = metrics["underlay_strict"]
    costs = {name: max(1 - (metrics[name] or 0), 0) for name in FUSED_WEIGHTS if name != "underlay"}
    return costs | {"underlay": 1 if strict is None else strict}


def fused(scores: Mapping[str, float]) -> float:
    return sum(weight * scores[name] for name, weight in FUSED_WEIGHTS.items())
