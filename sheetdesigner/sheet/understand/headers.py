"""Finds the rows that head a block's columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...core.arrays import median
from ...text.numbers import is_date
from ...xlsx.address import Area
from . import words
from .content import (
    PROSE,
    Content,
    Row,
    Sort,
    Value,
    figure_columns,
    is_one_column_of_figures,
    is_period,
    is_running_text,
)
from .marks import is_exported

MOST_LEVELS = 5
EVIDENT, LIKELY, PLAUSIBLE = 0.95, 0.8, 0.6  # confidences
_TYPED_DATE = re.compile(r"\d\d?[-./]\d\d?[-./](?:19|20)\d\d|(?:19|20)\d\d[-./]\d\d?[-./]\d\d?")
_SHORTEST_LIST = 4  # items; fewer lines under a word may be a title's
_MOSTLY_REPEATED = 0.6  # the share of distinct values, up to which a column holds categories
_LONGEST_HEADING = 2 * PROSE  # characters, for the typical heading of a row


class Header(NamedTuple):
    rows: Sequence[Row] = ()
    confidence: float = 0


NO_HEADER = Header()


def find_header(content: Content, area: Area) -> Header:
    if area not in content.headers:
        content.headers[area] = _find_header(content, area)
    return content.headers[area]


def _find_header(content: Content, area: Area) -> Header:
    rows = content.head(area)
    if is_running_text(rows):
        return NO_HEADER
    if area.columns == 1 or is_one_column_of_figures(rows):
        return _of_one_column(rows, area)
    start = next((number for number, row in enumerate(rows[:MOST_LEVELS]) if not row.lone), None)
    if start is None or (len(rows) == 1 and area.rows == 1):
        return NO_HEADER
    first, below = rows[start], rows[start + 1 :]
    if _opens_a_form(content, area, first, below):
        return NO_HEADER
    confidence = _confidence(first, [row for row in below if not row.lone], area)
    if not confidence:
        return _lone_heading(rows, start, area) if start else _under_groups(content, area, rows)
    levels = [first, *_further_levels(content, area, first, below)]
    levels += _down_to_the_painted_row(levels, below[len(levels) - 1 :])
    return Header([*rows[:start], *levels], confidence)


def _down_to_the_painted_row(levels: Sequence[Row], below: Sequence[Row]) -> Sequence[Row]:
    """A few plain words over a row of headings that the author painted only lead to that header."""
    if any(level.painted for level in levels):
        return []
    for count, row in enumerate(below[:2], 1):
        if row.painted and row.could_head and len(row.values) > len(levels[-1].values):
            return below[:count]
        if not row.lone:
            break
    return []


def _opens_a_form(content: Content, area: Area, first: Row, below: Sequence[Row]) -> bool:
    """A form's rows each merge their own cells, where a table's rows keep to the columns of its header."""
    if first.emphasised:
        return False
    rows = {row.number for row in below[:MOST_LEVELS] if not row.lone and len(row.words) > 1}
    merges = content.merges(area._replace(top=first.number + 1, bottom=max(rows))) if rows else []
    crossing = (
        merge.top
        for merge in merges
        if merge.left > area.left and sum(merge.left <= each <= merge.right for each in first.columns) > 1
    )
    return len(rows.intersection(crossing)) > 1


def _under_groups(content: Content, area: Area, rows: Sequence[Row]) -> Header:
    """Words that are merged or repeated over several columns are a level of the header under them."""
    first = rows[0]
    merges = content.merges(area._replace(top=first.number, bottom=first.number))
    spans = any(merge.columns > 1 for merge in merges) or len(set(first.texts)) < len(first.texts)
    if first.figures or not spans or len(rows) < 3 or rows[1].number != first.number + 1:
        return NO_HEADER
    confidence = _confidence(rows[1], [row for row in rows[2:] if not row.lone], area)
    is_tall = any(merge.rows > 1 for merge in merges) and not rows[1].figures
    if confidence < LIKELY and not is_tall:
        return NO_HEADER
    return Header(
        [first, rows[1], *_further_levels(content, area, rows[1], rows[2:])], max(confidence, LIKELY)
    )


def _confidence(first: Row, body: Sequence[Row], area: Area) -> float:
    """How sure it is that the first row heads the others; 0 if it does not."""
    if first.is_labelled_value and len(first.words) <= 2 and not first.has_periods:
        return 0
    is_an_input = [value.style.is_coloured for value in first.values] == [False, True]
    if not body:
        has_labels = any(text.endswith((":", "：")) for text in first.texts)
        return (
            PLAUSIBLE if first.could_head and len(first.words) > 1 and not (has_labels or is_an_input) else 0
        )
    if _is_set_apart(first, body):
        return EVIDENT
    if not (first.could_head or _names_a_period(first, body) or _has_a_stray_figure(first, body)):
        return 0
    if first.has_periods:
        return 0 if _has_records_like(first, body) else EVIDENT
    if first.figures and not any(row.figures for row in body):  # a date or a year over text
        return LIKELY if words.HEADING.end(first.first.text) else 0
    if _recurs(first, body):
        return 0
    if len(first.figures) > 1 and all(value.text for value in first.figures) and _names_a_period(first, body):
        return EVIDENT
    if _stands_over_figures(first, body):
        return 0 if first.first.column == area.left and _is_a_fact(first, body) else EVIDENT
    confidence = _confidence_over_text(first, body, area)
    return 0 if is_an_input and confidence < LIKELY else confidence


def _is_set_apart(first: Row, body: Sequence[Row]) -> bool:
    """The author made it bold or painted it, and it is no row of totals."""
    plain = sum(not row.emphasised for row in body[:MOST_LEVELS]) * 2 >= len(body[:MOST_LEVELS])
    words_per_figure = 2 if any(value.calculated for value in first.figures) else 1
    is_wordy = len(first.words) > len(first.figures) * words_per_figure
    return first.emphasised and plain and (first.could_head or is_wordy or _is_a_scale(first))


def _is_a_scale(row: Row) -> bool:
    """Typed figures that only rise or only fall, such as sizes or coins, head the columns after its words."""
    numbers = [value.number for value in row.figures if value.number is not None and not value.calculated]
    is_ordered = numbers in (sorted(set(numbers)), sorted(set(numbers), reverse=True))
    return len(numbers) == len(row.figures) > 2 and is_ordered and len(row.words) > 1


def _names_a_period(first: Row, body: Sequence[Row]) -> bool:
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


def _has_records_like(first: Row, body: Sequence[Row]) -> bool:
    """Periods head nothing if most rows have them, as in a list with a start year and an end year."""
    return len(body) > 1 and sum(row.has_periods for row in body) * 3 > len(body) * 2


def _recurs(first: Row, body: Sequence[Row]) -> bool:
    """Its words come again in their own columns, as a record's do, and not as a whole repeated header."""
    records = [row for row in body if row.figures] or body
    below = {(value.column, value.text) for row in records if row.texts != first.texts for value in row.words}
    again = [value.text for value in first.words if (value.column, value.text) in below]
    return len(again) * 3 > len(first.words) or any(len(text) == 1 and not text.isalnum() for text in again)


