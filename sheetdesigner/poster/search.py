"""The built-in proposer: tries sizes, groupings and places, with no model."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ..core.loop import Feedback
from .brief import Brief
from .finish import finish
from .layout import Element, Layout, boxes
from .placing import place
from .scene import Scene
from .typography import Scale, scales, sized, varied
from .wrapping import wrap

_ATTEMPTS = 1500  # at random recipes, before the constraints are called impossible
_ENOUGH = 40


class Recipe(NamedTuple):
    scale: Scale
    blocks: tuple[tuple[str, ...], ...]  # the ids in each stack, in the order of placing


class Search:
    name = "search"
    rounds = 3
    patience = 1

    def __init__(self, scene: Scene, brief: Brief) -> None:
        self._scene, self._brief = scene, brief
        self._recipes: dict[Layout, Recipe] = {}
        self._seen: set[Hashable] = set()
        self._valid = 0
        self.obstacle = ""  # why the attempt that got farthest failed
        self._farthest = -1

    def propose(self) -> Iterator[Layout]:
        """Tidy recipes first; random ones where the constraints leave few of those."""
        every = list(scales(self._scene, self._brief))
        groupings = list(dict.fromkeys(self._groupings()))
        if self._brief.task != "refinement":
            for scale in every:
                # Details that have a width of their own stand apart from the headline.
                apart = scale.details_width != scale.width
                yield from self._cook(
                    Recipe(scale, each) for each in (groupings[1:3] if apart else groupings)
                )
        every = [scale for scale in every if scale.details_width]
        random = Random(0)
        wanted = 1 if self._brief.task == "unconstrained" else _ENOUGH
        for attempt in range(_ATTEMPTS if every else 0):
            if self._valid >= wanted or (self._valid and attempt > _ATTEMPTS / 6):
                break
            yield from self._cook([Recipe(random.choice(every), self._random_grouping(random))], random)

    def revise(self, feedback: Feedback[Layout]) -> Iterator[Layout]:
        """The best recipes again, a little larger and a little smaller."""
        for ranked in feedback.best:
            scale, blocks = self._recipes[ranked.candidate]
            sizes = (scale.headline * factor for factor in (0.93, 0.99, 1.02, 1.07))
            yield from self._cook(Recipe(scale._replace(headline=size), blocks) for size in sizes)

    def _cook(self, recipes: Iterable[Recipe], random: Random | None = None) -> Iterator[Layout]:
        for recipe in recipes:
            draft = self._draft(recipe, random)
            if draft and self._is_new(frozenset((each.id, each.box) for each in draft)):
                layout = finish(self._scene, self._brief, draft)
                if fault := next(self._brief.faults(layout), None):
                    self._fail(len(draft), fault)
                    continue
                self._valid += 1
                self._recipes[layout] = recipe
                yield layout

    def _draft(self, recipe: Recipe, random: Random | None) -> list[Element] | None:
        scene, brief = self._scene, self._brief
        if not (sizing := sized(scene, brief, recipe.scale)):
            return None
        if random:
            sizing = varied(sizing, brief, random)
        elif not self._is_new((recipe.blocks, recipe.scale.details_width is None, *boxes(sizing.values()))):
            return None
        placed: list[Element] = []
        for names in recipe.blocks:
            if names[0] in sizing:
                row = recipe.scale.details_width is None and len(names) > 1 and "text1" not in names
                block = place(scene, brief, [sizing[name] for name in names], placed, random, row)
            else:
                underlay = wrap(scene, brief, names[0], placed)
                block = [underlay] if underlay else None
            if not block:
                involved = "; ".join(str(each) for each in brief.relations if {*names} & {*each})
                obstacle = f"no room for {' and '.join(names)}"
                self._fail(len(placed), f"{obstacle} with {involved}" if involved else obstacle)
                return None
            placed += block
        return placed

    def _is_new(self, key: Hashable) -> bool:
        """Many recipes come to the same sizes, and many of those to the same places."""
        new = key not in self._seen
        self._seen.add(key)
        return new

    def _fail(self, progress: int, obstacle: str) -> None:
        if progress > self._farthest:
            self._farthest, self.obstacle = progress, obstacle

    def _groupings(self) -> Iterator[tuple[tuple[str, ...], ...]]:
        """One stack; then the headline apart from the details, either placed first."""
        texts, logos, rules = (self._loose(kind) for kind in ("text", "logo", "embellishment"))
        head, details = (*texts[:1], *rules[:1]), texts[1:]
        rest = [(name,) for name in logos + rules[1:]]
        yield self._ordered([head + details, *rest])
        yield self._ordered([head, details, *rest])
        yield self._ordered([details, head, *rest])
        if logos:
            yield self._ordered([*rest, head + details])

    def _random_grouping(self, random: Random) -> tuple[tuple[str, ...], ...]:
        names = [*self._loose("text"), *self._loose("embellishment"), *self._loose("logo")]
        if random.random() < 0.4:
            random.shuffle(names)
        blocks: list[tuple[str, ...]] = []
        togetherness = random.random()
        for name in names:
            blocks.append((*blocks.pop(), name) if blocks and random.random() < togetherness else (name,))
        random.shuffle(blocks)
        return self._ordered(blocks, random)

    def _loose(self, kind: str) -> tuple[str, ...]:
        return tuple(
            slot.id for slot in self._brief.slots if slot.kind == kind and not (slot.box or slot.near)
        )

    def _ordered(
        self, blocks: Sequence[tuple[str, ...]], random: Random | None = None
    ) -> tuple[tuple[str, ...], ...]:
        """What has least freedom goes first; an underlay of free size wraps the rest, so it goes last."""
        slots = self._brief.slots
        drafts = [slot for slot in slots if slot.near]
        if random:
            random.shuffle(drafts)
        underlays = [slot for slot in slots if slot.kind == "underlay" and not (slot.box or slot.near)]
        first = [slot for slot in slots if slot.box] + sorted(
            drafts, key=lambda slot: slot.kind != "underlay"
        )
        first += [slot for slot in underlays if slot.size]
        last = [(slot.id,) for slot in underlays if not slot.size]
        return (*((slot.id,) for slot in first), *filter(None, blocks), *last)
