"""The rows of a block as plain objects, with the features that the rules of understanding ask about."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, cached_property, lru_cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..text.numbers import is_date
from ..xlsx.address import Area
from ..xlsx.areas import as_list, meeting
from ..xlsx.cells.contents import Kind
from ..xlsx.references.lookup import Formula, FormulaLookup
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import Style

if TYPE_CHECKING:
    from .understand.header.find import Header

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


def _names_a_year(value: Value) -> bool:
    return is_year(float(value.text) if _TYPED_PERIOD.fullmatch(value.text) else value.number or 0)


def is_period(value: Value) -> bool:
    """Whether it is a year or a date."""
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
    def is_labelled_value(self) -> bool:
        return self.first.text.endswith((":", "：", "="))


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


def is_a_group(rows: Sequence[Row]) -> bool:
    """Whether the rows are a word or two, such as "Monday", over longer items with no figures."""
    if len(rows) < 3 or not rows[0].lone or any(row.figures or len(row.values) > 2 for row in rows):
        return False
    heading, items = rows[0].first, [row.first for row in rows[1:]]
    are_items = all(
        item.column == heading.column and len(heading.text) < len(item.text) <= 3 * PROSE for item in items
    )
    return are_items and len(heading.text) <= PROSE and len(heading.text.split()) <= 3


def groups_of(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """The runs of rows between blank ones, if the first two are groups; otherwise none."""
    runs = [
        [row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1].number - pair[0])
    ]
    return list(runs) if len(runs) > 1 and all(map(is_a_group, runs[:2])) else []


def is_one_column_of_figures(rows: Sequence[Row]) -> bool:
    """Whether one word stands over figures, with nothing beside them but empty boxes."""
    columns = {column for row in rows for column in row.columns}
    return len(rows) > 2 and len(columns) == 1 and all(row.figures for row in rows[1:])


def is_running_text(rows: Sequence[Row]) -> bool:
    """Whether the rows are lines to be read in turn, like a citation, though some hold a year or a label."""
    if len(rows) < 2:
        return False
    first, *rest = rows
    if any(len(row.values) > 1 for row in rest) or len({row.first.column for row in rest}) > 1:
        return False
    figures = [value for row in rows for value in row.figures]
    if not all(map(_names_a_year, figures)):
        return False
    if len(first.values) == 2:
        return first.is_labelled_value and first.values[1].column == rest[0].first.column
    return len(first.values) == 1 and bool(first.words) and 0 < len(figures) * 3 <= len(rows)


class Content:
    def __init__(self, sheet: Sheet, styles: Sequence[Style], formulas: FormulaLookup) -> None:
        self.sheet, self.styles, self.formulas = sheet, styles, formulas
        self._rows_in = cache(lambda area: self.rows(sheet.cells.within(area)))
        self.formula = cache(self._find_formula)
        self.headers: dict[Area, Header] = {}  # those found so far, since detection asks for each many times

    def head(self, area: Area, rows: int = SAMPLE_ROWS) -> Sequence[Row]:
        """The rows that hold a value, among the area's first."""
        return self._rows_in(area._replace(bottom=min(area.bottom, area.top + rows)))

    def tail(self, area: Area) -> Sequence[Row]:
        return self.head(area._replace(top=max(area.top, area.bottom - SAMPLE_ROWS)))

    def records(self, area: Area) -> list[Row]:
        """The first rows that hold more than a lone text. Running text has none."""
        rows = self.head(area)
        return [] if is_running_text(rows) else [row for row in rows if not row.lone]

    def is_text(self, area: Area) -> bool:
        return bool(self.head(area)) and not self.records(area)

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
