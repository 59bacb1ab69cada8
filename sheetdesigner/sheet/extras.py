"""Decides a workbook's new contents before its passes run, and tells which extras would help it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..xlsx.plan import Retype
from ..xlsx.references.readers import Readers
from .changes import Change
from .content import SAMPLE_ROWS
from .finish.extras.contents import NewContents
from .finish.extras.rounding import would_round
from .finish.extras.signals import signals
from .job import Outcome, Settings
from .passes import EXTRAS, Extra
from .readings import Readings

_WHAT_EXTRAS_DO: dict[Extra, str] = {
    "convert": "turn numbers or dates that are stored as text into real ones",
    "headings": "reword headings that are a program's names",
    "round": "show fewer decimals",
    "signals": "mark statuses, adverse variances or weekends",
}


class Retyped(NamedTuple):
    """What `convert` and `headings` do to one sheet."""

    retypes: list[Retype]
    changes: list[Change]

    def added_to(self, outcome: Outcome) -> Outcome:
        """Takes the design of the sheet as it is with its new contents, and returns that of the input."""
        plan = replace(outcome.plan, retypes=self.retypes)
        return replace(outcome, plan=plan, changes=[*self.changes, *outcome.changes])


def new_contents(readings: Readings, work: Mapping[str, Settings]) -> dict[str, Retyped]:
    readers, found = Readers(readings.dependencies.formulas), {}
    for name, settings in work.items():
        if settings.also & {"convert", "headings"}:
            contents = _contents(readings, name, settings, readers)
            retypes = [*contents.conversions()] if "convert" in settings.also else []
            retypes += contents.headings() if "headings" in settings.also else ()
            found[name] = Retyped(retypes, contents.changes)
    return found


def helpful_extras(readings: Readings, work: Mapping[str, Settings]) -> Iterator[tuple[str, str]]:
    """Yields each extra that was not asked for and would change a visible sheet, with what it would do."""
    readers, sheets = Readers(readings.dependencies.formulas), readings.dependencies.book.sheets

    def would_help(extra: Extra, name: str) -> bool:
        content, structure = readings.of(name)
        if extra == "round":
            return work[name].runs("numbers") and would_round(content.sheet.cells, structure)
        if extra == "signals":
            return any(signals(content, structure))
        contents = _contents(readings, name, work[name], readers)
        return any(contents.conversions(SAMPLE_ROWS) if extra == "convert" else contents.headings())

    names = [
        name for name in work if work[name].theme and not (sheets[name].hidden or sheets[name].protected)
    ]
    for extra in EXTRAS:
        if any(extra not in work[name].also and would_help(extra, name) for name in names):
            yield extra, _WHAT_EXTRAS_DO[extra]


def _contents(readings: Readings, name: str, settings: Settings, readers: Readers) -> NewContents:
    return NewContents(*readings.of(name), readers, [*settings.linked, *settings.leave])
