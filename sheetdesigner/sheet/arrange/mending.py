"""Reorders a tree so that it is likely to keep the rules, which spares the work of laying out the rest."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ...core.geometry import Axis
from ...xlsx.address import LAST_COLUMN, LAST_ROW
from .reading_order import leading_pairs
from .scene import Scene
from .tree import Group, Node, shelf, stack


class _Branch(NamedTuple):
    node: Node | None
    pieces: set[int]  # all that are in it


class Mender:
    def __init__(self, scene: Scene) -> None:
        self._branch = cache(self._mend)
        self._tables_led_by: dict[int, set[int]] = {}
        for leader, table in leading_pairs(scene):
            self._tables_led_by.setdefault(leader, set()).add(table)
        self._closing = {n for n, piece in enumerate(scene.pieces) if piece.floats} | set(scene.notes)
        self._grow_down: set[int] = set()
        self._bar_drawings: set[int] = set()
        self._grow_across: set[int] = set()
        for number, piece in enumerate(scene.pieces):
            claims = [(area, True) for area in piece.unit.claims if area.bottom == LAST_ROW]
            for area, bars_drawings in [*claims, *((r.area, r.bars_drawings) for r in piece.rooms_below)]:
                self._grow_down.add(number)
                if bars_drawings:
                    self._bar_drawings.add(number)
                if area.right == LAST_COLUMN:
                    self._grow_across.add(number)

    def mended(self, tree: Node | None) -> Node | None:
        return None if tree is None else self._branch(tree).node

    def _mend(self, node: Node) -> _Branch:
        if not isinstance(node, Group):
            return _Branch(node, {node})
        children = [self._branch(child) for child in node.children]
        pieces = {number for child in children for number in child.pieces}
        return _Branch(
            self._shelf(children) if node.axis is Axis.X else self._stack(children, pieces), pieces
        )

    def _shelf(self, children: list[_Branch]) -> Node | None:
        """What may grow to the right goes last."""
        in_order = sorted(children, key=lambda child: bool(child.pieces & self._grow_across))
        return shelf(*(child.node for child in in_order))

    def _stack(self, children: list[_Branch], pieces: set[int]) -> Node | None:
        """What may grow down goes last, side by side. Only drawings and notes may stay under a short list."""
        children, closing = self._leaders_first(children), []
        while children and children[-1].pieces <= self._closing and not pieces & self._bar_drawings:
            closing.append(children.pop().node)
        growing = [child for child in children if child.pieces & self._grow_down]
        others = [child.node for child in children if not child.pieces & self._grow_down]
        return stack(*others, self._shelf(growing), *reversed(closing))

    def _leaders_first(self, children: list[_Branch]) -> list[_Branch]:
        """Inputs and key figures go up to just before the first table that they lead."""
        in_order: list[_Branch] = []
        for child in children:
            place = len(in_order)
            if child.pieces <= self._tables_led_by.keys():
                tables = {table for leader in child.pieces for table in self._tables_led_by[leader]}
                place = next((n for n, earlier in enumerate(in_order) if earlier.pieces & tables), place)
            in_order.insert(place, child)
        return in_order
