"""Chooses the number format of a chart's axis."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from math import ceil, log10

from ...text.numbers import is_date, is_general
from ...xlsx.drawings.plot import XY_KINDS, Axis, Data, Series

# Excel draws ten steps at most. Allowing for more keeps the ticks apart when the figures shrink a little.
_MOST_STEPS = 15
_THOUSANDS = 10_000  # from which a number is no year, and takes separators
_DECIMALS = re.compile(r'("[^"]*"|\[[^\]]*\])|(?<=[0#])\.([0#]+)')  # quoted text is passed over
_SCALED = re.compile(r"[0#],+(?![0#,])|E[+-]|/", re.IGNORECASE)  # thousands, exponents and fractions
_PLAIN = re.compile(r"[#,0.]+")


def axis_format(axis: Axis, series: Sequence[Series], format_of: Callable[[Data], str]) -> str | None:
    """Returns a format for the axis, or None to let it go on following its cells.

    `format_of` gives the format that the cells will have. Not every program notices that it has changed.
    """
    data = [each.values if axis.role == "value" else each.categories for each in series]
    numbers, cells = [number for each in data for number in each.numbers], format_of(data[0])
    if not numbers:
        return None
    if axis.role == "value" and series[0].grouping == "percent":
        return "0%"
    is_scale = (axis.role == "value" or series[0].kind in XY_KINDS) and not (axis.log or is_date(cells))
    code = (
        _scale_format(axis, min(numbers), max(numbers), data[0].number_format, cells) if is_scale else cells
    )
    follows_cells = code == cells and (is_general(code) or code == axis.linked_format)
    return None if follows_cells else code


def _scale_format(axis: Axis, low: float, high: float, old: str, code: str) -> str:
    """Returns the cells' format with no more decimals than a tick can have. `old` is their format so far."""
    is_large = max(high, -low) >= _THOUSANDS
    if low < high / 2:  # Excel then starts the axis at zero.
        low = min(low, 0)
    span = (high if axis.maximum is None else axis.maximum) - (low if axis.minimum is None else axis.minimum)
    if not span > 0 or _SCALED.search(code):
        return code
    places = max(ceil(log10(_MOST_STEPS) - log10(min(span, _THOUSANDS))) - (2 if "%" in code else 0), 0)
    if places and is_general(old) and _PLAIN.fullmatch(code):
        return old  # General shows each tick with just the decimals that it has
    if is_general(code):
        return "#,##0" if is_large and not places else code
    return _DECIMALS.sub(lambda found: found[1] or (f".{found[2][:places]}" if places else ""), code)
