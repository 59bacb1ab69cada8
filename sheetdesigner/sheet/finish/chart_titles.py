"""Finds the title and the series' names that a chart lacks, in the workbook's own words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.cells.contents import Kind
from ...xlsx.drawings.plot import Data, Plot
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.drawings.plot_kinds import is_common
from ...xlsx.drawings.plot_words import listed
from ...xlsx.sheet import Sheet
from ...xlsx.workbook import Workbook
from ..job import Job

_LONGEST = 60  # characters; more would wrap and squeeze the plot
_MOST_NAMES = 3
_CAPTION_REACH = 2  # rows above a table or a chart
_LOWEST_TITLED = 170  # pixels; a lower chart has no room for a title


class MissingLabels(NamedTuple):
    title: str | None  # None: it needs none. Empty: Excel is to show the lone series' name
    names: Mapping[int, Data]  # by place in `Plot.series`
    drops_title: bool  # no words were found for a title that reads "Chart Title"


def missing_labels(plots: Mapping[str, Plot], job: Job) -> dict[str, MissingLabels]:
    """Takes the charts of one sheet, by their parts."""
    names = {part: _missing_names(plot, job.book) for part, plot in plots.items()}
    titles = _missing_titles({part: with_names(plot, job.book) for part, plot in plots.items()}, job)
    return {
        part: MissingLabels(titles[part], names[part], titles[part] is None and _has_placeholder(plot))
        for part, plot in plots.items()
    }


def cells_under(job: Job, part: str) -> Area | None:
    """Returns None for a chart in a group of shapes or on a chart sheet."""
    drawings = zip(job.sheet.drawings, job.before.drawings, strict=True)
    return next((job.sheet.grid.area(box) for drawing, box in drawings if drawing.chart == part), None)


def _missing_names(plot: Plot, book: Workbook) -> dict[int, Data]:
    """A legend of "Series1" and "Series2" takes the headings of their cells, if those tell them apart."""
    if len(plot.series) < 2 or not (plot.legend and is_common(plot)):
        return {}
    # Beside typed names, LibreOffice reads categories of several levels along the wrong axis.
    if any(min(area.rows, area.columns) > 1 for _, area in ranges(plot.series[0].categories, book)):
        return {}
    unnamed = {n: each for n, each in enumerate(plot.series) if each.name == Data()}
    headings = {n: one_line(_heading(each.values, book), _LONGEST) for n, each in unnamed.items()}
    every_name = [headings.get(n, each.name.text) for n, each in enumerate(plot.series)]
    if not all(headings.values()) or len(set(every_name)) < len(every_name):
        return {}
    return {n: Data(values=(heading,)) for n, heading in headings.items()}


def with_names(plot: Plot, book: Workbook) -> Plot:
    """Returns the plot with the names that its series are going to have."""
    names = _missing_names(plot, book)
    series = (replace(each, name=names.get(n, each.name)) for n, each in enumerate(plot.series))
    return replace(plot, series=tuple(series))


def _has_placeholder(plot: Plot) -> bool:
    """Excel shows "Chart Title" for a title without words, unless a lone series has a name."""
    is_wordless = plot.title is not None and "text" not in plot.title.chosen
    return is_wordless and is_common(plot) and not plot.pivot and _lone_name(plot) == Data()


def _lone_name(plot: Plot) -> Data:
    return plot.series[0].name if len(plot.series) == 1 else Data()


def _missing_titles(plots: Mapping[str, Plot], job: Job) -> dict[str, str | None]:
    """A title that would suit two charts goes to neither, unless one of them has no other.

    A lone series keeps its own name where nothing tells it apart, as that at least says what is plotted.
    """
    untitled = {part: plot for part, plot in plots.items() if _needs_title(plot, job, part)}
    taken = {plot.heading for plot in plots.values() if "title" in plot.chosen}
    firsts = Counter(_best_title(plot, job, taken) for plot in untitled.values())
    shared = {title for title, count in firsts.items() if title and count > 1}
    titles: dict[str, str | None] = dict.fromkeys(plots)
    for part, plot in untitled.items():
        titles[part] = _best_title(plot, job, taken | shared) or _best_title(plot, job, taken)
        if titles[part] is None and len(plot.series) == 1:
            titles[part] = _best_title(plot, job, ())
        taken.add(titles[part] or "")
    return titles


def _needs_title(plot: Plot, job: Job, part: str) -> bool:
    if plot.pivot or not is_common(plot):
        return False
    if "title" in plot.chosen:  # it has a title, or its author deleted it
        return _has_placeholder(plot)
    if plot.title is not None:  # Excel makes one up from the lone series' name, but other programs do not
        return True
    if (cells := cells_under(job, part)) is None:
        return "layout" not in plot.chosen
    is_cramped = "layout" in plot.chosen or job.sheet.grid.box(cells).height < _LOWEST_TITLED
    return not is_cramped and not _has_caption(job, cells)


def _best_title(plot: Plot, job: Job, taken: Collection[str]) -> str | None:
    """Returns the best title that is not taken. No formula's result is copied, as it may change."""
    name = _lone_name(plot)
    titles = (one_line(each, 2 * _LONGEST) for each in ([] if name.computed else _candidates(plot, job)))
    automatic = None if name == Data() else ""
    return next((each for each in titles if 0 < len(each) <= _LONGEST and each not in taken), automatic)


