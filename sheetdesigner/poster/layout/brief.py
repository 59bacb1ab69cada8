"""Defines what a poster must hold, and the rules that every layout must keep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...core.geometry import Axis, Box
from ..boxes import contains
from ..canvas import Canvas, Size
from ..paint.scheme import Scheme
from ..picture.logo import Logo
from ..picture.scene import Scene
from ..text.typeset import Text
from .elements import LOOKS, Element, Kind, Layout, Look, content, of_kind

DRIFT = 0.04  # how far refinement may move an edge, as a share of the canvas's side
SIZE_RELATIONS = ("smaller", "equal", "larger")
_EQUAL_AREAS = (0.9, 1.1)  # the ratios between which two areas count as equal
THIRDS = ("top", "center", "bottom")


@dataclass(frozen=True)
class Slot:
    """Describes an element that the poster must have."""

    id: str
    kind: Kind
    text: Text | None = None
    size: Size | None = None
    box: Box | None = None  # exactly here
    near: Box | None = None  # within DRIFT of here

    @property
    def is_placed(self) -> bool:
        """Says whether the user said where it goes."""
        return bool(self.box or self.near)


class Relation(NamedTuple):
    subject: str
    name: str
    other: str  # an id, or "canvas"

    def __str__(self) -> str:
        return " ".join(self)

    def holds(self, placed: Mapping[str, Box]) -> Any:
        """Says whether the boxes keep the relation, as they do until both are placed. Edges may be arrays."""
        if self.subject not in placed or self.other not in placed:
            return True
        own, other = placed[self.subject], placed[self.other]
        if self.name in SIZE_RELATIONS:
            ratio, (least, most) = own.area / other.area, _EQUAL_AREAS
            equal = (ratio > least) & (ratio < most)
            return {"smaller": ratio <= least, "equal": equal, "larger": ratio >= most}[self.name]
        if self.other == "canvas":
            return 3 * own.centre(Axis.Y) // other.height == THIRDS.index(self.name)
        above, below = own.bottom <= other.top, other.bottom <= own.top
        left, right = own.right <= other.left, other.right <= own.left
        level = np.logical_not(above | below)
        sides = {"top": above, "bottom": below, "left": level & left, "right": level & right}
        return sides.get(self.name, level & np.logical_not(left | right))


@dataclass(frozen=True)
class Brief:
    canvas: Canvas
    slots: Sequence[Slot]  # the texts first, in reading order
    scheme: Scheme
    logo: Logo | None = None
    relations: Sequence[Relation] = ()
    task: str = "unconstrained"
    looks: Sequence[Look] = LOOKS  # those that it may have

    @property
    def may_add_underlays(self) -> bool:
        return self.task in ("unconstrained", "completion")

    @property
    def leaves_places_open(self) -> bool:
        """Says whether it holds only texts and a logo, none of them with a given size or place."""
        return all(slot.kind in ("text", "logo") and not (slot.size or slot.is_placed) for slot in self.slots)

    def faults(self, scene: Scene, layout: Layout) -> Iterator[str]:
        """Names each rule that a finished layout breaks."""
        placed = {element.id: element.box for element in layout}
        for slot in self.slots:
            box = placed.get(slot.id)
            if box is None:
                yield f"{slot.id} is missing"
            elif (slot.box or box) != box or (slot.size and slot.size != (box.width, box.height)):
                yield f"{slot.id} does not keep its given place or size"
            elif slot.near and drift(box, slot.near, self.canvas.box) > DRIFT:
                yield f"{slot.id} is too far from its draft"
        yield from self.clashes(layout)
        for element in layout:
            if element.kind == "text" and not element.setting:
                yield f"{element.id} is too small for its text"
            if element.kind == "underlay" and not held_by(element.box, layout):
                yield f"{element.id or 'an underlay'} holds no text or logo"
            if not contains(scene.text_area, element.box) and scene.panel:
                yield f"{element.id or 'an underlay'} leaves the panel"
        placed_by_user = {slot.id for slot in self.slots if slot.is_placed}
        for element in on_heads(scene, layout):
            if element.id not in placed_by_user:
                yield f"{element.id or 'an underlay'} covers {what_is_covered(scene, element)}"
        for element in content(layout):
            hidden = contains(self.canvas.box, element.box) and not contains(self.canvas.visible, element.box)
            if hidden and self.leaves_places_open:
                yield f"{element.id} lies under an app's controls"

    def clashes(self, layout: Sequence[Element]) -> Iterator[str]:
        """Names the faults that placing more elements cannot mend."""
        for element in layout:
            if not contains(self.canvas.box, element.box):
                yield f"{element.id or 'an underlay'} leaves the canvas"
        for a, b in combinations(sorted(layout, key=lambda element: element.kind != "underlay"), 2):
            lies_on_it = a.kind == "underlay" and b.kind != "underlay" and contains(a.box, b.box)
            if a.box.overlaps(b.box) and not lies_on_it:
                yield f"{a.id or 'an underlay'} overlaps {b.id or 'an underlay'}"
        placed = {element.id: element.box for element in layout} | {"canvas": self.canvas.box}
        yield from (f"the relation '{each}' is broken" for each in self.relations if not each.holds(placed))


def on_heads(scene: Scene, layout: Sequence[Element]) -> list[Element]:
    """Returns the elements that lie on a head, or on the box that the user named."""
    return [
        element
        for element in layout
        if any(
            element.box.overlaps(head) for head in (scene.kept_bright if element.fade else scene.kept_clear)
        )
    ]


def what_is_covered(scene: Scene, element: Element) -> str:
    return "a face" if any(element.box.overlaps(head) for head in scene.heads) else "the focus"


def held_by(underlay: Box, layout: Sequence[Element]) -> list[Element]:
    """Returns the texts and logos that lie wholly on an underlay."""
    return [element for element in of_kind(layout, "text", "logo") if contains(underlay, element.box)]


def drift(box: Box, draft: Box, canvas: Box) -> Any:
    """Returns the farthest that an edge has moved, in shares of the canvas's side. Edges may be arrays."""
    moves = [abs(box[index] - draft[index]) / canvas[2 + index % 2] for index in range(4)]
    return np.maximum(np.maximum(moves[0], moves[2]), np.maximum(moves[1], moves[3]))
