"""Writes a `PageEdit` into a worksheet's XML, and keeps its page breaks with their cells."""

from __future__ import annotations

from collections.abc import Sequence

from ..address import LAST_COLUMN, LAST_ROW, column_letters
from ..markup import Element, add, child, find_all, is_true, remove
from ..moves import moved_line
from ..plan import LineMove, SheetPlan
from ..references.syntax import sheet_prefix
from ..worksheet.order import sheet_child
from .setup import PAPERS, PageEdit

_PROPERTIES_ORDER = ("tabColor", "outlinePr", "pageSetUpPr")
_HEADER_ORDER = ("oddHeader", "oddFooter", "evenHeader", "evenFooter")


def write_page(root: Element, edit: PageEdit) -> None:
    setup = {
        "paperSize": edit.paper and PAPERS[edit.paper].code,
        "scale": edit.scale,
        "fitToWidth": edit.fit and edit.fit[0],
        "fitToHeight": edit.fit and edit.fit[1],
        "orientation": edit.orientation,
    }
    if stated := {name: str(value) for name, value in setup.items() if value is not None}:
        sheet_child(root, "pageSetup").attrib.update(stated)
    if edit.fit:
        child(sheet_child(root, "sheetPr"), "pageSetUpPr", _PROPERTIES_ORDER).set("fitToPage", "1")
    for properties in find_all(root, "sheetPr/pageSetUpPr") if edit.scale else ():
        properties.attrib.pop("fitToPage", None)
    if edit.margins:
        margins = {name: f"{inches:g}" for name, inches in edit.margins._asdict().items()}
        sheet_child(root, "pageMargins").attrib.update(margins)
    if edit.footer:
        _write_footer(sheet_child(root, "headerFooter"), *edit.footer)
    _add_breaks(root, "rowBreaks", edit.row_breaks, LAST_COLUMN)
    _add_breaks(root, "colBreaks", edit.column_breaks, LAST_ROW)


def print_titles(sheet: str, edit: PageEdit, old: str) -> str:
    """Returns the text of the sheet's Print_Titles name. Excel lists the columns before the rows."""
    columns = edit.repeat_columns and "${}:${}".format(*map(column_letters, edit.repeat_columns))
    rows = edit.repeat_rows and "${}:${}".format(*edit.repeat_rows)
    prefix = sheet_prefix(sheet)
    return ",".join(filter(None, [columns and prefix + columns, old, rows and prefix + rows]))


def follow_breaks(root: Element, plan: SheetPlan) -> None:
    for breaks in list(root.iter("{*}rowBreaks")):
        _move_breaks(breaks, plan.row_moves, LAST_ROW)
    for breaks in list(root.iter("{*}colBreaks")):
        _move_breaks(breaks, plan.column_moves, LAST_COLUMN)


def _write_footer(node: Element, left: str, right: str) -> None:
    text = (left and "&L" + left) + (right and "&R" + right)
    child(node, "oddFooter", _HEADER_ORDER).text = text
    if is_true(node.get("differentOddEven")):
        child(node, "evenFooter", _HEADER_ORDER).text = text


def _add_breaks(root: Element, name: str, starts: Sequence[int], length: int) -> None:
    if starts:
        breaks = sheet_child(root, name)
        for line in starts:
            add(breaks, "brk", id=str(line - 1), max=str(length - 1), man="1")
        _count(breaks)


def _move_breaks(breaks: Element, moves: Sequence[LineMove], last: int) -> None:
    """A break's id is the line before it, but it belongs to the line after. Two that meet become one."""
    moved: dict[int, Element] = {}
    for node in breaks.iterfind("*"):
        moved.setdefault(moved_line(int(node.get("id", 0)) + 1, moves) - 1, node)
    breaks[:] = [moved[line] for line in sorted(moved) if 0 < line < last]
    for line, node in moved.items():
        node.set("id", str(line))
    _count(breaks)
    if not len(breaks):
        remove(breaks)


def _count(breaks: Element) -> None:
    manual = sum(is_true(node.get("man")) for node in breaks)
    breaks.attrib.update({"count": str(len(breaks)), "manualBreakCount": str(manual)})
