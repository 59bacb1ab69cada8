"""One sheet to design: what is asked, what is known of it before any change, and what comes of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from ..core.arrays import Ints
from ..xlsx.address import WHOLE_SHEET, Area
from ..xlsx.areas import as_array
from ..xlsx.demands import Demands, Pin
from ..xlsx.dependencies import Dependencies
from ..xlsx.moves import Moves
from ..xlsx.plan import SheetPlan
from ..xlsx.sheet import Sheet
from .assistant import Assistant
from .draft import Draft
from .fit import Sizing, fit, parts_of
from .freedom import Freedom
from .painting import is_unstyled, theme_restyles
from .safety import find_freedom
from .survey import Survey, survey
from .themes import Theme
from .verdict import design_marks

Mode = Literal["auto", "fit-only", "rearrange"]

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


class Job:
    def __init__(self, dependencies: Dependencies, sheet: Sheet, settings: Settings) -> None:
        self.dependencies, self.sheet, self.settings = dependencies, sheet, settings
        self.content, self.before = survey(dependencies, sheet)
        self.structure = self.before.structure
        self.marks = design_marks(self.content, self.before.ink)
        self.unstyled = not self.marks and is_unstyled(self.content, self.structure)
        self.theme = settings.theme if self.unstyled else None

    @property
    def demands(self) -> Demands:
        return self.dependencies.demands(self.sheet)

    def freedom(self, state: Survey) -> Freedom:
        demands = self.demands
        if self.dependencies.book.has_macros and self.settings.mode != "rearrange":
            demands = replace(demands, pins=[*demands.pins, Pin(as_array([WHOLE_SHEET]), _MACROS)])
        return find_freedom(state, demands, self.settings.pins)

    def draft(self, theme: Theme | None, ruled: bool) -> Draft:
        """`ruled` draws lines to stand in for the gridlines."""
        draft = Draft(self.before)
        if theme:
            draft.plan.restyles = theme_restyles(self.content, self.structure, theme, ruled)
            draft.refresh()
        return draft

    def fit(self, draft: Draft, sizing: Sizing) -> None:
        def reserved() -> Ints:
            return Moves(draft.plan.moves).areas(np.concatenate(self.demands.spans))

        parts = parts_of(draft.ink, draft.structure.blocks)
        draft.adopt(fit(draft.ink, parts, sizing, bool(self.marks), reserved))
        draft.refresh()
