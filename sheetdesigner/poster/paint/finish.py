"""Turns placed boxes into a finished design: it sets the text, and adds colours and underlays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from ...core.colours import WHITE, difference, readable_text
from ...core.geometry import Box, bounds
from ..boxes import contains, rounded
from ..layout.brief import Brief, held_by, on_heads
from ..layout.elements import TREATMENTS, Design, Element, Treatment, boxes, content, groups, of_kind, tone_of
from ..picture.scene import Scene
from ..text.roles import HIERARCHY, MIN_SIZE
from .painter import Painter

_CARD_COST = 0.4  # A card hides part of the photo, so calm space or a fade is better where there is one.
_UNDER_CARD, _UNDER_FADE = 0.5, 1.2  # what each costs if all of the subject is under it
# A fade's costs are for each unit of its opacity. One from a side looks less natural than the others.
_FADE_COST = (0.2, 0.06)
# A dark fade on a pale ground looks like smoke, and a pale one on a dark ground, worse, like fog.
_SMOKE_COST, _FOG_COST = 0.9, 5.0
_WASHED_OUT = 0.8  # the cost of a pale fade over detail, which makes the photo look bleached


def finish(
    scene: Scene, brief: Brief, draft: Sequence[Element], treatment: Treatment | None = None
) -> Design:
    """With a treatment, all elements are painted as one block. The layout is in painting order."""
    elements, painter = _typeset(brief, draft), Painter(scene, brief, treatment)
    reach = inf if treatment else 2 * scene.canvas.padding
    underlays = [
        each
        for each in of_kind(draft, "underlay")
        if each.id or treatment == "card" or _is_needed(each, elements, painter)
    ]
    for block in groups(elements, reach) if brief.may_add_underlays else ():
        bare = [each for each in block if not any(contains(under.box, each.box) for under in underlays)]
        if painter.readable_colours(bare) is None:
            underlays += _cheapest_underlay(scene, painter, bare, [*elements, *underlays], bool(treatment))
    painted = []
    for underlay in underlays:
        held = [each for each in elements if contains(underlay.box, each.box)]
        painted += painter.on_underlay(underlay, held)
        elements = [each for each in elements if each not in held]
    for block in groups(elements, reach):
        painted += painter.bare(block)
    order = {slot.id: index for index, slot in enumerate(brief.slots)}
    layout = tuple(sorted(painted, key=lambda each: (each.kind != "underlay", order.get(each.id, 0))))
    return Design(scene, layout, treatment or ("panel" if scene.panel else tone_of(layout)))


def at_full_size(design: Design, brief: Brief) -> Design:
    """Paints a design again on the poster's own pixels, so that its contrast holds for every one of them."""
    draft = [replace(each, outline=None) for each in design.layout if not each.fade]
    is_one_block = brief.leaves_places_open and not any(each.outline for each in design.layout)
    is_as_composed = is_one_block and design.treatment in TREATMENTS[design.look]
    return finish(design.scene.exact, brief, draft, design.treatment if is_as_composed else None)


def underlay_cost(scene: Scene, underlay: Element) -> float:
    """A thin fade hardly shows, but a card hides what is under it."""
    box = underlay.box
    hidden = float(scene.subject.over(box))
    if not underlay.fade:
        return _UNDER_CARD * hidden + (0 if underlay.id else _CARD_COST)
    apart = difference(underlay.colour, scene.mean_colour(box)) ** 2
    haze = _SMOKE_COST * apart
    if readable_text(underlay.colour) != WHITE:
        haze = _FOG_COST * apart + _WASHED_OUT * scene.detail.over(box) / max(scene.area.over(box), 1e-9)
    return float(underlay.opacity * (_FADE_COST[underlay.fade.axis] + haze + _UNDER_FADE * hidden))


def _is_needed(underlay: Element, elements: Sequence[Element], painter: Painter) -> bool:
    """A model's underlay is dropped if all that it holds can be read without it. An empty one is a fault."""
    held = held_by(underlay.box, elements)
    return not held or painter.readable_colours(held) is None


def _cheapest_underlay(
    scene: Scene, painter: Painter, block: Sequence[Element], everything: Sequence[Element], wants_fade: bool
) -> list[Element]:
    """Returns the best underlay for a block that touches no other element and no head, if there is one."""
    band = bounds(boxes(block))._replace(left=0, right=scene.canvas.box.right)
    with_level_neighbours = [each for each in content(everything) if each.box.overlaps(band)]
    options = [
        option
        for held in ([block] if len(with_level_neighbours) == len(block) else [block, with_level_neighbours])
        for option in painter.underlays_for(held)
        if not any(option.box.overlaps(other.box) for other in everything if other not in held)
        and not on_heads(scene, [option])
    ]
    return sorted(options, key=lambda option: (wants_fade and not option.fade, underlay_cost(scene, option)))[
        :1
    ]


def _typeset(brief: Brief, draft: Sequence[Element]) -> list[Element]:
    """Fits each text that came as a bare box. A box that is ours to choose shrinks to its text."""
    given, elements, largest = {each.id: each for each in content(draft)}, [], inf
    for slot in brief.slots:
        if not (element := given.get(slot.id)):
            continue
        if slot.text and not element.setting:
            box, setting = element.box, slot.text.fitted(element.box.width, element.box.height, largest)
            element = replace(element, setting=setting, align=_alignment(box, draft, brief.canvas.box))
            if setting and not (slot.size or slot.is_placed or brief.relations):
                left = box.left + (box.width - setting.width) * element.align
                top = box.top + (box.height - setting.height) / 2
                element = replace(
                    element, box=rounded(Box.sized(left // 1, top // 1, setting.width, setting.height))
                )
        if element.setting and element.role == "headline":
            largest = max(HIERARCHY * element.setting.size, MIN_SIZE)
        elements.append(element)
    return elements


def _alignment(box: Box, draft: Sequence[Element], canvas: Box) -> float:
    """Returns the edge that a box shares with the other texts, or else its side of the canvas."""
    others = [other for other in boxes(of_kind(draft, "text")) if other != box]

    def misfit(align: float) -> tuple[float, float]:
        line = box.left + align * box.width
        apart = min((abs(line - other.left - align * other.width) for other in others), default=0)
        return min(round(apart), 0.02 * canvas.width), abs(line - align * canvas.width)

    return min((0.5, 0, 1), key=misfit)
