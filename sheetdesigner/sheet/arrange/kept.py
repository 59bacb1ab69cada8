"""Turns a layout into an `Arrangement` for a later run to keep, and back."""

from __future__ import annotations

from ...core.geometry import Axis
from ..arrangement import Arrangement, Nest
from .realise import realise
from .scene import Scene
from .shapes import Shapes
from .starts import cut
from .tracks import Layout
from .tree import Group, Node, Recipe, group, stack


def arrangement_of(scene: Scene, layout: Layout) -> Arrangement:
    """A model's layout has no recipe, so it is read as stacks and shelves."""
    recipe, components = layout.recipe, scene.structure.components
    if not isinstance(recipe, Recipe):
        recipe = Recipe(cut({n: layout.box(scene, n) for n in scene.movable}, Axis.Y))

    def nested(node: Node) -> int | Nest:
        if isinstance(node, Group):
            return tuple(map(nested, node.children))
        return max(scene.pieces[node].unit.components, key=lambda n: components[n].area.size)

    tree = stack(scene.title, recipe.tree)
    rows = tree.children if isinstance(tree, Group) and tree.axis is Axis.Y else (tree,)
    return Arrangement(tuple(nested(row) for row in rows if row is not None), *recipe[1:])


def laid_out_as(scene: Scene, arrangement: Arrangement) -> Layout:
    """Pieces that the arrangement does not name go last. The result may be unsafe."""
    waiting = dict.fromkeys(scene.movable)

    def tree_of(nest: int | Nest, axis: Axis) -> Node | None:
        if not isinstance(nest, int):
            return group(axis, [tree_of(each, axis.other) for each in nest])
        if (piece := scene.piece_of.get(nest, -1)) not in waiting:
            return None
        del waiting[piece]
        return piece

    named = tree_of(arrangement.rows, Axis.Y)
    return realise(
        scene, Shapes(scene, arrangement.is_grid), Recipe(stack(named, *waiting), *arrangement[1:])
    )
