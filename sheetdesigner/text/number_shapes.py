"""Sorts numbers by the shape in which a format displays them, such as "-1,234.5".

All digits of a font are equally wide, so one number of each shape can be formatted and measured for the rest.
"""

from __future__ import annotations

import re

import numpy as np

from ..core.arrays import Floats, Ints
from .locales import read_tags
from .numbers import is_date, is_general

_DROPS_ZEROS = re.compile(r"\.0*#|General")
_NAMES_DAYS = re.compile("ddd|aaa", re.IGNORECASE)
_LAST_DAY = 2_958_465  # 31 December 9999
_MOST_DECIMALS = 10  # General shows no more.
_LEAST_POWER, _GREATEST_POWER = -20, 40  # Numbers beyond these powers of ten are not told apart.


def one_of_each_shape(values: Floats, number_format: str) -> tuple[Floats, Ints]:
    """Returns the largest value of each shape, as it may round up to another digit, and each one's shape."""
    shape = _shapes(np.where(np.isfinite(values), values, 0), number_format)
    present = np.bincount(shape) > 0
    which = (np.cumsum(present) - 1)[shape]
    largest = np.zeros(present.sum())
    np.maximum.at(largest, which, np.abs(values if np.isfinite(values).all() else np.nan_to_num(values)))
    largest[which[values < 0]] *= -1
    return largest, which


def _shapes(values: Floats, number_format: str) -> Ints:
    """Returns a small number for each value, the same for values that are displayed equally wide."""
    if read_tags(number_format).is_irregular:
        return np.unique(values, return_inverse=True)[1]
    size = np.abs(values)
    power = np.floor(np.log10(np.maximum(size, 10.0**_LEAST_POWER))).clip(max=_GREATEST_POWER)
    signed = (power.astype(np.int64) - _LEAST_POWER) * 2 + (values < 0)
    if is_date(number_format):
        return _date_shapes(signed, size, names_days=bool(_NAMES_DAYS.search(number_format)))
    drops_zeros = is_general(number_format) or _DROPS_ZEROS.search(number_format)
    return signed * (_MOST_DECIMALS + 1) + (_decimals(size) if drops_zeros else 0)


def _date_shapes(shape: Ints, serials: Floats, names_days: bool) -> Ints:
    """Dates differ in width by their month, their weekday, and whether the day and hour have two digits."""
    days = np.minimum(serials, _LAST_DAY).astype(np.int64)
    dates = np.datetime64("1899-12-30") + days.astype("timedelta64[D]")
    months = dates.astype("datetime64[M]")
    hour = ((serials - np.floor(serials)) * 24).astype(np.int64)
    for feature, choices in (
        (months.astype(np.int64) % 12, 12),
        ((dates - months).astype(np.int64) >= 9, 2),
        (hour >= 10, 2),
        ((hour + 11) % 12 >= 9, 2),
        (days % 7 * names_days, 7),
    ):
        shape = shape * choices + feature
    return shape


def _decimals(sizes: Floats) -> Ints:
    decimals, longer = np.zeros(len(sizes), np.int64), np.flatnonzero(sizes != np.floor(sizes))
    for places in range(1, _MOST_DECIMALS + 1):
        decimals[longer] = places
        scaled = sizes[longer] * 10**places
        longer = longer.compress(np.abs(scaled - np.rint(scaled)) > scaled * 1e-13)
        if not len(longer):
            break
    return decimals
