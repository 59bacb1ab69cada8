"""Parts a block's figures into series: the columns, rows and single values that each have one label."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...core.arrays import Ints, among, groups
from .frames import Frame
from .labels import Label, label

_NEARLY_ALL = 0.95
_LONG_CODE = 1_000_000  # Few amounts are this large, typed, whole and not round.


@dataclass(eq=False, slots=True)
class Series:
    frame: Frame
    figures: Ints  # These are places among the sheet's digits.
    along: Literal["column", "row", "heading"]
    label: Label
    context: Label  # It has the headings above its own, or the section that it is in.


def series_of(frame: Frame) -> Iterator[Series]:
    """A figure follows a label of its own, else a line that stands apart, else the table's measures."""
    digits, rest = frame.digits, frame.body
    for _, part in groups(digits.row[frame.headings] - frame.block.area.top):
        yield Series(frame, frame.headings[part], "heading", label(""), label(""))
    if fields := list(_fields(frame)):
        yield from fields
        rest = rest[~among(rest, np.concatenate([each.figures for each in fields]))]
    if frame.by_rows:
        apart = [column for column in frame.figure_columns if _column_stands_apart(frame, column)]
        columns = digits.column[rest]
        in_rows = (columns >= frame.first_figure_column) & ~among(columns, apart)
    elif apart := _rows_apart(frame):
        in_rows = (digits.column[rest] >= frame.first_figure_column) & among(digits.row[rest], apart)
    else:
        yield from _columns(frame, rest)
        return
    yield from _rows(frame, rest[in_rows])
    yield from _columns(frame, rest[~in_rows])


def _columns(frame: Frame, which: Ints) -> Iterator[Series]:
    left = frame.block.area.left
    for offset, part in groups(frame.digits.column[which] - left):
        yield Series(frame, which[part], "column", frame.heading(left + offset), frame.groups(left + offset))


def _rows(frame: Frame, which: Ints) -> Iterator[Series]:
    top = frame.block.area.top
    for offset, part in groups(frame.digits.row[which] - top):
        first, last = frame.digits.column[which[part[[0, -1]]]].tolist()
        own = frame.label_of(top + offset, first, last)
        context = frame.heading(first) if len(frame.figure_columns) == 1 else frame.section_of(top + offset)
        yield Series(frame, which[part], "row", own, context)


def _fields(frame: Frame) -> Iterator[Series]:
    """A form has several labels in a row, each with its value, as in `Code: | 1234 | Rate: | 0.2`."""
    is_a_form = not frame.block.header_rows and frame.block.form != "table"
    for row, texts in frame.texts.items():
        for place, (column, text) in enumerate(texts):
            if not (is_a_form or text.endswith((":", "：", "="))) or (column < frame.first_figure_column):
                continue
            end = texts[place + 1][0] - 1 if place + 1 < len(texts) else frame.block.area.right
            figures = frame.digits.within(
                frame.block.area._replace(top=row, bottom=row, left=column, right=end)
            )
            if len(figures) and frame.special_rows.get(row) != "header":
                first, last = frame.digits.column[figures[[0, -1]]].tolist()
                yield Series(frame, figures, "row", frame.label_of(row, first, last, column - 1), label(""))


def _column_stands_apart(frame: Frame, column: int) -> bool:
    """Beside a statement's periods stand columns of shares, codes and references to its notes."""
    heading = frame.heading(column)
    if len(frame.figure_columns) == 1:
        return False
    if heading.says_percent or (frame.periods and heading.has_words and column < frame.periods[0]):
        return True
    if frame.periods and column not in frame.periods and not _goes_with_the_periods(frame, column):
        return True
    is_named = heading.names_a_share or heading.names_a_code or heading.names_a_significance
    return not heading.names_a_period and (is_named or _names_a_sample_size(heading))


def _goes_with_the_periods(frame: Frame, column: int) -> bool:
    """Most of its rows have figures under the periods. Those of a rota have letters, and then their hours."""
    own = frame.digits.row[frame.body[frame.digits.column[frame.body] == column]].tolist()
    return sum(row in frame.rows_under_periods for row in own) * 2 >= len(own)


def _rows_apart(frame: Frame) -> list[int]:
    named = [row for row, texts in frame.texts.items() if _row_stands_apart(frame, row, texts[0])]
    return named + _rows_of_fractions(frame) if frame.texts else []


def _rows_of_fractions(frame: Frame) -> list[int]:
    """A few typed rows of fractions, among rows of much larger figures, hold weights or rates."""
    digits, top = frame.digits, frame.block.area.top
    which = frame.body[
        (digits.column[frame.body] >= frame.first_figure_column) & (digits.value[frame.body] != 0)
    ]
    sizes, rows = np.abs(digits.value[which]), digits.row[which] - top
    counts = np.bincount(rows)
    is_of_fractions = (np.bincount(rows, sizes < 1) == counts) & (counts > 1)
    if not is_of_fractions.any() or is_of_fractions.sum() * 3 > np.count_nonzero(counts):
        return []
    is_beside = ~is_of_fractions[rows] & among(
        digits.column[which], digits.column[which[is_of_fractions[rows]]]
    )
    found: list[int] = (np.flatnonzero(is_of_fractions) + top).tolist()
    return found if is_beside.any() and (sizes[is_beside] >= 2).mean() >= _NEARLY_ALL else []


def _row_stands_apart(frame: Frame, row: int, first_text: tuple[int, str]) -> bool:
    """Under columns of amounts stand rows of shares and counts. A record that is named so is still one."""
    column, name = first_text[0], label(first_text[1])
    if column >= frame.first_figure_column or not (name.says_percent or _may_stand_apart(frame, name)):
        return False
    digits = frame.digits
    figures = digits.within(frame.block.area._replace(top=row, bottom=row, left=frame.first_figure_column))
    values = digits.value[figures]
    if name.says_percent:
        return bool(frame.special_rows) or bool(digits.calculated[figures].all())
    if name.may_name_a_code and not _names_a_sample_size(name):
        return bool(((values >= _LONG_CODE) & (values % 100 != 0)).all())
    is_the_only = sum(texts[0][1] == name.text for texts in frame.texts.values()) == 1
    return (
        is_the_only and not digits.places[figures].any() and len(next(iter(frame.texts.values()))[0][1]) > 2
    )


def _may_stand_apart(frame: Frame, name: Label) -> bool:
    return _names_a_sample_size(name) or (len(frame.figure_columns) == 1 and name.names_a_code)


def _names_a_sample_size(name: Label) -> bool:
    return name.text.lower().strip(" .:") in ("n", "count", "obs", "observations")
