"""Writes the plans' edits into the charts' parts, and their alternative text into the drawings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..drawings.chart_edit import ChartEdit
from ..drawings.chart_parts import undescribed_charts
from ..drawings.chart_writer import write_chart
from ..drawings.plot import Data
from ..drawings.plot_cells import ranges, reference_to
from ..moves import Moves
from ..plan import SheetPlan
from ..workbook import Workbook
from .output import Output


def write_charts(book: Workbook, plans: Sequence[SheetPlan], output: Output) -> None:
    edits = {edit.part: edit for plan in plans for edit in plan.charts}
    moves = {plan.name: plan.moves for plan in plans}

    def moved(cells: Data) -> str:
        sheet, area = next(ranges(cells, book))
        return reference_to(sheet.name, Moves(moves.get(sheet.name, [])).area(area))

    for part, edit in edits.items():
        if replace(edit, description=None) != ChartEdit(part):
            write_chart(output.tree(part), edit, moved)
    for part, drawing, names in undescribed_charts(book.package):
        if part in edits and (description := edits[part].description):
            output.twin(drawing, names).set("descr", description)
