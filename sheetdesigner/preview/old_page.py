"""One self-contained page: no script, and nothing fetched."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.templates import template
from ..report import Report
from ..sheet.job import Outcome
from .picture import shared_frame, sheet_picture

_TEMPLATE = template(__package__, "old_page.html")


def render_preview(report: Report, outcomes: Sequence[Outcome]) -> str:
    sheets = []
    for told, outcome in zip(report.sheets, outcomes, strict=True):
        surveys = [outcome.before] if outcome.plan.empty else [outcome.before, outcome.after]
        frame = shared_frame(surveys)
        pictures = [sheet_picture(each, frame) for each in surveys]
        sheets.append((told, pictures))
    return _TEMPLATE.render(sheets=sheets)
