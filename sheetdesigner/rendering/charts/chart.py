"""Draws a chart with matplotlib: its ground, its title and its legend, round the plot."""

from __future__ import annotations

import io
import logging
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
from .parts import Key
from .round import draw_pies, draw_radar
from .series import draw_series
from .shown import as_shown
from .text import ChartText

MOST_SERIES, MOST_KEYS = 60, 30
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

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # It remarks on each stand-in font.
_KEY_EMS = 3  # the room for a legend's key and the gaps round it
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
    plot = as_shown(plot, book, frame.skips_hidden)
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
    return DrawnChart(ground + svg.clipped(drawing, box), [])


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
    if plot.kind in ROUND_KINDS:
        keys = draw_pies(figure, plot, text)
    elif plot.kind == "radar":
        keys = draw_radar(figure, plot, text)
    else:
        keys = draw_series(figure, plot, text, room)
    if plot.title:
        words = plot.heading or ("" if plot.title.link else "Chart Title")
        heading = text.wrapped(words, plot.title.look, width * 0.85)
        figure.suptitle(heading, in_layout=not plot.title.overlay, **text.boxed_style(plot.title.look))
    if not any(each.values.numbers for each in plot.series):
        figure.text(0.5, 0.5, "No values to draw", ha="center", **text.style(_ASIDE))
    elif any(each.trendline for each in plot.series):
        figure.text(0.99, 0.99, "Trendline not drawn", ha="right", va="top", **text.style(_ASIDE))
    keys = [key for n, key in enumerate(keys) if not (plot.legend and n in plot.legend.deleted)]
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
