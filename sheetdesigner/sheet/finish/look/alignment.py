"""The side to which each column of a table, and its heading, is aligned."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ....text.numbers import is_general
from ...content import Content, Sort, Value, pattern_of
from ...model import LIKELY, Column, Component
from ...roles import is_exported, role_of
from ...understand.words import AMOUNT, CODE, DATE, PERIOD, TEXTUAL

_RIGHT_TO_LEFT = re.compile("[^A-Za-z]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_TYPED_CODE = re.compile(r"^0\d|\d[-/:]\d|\d\.\d+\.\d\d?\b")  # such as 007, 12-5 and 1.2.3
_LONGEST_MARK = 3  # characters; a column of such marks, like a roster's shifts, is centred
_CHOSEN_SHARE = 1 / 3  # of a column's cells; an alignment that fewer have is a stray one
_SAMPLED_ROWS = 60


class Side(NamedTuple):
    wanted: str  # "left", "center" or "right"
    shown: str  # where its values are now, which is where the author put them
    has_indents: bool  # the author indented some of its cells, perhaps to show a hierarchy
    indent: int | None = 1  # the steps of padding that its heading and its values take


def column_sides(content: Content, block: Component) -> list[Side]:
    assert block.table
    special = {block.area.top + each.offset for each in block.table.special_rows}
    values: dict[int, list[Value]] = {}
    for row in content.head(block.body, _SAMPLED_ROWS) if block.body.rows > 0 else ():
        for value in row.values if row.number not in special or row.figures else ():
            values.setdefault(value.column - block.area.left, []).append(value)
    columns = [(column, values.get(offset, [])) for offset, column in enumerate(block.table.columns)]
    sides = [_side(*each, leads=_leads(block, offset)) for offset, each in enumerate(columns)]
    return [
        side if own else _side_of_empty(block, offset, sides)
        for offset, (side, (_, own)) in enumerate(zip(sides, columns, strict=True))
    ]


def _leads(block: Component, offset: int) -> bool:
    """It names the rows, or is the only column. A date that is followed by another is set like that one."""
    assert block.table
    meanings = [column.meaning for column in block.table.columns[offset : offset + 2]]
    return (offset < block.table.label_columns or block.area.columns == 1) and meanings != ["date", "date"]


def _side(column: Column, values: Sequence[Value], leads: bool) -> Side:
    # Cells that were added to a finished column stand as the others do.
    finished = [value for value in values if role_of(value.style)]
    values = finished or values
    known = [value for value in values if value.sort is not Sort.PLACEHOLDER and not value.is_error]
    words = [value.text for value in known if value.sort is Sort.WORD]
    numbers = sum(not value.text for value in known if value.sort is Sort.FIGURE)
    is_text = (
        len(words) * 2 + TEXTUAL.end(column.heading) > len(known)
        if known
        else column.meaning in ("text", "empty") and not _awaits_figures(values)
    )
    natural = "right" if numbers * 2 > len(known) or not (known or is_text) else "left"
    chosen = Counter(_own_side(value) for value in values if not is_exported(value.style))
    own = max(("left", "center", "right"), key=chosen.__getitem__)
    has_indents = len({value.indent for value in values}) > 1 or any(value.style.indent for value in values)
    # Padding on only the cells that have no indent would flatten the author's steps.
    steps = {value.style.indent for value in values}
    indent = (min(steps) or None) if any(steps) or finished else 1
    if chosen[own] > len(values) * _CHOSEN_SHARE:
        return Side(own, own, has_indents, indent)
    return Side(_wanted_side(column, known, words, is_text, leads), natural, has_indents, indent)


def _own_side(value: Value) -> str:
    """An accounting format fills its cell, and so puts the digits on the right whatever the alignment."""
    fills_its_cell = value.number is not None and "* " in value.style.number_format
    return "right" if fills_its_cell and value.style.horizontal != "general" else value.style.horizontal


def _side_of_empty(block: Component, offset: int, sides: Sequence[Side]) -> Side:
    """A column that is yet to be filled in will hold figures if its heading or its neighbours say so."""
    assert block.table
    columns = block.table.columns
    heading = columns[offset].heading
    filled = [n for n, each in enumerate(columns) if each.meaning != "empty"]
    if TEXTUAL.end(heading):
        return sides[offset]
    nearest = [*[n for n in filled if n < offset][-1:], *[n for n in filled if n > offset][:1]]
    if len(nearest) == 2 and sides[nearest[0]].wanted == sides[nearest[1]].wanted != "left":
        return sides[nearest[0]]._replace(has_indents=False, indent=1)
    if (
        offset
        and heading
        and pattern_of(heading) == pattern_of(columns[offset - 1].heading)
        and len(heading) <= _LONGEST_MARK
    ):
        return sides[offset - 1]._replace(has_indents=False, indent=1)  # It is the next of a series.
    is_a_period = PERIOD.occur_in(heading) or heading[:1].isdigit()
    if offset and (is_a_period or AMOUNT.end(heading)):
        return Side("right", "left", has_indents=False)
    return sides[offset]


def _awaits_figures(values: Sequence[Value]) -> bool:
    """Errors in cells with a number format will be figures once their inputs are mended."""
    return any(value.is_error and not is_general(value.style.number_format) for value in values)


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
    is_a_code = column.meaning == "code" and (leads or column.confidence >= LIKELY)
    if is_a_code or (is_typed_as_text and (leads or _are_codes(column, values))):
        return "left"
    return "left" if leads and (column.meaning in ("date", "year") or is_index) else "right"


def _are_codes(column: Column, values: Sequence[Value]) -> bool:
    """Digits that were typed as text are figures, unless they are named or written as codes and dates are."""
    if CODE.end(column.heading) or DATE.end(column.heading):
        return True
    texts = [value.text for value in values]
    are_long_and_even = (
        len(set(map(len, texts))) == 1 and len(texts[0]) > _LONGEST_MARK and texts[0].isdigit()
    )
    is_unnamed = not AMOUNT.occur_in(column.heading)
    return any(_TYPED_CODE.search(text) for text in texts) or (are_long_and_even and is_unnamed)
