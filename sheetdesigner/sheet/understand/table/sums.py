"""Finds the rows that add up or net other rows, by their formulas or by their typed values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....xlsx.references.expression import Node, ordinals
from ....xlsx.references.lookup import Formula
from ....xlsx.references.outline import added_references, function_of, outline_of
from ...content import Content, Row, Value

_STATISTICS = set("AVERAGE MEDIAN MIN MAX COUNT COUNTA STDEV STDEV.S STDEV.P AGGREGATE".split())
CONDITIONAL_SUMS = set("SUMIF SUMIFS SUMPRODUCT COUNTIF COUNTIFS AVERAGEIF".split())
_SAMPLED = 5  # formulas of a row
_MOST_COLUMNS = 8  # whose typed values are compared
_NETTED_ROWS = 6  # above a typed row, among which two may net to it


class Sum(NamedTuple):
    rows: tuple[range, ...]  # those that it reads
    share: float  # of the row's figures that agree
    is_statistic: bool = False  # an average or the like
    is_range: bool = False  # it adds up a run of rows

    @property
    def row_count(self) -> int:
        return sum(map(len, self.rows))

    def reads(self, row: int) -> bool:
        return any(row in each for each in self.rows)


def calculated_sum(content: Content, row: Row) -> Sum | None:
    """What the row's formulas add up in their own columns."""
    calculated = [value for value in row.values if value.calculated and not value.text]
    sample = calculated[:: len(calculated) // _SAMPLED + 1]
    found = [each for value in sample if (each := _sum_in_column(content, row.number, value.column))]
    if not found:
        return None
    amounts = [value for value in row.figures if not value.text] or calculated
    # A model's past periods are typed and its future ones calculated, so two sums speak for the row.
    calculated_share = 1 if len(found) > 1 else min(len(calculated) / len(amounts), 1)
    return found[0]._replace(share=len(found) / len(sample) * calculated_share)


def _sum_in_column(content: Content, row: int, column: int) -> Sum | None:
    if not (formula := content.formula(row, column)):
        return None
    tree = outline_of(formula.skeleton)
    areas = [formula.references[slot] for slot in _summed_slots(tree)]
    own = [area for sheet, area in areas if sheet == content.sheet.name and area.left <= column <= area.right]
    if not own or (len(own) < len(areas) and function_of(tree) not in CONDITIONAL_SUMS):
        return None
    above, below = all(area.bottom < row for area in own), all(area.top > row for area in own)
    is_range = function_of(tree) in ("SUM", "SUBTOTAL")
    if not (above or (below and (is_range or len(own) > 2))) or _is_filled_down(
        content, formula, row, column
    ):
        return None
    found = Sum(
        tuple(range(area.top, area.bottom + 1) for area in own), 1, function_of(tree) in _STATISTICS, is_range
    )
    return found if found.row_count > 1 or is_range else None


def _summed_slots(tree: Node) -> list[int]:
    if function_of(tree) in _STATISTICS | CONDITIONAL_SUMS:
        return ordinals(tree)
    return added_references(tree) or []


def _is_filled_down(content: Content, formula: Formula, row: int, column: int) -> bool:
    """A formula that the next row repeats a row further on, such as a moving sum, totals nothing."""

    def repeats(step: int) -> bool:
        other = content.formula(row + step, column) if row + step > 0 else None
        if not other or other.skeleton != formula.skeleton:
            return False
        pairs = zip(formula.references, other.references, strict=True)
        return all(theirs.area.bottom == ours.area.bottom + step for ours, theirs in pairs)

    return repeats(-1) or repeats(1)


def typed_sums(rows: Sequence[Row], first_figure: int) -> Iterator[tuple[Row, Sum]]:
    """The rows whose values equal the sum of the rows just above, or the difference of two of them.

    As in a statement, a sum then stands in for its parts, so that a total of subtotals is found too.
    """
    columns = _fullest_columns(rows, first_figure)
    open_rows: list[tuple[int, list[float]]] = []
    for row in rows:
        values = {value.column: value for value in row.figures}
        numbers = [_number(values.get(column)) for column in columns]
        if not any(numbers):
            continue
        is_typed = not any(value.calculated for value in row.figures)
        if is_typed and (parts := _parts_of(numbers, open_rows)):
            yield (
                row,
                Sum(
                    tuple(range(open_rows[part][0], open_rows[part][0] + 1) for part in parts),
                    1,
                    is_range=isinstance(parts, range),
                ),
            )
            open_rows = [each for place, each in enumerate(open_rows) if place not in parts]
        open_rows.append((row.number, numbers))


def _fullest_columns(rows: Sequence[Row], first_figure: int) -> list[int]:
    counts: dict[int, int] = {}
    for row in rows:
        for value in row.figures:
            if value.number and value.column >= first_figure:
                counts[value.column] = counts.get(value.column, 0) + 1
    return sorted(counts, key=lambda column: -counts[column])[:_MOST_COLUMNS]


def _number(value: Value | None) -> float:
    return value.number or 0.0 if value else 0.0


def _parts_of(numbers: Sequence[float], above: Sequence[tuple[int, list[float]]]) -> Sequence[int]:
    """The places in `above` of the rows that make up these numbers.

    Only the largest number is tried against every run of rows, since nearly all runs fail on that.
    """
    key = max(range(len(numbers)), key=lambda column: abs(numbers[column]))
    last, running = len(above) - 1, 0.0
    for first in range(last, -1, -1):
        running += above[first][1][key]
        if first < last and _is_close(numbers[key], running):
            sums = [sum(column) for column in zip(*(row for _, row in above[first:]), strict=True)]
            if _agree(numbers, sums, above[first][1]):
                return range(first, last + 1)
    for first in range(max(last - _NETTED_ROWS, 0), last):
        whole, part = above[first][1], above[last][1]
        if _is_close(numbers[key], whole[key] - part[key]):
            difference = [a - b for a, b in zip(whole, part, strict=True)]
            if _agree(numbers, difference, part):
                return first, last
    return ()


def _is_close(number: float, wanted: float) -> bool:
    """A typed total may be a cent off the sum of its rounded parts."""
    return abs(number - wanted) <= abs(number) * 1e-6 + 0.011 * (abs(number) > 10)


def _agree(numbers: Sequence[float], expected: Sequence[float], part: Sequence[float]) -> bool:
    """Small numbers add up by chance, so the matches must hold enough digits between them."""
    digits = matches = tried = 0
    for number, wanted, own in zip(numbers, expected, part, strict=True):
        tried += bool(number)
        if number and _is_close(number, wanted) and number != own:
            matches += 1
            digits += len(f"{abs(number):.8g}".replace(".", "").strip("0")) * bool(own)
    return matches * 2 >= tried and digits >= 5
