"""Chooses how much of the house style each block of a sheet takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from ....core.colours import READABLE, contrast, style_from_colour
from ....core.house_style import THEMES, HouseStyle
from ...job import Job
from ...model import Component
from .brush import Brush
from .texts import MOST_MUTED_LINES, finish_heading, finish_note
from .treatments import Claims, finish_around_its_style, finish_fully, finish_pivot, mend

Treatment: TypeAlias = Callable[[Brush, Component], Claims]
Treated: TypeAlias = Sequence[tuple[int, Component, Treatment]]  # with each block's number


def style_for(job: Job, theme: HouseStyle) -> HouseStyle:
    """A sheet with a painted header is finished in that header's colours, so that its tables look alike."""
    if job.settings.restyle or not job.kind.header_colours:
        return theme
    fill, text = job.kind.header_colours
    known = (
        each
        for each in (theme, *THEMES.values())
        if fill == each.header_fill or (fill, text) == (each.tint, each.accent)
    )
    if style := next(known, None):
        return replace(style, font=theme.font)
    style = replace(style_from_colour(fill), font=theme.font)
    return replace(style, header_fill=fill, header_text=text) if contrast(fill, text) >= READABLE else style


def choose_treatments(job: Job) -> Treated:
    """Returns the blocks that take anything."""
    blocks = job.structure.blocks
    mutes_notes = not job.kind.sign and _has_only_side_notes(blocks)
    chosen = [
        (
            number,
            block,
            _table_treatment(job, number) if block.table else _text_treatment(job, block, mutes_notes),
        )
        for number, block in enumerate(blocks)
    ]
    return [(number, block, treatment) for number, block, treatment in chosen if treatment]


def _text_treatment(job: Job, block: Component, mutes_notes: bool) -> Treatment | None:
    if block.form == "blank" or job.keeps_design:
        return None
    if block.purpose == "note":
        return finish_note if mutes_notes else None
    return finish_heading


def _table_treatment(job: Job, number: int) -> Treatment | None:
    block = job.structure.blocks[number]
    assert block.table
    marks = block.table.marks
    declared = [table for table in job.sheet.tables if table.styled and table.area.meets(block.area)]
    if any(table.kind == "pivot" for table in declared):
        return finish_pivot
    if marks.finished and not declared:
        return finish_fully
    if job.keeps_design or number in job.kind.boxed:  # Even `--restyle` leaves a form its boxes.
        return mend
    if declared:
        return mend if marks.header_fill else finish_around_its_style
    is_a_strip = block.purpose == "figures" and min(block.area.rows, block.area.columns) == 1
    return None if is_a_strip and not (block.table.special_rows or block.header_rows) else finish_fully


def _has_only_side_notes(blocks: Sequence[Component]) -> bool:
    """Notes stand back from tables. Where they outweigh those, or one is long, they are the sheet's text."""
    tables = sum(block.area.size for block in blocks if block.form == "table")
    lines = [block.area.rows for block in blocks if block.purpose == "note"]
    return tables > sum(lines) and max(lines, default=0) <= MOST_MUTED_LINES
