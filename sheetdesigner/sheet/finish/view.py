"""Freezes a long table's header and a wide one's labels, so that they stay in view."""

from __future__ import annotations

from collections.abc import Sequence

from ...xlsx.sheet import VIEW, Sheet
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..measure.screen import SCREEN
from ..measure.snapshot import SheetSnapshot
from ..model import EVIDENT, Component, SheetModel
from .filters import LONG_LIST

FROZEN_HEADER = Wording("freeze", "froze the header", "", "the header scrolls away")
FROZEN_LABELS = Wording("freeze-labels", "froze the row labels", "", "the row labels scroll away")

_SCREEN_ROWS = 28
_MOST_FROZEN_HEIGHT, _MOST_FROZEN_WIDTH = 300, 420  # pixels, so that most of a laptop's screen still scrolls


def freeze_panes(job: Job, draft: Draft, after: SheetSnapshot) -> None:
    tables = [block for block in after.structure.blocks if block.form == "table" and block.header_rows]
    # Excel freezes nothing in the page layout view.
    if not job.settings.theme or not tables or job.sheet.settings[VIEW].get("view") == "pageLayout":
        return
    if job.sheet.has_panes and (
        draft.rearranged or job.keeps_design or not _freezes_only_a_title(job.sheet, after.structure)
    ):
        return
    main, (columns, rows) = max(tables, key=lambda table: table.area.size), after.measured.grid
    assert main.table
    if main.table.marks.finished and not draft.styled:  # An earlier run decided this, or the user has since.
        return
    if job.keeps_design and main.confidence < EVIDENT:  # A later run would take the freeze for evidence.
        return
    last_row = last_column = 0
    if (
        main.area.bottom > _SCREEN_ROWS
        and _heads_all_below(main, tables)
        and rows.start(main.body.top) <= _MOST_FROZEN_HEIGHT
    ):
        last_row = main.header.bottom
        draft.note(FROZEN_HEADER, main.header)
    if job.sheet.has_panes:  # The author's freeze grows only downwards.
        if last_row:
            draft.plan.frozen = last_row, job.sheet.frozen[1]
        return
    labels = main.area.left + max(main.table.label_columns, 1) - 1
    while labels > main.area.left and columns.start(labels + 1) > _MOST_FROZEN_WIDTH:
        labels -= 1
    is_wide = columns.start(main.area.right + 1) > SCREEN.width and main.body.rows > 1
    if is_wide and columns.start(labels + 1) <= _MOST_FROZEN_WIDTH and not job.kind.is_a_page:
        last_column = labels
        draft.note(FROZEN_LABELS, main.area._replace(right=labels))
    if last_row or last_column:
        draft.plan.frozen = last_row, last_column


def _freezes_only_a_title(sheet: Sheet, model: SheetModel) -> bool:
    """Scripts freeze the first row by habit, even where a title stands above the header."""
    frozen = [block for block in model.blocks if block.area.top <= sheet.frozen[0] and block.form != "blank"]
    return bool(frozen) and all(block.form == "text" for block in frozen)


def _heads_all_below(main: Component, tables: Sequence[Component]) -> bool:
    """A frozen header would mislead over another table that scrolls up under it."""
    is_long = main.body.rows >= LONG_LIST
    return is_long and all(table.area.top <= main.body.top + LONG_LIST for table in tables)
