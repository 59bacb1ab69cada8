"""One sheet to design: what is asked, what is known of it before any change, and what comes of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..core.house_style import HouseStyle
from ..xlsx.address import Area
from ..xlsx.page.setup import PageEdit
from ..xlsx.plan import SheetPlan
from ..xlsx.references.demands import Demands
from ..xlsx.sheet import Sheet
from ..xlsx.workbook import PRINT_AREA
from .arrangement import Arrangement
from .changes import Change, Match
from .corrections import Corrections
from .kinds import SheetKind
from .measure.snapshot import SheetSnapshot
from .model import SheetModel
from .passes import Pass
from .readings import Readings

Mode = Literal["auto", "fit-only", "rearrange"]


@dataclass(frozen=True)
class Settings:
    mode: Mode = "auto"
    theme: HouseStyle | None = None  # None: no styling and no number formats are added
    restyle: bool = False  # the author's decoration gives way to the theme
    formats: Mapping[str, str] = field(default_factory=dict)  # number formats, by heading or range
    paper: str | None = None
    pins: Sequence[Area] = ()  # the user's
    layout: Arrangement | None = None  # an earlier run's, to be used again if it is still safe
    linked: Sequence[Area] = ()  # cells that another workbook reads
    leave: Sequence[Area] = ()  # what no pass may touch; it is among the pins too
    chart_sheets: bool = True  # whether they are finished too; not where sheets were named
    skip: frozenset[str] = frozenset()  # passes
    also: frozenset[str] = frozenset()  # extras
    page: PageEdit = field(default=PageEdit())  # the user's set-up, which holds over the author's
    chart_titles: Mapping[int, str] = field(default_factory=dict)  # the user's, by place among the drawings
    # These three are switched off by the ablations of the paper's method.
    searches: bool = True
    reflects: bool = True
    ranks: bool = True

    @property
    def arranges(self) -> bool:
        return self.mode != "fit-only" and self.runs("arrange")

    def runs(self, name: Pass) -> bool:
        return name not in self.skip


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
    matches: Sequence[Match] = ()  # what the keys of the user's formats name here
    layout: Arrangement = field(default=Arrangement())


class Job:
    """Every pass works from `structure`. It is the built-in reading, unless a language model corrects it."""

    def __init__(self, readings: Readings, sheet: Sheet, settings: Settings) -> None:
        self._readings, self.sheet, self.settings = readings, sheet, settings
        self.dependencies, self.book = readings.dependencies, readings.dependencies.book
        self.content, self.structure = readings.of(sheet.name)
        measured = readings.take_measured(sheet.name)
        boxes = [drawing.box(measured.grid) for drawing in sheet.drawings]
        self.before = SheetSnapshot(measured, self.structure, boxes)
        self.corrections = readings.corrections.get(sheet.name, Corrections())  # the user's
        self.first_reading = self.structure  # whose constraints hold, whatever is corrected
        self.stays_because: str | None = None  # why the arrangement stays, if that is already settled

    def reread(self, corrections: Corrections) -> SheetModel:
        return self._readings.corrected(self.sheet.name, corrections, self.before.measured)

    def adopt(self, structure: SheetModel, first_reading: SheetModel, settings: Settings) -> None:
        """Takes a language model's corrections. No pass may have run yet."""
        self.structure, self.first_reading, self.settings = structure, first_reading, settings
        self.before = SheetSnapshot(self.before.measured, self.structure, self.before.drawings)

    @property
    def kind(self) -> SheetKind:
        return self.structure.kind

    @property
    def is_finished(self) -> bool:
        """Says whether an earlier run gave any of the sheet's tables its look."""
        tables = [block.table for block in self.structure.blocks if block.table]
        return any(table.marks.finished for table in tables)

    @property
    def keeps_design(self) -> bool:
        return self.kind.is_a_design and not self.settings.restyle

    @property
    def demands(self) -> Demands:
        return self.dependencies.demands(self.sheet)

    @property
    def print_areas(self) -> list[Area]:
        """Analysing a workbook's references takes time, and is spared where it has no print area."""
        return self.demands.print_areas if any(name.name == PRINT_AREA for name in self.book.names) else []
