"""What a number format says about its number: its unit and its decimals."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from .numbers import is_date

PLAIN, PERCENT, DATE, DURATION = "", "%", "date", "duration"  # Any other unit is the format's own signs.

_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_PADDING_AND_COLOURS = re.compile(r"[_*].|\[(?!\$)[^\]]*\]|-\w+(?=\])")
_SIGNS = re.compile(r"[%$€£¥￥₹₩°]|[^\W\d_]")
_DISTORTS = re.compile(r"[0#],+(?![0#,])|/|E[+-]|^00|[0#][- ]+[0#]", re.IGNORECASE)


class FormatParts(NamedTuple):
    unit: str
    places: int  # These are the decimals of the value, so 0.0% has three.
    is_faithful: bool  # It shows the digits as they are: not hidden, scaled, padded or as a fraction.
    has_separators: bool = False


@cache
def parts_of(code: str) -> FormatParts:
    digits = _LITERALS.sub("", code).partition(";")[0]
    if is_date(code):
        has_a_day = re.search("[yd]|mmm", digits, re.IGNORECASE) or not re.search(
            r"[hs:]", digits, re.IGNORECASE
        )
        return FormatParts(DATE if has_a_day else DURATION, 0, True)
    first = re.sub(r"general|E[+-]", "", code.partition(";")[0], flags=re.IGNORECASE)
    signs = "".join(_SIGNS.findall(_PADDING_AND_COLOURS.sub("", first).replace("[$", "[")))
    is_percent = "%" in digits
    places = len(re.findall("[0#?]", digits.partition(".")[2])) + 2 * is_percent
    is_faithful = bool(re.search("[0#]", digits)) and not (
        _DISTORTS.search(digits) or re.search(r"\[[<>=]", code)
    )
    return FormatParts(
        PERCENT if is_percent else signs.replace("%", "pct"), places, is_faithful, "," in digits
    )
