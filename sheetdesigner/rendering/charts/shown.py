"""Leaves out of a plot what a picture does not show: hidden points and labels, and more points than fit."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...xlsx.drawings.plot import Data, Plot, Series
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.workbook import Workbook

MOST_POINTS, MOST_POINTS_IN_ALL = 2000, 12_000  # of one series, and of a chart
_MOST_UNTHINNED = 100_000  # points of a chart that needs them all, or whose plain lines cost little

Own = TypeVar("Own")


def thinned(plot: Plot) -> Plot:
    """Keeps an even sample of too many points. A trendline or an error bar is worked out from them all."""
    counts = [len(each.values.values) for each in plot.series]
    step = math.ceil(max(max(counts, default=0) / MOST_POINTS, sum(counts) / MOST_POINTS_IN_ALL))
    is_analysed = any(each.trendlines or each.error_bars for each in plot.series)
    are_lines = all(each.line_width and not (each.marker or each.smooth) for each in plot.series)
    if step <= 1 or ((is_analysed or are_lines) and sum(counts) <= _MOST_UNTHINNED):
        return plot
    plot = replace(plot, series=tuple(replace(each, trendlines=(), error_bars=()) for each in plot.series))
    numbers = Data(values=tuple(map(float, range(1, max(counts) + 1))))
    numbered = (each if each.categories.values else replace(each, categories=numbers) for each in plot.series)
    return replace(plot, series=tuple(_with_points(each, range(0, max(counts), step)) for each in numbered))


def without_hidden(plot: Plot, book: Workbook) -> Plot:
    """A chart reads no point or label from hidden lines, and leaves out a series that has no others."""
    kept: dict[int, Series] = {}
    slices: list[int] = []  # those that show, where the legend lists them and some do not
    for place, series in enumerate(plot.series):
        if not any(shown := _in_sight(series.values, book)):
            continue
        name, categories = (_labels_in_sight(each, book) for each in (series.name, series.categories))
        series = replace(series, name=name, categories=categories)
        points = np.flatnonzero(shown).tolist()
        kept[place] = series if all(shown) else _with_points(series, points)
        if series.varies and not all(shown):
            slices = points
    legend = plot.legend
    if legend and (slices or len(kept) < len(plot.series)):
        entries = slices or list(kept)
        deleted = frozenset(new for new, old in enumerate(entries) if old in legend.deleted)
        legend = replace(legend, deleted=deleted)
    return replace(plot, series=tuple(kept.values()), legend=legend)


def _labels_in_sight(labels: Data, book: Workbook) -> Data:
    """Labels that are all hidden give way to Excel's own: 1, 2, 3, or Series1."""
    if not any(shown := _in_sight(labels, book)):
        return Data()
    if all(shown) or len(shown) != len(labels.values):
        return labels
    values = zip(labels.values, shown, strict=True)
    return replace(labels, values=tuple(value if is_shown else None for value, is_shown in values))


def _in_sight(data: Data, book: Workbook) -> list[bool]:
    """Says of each value whether its row and column show. Values that were typed into the chart all do."""
    count, shown = len(data.values), []
    for sheet, area in ranges(data, book):
        rows = np.arange(area.top, min(area.bottom, area.top + count) + 1)
        columns = np.arange(area.left, min(area.right, area.left + count // len(rows)) + 1)
        sizes = np.outer(sheet.grid.rows.spans(rows, rows), sheet.grid.columns.spans(columns, columns))
        shown += (sizes.ravel() > 0).tolist()
    return shown or [True]


def _with_points(series: Series, places: Sequence[int]) -> Series:
    """Returns the series with only these points. Each keeps its own colour and label."""

    def kept(data: Data) -> Data:
        return replace(data, values=tuple(data.values[n] for n in places if n < len(data.values)))

    def renumbered(own: Mapping[int, Own]) -> dict[int, Own]:
        return {new: own[old] for new, old in enumerate(places) if old in own}

    return replace(
        series,
        categories=kept(series.categories),
        values=kept(series.values),
        sizes=kept(series.sizes),
        error_bars=tuple(
            replace(each, minus=kept(each.minus), plus=kept(each.plus)) if len(each.plus.values) > 1 else each
            for each in series.error_bars
        ),
        point_colours=renumbered(series.point_colours),
        point_labels=renumbered(series.point_labels),
    )
