"""Checks a written workbook against the one that was read: the same cells, read by the same references."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..core.arrays import BATCH, Ints, Mask, distinct, groups, spread
from ..core.errors import InputError, VerificationError
from .address import LAST_COLUMN, LAST_ROW
from .areas import Locator, as_array, keys
from .cells import Cells
from .contents import Contents
from .grid import is_concealed
from .index import Index, build_index
from .moves import Moves
from .places import Role
from .plan import Move, SheetPlan
from .sheet import Sheet
from .styles import Font
from .workbook import Workbook, read_workbook

_LINES_AT_ONCE = 1_000_000


def verify(
    old: Workbook,
    index: Index,
    written: bytes,
    digit_width: Callable[[Font], int],
    plans: Sequence[SheetPlan],
) -> None:
    moves = {plan.name: plan.moves for plan in plans if plan.moves}
    try:
        fault = next(_faults(old, index, read_workbook(written, digit_width, like=old), moves), None)
    except InputError as error:
        fault = str(error)
    if fault:
        raise VerificationError(
            f"the result failed the check against the input ({fault}), so nothing was written; try --fit-only"
        )


def _faults(old: Workbook, index: Index, new: Workbook, moves: dict[str, list[Move]]) -> Iterator[str]:
    if lost := set(old.package.parts()) - set(new.package.parts()):
        yield f"{min(lost)} is missing"
    if old.tabs != new.tabs:
        yield "the sheets differ"
    for name, sheet in old.sheets.items():
        if new.sheets[name].cells is not sheet.cells or name in moves:
            yield from _cell_faults(old, new, name, Moves(moves.get(name, [])), bool(moves))
    if moves:
        yield from _reference_faults(index, build_index(new), moves)


def _inside(contents: Contents, cells: Ints, sets: dict[bytes, int], moved: bool) -> tuple[bytes, ...]:
    """The bytes of these cells, but for formulas that a move may have rewritten, and what frames them."""
    starts, ends = (contents.results if moved else contents.edges)[cells], contents.edges[cells + 1]
    attributes = np.array([sets[each] for each in contents.attribute_sets])[contents.attribute_set[cells]]
    breaks = np.flatnonzero(starts[1:] != ends[:-1])
    data = b"".join(contents.between(starts[np.r_[0, breaks + 1]], ends[np.r_[breaks, -1]]))
    return data, (ends - starts).tobytes(), attributes.tobytes(), contents.has_formula[cells].tobytes()


def _targets(cells: Cells, which: Ints, moves: Moves) -> Ints:
    """The row and column where each of these cells must be."""
    at = np.stack([cells.row[which], cells.column[which]], axis=1)
    return at + moves.of_cells(*at.T)


def _cell_faults(old: Workbook, new: Workbook, name: str, moves: Moves, moved: bool) -> Iterator[str]:
    before, after = old.sheets[name], new.sheets[name]
    if before.cells.filled.sum() != after.cells.filled.sum():
        yield f"cells of {name!r} were lost or added"
    codes = {code: n for n, code in enumerate({style.number_format for style in old.styles + new.styles})}
    sets = {
        each: n
        for n, each in enumerate(
            {*before.cells.contents.attribute_sets, *after.cells.contents.attribute_sets}
        )
    }

    def describer(book: Workbook, sheet: Sheet) -> Callable[[Ints], tuple[bytes, ...]]:
        cells, formats = sheet.cells, np.array([codes[each.number_format] for each in book.styles])
        rows, columns = sheet.rows.where(is_concealed), sheet.columns.where(is_concealed, LAST_COLUMN + 1)
        return lambda which: (
            formats[cells.style[which]].tobytes(),
            (rows[cells.row[which]] | columns[cells.column[which]]).tobytes(),
            *_inside(cells.contents, cells.source[which], sets, moved),
        )

    key, was_like, is_like = after.cells.key, describer(old, before), describer(new, after)
    reached = np.zeros(len(key), bool)
    for first in range(0, len(before.cells), BATCH):
        if len(was := np.flatnonzero(before.cells.filled[first : first + BATCH]) + first):
            wanted = keys(*_targets(before.cells, was, moves).T)
            now = key.searchsorted(wanted).clip(max=len(key) - 1)
            reached[now] = True
            if (key[now] != wanted).any() or was_like(was) != is_like(now):
                yield f"{name!r} changed in or below row {before.cells.row[was[0]]}"
    if (reached != after.cells.filled).any():
        yield f"cells of {name!r} fell on each other"


def _reference_faults(old: Index, new: Index, moves: dict[str, list[Move]]) -> Iterator[str]:
    was, now = _in_order(old, moves), _in_order(new, {})
    first, second = old.entries.references, new.entries.references
    skeletons = np.array(first.skeletons, object), np.array(second.skeletons, object)
    if not np.array_equal(skeletons[0][first.skeleton[was]], skeletons[1][second.skeleton[now]]):
        yield "a formula changed in more than its references"
    a, b = (
        spread((np.cumsum(r.counts) - r.counts)[e], r.counts[e])[1] for r, e in ((first, was), (second, now))
    )
    before, after = old.entries.filled_over[0][a], new.entries.filled_over[0][b]
    sheet_of = old.entries.sheet[a]
    wrong = (sheet_of != new.entries.sheet[b]) | (first.fixed[a] != second.fixed[b]).any(axis=1)
    wrong |= (before[:, 2:] - before[:, :2] != after[:, 2:] - after[:, :2]).any(axis=1)
    shifted = (before != after).any(axis=1)
    for number, (name, sheet) in enumerate(old.entries.book.sheets.items()):
        if name in moves:
            which, cells = sheet_of == number, (sheet.cells, new.entries.book.sheets[name].cells)
            shifted[which] = _read_other_cells(*cells, moves[name], before[which], after[which])
    for entry in first.owner[a[wrong | shifted]][:1]:
        yield f"{old.entries.texts[entry][:80]} would read other cells"


def _in_order(index: Index, moves: dict[str, list[Move]]) -> Ints:
    """The entries in the order that they have after the moves. A print area may take in more than it did."""
    home, sheets = index.entries.home[: len(index.cell)], list(index.entries.book.sheets.values())
    key = np.zeros(len(home), np.int64)
    for number, part in groups(home):
        sheet = sheets[number]
        key[part] = keys(*_targets(sheet.cells, index.cell[part], Moves(moves.get(sheet.name, []))).T)
    order = np.r_[np.lexsort((index.slot, key, home)), len(home) : len(index.entries.texts)]
    kept: Ints = order[index.entries.role[order] != Role.PRINT_AREA]
    return kept


def _read_other_cells(old: Cells, new: Cells, moves: list[Move], before: Ints, after: Ints) -> Mask:
    """A range within a block that arrived whole and alone need only have gone with it.

    The rest are compared.
    """
    blocks = [
        move
        for move in moves
        if move.source.rows < LAST_ROW
        and move.source.columns < LAST_COLUMN
        and old.filled[old.within(move.source)].sum()
        == new.filled[new.within(move.source.shifted(*move[1:]))].sum()
    ]
    holder = Locator(as_array(move.source for move in blocks)).holder(before)
    offsets = np.array([*(move[1:] for move in blocks), (0, 0)], np.int32)
    wrong: Mask = (before[:, :2] + offsets[holder] != after[:, :2]).any(axis=1)
    if len(rest := np.flatnonzero(holder < 0)):
        which = np.flatnonzero(old.filled)
        sources, targets = _targets(old, which, Moves([])), _targets(old, which, Moves(moves))
        wrong[rest] = (_fingerprints(sources, before[rest]) != _fingerprints(targets, after[rest])).any(
            axis=1
        )
    return wrong


def _fingerprints(positions: Ints, areas: Ints) -> Ints:
    """For each area, three sums that tell which cells it holds and where within it each one is."""
    weights = (
        np.arange(1, len(positions) + 1) * 0x2545F4914F6CDD1D
    ) ** 3  # scrambled, as the products overflow
    sums = np.zeros((len(areas), 3), np.int64)
    sizes = areas[:, 2:] - areas[:, :2] + 1
    for axis, which in enumerate((sizes[:, 0] < sizes[:, 1], sizes[:, 0] >= sizes[:, 1])):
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
        for batch in np.split(
            np.arange(len(places)), np.flatnonzero(np.diff(np.cumsum(counts) // _LINES_AT_ONCE))
        ):
            owner, line = spread(first[batch], counts[batch])
            area = places[batch][owner]
            start = np.searchsorted(key, keys(lines[line], areas[area, 1 - axis]))
            end = np.searchsorted(key, keys(lines[line], areas[area, 3 - axis]), "right")
            np.add.at(sums, area, running[end] - running[start])
    sums[:, 1:] = (sums[:, 1:] - sums[:, :1] * areas[:, :2]) * (sizes < [LAST_ROW, LAST_COLUMN])
    return sums
