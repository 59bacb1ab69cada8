"""Each reference must read the same cells after the moves as before them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Ints, Mask, distinct, groups, portions, spread
from ..address import LAST_COLUMN, LAST_ROW
from ..areas import Locator, as_array, keys, sizes, whole_axes
from ..cells.arrays import Cells
from ..moves import Moves
from ..plan import Move
from ..references.index import Index
from ..references.places import Role

_LINES_AT_ONCE = 1_000_000


def reference_faults(old: Index, new: Index, moves: dict[str, list[Move]]) -> Iterator[str]:
    was, now = _in_order(old, moves), _in_order(new, {})
    first, second = old.entries.references, new.entries.references
    skeletons = np.array(first.skeletons, object), np.array(second.skeletons, object)
    if not np.array_equal(skeletons[0][first.skeleton[was]], skeletons[1][second.skeleton[now]]):
        yield "a formula changed in more than its references"
    a, b = first.of_formulas(was), second.of_formulas(now)
    before, after = old.entries.filled_over[0][a], new.entries.filled_over[0][b]
    sheet_of = old.entries.sheet[a]
    wrong = (sheet_of != new.entries.sheet[b]) | (first.fixed[a] != second.fixed[b]).any(axis=1)
    wrong |= (sizes(before) != sizes(after)).any(axis=1)
    shifted = (before != after).any(axis=1)
    for number, (name, sheet) in enumerate(old.entries.book.sheets.items()):
        if name in moves:
            which, cells = sheet_of == number, (sheet.cells, new.entries.book.sheets[name].cells)
            shifted[which] = _read_other_cells(*cells, moves[name], before[which], after[which])
    stays = old.entries.role[first.owner[a]] == Role.SHEET_WIDE_RULE
    uncovered = new.entries.role[second.owner[b[stays]]] != Role.SHEET_WIDE_RULE
    shifted[stays] = uncovered | (first.areas[a[stays]] != second.areas[b[stays]]).any(axis=1)
    for entry in first.owner[a[wrong | shifted]][:1]:
        yield f"{old.entries.texts[entry][:80]} would read other cells"


def _in_order(index: Index, moves: dict[str, list[Move]]) -> Ints:
    """The entries in the order that they have after the moves. A print area may take in more than it did."""
    home, sheets = index.entries.home[: len(index.cell)], list(index.entries.book.sheets.values())
    key = np.zeros(len(home), np.int64)
    for number, part in groups(home):
        sheet = sheets[number]
        key[part] = keys(*Moves(moves.get(sheet.name, [])).targets(sheet.cells, index.cell[part]).T)
    order = np.r_[np.lexsort((index.slot, key, home)), len(home) : len(index.entries.texts)]
    kept: Ints = order[index.entries.role[order] != Role.PRINT_AREA]
    return kept


def _read_other_cells(old: Cells, new: Cells, moves: list[Move], before: Ints, after: Ints) -> Mask:
    """A range in a block that arrived whole and alone need only have gone with it. The rest are compared."""
    blocks = [
        move
        for move in moves
        if move.source.rows < LAST_ROW
        and move.source.columns < LAST_COLUMN
        and old.count_filled(move.source) == new.count_filled(move.source.shifted(*move[1:]))
    ]
    holder = Locator(as_array(move.source for move in blocks)).holder(before)
    offsets = np.array([*(move[1:] for move in blocks), (0, 0)], np.int32)
    wrong: Mask = (before[:, :2] + offsets[holder] != after[:, :2]).any(axis=1)
    if len(rest := np.flatnonzero(holder < 0)):
        which = np.flatnonzero(old.filled)
        sources, targets = Moves([]).targets(old, which), Moves(moves).targets(old, which)
        differ = _fingerprints(sources, before[rest]) != _fingerprints(targets, after[rest])
        wrong[rest] = differ.any(axis=1)
    return wrong


def _fingerprints(positions: Ints, areas: Ints) -> Ints:
    """For each area, three sums that tell which cells it holds and where within it each one is."""
    weights = (np.arange(1, len(positions) + 1) * 0x2545F4914F6CDD1D) ** 3  # overflow scrambles them
    sums = np.zeros((len(areas), 3), np.int64)
    heights, widths = sizes(areas).T
    for axis, which in enumerate((heights < widths, heights >= widths)):
        if not which.any():
            continue
        key = keys(positions[:, axis], positions[:, 1 - axis])
        order = np.argsort(key, kind="stable")
        key, lines = key[order], distinct(positions[:, axis])
        running = np.zeros((len(key) + 1, 3), np.int64)
        for term, factor in enumerate((np.int64(1), *positions.T)):
            running[1:, term] = np.cumsum((weights * factor)[order])
        places = np.flatnonzero(which)
        first = np.searchsorted(lines, areas[places, axis])
        counts = np.searchsorted(lines, areas[places, axis + 2], "right") - first
        for batch in portions(counts, _LINES_AT_ONCE):
            owner, line = spread(first[batch], counts[batch])
            area = places[batch][owner]
            start = np.searchsorted(key, keys(lines[line], areas[area, 1 - axis]))
            end = np.searchsorted(key, keys(lines[line], areas[area, 3 - axis]), "right")
            np.add.at(sums, area, running[end] - running[start])
    sums[:, 1:] = (sums[:, 1:] - sums[:, :1] * areas[:, :2]) * ~whole_axes(areas)
    return sums
