"""Sets all the texts and the logo as one block, a lockup, as large as a given room allows.

An arrangement is a small tree of stacks and rows. Reading order and gaps are part of it, so they hold at any
size.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, inf, sqrt
from typing import NamedTuple

from ...core.geometry import Box
from ..picture.scene import Ground
from ..text.roles import LINE_ROLES, SMALLEST_HEADLINE, TypeScale, legible_size, type_scale
from ..text.typeset import Setting, Text
from .brief import Brief, Slot
from .elements import Element
from .typography import type_quality


@dataclass(frozen=True)
class Stack:
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Row:
    """A row spans its room, unless it is packed. The part that can wrap gets what the others leave."""

    parts: tuple[Part, ...]
    packed: bool = False


Part = str | Stack | Row  # a slot's id, or LINES
LINES, LOGO, BUTTON, SMALL_PRINT = "lines", "logo1", "button", "small-print"
NEW_PRICE, OLD_PRICE = "price", "old-price"
PRICE = Row((NEW_PRICE, OLD_PRICE), packed=True)
_OFFER = Row((PRICE, BUTTON), packed=True)
_COLUMNS: tuple[Part, ...] = (
    Stack((LOGO, LINES, _OFFER, SMALL_PRINT)),
    Stack((LOGO, LINES, PRICE, BUTTON, SMALL_PRINT)),
    Stack((LOGO, LINES, NEW_PRICE, OLD_PRICE, BUTTON, SMALL_PRINT)),
)
_SPREADS: tuple[Part, ...] = (
    Stack((LINES, Row((_OFFER, LOGO)), SMALL_PRINT)),
    Stack((Row((LINES, Stack((PRICE, BUTTON)))), Row((SMALL_PRINT, LOGO)))),
    Row((Stack((LINES, SMALL_PRINT)), Stack((LOGO, PRICE, BUTTON)))),
)
_STRIPS: tuple[Part, ...] = (
    Row((LOGO, Stack((LINES, SMALL_PRINT)), PRICE, BUTTON)),
    Row((LOGO, Stack((LINES, SMALL_PRINT)), Stack((PRICE, BUTTON)))),
    Row((Stack((LINES, SMALL_PRINT)), PRICE, Stack((LOGO, BUTTON)))),
    Row((LOGO, Stack((LINES, SMALL_PRINT)), Stack((NEW_PRICE, OLD_PRICE)), BUTTON)),
)

# The gap above each part of a stack, in sizes of a detail.
_GAP_ABOVE = {
    "subhead": 0.5,
    "detail": 0.6,
    NEW_PRICE: 0.55,
    OLD_PRICE: 0.1,
    BUTTON: 0.85,
    SMALL_PRINT: 0.75,
    LOGO: 1.0,
}
_GAP_IN_PACKED_ROW, _GAP_BETWEEN_PRICES = 0.85, 0.4
_GAP_AROUND_GROUPS = 1.3  # A text with blank lines stands at least that far from its neighbours.
_GAP_IN_ROW = 0.65  # in sizes of the headline, so that a price is not read as its last word
_TIGHT = 0.3  # a low room shrinks the gaps in a stack to this share
_LOW_ROOM = 110  # pixels
_CLEAR_SPACE = 0.5  # around a logo, in its heights
_SHRINK_TO_FIT = 0.74  # a text shrinks to as little as this share, if that spares it a break
_RIGID_SHARE = 0.45  # of a row's width, for a part that does not wrap
_WIDE_ROOM = 1.3  # a room this many times as wide as it is high may have its parts side by side
_BISECTIONS = 7
_HEADLINE_CAPS = (
    0.112,
    0.26,
)  # the largest size of a long headline and of a short one, in units of the canvas
_HEADLINE_PRESENCE = 0.45  # Between those caps, a headline covers a square with this side.
_TALLEST_LOGO = 1.4  # times the side of a square logo
_WITH_A_PLATE = 1.3  # A logo gets this much more room if it will stand inside a plate.
_LIST_TIGHTNESS = 2.5  # Details of one line each form a list, and stand this many times closer.


class Lockup(NamedTuple):
    """The elements' boxes are measured from the lockup's own corner."""

    elements: tuple[Element, ...]
    width: int
    height: int
    arrangement: Part
    scale: TypeScale
    quality: float


class _Block(NamedTuple):
    """Holds one element, or several blocks with their offsets."""

    width: int
    height: int
    slot: Slot | None = None
    setting: Setting | None = None
    align: float = 0
    measure: float = 0
    inner: Sequence[tuple[int, int, _Block]] = ()

    @property
    def has_groups(self) -> bool:
        """Says whether any text in it has a blank line."""
        return "" in self.setting.lines if self.setting else any(each.has_groups for *_, each in self.inner)


def best_lockup(brief: Brief, width: float, height: float, align: float) -> Lockup | None:
    """Tries each arrangement with the headline in more and fewer lines. It returns None if nothing fits."""
    if width <= 0 or height <= 0:
        return None
    found = []
    for arrangement in _arrangements(brief, width / height, align):
        most_lines = inf
        while lockup := _largest(brief, arrangement, (width, height), align, most_lines):
            found.append(lockup)
            headline = next(each.setting for each in lockup.elements if each.role == "headline")
            assert headline
            if not headline.extra_lines:
                break
            most_lines = min(len(headline.lines) - 1, 3 + headline.text.own_lines)
    return max(found, key=lambda lockup: lockup.quality, default=None)


def lockup_like(
    brief: Brief, model: Lockup, scale: TypeScale, room: tuple[float, float], align: float
) -> Lockup | None:
    """Sets other words in a lockup's arrangement and at given sizes, so that a series looks alike."""
    setter = _Setter(brief, dict(scale), room[1], may_shrink=False)
    arrangement = _pruned(model.arrangement, brief)
    block = setter.set(arrangement, room[0], align) if arrangement else None
    return _lockup(brief, block, model.arrangement, setter) if block and block.height <= room[1] else None


