"""One sheet to design: what is asked, what is known of it before any change, and what comes of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..core.house_style import HouseStyle
from ..xlsx.address import Area
from ..xlsx.plan import SheetPlan
from ..xlsx.references.demands import Demands
from ..xlsx.references.dependencies import Dependencies
from ..xlsx.sheet import Sheet
from .arrange.verdict import design_marks
from .assist.assistant import Assistant
from .changes import Change
from .finish.painting import is_unstyled
from .measure.snapshot import SheetSnapshot, survey

Mode = Literal["auto", "fit-only", "rearrange"]


@dataclass(frozen=True)
class Settings:
    mode: Mode = "auto"
    theme: HouseStyle | None = None  # None: no styling and no number formats are added
    restyle: bool = False  # the author's decoration gives way to the theme
    formats: Mapping[str, str] = field(default_factory=dict)  # number formats, by heading or range
    paper: str | None = None
    pins: Sequence[Area] = ()  # the user's
    linked: Sequence[Area] = ()  # cells that another workbook reads
    assistant: Assistant | None = None
    searches: bool = True  # the ablations
    reflects: bool = True
    ranks: bool = True


@dataclass(frozen=True)
class Outcome:
    plan: SheetPlan
    before: SheetSnapshot
    after: SheetSnapshot
    kept_because: str | None = None  # None: it was rearranged
    pins: dict[int, str] = field(default_factory=dict)  # by component
    themed: bool = False
    proposer: str | None = None
    changes: Sequence[Change] = ()


class Job:
    def __init__(self, dependencies: Dependencies, sheet: Sheet, settings: Settings) -> None:
        self.dependencies, self.sheet, self.settings = dependencies, sheet, settings
        self.book = dependencies.book
        self.content, self.before = survey(dependencies, sheet)
        self.structure = self.before.structure
        self.marks = design_marks(self.content, self.before.measured)  # why it looks designed, if it does

    @cached_property
    def unstyled(self) -> bool:
        """Whether nobody formatted its tables."""
        return not self.marks and is_unstyled(self.content, self.structure)

    @property
    def demands(self) -> Demands:
        return self.dependencies.demands(self.sheet)
