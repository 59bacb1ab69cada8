"""Tells a row of headings from a first record."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ....core.arrays import median
from ....text.numbers import is_date
from ....xlsx.address import Area
from ...content import (
    PROSE,
    Row,
    Sort,
    Value,
    figure_columns,
    is_period,
    pattern_of,
)
from ...model import EVIDENT, LIKELY, PLAUSIBLE
from .. import words

_TYPED_DATE = re.compile(r"\d\d?[-./]\d\d?[-./](?:19|20)\d\d|(?:19|20)\d\d[-./]\d\d?[-./]\d\d?")
_MOSTLY_REPEATED = 0.6  # the share of distinct values, up to which a column holds categories
_COMPARED_ROWS = 5  # under a row, whose look it must differ from
LONGEST_HEADING = 2 * PROSE  # characters, for the typical heading of a row


def header_confidence(first: Row, body: Sequence[Row], area: Area) -> float:
    """How sure it is that the first row heads the others; 0 if it does not."""
    if first.is_labelled_value and len(first.words) <= 2 and not first.has_periods:
        return 0
    is_an_input = [value.style.is_coloured for value in first.values] == [False, True]
    if not body:
        has_labels = any(text.endswith((":", "：")) or ": " in text for text in first.texts)
        return (
            PLAUSIBLE if first.could_head and len(first.words) > 1 and not (has_labels or is_an_input) else 0
        )
    if is_set_apart(first, body):
        return EVIDENT
    if not (first.could_head or names_a_period(first, body) or _has_a_stray_figure(first, body)):
        return 0
    if first.has_periods:
        return 0 if has_records_like(first, body) else EVIDENT
    if first.figures and not any(row.figures for row in body):  # a date or a year over text
        return LIKELY if words.HEADING.end(first.first.text) else 0
    if _recurs(first, body) or _is_a_result_among_errors(first, body):
        return 0
    if len(first.figures) > 1 and all(value.text for value in first.figures) and names_a_period(first, body):
        return EVIDENT
    if _stands_over_figures(first, body):
        return 0 if first.first.column == area.left and _is_a_fact(first, body) else EVIDENT
    confidence = _confidence_over_text(first, body, area)
    return 0 if is_an_input and confidence < LIKELY else confidence


def is_set_apart(first: Row, body: Sequence[Row]) -> bool:
    """The author made it bold or painted it, and it is no row of totals."""
    plain = sum(not row.emphasised for row in body[:_COMPARED_ROWS]) * 2 >= len(body[:_COMPARED_ROWS])
    words_per_figure = 2 if any(value.calculated for value in first.figures) else 1
    is_wordy = len(first.words) > len(first.figures) * words_per_figure
    return first.emphasised and plain and (first.could_head or is_wordy or _is_a_scale(first))


def _is_a_scale(row: Row) -> bool:
    """Typed figures that only rise or only fall, such as sizes or coins, head the columns after its words."""
    numbers = [value.number for value in row.figures if value.number is not None and not value.calculated]
    is_ordered = numbers in (sorted(set(numbers)), sorted(set(numbers), reverse=True))
    return len(numbers) == len(row.figures) > 2 and is_ordered and len(row.words) > 1


def names_a_period(first: Row, body: Sequence[Row]) -> bool:
    """Among words, a year or a date heads a column of other figures, as in `Item | 2025 | Change`."""

    columns = {value.column for value in first.figures}
    below = [value for row in body[:8] for value in row.values if value.column in columns]
    are_periods = all(map(_is_any_period, first.figures))
    return are_periods and len(below) > 1 and sum(map(_is_any_period, below)) * 4 < len(below)


def _is_any_period(value: Value) -> bool:
    return is_period(value) or bool(_TYPED_DATE.fullmatch(value.text))


def _has_a_stray_figure(first: Row, body: Sequence[Row]) -> bool:
    """People put a sum or a setting at the end of the header, where no column of figures follows."""
    figures = figure_columns(body)
    return (
        len(first.words) > len(first.figures) * 2
        and all(value.calculated or not figures.get(value.column) for value in first.figures)
        and sum(figures.get(value.column, False) for value in first.words) > 1
    )


def has_records_like(first: Row, body: Sequence[Row]) -> bool:
    """Periods head nothing if most rows have them, as in a list with a start year and an end year."""
    return len(body) > 1 and sum(row.has_periods for row in body) * 3 > len(body) * 2


def _recurs(first: Row, body: Sequence[Row]) -> bool:
    """Its words come again in their own columns, as a record's do, and not as a whole repeated header."""
    records = [row for row in body if row.figures] or body
    below = {(value.column, value.text) for row in records if row.texts != first.texts for value in row.words}
    again = [value.text for value in first.words if (value.column, value.text) in below]
    return len(again) * 3 > len(first.words) or any(len(text) == 1 and not text.isalnum() for text in again)


def _is_a_result_among_errors(first: Row, body: Sequence[Row]) -> bool:
    """A calculated word over nothing but errors and other words is a lookup that happened to succeed."""
    columns = {value.column for value in first.words if value.calculated}
    below = [value for row in body for value in row.figures if value.column in columns]
    return bool(below) and all(value.is_error for value in below)


