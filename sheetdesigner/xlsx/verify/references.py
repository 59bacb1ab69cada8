"""Each reference must read the same cells after the moves as before them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import BATCH, Ints, Mask, distinct, groups, numbered, portions, slices, spread
from ...core.threads import map_in_threads
from ..address import LAST_COLUMN, LAST_ROW
from ..areas import Locator, as_array, keys, sizes, whole_axes
from ..cells.arrays import Cells
from ..moves import Moves
from ..plan import Move
from ..references.index import SEVERAL, Entries, Index
from ..references.places import Role

_LINES_AT_ONCE = 1_000_000
_FORMULAS_AT_ONCE = 25_000
_SCRAMBLER = 0x2545F4914F6CDD1D  # Any large odd number will do.


def reference_faults(old: Index, new: Index, moves: dict[str, list[Move]]) -> Iterator[str]:
    """`old` and `new` index the input and the output, and `moves` has the moves of each sheet."""
    was, now = _in_order(old, moves), _in_order(new, {})
    old_references, new_references = old.entries.references, new.entries.references
    _, numbers = numbered([*old_references.skeletons, *new_references.skeletons])
    old_numbers, new_numbers = np.split(numbers, [len(old_references.skeletons)])
    if not np.array_equal(
        old_numbers[old_references.skeleton[was]], new_numbers[new_references.skeleton[now]]
    ):
        yield "a formula changed in more than its references"
        return
    moved_sheets = {
        number: _MovedSheet(sheet.cells, new.entries.book.sheets[name].cells, moves[name])
        for number, (name, sheet) in enumerate(old.entries.book.sheets.items())
        if name in moves
    }

    def misreading(batch: slice) -> Ints:
        """Returns the formulas of the input that would read other cells."""
        old_places, new_places = (
            old_references.of_formulas(was[batch]),
            new_references.of_formulas(now[batch]),
        )
        wrong = _differ(_view(old.entries, old_places), _view(new.entries, new_places), moved_sheets)
        return old_references.owner[old_places[wrong]]

    for formulas in map_in_threads(misreading, slices(len(was), _FORMULAS_AT_ONCE)):
        for text in old_references.texts(formulas[:1]):
            yield f"{text[:80]} would read other cells"


def _in_order(index: Index, moves: dict[str, list[Move]]) -> Ints:
    """Returns the entries in their order after the moves, but for print areas, which a plan may redraw."""
    entries, in_order = index.entries, []
    for number, sheet in enumerate(entries.book.sheets.values()):
        own = index.of_sheet(number)
        cell, key = index.cell[own], np.empty(own.stop - own.start, np.int64)
        own_moves = Moves(moves.get(sheet.name, []))
        for part in slices(len(cell), BATCH):
            key[part] = keys(*own_moves.targets(sheet.cells, cell[part]).T)
        in_order.append(np.lexsort((index.slot[own], key)).astype(np.int32) + own.start)
    mentioned = np.flatnonzero(entries.role[len(index.cell) :] != Role.PRINT_AREA) + len(index.cell)
    return np.concatenate([*in_order, mentioned], dtype=np.int32)


class _View(NamedTuple):
    """Some references of one workbook."""

    sheet: Ints
    fixed: Mask
    areas: Ints
    sheet_wide: Mask  # It is in a rule that stays where it is.


def _view(entries: Entries, places: Ints) -> _View:
    references = entries.references
    fixed, areas = references.fixed(places), entries.filled_over[0].take(places, axis=0)
    sheet_wide = entries.role[references.owner[places]] == Role.SHEET_WIDE_RULE
    return _View(entries.sheet[places], fixed, areas, sheet_wide)


def _differ(old: _View, new: _View, moved_sheets: Mapping[int, _MovedSheet]) -> Mask:
    """Returns which references changed their sheet, their $ signs, their size or the cells that they read."""
    shifted = _unequal(old.areas, new.areas)
    for number, part in groups(old.sheet - SEVERAL):
        if sheet := moved_sheets.get(number + SEVERAL):
            part = part[~old.sheet_wide[part]]
            shifted[part] = sheet.read_other_cells(*(each.areas.take(part, axis=0) for each in (old, new)))
    resized, uncovered = _unequal(sizes(old.areas), sizes(new.areas)), old.sheet_wide & ~new.sheet_wide
    wrong: Mask = shifted | resized | uncovered | (old.sheet != new.sheet) | _unequal(old.fixed, new.fixed)
    return wrong


def _unequal(first: Ints | Mask, second: Ints | Mask) -> Mask:
    """Returns which rows of the two tables differ."""
    unequal: Mask = np.logical_or.reduce([a != b for a, b in zip(first.T, second.T, strict=True)])
    return unequal


class _MovedSheet:
    """Compares what ranges hold before and after a sheet's moves."""

    def __init__(self, old: Cells, new: Cells, moves: list[Move]) -> None:
        self._old, self._moves = old, moves
        # These blocks arrived whole, and no other cell came to lie among theirs.
        intact = [
            move
            for move in moves
            if move.source.rows < LAST_ROW
            and move.source.columns < LAST_COLUMN
            and old.count_filled(move.source) == new.count_filled(move.source.shifted(*move[1:]))
        ]
        self._intact = Locator(as_array(move.source for move in intact))
        self._offsets = np.array([*(move[1:] for move in intact), (0, 0)], np.int32)

    def read_other_cells(self, before: Ints, after: Ints) -> Mask:
        """A range within an intact block need only have gone with it. Any other is compared cell by cell."""
        holder = self._intact.holder(before)
        wrong = _unequal(before[:, :2] + self._offsets.take(holder, axis=0), after[:, :2])
        if len(rest := np.flatnonzero(holder < 0)):
            was, now = self._positions
            wrong[rest] = _unequal(was.fingerprints(before[rest]), now.fingerprints(after[rest]))
        return wrong

    @cached_property
    def _positions(self) -> tuple[_Positions, _Positions]:
        filled = np.flatnonzero(self._old.filled)
        before, after = (Moves(moves).targets(self._old, filled) for moves in ([], self._moves))
        return _Positions(before), _Positions(after)


