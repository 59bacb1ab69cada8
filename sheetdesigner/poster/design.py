"""Turns a picture and some words into finished posters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from ..core.errors import InputError, UsageError
from ..core.files import Source
from ..core.geometry import Box
from ..core.loop import run_loop
from ..core.ranker import Ranker
from ..themes import ThemeSource
from .boxes import WHOLE_PHOTO, clipped, contains, scaled
from .branding import Branding, Offer
from .canvas import DEFAULT_LONGEST_SIDE, MAX_SIDE, Canvas, Size, parse_size
from .layout.brief import Brief
from .layout.elements import LOOKS, Design, Look
from .layout.ranking import poster_ranker
from .layout.search import Pool, full_bleed_scene, search, unlike, winners
from .paint.scheme import Scheme
from .picture.faces import SEARCHED_SIDE
from .picture.files import flattened, load_picture, upright_size
from .picture.learned import learned_saliency
from .picture.photo import Photo
from .picture.saliency import estimated_saliency, mask_saliency
from .picture.scene import Scene
from .report import poster_report
from .result import Poster

if TYPE_CHECKING:
    from ..models import ModelSettings
    from .assist.proposers import Consultation

Approach = Literal["both", "vascar", "two-stage"]
LookChoice = Literal["auto", Look]
MAX_SIZES = 20
MAX_VARIANTS = 8
MAX_ROUNDS = 15


class _Searched(NamedTuple):
    brief: Brief
    ranker: Ranker[Design]
    pool: Pool
    consultation: Consultation | None


def design_poster(
    image: Source,
    texts: Sequence[str],
    *,
    price: str | None = None,
    old_price: str | None = None,
    button: str | None = None,
    small_print: str | None = None,
    theme: ThemeSource | None = None,
    logo: Source | None = None,
    sizes: Sequence[str | Size] = (),
    look: LookChoice = "auto",
    variants: int = 1,
    focus: Sequence[float] | None = None,
    font: Source | None = None,
    mask: Source | None = None,
    learned: bool = False,
    constraints: Source | Mapping[str, Any] | None = None,
    model: str | ModelSettings | None = None,
    method: Approach = "both",
    rounds: int = MAX_ROUNDS,
    examples: str | Path | None = None,
    on_error: Callable[[InputError], None] | None = None,
) -> list[Poster]:
    """Makes one poster for each size, or one at the picture's own size. The first text is the headline.

    Pictures, the font and the constraints are paths or bytes. Nothing is written. A size that cannot hold the
    content raises an InputError; with `on_error`, that is called with the error and the size is left out.
    With several variants, all sizes of the first come first. `focus` is the left, top, width and height of
    what must stay in sight, in the picture's pixels or in shares of its sides.
    """
    canvases = canvases_of(sizes)
    if mask is not None and learned:
        raise UsageError("give a mask or ask for the learned saliency map, not both")
    if examples is not None and not model:
        raise UsageError("examples are shown to a model; name one with --model")
    _check_choices(method, rounds, look, variants)
    branding = Branding(theme, font, logo)
    slots = branding.slots(
        [texts] if isinstance(texts, str) else texts, Offer(price, old_price, button, small_print)
    )
    photo = load_photo(image, canvases, mask, learned, focus)
    schemes = branding.schemes(photo)
    consult = None
    if model:
        from ..models import ModelSettings
        from .assist.examples import load_examples
        from .assist.proposers import Consultation

        bank = load_examples(examples, learned_saliency if learned else estimated_saliency)
        consult = partial(
            Consultation,
            model=ModelSettings(model) if isinstance(model, str) else model,
            bank=bank,
            method=method,
            rounds=rounds,
            may_correct_subject=mask is None and focus is None,
        )

    searches, looks = [], LOOKS if look == "auto" else (look,)
    for canvas in canvases or [Canvas(photo.picture.size)]:
        try:
            brief = _constrained(Brief(canvas, slots, schemes[0], branding.logo, looks=looks), constraints)
            searches.append(_search(photo, brief, consult))
        except InputError as error:
            if on_error is None:
                raise
            on_error(error)
    saliency = "mask" if mask is not None else "learned" if learned else "built-in"
    return list(_variants(searches, islice(cycle(schemes), variants), branding.notes, saliency))


def canvases_of(sizes: Sequence[str | Size]) -> list[Canvas]:
    distinct = dict.fromkeys(map(parse_size, [sizes] if isinstance(sizes, str) else sizes))
    if len(distinct) > MAX_SIZES:
        raise UsageError(f"give at most {MAX_SIZES} sizes in one call")
    return list(map(Canvas, distinct))


def load_photo(
    image: Source,
    canvases: Sequence[Canvas],
    mask: Source | None = None,
    learned: bool = False,
    focus: Sequence[float] | None = None,
) -> Photo:
    """Reads a picture at the resolution that the canvases need, and finds its subject and heads."""
    if canvases:
        needed = max(SEARCHED_SIDE, *(max(canvas.size) for canvas in canvases))
        picture = load_picture(image, "picture", 2 * MAX_SIDE, enough=needed)
    else:
        picture = load_picture(image, "picture", DEFAULT_LONGEST_SIDE)
    box = None if focus is None else _focus_box(focus, upright_size(image))
    if mask is not None:
        return Photo(flattened(picture), mask_saliency(mask, picture), focus=box, is_masked=True)
    saliency = learned_saliency(picture) if learned else estimated_saliency(picture)
    return Photo(flattened(picture), saliency, focus=box)


def _focus_box(focus: Sequence[float], size: Size) -> Box:
    """Returns the box in shares of the picture's sides. Numbers that are all 1 or less are shares already."""
    if len(focus) != 4 or not (focus[2] > 0 and focus[3] > 0):
        raise UsageError("the focus is four numbers: its left, top, width and height")
    box = Box.sized(*focus) if max(focus) <= 1 else scaled(Box.sized(*focus), 1 / size[0], 1 / size[1])
    if not contains(WHOLE_PHOTO.grown(0.01), box):
        raise UsageError("the focus reaches outside the picture, which is {}x{} pixels".format(*size))
    return clipped(box, WHOLE_PHOTO)


