"""A table's rows, headings and numbers, gathered once for the rules that ask about them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from ....core.arrays import Ints, groups
from ....text.numbers import displayed, is_date, is_general
from ....xlsx.address import Area
from ....xlsx.cells.contents import Kind
from ...content import Content, Row, Value, figure_columns, is_year
from .. import words
from ..quantities import Quantities, shows_percent
from .meanings import Series
from .rows import body_rows, label_of, special_rows

_MOST_LABEL_COLUMNS = 4
_SAMPLED_CELLS, _SAMPLED_FORMULAS = 200, 3  # of each column or row


class Inside:
    """Offsets count from the table's corner. `numbers` and `by_column` index the sheet's cells."""

    def __init__(
        self,
        quantities: Quantities,
        area: Area,
        header_rows: int,
        caption: str,
        label_columns: int | None = None,
    ) -> None:
        self.quantities, self.area, self.caption = quantities, area, caption
        self.content = content = quantities.content
        self.body = area._replace(top=area.top + header_rows)
        self.header = content.rows(
            content.sheet.cells.within(area._replace(bottom=self.body.top - 1)), area.columns
        )
        self.rows = body_rows(content, self.body) if self.body.rows > 0 else []
        self.headings = _headings(content, area, self.header)
        self.label_columns = self._count_label_columns() if label_columns is None else label_columns
        self.special_rows = special_rows(content, area, self.rows, self.header, self.label_columns)
        self.has_scaled = False  # whether some of its percentages are typed times 100
        self._find_numbers()

    @cached_property
    def is_a_matrix(self) -> bool:
        """Its rows are named as its columns are, as in a correlation, so no heading says what a figure is."""
        labels = [label_of(row) for row in self.rows[:3]]
        headings = [each[-1] for each in self.headings[self.label_columns :][:3]]
        return len(labels) > 1 and all(labels) and labels == headings

    def series(self, which: Ints, label: str, context: str) -> Series:
        cells, quantities = self.content.sheet.cells, self.quantities
        sample = which[:: len(which) // _SAMPLED_CELLS + 1]
        codes = [self.content.styles[style].number_format for style in cells.style[sample].tolist()]
        formatted = [code for code in codes if not is_general(code)]
        calculated = sample[cells.has_formula[sample]]
        step = len(calculated) // _SAMPLED_FORMULAS
        tried = calculated[step // 2 :: step + 1]
        places = cells.row[sample], cells.column[sample]
        return Series(
            label,
            cells.numbers(which),
            context,
            beside_scaled=self.has_scaled,
            typed_share=1 - len(calculated) / len(sample),
            percent_share=sum(map(shows_percent, formatted)) / len(codes),
            date_share=sum(map(is_date, formatted)) / len(codes),
            formatted_share=len(formatted) / len(codes),
            evidence=[quantities.evidence(int(cells.row[cell]), int(cells.column[cell])) for cell in tried],
            used_as_rate=partial(quantities.share_used_as_rate, *places),
            used_as_scaled=partial(quantities.share_used_as_scaled, *places),
        )

    def _count_label_columns(self) -> int:
        """The columns before the first of figures. Dates, years or a serial number may lead them."""
        figures = figure_columns(row for row in self.rows if not row.lone)
        present = sorted(figures)
        if len(present) < 2 or not any(figures.values()):
            return int(len(present) > 1)
        leading = present[0]
        rest = present[1:] if figures[leading] and self._is_an_index(leading) else present
        first_figure = next((column for column in rest if figures[column]), leading + 1)
        labels = [column for column in present if column < first_figure]
        return (
            first_figure - self.area.left
            if len(labels) <= _MOST_LABEL_COLUMNS
            else leading - self.area.left + 1
        )

    def _is_an_index(self, column: int) -> bool:
        values = [row.first for row in self.rows if row.first.column == column and row.figures]
        numbers = [value.number for value in values if value.number is not None]
        counts = len(numbers) > 1 and all(b - a == 1 for a, b in pairwise(numbers[:6]))
        dated = all(is_date(value.style.number_format) for value in values)
        named = words.CODE.end(self.headings[column - self.area.left][-1])
        is_sparse = len(numbers) * 4 <= len(self.rows)
        numbers_sections = is_sparse and all(number in range(100) for number in numbers)
        return not numbers or counts or numbers_sections or dated or named or all(map(is_year, numbers))

    def _find_numbers(self) -> None:
        """The body's numbers and its formulas of unknown result, without those of repeated headers."""
        cells = self.content.sheet.cells
        which = cells.within(self.body)
        for special in self.special_rows:
            if special.role == "header":
                which = which[cells.row[which] != self.area.top + special.offset]
        kinds, offsets = cells.kind[which], cells.column[which] - self.area.left
        is_number = (kinds == Kind.NUMBER) | cells.unknown[which]
        self.word_counts = np.bincount(
            offsets[(kinds >= Kind.TEXT) & ~is_number], minlength=self.area.columns
        )
        self.numbers = which[is_number]
        self.by_column = {offset: self.numbers[part] for offset, part in groups(offsets[is_number])}


def _headings(content: Content, area: Area, header: Sequence[Row]) -> list[list[str]]:
    """For each column, its headings from the top level down, or one empty text."""
    headings: list[list[str]] = [[] for _ in range(area.columns)]
    merges = content.merges(area._replace(bottom=header[-1].number)) if header else []
    ends = {merge[:2]: merge.right for merge in merges}
    for row in header:
        for value in row.values:
            for column in range(
                value.column, min(ends.get((row.number, value.column), value.column), area.right) + 1
            ):
                headings[column - area.left].append(_shown(value))
    return [each or [""] for each in headings]


def _shown(value: Value) -> str:
    return value.text if value.number is None else displayed(value.number, value.style.number_format)
