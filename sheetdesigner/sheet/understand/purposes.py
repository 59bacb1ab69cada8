"""Tells what a table or a form is for: inputs, key figures, facts, or a summary of another table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...xlsx.address import Area
from ..content import Content
from ..model import Form, Purpose
from ..roles import role_of
from . import words
from .blocks import Block

_MOST_KEY_FIGURES = 12
_LARGEST_SUMMARY = 25  # rows


def are_cards(content: Content, block: Block, is_derived: bool) -> bool:
    """Says whether it is a row of labels over a row of results. `is_derived`: they read another block."""
    rows = content.head(block.area)
    if not is_derived or len(rows) != 2 or rows[0].number != block.area.top:
        return False
    labels, results = rows
    are_labels = len(labels.words) == len(labels.values) > 1 and labels.columns == results.columns
    return are_labels and all(value.calculated for value in results.values)


def purpose_of(
    content: Content, area: Area, form: Form, caption: str, sources: Sequence[Area], is_read: bool
) -> Purpose:
    """What a table or a block of pairs is for. `sources` are the blocks that its formulas read."""
    rows = content.records(area)
    if not any(row.words for row in content.head(area)):
        return "figures"
    styled = Counter(role_of(value.style) for row in rows for value in row.values)
    if (styled["key figure"] + styled["key label"]) * 2 > styled.total():
        return "key figures"
    if styled["input"] and styled["input"] * 4 >= styled.total():
        return "inputs"
    if form == "table":
        is_small = area.columns <= 3 and area.rows <= _LARGEST_SUMMARY
        named = words.INPUTS.occur_in(f"{caption} {content.head(area)[0].first.text}")
        return "inputs" if is_small and named and is_read else "table"
    figures = [value for row in rows for value in row.figures]
    calculated = sum(value.calculated for value in figures)
    if figures and len(figures) <= _MOST_KEY_FIGURES:
        named = sum(_names_a_summary(row.first.text) for row in rows) * 2 > len(rows)
        if (calculated * 2 > len(figures) and any(source.size > area.size for source in sources)) or (
            named and not is_read
        ):
            return "key figures"
    typed = len(figures) - calculated
    return "inputs" if typed * 2 > len(rows) and (is_read or words.INPUTS.occur_in(caption)) else "facts"


def summarises(content: Content, area: Area, sources: Sequence[Area], largest: int) -> bool:
    """Whether a table sums up a larger one, which makes it the paper's summary data."""
    rows = content.records(area)
    if any(table.area == area and table.kind == "pivot" for table in content.sheet.tables):
        return area.size < largest
    figures = [value for row in rows for value in row.figures]
    if area.size >= largest or area.rows > _LARGEST_SUMMARY or not figures:
        return False
    calculated = sum(value.calculated for value in figures)
    if calculated * 2 >= len(figures) and any(source.size > area.size for source in sources):
        return True
    return sum(_names_a_summary(row.first.text) for row in rows) * 2 >= len(rows)


def _names_a_summary(label: str) -> bool:
    return words.TOTAL.occur_in(label) or words.STATISTIC.occur_in(label)
