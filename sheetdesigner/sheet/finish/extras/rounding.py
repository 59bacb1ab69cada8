"""The extra `round`: each quantity at a reader's precision, and dashes for the zeros of statements."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import floor, log10
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints, groups, median
from ....xlsx.cells.arrays import Cells
from ...content import READ_WHOLE
from ...model import Figures, Quantity, SheetModel

_DIGITS = 4  # that the larger figures of a quantity show
_FEWEST_DIGITS = 2  # that its middling figures show
_LARGER = 0.75  # The quantile that stands for the larger figures, so that one total does not decide.
_FEWEST_STEPS = 20  # The figures must differ by so many of their last digit, or they would look alike.
_MOST_EXTRA_DECIMALS = 2
_MANY = 12  # figures
_CENTS = 2
_NOISE = 1e-9
_ROUNDED = "amount", "count", "number", "percent", "scaled percent"


class _Rounding(NamedTuple):
    cells: Ints  # those of one quantity
    quantity: Quantity
    sizes: Floats
    decimals: int
    statement: int  # as `_statements` numbers them


def rounded(cells: Cells, structure: SheetModel, code_of: Callable[[Quantity], str]) -> Figures:
    """Returns the figures with fewer decimals. A quantity that has the author's format keeps it."""
    figures = structure.figures
    is_open = np.array([each.kind in _ROUNDED and not each.code for each in figures.quantities])
    which = np.flatnonzero(is_open[figures.of_cell] & (figures.group >= 0))
    quantities, of_cell = list(figures.quantities), figures.of_cell.astype(np.int32)
    statement = _statements(cells, structure)

    @cache
    def place_of(quantity: Quantity, decimals: int, has_a_dash: bool) -> int:
        quantity = replace(quantity, decimals=decimals)
        quantities.append(replace(quantity, code=_with_a_dash(code_of(quantity))) if has_a_dash else quantity)
        return len(quantities) - 1

    found = []
    for _, part in groups(figures.group[which]):
        own = which[part]
        usual = quantities[int(np.bincount(of_cell[own]).argmax())]
        sizes = np.abs(cells.numbers(own)) * (100 if usual.kind == "percent" else 1)
        if (decimals := _decimals(usual, sizes[sizes > _NOISE])) is not None:
            found.append(_Rounding(own, usual, sizes, decimals, int(statement[own[0]])))
    for own, usual, sizes, decimals, _ in _evened(found):
        # What would show as zero gets its first digit, or keeps its format if that is far behind the point.
        vanishes = (sizes > _NOISE) & (sizes < 0.5 * 10.0**-decimals)
        needed = np.where(vanishes, -np.floor(np.log10(sizes.clip(min=_NOISE))), decimals).astype(np.int64)
        for code, part in groups(needed * 2 + (statement[own] >= 0)):
            if code // 2 <= decimals + _MOST_EXTRA_DECIMALS:
                of_cell[own[part]] = place_of(usual, code // 2, bool(code % 2))
    return Figures(quantities, of_cell, figures.group)


def _evened(found: Sequence[_Rounding]) -> Iterator[_Rounding]:
    """Where a statement's larger amounts are whole, so are those that are only a little smaller."""
    are_amounts = [each.statement >= 0 and each.quantity.kind in ("amount", "number") for each in found]
    rounded_off = (
        each for each, is_one in zip(found, are_amounts, strict=True) if is_one and not each.quantity.is_whole
    )
    whole = {each.statement for each in rounded_off if not each.decimals}
    for each, is_an_amount in zip(found, are_amounts, strict=True):
        follows = is_an_amount and each.statement in whole and each.sizes.max() >= 10 ** (_DIGITS - 2)
        yield each._replace(decimals=0) if follows else each


def _decimals(quantity: Quantity, sizes: Floats) -> int | None:
    """Returns None for a quantity that needs nothing, such as whole numbers that may be codes."""
    if quantity.is_whole or not len(sizes):
        return quantity.decimals if quantity.kind != "amount" else quantity.decimals or 0
    larger, spread = float(np.sort(sizes)[int(len(sizes) * _LARGER)]), float(np.ptp(sizes))
    digits = _DIGITS - (larger < 1)  # The zero before the point is read too.
    decimals = max(digits - _whole_digits(larger), _FEWEST_DIGITS - _whole_digits(median(sizes)), 0)
    if quantity.kind in ("percent", "scaled percent"):
        decimals = min(decimals, max(1, _FEWEST_DIGITS - _whole_digits(larger)))
    elif quantity.kind == "number" and len(sizes) > 2 and spread > larger * _NOISE:
        decimals = max(decimals, 1 - _whole_digits(spread / _FEWEST_STEPS))
    if quantity.decimals is None:
        return None if np.array_equal(sizes.round(decimals), sizes) else decimals
    has_cents = quantity.kind == "amount" and quantity.decimals == _CENTS
    return _CENTS if has_cents and decimals else min(decimals, quantity.decimals)


def _with_a_dash(code: str) -> str:
    positive, _, negative = code.partition(";")
    return f'{positive};{negative or "-" + positive};"–"{"_)" * positive.endswith("_)")}'


def _whole_digits(size: float) -> int:
    return floor(log10(size)) + 1


def _statements(cells: Cells, structure: SheetModel) -> Ints:
    """Returns, for each cell, the number of the table with totals that it is in, or -1."""
    inside = np.full(len(cells), -1, np.int32)
    for number, block in enumerate(structure.blocks):
        if block.table and any("total" in each.role for each in block.table.special_rows):
            inside[cells.within(block.body)] = number
    return inside


def would_round(cells: Cells, structure: SheetModel) -> bool:
    """Returns whether many figures show far more digits than a reader takes in. A list of records may."""
    figures = structure.figures
    decimals = np.array(
        [(each.decimals or 0) * (each.kind in _ROUNDED and not each.code) for each in figures.quantities]
    )
    for block in structure.blocks if decimals.max() >= _CENTS else ():
        if block.table and not block.table.is_list and block.area.rows <= READ_WHOLE:
            which = cells.within(block.body)
            own = decimals[figures.of_cell[which]]
            is_long = (own >= _CENTS) & (np.abs(cells.numbers(which)) >= 10.0 ** (_DIGITS + 2 - own))
            if np.count_nonzero(is_long) >= _MANY:
                return True
    return False
