"""Sets a sheet up for printing, in whatever its author left unset."""

from __future__ import annotations

from dataclasses import replace

from ...xlsx.page.reader import read_page_setup
from ...xlsx.page.setup import Margins, PageEdit, PageSetup
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..measure.snapshot import SheetSnapshot
from .page_layout import authors_layout, best_layout
from .paper import paper_named, usual_paper
from .printout import Printout, printout_of

ONE_PAGE_WIDE = Wording("print-width", "set it to print one page wide", "", "it is wider than the page")
PAGES_WIDE = Wording("print-width", "set it to print on fewer pages across", "", "it prints in many strips")
ONE_PAGE = Wording("print-page", "set it to print on one page", "", "it prints on more pages than it needs")
REPEATED_HEADER = Wording(
    "print-header", "repeated the header on each page", "", "the header prints only once"
)
REPEATED_LABELS = Wording(
    "print-labels", "repeated the row labels on each page", "", "row labels print only once"
)
FOOTER = Wording("print-footer", "added page numbers", "", "its printed pages have no numbers")
AS_ASKED = Wording(
    "print-recipe", "set its pages as the recipe says", "", "its pages differ from the recipe's"
)
PAPER = Wording("print-paper", "set the paper size", "", None)
FIXED_SCALE = Wording(
    "print-scale", "replaced Fit to Page with a scale of the same width, so that page breaks hold", "", None
)
BREAKS = Wording(
    "print-breaks", "added a page break", "added {count} page breaks", "a page ends inside a chart or table"
)

_NEARLY_FULL = 0.85  # of a page's width; another printer or font could push such a sheet over the edge
_FOOTER_LINE = 0.2  # inches between the footer's foot and the cells
_PAGE_NUMBERS = "", "&P / &N"  # A tab's name is often private, and did not print before.


def set_up_print(job: Job, draft: Draft, after: SheetSnapshot) -> None:
    theme = job.settings.theme
    asked = job.settings.paper or (theme and theme.paper)
    asked = paper_named(asked) if asked else None
    wanted = job.settings.page
    if (theme is None and not asked and wanted == PageEdit()) or job.sheet.hidden:
        return
    stated = read_page_setup(job.book, job.sheet, draft.plan)
    paper = None if stated.paper else asked or (None if stated.implies_letter else usual_paper(job.book))
    setup = replace(stated, paper=stated.paper or paper).edited(wanted)
    edit = PageEdit()
    wordings: list[Wording] = []
    if theme and (printout := printout_of(after, setup)):
        edit, wordings = _page_edit(
            printout, setup, not draft.plan.empty and not job.kind.sign, keeps_fit=bool(wanted.fit)
        )
    if changes := {key: new for key, new in vars(wanted).items() if new and new != getattr(stated, key)}:
        edit, wordings = replace(edit, **changes), [AS_ASKED, *wordings]
    # A set-up that names no paper means Letter, so the paper goes with any change.
    if edit != PageEdit() or (asked and paper):
        draft.plan.printing = replace(edit, paper=paper)
        for wording in wordings or [PAPER]:
            draft.note(wording)


def _page_edit(
    printout: Printout, setup: PageSetup, being_finished: bool, keeps_fit: bool
) -> tuple[PageEdit, list[Wording]]:
    """A sheet that only just fits its page is kept one page wide, along with the rest of its finish."""
    layout = (
        authors_layout(printout, setup, keeps_fit) if setup.is_paginated else best_layout(printout, setup)
    )
    edit = layout.edit
    is_nearly_full = printout.columns.length > setup.room[0] * _NEARLY_FULL
    if being_finished and is_nearly_full and not setup.is_paginated and edit == PageEdit():
        edit = PageEdit(fit=(1, 0))
    if layout.pages > 1 and _has_room_for_footer(setup.edited(edit)):
        edit = replace(edit, footer=_PAGE_NUMBERS)
    return edit, _wordings(edit, setup, layout.across.count, printout.columns.length > setup.room[0])


def _has_room_for_footer(setup: PageSetup) -> bool:
    margins = setup.margins or Margins()
    return not (setup.has_footer or setup.numbers_pages) and margins.bottom - margins.footer >= _FOOTER_LINE


def _wordings(edit: PageEdit, setup: PageSetup, across: int, is_too_wide: bool) -> list[Wording]:
    size = ONE_PAGE if edit.fit == (1, 1) else ONE_PAGE_WIDE if across == 1 else PAGES_WIDE
    if size == ONE_PAGE_WIDE and not is_too_wide:
        size = size._replace(problem=None)  # It only keeps the sheet so if a column is widened.
    is_resized = not setup.is_paginated and any((edit.fit, edit.scale, edit.orientation, edit.margins))
    return [
        *[size] * is_resized,
        *[FIXED_SCALE] * bool(setup.fit and edit.scale),
        *[REPEATED_HEADER] * bool(edit.repeat_rows),
        *[REPEATED_LABELS] * bool(edit.repeat_columns),
        *[BREAKS] * len(edit.row_breaks + edit.column_breaks),
        *[FOOTER] * bool(edit.footer),
    ]
