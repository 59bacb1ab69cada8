"""The size and shape that a chart needs for its data, in pixels."""

from __future__ import annotations

from typing import NamedTuple

from ...core.geometry import Size
from ...text.fonts import face_of
from ...text.lines import longest_words, widths
from ...text.numbers import displayed, is_date
from .plot import ROUND_KINDS, XY_KINDS, Plot, TextLook
from .plot_kinds import is_common


class NeededSize(NamedTuple):
    least: Size  # any smaller, and labels collide or the plot is squeezed
    best: Size  # what to give it where there is a choice
    most: Size  # any larger only blows it up
    aspect: tuple[float, float]  # the least and the most width for a unit of height


TEXT_SIZE = 9  # points, which a finished chart's labels have unless its author chose a size

_USUAL = Size(480, 288)  # Excel's own
_USUAL_ROUND_WIDTH = 400
_LARGEST = Size(960, 640)  # more would not fit on a screen or a page
_GROWTH = Size(1.5, 1.4)  # times its best size, up to which a chart may grow to fill a space
_FLATTEST_BEST = 2.6  # widths to a height

# The least and the most width for a unit of height.
_ROUND_ASPECT, _XY_ASPECT, _BAR_ASPECT, _COLUMN_ASPECT = (0.9, 1.9), (1.0, 2.4), (0.6, 2.8), (1.25, 3.6)

# The least room for the plot, with its axes but without titles, a legend or category labels.
_ROUND_PLOT, _XY_PLOT, _BAR_PLOT = Size(280, 160), Size(340, 160), Size(260, 160)
_VALUE_AXIS, _CATEGORY_AXIS, _SECOND_AXIS = 80, 40, 50
_TITLE, _AXIS_TITLE = 36, 24
_LEGEND_LINE, _LEGEND_KEY, _MOST_LEGEND_LINES = 22, 30, 5
_WIDEST_LABEL = 240  # of a bar or a legend's entry; a longer one wraps
_THINNEST_BAR, _LABEL_LINE, _LABEL_GAP = 7, 20, 8
_TWO_LINES = 0.55  # of a label's length, when it wraps once

# A chart is widened this far for its labels to lie flat. A line is read by its shape, which stretching
# flattens, so its labels slant sooner.
_WIDEST_FOR_COLUMNS, _WIDEST_FOR_LINES = 860, 640
_SLANT, _TALLEST_SLANTED = 0.7, 100  # the share of its length that a slanted label stands, and the most
_FEWEST_NAMED = 8  # labels that a run of dates or numbers needs
_MOST_NAMED = 40  # with more categories than this, nobody expects a label on each


def needed_size(plot: Plot) -> NeededSize:
    """Pass a plot that `with_cells` has filled in, since the labels decide the width."""
    if plot.kind in (*ROUND_KINDS, "radar"):
        inner, aspect = _ROUND_PLOT, _ROUND_ASPECT
    elif plot.kind in XY_KINDS:
        inner, aspect = _XY_PLOT, _XY_ASPECT
    elif plot.kind == "bar":
        inner, aspect = _room_for_bars(plot), _BAR_ASPECT
    else:
        inner, aspect = _room_for_columns(plot), _COLUMN_ASPECT
    around = _room_around(plot)
    least = Size(*(min(a + b, most) for a, b, most in zip(inner, around, _LARGEST, strict=True)))
    width = max(least.width, _USUAL_ROUND_WIDTH if plot.kind in ROUND_KINDS else _USUAL.width)
    best = Size(width, max(least.height, _USUAL.height, width / _FLATTEST_BEST))
    return NeededSize(least, best, Size(best.width * _GROWTH.width, best.height * _GROWTH.height), aspect)


def _room_for_bars(plot: Plot) -> Size:
    """Bars lie one under another, each with its label on the left."""
    line = max(_LABEL_LINE, _THINNEST_BAR * (_bars_abreast(plot) + 1))
    label = min(_label_width(plot, wrapped=False), _WIDEST_LABEL)
    return Size(_BAR_PLOT.width + label, max(_BAR_PLOT.height, _CATEGORY_AXIS + line * _points(plot)))


