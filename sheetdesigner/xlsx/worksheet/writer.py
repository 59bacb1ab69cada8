"""Edits a worksheet's own XML, other than its cells and the addresses that places.py lists."""

from __future__ import annotations

from ...core.arrays import runs
from ..address import WHOLE_SHEET, Area
from ..areas import as_list
from ..markup import Element, add, child, remove
from ..moves import Moves
from ..page.writer import follow_breaks, write_page
from ..plan import SheetPlan
from ..sheet import Sheet
from ..units import to_characters
from .order import sheet_child


def edit_sheet(root: Element, after: Sheet, plan: SheetPlan) -> None:
    """`root` is a copy of the sheet's tree, and `after` is the sheet as the plan leaves it."""
    if plan.widths or plan.column_moves:
        _write_columns(root, after)
    if plan.merges or (plan.moves and len(after.merges)):
        merges = _emptied(sheet_child(root, "mergeCells"))
        merges.set("count", str(len(after.merges)))
        for area in as_list(after.merges):
            add(merges, "mergeCell", ref=str(area))
    if len(cells := after.cells):
        used = Area(cells.row[0], cells.column.min(), cells.row[-1], cells.column.max())
        for node in root.iterfind("{*}dimension"):
            node.set("ref", str(used))
    if plan.moves:
        _follow_views(root, plan)
        follow_breaks(root, plan)
        _follow_ignored_errors(root, plan)
    if plan.frozen:
        _freeze(_view(root), *plan.frozen)
    if plan.filter:
        sheet_child(root, "autoFilter").set("ref", str(plan.filter))
    if plan.hide_gridlines:
        _view(root).set("showGridLines", "0")
    if plan.printing:
        write_page(root, plan.printing)


def _emptied(node: Element) -> Element:
    del node[:]
    return node


def _write_columns(root: Element, sheet: Sheet) -> None:
    for node in root.findall("{*}cols"):
        remove(node)
    usual = {"width": repr(to_characters(sheet.grid.columns.default, sheet.digit))}  # without one, it is 0
    for first, last in runs(sheet.columns.kinds):
        if attributes := sheet.columns.sets[sheet.columns.kinds[first]]:
            add(sheet_child(root, "cols"), "col", min=str(first), max=str(last), **{**usual, **attributes})


def _view(root: Element) -> Element:
    view = child(sheet_child(root, "sheetViews"), "sheetView", ("sheetView",))
    view.set("workbookViewId", view.get("workbookViewId", "0"))
    return view


def _freeze(view: Element, rows: int, columns: int) -> None:
    """Freezes that many rows and columns. With none of either, the view loses its panes."""
    view.attrib.pop("topLeftCell", None)
    for node in view.findall("{*}selection") + view.findall("{*}pane"):
        remove(node)
    if not (rows or columns):
        return
    splits = {name: str(count) for name, count in (("xSplit", columns), ("ySplit", rows)) if count}
    active = "bottomRight" if rows and columns else "bottomLeft" if rows else "topRight"
    first = str(Area.cell(rows + 1, columns + 1))
    child(view, "pane", ("pane",)).attrib.update(
        {**splits, "topLeftCell": first, "activePane": active, "state": "frozen"}
    )


def _follow_views(root: Element, plan: SheetPlan) -> None:
    """Opens at the top, where the content now is, with the same cell selected."""
    moves = Moves(plan.moves)
    for view in root.iter("{*}sheetView", "{*}customSheetView"):
        view.attrib.pop("topLeftCell", None)
        for node in view.findall("{*}pivotSelection"):
            remove(node)
        for node in view.iterfind("{*}selection"):
            cell = moves.area(Area.parse(node.get("activeCell") or "A1"))
            node.attrib.pop("activeCellId", None)
            address = str(cell) if WHOLE_SHEET.holds(cell) else "A1"
            node.attrib.update({"activeCell": address, "sqref": address})


def _follow_ignored_errors(root: Element, plan: SheetPlan) -> None:
    """Splits each range of ignored errors among the blocks that it covers.

    Exporters put one such range over the whole sheet, so it is no reason to keep blocks together.
    """
    for node in root.iterfind("{*}ignoredErrors/{*}ignoredError"):
        pieces: dict[Area, None] = {}
        for area in map(Area.parse, node.get("sqref", "").split()):
            met = [move for move in plan.moves if move.source.meets(area)]
            if not any(move.source.holds(area) for move in met):
                pieces[area] = None
            for source, down, across in met:
                if WHOLE_SHEET.meets(piece := area.within(source).shifted(down, across)):
                    pieces[piece.within(WHOLE_SHEET)] = None
        node.set("sqref", " ".join(map(str, pieces)) or "A1")
