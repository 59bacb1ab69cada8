"""What the product did, as plain data. docs/command-line.md describes each field."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal

from .sheet.changes import summary
from .sheet.job import Outcome
from .sheet.measure.defects import Defects
from .sheet.measure.score import Score
from .sheet.measure.snapshot import SheetSnapshot
from .sheet.model import ComponentType
from .xlsx.address import Area


@dataclass(frozen=True)
class ComponentReport:
    id: str
    type: ComponentType
    source: str
    target: str
    description: str
    pinned: str | None  # why it may not move, or may move only one way

    @property
    def moved(self) -> bool:
        return self.source.partition(":")[0] != self.target.partition(":")[0]


@dataclass(frozen=True)
class ChangeReport:
    kind: str
    range: str | None  # in the input; None for the whole sheet
    problem: str | None  # what was mended; None where something was only kept or explained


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
    score_before: Score
    score_after: Score
    defects_before: Defects
    defects_after: Defects
    summary: list[str]  # what was done, in a few phrases
    changes: list[ChangeReport]


@dataclass(frozen=True)
class Report:
    sheets: list[SheetReport]
    model: dict[str, Any] | None = None  # calls, tokens and time by stage; see docs/models.md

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
            old.id, old.type, _range(old.area), _range(new.area), old.description, outcome.pins.get(number)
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
        score_before=before.score,
        score_after=after.score,
        defects_before=before.defects,
        defects_after=after.defects,
        summary=summary(outcome.changes),
        changes=[
            ChangeReport(wording.kind, cells and str(cells), wording.problem)
            for wording, cells in outcome.changes
        ],
    )


def _range(area: Area) -> str:
    return str(area) if area.size > 1 else f"{area}:{area}"
