"""Layouts as nested stacks and shelves."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ...core.geometry import Axis


class Group(NamedTuple):
    axis: Axis  # along X it is a shelf, and along Y a stack
    children: tuple[Node, ...]


Node: TypeAlias = "int | Group"  # a number is a piece


class Recipe(NamedTuple):
    tree: Node | None  # None if only the title can move
    column: int = 1  # where the layout starts
    indent: int = 0  # the columns between that and the tree, for a table whose whole columns are read
    is_grid: bool = False  # the shelves of a stack are divided at the same columns


def group(axis: Axis, children: Sequence[Node | None]) -> Node | None:
    """Makes a group with no group of the same axis in it, so that one layout has one tree."""
    flat: list[Node] = []
    for child in children:
        if child is not None:
            flat += child.children if isinstance(child, Group) and child.axis is axis else [child]
    return Group(axis, tuple(flat)) if len(flat) > 1 else flat[0] if flat else None


def stack(*children: Node | None) -> Node | None:
    return group(Axis.Y, children)


def shelf(*children: Node | None) -> Node | None:
    return group(Axis.X, children)


def nodes(tree: Node) -> list[Node]:
    """Lists the tree itself, and then every node in it."""
    found = [tree]
    for node in found:
        if isinstance(node, Group):
            found += node.children
    return found


def has_stacked_shelves(tree: Node | None) -> bool:
    """Only such a tree looks different as a grid."""
    if tree is None:
        return False
    stacks = (each for each in nodes(tree) if isinstance(each, Group) and each.axis is Axis.Y)
    return any(sum(isinstance(child, Group) for child in each.children) > 1 for each in stacks)


def replaced(tree: Node, changes: Mapping[Node, Node | None]) -> Node | None:
    """Returns the tree with these nodes exchanged for others, or taken out."""
    if tree in changes:
        return changes[tree]
    if isinstance(tree, Group):
        children = tuple([replaced(child, changes) for child in tree.children])
        return tree if children == tree.children else group(tree.axis, children)
    return tree
