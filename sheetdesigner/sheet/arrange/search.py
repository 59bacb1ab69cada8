"""The built-in proposer: a few classic arrangements, then seeded changes that follow the advice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import cast

from ...core.geometry import Axis
from ...core.loop import Feedback, Proposer
from ...xlsx.address import bounding_range
from .judge import SCREEN
from .realise import realise
from .scene import GUTTER, Scene
from .tracks import Layout
from .tree import Group, Node, Recipe, group, nodes

_PIECES_JUDGED = 10_000  # each search's effort: candidates times their size
_MOST_CANDIDATES = 900
_ROUND = 30
_STARTS = 3


def searches(scene: Scene, reflects: bool) -> list[Proposer[Layout]]:
    """Each begins from other arrangements, since one search soon settles into its first good idea."""
    return [_Search(scene, reflects, start) for start in range(_STARTS)]


class _Search:
    name = "search"
    patience = 10

    def __init__(self, scene: Scene, reflects: bool, start: int) -> None:
        self._scene, self._random = scene, Random(start)
        self._start = start
        self._seen: set[Recipe] = set()
        size = len(scene.structure.components) + sum(len(piece.widths) for piece in scene.pieces) // 25
        self.rounds = min(_MOST_CANDIDATES, _PIECES_JUDGED // size) // _ROUND if reflects else 0
        self._movable = scene.movable
        self._source = {reader: source for source, reader in reversed(scene.related)}

    def propose(self) -> Iterator[Layout]:
        units = [piece.unit for piece in self._scene.pieces]
        fixed = [unit.frame for unit in units if unit.pinned]
        starts = {1, *(frame.left for frame in fixed[:3])}
        if fixed:
            starts.add(bounding_range(fixed).right + 2)
        starts |= {unit.frame.left for unit in units if unit.across[0] == 0}
        indents = (0, 1) if self._scene.title is not None and any(unit.claims for unit in units) else (0,)
        for tree in islice(self._arrangements(), self._start, None, _STARTS):
            yield from self._fresh(
                [Recipe(tree, start, indent) for start in sorted(starts)[:4] for indent in indents]
            )

    def revise(self, feedback: Feedback[Layout]) -> Iterator[Layout]:
        advice = {criterion.name for criterion in feedback.advice}
        recipes = [ranked.candidate.recipe for ranked in feedback.best]
        for _ in range(_ROUND if len(self._movable) > 1 else 0):
            recipe = recipes[int(len(recipes) * self._random.random() ** 2)]
            assert isinstance(recipe, Recipe) and recipe.tree is not None
            tree = self._changed(recipe.tree, advice)
            if self._random.random() < 0.3:
                tree = self._changed(tree, advice)
            yield from self._fresh([recipe._replace(tree=tree)])

    def _fresh(self, recipes: Sequence[Recipe]) -> Iterator[Layout]:
        for recipe in recipes:
            if recipe not in self._seen:
                self._seen.add(recipe)
                yield realise(self._scene, recipe)

    def _arrangements(self) -> Iterator[Node | None]:
        pieces = self._scene.pieces
        tables = self._scene.tables
        charts = [n for n in self._movable if pieces[n].floats]
        large = {*tables, *charts}
        small = [n for n in self._movable if n not in large]
        families: dict[int, list[int]] = {n: [n] for n in tables}
        for number in small + charts:
            source = self._source.get(number, number)
            families.setdefault(source if source in families else number, []).append(number)
        in_families = [n for members in families.values() for n in members]
        yield group(Axis.Y, self._movable)
        yield group(Axis.X, [group(Axis.Y, tables), group(Axis.Y, small + charts)])
        yield group(Axis.X, [group(Axis.Y, tables + small), group(Axis.Y, charts)])
        yield group(Axis.Y, [self._shelves(small), self._shelves(charts), self._shelves(tables)])
        yield group(Axis.Y, [self._shelves(tables), self._shelves(small + charts)])
        yield group(
            Axis.Y, [group(Axis.X, [first, group(Axis.Y, rest)]) for first, *rest in families.values()]
        )
        yield self._shelves(in_families)
        yield self._shelves(sorted(in_families, key=lambda n: (-len(pieces[n].widths), -self._rows(n))))
        for count in (2, 3, 4):
            yield self._bands(in_families, count)
            yield self._bands(sorted(in_families, key=lambda n: (pieces[n].floats, -pieces[n].width)), count)
            yield self._bands(sorted(in_families, key=lambda n: -pieces[n].width), count)

    def _rows(self, number: int) -> int:
        piece = self._scene.pieces[number]
        return 1 + (self._scene.rows_for(piece.height) if piece.floats else piece.unit.frame.rows)

    def _shelves(self, numbers: Sequence[int]) -> Node | None:
        """As words fill lines, with the drawings at the end of each."""
        pieces = self._scene.pieces
        shelves: list[list[int]] = []
        room = 0.0
        for number in numbers:
            if not shelves or pieces[number].width > room:
                shelves.append([])
                room = SCREEN[0]
            shelves[-1].append(number)
            room -= pieces[number].width + GUTTER
        for shelf in shelves:
            shelf.sort(key=lambda number: pieces[number].floats)
        return group(Axis.Y, [group(Axis.X, shelf) for shelf in shelves])

    def _bands(self, numbers: Sequence[int], count: int) -> Node | None:
        """As text fills a newspaper's columns."""
        bands: list[list[int]] = [[] for _ in range(count)]
        total, done = sum(map(self._rows, numbers)), 0
        for number in numbers:
            bands[(done * 2 + self._rows(number)) * count // (total * 2)].append(number)
            done += self._rows(number)
        for band in bands:
            band.sort(key=lambda number: self._scene.pieces[number].unit.frame)
        return group(Axis.X, [group(Axis.Y, band) for band in bands])

    def _changed(self, tree: Node, advice: set[str]) -> Node:
        choose, chance = self._random.choice, self._random.random
        if chance() < 0.2:
            a, b = self._random.sample(self._movable, 2)
            return cast(Node, _replaced(tree, {a: b, b: a}))
        moved = choose(self._movable) if chance() < 0.85 else choose(list(nodes(tree))[1:])
        rest = cast(Node, _replaced(tree, {moved: None}))
        places = list(nodes(rest))
        source = self._source.get(moved, -1) if isinstance(moved, int) else -1
        beside = source if "nearness" in advice and source in places and chance() < 0.4 else choose(places)
        axis = Axis.Y if chance() < (0.7 if "width" in advice else 0.5) else Axis.X
        after = chance() < (0.5 if "depth" in advice else 0.7)
        return cast(
            Node, _replaced(rest, {beside: Group(axis, (beside, moved) if after else (moved, beside))})
        )


def _replaced(tree: Node, changes: dict[Node, Node | None]) -> Node | None:
    if tree in changes:
        return changes[tree]
    if isinstance(tree, Group):
        return group(tree.axis, [_replaced(child, changes) for child in tree.children])
    return tree
