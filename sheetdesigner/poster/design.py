"""From a picture and some words to finished posters."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from ..core.errors import InputError, UsageError
from ..core.files import Source
from ..core.loop import run_loop
from ..core.ranker import Ranker
from ..themes import ThemeSource
from .branding import Branding
from .canvas import DEFAULT_LONGEST_SIDE, MAX_SIDE, Canvas, Size, parse_size
from .layout.brief import Brief
from .layout.elements import Design
from .layout.ranking import poster_ranker
from .layout.search import Pool, full_bleed_scene, search, winners
from .picture.faces import SEARCHED_SIDE
from .picture.files import flattened, load_picture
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
MAX_SIZES = 20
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
    button: str | None = None,
    small_print: str | None = None,
    theme: ThemeSource | None = None,
    logo: Source | None = None,
    sizes: Sequence[str | Size] = (),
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
    """
    canvases = canvases_of(sizes)
    if mask is not None and learned:
        raise UsageError("give a mask or ask for the learned saliency map, not both")
    if examples is not None and not model:
        raise UsageError("examples are shown to a model; name one with --model")
    _check_method(method, rounds)
    branding = Branding(theme, font, logo)
    slots = branding.slots([texts] if isinstance(texts, str) else texts, price, button, small_print)
    photo = load_photo(image, canvases, mask, learned)
    scheme = branding.scheme(photo)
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
            may_correct_subject=mask is None,
        )

    searches = []
    for canvas in canvases or [Canvas(photo.picture.size)]:
        try:
            brief = _constrained(Brief(canvas, slots, scheme, branding.logo), constraints)
            searches.append(_search(photo, brief, consult))
        except InputError as error:
            if on_error is None:
                raise
            on_error(error)
    return _finished(searches, branding, "mask" if mask is not None else "learned" if learned else "built-in")


def canvases_of(sizes: Sequence[str | Size]) -> list[Canvas]:
    distinct = dict.fromkeys(map(parse_size, [sizes] if isinstance(sizes, str) else sizes))
    if len(distinct) > MAX_SIZES:
        raise UsageError(f"give at most {MAX_SIZES} sizes in one call")
    return list(map(Canvas, distinct))


def load_photo(
    image: Source, canvases: Sequence[Canvas], mask: Source | None = None, learned: bool = False
) -> Photo:
    """Reads a picture at the resolution that the canvases need, and finds its subject and heads."""
    if canvases:
        needed = max(SEARCHED_SIDE, *(max(canvas.size) for canvas in canvases))
        picture = load_picture(image, "picture", 2 * MAX_SIDE, enough=needed)
    else:
        picture = load_picture(image, "picture", DEFAULT_LONGEST_SIDE)
    if mask is not None:
        return Photo(flattened(picture), mask_saliency(mask, picture))
    return Photo(flattened(picture), learned_saliency(picture) if learned else estimated_saliency(picture))


def _check_method(method: str, rounds: int) -> None:
    if method not in get_args(Approach):
        raise UsageError(f"the method is one of {', '.join(get_args(Approach))}")
    if not 0 <= rounds <= MAX_ROUNDS:
        raise UsageError(f"the number of rounds is 0 to {MAX_ROUNDS}")


def _constrained(brief: Brief, constraints: Source | Mapping[str, Any] | None) -> Brief:
    if constraints is None:
        return brief
    from .layout.constraints import constrained  # pydantic is slow to import

    return constrained(brief, constraints)


def _search(photo: Photo, brief: Brief, consult: Callable[[Scene, Brief], Consultation] | None) -> _Searched:
    """A model goes first, since the built-in search should know if it corrects the subject."""
    if not consult:
        ranker = poster_ranker(brief)
        return _Searched(brief, ranker, search(photo, brief, ranker), None)
    consultation = consult(full_bleed_scene(photo, brief), brief)
    ranker = poster_ranker(brief, consultation.thresholds)
    proposed = run_loop(consultation.proposers, ranker)
    return _Searched(brief, ranker, search(consultation.scene.photo, brief, ranker, proposed), consultation)


def _finished(searches: Sequence[_Searched], branding: Branding, saliency: str) -> list[Poster]:
    posters = []
    bests = winners([(each.brief, each.ranker, each.pool) for each in searches])
    for (brief, ranker, pool, consultation), best in zip(searches, bests, strict=True):
        report = poster_report(brief, best, branding.notes) | {"saliency": saliency}
        if consultation:
            advice = [criterion.advice for criterion in ranker.advise(best) if criterion.advice]
            report |= consultation.report(pool) | {"advice": advice}
        posters.append(Poster(best.candidate.scene, best.candidate.layout, branding.logo, report))
    return posters
