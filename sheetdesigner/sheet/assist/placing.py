"""The paper's structure placement and dual reflection: the model as a proposer in the loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from PIL.Image import Image
from pydantic import RootModel

from ...core.loop import Feedback
from ...models import MeteredChat, Prompt, ask_for
from ...xlsx.address import Area
from ..arrange.grid_costs import sheet_ranker
from ..arrange.scene import Scene
from ..arrange.tracks import Layout
from ..measure.screen import GUTTER, SCREEN
from . import prompts
from .advice import advice_on
from .layout_brief import layout_brief, piece_names
from .method import Method
from .pictures import Exemplars, layout_sketch
from .ranges import from_ranges, reach

_RANGE = {"type": "string", "pattern": "^[A-Z]{1,3}[1-9][0-9]{0,6}:[A-Z]{1,3}[1-9][0-9]{0,6}$"}


class Placer:
    name = "model"
    patience = 1

    def __init__(
        self, chat: MeteredChat, method: Method, exemplars: Exemplars, scene: Scene, words: Sequence[str]
    ) -> None:
        """`words` describes each component."""
        self._chat, self._method, self._exemplars, self._scene = chat, method, exemplars, scene
        self._names, self._brief = piece_names(scene), layout_brief(scene, words)
        self._free = {name: n for n, name in self._names.items() if not scene.pieces[n].unit.pinned}
        self._ranker = sheet_ranker(scene)
        self.rounds = method.rounds
        self.usable = 0  # the layouts that could have won

    def propose(self) -> Iterator[Layout]:
        content: list[str | Image] = [self._brief]
        if self._method.uses("topic") and self._chat.sees_images:
            content += [prompts.EXEMPLAR, self._exemplars.like(self._scene.structure)]
        return self._ask("place", prompts.PLACE, content, self._method.placements)

    def revise(self, feedback: Feedback[Layout]) -> Iterator[Layout]:
        """A layout in which no piece can be faulted is not sent back, however it scores."""
        best = feedback.best[0]
        advice = advice_on(self._scene, self._names, best, self._method.threshold)
        shown: list[str | Image] = []
        if self._method.uses("rule-reflection"):
            shown.append("\n".join(["Faults, the gravest first:", *advice]))
        if self._method.uses("vision-reflection") and self._chat.sees_images:
            shown += [prompts.SKETCH, layout_sketch(self._scene, best.candidate, self._names)]
        if advice and shown:
            ranges = ", ".join(f"{name} {best.candidate.spots[n].area}" for name, n in self._free.items())
            yield from self._ask("reflect", prompts.REVISE, [self._brief, f"Proposed: {ranges}", *shown], 1)

    def _ask(self, stage: str, rules: str, content: list[str | Image], count: int) -> Iterator[Layout]:
        scene = self._scene
        rules = rules.format(
            width=SCREEN.width,
            depth=SCREEN.height,
            gutter=GUTTER,
            column=scene.column_width,
            row=scene.row_height,
        )
        prompt = Prompt(stage, rules, content, prompts.record(dict.fromkeys(self._free, _RANGE)))
        near = reach(scene)
        for reply in ask_for(self._chat, prompt, RootModel[dict[str, str]], count if self._free else 0):
            try:
                ranges = {number: Area.parse(reply.root[name]) for name, number in self._free.items()}
            except (KeyError, ValueError):
                self._chat.drop(stage, "invalid")
                continue
            if not all(near.holds(Area.cell(*area[:2])) for area in ranges.values()):
                self._chat.drop(stage, "far out")
            elif not (ranked := self._ranker.rank(from_ranges(scene, ranges))):
                self._chat.drop(stage, "unsafe")
            else:
                if ranked.scores["collisions"]:
                    self._chat.drop(stage, "overlapping")  # it can never win, but it may be revised
                else:
                    self.usable += 1
                yield ranked.candidate
