"""Tells the kinds of chart that are finished from those that keep their look."""

from __future__ import annotations

from .plot import Plot

_COMMON_KINDS = ("column", "bar", "line", "area", "pie", "doughnut", "scatter")


def is_common(plot: Plot) -> bool:
    """Other kinds are not styled. They only get the axes and the room that a script forgot to ask for."""
    return not plot.three_d and all(each.kind in _COMMON_KINDS for each in plot.series)