def _has_caption(job: Job, cells: Area) -> bool:
    """A line of text stands just above the cells under a chart."""
    above = cells._replace(top=cells.top - _CAPTION_REACH, bottom=cells.top)
    return any(
        block.form == "text" and block.area.meets(above) and block.area.left >= cells.left - 1
        for number, block in enumerate(job.structure.components)
        if number != job.structure.title
    )


def _candidates(plot: Plot, job: Job) -> list[str]:
    """Lists the titles that might suit, the best first. Some may be empty."""
    first, subject = plot.series[0], _subject(plot, job)
    if len(plot.series) == 1:
        subject = subject or _heading(first.values, job.book)
    caption, sheet_title = _captions(plot, job)
    section = _heading(first.categories, job.book) if _starts_a_section(first.values, job.book) else ""
    with_section = f"{subject} \N{EN DASH} {section}" if subject and section else ""
    if len(plot.series) > 1:
        return [caption, subject, with_section, sheet_title]
    return [subject, caption, with_section, "" if subject else sheet_title]


def _subject(plot: Plot, job: Job) -> str:
    """Joins the names of the series with an ampersand, which belongs to no one language."""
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
    """Returns the caption of the table that the chart reads, and the title of that table's sheet."""
    model = job.structure
    read = [area for sheet, area in ranges(plot.series[0].values, job.book) if sheet.name == job.sheet.name]
    table = next((each.area for each in model.blocks for area in read if each.area.meets(area)), None)
    if table is None:
        return "", ""
    above = table._replace(top=table.top - _CAPTION_REACH, bottom=table.top - 1)
    near = (each for each in model.blocks if each.purpose == "caption" and each.area.meets(above))
    caption = next((_typed_text(job.sheet, each.area) for each in near), "")
    return caption, "" if model.title is None else _typed_text(job.sheet, model.components[model.title].area)


def _heading(data: Data, book: Workbook) -> str:
    return next((_typed_text(sheet, cell) for sheet, cell in _cell_before(data, book)), "")


def _starts_a_section(values: Data, book: Workbook) -> bool:
    """Where a number precedes the values, the label that precedes theirs is only another category."""
    before = (sheet.cells.kind[sheet.cells.within(cell)] for sheet, cell in _cell_before(values, book))
    return not any(Kind.NUMBER in kinds for kinds in before)


def _cell_before(data: Data, book: Workbook) -> Iterator[tuple[Sheet, Area]]:
    """Yields the cell just above a column of data, or just left of a row of it, if there is one."""
    for sheet, area in islice(ranges(data, book), 1):
        row, column = (area.top - 1, area.left) if area.rows >= area.columns else (area.top, area.left - 1)
        if row and column:
            yield sheet, Area.cell(row, column)


def _typed_text(sheet: Sheet, area: Area) -> str:
    """Returns the first text in the area that is no formula's result, unless it is hidden."""
    cells = sheet.cells
    found = cells.within(area)
    found = found[(cells.kind[found] == Kind.TEXT) & ~cells.has_formula[found]][:1]
    is_shown = len(found) and sheet.grid.box(Area.cell(cells.row[found[0]], cells.column[found[0]])).area
    return str(cells.texts(found)[0]).rstrip(": ") if is_shown else ""
