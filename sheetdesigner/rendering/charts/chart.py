"""Draws a chart with matplotlib: its ground, its title and its legend, round the plot."""

from __future__ import annotations

import io
import logging
import math
import re
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.patheffects import AbstractPathEffect
from matplotlib.text import Text

from ...core.geometry import PIXELS_PER_POINT, Box
from ...xlsx.drawings.figures import Frame
from ...xlsx.drawings.plot import ROUND_KINDS, Plot, TextLook
from ...xlsx.drawings.plot_cells import with_cells
from ...xlsx.workbook import Workbook
from .. import svg
from ..lettering import font_family
from ..sight import Sight
from .analysis import trendline_keys
from .legend import draw_legend
from .parts import MOST_LABELS, MOST_SERIES
from .round import draw_pies, draw_radar
from .series import draw_series
from .shown import thinned, without_hidden
from .text import ChartText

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
_ASIDE = TextLook(size=8, colour="6B7280")
_FONT_FAMILY = re.compile(r"(?<=; )font-family: '([^']*)'[^;\"]*")

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # It remarks on each stand-in font.
_AROUND_THE_DRAWING = re.compile(
    r"<metadata>.*?</metadata>|<style.*?</style>| id=\"[a-z_.\d]+_\d+\"|\n *(?=<)", re.DOTALL
)


class DrawnChart(NamedTuple):
    markup: str
    lacks: list[str]  # the kinds of thing in it that are not drawn


def draw_chart(plot: Plot, frame: Frame, book: Workbook, sight: Sight) -> DrawnChart | None:
    """Returns the chart as SVG in the frame's box, or None if it is of a kind that is not drawn."""
    box = frame.box
    if any(each.kind == "other" for each in plot.series) or min(box.width, box.height) < _LEAST_SIZE:
        return None
    plot = replace(plot, series=plot.series[:MOST_SERIES])
    plot = plot if plot.pivot else with_cells(plot, book)  # a pivot chart's ranges hold totals that it omits
    whole = without_hidden(plot, book) if frame.skips_hidden else plot
    plot = thinned(whole)
    most = MOST_SERIES if plot.kind in ROUND_KINDS else MOST_LABELS if plot.kind == "radar" else math.inf
    is_cut = any(len(each.values.values) > (MOST_LABELS if each.labels else most) for each in plot.series)
    text, stream = ChartText(book.styles[0].font.name, book.date1904), io.StringIO()
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of missing glyphs and cramped layouts, which the viewer sees anyway
        figure = Figure((box.width / _DPI, box.height / _DPI), _DPI, frameon=False, layout="constrained")
        try:
            _draw(figure, plot, text, box.width, box.height)
            if not sight.shows_all_of(box):
                _leave_out_unseen_words(figure, box, sight)
            # `savefig` would draw it all twice.
            FigureCanvasSVG(figure).print_svg(stream)  # type: ignore[no-untyped-call]
        except (ValueError, ArithmeticError):  # values that no axis can span
            return None
    inner = _drawing_in(stream.getvalue())
    points = f"0 0 {svg.number(box.width / PIXELS_PER_POINT)} {svg.number(box.height / PIXELS_PER_POINT)}"
    ground = svg.rectangle(
        box, fill=plot.background or "none", stroke=plot.border, rx=10 if plot.rounded else None
    )
    drawing = svg.element("svg", inner, **svg.at(box), viewBox=points, stroke_linejoin="round")
    return DrawnChart(
        ground + svg.clipped(drawing, box), ["dense chart detail"] * (is_cut or plot is not whole)
    )


def _leave_out_unseen_words(figure: Figure, box: Box, sight: Sight) -> None:
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for words in figure.findobj(Text):
        if words.get_visible() and words.get_text():
            left, bottom, right, top = words.get_window_extent().extents
            if not sight.shows_any_of(Box(left, -top, right, -bottom).shifted(box.left, box.bottom)):
                words.set_path_effects([_Unseen()])


class _Unseen(AbstractPathEffect):
    """Draws nothing. A text with this effect keeps its room, where a hidden one would let the others move."""

    def draw_path(self, *_: Any, **__: Any) -> None:
        pass


def _drawing_in(document: str) -> str:
    """Takes the drawing out of matplotlib's SVG file, and gives its texts our lists of stand-in fonts."""
    inner = document.partition("<svg")[2].partition(">")[2].rpartition("</svg>")[0]
    inner = _AROUND_THE_DRAWING.sub("", inner).replace("xlink:href", "href")
    return _FONT_FAMILY.sub(lambda found: f"font-family: {svg.escaped(font_family(found[1]))}", inner)


def _draw(figure: Figure, plot: Plot, text: ChartText, width: float, height: float) -> None:
    figure.get_layout_engine().set(w_pad=0.1, h_pad=0.08)  # type: ignore[union-attr, call-arg]
    has_side_legend = plot.legend and plot.legend.side in ("left", "right")
    above = _TITLE_ROOM * bool(plot.title and not plot.title.overlay)
    below = _LABEL_ROOM * (1 + bool(plot.legend and not has_side_legend))
    room = max(width * (0.8 if has_side_legend else 1) - 2 * _LABEL_ROOM, 20), max(height - above - below, 20)
    if plot.box and plot.box.area:
        room = max(width * plot.box.width, 20), max(height * plot.box.height, 20)
    if plot.kind in ROUND_KINDS:
        keys = draw_pies(figure, plot, text)
    elif plot.kind == "radar":
        keys = draw_radar(figure, plot, text)
    else:
        keys = draw_series(figure, plot, text, room)
    if plot.title:
        words = plot.heading or ("" if plot.title.link else "Chart Title")
        heading = text.wrapped(words, plot.title.look, width * 0.85)
        style = text.boxed_style(plot.title.look)
        if own := plot.title.box:
            style |= {"x": own.left, "y": 1 - own.top - 0.01, "ha": "left", "ma": "center"}
        figure.suptitle(heading, in_layout=not (plot.title.overlay or plot.box), **style)
    if not any(each.values.numbers for each in plot.series):
        figure.text(0.5, 0.5, "No values to draw", ha="center", **text.style(_ASIDE))
    numbered = list(enumerate(keys + trendline_keys(plot)))
    if has_side_legend and plot.grouping != "standard" and plot.kind != "bar":
        numbered[: len(keys)] = reversed(numbered[: len(keys)])  # the keys stand in the order of the stack
    if plot.legend and (keys := [key for n, key in numbered if n not in plot.legend.deleted]):
        legend = replace(plot.legend, overlay=True) if plot.box else plot.legend
        draw_legend(figure, legend, keys, text, width, height)
    if plot.box and plot.box.area:
        _place_plot(figure, plot.box, plot.box_has_labels)


def _place_plot(figure: Figure, box: Box, has_labels: bool) -> None:
    place = box.left, 1 - box.bottom, box.width, box.height
    if has_labels:
        figure.get_layout_engine().set(rect=place, w_pad=0, h_pad=0)  # type: ignore[union-attr, call-arg]
    else:
        figure.set_layout_engine("none")
        figure.axes[0].set_position(place)
