"""The built-in search: it ranks the classic arrangements, then improves the best by seeded changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product, starmap
from random import Random
from typing import cast

from ...core.loop import Feedback, run_loop
from ...core.ranker import Ranked, Ranker
from ...xlsx.address import bounding_range
from .classics import classic_arrangements
from .mending import Mender
from .realise import realise
from .revisions import Reviser
from .scene import Scene
from .shapes import Shapes
from .tracks import Layout
from .tree import Recipe, has_stacked_shelves

NAME = "search"

# One layout alone soon settles into its first good idea. So several are revised for a while, and then ever
# fewer of them. Each heat gives their number, and its share of all the changes.
_HEATS = (10, 0.4), (4, 0.3), (2, 0.15), (1, 0.15)
_CHANGES_PER_CUBE = 3  # of the number of pieces: a few have few layouts, and each one more multiplies them
_PIECES_JUDGED = 30_000  # bounds the effort on a large sheet, as layouts times their size
_COLUMNS_PER_PIECE = 25  # that take as long to judge as one more piece
_TOO_WIDE = 1.08  # times the width that costs nothing
_MOST_STARTS = 4
_MARGIN = 3  # columns; a layout may start at a pinned block that stands this near to the edge


def search(scene: Scene, ranker: Ranker[Layout], reflects: bool) -> list[Ranked[Layout]]:
    """Returns the best layouts, best first. There are none if no classic arrangement keeps the rules."""
    workshop, ranker = _Workshop(scene), _remembering(ranker)
    leaders = _ranked(workshop.unseen(_classic_recipes(scene, workshop.mender)), ranker)
    if not reflects or not leaders:
        return leaders
    changes = _effort(scene)
    for count, share in _HEATS:
        rounds = round(changes * share / count)
        climbers = [_Climber(workshop, each.candidate, rounds) for each in leaders[:count]]
        leaders = _distinct(run_loop(climbers, ranker, keep=1))
    return leaders


def _remembering(ranker: Ranker[Layout]) -> Ranker[Layout]:
    """A layout that goes on to the next heat is not measured again."""
    known: dict[object, Mapping[str, float] | None] = {}

    def measure(layout: Layout) -> Mapping[str, float] | None:
        if layout.recipe not in known:
            known[layout.recipe] = ranker.measure(layout)
        return known[layout.recipe]

    return replace(ranker, measure=measure)


def _ranked(layouts: Iterable[Layout], ranker: Ranker[Layout]) -> list[Ranked[Layout]]:
    return _distinct(filter(None, (ranker.rank(layout, NAME) for layout in layouts)))


def _distinct(layouts: Iterable[Ranked[Layout]]) -> list[Ranked[Layout]]:
    """Sorts the layouts, best first. Two that rank the same nearly always look the same, so one is kept."""
    by_total: dict[float, Ranked[Layout]] = {}
    for each in layouts:
        by_total.setdefault(each.total, each)
    return sorted(by_total.values(), key=lambda each: -each.total)


def _recipe(ranked: Ranked[Layout]) -> Recipe:
    return cast(Recipe, ranked.candidate.recipe)


def _effort(scene: Scene) -> int:
    """Returns how many changes to try in all: none for a lone piece."""
    count, columns = len(scene.movable), sum(len(piece.widths) for piece in scene.pieces)
    size = len(scene.structure.components) + columns // _COLUMNS_PER_PIECE
    return min(_CHANGES_PER_CUBE * count**2 * (count - 1), _PIECES_JUDGED // size)


class _Workshop:
    """Holds what all the climbers share, so that no layout is made twice."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.mender, self.reviser = scene, Mender(scene), Reviser(scene, Random(0))
        self._shapes = {is_grid: Shapes(scene, is_grid) for is_grid in (False, True)}
        self._seen: set[Recipe] = set()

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
    """A proposer that sets out from one layout, and changes one thing in each round."""

    name = NAME

    def __init__(self, workshop: _Workshop, start: Layout, rounds: int) -> None:
        self._workshop, self._start = workshop, start
        self.rounds = self.patience = rounds

    def propose(self) -> list[Layout]:
        return [self._start]

    def revise(self, feedback: Feedback[Layout]) -> Iterator[Layout]:
        workshop, advice = self._workshop, {criterion.name for criterion in feedback.advice}
        recipe = workshop.reviser.revised(_recipe(feedback.best[0]), advice)
        recipe = recipe._replace(tree=workshop.mender.mended(recipe.tree))
        # Laying a tree out is the costly step, and one that has grown far too wide cannot win.
        widest = max(workshop.scene.widest * _TOO_WIDE, workshop.width(_recipe(feedback.best[0])))
        return workshop.unseen([recipe] if workshop.width(recipe) <= widest else [])


def _classic_recipes(scene: Scene, mender: Mender) -> Iterator[Recipe]:
    # A table whose whole columns are read cannot stand under the title, so it needs an indent.
    has_claims = any(piece.unit.claims for piece in scene.pieces)
    indents = (0, 1) if scene.title is not None and has_claims else (0,)
    trees = dict.fromkeys(map(mender.mended, classic_arrangements(scene)))
    return starmap(Recipe, product(trees, _first_columns(scene), indents, (False, True)))


def _first_columns(scene: Scene) -> list[int]:
    """A layout starts in column A and flows around pins, unless a pin near there sets the edge."""
    leading = [frame for n in scene.pinned if (frame := scene.pieces[n].unit.frame).left <= _MARGIN]
    starts = {1, *(frame.left for frame in leading)}
    if leading:
        starts.add(bounding_range(leading).right + 2)
    starts |= {scene.pieces[n].unit.frame.left for n in scene.movable if scene.pieces[n].unit.across[0] == 0}
    return sorted(starts)[:_MOST_STARTS]
