"""Where a language model joins in: it corrects the reading of a sheet, and adds layouts for the ranker."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..job import Job, Settings
from ..measure.snapshot import SheetSnapshot
from ..model import SheetModel

if TYPE_CHECKING:
    from ...core.loop import Proposer
    from ...core.ranker import Ranked, Ranker
    from ..arrange.scene import Scene
    from ..arrange.tracks import Layout


class Review(NamedTuple):
    structure: SheetModel  # with every link that the first reading had
    first_reading: SheetModel  # of the same components
    settings: Settings
    keeps_arrangement: bool = False


class Assistant(Protocol):
    def review(self, job: Job, rearranges: bool) -> Review:
        """Checks the built-in reading. `rearranges` says that a new layout is about to be sought."""
        ...

    def proposers(self, scene: Scene) -> list[Proposer[Layout]]: ...

    def populate(
        self, scene: Scene, before: SheetSnapshot, ranker: Ranker[Layout], best: Ranked[Layout]
    ) -> Ranked[Layout]:
        """Returns `best`, or the same placement with better widths and heights."""
        ...
