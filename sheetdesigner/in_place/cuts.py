"""Orders a plan's moves as cuts and pastes that a spreadsheet carries out without changing a meaning.

The file writer moves everything at once. A spreadsheet moves one rectangle at a time: a reference follows
only if the rectangle holds all of it, and breaks if something is pasted over it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Ints, Mask
from ..xlsx.address import LAST_COLUMN, LAST_ROW, WHOLE_SHEET, Area, bounding_range
from ..xlsx.areas import as_array, as_list, cells_as_areas, extent, fuse, inside, meeting, whole_axes
from ..xlsx.moves import Moves
from ..xlsx.plan import SheetPlan
from ..xlsx.references.index import Index
from ..xlsx.references.places import Mention, Role
from ..xlsx.references.sheet_wide_rules import sheet_wide_rules
from ..xlsx.sheet import Sheet
from .operations import UnsafeInPlaceError

MOST_BLOCKS = 200
_GAP = 2  # so that a table does not grow into what waits beside it
# Excel updates the references in these XML elements when their cells are cut and pasted.
_UPDATED_BY_EXCEL = {
    *("definedName", "f", "nf", "sqref", "formula", "formula1", "formula2", "cfvo", "conditionalFormatting"),
    *("dataValidation", "comment", "threadedComment", "table", "calculatedColumnFormula", "totalsRowFormula"),
    *("autoFilter", "sortState", "sortCondition"),
}
# It leaves those in these elements as they are. Each has a user's word for what it belongs to.
_LEFT_BY_EXCEL = {
    **dict.fromkeys(("hyperlink", "Relationship"), "a link"),
    **dict.fromkeys(("location", "worksheetSource"), "a pivot table"),
}


@dataclass
class _Block:
    """A rectangle that is cut and pasted as one."""

    area: Area
    goal: Area
    own: Mask  # which of the contents go with it
    parked: bool = False


def cuts(index: Index, sheet: Sheet, plan: SheetPlan) -> list[tuple[Area, Area]]:
    """Returns the source and the target of each cut, in order.

    Raises UnsafeInPlaceError if no order is safe.
    """
    if not plan.moves:
        return []
    if any(each.active for each in sheet.filters):
        raise UnsafeInPlaceError("a filter is on, and Excel would not move the rows that it hides reliably")
    if sheet_wide_rules(sheet):
        raise UnsafeInPlaceError("moving cells would cut holes in a rule that covers the whole sheet")
    moves, cells = Moves(plan.moves), sheet.cells
    if any(any(moves.offset(area)) for area in sheet.controls):
        raise UnsafeInPlaceError("an add-in cannot move a form control")
    references, ruled_lines = _references(index, sheet, plan, moves)
    present = cells_as_areas(cells.row, cells.column)
    shown = np.array([style.visible for style in index.entries.book.styles])[cells.style] | cells.filled
    contents = np.concatenate([references, sheet.merges, present[shown]])
    blocks = list(_blocks(plan, contents, moves.of_areas(contents), present))
    if len(blocks) > MOST_BLOCKS:
        raise UnsafeInPlaceError(f"more than {MOST_BLOCKS} blocks of cells move")
    if any(meeting(ruled_lines, area).any() for each in blocks for area in (each.area, each.goal)):
        raise UnsafeInPlaceError("moving cells would cut holes in a rule that covers whole rows or columns")
    # A colour scale or a top ten compares all of its ranges, so its halves would mean something else.
    scattered = [rule for rule in sheet.conditional_formats if len(rule) > 1]
    if any(0 < inside(rule, each.area).sum() < len(rule) for rule in scattered for each in blocks):
        raise UnsafeInPlaceError("moving cells would split a conditional format that spans several blocks")
    wanted = moves.areas(contents)
    used = bounding_range([*(each.goal for each in blocks), extent(np.concatenate([contents, present]))])
    steps = list(_sequence(blocks, contents, wanted, used))
    if (contents != wanted).any():
        raise UnsafeInPlaceError("a reference reaches across the edge of a block that moves")
    return steps


def _references(index: Index, sheet: Sheet, plan: SheetPlan, moves: Moves) -> tuple[Ints, Ints]:
    """Returns the bounded ranges that anything refers to, and the whole lines that carry a rule."""
    entries = index.entries
    owner, areas = entries.references.owner, entries.filled_over[0]
    here = entries.sheet == list(entries.book.sheets).index(sheet.name)
    if plan.print_area:
        here &= entries.role[owner] != Role.PRINT_AREA
    owner, areas = owner[here], areas[here]
    moving = moves.of_areas(areas).any(axis=1)
    whole = whole_axes(areas).any(axis=1)
    if (moving & whole).any():
        raise UnsafeInPlaceError("a reference to whole rows or columns would not follow the cells that move")
    for entry in np.unique(owner[moving & (owner >= len(index.cell))]).tolist():
        _require_excel_to_update(index.mentions[entry - len(index.cell)])
    return np.unique(areas[~whole], axis=0), areas[whole & (entries.role[owner] == Role.CELLS)]


def _require_excel_to_update(mention: Mention) -> None:
    name = mention.element
    if name not in _UPDATED_BY_EXCEL and (name, mention.attribute) != ("hyperlink", "ref"):
        raise UnsafeInPlaceError(
            f"{_LEFT_BY_EXCEL.get(name, 'an object')} would not follow the cells that move"
        )


def _blocks(plan: SheetPlan, contents: Ints, offsets: Ints, present: Ints) -> Iterator[_Block]:
    """Yields the blocks to move.

    Sources that overlap make one block, since a reference may lie across them.
    """
    everything = np.concatenate([contents, present])
    sources: dict[tuple[int, int], list[Area]] = {}
    for source, down, across in plan.moves:
        if (held := inside(everything, source)).any():
            landable = Area(1 - down, 1 - across, LAST_ROW - down, LAST_COLUMN - across)
            if (area := extent(everything[held])).meets(landable):
                sources.setdefault((down, across), []).append(area.within(landable))
    for offset, areas in sources.items():
        for area in as_list(fuse(as_array(areas))):
            own = inside(contents, area) & (offsets == offset).all(axis=1)
            yield _Block(area, area.shifted(*offset), own)


def _sequence(blocks: list[_Block], contents: Ints, wanted: Ints, used: Area) -> Iterator[tuple[Area, Area]]:
    """Yields the cuts and updates `contents`. A block whose goal is taken waits beyond the used cells."""
    spare = used.right + _GAP + 1

    def can_lift(block: _Block) -> bool:
        return not meeting(contents, block.area)[~block.own].any()

    def can_land(block: _Block) -> bool:
        others = [each for each in blocks if each is not block]
        if any(block.goal.meets(each.area) for each in blocks) or meeting(contents, block.goal).any():
            return False
        rivals = (each.goal for each in others if each.goal.meets(block.goal))
        return not any(meeting(wanted[block.own], goal).any() for goal in rivals)

    while blocks:
        if block := next((each for each in blocks if can_land(each) and can_lift(each)), None):
            target = block.goal
            blocks = [each for each in blocks if each is not block]
        elif block := next((each for each in blocks if not each.parked and can_lift(each)), None):
            down = used.bottom + _GAP + 1 - block.area.top
            down = down if block.area.bottom + down <= LAST_ROW else 0
            target = block.area.shifted(down, spare - block.area.left)
            if not WHOLE_SHEET.holds(target):
                raise UnsafeInPlaceError("the sheet has no spare room to move cells through")
            spare, block.parked = target.right + _GAP + 1, True
        else:
            raise UnsafeInPlaceError("blocks of cells interlock, so they cannot be moved one at a time")
        contents[block.own] += np.tile(np.subtract(target[:2], block.area[:2]), 2)
        yield block.area, target
        block.area = target
