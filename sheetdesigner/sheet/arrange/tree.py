"""Layouts as nested stacks and shelves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ...core.geometry import Axis


class Group(NamedTuple):
    axis: Axis  # X: a shelf; Y: a stack
    children: tuple[Node, ...]


Node: TypeAlias = "int | Group"  # a number is a piece


class Recipe(NamedTuple):
    tree: Node | None
    column: int = 1  # where it starts
    indent: int = 0  # from the title, for a table whose whole columns are read


def group(axis: Axis, children: Sequence[Node | None]) -> Node | None:
    """Flattens, so that one layout has one tree."""
    flat: list[Node] = []
    for child in children:
        if child is not None:
            flat += child.children if isinstance(child, Group) and child.axis is axis else [child]
    return Group(axis, tuple(flat)) if len(flat) > 1 else flat[0] if flat else None


def nodes(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Group):
        for child in node.children:
            yield from nodes(child)
