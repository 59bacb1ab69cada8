"""Runs the loop for one canvas, and chooses the treatment that a set of canvases shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.errors import InputError
from ...core.loop import run_loop
from ...core.ranker import Ranked, Ranker
from ..paint.finish import at_full_size
from ..picture.framing import frame
from ..picture.photo import Photo
from ..picture.scene import Scene
from ..text.roles import MIN_SIZE
from .brief import Brief
from .composer import SIDES, Composer, Designer, Recipe, split_scene
from .elements import TREATMENTS, Design, Treatment
from .solver import ATTEMPTS, Solver

Pool = list[Ranked[Design]]  # the best first

_FULL_SIZE_LOSS = 0.06  # a smaller loss comes from rounding, and is not worth painting another design for


def full_bleed_scene(photo: Photo, brief: Brief) -> Scene:
    """Returns the photo over the whole canvas, shifted out from under the boxes that the constraints give."""
    canvas = brief.canvas
    given = [box for slot in brief.slots if (box := slot.box or slot.near)]
    return Scene(photo, canvas, frame(photo, canvas, canvas.box, canvas.visible, given, fill=True))


def search(photo: Photo, brief: Brief, ranker: Ranker[Design], others: Sequence[Ranked[Design]] = ()) -> Pool:
    """Gives the built-in proposers' best designs, among `others`. At least one keeps every rule."""
    pool: Pool = []
    if brief.leaves_places_open:
        designer = Designer(photo, brief)
        pool = run_loop([Composer(designer, treatment) for treatment in TREATMENTS], ranker)
    obstacle = ""
    for solver in _solvers(photo, brief):
        if valid(pool):
            break
        pool += run_loop([solver], ranker)
        obstacle = obstacle or solver.obstacle
    pool = sorted([*pool, *others], key=_best_first)
    if valid(pool):
        return pool
    if obstacle:
        raise InputError(
            f"the search found no layout on {brief.canvas} that keeps the constraints: {obstacle}"
        )
    raise does_not_fit(brief)


def does_not_fit(brief: Brief) -> InputError:
    way_out = "shorten it or choose a larger --size"
    return InputError(f"the text does not fit on {brief.canvas} at {MIN_SIZE} pixels or more; {way_out}")


def valid(pool: Pool) -> Pool:
    return [ranked for ranked in pool if ranked.scores["rules"] == 0]


def winners(searches: Sequence[tuple[Brief, Ranker[Design], Pool]]) -> Pool:
    """Picks each canvas's best design at full size, in the one treatment that suits the set best.

    A design can turn out worse at full size than its proof was. It is then marked down, and the choice
    is made again.
    """
    pools = [valid(pool) for *_, pool in searches]
    while True:
        treatment, settled = _shared_treatment(pools), True
        best = [_best_in(pool, treatment) or pool[0] for pool in pools]
        for index, ((brief, ranker, _), proof) in enumerate(zip(searches, best, strict=True)):
            if proof.candidate.scene.is_exact:
                continue
            ranked = ranker.rank(at_full_size(proof.candidate, brief), proof.proposer)
            assert ranked
            if ranked.total >= proof.total - _FULL_SIZE_LOSS:
                ranked = replace(ranked, total=proof.total)
            else:
                settled = False
            best[index] = ranked
            pools[index] = sorted(
                (ranked if each is proof else each for each in pools[index]), key=_best_first
            )
        if settled:
            return best


def _best_first(ranked: Ranked[Design]) -> float:
    return -ranked.total


def _best_in(pool: Pool, treatment: Treatment) -> Ranked[Design] | None:
    return next((ranked for ranked in pool if ranked.candidate.treatment == treatment), None)


def _shared_treatment(pools: Sequence[Pool]) -> Treatment:
    """Picks the treatment that most canvases can have, and among those the one that gives up least."""

    def merit(treatment: Treatment) -> tuple[int, float]:
        losses = [pool[0].total - best.total for pool in pools if (best := _best_in(pool, treatment))]
        return len(losses), -sum(losses)

    return max(TREATMENTS, key=merit)


def _solvers(photo: Photo, brief: Brief) -> Iterator[Solver]:
    """Tries constraints on the whole photo first, and on a panel if a head is in the way or cut there."""
    if brief.task == "unconstrained":
        return
    scene = full_bleed_scene(photo, brief)
    may_split = bool(scene.heads) and not any(slot.is_placed for slot in brief.slots)
    if not (may_split and scene.framing.harms_a_head):
        yield Solver(scene, brief)
    for depth in (0.5, 0.75) if may_split else ():
        recipes = [Recipe(side, depth) for side in SIDES]
        scenes = [
            split_scene(photo, brief, each, round(depth * brief.canvas.size[each.axis])) for each in recipes
        ]
        for split in sorted(scenes, key=lambda each: each.framing.cost):
            yield Solver(split, brief, ATTEMPTS // 10)
    if may_split and scene.framing.harms_a_head:
        yield Solver(scene, brief)
