"""Gives the solver's elements their sizes, before they have places."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

from ...core.geometry import Box
from ..picture.scene import Scene
from ..text.roles import SMALLEST_HEADLINE, type_scale
from .brief import DRIFT, SIZE_RELATIONS, Brief, Relation, Slot
from .elements import Element

Sizing = dict[str, Element]  # by id, each at the origin; an underlay is absent if it may wrap anything

_MEASURES = (1, 0.75, 0.55, 0.38)  # line widths, as shares of the room
_HEADLINES = (0.14, 0.115, 0.095, 0.075, 0.055, 0.035)  # in units of the canvas
_RULE = (0.14, 0.009)  # an embellishment's width and height, in units of the canvas
_CLEARLY = 1.2  # the ratio of areas that "smaller" and "larger" aim at
_PASSES = 8  # over the size relations, which pull against each other


class Scale(NamedTuple):
    headline: float  # the font size
    width: float  # of the lines


def scales(scene: Scene) -> Iterator[Scale]:
    for share in _MEASURES:
        sizes = (max(each * scene.canvas.unit, SMALLEST_HEADLINE) for each in _HEADLINES)
        yield from (Scale(size, share * scene.safe.width) for size in dict.fromkeys(sizes))


def sized(scene: Scene, brief: Brief, scale: Scale) -> Sizing | None:
    """Derives each free size from the headline's. It returns None if a word is wider than its line."""
    first, headline = brief.slots[0], scale.headline
    if (given := _given_size(first)) and first.text and (setting := first.text.fitted(*given)):
        headline = min(headline, setting.size)
    sizes, sizing = type_scale(scene.canvas, headline), {}
    for slot in brief.slots:
        size, setting = _given_size(slot), None
        if size is None and slot.text:
            if not (setting := slot.text.wrapped(sizes[slot.text.role], scale.width)):
                return None
            size = setting.width, setting.height
        elif size is None and slot.kind == "logo" and brief.logo:
            ratio = brief.logo.ratio
            width = min(sizes["logo"] * sqrt(ratio), 0.6 * scene.safe.width, 0.6 * scene.safe.height * ratio)
            size = max(ceil(width), 1), max(ceil(width / ratio), 1)
        elif size is None and slot.kind == "embellishment":
            size = ceil(_RULE[0] * scene.canvas.unit), ceil(_RULE[1] * scene.canvas.unit)
        if size:
            sizing[slot.id] = Element(slot.kind, Box(0, 0, *size), slot.id, setting)
    return sizing


def varied(sizing: Sizing, brief: Brief, random: Random) -> Sizing:
    """Varies the drafts a little, and changes free sizes so that the relations between sizes hold."""
    sizes = {name: (each.box.width, each.box.height) for name, each in sizing.items()}
    for slot in brief.slots:
        if slot.near:
            sizes[slot.id] = _nudged(slot, slot.near, brief, random)
    free = {slot.id for slot in brief.slots if not _given_size(slot)}
    areas = {name: width * height for name, (width, height) in sizes.items()}
    ties = [
        tie for tie in brief.relations if tie.name in SIZE_RELATIONS and {tie.subject, tie.other} <= {*areas}
    ]
    for relation in ties * _PASSES:
        _bend(areas, relation, free, random)
    result = {}
    for name, (width, height) in sizes.items():
        width = min(width * sqrt(areas[name] / (width * height)), brief.canvas.box.width)
        box = Box(0, 0, max(round(width), 1), max(round(areas[name] / width), 1))
        result[name] = sizing[name] if box == sizing[name].box else Element(sizing[name].kind, box, name)
    return result


def _nudged(slot: Slot, draft: Box, brief: Brief, random: Random) -> tuple[float, float]:
    """An underlay grows to hold its text. Other elements mostly shrink, so that they stop overlapping."""
    growth = random.random() ** 2 * DRIFT * (1 if slot.kind == "underlay" else random.choice((-1, -1, 1)))
    width, height = (
        min(max(length + growth * side, length / 2), side)
        for length, side in zip((draft.width, draft.height), brief.canvas.size, strict=True)
    )
    return width, height


def _bend(areas: dict[str, float], relation: Relation, free: set[str], random: Random) -> None:
    """Changes the free ones of two areas, so that a relation between them holds."""
    subject, name, other = relation
    ratio, wanted = areas[subject] / areas[other], {"smaller": 1 / _CLEARLY, "larger": _CLEARLY}.get(name, 1)
    if (name == "smaller" and ratio <= wanted) or (name == "larger" and ratio > wanted):
        return
    subjects_part = random.random() if {subject, other} <= free else float(subject in free)
    areas[subject] *= (wanted / ratio) ** subjects_part
    if other in free:
        areas[other] *= (ratio / wanted) ** (1 - subjects_part)


def _given_size(slot: Slot) -> tuple[float, float] | None:
    box = slot.box or slot.near
    return (box.width, box.height) if box else slot.size
