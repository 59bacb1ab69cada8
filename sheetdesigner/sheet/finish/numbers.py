"""The pass that gives each figure the format of its quantity, or the one that the user chose."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...core.arrays import Ints, groups, numbered
from ...core.house_style import Negatives
from ...xlsx.address import Area
from ...xlsx.cells.arrays import Cells
from ...xlsx.styles.model import GENERAL, Look
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..model import Component, Quantity
from .chosen_formats import chosen_formats
from .extras.rounding import rounded
from .look.canvas import as_restyles
from .look.earlier_runs import left_unformatted

COLUMNS = Wording("numbers", "formatted 1 column", "formatted {count} columns", "numbers have no format")
ROWS = Wording("numbers", "formatted 1 row", "formatted {count} rows", "numbers have no format")
CHOSEN = Wording(
    "chosen-format",
    "applied your format to {cells}",
    "applied your formats to {count} ranges",
    "your format is missing",
)
UNSAFE = Wording(
    "kept-formats", "left numbers unformatted, as formats affect this workbook's results", "", None
)


def format_numbers(job: Job, draft: Draft) -> None:
    cells, figures = job.sheet.cells, job.structure.figures
    theme = job.settings.theme if job.settings.runs("numbers") else None
    chosen = [each for each in chosen_formats(job, job.settings.formats) if len(each.cells)]
    if not (theme or chosen):
        return
    if job.content.formulas.formats_affect_results:
        draft.note(UNSAFE)
        return
    if theme and "round" in job.settings.also:
        figures = rounded(cells, job.structure, partial(format_code, negatives=theme.negatives))
    inferred = [format_code(each, theme.negatives) if theme else "" for each in figures.quantities[1:]]
    own = [style.number_format for style in job.book.styles]
    own = [GENERAL if code.lower() == "general" else code for code in own]
    codes, places = numbered(["", *inferred, *(each.code for each in chosen), *own])
    places = places.astype(np.int16)
    wanted = places[figures.of_cell]
    wanted[left_unformatted(job, (wanted > 0) & (wanted != places[-len(own) :][cells.style]))] = 0
    for number, each in enumerate(chosen, len(figures.quantities)):
        wanted[each.cells] = places[number]
    wanted[wanted == places[-len(own) :][cells.style]] = 0
    draft.plan.restyles += as_restyles(cells, wanted, [Look(number_format=code or None) for code in codes])

    for each in chosen:
        _note(draft, CHOSEN, cells, each.cells[wanted[each.cells] > 0])
    for each in chosen:
        wanted[each.cells] = 0
    for block in job.structure.blocks if wanted.any() else ():
        _note_lines(draft, cells, block, wanted)


def format_code(quantity: Quantity, negatives: Negatives) -> str:
    if quantity.code:
        return quantity.code
    if quantity.decimals is None and (
        quantity.kind != "amount" or not quantity.is_whole or negatives == "minus"
    ):
        return GENERAL
    fraction = "." + "0" * quantity.decimals if quantity.decimals else ""
    code = f"0{fraction}%" if quantity.kind == "percent" else f"#,##0{fraction}"
    return {"minus": code, "parentheses": f"{code}_);({code})", "red": f"{code};[Red]-{code}"}[negatives]


def _note_lines(draft: Draft, cells: Cells, block: Component, wanted: Ints) -> None:
    which = cells.within(block.area)
    which = which[wanted[which] > 0]
    by_rows = not block.table or any(column.meaning == "mixed" for column in block.table.columns)
    lines = cells.row[which] - block.area.top if by_rows else cells.column[which] - block.area.left
    for _, part in groups(lines):
        _note(draft, ROWS if by_rows else COLUMNS, cells, which[part])


def _note(draft: Draft, wording: Wording, cells: Cells, which: Ints) -> None:
    if len(which):
        rows, columns = cells.row[which], cells.column[which]
        draft.note(wording, Area(int(rows[0]), int(columns.min()), int(rows[-1]), int(columns.max())))
