"""Finds the evidence that whole numbers are amounts. Without it they may be codes, and get no separators."""

from __future__ import annotations

import re

import numpy as np

from ...core.arrays import among
from .frames import Frame
from .runs import Run

_YEARS = 1000, 2100
_ROUND, _LEAST_ROUND = 1000, 10_000
_FEWEST_COMPARED, _MOST_COMPARED = 5, 100  # So many rows show whether two columns rise and fall together.
_FEWEST_IN_A_ROW = 4
_TOGETHER, _LEAST_SPREAD = 0.8, 0.15  # A correlation, and a spread in powers of ten.


def could_be_years(run: Run) -> bool:
    return _YEARS[0] <= run.lowest <= run.highest <= _YEARS[1]


def marks_bounds(run: Run) -> bool:
    """Returns whether the run holds the starts or the ends of ranges, such as shifts or books of tickets."""
    return run.series.along == "column" and run.label.names_a_bound and not _has_a_total(run)


def is_an_amount(run: Run) -> bool:
    """Returns whether the run's words, format, values or place say so, whatever formulas do with it."""
    if run.format and (run.format.has_separators or run.format.unit):
        return True
    if run.series.along == "heading":
        return False
    if run.label.names_an_amount or counts_cases(run) or run.lowest < 0:
        return True
    if could_be_years(run) or (run.label.may_name_a_code and run.series.along == "column"):
        return False
    return _are_round(run) or (not run.is_a_label and _stands_among_amounts(run))


def counts_cases(run: Run) -> bool:
    """Beside percentages, over a total or in each of several groups, "Number" heads a count and no code."""
    frame, name = run.frame, run.label
    if not name.names_a_count or run.series.along != "column" or run.leads:
        return False
    headings = [frame.heading(column) for column in frame.figure_columns]
    is_repeated = sum(each is name for each in headings) > 1
    return is_repeated or _has_a_total(run) or any(each.says_percent for each in headings)


def _are_round(run: Run) -> bool:
    """Round codes, such as a ledger's accounts, are all of one length."""
    if run.highest < _LEAST_ROUND or (run.frame.digits.value[run.figures] % _ROUND).any():
        return False
    return run.highest >= _ROUND**2 or len(f"{run.lowest or run.typical:.0f}") < len(f"{run.highest:.0f}")


def _stands_among_amounts(run: Run) -> bool:
    """Codes have no total, and are neither headed by periods nor parts of one measure."""
    frame = run.frame
    if run.series.along == "row":
        is_named_above = run.series.context.names_an_amount or frame.caption.names_an_amount
        if len(run.series.figures) == 1:
            return is_named_above and not run.label.may_name_a_code
        is_long = (
            len(run.series.figures) >= _FEWEST_IN_A_ROW
        )  # Two or three may be an old code and a new one.
        return is_long or is_named_above or bool(frame.periods) or frame.heading(run.column).names_an_amount
    if run.column in frame.periods or _has_a_total(run):
        return True
    if run.series.context.names_an_amount or (run.label.is_generic and frame.caption.names_an_amount):
        return True
    neighbours = (column for column in (run.column - 1, run.column + 1) if column in frame.figure_columns)
    return any(_are_of_one_measure(frame, run.column, column) for column in neighbours)


def _has_a_total(run: Run) -> bool:
    totals = [row for row, role in run.frame.special_rows.items() if role in ("total", "subtotal")]
    return bool(totals) and bool(among(run.frame.digits.row[run.series.figures], totals).any())


def _are_of_one_measure(frame: Frame, first: int, second: int) -> bool:
    """Their headings differ only by a number or a letter, or their figures rise and fall together."""
    if frame.heading(second).may_name_a_code:
        return False
    stems = {re.sub(r"\b(?:\d\d?|[A-Z])\b", "#", frame.heading(column).text) for column in (first, second)}
    digits, rows = frame.digits, np.arange(frame.block.body.top, frame.block.area.bottom + 1)[:_MOST_COMPARED]
    found = np.stack([digits.find(rows, np.full(len(rows), column)) for column in (first, second)])
    values = digits.value[found[:, (found >= 0).all(axis=0)]]
    sizes = np.log10(values[:, (values > 0).all(axis=0)])
    if sizes.shape[1] < 2 or (np.diff(sizes) >= 0).all():  # Codes that were sorted rise together too.
        return False
    if (sizes[0] == sizes[1]).mean() > 0.5:  # One is the other's later edition.
        return False
    if len(stems) == 1 and "#" in stems.pop():
        return bool(np.ptp(sizes) > _LEAST_SPREAD)
    is_telling = sizes.shape[1] >= _FEWEST_COMPARED and sizes.std(axis=1).min() > _LEAST_SPREAD
    return bool(is_telling and np.corrcoef(sizes)[0, 1] > _TOGETHER)
