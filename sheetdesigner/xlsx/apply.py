"""A sheet's cells, rows and columns as a plan leaves them. The planner looks at this; the writer saves it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import distinct, ranked
from .address import LAST_COLUMN, LAST_ROW, Area
from .areas import Locator, as_array
from .cells.arrays import Cells
from .cells.retyping import with_retypes
from .grid import Attributes, Lines, is_concealed, is_outlined, line_style, sheet_grid
from .moves import Moves
from .plan import LineMove, Restyle, Retype, SheetPlan
from .sheet import VIEW, Sheet
from .styles.model import Look
from .units import to_characters, to_points
from .worksheet.tables import Filter

Derive = Callable[[int, Look], int]  # It gives the index of a style after a look is applied to it.
_SIZE_ATTRIBUTES = ("ht", "customHeight", "width", "customWidth", "bestFit")
_FEW_AREAS = 64  # For this many, a search in each area beats one pass over all cells.


def apply_plan(sheet: Sheet, plan: SheetPlan, derive: Derive) -> Sheet:
    """Returns a new sheet, and leaves the given one as it is."""
    if plan.retypes:
        sheet = _retyped(sheet, plan.retypes, derive)
    rows = _move_lines(sheet.rows, plan.row_moves, 0)
    columns = _move_lines(sheet.columns, plan.column_moves, background(sheet))
    rows = _with_sizes(rows, [(h.first, h.last, _height(h.pixels, h.fixed)) for h in plan.heights])
    columns = _with_sizes(columns, [(n, n, _width(pixels, sheet.digit)) for n, pixels in plan.widths.items()])
    after = replace(sheet, rows=rows, columns=columns)
    if plan.moves:
        moves = Moves(plan.moves)
        after = replace(
            after,
            cells=_move_cells(_keep_inherited(sheet, after, plan), moves),
            merges=moves.areas(sheet.merges),
            tables=[table._replace(area=moves.area(table.area)) for table in sheet.tables],
            filters=[each._replace(area=moves.area(each.area)) for each in sheet.filters],
        )
    merges = after.merges
    if len(added := as_array(plan.merges)):
        merges = np.concatenate([merges[Locator(added).holder(merges) < 0], added])
    cells = _restyle(after, plan.restyles, derive)
    rows = Lines(rows.sets, rows.padded(int(cells.row.max(initial=0)) + 1))
    grid = sheet_grid(rows, columns, sheet.grid.columns.default, sheet.grid.rows.default, sheet.digit)
    view = {**sheet.settings[VIEW], **({"showGridLines": "0"} if plan.hide_gridlines else {})}
    filters = [*after.filters, Filter(plan.filter, active=False)] if plan.filter else after.filters
    after = replace(after, filters=filters, settings={**sheet.settings, VIEW: view})
    return replace(after, cells=cells, rows=rows, merges=merges, grid=grid)


def _retyped(sheet: Sheet, retypes: Sequence[Retype], derive: Derive) -> Sheet:
    formats = [
        Restyle(Look(number_format=each.number_format), each.areas) for each in retypes if each.number_format
    ]
    cells = _restyle(sheet, formats, derive)
    return replace(sheet, cells=replace(cells, contents=with_retypes(cells.contents, cells, retypes)))


def background(sheet: Sheet) -> int:
    """Returns the kind of column that the sheet is made of, where its author formatted all of them."""
    kinds = sheet.columns.kinds
    last = int(kinds[-1]) if len(kinds) > LAST_COLUMN else 0
    return 0 if is_concealed(sheet.columns.sets[last]) else last


def _height(pixels: float, fixed: bool) -> Attributes:
    return {"ht": f"{to_points(pixels):g}", **({"customHeight": "1"} if fixed else {})}


def _width(pixels: float, digit: int) -> Attributes:
    return {"width": repr(to_characters(pixels, digit)), "customWidth": "1"}


def _with_sizes(lines: Lines, changes: Sequence[tuple[int, int, Attributes]]) -> Lines:
    """Gives a size to each run of rows or columns, from its first to its last. Hidden ones keep theirs."""
    if not changes:
        return lines
    sets, kinds = list(lines.sets), lines.padded(max(last for _, last, _ in changes) + 1)
    known: dict[tuple[tuple[str, str], ...], int] = {}
    wanted = np.zeros(len(kinds), np.int64)
    new_sizes: list[Attributes] = [{}]
    for first, last, size in changes:
        wanted[first : last + 1] = number = known.setdefault((*size.items(),), len(new_sizes))
        if number == len(new_sizes):
            new_sizes.append(size)
    # Each pair of an old kind of line and a new size becomes a new kind.
    changed = np.flatnonzero(wanted * ~lines.where(is_concealed, len(kinds)))
    pairs, which = ranked(kinds[changed].astype(np.int64) * len(new_sizes) + wanted[changed])
    kinds[changed] = len(sets) + which
    for kind, size_number in (divmod(pair, len(new_sizes)) for pair in pairs.tolist()):
        kept = {name: value for name, value in sets[kind].items() if name not in _SIZE_ATTRIBUTES}
        sets.append({**kept, **new_sizes[size_number]})
    return Lines(sets, kinds)


def _move_lines(lines: Lines, moves: Sequence[LineMove], blank: int) -> Lines:
    """Hidden, outlined and painted lines go with their blocks. Others become the `blank` kind."""
    if not moves:
        return lines
    usual = line_style(lines.sets[blank])
    old = lines.padded(max(move.last + max(move.offset, 0) for move in moves) + 1)
    marked = lines.where(
        lambda each: is_concealed(each) or is_outlined(each) or line_style(each) != usual, len(old)
    )
    kinds = old.copy()
    for first, last, _ in moves:
        kinds[first : last + 1] = blank
    for first, last, offset in moves:
        carried = np.flatnonzero(marked[first : last + 1]) + first
        kinds[carried + offset] = old[carried]
    return Lines(lines.sets, kinds)


def _keep_inherited(before: Sheet, after: Sheet, plan: SheetPlan) -> Cells:
    """Adds blank cells where a gap in a block would take another format from its new row or column."""
    if not (before.rows.styles().any() or before.columns.styles().any()) or not len(before.cells):
        return before.cells
    used = Area(1, 1, int(before.cells.row.max()), int(before.cells.column.max()))
    reach = used.bottom + max(max(move.down for move in plan.moves), 0) + 1
    old_rows, new_rows = before.rows.styles(reach), after.rows.styles(reach)
    old_columns, new_columns = (sheet.columns.styles(2 * LAST_COLUMN) for sheet in (before, after))
    strips = []
    for source, down, across in (move for move in plan.moves if move.source.meets(used)):
        top, left, bottom, right = source.within(used)
        rows, columns = np.arange(max(top, 1 - down), bottom + 1), np.arange(max(left, 1 - across), right + 1)
        strips += [
            Area(row, left, row, right) for row in rows[old_rows[rows] != new_rows[rows + down]].tolist()
        ]
        differing = columns[old_columns[columns] != new_columns[columns + across]]
        strips += [Area(top, column, bottom, column) for column in differing.tolist()]
    return before.cells_covering(strips)


def _move_cells(cells: Cells, moves: Moves) -> Cells:
    rows, columns = moves.of_cells(cells.row, cells.column).T
    moved = replace(cells, row=rows + cells.row, column=columns + cells.column)
    on_grid = (moved.row >= 1) & (moved.row <= LAST_ROW) & (moved.column >= 1) & (moved.column <= LAST_COLUMN)
    if on_grid.all() and moved.is_in_order():
        return moved
    # Where two cells meet, one is an empty one that no block owns. It gives way, as in a paste.
    order = np.lexsort(((rows != 0) | (columns != 0), cells.filled, key := moved.key))
    key.sort(kind="stable")
    return moved.take(order[np.r_[key[1:] != key[:-1], True][: len(order)] & on_grid[order]])


def _restyle(sheet: Sheet, restyles: Sequence[Restyle], derive: Derive) -> Cells:
    """Applies each look to its areas. A look that shows on an empty cell needs a blank cell there."""
    if not restyles:
        return sheet.cells
    shown = [area for look, areas in restyles if look.paints for area in areas]
    cells = sheet.cells_covering(shown)
    style = cells.style.copy()
    for look, areas in restyles:
        if len(areas) < _FEW_AREAS:
            which = np.concatenate([cells.within(area) for area in areas])
        else:
            which = np.flatnonzero(Locator(as_array(areas)).find(cells.row, cells.column) >= 0)
        old = style.take(which)
        used = distinct(old)
        derived = np.zeros(used.max(initial=0) + 1, style.dtype)
        derived[used] = [derive(each, look) for each in used.tolist()]
        style[which] = derived.take(old)
    return replace(cells, style=style)