def _check_choices(method: str, rounds: int, look: str, variants: int) -> None:
    if look not in get_args(LookChoice):
        raise UsageError(f"the look is one of {', '.join(get_args(LookChoice))}")
    if not 1 <= variants <= MAX_VARIANTS:
        raise UsageError(f"the number of variants is 1 to {MAX_VARIANTS}")
    if method not in get_args(Approach):
        raise UsageError(f"the method is one of {', '.join(get_args(Approach))}")
    if not 0 <= rounds <= MAX_ROUNDS:
        raise UsageError(f"the number of rounds is 0 to {MAX_ROUNDS}")


def _constrained(brief: Brief, constraints: Source | Mapping[str, Any] | None) -> Brief:
    if constraints is None:
        return brief
    from .layout.constraints import constrained  # pydantic is slow to import

    brief = constrained(brief, constraints)
    if brief.looks == LOOKS:
        return brief
    if not brief.leaves_places_open or ("card" in brief.looks and not brief.may_add_underlays):
        raise UsageError("these constraints decide whether the text has a card or a panel; leave out --look")
    return brief


def _search(photo: Photo, brief: Brief, consult: Callable[[Scene, Brief], Consultation] | None) -> _Searched:
    """A model goes first, since the built-in search should know if it corrects the subject."""
    if not consult:
        ranker = poster_ranker(brief)
        return _Searched(brief, ranker, search(photo, brief, ranker), None)
    consultation = consult(full_bleed_scene(photo, brief), brief)
    ranker = poster_ranker(brief, consultation.thresholds)
    proposed = run_loop(consultation.proposers, ranker)
    return _Searched(brief, ranker, search(consultation.scene.photo, brief, ranker, proposed), consultation)


def _variants(
    searches: Sequence[_Searched], schemes: Iterable[Scheme], notes: Sequence[str], saliency: str
) -> Iterator[Poster]:
    """Yields a poster of each size for each scheme. Each avoids the layouts of those before it."""
    earlier: list[list[Design]] = [[] for _ in searches]
    for number, scheme in enumerate(schemes, 1):
        if number > 1:
            searches = [_searched_again(each, scheme) for each in searches]
        pairs = list(zip(searches, earlier, strict=True))
        bests = winners([(each.brief, each.ranker, unlike(each.pool, others)) for each, others in pairs])
        for ((brief, ranker, pool, consultation), others), best in zip(pairs, bests, strict=True):
            others.append(best.candidate)
            report = poster_report(brief, best, notes) | {"saliency": saliency, "variant": number}
            if consultation:
                advice = [criterion.advice for criterion in ranker.advise(best) if criterion.advice]
                report |= consultation.report(pool) | {"advice": advice}
            yield Poster(best.candidate.scene, best.candidate.layout, brief.logo, report)


def _searched_again(last: _Searched, scheme: Scheme) -> _Searched:
    """A model is asked for the first variant only. Where it alone found a layout, that is kept."""
    brief = replace(last.brief, scheme=scheme)
    try:
        return _search(last.pool[0].candidate.scene.photo, brief, None)
    except InputError:
        return last
