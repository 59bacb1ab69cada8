"""What the trees should answer for the rows and edges of a labelled sheet: 1, 0, or NaN for either."""

from __future__ import annotations

import numpy as np
from examples import Example

from sheetdesigner.core.arrays import Floats, Ints, Mask
from sheetdesigner.sheet.understand.facts import CAPTION, DATA, HEADER, TEXT, TITLE, TOTAL, UNKNOWN
from sheetdesigner.sheet.understand.features.lines import ROWS, Lines
from sheetdesigner.xlsx.cells.values import Kind


def role_targets(example: Example, rows: Lines) -> Floats:
    """Returns a row of targets for each role. A row of the sheet has the role of most of its values."""
    shares = rows.mean(example.truth == np.arange(DATA + 1)[:, None])
    known = shares.sum(axis=0)
    shares = shares[:DATA] / np.maximum(known, 1e-9)
    targets = np.where((known > 0.5) & (np.abs(shares - 0.5) > 0.1), shares > 0.5, np.nan)
    if example.is_statistics:
        leads = targets[CAPTION] == 1
        targets[TITLE : TEXT + 1, leads] = np.nan
        targets[TOTAL, (targets[TOTAL] == 1) | _may_be_a_total(rows)] = np.nan
    return targets


def _may_be_a_total(rows: Lines) -> Mask:
    own = rows.own
    return (own["most: total words"] + own["most: result words"] > 0) | (
        own["digits summed above"] + own["digits summed below"] > 1
    )


def cut_targets(example: Example, lines: Lines) -> Floats:
    """An edge is a cut if it parts nothing that is labelled as one."""
    sample, truth = example.sample, example.truth
    table, form = _with_sides_apart(example), np.where(example.has("form"), example.group, -1)
    is_loose = (table < 0) & np.isin(truth, (DATA, UNKNOWN))
    is_close = lines.own["gap before"] == 0
    targets = np.ones(len(lines))
    loose_lines = lines.mean(is_loose) == 1
    has_loose = lines.mean(is_loose) > 0
    targets[has_loose & np.roll(has_loose, 1) & (is_close | (lines.axis != ROWS))] = np.nan
    unsure_lines = loose_lines & (lines.mean(truth == UNKNOWN) > 0)
    targets[(unsure_lines | np.roll(unsure_lines, 1)) & is_close] = np.nan
    if lines.axis == ROWS:
        targets[_crossed(lines, form)] = np.nan
        targets[_crossed(lines, form) & (lines.own["gap before"] < 2)] = 0
    else:
        line_of_text = example.group * (sample.row.max() + 1) + sample.row
        targets[_crossed(lines, np.where(example.has("title", "caption", "text"), line_of_text, -1))] = 0
        # Fields that stand well apart may be one form or two, but a value stays with its label.
        are_apart = (
            (lines.own["gap before"] > 1) & (lines.own["word"] > 0.8) & (np.roll(lines.own["word"], 1) < 0.8)
        )
        targets[_crossed(lines, form)] = np.where(are_apart, np.nan, 0)[_crossed(lines, form)]
    targets[_crossed(lines, table)] = 0
    if example.is_statistics and lines.axis == ROWS:
        # A further header there may start a further table.
        roles = role_targets(example, lines)
        heads = roles[HEADER] == 1
        is_further = heads & (lines.features["lines of amounts before"] > 3)
        targets[is_further | np.roll(is_further, -1) | (roles[TEXT] == 1) & (targets == 0)] = np.nan
    return targets


def _with_sides_apart(example: Example) -> Ints:
    """Returns each value's table. The two sides of a statement are two, as each has its own totals."""
    table, column = example.table.copy(), example.sample.column
    groups = np.unique(example.group[example.has("total", "section") & (example.table >= 0)])
    for group in groups[:20].tolist():
        own = example.group == group
        inside = example.table == example.table[own][0]
        on_its_left = (
            inside & (example.sample.row == example.sample.row[own][0]) & (column < column[own].min())
        )
        if (on_its_left & example.has("data")).sum() > 1 and example.sample.kind[own][0] == Kind.TEXT:
            table[inside & (column >= column[own].min())] = table.max() + 1
    return table


def _crossed(lines: Lines, group: Ints) -> Mask:
    """Returns the lines whose edge has values of one group on both sides. Group -1 is none."""
    line = lines.order.line[group >= 0]
    groups = np.unique((lines.pieces.owner[line] << 40) + group[group >= 0], return_inverse=True)[1]
    first, last = np.full(len(groups), len(lines)), np.zeros(len(groups), int)
    np.minimum.at(first, groups, line)
    np.maximum.at(last, groups, line)
    used, size = first < last, len(lines) + 1
    changes = np.bincount(first[used] + 1, minlength=size) - np.bincount(last[used] + 1, minlength=size)
    return changes.cumsum()[:-1] > 0
