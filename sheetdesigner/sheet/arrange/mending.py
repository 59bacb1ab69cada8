"""Reorders a tree so that it is likely to keep the rules, which spares the work of laying out the rest."""

from __future__ import annotations

from functools import cache
from typing import cast

from ...core.geometry import Axis
from ...xlsx.address import LAST_COLUMN, LAST_ROW
from .scene import Scene
from .tree import Group, Node, shelf, stack


class Mender:
    def __init__(self, scene: Scene) -> None:
        self._mended = cache(self._mend)
        self._leaders = set(scene.leaders)
        self._drawings = {n for n, piece in enumerate(scene.pieces) if piece.floats}
        self._grow_down: set[int] = set()
        self._bar_drawings: set[int] = set()
        self._grow_across: set[int] = set()
        for number, piece in enumerate(scene.pieces):
            claims = [(area, True) for area in piece.unit.claims]
            for area, bars_drawings in [*claims, *((r.area, r.bars_drawings) for r in piece.rooms_below)]:
                if area.bottom == LAST_ROW:
                    self._grow_down.add(number)
                    self._bar_drawings.update([number] * bars_drawings)
                if area.right == LAST_COLUMN and area.bottom == LAST_ROW:
                    self._grow_across.add(number)

    def mended(self, tree: Node) -> Node:
        return self._mended(tree)[0]

    def _mend(self, node: Node) -> tuple[Node, set[int]]:
        """Returns the node in better order, and the pieces in it."""
        if not isinstance(node, Group):
            return node, {node}
        children = [self._mended(child) for child in node.children]
        pieces = {number for _, own in children for number in own}
        mended = self._shelf(children) if node.axis is Axis.X else self._stack(children, pieces)
        return cast(Node, mended), pieces

    def _shelf(self, children: list[tuple[Node, set[int]]]) -> Node | None:
        """What may grow to the right goes last."""
        return shelf(
            *(child for child, own in sorted(children, key=lambda c: bool(c[1] & self._grow_across)))
        )

    def _stack(self, children: list[tuple[Node, set[int]]], pieces: set[int]) -> Node | None:
        """Inputs and key figures go first. What may grow down goes last, side by side."""
        children.sort(key=lambda child: not child[1] <= self._leaders)
        closing: list[Node] = []  # drawings may stay under a short list
        while children and children[-1][1] <= self._drawings and not pieces & self._bar_drawings:
            closing.insert(0, children.pop()[0])
        growing = [child for child in children if child[1] & self._grow_down]
        others = [child for child, own in children if not own & self._grow_down]
        return stack(*others, self._shelf(growing), *closing)
