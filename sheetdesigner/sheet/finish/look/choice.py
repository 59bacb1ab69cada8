"""Chooses how much of the house style each block of a sheet takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from ....core.colours import READABLE, contrast, style_from_colour
from ....core.house_style import HouseStyle
from ....xlsx.grid import has_chosen_size
from ....xlsx.styles.model import Edge
from ...job import Job
from ...model import Component
from ...understand.marks import is_marker_pen
from ...understand.purposes import is_a_plain_table
from .brush import Brush
from .texts import MOST_MUTED_LINES, finish_heading, finish_note
from .treatments import Claims, finish_around_its_style, finish_fully, mend

Treatment: TypeAlias = Callable[[Brush, Component], Claims]
Treated: TypeAlias = Sequence[tuple[int, Component, Treatment]]  # with each block's number

_FEWEST_PANELS = 5


def style_for(job: Job, theme: HouseStyle) -> HouseStyle:
    """A sheet with a painted header is finished in that header's colours, so that its tables look alike."""
    for marks in (
        block.table.marks for block in job.structure.blocks if block.table and not job.settings.restyle
    ):
        fill, text = marks.header_fill, marks.header_text
        if fill and text and fill not in (theme.header_fill, theme.tint) and not is_marker_pen(fill):
            style = replace(style_from_colour(fill), font=theme.font)
            is_readable = contrast(fill, text) >= READABLE
            return replace(style, header_fill=fill, header_text=text) if is_readable else style
    return theme


def choose_treatments(job: Job, style: HouseStyle) -> Treated:
    """Returns the blocks that take anything."""
    blocks = job.structure.blocks
    unfinished = [
        (number, block) for number, block in enumerate(blocks) if not is_finished(job, block, style)
    ]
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
    return sum(row.painted for row in tops) >= _FEWEST_PANELS


def _text_treatment(job: Job, block: Component, mutes_notes: bool) -> Treatment | None:
    if block.form == "blank":
        return None
    if block.purpose == "note":
        return finish_note if mutes_notes else None
    return finish_heading


def _table_treatment(job: Job, block: Component, is_laid_out: bool) -> Treatment | None:
    assert block.table
    marks = block.table.marks
    is_a_strip = min(block.area.rows, block.area.columns) == 1
    if block.purpose == "figures" and is_a_strip and not (block.table.special_rows or block.header_rows):
        return None
    is_boxed = marks.ruled or marks.body_fills or marks.ladder
    is_part_of_a_form = is_laid_out and is_boxed and not (block.form == "table" and block.header_rows)
    # Even with `--restyle`, only the tables of a form take the house style. Its boxes are its meaning.
    is_a_form = job.is_laid_out and marks.ruled and not is_a_plain_table(job.content, block)
    if is_part_of_a_form or is_a_form:
        return mend
    if any(table.styled and table.area.meets(block.area) for table in job.sheet.tables):
        return mend if marks.header_fill else finish_around_its_style
    return mend if _has_own_look(job, block) else finish_fully


def _has_own_look(job: Job, block: Component) -> bool:
    """Whoever hid the gridlines, set widths, and marked the header or the totals has finished the look.

    A sheet that is one list is more likely an export, and takes its padding like any other.
    """
    if not block.table or job.settings.restyle or not _has_chosen_widths(job):
        return False
    marks = block.table.marks
    is_marked = bool(marks.header_fill) or marks.is_underlined or marks.ladder
    is_an_export = (
        not block.table.special_rows and sum(bool(each.table) for each in job.structure.blocks) == 1
    )
    return is_marked and (marks.hides_gridlines or not job.sheet.shows_gridlines) and not is_an_export


def _has_chosen_widths(job: Job) -> bool:
    return bool(job.sheet.columns.where(has_chosen_size, 1).any())


def is_finished(job: Job, block: Component, style: HouseStyle) -> bool:
    """It has this house style's own rules already, and nothing that `--restyle` would take off.

    Finishing changes the evidence by which a table is read, so a second look might find more to do.
    """
    if not block.table:
        return False
    marks, own_rule, own_underline = block.table.marks, Edge(style.rule), Edge(style.accent)
    styles = {value.style for row in job.content.head(block.area) for value in row.values}
    is_painted = any(
        own_rule in each.borders
        or (each.fill in (style.header_fill, style.tint) and own_underline in each.borders)
        for each in styles
    )
    has_decoration = marks.body_fills or marks.has_upright_lines
    has_other_font = style.font and marks.font and marks.font[0] == job.book.styles[0].font.name != style.font
    return is_painted and not (has_other_font or (job.settings.restyle and has_decoration))


def _has_only_side_notes(blocks: Sequence[Component]) -> bool:
    """Notes stand back from tables. Where they outweigh those, or one is long, they are the sheet's text."""
    tables = sum(block.area.size for block in blocks if block.form == "table")
    lines = [block.area.rows for block in blocks if block.purpose == "note"]
    return tables > sum(lines) and max(lines, default=0) <= MOST_MUTED_LINES
