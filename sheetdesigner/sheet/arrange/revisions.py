"""The small changes by which the search goes from one layout to the next."""

from __future__ import annotations

from collections.abc import Collection
from random import Random

from ...core.geometry import Axis
from .scene import Scene
from .tree import Group, Node, Recipe, group, nodes, replaced

_REGRID = 0.08  # the chance that a change only switches the grid on or off
_HEEDED = 0.75  # the chance of choosing as the advice says, where an even choice would do otherwise
_AFTER = 0.6  # the chance that a piece goes after its new neighbour, and not before it


class Reviser:
    """Each change takes a tree of two pieces or more."""

    def __init__(self, scene: Scene, random: Random) -> None:
        self._random, self._movable = random, scene.movable
        self._readers = [(a, b) for a, b in scene.related if a in scene.movable and b in scene.movable]
        self._stack_chance = 0.5

    def revised(self, recipe: Recipe, advice: Collection[str]) -> Recipe:
        """`advice` names the criteria on which the recipe's layout is low."""
        assert recipe.tree is not None
        if self._random.random() < _REGRID:
            return recipe._replace(is_grid=not recipe.is_grid)
        changes = [self._reorder, self._pair_up, self._swap, self._move]
        if self._readers:
            changes += [self._bring_home] * (3 if "nearness" in advice else 1)
        self._stack_chance = _HEEDED if "width" in advice else 0.5
        return recipe._replace(tree=self._random.choice(changes)(recipe.tree))

    def _reorder(self, tree: Node) -> Node | None:
        """Gives one child of a stack or a shelf another place in it."""
        old = self._random.choice(_groups(tree))
        children = list(old.children)
        child = children.pop(self._random.randrange(len(children)))
        children.insert(self._random.randint(0, len(children)), child)
        return replaced(tree, {old: group(old.axis, children)})

    def _pair_up(self, tree: Node) -> Node | None:
        """Puts two neighbours in a stack side by side, or two on a shelf one under the other."""
        old = self._random.choice(_groups(tree))
        at = self._random.randrange(len(old.children) - 1)
        pair = group(old.axis.other, old.children[at : at + 2])
        return replaced(tree, {old: group(old.axis, [*old.children[:at], pair, *old.children[at + 2 :]])})

    def _swap(self, tree: Node) -> Node | None:
        a, b = self._random.sample(self._movable, 2)
        return replaced(tree, {a: b, b: a})

    def _move(self, tree: Node) -> Node | None:
        """Takes a piece or a group out, and puts it next to another."""
        return self._moved(tree, self._random.choice(nodes(tree)[1:]))

    def _bring_home(self, tree: Node) -> Node | None:
        """Puts a chart or a summary next to the table that it reads."""
        source, reader = self._random.choice(self._readers)
        return self._moved(tree, reader, source)

    def _moved(self, tree: Node, node: Node, neighbour: Node | None = None) -> Node | None:
        rest = replaced(tree, {node: None})
        assert rest is not None
        neighbour = self._random.choice(nodes(rest)) if neighbour is None else neighbour
        axis = Axis.Y if self._random.random() < self._stack_chance else Axis.X
        pair = (neighbour, node) if self._random.random() < _AFTER else (node, neighbour)
        return replaced(rest, {neighbour: group(axis, pair)})


def _groups(tree: Node) -> list[Group]:
    return [node for node in nodes(tree) if isinstance(node, Group)]
