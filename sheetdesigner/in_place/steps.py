"""Turns a result into operations on the open workbook, or says why only the written file is safe."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..api import Result
from ..core.arrays import Floats, Mask, runs
from ..xlsx.address import LAST_COLUMN, LAST_ROW, Area, column_letters
from ..xlsx.drawings.anchors import Drawing
from ..xlsx.grid import has_chosen_size, is_outlined, states_size
from ..xlsx.moves import Moves
from ..xlsx.page.setup import PageEdit
from ..xlsx.plan import SheetPlan
from ..xlsx.references.index import Index, build_index
from ..xlsx.sheet import Sheet
from ..xlsx.units import to_points
from ..xlsx.workbook import Workbook
from .borders import border_operations
from .charts import chart_operations
from .cuts import cuts
from .operations import (
    Format,
    Gauge,
    InPlace,
    Move,
    OnRanges,
    OnSheet,
    Operation,
    Page,
    Place,
    SheetOperations,
    Size,
    StyleChart,
    UnsafeInPlaceError,
)

MOST_CELLS = 200_000  # the pane reads each one three times
MOST_RANGES = 5_000
_VOLATILE = re.compile(r"\b(?:NOW|RAND|RANDBETWEEN|RANDARRAY|RTD|STOCKHISTORY|WEBSERVICE)\(", re.IGNORECASE)


def in_place(book: Workbook, written: Workbook, result: Result) -> InPlace:
    """Lists the operations that turn `book` into `written`, which is the result's workbook as read."""
    changed = [outcome for outcome in result.outcomes if not outcome.plan.empty]
    if not changed:
        return InPlace([])
    if sum(len(outcome.before.sheet.cells) for outcome in changed) > MOST_CELLS:
        return InPlace([], f"The sheets that change have more than {MOST_CELLS:,} cells.")
    if any(outcome.plan.retypes for outcome in changed):
        return InPlace([], "Converted values and reworded headings go only into a new workbook.")
    index, sheets = build_index(book), []
    for plan in (outcome.plan for outcome in changed):
        try:
            gauge = _gauge(book.sheets[plan.name])
            sheets.append(SheetOperations(plan.name, gauge, list(_operations(index, written, plan))))
        except UnsafeInPlaceError as error:
            return InPlace([], f"On {plan.name}, {error}.")
    operations = [each for sheet in sheets for each in sheet.operations]
    if sum(len(getattr(each, "ranges", [each])) for each in operations) > MOST_RANGES:
        return InPlace([], f"The design changes more than {MOST_RANGES:,} separate ranges.")
    restyled = sum(isinstance(each, StyleChart) for each in operations)
    others = sum(len(outcome.plan.charts) for outcome in changed) - restyled
    lacking = [f"the new look of {others} chart{'s' if others > 1 else ''}"] if others else []
    lacking += ["the signals"] if any(outcome.plan.rules for outcome in changed) else []
    left_out = " and ".join(lacking) or None
    volatile = any(map(_VOLATILE.search, index.entries.references.skeletons))
    return InPlace([sheet for sheet in sheets if sheet.operations], volatile=volatile, left_out=left_out)


def _operations(index: Index, written: Workbook, plan: SheetPlan) -> Iterator[Operation]:
    """Yields a sheet's operations. Sizes follow formats, as wrapping resizes rows, and drawings go last."""
    book = index.entries.book
    before, after = book.sheets[plan.name], written.sheets[plan.name]
    steps = cuts(index, before, plan)
    if steps:
        _require_plain_lines(book, before, after)
    if before.own_filter not in ("", after.own_filter):
        yield OnSheet("remove_filter")
    yield from (Move(str(source), str(target)) for source, target in steps)
    if after.own_filter not in ("", before.own_filter):
        yield OnRanges("add_filter", [after.own_filter])
    if plan.merges:
        yield OnRanges("merge", list(map(str, plan.merges)))
    for look, areas in plan.restyles:
        # Giving a range a named style would wipe the author's marks, so the open workbook gets only its look.
        if (
            unruled := replace(look, left=None, right=None, top=None, bottom=None, cell_style=None)
        ).changes():
            yield Format(list(map(str, areas)), unruled)
    yield from border_operations(plan, after, written.styles)
    yield from _columns(before, after, plan)
    yield from _rows(before, after, plan)
    if plan.frozen == (0, 0):
        yield OnSheet("unfreeze")
    elif plan.frozen:
        rows, columns = plan.frozen
        yield OnRanges("freeze", [_name(Area(1, 1, rows or LAST_ROW, columns or LAST_COLUMN))])
    if plan.hide_gridlines:
        yield OnSheet("hide_gridlines")
    if plan.printing:
        yield from _page(plan.printing)
    if plan.print_area:
        yield OnRanges("print_area", [str(plan.print_area)])
    for area in written.print_titles(plan.name) if steps or plan.printing else ():
        yield OnRanges("repeat_rows" if area == area.whole_rows else "repeat_columns", [_name(area)])
    yield from _drawings(before, after, plan, [area for step in steps for area in step])
    yield from chart_operations(plan, before, after)


def _page(edit: PageEdit) -> Iterator[Operation]:
    margins = edit.margins._asdict() if edit.margins else None
    yield Page(edit.paper, edit.orientation, edit.fit, edit.scale, margins, edit.footer)
    if edit.row_breaks:
        yield OnRanges("break_above", [str(Area.cell(row, 1)) for row in edit.row_breaks])
    if edit.column_breaks:
        yield OnRanges("break_before", [str(Area.cell(1, column)) for column in edit.column_breaks])


