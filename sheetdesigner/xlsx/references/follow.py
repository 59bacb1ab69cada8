"""Makes every reference in a workbook follow the cells that a plan moves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...core.arrays import Ints, distinct, groups, objects
from ..cells.contents import Contents
from ..cells.formulas import with_formula_attribute, with_formulas
from ..moves import Moves
from ..output import Output
from ..plan import SheetPlan
from .index import FORMULA_SLOTS, Index
from .places import Role


def follow_references(index: Index, plans: Mapping[str, SheetPlan], output: Output) -> dict[str, Contents]:
    """Rewrites the addresses outside the cells, and returns the contents of each sheet whose formulas changed."""
    entries, references = index.entries, index.entries.references
    offsets = _offsets(index, plans)
    texts = objects(list(references.shifted(offsets[:, 0], offsets[:, 1])))
    changed = distinct(references.owner[(offsets[:, 0] | offsets[:, 1]) != 0])
    in_cells, mentioned = np.split(changed, [np.searchsorted(changed, len(index.cell))])
    for entry in mentioned.tolist():
        mention = index.mentions[entry - len(index.cell)]
        replace(mention, node=output.twin(mention.part, mention.node)).write(texts[entry])
    sheets, rewritten = list(entries.book.sheets.values()), {}
    for home, of_sheet in groups(entries.home[in_cells]):
        cells, own = sheets[home].cells, in_cells[of_sheet]
        contents = cells.contents
        for slot, of_slot in groups(index.slot[own]):
            sources, new = cells.source[index.cell[own[of_slot]]], texts[own[of_slot]].tolist()
            if FORMULA_SLOTS[slot] == "text":
                contents = with_formulas(contents, sources, new)
            else:
                contents = with_formula_attribute(contents, sources, FORMULA_SLOTS[slot], new)
        rewritten[sheets[home].name] = contents
    return rewritten


def _offsets(index: Index, plans: Mapping[str, SheetPlan]) -> Ints:
    """How far each reference goes, down and across."""
    entries, references = index.entries, index.entries.references
    offsets = np.zeros((len(references), 2), np.int32)
    names = list(entries.book.sheets)
    follows = np.flatnonzero((entries.role[references.owner] != Role.SHEET_WIDE_RULE) & (entries.sheet >= 0))
    for number, part in groups(entries.sheet[follows]):
        if (plan := plans.get(names[number])) and plan.moves:
            offsets[follows[part]] = Moves(plan.moves).of_areas(references.areas.take(follows[part], axis=0))
    return offsets