def _stands_over_figures(first: Row, body: Sequence[Row]) -> bool:
    """Words stand over most of its columns of figures, and are not one mark for a withheld value."""
    data = [row for row in body if row.figures and not row.has_periods] or body
    figures = figure_columns(data)
    over = [
        value for value in first.values if figures.get(value.column) and value.sort is not Sort.PLACEHOLDER
    ]
    headings = [value for value in over if is_a_heading(value) or value.number is not None]
    are_withheld = (
        len(headings) > 2
        and len({value.text for value in headings}) == 1
        and len(first.words) <= len(headings) + 1
        and len(headings[0].text) <= 3
    )
    return bool(headings) and len(headings) * 2 >= len(over) and not are_withheld


def is_a_heading(value: Value) -> bool:
    """It is a word, or a period that was typed as text."""
    return value.sort is Sort.WORD or words.PERIOD.make_up(value.text)


def _is_a_fact(first: Row, body: Sequence[Row]) -> bool:
    """`Owner | Stores team` heads nothing, while `Source | Visits` stands over figures of one kind."""
    if len(set(first.texts)) != 2 or len(first.values) != 2:
        return False
    if any(
        first.first.column < value.column < first.values[1].column for row in body for value in row.values
    ):
        return False
    if (
        body[0].first.sort is not Sort.WORD
        or words.HEADING.end(first.texts[1])
        or words.AMOUNT.make_up(first.texts[1])
    ):
        return False
    values = [row.values[-1] for row in body]
    figures = [value for value in values if value.sort is Sort.FIGURE]
    sizes = [abs(value.number) for value in figures if value.number]
    one_format = (
        len({value.style.number_format for value in figures[:-1] or figures}) == 1
    )  # a total may differ
    alike = (
        one_format and len(figures) == len(values) and max(sizes, default=0) <= 1000 * min(sizes, default=0)
    )
    if len(values) == 1 or len({is_date(value.style.number_format) for value in figures}) > 1:
        return True
    if words.FACT.make_up(first.first.text):
        return not alike or len(figures) < 3
    return not alike and len(figures) * 4 < len(values) * 3


def _confidence_over_text(first: Row, body: Sequence[Row], area: Area) -> float:
    texts = [value.text for value in first.words]
    if len(texts) < 2 or first.figures or median([len(text) for text in texts]) > LONGEST_HEADING:
        return 0
    columns = [
        [each for row in body for each in row.words if each.column == value.column] for value in first.words
    ]
    named = sum(words.HEADING.end(text) for text in texts) / len(texts)
    distinct = sum(differs_from(text, column) for text, column in zip(texts, columns, strict=True)) / len(
        texts
    )
    if named > 0.5 or (named and named + distinct > 0.5 and not words.FACT.make_up(texts[0])):
        return LIKELY
    if len(texts) == 2 and not named and all(map(is_like_its_column, first.words, columns)):
        return 0
    if not named and _is_as_long_as_its_column(first.words[0], columns[0]):
        return 0
    if distinct >= 0.5 and not words.FACT.make_up(texts[0]):
        return PLAUSIBLE
    is_full = len(texts) >= max(len(row.values) for row in body) and len(set(texts)) == len(texts)
    is_a_list = len(body) > 1 and (len(texts) > 2 or len(body) > 7 or area[:2] == (1, 1))
    return PLAUSIBLE if is_full and is_a_list and not any(row.is_labelled_value for row in body[:3]) else 0


def is_like_its_column(first: Value, column: Sequence[Value]) -> bool:
    """It is written as many of the values below it are, such as "SX-OAX" over "EI-DVN", and they vary."""
    texts = [value.text for value in column]
    if len(set(texts)) <= _MOSTLY_REPEATED * len(texts) or not first.text.isascii():
        return False
    return [pattern_of(text) for text in texts].count(pattern_of(first.text)) * 3 >= len(texts)


def _is_as_long_as_its_column(first: Value, column: Sequence[Value]) -> bool:
    """It has the length and the pattern of every value below it, as a code among codes does."""
    shapes = {(len(value.text), pattern_of(value.text)) for value in (first, *column)}
    return len(column) > 1 and len(shapes) == 1 and len(first.text) > 4 and first.text.isascii()


def differs_from(heading: str, column: Sequence[Value]) -> bool:
    """The values below it repeat, have digits, or are much longer, and it is not so."""
    texts = [value.text for value in column]
    if len(texts) < 2:
        return all(len(text) > max(3 * len(heading), PROSE) for text in texts)
    with_digits = sum(bool(re.search(r"[\d@]", text)) for text in texts) > 0.8 * len(texts)
    repeats = len(set(texts)) <= _MOSTLY_REPEATED * len(texts)
    longer = min(map(len, texts)) > 1.5 * len(heading)
    return repeats or longer or (with_digits and not re.search(r"[\d@]", heading))
