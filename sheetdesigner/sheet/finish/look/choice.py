"""Chooses how much of the house style each block of a sheet takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from ....core.colours import READABLE, contrast, is_marker_pen, style_from_colour
from ....core.house_style import THEMES, HouseStyle
from ....xlsx.grid import has_chosen_size
from ...job import Job
from ...model import Component
from ...roles import role_of
from ...understand.purposes import is_a_plain_table
from .brush import Brush
from .texts import MOST_MUTED_LINES, finish_heading, finish_note
from .treatments import Claims, finish_around_its_style, finish_fully, finish_pivot, mend

Treatment: TypeAlias = Callable[[Brush, Component], Claims]
Treated: TypeAlias = Sequence[tuple[int, Component, Treatment]]  # with each block's number

_FEWEST_PANELS = 5


def style_for(job: Job, theme: HouseStyle) -> HouseStyle:
    """A sheet with a painted header is finished in that header's colours, so that its tables look alike."""
    for marks in (
        block.table.marks for block in job.structure.blocks if block.table and not job.settings.restyle
    ):
        fill, text = marks.header_fill, marks.header_text
        earlier = [each for each in (theme, *THEMES.values()) if fill in (each.header_fill, each.tint)]
        if earlier and marks.finished:
            return replace(earlier[0], font=theme.font)
        if fill and text and fill not in (theme.header_fill, theme.tint) and not is_marker_pen(fill):
            style = replace(style_from_colour(fill), font=theme.font)
            is_readable = contrast(fill, text) >= READABLE
            return replace(style, header_fill=fill, header_text=text) if is_readable else style
    return theme


def choose_treatments(job: Job) -> Treated:
    """Returns the blocks that take anything."""
    blocks = job.structure.blocks
    unfinished = list(enumerate(blocks))
    if job.keeps_design or _is_a_dashboard(job, [block for _, block in unfinished]):
        return [(number, block, mend) for number, block in unfinished if block.table]
    is_laid_out = bool(job.marks) or any(_has_own_look(job, block) for _, block in unfinished)
    mutes_notes = not is_laid_out and _has_only_side_notes(blocks)
    chosen = [
        _table_treatment(job, block, is_laid_out) if block.table else _text_treatment(job, block, mutes_notes)
        for _, block in unfinished
    ]
    return [(*each, treatment) for each, treatment in zip(unfinished, chosen, strict=True) if treatment]


def _is_a_dashboard(job: Job, blocks: Sequence[Component]) -> bool:
    """The gridlines are hidden, and many panels each have a painted heading."""
    if job.sheet.shows_gridlines or job.settings.restyle or not _has_chosen_widths(job):
        return False
    tops = (job.content.head(block.area)[0] for block in blocks if block.form != "blank" and block.labelled)
    return sum(row.painted and not role_of(row.first.style) for row in tops) >= _FEWEST_PANELS


def _text_treatment(job: Job, block: Component, mutes_notes: bool) -> Treatment | None:
    if block.form == "blank":
        return None
    if block.purpose == "note":
        return finish_note if mutes_notes else None
    return finish_heading


def _table_treatment(job: Job, block: Component, is_laid_out: bool) -> Treatment | None:
    assert block.table
    marks = block.table.marks
    declared = [table for table in job.sheet.tables if table.styled and table.area.meets(block.area)]
    if any(table.kind == "pivot" for table in declared):
        return finish_pivot
    if marks.finished and not declared:
        return finish_fully
    is_a_strip = min(block.area.rows, block.area.columns) == 1
    if block.purpose == "figures" and is_a_strip and not (block.table.special_rows or block.header_rows):
        return None
    is_boxed = marks.ruled or marks.body_fills or marks.ladder
    is_part_of_a_form = is_laid_out and is_boxed and not (block.form == "table" and block.header_rows)
    # Even with `--restyle`, only the tables of a form take the house style. Its boxes are its meaning.
    is_a_form = job.is_laid_out and marks.ruled and not is_a_plain_table(job.content, block)
    if is_part_of_a_form or is_a_form:
        return mend
    if declared:
        return mend if marks.header_fill else finish_around_its_style
    return mend if _has_own_look(job, block) else finish_fully


def _has_own_look(job: Job, block: Component) -> bool:
    """Whoever hid the gridlines, set widths, and marked the header or the totals has finished the look.

    A sheet that is one list is more likely an export, and takes its padding like any other.
    """
    if not block.table or block.table.marks.finished or job.settings.restyle or not _has_chosen_widths(job):
        return False
    marks = block.table.marks
    is_marked = bool(marks.header_fill) or marks.is_underlined or marks.ladder
    is_an_export = (
        not block.table.special_rows and sum(bool(each.table) for each in job.structure.blocks) == 1
    )
    return is_marked and (marks.hides_gridlines or not job.sheet.shows_gridlines) and not is_an_export


def _has_chosen_widths(job: Job) -> bool:
    return bool(job.sheet.columns.where(has_chosen_size, 1).any())


def _has_only_side_notes(blocks: Sequence[Component]) -> bool:
    """Notes stand back from tables. Where they outweigh those, or one is long, they are the sheet's text."""
    tables = sum(block.area.size for block in blocks if block.form == "table")
    lines = [block.area.rows for block in blocks if block.purpose == "note"]
    return tables > sum(lines) and max(lines, default=0) <= MOST_MUTED_LINES
