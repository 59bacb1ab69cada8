"""Draws a chart's series: bars, lines, areas, points, pies and radars."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..core.arrays import Floats
from ..xlsx.drawings.plot import XY_KINDS, Axis, Data, Plot, Series
from .chart_axes import Way, label_categories, scale_values
from .chart_text import ChartText

MOST_SLICES, MOST_LABELS = 250, 60  # of one series
_BARS = ("column", "bar")
_MARKERS = {
    "square": "s",
    "diamond": "D",
    "triangle": "^",
    "x": "x",
    "plus": "+",
    "star": "*",
    "dash": "_",
    "dot": ".",
}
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


class Key(NamedTuple):
    """An entry in the legend."""

    name: str
    sample: Artist


class _Laid(NamedTuple):
    """A series with the place of each point: along the categories, and from its base to its end."""

    series: Series
    along: Floats
    base: Floats
    end: Floats


def _paint(colour: str | None) -> str:
    return "#" + colour if colour else "none"


def _floats(data: Data, count: int) -> Floats:
    values = [value if isinstance(value, float) else math.nan for value in data.values[:count]]
    return np.array(values + [math.nan] * (count - len(values)))


def _point_colours(series: Series, count: int) -> list[str]:
    return [_paint(series.point_colours.get(place, series.colour)) for place in range(count)]


def _category_names(plot: Plot, count: int, text: ChartText) -> list[str]:
    data = next((each.categories for each in plot.series if each.categories.values), Data())
    axis = plot.axis("category") or Axis("category")
    code = axis.number_format or data.number_format
    code = "m/d/yyyy" if axis.dates and code == "General" else code
    names = [text.shown(value, code) for value in data.values[:count]]
    return names + [""] * (count - len(names)) if names else [str(n + 1) for n in range(count)]


def _swatch(colour: str) -> Line2D:
    return Line2D([], [], linestyle="", marker="s", markersize=6, color=colour, markeredgewidth=0)


def _line_style(series: Series) -> dict[str, Any]:
    return {
        "color": _paint(series.colour),
        "linewidth": series.line_width,
        "linestyle": "--" if series.dashed and series.line_width else "-",
        "marker": _MARKERS.get(series.marker, "o") if series.marker else "",
        "markersize": 4.5,
        "solid_capstyle": "round",
    }


def _keys(plot: Plot, names: Sequence[str]) -> list[Key]:
    if plot.series and plot.series[0].varies:
        return [
            Key(*pair)
            for pair in zip(
                names[:MOST_LABELS], map(_swatch, _point_colours(plot.series[0], MOST_LABELS)), strict=False
            )
        ]
    return [
        Key(
            each.name.text or f"Series{number}",
            Line2D([], [], **_line_style(each))
            if each.line_width or each.marker
            else _swatch(_paint(each.colour)),
        )
        for number, each in enumerate(plot.series, 1)
    ]


def _label(series: Series, place: int, name: str, share: float, text: ChartText) -> str:
    assert series.labels
    value, code = series.values.values[place], series.labels.number_format
    parts = {
        "series": series.name.text,
        "category": name,
        "value": text.shown(value, code or series.values.number_format),
        "percent": text.shown(share, code if code and "%" in code else "0%"),
    }
    joint = "\n" if "percent" in series.labels.shows else ", "
    return joint.join(text.shown(words, "") for part, words in parts.items() if part in series.labels.shows)


def draw_series(figure: Figure, plot: Plot, text: ChartText, room: tuple[float, float]) -> list[Key]:
    """Draws every kind of chart that has two straight axes. `room` is the plot's size in pixels, roughly."""
    count = max((len(each.values.values) for each in plot.series), default=0)
    names, is_level = _category_names(plot, count, text), plot.kind == "bar"
    category = plot.axis("category") or Axis("category")
    along: Way = "y" if is_level else "x"
    across: Way = "x" if is_level else "y"
    if is_level and names:  # the names stand beside the plot and take its room
        longest = max(text.width(name, category.look) for name in names[:MOST_LABELS])
        room = room[0] - min(longest, room[0] / 2), room[1]
    primary = figure.add_subplot(facecolor=_paint(plot.plot_fill))
    everything: list[_Laid] = []
    for secondary in sorted({each.secondary for each in plot.series} | {False}):
        axes = primary if not secondary else primary.twiny() if is_level else primary.twinx()
        own = [each for each in plot.series if each.secondary == secondary]
        everything += (laid := _laid_out(own, count, plot.gap))
        _draw_marks(axes, laid, plot.gap, is_level)
        for each in laid:
            _draw_labels(axes, each, names, text, is_level)
        axis = plot.axis("value", secondary) or Axis("value", shown=not secondary)
        is_percent = any(each.grouping == "percent" for each in own)
        code = "0%" if is_percent else own[0].values.number_format if own else "General"
        values = np.concatenate(
            [
                [],
                *(each.end for each in laid),
                *(each.base for each in laid if each.series.grouping != "standard"),
            ]
        )
        scale_values(axes, across, axis, values, code, text, room[not is_level], headroom=not is_percent)
        _draw_axis_lines(axes, None if secondary else category, axis, is_level)
    if plot.kind in XY_KINDS and plot.series:
        places = np.concatenate([each.along for each in everything])
        scale_values(primary, "x", category, places, plot.series[0].categories.number_format, text, room[0])
    else:
        if is_level and category.reversed:  # the values' axis stays beside the first category
            primary.xaxis.set(ticks_position="top", label_position="top")
        label_categories(primary, along, category, names, text, room)
        margin = 0 if all(each.kind == "area" for each in plot.series) and count > 1 else 0.5
        primary.set(
            **{f"{along}lim": (-margin, max(count, 1) - 1 + margin)[:: -1 if category.reversed else 1]}
        )
    return _keys(plot, names)


