"""Converts layouts to and from what a model sees: HTML and sketches on a small canvas."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html.parser import HTMLParser
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...core.geometry import Box
from ...core.sketch import Mark, sketch
from ...models.structured import without_thoughts
from ..boxes import as_list, rounded, scaled
from ..layout.elements import KINDS, Element
from ..picture.scene import Scene

SIDE = 400  # the longer one; the pictures have this size too, so pixels and numbers agree
COLOURS = {"text": "limegreen", "logo": "red", "underlay": "gold", "embellishment": "royalblue"}
_PROPERTIES = ("left", "top", "width", "height")
_LENGTH = re.compile(
    r"(?:^|;)\s*(left|top|width|height)\s*:\s*(-?\d{1,5}(?:\.\d{1,20})?)\s*(px|%|)\s*(?=;|$)"
)


def shrunk(scene: Scene, box: Box) -> Box:
    return rounded(Box(*(edge * SIDE / max(scene.canvas.size) for edge in box)))


def style(scene: Scene, box: Box) -> str:
    lengths = zip(_PROPERTIES, as_list(shrunk(scene, box)), strict=True)
    return "; ".join(f"{name}:{length}px" for name, length in lengths)


def html(scene: Scene, layout: Sequence[Element]) -> str:
    """Writes a layout as divs. The space in the end tag keeps it from passing for a control token."""
    parts = [("canvas", scene.canvas.box), *((element.kind, element.box) for element in layout)]
    return "\n".join(f'<div class="{kind}" style="{style(scene, box)}"></div >' for kind, box in parts)


def picture(scene: Scene, layout: Sequence[Element] = ()) -> Image.Image:
    marks = [Mark(element.box, element.id, COLOURS[element.kind]) for element in layout]
    return sketch(marks, scene.canvas.box, scene.picture, SIDE)


def subject_box(scene: Scene) -> Box:
    """Returns the box around the part of the saliency map that is above half of its peak."""
    saliency, (width, height) = scene.saliency_map, scene.canvas.size
    rows, columns = np.nonzero(saliency >= saliency.max() / 2)
    cells = Box(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    return scaled(cells, width / saliency.shape[1], height / saliency.shape[0])


class Reply(NamedTuple):
    elements: list[Element]
    subject: Box | None  # where the model sees the subject, if it says


def parse(scene: Scene, reply: str) -> Reply:
    """Reads the boxes of the reply's last layout. Nothing but classes and numbers is read."""
    parser = _Parser(scene)
    try:
        parser.feed(without_thoughts(reply))
    except AssertionError:  # the standard parser's answer to a malformed declaration
        return Reply([], None)
    return Reply(parser.elements, parser.subject)


class _Parser(HTMLParser):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene
        self.elements: list[Element] = []
        self.subject: Box | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes, declared = ((dict(attrs).get(name) or "").lower() for name in ("class", "style"))
        if "canvas" in classes:
            self.elements = []
        kind = next((kind for kind in KINDS if kind in classes), None)
        lengths = {}
        for name, number, unit in _LENGTH.findall(declared):
            side = self._scene.canvas.size[_PROPERTIES.index(name) % 2]
            lengths[name] = float(number) * (
                side / 100 if unit == "%" else max(self._scene.canvas.size) / SIDE
            )
        if len(lengths) < 4 or min(lengths["width"], lengths["height"]) < 1:
            return
        if "subject" in classes:
            self.subject = Box.sized(**lengths)
        elif kind:
            self.elements.append(Element(kind, rounded(Box.sized(**lengths))))
