"""Draws the round kinds of chart: pies, doughnuts and radars."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...xlsx.drawings.plot import Axis, Plot
from .axes import scale_values
from .parts import (
    MOST_LABELS,
    MOST_SERIES,
    Key,
    as_floats,
    category_names,
    data_label,
    label_at,
    legend_keys,
    line_style,
    paint,
    point_colours,
    point_count,
)
from .text import ChartText

_THIN_SLICE = 0.04  # A smaller share of a pie has no room for its label.
_OUTSIDE_LABEL, _ROOM_FOR_LABELS = 1.18, 1.25  # in radii, from the centre
_RADAR_RADIUS = 120  # roughly, in pixels


def draw_pies(figure: Figure, plot: Plot, text: ChartText) -> list[Key]:
    """A pie shows its first series. A doughnut shows each as a ring, from the inside out."""
    rings = plot.series if plot.kind == "doughnut" else plot.series[:1]
    count = min(point_count(rings), MOST_SERIES)
    axes, names = figure.add_subplot(aspect="equal"), category_names(plot, count, text)
    hole = min(max(plot.hole, 10), 90) / 100 if plot.kind == "doughnut" else 0
    for number, series in enumerate(rings, 1):
        sizes, width = np.abs(np.nan_to_num(as_floats(series.values, count))), (1 - hole) / len(rings)
        if not sizes.any():
            continue
        radius, shares = hole + width * number, sizes / sizes.sum()
        rims = {"width": width if hole else None, "edgecolor": "white", "linewidth": 0.75}
        axes.pie(
            shares,
            colors=point_colours(series, count),
            radius=radius,
            startangle=90 - plot.first_slice,
            counterclock=False,
            wedgeprops=rims,
        )
        for place in np.flatnonzero(shares)[:MOST_LABELS].tolist():
            if not (labels := label_at(series, place)):
                continue
            is_outside = labels.position == "outEnd" or (not hole and shares[place] < _THIN_SLICE)
            reach = _OUTSIDE_LABEL if is_outside else radius - width * (0.5 if hole else 0.35)
            angle = 2 * math.pi * (shares[:place].sum() + shares[place] / 2 + plot.first_slice / 360)
            words = data_label(series, labels, place, names[place], float(shares[place]), text)
            style = text.label_style(labels)
            axes.text(
                reach * math.sin(angle), reach * math.cos(angle), words, ha="center", va="center", **style
            )
    reach = _ROOM_FOR_LABELS if any(each.labels for each in rings) and not (hole or plot.box) else 1.02
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    axes.set_axis_off()
    return legend_keys(plot, names)


def draw_radar(figure: Figure, plot: Plot, text: ChartText) -> list[Key]:
    count = min(point_count(plot.series), MOST_LABELS)
    axes: Any = figure.add_subplot(
        projection="polar", theta_offset=math.pi / 2, theta_direction=-1, frameon=False
    )
    angles, names = np.linspace(0, 2 * math.pi, count + 1), category_names(plot, count, text)
    rounds = [np.resize(np.nan_to_num(as_floats(each.values, count)), count + 1) for each in plot.series]
    for series, values in zip(plot.series, rounds, strict=True):
        if series.line_width or series.marker:
            axes.plot(angles, values, **line_style(series))
        else:
            axes.fill(angles, values, color=paint(series.colour))
    code = plot.series[0].values.number_format if plot.series else "General"
    scale_values(
        axes,
        "y",
        plot.axis("value") or Axis("value"),
        np.concatenate([[], *rounds]),
        code,
        text,
        _RADAR_RADIUS,
    )
    category = plot.axis("category") or Axis("category")
    axes.set_xticks(angles[:-1], names if category.shown else [""] * count, **text.style(category.look))
    axes.set_rlabel_position(0)
    return legend_keys(plot, names)