def _bar_width(series: Sequence[Series], gap: float) -> tuple[float, int]:
    """The width of a bar as a share of its category's room, and how many stand side by side."""
    abreast = max(sum(each.kind in _BARS and each.grouping == "standard" for each in series), 1)
    return 1 / (abreast + max(gap, 0) / 100), abreast


def _laid_out(series: Sequence[Series], count: int, gap: float) -> list[_Laid]:
    (width, abreast), laid, bars = _bar_width(series, gap), [], 0
    stacks: dict[tuple[str, bool], Floats] = {}  # the height reached by each kind, above and below zero
    totals = {
        kind: np.nansum([np.abs(_floats(each.values, count)) for each in series if each.kind == kind], axis=0)
        for kind in {each.kind for each in series if each.grouping == "percent"}
    }
    for each in series:
        values, along, base = _floats(each.values, count), np.arange(count, dtype=float), np.zeros(count)
        if each.kind in XY_KINDS:
            is_numeric = each.categories.numbers and not any(
                isinstance(x, str) for x in each.categories.values
            )
            along = _floats(each.categories, count) if is_numeric else along + 1
        elif each.grouping != "standard":
            values = np.nan_to_num(values / totals[each.kind] if each.grouping == "percent" else values)
            falls = (values < 0) & (each.kind in _BARS)
            for is_below, which in ((False, ~falls), (True, falls)):
                stack = stacks.setdefault((each.kind, is_below), np.zeros(count))
                base[which] = stack[which]
                stack[which] += values[which]
        elif each.kind in _BARS:
            along += (bars - (abreast - 1) / 2) * width
            bars += 1
        laid.append(_Laid(each, along, base, base + values))
    return laid


def _draw_marks(axes: Axes, laid: Sequence[_Laid], gap: float, is_level: bool) -> None:
    half = _bar_width([each.series for each in laid], gap)[0] / 2
    for series, along, base, end in laid:
        colours = _point_colours(series, len(along))
        if series.kind in _BARS:
            corners = [(along - half, base), (along + half, base), (along + half, end), (along - half, end)]
            outlines = np.nan_to_num(np.array(corners).transpose(2, 0, 1))
            bars = list(outlines[:, :, ::-1] if is_level else outlines)
            axes.add_collection(PolyCollection(bars, facecolors=colours, linewidths=0), autolim=False)
        elif series.kind == "area":
            axes.fill_between(along, base, np.nan_to_num(end), color=_paint(series.colour), linewidth=0)
        elif series.kind == "bubble":
            sizes = np.abs(np.nan_to_num(_floats(series.sizes, len(along)), nan=1))
            areas = sizes / (sizes.max(initial=0) or 1) * _LARGEST_BUBBLE
            axes.scatter(along, end, areas, colours, alpha=0.75, linewidths=0)
        else:
            points = (end, along) if is_level and series.kind not in XY_KINDS else (along, end)
            if series.smooth and len(along) > 2 and np.isfinite(points).all():
                axes.plot(*map(_smoothed, points), markevery=_CURVE_STEPS, **_line_style(series))
            else:
                axes.plot(*points, **_line_style(series))
    if prices := [each.end for each in laid if each.series.kind == "stock"]:
        axes.vlines(laid[0].along, np.fmin.reduce(prices), np.fmax.reduce(prices), "#404040", linewidth=0.75)


def _smoothed(values: Floats) -> Floats:
    """A Catmull-Rom spline through the values, which is close to Excel's smoothed line."""
    padded, t = np.pad(values, 1, "edge")[:, None], np.arange(_CURVE_STEPS) / _CURVE_STEPS
    a, b, c, d = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]
    curve = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    return np.append(curve, values[-1])


