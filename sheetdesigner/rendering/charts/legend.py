"""Sets a chart's legend. Excel leaves out the entries that do not fit, and here they are set smaller."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from ...core.geometry import PIXELS_PER_POINT, Axis
from ...xlsx.drawings.plot import Legend, TextLook
from .parts import Key
from .text import ChartText

_PLACES = {"right": "center right", "left": "center left", "bottom": "lower center"}
_KEY_EMS = 2.6  # the room for a key and the gaps round it
_SMALLEST_TEXT = 3  # points
# The most of a chart's width and height that its legend takes, beside the plot and above or below it.
_ROOM_BESIDE, _ROOM_ACROSS = (0.4, 0.85), (0.95, 0.35)


class _Entries(NamedTuple):
    names: list[str]
    look: TextLook
    columns: int
    fits: bool


def draw_legend(
    figure: Figure, legend: Legend, keys: list[Key], text: ChartText, width: float, height: float
) -> None:
    own, is_beside = legend.box, legend.side in ("left", "right")
    shares = _ROOM_BESIDE if is_beside else _ROOM_ACROSS
    if own and own.area:
        shares = own.width, own.height
        is_beside = own.height * height > 3 * legend.look.size * PIXELS_PER_POINT and is_beside
    look = legend.look
    while not (entries := _set_out(keys, look, text, width * shares[0], height * shares[1], is_beside)).fits:
        if look.size <= _SMALLEST_TEXT:
            break
        look = replace(look, size=look.size * 0.92)
    place: dict[str, Any]
    if own:
        loc, anchor = (
            ("center", (own.centre(Axis.X), 1 - own.centre(Axis.Y)))
            if own.area
            else ("upper left", (own.left, 1 - own.top))
        )
        owner, place = figure, {"loc": loc, "bbox_to_anchor": anchor}
    elif legend.side == "top":  # Matplotlib would put it into the title's room, so it stands on the plot.
        owner, place = figure.axes[0], {"loc": "lower center", "bbox_to_anchor": (0.5, 1)}  # type: ignore[assignment]
    else:
        owner, place = figure, {"loc": f"outside {_PLACES[legend.side]}"}
    # Matplotlib fills column by column, while a legend across the chart reads row by row.
    order = sorted(range(len(keys)), key=lambda n: 0 if is_beside else n % entries.columns)
    style = text.style(entries.look)
    drawn = owner.legend(
        [keys[n].sample for n in order],
        [entries.names[n] for n in order],
        ncols=entries.columns,
        prop=style["fontproperties"],
        labelcolor=style["color"],
        markerscale=entries.look.size / legend.look.size,
        frameon=False,
        handlelength=1.2,
        handletextpad=0.4,
        labelspacing=0.3,
        columnspacing=1,
        borderpad=0,
        **place,
    )
    drawn.set_in_layout(not legend.overlay)


def _set_out(
    keys: list[Key], look: TextLook, text: ChartText, width: float, height: float, is_beside: bool
) -> _Entries:
    em = look.size * PIXELS_PER_POINT
    names = [text.wrapped(key.name, look, max(width - _KEY_EMS * em, 6 * em), most_lines=4) for key in keys]
    widths = [text.width(name, look) + _KEY_EMS * em for name in names]
    tall = sum(em * (0.3 + 1.05 * (name.count("\n") + 1)) for name in names)
    across = len(keys) if sum(widths) <= width + em else max(int(width / max(widths)), 1)
    columns = min(math.ceil(tall / (height + em / 2)), across) if is_beside else across
    return _Entries(
        names, look, columns, math.ceil(len(keys) / columns) * tall / len(keys) <= height + em / 2
    )