def largest_like(brief: Brief, model: Lockup, room: tuple[float, float], align: float) -> Lockup | None:
    """Sets other words in a lockup's arrangement, as large as they can be."""
    return _largest(brief, model.arrangement, room, align, inf)


def _arrangements(brief: Brief, ratio: float, align: float) -> list[Part]:
    """Lists the arrangements that suit a room of this shape. Only a plain column can be centred."""
    every = _COLUMNS
    if align == 0 and ratio >= _WIDE_ROOM:
        every += _STRIPS + _SPREADS if brief.canvas.is_strip else _SPREADS
    distinct = {_pruned(each, brief): each for each in reversed(every)}  # The first of each kind is kept.
    return list(reversed(distinct.values()))


def _pruned(part: Part, brief: Brief) -> Part | None:
    """Returns the part without what the brief lacks."""
    if isinstance(part, str):
        return part if part == LINES or any(slot.id == part for slot in brief.slots) else None
    parts = tuple(filter(None, (_pruned(each, brief) for each in part.parts)))
    return replace(part, parts=parts) if len(parts) > 1 else next(iter(parts), None)


def _largest(
    brief: Brief, arrangement: Part, room: tuple[float, float], align: float, most_lines: float
) -> Lockup | None:
    """Finds the largest lockup that fits, by bisection on the headline's size."""
    present, headline = _pruned(arrangement, brief), brief.slots[0].text
    assert present and headline

    def attempt(size: float) -> tuple[_Block, _Setter] | None:
        setter = _Setter(brief, type_scale(brief.canvas, size), room[1], most_lines=most_lines)
        block = setter.set(present, room[0], align)
        return (block, setter) if block and block.height <= room[1] else None

    low, high = SMALLEST_HEADLINE, max(_largest_headline(headline, brief), SMALLEST_HEADLINE)
    if not (best := attempt(high)):
        if not (best := attempt(low)):
            return None
        for _ in range(_BISECTIONS):
            middle = sqrt(low * high)
            if fitting := attempt(middle):
                low, best = middle, fitting
            else:
                high = middle
    return _lockup(brief, best[0], arrangement, best[1])


def _largest_headline(headline: Text, brief: Brief) -> float:
    """A headline of a word or two may be larger, since it has to carry the poster alone."""
    longest, shortest = _HEADLINE_CAPS
    return brief.canvas.unit * max(longest, min(_HEADLINE_PRESENCE / sqrt(headline.length), shortest))


def _lockup(brief: Brief, block: _Block, arrangement: Part, setter: _Setter) -> Lockup:
    elements = tuple(_flattened(block, 0, 0))
    quality = sum(type_quality(brief.canvas, elements).values())
    return Lockup(elements, block.width, block.height, arrangement, setter.scale, quality)


def _flattened(block: _Block, left: int, top: int) -> list[Element]:
    if slot := block.slot:
        box = Box.sized(left, top, block.width, block.height)
        return [Element(slot.kind, box, slot.id, block.setting, block.align, block.measure)]
    return [each for x, y, inner in block.inner for each in _flattened(inner, left + x, top + y)]


