"""What the numbers of each column mean, and which columns are in one unit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....core.arrays import Ints, Mask, linked
from ....text.numbers import is_general
from ...content import SAMPLE_ROWS, SAMPLE_VALUES, is_period
from ...model import EVIDENT, LIKELY, OWN_MEANINGS, Column
from .. import words
from .inside import Inside
from .meanings import meaning_of, names_a_rate

_CODE_AS_TEXT = re.compile(r"[A-Z]+[-/]?\d{2,}\w*|\d{3,}[-/]?[A-Z]{2,}\w*|\d{3,}(?:(?:[|;]|\.\.) ?\d{3,})+")
_OUTLINE_STEPS = 0.1, 0.01
_LARGEST_MARK = 200
_MOST_LIKE_MARKS = 0.2  # the share of the other figures that may be small whole numbers too


def read_columns(inside: Inside, by_rows: bool, rate_rows: Sequence[int]) -> tuple[Column, ...]:
    """`by_rows` says that the rows are the measures. `rate_rows` hold percentages in every column."""
    columns = [_column(inside, offset, by_rows, rate_rows) for offset in range(inside.area.columns)]
    columns = _with_shares(inside, columns)
    like = _like_columns(inside, columns).tolist()
    return tuple(replace(column, like=first) for column, first in zip(columns, like, strict=True))


def _column(inside: Inside, offset: int, by_rows: bool, rate_rows: Sequence[int]) -> Column:
    *groups_above, heading = inside.headings[offset]
    which = inside.by_column.get(offset, inside.numbers[:0])
    if not len(which):
        return Column(heading, "text" if inside.word_counts[offset] else "empty")
    if len(which) * 2 < inside.word_counts[offset] and not (by_rows and offset >= inside.label_columns):
        return Column(heading, "text", LIKELY)
    if rate_rows:
        others = which[~np.isin(inside.content.sheet.cells.row[which], rate_rows)]
        which = others if len(others) else which
    if inside.is_a_matrix and offset >= inside.label_columns:
        return Column(heading, "number", LIKELY)
    if (
        _holds_codes(inside, offset)
        or _numbers_an_outline(inside, offset)
        or (by_rows and _holds_marks(inside, offset))
    ):
        return Column(heading, "code", LIKELY)
    series = inside.series(which, heading, " ".join([*groups_above, inside.caption]).strip())
    says_enough = any(each.occur_in(heading) for each in (words.AMOUNT, words.RATE, words.CODE))
    if groups_above and not (says_enough or heading.startswith("%")):
        series.label = f"{groups_above[-1]} {heading}" if heading.lower() != "count" else heading
    if not re.search(r"[^\W\d]|%", heading):
        series.label = _axis_name(inside, offset) or series.label
    series.is_a_column = True
    series.leads_table = offset == 0 and bool(inside.header) and inside.area.columns > 1
    series.stands_alone = not (by_rows or inside.special_rows or _has_large_neighbours(inside, offset))
    meaning, confidence = meaning_of(series)
    if by_rows and offset >= inside.label_columns and not _describes_the_rows(inside, offset):
        stands_apart = meaning in OWN_MEANINGS and confidence >= LIKELY and len(inside.by_column) > 1
        if not stands_apart or (meaning == "percent" and not names_a_rate(heading) and rate_rows):
            return Column(heading, "mixed", EVIDENT)
    return Column(heading, meaning, confidence)


def _describes_the_rows(inside: Inside, offset: int) -> bool:
    """It is headed, and stands among columns of text before the periods, as a supplier's number does."""
    heading = inside.headings[offset][-1]
    is_text_next = offset + 1 < inside.area.columns and inside.word_counts[offset + 1] * 2 > len(inside.rows)
    is_before_figures = any(later > offset + 1 for later in inside.by_column)
    return is_text_next and is_before_figures and heading[:1].isalpha() and not words.PERIOD.occur_in(heading)


def _axis_name(inside: Inside, offset: int) -> str:
    """In a sensitivity table, one word on the left names a whole column, such as "WACC"."""
    if not offset or inside.word_counts[offset - 1] != 1 or offset - 1 in inside.by_column:
        return ""
    column = inside.area.left + offset - 1
    return next((value.text for row in inside.rows for value in row.words if value.column == column), "")


