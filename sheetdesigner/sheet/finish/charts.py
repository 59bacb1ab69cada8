"""Finishes charts. A program's defaults change; the data, the type and the author's choices do not."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...core.geometry import Box, bounds
from ...core.house_style import HouseStyle
from ...text.plain import one_line
from ...xlsx.drawings.chart_edit import ChartEdit, TextEdit, TitleEdit, edited
from ...xlsx.drawings.chart_parts import chart_sheet_charts, charts_on, undescribed_charts
from ...xlsx.drawings.chart_reader import read_plot
from ...xlsx.drawings.chart_writer import LONGEST_TEXT
from ...xlsx.drawings.plot import Data, Plot, TextLook
from ...xlsx.drawings.plot_cells import ranges, with_cells
from ...xlsx.drawings.plot_kinds import is_common
from ...xlsx.moves import Moves
from ...xlsx.package.cache import once_per_workbook
from ...xlsx.workbook import Workbook
from ..changes import Change, Wording
from ..constrain.clusters import clusters
from ..draft import Draft
from ..job import Job
from ..measure.defects import GRAZE
from .chart_colours import Colours, plan_colours
from .chart_looks import ChartStyler
from .chart_titles import alternative_text, cells_under, missing_labels, with_names

AXES = Wording(
    "chart-axes", "showed a chart's axes", "showed the axes of {count} charts", "a chart has no axes"
)
OVERLAY = Wording(
    "chart-overlay",
    "moved a chart's title or legend off its plot",
    "moved the title or legend of {count} charts off the plot",
    "a chart's title or legend covers its plot",
)
TITLE = Wording("chart-title", "gave a chart a title", "gave {count} charts a title", "a chart has no title")
LEGEND = Wording(
    "chart-legend",
    "removed the legend of a chart with one series",
    "removed the legends of {count} charts with one series",
    "a chart with one series has a legend",
)
NAMES = Wording(
    "chart-names",
    "named a chart's series",
    "named the series of {count} charts",
    "a chart's legend does not name its series",
)
BAR_ORDER = Wording(
    "chart-order",
    "put a chart's bars in their table's order",
    "put the bars of {count} charts in their tables' order",
    "a chart's bars run upside down",
)
TIMES = Wording(
    "chart-times",
    "gave each time of day its own place in a chart",
    "gave each time of day its own place in {count} charts",
    "a chart piles up the readings of each day",
)
SHARES = Wording(
    "chart-shares",
    "labelled a pie's slices with their shares",
    "labelled the slices of {count} pies",
    "a pie has no labels",
)
AXIS_TITLES = Wording(
    "chart-axis-titles",
    "titled a chart's axes",
    "titled the axes of {count} charts",
    "a scatter chart's axes have no titles",
)
OWN_TITLE = Wording(
    "chosen-title", "gave a chart your title", "gave {count} charts your titles", "a chart lacks your title"
)
DESCRIPTION = Wording(
    "chart-description",
    "gave a chart alternative text",
    "gave {count} charts alternative text",
    "a chart has no alternative text",
)
STYLE = Wording(
    "chart-style", "styled a chart", "styled {count} charts", "a chart has a program's default look"
)

_PLAIN_TITLE_SIZE = 12  # points


def finish_charts(job: Job, draft: Draft) -> None:
    theme, book = job.settings.theme, job.book
    own = charts_on(book.package, job.sheet.part)
    apart = _on_chart_sheets(book) if job.settings.chart_sheets else []
    if theme is None or not (own or apart):
        return
    plots, colours = _plots(book), _colours(book, theme, job.settings.restyle)
    # A chart sheet is finished along with the worksheet that it reads.
    parts = [part for part in own + apart if part in plots and (part in own or _reads(plots[part], job))]
    marked = _with_marks_on_them(job).intersection(parts)
    plots = plots | {
        part: replace(plots[part], chosen=plots[part].chosen | {"layout", "marks"}) for part in marked
    }
    labels = missing_labels({part: plots[part] for part in parts}, job)
    for part in parts:
        plot = plots[part]
        styler = ChartStyler(plot, theme, job.settings.restyle)
        edit = styler.edit(part, colours.get(part, {}), labels[part])
        wordings = _wordings(plot, edit) if edit != ChartEdit(part) else []
        if wordings:
            edit = styler.with_axis_formats(edit, partial(_cell_format, job, draft))
        if part in _undescribed(book):
            edit = replace(edit, description=alternative_text(edited(plot, edit), book))
            wordings.append(DESCRIPTION)
        if wordings:
            draft.plan.charts.append(edit)
            draft.changes += [Change(wording, cells_under(job, part)) for wording in wordings]


def give_own_titles(job: Job, draft: Draft) -> None:
    """The user's titles hold whatever the theme, and whether or not the charts are finished."""
    for number, text in job.settings.chart_titles.items():
        part = job.sheet.drawings[number].chart
        if not (plot := _plots(job.book).get(part)):
            continue
        edit = next((each for each in draft.plan.charts if each.part == part), ChartEdit(part))
        finished = edited(plot, edit)
        if finished.heading == one_line(text, LONGEST_TEXT):
            continue
        old = finished.title.look if finished.title else TextLook(size=_PLAIN_TITLE_SIZE, bold=True)
        title = TitleEdit(overlay=False, look=TextEdit(old.font, old.size, old.bold, old.colour), text=text)
        edit = replace(edit, title=title if text else None, drop_title=not text)
        if edit.description:
            edit = replace(edit, description=alternative_text(edited(plot, edit), job.book))
        draft.plan.charts = [*(each for each in draft.plan.charts if each.part != part), edit]
        draft.changes.append(Change(OWN_TITLE, cells_under(job, part)))


