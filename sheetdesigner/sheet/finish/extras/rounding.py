"""The extra `round`: each quantity at a reader's precision, and dashes for the zeros of statements."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import floor, log10

import numpy as np

from ....core.arrays import Floats, Mask, groups, median
from ....xlsx.cells.arrays import Cells
from ...model import Figures, Quantity, SheetModel

_DIGITS = 4  # that the larger figures of a quantity show
_FEWEST_DIGITS = 2  # that its middling figures show
_LARGER = 0.75  # The quantile that stands for the larger figures, so that one total does not decide.
_FEWEST_STEPS = 20  # The figures must differ by so many of their last digit, or they would look alike.
_CENTS = 2
_NOISE = 1e-9
_ROUNDED = "amount", "count", "number", "percent", "scaled percent"


def rounded(cells: Cells, structure: SheetModel, code_of: Callable[[Quantity], str]) -> Figures:
    """Returns the figures with fewer decimals. A quantity that has the author's format keeps it."""
    figures = structure.figures
    is_open = np.array([each.kind in _ROUNDED and not each.code for each in figures.quantities])
    which = np.flatnonzero(is_open[figures.of_cell] & (figures.group >= 0))
    numbers = {quantity: number for number, quantity in enumerate(figures.quantities)}
    quantities, of_cell = list(figures.quantities), figures.of_cell.astype(np.int32)
    in_a_statement = _in_statements(cells, structure)

    def place_of(quantity: Quantity) -> int:
        if quantity not in numbers:
            numbers[quantity] = len(quantities)
            quantities.append(quantity)
        return numbers[quantity]

    for _, part in groups(figures.group[which]):
        own = which[part]
        usual = quantities[int(np.bincount(of_cell[own]).argmax())]
        sizes = np.abs(cells.numbers(own)) * (100 if usual.kind == "percent" else 1)
        decimals = _decimals(usual, sizes[sizes > _NOISE])
        if decimals is None:
            continue
        # A measurement never shows as zero. In a statement a small amount may, since its column must add up.
        vanishes = (sizes > _NOISE) & (sizes < 0.5 * 10.0**-decimals) & (usual.kind == "number")
        of_cell[own[~vanishes]] = place_of(replace(usual, decimals=decimals))
        code = _with_a_dash(code_of(replace(usual, decimals=decimals)))
        of_cell[own[in_a_statement[own] & ~vanishes]] = place_of(replace(usual, decimals=decimals, code=code))
    return Figures(quantities, of_cell, figures.group)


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


def _in_statements(cells: Cells, structure: SheetModel) -> Mask:
    """Marks the cells of tables that have totals."""
    inside = np.zeros(len(cells), bool)
    for block in structure.blocks:
        if block.table and any("total" in each.role for each in block.table.special_rows):
            inside[cells.within(block.body)] = True
    return inside


def would_round(cells: Cells, structure: SheetModel) -> bool:
    """Returns whether many figures show two or more decimals beyond cents and beyond a reader's precision."""
    figures = structure.figures
    long = np.array(
        [
            each.kind in _ROUNDED and not each.code and (each.decimals or 0) > _CENTS
            for each in figures.quantities
        ]
    )
    if not long.any():
        return False
    which = np.flatnonzero(long[figures.of_cell])
    decimals = np.array([each.decimals or 0 for each in figures.quantities])[figures.of_cell[which]]
    is_long = np.abs(cells.numbers(which)) * 10.0**decimals >= 10.0 ** (_DIGITS + 1)
    return bool(np.count_nonzero(is_long) > _FEWEST_STEPS)
