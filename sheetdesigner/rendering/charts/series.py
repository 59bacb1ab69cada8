"""Draws the series of a chart that has two straight axes: bars, lines, areas and points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ...core.arrays import Floats
from ...xlsx.drawings.plot import XY_KINDS, Axis, Plot, Series
from .analysis import draw_error_bars, draw_trendlines
from .axes import Direction, label_categories, scale_values
from .dates import DateScale, date_scale
from .parts import (
    MOST_LABELS,
    Key,
    as_floats,
    category_names,
    data_label,
    label_at,
    legend_keys,
    line_style,
    paint,
    point_colours,
    point_count,
)
from .text import ChartText

_BARS = ("column", "bar")
_BEHIND_BARS = 0.9  # Matplotlib's order for an area, between the gridlines and the bars
_CURVE_STEPS = 8  # straight pieces between two points of a smoothed line
_LARGEST_BUBBLE = 1600  # in square points
# Where a data label stands, in points from its value and as its horizontal and vertical alignment.
_LABEL_PLACES = {
    "t": ((0, 4), "center", "bottom"),
    "b": ((0, -4), "center", "top"),
    "l": ((-5, 0), "right", "center"),
    "r": ((5, 0), "left", "center"),
    "ctr": ((0, 0), "center", "center"),
}


class _PlacedSeries(NamedTuple):
    """A series with the place of each point: along the categories, and from its base to its end."""

    series: Series
    along: Floats
    base: Floats
    end: Floats
    width: float  # of a bar, as a share of its category's room


def draw_series(figure: Figure, plot: Plot, text: ChartText, room: tuple[float, float]) -> list[Key]:
    """Draws the plot, and returns the legend's entries. `room` is the plot's size in pixels, roughly."""
    count = point_count(plot.series)
    names, is_horizontal = category_names(plot, count, text), plot.kind == "bar"
    category = plot.axis("category") or Axis("category")
    along: Direction = "y" if is_horizontal else "x"
    across: Direction = "x" if is_horizontal else "y"
    if is_horizontal and names:  # the names stand beside the plot and take its room
        longest = max(text.width(name, category.look) for name in names[:MOST_LABELS])
        room = room[0] - min(longest, room[0] / 2), room[1]
    scale = DateScale(np.arange(count, dtype=float), names)
    if plot.series and plot.has_date_axis:
        category = replace(category, dates=True)
        scale = date_scale(plot.series[0].categories, count, category, text)
    primary = figure.add_subplot(facecolor=paint(plot.plot_fill))
    reached: list[Floats] = []  # along the categories
    # Excel plots a series against the primary scale once the secondary axis is deleted.
    second = plot.axis("value", secondary=True)
    has_two_scales = not second or second.shown or "shown" not in second.chosen
    for secondary in sorted({each.secondary and has_two_scales for each in plot.series} | {False}):
        axes = primary if not secondary else primary.twiny() if is_horizontal else primary.twinx()
        own = [each for each in plot.series if (each.secondary and has_two_scales) == secondary]
        groups = ([each for each in own if each.secondary == side] for side in (False, True))
        placed = [each for group in groups for each in _placed(group, scale.slots)]
        _draw_marks(axes, placed, is_horizontal, plot.spans_gaps)
        points = [(each.along, each.end) for each in placed]
        for each in placed:
            points += _draw_analysis(axes, each, scale, text, is_horizontal)
        reached += [along for along, _ in points]
        for each in placed:
            _draw_labels(axes, each, names, text, is_horizontal)
        axis = plot.axis("value", secondary) or Axis("value", shown=not secondary)
        is_percent = any(each.grouping == "percent" for each in own)
        code = "0%" if is_percent else own[0].values.number_format if own else "General"
        bases = [each.base for each in placed if each.series.grouping != "standard"]
        values = np.concatenate([[], *(height for _, height in points), *bases])
        scale_values(axes, across, axis, values, code, text, room[not is_horizontal], headroom=not is_percent)
        _draw_axis_lines(axes, None if secondary else category, axis, is_horizontal)
    if plot.kind in XY_KINDS and plot.series:
        places = np.concatenate(reached)
        scale_values(primary, "x", category, places, plot.series[0].categories.number_format, text, room[0])
    else:
        value = plot.axis("value") or Axis("value")
        # The values' axis stands beside the first category, unless it was sent to the last.
        if is_horizontal and category.reversed != (value.at_far_end or value.labels == "high"):
            primary.xaxis.set(ticks_position="top", label_position="top")
        label_categories(primary, along, category, scale.names, text, room, scale.labelled)
        margin = 0 if all(each.kind == "area" for each in plot.series) and count > 1 else 0.5
        ahead = max((line.reach[1] for each in plot.series for line in each.trendlines), default=0)
        first, last = -margin, max(len(scale.names), 1) - 1 + max(margin, ahead)
        primary.set(**{f"{along}lim": (last, first) if category.reversed else (first, last)})
    return legend_keys(plot, names)


def _draw_analysis(
    axes: Axes, placed: _PlacedSeries, scale: DateScale, text: ChartText, is_horizontal: bool
) -> list[tuple[Floats, Floats]]:
    series, along, _, end, _ = placed
    x, origin = (along, 0.0) if series.kind in XY_KINDS else (scale.slots + scale.origin, scale.origin)
    trends = draw_trendlines(axes, series, x, end, origin, text, is_horizontal)
    return trends + draw_error_bars(axes, series, along, end, is_horizontal)


def _placed(series: Sequence[Series], slots: Floats) -> list[_PlacedSeries]:
    """`slots` has the place of each category along its axis."""
    count, columns = len(slots), [each for each in series if each.kind in _BARS]
    # Each bar is moved on from the last by this share of its width. Stacked ones mostly overlap whole.
    shift = 1 - min(max(columns[0].overlap, -100), 100) / 100 if columns else 0
    width = 1 / (1 + (len(columns) - 1) * shift + max(columns[0].gap, 0) / 100) if columns else 0
    placed, bars = [], 0
    stacks: dict[tuple[str, bool], Floats] = {}  # the height reached by each kind, above and below zero
    totals = {
        kind: np.nansum(
            [np.abs(as_floats(each.values, count)) for each in series if each.kind == kind], axis=0
        )
        for kind in {each.kind for each in series if each.grouping == "percent"}
    }
    for each in series:
        values, along, base = as_floats(each.values, count), slots.copy(), np.zeros(count)
        if each.kind in XY_KINDS:
            is_numeric = each.categories.numbers and not any(
                isinstance(x, str) for x in each.categories.values
            )
            along = as_floats(each.categories, count) if is_numeric else along + 1
        elif each.grouping != "standard":
            values = np.nan_to_num(values / totals[each.kind] if each.grouping == "percent" else values)
            falls = (values < 0) & (each.kind in _BARS)
            for is_below, which in ((False, ~falls), (True, falls)):
                stack = stacks.setdefault((each.kind, is_below), np.zeros(count))
                base[which] = stack[which]
                stack[which] += values[which]
        if each.kind in _BARS:
            along += (bars - (len(columns) - 1) / 2) * shift * width
            bars += 1
        placed.append(_PlacedSeries(each, along, base, base + values, width))
    return placed


def _draw_marks(axes: Axes, placed: Sequence[_PlacedSeries], is_horizontal: bool, spans_gaps: bool) -> None:
    for series, along, base, end, width in placed:
        colours = point_colours(series, len(along))
        if series.kind in _BARS:
            half = width / 2
            corners = [(along - half, base), (along + half, base), (along + half, end), (along - half, end)]
            outlines = np.nan_to_num(np.array(corners).transpose(2, 0, 1))
            bars = list(outlines[:, :, ::-1] if is_horizontal else outlines)
            axes.add_collection(
                PolyCollection(bars, facecolors=colours, edgecolors=paint(series.outline), linewidths=0.75),
                autolim=False,
            )
        elif series.kind == "area":
            axes.fill_between(
                along, base, np.nan_to_num(end), color=paint(series.colour), linewidth=0, zorder=_BEHIND_BARS
            )
        elif series.kind == "bubble":
            sizes = np.abs(np.nan_to_num(as_floats(series.sizes, len(along)), nan=1))
            areas = sizes / (sizes.max(initial=0) or 1) * _LARGEST_BUBBLE
            axes.scatter(along, end, areas, colours, alpha=0.75, linewidths=0)
        else:
            if spans_gaps:
                along, end = along[np.isfinite(end)], end[np.isfinite(end)]
            points = (end, along) if is_horizontal and series.kind not in XY_KINDS else (along, end)
            if series.smooth and len(along) > 2 and np.isfinite(points).all():
                axes.plot(*map(_smoothed, points), markevery=_CURVE_STEPS, **line_style(series))
            else:
                axes.plot(*points, **line_style(series))
    if prices := [each.end for each in placed if each.series.kind == "stock"]:
        axes.vlines(
            placed[0].along, np.fmin.reduce(prices), np.fmax.reduce(prices), "#404040", linewidth=0.75
        )


def _smoothed(values: Floats) -> Floats:
    """Lays a Catmull-Rom spline through the values, which is close to Excel's smoothed line."""
    padded, t = np.pad(values, 1, "edge")[:, None], np.arange(_CURVE_STEPS) / _CURVE_STEPS
    a, b, c, d = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]
    curve = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    return np.append(curve, values[-1])


