"""A poster's layout, as plain data in whole pixels."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ..core.geometry import Axis, Box
from .colours import Colour
from .typeset import Setting

Kind = Literal["text", "logo", "underlay", "embellishment"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_ELEMENTS = 10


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
    colour: Colour = (0, 0, 0)
    contrast: float = 1  # against its ground, at the worst pixel
    outline: Colour | None = None  # for a text that needs an underlay and may not have one
    opacity: float = 1
    fade: Fade | None = None

    @property
    def side(self) -> str:
        return ("left", "center", "right")[round(2 * self.align)]

    @property
    def inked(self) -> list[Box]:
        return list(self.setting.line_boxes(self.box, self.align)) if self.setting else [self.box]


Layout = tuple[Element, ...]


def of_kind(layout: Iterable[Element], *kinds: Kind) -> list[Element]:
    return [element for element in layout if element.kind in kinds]


def content(layout: Iterable[Element]) -> list[Element]:
    return of_kind(layout, "text", "logo", "embellishment")


def boxes(layout: Iterable[Element]) -> list[Box]:
    return [element.box for element in layout]


def contains(outer: Box, inner: Box) -> bool:
    """Also for edges that are arrays."""
    across = (outer.left <= inner.left) & (inner.right <= outer.right)
    return across & (outer.top <= inner.top) & (inner.bottom <= outer.bottom)


def clipped(box: Box, to: Box) -> Box:
    return Box(*(min(max(edge, to[index % 2]), to[index % 2 + 2]) for index, edge in enumerate(box)))


def whole(box: Box) -> Box:
    return Box.sized(*map(round, as_list(box)))


def as_list(box: Box) -> list[float]:
    return [box.left, box.top, box.width, box.height]