def _gauge(sheet: Sheet) -> Gauge:
    """Chooses the widest column to compare widths by, since it has the least rounding."""
    widths = sheet.grid.columns.padded(len(sheet.grid.columns.sizes) + 1)[: LAST_COLUMN + 1]
    stated = widths * sheet.columns.where(states_size, len(widths))[: len(widths)]
    column = max(int((stated if stated.any() else widths).argmax()), 1)
    return Gauge(_name(Area.cell(1, column).whole_columns), to_points(float(widths[column])))


def _require_plain_lines(book: Workbook, before: Sheet, after: Sheet) -> None:
    """Refuses moves that would leave a whole row's or column's format, outline or page break behind."""
    for old, new in ((before.rows, after.rows), (before.columns, after.columns)):
        size = max(len(old.kinds), len(new.kinds))
        styles = old.styles(size)
        painted = any(book.styles[n].fill or book.styles[n].visible for n in np.unique(styles).tolist())
        if painted or (styles != new.styles(size)).any():
            raise UnsafeInPlaceError("the formats of whole rows or columns would not go with the cells")
        if (old.where(is_outlined, size) != new.where(is_outlined, size)).any():
            raise UnsafeInPlaceError("grouped rows or columns would not go with the cells")
    if before.page_breaks and before.page_breaks != after.page_breaks:
        raise UnsafeInPlaceError("page breaks would not go with the cells")


def _name(area: Area) -> str:
    """Spells whole rows as 1:3 and whole columns as A:C, as Excel's API needs."""
    if area == area.whole_rows:
        return f"{area.top}:{area.bottom}"
    if area == area.whole_columns:
        return f"{column_letters(area.left)}:{column_letters(area.right)}"
    return str(area)


def _runs(which: Mask, of_rows: bool) -> list[str]:
    spans = (Area(first, first, last, last) for first, last in runs(which))
    return [_name(each.whole_rows if of_rows else each.whole_columns) for each in spans]


def _sizes(old: Floats, new: Floats, which: Mask, of_rows: bool) -> Iterator[Operation]:
    """Shows, sizes and hides rows or columns. A hidden one has a size of 0."""
    if shown := _runs((old == 0) & (new > 0), of_rows):
        yield OnRanges("show_rows" if of_rows else "show_columns", shown)
    for pixels in np.unique(new[which & (new > 0)]).tolist():
        lines = _runs(which & (new == pixels), of_rows)
        yield Size("height" if of_rows else "width", lines, to_points(pixels))
    if hidden := _runs((old > 0) & (new == 0), of_rows):
        yield OnRanges("hide_rows" if of_rows else "hide_columns", hidden)


def _columns(before: Sheet, after: Sheet, plan: SheetPlan) -> Iterator[Operation]:
    old, new = (sheet.grid.columns.padded(LAST_COLUMN + 1) for sheet in (before, after))
    planned = old != new
    planned[list(plan.widths)] = True
    stated = after.columns.where(states_size, len(new))
    yield from _sizes(old, new, planned & stated, of_rows=False)
    if usual := _runs(planned & ~stated & (new > 0), of_rows=False):
        yield OnRanges("reset_widths", usual)


def _rows(before: Sheet, after: Sheet, plan: SheetPlan) -> Iterator[Operation]:
    size = max(len(sheet.grid.rows.sizes) for sheet in (before, after))
    old, new = (sheet.grid.rows.padded(size) for sheet in (before, after))
    planned, fixed = old != new, after.rows.where(has_chosen_size, size)
    for height in plan.heights:
        planned[height.first : height.last + 1] = True
    yield from _sizes(old, new, planned & fixed, of_rows=True)
    if automatic := _runs(planned & ~fixed & (new > 0), of_rows=True):
        yield OnRanges("fit_rows", automatic)  # a height would stop the row growing as it is edited


def _drawings(before: Sheet, after: Sheet, plan: SheetPlan, cut: list[Area]) -> Iterator[Place]:
    """Places the drawings that move, and any near cut cells, which Excel may or may not carry along."""
    names = Counter(each.name.lower() for each in before.drawings)
    moves, placed = Moves(plan.moves), {each.drawing for each in plan.placements}
    for number, (old, new) in enumerate(zip(before.drawings, after.drawings, strict=True)):
        was, box = old.box(before.grid), new.box(after.grid)
        under = before.grid.area(was)
        needed = number in placed or any(moves.offset(under)) or any(under.meets(area) for area in cut)
        if obstacle := _obstacle(old, names[old.name.lower()], before):
            if needed:
                raise UnsafeInPlaceError(f"an add-in cannot move {obstacle}")
        elif needed or (was != box and not old.stretches):
            row, column, *offset = after.grid.corner(box.left, box.top)
            lengths = map(to_points, (*offset, box.width, box.height))
            cell = str(Area.cell(row, column))
            yield Place("place_chart" if old.kind == "chart" else "place_shape", old.name, cell, *lengths)


def _obstacle(drawing: Drawing, namesakes: int, sheet: Sheet) -> str | None:
    if drawing.kind in ("control", "frame"):
        return f"the object {drawing.name!r}"
    if namesakes > 1 or not drawing.name:
        return "a drawing that has no name of its own"
    if drawing.turned:
        return f"the turned drawing {drawing.name!r} exactly"
    return "drawings on a right-to-left sheet exactly" if sheet.right_to_left else None
