"""Draws a series' trendlines and error bars."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ...core.arrays import Floats
from ...xlsx.drawings.plot import XY_KINDS, Data, ErrorBars, Plot, Series, Stroke, TextLook
from .parts import Key, as_floats, paint, series_name
from .text import ChartText
from .trends import fit, trend_name

_EQUATION = TextLook(size=9, colour="404040")
_CAP = 2.5  # points to each side of an error bar


def draw_trendlines(
    axes: Axes, series: Series, x: Floats, y: Floats, origin: float, text: ChartText, is_horizontal: bool
) -> list[tuple[Floats, Floats]]:
    """Returns the points of each line, which the axes must hold. `origin` is the x that is drawn at 0."""
    drawn = []
    for line in series.trendlines:
        if trend := fit(line, x, y):
            drawn.append((along := trend.x - origin, trend.y))
            points = (trend.y, along) if is_horizontal else (along, trend.y)
            axes.plot(*points, **_style(line.stroke))
            if trend.label:
                near_its_end = tuple(each[len(each) * 3 // 4] for each in points)
                place: dict[str, Any] = {"textcoords": "offset points", "ha": "right", "va": "bottom"}
                axes.annotate(
                    trend.label, near_its_end, (-4, 4), in_layout=False, **place, **text.style(_EQUATION)
                )
    return drawn


def trendline_keys(plot: Plot) -> list[Key]:
    return [
        Key(trend_name(line, series_name(series, place)), Line2D([], [], **_style(line.stroke)))
        for place, series in enumerate(plot.series)
        for line in series.trendlines
    ]


def draw_error_bars(
    axes: Axes, series: Series, along: Floats, end: Floats, is_horizontal: bool
) -> list[tuple[Floats, Floats]]:
    """Returns the bars' ends, which the axes must hold."""
    drawn: list[tuple[Floats, Floats]] = []
    for bars in series.error_bars:
        is_sideways = bars.direction == "x" and series.kind in XY_KINDS
        values = along if is_sideways else as_floats(series.values, len(end))
        if not np.isfinite(values).any():
            continue
        minus, plus = (
            _lengths(bars, own, values) * shows
            for own, shows in zip((bars.minus, bars.plus), bars.sides, strict=True)
        )
        middle = along if is_sideways else end
        if bars.kind == "stdDev":  # These all stand about the mean.
            middle = np.full(len(values), np.nanmean(values))
        other, ends = end if is_sideways else along, (middle - minus, middle + plus)
        lies_flat, style = is_sideways != is_horizontal, _style(bars.stroke)
        (axes.hlines if lies_flat else axes.vlines)(other, *ends, **style)
        for each, shows in zip(ends, bars.sides, strict=True):
            drawn.append((each, other) if is_sideways else (other, each))
            if shows and bars.has_caps:
                caps: dict[str, Any] = style | {
                    "linestyle": "",
                    "marker": "|" if lies_flat else "_",
                    "markersize": 2 * _CAP,
                }
                axes.plot(*((each, other) if lies_flat else (other, each)), **caps)
    return drawn


def _lengths(bars: ErrorBars, own: Data, values: Floats) -> Floats:
    """`own` holds the author's lengths for one side. A single one serves every point."""
    known = values[np.isfinite(values)]
    if bars.kind == "cust":
        return np.nan_to_num(
            np.resize(as_floats(own, 1 if len(own.values) == 1 else len(values)), len(values))
        )
    if bars.kind == "percentage":
        return np.abs(values) * bars.amount / 100
    deviation = float(known.std(ddof=1)) if len(known) > 1 else 0
    length = {"stdDev": deviation * bars.amount, "stdErr": deviation / len(known) ** 0.5}
    return np.full(len(values), length.get(bars.kind, bars.amount))


def _style(stroke: Stroke) -> dict[str, Any]:
    return {
        "color": paint(stroke.colour),
        "linewidth": stroke.width,
        "linestyle": ":" if stroke.dashed else "-",
    }
