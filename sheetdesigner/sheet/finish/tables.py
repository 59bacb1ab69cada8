"""The pass that gives a sheet's tables, titles and notes their look, around what the author marked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Ints
from ...core.house_style import HouseStyle
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array
from ...xlsx.plan import Restyle
from ...xlsx.styles.model import CellStyle, Look
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..model import Component
from ..roles import STYLE_NAMES, house_look, role_of
from .look.body import takes_rules
from .look.brush import Brush
from .look.canvas import Canvas
from .look.choice import Treated, choose_treatments, style_for
from .look.earlier_runs import keep_what_was_finished, name_the_rest
from .look.precedence import conditions, settle
from .look.texts import TITLE, title_size
from .look.treatments import Claim, finish_fully, finish_pivot, mend

GRIDLINES = Wording("gridlines", "hid the gridlines", "", "gridlines compete with the tables' rules")
TEXT = Wording("font", "tidied some text", "", "some text is not in the sheet's font or in line")
HIGHLIGHT = Wording(
    "kept-highlight", "kept your highlight in {cells}", "kept your highlights from {cells} on", None
)
TEXT_FIGURES = Wording(
    "text-figures",
    "left figures in {cells} stored as text, which sums skip",
    "left figures stored as text, which sums skip, in {count} columns from {cells} on",
    None,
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
    style = style_for(job, theme)
    treated = choose_treatments(job)
    draft.mended = {number for number, _, treatment in treated if treatment is mend}
    brush = _brush(job, draft, style, treated)
    _set_fonts(brush, treated)
    claims = [claim for _, block, treatment in treated for claim in treatment(brush, block)]
    brush.canvas.settle(
        lambda wish, number, condition: settle(
            wish, job.book.styles[number], condition, brush.normal, brush.restyle
        ),
        brush.conditions,
    )
    keep_what_was_finished(brush.canvas, job.book.styles, job.structure.corrected)
    name_the_rest(brush.canvas, job.sheet, job.book.styles)
    if restyles := brush.canvas.restyles():
        draft.plan.restyles += restyles
        _say_what_was_done(draft, brush.canvas, treated, claims)
    if draft.styled and _needs_no_gridlines(job, treated):
        draft.plan.hide_gridlines = True
        draft.note(GRIDLINES)
    _say_what_stays(job, draft, theme, brush.canvas)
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
    cells = measured.sheet.cells
    styles = [measured.styles[each] for each in cells.style[cells.within(title)]]
    sizes = {style.font.size for style in styles}
    if sizes == {usual} and measured.sheet.cells.count_filled(title.whole_rows) == 1:
        size, own = title_size(value.text, usual), styles[0]
        named = CellStyle(STYLE_NAMES["title"], replace(house_look(own), size=size)) if role_of(own) else None
        draft.plan.restyles.append(Restyle(Look(size=size, cell_style=named), [title]))
        draft.changes = [
            each._replace(wording=TITLE) if each.wording.kind == TITLE.kind else each
            for each in draft.changes
        ]
        draft.refresh()


def _brush(job: Job, draft: Draft, style: HouseStyle, treated: Treated) -> Brush:
    painted = (
        area for _, block, treatment in treated if treatment is finish_fully for area in _bands(job, block)
    )
    canvas = Canvas(job.sheet, list(painted))
    limits = conditions(job.sheet, canvas.cells)
    formats = [(area, look.number_format) for look, areas in draft.plan.restyles for area in areas]
    places, codes = Locator(as_array(area for area, _ in formats)), [*(code for _, code in formats), None]

    def new_formats(which: Ints) -> list[str | None]:
        return [codes[n] for n in places.find(canvas.cells.row[which], canvas.cells.column[which]).tolist()]

    return Brush(job.content, canvas, limits, style, job.settings.restyle, _buttoned(job, draft), new_formats)


def _buttoned(job: Job, draft: Draft) -> set[Area]:
    measured = job.before.measured
    filters = [each.area for each in job.sheet.filters] + ([draft.plan.filter] if draft.plan.filter else [])
    return {
        Area.cell(area.top, column)
        for area in filters
        for column in measured.column[measured.making_room(area._replace(bottom=area.top))].tolist()
    }


def _bands(job: Job, block: Component) -> Iterator[Area]:
    """The areas of a table in which a rule or a fill runs on across empty cells."""
    assert block.table
    if takes_rules(job.content, block, job.settings.restyle):
        yield block.area
        return
    if block.header_rows:
        yield block.header
    yield from (block.row(each.offset) for each in block.table.special_rows)


def _set_fonts(brush: Brush, treated: Treated) -> None:
    """openpyxl writes fonts without a name, which each program then picks for itself."""
    house, normal = brush.style.font, brush.normal.font
    for _, block, treatment in treated if house else ():
        if treatment not in (mend, finish_pivot):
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


def _say_what_was_done(draft: Draft, canvas: Canvas, treated: Treated, claims: Iterable[Claim]) -> None:
    """Of the claims of one kind on one area, the first that is true is said."""
    said = set()
    for wording, area, properties in claims:
        if (wording.kind, area) not in said and canvas.changes(area) & properties:
            draft.note(wording, area)
            said.add((wording.kind, area))
    draft.styled |= {number for number, block, _ in treated if canvas.changes(block.area)}
    if not said:
        draft.note(TEXT)


def _say_what_stays(job: Job, draft: Draft, theme: HouseStyle, canvas: Canvas) -> None:
    for block in job.structure.blocks:
        for number, column in enumerate(block.table.columns if block.table else (), block.area.left):
            if column.has_text_figures:
                draft.note(TEXT_FIGURES, block.body._replace(left=number, right=number))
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
            if "fill" not in canvas.changes(
                cell := Area.cell(block.area.top + down, block.area.left + across)
            ):
                draft.note(HIGHLIGHT, cell)
