"""Runs the loop for one canvas, and chooses the treatment that a set of canvases shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.errors import InputError
from ...core.geometry import bounds
from ...core.loop import run_loop
from ...core.ranker import Ranked, Ranker
from ..paint.finish import at_full_size
from ..picture.framing import frame
from ..picture.photo import Photo
from ..picture.scene import Scene
from ..text.roles import MIN_SIZE
from .brief import Brief
from .composer import SIDES, Composer, Designer, Recipe, split_scene
from .elements import LOOKS, TREATMENTS, Design, Treatment, boxes, content
from .solver import ATTEMPTS, Solver

Pool = list[Ranked[Design]]  # the best first

_FULL_SIZE_LOSS = 0.06  # a smaller loss comes from rounding, and is not worth painting another design for
_SPOILED = 10  # the loss of a design that has another look at full size
_KEPT = 12  # designs of each treatment, so that variants have a choice
_WORTH_ITS_OWN = 0.3  # A size that would lose more than this in the set's treatment takes its own best.
_SAME_LOOK, _SAME_PLACE, _SAME_LOOK_AND_PLACE = 0.35, 0.2, 1.5  # what a variant loses for being like another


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
        looks = [look for look in brief.looks if look != "card" or brief.may_add_underlays]
        composers = [Composer(designer, each) for look in looks for each in TREATMENTS[look]]
        pool = run_loop(composers, ranker, _KEPT)
    obstacle = ""
    for solver in _solvers(photo, brief):
        if valid(pool):
            break
        pool += run_loop([solver], ranker)
        obstacle = obstacle or solver.obstacle
    pool = sorted((each for each in [*pool, *others] if each.candidate.look in brief.looks), key=_best_first)
    if valid(pool):
        return pool
    if obstacle:
        raise InputError(
            f"the search found no layout on {brief.canvas} that keeps the constraints: {obstacle}"
        )
    if "panel" not in brief.looks:
        raise InputError(
            f"on {brief.canvas} the look {brief.looks[0]!r} has no room for the text, "
            "clear of faces and the focus; shorten it or choose another --look"
        )
    raise does_not_fit(brief)


def does_not_fit(brief: Brief) -> InputError:
    way_out = "shorten it or choose a larger --size"
    return InputError(f"the text does not fit on {brief.canvas} at {MIN_SIZE} pixels or more; {way_out}")


def valid(pool: Pool) -> Pool:
    return [ranked for ranked in pool if ranked.scores["rules"] == 0]


def unlike(pool: Pool, earlier: Sequence[Design]) -> Pool:
    """Marks down each design for resembling the earlier variants."""

    def likeness(one: Design, other: Design) -> float:
        a, b = (bounds(boxes(content(each.layout))) for each in (one, other))
        place, look = a.shared_area(b) / min(a.area, b.area), one.look == other.look
        return _SAME_LOOK * look + _SAME_PLACE * place + _SAME_LOOK_AND_PLACE * look * place**2

    marked = (
        replace(ranked, total=ranked.total - sum(likeness(ranked.candidate, each) for each in earlier))
        for ranked in pool
    )
    return sorted(marked, key=_best_first)


def winners(searches: Sequence[tuple[Brief, Ranker[Design], Pool]]) -> Pool:
    """Picks each canvas's best design at full size, in the treatment that suits the set best.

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
            loss = (
                _total(ranker, proof)
                - ranked.total
                + _SPOILED * (ranked.candidate.look != proof.candidate.look)
            )
            if loss > _FULL_SIZE_LOSS:
                settled = False
            ranked = replace(ranked, total=proof.total - loss * (loss > _FULL_SIZE_LOSS))
            best[index] = ranked
            pools[index] = sorted(
                (ranked if each is proof else each for each in pools[index]), key=_best_first
            )
        if settled:
            return [
                replace(each, total=_total(ranker, each))
                for (_, ranker, _), each in zip(searches, best, strict=True)
            ]


def _total(ranker: Ranker[Design], ranked: Ranked[Design]) -> float:
    """Returns a design's own total, before it was marked down as a variant."""
    return sum(criterion.weight * ranked.scores[criterion.name] for criterion in ranker.criteria)


def _best_first(ranked: Ranked[Design]) -> float:
    return -ranked.total


def _best_in(pool: Pool, treatment: Treatment) -> Ranked[Design] | None:
    good = (ranked for ranked in pool if ranked.total >= pool[0].total - _WORTH_ITS_OWN)
    return next((ranked for ranked in good if ranked.candidate.treatment == treatment), None)


def _shared_treatment(pools: Sequence[Pool]) -> Treatment:
    """Picks the treatment in which the canvases give up least. One that cannot have it loses most."""

    def loss(treatment: Treatment) -> float:
        bests = ((pool[0], _best_in(pool, treatment)) for pool in pools)
        return sum(own.total - best.total if best else _WORTH_ITS_OWN for own, best in bests)

    return min((each for look in LOOKS for each in TREATMENTS[look]), key=loss)


def _solvers(photo: Photo, brief: Brief) -> Iterator[Solver]:
    """Tries constraints on the whole photo first, and on a panel if a head is in the way or cut there."""
    if brief.task == "unconstrained":
        return
    scene = full_bleed_scene(photo, brief)
    may_split = bool(scene.kept_clear) and not any(slot.is_placed for slot in brief.slots)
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
