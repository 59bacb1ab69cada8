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
from .texts import finish_heading, finish_note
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
    chosen = [
        (number, block, _table_treatment(job, number) if block.table else _text_treatment(job, number))
        for number, block in enumerate(job.structure.blocks)
        if number not in job.before.unseen
    ]
    return [(number, block, treatment) for number, block, treatment in chosen if treatment]


def _text_treatment(job: Job, number: int) -> Treatment | None:
    if number in job.kind.side_notes:
        return finish_note
    is_a_heading = job.structure.blocks[number].purpose in ("title", "caption")
    return finish_heading if is_a_heading and not job.keeps_design else None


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
