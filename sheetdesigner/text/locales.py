"""The parts of a number format that name a language, a calendar or a numeral system.

`[$-407]` asks for German names of months and days. The tag can be longer: in `[$-D07041E]`, 0D is Thai
digits, 07 is the Buddhist calendar and 041E is the Thai language. Newer files write `[$-th-TH,D07]`.
`xlfmt` knows none of this, so such parts are replaced by quoted text before it sees the format.
"""

from __future__ import annotations

import re
from datetime import date, timedelta
from functools import cache
from locale import windows_locale
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from babel import Locale

_TAG = re.compile(r"\[\$([^\]-]*)-([^\]]*)\]")
_IDEOGRAPHIC_TAG = re.compile(r"\[DBNum([1-4])\]", re.IGNORECASE)
_CALENDAR_PREFIX = re.compile(r"(?<=^)B[12]|(?<=\])B[12]")
_DATE_PART = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|AM/PM|A/P|上午/下午|([ymdegba])\1*', re.IGNORECASE
)

_MISSING_DAY = 60  # Excel counts a 29 February 1900, which never was.
_JAPANESE, _TAIWANESE, _KOREAN, _HIJRI, _BUDDHIST, _UMM_AL_QURA = 3, 4, 5, 6, 7, 0x17
_YEAR_OFFSETS = {_TAIWANESE: -1911, _KOREAN: 2333, _BUDDHIST: 543}
_ERA_CALENDARS = {"ja_JP": _JAPANESE, "zh_TW": _TAIWANESE}  # What `e` and `g` count in, by language.
_JAPANESE_ERAS = (
    (date(2019, 5, 1), "R", "令和"),
    (date(1989, 1, 8), "H", "平成"),
    (date(1926, 12, 25), "S", "昭和"),
    (date(1912, 7, 30), "T", "大正"),
    (date(1868, 1, 1), "M", "明治"),
)
_HIJRI_MONTHS = (
    "محرم,صفر,ربيع الأول,ربيع الثاني,جمادى الأولى,جمادى الثانية,رجب,شعبان,رمضان,شوال,ذو القعدة,ذو الحجة"
).split(",")
_HIJRI_EPOCH = date(622, 7, 18)

