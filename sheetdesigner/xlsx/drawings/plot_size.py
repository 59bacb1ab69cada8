"""The size and shape that a chart needs for its data, in pixels."""

from __future__ import annotations

from typing import NamedTuple

from ...text.fonts import face_of
from ...text.lines import longest_words, widths
from ...text.numbers import displayed, is_date
from .plot import ROUND_KINDS, XY_KINDS, Plot

_USUAL_WIDTH, _USUAL_HEIGHT = 480, 288  # Excel's own
_WIDEST, _TALLEST = 960, 640  # more would not fit on a screen or a page
_VALUE_AXIS = 80  # with the chart's margins
_TITLE, _LEGEND_LINE, _CATEGORY_AXIS = 36, 22, 40
_SMALLEST_PLOT = 120
_LABEL_GAP, _LEGEND_KEY = 10, 30
_THINNEST_BAR, _BAR_LABEL_LINE = 7, 20
_FEWEST_NAMED = 8  # labels that a run of dates or numbers needs
_MOST_NAMED = 40  # with more categories than this, nobody expects a label on each


class Size(NamedTuple):
    width: float
    height: float


class NeededSize(NamedTuple):
    least: Size  # any smaller, and labels slant or the plot is squeezed
    best: Size  # what to give it where there is a choice
    most: Size  # any larger only blows it up
    aspect: tuple[float, float]  # the least and the most width for a unit of height


def needed_size(plot: Plot) -> NeededSize:
    """Pass a plot that `with_cells` has filled in, since the labels decide the width."""
    around = _TITLE + _legend_height(plot)
    if plot.kind in (*ROUND_KINDS, "radar"):
        least, aspect = Size(280, around + 160), (0.9, 1.9)
    elif plot.kind in XY_KINDS:
        least, aspect = Size(340, around + _CATEGORY_AXIS + _SMALLEST_PLOT), (1.0, 2.4)
    elif plot.kind == "bar":
        line = max(_BAR_LABEL_LINE, _THINNEST_BAR * (_bars_abreast(plot) + 1))
        height = around + _CATEGORY_AXIS + max(_SMALLEST_PLOT, line * _points(plot))
        least, aspect = Size(260 + min(_label_width(plot, wrapped=False), 240), height), (0.6, 2.8)
    else:
        width = max(340, _VALUE_AXIS + _category_axis_length(plot))
        least, aspect = Size(width, around + _CATEGORY_AXIS + _SMALLEST_PLOT), (1.25, 3.6)
    least = Size(min(least.width, _WIDEST), min(least.height, _TALLEST))
    width = max(least.width, 400 if plot.kind in ROUND_KINDS else _USUAL_WIDTH)
    best = Size(width, max(least.height, _USUAL_HEIGHT, width / 2.6))
    return NeededSize(least, best, Size(best.width * 1.5, best.height * 1.4), aspect)


def category_labels(plot: Plot) -> list[str]:
    data = next((each.categories for each in plot.series if each.categories.values), None)
    if data is None:
        return [str(n + 1) for n in range(min(_points(plot), _MOST_NAMED))]
    axis = plot.axis("category")
    code = (axis and axis.number_format) or data.number_format
    values = data.values[:_MOST_NAMED]
    return [displayed(each, code) if isinstance(each, float) else each or "" for each in values]


def is_sequence(plot: Plot) -> bool:
    """Whether the categories are dates or numbers, so that a reader can do without some of their labels."""
    data = plot.series[0].categories
    return is_date(data.number_format) or not any(isinstance(each, str) for each in data.values)


def text_widths(texts: list[str], points: float, wrapped: bool = False) -> list[float]:
    face, em = face_of("Calibri", points, False)
    return [float(each) * em for each in (longest_words if wrapped else widths)([*texts, "0"], face)[:-1]]


def _points(plot: Plot) -> int:
    return max(len(each.values.values) for each in plot.series)


def _bars_abreast(plot: Plot) -> int:
    bars = [each for each in plot.series if each.kind in ("bar", "column")]
    return min(len(bars), 1) if plot.grouping != "standard" else len(bars)


def _label_width(plot: Plot, wrapped: bool) -> float:
    """The widest label. Excel wraps a label at its spaces before it slants it; two lines still read well."""
    axis = plot.axis("category")
    labels, points = category_labels(plot), axis.look.size if axis else 10
    whole = max(text_widths(labels, points), default=0)
    return max([whole * 0.55, *text_widths(labels, points, wrapped=True)]) if wrapped else whole


def _category_axis_length(plot: Plot) -> float:
    count, axis = _points(plot), plot.axis("category")
    bars = _THINNEST_BAR * (_bars_abreast(plot) + 1) * min(count, _MOST_NAMED) if _bars_abreast(plot) else 0
    if axis and (axis.rotation or axis.labels == "none" or (not axis.shown and "shown" in axis.chosen)):
        return bars
    labelled = min(count, _FEWEST_NAMED) if is_sequence(plot) or count > _MOST_NAMED else count
    return max(bars, labelled * (_label_width(plot, wrapped=not is_sequence(plot)) + _LABEL_GAP))


def _legend_height(plot: Plot) -> float:
    if plot.legend is None or (len(plot.series) == 1 and plot.kind not in ROUND_KINDS):
        return 0
    names = category_labels(plot) if plot.kind in ROUND_KINDS else [each.name.text for each in plot.series]
    length = sum(width + _LEGEND_KEY for width in text_widths(names, plot.legend.look.size))
    return _LEGEND_LINE * min(length // _USUAL_WIDTH + 1, 5)