def _room_for_columns(plot: Plot) -> Size:
    """Categories run along the foot. Their labels lie flat unless that makes the chart too wide."""
    count, abreast = _points(plot), _bars_abreast(plot)
    bars = _THINNEST_BAR * (abreast + 1) * min(count, _MOST_NAMED) if abreast else 0
    labelled = min(count, _FEWEST_NAMED) if _is_sequence(plot) or count > _MOST_NAMED else count
    labels = height = 0.0
    if _has_flat_labels(plot):
        labels = labelled * (_label_width(plot, wrapped=not _is_sequence(plot)) + _LABEL_GAP)
    if _VALUE_AXIS + labels > (_WIDEST_FOR_COLUMNS if abreast else _WIDEST_FOR_LINES):
        labels = labelled * _LABEL_LINE
        height = min(_label_width(plot, wrapped=False) * _SLANT, _TALLEST_SLANTED)
    return Size(max(_XY_PLOT.width, _VALUE_AXIS + max(bars, labels)), _XY_PLOT.height + height)


def _has_flat_labels(plot: Plot) -> bool:
    """Returns False if the author turned the category labels, or hid them."""
    axis = plot.axis("category")
    return not (
        axis and (axis.rotation or axis.labels == "none" or (not axis.shown and "shown" in axis.chosen))
    )


def _room_around(plot: Plot) -> Size:
    """Returns the room that the titles, a second axis and the legend take."""
    upright = "category" if plot.kind == "bar" else "value"
    titled = [axis for axis in plot.axes if axis.title]
    at_the_sides = sum(axis.role == upright for axis in titled)
    legend = _room_for_legend(plot)
    second_axis = _SECOND_AXIS if plot.axis("value", secondary=True) else 0
    return Size(
        _AXIS_TITLE * at_the_sides + second_axis + legend.width,
        _TITLE + _AXIS_TITLE * (len(titled) - at_the_sides) + legend.height,
    )


def _room_for_legend(plot: Plot) -> Size:
    """Finishing puts a common chart's legend below, or drops it if there is one series."""
    legend, is_round = plot.legend, plot.kind in ROUND_KINDS
    if legend is None or (is_common(plot) and len(plot.series) == 1 and not is_round):
        return Size(0, 0)
    names = _category_labels(plot) if is_round else [each.name.text for each in plot.series]
    entries = [width + _LEGEND_KEY for width in _text_widths(names, legend.look)]
    if legend.side in ("left", "right") and ("side" in legend.chosen or not is_common(plot)):
        return Size(min(max(entries, default=0), _WIDEST_LABEL), 0)
    return Size(0, _LEGEND_LINE * min(sum(entries) // _USUAL.width + 1, _MOST_LEGEND_LINES))


def _category_labels(plot: Plot) -> list[str]:
    data = next((each.categories for each in plot.series if each.categories.values), None)
    if data is None:
        return [str(n + 1) for n in range(min(_points(plot), _MOST_NAMED))]
    axis = plot.axis("category")
    code = (axis and axis.number_format) or data.number_format
    values = data.values[:_MOST_NAMED]
    return [displayed(each, code) if isinstance(each, float) else each or "" for each in values]


def _is_sequence(plot: Plot) -> bool:
    """The categories are dates or numbers, so a reader can do without some of their labels."""
    data = plot.series[0].categories
    return is_date(data.number_format) or not any(isinstance(each, str) for each in data.values)


def _text_widths(texts: list[str], look: TextLook, wrapped: bool = False) -> list[float]:
    face, em = face_of("Calibri", look.size if "size" in look.chosen else TEXT_SIZE, False)
    measure = longest_words if wrapped else widths
    return [float(each) * em for each in measure(texts, face)] if any(texts) else [0] * len(texts)


def _points(plot: Plot) -> int:
    return max(len(each.values.values) for each in plot.series)


def _bars_abreast(plot: Plot) -> int:
    bars = [each for each in plot.series if each.kind in ("bar", "column")]
    return min(len(bars), 1) if plot.grouping != "standard" else len(bars)


def _label_width(plot: Plot, wrapped: bool) -> float:
    """Measures the widest category label. Excel wraps one at its spaces before it slants it."""
    axis = plot.axis("category")
    labels, look = _category_labels(plot), axis.look if axis else TextLook()
    whole = max(_text_widths(labels, look), default=0)
    return max([whole * _TWO_LINES, *_text_widths(labels, look, wrapped=True)]) if wrapped else whole
