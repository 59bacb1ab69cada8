"""A finished poster's layout and scores, as plain data. docs/posters.md describes each key."""

from __future__ import annotations

from typing import Any

from ..core.ranker import Ranked
from .brief import Brief
from .colours import css
from .layout import Element, Layout, as_list, whole
from .metrics import fused, measure
from .scene import Scene


def poster_report(scene: Scene, brief: Brief, best: Ranked[Layout]) -> dict[str, Any]:
    metrics = {**measure(scene, best.candidate), "fused": fused(best.scores)}
    return {
        "canvas": list(scene.size),
        "task": brief.task,
        "elements": [_described(element) for element in best.candidate],
        "picture": {
            "box": as_list(whole(scene.framing.pane)),
            "crop": [round(float(share), 4) for share in as_list(scene.framing.crop)],
        },
        "metrics": {name: value and round(value, 5) for name, value in metrics.items()},
        "score": round(best.total, 4),
        "proposer": best.proposer,
    }


def _described(element: Element) -> dict[str, Any]:
    described: dict[str, Any] = {
        "id": element.id or None,
        "type": element.kind,
        "box": as_list(whole(element.box)),
    }
    if setting := element.setting:
        return described | {
            "text": setting.text.words,
            "lines": list(setting.lines),
            "font": f"{setting.text.face.family} {setting.text.face.style}",
            "font_size": setting.size,
            "align": element.side,
            "colour": css(element.colour),
            "outline": element.outline and css(element.outline),
            "contrast": round(element.contrast, 2),
        }
    if element.kind == "underlay":
        described |= {"style": "fade" if element.fade else "card", "opacity": element.opacity}
    return described if element.kind == "logo" else described | {"colour": css(element.colour)}
