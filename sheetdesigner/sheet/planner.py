"""Designs one sheet: detect, describe, place, populate, style."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal

import numpy as np

from ..core.arrays import Ints
from ..core.geometry import Box, bounds
from ..core.loop import run_loop
from ..xlsx.address import WHOLE_SHEET, Area, hull
from ..xlsx.areas import as_array
from ..xlsx.demands import Pin
from ..xlsx.dependencies import Dependencies
from ..xlsx.moves import Moves
from ..xlsx.plan import Restyle, SheetPlan
from ..xlsx.sheet import Sheet
from ..xlsx.styles import Look
from .arrange import arrange, arranged_boxes
from .assistant import Assistant
from .clusters import clusters
from .draft import Draft
from .fit import fit, parts_of
from .layout.judge import sheet_ranker
from .layout.scene import Scene, build_scene
from .layout.search import searches
from .layout.tracks import Layout
from .page import set_up_page
from .safety import USER_PIN, Freedom, find_freedom, prints_everything
from .survey import Survey, survey
from .themes import Theme, is_unstyled, theme_restyles
from .uncover import uncovered
from .verdict import design_marks, is_closed_up, is_tight, why_keep

Mode = Literal["auto", "fit-only", "rearrange"]
_WORTH_MOVING = 0.5  # of the score
_AIRY_ROW = 25
_MOST_AIRY_ROWS = 300
_MACROS = "the workbook has macros, which may name any cell; --rearrange moves it all the same"


@dataclass(frozen=True)
class Settings:
    mode: Mode = "auto"
    theme: Theme | None = None
    pins: Sequence[Area] = ()
    assistant: Assistant | None = None
    searches: bool = True  # the ablations
    reflects: bool = True
    ranks: bool = True


@dataclass(frozen=True)
class Outcome:
    plan: SheetPlan
    before: Survey
    after: Survey
    kept_because: str | None = None  # None: it was rearranged
    pins: dict[int, str] = field(default_factory=dict)  # by component
    themed: bool = False
    proposer: str | None = None


def design_sheet(dependencies: Dependencies, sheet: Sheet, settings: Settings) -> Outcome:
    planner = _Planner(dependencies, sheet, settings)
    outcome, labels = planner.outcome(), planner.labels
    outcome.before.settle()
    outcome.after.settle()
    if labels is planner.structure:
        return outcome
    return replace(outcome, before=outcome.before.relabelled(labels), after=outcome.after.relabelled(labels))


class _Planner:
    def __init__(self, dependencies: Dependencies, sheet: Sheet, settings: Settings) -> None:
        self.dependencies, self.sheet, self.settings = dependencies, sheet, settings
        self.content, self.before = survey(dependencies, sheet)
        self.structure = self.labels = self.before.structure
        self.marks = design_marks(self.content, self.structure)
        self.unstyled = not self.marks and is_unstyled(self.content, self.structure)
        self.theme = settings.theme if self.unstyled else None
        self.has_header = any(block.header_rows for block in self.structure.blocks)

    def outcome(self) -> Outcome:
        before, mode = self.before, self.settings.mode
        if self.sheet.protected or not self.structure.components:
            state = "protected" if self.sheet.protected else "empty"
            return Outcome(SheetPlan(self.sheet.name), before, before, f"it is {state}")
        if self.settings.assistant:
            self.labels = self.settings.assistant.describe(before)
        if mode == "fit-only":
            return self._keep("you asked to fit only", None)
        freedom = self._freedom(before)
        if reason := self._why_keep(freedom, before, self.unstyled):
            kept = self._keep(reason, freedom)
            # Fitting shifts drawings among the cells. If that leaves a mess, a second run would move it.
            if kept.plan.empty or kept.after.drawings == before.drawings or self.marks:
                return kept
            if self._why_keep(self._freedom(kept.after), kept.after, self.unstyled and not kept.themed):
                return kept
        outcome = self._rearrange(freedom) or (freedom.hemmed_in and self._rearrange(freedom.loosened()))
        if not outcome or outcome.after.score.total < before.score.total + self._least_gain(freedom, outcome):
            return self._keep("no other arrangement is safe and clearly better", freedom)
        return outcome

    def _least_gain(self, freedom: Freedom, outcome: Outcome) -> float:
        """A sheet that looks as placement leaves one is moved again only for a clearly better score."""
        if outcome.after.defects.collisions < self.before.defects.collisions:
            return -inf
        if is_tight(freedom.units):
            return _WORTH_MOVING
        return (
            _WORTH_MOVING / 4 if self.settings.mode == "rearrange" and is_closed_up(freedom.units) else -inf
        )

    def _why_keep(self, freedom: Freedom, state: Survey, unstyled: bool) -> str | None:
        asked = self.settings.mode == "rearrange"
        if self.marks and not asked:
            return f"it looks designed: {self.marks}"
        if self.structure.blocks and all(unit.pinned for unit in freedom.units if not unit.floating):
            return "every block of cells is pinned"
        if self.sheet.hidden and not asked:
            return "it is hidden"
        return None if asked else why_keep(freedom.units, unstyled, state)

    def _freedom(self, state: Survey) -> Freedom:
        book = self.dependencies.book
        pins = [Pin(as_array(self.settings.pins), USER_PIN)]
        if book.has_macros and self.settings.mode != "rearrange":
            pins.append(Pin(as_array([WHOLE_SHEET]), _MACROS))
        demands = self.dependencies.demands(self.sheet)
        return find_freedom(state.ink, state.ink.styles, state.structure, demands, state.drawings, pins)

    def _draft(self, ruled: bool) -> Draft:
        draft = Draft(self.before)
        if self.theme:
            draft.plan.restyles = theme_restyles(self.content, self.structure, self.theme, ruled)
            draft.refresh()
        return draft

    def _rearrange(self, freedom: Freedom) -> Outcome | None:
        short = max((block.area.rows for block in self.structure.blocks), default=0) <= _MOST_AIRY_ROWS
        draft = self._draft(ruled=short)
        usual = self.sheet.grid.rows.default
        row_height = max(usual, _AIRY_ROW) if self.unstyled and short else usual
        scene = build_scene(draft.ink, self.structure, freedom, self.before.drawings, row_height)
        ranker = sheet_ranker(scene)
        if not self.settings.ranks:
            ranker = replace(ranker, criteria=())
        assistant = self.settings.assistant
        proposers = searches(scene, self.settings.reflects) if self.settings.searches else []
        told = replace(scene, structure=self.labels)
        proposers += assistant.proposers(told, self.before) if assistant else []
        ranked = [each for each in run_loop(proposers, ranker, keep=4) if not each.scores["collisions"]]
        if not ranked:
            return None
        best = assistant.populate(told, self.before, ranker, ranked[0]) if assistant else ranked[0]
        outcome = self._populate(draft, scene, best.candidate, short)
        if not (outcome.plan.moves or outcome.plan.placements):
            return None
        return replace(outcome, proposer=best.proposer)

    def _populate(self, draft: Draft, scene: Scene, layout: Layout, ruled: bool) -> Outcome:
        arrange(draft, scene, layout)
        plan, title = draft.plan, self.structure.title
        if self.theme and ruled:
            plan.hide_gridlines = True
            if title is not None and plan.merges and self._is_plain(title):
                area = draft.structure.components[title].area
                plan.restyles.append(
                    Restyle(Look(rule_below=self.theme.accent), [area._replace(top=area.bottom)])
                )
        self._fit(draft, rearranged=True)
        unaided, boxes = self._drawn(draft)
        after = draft.place(arranged_boxes(draft, scene, layout, boxes), unaided)
        if prints_everything(self.dependencies.demands(self.sheet), self.structure):
            plan.print_area = hull(component.area for component in after.structure.components)
        if self.theme:
            set_up_page(plan, after)
        return Outcome(plan, self.before, after, None, self._pins(scene.freedom), bool(self.theme))

    def _is_plain(self, block: int) -> bool:
        return self.content.head(self.structure.components[block].area)[-1].styles[0].unstyled

    def _keep(self, reason: str, freedom: Freedom | None) -> Outcome:
        draft = self._draft(ruled=False) if self.has_header else Draft(self.before)
        themed = not draft.plan.empty
        self._fit(draft, rearranged=False)
        unaided, boxes = self._drawn(draft)
        if freedom:
            staying = {each for unit in freedom.units if USER_PIN in unit.reasons for each in unit.components}
            staying |= self._masks() if self.marks else set()
            held = {self.structure.components[each].drawing for each in staying}
            found = clusters(self.sheet.drawings, boxes)
            free = [each for each in found if "control" not in each.kinds and not held & {*each.members}]
            boxes = uncovered(draft.ink, draft.structure.blocks, boxes, free) if boxes else boxes
        after = draft.place(boxes, unaided)
        if themed:
            set_up_page(draft.plan, after)
        return Outcome(draft.plan, self.before, after, reason, self._pins(freedom) if freedom else {}, themed)

    def _masks(self) -> set[int]:
        """Charts that a designer laid over their own helper cells, to hide them."""
        areas = [component.area for component in self.structure.components]
        return {chart for block, chart in self.structure.relations if areas[chart].holds(areas[block])}

    def _fit(self, draft: Draft, rearranged: bool) -> None:
        parts = parts_of(draft.ink, draft.structure.blocks)

        def reserved() -> Ints:
            return Moves(draft.plan.moves).areas(np.concatenate(self.dependencies.demands(self.sheet).spans))

        afresh = self.unstyled and self.has_header and not rearranged
        draft.adopt(fit(draft.ink, parts, afresh, bool(self.marks), rearranged, reserved))
        draft.refresh()

    def _drawn(self, draft: Draft) -> tuple[list[Box], list[Box]]:
        """Each drawing where its anchors alone put it, and the same with pictures and charts in
        proportion.
        """
        grid, moves, drawings = draft.ink.grid, Moves(draft.plan.moves), self.sheet.drawings
        old = self.before.drawings
        unaided = [
            d.box(grid, *(moves.offset(Area.cell(*d.start[:2])) if d.start else (0, 0))) for d in drawings
        ]
        boxes = list(unaided)
        for members, was, kinds in clusters(drawings, old):
            now = bounds(unaided[n] for n in members)
            change = max(
                abs(now.width - was.width) / (was.width or 1),
                abs(now.height - was.height) / (was.height or 1),
            )
            if "control" not in kinds and ("picture" in kinds or (kinds != {"shape"} and change > 0.15)):
                for number in members:
                    boxes[number] = old[number].shifted(now.left - was.left, now.top - was.top)
        return unaided, boxes

    def _pins(self, freedom: Freedom) -> dict[int, str]:
        return {
            each: "; ".join(unit.reasons)
            for unit in freedom.units
            if unit.reasons
            for each in unit.components
        }
