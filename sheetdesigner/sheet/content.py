"""The rows of a block as plain objects, for the code that looks at a few of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, cached_property, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..text.numbers import is_date
from ..xlsx.address import Area
from ..xlsx.areas import as_list, meeting
from ..xlsx.cells.values import Kind
from ..xlsx.references.lookup import Formula, FormulaLookup
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import Style

READ_WHOLE = 250  # rows; of a longer table, only the ends and the first special rows are read
SAMPLE_ROWS, SAMPLE_VALUES = 24, 40  # of a block and of each row, which is enough to tell its shape
PROSE = 30  # characters from which a lone text is a sentence rather than a label
_SHORTEST_REPEATED = 12  # characters; shorter texts that fill a row, such as "Yes", are values
_TYPED_NUMBER = re.compile(r"[-+(<>$€£¥]* ?\d[\d.,'/:\- \xa0]*[%)€x]*(?: ?\(.*\d\))?")
_PLACEHOLDER = re.compile(r"[-–—.*_ ]*|n[/.]?[am]\.?|nan|null|none|tb[acd]|x", re.IGNORECASE)
_TYPED_PERIOD = re.compile(r"(19|20)\d\d|\d\d?")  # a year, or the number of a quarter or a month


class Sort(Enum):
    WORD = "word"
    FIGURE = "figure"  # a number or a date, even if typed as text; an error; a result that is not known
    FLAG = "flag"  # TRUE or FALSE
    PLACEHOLDER = "placeholder"  # a dash, "n/a", or a formula that shows nothing


class Value(NamedTuple):
    column: int
    sort: Sort
    text: str  # without spaces around it; empty for a number
    number: float | None
    style: Style
    calculated: bool
    indent: int  # leading spaces, and steps of the cell's own indent

    @property
    def is_error(self) -> bool:
        """It is an error, or a result that is not known."""
        return self.sort is Sort.FIGURE and self.number is None and not self.text


def is_year(number: float) -> bool:
    return 1900 <= number <= 2100 and number % 1 == 0


def is_period(value: Value) -> bool:
    """Says whether the value is a year or a date."""
    if value.number is None:
        return False
    is_a_time_of_day = value.number < 1
    return is_year(value.number) or (is_date(value.style.number_format) and not is_a_time_of_day)


class Row:
    """The values of one row of a block."""

    def __init__(self, number: int, values: list[Value]) -> None:
        self.number, self.values = number, values
        self.first = values[0]
        self.words = [value for value in values if value.sort is Sort.WORD]
        self.figures = [value for value in values if value.sort in (Sort.FIGURE, Sort.FLAG)]

    @cached_property
    def texts(self) -> list[str]:
        return [value.text for value in self.values]

    @cached_property
    def columns(self) -> set[int]:
        return {value.column for value in self.values}

    @cached_property
    def lone(self) -> bool:
        """Whether it is one text, or one that an export repeated across a merge."""
        repeated = len(self.first.text) > _SHORTEST_REPEATED and len(set(self.texts)) == 1
        return bool(self.first.text) and (len(self.values) == 1 or repeated)

    @cached_property
    def has_periods(self) -> bool:
        """Whether its figures are successive years, dates or counts, as headings are."""
        numbers = [
            float(each.text) if _TYPED_PERIOD.fullmatch(each.text) else each.number for each in self.figures
        ]
        series = [number for number in numbers if number is not None]
        if len(series) < 2 or len(series) < len(numbers) * 0.75:
            return False
        steps = [later - earlier for earlier, later in pairwise(series)]
        ordered = max(sum(step >= 0 for step in steps), sum(step <= 0 for step in steps)) >= 0.7 * len(steps)
        dated = sum(is_date(each.style.number_format) for each in self.figures) >= max(len(series) * 0.8, 3)
        counted = (
            len(steps) >= 3
            and sum(round(step, 6) == 1 for step in steps) >= max(len(steps) * 0.8, 3)
            and (series[0] < 32 or is_year(round(series[0])))
        )
        return counted or (dated and ordered and any(steps)) or all(map(is_year, series))

    @cached_property
    def could_head(self) -> bool:
        """Whether it holds only what a header can: words, periods, and figures typed as text."""
        return self.has_periods or all(value.text for value in self.figures)

    @cached_property
    def emphasised(self) -> bool:
        marked = sum(value.style.font.bold or value.style.is_coloured for value in self.values)
        return marked > len(self.values) * 0.7

    @property
    def painted(self) -> bool:
        return sum(value.style.is_coloured for value in self.values) > len(self.values) * 0.7

    @property
    def label(self) -> str:
        """Returns the words before the row's first figure."""
        end = next((value.column for value in self.figures if value.column > self.first.column), None)
        return " ".join(value.text for value in self.words[:3] if end is None or value.column < end)


