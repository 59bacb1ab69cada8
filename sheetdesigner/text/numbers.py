"""Values as a cell displays them."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from xlfmt import format_value

from .locales import date_code, in_numerals, read_tags

_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|E[+-]', re.IGNORECASE)
_DOT_IN_A_DATE = re.compile(rf"({_LITERALS.pattern})|\.(?!0)", re.IGNORECASE)  # ss.00 has decimals.
_DATE_LETTERS = re.compile("[ymdhs]|aaa|bb|gg", re.IGNORECASE)
# These tags stand for the reader's own long date and time, whatever follows them.
_SYSTEM_FORMATS = {
    "[$-F800]": "dddd, mmmm d, yyyy",
    "[$-X-SYSDATE]": "dddd, mmmm d, yyyy",
    "[$-F400]": "h:mm:ss AM/PM",
    "[$-X-SYSTIME]": "h:mm:ss AM/PM",
}
# The built-in short dates follow the reader's locale too, and most locales write leading zeros.
_WIDEST_FORMS = {"m/d/yyyy": "mm/dd/yyyy", "m/d/yyyy h:mm": "mm/dd/yyyy hh:mm"}
_SECONDS_A_DAY = 86_400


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
            text = str(format_value(shown, _with_literal_dots(date_code(tags, shown, date1904)), date1904))
        else:
            text = str(format_value(value, tags.code, date1904))
    except (ArithmeticError, ValueError, LookupError):
        text = "##"
    if not text.startswith("##"):
        return in_numerals(tags, text)
    return value if isinstance(value, str) else f"{value:.6g}"


def _with_literal_dots(date_format: str) -> str:
    """Escapes the dots of a format such as dd.mm.yyyy, which `xlfmt` would drop as decimal points."""
    return _DOT_IN_A_DATE.sub(lambda found: found[1] or r"\.", date_format)


@cache
def _shows_seconds(number_format: str) -> bool:
    return "s" in _LITERALS.sub("", number_format).lower()


def _without_seconds(serial: float) -> float:
    """A spreadsheet cuts off the seconds that it does not show, where `xlfmt` would round them."""
    return round(serial * _SECONDS_A_DAY) // 60 * 60 / _SECONDS_A_DAY
