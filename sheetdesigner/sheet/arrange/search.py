"""The built-in proposer: a few classic arrangements, then seeded changes that follow the advice."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple, cast

from ...core.geometry import Axis
from ...core.loop import Feedback, Proposer
from ...xlsx.address import bounding_range
from .classics import classic_arrangements
from .mending import Mender
from .realise import realise
from .scene import Scene
from .shapes import Shapes
from .tracks import Layout
from .tree import Group, Node, Recipe, nodes, replaced

_SEARCHES = 4  # one alone soon settles into its first good idea
_ROUND = 10  # changes tried between two looks at the best layouts
_MOST_ROUNDS = 30
_PATIENCE = 10  # rounds without a gain
_PIECES_JUDGED = 4_000  # bounds each search's effort, as layouts times their size
_COLUMNS_PER_PIECE = 25  # that take as long to judge as one more piece
_MOST_STARTS = 4
_MARGIN = 3  # columns; a layout may start at a pinned block that stands this near to the edge

# These are the chances that a change swaps two pieces, moves a whole group, or is followed by a second.
_SWAP, _WHOLE_GROUP, _TWICE = 0.15, 0.25, 0.15
_HEEDED = 0.7  # the chance of choosing as the advice says, where an even choice would do otherwise


def searches(scene: Scene, reflects: bool) -> list[Proposer[Layout]]:
    """Each search sets out from other arrangements, and none judges a layout that another has."""
    shared = _Shared(Shapes(scene), Mender(scene), set())
    trees = list(dict.fromkeys(tree and shared.mender.mended(tree) for tree in classic_arrangements(scene)))
    return [_Search(scene, trees[n::_SEARCHES], Random(n), shared, reflects) for n in range(_SEARCHES)]


class _Shared(NamedTuple):
    shapes: Shapes
    mender: Mender
    seen: set[Recipe]


class _Search:
    name = "search"
    patience = _PATIENCE

    def __init__(
        self, scene: Scene, trees: list[Node | None], random: Random, shared: _Shared, reflects: bool
    ) -> None:
        self._scene, self._trees, self._random = scene, trees, random
        self._shapes, self._mender, self._seen = shared
        self._source_of = {reader: source for source, reader in scene.related}
        columns = sum(len(piece.widths) for piece in scene.pieces)
        size = len(scene.structure.components) + columns // _COLUMNS_PER_PIECE
        can_change = reflects and len(scene.movable) > 1
        self.rounds = min(_MOST_ROUNDS, _PIECES_JUDGED // size // _ROUND) if can_change else 0

    def propose(self) -> Iterator[Layout]:
        scene = self._scene
        has_claims = any(piece.unit.claims for piece in scene.pieces)
        indents = (0, 1) if scene.title is not None and has_claims else (0,)
        starts = _first_columns(scene)
        return self._unseen(
            Recipe(tree, s, indent) for tree in self._trees for s in starts for indent in indents
        )

    def revise(self, feedback: Feedback[Layout]) -> Iterator[Layout]:
        advice = {criterion.name for criterion in feedback.advice}
        leaders = [cast(Recipe, ranked.candidate.recipe) for ranked in feedback.best]
        return self._unseen(self._revised(leaders, advice) for _ in range(_ROUND))

    def _unseen(self, recipes: Iterable[Recipe]) -> Iterator[Layout]:
        for recipe in recipes:
            if recipe not in self._seen:
                self._seen.add(recipe)
                yield realise(self._scene, self._shapes, recipe)

    def _revised(self, leaders: list[Recipe], advice: set[str]) -> Recipe:
        recipe = leaders[int(len(leaders) * self._random.random() ** 2)]  # the best is the likeliest
        assert recipe.tree is not None
        tree = self._changed(recipe.tree, advice)
        if self._chance(_TWICE):
            tree = self._changed(tree, advice)
        return recipe._replace(tree=self._mender.mended(tree))

    def _changed(self, tree: Node, advice: set[str]) -> Node:
        """Swaps two pieces, or takes a node out and puts it next to another."""
        choose, movable = self._random.choice, self._scene.movable
        if self._chance(_SWAP):
            a, b = self._random.sample(movable, 2)
            return cast(Node, replaced(tree, {a: b, b: a}))
        moved = choose(nodes(tree)[1:]) if self._chance(_WHOLE_GROUP) else choose(movable)
        rest = cast(Node, replaced(tree, {moved: None}))
        places = nodes(rest)
        source = self._source_of.get(moved, -1) if isinstance(moved, int) else -1
        target = source if "nearness" in advice and source in places and self._chance() else choose(places)
        axis = Axis.Y if self._chance(_HEEDED if "width" in advice else 0.5) else Axis.X
        pair = (target, moved) if self._chance(0.5 if "depth" in advice else _HEEDED) else (moved, target)
        return cast(Node, replaced(rest, {target: Group(axis, pair)}))

    def _chance(self, chance: float = 0.5) -> bool:
        return self._random.random() < chance


def _first_columns(scene: Scene) -> list[int]:
    """A layout starts in column A and flows around pins, unless a pin near there sets the edge."""
    leading = [frame for n in scene.pinned if (frame := scene.pieces[n].unit.frame).left <= _MARGIN]
    starts = {1, *(frame.left for frame in leading)}
    if leading:
        starts.add(bounding_range(leading).right + 2)
    starts |= {scene.pieces[n].unit.frame.left for n in scene.movable if scene.pieces[n].unit.across[0] == 0}
    return sorted(starts)[:_MOST_STARTS]
