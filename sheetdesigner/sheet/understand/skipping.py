"""Chooses the rows and columns of a large sheet that the reader need not look at.

This is the only part of reading that touches every value.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Ints, Mask, among, distinct
from ...xlsx.cells.values import Kind
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Style
from . import words
from .features.arrays import Runs
from .features.texts import mentions
from .limits import refuse_too_many

_WHOLE_ROWS, _WHOLE_TEXTS = 250, 600  # A sheet with no more than both of these is read whole.
_FIRST_ROWS, _LAST_ROWS, _FIRST_COLUMNS = 24, 6, 32
_CONTEXT = 2  # The rows or columns that are kept on each side of one that stands out.
_USUAL = 0.3  # What this share of the rows have does not make one stand out.
_WIDE_GAP = 5  # So many blank rows always do.
_LABEL_COLUMNS = 3  # The values of a row among which a total's name is looked for.
_MOST_LABELS = 20_000  # More distinct texts than this are the names of records.
# Of more rows than this that stand out in one way, only the first and the last are read.
_MOST_ALIKE, _FIRST_ALIKE, _LAST_ALIKE = 200, 20, 3
_MOST_UNEVEN_COLUMNS = 200


def rows_to_skip(sheet: Sheet, styles: Sequence[Style], which: Ints, wanted: Ints) -> tuple[Mask, Ints]:
    """Takes the sheet's filled cells. Returns the rows to leave out, by number, and the twins of `Sample`."""
    rows, twins = sheet.cells.row[which], np.zeros((0, 2), np.int64)
    firsts = np.flatnonzero(np.diff(rows, prepend=0))
    numbers, skipped = rows[firsts], np.zeros(int(rows.max(initial=0)) + 1, bool)
    if len(numbers) <= _WHOLE_ROWS and np.count_nonzero(sheet.cells.kind == Kind.TEXT) <= _WHOLE_TEXTS:
        return skipped, twins
    is_apart = np.diff(numbers, prepend=0) > _WIDE_GAP
    refuse_too_many(int(is_apart.sum()))
    is_kept = is_apart | among(
        numbers, np.concatenate([wanted, *_column_ends(rows, sheet.cells.column[which])])
    )
    is_kept[: _FIRST_ROWS - _CONTEXT] = is_kept[_CONTEXT - _LAST_ROWS :] = True

    signs = _signs(sheet, styles, which, firsts)
    odd = np.flatnonzero(signs)
    # Rows are alike if they, and the rows before and after them, stand out in the same ways.
    padded = np.pad(signs, 1)
    likeness = (padded[odd] << 32) + (signs[odd] << 16) + padded[odd + 2]
    order = likeness.argsort(kind="stable")
    odd, alike = odd[order], Runs.of(likeness[order])
    is_spared = (
        (alike.size[alike.owner] > _MOST_ALIKE)
        & (alike.place >= _FIRST_ALIKE)
        & (alike.remaining >= _LAST_ALIKE)
    )
    is_kept[odd[~is_spared]] = True
    skipped[numbers[~_widened(is_kept)]] = True
    spared = np.flatnonzero(is_spared & skipped[numbers[odd]])
    models = odd[alike.first[alike.owner[spared]] + _FIRST_ALIKE // 2]
    return skipped, np.stack([numbers[odd[spared]], numbers[models]], axis=1)


def _signs(sheet: Sheet, styles: Sequence[Style], which: Ints, firsts: Ints) -> Ints:
    """Returns for each row a bit for each way in which it stands out. `firsts` are the rows' first values."""
    cells = sheet.cells

    def count(of_cells: Mask) -> Ints:
        counts: Ints = np.add.reduceat(of_cells[which], firsts, dtype=np.int32)
        return counts

    values, texts, formulas = (
        np.diff(firsts, append=len(which)),
        count(cells.kind == Kind.TEXT),
        count(cells.has_formula),
    )
    stressed = count(np.array([style.font.bold or style.is_coloured for style in styles]).take(cells.style))
    starts = cells.column[which[firsts]]
    signs = [
        np.diff(cells.row[which[firsts]], prepend=0) > 1,
        values == 1,
        (values * 2 <= _usual(values)) & (texts <= 1),
        texts == values,
        texts > np.maximum(_usual(texts) + 1, values // 2),
        starts != _usual(starts),
        (stressed * 2 > values) & (stressed > _usual(stressed)),
    ]
    signs = [sign for sign in signs if sign.mean() < _USUAL]
    # Totals may be as common as every other row, so these two signs always count.
    signs += [
        _named_totals(sheet, which, firsts, values),
        (formulas > _usual(formulas)) & (formulas * 2 >= values - texts),
    ]
    bits: Ints = (1 << np.arange(len(signs))) @ np.array(signs)
    return bits


def _usual(counts: Ints) -> int:
    return int(np.bincount(counts).argmax())


def _widened(marked: Mask) -> Mask:
    near: Mask = np.convolve(marked, np.ones(2 * _CONTEXT + 1))[_CONTEXT : _CONTEXT + len(marked)] > 0
    return near


def _column_ends(rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
    """Returns the first and the last row of each column."""
    first, last = np.full(int(columns.max()) + 1, rows[-1]), np.zeros(int(columns.max()) + 1, rows.dtype)
    np.minimum.at(first, columns, rows)
    np.maximum.at(last, columns, rows)
    return first, last


def _named_totals(sheet: Sheet, which: Ints, firsts: Ints, counts: Ints) -> Mask:
    """Returns the rows with a word for a total among their first values."""
    values, named = sheet.cells.contents.values, np.zeros(len(firsts), bool)
    for place in range(_LABEL_COLUMNS):
        text = values.text[sheet.cells.source[which[firsts + np.minimum(place, counts - 1)]]]
        if len(labels := distinct(text)) <= _MOST_LABELS:
            named |= among(text, labels[mentions(words.TOTAL, values.strings[labels].tolist())])
    return named


def columns_to_skip(rows: Ints, columns: Ints, wanted: Ints) -> Mask:
    """Returns the columns, by number, that lie far to the right and are filled like their neighbours."""
    counts = np.bincount(columns, minlength=2)
    numbers, skipped = np.flatnonzero(counts), np.zeros(len(counts), bool)
    if len(numbers) > _FIRST_COLUMNS + 2 * _CONTEXT:
        # A row keeps its first value, however far to the right that is.
        starts = columns[np.flatnonzero(np.diff(rows, prepend=0))]
        is_kept = (np.diff(numbers, prepend=0) > 1) | among(numbers, np.append(wanted, starts))
        is_kept[: _FIRST_COLUMNS - _CONTEXT] = is_kept[-1] = True
        if len(numbers) < _MOST_UNEVEN_COLUMNS:
            before, own = counts[numbers[:-1]], counts[numbers[1:]]
            is_kept[1:] |= np.minimum(before, own) * 4 < np.maximum(before, own)
        skipped[numbers[~_widened(is_kept)]] = True
    return skipped
