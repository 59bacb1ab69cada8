"""Spaces categories as Excel's date axis does, with one place for each day, month or year."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...xlsx.drawings.plot import Axis, Data
from .parts import as_floats
from .text import ChartText

_DAY_ZERO = np.datetime64("1899-12-30")
_LAST_DAY = 2_958_465  # the last of the year 9999
_UNITS = ("Y", 365), ("M", 28), ("D", 0)  # each with the fewest days between two dates that call for it
_PERIODS = "D", "M", "Y"
_LEAST_LABELS = 5  # An axis is labelled by months or years if it spans this many.


class _Names(Sequence[str]):
    """The label of each place on the axis. There may be millions, and only a few are shown."""

    def __init__(self, first: np.datetime64, count: int, code: str, text: ChartText) -> None:
        self._first, self._count, self._code, self._text = first, count, code, text

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: int) -> str:  # type: ignore[override]
        day = (self._first + place).astype("M8[D]") - _DAY_ZERO
        return self._text.shown(float(day.astype(int)), self._code)


class DateScale(NamedTuple):
    slots: Floats  # each point's place
    names: Sequence[str]  # the label of every place
    labelled: Sequence[int] | None = None  # the places that may show their labels, if not all may
    origin: float = 1  # the x that a trendline takes the first place for


def date_scale(dates: Data, count: int, axis: Axis, text: ChartText) -> DateScale:
    """The times of one day share a place."""
    serials = as_floats(dates, count)
    known = np.isfinite(serials) & (serials >= 0) & (serials <= _LAST_DAY)
    if not known.any():
        return DateScale(np.arange(count, dtype=float), [""] * count)
    days = _DAY_ZERO + serials[known].astype(int)
    gaps = np.diff(np.unique(days)).astype(int)
    unit = next(unit for unit, least in _UNITS if (gaps.min() if len(gaps) else 0) >= least)
    unit = axis.period if axis.period in _PERIODS else unit
    periods = days.astype(f"M8[{unit}]")
    first, last = (
        usual if end is None else (_DAY_ZERO + int(min(max(end, 0), _LAST_DAY))).astype(periods.dtype)
        for end, usual in ((axis.minimum, periods.min()), (axis.maximum, periods.max()))
    )
    slots = np.full(count, np.nan)
    slots[known] = (periods - first).astype(int)
    code = axis.number_format or (dates.number_format if dates.are_dates else "m/d/yyyy")
    names = _Names(first, max(int((last - first).astype(int)), 0) + 1, code, text)
    origin = float((first - _DAY_ZERO).astype(int)) if unit == "D" else 1
    return DateScale(slots, names, _labelled(first, len(names), unit, axis), origin)


def _labelled(first: np.datetime64, count: int, unit: str, axis: Axis) -> Sequence[int]:
    """Labels go by the author's step. Without one, a long axis has them at whole months or years."""
    by, step = axis.step_period, max(int(axis.step or 1), 1)
    if not axis.step or by not in _PERIODS:
        days = count * dict(_UNITS)[unit] or count
        by = next(period for period, least in _UNITS if days >= least * _LEAST_LABELS)
    if _PERIODS.index(by) <= _PERIODS.index(unit):
        return range(0, count, step if by == unit else 1)
    start, end = (each.astype(f"M8[{by}]") for each in (first, first + count))
    places = (np.arange(start, end + 1, step).astype(first.dtype) - first).astype(int)
    return [place for place in (places - places[0] * bool(axis.step)).tolist() if 0 <= place < count]
