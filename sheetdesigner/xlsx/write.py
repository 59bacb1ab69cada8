"""Patches the package as the plans say. It edits the workbook's trees, so a workbook is written once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from ..core.arrays import distinct, groups, objects
from .address import Area
from .apply import apply_plan
from .cells.respell import around_cell_data
from .cells.writer import cell_data, escaped, with_address, with_text
from .drawings import anchors, vml
from .moves import Moves, moved_line
from .package.refusals import reading
from .plan import SheetPlan
from .references.index import FORMULA_SLOTS, Index
from .references.places import Role
from .references.syntax import References, sheet_prefix
from .sheet import Sheet
from .sheet_writer import edit_sheet
from .styles.model import Look
from .styles.writer import StyleWriter
from .workbook import PRINT_AREA, PRINT_TITLES, Workbook


def write_workbook(book: Workbook, index: Index, plans: Sequence[SheetPlan]) -> bytes:
    by_name = {plan.name: plan for plan in plans if not plan.empty}
    touched: set[str] = set()
    formulas: dict[str, dict[int, bytes]] = {}
    if any(plan.moves for plan in plans):
        formulas = _follow_references(book, index, by_name, touched)
        book.package.drop(book.part, "calcChain")  # it lists formula cells by address; Excel rebuilds it
    style_writer = cache(lambda: StyleWriter(book.styles_tree()))

    @cache
    def derive(style: int, look: Look) -> int:
        return style_writer().derive(style, look)

    for sheet in book.sheets.values():
        if sheet.name in by_name or sheet.name in formulas or sheet.part in touched:
            plan = by_name.get(sheet.name, SheetPlan(sheet.name))
            after = apply_plan(sheet, plan, derive)
            with reading(f"the sheet {sheet.name!r}"):
                edit_sheet(sheet, after, plan)
                _follow_drawings(sheet, plan, touched)
                _follow_print_names(book, plan, touched)
            head, tail = around_cell_data(sheet.root)
            rows = cell_data(after, formulas.get(sheet.name, {}))
            book.package.store(sheet.part, chain([head], rows, [tail]))
    legacy = {part: each for sheet in book.sheets.values() for part, each in sheet.vml.items()}
    for part in touched - {sheet.part for sheet in book.sheets.values()}:
        book.package.store(part, legacy[part].chunks() if part in legacy else None)
    return book.package.save()


def _follow_references(
    book: Workbook, index: Index, plans: dict[str, SheetPlan], touched: set[str]
) -> dict[str, dict[int, bytes]]:
    """Rewrites the mentions, and returns the new <f> elements of each sheet where any changed."""
    entries, references = index.entries, index.entries.references
    offsets = np.zeros((len(references), 2), np.int32)
    sheets, follows = list(book.sheets.values()), entries.role[references.owner] != Role.SHEET_WIDE_RULE
    for number, sheet in enumerate(sheets):
        if sheet.name in plans and plans[sheet.name].moves:
            which = (entries.sheet == number) & follows
            offsets[which] = Moves(plans[sheet.name].moves).of_areas(references.areas[which])
    texts = objects(list(references.shifted(offsets[:, 0], offsets[:, 1])))
    changed = distinct(references.owner[offsets.any(axis=1)])
    in_cells, mentioned = np.split(changed, [np.searchsorted(changed, len(index.cell))])
    for entry in mentioned.tolist():
        (mention := index.mentions[entry - len(index.cell)]).write(texts[entry])
        touched.add(mention.part)
    formulas: dict[str, dict[int, bytes]] = {}
    for home, part in groups(entries.home[in_cells]):
        cells, own = sheets[home].cells, in_cells[part]
        sources = cells.source[index.cell[own]]
        elements = dict(zip(sources.tolist(), cells.contents.formulas(sources), strict=True))
        formulas[sheets[home].name] = elements
        new_texts = escaped(texts[own].tolist())
        for text, source, slot in zip(new_texts, sources.tolist(), index.slot[own].tolist(), strict=True):
            old = elements[source]
            elements[source] = with_address(old, FORMULA_SLOTS[slot], text) if slot else with_text(old, text)
    return formulas


def _follow_drawings(sheet: Sheet, plan: SheetPlan, touched: set[str]) -> None:
    for number, box, start, end in plan.placements:
        anchors.place(sheet.drawings[number], box, start, end)
        touched.add(sheet.drawings[number].part)
    if not plan.moves:
        return
    moves, placed = Moves(plan.moves), {placement.drawing for placement in plan.placements}
    followers = [(each.node, each.part) for number, each in enumerate(sheet.drawings) if number not in placed]
    for node, part in followers + [(anchor, sheet.part) for anchor in sheet.root.iter("{*}anchor")]:
        corner = anchors.read_corner(next(node.iter("{*}from"), None))
        if corner and any(offset := moves.offset(Area.cell(*corner[:2]))):
            anchors.shift_anchors(node, *offset)
            touched.add(part)
    for part, shapes in sheet.vml.items():
        for shape in shapes.root:
            if (cells := vml.cells_of(shape)) and any(offset := moves.offset(cells)):
                vml.shift(shape, *offset)
                touched.add(part)


def _follow_print_names(book: Workbook, plan: SheetPlan, touched: set[str]) -> None:
    for name in (name for name in book.names if name.scope == plan.name):
        if name.name == PRINT_AREA and plan.print_area:
            name.node.text = sheet_prefix(plan.name) + plan.print_area.absolute
        elif name.name == PRINT_TITLES and plan.moves:
            titles = References([name.node.text or ""])
            # Repeated rows end with a table's header, so they go where their last row goes.
            lasts = titles.areas[:, 2:]
            moved = [
                [moved_line(r, plan.row_moves), moved_line(c, plan.column_moves)] for r, c in lasts.tolist()
            ]
            offsets = np.maximum(np.array(moved, np.int64).reshape(-1, 2) - lasts, 1 - titles.areas[:, :2])
            name.node.text = next(titles.shifted(offsets[:, 0], offsets[:, 1]))
        else:
            continue
        touched.add(book.part)
