"""Spaces categories as Excel's date axis does, with one place for each day, month or year."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats
from ...xlsx.drawings.plot import Axis, Data
from .parts import as_floats
from .text import ChartText

_DAY_ZERO = np.datetime64("1899-12-30")
_LAST_DAY = 2_958_465  # the last of the year 9999
_UNITS = ("Y", 365), ("M", 28), ("D", 0)  # each with the fewest days between two dates that call for it


class _Names(Sequence[str]):
    """The label of each place on the axis. There may be millions, and only a few are shown."""

    def __init__(self, first: np.datetime64, count: int, code: str, text: ChartText) -> None:
        self._first, self._count, self._code, self._text = first, count, code, text

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: int) -> str:  # type: ignore[override]
        day = (self._first + place).astype("M8[D]") - _DAY_ZERO
        return self._text.shown(float(day.astype(int)), self._code)


def date_slots(dates: Data, count: int, axis: Axis, text: ChartText) -> tuple[Floats, Sequence[str]]:
    """Returns each point's place, and the labels of all places. The times of one day share a place."""
    serials = as_floats(dates, count)
    known = np.isfinite(serials) & (serials >= 0) & (serials <= _LAST_DAY)
    if not known.any():
        return np.arange(count, dtype=float), [""] * count
    days = _DAY_ZERO + serials[known].astype(int)
    gaps = np.diff(np.unique(days)).astype(int)
    unit = next(unit for unit, least in _UNITS if (gaps.min() if len(gaps) else 0) >= least)
    periods = days.astype(f"M8[{unit}]")
    slots = np.full(count, np.nan)
    slots[known] = (periods - periods.min()).astype(int)
    code = axis.number_format or (dates.number_format if dates.are_dates else "m/d/yyyy")
    return slots, _Names(periods.min(), int(np.nanmax(slots)) + 1, code, text)
