"""Turns a layout's fixed boxes into rows and stacks, so that a browser can set edited words in their place.

Untouched, every element lies where the picture has it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ...core.geometry import Axis, Box, bounds
from ..boxes import contains
from ..layout.elements import Element, Layout, boxes, content, groups, of_kind
from ..picture.scene import Scene
from ..text.roles import LINE_ROLES

_SLACK = 1.02  # A browser's lines may be a hair longer than Pillow's, and must not wrap for that.
_MOST_GROWTH = 0.5  # of a block's height; past that, its type shrinks


class Node(NamedTuple):
    """Holds an element, or else a row or a stack of nodes, with the CSS that places it in its parent."""

    box: Box  # as CSS measures it
    element: Element | None = None
    children: Sequence[Node] = ()
    is_row: bool = False
    style: str = ""

    @property
    def wraps(self) -> bool:
        """Says whether it takes the width that is left to it. A price, a button and a logo take their own."""
        if self.element:
            return self.element.role in (*LINE_ROLES, "small-print")
        return any(child.wraps for child in self.children)

    @property
    def align(self) -> float:
        return self.element.align if self.element else self.children[0].align


class Block(NamedTuple):
    """Holds elements that are read together. What is behind them grows with them."""

    root: Node
    backing: Element | None
    upwards: float  # the share of its growth that goes up
    tallest: float


def blocks_of(scene: Scene, layout: Layout) -> Iterator[Block]:
    found = list(_grouped(scene, layout))
    outlines = [each.box if each and not each.fade else bounds(boxes(held)) for each, held in found]
    for (backing, held), outline in zip(found, outlines, strict=True):
        is_card = backing in layout and backing is not None and not backing.fade
        limit = bounds(boxes(held)) if is_card else scene.safe
        root = _stack([_node([_leaf(each, limit) for each in held], scene.canvas.padding)])
        room = scene.canvas.safe
        own = outline if is_card else root.box
        above, below = own.top - room.top, room.bottom - own.bottom
        for other in (*scene.kept_clear, *outlines):
            if other != outline and other.left < outline.right and outline.left < other.right:
                if other.centre(Axis.Y) < outline.centre(Axis.Y):
                    above = min(above, (outline.top - other.bottom) / 2)
                else:
                    below = min(below, (other.top - outline.bottom) / 2)
        above, below = max(above, 0), max(below, 0)
        growth = min(above + below, _MOST_GROWTH * root.box.height)
        yield Block(root, backing, above / (above + below or 1), root.box.height + growth)


def _grouped(scene: Scene, layout: Layout) -> Iterator[tuple[Element | None, list[Element]]]:
    """Yields each underlay, panel or neither, with the elements that stand on it."""
    rest, underlays = content(layout), of_kind(layout, "underlay")
    if scene.panel and not underlays:
        yield Element("underlay", scene.panel.box, colour=scene.panel.colour), rest
        return
    for underlay in underlays:
        yield underlay, [each for each in rest if contains(underlay.box, each.box)]
        rest = [each for each in rest if not contains(underlay.box, each.box)]
    is_lockup = any(each.measure for each in rest)
    yield from ((None, group) for group in groups(rest, inf if is_lockup else 3 * scene.canvas.padding))


def _leaf(element: Element, limit: Box) -> Node:
    """Makes an element's node. A text's box is placed so that its baselines match the picture's."""
    node, setting = Node(element.box, element), element.setting
    if not setting or element.fill:
        return node
    text = setting.text
    # A browser centres the font's rounded extents in the line, on a whole pixel.
    above, below = (round(each * setting.size) for each in text.face.extents)
    baseline = above + (text.leading * setting.size - above - below) // 2
    top = round(element.drawn_boxes[0].top + text.ascent * setting.size) - baseline

    def spanning(width: float) -> Box:
        height = len(setting.lines) * text.leading * setting.size
        return Box.sized(element.anchor - element.align * width, top, width, height)

    if not node.wraps:
        return node._replace(box=spanning(setting.width))
    widest = spanning(max(element.measure, element.box.width))
    widest = widest._replace(left=max(widest.left, limit.left), right=min(widest.right, limit.right))
    return node._replace(box=bounds([widest, spanning(setting.width * _SLACK + 1)]))


def _node(leaves: Sequence[Node], least_gap: float) -> Node:
    """Cuts along the gaps that run from top to bottom, or else along those that run from side to side."""
    if len(leaves) == 1:
        return leaves[0]
    if len(columns := _cut(leaves, Axis.X)) > 1:
        return _row([_node(each, least_gap) for each in columns], least_gap)
    if len(shelves := _cut(leaves, Axis.Y)) > 1:
        return _stack([_node(each, least_gap) for each in shelves])
    return _stack(sorted(leaves, key=lambda each: each.box.top))


def _cut(leaves: Sequence[Node], axis: Axis) -> list[list[Node]]:
    def extent(leaf: Node) -> Box:
        """The lines' boxes of close texts may overlap in CSS, where the elements' own do not."""
        return leaf.element.box if leaf.element and axis is Axis.Y else leaf.box

    parts: list[list[Node]] = []
    end = -inf
    for leaf in sorted(leaves, key=lambda each: extent(each).start(axis)):
        if extent(leaf).start(axis) >= end:
            parts.append([])
        parts[-1].append(leaf)
        end = max(end, extent(leaf).end(axis))
    return parts


def _stack(children: Sequence[Node]) -> Node:
    whole, placed = bounds(child.box for child in children), []
    bottom = whole.top
    for child in children:
        left, right = child.box.left - whole.left, whole.right - child.box.right
        # What has its own width keeps to the side, or the middle, that it is nearest to.
        misfits = {0: left, 0.5: abs(left - right) / 2, 1: right}
        align = min((child.align, *misfits), key=lambda each: misfits[each] // 2)
        side = {0: "start", 0.5: "center", 1: "end"}[align]
        if child.wraps or (child.is_row and max(left, right) < 2 + (_SLACK - 1) * whole.width):
            side = "stretch"
        else:
            left, right = {0: (left, 0), 0.5: (max(left - right, 0), max(right - left, 0)), 1: (0, right)}[
                align
            ]
        margin = f"{px(child.box.top - bottom)} {px(right)} 0 {px(left)}"
        placed.append(child._replace(style=f"{child.style}align-self: {side}; margin: {margin};"))
        bottom = child.box.bottom
    return Node(whole, children=placed)


def _row(children: Sequence[Node], least_gap: float) -> Node:
    """A row with no text to wrap keeps its widest gap open, and breaks where it runs out of room."""
    whole = bounds(child.box for child in children)
    gaps = [after.box.left - before.box.right for before, after in pairwise(children)]
    has_text, least = any(child.wraps for child in children), min(least_gap, *gaps)
    placed = []
    for child, gap in zip(children, [*gaps, least], strict=True):
        spring = not has_text and gap == max(gaps) > 2 * least_gap
        flex = f"{child.box.width:.0f} 1 0" if child.wraps else "none"
        margin = f"{px(child.box.top - whole.top)} {'auto' if spring else px(gap - least)} 0 0"
        placed.append(child._replace(style=f"{child.style}flex: {flex}; margin: {margin};"))
    style = f"gap: {px(least)}; " + ("" if has_text else f"flex-wrap: wrap; min-width: {px(whole.width)}; ")
    return Node(whole, children=placed, is_row=True, style=style)


def px(length: float) -> str:
    return f"{round(length, 2):g}px"
