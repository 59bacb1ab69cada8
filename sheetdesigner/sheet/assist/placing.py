"""SheetModel placement and dual reflection: the model as a proposer in the loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PIL.Image import Image
from pydantic import RootModel

from ...core.loop import Feedback
from ...models import MeteredChat, Prompt, ask_for
from ...xlsx.address import WHOLE_SHEET, Area
from ..arrange.judge import PAPER_CRITERIA, READER_CRITERIA, THRESHOLD
from ..arrange.rules import is_safe
from ..arrange.scene import Piece, Scene
from ..arrange.tracks import Layout
from . import prompts
from .method import Method
from .pictures import Exemplars, layout_sketch
from .prompts import alias, quoted, relations_line
from .ranges import from_ranges, least_size, reach

_RANGE = {"type": "string", "pattern": "^[A-Z]{1,3}[1-9][0-9]{0,6}:[A-Z]{1,3}[1-9][0-9]{0,6}$"}
_MOST_CLOSED = 8  # ranges that the model is told to avoid; the safety rules know them all


class Placer:
    name = "model"
    patience = 1

    def __init__(
        self, chat: MeteredChat, method: Method, exemplars: Exemplars, scene: Scene, words: Sequence[str]
    ) -> None:
        """`words` describes each component."""
        self._chat, self._method, self._exemplars, self._scene = chat, method, exemplars, scene
        self.rounds = method.rounds
        self._free = {
            alias(piece.unit.components[0]): number
            for number, piece in enumerate(scene.pieces)
            if not piece.unit.pinned and piece.unit.components
        }
        lines = [_line(scene, piece, words) for piece in scene.pieces if piece.unit.components]
        if closed := (scene.limits.closed + scene.limits.occupied)[:_MOST_CLOSED]:
            lines.append("Keep empty: " + ", ".join(map(str, closed)))
        self._brief = "\n".join([f"Topic: {scene.structure.topic}", *lines, relations_line(scene.structure)])

    def propose(self) -> Iterator[Layout]:
        content: list[str | Image] = [self._brief]
        if self._method.uses("topic") and self._chat.sees_images:
            content += [prompts.EXEMPLAR, self._exemplars.like(self._scene.structure)]
        return self._ask("place", prompts.PLACE, content, self._method.placements)

    def revise(self, feedback: Feedback[Layout]) -> Iterator[Layout]:
        best, threshold = feedback.best[0], self._method.threshold
        paper = [replace(c, threshold=threshold) if c.threshold == THRESHOLD else c for c in PAPER_CRITERIA]
        advice = [c.advice for c in (*paper, *READER_CRITERIA) if best.scores[c.name] < c.threshold]
        shown: list[str | Image] = []
        if self._method.uses("rule-reflection"):
            shown.append("\n".join(["Faults:", *advice]))
        if self._method.uses("vision-reflection") and self._chat.sees_images:
            shown += [prompts.SKETCH, layout_sketch(self._scene, best.candidate)]
        if advice and shown:
            ranges = ", ".join(f"{name} {best.candidate.spots[n].area}" for name, n in self._free.items())
            yield from self._ask("reflect", prompts.REVISE, [self._brief, f"Now: {ranges}", *shown], 1)

    def _ask(self, stage: str, rules: str, content: list[str | Image], count: int) -> Iterator[Layout]:
        scene = self._scene
        rules = rules.format(column=scene.column_width, row=scene.row_height)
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
            elif is_safe(scene, layout := from_ranges(scene, ranges)):
                yield layout
            else:
                self._chat.drop(stage, "unsafe")


def _line(scene: Scene, piece: Piece, words: Sequence[str]) -> str:
    unit, components = piece.unit, scene.structure.components
    first, *others = unit.components
    rows, columns = least_size(scene, piece)
    kept_clear = [*unit.claims, *(room.area for room in piece.rooms)]
    facts = [f"{rows} rows x {columns} columns", f"{piece.width:.0f} px wide"]
    if unit.pinned:
        facts = [f"fixed at {unit.frame}"]
    else:
        facts += [
            text
            for applies, text in (
                (piece.elastic, "or more: resizable"),
                (unit.down == (0, 0), f"must start in row {unit.frame.top}"),
                (unit.across == (0, 0), f"must keep the columns of {unit.frame}"),
                (any(c.columns == WHOLE_SHEET.columns for c in kept_clear), "nothing beside it"),
                (any(c.bottom > unit.frame.bottom for c in kept_clear), "no cells under it"),
                (bool(others), "includes " + " ".join(map(alias, others))),
            )
            if applies
        ]
    return f"{alias(first)} {components[first].type} {quoted(words[first])}: {', '.join(facts)}"
