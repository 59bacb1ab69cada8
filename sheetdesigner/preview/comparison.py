"""A workbook before and after. Both are drawn from their files, so the pictures show what was written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..core.geometry import Box
from ..rendering import SheetPicture, draw_chart_sheet, draw_versions, kind_in_words
from ..report import Report, SheetReport
from ..reviewing.concerns import briefly
from ..sheet.job import Outcome
from ..sheet.measure.ruler import digit_width
from ..sheet.model import Component
from ..sources import read_source
from ..text.plain import one_line
from ..xlsx.address import Area
from ..xlsx.drawings.chart_parts import visible_chart_sheets
from ..xlsx.workbook import Workbook, read_workbook

MOST_ROWS = 80  # of one picture; a longer table is folded
MOST_PICTURED = 60  # sheets
MOST_PARTS = 200  # that are listed for one sheet
_KINDS = {
    "caption": "Caption",
    "blank": "Cells",
    "title": "Title",
    "main-table": "Table",
    "meta-data": "Note",
    "summary-data": "Summary",
}
_LONGEST_NAME = 40  # characters that are quoted from a part
_NOT_DRAWN = '<svg xmlns="http://www.w3.org/2000/svg"><text x="8" y="20">Not drawn</text></svg>'


class Part(NamedTuple):
    """A component, as the view lists it."""

    name: str
    source: Area
    target: Area
    boxes: tuple[Box, Box]  # in the two pictures
    number: int | None  # among those that moved
    pinned: str | None  # why it may not move
    component: Component


@dataclass(frozen=True, eq=False)
class SheetComparison:
    place: int  # in the report
    report: SheetReport
    outcome: Outcome
    books: tuple[Workbook, Workbook]
    is_pictured: bool

    @property
    def hidden(self) -> bool:
        return self.outcome.before.sheet.hidden

    @property
    def changed(self) -> bool:
        return self.report.action != "unchanged"

    @cached_property
    def pictures(self) -> tuple[SheetPicture, SheetPicture]:
        drawn = draw_versions(self.books if self.changed else self.books[:1], self.report.name, MOST_ROWS)
        return drawn[0], drawn[-1]

    def svgs(self) -> list[str]:
        return [each.svg for each in self.pictures] if self.is_pictured else [_NOT_DRAWN] * 2

    @cached_property
    def parts(self) -> list[Part]:
        """Lists the components that can be seen. Those that moved come first."""
        before, after = self.outcome.before.structure.components, self.outcome.after.structure.components
        listed = sorted(
            zip(self.report.components, before, after, strict=True), key=lambda each: not each[0].moved
        )
        parts: list[Part] = []
        for reported, old, new in listed[:MOST_PARTS]:
            if name := self._name(old):
                part = Part(
                    name,
                    source=old.area,
                    target=new.area,
                    boxes=(_box(self.pictures[0], old), _box(self.pictures[1], new)),
                    number=len(parts) + 1 if reported.moved else None,
                    pinned=reported.pinned,
                    component=old,
                )
                parts.append(part)
        return parts

    @property
    def moved(self) -> list[Part]:
        return [part for part in self.parts if part.number]

    def _name(self, component: Component) -> str | None:
        """The report's description may quote a hidden cell, so a part is named by words from its picture."""
        if component.drawing is None:
            kind, words = (
                _KINDS.get(component.purpose) or _KINDS.get(component.type, "Cells"),
                _first_words(self.pictures[0], component.area),
            )
        else:
            drawing = self.outcome.before.sheet.drawings[component.drawing]
            if drawing.hidden:
                return None
            kind, words = kind_in_words(drawing), drawing.text if drawing.kind == "chart" else ""
        return f"{kind} “{one_line(words, _LONGEST_NAME)}”" if words.strip() else kind


@dataclass(frozen=True)
class Comparison:
    name: str  # the file's, or nothing
    original: Workbook
    designed: Workbook
    sheets: list[SheetComparison]
    notes: Sequence[str]  # about the whole workbook
    review: Sequence[str]  # what is left to the author
    helpful_extras: Mapping[str, str]

    @cached_property
    def chart_sheets(self) -> dict[str, tuple[SheetPicture, SheetPicture]]:
        """Draws the chart sheets that have changed, before and after."""
        old, new = (visible_chart_sheets(book.package) for book in (self.original, self.designed))
        changed = [
            name
            for name, drawings in old.items()
            if any(
                each.chart and not each.package.same(each.chart, self.designed.package) for each in drawings
            )
        ]
        return {
            name: (draw_chart_sheet(self.original, old[name]), draw_chart_sheet(self.designed, new[name]))
            for name in changed[:MOST_PICTURED]
        }


def compare(
    name: str, before: Workbook, designed: bytes, report: Report, outcomes: Sequence[Outcome]
) -> Comparison:
    # Only a full reading calculates the formulas that have no stored result.
    is_calculated = any(sheet.data.cells.unknown.any() for sheet in before.sheets.values())
    after = before
    if designed != before.package.data:
        after = read_source(designed) if is_calculated else read_workbook(designed, digit_width, before)
    visible = [outcome for outcome in outcomes if not outcome.before.sheet.hidden]
    pictured = {each.plan.name for each in sorted(visible, key=lambda each: each.plan.empty)[:MOST_PICTURED]}
    sheets = [
        SheetComparison(place, reported, outcome, (before, after), reported.name in pictured)
        for place, (reported, outcome) in enumerate(zip(report.sheets, outcomes, strict=True))
    ]
    return Comparison(
        name, before, after, sheets, report.notes, briefly(report.review), report.helpful_extras
    )


def _first_words(picture: SheetPicture, area: Area) -> str:
    rows, columns = range(area.top, area.bottom + 1)[:5], range(area.left, area.right + 1)[:20]
    shown = (picture.texts.get(str(Area.cell(row, column)), "") for row in rows for column in columns)
    return next((each for each in shown if each.strip("# ")), "")


def _box(picture: SheetPicture, component: Component) -> Box:
    if component.drawing is None:
        return picture.cells_box(component.area)
    return picture.drawing_box(component.drawing)
