"""Gives a sheet the orientation and the number of pages that the user chose, over the author's if need be."""

from __future__ import annotations

from dataclasses import replace

from ...xlsx.page.reader import read_page_setup
from ...xlsx.page.setup import PageEdit
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from .paper import usual_paper
from .printing import BREAKS, FIXED_SCALE, ONE_PAGE, ONE_PAGE_WIDE, PAGES_WIDE

OWN_PAGE = Wording("chosen-page", "applied your page set-up", "", "your page set-up is missing")
_ABOUT_SIZE = {each.kind for each in (BREAKS, FIXED_SCALE, ONE_PAGE, ONE_PAGE_WIDE, PAGES_WIDE)}


def set_own_page(job: Job, draft: Draft) -> None:
    page, edit = job.settings.page, draft.plan.printing or PageEdit()
    if page == PageEdit():
        return
    stated = read_page_setup(job.book, job.sheet, draft.plan)
    if page.fit:  # Excel ignores a scale and page breaks where it fits a sheet to pages.
        edit = replace(edit, fit=None, scale=None, row_breaks=(), column_breaks=())
        draft.changes = [each for each in draft.changes if each.wording.kind not in _ABOUT_SIZE]
    missing = {name: value for name, value in vars(page).items() if value and value != getattr(stated, name)}
    if missing:
        # A set-up that names no paper means Letter, so the paper goes with any change.
        paper = None if stated.paper or stated.implies_letter else usual_paper(job.book)
        edit = replace(edit, paper=edit.paper or paper, **missing)
        draft.note(OWN_PAGE)
    draft.plan.printing = None if edit == PageEdit() else edit
