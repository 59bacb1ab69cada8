"""Designs a sheet anew: the loop finds a layout, which is then carried out and fitted."""

from __future__ import annotations

from dataclasses import replace

from ..core.loop import run_loop
from ..core.ranker import Ranked
from ..xlsx.address import hull
from ..xlsx.plan import Restyle
from ..xlsx.styles import Look
from .arrange import arrange, arranged_boxes
from .components import Structure
from .draft import Draft
from .freedom import Freedom
from .job import Job, Outcome
from .layout.judge import sheet_ranker
from .layout.pieces import build_scene
from .layout.scene import Scene
from .layout.search import searches
from .layout.tracks import Layout
from .page import set_up_page
from .safety import prints_everything
from .themes import Theme

_AIRY_ROW = 25  # pixels
_MOST_AIRY_ROWS = 300  # of one table; a longer one keeps its gridlines and its rows' height


def rearrange(job: Job, freedom: Freedom, labels: Structure) -> Outcome | None:
    """`labels` is the structure as a model described it. None if no safe layout moves anything."""
    airy = max((block.area.rows for block in job.structure.blocks), default=0) <= _MOST_AIRY_ROWS
    draft, usual = job.draft(job.theme, ruled=airy), job.sheet.grid.rows.default
    row_height = max(usual, _AIRY_ROW) if job.unstyled and airy else usual
    scene = build_scene(draft.ink, job.structure, freedom, job.before.drawings, row_height)
    if not (best := _best_layout(job, scene, labels)):
        return None
    arrange(draft, scene, best.candidate)
    if job.theme and airy:
        draft.plan.hide_gridlines = True
        _underline_title(job, draft, job.theme)
    job.fit(draft, "confined")
    plan, after = draft.plan, draft.place(arranged_boxes(draft, scene, best.candidate))
    if not (plan.moves or plan.placements):
        return None
    if prints_everything(job.demands, job.structure):
        plan.print_area = hull(component.area for component in after.structure.components)
    if job.theme:
        set_up_page(plan, after)
    return Outcome(plan, job.before, after, None, freedom.pins, bool(job.theme), best.proposer)


def _best_layout(job: Job, scene: Scene, labels: Structure) -> Ranked[Layout] | None:
    settings, assistant, told = job.settings, job.settings.assistant, replace(scene, structure=labels)
    ranker = sheet_ranker(scene) if settings.ranks else replace(sheet_ranker(scene), criteria=())
    proposers = searches(scene, settings.reflects) if settings.searches else []
    proposers += assistant.proposers(told) if assistant else []
    best = next((each for each in run_loop(proposers, ranker, keep=4) if not each.scores["collisions"]), None)
    return assistant.populate(told, job.before, ranker, best) if assistant and best else best


def _underline_title(job: Job, draft: Draft, theme: Theme) -> None:
    """Only one that now spans the sheet, and whose look its author did not choose."""
    if (title := job.structure.title) is None or not draft.plan.merges:
        return
    if job.content.head(job.structure.components[title].area)[-1].styles[0].unstyled:
        area = draft.structure.components[title].area
        draft.plan.restyles.append(Restyle(Look(rule_below=theme.accent), [area._replace(top=area.bottom)]))
