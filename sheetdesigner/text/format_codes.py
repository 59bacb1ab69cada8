"""Checks a number format that a user typed, since Excel asks to repair a file that holds a bad one."""

from __future__ import annotations

import re

from ..core.errors import UsageError

_LONGEST, _MOST_SECTIONS = 255, 4
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_BRACKETED = re.compile(
    r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?(?:[1-9]|[1-4]\d|5[0-6])|dbnum[1-4]"
    r"|(?:[<>]=?|<>|=) ?-?\d*\.?\d+|\$[^\]]*)\]",
    re.IGNORECASE,
)
_WORDS = re.compile(r"general|(?<=[0#?.])e[+-]", re.IGNORECASE)
_DATE_PART = re.compile(r"\[(?:h+|m+|s+)\](?:\.0{1,3})?|s+\.0{1,3}|am/pm|a/p|[ymdhs]", re.IGNORECASE)


def require_valid_format(code: object) -> None:
    if fault := _fault(code):
        raise UsageError(
            f"{code!r} is not an Excel number format, as {fault}; write one like '0.0%' or '#,##0'"
        )


def _fault(code: object) -> str | None:
    if not isinstance(code, str) or not code.strip() or not code.isprintable():
        return "it is not a line of text"
    if len(code) > _LONGEST:
        return f"it is longer than {_LONGEST} characters"
    sections = _BRACKETED.sub("", _LITERAL.sub("", code)).split(";")
    if len(sections) > _MOST_SECTIONS:
        return f"it has more than {_MOST_SECTIONS} sections"
    if any("@" in section for section in sections[:-1]):
        return "only its last section may hold @"
    return next(filter(None, map(_fault_in_section, sections)), None)


def _fault_in_section(section: str) -> str | None:
    rest, date_parts = _DATE_PART.subn("", _WORDS.sub("", section))
    if stray := re.search(r'["\[\]\\_*]', rest):
        return f"its {stray[0]} is not closed, or holds nothing that Excel knows"
    if stray := re.search(r"[A-Za-z{}]", rest):
        return f"the character {stray[0]} needs quotes around it"
    has_digits = re.search("[0#?]", rest)
    if date_parts and (has_digits or "%" in rest):
        return "it mixes digits with the letters of a date; put a unit in quotes"
    return "it mixes digits with @" if has_digits and "@" in rest else None
