"""Gives the rows of a table's body their roles: sections, subtotals, totals and repeated headers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from ....core.arrays import Ints, distinct, median
from ....xlsx.address import Area
from ....xlsx.cells.contents import Kind
from ...content import PROSE, Content, Row, Sort, figure_columns, groups_of
from ...model import EVIDENT, LIKELY, PLAUSIBLE, RowRole, SpecialRow
from .. import words
from ..detect.cuts import is_note
from .sums import Sum, calculated_sum, typed_sums

READ_WHOLE = 250  # rows; of a longer table, only those that stand out are read
_MOST_STANDING_OUT = 3000
_MOST_ROWS_PER_RECORD = 2.5
_LONGEST_MARK = 4  # characters, as in "II." before a section's heading
_LONGEST_SECTION = 100  # characters


def body_rows(content: Content, body: Area) -> Sequence[Row]:
    """All the rows of a short table. Of a long one: its ends, and the odd rows with their neighbours."""
    if body.rows <= READ_WHOLE:
        return content.head(body, READ_WHOLE)
    cells = content.sheet.cells
    which = cells.within(body)
    rows = cells.row[which]
    wanted = np.zeros(body.bottom + 3, bool)
    wanted[body.top : body.top + 30] = wanted[body.bottom - 10 :] = True
    odd = distinct(_standing_out(content, which, rows), _named_totals(content, body))
    if len(odd) <= min(_MOST_STANDING_OUT, body.rows // 2):
        wanted[odd - 1] = wanted[odd] = wanted[odd + 1] = True
    return content.rows(which[wanted[rows]])


def _standing_out(content: Content, which: Ints, rows: Ints) -> Ints:
    """The rows with half the usual values or fewer, or with more formulas than is usual."""
    cells = content.sheet.cells
    filled = np.bincount(rows[cells.kind[which] != Kind.EMPTY], minlength=rows.max(initial=0) + 1)
    calculated = np.bincount(rows[cells.has_formula[which]], minlength=len(filled))
    present = filled > 0
    if not present.any():
        return np.flatnonzero(present)
    sparse = filled * 2 <= median(filled[present])
    return np.flatnonzero(present & (sparse | (calculated > median(calculated[present]))))


def _named_totals(content: Content, body: Area) -> Ints:
    """The rows with a word for a total in their first columns. Each distinct text is looked at once."""
    cells = content.sheet.cells
    values = cells.contents.values
    which = cells.within(body._replace(right=min(body.left + 1, body.right)))
    which = which[cells.kind[which] == Kind.TEXT]
    texts = values.text[cells.source[which]]
    labels = distinct(texts)
    if len(labels) > _MOST_STANDING_OUT:  # they are the names of records
        return np.empty(0, np.int64)
    totals = [label for label in labels.tolist() if words.TOTAL.occur_in(values.strings[label])]
    rows: Ints = cells.row[which[np.isin(texts, totals)]]
    return rows


def label_of(row: Row) -> str:
    """The words before the row's first figure."""
    end = next((value.column for value in row.figures if value.column > row.first.column), None)
    return " ".join(value.text for value in row.words[:3] if end is None or value.column < end)


def special_rows(
    content: Content, area: Area, rows: Sequence[Row], header: Sequence[Row], label_columns: int
) -> tuple[SpecialRow, ...]:
    if not header and (groups := groups_of(rows)):
        return tuple(SpecialRow(group[0].number - area.top, "section", LIKELY) for group in groups)
    reader = _Roles(content, area, rows, header, label_columns)
    return tuple(SpecialRow(number - area.top, *found) for number, found in sorted(reader.roles().items()))


