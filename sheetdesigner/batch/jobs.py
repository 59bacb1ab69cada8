"""The work on one file in a worker. Neither a job nor its answer holds a path that must exist there."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TypeAlias

from ..core.errors import SheetDesignerError
from ..options import Options
from ..workers.pool import Pool
from .links import LinkedRange


@dataclass(frozen=True)
class Answer:
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # By what is added to the file's name.
    figures: dict[str, float] = field(default_factory=dict)  # Fields of a Row.
    links: list[tuple[str, LinkedRange]] = field(default_factory=list)  # Each with the path that it leads to.
    notes: list[str] = field(default_factory=list)  # The report's remarks on the whole workbook.
    error: SheetDesignerError | None = None
    seconds: float = 0
    review: str = ""


@dataclass(frozen=True)
class FindLinks:
    """Lists the cells of other workbooks that one workbook links to."""

    data: bytes = field(repr=False)
    time_limit: float

    def __call__(self) -> Answer:
        # Only workers load the engine.
        from ..sheet.measure.ruler import digit_width
        from ..xlsx.references.external import external_ranges
        from ..xlsx.workbook import read_workbook

        ranges = external_ranges(read_workbook(self.data, digit_width))
        return Answer(links=[(file, LinkedRange(sheet or "", str(area))) for file, sheet, area in ranges])


@dataclass(frozen=True)
class Design:
    """Designs one workbook."""

    data: bytes = field(repr=False)
    time_limit: float
    options: Options
    extras: tuple[str, ...]  # ".json" asks for the report, ".html" for the preview, and ".pdf" for a PDF.
    linked: tuple[LinkedRange, ...]
    name: str  # The preview shows it.

    def __call__(self) -> Answer:
        from ..api import design  # Only workers load the engine.
        from ..reviewing.concerns import briefly

        result = design(self.data, **vars(self.options), linked=self._linked_addresses())
        files = {}
        if ".pdf" in self.extras:
            printed = replace(result, name=self.name.rpartition("/")[2]).pdf()
            files[".pdf"] = printed.data
            result.report.notes.extend(printed.notes)
        pages = {".json": result.report.to_json, ".html": replace(result, name=self.name).preview}
        files |= {each: pages[each]().encode(errors="replace") for each in self.extras if each in pages}
        figures = {}
        if sheets := [sheet for sheet in result.report.sheets if sheet.components]:
            figures = {
                "score_before": round(fmean(sheet.score_before.total for sheet in sheets), 3),
                "score_after": round(fmean(sheet.score_after.total for sheet in sheets), 3),
                "defects_before": sum(sheet.defects_before.total for sheet in sheets),
                "defects_after": sum(sheet.defects_after.total for sheet in sheets),
            }
        review = ". ".join(briefly(result.report.review))
        # The workbook is written last, so that where it exists, the other files do too.
        return Answer(files | {"": result.workbook}, figures, notes=result.report.notes, review=review)

    def _linked_addresses(self) -> list[str]:
        """A link to a sheet that the workbook no longer has is broken already, and is left out."""
        from ..xlsx.package.tabs import worksheet_tabs
        from ..xlsx.references.syntax import sheet_prefix

        sheets = {tab.name.lower() for tab in worksheet_tabs(self.data)} if self.linked else set()
        anywhere = [cells for sheet, cells in self.linked if not sheet]
        return anywhere + [sheet_prefix(sheet) + cells for sheet, cells in self.linked if sheet in sheets]


Job: TypeAlias = FindLinks | Design


def run_job(pool: Pool, job: Job) -> Answer:
    with pool.lend() as worker:
        try:
            answer = worker.run(job, job.time_limit)
        except SheetDesignerError as error:
            answer = Answer(error=error.with_traceback(None))  # Its frames would keep the workbook in memory.
        return replace(answer, seconds=worker.seconds)
