"""A chart in one line of plain words."""

from __future__ import annotations

from ...text.plain import one_line
from .plot import Plot

_MOST_NAMES, _LONGEST_NAME = 3, 30
_GROUPINGS = {"standard": "", "stacked": "stacked ", "percent": "100% stacked "}


def describe_plot(plot: Plot) -> str:
    """For example, "Column chart of Revenue and Costs, Jan to Dec"."""
    kinds = listed(list(dict.fromkeys(each.kind for each in plot.series if each.kind != "other")))
    words = f"{_GROUPINGS[plot.grouping]}{kinds} chart".strip().capitalize()
    names = [one_line(each.name.text, _LONGEST_NAME) for each in plot.series]
    if all(names) and len(names) <= _MOST_NAMES:
        words += f" of {listed(names)}"
    elif len(names) > 1:
        words += f" of {len(names)} series"
    labels = [each for each in plot.series[0].categories.values if isinstance(each, str)]
    if len(labels) > 1:
        words += f", {one_line(labels[0], _LONGEST_NAME)} to {one_line(labels[-1], _LONGEST_NAME)}"
    return words


def listed(names: list[str], conjunction: str = "and") -> str:
    """For example, "North, South and West"."""
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
