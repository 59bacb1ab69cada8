"""Sizes for the elements, before they have places."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, sqrt
from random import Random

from ..core.geometry import Box
from .brief import DRIFT, SIZE_RELATIONS, Brief, Slot
from .finish import HIERARCHY
from .layout import Element
from .ranking import PRESENCE, legible_size
from .scene import Scene
from .typeset import MIN_SIZE

Sizing = dict[str, Element]  # by id, each at the origin; an underlay is absent if it may wrap anything

_MEASURES = (1, 0.85, 0.7, 0.6, 0.5, 0.42, 0.35, 0.28)  # line widths, as shares of the room
_COVERAGES = (0.04, 0.09, PRESENCE, 0.19, 0.24, 0.3)


def sized(scene: Scene, brief: Brief, headline: float, width: float, details_width: float) -> Sizing | None:
    """Everything follows from the headline's size. None if a word is wider than its line."""
    sizing: Sizing = {}
    for rank, slot in enumerate(brief.slots):
        if given := _given_size(slot):
            sizing[slot.id] = Element(slot.kind, Box(0, 0, *given), slot.id)
            if rank == 0 and slot.text and (setting := slot.text.fitted(*given)):
                headline = min(headline, setting.size)
        elif slot.text:
            size = headline
            if rank:
                size = min(headline * (0.46 if rank == 1 else 0.39), 0.06 * scene.unit / min(rank, 2) ** 0.3)
                size = max(min(max(size, legible_size(scene)), HIERARCHY * headline), MIN_SIZE)
            if not (setting := slot.text.wrapped(round(4 * size) / 4, details_width if rank else width)):
                return None
            sizing[slot.id] = Element("text", Box(0, 0, setting.width, setting.height), slot.id, setting)
        elif slot.kind == "logo" and brief.logo:
            across, down = brief.logo.picture.size
            room = min(0.6 * scene.safe.width / across, 0.6 * scene.safe.height / down)
            scale = min(max(0.115 * scene.unit, 36) / sqrt(across * down), room)
            sizing[slot.id] = Element("logo", Box(0, 0, ceil(across * scale), ceil(down * scale)), slot.id)
        elif slot.kind == "embellishment":
            rule = Box(0, 0, ceil(0.14 * scene.unit), ceil(0.009 * scene.unit))
            sizing[slot.id] = Element("embellishment", rule, slot.id)
    return sizing


def sizings(scene: Scene, brief: Brief) -> Iterator[tuple[float, float, float]]:
    """For each line width, the headline sizes at which the text first covers each share of the canvas."""
    for share in _MEASURES:
        width = share * scene.safe.width
        for details_width in dict.fromkeys((width, 0.5 * scene.safe.width)):
            wanted, size, last = list(_COVERAGES), MIN_SIZE * 1.25, None
            size = max(size, 0.02 * scene.unit)
            while wanted and size < scene.safe.height:
                if not (sizing := sized(scene, brief, size, width, details_width)):
                    break
                covered = sum(each.box.area for each in sizing.values() if each.kind == "text")
                last = size, width, details_width
                if covered >= wanted[0] * scene.canvas.area:
                    wanted = [each for each in wanted if covered < each * scene.canvas.area]
                    yield last
                size *= 1.025
            if wanted and last:
                yield last


def varied(sizing: Sizing, brief: Brief, random: Random) -> Sizing:
    """Drafts give or take a little, and free sizes bend to the relations between sizes."""
    sizes = {name: (each.box.width, each.box.height) for name, each in sizing.items()}
    for slot in brief.slots:
        if slot.near:
            growth = (
                random.random() ** 2 * DRIFT * (1 if slot.kind == "underlay" else random.choice((-1, -1, 1)))
            )
            width, height = (
                min(max(length + growth * side, length / 2), side)
                for length, side in zip(sizes[slot.id], brief.canvas[2:], strict=True)
            )
            sizes[slot.id] = width, height
    free = {slot.id for slot in brief.slots if not _given_size(slot)}
    areas = {name: width * height for name, (width, height) in sizes.items()}
    ties = [each for each in brief.relations if each.name in SIZE_RELATIONS and {*each[::2]} <= {*areas}]
    for subject, name, other in ties * 8:
        ratio, wanted = areas[subject] / areas[other], 1.2 ** (SIZE_RELATIONS.index(name) - 1)
        if name == "equal" or (ratio > wanted) == (name == "smaller"):
            share = random.random() if {subject, other} <= free else subject in free
            areas[subject] *= (wanted / ratio) ** share
            areas[other] *= (ratio / wanted) ** ((1 - share) * (other in free))
    result = {}
    for name, (width, height) in sizes.items():
        width = min(width * sqrt(areas[name] / (width * height)), brief.canvas.width)
        box = Box(0, 0, max(round(width), 1), max(round(areas[name] / width), 1))
        result[name] = sizing[name] if box == sizing[name].box else Element(sizing[name].kind, box, name)
    return result


def _given_size(slot: Slot) -> tuple[float, float] | None:
    box = slot.box or slot.near
    return (box.width, box.height) if box else slot.size
