"""Finds the cells that the user's `--format` options name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ...xlsx.references.syntax import sheet_names
from ..changes import Match
from ..job import Job
from ..label_index import cells_addressed, cells_crossed, cells_labelled
from ..model import Component, Meaning

# A format that suits one kind of a family suits the others. Any other kind is a family of its own.
_FAMILIES: dict[Meaning, Meaning] = {"amount": "number", "scaled percent": "number"}


class Chosen(NamedTuple):
    key: str
    code: str
    cells: Ints  # These are places among the sheet's cells.
    is_an_address: bool


def chosen_formats(job: Job, formats: Mapping[str, str]) -> Iterator[Chosen]:
    """A key such as `Q1` could be a label or a cell. It is a cell only if no sheet has that label."""
    for key, code in formats.items():
        labelled = [
            cells
            for label in cells_labelled(job.book, job.sheet.name, key)
            for cells in _named_by(job, label)
        ]
        labelled = labelled or list(map(job.sheet.cells.within, cells_crossed(job.book, job.sheet.name, key)))
        if labelled:
            yield from (Chosen(key, code, cells, False) for cells in labelled)
        elif (area := _addressed(job.sheet.name, key)) and not _is_a_label_elsewhere(job, key):
            yield Chosen(key, code, job.sheet.cells.within(area), True)


def matches(job: Job) -> list[Match]:
    of_cell = job.structure.figures.of_cell
    found = (each for each in chosen_formats(job, job.settings.formats) if len(each.cells))
    return [Match(each.key, bool(of_cell[each.cells].any()), each.is_an_address) for each in found]


def notes_on_formats(keys: Sequence[str], by_sheet: dict[str, Sequence[Match]]) -> Iterator[str]:
    """Says where a key did less or more than its user may have meant."""
    for key in keys:
        found = [(name, each) for name, own in by_sheet.items() for each in own if each.key == key]
        if not found:
            yield f"no heading, label or range is {key!r}, so its format was not used"
        elif not any(each.has_figures for _, each in found):
            yield f"{key!r} names no numbers, only text or empty cells, so its format does not show"
        if len(names := list(dict.fromkeys(name for name, each in found if each.is_an_address))) > 1:
            yield f"{key} was formatted on {len(names)} sheets; for one only, write {names[0]}!{key}"


def _is_a_label_elsewhere(job: Job, key: str) -> bool:
    return not {":", "!"} & set(key) and any(cells_labelled(job.book, name, key) for name in job.book.sheets)


def _named_by(job: Job, label: Area) -> Iterator[Ints]:
    """A heading names its columns. Any other label names the figures after it, or else the one under it."""
    block = next((each for each in job.structure.blocks if each.area.holds(label)), None)
    repeats = (
        [each.offset for each in block.table.special_rows if each.role == "header"]
        if block and block.table
        else []
    )
    if block and block.header_rows and (label.top < block.body.top or label.top - block.area.top in repeats):
        span = next(iter(job.content.merges(label)), label)
        yield from (_column(job, block, column) for column in range(span.left, span.right + 1))
        return
    cells, of_cell = job.sheet.cells, job.structure.figures.of_cell
    row = cells.within(label._replace(left=label.left + 1, right=LAST_COLUMN))
    row = row[cells.filled[row]]
    is_figure = of_cell[row] > 0
    if is_figure.any():
        row, is_figure = row[is_figure.argmax() :], is_figure[is_figure.argmax() :]
        is_inside = cells.column[row] <= max(block.area.right if block else 0, int(cells.column[row[0]]))
        is_a_form = not (block and block.header_rows)
        yield _of_usual_kind(
            job, row[is_inside & (np.logical_and.accumulate(is_figure) if is_a_form else is_figure)]
        )
    else:
        yield cells.within(label.shifted(1, 0)) if not len(row) or not block or not block.table else row


def _column(job: Job, block: Component, column: int) -> Ints:
    """Returns a column's cells of its own kind, with any total that stands apart under the table."""
    cells, figures = job.sheet.cells, job.structure.figures
    own = _of_usual_kind(job, cells.within(block.body._replace(left=column, right=column)))
    below = cells.within(Area(block.area.bottom + 1, column, LAST_ROW, column))
    return np.append(
        own, below[np.isin(figures.group[below], figures.group[own]) & (figures.of_cell[below] > 0)]
    )


def _of_usual_kind(job: Job, which: Ints) -> Ints:
    """Leaves out the figures of another kind, such as the margins under a column of amounts."""
    figures = job.structure.figures
    counts: Counter[Meaning] = Counter()
    families = [_FAMILIES.get(each.kind, each.kind) for each in figures.quantities]
    for number, count in enumerate(np.bincount(figures.of_cell[which])[1:].tolist(), 1):
        counts[families[number]] += count
    kept = ["empty", *(family for family, _ in counts.most_common(1))]
    usual: Ints = which[np.array([family in kept for family in families])[figures.of_cell[which]]]
    return usual


def _addressed(sheet: str, key: str) -> Area | None:
    prefix, _, address = key.rpartition("!")
    return cells_addressed(address) if not prefix or sheet_names(prefix) == [sheet.lower()] else None
