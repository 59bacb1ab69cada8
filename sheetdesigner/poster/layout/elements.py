"""Describes a poster's layout as plain data in whole pixels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ...core.colours import WHITE
from ...core.geometry import Axis, Box
from ..picture.scene import Scene
from ..text.roles import LINE_ROLES, Role
from ..text.typeset import Setting

Kind = Literal["text", "logo", "underlay", "embellishment"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_ELEMENTS = 10
# The text stands on the photo, over a fade if it needs one; on a card on the photo; or on a panel beside it.
Look = Literal["over", "card", "panel"]
LOOKS: tuple[Look, ...] = get_args(Look)
# A treatment is a look with its colours: over the photo, the type is either light or dark.
Treatment = Literal["panel", "card", "light", "dark"]
TREATMENTS: dict[Look, tuple[Treatment, ...]] = {
    "over": ("light", "dark"),
    "card": ("card",),
    "panel": ("panel",),
}


class Fade(NamedTuple):
    """An underlay thins out along `axis`, from full at `solid` to nothing at `clear`."""

    axis: Axis
    solid: float
    clear: float


@dataclass(frozen=True)
class Element:
    kind: Kind
    box: Box
    id: str = ""  # its slot; none for an underlay that nobody asked for
    setting: Setting | None = None
    align: float = 0  # 0 left, 0.5 centred, 1 right
    measure: float = 0  # the width at which its lines would wrap, if that is more than the box's
    colour: str = "000000"
    contrast: float = 1  # against its ground, at the worst pixel
    fill: str | None = None  # a button's colour, or that of a plate behind a logo
    outline: str | None = None  # for a text that needs an underlay and may not have one
    opacity: float = 1
    fade: Fade | None = None

    @property
    def role(self) -> Role | None:
        return self.setting.text.role if self.setting else None

    @property
    def side(self) -> str:
        return ("left", "center", "right")[round(2 * self.align)]

    @property
    def anchor(self) -> float:
        """Returns the vertical line on which it is aligned: its left edge, its middle or its right edge."""
        return self.box.left + self.align * self.box.width

    @property
    def drawn_boxes(self) -> list[Box]:
        """Returns the boxes of a text's lines, or else the whole box."""
        return list(self.setting.line_boxes(self.box, self.align)) if self.setting else [self.box]


Layout = tuple[Element, ...]


class Design(NamedTuple):
    """Holds a candidate poster: how the photo is framed, and what stands on it."""

    scene: Scene
    layout: Layout
    treatment: Treatment

    @property
    def look(self) -> Look:
        has_card = any(not each.fade for each in of_kind(self.layout, "underlay"))
        return "panel" if self.scene.panel else "card" if has_card else "over"


def tone_of(layout: Iterable[Element]) -> Treatment:
    """Says whether the type is light or dark."""
    return "light" if any(each.role == "headline" and each.colour == WHITE for each in layout) else "dark"


def of_kind(layout: Iterable[Element], *kinds: Kind) -> list[Element]:
    return [element for element in layout if element.kind in kinds]


def content(layout: Iterable[Element]) -> list[Element]:
    """Returns everything but the underlays."""
    return of_kind(layout, "text", "logo", "embellishment")


def lines_of(layout: Iterable[Element]) -> list[Element]:
    """Returns the headline and the lines that are read after it."""
    return [element for element in layout if element.role in LINE_ROLES]


def boxes(layout: Iterable[Element]) -> list[Box]:
    return [element.box for element in layout]


def groups(elements: Sequence[Element], reach: float) -> list[list[Element]]:
    """Returns the elements that are read as one block: those that lie close, and texts that are level."""

    def joined(a: Element, b: Element) -> bool:
        level = a.kind == b.kind == "text" and a.box.top < b.box.bottom and b.box.top < a.box.bottom
        return level or a.box.gap(b.box) <= reach

    found: list[list[Element]] = []
    for element in elements:
        near = [group for group in found if any(joined(element, each) for each in group)]
        found = [group for group in found if group not in near]
        found.append([*(each for group in near for each in group), element])
    return found
