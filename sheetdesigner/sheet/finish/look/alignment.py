"""The side to which each column of a table, and its heading, is aligned."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...model import Column, Component
from ...understand.content import Content, Sort, Value
from ...understand.marks import is_exported

_RIGHT_TO_LEFT = re.compile("[^A-Za-z]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LONGEST_MARK = 3  # characters; a column of such marks, like a roster's shifts, is centred
_SAMPLED_ROWS = 60


class Side(NamedTuple):
    wanted: str  # "left", "center" or "right"
    shown: str  # where its values are now, which is where the author put them
    is_text: bool
    has_indents: bool  # the author indented some of its cells, perhaps to show a hierarchy


def column_sides(content: Content, block: Component) -> list[Side]:
    assert block.table
    special = {block.area.top + each.offset for each in block.table.special_rows}
    values: dict[int, list[Value]] = {}
    for row in content.head(block.body, _SAMPLED_ROWS) if block.body.rows > 0 else ():
        for value in row.values if row.number not in special or row.figures else ():
            values.setdefault(value.column - block.area.left, []).append(value)
    return [
        _side(column, values.get(offset, []), offset < block.table.label_columns, block.area.columns > 1)
        for offset, column in enumerate(block.table.columns)
    ]


def _side(column: Column, values: Sequence[Value], is_label: bool, has_neighbours: bool) -> Side:
    words = [value.text for value in values if value.sort is Sort.WORD]
    numbers = sum(not value.text for value in values if value.sort is Sort.FIGURE)
    is_text = len(words) * 2 > sum(value.sort is not Sort.PLACEHOLDER for value in values) or not values
    is_text = is_text and column.meaning in ("text", "empty") if not values else is_text
    natural = "right" if numbers * 2 > len(values) or (not values and not is_text) else "left"
    chosen = Counter(value.style.horizontal for value in values if not is_exported(value.style))
    own = next((side for side, count in chosen.most_common(1) if side in ("left", "center", "right")), None)
    has_indents = len({value.indent for value in values}) > 1 or any(value.style.indent for value in values)
    wanted = _wanted_side(column, values, words, is_text, is_label or not has_neighbours)
    return Side(own or wanted, own or natural, is_text, has_indents)


def _wanted_side(
    column: Column, values: Sequence[Value], words: Sequence[str], is_text: bool, leads: bool
) -> str:
    texts = words or [column.heading]
    if is_text and sum(bool(_RIGHT_TO_LEFT.match(text)) for text in texts) * 2 > len(texts):
        return "right"
    if is_text:
        are_marks = (
            len(words) > 2 and max(map(len, texts)) <= _LONGEST_MARK and len(column.heading) <= _LONGEST_MARK
        )
        return "center" if are_marks and not leads and all(map(str.isascii, texts)) else "left"
    if values and all(value.sort is Sort.FLAG for value in values):
        return "center"
    is_typed_as_text = bool(values) and all(value.text for value in values)
    is_index = column.meaning == "number" and all((value.number or 0) % 1 == 0 for value in values)
    if column.meaning == "code" or (is_typed_as_text and (leads or _are_codes(values))):
        return "left"
    return "left" if leads and (column.meaning in ("date", "year") or is_index) else "right"


def _are_codes(values: Sequence[Value]) -> bool:
    """Digits that were typed as text are a code or a date unless they are written as amounts are."""
    return not any(re.search(r"[%$€£¥(]|^-?\d+[.,]\d+$|,\d{3}", value.text) for value in values)
