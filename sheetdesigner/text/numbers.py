"""Values as a cell displays them."""

from __future__ import annotations

import re
from functools import cache, lru_cache

import numpy as np
from xlfmt import format_value

from ..core.arrays import Floats, Ints
from .locales import date_code, in_numerals, read_tags

_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|E[+-]', re.IGNORECASE)
_DATE_LETTERS = re.compile("[ymdhs]|aaa|bb|gg", re.IGNORECASE)
_DROPS_ZEROS = re.compile(r"\.0*#|General")
# These tags stand for the reader's own long date and time, whatever follows them.
_SYSTEM_FORMATS = {
    "[$-F800]": "dddd, mmmm d, yyyy",
    "[$-X-SYSDATE]": "dddd, mmmm d, yyyy",
    "[$-F400]": "h:mm:ss AM/PM",
    "[$-X-SYSTIME]": "h:mm:ss AM/PM",
}
# The built-in short dates follow the reader's locale too, and most locales write leading zeros.
_WIDEST_FORMS = {"m/d/yyyy": "mm/dd/yyyy", "m/d/yyyy h:mm": "mm/dd/yyyy hh:mm"}
_LAST_DAY = 2_958_465  # 31 December 9999
_SECONDS_A_DAY = 86_400
_MOST_DECIMALS = 10  # that General shows


@cache
def is_date(number_format: str) -> bool:
    return bool(_DATE_LETTERS.search(_LITERALS.sub("", number_format)))


@cache
def is_general(number_format: str) -> bool:
    return number_format.lower() in ("general", "@")


def widest_form(number_format: str) -> str:
    """Returns the format as the widest common locale shows it."""
    return _WIDEST_FORMS.get(number_format, number_format)


@lru_cache(maxsize=2**16)
def displayed(value: float | str, number_format: str, date1904: bool = False) -> str:
    """Returns the cell's text. What its format cannot show, like a negative date, is a plain number."""
    number_format = _SYSTEM_FORMATS.get(number_format.upper().partition("]")[0] + "]", number_format)
    tags = read_tags(number_format)
    try:
        if isinstance(value, str):
            return str(format_value(value, tags.code))
        if is_date(tags.code) and value >= 0:
            shown = value if _shows_seconds(tags.code) else _without_seconds(value)
            text = str(format_value(shown, date_code(tags, shown, date1904), date1904))
        else:
            text = str(format_value(value, tags.code, date1904))
    except (ArithmeticError, ValueError, LookupError):
        text = "##"
    if not text.startswith("##"):
        return in_numerals(tags, text)
    return value if isinstance(value, str) else f"{value:.6g}"


@cache
def _shows_seconds(number_format: str) -> bool:
    return "s" in _LITERALS.sub("", number_format).lower()


def _without_seconds(serial: float) -> float:
    """A spreadsheet cuts off the seconds that it does not show, where `xlfmt` would round them."""
    return round(serial * _SECONDS_A_DAY) // 60 * 60 / _SECONDS_A_DAY


def shapes(values: Floats, number_format: str) -> Ints:
    """Returns a small number for each value, the same for values that are displayed equally wide.

    All digits of a font are equally wide, so one value of each shape can be formatted for the rest.
    """
    values = np.where(np.isfinite(values), values, 0)
    if read_tags(number_format).is_irregular:
        return np.unique(values, return_inverse=True)[1]
    size = np.abs(values)
    magnitude = np.floor(np.log10(np.maximum(size, 1e-20))).clip(max=40).astype(np.int64) + 20
    signed = magnitude * 2 + (values < 0)
    if is_date(number_format):
        return _date_shapes(signed, size, names_days=bool(re.search("(?i)ddd|aaa", number_format)))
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
