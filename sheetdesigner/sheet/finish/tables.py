"""The pass that gives a sheet's tables, titles and notes their look, around what the author marked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from ...core.colours import chroma, style_from_colour
from ...core.house_style import HouseStyle
from ...xlsx.address import Area
from ...xlsx.styles.model import Look
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..model import Component
from .canvas import Canvas, Wish
from .precedence import conditions, settle
from .table_look import Brush, TableLook, takes_rules
from .text_look import finish_text

GRIDLINES = Wording("gridlines", "hid the gridlines", "", "gridlines compete with the tables' rules")
FONT = Wording("font", "set the house font", "", "the text is not in the house font")
HIGHLIGHT = Wording(
    "kept-highlight", "kept your highlight in {cells}", "kept your {count} highlights, from {cells} on", None
)
OWN_COLOURS = Wording(
    "kept-colours",
    "kept your header's colours in {cells} instead of the theme's (--restyle replaces them)",
    "kept the colours of your {count} headers instead of the theme's (--restyle replaces them)",
    None,
)
OWN_DESIGN = Wording(
    "kept-design", "kept the sheet's own design instead of the theme (--restyle replaces it)", "", None
)

_HIGHLIGHTER = 0.85  # chroma from which a fill is a marker pen's, and no colour to finish a sheet in
_LONGEST_WITHOUT_GRIDLINES = 100  # rows; a longer table is worked in more than it is read


class Treatment(Enum):
    FULL = auto()
    DECLARED = auto()  # it has a table style, which stays in charge
    MEND = auto()  # it has its author's look
    NONE = auto()


def finish_tables(job: Job, draft: Draft) -> None:
    if not (theme := job.settings.theme):
        return
    blocks, content = job.structure.blocks, job.content
    keeps_design = job.keeps_design
    treatments = [_treatment(job, block, keeps_design) for block in blocks]
    canvas = Canvas(job.sheet, list(_painted_areas(job, treatments)))
    buttons = [each.buttons for each in job.sheet.filters] + [
        area._replace(bottom=area.top) for area in filter(None, [draft.plan.filter])
    ]
    limits = conditions(job.sheet, canvas.cells)
    brush = Brush(content, canvas, limits, _style_for(job, theme), job.settings.restyle, buttons)
    has_tables = any(block.form == "table" for block in blocks)
    claims: list[tuple[int, Wording, Area]] = []
    for number, (block, treatment) in enumerate(zip(blocks, treatments, strict=True)):
        if theme.font and treatment in (Treatment.FULL, Treatment.DECLARED):
            canvas.paint(block.area, Wish(Look(font=theme.font)))
        claims += [(number, *claim) for claim in _paint(brush, block, treatment, has_tables)]

    normal = content.styles[0]
    is_nameless = np.array([style.font.nameless and not normal.font.nameless for style in content.styles])
    nameless = (
        np.flatnonzero(is_nameless[canvas.cells.style] & canvas.cells.filled) if is_nameless.any() else []
    )
    if len(nameless):
        canvas.paint(nameless, Wish(Look(font=theme.font or normal.font.name)))
    restyles = canvas.restyles(
        lambda wish, style, limit: settle(wish, content.styles[style], limit, normal), limits
    )
    draft.plan.restyles += restyles
    for number, wording, area in claims:
        if canvas.has_changed(area):
            draft.note(wording, area)
            draft.styled.add(number)
    if restyles and not draft.styled:
        draft.note(FONT)
    if draft.styled and _needs_no_gridlines(job, treatments):
        draft.plan.hide_gridlines = True
        draft.note(GRIDLINES)
    _say_what_stays(job, draft, theme, keeps_design)
    draft.refresh()


def _paint(
    brush: Brush, block: Component, treatment: Treatment, has_tables: bool
) -> Iterator[tuple[Wording, Area]]:
    if treatment is Treatment.NONE:
        return iter(())
    if not block.table:
        return finish_text(brush, block, has_tables)
    look = TableLook(brush, block)
    return {Treatment.FULL: look.finish, Treatment.DECLARED: look.finish_declared, Treatment.MEND: look.mend}[
        treatment
    ]()


def _treatment(job: Job, block: Component, keeps_design: bool) -> Treatment:
    if block.form == "blank":
        return Treatment.NONE
    is_form_part = (
        bool(job.marks) and job.settings.restyle and not (block.form == "table" and block.header_rows)
    )
    if not block.table:
        return (
            Treatment.NONE if keeps_design or (is_form_part and block.purpose == "note") else Treatment.FULL
        )
    if block.purpose == "figures" and not block.table.special_rows and not block.header_rows:
        return Treatment.NONE
    if keeps_design or (is_form_part and block.table.marks.ruled):
        return Treatment.MEND
    if any(table.styled and table.area.meets(block.area) for table in job.sheet.tables):
        return Treatment.MEND if block.table.marks.header_fill else Treatment.DECLARED
    marks = block.table.marks
    has_own_look = marks.header_fill and (marks.ruled or marks.body_fills or not job.sheet.shows_gridlines)
    return Treatment.MEND if has_own_look and not job.settings.restyle else Treatment.FULL


def _painted_areas(job: Job, treatments: list[Treatment]) -> Iterator[Area]:
    """The areas in which a rule or a fill runs on across empty cells."""
    for block, treatment in zip(job.structure.blocks, treatments, strict=True):
        if block.table and treatment is Treatment.FULL:
            if takes_rules(job.content, block, job.settings.restyle):
                yield block.area
                continue
            yield from [block.header] * bool(block.header_rows)
            for row in (block.area.top + each.offset for each in block.table.special_rows):
                yield block.area._replace(top=row, bottom=row)


def _style_for(job: Job, theme: HouseStyle) -> HouseStyle:
    """A sheet with a painted header is finished in that header's colours, so that its tables look alike."""
    for marks in (block.table.marks for block in job.structure.blocks if block.table):
        fill, text = marks.header_fill, marks.header_text
        if (
            fill
            and text
            and not job.settings.restyle
            and fill != theme.header_fill
            and chroma(fill) < _HIGHLIGHTER
        ):
            return replace(style_from_colour(fill), header_fill=fill, header_text=text, font=theme.font)
    return theme


