"""Gives a table the loose texts that belong to it: headings above it, and labels on its left."""

from __future__ import annotations

from collections.abc import Sequence

from ....xlsx.address import Area, bounding_range
from ....xlsx.areas import as_array, as_list, fuse, listed_pairs
from ...content import PROSE, Content, Row
from ..header.find import find_header
from .cuts import is_a_phrase, is_note

_HEADING_GAP = 2  # blank rows between a piece of a header and the next
_FEWEST_RECORDS = 2


def join_margins(content: Content, blocks: list[Area]) -> list[Area]:
    joined = [
        bounding_range([table, text])
        for a, b in listed_pairs(as_array(blocks), _HEADING_GAP + 1, 2)
        for table, text in ((blocks[a], blocks[b]), (blocks[b], blocks[a]))
        if table.columns > 2 and _belongs_to(content, table, text)
    ]
    return as_list(fuse(as_array([*blocks, *joined]))) if joined else blocks


def _belongs_to(content: Content, table: Area, text: Area) -> bool:
    rows = content.head(text)
    if not rows or any(row.figures and not row.could_head for row in rows):
        return False
    if sum(bool(row.figures) for row in content.head(table)) < _FEWEST_RECORDS:
        return False
    if text.right < table.left:
        return _labels_its_rows(content, table, text, rows)
    return text.bottom < table.top and _heads_its_columns(content, table, text, rows)


def _labels_its_rows(content: Content, table: Area, text: Area, rows: Sequence[Row]) -> bool:
    """The headings of sections, or of groups of rows, often have a column of their own."""
    first = table.top + 1 if find_header(content, table).rows else table.top - 1
    if text.columns > 1 or not first <= text.top <= text.bottom <= table.bottom:
        return False
    is_a_note = is_note(rows[0].first.text) and not rows[0].emphasised  # "Sources" may stand over "Uses"
    return not (find_header(content, text).rows or is_a_note or len(rows[0].first.text) > 2 * PROSE)


def _heads_its_columns(content: Content, table: Area, text: Area, rows: Sequence[Row]) -> bool:
    """One line at the table's edge is its caption, and a table with a header takes only what touches it."""
    if text.left < table.left or text.right > table.right or text.rows > 5:
        return False
    if any(row.is_labelled_value or is_note(row.first.text) for row in rows):
        return False
    is_one_line = content.is_text(text)
    if is_one_line and (text.left == table.left or text.top == 1 or len(rows[0].first.text) > PROSE):
        return False
    if find_header(content, table).rows:
        is_a_caption = is_one_line and text.columns == 1 and is_a_phrase(rows[0])
        return text.bottom + 1 == table.top and text.left > table.left and not is_a_caption
    return not is_one_line and len(rows) <= 3
