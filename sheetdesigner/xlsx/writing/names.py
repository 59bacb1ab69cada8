"""Writes the built-in names of a sheet: its print area, its print titles and its filter's range."""

from __future__ import annotations

import numpy as np

from ..markup import Element, add, child
from ..moves import moved_line
from ..page.writer import print_titles
from ..plan import SheetPlan
from ..references.many_formulas import References
from ..references.syntax import sheet_prefix
from ..workbook import FILTER_DATABASE, PRINT_AREA, PRINT_TITLES, Workbook
from .output import Output

_ORDER = """fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection bookViews
    sheets functionGroups externalReferences definedNames""".split()


def write_names(book: Workbook, plan: SheetPlan, output: Output) -> None:
    def name(which: str) -> Element:
        return sheet_name(output.tree(book.part), which, book.tabs.index(plan.name))

    prefix = sheet_prefix(plan.name)
    if plan.print_area:
        name(PRINT_AREA).text = prefix + plan.print_area.absolute
    if plan.moves and book.print_titles(plan.name):
        name(PRINT_TITLES).text = _moved_titles(name(PRINT_TITLES).text or "", plan)
    if plan.printing and (plan.printing.repeat_rows or plan.printing.repeat_columns):
        name(PRINT_TITLES).text = print_titles(plan.name, plan.printing, name(PRINT_TITLES).text or "")
    if plan.filter:
        name(FILTER_DATABASE).text = prefix + plan.filter.absolute
        name(FILTER_DATABASE).set("hidden", "1")


def sheet_name(workbook: Element, name: str, sheet: int) -> Element:
    """Returns the definition of a name that belongs to one sheet. It is added if it is missing."""
    names = child(workbook, "definedNames", _ORDER)
    for node in names.iterfind(f"*[@localSheetId='{sheet}']"):
        if node.get("name", "").lower() == name.lower():
            return node
    node = add(names, "definedName")
    node.attrib.update({"name": name, "localSheetId": str(sheet)})
    return node


def _moved_titles(text: str, plan: SheetPlan) -> str:
    """Repeated rows end with a table's header, so they go where their last row goes. So do columns."""
    titles = References([text])
    firsts, lasts = titles.areas[:, :2], titles.areas[:, 2:]
    moved = [[moved_line(r, plan.row_moves), moved_line(c, plan.column_moves)] for r, c in lasts.tolist()]
    offsets = np.maximum(np.array(moved, np.int64).reshape(-1, 2) - lasts, 1 - firsts)
    return next(titles.shifted(offsets[:, 0], offsets[:, 1]))
