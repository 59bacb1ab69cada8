"""From a picture and some words to finished posters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from PIL import Image

from ..core.errors import InputError, UsageError
from ..core.files import Source
from ..core.geometry import Box
from ..core.loop import run_loop
from .brief import Brief, Logo, Slot
from .field import Grid, Size
from .fonts import load_face
from .framing import DEFAULT_LONGEST_SIDE, parse_size
from .layout import Layout
from .learned import learned_saliency
from .pictures import flattened, load_picture, name_of
from .ranking import poster_ranker
from .render import render
from .report import poster_report
from .saliency import estimated_saliency, mask_saliency
from .scene import Scene
from .search import Search
from .typeset import MIN_SIZE, Text

if TYPE_CHECKING:
    from ..models import ModelSettings

Approach = Literal["both", "vascar", "two-stage"]
MAX_TEXTS = 8
MAX_SIZES = 20
MAX_ROUNDS = 15
_LONGEST_LOGO_SIDE = 2048


@dataclass(frozen=True)
class Poster:
    scene: Scene
    layout: Layout
    logo: Logo | None
    report: dict[str, Any]

    @cached_property
    def image(self) -> Image.Image:
        return render(self.scene, self.layout, self.logo)

    def without_text(self) -> Image.Image:
        """What the text is set on."""
        return render(self.scene, tuple(each for each in self.layout if each.kind != "text"), self.logo)

    def html(self) -> str:
        """One self-contained page in which the text is still text."""
        from .page import page

        return page(self.scene, self.layout, self.logo)


def design_poster(
    image: Source,
    texts: Sequence[str],
    *,
    logo: Source | None = None,
    sizes: Sequence[str | Size] = (),
    font: Source | None = None,
    mask: Source | None = None,
    learned: bool = False,
    constraints: Source | Mapping[str, Any] | None = None,
    model: ModelSettings | None = None,
    method: Approach = "both",
    rounds: int = MAX_ROUNDS,
    examples: str | Path | None = None,
) -> list[Poster]:
    """One poster for each size, or one at the picture's own size. The first text is the headline.

    Pictures, the font and the constraints are paths or bytes. Nothing is written.
    """
    texts = [texts] if isinstance(texts, str) else texts
    canvases = list(dict.fromkeys(map(parse_size, [sizes] if isinstance(sizes, str) else sizes)))
    for wrong, message in (
        (not 1 <= len(texts) <= MAX_TEXTS, f"give 1 to {MAX_TEXTS} texts with --text, the headline first"),
        (len(canvases) > MAX_SIZES, f"give at most {MAX_SIZES} sizes in one call"),
        (mask is not None and learned, "give a mask or ask for the learned saliency map, not both"),
        (examples is not None and not model, "examples are shown to a model; name one with --model"),
        (method not in get_args(Approach), f"the method is one of {', '.join(get_args(Approach))}"),
        (not 0 <= rounds <= MAX_ROUNDS, f"the number of rounds is 0 to {MAX_ROUNDS}"),
    ):
        if wrong:
            raise UsageError(message)

    face = None if font is None else load_face(font)
    slots = [Slot(f"text{n}", "text", Text(words, n == 1, face)) for n, words in enumerate(texts, 1)]
    mark = None if logo is None else _load_logo(logo)
    slots += [Slot("logo1", "logo")] if mark else []
    picture = load_picture(image, "picture", max([DEFAULT_LONGEST_SIDE, *map(max, canvases)]))
    briefs = [Brief(Box(0, 0, *size), slots, mark) for size in canvases or [picture.size]]
    if constraints is not None:
        from .constraints import constrained

        briefs = [constrained(brief, constraints) for brief in briefs]

    saliency_of = learned_saliency if learned else estimated_saliency
    saliency: Grid = saliency_of(picture) if mask is None else mask_saliency(mask, picture)
    picture, posters = flattened(picture), []
    if model:
        from .examples import load_examples
        from .proposers import Consultation

        bank = load_examples(examples, saliency_of)
    for brief in briefs:
        size = int(brief.canvas.width), int(brief.canvas.height)
        scene = Scene(
            picture, saliency, size, constraints is not None, pale_stage=bool(mark and mark.is_dark)
        )
        search = Search(scene, brief)
        asked = Consultation(scene, brief, model, bank, method, rounds) if model else None
        ranker = poster_ranker(scene, brief, asked.thresholds if asked else {})
        pool = run_loop([search, *(asked.proposers if asked else ())], ranker)
        best = next((each for each in pool if each.scores["rules"] == 0), None)
        if best is None:
            raise _no_layout(brief, search.obstacle)
        report = poster_report(scene, brief, best)
        report["saliency"] = "mask" if mask is not None else "learned" if learned else "built-in"
        if asked:
            report |= asked.report(pool) | {"advice": [each.advice for each in ranker.advise(best)]}
        posters.append(Poster(scene, best.candidate, mark, report))
    return posters


def _load_logo(source: Source) -> Logo:
    drawn = load_picture(source, "logo", _LONGEST_LOGO_SIDE)
    if drawn.mode == "RGBA" and not drawn.getbbox():
        raise InputError(f"{name_of(source, 'logo')} is wholly transparent; choose another file")
    return Logo(drawn)


def _no_layout(brief: Brief, obstacle: str) -> InputError:
    where = f"{brief.canvas.width}x{brief.canvas.height}"
    if brief.task != "unconstrained" and obstacle:
        return InputError(f"the search found no layout on {where} that keeps the constraints: {obstacle}")
    return InputError(
        f"the text does not fit on {where} at {MIN_SIZE} pixels or more; shorten it or choose a larger --size"
    )
