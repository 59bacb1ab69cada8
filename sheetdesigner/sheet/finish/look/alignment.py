"""The side to which each column of a table, and its heading, is aligned."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...columns import column_values
from ...content import Content, Sort, Value
from ...model import LIKELY, Column, Component
from ...roles import is_exported, role_of

_RIGHT_TO_LEFT = re.compile("[^A-Za-z]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LONGEST_OF_A_SERIES = 3  # characters in headings such as A, B and C
_CHOSEN_SHARE = 1 / 3  # of a column's cells; an alignment that fewer have is a stray one


class Side(NamedTuple):
    wanted: str  # "left", "center" or "right"
    shown: str  # where its values are now, which is where the author put them
    has_indents: bool  # the author indented some of its cells, perhaps to show a hierarchy
    indent: int | None = 1  # the steps of padding that its heading and its values take
    is_finished: bool = False  # an earlier run set its side and its indent


def column_sides(content: Content, block: Component) -> list[Side]:
    assert block.table
    columns = list(zip(block.table.columns, column_values(content, block), strict=True))
    sides = [_side(*each, leads=_leads(block, offset)) for offset, each in enumerate(columns)]
    return [sides[n] if values else _side_of_empty(block, n, sides) for n, (_, values) in enumerate(columns)]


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
    numbers = sum(not value.text for value in known if value.sort is Sort.FIGURE)
    natural = "right" if numbers * 2 > len(known) or (not known and column.holds == "figures") else "left"
    chosen = Counter(_own_side(value) for value in values if not is_exported(value.style))
    own = max(("left", "center", "right"), key=chosen.__getitem__)
    has_indents = len({value.indent for value in values}) > 1 or any(value.style.indent for value in values)
    # Padding on only the cells that have no indent would flatten the author's steps.
    steps = {value.style.indent for value in values}
    indent = (min(steps) or None) if any(steps) or finished else 1
    if chosen[own] > len(values) * _CHOSEN_SHARE:
        return Side(own, own, has_indents, indent, bool(finished))
    return Side(_wanted_side(column, known, leads), natural, has_indents, indent, bool(finished))


def _own_side(value: Value) -> str:
    """An accounting format fills its cell, and so puts the digits on the right whatever the alignment."""
    fills_its_cell = value.number is not None and "* " in value.style.number_format
    return "right" if fills_its_cell and value.style.horizontal != "general" else value.style.horizontal


def _side_of_empty(block: Component, offset: int, sides: Sequence[Side]) -> Side:
    """A column that is yet to be filled in stands as its neighbours do, unless its heading asks for text."""
    assert block.table
    columns = block.table.columns
    if columns[offset].holds == "text":
        return sides[offset]
    filled = [n for n, each in enumerate(columns) if each.meaning != "empty"]
    nearest = [*[n for n in filled if n < offset][-1:], *[n for n in filled if n > offset][:1]]
    if len(nearest) == 2 and sides[nearest[0]].wanted == sides[nearest[1]].wanted != "left":
        return sides[nearest[0]]._replace(has_indents=False, indent=1, is_finished=False)
    lengths = {len(column.heading) for column in columns[offset - 1 : offset + 1]}
    if len(lengths) == 1 and 0 < min(lengths) <= _LONGEST_OF_A_SERIES and offset:
        return sides[offset - 1]._replace(has_indents=False, indent=1, is_finished=False)
    leads_figures = not offset and columns[0].holds == "figures"
    return Side("left" if leads_figures else sides[offset].wanted, "left", has_indents=False)


def _wanted_side(column: Column, values: Sequence[Value], leads: bool) -> str:
    if column.holds in ("text", "nothing"):
        texts = [value.text for value in values if value.sort is Sort.WORD] or [column.heading]
        return "right" if sum(bool(_RIGHT_TO_LEFT.match(text)) for text in texts) * 2 > len(texts) else "left"
    if column.holds == "flags" or (column.holds == "marks" and not leads):
        return "center"
    if column.holds != "figures" or (column.meaning == "code" and (leads or column.confidence >= LIKELY)):
        return "left"
    is_typed_as_text = bool(values) and all(value.text for value in values)
    is_index = column.meaning == "number" and all((value.number or 0) % 1 == 0 for value in values)
    return (
        "left" if leads and (is_typed_as_text or is_index or column.meaning in ("date", "year")) else "right"
    )
