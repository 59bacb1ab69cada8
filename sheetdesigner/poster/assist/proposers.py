"""The two proposers that ask a model: VASCAR, and a plan in words followed by HTML."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...core.geometry import Axis, Box
from ...core.loop import Feedback, Proposer
from ...core.ranker import Ranked
from ...models import ModelSettings, Prompt, connect
from ...models.structured import without_thoughts
from ..boxes import whole
from ..layout.brief import Brief
from ..layout.elements import KINDS, MAX_ELEMENTS, Design, Element
from ..paint.finish import finish
from ..picture.scene import Scene
from . import markup, prompts
from .examples import Entry, retrieve, thresholds

CANDIDATES = 5
_MAX_PLAN = 4000  # characters


class Consultation:
    """One canvas's exchange with a model."""

    def __init__(
        self,
        scene: Scene,
        brief: Brief,
        model: ModelSettings,
        bank: Sequence[Entry],
        method: str,
        rounds: int,
    ) -> None:
        self.scene, self.brief, self.chat = scene, brief, connect(model)
        self.examples = retrieve(bank, scene)
        self.thresholds = thresholds(self.examples)
        self.query = prompts.query(scene, brief)
        self.plan: str | None = None
        every: list[Proposer[Design]] = [Vascar(self, rounds), TwoStage(self)]
        self.proposers = [proposer for proposer in every if method in ("both", proposer.name)]

    def layouts(self, stage: str, content: prompts.Content) -> Iterator[Design]:
        """Flawed layouts are kept: the ranker marks them down, and the model learns why."""
        for reply in self.chat.ask(Prompt(stage, prompts.LAY_OUT, content), CANDIDATES):
            draft = self._assigned(markup.parse(self.scene, reply))
            if 0 < len(draft) <= max(MAX_ELEMENTS, len(self.brief.slots) + 1):
                yield finish(self.scene, self.brief, draft)
            else:
                self.chat.drop(stage, "no layout")

    def report(self, pool: Sequence[Ranked[Design]]) -> dict[str, Any]:
        return {
            "plan": self.plan,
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
                draft.append(Element(slot.kind, slot.box or whole(box), slot.id))
            elif element.kind == "underlay" and self.brief.is_open:
                draft.append(element)
        return draft


class Vascar:
    name = "vascar"
    patience = 2

    def __init__(self, consultation: Consultation, rounds: int) -> None:
        self._asked, self.rounds = consultation, rounds
        self._opening = prompts.shown_layouts(consultation.examples) + consultation.query

    def propose(self) -> Iterator[Design]:
        return self._asked.layouts("vascar", self._opening)

    def revise(self, feedback: Feedback[Design]) -> Iterator[Design]:
        content = list(self._opening)
        for ranked in reversed(feedback.best):
            content += prompts.shown_attempt(
                self._asked.scene, self._asked.brief, ranked.candidate.layout, ranked.total
            )
        advice = (criterion.advice for criterion in feedback.advice if criterion.advice)
        content.append(" ".join(["Write a new layout that scores higher than these.", *advice]))
        return self._asked.layouts("vascar-revise", content)


class TwoStage:
    name = "two-stage"
    rounds = patience = 0

    def __init__(self, consultation: Consultation) -> None:
        self._asked = consultation

    def propose(self) -> Iterator[Design]:
        asked, examples = self._asked, self._asked.examples[:5]  # the paper gains nothing from ten
        planning = prompts.shown_plans(examples, with_layouts=False) + asked.query
        for plan in asked.chat.ask(Prompt("plan", prompts.PLAN, planning)):
            asked.plan = without_thoughts(plan).strip()[:_MAX_PLAN]
            content = [
                *prompts.shown_plans(examples, with_layouts=True),
                *asked.query,
                f"Plan:\n{asked.plan}",
            ]
            yield from asked.layouts("plan-layout", content)

    def revise(self, feedback: Feedback[Design]) -> Iterator[Design]:
        return iter(())
