"""One workbook's exchange with a model, stage by stage."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from ...core.loop import Proposer
from ...core.ranker import Ranked, Ranker
from ...models import MeteredChat, ModelSettings, connect
from ...text.plain import one_line
from ...xlsx.references.dependencies import Dependencies
from ...xlsx.styles.model import Style
from ..arrange.scene import Scene
from ..arrange.tracks import Layout
from ..job import Outcome, Settings
from ..measure.snapshot import SheetSnapshot
from ..model import SheetModel
from ..pipeline import design_sheet
from .describing import describe
from .excerpt import CHARACTERS, excerpt
from .method import Method
from .pictures import Exemplars
from .placing import Placer
from .populating import populations

MOST_COMPONENTS = 40
_CLEAR_GAIN = 0.005  # arbitrary sizes move the rank by a few thousandths, one way or the other


def design_with_model(
    dependencies: Dependencies, work: Mapping[str, Settings], model: ModelSettings, method: Method
) -> tuple[list[Outcome], dict[str, Any]]:
    """Each sheet's outcome, and the report on the model. Sheets wait for their replies side by side."""
    book, exemplars = dependencies.book, Exemplars(method.exemplars)
    chat = connect(model if method.uses("vision") else replace(model, text_only=True))
    assistants = {n: _Assistant(chat, method, exemplars, book.styles) for n in work}

    def design(name: str) -> Outcome:
        return design_sheet(dependencies, book.sheets[name], replace(work[name], assistant=assistants[name]))

    with ThreadPoolExecutor(model.concurrency) as pool:
        outcomes = list(pool.map(design, work))
    withheld = {name: each.withheld for name, each in assistants.items() if each.withheld}
    return outcomes, chat.report() | {"withheld": withheld}


class _Assistant:
    """For one sheet."""

    def __init__(
        self, chat: MeteredChat, method: Method, exemplars: Exemplars, styles: Sequence[Style]
    ) -> None:
        self._chat, self._method, self._exemplars, self._styles = chat, method, exemplars, styles
        self._words: list[str] = []  # for each component, once the model has been shown the sheet
        self.withheld: str | None = None  # why the model does not see the sheet

    def describe(self, before: SheetSnapshot) -> SheetModel:
        sheet, built_in = before.sheet, before.structure.components
        if sheet.hidden or len(built_in) > MOST_COMPONENTS:
            crowded = f"it has more than {MOST_COMPONENTS} components"
            self.withheld = "it is hidden" if sheet.hidden else crowded
            return before.structure
        excerpts = [excerpt(before, self._styles, number) for number in range(len(built_in))]
        told = describe(self._chat, sheet.name, before.structure, excerpts)
        # Later prompts never quote a built-in description, which may draw on more than an excerpt.
        self._words = [
            each.description or one_line(", ".join(rows[0] if rows else []), CHARACTERS)
            for each, rows in zip(told.components, excerpts, strict=True)
        ]
        components = [
            replace(new, description=new.description or old.description)
            for new, old in zip(told.components, built_in, strict=True)
        ]
        return replace(told, components=components)

    def proposers(self, scene: Scene) -> list[Proposer[Layout]]:
        return [Placer(self._chat, self._method, self._exemplars, scene, self._words)] if self._words else []

    def populate(
        self, scene: Scene, before: SheetSnapshot, ranker: Ranker[Layout], best: Ranked[Layout]
    ) -> Ranked[Layout]:
        if not self._words:
            return best
        proposer = best.proposer if best.proposer == Placer.name else f"{best.proposer}+{Placer.name}"
        pool = []
        for layout in populations(self._chat, scene, before, best.candidate, self._method.populations):
            if (ranked := ranker.rank(layout, proposer)) and not ranked.scores["collisions"]:
                pool.append(ranked)
            else:
                self._chat.drop("populate", "unsafe")
        if pool and not self._method.uses("ranker"):
            return pool[0]
        better = [ranked for ranked in pool if ranked.total > best.total + _CLEAR_GAIN]
        return max(better, key=lambda ranked: ranked.total, default=best)
