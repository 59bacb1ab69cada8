"""The part of a theme that is not in the cells: a frozen header, and printing at the page's width."""

from __future__ import annotations

from ..core.geometry import bounds
from ..xlsx.plan import SheetPlan
from .survey import Survey

_LONG_TABLE = 30  # rows; more than a screen shows
_MOST_FROZEN = 180  # pixels
_PORTRAIT_WIDTH = 720
_WIDEST_PRINTED = 2100  # on one page, any wider would be too small to read


def set_up_page(plan: SheetPlan, after: Survey) -> None:
    tables = [block for block in after.structure.blocks if block.form == "table"]
    longest = max(tables or after.structure.components, key=lambda table: table.area.rows)
    header = longest.header.bottom
    is_long = longest.area.rows > _LONG_TABLE and longest.header_rows
    heads_all_below = all(table.area.top < longest.area.top + _LONG_TABLE for table in tables)
    in_sight = after.ink.grid.rows.start(header + 1) < _MOST_FROZEN
    if is_long and heads_all_below and in_sight and not after.sheet.has_panes:
        plan.frozen = header, 0
    width = bounds(after.boxes).right
    if not after.sheet.has_print_setup and width < _WIDEST_PRINTED:
        plan.page = "portrait" if width <= _PORTRAIT_WIDTH else "landscape"