def _draw_labels(axes: Axes, laid: _Laid, names: Sequence[str], text: ChartText, is_level: bool) -> None:
    series, along, base, end = laid
    if not series.labels or len(series.values.values) > MOST_LABELS:
        return
    usual = (
        "r" if series.kind not in (*_BARS, "area") else "outEnd" if series.grouping == "standard" else "ctr"
    )
    position = series.labels.position or usual
    for place, value in enumerate(series.values.values):
        if not isinstance(value, float):
            continue
        height, side = end[place], position
        if position in ("outEnd", "inEnd", "inBase"):
            is_forward = (value >= 0) != (position == "inEnd")
            side = ("r" if is_forward else "l") if is_level else "t" if is_forward else "b"
            height = base[place] if position == "inBase" else height
        elif series.kind in (*_BARS, "area"):
            height = (base[place] + height) / 2
        offset, horizontal, vertical = _LABEL_PLACES.get(side, _LABEL_PLACES["t"])
        axes.annotate(
            _label(series, place, names[place], 0, text),
            (height, along[place]) if is_level else (along[place], height),
            offset,
            textcoords="offset points",
            ha=horizontal,
            va=vertical,
            in_layout=False,
            **text.label_style(series.labels),
        )


def _draw_axis_lines(axes: Axes, category: Axis | None, value: Axis, is_level: bool) -> None:
    """The line of the categories crosses at zero. Their labels stay at the plot's edge."""
    axes.spines[:].set_visible(False)
    if value.shown and value.line:
        sides = ("bottom", "top") if is_level else ("left", "right")
        axes.spines[sides[value.secondary]].set(visible=True, color="#" + value.line, linewidth=0.75)
    if category and category.shown and category.line:
        low, high = sorted(axes.get_xlim() if is_level else axes.get_ylim())
        draw = axes.axvline if is_level else axes.axhline
        draw(min(max(low, 0), high), color="#" + category.line, linewidth=0.75, clip_on=False)


def draw_pies(figure: Figure, plot: Plot, text: ChartText) -> list[Key]:
    """A pie shows its first series. A doughnut shows each as a ring, from the inside out."""
    rings = plot.series if plot.kind == "doughnut" else plot.series[:1]
    count = min(max((len(each.values.values) for each in rings), default=0), MOST_SLICES)
    axes, names = figure.add_subplot(aspect="equal"), _category_names(plot, count, text)
    hole = min(max(plot.hole, 10), 90) / 100 if plot.kind == "doughnut" else 0
    for number, series in enumerate(rings, 1):
        sizes, width = np.abs(np.nan_to_num(_floats(series.values, count))), (1 - hole) / len(rings)
        if not sizes.any():
            continue
        radius, shares = hole + width * number, sizes / sizes.sum()
        rims = {"width": width if hole else None, "edgecolor": "white", "linewidth": 0.75}
        axes.pie(
            shares,
            colors=_point_colours(series, count),
            radius=radius,
            startangle=90,
            counterclock=False,
            wedgeprops=rims,
        )
        for place in np.flatnonzero(shares)[:MOST_LABELS].tolist() if series.labels else ():
            assert series.labels
            is_outside = series.labels.position == "outEnd" or (not hole and shares[place] < 0.04)
            reach = 1.18 if is_outside else radius - width * (0.5 if hole else 0.35)
            angle = 2 * math.pi * (shares[:place].sum() + shares[place] / 2)
            words = _label(series, place, names[place], float(shares[place]), text)
            style = text.label_style(series.labels)
            axes.text(
                reach * math.sin(angle), reach * math.cos(angle), words, ha="center", va="center", **style
            )
    reach = 1.25 if any(each.labels for each in rings) and not hole else 1.02
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    axes.set_axis_off()
    return _keys(plot, names)


def draw_radar(figure: Figure, plot: Plot, text: ChartText) -> list[Key]:
    count = min(max((len(each.values.values) for each in plot.series), default=0), MOST_LABELS)
    axes: Any = figure.add_subplot(
        projection="polar", theta_offset=math.pi / 2, theta_direction=-1, frameon=False
    )
    angles, names = np.linspace(0, 2 * math.pi, count + 1), _category_names(plot, count, text)
    rounds = [np.resize(np.nan_to_num(_floats(each.values, count)), count + 1) for each in plot.series]
    for series, values in zip(plot.series, rounds, strict=True):
        if series.line_width or series.marker:
            axes.plot(angles, values, **_line_style(series))
        else:
            axes.fill(angles, values, color=_paint(series.colour))
    code = plot.series[0].values.number_format if plot.series else "General"
    scale_values(
        axes, "y", plot.axis("value") or Axis("value"), np.concatenate([[], *rounds]), code, text, 120
    )
    category = plot.axis("category") or Axis("category")
    axes.set_xticks(angles[:-1], names if category.shown else [""] * count, **text.style(category.look))
    axes.set_rlabel_position(0)
    return _keys(plot, names)
