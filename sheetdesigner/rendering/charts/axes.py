"""Scales and labels a chart's axes as Excel does when it is left to choose."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from ...core.arrays import Floats
from ...core.geometry import PIXELS_PER_POINT
from ...xlsx.drawings.plot import Axis
from .text import ChartText

Direction = Literal["x", "y"]

_FROM_ZERO_BELOW = 5 / 6  # an axis starts at zero unless the least value is this close to the greatest
_HEADROOM = 0.05  # of the span of the values
_MOST_STEPS = 10
_MOST_OWN_STEPS = 200  # An author's step that would give more is taken for automatic.
_UNITS = {1e2: "Hundreds", 1e3: "Thousands", 1e6: "Millions", 1e9: "Billions", 1e12: "Trillions"}
_SLANT = 45  # degrees


def scale_values(
    axes: Axes,
    direction: Direction,
    axis: Axis,
    values: Floats,
    code: str,
    text: ChartText,
    room: float,
    headroom: bool = True,
) -> None:
    """Gives the axis its ends and its ticks. `room` is its length in pixels, roughly."""
    values = values[np.isfinite(values) & (values > 0 if axis.log else True)]
    least, most = (float(values.min()), float(values.max())) if len(values) else (float(axis.log), 1.0)
    code = axis.number_format or code
    if axis.log:
        axes.set(**{f"{direction}scale": "log"})
        axis = replace(
            axis, minimum=max(axis.minimum or 0, 0) or None, maximum=max(axis.maximum or 0, 0) or None
        )
        powers = (math.floor(math.log10(each)) for each in (axis.minimum or least, axis.maximum or most))
        ticks = 10.0 ** np.arange(next(powers), next(powers) + 2)
    else:
        pitch = (
            text.width(text.shown(most / axis.unit, code), axis.look) + 20
            if direction == "x"
            else axis.look.size * 2
        )
        steps = int(np.clip(room / pitch, 2, _MOST_STEPS))
        ends = _automatic_ends(least, most, _HEADROOM * headroom)
        low = ends[0] if axis.minimum is None else axis.minimum
        high = ends[1] if axis.maximum is None else axis.maximum
        step = axis.step if axis.step and (high - low) / axis.step <= _MOST_OWN_STEPS else None
        step = step or float(np.diff(MaxNLocator(steps, steps=[1, 2, 5, 10]).tick_values(low, high))[0])
        first = math.floor(low / step + 1e-9) * step if axis.minimum is None else low
        ticks = first + step * np.arange(max(math.ceil((high - first) / step - 1e-9), 1) + 1)
        ticks[np.abs(ticks) < step * 1e-9] = 0
    low = ticks[0] if axis.minimum is None else axis.minimum
    high = ticks[-1] if axis.maximum is None else axis.maximum
    ticks = ticks[(ticks >= low - abs(low) * 1e-9) & (ticks <= high + abs(high) * 1e-9)]
    labels = [text.shown(float(f"{tick / axis.unit:.12g}"), code) for tick in ticks]
    _set_ticks(axes, direction, axis, ticks.tolist(), labels, text)
    axes.set(**{f"{direction}lim": (high, low) if axis.reversed else (low, high)})


def _automatic_ends(least: float, most: float, headroom: float) -> tuple[float, float]:
    if least >= 0 and (least < most * _FROM_ZERO_BELOW or least == most):
        least = 0
    elif most <= 0 and (most > least * _FROM_ZERO_BELOW or least == most):
        most = 0
    if least == most == 0:
        return 0, 1
    margin = (most - least) * headroom
    return (least - margin if least else 0), (most + margin if most else 0)


def label_categories(
    axes: Axes,
    direction: Direction,
    axis: Axis,
    names: Sequence[str],
    text: ChartText,
    room: tuple[float, float],
    places: Sequence[int] | None = None,
) -> None:
    """Labels stand at `places`, or else at every one. They lie flat if their words fit, and else they slant.

    If they still collide, some are left out.
    """
    places = places or range(len(names))
    count, look = max(len(places), 1), axis.look
    slot, line = room[direction == "y"] / count, look.size * PIXELS_PER_POINT * 1.2
    sample = [names[n] for n in places[:: math.ceil(count / 200)]]
    words = (
        sample if axis.dates else [word for name in sample for word in name.split()]
    )  # A date stays whole.
    longest_word = max((text.width(word, look) for word in words), default=0)
    if direction == "y":
        turn, every, width = 0.0, math.ceil(line / slot), room[0]
    elif axis.rotation or (axis.rotation is None and longest_word > slot and longest_word > 2 * line):
        turn = -axis.rotation if axis.rotation else _SLANT if slot >= line else 90
        every, width = math.ceil(line / slot), room[1] * 0.65
    else:
        turn, every = 0, math.ceil((longest_word + 5) / slot)
        width = slot * every
    most_lines = max(int(slot / line), 1) if direction == "y" else 1 if turn else 3
    places = places[::every]
    labels = [text.wrapped(names[n], look, width, most_lines=most_lines) for n in places]
    slanted = {"ha": "right" if turn > 0 else "left", "rotation_mode": "anchor"} if 0 < abs(turn) < 90 else {}
    _set_ticks(axes, direction, axis, list(places), labels, text, rotation=turn, **slanted)


def _set_ticks(
    axes: Axes,
    direction: Direction,
    axis: Axis,
    places: Sequence[float],
    labels: Sequence[str],
    text: ChartText,
    **extra: Any,
) -> None:
    own = axes.xaxis if direction == "x" else axes.yaxis
    has_labels = axis.shown and axis.labels != "none"
    own.set_minor_locator(NullLocator())
    own.set_tick_params(length=0, pad=5)
    if has_labels or axis.gridlines:
        own.set_ticks(places, labels if has_labels else [""] * len(places), **text.style(axis.look), **extra)
    else:
        own.set_ticks([])
    if axis.gridlines:
        own.grid(True, color="#" + axis.gridlines, linewidth=0.75)
    title = [axis.title.text or "Axis Title"] if axis.title else []
    title += [_UNITS.get(axis.unit, f"× {axis.unit:,g}")] * (axis.names_unit and has_labels)
    if title:
        look = axis.title.look if axis.title else axis.look
        own.set_label_text(text.wrapped("\n".join(title), look, 400, most_lines=3), **text.style(look))