def _usual_label_position(series: Series) -> str:
    if series.kind not in (*_BARS, "area"):
        return "r"
    return "outEnd" if series.grouping == "standard" else "ctr"


def _draw_labels(
    axes: Axes, placed: _PlacedSeries, names: Sequence[str], text: ChartText, is_horizontal: bool
) -> None:
    series, along, base, end, _ = placed
    is_crowded = len(series.values.values) > MOST_LABELS
    for place in sorted(series.point_labels)[:MOST_LABELS] if is_crowded else range(MOST_LABELS):
        value, labels = next(iter(series.values.values[place : place + 1]), None), label_at(series, place)
        if not (labels and isinstance(value, float)):
            continue
        position = labels.position or _usual_label_position(series)
        height, side = end[place], position
        if position in ("outEnd", "inEnd", "inBase"):
            is_forward = (value >= 0) != (position == "inEnd")
            side = ("r" if is_forward else "l") if is_horizontal else "t" if is_forward else "b"
            height = base[place] if position == "inBase" else height
        elif series.kind in (*_BARS, "area"):
            height = (base[place] + height) / 2
        offset, horizontal, vertical = _LABEL_PLACES.get(side, _LABEL_PLACES["t"])
        axes.annotate(
            data_label(series, labels, place, names[place], 0, text),
            (height, along[place]) if is_horizontal else (along[place], height),
            offset,
            textcoords="offset points",
            ha=horizontal,
            va=vertical,
            in_layout=False,
            **text.label_style(labels),
        )


def _draw_axis_lines(axes: Axes, category: Axis | None, value: Axis, is_horizontal: bool) -> None:
    """The line of the categories crosses at zero. Their labels stay at the plot's edge."""
    axes.spines[:].set_visible(False)
    if value.shown and value.line:
        sides = ("bottom", "top") if is_horizontal else ("left", "right")
        axes.spines[sides[value.secondary]].set(visible=True, color="#" + value.line, linewidth=0.75)
    if category and category.shown and category.line:
        low, high = sorted(axes.get_xlim() if is_horizontal else axes.get_ylim())
        draw = axes.axvline if is_horizontal else axes.axhline
        draw(min(max(low, 0), high), color="#" + category.line, linewidth=0.75, clip_on=False)
