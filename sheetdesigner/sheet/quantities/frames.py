"""A block of figures with the words around them, and whether its rows or its columns are the measures."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints, among, distinct
from ...xlsx.areas import meeting
from ...xlsx.cells.values import Kind
from ..content import Content
from ..model import Component, SheetModel
from .digits import Digits
from .labels import Label, label

LONGEST_STATEMENT = 250  # A table with more rows is a list of records, whose rows are not read one by one.
_MOST_MEASURES = 20  # More rows, with no section or total, are records of different sizes.
_LIKE_SPREAD = 0.2  # Two spreads within this many powers of ten are the same.
_SINGLED_OUT_SHARE = 1 / 3
_LONGEST_UNIT, _LONGEST_SCALE = 12, 80  # In characters.
_MOST_TEXTS = 2000  # If a table has more different ones, any of them may name a currency.
_SCALE = re.compile(
    r"['’$€£(]000|\b000s|(?<!\d )(?:thousand|million|billion)|\b(?:mn|bn|mio|tsd)\b"
    r"|[$€£] ?[km]\b|[千万億亿][元円]",
    re.IGNORECASE,
)


class Frame:
    """`body` has the places among the sheet's `digits` of the figures that are in no header."""

    def __init__(
        self,
        content: Content,
        digits: Digits,
        block: Component,
        singled_out: Callable[[], Ints],
        is_scaled: Callable[[], bool],
    ) -> None:
        self.content, self.digits, self.block, self.caption = content, digits, block, label(block.caption)
        self._sheet_is_scaled = is_scaled
        self._singled_out, area, table = singled_out, block.area, block.table
        self.columns = table.columns if table else ()
        self.first_figure_column = area.left + (table.label_columns if table else 0)
        self.special_rows = (
            {area.top + each.offset: each.role for each in table.special_rows} if table else {}
        )
        self.is_short = area.rows <= LONGEST_STATEMENT
        which = digits.within(area)
        is_heading = digits.row[which] < block.body.top
        if repeats := [row for row, role in self.special_rows.items() if role == "header"]:
            is_heading |= among(digits.row[which], repeats)
        self.headings, self.body = which[is_heading], which[~is_heading] if is_heading.any() else which

    def heading(self, column: int) -> Label:
        return label(self.columns[column - self.block.area.left].heading if self.columns else "")

    def groups(self, column: int) -> Label:
        return label(self.columns[column - self.block.area.left].groups if self.columns else "")

    @cached_property
    def texts(self) -> dict[int, list[tuple[int, str]]]:
        """Holds the column and the text of each cell with words, row by row. A long table has none."""
        cells, found = self.content.sheet.cells, defaultdict(list)
        if self.is_short:
            which = cells.within(self.block.body)
            which = which[cells.kind[which] == Kind.TEXT]
            fields = cells.row[which].tolist(), cells.column[which].tolist(), cells.texts(which).tolist()
            for row, column, text in zip(*fields, strict=True):
                if label(text).has_words:
                    found[row].append((column, text.strip()))
        return found

    def label_of(self, row: int, first: int, last: int, after: int = 0) -> Label:
        """Returns the words between two columns before some figures of a row, and any unit behind them."""
        texts = self.texts.get(row, ())
        words = [text for column, text in texts if after < column < first][-3:]
        units = [text for column, text in texts if column == last + 1 and len(text) <= _LONGEST_UNIT]
        unit = next((text for text in units if label(f"({text})").names_a_unit or text == "%"), "")
        return label(" ".join(words) + (f" ({unit})" if unit else ""))

    def section_of(self, row: int) -> Label:
        above = (
            each for each, role in self.special_rows.items() if each < row and role in ("section", "header")
        )
        texts = self.texts.get(max(above, default=0))
        return label(texts[0][1]) if texts else self.heading(self.block.area.left)

    @cached_property
    def figure_columns(self) -> list[int]:
        columns = distinct(self.digits.column[self.body]).tolist() if len(self.body) else []
        return [column for column in columns if column >= self.first_figure_column]

    @cached_property
    def periods(self) -> list[int]:
        """Lists the columns that are headed by a period, if most are."""
        headed = set(self.digits.column[self.headings].tolist())
        names = {
            column: [each for each in (self.heading(column), self.groups(column)) if each.names_a_period]
            for column in self.figure_columns
        }
        found = [column for column in self.figure_columns if column in headed or names[column]]
        # One year over all the columns dates the table, and makes no periods of them.
        are_several = len(headed) > 1 or len({each for own in names.values() for each in own}) > 1
        return found if are_several and len(found) * 2 > len(self.figure_columns) else []

    @cached_property
    def rows_under_periods(self) -> set[int]:
        """Holds the rows that have a figure for some period."""
        is_dated = among(self.digits.column[self.body], self.periods)
        return set(self.digits.row[self.body[is_dated]].tolist())

    @cached_property
    def by_rows(self) -> bool:
        """Each row is a measure of its own, as in a statement or a list of inputs."""
        if not (self.is_short and self.texts and self.figure_columns):
            return False
        if self.figure_columns[0] == self.block.area.left:
            return False
        if len(self.figure_columns) == 1:
            return self._mixes_measures(self.figure_columns[0])
        by_row, by_column = self._spreads
        if not self.block.header_rows:
            return by_row <= by_column + _LIKE_SPREAD
        if self.periods and by_column * 2 + _LIKE_SPREAD >= by_row:
            return True
        is_a_list = self.block.body.rows > _MOST_MEASURES and not self.special_rows
        return not is_a_list and by_row * 2 + _LIKE_SPREAD < by_column

    @cached_property
    def is_a_cross_table(self) -> bool:
        """Its columns hold figures of like size, and so are parts or periods of one measure."""
        by_row, _ = self._spreads if len(self.figure_columns) > 2 else (np.inf, 0)
        return bool(self.periods) or by_row < _LIKE_SPREAD

    @cached_property
    def _spreads(self) -> tuple[float, float]:
        """Holds how many powers of ten the figures of a row, and those of a column, lie apart."""
        digits, which = self.digits, self.body[: LONGEST_STATEMENT * self.block.area.columns]
        which = which[(digits.column[which] >= self.first_figure_column) & (digits.value[which] != 0)]
        magnitudes = np.log10(np.abs(digits.value[which]))
        return _spread(magnitudes, digits.row[which]), _spread(magnitudes, digits.column[which])

    def _mixes_measures(self, column: int) -> bool:
        """Under a heading such as "Value" stand amounts, rates and counts alike."""
        names = [texts[0][1] for texts in self.texts.values()]
        heading = self.heading(column)
        if not self.block.header_rows:
            return len(set(names)) * 2 > len(names)
        if len(set(names)) < len(names) or heading.names_a_share or heading.names_a_unit:
            return False
        if heading.is_generic or heading.names_a_period or self.block.purpose in ("inputs", "key figures"):
            return True
        area = self.block.body._replace(left=column, right=column)
        read_alone = self._singled_out()
        singled_out = set(read_alone[meeting(read_alone, area), 0].tolist())
        sizes = np.abs(self.digits.value[self.digits.within(area)])
        has_rates_among_amounts = ((sizes > 0) & (sizes < 1)).any() and sizes.max() >= 100
        return len(singled_out) > max(len(sizes) * _SINGLED_OUT_SHARE, 1) or bool(
            has_rates_among_amounts and any(label(name).suggests_a_rate for name in names)
        )

    @cached_property
    def states_a_scale(self) -> bool:
        """Its header, its first rows or a line on its sheet gives a scale, such as thousands."""
        headings = (f"{each.groups} {each.heading}" for each in self.columns)
        lines = (texts[0][1] for texts in list(self.texts.values())[:3])
        return bool(_SCALE.search(" ".join([*headings, *lines]))) or self._sheet_is_scaled()

    @cached_property
    def mixes_units(self) -> bool:
        """Its records name their currencies or units, so a format in one row says nothing of the next."""
        if any(label(each.heading).names_the_units for each in self.columns):
            return True
        cells = self.content.sheet.cells
        which = cells.within(self.block.body)
        texts = set(cells.texts(which[cells.kind[which] == Kind.TEXT]).tolist())
        return len(texts) > _MOST_TEXTS or any(label(text).currencies for text in texts)


def states_a_scale(content: Content, structure: SheetModel) -> bool:
    """Returns whether a title, a caption or a short note gives the scale of the sheet's figures."""
    rows = (row for block in structure.blocks if not block.table for row in content.head(block.area))
    return any(len(text) <= _LONGEST_SCALE and _SCALE.search(text) for row in rows for text in row.texts)


def _spread(magnitudes: Floats, lines: Ints) -> float:
    if not len(lines):
        return 0.0
    lines = lines - lines.min()
    means = np.bincount(lines, magnitudes) / np.maximum(np.bincount(lines), 1)
    return float(np.abs(magnitudes - means[lines]).mean())
