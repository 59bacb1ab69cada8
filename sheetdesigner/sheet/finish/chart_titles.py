"""Finds a title for a chart that has none, in the workbook's own words."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice

from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.cells.contents import Kind
from ...xlsx.drawings.plot import Data, Plot
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.drawings.plot_words import listed
from ...xlsx.sheet import Sheet
from ..job import Job

_LONGEST = 60  # characters; more would wrap and squeeze the plot
_MOST_NAMES = 3
_CAPTION_REACH = 2  # rows above a table or a chart


def title_for(plot: Plot, job: Job, taken: Collection[str]) -> str | None:
    """The best title that is not taken. No formula's result is used, as it may change."""
    titles = (one_line(each, 2 * _LONGEST) for each in _candidates(plot, job))
    return next((each for each in titles if 0 < len(each) <= _LONGEST and each not in taken), None)


def has_caption(job: Job, cells: Area) -> bool:
    """Whether a line of text stands just above the cells under a chart."""
    above = cells._replace(top=cells.top - _CAPTION_REACH, bottom=cells.top)
    return any(
        block.form == "text" and block.area.meets(above) and block.area.left >= cells.left - 1
        for number, block in enumerate(job.structure.components)
        if number != job.structure.title
    )


def _candidates(plot: Plot, job: Job) -> list[str]:
    """The titles that might suit, the best first. Some may be empty."""
    first, subject = plot.series[0], _subject(plot, job)
    caption, sheet_title = _captions(plot, job)
    section = _heading(first.categories, job) if _starts_a_section(first.values, job) else ""
    with_section = f"{subject} \N{EN DASH} {section}" if subject and section else ""
    if len(plot.series) > 1:
        return [caption, subject, with_section, sheet_title]
    return [subject or _heading(first.values, job), caption, with_section, sheet_title]


def _subject(plot: Plot, job: Job) -> str:
    """The names of the series. An ampersand joins them, as it belongs to no one language."""
    names = [each.name for each in plot.series]
    if len(names) > _MOST_NAMES or not all(_is_words(name, job) for name in names):
        return ""
    return listed([name.text for name in names], "&")


def _is_words(name: Data, job: Job) -> bool:
    """Excel does not plot a series whose cells are hidden, so a title must not name it."""
    is_shown = all(sheet.grid.box(area).area for sheet, area in ranges(name, job.book))
    return (
        is_shown and not name.computed and any(isinstance(each, str) and each.strip() for each in name.values)
    )


def _captions(plot: Plot, job: Job) -> tuple[str, str]:
    """The caption of the table that the chart reads, and the title of that table's sheet."""
    model = job.structure
    read = [area for sheet, area in ranges(plot.series[0].values, job.book) if sheet.name == job.sheet.name]
    table = next((each.area for each in model.blocks for area in read if each.area.meets(area)), None)
    if table is None:
        return "", ""
    above = table._replace(top=table.top - _CAPTION_REACH, bottom=table.top - 1)
    near = (each for each in model.blocks if each.purpose == "caption" and each.area.meets(above))
    caption = next((_typed_text(job.sheet, each.area) for each in near), "")
    return caption, "" if model.title is None else _typed_text(job.sheet, model.components[model.title].area)


def _heading(data: Data, job: Job) -> str:
    return next((_typed_text(sheet, cell) for sheet, cell in _cell_before(data, job)), "")


def _starts_a_section(values: Data, job: Job) -> bool:
    """Where a number precedes the values, the label that precedes theirs is only another category."""
    before = (sheet.cells.kind[sheet.cells.within(cell)] for sheet, cell in _cell_before(values, job))
    return not any(Kind.NUMBER in kinds for kinds in before)


def _cell_before(data: Data, job: Job) -> Iterator[tuple[Sheet, Area]]:
    """The cell just above a column of data, or just left of a row of it, if there is one."""
    for sheet, area in islice(ranges(data, job.book), 1):
        row, column = (area.top - 1, area.left) if area.rows >= area.columns else (area.top, area.left - 1)
        if row and column:
            yield sheet, Area.cell(row, column)


def _typed_text(sheet: Sheet, area: Area) -> str:
    """The first text in the area that is no formula's result, unless it is hidden."""
    cells = sheet.cells
    found = cells.within(area)
    found = found[(cells.kind[found] == Kind.TEXT) & ~cells.has_formula[found]][:1]
    is_shown = len(found) and sheet.grid.box(Area.cell(cells.row[found[0]], cells.column[found[0]])).area
    return str(cells.texts(found)[0]).rstrip(": ") if is_shown else ""
