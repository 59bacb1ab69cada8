"""Mends a category axis whose defaults misplace the data: bars upside down, and times piled on their day."""

from __future__ import annotations

import re
from itertools import pairwise
from math import floor

from ...xlsx.drawings.chart_edit import AxisEdit
from ...xlsx.drawings.plot import Plot, Series

_PILED_UP = 2  # readings a day on average, from which even a stated date axis hides more than it shows
_PERIOD = re.compile(
    r"\d|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)", re.I
)


def times_of_day(plot: Plot) -> dict[int, AxisEdit]:
    """A date axis has one place for each day, so an axis with several readings a day becomes a text axis."""
    times = set(plot.series[0].categories.numbers)
    days = len({floor(time) for time in times})
    if days == len(times) or not plot.has_date_axis:
        return {}
    axes = {n: each for n, each in enumerate(plot.axes) if each.role == "category"}
    stated = [each for each in axes.values() if each.dates]
    if stated and (len(times) < days * _PILED_UP or any("scale" in each.chosen for each in stated)):
        return {}
    return {n: AxisEdit(detects_dates=False) for n in axes}


def bar_order(plot: Plot) -> dict[int, AxisEdit]:
    """Excel draws a table's first row at the foot. Its bar goes to the top, and the scale stays below."""
    category, scale = plot.axis("category"), plot.axis("value")
    if not (category and scale) or len(plot.axes) > 2 or any(each.kind != "bar" for each in plot.series):
        return {}
    # Labels in the cells beside the chart, or the author's boxes on it, would then name other bars.
    is_unlabelled = category.labels == "none" or (not category.shown and "shown" in category.chosen)
    is_arranged = category.reversed or scale.at_far_end or scale.labels in ("low", "high")
    if is_unlabelled or is_arranged or plot.three_d or "layout" in plot.chosen or "crossing" in scale.chosen:
        return {}
    if len(plot.series[0].values.values) < 2 or _is_sorted_for_the_chart(plot) or _is_a_pyramid(plot):
        return {}
    return {
        plot.axes.index(category): AxisEdit(reversed=True),
        plot.axes.index(scale): AxisEdit(at_far_end=True),
    }


def _is_sorted_for_the_chart(plot: Plot) -> bool:
    """People sort a ranking from the least up to get the longest bar on top. Periods rise by themselves."""
    labels = [each for each in plot.series[0].categories.values if isinstance(each, str)]
    if all(map(_PERIOD.search, labels)):
        return False
    lines = [each.values.numbers for each in plot.series]
    totals = [sum(point) for point in zip(*lines, strict=False)]
    return any(len(set(line)) > 1 and all(a <= b for a, b in pairwise(line)) for line in (lines[0], totals))


def _is_a_pyramid(plot: Plot) -> bool:
    """A population pyramid has a series on each side, and its youngest at the foot."""

    def runs_left(series: Series) -> bool:
        return max(series.values.numbers, default=0) <= 0 and any(series.values.numbers)

    return len(plot.series) == 2 and sum(map(runs_left, plot.series)) == 1
