"""Puts an underlay whose size is free around the elements that most need one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...core.geometry import Box, bounds
from ..boxes import clipped, contains
from ..paint.painter import Painter
from ..picture.scene import Scene
from .brief import Brief, held_by, on_heads
from .elements import Element, boxes, content, of_kind


def wrap(scene: Scene, brief: Brief, name: str, placed: Sequence[Element]) -> Element | None:
    painter, solid = Painter(scene, brief), content(placed)
    needy = [each for each in solid if painter.readable_colours([each]) is None]
    # The underlays still to come need something to hold.
    spare = sum(slot.kind == "underlay" for slot in brief.slots) - len(of_kind(placed, "underlay")) - 1
    bare = [
        each
        for each in of_kind(solid, "text", "logo")
        if not any(each.box.overlaps(under.box) for under in of_kind(placed, "underlay"))
    ]

    def cost(option: tuple[Box, float]) -> float:
        box, untidiness = option
        helped = sum(contains(box, each.box) for each in needy)
        return float(untidiness - 0.1 * helped + scene.saliency.over(box) + 0.1 * scene.area.over(box))

    for box, _ in sorted(_wrappings(scene, boxes(solid)), key=cost):
        underlay = Element("underlay", box, name)
        holds_its_share = 0 < len(held_by(box, bare)) <= len(bare) - spare
        if (
            holds_its_share
            and not on_heads(scene, [underlay])
            and not any(brief.clashes([*placed, underlay]))
        ):
            return underlay
    return None


def _wrappings(scene: Scene, solid: Sequence[Box]) -> Iterator[tuple[Box, float]]:
    """Yields cards and bands around up to three elements, each with a cost for how untidy it looks."""
    for block in dict.fromkeys(bounds(some) for count in (1, 2, 3) for some in combinations(solid, count)):
        for padding, untidiness in ((scene.canvas.padding, 0), (scene.canvas.padding // 3, 0.12), (0, 0.3)):
            card = clipped(block.grown(padding), scene.text_area)
            yield card, untidiness
            band = card._replace(left=scene.text_area.left, right=scene.text_area.right)
            for box in (
                band,
                band._replace(top=scene.text_area.top),
                band._replace(bottom=scene.text_area.bottom),
            ):
                yield box, untidiness + 0.02
        yield clipped(block.grown(3 * scene.canvas.padding), scene.text_area), 0.2
