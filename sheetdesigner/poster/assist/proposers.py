"""Holds the two proposers that ask a model: VASCAR, and a plan in words followed by HTML."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from ...core.geometry import Axis, Box
from ...core.loop import Feedback, Proposer
from ...core.ranker import Ranked
from ...models import ModelSettings, Prompt, connect
from ...models.structured import without_thoughts
from ..boxes import WHOLE_PHOTO, clipped, rounded
from ..layout.brief import Brief
from ..layout.elements import KINDS, MAX_ELEMENTS, Design, Element
from ..paint.finish import finish
from ..picture.scene import Scene
from . import markup, prompts
from .examples import Entry, retrieve, thresholds

CANDIDATES = 5
_LIKELY_SUBJECT = (0.005, 0.8)  # the least and the most of the canvas that a corrected subject may cover
_MAX_PLAN = 4000  # characters


class Consultation:
    """Holds one canvas's exchange with a model."""

    def __init__(
        self,
        scene: Scene,
        brief: Brief,
        model: ModelSettings,
        bank: Sequence[Entry],
        method: str,
        rounds: int,
        may_correct_subject: bool,
    ) -> None:
        self.scene, self.brief, self.chat = scene, brief, connect(model)
        self.examples = retrieve(bank, scene)
        self.thresholds = thresholds(self.examples)
        self.drafts: dict[Design, Sequence[Element]] = {}  # the boxes that the model gave for each design
        self._may_correct = may_correct_subject
        self._subject: Box | None = None
        self.plan: str | None = None
        every: list[Proposer[Design]] = [Vascar(self, rounds), TwoStage(self)]
        self.proposers = [proposer for proposer in every if method in ("both", proposer.name)]

    @property
    def query(self) -> prompts.Content:
        return prompts.query(self.scene, self.brief)

    def layouts(self, stage: str, content: prompts.Content) -> Iterator[Design]:
        """Asks for layouts. One that breaks a rule cannot win, but is kept so that the model learns why."""
        answers = self.chat.ask(Prompt(stage, prompts.LAY_OUT, content), CANDIDATES)
        replies = [markup.parse(self.scene, answer) for answer in answers]
        if self._may_correct and not self.drafts:  # later, the layouts so far were judged on another map
            self._correct_subject([reply.subject for reply in replies if reply.subject], len(replies))
        for reply in replies:
            draft = self._assigned(reply.elements)
            if not 0 < len(draft) <= max(MAX_ELEMENTS, len(self.brief.slots) + 1):
                self.chat.drop(stage, "no layout")
                continue
            design = finish(self.scene, self.brief, draft)
            if any(self.brief.faults(design.scene, design.layout)):
                self.chat.drop(stage, "broke a rule")
            self.drafts[design] = draft
            yield design

    def _correct_subject(self, given: Sequence[Box], replies: int) -> None:
        """Takes the median of the model's boxes, if most of its replies give a likely one."""
        canvas, (least, most) = self.scene.canvas.box, _LIKELY_SUBJECT
        on_canvas = (clipped(box, canvas) for box in given)
        likely = [box for box in on_canvas if least <= box.area / canvas.area <= most]
        if 2 * len(likely) > replies:
            self._subject = Box(*map(median, zip(*likely, strict=True)))
            on_photo = clipped(self.scene.framing.to_photo(self._subject), WHOLE_PHOTO)
            self.scene = replace(self.scene, photo=self.scene.photo.with_subject(on_photo))

    def report(self, pool: Sequence[Ranked[Design]]) -> dict[str, Any]:
        return {
            "plan": self.plan,
            "subject_corrected": self._subject is not None,
            "examples": [example.name for example in self.examples],
            "thresholds": {name: round(value, 5) for name, value in self.thresholds.items()},
            "best_scores": {each.proposer: round(each.total, 4) for each in reversed(pool)},
            "model": self.chat.report(),
        }

    def _assigned(self, elements: Sequence[Element]) -> list[Element]:
        """The n-th box of a type fills that type's n-th slot, with the place or size that was given."""
        unfilled = {kind: iter([slot for slot in self.brief.slots if slot.kind == kind]) for kind in KINDS}
        draft = []
        for element in elements:
            box = element.box
            if slot := next(unfilled[element.kind], None):
                width, height = slot.size or (box.width, box.height)
                box = Box.sized(
                    box.centre(Axis.X) - width / 2, box.centre(Axis.Y) - height / 2, width, height
                )
                draft.append(Element(slot.kind, slot.box or rounded(box), slot.id))
            elif element.kind == "underlay" and self.brief.may_add_underlays:
                draft.append(element)
        return draft


class Vascar:
    name = "vascar"
    patience = 2

    def __init__(self, consultation: Consultation, rounds: int) -> None:
        self._consultation, self.rounds = consultation, rounds
        self._examples = prompts.shown_layouts(consultation.examples)

    def propose(self) -> Iterator[Design]:
        return self._consultation.layouts("vascar", self._examples + self._consultation.query)

    def revise(self, feedback: Feedback[Design]) -> Iterator[Design]:
        content = self._examples + self._consultation.query
        for ranked in reversed(feedback.best):
            draft = self._consultation.drafts[ranked.candidate]
            content += prompts.shown_attempt(self._consultation.brief, draft, ranked.candidate, ranked.total)
        advice = (criterion.advice for criterion in feedback.advice if criterion.advice)
        content.append(" ".join(["Write a new layout that scores higher than these.", *advice]))
        return self._consultation.layouts("vascar-revise", content)


class TwoStage:
    name = "two-stage"
    rounds = patience = 0

    def __init__(self, consultation: Consultation) -> None:
        self._consultation = consultation

    def propose(self) -> Iterator[Design]:
        consultation, examples = (
            self._consultation,
            self._consultation.examples[:5],
        )  # the paper gains nothing from ten
        planning = prompts.shown_plans(examples, with_layouts=False) + consultation.query
        for plan in consultation.chat.ask(Prompt("plan", prompts.PLAN, planning)):
            consultation.plan = without_thoughts(plan).strip()[:_MAX_PLAN]
            content = [
                *prompts.shown_plans(examples, with_layouts=True),
                *consultation.query,
                f"Plan:\n{consultation.plan}",
            ]
            yield from consultation.layouts("plan-layout", content)

    def revise(self, feedback: Feedback[Design]) -> Iterator[Design]:
        return iter(())
