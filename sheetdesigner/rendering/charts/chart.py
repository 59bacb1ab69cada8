"""Draws a chart with matplotlib: its ground, its title and its legend, round the plot."""

from __future__ import annotations

import io
import math
import re
import warnings
from dataclasses import replace
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from ...core.geometry import PIXELS_PER_POINT
from ...xlsx.drawings.figures import Frame
from ...xlsx.drawings.plot import ROUND_KINDS, Data, Plot, Series, TextLook
from ...xlsx.drawings.plot_cells import ranges, with_cells
from ...xlsx.workbook import Workbook
from .. import svg
from ..lettering import font_family
from .parts import Key
from .round import draw_pies, draw_radar
from .series import draw_series
from .text import ChartText

MOST_SERIES, MOST_KEYS = 60, 30
MOST_POINTS, MOST_POINTS_IN_ALL = 2000, 12_000  # of one series, and of a chart
_LEAST_SIZE = 40  # pixels
_DPI = 96
_TITLE_ROOM, _LABEL_ROOM = 40, 30  # roughly the pixels that a title takes from the plot, and a line of labels
_SETTINGS: Any = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "sheetdesigner",  # the same chart gives the same bytes
    "text.parse_math": False,  # a dollar sign is only a dollar sign
    "axes.unicode_minus": False,
    "axes.axisbelow": True,
}
_LEGEND_PLACES = {
    "right": "center right",
    "left": "center left",
    "top": "upper center",
    "bottom": "lower center",
}
_ASIDE = TextLook(size=8, colour="6B7280")
_FONT_FAMILY = re.compile(r"(?<=; )font-family: '([^']*)'[^;\"]*")
_KEY_EMS = 3  # the room for a legend's key and the gaps round it
_AROUND_THE_DRAWING = re.compile(
    r"<metadata>.*?</metadata>|<style.*?</style>| id=\"[a-z_.\d]+_\d+\"|\n *(?=<)", re.DOTALL
)


def draw_chart(plot: Plot, frame: Frame, book: Workbook) -> str | None:
    """Returns the chart as SVG in the frame's box, or None if it is of a kind that is not drawn."""
    box = frame.box
    if any(each.kind == "other" for each in plot.series) or min(box.width, box.height) < _LEAST_SIZE:
        return None
    plot = replace(plot, series=plot.series[:MOST_SERIES])
    plot = plot if plot.pivot else with_cells(plot, book)  # a pivot chart's ranges hold totals that it omits
    if frame.skips_hidden:
        visible = (_without_hidden(each, book) for each in plot.series)
        plot = replace(plot, series=tuple(filter(None, visible)))
    plot = _sampled(plot)
    text, stream = ChartText(book.styles[0].font.name, book.date1904), io.StringIO()
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of missing glyphs and cramped layouts, which the viewer sees anyway
        figure = Figure((box.width / _DPI, box.height / _DPI), _DPI, frameon=False, layout="constrained")
        try:
            _draw(figure, plot, text, box.width, box.height)
            # `savefig` would draw it all twice.
            FigureCanvasSVG(figure).print_svg(stream)  # type: ignore[no-untyped-call]
        except (ValueError, ArithmeticError):  # values that no axis can span
            return None
    inner = _drawing_in(stream.getvalue())
    points = f"0 0 {svg.number(box.width / PIXELS_PER_POINT)} {svg.number(box.height / PIXELS_PER_POINT)}"
    ground = svg.rectangle(
        box, fill=plot.background or "none", stroke=plot.border, rx=10 if plot.rounded else None
    )
    return ground + svg.clipped(
        svg.element("svg", inner, **svg.at(box), viewBox=points, stroke_linejoin="round"), box
    )


def _drawing_in(document: str) -> str:
    """Takes the drawing out of matplotlib's SVG file, and gives its texts our lists of stand-in fonts."""
    inner = document.partition("<svg")[2].partition(">")[2].rpartition("</svg>")[0]
    inner = _AROUND_THE_DRAWING.sub("", inner).replace("xlink:href", "href")
    return _FONT_FAMILY.sub(lambda found: f"font-family: {svg.escaped(font_family(found[1]))}", inner)


