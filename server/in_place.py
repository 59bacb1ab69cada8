"""Turns a result into operations on the open workbook, or says why only the written file is safe."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from sheetdesigner.api import Result
from sheetdesigner.core.arrays import Floats, Mask
from sheetdesigner.sheet.ruler import digit_width
from sheetdesigner.xlsx.address import LAST_COLUMN, LAST_ROW, Area, column_letters
from sheetdesigner.xlsx.areas import as_list
from sheetdesigner.xlsx.drawings import Drawing
from sheetdesigner.xlsx.grid import is_outlined
from sheetdesigner.xlsx.index import Index, build_index
from sheetdesigner.xlsx.markup import is_true
from sheetdesigner.xlsx.moves import Moves
from sheetdesigner.xlsx.plan import SheetPlan
from sheetdesigner.xlsx.references import References
from sheetdesigner.xlsx.sheet import VIEW, Sheet
from sheetdesigner.xlsx.units import to_points
from sheetdesigner.xlsx.workbook import Workbook, read_workbook

from .cuts import cuts
from .operations import (
    Format,
    InPlace,
    Move,
    OnRanges,
    OnSheet,
    Operation,
    Place,
    SheetOperations,
    Size,
    UnsafeInPlaceError,
)

MOST_CELLS = 200_000  # the pane reads each one three times
MOST_RANGES = 5_000
_VOLATILE = re.compile(r"\b(?:NOW|RAND|RANDBETWEEN|RANDARRAY|RTD|STOCKHISTORY|WEBSERVICE)\(", re.IGNORECASE)


def in_place(original: bytes, result: Result) -> InPlace:
    changed = [outcome for outcome in result.outcomes if not outcome.plan.empty]
    if not changed:
        return InPlace([])
    if sum(len(outcome.before.ink.sheet.cells) for outcome in changed) > MOST_CELLS:
        return InPlace([], f"The sheets that change have more than {MOST_CELLS:,} cells.")
    book = read_workbook(original, digit_width)  # writing has edited the trees that the result holds
    written, index, sheets = read_workbook(result.workbook, digit_width, like=book), build_index(book), []
    for plan in (outcome.plan for outcome in changed):
        try:
            sheets.append(SheetOperations(plan.name, list(_operations(index, written, plan))))
        except UnsafeInPlaceError as error:
            return InPlace([], f"On {plan.name}, {error}.")
    if (
        sum(len(getattr(each, "ranges", [each])) for sheet in sheets for each in sheet.operations)
        > MOST_RANGES
    ):
        return InPlace([], f"The design changes more than {MOST_RANGES:,} separate ranges.")
    return InPlace(sheets, volatile=any(map(_VOLATILE.search, index.entries.references.skeletons)))


def _operations(index: Index, written: Workbook, plan: SheetPlan) -> Iterator[Operation]:
    """Sizes follow formats, since wrapping resizes rows, and drawings follow both."""
    book = index.entries.book
    before, after = book.sheets[plan.name], written.sheets[plan.name]
    steps = cuts(index, before, plan)
    if steps:
        _require_plain_lines(book, before, after)
    old_filter, new_filter = (sheet.settings["autoFilter"].get("ref", "") for sheet in (before, after))
    if old_filter != new_filter:
        yield OnSheet("remove_filter")
    yield from (Move(str(source), str(target)) for source, target in steps)
    if old_filter != new_filter:
        yield OnRanges("add_filter", [new_filter])
    if plan.merges:
        yield OnRanges("merge", list(map(str, plan.merges)))
    # Neighbours share a border, so clearing one late would erase another's new rule.
    if ruled := [
        str(a) for look, areas in plan.restyles if look.rule_above or look.rule_below for a in areas
    ]:
        yield OnRanges("clear_borders", ruled)
    yield from (Format(list(map(str, areas)), look) for look, areas in plan.restyles)
    yield from _columns(before, after, plan)
    yield from _rows(before, after, plan)
    if plan.frozen == (0, 0):
        yield OnSheet("unfreeze")
    elif plan.frozen:
        rows, columns = plan.frozen
        yield OnRanges("freeze", [_name(Area(1, 1, rows or LAST_ROW, columns or LAST_COLUMN))])
    if plan.hide_gridlines:
        yield OnSheet("hide_gridlines")
    if plan.page:
        yield OnSheet(plan.page)
    if plan.print_area:
        yield OnRanges("print_area", [str(plan.print_area)])
    for area in _print_titles(written, plan.name) if steps else ():
        yield OnRanges("repeat_rows" if area == area.whole_rows else "repeat_columns", [_name(area)])
    yield from _drawings(before, after, plan, [area for step in steps for area in step])


def _require_plain_lines(book: Workbook, before: Sheet, after: Sheet) -> None:
    """Cut cells leave behind whatever belongs to their whole row or column."""
    for old, new in ((before.rows, after.rows), (before.columns, after.columns)):
        size = max(len(old.kinds), len(new.kinds))
        styles = old.styles(size)
        painted = any(book.styles[n].fill or book.styles[n].visible for n in np.unique(styles).tolist())
        if painted or (styles != new.styles(size)).any():
            raise UnsafeInPlaceError("the formats of whole rows or columns would not go with the cells")
        if (old.where(is_outlined, size) != new.where(is_outlined, size)).any():
            raise UnsafeInPlaceError("grouped rows or columns would not go with the cells")
    if _breaks(before) != _breaks(after):
        raise UnsafeInPlaceError("page breaks would not go with the cells")


def _breaks(sheet: Sheet) -> list[str | None]:
    return [node.get("id") for node in sheet.root.iter("{*}brk")]


def _print_titles(book: Workbook, sheet: str) -> list[Area]:
    texts = [each.node.text or "" for each in book.names if each[:2] == ("_xlnm.Print_Titles", sheet)]
    return as_list(References(texts).areas) if texts else []


def _name(area: Area) -> str:
    if area == area.whole_rows:
        return f"{area.top}:{area.bottom}"
    return (
        f"{column_letters(area.left)}:{column_letters(area.right)}"
        if area == area.whole_columns
        else str(area)
    )


def _runs(which: Mask, of_rows: bool) -> list[str]:
    edges = np.flatnonzero(np.diff(which, prepend=False, append=False)).tolist()
    spans = (Area(first, first, after - 1, after - 1) for first, after in list(pairwise(edges))[::2])
    return [_name(each.whole_rows if of_rows else each.whole_columns) for each in spans]


def _sizes(old: Floats, new: Floats, which: Mask, of_rows: bool) -> Iterator[Operation]:
    """A hidden line has a size of 0."""
    if shown := _runs((old == 0) & (new > 0), of_rows):
        yield OnRanges("show_rows" if of_rows else "show_columns", shown)
    for pixels in np.unique(new[which & (new > 0)]).tolist():
        yield Size(
            "height" if of_rows else "width", _runs(which & (new == pixels), of_rows), to_points(pixels)
        )
    if hidden := _runs((old > 0) & (new == 0), of_rows):
        yield OnRanges("hide_rows" if of_rows else "hide_columns", hidden)


def _columns(before: Sheet, after: Sheet, plan: SheetPlan) -> Iterator[Operation]:
    old, new = (sheet.grid.columns.padded(LAST_COLUMN + 1) for sheet in (before, after))
    planned = old != new
    planned[list(plan.widths)] = True
    stated = after.columns.where(lambda column: "width" in column, len(new))
    yield from _sizes(old, new, planned & stated, of_rows=False)
    if usual := _runs(planned & ~stated & (new > 0), of_rows=False):
        yield OnRanges("reset_widths", usual)


def _rows(before: Sheet, after: Sheet, plan: SheetPlan) -> Iterator[Operation]:
    size = max(len(sheet.grid.rows.sizes) for sheet in (before, after))
    old, new = (sheet.grid.rows.padded(size) for sheet in (before, after))
    planned, fixed = old != new, after.rows.where(lambda row: "customHeight" in row, size)
    for height in plan.heights:
        planned[height.first : height.last + 1] = True
    yield from _sizes(old, new, planned & fixed, of_rows=True)
    if automatic := _runs(planned & ~fixed & (new > 0), of_rows=True):
        yield OnRanges("fit_rows", automatic)  # a height would stop the row growing as it is edited


def _drawings(before: Sheet, after: Sheet, plan: SheetPlan, cut: list[Area]) -> Iterator[Place]:
    """Whether a drawing goes along with cut cells is a setting of Excel's, so any near them is placed."""
    names = Counter(each.name.lower() for each in before.drawings)
    moves, placed = Moves(plan.moves), {each.drawing for each in plan.placements}
    for number, (old, new) in enumerate(zip(before.drawings, after.drawings, strict=True)):
        was, box = old.box(before.grid), new.box(after.grid)
        under = before.grid.area(was)
        needed = number in placed or any(moves.offset(under)) or any(under.meets(area) for area in cut)
        if obstacle := _obstacle(old, names[old.name.lower()], before):
            if needed:
                raise UnsafeInPlaceError(f"an add-in cannot move {obstacle}")
        elif needed or (was != box and old.node.get("editAs", "twoCell") != "twoCell"):  # else it follows
            row, column, *offset = after.grid.corner(box.left, box.top)
            lengths = map(to_points, (*offset, box.width, box.height))
            cell = str(Area.cell(row, column))
            yield Place("place_chart" if old.kind == "chart" else "place_shape", old.name, cell, *lengths)


def _obstacle(drawing: Drawing, namesakes: int, sheet: Sheet) -> str | None:
    if drawing.kind in ("control", "frame"):
        return f"the object {drawing.name!r}"
    if namesakes > 1 or not drawing.name:
        return "a drawing that has no name of its own"
    if any(frame.get("rot", "0") != "0" for frame in drawing.node.iterfind("*/*/{*}xfrm")):
        return f"the turned drawing {drawing.name!r} exactly"
    return (
        "drawings on a right-to-left sheet exactly"
        if is_true(sheet.settings[VIEW].get("rightToLeft"))
        else None
    )
