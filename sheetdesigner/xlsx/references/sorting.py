"""Proves that sorting or filtering a list's rows changes the result of no formula, in the list or outside it.

Every reference of the workbook is checked, in arrays. A sort moves a formula as a copy does, so a formula in
the list may read its own row and fixed rows. Any other reader must take in all the rows, in any order.
"""

from __future__ import annotations

import re

import numpy as np

from ...core.arrays import Ints, Mask, distinct, spread
from ..address import Area
from ..areas import keys, meeting
from ..cells.values import Kind
from ..sheet import Sheet
from .dependencies import Dependencies
from .functions import READ_ANYTHING
from .index import SEVERAL, Entries
from .names import TOO_DEEP, written_out
from .order import Order, readings_of
from .places import Role

_READS_UNNAMED_CELLS = re.compile(
    "|".join(re.escape(name + "(") for name in ("INDIRECT", TOO_DEEP, *READ_ANYTHING)), re.IGNORECASE
)
# A name, or a pivot table's source, that is only a range does nothing with it. A chart shows its order.
_ONLY_NAME_A_RANGE = ("definedName", "worksheetSource")


def formulas_allow_sorting(dependencies: Dependencies, sheet: Sheet, records: Area) -> bool:
    index = dependencies.index
    users_of_names, named = written_out(index.entries)
    # Rules and what is attached to cells give no results.
    counted = np.isin(index.entries.role, (Role.FORMULA, Role.SOURCE))
    names_a_range = np.zeros(len(counted), bool)
    names_a_range[len(index.cell) :] = [each.element in _ONLY_NAME_A_RANGE for each in index.mentions]
    as_written = counted.copy()
    as_written[users_of_names] = False
    for entries, which, bare in (
        (index.entries, as_written, names_a_range),
        (named, counted[users_of_names], names_a_range[users_of_names]),
    ):
        if not _Proof(entries, which, bare, sheet, records).holds():
            return False
    skeletons = (*index.entries.references.skeletons, *named.references.skeletons)
    if any(map(_READS_UNNAMED_CELLS.search, skeletons)):
        return not any(meeting(pin.areas, records).any() for pin in dependencies.demands(sheet).pins)
    return True


class _Proof:
    """Looks at the formulas in the list, and at those that refer to its sheet."""

    def __init__(self, entries: Entries, counted: Mask, bare: Mask, sheet: Sheet, records: Area) -> None:
        self._entries, self._sheet, self._records = entries, sheet, records
        number, references = list(entries.book.sheets).index(sheet.name), entries.references
        on_sheet = (entries.sheet == number) | (entries.sheet == SEVERAL)
        inside = counted & (entries.home == number) & meeting(entries.host, records)
        relevant = inside.copy()
        relevant[references.owner[on_sheet]] = True
        formulas = np.flatnonzero(relevant & counted)

        kinds = references.skeleton[formulas].astype(np.int64) * 2 + bare[formulas]
        used = distinct(kinds)
        kind = used.searchsorted(kinds)
        found = [
            readings_of(references.skeletons[each // 2], Order.FREE if each % 2 else Order.MATTERS)
            for each in used.tolist()
        ]
        is_movable = np.array([each.is_movable for each in found], bool)[kind]
        self._all_can_move = (is_movable & (entries.role[formulas] == Role.FORMULA))[inside[formulas]].all()

        # The arrays below have an entry for each reference of those formulas.
        counts = np.array([len(each.references) for each in found], np.int32)
        table = np.array([one for each in found for one in each.references], np.int16).reshape(-1, 3)
        self._formula, place = spread((counts.cumsum() - counts)[kind], counts[kind], np.int32)
        self._order, self._is_whole, self._group = table[place].T
        self._which = references.of_formulas(formulas)
        self._owner = formulas[self._formula]
        self._inside, self._on_sheet = inside[self._owner], on_sheet[self._which]

    def holds(self) -> bool:
        entries, references = self._entries, self._entries.references
        if not self._all_can_move or (self._on_sheet & (self._order == Order.REACHES)).any():
            return False
        corners, relative = references.ends(self._which)
        row = entries.origin[self._owner, 0]
        # Excel leaves a reference behind in its old row if it names a sheet, even the formula's own.
        is_bare = np.array([not prefix for prefix in references.prefixes], bool)[
            references.prefix[self._which]
        ]
        own_row = relative[:, 0] & relative[:, 2] & (corners[:, 0] == row) & (corners[:, 2] == row) & is_bare
        others = np.flatnonzero(~(self._inside & own_row))
        return self._others_hold(others, relative[others, 0] | relative[others, 2])

    def _others_hold(self, others: Ints, shifts: Mask) -> bool:
        """Takes the references that do not move with a record. `shifts` marks those with a relative row."""
        entries, records = self._entries, self._records
        areas, owner = entries.filled_over[0][self._which[others]], self._owner[others]
        is_tall, order = areas[:, 0] != areas[:, 2], self._order[others]
        if (self._inside[others] & (shifts | (is_tall & (self._is_whole[others] == 0)))).any():
            return False
        reads = self._on_sheet[others] & meeting(areas, records)
        slides = shifts & (entries.host[owner, 0] != entries.host[owner, 2])
        spans = (areas[:, 0] <= records.top) & (areas[:, 2] >= records.bottom) & ~slides
        least = np.where(entries.role[owner] == Role.SOURCE, Order.FREE_IN_AN_ARRAY, Order.FREE_IF_UNIQUE)
        if (reads & ~(spans & (order >= least))).any():
            return False
        searched = distinct(areas[reads & (order == Order.FREE_IF_UNIQUE), 1]).tolist()
        paired = is_tall & (self._group[others] > 0)
        return all(map(self._has_no_repeats, searched)) and self._pairs_move_together(
            others[paired], areas[paired, 0], reads[paired]
        )

    def _pairs_move_together(self, paired: Ints, tops: Ints, reads: Mask) -> bool:
        """A range that is paired with one of the list's must be the list's too, and start in the same row."""
        groups = keys(self._formula[paired], self._group[paired])
        order = np.argsort(groups, kind="stable")
        groups, tops, reads = groups[order], tops[order], reads[order]
        differs = (reads[1:] != reads[:-1]) | (reads[1:] & (tops[1:] != tops[:-1]))
        return not (differs & (groups[1:] == groups[:-1])).any()

    def _has_no_repeats(self, column: int) -> bool:
        cells = self._sheet.cells
        own = cells.within(self._records._replace(left=column, right=column))
        numbers = cells.numbers(own[cells.kind[own] == Kind.NUMBER]).tolist()
        values = [*numbers, *map(str.lower, cells.texts(own[cells.kind[own] >= Kind.TEXT]))]
        return len(set(values)) == len(values) and not cells.unknown[own].any()
