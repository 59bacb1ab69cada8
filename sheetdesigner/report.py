"""What the product did, as plain data. docs/command-line.md describes each field."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from .reviewing.concerns import Concern
from .sheet.changes import summary
from .sheet.job import Outcome
from .sheet.kinds import KindName
from .sheet.measure.defects import Defects
from .sheet.measure.score import Score
from .sheet.measure.snapshot import SheetSnapshot
from .sheet.model import AuthorMarks, Component, ComponentType, Meaning, Purpose, RowRole
from .xlsx.address import Area, column_letters


@dataclass(frozen=True)
class ColumnReport:
    column: str
    heading: str
    meaning: Meaning
    confidence: float


@dataclass(frozen=True)
class RowReport:
    row: int
    role: RowRole
    confidence: float


@dataclass(frozen=True)
class TableReport:
    """Rows and columns are those of the input."""

    header_rows: int
    label_columns: int
    is_list: bool
    columns: list[ColumnReport]
    rows: list[RowReport]  # those that are not ordinary ones
    row_meanings: dict[str, Meaning]  # by the row's number, where the rows are the measures
    marks: list[str]  # what the author formatted


@dataclass(frozen=True)
class ComponentReport:
    id: str
    type: ComponentType
    source: str
    target: str
    description: str
    pinned: str | None  # why it may not move, or may move only one way
    purpose: Purpose
    confidence: float
    table: TableReport | None

    @property
    def moved(self) -> bool:
        return self.source.partition(":")[0] != self.target.partition(":")[0]


@dataclass(frozen=True)
class DoubtReport:
    """A row that was left plain, though it may have this role."""

    range: str  # in the input
    role: RowRole
    probability: float


@dataclass(frozen=True)
class ChangeReport:
    kind: str
    range: str | None  # in the input; None for the whole sheet
    problem: str | None  # what was mended; None where something was only kept or explained


@dataclass(frozen=True)
class ContentReport:
    """A cell whose content an extra changed. Neither content is given for a concealed cell."""

    cell: str  # in the input
    was: str | None
    now: float | str | None  # a date is its serial number


@dataclass(frozen=True)
class Finding:
    """Something that a run would mend."""

    sheet: str
    range: str | None  # None for the whole sheet
    kind: str
    problem: str


@dataclass(frozen=True)
class SheetScore:
    name: str
    score: Score
    defects: Defects


@dataclass(frozen=True)
class SheetReport:
    name: str
    topic: str
    action: Literal["rearranged", "fitted", "unchanged"]
    reason: str | None  # why it was not rearranged
    themed: bool
    proposer: str | None
    components: list[ComponentReport]
    relations: list[tuple[str, str]]
    links: list[tuple[str, str, str]]  # two components that line up on purpose, and why
    score_before: Score
    score_after: Score
    defects_before: Defects
    defects_after: Defects
    summary: list[str]  # what was done, in a few phrases
    changes: list[ChangeReport]
    kind: KindName = "raw"
    doubts: list[DoubtReport] = field(default_factory=list)

    contents: list[ContentReport] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    sheets: list[SheetReport]
    model: dict[str, Any] | None = None  # calls, tokens and time by stage; see docs/models.md
    notes: list[str] = field(default_factory=list)  # about the whole workbook
    review: list[Concern] = field(default_factory=list)  # what is left to the author, at the result's cells
    helpful_extras: dict[str, str] = field(
        default_factory=dict
    )  # those not asked for, with what each would do

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"


def sheet_score(found: SheetSnapshot) -> SheetScore:
    return SheetScore(found.sheet.name, found.score, found.defects)


def sheet_report(outcome: Outcome) -> SheetReport:
    before, after = outcome.before, outcome.after
    pairs = zip(before.structure.components, after.structure.components, strict=True)
    components = [
        ComponentReport(
            old.id,
            old.type,
            _range(old.area),
            _range(new.area),
            old.description,
            outcome.pins.get(number),
            old.purpose,
            old.confidence,
            _table_report(old),
        )
        for number, (old, new) in enumerate(pairs)
    ]
    return SheetReport(
        name=outcome.plan.name,
        topic=before.structure.topic,
        action="unchanged" if outcome.plan.empty else "fitted" if outcome.kept_because else "rearranged",
        reason=outcome.kept_because,
        themed=outcome.themed,
        proposer=outcome.proposer,
        components=components,
        relations=[(components[a].id, components[b].id) for a, b in before.structure.relations],
        links=[
            (components[each.first].id, components[each.second].id, each.reason)
            for each in before.structure.links
        ],
        score_before=before.score,
        score_after=after.score,
        defects_before=before.defects,
        defects_after=after.defects,
        summary=summary(outcome.changes),
        changes=[
            ChangeReport(wording.kind, cells and str(cells), wording.problem)
            for wording, cells in outcome.changes
        ],
        doubts=[
            DoubtReport(_range(each.area), each.role, each.probability) for each in before.structure.doubts
        ],
        kind=before.structure.kind.name,
        contents=[
            ContentReport(str(Area.cell(row, each.column)), text, None if text is None else value)
            for each in outcome.plan.retypes
            for row, text, value in zip(each.rows, each.texts, each.values, strict=True)
        ],
    )


def findings(outcome: Outcome) -> list[Finding]:
    if outcome.plan.empty:
        return []
    return [
        Finding(outcome.plan.name, cells and str(cells), wording.kind, wording.problem)
        for wording, cells in outcome.changes
        if wording.problem
    ]


def _table_report(component: Component) -> TableReport | None:
    if not (table := component.table):
        return None
    top, left = component.area[:2]
    return TableReport(
        component.header_rows,
        table.label_columns,
        table.is_list,
        [
            ColumnReport(column_letters(number), each.heading, each.meaning, each.confidence)
            for number, each in enumerate(table.columns, left)
        ],
        [RowReport(top + each.offset, each.role, each.confidence) for each in table.special_rows],
        {str(top + offset): meaning for offset, meaning in table.row_meanings.items()},
        _marks_in_words(table.marks),
    )


def _marks_in_words(marks: AuthorMarks) -> list[str]:
    present = {
        "painted header": marks.header_fill,
        "borders": marks.ruled,
        "marked totals": marks.ladder,
        "banding": marks.body_fills,
        "highlights": marks.highlights,
    }
    return [words for words, mark in present.items() if mark]


def _range(area: Area) -> str:
    return str(area) if area.size > 1 else f"{area}:{area}"
