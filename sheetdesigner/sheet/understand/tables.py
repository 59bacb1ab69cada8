"""Reads the inside of a table: its label columns, its special rows and what its numbers mean."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from ...core.arrays import Ints, Mask, groups, linked
from ...text.numbers import displayed, is_date, is_general
from ...xlsx.address import Area
from ...xlsx.cells.contents import Kind
from ..model import OWN_MEANINGS, Column, Meaning, Table
from . import words
from .content import SAMPLE_ROWS, Content, Row, Sort, Value, figure_columns, is_period, is_year
from .expressions import parse
from .headers import EVIDENT, LIKELY
from .marks import author_marks
from .meanings import Series, is_a_count, meaning_of
from .quantities import Quantities, shows_percent
from .rows import READ_WHOLE, body_rows, label_of, special_rows
from .sums import CONDITIONAL_SUMS

_MOST_LABEL_COLUMNS = 4
_LETTERED_CODE = re.compile(r"[A-Z]+[-/]?\d{2,}\w*|\d{3,}[-/]?[A-Z]{2,}\w*")
_OUTLINE_STEPS = 0.1, 0.01
_MOST_MEASURES = 20  # rows; more of them, with no section or total, are records of different sizes
_LONG_CODE = 1_000_000
_LARGEST_MARK = 200
_MOST_LIKE_MARKS = 0.2  # the share of the other figures that may be small whole numbers too
_SAMPLED_FORMULAS = 3  # of each column or row


class TableReader:
    """One is made for each block of rows and columns, and asked again as percentages are found elsewhere."""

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
        self.marks = author_marks(area, self.header, self.rows, self.special_rows)
        self._has_scaled = False  # whether some of its percentages are typed times 100
        self._find_numbers()
        for row in self.rows if self.body.rows <= READ_WHOLE else ():
            if row.words and (calculated := [value for value in row.figures if value.calculated]):
                quantities.note_factors(row.number, calculated[-1].column)

    def read(self) -> Table:
        table = self._read()
        meanings = [*(column.meaning for column in table.columns), *table.row_meanings.values()]
        if "scaled percent" in meanings and "percent" in meanings and not self._has_scaled:
            self._has_scaled = True
            table = self._read()
        self._note_percentages(table)
        return table

    def _read(self) -> Table:
        by_rows = self._rows_are_measures()
        row_meanings = self._row_meanings(by_rows)
        rate_rows = [
            self.area.top + offset for offset, meaning in row_meanings.items() if "percent" in meaning
        ]
        columns = [self._column(offset, by_rows, rate_rows) for offset in range(self.area.columns)]
        columns = self._with_shares(columns)
        like = self._like_columns(columns)
        columns = [replace(column, like=int(first)) for column, first in zip(columns, like, strict=True)]
        return Table(
            tuple(columns),
            self.label_columns,
            self.special_rows,
            row_meanings,
            self._is_list(by_rows),
            self.marks,
            dict(self._cell_meanings()),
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
        numbers_sections = len(numbers) * 4 <= len(self.rows) and all(
            number in range(100) for number in numbers
        )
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
        self._word_counts = np.bincount(
            offsets[(kinds >= Kind.TEXT) & ~is_number], minlength=self.area.columns
        )
        self._numbers = which[is_number]
        self._by_column = {offset: self._numbers[part] for offset, part in groups(offsets[is_number])}

    def _rows_are_measures(self) -> bool:
        """Each row is then a quantity of its own, as in a statement, and the columns are periods."""
        if not self.label_columns or self.body.rows > READ_WHOLE or not any(map(label_of, self.rows[:5])):
            return False
        figures = [offset for offset in self._by_column if offset >= self.label_columns]
        if not self.header:
            by_row, by_column = self._spreads()
            return len(figures) < 2 or by_row <= by_column + 0.2
        periods = sum(words.PERIOD.occur_in(" ".join(self.headings[offset])) for offset in figures)
        if any(row.has_periods for row in self.header) or periods * 2 > len(figures) > 1:
            return True
        if len(figures) == 1:
            return self._mixes_quantities(figures[0])
        if len(self.rows) > _MOST_MEASURES and not self.special_rows:
            return False
        by_row, by_column = self._spreads()
        return len(self._numbers) > 5 and by_row * 2 + 0.2 < by_column

    def _mixes_quantities(self, offset: int) -> bool:
        """Under a heading such as "Value" stand amounts, rates and counts alike."""
        sizes = np.abs(self.content.sheet.cells.numbers(self._by_column[offset]))
        if _names_a_rate(self.headings[offset][-1]):
            return False
        labels = [label_of(row) for row in self.rows]
        named = any(each.end(label) for label in labels for each in (words.YEAR, words.CODE, words.RATE))
        has_fractions = bool(((sizes > 0) & (sizes < 1)).any())
        return (named or (has_fractions and any(map(_names_a_rate, labels)))) and len(set(labels)) == len(
            labels
        )

    def _spreads(self) -> tuple[float, float]:
        """How far the figures of a row, and those of a column, typically lie apart, in powers of ten."""
        cells = self.content.sheet.cells
        which = self._numbers[cells.column[self._numbers] >= self.area.left + self.label_columns]
        which = which[cells.numbers(which) != 0]
        magnitudes = np.log10(np.abs(cells.numbers(which)))

        def spread(lines: Ints) -> float:
            lines = lines - lines.min(initial=0)
            means = np.bincount(lines, magnitudes) / np.maximum(np.bincount(lines), 1)
            return float(np.abs(magnitudes - means[lines]).mean()) if len(lines) else 0.0

        return spread(cells.row[which]), spread(cells.column[which])

    def _row_meanings(self, by_rows: bool) -> dict[int, Meaning]:
        """Where the columns are the measures, only a row of percentages or counts has its own meaning."""
        if not self.label_columns or self.body.rows > READ_WHOLE:
            return {}
        cells, labels = self.content.sheet.cells, {row.number: label_of(row) for row in self.rows}
        rated = [o for o in self._by_column if _names_a_rate(self.headings[o][-1])] if by_rows else []
        offsets = cells.column[self._numbers] - self.area.left
        which = self._numbers[(offsets >= self.label_columns) & ~np.isin(offsets, np.array(rated, int))]
        sections = [
            self.area.top + each.offset for each in self.special_rows if each.role in ("section", "header")
        ]
        counts = {row.number - self.area.top for row in self.rows if self._is_a_count(row)}
        found: dict[int, Meaning] = {}
        for offset, part in groups(cells.row[which] - self.area.top):
            number = self.area.top + offset
            if not by_rows and offset in counts:
                found[offset] = "count"
            if not by_rows and not self._could_be_rates(which[part], labels.get(number, "")):
                continue
            section = next((labels.get(row, "") for row in reversed(sections) if row < number), None)
            context = f"{self.caption} {self.headings[0][-1]}".strip() if section is None else section
            series = self._series(which[part], labels.get(number, ""), context)
            meaning, _ = meaning_of(series)
            if by_rows and meaning in ("amount", "number") and is_a_count(series):
                found[offset] = "count"
            elif by_rows or meaning == "percent":
                found[offset] = meaning
        return found

    def _is_a_count(self, row: Row) -> bool:
        """Among statistics "N" is a count, and in a plain list it is a letter.

        A row of years or units is one too where the author gave other rows a format, and this one none.
        """
        label = label_of(row)
        if words.COUNT.make_up(label):
            is_the_only = (
                sum(label_of(each) == label for each in self.rows) == 1
            )  # "no" may answer a question
            return is_the_only and (len(label) > 1 or len(label_of(self.rows[0])) > 2)
        return words.COUNTED.end(label) and not _is_formatted(row) and any(map(_is_formatted, self.rows))

    def _cell_meanings(self) -> Iterator[tuple[tuple[int, int], Meaning]]:
        """A form has several labels in a row, each with its value, as in `Code: | 1234 | Rate: | 0.2`."""
        cells = self.content.sheet.cells
        for row in self.rows:
            for label, value in pairwise(row.values):
                is_own_label = label.text.endswith((":", "：")) or (not self.header and len(label.text) > 2)
                is_row_label = label is row.first and label.column == self.area.left and not self.header
                if _is_a_labelled_code(label, value) and len(row.figures) == 1:
                    yield (row.number - self.area.top, value.column - self.area.left), "code"
                elif (
                    value.number is not None and label.sort is Sort.WORD and is_own_label and not is_row_label
                ):
                    which = cells.within(Area.cell(row.number, value.column))
                    meaning, confidence = meaning_of(self._series(which, label.text, ""))
                    if meaning in OWN_MEANINGS and confidence >= LIKELY and meaning != "date":
                        yield (row.number - self.area.top, value.column - self.area.left), meaning

    def _could_be_rates(self, which: Ints, label: str) -> bool:
        """In a list, a record that is named like a rate is still a record."""
        cells = self.content.sheet.cells
        is_small = np.abs(cells.numbers(which)).max() < 10
        return bool(
            is_small and (cells.has_formula[which].all() or _names_a_rate(label)) and len(self.special_rows)
        )

    def _column(self, offset: int, by_rows: bool, rate_rows: Sequence[int]) -> Column:
        *groups_above, heading = self.headings[offset]
        which = self._by_column.get(offset, self._numbers[:0])
        if not len(which):
            return Column(heading, "text" if self._word_counts[offset] else "empty")
        if len(which) * 2 < self._word_counts[offset] and not (by_rows and offset >= self.label_columns):
            return Column(heading, "text", LIKELY)
        if rate_rows:
            others = which[~np.isin(self.content.sheet.cells.row[which], rate_rows)]
            which = others if len(others) else which
        if self._is_a_matrix and offset >= self.label_columns:
            return Column(heading, "number", LIKELY)
        if (
            self._holds_codes(offset)
            or self._numbers_an_outline(offset)
            or (by_rows and self._holds_marks(offset))
        ):
            return Column(heading, "code", LIKELY)
        series = self._series(which, heading, " ".join([*groups_above, self.caption]).strip())
        says_enough = any(each.occur_in(heading) for each in (words.AMOUNT, words.RATE, words.CODE))
        if groups_above and not (says_enough or heading.startswith("%")):
            series.label = f"{groups_above[-1]} {heading}" if heading.lower() != "count" else heading
        if not re.search(r"[^\W\d]|%", heading):
            series.label = self._axis_name(offset) or series.label
        series.leads_table = offset == 0 and bool(self.header) and self.area.columns > 1
        series.stands_alone = not (by_rows or self.special_rows or self._has_large_neighbours(offset))
        meaning, confidence = meaning_of(series)
        if by_rows and offset >= self.label_columns and not self._describes_the_rows(offset):
            stands_apart = meaning in OWN_MEANINGS and confidence >= LIKELY and len(self._by_column) > 1
            if not stands_apart or (meaning == "percent" and not _names_a_rate(heading) and rate_rows):
                return Column(heading, "mixed", EVIDENT)
        return Column(heading, meaning, confidence)

    def _describes_the_rows(self, offset: int) -> bool:
        """It is headed, and stands among columns of text before the periods, as a supplier's number does."""
        heading = self.headings[offset][-1]
        is_text_next = offset + 1 < self.area.columns and self._word_counts[offset + 1] * 2 > len(self.rows)
        is_before_figures = any(later > offset + 1 for later in self._by_column)
        return (
            is_text_next
            and is_before_figures
            and heading[:1].isalpha()
            and not words.PERIOD.occur_in(heading)
        )

    def _axis_name(self, offset: int) -> str:
        """In a sensitivity table, one word on the left names a whole column, such as "WACC"."""
        if not offset or self._word_counts[offset - 1] != 1 or offset - 1 in self._by_column:
            return ""
        column = self.area.left + offset - 1
        return next((value.text for row in self.rows for value in row.words if value.column == column), "")

    def _with_shares(self, columns: list[Column]) -> list[Column]:
        """Columns of fractions are percentages if they add up to 1 in every row, as an allocation does."""
        plain = [offset for offset, column in enumerate(columns) if column.meaning == "number"]
        rows = [{value.column - self.area.left: value.number for value in row.figures} for row in self.rows]
        for start in range(len(plain) - 1) if 1 < len(rows) <= SAMPLE_ROWS else ():
            shares = np.array([[row.get(offset) or 0 for offset in plain[start:]] for row in rows])
            is_whole = (np.abs(shares.cumsum(axis=1) - 1) < 1e-6).all(axis=0)
            found = shares[:, : is_whole.argmax() + 1]
            if is_whole.any() and found.min() >= 0 and (found % 1).any():
                run = plain[start : start + found.shape[1]]
                return [
                    replace(each, meaning="percent") if n in run else each for n, each in enumerate(columns)
                ]
        return columns

    def _has_large_neighbours(self, offset: int) -> bool:
        columns = self.area.left + offset - 1, self.area.left + offset + 1
        beside = (
            value for row in self.rows[:SAMPLE_ROWS] for value in row.figures if value.column in columns
        )
        return any(abs(value.number or 0) >= 1000 and not is_period(value) for value in beside)

    def _holds_codes(self, offset: int) -> bool:
        """Its whole numbers stand among texts like "TYE45", which no amount does."""
        if not self._word_counts[offset]:
            return False
        values = [
            value for row in self.rows for value in row.values if value.column == self.area.left + offset
        ]
        codes = sum(bool(_LETTERED_CODE.fullmatch(value.text)) for value in values)
        are_whole = all(value.number % 1 == 0 for value in values if value.number is not None)
        return are_whole and codes * 10 >= len(values) and codes > 1

    def _numbers_an_outline(self, offset: int) -> bool:
        """It leads lines of text with 1.1, 1.2, 2.1 and so on, where 1.20 would be another number."""
        is_before_text = offset == 0 and self.area.columns > 1 and 1 not in self._by_column
        values = [row.first for row in self.rows if row.first.column == self.area.left]
        numbers = [value.number for value in values if value.number is not None and not value.calculated]
        steps = [round(later - earlier, 6) for earlier, later in pairwise(numbers)]
        return (
            is_before_text
            and len(steps) > 1
            and sum(step in _OUTLINE_STEPS for step in steps) * 2 > len(steps)
        )

    def _holds_marks(self, offset: int) -> bool:
        """Beside a statement's figures, a few small whole numbers are ranks or refer to its notes."""
        cells, which, heading = self.content.sheet.cells, self._by_column[offset], self.headings[offset][-1]
        if offset < self.label_columns or (heading and not words.NOTE.make_up(heading)):
            return False

        def are_marks(which: Ints) -> Mask:
            numbers = cells.numbers(which)
            codes = (self.content.styles[style].number_format for style in cells.style[which].tolist())
            is_plain = np.fromiter(map(is_general, codes), bool) & ~cells.has_formula[which]
            return is_plain & (numbers % 1 == 0) & (numbers > 0) & (numbers <= _LARGEST_MARK)  # type: ignore[no-any-return]

        others = np.setdiff1d(self._numbers, which, assume_unique=True)
        return bool(are_marks(which).all() and len(others) and are_marks(others).mean() < _MOST_LIKE_MARKS)

    @cached_property
    def _is_a_matrix(self) -> bool:
        """Its rows are named as its columns are, as in a correlation, so no heading says what a figure is."""
        labels = [label_of(row) for row in self.rows[:3]]
        headings = [each[-1] for each in self.headings[self.label_columns :][:3]]
        return len(labels) > 1 and all(labels) and labels == headings

    def _series(self, which: Ints, label: str, context: str) -> Series:
        cells, quantities = self.content.sheet.cells, self.quantities
        sample = which[:: len(which) // 200 + 1]
        codes = [self.content.styles[style].number_format for style in cells.style[sample].tolist()]
        formatted = [code for code in codes if not is_general(code)]
        calculated = sample[cells.has_formula[sample]]
        tried = calculated[
            len(calculated) // (2 * _SAMPLED_FORMULAS) :: len(calculated) // _SAMPLED_FORMULAS + 1
        ]
        places = cells.row[sample], cells.column[sample]
        return Series(
            label,
            cells.numbers(which),
            context,
            beside_scaled=self._has_scaled,
            typed_share=1 - len(calculated) / len(sample),
            percent_share=sum(map(shows_percent, formatted)) / len(codes),
            date_share=sum(map(is_date, formatted)) / len(codes),
            formatted_share=len(formatted) / len(codes),
            evidence=[quantities.evidence(int(cells.row[cell]), int(cells.column[cell])) for cell in tried],
            used_as_rate=partial(quantities.share_used_as_rate, *places),
            used_as_scaled=partial(quantities.share_used_as_scaled, *places),
        )

    def _like_columns(self, columns: Sequence[Column]) -> Ints:
        """For each column, the first in the same unit: one is added to the other, or both are periods."""
        cells, left = self.content.sheet.cells, self.area.left
        plain = [offset for offset in self._by_column if columns[offset].meaning in ("amount", "number")]
        periods = [offset for offset in plain if words.PERIOD.make_up(columns[offset].heading)]
        pairs = list(pairwise(plain if self._is_a_matrix else periods))
        for offset in plain:
            if cells.has_formula[cell := self._by_column[offset][0]]:
                row = int(cells.row[cell])
                areas = [
                    each
                    for each in self.quantities.added(row, left + offset)
                    if each.top == each.bottom == row
                ]
                pairs += [
                    (offset, other)
                    for other in plain
                    if any(a.left <= left + other <= a.right for a in areas)
                ]
        return linked(len(columns), *np.array(pairs, np.int64).reshape(-1, 2).T)

    def _is_list(self, by_rows: bool) -> bool:
        if not self.header or len(self.rows) < 2 or by_rows or self.special_rows:
            return False
        if self._sums_up_another_block():
            return False
        has_blank_rows = self.rows[-1].number - self.body.top >= len(self.rows)
        return self.body.rows > READ_WHOLE or not has_blank_rows

    def _sums_up_another_block(self) -> bool:
        """Nobody adds records to a table whose figures are all conditional sums and counts."""
        first = self.rows[0]
        formulas = [
            each.calculated and self.content.formula(first.number, each.column) for each in first.figures
        ]
        trees = [parse(formula.skeleton) for formula in formulas if formula]
        return (
            bool(trees)
            and len(trees) == len(formulas)
            and any(tree.kind in CONDITIONAL_SUMS for tree in trees)
        )

    def _note_percentages(self, table: Table) -> None:
        area, body = self.area, self.body
        found = [
            body._replace(left=area.left + offset, right=area.left + offset)
            for offset, column in enumerate(table.columns)
            if column.meaning == "percent"
        ]
        found += [
            Area(area.top + offset, area.left + table.label_columns, area.top + offset, area.right)
            for offset, meaning in table.row_meanings.items()
            if meaning == "percent"
        ]
        self.quantities.percentages += [each for each in found if each not in self.quantities.percentages]


def _is_a_labelled_code(label: Value, value: Value) -> bool:
    """Under any heading, a long number beside "Phone" or "SSN" is one. A short one may be the phone bill."""
    number = 0 if value.calculated else value.number or 0
    return number >= _LONG_CODE and number % 100 != 0 and number % 1 == 0 and words.CODE.end(label.text)


def _is_formatted(row: Row) -> bool:
    return any(not is_general(value.style.number_format) for value in row.figures if not value.text)


def _names_a_rate(heading: str) -> bool:
    return "%" in heading or words.PERCENT.occur_in(heading) or words.RATE.end(heading)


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
