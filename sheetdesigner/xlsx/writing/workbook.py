"""Patches a copy of the package as the plans say. Parts that no plan touches keep their bytes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from ..apply import apply_plan
from ..cells.contents import Contents
from ..cells.retyping import with_retypes
from ..cells.writer import rows_xml
from ..drawings import anchors, vml
from ..markup import around_content
from ..moves import Moves
from ..package.refusals import reading
from ..plan import SheetPlan
from ..references.follow import follow_references
from ..references.index import Index
from ..sheet import Sheet
from ..styles.model import Look
from ..styles.writer import StyleWriter
from ..workbook import Workbook
from ..worksheet.order import sheet_child
from ..worksheet.writer import edit_sheet
from .extras import rename_table_columns, write_rules
from .names import write_names
from .output import Output
from .table_formats import write_table_formats


def write_workbook(book: Workbook, index: Index, plans: Sequence[SheetPlan]) -> bytes:
    if all(plan.empty for plan in plans):
        return book.package.save()
    output = Output(book)
    by_name = {plan.name: plan for plan in plans if not replace(plan, charts=[]).empty}
    formulas: dict[str, Contents] = {}
    if any(plan.moves for plan in plans):
        formulas = follow_references(index, by_name, output)
        output.package.drop(book.part, "calcChain")  # It lists formula cells by address; Excel rebuilds it.
    style_writer = cache(lambda: StyleWriter(output.styles_tree(), output.theme))

    @cache
    def derive(style: int, look: Look) -> int:
        return style_writer().derive(style, look)

    for sheet in book.sheets.values():
        if sheet.name in by_name or sheet.name in formulas or output.is_edited(sheet.part):
            plan = by_name.get(sheet.name, SheetPlan(sheet.name))
            after, root = apply_plan(sheet, plan, derive), output.tree(sheet.part)
            with reading(f"the sheet {sheet.name!r}"):
                edit_sheet(root, after, plan)
                _place_drawings(sheet, after, plan, output)
                write_names(book, plan, output)
                if plan.rules:
                    write_rules(root, plan, style_writer())
                rename_table_columns(sheet, plan, output)
                if (plan.restyles or plan.retypes) and sheet.tables:
                    write_table_formats(sheet, after, Moves(plan.moves), style_writer(), output)
            head, tail = around_content(sheet_child(root, "sheetData"))
            contents = after.cells.contents
            if sheet.name in formulas:
                contents = with_retypes(formulas[sheet.name], sheet.cells, plan.retypes)
            rows = rows_xml(after, contents)
            output.package.store(sheet.part, chain([head], rows, [tail]))
    if any(plan.charts for plan in plans):
        from .charts import write_charts  # Most workbooks have no chart.

        write_charts(book, plans, output)
    return output.package.save()


def _place_drawings(sheet: Sheet, after: Sheet, plan: SheetPlan, output: Output) -> None:
    """A drawing goes where the plan places it, or else where its top-left cell goes."""
    for number, box, start, end in plan.placements:
        drawing = sheet.drawings[number]
        anchors.place(node := output.twin(drawing.part, drawing.node), box, start, end)
        is_beside_list = any(
            each.area.top < end.row and start.row <= each.area.bottom for each in after.filters
        )
        if drawing.kind == "chart" and is_beside_list:
            anchors.keep_size(node)  # Filtering the list would squash it.
    if not plan.moves:
        return
    moves, placed = Moves(plan.moves), {placement.drawing for placement in plan.placements}
    for drawing in (each for number, each in enumerate(sheet.drawings) if number not in placed):
        if any(offset := anchors.offset_of(drawing.node, moves.offset)):
            anchors.shift_anchors(output.twin(drawing.part, drawing.node), *offset)
    for control in output.tree(sheet.part).iter("{*}anchor"):
        if any(offset := anchors.offset_of(control, moves.offset)):
            anchors.shift_anchors(control, *offset)
    for part, shapes in sheet.vml.items():
        for shape in shapes.root:
            if (cells := vml.cells_of(shape)) and any(offset := moves.offset(cells)):
                vml.shift(output.twin(part, shape), *offset)
