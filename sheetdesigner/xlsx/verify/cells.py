"""Each cell must be where its move puts it, with the same bytes, number format and hidden state."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ...core.arrays import BATCH, Ints
from ..address import LAST_COLUMN
from ..areas import keys
from ..cells.contents import Contents
from ..grid import is_concealed
from ..moves import Moves
from ..sheet import Sheet
from ..workbook import Workbook


def cell_faults(old: Workbook, new: Workbook, name: str, moves: Moves, moved: bool) -> Iterator[str]:
    before, after = old.sheets[name], new.sheets[name]
    if before.cells.filled.sum() != after.cells.filled.sum():
        yield f"cells of {name!r} were lost or added"
    codes = {code: n for n, code in enumerate({style.number_format for style in old.styles + new.styles})}
    attribute_sets = {*before.cells.contents.attribute_sets, *after.cells.contents.attribute_sets}
    sets = {each: n for n, each in enumerate(attribute_sets)}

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
            wanted = keys(*moves.targets(before.cells, was).T)
            now = key.searchsorted(wanted).clip(max=len(key) - 1)
            reached[now] = True
            if (key[now] != wanted).any() or was_like(was) != is_like(now):
                yield f"{name!r} changed in or below row {before.cells.row[was[0]]}"
    if (reached != after.cells.filled).any():
        yield f"cells of {name!r} fell on each other"


def _inside(contents: Contents, cells: Ints, sets: dict[bytes, int], moved: bool) -> tuple[bytes, ...]:
    """The bytes of these cells, but for formulas that a move may have rewritten, and what frames them."""
    starts, ends = (contents.results if moved else contents.edges)[cells], contents.edges[cells + 1]
    attributes = np.array([sets[each] for each in contents.attribute_sets])[contents.attribute_set[cells]]
    breaks = np.flatnonzero(starts[1:] != ends[:-1])
    data = b"".join(contents.between(starts[np.r_[0, breaks + 1]], ends[np.r_[breaks, -1]]))
    return data, (ends - starts).tobytes(), attributes.tobytes(), contents.has_formula[cells].tobytes()
