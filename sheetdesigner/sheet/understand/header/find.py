"""Finds a block's whole header, whatever the block's shape."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ....core.arrays import median
from ....xlsx.address import Area
from ...content import (
    PROSE,
    Content,
    Row,
    Sort,
    figure_columns,
    is_one_column_of_figures,
    is_running_text,
)
from ...model import EVIDENT, LIKELY, PLAUSIBLE
from .. import words
from .first_row import (
    LONGEST_HEADING,
    differs_from,
    header_confidence,
    is_like_its_column,
    is_set_apart,
)
from .levels import MOST_LEVELS, down_to_the_marked_row, further_levels

_SHORTEST_LIST = 4  # items; fewer lines under a word may be a title's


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
    confidence = header_confidence(first, [row for row in below if not row.lone], area)
    if not confidence:
        return _lone_heading(rows, start, area) if start else _under_groups(content, area, rows)
    levels = [first, *further_levels(content, area, first, below)]
    levels += down_to_the_marked_row(levels, below[len(levels) - 1 :])
    return Header([*rows[:start], *levels], confidence)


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
    confidence = header_confidence(rows[1], [row for row in rows[2:] if not row.lone], area)
    is_tall = any(merge.rows > 1 for merge in merges) and not rows[1].figures
    if confidence < LIKELY and not is_tall:
        return NO_HEADER
    return Header(
        [first, rows[1], *further_levels(content, area, rows[1], rows[2:])], max(confidence, LIKELY)
    )


def _lone_heading(rows: Sequence[Row], start: int, area: Area) -> Header:
    """One word heads the figures of a block with row labels, as in a Series from pandas."""
    heading = rows[start - 1].first
    over_figures = figure_columns(rows[start:]).get(heading.column) and heading.column > area.left
    is_short = len(heading.text) <= (3 * PROSE if area[:2] == (1, 1) else PROSE)
    return Header(rows[:start], PLAUSIBLE) if over_figures and is_short else NO_HEADER


def _of_one_column(rows: Sequence[Row], area: Area) -> Header:
    if len(rows) < 2 or rows[0].first.sort is not Sort.WORD or len(rows[0].first.text) > LONGEST_HEADING:
        return NO_HEADER
    heading, body = rows[0].first, rows[1:]
    if sum(bool(row.figures) for row in body) * 2 > len(body):
        return Header(rows[:1], EVIDENT)
    column = [row.first for row in body]
    is_marked_at_the_top = area.top == 1 and heading.style.is_coloured and " " not in heading.text
    is_prose = median([len(value.text) for value in column]) > LONGEST_HEADING and not is_marked_at_the_top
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
    if is_set_apart(rows[0], body) and (heading.style.is_coloured or is_like_the_rest):
        return Header(rows[:1], LIKELY)
    if is_like_its_column(heading, column):
        return NO_HEADER
    leads_short_items = area.top <= 3 and max(len(row.first.text) for row in rows) <= PROSE
    return (
        Header(rows[:1], PLAUSIBLE) if leads_short_items or differs_from(heading.text, column) else NO_HEADER
    )
