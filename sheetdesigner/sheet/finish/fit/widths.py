"""What a cell asks of its column, on one line or wrapped."""

from __future__ import annotations

import numpy as np

from ....core.arrays import Floats, Ints, groups
from ....xlsx.grid import Track
from ...measure.cells import SLIVER, MeasuredCells

SLACK = 0.05  # The share added to a text's width, for other programs and for display scaling.
CLEARANCE = 4  # The fewest pixels left between a text and the far edge of its cell.
WIDEST = 440  # Text makes a column no wider than this, unless no row could hold it otherwise.
WIDEST_EVER = 690  # This is about the width of a page.
LONGEST_WORD = 200  # A longer word, such as a web address, may break.

_HALVINGS = 7  # They find a width to within a few pixels.


def one_line_widths(measured: MeasuredCells, which: Ints) -> Floats:
    """Returns the column widths that show these cells unwrapped, in any state."""
    slackened: Floats = np.maximum(measured.width[which] * (1 + SLACK), measured.safe_widths(which))
    return slackened + measured.padding[which] + CLEARANCE


def word_widths(measured: MeasuredCells, which: Ints) -> Floats:
    """Returns the column widths at which these texts wrap without breaking an ordinary word."""
    word = np.minimum(measured.longest_words(which), LONGEST_WORD)
    return word * (1 + SLACK) + measured.padding[which] + CLEARANCE


def line_counts_at(measured: MeasuredCells, which: Ints, widths: Floats) -> Ints:
    return measured.line_counts(which, (widths - measured.padding[which]) * (1 - SLACK))


def wrapped_widths(measured: MeasuredCells, which: Ints, lines: Ints, least: Floats, most: Floats) -> Floats:
    """Returns the narrowest widths, from `least` to `most`, at which these texts take that many lines.

    A text that takes more even at `most` gets the narrowest width at which it takes no more than there.
    """
    most = np.maximum(least, most)
    lines = np.maximum(lines, line_counts_at(measured, which, most))
    too_narrow, enough = least, np.where(line_counts_at(measured, which, least) <= lines, least, most)
    for _ in range(_HALVINGS if (enough > least).any() else 0):
        middle = (too_narrow + enough) / 2
        fits = line_counts_at(measured, which, middle) <= lines
        too_narrow, enough = np.where(fits, too_narrow, middle), np.where(fits, middle, enough)
    return enough


def longest_in_each_column(measured: MeasuredCells, which: Ints, count: int) -> Ints:
    """Returns, in order, the places in `which` of each column's longest texts."""
    if len(which) <= count:
        return np.arange(len(which))
    by_column = (places for _, places in groups(measured.column[which]))
    longest = (
        places[np.argsort(measured.width[which[places]], kind="stable")[-count:]] for places in by_column
    )
    return np.sort(np.concatenate(list(longest)))


def widened(measured: MeasuredCells, which: Ints, wanted: Floats, columns: Track) -> Track:
    """Gives these cells the widths that they want. As in CSS, a merged one shares out what it lacks."""
    sizes, spanning = columns.sizes.copy(), measured.column[which] != measured.right[which]
    np.maximum.at(sizes, measured.column[which[~spanning]], np.ceil(wanted[~spanning], dtype=float))
    for cell, width in zip(which[spanning].tolist(), wanted[spanning].tolist(), strict=True):
        span = sizes[measured.column[cell] : measured.right[cell] + 1]
        if (lacking := width - span.sum()) > 0 and (shown := span * (span >= SLIVER)).any():
            span += np.ceil(shown * lacking / shown.sum())
    return Track(sizes, columns.default)
