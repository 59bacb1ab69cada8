"""Python values as cells can hold them, and the formats that dates and times need."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ..core.errors import InputError

Value: TypeAlias = str | bool | float | None
LONGEST_TEXT = 32_767  # in UTF-16 units
_EXACT = 10**15  # Excel keeps 15 digits
_DAY, _SECONDS = timedelta(days=1), 86_400
_EPOCH = datetime(1899, 12, 30)
_FIRST_DAY = date(1900, 3, 1)  # spreadsheets disagree about earlier days, or have none


class Kind(NamedTuple):
    """What a number stands for."""

    name: Literal["number", "date", "time", "duration", "truth"]
    zone: str | None = None


Cell: TypeAlias = tuple[Value, Kind | None]
NUMBER = Kind("number")


class Column(NamedTuple):
    cells: list[Cell]
    formats: dict[Kind | None, str]


def column_of(values: Iterable[object], name: str, number_format: str | None) -> Column:
    try:
        cells = [_cell(value) for value in values]
    except InputError as error:
        raise InputError(f"{name!r} holds {error}") from None
    formats: dict[Kind | None, str] = {}
    for kind in filter(None, dict.fromkeys(kind for _, kind in cells)):
        numbers = np.array([value for value, own in cells if own and own.name == kind.name], float)
        formats[kind] = number_format or _format(kind, numbers)
    return Column(cells, formats)


def label_of(value: Any) -> str:
    """A heading is always text."""
    if _is_missing(value):
        return ""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    try:
        return _checked(str(value))
    except InputError as error:
        raise InputError(f"a heading or note is {error}") from None


def _is_missing(value: object) -> bool:
    return (
        value.is_nan()
        if isinstance(value, Decimal)
        else bool(pd.api.types.is_scalar(value) and pd.isna(value))
    )


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return _checked(value) or None, None
    if isinstance(value, bool | np.bool_):
        return bool(value), Kind("truth")
    if _is_missing(value):
        return None, None
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Timestamp(value) if isinstance(value, np.datetime64) else pd.Timedelta(value)
    if isinstance(value, float | np.floating):
        if isfinite(value):
            return float(str(value) if isinstance(value, np.floating) else value), NUMBER
    elif isinstance(value, int | np.integer | Decimal | Fraction):
        if -_EXACT < value < _EXACT:
            return float(value), NUMBER
    elif isinstance(value, date):
        return _moment(value if isinstance(value, datetime) else datetime.combine(value, time()), value)
    elif isinstance(value, time):
        since_midnight = datetime.combine(_EPOCH, value, None) - _EPOCH
        return since_midnight / _DAY, Kind("time", value.tzname())
    elif isinstance(value, timedelta):
        if value >= timedelta():
            return value / _DAY, Kind("duration")
        return f"-{timedelta(seconds=-value.total_seconds())}", None  # Excel shows a negative time as ####
    return _checked(str(value)), None


def _moment(moment: datetime, given: date) -> Cell:
    """Returns the time on the clock of its own zone, which the format then names."""
    if (moment.year, moment.month) < (_FIRST_DAY.year, _FIRST_DAY.month) or moment.year > date.max.year:
        return str(given), None
    seconds = moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6
    return moment.toordinal() - _EPOCH.toordinal() + seconds / _SECONDS, Kind("date", moment.tzname())


def _checked(text: str) -> str:
    try:
        length = len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
    except UnicodeEncodeError:
        raise InputError(f"a text with a lone surrogate, {text[:30]!a}; decode it properly") from None
    if length > LONGEST_TEXT:
        raise InputError(f"a text of {length:,} characters, and a cell holds {LONGEST_TEXT:,}; shorten it")
    return text


def _format(kind: Kind, numbers: Any) -> str:
    if kind == NUMBER:
        return "General"  # the engine formats it as in any workbook
    if kind.name == "truth":
        return '"TRUE";"TRUE";"FALSE"'  # or LibreOffice shows 1 and 0
    milliseconds = np.round(numbers % 1 * _SECONDS * 1000)
    seconds = ":ss.000" if (milliseconds % 1000).any() else ":ss" if (milliseconds % 60_000).any() else ""
    if kind.name == "duration":
        return f"[h]:mm{seconds or ':ss'}" if milliseconds.any() else '#,##0 "d"'
    day = "yyyy-mm-dd" if kind.name == "date" else ""
    clock = f"hh:mm{seconds}" if kind.name == "time" or milliseconds.any() else ""
    zone = '"{}"'.format(kind.zone.replace('"', "")) if kind.zone else ""
    return " ".join(filter(None, [day, clock, zone]))
