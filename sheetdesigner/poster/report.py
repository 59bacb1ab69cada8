"""Gives a finished poster's layout and scores as plain data. docs/posters.md describes each key."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from ..core.ranker import Ranked
from .boxes import as_list, rounded
from .layout.brief import Brief, on_heads, what_is_covered
from .layout.elements import Design, Element, tone_of
from .layout.metrics import fused, measure
from .paint.scheme import css
from .picture.framing import enlargement

SOFT_FROM = 2  # a photo that is enlarged more looks blurred; on A4 it has less than 150 dots to the inch


def poster_report(brief: Brief, best: Ranked[Design], notes: Sequence[str] = ()) -> dict[str, Any]:
    scene, layout, _ = best.candidate
    metrics = {**measure(scene, layout), "fused": fused(best.scores)}
    return {
        "canvas": list(scene.canvas.size),
        "task": brief.task,
        "look": best.candidate.look,
        "treatment": "panel" if scene.panel else tone_of(layout),
        "elements": [_described(element) for element in layout],
        "picture": {
            "box": as_list(rounded(scene.framing.pane)),
            "crop": [round(float(share), 4) for share in as_list(scene.framing.crop)],
            "enlargement": round(enlargement(scene.photo, scene.framing), 2),
        },
        "panel": scene.panel and {"box": as_list(scene.panel.box), "colour": css(scene.panel.colour)},
        "heads": [as_list(rounded(head)) for head in scene.heads],
        "warnings": [*notes, *_warnings(best.candidate)],
        "metrics": {name: value and round(value, 5) for name, value in metrics.items()},
        "score": round(best.total, 4),
        "proposer": best.proposer,
    }


def _warnings(design: Design) -> Iterator[str]:
    scene = design.scene
    if (factor := enlargement(scene.photo, scene.framing)) > SOFT_FROM:
        needed = ceil(scene.photo.picture.width * factor / SOFT_FROM)
        yield f"the photo is enlarged {factor:.1f} times and may look soft; use one {needed} pixels wide"
    if scene.framing.harms_a_head and not on_heads(scene, design.layout):
        harmed = "a head or the focus" if scene.photo.focus else "a head"
        yield f"{harmed} is cut or left out, since the constraints make the photo fill the canvas"
    for element in on_heads(scene, design.layout):
        yield f"{element.id} covers {what_is_covered(scene, element)}, where the constraints put it"


def _described(element: Element) -> dict[str, Any]:
    described: dict[str, Any] = {
        "id": element.id or None,
        "type": element.kind,
        "box": as_list(rounded(element.box)),
    }
    if setting := element.setting:
        return described | {
            "role": element.role,
            "text": setting.text.words,
            "lines": list(setting.lines),
            "font": f"{setting.text.face.family} {setting.text.face.style}",
            "font_size": setting.size,
            "align": element.side,
            "colour": css(element.colour),
            "fill": element.fill and css(element.fill),
            "outline": element.outline and css(element.outline),
            "contrast": round(element.contrast, 2),
        }
    if element.kind == "logo":
        return described | {"fill": element.fill and css(element.fill)}
    if element.kind == "underlay":
        described |= {"style": "fade" if element.fade else "card", "opacity": element.opacity}
    return described | {"colour": css(element.colour)}
