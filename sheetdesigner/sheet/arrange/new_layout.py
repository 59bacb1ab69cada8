"""Ranks new layouts of the cells against the author's."""

from __future__ import annotations

from dataclasses import replace

from ...core.geometry import Axis
from ...core.loop import run_loop
from ...core.ranker import Ranked, Ranker
from ...xlsx.address import WHOLE_SHEET
from ...xlsx.areas import as_array
from ...xlsx.references.demands import Pin
from ..assist.assistant import Assistant
from ..constrain.limits import MoveLimits
from ..constrain.safety import find_move_limits
from ..draft import Draft
from ..job import Job
from ..measure.screen import SCREEN
from .charge import Charge
from .freedom import Freedom
from .grid_costs import GridCosts, sheet_ranker
from .kept import laid_out_as
from .page import Page
from .pieces import build_scene
from .rules import offset_of
from .scene import Scene
from .search import search
from .tidy import tidied
from .tracks import Layout, size_tracks

_MACROS = "the workbook has macros, which may name any cell; --rearrange moves it all the same"
_COMPACTED = 0.6  # Tables that stay get less padding than those of a new layout, once the screen is full.
# A sheet with so few holes, and no chart to tidy, may be an earlier run's. It is charged this much more for.
_FEW_HOLES, _CLOSED_UP = 0.3, 0.6
_LEADERS = 2  # the best layouts, which a model is shown when it revises


def move_limits(job: Job) -> MoveLimits:
    pins = [*job.demands.pins, Pin(as_array(job.settings.linked), "another workbook links to it")]
    if job.book.has_macros and job.settings.mode != "rearrange":
        pins.append(Pin(as_array([WHOLE_SHEET]), _MACROS))
    return find_move_limits(job.before, replace(job.demands, pins=pins), job.settings.pins)


def winning_layout(
    job: Job, draft: Draft, limits: MoveLimits, charge: Charge, assistant: Assistant | None
) -> tuple[Scene, Ranked[Layout]] | None:
    """Returns None if the cells are best left where they are, with the drawings tidied around them."""
    page = Page(job, draft, draft.drawings())
    scene = build_scene(page, draft, limits, charge)
    if job.settings.layout and (
        kept := sheet_ranker(scene).rank(laid_out_as(scene, job.settings.layout), "kept")
    ):
        return scene, kept
    best = _best_layout(job, scene, assistant)
    if not best and limits.some_are_constrained:
        scene = build_scene(page, draft, limits.with_constrained_pinned(), charge)
        best = _best_layout(job, scene, assistant)
    if not best or not any(
        any(offset_of(scene, best.candidate, n)) for n, p in enumerate(scene.pieces) if not p.floats
    ):
        return None
    in_place = tidied(Freedom(Page(job, draft, page.drawings, _growth(scene) * _COMPACTED)))
    authors = in_place.total + GridCosts(scene).paper_score_in_place(in_place.candidate)

    if in_place.candidate == page.boxes and -in_place.scores["holes"] < _FEW_HOLES:
        authors += _CLOSED_UP
    if job.settings.ranks and best.total <= authors:
        return None
    return scene, assistant.populate(scene, job.before, _ranker(job, scene), best) if assistant else best


def _growth(scene: Scene) -> float:
    """Returns the pixels that fitting would add to the first screen's columns, with the cells in place."""
    columns = scene.page.grid.columns
    needed = size_tracks(
        scene, Axis.X, {n: piece.unit.frame.left for n, piece in enumerate(scene.pieces)}
    ).needed
    return sum(
        max(size - columns.size(n), 0) for n, size in needed.items() if columns.start(n) < SCREEN.width
    )


def _best_layout(job: Job, scene: Scene, assistant: Assistant | None) -> Ranked[Layout] | None:
    """The search wins a tie with a model."""
    settings, ranker = job.settings, _ranker(job, scene)
    found = search(scene, ranker, settings.reflects) if settings.searches else []
    if assistant:
        found += run_loop(assistant.proposers(scene), ranker, keep=_LEADERS)
    usable = (each for each in found if not each.scores["collisions"])
    return max(usable, key=lambda each: each.total, default=None)


def _ranker(job: Job, scene: Scene) -> Ranker[Layout]:
    return sheet_ranker(scene) if job.settings.ranks else replace(sheet_ranker(scene), criteria=())
