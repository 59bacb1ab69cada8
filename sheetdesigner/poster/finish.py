"""From boxes to a finished layout: text set, colours chosen, underlays where contrast needs them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from ..core.geometry import Box, bounds
from .brief import Brief
from .layout import Element, Layout, boxes, contains, content, of_kind, whole
from .painter import Painter
from .scene import Scene
from .typeset import MIN_SIZE

HIERARCHY = 0.66  # details are at most this share of the headline's size


def finish(scene: Scene, brief: Brief, draft: Sequence[Element]) -> Layout:
    """In painting order: underlays, then the rest as the brief lists them."""
    elements = _typeset(brief, draft)
    painter = Painter(scene, brief)
    underlays = [each for each in of_kind(draft, "underlay") if each.id or painter.keeps(each, elements)]
    for group in groups(elements, 2 * scene.padding) if brief.is_open else ():
        bare = [each for each in group if not any(contains(under.box, each.box) for under in underlays)]
        if painter.tone(bare) is None:
            # An underlay may also take in whatever is level with the group.
            strip = bounds(boxes(bare))._replace(left=0, right=scene.canvas.right)
            options = [
                option
                for held in (bare, [each for each in elements if each.box.overlaps(strip)])
                for option in painter.underlays_for(held)
                if _is_clear(option.box, [each for each in elements if each not in held] + underlays)
            ]
            underlays += sorted(options, key=lambda each: _price(scene, each))[:1]
    painted = []
    for underlay in underlays:
        held = [each for each in elements if contains(underlay.box, each.box)]
        painted += painter.on_underlay(underlay, held)
        elements = [each for each in elements if each not in held]
    for group in groups(elements, 2 * scene.padding):
        painted += painter.on_picture(group)
    order = {slot.id: index for index, slot in enumerate(brief.slots)}
    return tuple(sorted(painted, key=lambda each: (each.kind != "underlay", order.get(each.id, 0))))


def backing_cost(scene: Scene, underlay: Element) -> float:
    """A thin fade hardly shows; a card hides what is under it."""
    hidden = underlay.opacity * scene.subject.over(underlay.box)
    return float(0.3 * hidden + 0.04 * underlay.opacity if underlay.fade else 0.5 * hidden + 0.07)


def groups(elements: Sequence[Element], reach: float) -> list[list[Element]]:
    """Elements that are read as one block: those that lie close, and texts that are level."""

    def joined(a: Element, b: Element) -> bool:
        level = a.kind == b.kind == "text" and a.box.top < b.box.bottom and b.box.top < a.box.bottom
        return level or a.box.gap(b.box) <= reach

    found: list[list[Element]] = []
    for element in elements:
        near = [group for group in found if any(joined(element, each) for each in group)]
        found = [group for group in found if group not in near]
        found.append([*(each for group in near for each in group), element])
    return found


def _price(scene: Scene, underlay: Element) -> float:
    occlusion = scene.saliency.over(underlay.box) / max(scene.area.over(underlay.box), 0.25)
    return backing_cost(scene, underlay) + 2 * float(occlusion)


def _is_clear(box: Box, others: Sequence[Element]) -> bool:
    return not any(box.overlaps(other.box) for other in others)


def _typeset(brief: Brief, draft: Sequence[Element]) -> list[Element]:
    """Fit each text that came as a bare box. A box that is ours to choose shrinks to its text."""
    given, elements, largest = {each.id: each for each in content(draft)}, [], inf
    for slot in brief.slots:
        if not (element := given.get(slot.id)):
            continue
        if slot.text and not element.setting:
            box, setting = element.box, slot.text.fitted(element.box.width, element.box.height, largest)
            element = replace(element, setting=setting, align=_alignment(box, draft, brief.canvas))
            if setting and not (slot.box or slot.size or slot.near or brief.relations):
                left, top, *_ = bounds(element.inked)
                element = replace(
                    element, box=whole(Box.sized(int(left), int(top), setting.width, setting.height))
                )
        if element.setting and element.setting.text.headline:
            largest = max(HIERARCHY * element.setting.size, MIN_SIZE)
        elements.append(element)
    return elements


def _alignment(box: Box, draft: Sequence[Element], canvas: Box) -> float:
    """The edge that a box shares with the other texts, or else the side of the canvas that it is on."""
    others = [other for other in boxes(of_kind(draft, "text")) if other != box]

    def misfit(align: float) -> float:
        line = box.left + align * box.width
        apart = min((abs(line - other.left - align * other.width) for other in others), default=0)
        return 20 * min(apart, 0.02 * canvas.width) + abs(line - align * canvas.width)

    return min((0.5, 0, 1), key=misfit)
