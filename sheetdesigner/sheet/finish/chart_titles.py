"""Finds the title and the series' names that a chart lacks, among the workbook's own cells.

Each is linked to its cells and never copied, so it stays true when they change.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from math import isclose
from typing import Literal, NamedTuple

import numpy as np

from ...xlsx.address import Area, bounding_range
from ...xlsx.areas import Locator, as_array
from ...xlsx.cells.values import Kind
from ...xlsx.drawings.plot import ROUND_KINDS, XY_KINDS, Data, Plot
from ...xlsx.drawings.plot_cells import has_changing_name, link_to, ranges
from ...xlsx.drawings.plot_kinds import is_common
from ...xlsx.drawings.plot_words import describe_plot
from ...xlsx.sheet import Sheet
from ...xlsx.workbook import Workbook
from ..job import Job
from ..model import Component

_LONGEST = 60  # characters; more would wrap and squeeze the plot
_MOST_HEADING_CELLS = 2  # a name and its unit, or a group and its member
_CAPTION_REACH = 2  # rows above a table or a chart
_LOWEST_TITLED = 170  # pixels; a lower chart has no room for a title
_THIN_SLICE = 0.03  # of a pie; the labels of several such slices would collide
_WORD = re.compile(r"[^\W\d_]{3,}")
# This is a unit, or something in brackets. It says how a series is measured, and not what it is.
_UNIT = re.compile(
    r"""[(\[].*[)\]] | (in\ )? [\W\d]* (
        [kmt]?(eur|usd|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln|brl|zar)\ ?(k|m|bn)?
        | [kmcµ]?(m|g|l|w|wh|s|pa|v|a|hz) | k | t | h | bn | pct | pcs | min | hrs | lbs? | °[cf]
        | (euro|dollar|pound|unit|thousand|million|hour|day|percent)s?
    )? [\W\d]*""",
    re.IGNORECASE | re.VERBOSE,
)
# A series that is called this says what was counted only together with its table.
_SAYS_NOTHING = re.compile(
    r"n|y|#|%|no\.?|num(ber)?|count|freq(uency)?|values?|share|pct|series ?\d*", re.IGNORECASE
)
_NO_VALUE = re.compile(r"n\.?/?a\.?|tb[acd]|none|null|nan|[-–—.?x]+", re.IGNORECASE)


class MissingLabels(NamedTuple):
    # "drop" is for one that would read "Chart Title", and "leave" for one that Excel makes up unasked.
    title: Literal["keep", "add", "drop", "leave"]
    link: Data | None  # the cells of an added title; without any, it shows the lone series' name
    names: Mapping[int, Data]  # by place in `Plot.series`
    legend_is_spare: bool  # it would tell a reader nothing
    axis_titles: Mapping[int, Data]  # by place in `Plot.axes`
    lacks_shares: bool  # it is a pie whose slices have no labels


def missing_labels(plots: Mapping[str, Plot], job: Job) -> dict[str, MissingLabels]:
    """Takes the charts of one sheet, by their parts."""
    untitled = {part: plot for part, plot in plots.items() if _needs_title(plot, job, part)}
    subjects = {part: _subject(plot, job.book) for part, plot in untitled.items()}
    uses = Counter(each.text for each in subjects.values() if each)
    labels = {}
    for part, plot in plots.items():
        found = subjects.get(part)
        # Where two charts would have one title, their tables' captions may tell them apart.
        if part in untitled and (found is None or uses[found.text] > 1) and not _changes(plot, job.book):
            found = _caption(plot, job) or _section(plot, job.book) or found
        if found and _SAYS_NOTHING.fullmatch(found.text.strip()) and not _changes(plot, job.book):
            found = _caption(plot, job, whole=False) or _subject_of_labels(plot, job.book) or found
        title: Literal["keep", "add", "drop", "leave"] = "keep"
        if found:
            title = "add"
        elif part in untitled and plot.title:
            title = "drop" if _has_placeholder(plot) else "leave"
        link = found if found and found.text and any(ranges(found, job.book)) else None
        is_spare = _has_spare_legend(plot, title, job.book)
        names, has_room = _missing_names(plot, job.book), _has_room(plot, job, part)
        axis_titles = _axis_titles(plot, job.book) if has_room else {}
        lacks_shares = has_room and _lacks_shares(plot, job.book)
        labels[part] = MissingLabels(title, link, names, is_spare, axis_titles, lacks_shares)
    return labels


def _has_room(plot: Plot, job: Job, part: str) -> bool:
    """A low chart has none for more words, and nor has one whose plot the author laid out."""
    cells = cells_under(job, part)
    return "layout" not in plot.chosen and not (cells and job.sheet.grid.box(cells).height < _LOWEST_TITLED)


def _axis_titles(plot: Plot, book: Workbook) -> dict[int, Data]:
    """A scatter chart with no axis title takes, for each axis, the heading that all of its series share."""
    is_plain = is_common(plot) and all(each.kind == "scatter" for each in plot.series) and len(plot.axes) == 2
    if not is_plain or any(axis.title for axis in plot.axes):
        return {}
    titles = {}
    for place, axis in enumerate(plot.axes):
        lines = (each.categories if axis.role == "category" else each.values for each in plot.series)
        first, *others = (_heading(each, book) if each.numbers else None for each in lines)
        if first and all(each and each.text == first.text for each in others):
            titles[place] = first
    return titles


def _lacks_shares(plot: Plot, book: Workbook) -> bool:
    series, values = plot.series[0], plot.series[0].values.numbers
    if (
        len(plot.series) > 1
        or series.kind not in ROUND_KINDS
        or plot.pivot
        or series.labels
        or series.point_labels
    ):
        return False
    if len(values) < 2 or min(values) <= 0 or sum(each < sum(values) * _THIN_SLICE for each in values) > 2:
        return False
    # Percentages that are no parts of one whole would get other percentages as their labels.
    are_rates = "%" in series.values.number_format and not isclose(sum(values), 1, abs_tol=0.005)
    return not are_rates and all(
        book.is_in_sight(sheet.name, area) for sheet, area in ranges(series.values, book)
    )


def _subject_of_labels(plot: Plot, book: Workbook) -> Data | None:
    """Returns the heading of a chart's categories, such as "Reason" over what was counted."""
    labels = plot.series[0].categories
    heading = None if plot.kind in XY_KINDS or labels.numbers else _heading(labels, book)
    return (
        heading
        if heading and _WORD.search(heading.text) and not _SAYS_NOTHING.fullmatch(heading.text)
        else None
    )


