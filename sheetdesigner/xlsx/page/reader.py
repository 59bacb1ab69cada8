"""Reads a sheet's page set-up."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..address import LAST_COLUMN, LAST_ROW
from ..markup import Element, find, find_all, is_true, local_name, to_number
from ..moves import Moves, moved_line
from ..plan import LineMove, SheetPlan
from ..references.syntax import areas_in
from ..sheet import Sheet
from ..workbook import PRINT_AREA, PRINT_TITLES, Workbook
from .setup import OTHER_PAPER, PAPERS, Orientation, PageSetup, read_margins

_CALL = re.compile(r"^(?:[^'(]|'[^']*')*\(")  # a bracket outside a sheet's quoted name
_PAPER_NAMES = {str(paper.code): name for name, paper in PAPERS.items()}
_ORIENTATIONS: dict[str | None, Orientation] = {"portrait": "portrait", "landscape": "landscape"}


def read_page_setup(book: Workbook, sheet: Sheet, plan: SheetPlan) -> PageSetup:
    """Returns the set-up, with its rows and columns where the plan's moves leave them."""
    root, setup = sheet.root, sheet.settings["pageSetup"]
    fitted = is_true(sheet.settings["sheetPr/pageSetUpPr"].get("fitToPage"))
    across, down = (int(to_number(setup.get(name, "1")) or 0) for name in ("fitToWidth", "fitToHeight"))
    scale = int(to_number(setup.get("scale")) or 100)
    titles = book.print_titles(sheet.name)
    rows = [(area.top, area.bottom) for area in titles if area.rows < LAST_ROW]
    columns = [(area.left, area.right) for area in titles if area.columns < LAST_COLUMN]
    names = {name.name: name.node.text or "" for name in book.names if name.scope == sheet.name}
    if PRINT_TITLES in names and not titles:
        rows = [(1, 1)]  # a formula gives them, and they are the author's all the same
    areas = [Moves(plan.moves).area(each) for each in areas_in(names.get(PRINT_AREA, ""))]
    texts = {local_name(node): node.text or "" for node in find_all(root, "headerFooter/*")}
    return PageSetup(
        paper=stated_paper(sheet),
        orientation=_ORIENTATIONS.get(setup.get("orientation")),
        fit=(across, down) if fitted else None,
        scale=None if fitted or scale == 100 else max(scale, 10),
        margins=read_margins(root),
        repeat_rows=next(iter(rows), None),
        repeat_columns=next(iter(columns), None),
        row_breaks=_breaks(find(root, "rowBreaks"), plan.row_moves),
        column_breaks=_breaks(find(root, "colBreaks"), plan.column_moves),
        implies_letter=implies_letter(sheet),
        print_area=(plan.print_area,) if plan.print_area else tuple(areas),
        has_calculated_area=bool(_CALL.search(names.get(PRINT_AREA, ""))),
        has_header=any(text.strip() for tag, text in texts.items() if tag.endswith("Header")),
        has_footer=any(text.strip() for tag, text in texts.items() if tag.endswith("Footer")),
        numbers_pages=any("&P" in text for text in texts.values()),
    )


def stated_paper(sheet: Sheet) -> str | None:
    setup = sheet.settings["pageSetup"]
    if "paperWidth" in setup:
        return OTHER_PAPER
    return _PAPER_NAMES.get(setup["paperSize"], OTHER_PAPER) if "paperSize" in setup else None


def implies_letter(sheet: Sheet) -> bool:
    """Excel leaves the size out when it is Letter. With no set-up at all, it takes the printer's."""
    return find(sheet.root, "pageSetup") is not None and stated_paper(sheet) is None


def _breaks(node: Element | None, moves: Sequence[LineMove]) -> tuple[int, ...]:
    """A break's id is the last line before it."""
    lines = (int(to_number(each.get("id")) or 0) + 1 for each in find_all(node, "brk"))
    return tuple(sorted({moved_line(line, moves) for line in lines}))
