"""Sizes for the elements, before they have places."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil, floor, sqrt
from random import Random
from typing import NamedTuple

from ..core.geometry import Box
from .brief import DRIFT, SIZE_RELATIONS, Brief, Slot
from .finish import HIERARCHY
from .layout import Element
from .ranking import FULL_PRESENCE, PRESENCE, legible_size
from .scene import Scene
from .typeset import MIN_SIZE

Sizing = dict[str, Element]  # by id, each at the origin; an underlay is absent if it may wrap anything

_MEASURES = (1, 0.85, 0.7, 0.6, 0.5, 0.42, 0.35, 0.28)  # line widths, as shares of the room
_COVERAGES = (0.09, PRESENCE, 0.2, 0.28, 0.38)  # of the stage


class Scale(NamedTuple):
    headline: float  # the font size
    width: float  # of the headline's lines
    details_width: float | None  # None: the details share one line, at one size
    details: float = 1  # scales the details


def sized(scene: Scene, brief: Brief, scale: Scale) -> Sizing | None:
    """Everything follows from the headline's size. None if a word is wider than its line."""
    sizing: Sizing = {}
    headline, width, details_width, details = scale
    for rank, slot in enumerate(brief.slots):
        if given := _given_size(slot):
            sizing[slot.id] = Element(slot.kind, Box(0, 0, *given), slot.id)
            if rank == 0 and slot.text and (setting := slot.text.fitted(*given)):
                headline = min(headline, setting.size)
        elif slot.text:
            size, room = headline, width
            if rank:
                share, cap = (0.46, 0.06) if rank == 1 and details_width else (0.39, 0.048)
                size = max(details * min(share * headline, cap * scene.unit), legible_size(scene))
                size, room = max(min(size, HIERARCHY * headline), MIN_SIZE), details_width or scene.safe.width
                if not details_width:
                    size = min(size, max(_row_size(scene, brief), legible_size(scene)))
            if not (setting := slot.text.wrapped(floor(4 * size) / 4, room)):
                return None
            sizing[slot.id] = Element("text", Box(0, 0, setting.width, setting.height), slot.id, setting)
        elif slot.kind == "logo" and brief.logo:
            across, down = brief.logo.picture.size
            room = min(0.6 * scene.safe.width / across, 0.6 * scene.safe.height / down)
            zoom = min(max(0.115 * scene.unit, 36) / sqrt(across * down), room)
            sizing[slot.id] = Element("logo", Box(0, 0, ceil(across * zoom), ceil(down * zoom)), slot.id)
        elif slot.kind == "embellishment":
            rule = Box(0, 0, ceil(0.14 * scene.unit), ceil(0.009 * scene.unit))
            sizing[slot.id] = Element("embellishment", rule, slot.id)
    return sizing


def scales(scene: Scene, brief: Brief) -> Iterator[Scale]:
    """For each line width, the headline sizes at which the text first covers each share of the canvas."""
    smallest = max(MIN_SIZE * 1.25, 0.02 * scene.unit)
    for share in _MEASURES:
        width = share * scene.safe.width
        for details_width in dict.fromkeys((width, 0.5 * scene.safe.width, None)):
            yield from _growing(scene, brief, Scale(smallest, width, details_width), _COVERAGES)
            # Larger details may spare the headline a second line; smaller ones let a short headline grow.
            for details in (1.22, 0.78) if share > 0.8 else (0.78,):
                yield from _growing(scene, brief, Scale(smallest, width, details_width, details), [PRESENCE])


def _growing(scene: Scene, brief: Brief, scale: Scale, coverages: Sequence[float]) -> Iterator[Scale]:
    areas = (each * scene.framing.stage.area for each in coverages)
    wanted, reached = [area for area in areas if area <= FULL_PRESENCE * scene.canvas.area], []
    while wanted and scale.headline < scene.safe.height and (sizing := sized(scene, brief, scale)):
        texts = [each.box for each in sizing.values() if each.kind == "text"]
        if max(box.height for box in texts) > scene.canvas.height:
            break
        covered = sum(box.area for box in texts)
        if covered >= wanted[0]:
            wanted = [each for each in wanted if covered < each]
            yield scale
        reached, scale = [scale], scale._replace(headline=scale.headline * 1.025)
    yield from reached if wanted else ()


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


def _row_size(scene: Scene, brief: Brief) -> float:
    """The size at which the details fill one line."""
    ems = [slot.text.length for slot in brief.slots[1:] if slot.text]
    return (scene.safe.width - 2.2 * scene.margin * (len(ems) - 1)) / sum(ems)


def _given_size(slot: Slot) -> tuple[float, float] | None:
    box = slot.box or slot.near
    return (box.width, box.height) if box else slot.size