class _Roles:
    def __init__(
        self, content: Content, area: Area, rows: Sequence[Row], header: Sequence[Row], label_columns: int
    ) -> None:
        self.content, self.area, self.rows, self.header = content, area, rows, header
        self.first_figure = area.left + label_columns
        self.by_number = {row.number: row for row in rows}
        self.records = [row for row in rows if self._has_values(row)]
        self.figures = {column for column, numeric in figure_columns(self.records).items() if numeric}
        self.usual_words = median([len(row.words) for row in self.records])
        self.sums = self._find_sums()

    def roles(self) -> dict[int, tuple[RowRole, float]]:
        headers = {row.number for row in self.rows if self._repeats_a_header(row)}
        totals = {
            row.number: confidence
            for row in self.records
            if row.number not in headers and (confidence := self._total_confidence(row))
        }
        if len(totals) > max(len(self.records) * 0.7, 2):  # such rows are its data
            totals = {number: confidence for number, confidence in totals.items() if confidence >= EVIDENT}
        found: dict[int, tuple[RowRole, float]] = dict.fromkeys(headers, ("header", LIKELY))
        found |= {number: (self._level(number, totals), confidence) for number, confidence in totals.items()}
        for row in self.rows:
            is_a_line = row.number not in found and row.words and not self._has_values(row)
            if is_a_line and (role := self._role_of_a_line(row, found)):
                found[row.number] = role
        return found

    def _has_values(self, row: Row) -> bool:
        """Whether it holds more than a label. A section's number or mark counts as part of its label."""
        if row.lone or len(row.values) != 2:
            return not row.lone
        mark, label = row.values
        is_marked_label = label.sort is Sort.WORD and len(mark.text) <= _LONGEST_MARK and mark.number is None
        return not (is_marked_label and label.column <= self.area.left + 1 and self.area.columns > 3)

    def _find_sums(self) -> dict[int, Sum]:
        sums = {row.number: each for row in self.records if (each := calculated_sum(self.content, row))}
        if self.area.rows <= READ_WHOLE and len(sums) * 20 <= len(self.records) and self.figures:
            # Statistics add up by their nature, as a minimum and a range make a maximum.
            typed = typed_sums(self.records, self.first_figure)
            sums = {
                row.number: each for row, each in typed if not words.STATISTIC.make_up(label_of(row))
            } | sums
        return sums

    def _repeats_a_header(self, row: Row) -> bool:
        if row.lone or not row.could_head or len(row.values) < 2:
            return False
        if any(row.texts == level.texts and any(row.texts) and not row.figures for level in self.header):
            return True
        if row.has_periods:
            is_rare = sum(each.has_periods for each in self.rows) * 4 <= len(self.rows)
            return is_rare and len(row.figures) > 2 and self._follows_a_break(row, {})
        over = [value for value in row.words if value.column in self.figures]
        if row.figures or len(over) * 2 <= len(self.figures) or len({value.text for value in over}) < 2:
            return False
        # In a form, labels and values take turns, and a row whose values are all words heads nothing.
        are_neighbours = any(right.column == left.column + 1 for left, right in pairwise(over))
        stands_out = are_neighbours or row.emphasised or self._follows_a_line(row)
        return stands_out and self._leads_to_values(row)

    def _total_confidence(self, row: Row) -> float:
        """How sure it is that the row is a total of some level; 0 if it is not."""
        label, found = label_of(row), self.sums.get(row.number)
        named = self._is_named_a_total(row, label)
        if self.header and len(self.records) == 1 and not named:
            return 0
        if found and (named or self._is_an_evident_sum(row, found, label)):
            return EVIDENT
        if row is self.records[0] and not words.TOTAL.make_up(label):
            return 0
        if named and self.figures:
            return LIKELY
        return PLAUSIBLE if self._is_named_a_result(row, label) else 0

    def _is_an_evident_sum(self, row: Row, found: Sum, label: str) -> bool:
        if found.share < 0.5:
            return found.share > 0 and (
                words.RESULT.occur_in(label) or (row is self.records[-1] and not label)
            )
        if (
            found.row_count == 2 and not found.is_statistic
        ):  # two rows also make a variance, or a step of working
            texts = [value.text for value in row.words[:3]] or [""]
            is_named = words.RESULT.occur_in(texts[0]) or any(map(words.RESULT.begin, texts[1:]))
            is_result = is_named or self._precedes_a_break(row) or self._reads_a_sum(found)
            return (is_result or found.is_range) and not words.CHECK.occur_in(label)
        return True

    def _reads_a_sum(self, found: Sum) -> bool:
        return any(found.reads(number) for number in self.sums)

    def _is_named_a_total(self, row: Row, label: str) -> bool:
        """In a list, "Total Tools Ltd" is a record like any other, with all of its other words filled in."""
        is_bare = any(words.TOTAL.make_up(value.text) and "%" not in value.text for value in row.words[:4])
        if is_bare and len(row.words) <= max(self.usual_words - 1, 2):
            return True
        is_a_record = len(row.words) >= self.usual_words > 2
        is_a_rate = "%" in label or "/" in label or words.PLAIN_RATIO.occur_in(label) or words.RATE.end(label)
        leads = words.TOTAL.begin(label) or words.TOTAL.end(label)
        return leads and not (is_a_record or is_a_rate) and len(label) < 2 * PROSE

    def _is_named_a_result(self, row: Row, label: str) -> bool:
        """Without a sum to prove it, a result is told by its name where it closes a run of rows."""
        if not self._precedes_a_break(row) or row.number - 1 not in self.by_number or self.usual_words > 2:
            return False
        is_a_rate = "%" in label or words.PLAIN_RATIO.occur_in(label) or words.RATE.end(label)
        return bool(self.sums) and words.RESULT.begin(label) and not is_a_rate

    def _level(self, number: int, totals: Mapping[int, float]) -> RowRole:
        """A bottom line is one that no later total takes up, and that ends the table or nets other totals."""
        own = self.sums.get(number)
        if any(other != number and self.sums[other].reads(number) for other in totals if other in self.sums):
            return "subtotal"
        nets_totals = own is not None and any(own.reads(other) for other in totals)
        later = [
            other
            for other in totals
            if other > number and not (other in self.sums and self.sums[other].is_statistic)
        ]
        if own and own.is_statistic and len(totals) > 1:
            return "subtotal"
        is_one_of_a_series = (
            len(totals) > 2 and not nets_totals and own is not None and own.row_count * 2 < len(self.records)
        )
        return "total" if nets_totals or not (later or is_one_of_a_series) else "subtotal"

    def _role_of_a_line(
        self, row: Row, roles: Mapping[int, tuple[RowRole, float]]
    ) -> tuple[RowRole, float] | None:
        """A label without values heads a section, is a note, or is an item that nobody filled in."""
        text = row.words[-1].text
        if self.area.columns == 1:  # Each of its rows is a line, so that none stands out by being one.
            return None
        if row.words[-1].column >= max(self.first_figure, self.area.left + 2) and not self._is_banner(row):
            return None
        if len(text) > _LONGEST_SECTION or (is_note(text) and not self._leads_to_values(row)):
            return "note", LIKELY
        if not self._leads_to_values(row):
            return None
        if len(self.records) * _MOST_ROWS_PER_RECORD < len(self.rows) and not row.emphasised:
            return None  # Where most rows are bare, they are items that nobody has filled in.
        if self._is_set_like_a_heading(row):
            return "section", EVIDENT
        if self._follows_a_break(row, roles):
            return ("section", LIKELY) if self._is_rare_line(row) else None
        return ("section", PLAUSIBLE) if self._interrupts_full_rows(row) else None

    def _interrupts_full_rows(self, row: Row) -> bool:
        """The table opens with a bare label too, and its other rows are filled from end to end."""
        opens_so = not self._has_values(self.rows[0]) and self.rows[0] is not row
        after = self.by_number.get(row.number + 1)
        is_full = after is not None and len(after.values) >= max(0.7 * self.area.columns, 3)
        before = self.by_number[row.number - 1]
        return (
            opens_so
            and is_full
            and self._has_values(before)
            and not any(each.reads(row.number) for each in self.sums.values())
        )

    def _is_banner(self, row: Row) -> bool:
        merges = self.content.merges(Area.cell(row.number, row.first.column))
        return any(merge.columns * 2 > self.area.columns for merge in merges)

    def _is_set_like_a_heading(self, row: Row) -> bool:
        """It ends in a colon, or stands out from the next label by its capitals, indent or weight."""
        label, after = row.words[-1], self._next(row)
        if row.is_labelled_value:
            return not (after and after.is_labelled_value and self._has_values(after))
        if self._is_banner(row):
            return True
        if not after or not after.words:
            return False
        item = after.words[0]
        capitals = label.text.isupper() and len(label.text) > 5 and not item.text.isupper()
        outdented = (item.column, item.indent) > (label.column, label.indent)
        return capitals or outdented or (row.emphasised and not item.style.font.bold)

    def _is_rare_line(self, row: Row) -> bool:
        """A run of three bare labels is a list that nobody has filled in."""
        following = [self.by_number.get(row.number + step) for step in (1, 2)]
        return not all(each and not self._has_values(each) for each in following)

    def _next(self, row: Row) -> Row | None:
        return self.by_number.get(row.number + 1) or self.by_number.get(row.number + 2)

    def _leads_to_values(self, row: Row) -> bool:
        following = (self.by_number.get(row.number + step) for step in range(1, 5))
        return any(each and self._has_values(each) for each in following)

    def _follows_a_break(self, row: Row, roles: Mapping[int, tuple[RowRole, float]]) -> bool:
        return row.number - 1 not in self.by_number or row.number - 1 in roles

    def _follows_a_line(self, row: Row) -> bool:
        """The row above is blank, a bare label or a total."""
        before = self.by_number.get(row.number - 1)
        return before is None or not self._has_values(before) or before.number in self.sums

    def _precedes_a_break(self, row: Row) -> bool:
        after = self.by_number.get(row.number + 1)
        return after is None or not self._has_values(after)
