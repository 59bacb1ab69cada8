"""Proposes new layouts: it ranks some starting points, then improves the best, one small change at a time.

Nothing is left to chance, so a sheet that has hardly changed gets the same layout.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count, product, starmap
from typing import cast

from ...core.geometry import Axis
from ...core.loop import Feedback, run_loop
from ...core.ranker import Ranked, Ranker
from ...xlsx.address import bounding_range
from .mending import Mender
from .realise import realise
from .scene import Scene
from .shapes import Shapes
from .starts import starts
from .tracks import Layout
from .tree import Group, Node, Recipe, group, has_stacked_shelves, nodes, replaced

NAME = "search"

_HEATS = (4, 1), (2, 1), (1, 3)  # Ever fewer of the best layouts are revised, each for so many sweeps.
_NEARBY = 14  # A section is tried next to this many of the nodes around it.
_MOST_LAYOUTS, _PIECES_JUDGED = 900, 36_000  # These bound the layouts, and the layouts times their size.
_COLUMNS_PER_PIECE = 25  # These take as long to judge as one more piece.
_MOST_STARTS = 4
_MARGIN = 3  # columns; a layout may start at a pinned block that stands this near to the edge


def search(scene: Scene, ranker: Ranker[Layout], reflects: bool) -> list[Ranked[Layout]]:
    """Returns the best layouts, best first. There are none if no starting point keeps the rules."""
    workshop = _Workshop(scene)
    ranked = (ranker.rank(layout, NAME) for layout in workshop.unseen(_first_recipes(scene, workshop.mender)))
    leaders = _distinct(filter(None, ranked))
    for best, sweeps in _HEATS if reflects else ():
        climbers = [_Climber(workshop, each.candidate, sweeps) for each in leaders[:best]]
        leaders = _distinct(run_loop(climbers, ranker, keep=1))
    return leaders


def _distinct(layouts: Iterable[Ranked[Layout]]) -> list[Ranked[Layout]]:
    """Sorts the layouts, best first. Two that rank the same nearly always look the same, so one is kept."""
    by_total: dict[float, Ranked[Layout]] = {}
    for each in layouts:
        by_total.setdefault(each.total, each)
    return sorted(by_total.values(), key=lambda each: -each.total)


class _Workshop:
    """Holds what all the climbers share, so that no layout is made twice."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.mender = scene, Mender(scene)
        self._shapes = {is_grid: Shapes(scene, is_grid) for is_grid in (False, True)}
        self._seen: set[Recipe] = set()
        columns = sum(len(piece.widths) for piece in scene.pieces)
        size = len(scene.structure.components) + columns // _COLUMNS_PER_PIECE
        self._effort = min(_MOST_LAYOUTS, _PIECES_JUDGED // size)

    @property
    def is_spent(self) -> bool:
        return len(self._seen) > self._effort

    def width(self, recipe: Recipe) -> float:
        """Returns the least width that the recipe's layout can have."""
        return 0 if recipe.tree is None else self._shapes[recipe.is_grid].of(recipe.tree).width

    def unseen(self, recipes: Iterable[Recipe]) -> Iterator[Layout]:
        for recipe in recipes:
            if recipe.is_grid and not has_stacked_shelves(recipe.tree):
                recipe = recipe._replace(is_grid=False)
            if recipe not in self._seen:
                self._seen.add(recipe)
                yield realise(self.scene, self._shapes[recipe.is_grid], recipe)


class _Climber:
    """A proposer that sweeps over a layout's tree. Each round tries the changes at one node."""

    name = NAME

    def __init__(self, workshop: _Workshop, start: Layout, sweeps: int) -> None:
        self._workshop, self._start, self._turns = workshop, start, count()
        self.patience = 2 * len(workshop.scene.movable)  # A tree has fewer nodes than this.
        self.rounds = sweeps * self.patience

    def propose(self) -> list[Layout]:
        return [self._start]

    def revise(self, feedback: Feedback[Layout]) -> Iterator[Layout]:
        workshop, recipe = self._workshop, cast(Recipe, feedback.best[0].candidate.recipe)
        # Laying a tree out is the costly step, and one that has outgrown the screen cannot win.
        widest = max(workshop.scene.page.width, workshop.width(recipe))
        if recipe.tree is None or workshop.is_spent:
            return
        every = nodes(recipe.tree)
        trees = _changes(workshop.scene, recipe.tree, every[next(self._turns) % len(every)])
        changed = [recipe._replace(tree=workshop.mender.mended(tree)) for tree in trees]
        changed.append(recipe._replace(is_grid=not recipe.is_grid))
        yield from workshop.unseen(each for each in changed if workshop.width(each) <= widest)


def _changes(scene: Scene, tree: Node, node: Node) -> Iterator[Node | None]:
    """A group turns, or two of its children swap or pair up. Any node may move next to another."""
    if isinstance(node, Group):
        axis, children = node
        yield replaced(tree, {node: group(axis.other, children)})
        for at in range(len(children) - 1):
            for pair in (group(axis.other, children[at : at + 2]), group(axis, children[at : at + 2][::-1])):
                yield replaced(tree, {node: group(axis, [*children[:at], pair, *children[at + 2 :]])})
    if (rest := replaced(tree, {node: None})) is not None:
        for host, axis in product(_hosts(scene, node, rest), Axis):
            yield replaced(rest, {host: group(axis, (host, node))})
            if host == rest or node in scene.leaders:
                yield replaced(rest, {host: group(axis, (node, host))})


def _hosts(scene: Scene, node: Node, rest: Node) -> list[Node]:
    """A piece stays with the others of its section. A whole section may go next to those around it."""
    own = {scene.section_of[n] for n in nodes(node) if not isinstance(n, Group)}

    def distance(other: Node) -> int:
        return min(
            abs(scene.section_of[n] - each) for n in nodes(other) if not isinstance(n, Group) for each in own
        )

    nearest = sorted(nodes(rest), key=distance)[:_NEARBY]
    return [each for each in nearest if not distance(each)] or nearest


def _first_recipes(scene: Scene, mender: Mender) -> Iterator[Recipe]:
    # A table whose whole columns are read cannot stand under the title, so it needs an indent.
    has_claims = any(piece.unit.claims for piece in scene.pieces)
    indents = (0, 1) if scene.title is not None and has_claims else (0,)
    trees = dict.fromkeys(map(mender.mended, starts(scene)))
    return starmap(Recipe, product(trees, _first_columns(scene), indents, (False, True)))


def _first_columns(scene: Scene) -> list[int]:
    """A layout starts in column A and flows around pins, unless a pin near there sets the edge."""
    leading = [frame for n in scene.pinned if (frame := scene.pieces[n].unit.frame).left <= _MARGIN]
    starts = {1, *(frame.left for frame in leading)}
    if leading:
        starts.add(bounding_range(leading).right + 2)
    starts |= {scene.pieces[n].unit.frame.left for n in scene.movable if scene.pieces[n].unit.across[0] == 0}
    return sorted(starts)[:_MOST_STARTS]
