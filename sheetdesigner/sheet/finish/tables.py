"""The pass that gives a sheet's tables, titles and notes their look, around what the author marked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ...core.colours import style_from_colour
from ...core.house_style import HouseStyle
from ...xlsx.address import Area
from ...xlsx.plan import Restyle
from ...xlsx.styles.model import Edge, Look
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..model import Component
from ..understand.marks import is_marker_pen
from .look.body import takes_rules
from .look.brush import Brush
from .look.canvas import Canvas
from .look.precedence import conditions, settle
from .look.texts import finish_heading, finish_note, title_size
from .look.treatments import Claims, finish_around_its_style, finish_fully, mend

Treatment: TypeAlias = Callable[[Brush, Component], Claims]
Treated: TypeAlias = Sequence[tuple[int, Component, Treatment]]  # with each block's number

GRIDLINES = Wording("gridlines", "hid the gridlines", "", "gridlines compete with the tables' rules")
FONT = Wording("font", "set the font", "", "some text is not in the sheet's font")
HIGHLIGHT = Wording(
    "kept-highlight", "kept your highlight in {cells}", "kept your highlights from {cells} on", None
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

_LONGEST_WITHOUT_GRIDLINES = 100  # rows; a longer table is worked in more than it is read


def finish_tables(job: Job, draft: Draft) -> None:
    if not (theme := job.settings.theme):
        return
    mutes_notes = _is_mainly_tables(job.structure.blocks)
    style = _style_for(job, theme)
    unfinished = (each for each in enumerate(job.structure.blocks) if not _is_finished(job, each[1], style))
    chosen = ((number, block, _treatment(job, block, mutes_notes)) for number, block in unfinished)
    treated = [(number, block, treatment) for number, block, treatment in chosen if treatment]
    brush = _brush(job, draft, style, treated)
    _set_fonts(brush, treated)
    claims = [(number, *claim) for number, block, treatment in treated for claim in treatment(brush, block)]
    restyles = brush.canvas.restyles(
        lambda wish, number, condition: settle(wish, job.book.styles[number], condition, brush.normal),
        brush.conditions,
    )
    draft.plan.restyles += restyles
    for number, wording, area in claims:
        if brush.canvas.has_changed(area):
            draft.note(wording, area)
            draft.styled.add(number)
    if restyles and not draft.styled:
        draft.note(FONT)
    if draft.styled and _needs_no_gridlines(job, treated):
        draft.plan.hide_gridlines = True
        draft.note(GRIDLINES)
    _say_what_stays(job, draft, theme)
    draft.refresh()


def enlarge_moved_title(job: Job, draft: Draft) -> None:
    """A title that shared its row with other blocks could not grow, and a new layout gives it its own."""
    if (number := job.structure.title) not in draft.styled or number is None:
        return
    value, usual = (
        job.content.head(job.structure.components[number].area)[0].first,
        job.book.styles[0].font.size,
    )
    title, measured = draft.structure.components[number].row(0), draft.measured
    sizes = {
        measured.styles[style].font.size
        for style in measured.sheet.cells.style[measured.sheet.cells.within(title)]
    }
    if sizes == {usual} and measured.sheet.cells.count_filled(title.whole_rows) == 1:
        draft.plan.restyles.append(Restyle(Look(size=title_size(value.text, usual)), [title]))
        draft.refresh()


def _is_finished(job: Job, block: Component, style: HouseStyle) -> bool:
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
    has_decoration = marks.body_fills or any(side in ("left", "right") for side, _ in marks.grid)
    has_other_font = style.font and marks.font and marks.font[0] == job.book.styles[0].font.name != style.font
    return is_painted and not (has_other_font or (job.settings.restyle and has_decoration))


def _is_mainly_tables(blocks: Sequence[Component]) -> bool:
    """Notes stand back from tables. Where they outweigh those, they are the sheet's text."""
    tables = sum(block.area.size for block in blocks if block.form == "table")
    return tables > sum(block.area.rows for block in blocks if block.purpose == "note")


def _treatment(job: Job, block: Component, mutes_notes: bool) -> Treatment | None:
    """How much of the house style a block takes, if any."""
    if block.form == "blank":
        return None
    if block.table:
        return _table_treatment(job, block)
    if job.keeps_design:
        return None
    if block.purpose == "note":
        return finish_note if mutes_notes and not job.marks else None
    return finish_heading