def _needs_no_gridlines(job: Job, treatments: list[Treatment]) -> bool:
    """They go once every table has rules of its own, unless one is long or has cells still to fill in."""
    tables = [
        (block, each) for block, each in zip(job.structure.blocks, treatments, strict=True) if block.table
    ]

    def is_ruled(block: Component, treatment: Treatment) -> bool:
        assert block.table
        is_small = block.body.rows < 2 or block.purpose == "key figures"
        has_rules = block.table.marks.ruled or takes_rules(job.content, block, job.settings.restyle)
        return treatment is not Treatment.DECLARED and (is_small or has_rules)

    headed = [
        block
        for block, treatment in tables
        if block.header_rows and block.body.rows > 1 and treatment is Treatment.FULL
    ]
    short = all(block.area.rows <= _LONGEST_WITHOUT_GRIDLINES for block, _ in tables)
    return job.sheet.shows_gridlines and bool(headed) and short and all(is_ruled(*each) for each in tables)


def _say_what_stays(job: Job, draft: Draft, theme: HouseStyle, keeps_design: bool) -> None:
    if keeps_design:
        draft.note(OWN_DESIGN)
        return
    for number, block in enumerate(job.structure.blocks):
        if (
            block.table
            and block.table.marks.header_fill not in (None, theme.header_fill, theme.tint)
            and not job.settings.restyle
        ):
            draft.note(OWN_COLOURS, block.header)
        for down, across in block.table.marks.highlights if block.table and number in draft.styled else ():
            draft.note(HIGHLIGHT, Area.cell(block.area.top + down, block.area.left + across))
