"""Finds error values, and names each by the cell where it starts and not by those that inherit it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import BATCH, Ints, Mask, among, distinct, groups, numbered, portions, spread
from ..xlsx.address import Area
from ..xlsx.areas import keys
from ..xlsx.cells.failures import is_believed
from ..xlsx.cells.values import Kind
from .concerns import Slip
from .subject import Subject

_CAUSES = {
    "#DIV/0!": "it divides by zero or by an empty cell",
    "#N/A": "it does not find what it looks for",
    "#REF!": "it refers to cells that are not there",
    "#VALUE!": "it gets text, or a range, where it needs a number",
    "#NAME?": "it uses a name or a function that is not known",
    "#NUM!": "its result is no number that can be calculated",
    "#NULL!": "its ranges have no cell in common",
    "#SPILL!": "other cells are in the way of its results",
}
_ON_PURPOSE = re.compile(r"(?<![\w.])NA\(|#N/A", re.IGNORECASE)  # People leave gaps in charts with these.


class _Errors(NamedTuple):
    """The cells of one sheet that hold an error, or may."""

    cells: Ints
    texts: list[str]  # Each distinct error. An empty one stands for a result that is not known.
    text: Ints  # For each cell, a place in `texts`.
    is_shown: Mask


def error_values(reviewed: Sequence[Subject]) -> Iterator[Slip]:
    if not (own := [(each, errors) for each in reviewed if (errors := _errors_of(each)).is_shown.any()]):
        return
    every = [reviewed[0].other(name) for name in reviewed[0].book.sheets]
    known = {subject.name: errors for subject, errors in own}
    found = [known.get(each.name) or _errors_of(each) for each in every]
    # An error that comes from a concealed cell is named where it first shows.
    pairs = list(zip(every, found, strict=True))
    shown = [_Points(each, errors.cells[errors.is_shown]) for each, errors in pairs]
    unknown = [_Points(each, errors.cells[~_named(errors)]) for each, errors in pairs]
    for subject, errors in own:
        cells, text = errors.cells[errors.is_shown], errors.text[errors.is_shown]
        starts, calculated = ~_inherit(subject, cells, shown), subject.cells.unknown[cells]
        starts[calculated] &= ~_inherit(subject, cells[calculated], unknown)
        for number, part in groups(text[starts]):
            yield from _slips(subject, cells[starts][part], errors.texts[number])


def _named(errors: _Errors) -> Mask:
    return np.array(list(map(bool, errors.texts)), bool)[errors.text]


def _errors_of(subject: Subject) -> _Errors:
    cells, contents = subject.cells, subject.cells.contents
    constants = np.flatnonzero(cells.kind == Kind.CONSTANT)
    strings, string = contents.values.strings, contents.values.text[cells.source[constants]]
    stored = constants[among(string, [n for n in distinct(string).tolist() if strings[n].startswith("#")])]
    unknown = np.flatnonzero(cells.unknown)
    failures = [""] * len(unknown)
    if contents.failures:
        failures = [contents.failures.get(source, "") for source in cells.source[unknown].tolist()]
    texts, text = numbered([*cells.texts(stored).tolist(), *failures])
    errors = _Errors(np.concatenate([stored, unknown]), texts, text, np.zeros(len(text), bool))
    if (named := _named(errors)).any():
        errors.is_shown[named] = subject.in_sight(errors.cells[named])
    return errors


class _Points:
    """Tells which of many ranges hold any of some cells."""

    def __init__(self, subject: Subject, cells: Ints) -> None:
        self._columns = distinct(subject.cells.column[cells])
        self._keys = np.sort(keys(subject.cells.column[cells], subject.cells.row[cells]))

    def lie_in(self, areas: Ints) -> Mask:
        top, left, bottom, right = areas.T
        first, found = self._columns.searchsorted(left), np.zeros(len(areas), bool)
        counts = self._columns.searchsorted(right, "right") - first
        for part in portions(counts, BATCH):
            owner, place = spread(first[part], counts[part])
            owner, column = owner + part.start, self._columns[place]
            start = self._keys.searchsorted(keys(column, top[owner]))
            found[owner[self._keys.searchsorted(keys(column, bottom[owner]), "right") > start]] = True
        return found


def _inherit(subject: Subject, cells: Ints, sources: Sequence[_Points]) -> Mask:
    """Returns which of these cells read another that holds an error."""
    inherits, calculated = np.zeros(len(cells), bool), np.flatnonzero(subject.entry[cells] >= 0)
    rows, columns = subject.cells.row[cells[calculated]], subject.cells.column[cells[calculated]]
    for reads in subject.formulas.reads(subject.entry[cells[calculated]], rows, columns):
        top, left, bottom, right = reads.areas.T
        row, column = rows[reads.owner], columns[reads.owner]
        holds_itself = (top <= row) & (row <= bottom) & (left <= column) & (column <= right)
        inward = np.flatnonzero((reads.sheet >= 0) & ~(holds_itself & (reads.sheet == subject.number)))
        for number, part in groups(reads.sheet[inward]):
            own = inward[part]
            inherits[calculated[reads.owner[own[sources[number].lie_in(reads.areas[own])]]]] = True
    return inherits


def _slips(subject: Subject, cells: Ints, error: str) -> Iterator[Slip]:
    references, entry = subject.formulas.index.entries.references, subject.entry[cells]
    typed = subject.areas(cells[entry < 0]) if (entry < 0).any() else []
    if typed := [area for area in typed if error != "#N/A" or not _starts_a_series(subject, area)]:
        yield Slip(subject.name, typed, "error", f"holds the error value {error}")
    cells, skeleton = cells[entry >= 0], references.skeleton[entry[entry >= 0]]
    counts = np.zeros(len(cells), bool)
    for number, part in groups(skeleton):
        text = references.skeletons[number]
        is_meant = error == "#N/A" and _ON_PURPOSE.search(text)
        counts[part] = (is_believed(error, text) | ~subject.cells.unknown[cells[part]]) & (not is_meant)
    if counts.any():
        is_lost = "#REF!" in subject.skeleton(int(cells[counts][0]))
        cause = _CAUSES.get("#REF!" if is_lost else error)
        problem = f"shows {error}, as {cause}" if cause else f"shows {error}"
        yield Slip(subject.name, subject.areas(cells[counts]), "error", problem)


def _starts_a_series(subject: Subject, gap: Area) -> bool:
    """Says whether formulas go on under these cells. Excel's own moving average starts with typed #N/A."""
    below = subject.cell_at(gap.bottom + 1, gap.left)
    above = subject.cell_at(gap.top - 1, gap.left)
    has_started = above is not None and subject.is_figure[above]
    return below is not None and bool(subject.cells.has_formula[below]) and not has_started