def _stands_over_figures(first: Row, body: Sequence[Row]) -> bool:
    """Words stand over most of its columns of figures, and are not one mark for a withheld value."""
    data = [row for row in body if row.figures and not row.has_periods] or body
    figures = figure_columns(data)
    over = [
        value for value in first.values if figures.get(value.column) and value.sort is not Sort.PLACEHOLDER
    ]
    headings = [value for value in over if _is_a_heading(value) or value.number is not None]
    are_withheld = (
        len(headings) > 2
        and len({value.text for value in headings}) == 1
        and len(first.words) <= len(headings) + 1
        and len(headings[0].text) <= 3
    )
    return bool(headings) and len(headings) * 2 >= len(over) and not are_withheld


def _is_a_heading(value: Value) -> bool:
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
        or words.HEADING.make_up(first.texts[1])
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
    if len(texts) < 2 or first.figures or median([len(text) for text in texts]) > _LONGEST_HEADING:
        return 0
    columns = [
        [each for row in body for each in row.words if each.column == value.column] for value in first.words
    ]
    named = sum(words.HEADING.end(text) for text in texts) / len(texts)
    distinct = sum(_differs_from(text, column) for text, column in zip(texts, columns, strict=True)) / len(
        texts
    )
    if named > 0.5 or (named and named + distinct > 0.5 and not words.FACT.make_up(texts[0])):
        return LIKELY
    if len(texts) == 2 and not named and all(map(_is_like_its_column, first.words, columns)):
        return 0
    if not named and _is_as_long_as_its_column(first.words[0], columns[0]):
        return 0
    if distinct >= 0.5 and not words.FACT.make_up(texts[0]):
        return PLAUSIBLE
    is_full = len(texts) >= max(len(row.values) for row in body) and len(set(texts)) == len(texts)
    is_a_list = len(body) > 1 and (len(texts) > 2 or len(body) > 7 or area[:2] == (1, 1))
    return PLAUSIBLE if is_full and is_a_list and not any(row.is_labelled_value for row in body[:3]) else 0


