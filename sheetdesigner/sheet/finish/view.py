"""What makes a long list easy to work with: a frozen header and filter buttons."""

from __future__ import annotations

from ..draft import Draft
from ..job import Job
from ..measure.snapshot import SheetSnapshot

_LONG_TABLE = 30  # rows; more than a screen shows
_MOST_FROZEN = 180  # pixels


def add_filter(job: Job, draft: Draft) -> None:
    pass


def freeze_header(job: Job, draft: Draft, after: SheetSnapshot) -> None:
    tables = [block for block in after.structure.blocks if block.form == "table"]
    longest = max(tables or after.structure.components, key=lambda table: table.area.rows)
    header = longest.header.bottom
    is_long = longest.area.rows > _LONG_TABLE and longest.header_rows
    heads_all_below = all(table.area.top < longest.area.top + _LONG_TABLE for table in tables)
    in_sight = after.measured.grid.rows.start(header + 1) < _MOST_FROZEN
    if draft.styled and is_long and heads_all_below and in_sight and not after.sheet.has_panes:
        draft.plan.frozen = header, 0
