"""What every kind of chart needs of its series: values, colours, labels and entries for the legend."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from ...core.arrays import Floats
from ...xlsx.drawings.plot import Axis, Data, Labels, Plot, Series
from .text import ChartText

MOST_SERIES = 255  # Excel's limit, and that of the slices that are drawn
MOST_LABELS = 120  # of one series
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


class Key(NamedTuple):
    """An entry in the legend."""

    name: str
    sample: Artist


def point_count(series: Sequence[Series]) -> int:
    return max((len(each.values.values) for each in series), default=0)


def paint(colour: str | None) -> str:
    return "#" + colour if colour else "none"


def as_floats(data: Data, count: int) -> Floats:
    values = [value if isinstance(value, float) else math.nan for value in data.values[:count]]
    return np.array(values + [math.nan] * (count - len(values)))


def point_colours(series: Series, count: int) -> list[str]:
    return [paint(series.point_colours.get(place, series.colour)) for place in range(count)]


def category_names(plot: Plot, count: int, text: ChartText) -> list[str]:
    data = next((each.categories for each in plot.series if each.categories.values), Data())
    axis = plot.axis("category") or Axis("category")
    code = axis.number_format or data.number_format
    code = "m/d/yyyy" if axis.dates and code == "General" else code
    names = [text.shown(value, code) for value in data.values[:count]]
    return names + [""] * (count - len(names)) if names else [str(n + 1) for n in range(count)]


def _swatch(colour: str) -> Line2D:
    return Line2D([], [], linestyle="", marker="s", markersize=6, color=colour, markeredgewidth=0)


def line_style(series: Series) -> dict[str, Any]:
    return {
        "color": paint(series.colour),
        "linewidth": series.line_width,
        "linestyle": "--" if series.dashed and series.line_width else "-",
        "marker": _MARKERS.get(series.marker, "o") if series.marker else "",
        "markersize": min(max(series.marker_size, 2), 72) * 0.9,
        "solid_capstyle": "round",
    }


def legend_keys(plot: Plot, names: Sequence[str]) -> list[Key]:
    if plot.series and plot.series[0].varies:
        colours = point_colours(plot.series[0], MOST_SERIES)
        return [Key(name, _swatch(colour)) for name, colour in zip(names, colours, strict=False)]
    return [Key(series_name(each, n), _sample(each)) for n, each in enumerate(plot.series)]


def series_name(series: Series, place: int) -> str:
    return series.name.text or f"Series{place + 1}"


def _sample(series: Series) -> Line2D:
    is_a_line = series.line_width or series.marker
    return Line2D([], [], **line_style(series)) if is_a_line else _swatch(paint(series.colour))


def label_at(series: Series, place: int) -> Labels | None:
    """Returns the point's own label or else its series', or None if it has none or the author deleted it."""
    return series.point_labels.get(place, series.labels)


def data_label(series: Series, labels: Labels, place: int, name: str, share: float, text: ChartText) -> str:
    value, code = series.values.values[place], labels.number_format
    parts = {
        "series": series.name.text,
        "category": name,
        "value": text.shown(value, code or series.values.number_format),
        "percent": text.shown(share, code if code and "%" in code else "0%"),
    }
    joint = "\n" if "percent" in labels.shows else ", "
    shown = [labels.text] if labels.text else [words for part, words in parts.items() if part in labels.shows]
    return joint.join(text.shown(words, "") for words in shown)
