"""A chart in one line of plain words."""

from __future__ import annotations

from ...text.plain import one_line
from .plot import Plot

_MOST_NAMES, _LONGEST_NAME = 3, 30
_GROUPINGS = {"standard": "", "stacked": "stacked ", "percent": "100% stacked "}


def describe_plot(plot: Plot) -> str:
    """Returns words such as "Column chart of Revenue and Costs". No concealed name is among them."""
    kinds = listed(list(dict.fromkeys(each.kind for each in plot.series if each.kind != "other")))
    words = f"{_GROUPINGS[plot.grouping]}{kinds} chart".strip().capitalize()
    names = ["" if each.name.concealed else one_line(each.name.text, _LONGEST_NAME) for each in plot.series]
    if all(names) and len(names) <= _MOST_NAMES:
        return f"{words} of {listed(names)}"
    return f"{words} of {len(plot.series)} series" if len(plot.series) > 1 else words


def listed(names: list[str], conjunction: str = "and") -> str:
    """Joins names into a phrase such as "North, South and West"."""
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
