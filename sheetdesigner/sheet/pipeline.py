"""Designs one sheet: the passes, in order."""

from __future__ import annotations

from ..core.memory import free_cycles
from ..xlsx.plan import SheetPlan
from ..xlsx.sheet import Sheet
from .arrange.arranger import Arranger
from .arrange.charge import charge_for_cells
from .assist.assistant import Assistant
from .draft import Draft
from .finish.chosen_formats import matches
from .finish.extras.signals import add_signals
from .finish.filters import add_filter
from .finish.fit import fit_cells, keep_covered
from .finish.numbers import format_numbers
from .finish.printing import set_up_print
from .finish.tables import enlarge_moved_title, finish_tables
from .finish.untouched import keep_untouched, keep_untouched_sizes
from .finish.view import freeze_panes
from .job import Job, Outcome, Settings
from .readings import Readings


def design_sheet(
    readings: Readings, sheet: Sheet, settings: Settings, assistant: Assistant | None = None
) -> Outcome:
    job = Job(readings, sheet, settings)
    if sheet.protected or not job.structure.components:
        reason = "it is protected" if sheet.protected else "it is empty"
        outcome = Outcome(SheetPlan(sheet.name), job.before, job.before, reason)
    else:
        if assistant:
            _consult(job, assistant)
        outcome = _run_passes(job, assistant)
    outcome.before.settle()
    outcome.after.settle()
    free_cycles(len(sheet.cells))
    return outcome


def _consult(job: Job, assistant: Assistant) -> None:
    """A model may keep a sheet in place, but never set one moving, so the first reading decides first."""
    charge = charge_for_cells(job)
    job.stays_because = charge.reason if charge.is_prohibitive else None
    review = assistant.review(job, rearranges=not (charge.is_prohibitive or job.settings.layout))
    job.adopt(review.structure, review.first_reading, review.settings)
    if review.keeps_arrangement:
        job.stays_because = "the model found that it was laid out on purpose"


def _run_passes(job: Job, assistant: Assistant | None) -> Outcome:
    """A sheet that stays in place gets the same finish as one that moves."""
    draft, runs = Draft(job.before), job.settings.runs
    arranger = Arranger(job, draft)
    if runs("filter"):
        add_filter(job, draft)
    format_numbers(job, draft)  # The user's own formats apply even where the pass is skipped.
    if runs("look"):
        finish_tables(job, draft)
    keep_untouched(job, draft)
    arranger.place_cells(assistant)
    if draft.rearranged:  # a list or the title may now have its rows to itself
        if runs("filter"):
            add_filter(job, draft)
        enlarge_moved_title(job, draft)
    if runs("fit"):
        fit_cells(job, draft)
    if job.sheet.drawings or len(job.book.tabs) > len(job.book.sheets):  # The other tabs may be charts.
        from .finish.charts import finish_charts, give_own_titles  # Most workbooks have none.

        if runs("charts"):
            finish_charts(job, draft)
        give_own_titles(job, draft)
    if "signals" in job.settings.also:
        add_signals(job, draft)
    keep_untouched_sizes(job, draft)
    after = draft.place(keep_covered(draft, arranger.place_drawings()))
    if runs("look"):
        freeze_panes(job, draft, after)
    if runs("print"):
        set_up_print(job, draft, after)
    after = job.before if draft.plan.empty else after
    return Outcome(
        draft.plan,
        job.before,
        after,
        arranger.kept_because,
        arranger.pins,
        bool(draft.styled),
        arranger.proposer,
        draft.changes,
        matches(job),
        arranger.layout,
    )
