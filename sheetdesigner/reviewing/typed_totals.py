"""Finds a typed total that is not the sum of its parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Floats, Ints, Mask, distinct
from ..sheet.model import Component
from ..sheet.understand.words import TOTAL
from ..text.numbers import displayed, is_general
from ..xlsx.address import bounding_range
from ..xlsx.cells.values import Kind
from .concerns import Slip
from .subject import Subject

_MOST_TOTALS = 50  # of one table, each way
_LABELS_READ = 100  # at the end of a table
_MOST_PLACES = 5_000_000  # A table's rows times its columns.
_AGREEING = 0.66  # With this share of a row's totals right, the others are slips and not another measure.
_NEAR = 0.5  # A total further from its sum than this share is something else, such as an average.
_NEAR_ALONE = 0.12  # The same, where no other total shows which parts are meant.
_COARSEST, _FINEST = 3, -6  # The powers of ten to which figures may have been rounded.


def wrong_totals(subject: Subject) -> Iterator[Slip]:
    for block in subject.tables:
        assert block.table
        special = {each.offset - block.header_rows: each.role for each in block.table.special_rows}
        rows = [row for row, role in special.items() if role in ("subtotal", "total")]
        rows = sorted({*rows, *_named_totals(subject, block)})
        columns = [n for n, column in enumerate(block.table.columns) if TOTAL.occur_in(column.heading)]
        columns = [n for n in columns if n >= block.table.label_columns]
        if (rows or columns) and 0 < block.body.size <= _MOST_PLACES:
            cell = _figures(subject, block)
            cell[[row for row, role in special.items() if role == "header"]] = -1
            sections = [row for row, role in special.items() if role in ("section", "header")]
            for grid, totals, stops in (
                (cell, rows, sections),
                (cell.T, columns, [block.table.label_columns]),
            ):
                if wrong := dict(_wrong(subject, grid, totals, stops)):
                    yield _slip(subject, wrong)


def _named_totals(subject: Subject, block: Component) -> list[int]:
    """The reading may doubt a row that is called a total just because it does not add up."""
    cells, body = subject.cells, block.body
    labels = cells.within(body._replace(top=max(body.top, body.bottom - _LABELS_READ), right=body.left))
    named = [bool(text) and TOTAL.begin(text) for text in cells.texts(labels).tolist()]
    rows: list[int] = (cells.row[labels[named]] - body.top).tolist()
    return rows


def _figures(subject: Subject, block: Component) -> Ints:
    """Returns the body as a grid of the cells that hold a number, with -1 at every other place."""
    cells, body = subject.cells, block.body
    which = cells.within(body)
    which = which[cells.kind[which] == Kind.NUMBER]
    grid = np.full((body.rows, body.columns), -1, np.int32)
    grid[cells.row[which] - body.top, cells.column[which] - body.left] = which
    return grid


def _wrong(
    subject: Subject, grid: Ints, totals: Sequence[int], stops: Sequence[int]
) -> Iterator[tuple[int, tuple[float, Ints]]]:
    """Takes a grid whose totals are rows. Yields each wrong total's cell, with its sum and its parts."""
    typed = [row for row in totals if (~subject.cells.has_formula[grid[row][grid[row] >= 0]]).any()]
    if not typed:
        return
    is_number = grid >= 0
    values = np.where(is_number, subject.cells.numbers(grid), 0)
    for row in typed[:_MOST_TOTALS]:
        choices = [parts for parts in _possible_parts(row, totals, stops, len(grid)) if len(parts) > 1]
        if not choices:
            continue
        sums = np.array([values[parts].sum(axis=0) for parts in choices])
        counts = np.array([(values[parts] != 0).sum(axis=0) for parts in choices])
        slack = (counts + 1) / 2 * _last_digit(values[distinct(np.array([row]), *choices)])
        slack += np.array([_rounding_of_fractions(values[parts]) for parts in choices])
        agrees = np.abs(sums - values[row]) <= slack + np.abs(sums) * 1e-9
        tells = is_number[row] & (counts > 1) & (np.abs(sums) > slack * 4)
        best = int((agrees & tells).sum(axis=1).argmax())
        right, tried = np.count_nonzero((agrees & tells)[best]), np.count_nonzero(tells[best])
        suspects: Mask = tells[best] & ~agrees.any(axis=0) & ~subject.cells.has_formula[grid[row]]
        if right:  # One total alone shows which parts are meant only if it is exact.
            is_exact = (np.isclose(sums[best], values[row], rtol=1e-9) & tells[best]).any()
            near = _NEAR if right >= tried * _AGREEING or (tried == 2 and is_exact) else 0
        else:
            near = _NEAR_ALONE if tried == 1 and counts[best].max() > 2 else 0
        suspects &= np.abs(sums[best] - values[row]) < np.abs(sums[best]) * near
        for column in np.flatnonzero(suspects).tolist():
            parts = grid[choices[best], column]
            if not _is_a_mean(values[row, column], values[choices[best], column]):
                yield int(grid[row, column]), (float(sums[best, column]), parts[parts >= 0])


def _possible_parts(row: int, totals: Sequence[int], stops: Sequence[int], count: int) -> list[Ints]:
    """Returns what a total may add: its section, all above it, the subtotals, or the rows below."""
    ordinary = np.ones(count, bool)
    ordinary[[*totals]] = False
    earlier, later = [each for each in totals if each < row], [each for each in totals if each > row]
    since_total = max(earlier, default=-1) + 1
    since_stop = max([since_total, *(each for each in stops if each < row)])
    until = min([*later, *(each for each in stops if each > row), count])
    choices = [np.arange(since_stop, row), np.arange(since_total, row), np.flatnonzero(ordinary[:row])]
    choices += [np.arange(max(since_total - 1, 0), row), np.array(earlier, int), np.array(earlier[-2:], int)]
    return [*choices, np.arange(row + 1, until), np.flatnonzero(ordinary)]


def _last_digit(values: Floats) -> Floats:
    """Returns, for each column, the largest power of ten to which all of its values may have been rounded."""
    unit = np.full(values.shape[1], 10.0**_FINEST)
    for power in range(_FINEST + 1, _COARSEST + 1):
        scaled = values / 10.0**power
        unit[(np.abs(scaled - np.rint(scaled)) < 1e-6).all(axis=0)] = 10.0**power
    return unit


def _rounding_of_fractions(values: Floats) -> Floats:
    """Returns, for each column, how far its sum is off if each fraction was rounded at its own last digit."""
    fractions = np.where(values != np.rint(values), values, np.nan)
    units = np.where(np.isnan(fractions), 0, _last_digit(fractions.reshape(1, -1)).reshape(values.shape))
    halves: Floats = units.sum(axis=0) / 2
    return halves


def _is_a_mean(total: float, parts: Floats) -> bool:
    """Under rates and prices, a row of totals gives their mean, which lies among them."""
    return bool(parts.min() <= total <= parts.max())


def _slip(subject: Subject, wrong: dict[int, tuple[float, Ints]]) -> Slip:
    first = min(wrong)
    total, parts = wrong[first]
    problem = "the typed total is not the sum of {cells}"
    if subject.in_sight(np.append(parts, [first])).all():
        code = subject.number_format(first)
        shown = f"{total:,.10g}" if is_general(code) else displayed(total, code).strip()
        problem += ", which is " + shown.replace("{", "{{").replace("}", "}}")
    span = bounding_range(map(subject.area, parts[[0, -1]]))
    return Slip(subject.name, subject.areas(list(wrong)), "wrong-total", problem, span)
