"""Finds a title for a chart that has none, in the workbook's own words."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.cells.contents import Kind
from ...xlsx.drawings.plot import Data, Plot
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.sheet import Sheet
from ..job import Job

_LONGEST = 60  # characters; more would wrap and squeeze the plot
_MOST_NAMES = 3
_CAPTION_REACH = 2  # rows above a table or a chart


def title_for(plot: Plot, job: Job, taken: Collection[str]) -> str | None:
    """The first that no other chart on the sheet has. No formula's result is used, as it may change."""
    titles = (one_line(each, 2 * _LONGEST) for each in _candidates(plot, job))
    return next((each for each in titles if 0 < len(each) <= _LONGEST and each not in taken), None)


def has_caption(job: Job, cells: Area) -> bool:
    """Whether a line of text stands just above a chart, and over nothing else."""
    above = cells._replace(top=cells.top - _CAPTION_REACH, bottom=cells.top)
    return any(
        block.form == "text" and block.area.meets(above) and block.area.left >= cells.left - 1
        for number, block in enumerate(job.structure.components)
        if number != job.structure.title
    )


def _candidates(plot: Plot, job: Job) -> Iterator[str]:
    names = [each.name for each in plot.series]
    named = len(names) <= _MOST_NAMES and all(_is_words(name, job) for name in names)
    subject = (
        " & ".join(filter(None, [", ".join(n.text for n in names[:-1]), names[-1].text])) if named else ""
    )
    captions = list(_captions(plot, job))
    if len(names) == 1:
        yield subject
    yield from captions[:1] if len(captions) > 1 else ()
    yield subject
    if heading := _heading(plot.series[0].categories, job):
        yield f"{subject} \N{EN DASH} {heading}" if subject else ""
    if len(names) == 1 and not names[0].reference:
        yield _heading(plot.series[0].values, job)
    yield from captions


def _is_words(name: Data, job: Job) -> bool:
    """Excel does not plot a series whose cells are hidden, so a title must not name it."""
    is_shown = all(sheet.grid.box(area).area for sheet, area in ranges(name, job.book))
    return (
        is_shown and not name.computed and any(isinstance(each, str) and each.strip() for each in name.values)
    )


def _captions(plot: Plot, job: Job) -> Iterator[str]:
    """The caption of the table that the chart reads, or nothing, and then the sheet's title."""
    model = job.structure
    read = [area for sheet, area in ranges(plot.series[0].values, job.book) if sheet.name == job.sheet.name]
    table = next((each.area for each in model.blocks for area in read if each.area.meets(area)), None)
    if table is None:
        return
    above = table._replace(top=table.top - _CAPTION_REACH, bottom=table.top - 1)
    near = (each for each in model.blocks if each.purpose == "caption" and each.area.meets(above))
    yield next((_typed_text(job.sheet, each.area) for each in near), "")
    yield "" if model.title is None else _typed_text(job.sheet, model.components[model.title].area)


def _heading(data: Data, job: Job) -> str:
    """The text just above a column of data, or just before a row of it."""
    for sheet, area in ranges(data, job.book):
        down, across = (-1, 0) if area.rows >= area.columns else (0, -1)
        return _typed_text(sheet, Area.cell(area.top + down, area.left + across))
    return ""


def _typed_text(sheet: Sheet, area: Area) -> str:
    cells = sheet.cells
    found = cells.within(area)
    found = found[(cells.kind[found] == Kind.TEXT) & ~cells.has_formula[found]][:1]
    is_shown = len(found) and sheet.grid.box(Area.cell(cells.row[found[0]], cells.column[found[0]])).area
    return str(cells.texts(found)[0]).rstrip(": ") if is_shown else ""
