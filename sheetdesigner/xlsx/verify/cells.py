"""Each cell must be where its move puts it, with the same bytes and hidden state, and the planned format."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...core.arrays import Ints, batches
from ...core.threads import map_in_threads
from ..address import LAST_COLUMN, column_letters
from ..areas import Locator, as_array, keys
from ..cells.arrays import Cells
from ..cells.contents import Contents
from ..cells.retyping import retyped_cells
from ..cells.scanning import gathered
from ..cells.values import Kind
from ..grid import is_closed
from ..moves import Moves
from ..plan import Restyle, Retype, SheetPlan
from ..sheet import Sheet
from ..workbook import Workbook


def cell_faults(old: Workbook, new: Workbook, plan: SheetPlan, moved: bool) -> Iterator[str]:
    """`moved` says that some sheet moved, so that any formula may have been rewritten."""
    name, moves = plan.name, Moves(plan.moves)
    before, after = old.sheets[name], new.sheets[name]
    if before.cells.filled.sum() != after.cells.filled.sum():
        yield f"cells of {name!r} were lost or added"
    attribute_sets = {*before.cells.contents.attribute_sets, *after.cells.contents.attribute_sets}
    sets = {each: number for number, each in enumerate(attribute_sets)}

    def describer(sheet: Sheet) -> Callable[[Ints], tuple[bytes, ...]]:
        cells = sheet.cells
        rows, columns = sheet.rows.where(is_closed), sheet.columns.where(is_closed, LAST_COLUMN + 1)
        return lambda which: (
            (rows[cells.row[which]] | columns[cells.column[which]]).tobytes(),
            *_inside(cells.contents, cells.source[which].astype(np.intp), sets, moved),
        )

    key, was_like, is_like = after.cells.key, describer(before), describer(after)
    formats = _NumberFormats(old, new, plan.restyles)
    reached, unchanged = np.zeros(len(key), bool), before.cells.filled.copy()
    for retype in plan.retypes:
        was = retyped_cells(before.cells, retype)
        now = after.cells.find(*moves.targets(before.cells, was).T)
        unchanged[was], reached[now] = False, True
        if min(was.min(), now.min()) < 0 or not _are_retyped(
            retype, before.cells.take(was), after.cells.take(now)
        ):
            yield f"{name!r} did not get its new contents in column {column_letters(retype.column)}"

    def fault_in(was: Ints) -> str | None:
        rows, columns = moves.targets(before.cells, was).T
        wanted = keys(rows, columns)
        first, last = key.searchsorted([wanted.min(), wanted.max()])  # A shorter search is faster.
        now = (key[first:last].searchsorted(wanted) + first).clip(max=len(key) - 1)
        reached[now] = True
        where = f"in or below row {before.cells.row[was[0]]}"
        if (key[now] != wanted).any() or was_like(was) != is_like(now):
            return f"{name!r} changed {where}"
        if not formats.are_as_planned(before.cells.style[was], after.cells.style[now], rows, columns):
            return f"a number format of {name!r} changed {where}"
        return None

    yield from filter(None, map_in_threads(fault_in, batches(np.flatnonzero(unchanged))))
    if (reached != after.cells.filled).any():
        yield f"cells of {name!r} fell on each other"


def _are_retyped(retype: Retype, was: Cells, now: Cells) -> bool:
    """Only a typed text may get a new value, and it must read back as exactly the planned one."""
    every = np.arange(len(now))
    values = np.where(now.kind == Kind.NUMBER, now.numbers(every), now.texts(every)).tolist()
    were_texts = (was.kind == Kind.TEXT).all() and not (was.has_formula | now.has_formula).any()
    return bool(were_texts) and values == list(retype.values)


class _NumberFormats:
    """Numbers the format codes, so that whole arrays of them can be compared."""

    def __init__(self, old: Workbook, new: Workbook, restyles: Sequence[Restyle]) -> None:
        numbers: dict[str, int] = {}

        def numbered(codes: Sequence[str]) -> Ints:
            return np.array([numbers.setdefault(code, len(numbers)) for code in codes], np.int32)

        planned = [
            (look.number_format, area) for look, areas in restyles for area in areas if look.number_format
        ]
        self._areas = Locator(as_array(area for _, area in planned))
        self._planned = numbered([*(code for code, _ in planned), ""])  # the last is for cells in no area
        self._old, self._new = (numbered([each.number_format for each in book.styles]) for book in (old, new))

    def are_as_planned(self, old_styles: Ints, new_styles: Ints, rows: Ints, columns: Ints) -> bool:
        area = self._areas.find(rows, columns)
        expected = np.where(area >= 0, self._planned[area], self._old[old_styles])
        return bool((expected == self._new[new_styles]).all())


def _inside(contents: Contents, cells: Ints, sets: dict[bytes, int], moved: bool) -> tuple[bytes, ...]:
    """Returns the bytes of these cells and what frames them, but for formulas that a move may rewrite."""
    starts, ends = (contents.results if moved else contents.edges)[cells], contents.edges[cells + 1]
    attributes = np.array([sets[each] for each in contents.attribute_sets])[contents.attribute_set[cells]]
    data = gathered(contents.data, starts, ends)
    return data, (ends - starts).tobytes(), attributes.tobytes(), contents.has_formula[cells].tobytes()