def _with_marks_on_them(job: Job) -> set[str]:
    """Returns the parts of the charts in a group, or with an arrow, a box or another chart laid on them."""
    drawings, boxes = job.sheet.drawings, job.before.drawings
    bare = {
        drawings[n].chart
        for cluster in clusters(drawings, boxes)
        for n in cluster.members
        if drawings[n].kind == "chart"
        and not any(_is_on(boxes[other], boxes[n]) for other in cluster.members if other != n)
    }
    return set(charts_on(job.book.package, job.sheet.part)) - bare


def _is_on(mark: Box, chart: Box) -> bool:
    """A panel that holds the whole chart with a margin is no mark."""
    return mark.grown(1).overlaps(chart.grown(-GRAZE)) and bounds([mark, chart.grown(1)]) != mark


@once_per_workbook
def _undescribed(book: Workbook) -> set[str]:
    return {part for part, _, _ in undescribed_charts(book.package)}


@once_per_workbook
def _plots(book: Workbook) -> dict[str, Plot]:
    """Reads every chart of the workbook that plots something, by its part."""
    parts = [part for sheet in book.sheets.values() for part in charts_on(book.package, sheet.part)]
    read = {part: read_plot(book.package, part) for part in parts + _on_chart_sheets(book)}
    return {part: with_cells(plot, book) for part, plot in read.items() if plot and _has_data(plot)}


@once_per_workbook
def _on_chart_sheets(book: Workbook) -> list[str]:
    return chart_sheet_charts(book.package, book.part)


@once_per_workbook
def _colours(book: Workbook, theme: HouseStyle, restyle: bool) -> dict[str, Colours]:
    """The colours depend on the names and backgrounds that the charts are going to have."""
    plots = {
        part: edited(with_names(plot, book), ChartStyler(plot, theme, restyle).ground(part))
        for part, plot in _plots(book).items()
        if is_common(plot)
    }
    return plan_colours(plots, book, theme, restyle)


def _has_data(plot: Plot) -> bool:
    return any(each.values != Data() for each in plot.series)


def _reads(plot: Plot, job: Job) -> bool:
    sources = (sheet.name for each in plot.series for sheet, _ in ranges(each.values, job.book))
    return next(sources, next(iter(job.book.sheets))) == job.sheet.name


def _cell_format(job: Job, draft: Draft, data: Data) -> str:
    """Returns the number format of the data's first cell, as the plan leaves it."""
    cells = draft.measured.sheet.cells
    for sheet, area in ranges(data, job.book):
        if sheet.name == job.sheet.name:
            found = cells.within(Moves(draft.plan.moves).area(area))
            for style in cells.style[found[cells.filled[found]][:1]].tolist():
                return str(draft.measured.styles[style].number_format)
    return data.number_format


def _wordings(plot: Plot, edit: ChartEdit) -> list[Wording]:
    after = edited(plot, edit)
    pairs = (plot.title, after.title), (plot.legend, after.legend)
    mended = {
        AXES: any(axis.shown for axis in edit.axes.values()),
        OVERLAY: any(old and new and old.overlay and not new.overlay for old, new in pairs),
        TITLE: bool(after.heading) and after.heading != plot.heading,
        SHARES: any(
            new.labels and not old.labels for old, new in zip(plot.series, after.series, strict=True)
        ),
        AXIS_TITLES: any(axis.title and axis.title.link for axis in edit.axes.values()),
        LEGEND: edit.drop_legend,
        NAMES: any(each.name for each in edit.series.values()),
        BAR_ORDER: any(axis.reversed for axis in edit.axes.values()),
        TIMES: any(axis.detects_dates is False for axis in edit.axes.values()),
    }
    wordings = [wording for wording, done in mended.items() if done]
    is_styled = is_common(plot) and replace(edit, drop_legend=False) != ChartEdit(edit.part)
    return [*wordings, STYLE] if is_styled or not wordings else wordings
