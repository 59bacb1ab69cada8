"""A table's rows, and headings, gathered once for the rules that ask about them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ....text.numbers import displayed, is_date
from ....xlsx.address import Area
from ...content import Content, Row, Value, figure_columns, is_year
from .. import words
from .rows import body_rows, special_rows

_MOST_LABEL_COLUMNS = 4


class Inside:
    """Offsets count from the table's corner."""

    def __init__(
        self, content: Content, area: Area, header_rows: int, label_columns: int | None = None
    ) -> None:
        self.content, self.area = content, area
        self.body = area._replace(top=area.top + header_rows)
        self.header = content.rows(
            content.sheet.cells.within(area._replace(bottom=self.body.top - 1)), area.columns
        )
        self.rows = body_rows(content, self.body) if self.body.rows > 0 else []
        self.headings = _headings(content, area, self.header)
        self.label_columns = self._count_label_columns() if label_columns is None else label_columns
        self.special_rows = special_rows(content, area, self.rows, self.header, self.label_columns)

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