def _sampled(plot: Plot) -> Plot:
    """Of more points than a picture can tell apart, an even sample is drawn."""
    counts = [len(each.values.values) for each in plot.series]
    step = math.ceil(max(max(counts, default=0) / MOST_POINTS, sum(counts) / MOST_POINTS_IN_ALL))
    if step <= 1:
        return plot
    numbered = Data(values=tuple(map(float, range(1, max(counts) + 1))))

    def sample(data: Data) -> Data:
        return replace(data, values=data.values[::step])

    series = (
        replace(
            each,
            categories=sample(each.categories if each.categories.values else numbered),
            values=sample(each.values),
            sizes=sample(each.sizes),
            point_colours={n // step: colour for n, colour in each.point_colours.items() if n % step == 0},
        )
        for each in plot.series
    )
    return replace(plot, series=tuple(series))


def _without_hidden(series: Series, book: Workbook) -> Series | None:
    """A chart leaves out the points in hidden rows and columns, and a series that has no others."""
    if not (areas := list(ranges(series.values, book))):
        return series
    count, shown = len(series.values.values), []
    for sheet, area in areas:
        rows = np.arange(area.top, min(area.bottom, area.top + count) + 1)
        columns = np.arange(area.left, min(area.right, area.left + count // len(rows)) + 1)
        sizes = np.outer(sheet.grid.rows.spans(rows, rows), sheet.grid.columns.spans(columns, columns))
        shown += (sizes.ravel() > 0).tolist()
    if all(shown):
        return series
    if not any(shown):
        return None

    def visible(data: Data) -> Data:
        return replace(
            data, values=tuple(value for value, is_shown in zip(data.values, shown, strict=False) if is_shown)
        )

    # A slice keeps its own colour when those before it are left out.
    places = np.flatnonzero(shown).tolist()
    colours = {
        new: series.point_colours[old] for new, old in enumerate(places) if old in series.point_colours
    }
    return replace(
        series,
        categories=visible(series.categories),
        values=visible(series.values),
        sizes=visible(series.sizes),
        point_colours=colours,
    )


def _draw(figure: Figure, plot: Plot, text: ChartText, width: float, height: float) -> None:
    figure.get_layout_engine().set(w_pad=0.1, h_pad=0.08)  # type: ignore[union-attr, call-arg]
    has_side_legend = plot.legend and plot.legend.side in ("left", "right")
    above = _TITLE_ROOM * bool(plot.title and not plot.title.overlay)
    below = _LABEL_ROOM * (1 + bool(plot.legend and not has_side_legend))
    room = max(width * (0.8 if has_side_legend else 1) - 2 * _LABEL_ROOM, 20), max(height - above - below, 20)
    if plot.kind in ROUND_KINDS:
        keys = draw_pies(figure, plot, text)
    elif plot.kind == "radar":
        keys = draw_radar(figure, plot, text)
    else:
        keys = draw_series(figure, plot, text, room)
    if plot.title:
        heading = text.wrapped(plot.heading or "Chart Title", plot.title.look, width * 0.85)
        figure.suptitle(heading, in_layout=not plot.title.overlay, **text.style(plot.title.look))
    if not any(each.values.numbers for each in plot.series):
        figure.text(0.5, 0.5, "No values to draw", ha="center", **text.style(_ASIDE))
    elif any(each.trendline for each in plot.series):
        figure.text(0.99, 0.99, "Trendline not drawn", ha="right", va="top", **text.style(_ASIDE))
    if has_side_legend and plot.grouping != "standard" and plot.kind != "bar":
        keys.reverse()  # the keys stand in the order of the stack
    if plot.legend and keys:
        _legend(figure, plot, keys[:MOST_KEYS], text, width, height)


def _legend(
    figure: Figure, plot: Plot, keys: list[Key], text: ChartText, width: float, height: float
) -> None:
    assert plot.legend
    look, side = plot.legend.look, plot.legend.side
    em, is_beside = look.size * PIXELS_PER_POINT, side in ("left", "right")
    names = [text.wrapped(key.name, look, width * (0.25 if is_beside else 0.8), most_lines=2) for key in keys]
    widths = [text.width(name, look) + _KEY_EMS * em for name in names]
    columns = 1 if is_beside else len(keys) if sum(widths) < width else max(int(width / max(widths)), 1)
    # Excel leaves out the entries that do not fit.
    entry = em * (0.5 + 1.2 * max(name.count("\n") + 1 for name in names))
    count = min(len(keys), columns * max(int(height * (0.8 if is_beside else 0.35) / entry), 1))
    order = sorted(range(count), key=lambda place: place % columns)  # matplotlib fills column by column
    style = text.style(look)
    # Matplotlib would put a legend at the top into the title's room, so it stands on the plot instead.
    owner = figure.axes[0] if side == "top" else figure
    place = (
        {"loc": "lower center", "bbox_to_anchor": (0.5, 1)}
        if side == "top"
        else {"loc": f"outside {_LEGEND_PLACES[side]}"}
    )
    legend = owner.legend(
        [keys[n].sample for n in order],
        [names[n] for n in order],
        ncols=columns,
        prop=style["fontproperties"],
        labelcolor=style["color"],
        frameon=False,
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=1,
        borderpad=0,
        **place,
    )
    legend.set_in_layout(not plot.legend.overlay)
