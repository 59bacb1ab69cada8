"""Makes every reference in a workbook follow the cells that a plan moves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...core.arrays import Ints, batches, distinct, groups
from ..cells.contents import Contents
from ..cells.formulas import with_formula_attribute, with_formulas
from ..moves import Moves
from ..plan import SheetPlan
from ..writing.output import Output
from .index import FORMULA_SLOTS, Index
from .places import Role


def follow_references(index: Index, plans: Mapping[str, SheetPlan], output: Output) -> dict[str, Contents]:
    """Rewrites the addresses outside the cells. Returns the contents of the sheets whose formulas change."""
    entries, references = index.entries, index.entries.references
    down, across = _offsets(index, plans).T
    changed = distinct(references.owner[(down | across) != 0])
    in_cells, mentioned = np.split(changed, [np.searchsorted(changed, len(index.cell))])
    for entry, text in zip(mentioned.tolist(), references.shifted(down, across, mentioned), strict=True):
        mention = index.mentions[entry - len(index.cell)]
        replace(mention, node=output.twin(mention.part, mention.node)).write(text)
    sheets, rewritten = list(entries.book.sheets.values()), {}
    for home, of_sheet in groups(entries.home[in_cells]):
        cells, own = sheets[home].cells, in_cells[of_sheet]
        contents = cells.contents
        for slot, of_slot in groups(index.slot[own]):
            sources = cells.source[index.cell[own[of_slot]]]
            order = sources.argsort(kind="stable")  # A file may list its cells in any order.
            sources, new = sources[order], references.shifted(down, across, own[of_slot[order]])
            if FORMULA_SLOTS[slot] == "text":
                contents = with_formulas(contents, sources, new)
            else:
                contents = with_formula_attribute(contents, sources, FORMULA_SLOTS[slot], new)
        rewritten[sheets[home].name] = contents
    return rewritten


def _offsets(index: Index, plans: Mapping[str, SheetPlan]) -> Ints:
    """Returns how far each reference goes, down and across."""
    entries, references = index.entries, index.entries.references
    offsets = np.zeros((len(references), 2), np.int32)
    names = list(entries.book.sheets)
    follows = np.flatnonzero((entries.role != Role.SHEET_WIDE_RULE)[references.owner] & (entries.sheet >= 0))
    for number, of_sheet in groups(entries.sheet[follows]):
        if (plan := plans.get(names[number])) and plan.moves:
            moves = Moves(plan.moves)
            for part in batches(follows[of_sheet]):
                offsets[part] = moves.of_areas(references.areas.take(part, axis=0))
    return offsets
