"""Proposes layouts with given sizes, places or underlays: it places one block after another."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ...core.loop import Feedback
from ..paint.finish import finish
from ..picture.scene import Scene
from .brief import Brief
from .elements import Design, Element, boxes
from .placing import place
from .sizing import Scale, scales, sized, varied
from .wrapping import wrap

ATTEMPTS = 1500  # at random recipes, before the constraints are called impossible
_ENOUGH = 40  # valid layouts
_LARGER, _SMALLER = (1.06, 1.14), (0.94, 0.86)

Blocks = tuple[tuple[str, ...], ...]  # the ids in each stack, in the order of placing


class Recipe(NamedTuple):
    scale: Scale
    blocks: Blocks


class Solver:
    name = "search"
    rounds = 3
    patience = 1

    def __init__(self, scene: Scene, brief: Brief, attempts: int = ATTEMPTS) -> None:
        self._scene, self._brief, self._attempts = scene, brief, attempts
        self._recipes: dict[Design, Recipe] = {}
        self._seen: set[Hashable] = set()
        self.obstacle = ""  # why the attempt that got farthest failed
        self._farthest = -1

    def propose(self) -> Iterator[Design]:
        """Tries tidy recipes first, and random ones where the constraints leave few of those."""
        every, groupings = list(scales(self._scene)), list(dict.fromkeys(self._groupings()))
        if self._brief.task != "refinement":
            yield from self._designs(Recipe(scale, blocks) for scale in every for blocks in groupings)
        random = Random(0)
        for attempt in range(self._attempts):
            if len(self._recipes) >= _ENOUGH or (self._recipes and attempt > ATTEMPTS / 6):
                break
            yield from self._designs([Recipe(random.choice(every), self._random_grouping(random))], random)

    def revise(self, feedback: Feedback[Design]) -> Iterator[Design]:
        """Makes the type of the best recipes larger or smaller, as the advice calls for."""
        low = {criterion.name for criterion in feedback.advice}
        factors = _LARGER * bool(low & {"presence", "hierarchy"})
        factors += _SMALLER * bool(low & {"clearance", "calm", "breaks", "gaps", "margins", "order"})
        for ranked in feedback.best:
            scale, blocks = self._recipes[ranked.candidate]
            resized = (scale._replace(headline=scale.headline * factor) for factor in factors)
            yield from self._designs(Recipe(each, blocks) for each in resized)

    def _designs(self, recipes: Iterable[Recipe], random: Random | None = None) -> Iterator[Design]:
        for recipe in recipes:
            draft = self._draft(recipe, random)
            if draft and self._is_new(frozenset((each.id, each.box) for each in draft)):
                design = finish(self._scene, self._brief, draft)
                if fault := next(self._brief.faults(design.scene, design.layout), None):
                    self._fail(len(draft), fault)
                    continue
                self._recipes[design] = recipe
                yield design

    def _draft(self, recipe: Recipe, random: Random | None) -> list[Element] | None:
        scene, brief = self._scene, self._brief
        if not (sizing := sized(scene, brief, recipe.scale)):
            return None
        if random:
            sizing = varied(sizing, brief, random)
        elif not self._is_new((recipe.blocks, *boxes(sizing.values()))):
            return None
        placed: list[Element] = []
        for names in recipe.blocks:
            if names[0] in sizing:
                block = place(scene, brief, [sizing[name] for name in names], placed, random)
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
        """Detects repeats, since many recipes give the same sizes and places."""
        new = key not in self._seen
        self._seen.add(key)
        return new

    def _fail(self, progress: int, obstacle: str) -> None:
        if progress > self._farthest:
            self._farthest, self.obstacle = progress, obstacle

    def _groupings(self) -> Iterator[Blocks]:
        """Offers all texts in one stack, and then the headline apart from the rest, either placed first."""
        texts, logos, rules = (self._loose(kind) for kind in ("text", "logo", "embellishment"))
        head, details = (*texts[:1], *rules[:1]), texts[1:]
        rest = [(name,) for name in logos + rules[1:]]
        yield self._ordered([head + details, *rest])
        yield self._ordered([head, details, *rest])
        yield self._ordered([details, head, *rest])
        if logos:
            yield self._ordered([*rest, head + details])

    def _random_grouping(self, random: Random) -> Blocks:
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
        """Returns the ids of the elements of a kind that have no given place."""
        return tuple(slot.id for slot in self._brief.slots if slot.kind == kind and not slot.is_placed)

    def _ordered(self, blocks: Sequence[tuple[str, ...]], random: Random | None = None) -> Blocks:
        """What has least freedom goes first; an underlay of free size wraps the rest, so it goes last."""
        slots = self._brief.slots
        drafts = [slot for slot in slots if slot.near]
        if random:
            random.shuffle(drafts)
        underlays = [slot for slot in slots if slot.kind == "underlay" and not slot.is_placed]
        first = [slot for slot in slots if slot.box] + sorted(
            drafts, key=lambda slot: slot.kind != "underlay"
        )
        first += [slot for slot in underlays if slot.size]
        last = [(slot.id,) for slot in underlays if not slot.size]
        return (*((slot.id,) for slot in first), *filter(None, blocks), *last)
