"""Gives a long list filter buttons, but only if no sort or filter that they offer can do it harm."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Ints, distinct
from ...text.numbers import is_date
from ...xlsx.address import Area
from ...xlsx.areas import meeting
from ...xlsx.cells.values import Kind
from ...xlsx.concealment import could_hide
from ...xlsx.grid import has_chosen_size, is_concealed, is_outlined
from ...xlsx.workbook import FILTER_DATABASE
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..model import LIKELY, Component, SheetModel

FILTER = Wording("filter", "added filter buttons", "", "a long list has no filter buttons")

LONG_LIST = 20  # records
_DITTO_SIGNS = '"', "''", "“", "”", "„", "〃", "″", "↑", '-"-', "-//-", "同上", "상동"
_DITTO_WORDS = "ditto", "do.", "dito", "dto.", "idem", "ibid", "ibid.", "as above", "same as above"
_DITTO_MARKS = {
    spell(mark) for mark in _DITTO_SIGNS + _DITTO_WORDS for spell in (str, str.capitalize, str.upper)
}
_GAPS_OF_A_GROUP_COLUMN = 1 / 3  # The least share of blanks in a column that names each group once.
_MAY_WRAP = 250  # pixels; fitting may wrap a wider text


def add_filter(job: Job, draft: Draft) -> None:
    """A sheet can have one filter of its own, which goes to its longest list."""
    if (
        not job.settings.theme
        or job.sheet.own_filter
        or draft.plan.filter
        or job.keeps_design
        or job.kind.is_a_page
    ):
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
        read.body.rows >= LONG_LIST
        and _has_its_rows_to_itself(placed, draft.structure)
        and _is_safe_to_sort(job, read)
    ):
        draft.plan.filter = placed.area._replace(top=placed.header.bottom)
        draft.note(FILTER, placed.header)


def _has_its_rows_to_itself(block: Component, model: SheetModel) -> bool:
    """Filtering would hide whatever stands beside it, and would take in a row that touches its end."""
    rows = block.body.whole_rows
    next_row = block.row(block.area.rows)
    if any(each.drawing is not None and each.area.bottom >= rows.top for each in model.components):
        return False
    others = [each.area for each in model.blocks if each is not block and each.form != "blank"]
    return not any(area.meets(rows) or area.meets(next_row) for area in others)


def _is_safe_to_sort(job: Job, block: Component) -> bool:
    from ...xlsx.references.sorting import formulas_allow_sorting  # Most sheets have no long list.

    return (
        _is_a_plain_range(job, block)
        and not _conceals_rows(job, block.body)
        and not _leans_on_the_row_above(job, block.body)
        and not _needs_its_row_heights(job, block.body)
        and not any(area.meets(block.body) for area in job.settings.linked)
        and formulas_allow_sorting(job.dependencies, job.sheet, block.body)
    )


def _is_a_plain_range(job: Job, block: Component) -> bool:
    """Its header must be certain, and sorting must move whole records."""
    assert block.table
    area = block.area._replace(top=block.header.bottom)
    if (block.confidence < LIKELY and block.area[:2] != (1, 1)) or area.columns < 2:
        return False
    if any(column.meaning == "empty" and not column.heading for column in block.table.columns):
        return False
    return not meeting(job.sheet.merges, area).any() and not any(
        table.area.meets(area) for table in job.sheet.tables
    )


def _conceals_rows(job: Job, body: Area) -> bool:
    """A filter shows rows that were hidden by hand, and a sort takes values out from under a rule."""
    sheet = job.sheet
    if sheet.rows.where(lambda row: is_concealed(row) or is_outlined(row))[body.top : body.bottom + 1].any():
        return True
    for rule in sheet.rules:
        areas = rule.areas[meeting(rule.areas, body)]
        if len(partial := areas[(areas[:, 0] > body.top) | (areas[:, 2] < body.bottom)]):
            cells = sheet.cells.within(Area(*partial[0].tolist()).within(body))
            if could_hide(rule, sheet, job.book.styles, cells).any():
                return True
    return False


def _leans_on_the_row_above(job: Job, body: Area) -> bool:
    """Ditto marks, labels that are left out, indents and blank rows all say something by their order."""
    cells = job.sheet.cells
    own = cells.within(body)
    own = own[cells.filled[own]]
    if len(distinct(cells.row[own])) < body.rows or _names_groups_once(job, body, own):
        return True
    values = cells.contents.values
    if not _DITTO_MARKS.isdisjoint(values.strings[distinct(values.text[cells.source[own]])].tolist()):
        return True
    labels = own[(cells.column[own] == body.left) & (cells.kind[own] == Kind.TEXT)]
    indents = {job.book.styles[style].indent for style in distinct(cells.style[labels]).tolist()}
    spaced = "\0".join(["", *cells.texts(labels).tolist()]).count("\0  ")
    return len(indents) > 1 or 0 < spaced < len(labels)


def _names_groups_once(job: Job, body: Area, filled: Ints) -> bool:
    """Such a column starts with a value, has gaps, and stands first or before a column that has none."""
    cells = job.sheet.cells
    gaps = 1 - np.bincount(cells.column[filled], minlength=body.right + 1) / body.rows
    for cell in filled[cells.row[filled] == body.top].tolist():
        column, style = cells.column[cell], job.book.styles[cells.style[cell]]
        is_label = cells.kind[cell] == Kind.TEXT or is_date(style.number_format)
        has_details = (gaps[column + 1 :] < _GAPS_OF_A_GROUP_COLUMN).any()
        if (column == body.left and gaps[column]) or (
            is_label and has_details and gaps[column] >= _GAPS_OF_A_GROUP_COLUMN
        ):
            return True
    return False


def _needs_its_row_heights(job: Job, body: Area) -> bool:
    """Heights stay behind in a sort, so a row whose height is fixed would cut the long text that it gets."""
    if not job.sheet.rows.where(has_chosen_size)[body.top : body.bottom + 1].any():
        return False
    measured = job.before.measured
    texts = measured.within(body)
    texts = texts[measured.is_text[texts]]
    most = np.where(measured.wrap[texts], measured.room(measured.grid.columns, texts), _MAY_WRAP)
    return bool(((measured.width[texts] > most) | measured.has_line_feed()[texts]).any())
