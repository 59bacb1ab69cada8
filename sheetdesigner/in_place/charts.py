"""Turns the edits of a sheet's charts into operations, for the charts that an add-in can restyle."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..xlsx.drawings.chart_edit import ChartEdit, LabelsEdit, SeriesEdit
from ..xlsx.drawings.plot import Plot
from ..xlsx.plan import SheetPlan
from ..xlsx.sheet import Sheet
from .operations import AxisStyle, LabelsStyle, SeriesStyle, StyleChart


def chart_operations(plan: SheetPlan, sheet: Sheet, written: Sheet) -> Iterator[StyleChart]:
    """Excel's API finds a chart by its name on a worksheet, so grouped ones and chart sheets are left out."""
    titles = {each.chart: each.plot.title for each in written.drawings if each.plot and each.plot.title}
    names = Counter(each.name.lower() for each in sheet.drawings)
    drawings = {each.chart: each for each in sheet.drawings if each.name and names[each.name.lower()] == 1}
    for edit in plan.charts:
        drawing = drawings.get(edit.part)
        if drawing and drawing.plot and _can_be_restyled(drawing.plot, edit):
            if edit.title and edit.title.link:  # The cells have moved by the time that it is linked.
                edit = replace(edit, title=replace(edit.title, link=titles[edit.part].link))
            yield _style_chart(drawing.name, drawing.plot, edit)


def _can_be_restyled(plot: Plot, edit: ChartEdit) -> bool:
    """The API can neither make overlapping areas see-through nor link a series' name to a cell.

    Nor are pivots, trendlines, the titles of axes and the user's own titles tried.
    """
    if any(each.name for each in edit.series.values()):
        return False
    if (edit.title and edit.title.text) or any(each.title and each.title.link for each in edit.axes.values()):
        return False
    overlapping_areas = sum(each.kind == "area" and each.grouping == "standard" for each in plot.series)
    return overlapping_areas < 2 and not plot.pivot and not any(each.trendline for each in plot.series)


def _style_chart(name: str, plot: Plot, edit: ChartEdit) -> StyleChart:
    return StyleChart(
        name=name,
        title=edit.title,
        legend=edit.legend,
        drop_title=edit.drop_title,
        drop_legend=edit.drop_legend,
        series=[_series_style(plot, place, edit) for place in range(len(plot.series))],
        axes=[AxisStyle(plot.axes[n].role, plot.axes[n].secondary, axis) for n, axis in edit.axes.items()],
        background=edit.background,
        plot_fill=edit.plot_fill,
        border=edit.border,
        rounded=edit.rounded,
    )


def _series_style(plot: Plot, place: int, chart: ChartEdit) -> SeriesStyle:
    series, edit = plot.series[place], chart.series.get(place, SeriesEdit())
    is_line, is_bar = series.kind in ("line", "scatter"), series.kind in ("column", "bar")
    return SeriesStyle(
        name=series.name.text,
        fill=None if is_line else edit.colour,
        line=edit.colour if is_line and series.line_width else None,
        marker=edit.colour if is_line and series.marker else None,
        points=sorted((edit.point_colours or {}).items()),
        varies=edit.varies,
        smooth=edit.smooth,
        gap=chart.gap if is_bar else None,
        labels=_labels_style(edit.labels) if edit.labels else None,
    )


def _labels_style(edit: LabelsEdit) -> LabelsStyle:
    shows = sorted(edit.shows) if edit.shows else None  # A set's order would differ from worker to worker.
    return LabelsStyle(shows, edit.position == "outEnd", edit.fill, edit.look)