def _has_large_neighbours(inside: Inside, offset: int) -> bool:
    columns = inside.area.left + offset - 1, inside.area.left + offset + 1
    beside = (value for row in inside.rows[:SAMPLE_ROWS] for value in row.figures if value.column in columns)
    return any(abs(value.number or 0) >= 1000 and not is_period(value) for value in beside)


def _holds_codes(inside: Inside, offset: int) -> bool:
    """Its whole numbers stand among texts like "TYE45" or "4010|4012", which no amount does."""
    if not inside.word_counts[offset]:
        return False
    values = [
        value for row in inside.rows for value in row.values if value.column == inside.area.left + offset
    ]
    codes = sum(bool(_CODE_AS_TEXT.fullmatch(value.text)) for value in values)
    are_whole = all(value.number % 1 == 0 for value in values if value.number is not None)
    return are_whole and codes * 10 >= len(values) and codes > 1


def _numbers_an_outline(inside: Inside, offset: int) -> bool:
    """It leads lines of text with 1.1, 1.2, 2.1 and so on, where 1.20 would be another number."""
    if offset or inside.area.columns == 1 or 1 in inside.by_column:
        return False
    values = [row.first for row in inside.rows if row.first.column == inside.area.left]
    numbers = [value.number for value in values if value.number is not None and not value.calculated]
    steps = [round(later - earlier, 6) for earlier, later in pairwise(numbers)]
    return len(steps) > 1 and sum(step in _OUTLINE_STEPS for step in steps) * 2 > len(steps)


def _holds_marks(inside: Inside, offset: int) -> bool:
    """Beside a statement's figures, a few small whole numbers are ranks or refer to its notes."""
    cells, which, heading = inside.content.sheet.cells, inside.by_column[offset], inside.headings[offset][-1]
    if offset < inside.label_columns or (heading and not words.NOTE.make_up(heading)):
        return False

    def are_marks(which: Ints) -> Mask:
        numbers = cells.numbers(which)
        codes = (inside.content.styles[style].number_format for style in cells.style[which].tolist())
        is_plain = np.fromiter(map(is_general, codes), bool) & ~cells.has_formula[which]
        return is_plain & (numbers % 1 == 0) & (numbers > 0) & (numbers <= _LARGEST_MARK)  # type: ignore[no-any-return]

    others = np.setdiff1d(inside.numbers, which, assume_unique=True)
    return bool(are_marks(which).all() and len(others) and are_marks(others).mean() < _MOST_LIKE_MARKS)


def _with_shares(inside: Inside, columns: list[Column]) -> list[Column]:
    """Columns of fractions are percentages if they add up to 1 in every row, as an allocation does."""
    plain = [offset for offset, column in enumerate(columns) if column.meaning == "number"][:SAMPLE_VALUES]
    rows = [{value.column - inside.area.left: value.number for value in row.figures} for row in inside.rows]
    for start in range(len(plain) - 1) if 1 < len(rows) <= SAMPLE_ROWS else ():
        shares = np.array([[row.get(offset) or 0 for offset in plain[start:]] for row in rows])
        is_whole = (np.abs(shares.cumsum(axis=1) - 1) < 1e-6).all(axis=0)
        found = shares[:, : is_whole.argmax() + 1]
        if is_whole.any() and found.min() >= 0 and (found % 1).any():
            run = plain[start : start + found.shape[1]]
            return [replace(each, meaning="percent") if n in run else each for n, each in enumerate(columns)]
    return columns


def _like_columns(inside: Inside, columns: Sequence[Column]) -> Ints:
    """For each column, the first in the same unit: one is added to the other, or both are periods."""
    cells, left = inside.content.sheet.cells, inside.area.left
    plain = [offset for offset in inside.by_column if columns[offset].meaning in ("amount", "number")]
    periods = [offset for offset in plain if words.PERIOD.make_up(columns[offset].heading)]
    pairs = list(pairwise(plain if inside.is_a_matrix else periods))
    for offset in plain:
        if cells.has_formula[cell := inside.by_column[offset][0]]:
            row = int(cells.row[cell])
            areas = [
                each for each in inside.quantities.added(row, left + offset) if each.top == each.bottom == row
            ]
            pairs += [
                (offset, other) for other in plain if any(a.left <= left + other <= a.right for a in areas)
            ]
    return linked(len(columns), *np.array(pairs, np.int64).reshape(-1, 2).T)
