"""Reads numbers and dates from a column of texts, but only where all of them have one sure meaning."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple

_MOST_DIGITS = 15  # A spreadsheet keeps no more.
_FIRST_DAY = datetime(1904, 1, 2)  # Spreadsheets disagree about earlier days, or have none.
_NUMBER = (
    r"(?P<open>\()?(?P<sign>[-+−])?(?P<before>[$€£¥]) ?(?P<late>-)?|(?P<open2>\()?(?P<sign2>[-+−])?",
    r"(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:{point}(?P<fraction>\d+))?",
    r" ?(?P<after>[%€])?(?P<close>\))?(?P<trailing>-)?",
)
_CONVENTIONS = {".": r"[,' ]", ",": r"[.' ]"}  # Each decimal sign, with what may group the thousands.
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|\+00:?00)?)?", re.ASCII)
# Each way of writing a day, with the number format that shows it the same way.
_DAYS = {
    "%d.%m.%Y": "dd.mm.yyyy",
    "%d/%m/%Y": "dd/mm/yyyy",
    "%m/%d/%Y": "mm/dd/yyyy",
    "%d-%m-%Y": "dd-mm-yyyy",
    "%m-%d-%Y": "mm-dd-yyyy",
    "%Y/%m/%d": "yyyy/mm/dd",
    "%d %b %Y": "d mmm yyyy",
    "%d-%b-%Y": "d-mmm-yyyy",
    "%d %B %Y": "d mmmm yyyy",
    "%b %d, %Y": "mmm d, yyyy",
    "%B %d, %Y": "mmmm d, yyyy",
}
_A_DAY = re.compile(r"(?=.*\d{4})(?:\d{1,4}([-./ ])\w{1,9}\1\d{1,4}|[A-Za-z]{3,9} \d\d?, \d{4})")


class Read(NamedTuple):
    values: list[float]
    number_format: str | None  # None where the texts are plain numbers
    is_plain: bool = False  # A spreadsheet's arithmetic takes each text for this very number.


def looks_like_a_date(text: str) -> bool:
    return bool(_ISO.fullmatch(text) or _A_DAY.fullmatch(text))


def read_numbers(texts: Sequence[str]) -> Read | None:
    """Returns None for a column such as 1,234 and 2,500, which London and Bonn read differently."""
    return _the_one([partial(_numbers, point=point) for point in _CONVENTIONS], texts)


def read_dates(texts: Sequence[str], date1904: bool) -> Read | None:
    """Returns None for a column such as 03/04/2026 and 05/04/2026, whose days could be its months."""
    epoch = datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)
    if all(map(_ISO.fullmatch, texts)):
        return _the_one([partial(_moments, epoch=epoch)], texts)
    return _the_one([partial(_days, spelling=each, epoch=epoch) for each in _DAYS], texts)


def _the_one(ways: Sequence[Callable[[Sequence[str]], Read]], texts: Sequence[str]) -> Read | None:
    found = []
    for way in ways:
        try:
            found.append(way(texts))
        except ValueError:
            continue
    return found[0] if found and all(each.values == found[0].values for each in found) else None


def _numbers(texts: Sequence[str], point: str) -> Read:
    start, digits, end = _NUMBER
    digits = digits.format(group=_CONVENTIONS[point], point=re.escape(point))
    pattern = re.compile(f"(?:{start}){digits}{end}", re.ASCII)
    values, units, decimals = [], set(), 0
    for text in texts:
        found = pattern.fullmatch(text.replace("\xa0", " "))
        if not found or bool(found["open"] or found["open2"]) != bool(found["close"]):
            raise ValueError(text)
        whole, fraction = re.sub(r"\D", "", found["whole"]), found["fraction"] or ""
        minus = [
            each for each in found.group("close", "sign", "sign2", "late", "trailing") if each and each != "+"
        ]
        if len(f"{whole}{fraction.rstrip('0')}".lstrip("0")) > _MOST_DIGITS or len(minus) > 1:
            raise ValueError(text)
        values.append(float(f"{'-' * len(minus)}{whole}.{fraction}0e{-2 * (found['after'] == '%')}") + 0.0)
        units.add((found["before"] or "", found["after"] or ""))
        decimals = max(decimals, len(fraction))
    if len(units) > 1:
        raise ValueError("the units differ")
    (before, after), figures = units.pop(), "0." + "0" * decimals if decimals else "0"
    if after == "%":
        return Read(values, figures + "%")
    if before or after:
        return Read(values, f'"{before}"#,##{figures}' if before else f'#,##{figures} "{after}"')
    return Read(values, None, all(re.fullmatch(r"-?\d+(?:\.\d+)?", each) for each in texts) and point == ".")


def _moments(texts: Sequence[str], epoch: datetime) -> Read:
    moments = list(map(datetime.fromisoformat, texts))
    if len(zones := {each.tzinfo for each in moments}) > 1:
        raise ValueError("the time zones differ")
    code = "yyyy-mm-dd"
    if any(each.hour or each.minute or each.second for each in moments):
        code += " hh:mm" + ":ss" * any(each.second for each in moments) + ' "UTC"' * (UTC in zones)
    return Read(_serials(moments, epoch), code)


def _days(texts: Sequence[str], spelling: str, epoch: datetime) -> Read:
    return Read(_serials([datetime.strptime(each, spelling) for each in texts], epoch), _DAYS[spelling])


def _serials(moments: Sequence[datetime], epoch: datetime) -> list[float]:
    plain = [each.replace(tzinfo=None) for each in moments]
    if min(plain) < _FIRST_DAY:
        raise ValueError("a day is too early")
    return [(each - epoch) / timedelta(days=1) for each in plain]
