"""Tells what each block is: its form first, and then what it is for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...xlsx.address import Area
from ..content import PROSE, Content, Row, Sort, Value, groups_of, is_period, is_running_text
from ..model import EVIDENT, LIKELY, PLAUSIBLE, Form, Purpose
from . import words
from .header.find import Header, find_header
from .header.levels import MOST_LEVELS

_SHORTEST_TITLE = 9  # characters; over a date, a shorter word is its label
_MOST_PAIRS = 8  # rows; a longer block of labels and values is a table, unless it is calculated from one
_FEWEST_ITEMS = 5
_MOST_KEY_FIGURES = 12
_LARGEST_SUMMARY = 25  # rows


class Shape(NamedTuple):
    form: Form
    header_rows: int = 0
    confidence: float = EVIDENT


def shape_of(content: Content, area: Area, is_derived: bool) -> Shape:
    """`is_derived` says that its formulas read another block."""
    for table in content.sheet.tables:
        if table.area == area:
            return Shape(
                "table", table.header_rows if table.kind != "pivot" else _pivot_depth(content, area), 1.0
            )
    rows, records = content.head(area), content.records(area)
    if not rows:
        return Shape("blank")
    if _is_a_dated_title(area, rows) or is_running_text(rows):
        return Shape("text", 0, LIKELY)
    if len(groups_of(rows)) > 1:
        return Shape("table", 0, LIKELY)
    header = find_header(content, area)
    if header.rows:
        is_row_of_cards = len(header.rows) == 1 and len(rows) == 2 and is_derived and _is_calculated(rows[1])
        return Shape(
            "pairs" if is_row_of_cards else "table", _depth(content, area, header), header.confidence
        )
    if not records:
        return Shape("table", 0, PLAUSIBLE) if _is_a_plain_list(area, rows) else Shape("text")
    if len(records) < len(rows) * 0.4 and sum(len(row.first.text) > PROSE for row in rows) * 2 > len(rows):
        return Shape("text", 0, LIKELY)  # prose with a figure or a label here and there
    if area.rows == 1 and _is_a_header_alone(content, rows[0]):
        return Shape("table", 1, PLAUSIBLE)
    if _are_pairs(area, records, is_derived):
        return Shape("pairs", 0, LIKELY)
    return Shape("table", 0, PLAUSIBLE)


def _depth(content: Content, area: Area, header: Header) -> int:
    """A header goes on as far as its cells are merged, but a label merged over the records takes in none."""
    last = header.rows[-1].number
    figures = (row.number for row in content.head(area) if row.number > last and row.figures)
    limit = min(next(figures, area.bottom + 1) - 1, area.top + MOST_LEVELS - 1)
    merged = (min(merge.bottom, limit) for merge in content.merges(area._replace(bottom=last)))
    return max([last, *merged]) - area.top + 1


def _is_a_plain_list(area: Area, rows: Sequence[Row]) -> bool:
    """It is a column of short items. At the top of a sheet, a few such lines may be a title's."""
    fewest = _FEWEST_ITEMS if area.top > 3 else 2 * _FEWEST_ITEMS
    return area.columns == 1 and len(rows) >= fewest and max(len(row.first.text) for row in rows) < PROSE


def _is_a_dated_title(area: Area, rows: Sequence[Row]) -> bool:
    """A year or a date under a line at the top of the sheet says what period the sheet covers."""
    if (
        area.columns > 1
        or not 1 < len(rows) <= 3
        or area.top > 3
        or len(rows[0].first.text) < _SHORTEST_TITLE
    ):
        return False
    periods = [row for row in rows[1:] if is_period(row.first) or _is_a_typed_date(row.first)]
    return len(periods) == 1 and all(row.lone or row in periods for row in rows)


def _is_a_typed_date(value: Value) -> bool:
    return value.sort is Sort.FIGURE and words.PERIOD.occur_in(value.text)


def _pivot_depth(content: Content, area: Area) -> int:
    """A pivot table's filters and field names all stand above its first figures."""
    figures = (
        row for row in content.head(area) if row.figures and not row.could_head and len(row.values) > 1
    )
    return next((row.number - area.top for row in figures), 1)


def _is_calculated(row: Row) -> bool:
    return all(value.calculated for value in row.values)


def _is_a_header_alone(content: Content, row: Row) -> bool:
    """Headings with nothing under them start a list that is still empty."""
    if not row.could_head or len(row.values) < 3 or any(text.endswith((":", "：")) for text in row.texts):
        return False
    is_a_band = row.painted and not row.figures and max(row.columns) - min(row.columns) < len(row.values)
    return (
        row.has_periods
        or is_a_band
        or sum(words.HEADING.end(text) for text in row.texts) * 3 >= len(row.values)
    )


def _are_pairs(area: Area, records: Sequence[Row], is_derived: bool) -> bool:
    if area.rows == 1 or (area.columns == 1 and area.rows == 2):
        return True
    with_colons = sum(row.is_labelled_value for row in records) * 2 > len(records)
    paired = all(row.first.sort is Sort.WORD and len(row.values) == 2 for row in records)
    return with_colons or (paired and (area.rows <= _MOST_PAIRS or is_derived))


def purpose_of(
    content: Content, area: Area, form: Form, caption: str, sources: Sequence[Area], is_read: bool
) -> Purpose:
    """What a table or a block of pairs is for. `sources` are the blocks that its formulas read."""
    rows = content.records(area)
    if not any(row.words for row in content.head(area)):
        return "figures"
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
