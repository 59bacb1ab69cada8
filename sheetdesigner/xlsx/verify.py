"""Checks a written workbook against the one that was read: the same cells, read by the same references."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..core.arrays import Ints, Mask, spread
from ..core.errors import InputError, VerificationError
from .address import LAST_COLUMN, LAST_ROW, Area
from .areas import keys
from .grid import is_hidden
from .index import Index, build_index
from .moves import Moves
from .places import Role
from .plan import SheetPlan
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
    moves = {plan.name: Moves(plan.moves) for plan in plans if plan.moves}
    try:
        fault = next(_faults(old, index, read_workbook(written, digit_width, like=old), moves), None)
    except InputError as error:
        fault = str(error)
    if fault:
        raise VerificationError(
            f"the result failed the check against the input ({fault}), so nothing was written; try --fit-only"
        )


def _faults(old: Workbook, index: Index, new: Workbook, moves: dict[str, Moves]) -> Iterator[str]:
    if lost := set(old.package.parts()) - set(new.package.parts()):
        yield f"{min(lost)} is missing"
    if old.tabs != new.tabs:
        yield "the sheets differ"
    targets = []  # for each sheet, where each of its cells must be
    for name, sheet in old.sheets.items():
        cells = sheet.cells
        offsets = moves.get(name, Moves([])).of_cells(cells.row, cells.column)
        targets.append(np.stack([cells.row, cells.column], axis=1) + offsets)
        if new.sheets[name].cells is not cells or name in moves:
            yield from _cell_faults(old, new, name, targets[-1], bool(moves))
    if moves:
        yield from _reference_faults(index, build_index(new), targets, [name in moves for name in old.sheets])


def _hidden(sheet: Sheet, which: Ints) -> Mask:
    rows, columns = sheet.rows.where(is_hidden), sheet.columns.where(is_hidden, LAST_COLUMN + 1)
    return rows[sheet.cells.row[which]] | columns[sheet.cells.column[which]]


def _cell_faults(old: Workbook, new: Workbook, name: str, targets: Ints, moved: bool) -> Iterator[str]:
    before, after = old.sheets[name], new.sheets[name]
    was, now = np.flatnonzero(before.cells.filled), np.flatnonzero(after.cells.filled)
    wanted = keys(*targets[was].T)
    order = np.argsort(wanted, kind="stable")
    was = was[order]
    if not np.array_equal(wanted[order], after.cells.key[now]):
        yield f"cells of {name!r} are not where they should be"
    codes = {code: n for n, code in enumerate({style.number_format for style in old.styles + new.styles})}
    old_codes, new_codes = (
        np.array([codes[each.number_format] for each in book.styles]) for book in (old, new)
    )
    wrong = old_codes[before.cells.style[was]] != new_codes[after.cells.style[now]]
    wrong |= _hidden(before, was) != _hidden(after, now)
    for field in ("value", "rest", "attributes", "has_formula" if moved else "formula"):
        wrong |= getattr(before.cells, field)[was] != getattr(after.cells, field)[now]
    for cell in was[wrong][:1]:
        yield f"{name}!{Area.cell(before.cells.row[cell], before.cells.column[cell])} changed"


def _reference_faults(old: Index, new: Index, targets: list[Ints], moved: list[bool]) -> Iterator[str]:
    new_sheets = list(new.entries.book.sheets.values())
    was = _in_order(old, targets)
    now = _in_order(new, [np.stack([sheet.cells.row, sheet.cells.column], axis=1) for sheet in new_sheets])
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
    still = ~np.isin(sheet_of, np.flatnonzero(moved))
    wrong |= still & (before != after).any(axis=1)
    for number, sheet in enumerate(old.entries.book.sheets.values()):
        if moved[number]:
            which, filled = sheet_of == number, sheet.cells.filled
            sources = np.stack([sheet.cells.row, sheet.cells.column], axis=1)[filled]
            prints = (
                _fingerprints(sources, before[which]),
                _fingerprints(targets[number][filled], after[which]),
            )
            wrong[which] |= (prints[0] != prints[1]).any(axis=1)
    for entry in first.owner[a[wrong]][:1]:
        yield f"{old.entries.texts[entry][:80]} would read other cells"


def _in_order(index: Index, positions: list[Ints]) -> Ints:
    """The entries in an order that a move does not change. A print area may take in more than it did."""
    home = index.entries.home[: len(index.cell)]
    firsts = np.cumsum([0, *map(len, positions)])
    at = np.concatenate(positions)[firsts[home] + index.cell]
    order = np.r_[np.lexsort((index.slot, keys(*at.T), home)), len(home) : len(index.entries.texts)]
    kept: Ints = order[index.entries.role[order] != Role.PRINT_AREA]
    return kept


def _fingerprints(positions: Ints, areas: Ints) -> Ints:
    """For each area, three sums that tell which cells it holds and where within it each one is."""
    weights = np.random.default_rng(0).integers(2**62, size=len(positions))
    sums = np.zeros((len(areas), 3), np.int64)
    sizes = areas[:, 2:] - areas[:, :2] + 1
    for axis, which in enumerate((sizes[:, 0] < sizes[:, 1], sizes[:, 0] >= sizes[:, 1])):
        if not which.any():
            continue
        key = keys(positions[:, axis], positions[:, 1 - axis])
        order = np.argsort(key, kind="stable")
        key, lines = key[order], np.flatnonzero(np.bincount(positions[:, axis]))
        running = np.zeros((len(key) + 1, 3), np.int64)
        for term, factor in enumerate((1, positions[:, 0], positions[:, 1])):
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