def cells_under(job: Job, part: str) -> Area | None:
    """Returns None for a chart in a group of shapes or on a chart sheet."""
    drawings = zip(job.sheet.drawings, job.before.drawings, strict=True)
    return next((job.sheet.grid.area(box) for drawing, box in drawings if drawing.chart == part), None)


def alternative_text(plot: Plot, book: Workbook) -> str:
    """Returns words for a screen reader. They are a copy, so they hold no name that is meant to change."""
    unnamed = tuple(replace(each, name=Data()) for each in plot.series)
    return describe_plot(replace(plot, series=unnamed) if _changes(plot, book) else plot)


def with_names(plot: Plot, book: Workbook) -> Plot:
    """Returns the plot with the names that its series are going to have."""
    names = _missing_names(plot, book)
    series = (replace(each, name=names.get(n, each.name)) for n, each in enumerate(plot.series))
    return replace(plot, series=tuple(series))


def _missing_names(plot: Plot, book: Workbook) -> dict[int, Data]:
    """A legend of "Series1" and "Series2" takes the headings of their cells, if those tell them apart."""
    if len(plot.series) < 2 or plot.pivot or not (plot.legend and is_common(plot)):
        return {}
    unnamed = {n: each for n, each in enumerate(plot.series) if each.name == Data()}
    headings = {n: found for n, each in unnamed.items() if (found := _heading(each.values, book))}
    every_name = {headings.get(n, each.name).text for n, each in enumerate(plot.series)}
    return headings if len(headings) == len(unnamed) and len(every_name) == len(plot.series) else {}


