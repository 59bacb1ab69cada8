"""Reads the quantities of the sheets that formulas connect, and puts them into each sheet's model."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, Mask
from ...xlsx.references.lookup import Reference
from ...xlsx.references.patterns import Patterns
from ..content import Content
from ..model import LIKELY, Component, Figures, Meaning, Quantity, SheetModel
from .frames import Frame
from .precision import MOST_DECIMALS, MOST_RESULT_DECIMALS, decimals_for, typed_figures
from .quantities import EXACT, Quantities
from .runs import Run, SheetFigures
from .steps import Does, Steps

SCIENTIFIC = "0.00E+00"
_MOST_EXCEPTIONS = 0.25  # If a larger share of a run does not fit the author's format, none of it takes that.
_LARGEST_TYPED_PERCENT = 5
_MANY_UNITS = 1e6
_NOISE, _NEGLIGIBLE = 1e-9, 1e-6


def with_quantities(patterns: Patterns, sheets: Sequence[tuple[Content, SheetModel]]) -> list[SheetModel]:
    """Returns each of the models with its `figures`, and with the meanings of its columns and rows."""
    read = {content.sheet.name: SheetFigures(content, structure, patterns) for content, structure in sheets}
    names = list(sheets[0][0].formulas.book.sheets)
    numbered = {number: read[name] for number, name in enumerate(names) if name in read}
    runs: list[Run] = []
    firsts = {}
    for name, sheet in read.items():
        sheet.find_runs(numbered)
        firsts[name] = len(runs)
        runs += sheet.runs

    def runs_in(reference: Reference) -> list[int]:
        sheet, area = reference
        return [firsts[sheet] + run for run in read[sheet].runs_in(area)] if sheet and sheet in read else []

    stated = {
        run: meaning
        for content, structure in sheets
        for area, meaning in structure.stated.items()
        for run in runs_in(Reference(content.sheet.name, area))
    }
    quantities = Quantities(runs, Steps(runs, runs_in), stated)
    return [_modelled(sheet, quantities, firsts[name]) for name, sheet in read.items()]


def _modelled(sheet: SheetFigures, found: Quantities, first: int) -> SheetModel:
    digits, numbers = sheet.digits, {Quantity("empty"): 0}
    of_run = found.of_run[first : first + len(sheet.runs)]
    of_figure = np.array([*(numbers.setdefault(each, len(numbers)) for each in of_run), 0], np.int32)[
        sheet.run_of[:-1]
    ]
    for number, (run, quantity) in enumerate(zip(sheet.runs, of_run, strict=True), first):
        if not run.format and quantity.kind != "date" and quantity.places is not None:
            cancels = found.ties.does(number) in (
                Does.ADD,
                Does.SUBTRACT,
                Does.SUM,
                Does.AVERAGE,
                Does.CHANGE,
            )
            for which, own in _exceptions(run, quantity, cancels):
                of_figure[run.figures[which]] = numbers.setdefault(own, len(numbers))
    of_cell = np.zeros(len(sheet.content.sheet.cells), np.min_scalar_type(-len(numbers)))
    of_cell[digits.cell] = of_figure
    group = np.full(len(of_cell), -1, np.min_scalar_type(-first - len(of_run) - 1))
    group[digits.cell] = np.array([*(found.ties.alike[first + n] for n in range(len(of_run))), -1])[
        sheet.run_of[:-1]
    ]
    by_frame: dict[Frame, list[tuple[Run, Quantity]]] = defaultdict(list)
    for run, quantity in zip(sheet.runs, of_run, strict=True):
        by_frame[run.frame].append((run, quantity))
    described = {id(frame.block): _described(frame, runs) for frame, runs in by_frame.items()}
    components = [described.get(id(each), each) for each in sheet.structure.components]
    return replace(sheet.structure, components=components, figures=Figures(list(numbers), of_cell, group))


def _exceptions(run: Run, quantity: Quantity, cancels: bool) -> Iterator[tuple[Mask, Quantity]]:
    """Yields the figures that their quantity's format would round though typed, or would show as zero."""
    shift = 2 * (quantity.kind == "percent")
    if run.is_whole and run.largest < (_LARGEST_TYPED_PERCENT if shift else EXACT):
        return
    digits, shown = run.frame.digits, quantity.places or 0
    sizes, places, typed = np.abs(digits.value[run.figures]), digits.places[run.figures], typed_figures(run)
    # What is left of a zero after floating-point sums is no figure.
    is_noise = cancels or (run.largest >= 10 and not run.label.names_a_significance)
    noise = max(_NOISE, run.largest * _NEGLIGIBLE * cancels) if is_noise else 0
    vanishes = (sizes > noise) & (sizes <= 0.5000001 * 10.0**-shown) & ~typed
    is_rounded = typed & (places > shown)
    misfits = vanishes | is_rounded
    if not (quantity.code or cancels or shift) and _has_a_unit_in_each_row(run, sizes):
        decimals = np.where(typed, places, [decimals_for(size) for size in sizes.tolist()])
        for own in set(decimals.tolist()):
            yield decimals == own, replace(quantity, decimals=own)
        yield (decimals > MOST_RESULT_DECIMALS) & ~typed, replace(quantity, code=SCIENTIFIC)
    elif shown > MOST_DECIMALS and not (quantity.code or shift):
        yield ~typed, replace(quantity, code=SCIENTIFIC)
    if (
        quantity.code
        and misfits.sum() > max(run.count * _MOST_EXCEPTIONS, 1)
        and quantity.decimals is not None
    ):
        yield np.ones(run.count, bool), (plain := replace(quantity, code=None))
        yield from _exceptions(run, plain, cancels)
        return
    if misfits.any():
        needed = np.where(is_rounded, places, 1 - np.floor(np.log10(sizes.clip(min=1e-300))).astype(np.int16))
        for own in set(needed[misfits].clip(max=MOST_DECIMALS + 1).tolist()):
            which = misfits & (needed.clip(max=MOST_DECIMALS + 1) == own)
            yield which, replace(quantity, code=None, decimals=own - shift)
            if own > MOST_RESULT_DECIMALS:
                yield which & ~typed, replace(quantity, code=SCIENTIFIC)
                yield which & typed & ((sizes < 1e-4) | (own > MOST_DECIMALS)), Quantity("number", LIKELY)
    is_too_large = sizes >= np.where(
        ~digits.calculated[run.figures] & bool(shift), _LARGEST_TYPED_PERCENT, EXACT
    )
    if is_too_large.any():
        yield is_too_large, Quantity("number", LIKELY)