def _is_like_its_column(first: Value, column: Sequence[Value]) -> bool:
    """It is written as many of the values below it are, such as "SX-OAX" over "EI-DVN", and they vary."""
    texts = [value.text for value in column]
    if len(set(texts)) <= _MOSTLY_REPEATED * len(texts) or not first.text.isascii():
        return False
    return [pattern_of(text) for text in texts].count(pattern_of(first.text)) * 3 >= len(texts)


def _is_as_long_as_its_column(first: Value, column: Sequence[Value]) -> bool:
    """It has the length and the pattern of every value below it, as a code among codes does."""
    shapes = {(len(value.text), pattern_of(value.text)) for value in (first, *column)}
    return len(column) > 1 and len(shapes) == 1 and len(first.text) > 4 and first.text.isascii()


def pattern_of(text: str) -> str:
    """Reduces each run of capitals, of small letters and of digits to one sign."""
    return re.sub(r"\d+", "9", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", text)))


def _differs_from(heading: str, column: Sequence[Value]) -> bool:
    """The values below it repeat, have digits, or are much longer, and it is not so."""
    texts = [value.text for value in column]
    if len(texts) < 2:
        return all(len(text) > max(3 * len(heading), PROSE) for text in texts)
    with_digits = sum(bool(re.search(r"[\d@]", text)) for text in texts) > 0.8 * len(texts)
    repeats = len(set(texts)) <= _MOSTLY_REPEATED * len(texts)
    longer = min(map(len, texts)) > 1.5 * len(heading)
    return repeats or longer or (with_digits and not re.search(r"[\d@]", heading))


def _further_levels(content: Content, area: Area, first: Row, below: Sequence[Row]) -> list[Row]:
    merges = content.merges(area._replace(top=first.number, bottom=first.number + MOST_LEVELS))
    levels = [first]
    for number, row in enumerate(below[: MOST_LEVELS - 1]):
        body = [each for each in below[number + 1 :] if not each.lone]
        if row.number > levels[-1].number + 2 or not (body or merges):
            break
        leads_to_one = row.could_head and not row.lone and _has_a_level_under_it(row, levels, body, merges)
        if not (
            _is_a_level(row, levels, body, merges) or _names_the_index(row, levels, body) or leads_to_one
        ):
            break
        levels.append(row)
    return levels[1:]


def _is_a_level(row: Row, levels: Sequence[Row], body: Sequence[Row], merges: Sequence[Area]) -> bool:
    if not (row.could_head or _names_a_period(row, body)) or row.lone:
        return False
    is_tied = any(merge.top <= levels[-1].number < row.number <= merge.bottom for merge in merges)
    if is_tied and not row.figures:
        return True
    if _is_complete(levels[-1], [row, *body], merges) and _is_labelled_like_a_record(row, levels[-1]):
        return False
    if row.has_periods:
        return not _has_records_like(row, body)
    data = [each for each in body if each.figures and not each.has_periods]
    figures = {column for column, numeric in figure_columns(data).items() if numeric}
    if not figures:
        grouped = any(merge.bottom == levels[-1].number and merge.columns > 1 for merge in merges)
        return grouped and len(row.words) > len(levels[-1].values)
    headed = {value.column for value in row.values if _is_a_heading(value)} & figures
    unheaded = figures - {column for level in levels for column in level.columns}
    return len(headed) * 2 >= len(figures) + bool(row.figures) or (
        bool(headed & unheaded) and all(map(_is_a_heading, row.figures))
    )


def _has_a_level_under_it(
    row: Row, levels: Sequence[Row], body: Sequence[Row], merges: Sequence[Area]
) -> bool:
    """A line between two levels is one too, though it holds little else than marks for footnotes."""
    is_between = len(body) > 1 and levels[-1].number + 1 == row.number == body[0].number - 1
    return (
        is_between
        and not (merges or body[0].figures)
        and _is_a_level(body[0], [*levels, row], body[1:], merges)
    )


def _is_complete(level: Row, body: Sequence[Row], merges: Sequence[Area]) -> bool:
    """It gives every column a heading of its own, so that no further level is needed."""
    groups = any(merge.columns > 1 and merge.top <= level.number <= merge.bottom for merge in merges)
    are_distinct = len({(value.text, value.number) for value in level.values}) == len(level.values)
    return are_distinct and not groups and all(row.columns <= level.columns for row in body[:MOST_LEVELS])


def _is_labelled_like_a_record(row: Row, level: Row) -> bool:
    """A further level leaves the first column empty, or goes on there with a unit or a heading's word."""
    if row.first.column != level.first.column or row.emphasised or row.first.text.startswith(("(", "[")):
        return False
    return level.emphasised or not words.HEADING.make_up(row.first.text)


def _names_the_index(row: Row, levels: Sequence[Row], body: Sequence[Row]) -> bool:
    """pandas may give the names of the index a row of their own, under the header."""
    under_blanks = max(row.columns) < min(levels[0].columns)
    has_names = len(row.words) > 1 or is_exported(row.first.style)
    return under_blanks and has_names and not row.figures and bool(body and body[0].figures)


def _lone_heading(rows: Sequence[Row], start: int, area: Area) -> Header:
    """One word heads the figures of a block with row labels, as in a Series from pandas."""
    heading = rows[start - 1].first
    over_figures = figure_columns(rows[start:]).get(heading.column) and heading.column > area.left
    is_short = len(heading.text) <= (3 * PROSE if area[:2] == (1, 1) else PROSE)
    return Header(rows[:start], PLAUSIBLE) if over_figures and is_short else NO_HEADER


def _of_one_column(rows: Sequence[Row], area: Area) -> Header:
    if len(rows) < 2 or rows[0].first.sort is not Sort.WORD or len(rows[0].first.text) > _LONGEST_HEADING:
        return NO_HEADER
    heading, body = rows[0].first, rows[1:]
    if sum(bool(row.figures) for row in body) * 2 > len(body):
        return Header(rows[:1], EVIDENT)
    column = [row.first for row in body]
    is_marked_at_the_top = area.top == 1 and heading.style.is_coloured and " " not in heading.text
    is_prose = median([len(value.text) for value in column]) > _LONGEST_HEADING and not is_marked_at_the_top
    if (
        len(body) < 2
        or is_prose
        or re.search(": |[:：=]$", heading.text.rstrip(":：") if heading.style.is_coloured else heading.text)
        or heading.text in [each.text for each in column]
    ):
        return NO_HEADER
    if words.HEADING.end(heading.text) and len(heading.text) <= PROSE:
        return Header(rows[:1], LIKELY)
    if len(body) < _SHORTEST_LIST:
        return NO_HEADER
    # A title or a section's heading is bold too, but it is larger or has a colour of its own.
    is_like_the_rest = heading.style.font._replace(bold=False) == column[0].style.font._replace(bold=False)
    if _is_set_apart(rows[0], body) and (heading.style.is_coloured or is_like_the_rest):
        return Header(rows[:1], LIKELY)
    if _is_like_its_column(heading, column):
        return NO_HEADER
    leads_short_items = area.top <= 3 and max(len(row.first.text) for row in rows) <= PROSE
    return (
        Header(rows[:1], PLAUSIBLE) if leads_short_items or _differs_from(heading.text, column) else NO_HEADER
    )
