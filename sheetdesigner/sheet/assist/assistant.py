"""Where a model joins in. It can only relabel components and add candidates to the pool."""

from __future__ import annotations

from typing import Protocol

from ...core.loop import Proposer
from ...core.ranker import Ranked, Ranker
from ..arrange.scene import Scene
from ..arrange.tracks import Layout
from ..measure.snapshot import SheetSnapshot
from ..model import SheetModel


class Assistant(Protocol):
    def describe(self, before: SheetSnapshot) -> SheetModel:
        """The same components, with its own topic, types, descriptions and further relations."""
        ...

    def proposers(self, scene: Scene) -> list[Proposer[Layout]]: ...

    def populate(
        self, scene: Scene, before: SheetSnapshot, ranker: Ranker[Layout], best: Ranked[Layout]
    ) -> Ranked[Layout]:
        """The best of `best` and of other widths and heights for it. Fitting then mends any that cut text."""
        ...
