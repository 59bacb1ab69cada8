"""Draws the series of a chart that has two straight axes: bars, lines, areas and points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ...core.arrays import Floats
from ...xlsx.drawings.plot import XY_KINDS, Axis, Plot, Series
from .axes import Direction, label_categories, scale_values
from .dates import date_slots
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
    slots = np.arange(count, dtype=float)
    ticks: Sequence[str] = names
    if plot.series and plot.has_date_axis:
        slots, ticks = date_slots(plot.series[0].categories, count, category, text)
    primary = figure.add_subplot(facecolor=paint(plot.plot_fill))
    everything: list[_PlacedSeries] = []
    for secondary in sorted({each.secondary for each in plot.series} | {False}):
        axes = primary if not secondary else primary.twiny() if is_horizontal else primary.twinx()
        own = [each for each in plot.series if each.secondary == secondary]
        placed = _placed(own, slots, plot.gap)
        everything += placed
        _draw_marks(axes, placed, plot.gap, is_horizontal)
        for each in placed:
            _draw_labels(axes, each, names, text, is_horizontal)
        axis = plot.axis("value", secondary) or Axis("value", shown=not secondary)
        is_percent = any(each.grouping == "percent" for each in own)
        code = "0%" if is_percent else own[0].values.number_format if own else "General"
        bases = [each.base for each in placed if each.series.grouping != "standard"]
        values = np.concatenate([[], *(each.end for each in placed), *bases])
        scale_values(axes, across, axis, values, code, text, room[not is_horizontal], headroom=not is_percent)
        _draw_axis_lines(axes, None if secondary else category, axis, is_horizontal)
    if plot.kind in XY_KINDS and plot.series:
        places = np.concatenate([each.along for each in everything])
        scale_values(primary, "x", category, places, plot.series[0].categories.number_format, text, room[0])
    else:
        scale = plot.axis("value") or Axis("value")
        # The values' axis stands beside the first category, unless it was sent to the last.
        if is_horizontal and category.reversed != (scale.at_far_end or scale.labels == "high"):
            primary.xaxis.set(ticks_position="top", label_position="top")
        label_categories(primary, along, category, ticks, text, room)
        margin = 0 if all(each.kind == "area" for each in plot.series) and count > 1 else 0.5
        first, last = -margin, max(len(ticks), 1) - 1 + margin
        primary.set(**{f"{along}lim": (last, first) if category.reversed else (first, last)})
    return legend_keys(plot, names)


def _bar_width(series: Sequence[Series], gap: float) -> tuple[float, int]:
    """Returns a bar's width as a share of its category's room, and how many stand side by side."""
    side_by_side = max(sum(each.kind in _BARS and each.grouping == "standard" for each in series), 1)
    return 1 / (side_by_side + max(gap, 0) / 100), side_by_side


def _placed(series: Sequence[Series], slots: Floats, gap: float) -> list[_PlacedSeries]:
    """`slots` has the place of each category along its axis."""
    count = len(slots)
    width, side_by_side = _bar_width(series, gap)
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
        elif each.kind in _BARS:
            along += (bars - (side_by_side - 1) / 2) * width
            bars += 1
        placed.append(_PlacedSeries(each, along, base, base + values))
    return placed


def _draw_marks(axes: Axes, placed: Sequence[_PlacedSeries], gap: float, is_horizontal: bool) -> None:
    half = _bar_width([each.series for each in placed], gap)[0] / 2
    for series, along, base, end in placed:
        colours = point_colours(series, len(along))
        if series.kind in _BARS:
            corners = [(along - half, base), (along + half, base), (along + half, end), (along - half, end)]
            outlines = np.nan_to_num(np.array(corners).transpose(2, 0, 1))
            bars = list(outlines[:, :, ::-1] if is_horizontal else outlines)
            axes.add_collection(PolyCollection(bars, facecolors=colours, linewidths=0), autolim=False)
        elif series.kind == "area":
            axes.fill_between(along, base, np.nan_to_num(end), color=paint(series.colour), linewidth=0)
        elif series.kind == "bubble":
            sizes = np.abs(np.nan_to_num(as_floats(series.sizes, len(along)), nan=1))
            areas = sizes / (sizes.max(initial=0) or 1) * _LARGEST_BUBBLE
            axes.scatter(along, end, areas, colours, alpha=0.75, linewidths=0)
        else:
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
    series, along, base, end = placed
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