class _Setter:
    """Sets the parts of an arrangement at one type scale. Each method gives None for what does not fit."""

    def __init__(
        self, brief: Brief, scale: TypeScale, height: float, most_lines: float = inf, may_shrink: bool = True
    ) -> None:
        self._brief, self.scale, self._most_lines, self._may_shrink = brief, scale, most_lines, may_shrink
        self._em = scale["detail"]
        self._tightness = _TIGHT if height < _LOW_ROOM and brief.canvas.is_strip else 1

    def set(self, part: Part, width: float, align: float) -> _Block | None:
        if isinstance(part, Row):
            return self._row(part, width, align)
        if isinstance(part, Stack):
            return self._stack([self.set(each, width, align) for each in part.parts], width, align)
        if part == LINES:
            lines = [slot for slot in self._brief.slots if slot.text and slot.text.role in LINE_ROLES]
            if self._may_shrink:
                self._shrink_to_save_lines(lines, width)
            return self._stack([self._text(slot, width, align) for slot in lines], width, align)
        slot = next(slot for slot in self._brief.slots if slot.id == part)
        return self._text(slot, width, align) if slot.text else self._logo(slot, width, align)

    def _shrink_to_save_lines(self, lines: Sequence[Slot], width: float) -> None:
        """Shrinks the subhead and the details a little, if that takes a line off one of them."""
        for role in LINE_ROLES[1:]:
            size = self.scale[role]
            least = max(_SHRINK_TO_FIT * size, min(legible_size(self._brief.canvas), size))
            texts = (slot.text for slot in lines if slot.text and slot.text.role == role)
            smaller = (text.size_for_fewer_lines(size, width // 1) for text in texts)
            self.scale[role] = min((each for each in smaller if each >= least), default=size)
        self.scale["detail"] = min(self.scale["detail"], self.scale["subhead"])

    def _text(self, slot: Slot, width: float, align: float) -> _Block | None:
        assert slot.text
        role = slot.text.role
        if not (setting := slot.text.wrapped(self.scale[role], width // 1)):
            return None
        if role == "headline" and len(setting.lines) > self._most_lines:
            return None
        return _Block(setting.width, setting.height, slot, setting, align, width)

    def _logo(self, slot: Slot, width: float, align: float) -> _Block:
        assert self._brief.logo
        ratio, side = self._brief.logo.ratio, self.scale["logo"]
        if not self._brief.logo.shows_on(Ground.flat(self._brief.scheme.panel.ground)):
            side *= _WITH_A_PLATE
        logo_width = min(side * sqrt(ratio), width, _TALLEST_LOGO * side * ratio)
        return _Block(max(int(logo_width), 1), max(round(logo_width / ratio), 1), slot, align=align)

    def _stack(self, blocks: Sequence[_Block | None], width: float, align: float) -> _Block | None:
        parts = [block for block in blocks if block]
        if len(parts) < len(blocks):
            return None
        widest, top, inner = max(block.width for block in parts), 0, []
        for above, block in zip([None, *parts], parts, strict=False):
            top += self._gap_between(above, block) if above else 0
            inner.append((int((widest - block.width) * align), top, block))
            top += block.height
        return _Block(widest, top, inner=inner)

    def _gap_between(self, above: _Block, below: _Block) -> int:
        role = below.setting.text.role if below.setting else LOGO if below.slot else BUTTON
        gap = _GAP_ABOVE.get(role, 1) * self._em * self._tightness
        if above.setting and below.setting and above.setting.text.role == role == "detail":
            gap /= 1 if above.setting.extra_lines or below.setting.extra_lines else _LIST_TIGHTNESS
        if above.has_groups or below.has_groups:
            gap = max(gap, _GAP_AROUND_GROUPS * self._em * self._tightness)
        return max(ceil(gap), *(self._clear_space(each, self._tightness) for each in (above, below)))

    def _clear_space(self, block: _Block, tightness: float = 1) -> int:
        if not block.slot or block.slot.kind != "logo":
            return 0
        return ceil(max(_CLEAR_SPACE * min(block.height, block.width), self._em) * sqrt(tightness))

    def _row(self, row: Row, width: float, align: float) -> _Block | None:
        flexible = next((index for index, part in enumerate(row.parts) if _wraps(part)), None)
        blocks: dict[int, _Block] = {}
        for index, part in enumerate(row.parts):
            if index != flexible:
                is_last = index == len(row.parts) - 1 and not row.packed
                room = width if flexible is None else _RIGID_SHARE * width
                if not (block := self.set(part, room, 1 if is_last else 0)):
                    return None
                blocks[index] = block
        least_gap = _GAP_IN_PACKED_ROW * self._em if row.packed else _GAP_IN_ROW * self.scale["headline"]
        least_gap = _GAP_BETWEEN_PRICES * self._em if row == PRICE else least_gap
        gap = max(ceil(least_gap), *map(self._clear_space, blocks.values()))
        spare = int(width) - sum(block.width + gap for block in blocks.values())
        if flexible is not None:
            if spare <= 0 or not (block := self.set(row.parts[flexible], spare, align)):
                return None
            blocks[flexible] = block
        spare = int(width) - sum(block.width + gap for block in blocks.values()) + gap
        if spare < 0:
            return None
        height, left, inner = max(block.height for block in blocks.values()), 0, []
        for index, block in sorted(blocks.items()):
            inner.append((left, (height - block.height) // 2, block))
            left += block.width + gap + (spare if index == (flexible or 0) and not row.packed else 0)
        return _Block(left - gap, height, inner=inner)


def _wraps(part: Part) -> bool:
    return part in (LINES, SMALL_PRINT) if isinstance(part, str) else any(map(_wraps, part.parts))
