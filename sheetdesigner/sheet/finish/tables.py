"""Gives tables, titles and notes their look."""

from __future__ import annotations

from ..draft import Draft
from ..job import Job
from .painting import theme_restyles


def finish_tables(job: Job, draft: Draft) -> None:
    if job.settings.theme and job.unstyled and any(block.header_rows for block in job.structure.blocks):
        draft.plan.restyles += theme_restyles(job.content, job.structure, job.settings.theme, True)
        draft.styled = set(range(len(job.structure.blocks)))
        draft.refresh()
