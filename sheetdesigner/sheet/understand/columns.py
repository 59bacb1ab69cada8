"""Tells what sort of values each column holds, or is waiting for, whatever type they are stored as."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ...core.arrays import among, distinct, groups
from ...text.numbers import is_general
from ...xlsx.cells.values import Kind
from ..columns import column_values
from ..content import Content, Sort, Value
from ..model import Column, Component, Holds, SheetModel
from ..quantities.labels import label
from .words import PERIOD, TEXTUAL

_TYPED_CODE = re.compile(r"^0\d|\d[-/:]\d|\d\.\d+\.\d\d?\b")  # such as 007, 12-5 and 1.2.3
NUMERAL = re.compile(r"\s*[-+(]?[$€£¥]? ?\d+(?:[.,'\xa0 ]\d{3})*(?:[.,]\d+)? ?[%)€]?\s*")
_LONGEST_MARK = 3  # characters, as a roster's shifts have


def with_holdings(content: Content, model: SheetModel) -> SheetModel:
    return replace(model, components=[_described(content, each) for each in model.components])


def _described(content: Content, block: Component) -> Component:
    if not (table := block.table):
        return block
    holds = [_holds(*each) for each in zip(table.columns, column_values(content, block), strict=True)]
    figures = [n for n, each in enumerate(holds) if each == "figures" and n >= table.label_columns]
    as_text = _with_numerals(content, block, figures) if figures and block.body.rows > 1 else set()
    columns = tuple(
        replace(
            column, holds=holds[n], has_text_figures=n in as_text and not label(column.heading).names_a_year
        )
        for n, column in enumerate(table.columns)
    )
    return replace(block, table=replace(table, columns=columns))


def _holds(column: Column, values: Sequence[Value]) -> Holds:
    known = [value for value in values if value.sort is not Sort.PLACEHOLDER and not value.is_error]
    if not known:
        return _awaits(column, values)
    words = [value.text for value in known if value.sort is Sort.WORD]
    if len(words) * 2 + TEXTUAL.end(column.heading) > len(known):
        are_short = max(map(len, [*words, column.heading])) <= _LONGEST_MARK and all(map(str.isascii, words))
        return "marks" if are_short and len(words) > 2 else "text"
    if all(value.sort is Sort.FLAG for value in known):
        return "flags"
    return "codes" if all(value.text for value in known) and _are_codes(column, known) else "figures"


def _awaits(column: Column, values: Sequence[Value]) -> Holds:
    """Errors in cells with a number format will be figures once their inputs are mended."""
    has_failed = any(value.is_error and not is_general(value.style.number_format) for value in values)
    if has_failed or column.meaning not in ("text", "empty"):
        return "figures"
    if values or TEXTUAL.end(column.heading):
        return "text"
    heading = label(column.heading)
    return (
        "figures"
        if PERIOD.occur_in(column.heading) or column.heading[:1].isdigit() or heading.names_an_amount
        else "nothing"
    )


def _are_codes(column: Column, values: Sequence[Value]) -> bool:
    """Digits that were typed as text are figures, unless they are named or written as codes and dates are."""
    heading, texts = label(column.heading), [value.text for value in values]
    if heading.may_name_a_code or heading.names_a_date or any(map(_TYPED_CODE.search, texts)):
        return True
    are_long_and_even = (
        len(set(map(len, texts))) == 1 and len(texts[0]) > _LONGEST_MARK and texts[0].isdigit()
    )
    return are_long_and_even and not heading.names_an_amount


def _with_numerals(content: Content, block: Component, offsets: Sequence[int]) -> set[int]:
    """Returns those of these columns in which any figure was typed or exported as text."""
    assert block.table
    cells = content.sheet.cells
    which = cells.within(block.body)
    which = which[cells.kind[which] == Kind.TEXT]
    which = which[among(cells.column[which] - block.area.left, offsets) & ~cells.has_formula[which]]
    labels = [block.area.top + each.offset for each in block.table.special_rows if "total" not in each.role]
    which, values = which[~among(cells.row[which], labels)], cells.contents.values
    return {
        offset
        for offset, own in groups(cells.column[which] - block.area.left)
        if any(NUMERAL.fullmatch(values.strings[n]) for n in distinct(values.text[cells.source[which[own]]]))
    }
