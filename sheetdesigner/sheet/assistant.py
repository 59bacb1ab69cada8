"""Where a model joins in. It can only relabel components and add candidates to the pool."""

from __future__ import annotations

from typing import Protocol

from ..core.loop import Proposer
from ..core.ranker import Ranked, Ranker
from .components import Structure
from .layout.scene import Scene
from .layout.tracks import Layout
from .survey import Survey


class Assistant(Protocol):
    def describe(self, before: Survey) -> Structure:
        """The same components, with its own topic, types, descriptions and further relations."""
        ...

    def proposers(self, scene: Scene) -> list[Proposer[Layout]]: ...

    def populate(
        self, scene: Scene, before: Survey, ranker: Ranker[Layout], best: Ranked[Layout]
    ) -> Ranked[Layout]:
        """The best of `best` and of other widths and heights for it. Fitting then mends any that cut text."""
        ...
