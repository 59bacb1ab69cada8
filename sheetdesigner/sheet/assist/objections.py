"""The rules that a model's corrections must keep. Each function returns why one is refused, or None.

The model's word settles what the reader was unsure of. It never overrules the cells, formulas or formats.
"""

from __future__ import annotations

import numpy as np

from ...core.arrays import Ints
from ...text.format_parts import PERCENT, parts_of
from ...text.numbers import is_general
from ...xlsx.address import Area
from ..content import Content, Row
from ..model import EVIDENT, Component, SpecialRow
from ..quantities.labels import Label
from ..understand import words
from .doubts import is_set_as_a_title, numbers_in
from .reply import TEXT_TYPES

MOST_LEVELS = 5  # of a header
EVIDENT_OTHERWISE = "the sheet shows otherwise"
_LONGEST_HEADING = 140  # characters, of a title or a caption
_MOST_LINES_OF_TEXT = 2  # in a block of labels and values that is said to be a title or a note
_TOTALS = ("subtotal", "total")
_MOST_ROWS = {"key-figures": 12, "inputs": 25, "facts": 25}
_LARGEST_TYPED_RATE, _LARGEST_CALCULATED_RATE = 1.5, 10  # 150% and 1,000%
_LARGEST_TYPICAL_RATE = 1.2  # results against a target lie around 100%


def to_type(content: Content, block: Component, name: str) -> str | None:
    rows = content.head(block.area)
    if not rows:
        return "it is empty"
    if name in TEXT_TYPES:
        if block.form == "table" or (block.table and len(rows) > _MOST_LINES_OF_TEXT):
            return "it is a table"
        if name != "note" and not 0 < len(rows[0].first.text) <= _LONGEST_HEADING:
            return "it does not start with a short text"
        is_a_heading = block.purpose == "title" and is_set_as_a_title(content, block)
        return EVIDENT_OTHERWISE if is_a_heading and name == "note" else None
    if not block.table and (name in _MOST_ROWS or len(rows) < 2):
        return "it is only text"
    return "it is too long" if block.area.rows > _MOST_ROWS.get(name, block.area.rows) else None


def to_header(content: Content, block: Component, depth: int) -> str | None:
    """An evident header may still gain a level, if that holds only what headings do."""
    if depth > MOST_LEVELS or depth >= block.area.rows:
        return "no header is that deep"
    added = [row for row in content.head(block.area) if block.body.top <= row.number < block.area.top + depth]
    if any(table.area.meets(block.area) for table in content.sheet.tables):
        return "it is an Excel table"
    if block.table and block.confidence >= EVIDENT and not (added and all(row.could_head for row in added)):
        return EVIDENT_OTHERWISE
    return "it would take in rows of figures" if sum(not row.could_head for row in added) > 1 else None


def to_role(block: Component, row: Row, role: str, current: SpecialRow | None) -> str | None:
    assert block.table
    if current and current.confidence >= EVIDENT:
        # A formula proves that a row adds others up, but only its label that it is meant as a total.
        is_a_sum = current.role in _TOTALS
        if not (is_a_sum and (role in _TOTALS or not words.TOTAL.occur_in(row.label))):
            return EVIDENT_OTHERWISE
    has_figures = any(value.column > row.first.column for value in row.figures)
    if role in _TOTALS:
        totals = sum(each.role in _TOTALS for each in block.table.special_rows if each != current)
        if (totals + 1) * 2 > block.body.rows:
            return "most rows would be totals"
        return None if row.figures else "it has no figures"
    if role == "header":
        return None if row.could_head else "it has figures"
    return "it has figures" if role != "record" and has_figures else None


def to_meaning(content: Content, cells: Area, label: str, meaning: str) -> str | None:
    """Only a percentage changes how large a number looks, so its rules are the strictest."""
    which = numbers_in(content, cells)
    if not len(which):
        return "it has no numbers"
    if meaning in ("year", "code"):
        return "it has fractions" if (content.sheet.cells.numbers(which) % 1).any() else None
    return _to_percent(content, which, label) if meaning == "percent" else None


def _to_percent(content: Content, which: Ints, label: str) -> str | None:
    cells = content.sheet.cells
    sizes = np.abs(cells.numbers(which))
    limits = np.where(cells.has_formula[which], _LARGEST_CALCULATED_RATE, _LARGEST_TYPED_RATE)
    if (sizes > limits).any() or np.median(sizes) > _LARGEST_TYPICAL_RATE or not (sizes % 1).any():
        return "its values are not fractions"
    codes = [content.styles[style].number_format for style in np.unique(cells.style[which]).tolist()]
    if not all(is_general(code) or parts_of(code).unit == PERCENT for code in codes):
        return "its author chose another format"
    if not any(map(str.isalpha, label)):
        return "no label says what it is"
    is_no_rate = Label(label).rules_out_percent or (
        Label(label).names_money and not Label(label).suggests_a_rate
    )
    return "its label names another unit" if is_no_rate else None


def to_line_up(first: Component, second: Component) -> str | None:
    if first.drawing is not None:
        return "neither has cells"
    in_line = first.area.meets(second.area.whole_rows) or first.area.meets(second.area.whole_columns)
    return None if in_line else "they share no row or column"
