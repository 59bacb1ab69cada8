"""Gives a series of posters of one size the same split layout and the same type sizes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from ...core.loop import run_loop
from ...core.ranker import Ranked
from ..picture.photo import Photo
from .brief import Brief
from .composer import Composer, Designer, Recipe, on_panel, panel_depth, room_for
from .elements import Design
from .lockup import Lockup, largest_like, lockup_like
from .ranking import poster_ranker

_OUTLIER = 0.75  # words that fit only at less than this share of the usual size do not shrink the others
_TYPICAL = 0.75  # the layout is chosen for words that are longer than those of this share of the rows


class Series(NamedTuple):
    recipe: Recipe
    depth: int  # of the panel
    lockups: Mapping[int, Lockup]  # by the key of each brief that fits

    def design(self, key: int, photo: Photo, brief: Brief) -> Ranked[Design]:
        scene, layout, treatment = on_panel(photo, brief, self.recipe, self.lockups[key], self.depth)
        ranked = poster_ranker(brief).rank(Design(scene.exact, layout, treatment), Composer.name)
        assert ranked
        return ranked


def plan_series(briefs: Mapping[int, Brief], samples: Sequence[Photo]) -> Series | None:
    """Chooses the layout that suits the sample photos best. It returns None if no row's words fit."""
    by_length = sorted(
        briefs.values(), key=lambda each: sum(slot.text.length for slot in each.slots if slot.text)
    )
    typical = int(_TYPICAL * len(by_length))
    chosen = (_best_recipe(by_length[index], samples) for index in dict.fromkeys([typical, typical // 2, 0]))
    if not (best := next(filter(None, chosen), None)):
        return None
    recipe, model = best
    room = room_for(by_length[0], recipe)
    own = {
        key: found
        for key, brief in briefs.items()
        if (found := largest_like(brief, model, room, recipe.align))
    }
    if not own:
        return None
    usual = median(lockup.scale["headline"] for lockup in own.values())
    steady = [lockup.scale for lockup in own.values() if lockup.scale["headline"] >= _OUTLIER * usual]
    scale = {role: min(each[role] for each in [model.scale, *steady]) for role in model.scale}
    lockups = {key: lockup_like(briefs[key], model, scale, room, recipe.align) or own[key] for key in own}
    return Series(recipe, max(panel_depth(briefs[key], recipe, lockups[key]) for key in lockups), lockups)


def _best_recipe(brief: Brief, samples: Sequence[Photo]) -> tuple[Recipe, Lockup] | None:
    """Lets each photo name its best recipe, and takes the one of those that scores best on all of them."""
    ranker, designers = poster_ranker(brief), [Designer(photo, brief) for photo in samples]
    nominees: dict[Recipe, Lockup] = {}
    for designer in designers:
        composer = Composer(designer, "panel")
        for ranked in run_loop([composer], ranker, keep=2):
            recipe = composer.recipes[ranked.candidate]
            if lockup := designer.lockup(recipe, "panel"):
                nominees[recipe] = lockup
    totals: dict[Recipe, float] = defaultdict(float)
    for recipe in nominees:
        for design in filter(None, (designer.design(recipe, "panel") for designer in designers)):
            totals[recipe] += judged.total if (judged := ranker.rank(design)) else 0
    return max(nominees.items(), key=lambda nominee: totals[nominee[0]], default=None)