def _table_treatment(job: Job, block: Component) -> Treatment | None:
    assert block.table
    marks, restyle = block.table.marks, job.settings.restyle
    if block.purpose == "figures" and not (block.table.special_rows or block.header_rows):
        return None
    is_part_of_a_form = job.marks and marks.ruled and not (block.form == "table" and block.header_rows)
    if job.keeps_design or is_part_of_a_form:
        return mend
    if any(table.styled and table.area.meets(block.area) for table in job.sheet.tables):
        return mend if marks.header_fill else finish_around_its_style
    has_own_look = marks.header_fill and not job.sheet.shows_gridlines
    return mend if has_own_look and not restyle else finish_fully


def _brush(job: Job, draft: Draft, style: HouseStyle, treated: Treated) -> Brush:
    painted = (
        area for _, block, treatment in treated if treatment is finish_fully for area in _bands(job, block)
    )
    canvas = Canvas(job.sheet, list(painted))
    filters = [each.area for each in job.sheet.filters] + ([draft.plan.filter] if draft.plan.filter else [])
    buttons = [area._replace(bottom=area.top) for area in filters]
    limits = conditions(job.sheet, canvas.cells)
    return Brush(job.content, canvas, limits, style, job.settings.restyle, buttons)


def _bands(job: Job, block: Component) -> Iterator[Area]:
    """The areas of a table in which a rule or a fill runs on across empty cells."""
    assert block.table
    if takes_rules(job.content, block, job.settings.restyle):
        yield block.area
        return
    if block.header_rows:
        yield block.header
    yield from (block.row(each.offset) for each in block.table.special_rows)


def _style_for(job: Job, theme: HouseStyle) -> HouseStyle:
    """A sheet with a painted header is finished in that header's colours, so that its tables look alike."""
    for marks in (
        block.table.marks for block in job.structure.blocks if block.table and not job.settings.restyle
    ):
        fill, text = marks.header_fill, marks.header_text
        if fill and text and fill not in (theme.header_fill, theme.tint) and not is_marker_pen(fill):
            return replace(style_from_colour(fill), header_fill=fill, header_text=text, font=theme.font)
    return theme


def _set_fonts(brush: Brush, treated: Treated) -> None:
    """openpyxl writes fonts without a name, which each program then picks for itself."""
    house, normal = brush.style.font, brush.normal.font
    for _, block, treatment in treated if house else ():
        if treatment is not mend:
            brush.paint(block.area, Look(font=house))
    if not normal.nameless and any(style.font.nameless for style in brush.content.styles):
        filled = np.flatnonzero(brush.canvas.cells.filled)
        brush.paint(
            filled[brush.cells_that(lambda style: style.font.nameless, filled)],
            Look(font=house or normal.name),
        )


def _needs_no_gridlines(job: Job, treated: Treated) -> bool:
    """They go once every table has rules of its own, unless one is long."""
    tables = [block for block in job.structure.blocks if block.table]
    finished = [block for _, block, treatment in treated if treatment is finish_fully]

    def is_ruled(block: Component) -> bool:
        assert block.table
        is_small = block.body.rows < 2 or block.purpose == "key figures"
        return is_small or block.table.marks.ruled or takes_rules(job.content, block, job.settings.restyle)

    has_a_finished_table = any(block.header_rows and block.body.rows > 1 for block in finished)
    are_short = all(block.area.rows <= _LONGEST_WITHOUT_GRIDLINES for block in tables)
    has_table_styles = any(table.styled for table in job.sheet.tables)
    return (
        job.sheet.shows_gridlines
        and has_a_finished_table
        and are_short
        and not has_table_styles
        and all(map(is_ruled, tables))
    )


def _say_what_stays(job: Job, draft: Draft, theme: HouseStyle) -> None:
    if job.keeps_design:
        draft.note(OWN_DESIGN)
        return
    for number, block in enumerate(job.structure.blocks):
        if not block.table:
            continue
        if (
            block.table.marks.header_fill not in (None, theme.header_fill, theme.tint)
            and not job.settings.restyle
        ):
            draft.note(OWN_COLOURS, block.header)
        for down, across in block.table.marks.highlights if number in draft.styled else ():
            draft.note(HIGHLIGHT, Area.cell(block.area.top + down, block.area.left + across))