def _lone_name(plot: Plot) -> Data:
    return plot.series[0].name if len(plot.series) == 1 else Data()


def _changes(plot: Plot, book: Workbook) -> bool:
    """Says whether the user chooses what the chart plots, so that only a series' name stays true."""
    return any(has_changing_name(each, book) for each in plot.series)


def _has_placeholder(plot: Plot) -> bool:
    """Excel shows "Chart Title" for a title without words, unless a lone series has a name."""
    is_wordless = plot.title is not None and "text" not in plot.title.chosen
    return is_wordless and is_common(plot) and not plot.pivot and _lone_name(plot) == Data()


def _has_spare_legend(plot: Plot, title: str, book: Workbook) -> bool:
    """A lone series needs no legend under a title, nor one that only says "Series1"."""
    if len(plot.series) > 1 or title == "leave":
        return False
    if title == "add" or _lone_name(plot) == Data():
        return True
    if plot.title is None:
        return False
    if plot.title.text and not plot.title.link:
        return not _changes(plot, book)
    return not plot.pivot  # Only Excel makes up a pivot chart's title, so elsewhere the legend names it.


def _needs_title(plot: Plot, job: Job, part: str) -> bool:
    if plot.pivot or not is_common(plot):
        return False
    if "title" in plot.chosen:  # it has a title, or its author deleted it
        return _has_placeholder(plot)
    if plot.title is not None:  # Excel makes one up from the lone series' name, but other programs do not
        return True
    cells = cells_under(job, part)
    return _has_room(plot, job, part) and not (cells and _has_caption(job, cells))


def _has_caption(job: Job, cells: Area) -> bool:
    """A line of text stands just above the cells under a chart."""
    above = cells._replace(top=cells.top - _CAPTION_REACH, bottom=cells.top)
    return any(
        block.form == "text" and block.area.meets(above) and block.area.left >= cells.left - 1
        for number, block in enumerate(job.structure.components)
        if number != job.structure.title
    )


def _subject(plot: Plot, book: Workbook) -> Data | None:
    """Returns the name of a lone series, or else the heading of its cells."""
    if len(plot.series) > 1:
        return None
    name = plot.series[0].name
    if name == Data():
        heading = _heading(plot.series[0].values, book)
        return None if heading is None or _UNIT.fullmatch(heading.text.strip()) else heading
    is_unit = bool(_WORD.search(name.text) and _UNIT.fullmatch(name.text)) and plot.title is None
    is_whole = len(list(ranges(name, book))) <= 1 and len(name.text) <= 2 * _LONGEST
    return name if is_whole and not (is_unit or name.concealed) else None


def _heading(values: Data, book: Workbook) -> Data | None:
    """Returns the texts just above a column of values or just left of a row, such as "Costs" and "EUR"."""
    if not (areas := list(ranges(values, book))):
        return None
    sheet, area = areas[0][0], bounding_range(area for _, area in areas)
    if (area.rows > 1) == (area.columns > 1) or any(each is not sheet for each, _ in areas):
        return None
    step = (-1, 0) if area.rows > 1 else (0, -1)
    run: list[Area] = []
    cell = Area.cell(*area[:2]).shifted(*step)
    while len(run) <= _MOST_HEADING_CELLS and _kind(sheet, cell) == Kind.TEXT:
        if run and area.rows > 1 and sheet.cells.count_filled(cell.whole_rows) == 1:
            break  # It is a title over the table.
        run.append(cell)
        cell = cell.shifted(*step)
    # After a figure, a text is only one more value.
    if not 0 < len(run) <= _MOST_HEADING_CELLS or _kind(sheet, cell) == Kind.NUMBER:
        return None
    heading = link_to(book, sheet.name, bounding_range(run))
    is_a_gap = any(_NO_VALUE.fullmatch(str(each).strip()) for each in heading.values)
    return heading if _may_be_shown(heading) and not is_a_gap else None


def _kind(sheet: Sheet, cell: Area) -> int:
    found = sheet.cells.within(cell)
    return int(sheet.cells.kind[found[0]]) if len(found) else Kind.EMPTY