def _has_a_unit_in_each_row(run: Run, sizes: Floats) -> bool:
    """The results in such a column span many magnitudes, and each shows the digits that its size needs."""
    return (
        run.pasted * 2 > run.count
        and not run.label.names_a_significance
        and run.frame.is_short
        and sizes.max() > sizes[sizes > 0].min() * _MANY_UNITS
    )


def _described(frame: Frame, runs: Sequence[tuple[Run, Quantity]]) -> Component:
    """Returns the block with the meaning that most figures of each of its columns and rows have."""
    block, digits = frame.block, frame.digits
    if not (table := block.table):
        return block
    by_line: dict[tuple[str, int], Counter[tuple[Meaning, float]]] = defaultdict(Counter)
    for run, quantity in runs:
        lines = digits.column if run.series.along == "column" else digits.row
        by_line[run.series.along, int(lines[run.figures[0]])][quantity.kind, quantity.confidence] += run.count
    usual = {line: counts.most_common(1)[0][0] for line, counts in by_line.items()}
    columns = []
    for number, column in enumerate(table.columns, block.area.left):
        meaning, confidence = usual.get(("column", number), ("mixed", column.confidence))
        columns.append(
            replace(column, meaning=meaning, confidence=confidence)
            if column.meaning not in ("text", "empty")
            else column
        )
    rows = {
        number - block.area.top: meaning for (along, number), (meaning, _) in usual.items() if along == "row"
    }
    for run, quantity in runs if frame.is_short and not frame.by_rows else ():
        own = int(digits.column[run.figures[0]])
        if (
            quantity.kind == "percent"
            and run.count == 1
            and usual.get(("column", own), ("percent",))[0] != "percent"
        ):
            rows.setdefault(int(digits.row[run.figures[0]]) - block.area.top, "percent")
    is_list = table.is_list and not frame.by_rows
    return replace(
        block,
        table=replace(
            table, columns=tuple(columns), row_meanings=dict(sorted(rows.items())), is_list=is_list
        ),
    )