def pattern_of(text: str) -> str:
    """Reduces each run of capitals, of small letters and of digits to one sign."""
    return re.sub(r"\d+", "9", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", text)))


def figure_columns(rows: Iterable[Row]) -> dict[int, bool]:
    """For each column with values in these rows, whether at least half of them are figures."""
    votes: Counter[int] = Counter()
    for row in rows:
        for value in row.figures:
            votes[value.column] += 1
        for value in row.words:
            votes[value.column] -= 1
    return {column: vote >= 0 for column, vote in votes.items()}


class Content:
    def __init__(self, sheet: Sheet, styles: Sequence[Style], formulas: FormulaLookup) -> None:
        self.sheet, self.styles, self.formulas = sheet, styles, formulas
        self._rows_in = cache(lambda area: self.rows(sheet.cells.within(area)))
        self.formula = cache(self._find_formula)

    def head(self, area: Area, rows: int = SAMPLE_ROWS) -> Sequence[Row]:
        """The rows that hold a value, among the area's first."""
        return self._rows_in(area._replace(bottom=min(area.bottom, area.top + rows)))

    def body_rows(self, body: Area, special: Sequence[int] = ()) -> Sequence[Row]:
        """Returns all the rows of a short table, or a long one's ends with its first special rows."""
        if body.rows <= READ_WHOLE:
            return self.head(body, READ_WHOLE) if body.rows > 0 else []
        cells = self.sheet.cells
        ends = [*range(body.top, body.top + 30), *range(body.bottom - 10, body.bottom + 1)]
        near = (number + step for number in special[:SAMPLE_ROWS] for step in (-1, 0, 1))
        numbers = sorted(each for each in {*ends, *near} if body.top <= each <= body.bottom)
        return self.rows(np.concatenate([cells.within(body._replace(top=n, bottom=n)) for n in numbers]))

    def records(self, area: Area) -> list[Row]:
        """The first rows that hold more than a lone text."""
        return [row for row in self.head(area) if not row.lone]

    def merges(self, area: Area) -> list[Area]:
        merges = self.sheet.merges
        return as_list(merges[meeting(merges, area)]) if len(merges) else []

    def rows(self, which: Ints, most_values: int = SAMPLE_VALUES) -> list[Row]:
        """These of the sheet's cells, which must be in reading order, row by row."""
        cells = self.sheet.cells
        which = which[cells.filled[which]]
        if len(which) > most_values:
            numbers = cells.row[which]
            which = which[np.arange(len(which)) - numbers.searchsorted(numbers) < most_values]
        kinds = np.where(cells.unknown[which], _UNKNOWN, cells.kind[which]).tolist()
        fields = cells.column[which], cells.texts(which), cells.numbers(which), cells.style[which]
        values = map(
            self._value, kinds, *(each.tolist() for each in fields), cells.has_formula[which].tolist()
        )
        pairs = (pair for pair in zip(cells.row[which].tolist(), values, strict=True) if pair[1])
        return [
            Row(number, [value for _, value in run if value])
            for number, run in groupby(pairs, lambda pair: pair[0])
        ]

    def _value(
        self, kind: int, column: int, text: str, number: float, style_id: int, calculated: bool
    ) -> Value | None:
        style = self.styles[style_id]
        if kind == _NUMBER:
            return Value(column, Sort.FIGURE, "", number, style, calculated, 0)
        if kind == _CONSTANT and not text.startswith("#"):
            return Value(column, Sort.FLAG, "", None, style, calculated, 0)
        if kind in (_UNKNOWN, _CONSTANT):
            return Value(column, Sort.FIGURE, "", None, style, calculated, 0)
        stripped, sort, spaces = _read_text(text)
        if not (stripped or calculated):
            return None
        return Value(column, sort, stripped, None, style, calculated, spaces + style.indent)

    def _find_formula(self, row: int, column: int) -> Formula | None:
        return self.formulas.at(self.sheet.name, row, column)


_NUMBER, _CONSTANT, _UNKNOWN = int(Kind.NUMBER), int(Kind.CONSTANT), -1


@lru_cache(maxsize=8192)
def _read_text(text: str) -> tuple[str, Sort, int]:
    """The text without spaces around it, its sort, and the number of spaces before it."""
    stripped = text.strip()
    if _PLACEHOLDER.fullmatch(stripped):
        return stripped, Sort.PLACEHOLDER, 0
    sort = Sort.FIGURE if len(stripped) < 2 * PROSE and _TYPED_NUMBER.fullmatch(stripped) else Sort.WORD
    return stripped, sort, len(text) - len(text.lstrip())