class _Positions:
    """The row and column of each filled cell. The nth cell has the same weight before and after a move."""

    def __init__(self, positions: Ints) -> None:
        self._positions = positions
        self._running_sums = cache(self._find_running_sums)

    def fingerprints(self, areas: Ints) -> Ints:
        """Returns, for each area, three sums that tell which cells it holds and where within it each one is.

        They sum the cells' weights, each weight times its row, and each weight times its column.
        """
        sums = np.zeros((len(areas), 3), np.int64)
        heights, widths = sizes(areas).T
        # A wide area is summed row by row, and a tall one column by column.
        for axis, chosen in enumerate((heights < widths, heights >= widths)):
            if chosen.any():
                sums[chosen] = self._sums_by_line(areas[chosen], axis)
        # Positions count from the area's corner. Along a whole row or column, cells may slide.
        sums[:, 1:] = (sums[:, 1:] - sums[:, :1] * areas[:, :2]) * ~whole_axes(areas)
        return sums

    def _sums_by_line(self, areas: Ints, axis: int) -> Ints:
        key, lines, running = self._running_sums(axis)
        sums = np.zeros((len(areas), 3), np.int64)
        first = np.searchsorted(lines, areas[:, axis])
        counts = np.searchsorted(lines, areas[:, axis + 2], "right") - first
        for batch in portions(counts, _LINES_AT_ONCE):
            owner, line = spread(first[batch], counts[batch])
            area = owner + batch.start
            start = np.searchsorted(key, keys(lines[line], areas[area, 1 - axis]))
            end = np.searchsorted(key, keys(lines[line], areas[area, 3 - axis]), "right")
            np.add.at(sums, area, running[end] - running[start])
        return sums

    def _find_running_sums(self, axis: int) -> tuple[Ints, Ints, Ints]:
        """Returns the cells' keys in order along the lines, the lines that hold any, and running sums."""
        positions = self._positions
        weights = (np.arange(1, len(positions) + 1) * _SCRAMBLER) ** 3  # The overflow scrambles them.
        key = keys(positions[:, axis], positions[:, 1 - axis])
        order = np.argsort(key, kind="stable")
        running = np.zeros((len(key) + 1, 3), np.int64)
        for term, factor in enumerate((np.int64(1), *positions.T)):
            running[1:, term] = np.cumsum((weights * factor)[order])
        return key[order], distinct(positions[:, axis]), running
