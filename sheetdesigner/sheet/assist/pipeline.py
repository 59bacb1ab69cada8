"""One workbook's exchange with a model, stage by stage, and the report of what came of it."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from PIL.Image import Image

from ...core.loop import Proposer
from ...core.ranker import Ranked, Ranker
from ...models import MeteredChat, ModelSettings, Prompt, ask_for, connect
from ..arrange.scene import Scene
from ..arrange.tracks import Layout
from ..job import Job, Outcome, Settings
from ..measure.snapshot import SheetSnapshot
from ..pipeline import design_sheet
from ..readings import Readings
from . import prompts
from .assistant import Review
from .briefing import MOST_COMPONENTS, Briefing
from .claims import Claims
from .doubts import is_worth_asking
from .method import Method
from .pictures import Draw, Exemplars, masked_picture
from .placing import Placer
from .populating import Sizer
from .reply import Reply, reply_schema

_BEARABLE_LOSS = 0.1  # Padding takes room, which the ranker counts, and eases reading, which it cannot see.


@dataclass
class _SheetReport:
    """What the model did to one sheet that it was asked about."""

    corrections: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    layouts: int = 0  # that it proposed, and that were safe
    proposer: str | None = None
    changed: bool = False  # the sheet differs from what a run without a model gives


def design_with_model(
    readings: Readings,
    work: Mapping[str, Settings],
    model: ModelSettings,
    method: Method,
    draw: Draw,
) -> tuple[list[Outcome], dict[str, Any]]:
    """Returns each sheet's outcome, and the report on the model. Sheets wait for replies side by side."""
    exemplars = Exemplars(method.exemplars)
    chat = connect(model if method.uses("vision") else replace(model, text_only=True))
    assistants = {name: _Assistant(chat, method, exemplars, draw) for name in work}

    def design(name: str) -> Outcome:
        sheet, settings, assistant = readings.dependencies.book.sheets[name], work[name], assistants[name]
        outcome = design_sheet(readings, sheet, settings, assistant)
        if sheet_report := assistant.sheet_report:
            sheet_report.layouts, sheet_report.proposer = assistant.layouts, outcome.proposer
            if sheet_report.corrections or Placer.name in (outcome.proposer or ""):
                # A correction may alter nothing that is written, and only a run without it can tell.
                alone = design_sheet(readings, sheet, replace(settings, searches=True))
                sheet_report.changed = alone.plan != outcome.plan
        return outcome

    with ThreadPoolExecutor(model.concurrency) as pool:
        outcomes = list(pool.map(design, work))
    return outcomes, chat.report() | {
        "sheets": {name: asdict(each.sheet_report) for name, each in assistants.items() if each.sheet_report},
        "withheld": {name: each.withheld for name, each in assistants.items() if each.withheld},
    }


class _Assistant:
    """Asks the model about one sheet, at each stage of its design."""

    def __init__(self, chat: MeteredChat, method: Method, exemplars: Exemplars, draw: Draw) -> None:
        self._chat, self._method, self._exemplars, self._draw = chat, method, exemplars, draw
        self._briefing: Briefing | None = None  # once the model has been shown a sheet that may move
        self._words: list[str] = []  # that describe each component in later prompts
        self._placers: list[Placer] = []
        self.sheet_report: _SheetReport | None = None
        self.withheld: str | None = None  # why the model does not see the sheet

    @property
    def layouts(self) -> int:
        return sum(placer.usable for placer in self._placers)

    def review(self, job: Job, rearranges: bool) -> Review:
        unchanged = Review(job.structure, job.structure, job.settings)
        rearranges &= len(job.structure.components) <= MOST_COMPONENTS
        if job.sheet.hidden:
            self.withheld = "it is hidden"
            return unchanged
        if not rearranges and not is_worth_asking(job):
            return unchanged
        self.sheet_report = sheet_report = _SheetReport()
        may_keep = rearranges and job.settings.mode != "rearrange"  # the user's word outranks the model's
        briefing = Briefing(job, job.structure, rearranges)
        replies = ask_for(self._chat, self._question(job, briefing, may_keep), Reply)
        reply = replies[0] if replies else Reply(corrections=[])
        claims, keeps = Claims(job, reply, briefing.text), may_keep and reply.keep_arrangement
        sheet_report.corrections = claims.taken + ["the arrangement as deliberate"] * keeps
        sheet_report.refused = claims.refused
        review = claims.review(keeps)
        if rearranges and len(components := review.structure.components) <= MOST_COMPONENTS:
            self._briefing = briefing = Briefing(job, review.structure, rearranges)
            self._words = [
                claims.descriptions.get(n) or briefing.first_words(n) for n in range(len(components))
            ]
        return review

    def _question(self, job: Job, briefing: Briefing, may_keep: bool) -> Prompt:
        instructions = (
            prompts.READ + prompts.READ_FOR_LAYOUT * briefing.rearranges + prompts.MAY_KEEP * may_keep
        )
        content: list[str | Image] = [briefing.text]
        if self._chat.sees_images:
            content += [prompts.PICTURE, masked_picture(self._draw, job.before, briefing.excerpts)]
        count = min(len(job.structure.components), MOST_COMPONENTS)
        return Prompt("describe", instructions, content, reply_schema(count, briefing.rearranges, may_keep))

    def proposers(self, scene: Scene) -> list[Proposer[Layout]]:
        has_one_answer = len(scene.pieces) == 1 and self._method.uses("search")
        if not self._briefing or has_one_answer:
            return []
        self._placers.append(Placer(self._chat, self._method, self._exemplars, scene, self._words))
        return [self._placers[-1]]

    def populate(
        self, scene: Scene, before: SheetSnapshot, ranker: Ranker[Layout], best: Ranked[Layout]
    ) -> Ranked[Layout]:
        if not self._briefing:
            return best
        proposer = best.proposer if best.proposer == Placer.name else f"{best.proposer}+{Placer.name}"
        sizer, pool = Sizer(scene, before, best.candidate, self._briefing), []
        layouts = sizer.ask(self._chat, self._method.populations)
        for layout in (each for each in layouts if sizer.changes(each)):
            if (ranked := ranker.rank(layout, proposer)) and not ranked.scores["collisions"]:
                pool.append(ranked)
            else:
                self._chat.drop("populate", "unsafe")
        if pool and not self._method.uses("ranker"):
            return pool[0]
        bearable = [ranked for ranked in pool if ranked.total > best.total - _BEARABLE_LOSS]
        return max(bearable, key=lambda ranked: ranked.total, default=best)
