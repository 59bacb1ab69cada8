"""What makes a long table easy to work with: filter buttons, and a header and labels that stay in view."""

from __future__ import annotations

from collections.abc import Sequence

from ...xlsx.workbook import FILTER_DATABASE
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..measure.snapshot import SheetSnapshot
from ..model import LIKELY, Component, SheetModel

FILTER = Wording("filter", "added filter buttons", "", "a long list has no filter buttons")
FROZEN_HEADER = Wording("freeze", "froze the header", "", "the header scrolls away")
FROZEN_LABELS = Wording("freeze-labels", "froze the row labels", "", "the row labels scroll away")

_LONG_LIST = 20  # records
_SCREEN_ROWS, _SCREEN_WIDTH = 28, 1400
_MOST_FROZEN_HEIGHT, _MOST_FROZEN_WIDTH = 300, 420  # pixels, so that most of a laptop's screen still scrolls


def add_filter(job: Job, draft: Draft) -> None:
    """A sheet can have one filter of its own, which goes to its longest list."""
    if not job.settings.theme or job.sheet.own_filter or draft.plan.filter or job.is_laid_out:
        return
    # This name outlives a filter that the author took off, and a new filter would overwrite it.
    if any(name.name == FILTER_DATABASE and name.scope == job.sheet.name for name in job.book.names):
        return
    lists = [
        number for number, block in enumerate(job.structure.blocks) if block.table and block.table.is_list
    ]
    number = max(lists, key=lambda each: job.structure.blocks[each].area.rows, default=None)
    if number is None:
        return
    read, placed = job.structure.blocks[number], draft.structure.blocks[number]
    if (
        read.body.rows >= _LONG_LIST
        and _is_safe_to_sort(job, read)
        and _has_its_rows_to_itself(placed, draft.structure)
    ):
        draft.plan.filter = placed.area._replace(top=placed.header.bottom)
        draft.note(FILTER, placed.header)


def _is_safe_to_sort(job: Job, block: Component) -> bool:
    """Its header must be certain, and sorting must move whole records."""
    assert block.table
    area = block.area._replace(top=block.header.bottom)
    if (block.confidence < LIKELY and block.area[:2] != (1, 1)) or area.columns < 2:
        return False
    if any(column.meaning == "empty" and not column.heading for column in block.table.columns):
        return False
    if job.content.merges(area) or any(table.area.meets(area) for table in job.sheet.tables):
        return False
    return not _reads_other_records(job, block)


def _has_its_rows_to_itself(block: Component, model: SheetModel) -> bool:
    """Filtering would hide whatever stands beside it, and would take in a row that touches its end."""
    rows = block.body.whole_rows
    next_row = block.row(block.area.rows)
    if any(each.drawing is not None and each.area.bottom >= rows.top for each in model.components):
        return False
    others = [each.area for each in model.blocks if each is not block and each.form != "blank"]
    return not any(area.meets(rows) or area.meets(next_row) for area in others)


def _reads_other_records(job: Job, block: Component) -> bool:
    """A running balance, or a formula that spills, would be scrambled by sorting."""
    body = block.body
    for row in job.content.head(body._replace(top=body.top + 2), 2):
        for value in row.values:
            formula = job.content.formula(row.number, value.column) if value.calculated else None
            for sheet, area in formula.references if formula else ():
                is_whole = area.top <= body.top and area.bottom >= body.bottom
                if (
                    sheet == job.sheet.name
                    and area.meets(body)
                    and not is_whole
                    and area[::2] != (row.number,) * 2
                ):
                    return True
    cells = job.sheet.cells
    first = cells.within(body._replace(bottom=body.top))
    return cells.contents.hold_an_array_formula(cells.source[first[cells.has_formula[first]]])


def freeze_panes(job: Job, draft: Draft, after: SheetSnapshot) -> None:
    tables = [block for block in after.structure.blocks if block.form == "table" and block.header_rows]
    if not job.settings.theme or not tables or job.sheet.has_panes:
        return
    main, (columns, rows) = max(tables, key=lambda table: table.area.size), after.measured.grid
    assert main.table
    last_row = last_column = 0
    if (
        main.area.bottom > _SCREEN_ROWS
        and _heads_all_below(main, tables)
        and rows.start(main.body.top) <= _MOST_FROZEN_HEIGHT
    ):
        last_row = main.header.bottom
        draft.note(FROZEN_HEADER, main.header)
    labels = main.area.left + max(main.table.label_columns, 1) - 1
    while labels > main.area.left and columns.start(labels + 1) > _MOST_FROZEN_WIDTH:
        labels -= 1
    is_wide = columns.start(main.area.right + 1) > _SCREEN_WIDTH and main.body.rows > 1
    if is_wide and columns.start(labels + 1) <= _MOST_FROZEN_WIDTH and not job.is_laid_out:
        last_column = labels
        draft.note(FROZEN_LABELS, main.area._replace(right=labels))
    if last_row or last_column:
        draft.plan.frozen = last_row, last_column


def _heads_all_below(main: Component, tables: Sequence[Component]) -> bool:
    """A frozen header would mislead over another table that scrolls up under it."""
    is_long = main.body.rows >= _LONG_LIST
    return is_long and all(table.area.top <= main.body.top + _LONG_LIST for table in tables)
