"""Finds values that do not count or show as their author thinks: numbers as text, and long durations."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ..core.arrays import Ints, among, distinct
from ..sheet.understand.columns import NUMERAL
from ..text.format_parts import DURATION, parts_of
from ..text.numbers import displayed
from ..xlsx.address import LAST_COLUMN
from ..xlsx.areas import Locator, coalesce
from ..xlsx.cells.values import Kind
from ..xlsx.references.index import Entries
from ..xlsx.references.readers import references_among, skipping_text
from .concerns import Slip
from .subject import Subject

_DOES_NOT_WRAP = re.compile(r"\[[hms]+\]|AM/PM|A/P|d", re.IGNORECASE)
_LONGEST_DURATION = 3650  # days; a larger value is a date with its time
_ADDS_A_RANGE = re.compile(r"SUM|SUBTOTAL|\*", re.IGNORECASE)


def ignored_texts(subject: Subject) -> Iterator[Slip]:
    """Yields the numbers, stored as text, that lie in a range which a formula adds up or averages."""
    cells, formulas = subject.cells, subject.formulas
    areas = np.concatenate(
        [_skipping_text(each, subject) for each in (formulas.index.entries, formulas.written_out)]
    )
    if not len(areas):
        return
    edges = np.bincount(areas[:, 1], minlength=LAST_COLUMN + 2) - np.bincount(
        areas[:, 3] + 1, minlength=LAST_COLUMN + 2
    )
    texts = np.flatnonzero((cells.kind == Kind.TEXT) & (edges.cumsum() > 0)[cells.column])
    values = cells.contents.values
    string = values.text[cells.source[texts]]
    numerals = [n for n in distinct(string).tolist() if _is_a_numeral(values.strings[n])]
    if not len(texts := texts[among(string, numerals)]):
        return
    texts = texts[Locator(coalesce(areas.astype(np.int64))).find(cells.row[texts], cells.column[texts]) >= 0]
    if len(texts) and len(texts := texts[~subject.in_headers(texts)]):
        problem = "is a number stored as text, which the formula that reads it leaves out"
        yield Slip(subject.name, subject.areas(texts), "ignored-text", problem)


def _is_a_numeral(text: str) -> bool:
    """Nothing is lost where a sum skips a zero."""
    return bool(NUMERAL.fullmatch(text) and re.search("[1-9]", text))


def _skipping_text(entries: Entries, subject: Subject) -> Ints:
    """Returns the ranges of a sheet that go to functions which skip text."""
    which = references_among(entries, skipping_text)
    which = which[entries.sheet[which] == subject.number]
    return entries.filled_over[0][which] if len(which) else entries.references.areas[:0]


def wrapped_durations(subject: Subject) -> Iterator[Slip]:
    """Yields the durations of a day or more whose format shows a time of day."""
    cells, styles = subject.cells, subject.book.styles
    clocks = [n for n in distinct(cells.style).tolist() if _is_a_clock(styles[n].number_format)]
    if not clocks:
        return
    which = np.flatnonzero(among(cells.style, clocks) & (cells.kind == Kind.NUMBER))
    days = cells.numbers(which)
    if not len(which := which[(days >= 1) & (days < _LONGEST_DURATION)]):
        return
    # A timetable that runs past midnight has values of less than two days too, but does not add them up.
    references, entry = subject.formulas.index.entries.references, subject.entry[which]
    adds = np.array([bool(_ADDS_A_RANGE.search(each)) for each in references.skeletons], bool)
    is_a_duration = cells.numbers(which) >= 2
    is_a_duration[entry >= 0] |= adds[references.skeleton[entry[entry >= 0]]]
    which = which[is_a_duration]
    if len(which := which[subject.in_sight(which)]):
        value, code = float(cells.numbers(which)[0]), subject.number_format(which[0])
        problem = (
            f"shows {displayed(value, '[h]:mm')} hours as {displayed(value, code)}; use the format [h]:mm"
        )
        yield Slip(subject.name, subject.areas(which), "wrapped-duration", problem)


def _is_a_clock(code: str) -> bool:
    return parts_of(code).unit == DURATION and "h" in code.lower() and not _DOES_NOT_WRAP.search(code)
