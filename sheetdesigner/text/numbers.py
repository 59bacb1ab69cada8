"""Numbers as a cell displays them."""

from __future__ import annotations

import re
from functools import cache, lru_cache

import numpy as np
from xlfmt import format_value

from ..core.arrays import Floats, Ints

_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|E[+-]', re.IGNORECASE)
_SYSTEM_DATES = {
    "[$-F800]": "dddd, mmmm d, yyyy",
    "[$-X-SYSDATE]": "dddd, mmmm d, yyyy",
    "[$-F400]": "h:mm:ss AM/PM",
}
_LOCALE = re.compile(r"\[\$-[^\]]*\]")
_LAST_DAY = 2_958_465  # 31 December 9999


@cache
def is_date(number_format: str) -> bool:
    return bool(re.search("[ymdhs]", _LITERALS.sub("", number_format), re.IGNORECASE))


@cache
def is_general(number_format: str) -> bool:
    return number_format.lower() in ("general", "@")


@lru_cache(maxsize=2**16)
def displayed(value: float | str, number_format: str, date1904: bool = False) -> str:
    """A value that its format cannot show, such as a negative date, is given as a plain number."""
    number_format = _LOCALE.sub(
        "", _SYSTEM_DATES.get(number_format.upper().partition("]")[0] + "]", number_format)
    )
    try:
        text = str(format_value(value, number_format, date1904))
    except (ArithmeticError, ValueError, LookupError):
        text = "##"
    return f"{value:.6g}" if text.startswith("##") and not isinstance(value, str) else text


def shapes(values: Floats, number_format: str) -> Ints:
    """A small number for each value, the same for values that are displayed equally wide.

    All digits of a font are equally wide, so one value of each shape can be formatted for the rest.
    """
    values = np.nan_to_num(values, posinf=0, neginf=0)
    size = np.abs(values)
    digits = np.floor(np.log10(np.maximum(size, 1e-20))).clip(max=40).astype(np.int64) + 20
    shape = digits * 2 + (values < 0)
    if is_date(number_format):
        days = np.minimum(size, _LAST_DAY).astype(np.int64)
        dates = np.datetime64("1899-12-30") + days.astype("timedelta64[D]")
        months = dates.astype("datetime64[M]")
        hour = (size % 1 * 24).astype(np.int64)
        shape = (shape * 12 + months.astype(np.int64) % 12) * 2 + ((dates - months).astype(np.int64) >= 9)
        shape = (shape * 2 + (hour >= 10)) * 2 + ((hour + 11) % 12 >= 9)
        return shape * 7 + days % 7 * ("ddd" in number_format.lower())  # type: ignore[no-any-return]
    decimals = np.zeros(len(values), np.int64)
    if is_general(number_format) or re.search(r"\.0*#|General", number_format):
        open_ = np.flatnonzero(size % 1)
        for places in range(1, 11):
            decimals[open_] = places
            scaled = size[open_] * 10**places
            open_ = open_[np.abs(scaled - np.rint(scaled)) > scaled * 1e-13]
    return shape * 11 + decimals
