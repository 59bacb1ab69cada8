"""Tells which of the rows under a header's first are further levels of it."""

from __future__ import annotations

from collections.abc import Sequence

from ....xlsx.address import Area
from ...content import (
    Content,
    Row,
    figure_columns,
)
from ...roles import is_exported
from .. import words
from .first_row import (
    has_records_like,
    is_a_heading,
    names_a_period,
)

MOST_LEVELS = 5


def further_levels(content: Content, area: Area, first: Row, below: Sequence[Row]) -> list[Row]:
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


def down_to_the_marked_row(levels: Sequence[Row], below: Sequence[Row]) -> Sequence[Row]:
    """Plain rows over a row of headings that the author marked only lead to that header."""
    if any(level.painted for level in levels):
        return []
    first_headed = min(level.first.column for level in levels)
    for count, row in enumerate(below[:2], 1):
        is_next = count == 1 or below[0].lone
        is_painted = is_next and row.painted and len(row.values) > len(levels[-1].values)
        heads_the_labels = (
            sum(value.style.font.bold and value.column < first_headed for value in row.words) > 2
        )
        if row.could_head and (is_painted or heads_the_labels):
            return below[:count]
    return []


def _is_a_level(row: Row, levels: Sequence[Row], body: Sequence[Row], merges: Sequence[Area]) -> bool:
    if _numbers_the_groups(row, levels[-1], body, merges):
        return True
    if not (row.could_head or names_a_period(row, body)) or row.lone:
        return False
    is_tied = any(merge.top <= levels[-1].number < row.number <= merge.bottom for merge in merges)
    if is_tied and not row.figures:
        return True
    if _is_complete(levels[-1], [row, *body], merges) and _is_labelled_like_a_record(row, levels[-1]):
        return False
    if row.has_periods:
        return not has_records_like(row, body)
    data = [each for each in body if each.figures and not each.has_periods]
    figures = {column for column, numeric in figure_columns(data).items() if numeric}
    if not figures:
        grouped = any(merge.bottom == levels[-1].number and merge.columns > 1 for merge in merges)
        return grouped and len(row.words) > len(levels[-1].values)
    headed = {value.column for value in row.values if is_a_heading(value)} & figures
    unheaded = figures - {column for level in levels for column in level.columns}
    return len(headed) * 2 >= len(figures) + bool(row.figures) or (
        bool(headed & unheaded) and all(map(is_a_heading, row.figures))
    )


def _numbers_the_groups(row: Row, above: Row, body: Sequence[Row], merges: Sequence[Area]) -> bool:
    """Under merged headings, the same few numbers in each group head its columns, as pandas writes them."""
    groups = [merge for merge in merges if merge.bottom == above.number and merge.columns > 1]
    numbers = [value.number for value in row.values]
    is_bare = bool(groups) and min(row.columns) >= min(group.left for group in groups) and None not in numbers
    repeats = len(set(numbers)) * len(groups) == len(numbers) and len(groups) > 1
    return is_bare and repeats and bool(body) and any(min(each.columns) < min(row.columns) for each in body)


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
    return under_blanks and has_names and not row.figures and any(each.figures for each in body[:2])
