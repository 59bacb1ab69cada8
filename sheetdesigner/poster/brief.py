"""What a poster must hold, and the rules that every layout must keep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ..core.geometry import Axis, Box
from .colours import luminances
from .field import Size
from .layout import Element, Kind, Layout, contains, of_kind
from .typeset import Text

DRIFT = 0.04  # how far refinement may move an edge, as a share of the canvas's side
SIZE_RELATIONS = ("smaller", "equal", "larger")
THIRDS = ("top", "center", "bottom")


class Logo:
    def __init__(self, picture: Image.Image) -> None:
        picture = picture.convert("RGBA")
        self.picture = picture.crop(picture.getbbox())
        pixels = np.asarray(self.picture.resize((48, 48), Image.Resampling.NEAREST))
        opaque = pixels[..., 3] > 127
        # A logo that fills its rectangle brings its own ground. Any other is seen by its outer pixels.
        rim = opaque & ~np.all([np.roll(opaque, step, axis) for step in (1, -1) for axis in (0, 1)], axis=0)
        has_rim = rim.any() and opaque.mean() < 0.9
        self.tone = float(np.median(luminances(pixels)[rim])) if has_rim else None
        self.is_dark = self.tone is not None and self.tone < 0.18


@dataclass(frozen=True)
class Slot:
    """An element that the poster must have."""

    id: str
    kind: Kind
    text: Text | None = None
    size: Size | None = None
    box: Box | None = None  # exactly here
    near: Box | None = None  # within DRIFT of here


class Relation(NamedTuple):
    subject: str
    name: str
    other: str  # an id, or "canvas"

    def __str__(self) -> str:
        return " ".join(self)

    def holds(self, placed: Mapping[str, Box]) -> Any:
        """True until both are placed. Edges may be arrays."""
        if self.subject not in placed or self.other not in placed:
            return True
        b, a = placed[self.subject], placed[self.other]
        if self.name in SIZE_RELATIONS:
            ratio = b.area / a.area
            return (ratio > 0.9) * 1 + (ratio >= 1.1) == SIZE_RELATIONS.index(self.name)
        if self.other == "canvas":
            return 3 * b.centre(Axis.Y) // a.height == THIRDS.index(self.name)
        top, bottom, left, right = b.bottom <= a.top, a.bottom <= b.top, b.right <= a.left, a.right <= b.left
        level = np.logical_not(top | bottom)
        sides = {"top": top, "bottom": bottom, "left": level & left, "right": level & right}
        return sides.get(self.name, level & np.logical_not(left | right))


@dataclass(frozen=True)
class Brief:
    canvas: Box
    slots: Sequence[Slot]  # the texts first, in reading order
    logo: Logo | None = None
    relations: Sequence[Relation] = ()
    task: str = "unconstrained"

    @property
    def is_open(self) -> bool:
        """Whether underlays may be added."""
        return self.task in ("unconstrained", "completion")

    def faults(self, layout: Layout) -> Iterator[str]:
        """Each rule that a finished layout breaks, in words."""
        placed = {element.id: element.box for element in layout}
        for slot in self.slots:
            box = placed.get(slot.id)
            if box is None:
                yield f"{slot.id} is missing"
            elif (slot.box or box) != box or (slot.size and slot.size != (box.width, box.height)):
                yield f"{slot.id} does not keep its given place or size"
            elif slot.near and drift(box, slot.near, self.canvas) > DRIFT:
                yield f"{slot.id} is too far from its draft"
        yield from self.clashes(layout)
        for element in layout:
            if element.kind == "text" and not element.setting:
                yield f"{element.id} is too small for its text"
            if element.kind == "underlay" and not held_by(element.box, layout):
                yield f"{element.id or 'an underlay'} holds no text or logo"

    def clashes(self, layout: Sequence[Element]) -> Iterator[str]:
        """The faults that placing more elements cannot mend."""
        for element in layout:
            if not contains(self.canvas, element.box):
                yield f"{element.id or 'an underlay'} leaves the canvas"
        for a, b in combinations(sorted(layout, key=lambda element: element.kind != "underlay"), 2):
            if a.box.overlaps(b.box) and not (a.kind == "underlay" != b.kind and contains(a.box, b.box)):
                yield f"{a.id or 'an underlay'} overlaps {b.id or 'an underlay'}"
        placed = {element.id: element.box for element in layout} | {"canvas": self.canvas}
        yield from (f"the relation '{each}' is broken" for each in self.relations if not each.holds(placed))


def held_by(underlay: Box, layout: Sequence[Element]) -> list[Element]:
    return [element for element in of_kind(layout, "text", "logo") if contains(underlay, element.box)]


def drift(box: Box, draft: Box, canvas: Box) -> Any:
    """The farthest that an edge has moved. Edges may be arrays."""
    moves = [abs(box[index] - draft[index]) / canvas[2 + index % 2] for index in range(4)]
    return np.maximum(np.maximum(moves[0], moves[2]), np.maximum(moves[1], moves[3]))