# The code point of each system's zero, for the systems numbered from 2: Arabic, Persian, Devanagari, ...
_ZEROS = (0x660, 0x6F0, *range(0x966, 0xD67, 0x80), 0xE50, 0xED0, 0xF20, 0x1040)
_IDEOGRAPHS = {  # For each DBNum: the digits, and the signs for 10, 100 and 1,000.
    1: ("〇一二三四五六七八九", "十百千"),
    2: ("零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    3: ("０１２３４５６７８９", ""),
    4: ("영일이삼사오육칠팔구", "십백천"),
}
_MYRIADS = ("", "万", "亿", "兆")


class Localised(NamedTuple):
    """A number format without its tags, and what they said."""

    code: str
    language: str = ""  # such as "de_DE"
    calendar: int = 0
    numerals: int = 0
    ideographs: int = 0  # the number after DBNum

    @property
    def is_irregular(self) -> bool:
        """Says whether values with as many Gregorian digits as each other may still differ in width."""
        return bool(self.ideographs or self.calendar > 2 or self.language in _ERA_CALENDARS)


@cache
def read_tags(number_format: str) -> Localised:
    tag, ideographs = _TAG.search(number_format), _IDEOGRAPHIC_TAG.search(number_format)
    code = _TAG.sub(
        lambda found: f'"{found[1]}"' if found[1] else "", _IDEOGRAPHIC_TAG.sub("", number_format)
    )
    language, systems = _read_tag(tag[2]) if tag else ("", 0)
    calendar = _HIJRI if "B2" in _CALENDAR_PREFIX.findall(code) else systems & 0x7F
    numbered = int(ideographs[1]) if ideographs else 0
    return Localised(_CALENDAR_PREFIX.sub("", code), language, calendar, systems >> 8, numbered)


def _read_tag(tag: str) -> tuple[str, int]:
    """Returns the language, and the numeral system and calendar as two bytes."""
    if re.fullmatch("[0-9A-Fa-f]+", tag):
        return windows_locale.get(int(tag, 16) & 0xFFFF, ""), int(tag, 16) >> 16
    name, _, systems = tag.partition(",")
    return "_".join(name.split("-")[:2]), int(systems, 16) if re.fullmatch("[0-9A-Fa-f]+", systems) else 0


def date_code(tags: Localised, serial: float, date1904: bool) -> str:
    """Returns the format with this date's names, era and calendar written into it as text."""
    day = (date(1904, 1, 1) if date1904 else date(1899, 12, 30)) + timedelta(int(serial))
    if not date1904 and serial < _MISSING_DAY:
        day += timedelta(1)

    def replacement(part: re.Match[str]) -> str:
        if part[0] == "上午/下午":
            return "AM/PM"  # These are about as wide.
        text = part[1] and _date_part(tags, day, part[1].lower(), len(part[0]))
        return part[0] if text is None else f'"{text}"'

    return _DATE_PART.sub(replacement, tags.code)


def _date_part(tags: Localised, day: date, letter: str, count: int) -> str | None:
    """Returns what a run of one letter stands for, or None if the usual formatter knows."""
    if letter in "eg":
        return _era_part(_ERA_CALENDARS.get(tags.language, tags.calendar), day, letter, count)
    if letter == "b" or (letter == "y" and tags.calendar == _BUDDHIST):
        year = str(day.year + _YEAR_OFFSETS[_BUDDHIST])
        return year if count > 2 else year[-2:]
    if letter == "y" and tags.calendar in (_JAPANESE, *_YEAR_OFFSETS):
        return _era_part(tags.calendar, day, "e", 1)
    if letter in "da" and count >= 3:
        names = _names(tags.language or ("ja_JP" if letter == "a" else ""))
        return str(names.days["format"][_name_width(count)][day.weekday()]) if names else None
    if tags.calendar in (_HIJRI, _UMM_AL_QURA) and letter in "ymd":
        return _hijri_part(day, letter, count)
    if letter == "m" and count in (3, 4) and (names := _names(tags.language)):
        return str(names.months["format"][_name_width(count)][day.month])
    return None


def _name_width(count: int) -> Literal["abbreviated", "wide"]:
    return "abbreviated" if count == 3 else "wide"


@cache
def _names(language: str) -> Locale | None:
    """Returns a language's names for months and days, or None for English and for an unknown language."""
    if language[:2] in ("", "en"):
        return None
    from babel import Locale, UnknownLocaleError  # Few workbooks name another language.

    try:
        return Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return None


def _era_part(calendar: int, day: date, letter: str, count: int) -> str:
    if calendar != _JAPANESE:
        era = "中華民國"[-4 if count > 2 else -2 :] if calendar == _TAIWANESE else ""
        return era if letter == "g" else str(day.year + _YEAR_OFFSETS.get(calendar, 0))
    start, initial, name = next(era for era in _JAPANESE_ERAS if era[0] <= day)
    if letter == "e":
        return str(day.year - start.year + 1).zfill(min(count, 2))
    return (initial, name[0], name)[min(count, 3) - 1]


def _hijri_part(day: date, letter: str, count: int) -> str:
    """Uses the tabular calendar, in which 30 years have 10,631 days and months have 29.5 on average."""
    days = (day - _HIJRI_EPOCH).days
    year = (30 * days + 10_646) // 10_631
    in_year = days - (354 * (year - 1) + (3 + 11 * year) // 30)
    month = min(int(in_year / 29.5), 11)
    if letter == "y":
        return str(year)[0 if count > 2 else -2 :]
    if letter == "m":
        return _HIJRI_MONTHS[month] if count > 2 else str(month + 1).zfill(count)
    return str(in_year - (59 * month + 1) // 2 + 1).zfill(count)


def in_numerals(tags: Localised, text: str) -> str:
    """Returns the displayed text with its digits in the format's numeral system."""
    if tags.ideographs:
        digits, powers = _IDEOGRAPHS[tags.ideographs]
        # General spells a whole number out. A date spells its month and day out, but not its year.
        spelled = (
            r"(?<![\d.])\d{1,16}(?!\d)" if "general" in tags.code.lower() else r"(?<![\d.,])\d\d(?![\d,])"
        )
        text = re.sub(spelled, lambda number: _spelled_out(number[0], powers), text) if powers else text
    elif 0 <= tags.numerals - 2 < len(_ZEROS):
        digits = "".join(chr(_ZEROS[tags.numerals - 2] + digit) for digit in range(10))
    else:
        return text
    return text.translate(str.maketrans("0123456789", digits))


def _spelled_out(number: str, powers: str) -> str:
    """Puts the signs for tens, hundreds, thousands and myriads between the digits: 2300 gives 2千3百."""
    parts = []
    for place, digit in zip(reversed(range(len(number))), number, strict=True):
        myriad, power = divmod(place, 4)
        if digit != "0":
            parts.append(digit + ("", *powers)[power])
        if power == 0 and int(number[: len(number) - place][-4:]):
            parts.append(_MYRIADS[myriad])
    return "".join(parts).replace("1十", "十", len(number) == 2) or "0"