def _may_be_shown(words: Data) -> bool:
    return 0 < len(words.text.strip()) <= _LONGEST and not words.concealed


def _caption(plot: Plot, job: Job, whole: bool = True) -> Data | None:
    """Returns the caption of the table that the chart plots whole, or the title of a sheet with no other.

    Without `whole`, the chart may plot only the first column of figures, from which the others often follow.
    """
    model = job.structure
    read = [each for series in plot.series for each in ranges(series.values, job.book)]
    if len(read) < len(plot.series) or any(sheet.name != job.sheet.name for sheet, _ in read):
        return None
    tables = [each for each in model.blocks if each.table]
    table = next((each for each in tables if all(each.area.holds(area) for _, area in read)), None)
    if table is None or not (
        _plots_all_of(table, plot, job) or (not whole and _plots_first_figures(table, read[0][1]))
    ):
        return None
    above = table.area._replace(top=table.area.top - _CAPTION_REACH, bottom=table.area.top - 1)
    near = [each for each in model.blocks if each.purpose == "caption" and each.area.meets(above)]
    if model.title is not None and len(tables) == 1:
        near.append(model.components[model.title])
    for block in near[:1]:
        caption = link_to(job.book, job.sheet.name, Area.cell(*block.area[:2]))
        if _may_be_shown(caption) and not _names_only_some(caption.text, with_names(plot, job.book)):
            return caption
    return None


def _plots_first_figures(block: Component, plotted: Area) -> bool:
    assert block.table
    totals = sum("total" in each.role for each in block.table.special_rows)
    is_first = plotted.left == plotted.right == block.area.left + max(block.table.label_columns, 1)
    return is_first and plotted.rows >= block.body.rows - totals


def _section(plot: Plot, book: Workbook) -> Data | None:
    """Returns the heading of a table's section, if several series plot all the rows of that section."""
    labels, lines = (
        list(ranges(plot.series[0].categories, book)),
        [[*ranges(s.values, book)] for s in plot.series],
    )
    if len(labels) != 1 or len(lines) < 2 or any(len(each) != 1 for each in lines):
        return None
    sheet, rows = labels[0]
    heading = Area.cell(rows.top - 1, rows.left)
    for ((own, area),) in lines:
        if own is not sheet or area != rows._replace(left=area.left, right=area.left):
            return None
        after = link_to(book, sheet.name, Area.cell(area.bottom + 1, area.left)).numbers
        goes_on = bool(after) and not isclose(after[0], sum(link_to(book, sheet.name, area).numbers))
        if goes_on or _kind(sheet, Area.cell(heading.top, area.left)) != Kind.EMPTY:
            return None
    if _kind(sheet, heading) != Kind.TEXT:
        return None
    words = link_to(book, sheet.name, heading)
    return words if _may_be_shown(words) and not _names_only_some(words.text, plot) else None


def _plots_all_of(table: Component, plot: Plot, job: Job) -> bool:
    """Says whether every figure of the table is in the chart, or is a total of those that are."""
    cells = job.sheet.cells
    sources = (data for each in plot.series for data in (each.values, each.categories, each.name))
    plotted = Locator(as_array(area for data in sources for _, area in ranges(data, job.book)))
    figures = cells.within(table.body)
    figures = figures[cells.kind[figures] == Kind.NUMBER]
    left_out = cells.numbers(figures[plotted.find(cells.row[figures], cells.column[figures]) < 0])
    lines = [
        [value if isinstance(value, float) else 0 for value in each.values.values] for each in plot.series
    ]
    totals = [*map(sum, lines), *map(sum, zip(*lines, strict=False)), sum(map(sum, lines))]
    return bool(np.isin(left_out.round(6), np.round(totals, 6)).all())


def _names_only_some(title: str, plot: Plot) -> bool:
    """A title such as "Revenue by quarter" is not true of a chart of both revenue and rent."""
    words = set(_WORD.findall(title.casefold()))
    named = [not words.isdisjoint(_WORD.findall(each.name.text.casefold())) for each in plot.series]
    return any(named) and not all(named)
