"""One file in a worker. Neither the job nor its answer holds a path that must exist there."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean

from ..core.errors import SheetDesignerError
from ..options import Options
from ..workers.pool import Pool


@dataclass(frozen=True)
class Job:
    data: bytes = field(repr=False)
    options: Options
    extras: tuple[str, ...]  # ".json" for the report, ".html" for the preview
    time_limit: float


@dataclass(frozen=True)
class Answer:
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # by what is added to the name
    figures: dict[str, float] = field(default_factory=dict)  # fields of a Row
    error: SheetDesignerError | None = None
    seconds: float = 0


def run_job(pool: Pool, job: Job) -> Answer:
    with pool.lend() as worker:
        try:
            answer = worker.run(partial(_design, job), job.time_limit)
        except SheetDesignerError as error:
            answer = Answer(error=error.with_traceback(None))  # its frames would hold the workbook
        return replace(answer, seconds=worker.seconds)


def _design(job: Job) -> Answer:
    from ..api import design  # only workers load the engine

    result = design(job.data, **vars(job.options))
    makers = {".json": result.report.to_json, ".html": result.preview}
    files = {extra: makers[extra]().encode(errors="replace") for extra in job.extras}
    figures = {}
    if sheets := [sheet for sheet in result.report.sheets if sheet.components]:
        figures = {
            "score_before": round(fmean(sheet.score_before.total for sheet in sheets), 3),
            "score_after": round(fmean(sheet.score_after.total for sheet in sheets), 3),
            "defects_before": sum(sheet.defects_before.total for sheet in sheets),
            "defects_after": sum(sheet.defects_after.total for sheet in sheets),
        }
    return Answer(files | {"": result.workbook}, figures)  # written last, it vouches for the others
