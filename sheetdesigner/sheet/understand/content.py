"""A look at the rows of a block: what kind of value stands where, and which row is a header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise

import numpy as np

from ...text.numbers import is_date
from ...xlsx.address import Area
from ...xlsx.cells.contents import Kind
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Style

SAMPLE_ROWS, SAMPLE_COLUMNS = 24, 60
_TYPED_NUMBER = re.compile(r"[-+(<>$€£¥]* ?\d[\d.,'/:\- \xa0]*[%)€]*")
_NO_VALUE = re.compile(r"[-–—.*_ ]*|n/?a|n\.a\.|nan|null|x", re.IGNORECASE)
_FACT = re.compile(
    r".*[:：]|.* by|author|owner|version|currency|source|(last )?updated|as of|report date|fiscal year",
    re.IGNORECASE,
)
_VALUE = re.compile(r"values?|amount|total|result|figure|count|number|actual|details?", re.IGNORECASE)


class Row:
    """The values of one row of a block."""

    def __init__(self, number: int, cells: list[tuple[int, str, float | None, Style]]) -> None:
        self.number = number
        self.columns = [cell[0] for cell in cells]
        self.texts = [cell[1].strip() for cell in cells]
        self.values = [cell[2] for cell in cells]
        self.styles = [cell[3] for cell in cells]

    @cached_property
    def numeric(self) -> dict[int, bool]:
        """For each column, whether it holds a number, typed as text or not. A dash says neither."""
        return {
            column: value is not None or bool(_TYPED_NUMBER.fullmatch(text))
            for column, text, value in zip(self.columns, self.texts, self.values, strict=True)
            if value is not None or not _NO_VALUE.fullmatch(text)
        }

    @cached_property
    def lone(self) -> bool:
        """One text, or one that an export repeated across a merge."""
        alike = len(set(self.texts)) == 1 and (len(self.texts) == 1 or len(self.texts[0]) > 12)
        return alike and self.values[0] is None

    @cached_property
    def periods(self) -> bool:
        """Whether its numbers are successive years, dates or counts, as column heads are."""
        pairs = [(v, s) for v, s in zip(self.values, self.styles, strict=True) if v is not None]
        typed = [float(text) for text in self.texts if re.fullmatch(r"(19|20)[0-9]{2}", text)]
        values = [value for value, _ in pairs] or typed
        if len(values) < 2 or len(values) < sum(self.numeric.values()):
            return False
        steps = [b - a for a, b in pairwise(values)]
        years = all(1900 <= value <= 2100 and value % 1 == 0 for value in values)
        dates = len(pairs) > 2 and all(is_date(style.number_format) for _, style in pairs)
        ordered = sum(step > 0 for step in steps) >= 0.75 * len(steps) or all(step < 0 for step in steps)
        return ((years or dates) and ordered) or (len(steps) > 3 and set(steps) == {1})

    @cached_property
    def wordy(self) -> bool:
        """Whether it could be a header."""
        return self.periods or not any(value is not None for value in self.values)

    @cached_property
    def emphasised(self) -> bool:
        marked = sum(style.font.bold or style.is_coloured for style in self.styles)
        return marked > len(self.styles) * 0.7


class Content:
    def __init__(self, sheet: Sheet, styles: Sequence[Style]) -> None:
        self.sheet, self.styles = sheet, styles
        self._read = cache(self._read_rows)

    def head(self, area: Area) -> Sequence[Row]:
        """The first rows that hold a value."""
        return self._read(area.within(Area(*area[:2], area.top + SAMPLE_ROWS, area.left + SAMPLE_COLUMNS)))

    def tail(self, area: Area) -> Sequence[Row]:
        return self.head(area._replace(top=max(area.top, area.bottom - SAMPLE_ROWS)))

    def records(self, area: Area) -> list[Row]:
        """The first rows that hold more than a lone text."""
        return [row for row in self.head(area) if not row.lone]

    def is_text(self, area: Area) -> bool:
        return bool(self.head(area)) and not self.records(area)

    def numeric_columns(self, rows: Sequence[Row]) -> dict[int, bool]:
        """For each column with values in these rows, whether most are numbers."""
        votes: Counter[int] = Counter()
        for row in rows:
            for column, numeric in row.numeric.items():
                votes[column] += 1 if numeric else -1
        return {column: vote >= 0 for column, vote in votes.items()}

    def header(self, area: Area) -> list[Row]:
        """The rows that head the block's columns, where its values or formats show that some do."""
        rows = self.records(area)
        if len(rows) < 2 or not rows[0].wordy:
            return []
        depth = next((n for n, row in enumerate(rows[:5]) if not row.wordy or (n and _has_figures(row))), 0)
        numeric = self.numeric_columns(rows[depth:])
        labels = [row for row in rows[:depth] if any(numeric.get(column) for column in row.columns)]
        named = labels and (labels[0].periods or not _has_figures(labels[0]))
        if named and (area.columns > 2 or _heads_two_columns(rows, depth)):
            full = next(
                (n for n, row in enumerate(rows[:depth]) if len(row.columns) == len(numeric)), depth - 1
            )
            repeats = full + 1 < depth and len(set(rows[full].texts)) < len(rows[full].texts)
            return rows[: depth if repeats or rows[depth - 1].emphasised else full + 1]
        if rows[0].texts[0].endswith(":"):  # a label with its value
            return []
        depth = next((n for n, row in enumerate(rows[:4]) if not (row.emphasised and row.wordy)), 0)
        return rows[:depth]

    def _read_rows(self, area: Area) -> list[Row]:
        cells = self.sheet.cells
        which = cells.within(area)
        which = which[(cells.kind[which] != Kind.EMPTY) | cells.has_formula[which]]
        numbers = np.where(cells.kind[which] == Kind.TEXT, None, cells.numbers(which))  # type: ignore[call-overload]
        columns = cells.column[which].tolist(), cells.texts(which).tolist(), numbers.tolist()
        found = zip(*columns, (self.styles[style] for style in cells.style[which].tolist()), strict=True)
        runs = groupby(cells.row[which].tolist())
        return [Row(number, [next(found) for _ in run]) for number, run in runs]


def _heads_two_columns(rows: Sequence[Row], depth: int) -> bool:
    """Labelled facts, such as an owner and then a date, also start with words."""
    if depth > 1 or _FACT.fullmatch(rows[0].texts[0]):
        return rows[0].emphasised and not rows[depth].emphasised and not rows[0].texts[0].endswith(":")
    formats = {row.styles[-1].number_format for row in rows[1 : max(len(rows) - 1, 4)]}  # a total may differ
    alike = len(formats) == 1 and sum(map(_has_figures, rows)) * 2 > len(rows) and len(rows) > 2
    return alike or rows[0].emphasised or bool(_VALUE.fullmatch(rows[0].texts[-1]))


def _has_figures(row: Row) -> bool:
    return any(row.numeric.values())
