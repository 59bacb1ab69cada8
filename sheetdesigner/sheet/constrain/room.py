"""The room that tables need for the user's next edit: typing a row, sorting, filtering or refreshing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...xlsx.address import LAST_COLUMN, LAST_ROW, Area
from ...xlsx.areas import as_array, meeting
from ...xlsx.sheet import Sheet
from ..model import Component, SheetModel

ROWS_BETWEEN_TABLES = 2  # a row typed under the upper table then still does not join the two
LONG_LIST = 30  # rows; a list that fills a screen is one that people keep adding to
_CLOSING_GAP = 8  # blank rows; what the author put this near under a list shows that it will not grow


class Room(NamedTuple):
    """Where no other block may come to stand."""

    block: int
    area: Area
    bars_drawings: bool = True
    is_of_a_short_list: bool = False  # a plain one, which nothing shows to be in use as a list
    columns: Area | None = None  # the part that lies under a list's own columns

    @property
    def for_drawings(self) -> Area:
        """A drawing is not sorted along with a list, so it may stand right beside the list's columns."""
        return self.columns or self.area

    @property
    def is_below(self) -> bool:
        """It is room to grow. Any other room is the rows of a filtered list."""
        return self.area.bottom == LAST_ROW


def starts_at_a1(block: Component) -> bool:
    """Programs read such a table, and take its first row for the header."""
    return block.form == "table" and block.area[:2] == (1, 1)


def room_for_edits(sheet: Sheet, structure: SheetModel) -> list[Room]:
    blocks = structure.blocks
    filtered = _blocks_at([each.area for each in sheet.filters], blocks)
    rooms = [Room(n, blocks[n].area.whole_rows) for n in sorted(filtered)]  # a filter hides whole rows
    return [*rooms, *_room_to_add_rows(sheet, structure, filtered), *_room_to_refresh(sheet, blocks)]


def _blocks_at(areas: Sequence[Area], blocks: Sequence[Component]) -> set[int]:
    own = as_array(block.area for block in blocks)
    return {int(n) for area in areas for n in meeting(own, area).nonzero()[0]}


def _room_to_add_rows(sheet: Sheet, structure: SheetModel, filtered: set[int]) -> Iterator[Room]:
    """Nothing goes under an open-ended list, which is one that its author left free to grow."""
    blocks = structure.blocks
    cells, drawn = np.split(as_array(each.area for each in structure.components), [len(blocks)])
    excel_tables = _blocks_at([table.area for table in sheet.tables if table.kind == "table"], blocks)
    long = {n for n, block in enumerate(blocks) if _is_a_long_list(block)}
    in_use = excel_tables | filtered | long
    # Filtered lists cannot stand side by side, so only one can be last. Excel tables can push cells down.
    last = max(filtered, key=lambda n: (n not in excel_tables, blocks[n].area.rows, n), default=None)
    for number, block in enumerate(blocks):
        below = block.area._replace(top=block.area.bottom + 1, bottom=LAST_ROW)
        just_below = below._replace(bottom=below.top + _CLOSING_GAP)
        if starts_at_a1(
            block
        ):  # No program reads it as it is if the author put another table flush under it.
            is_open = not any(each.area.left == 1 and each.header_rows for each in blocks[1:])
        elif number in in_use:
            is_stacked = meeting(cells, just_below).any() or meeting(cells[sorted(in_use)], below).any()
            is_open = not is_stacked and (number not in filtered or number == last)
        else:  # a short, plain list gives way to a filtered one, which it could not stand beside
            is_open = _is_list(block) and not filtered and not meeting(cells, below).any()
        if is_open:
            takes_a_chart = number not in in_use or (number not in long and meeting(drawn, just_below).any())
            # A sort takes in cells that touch a list at a corner, so the room is a column wider each way.
            room = Room(number, below.grown(0, 1), bars_drawings=not takes_a_chart, columns=below)
            yield room._replace(is_of_a_short_list=number not in in_use and not starts_at_a1(block))


def _is_list(block: Component) -> bool:
    return bool(block.table and block.table.is_list)


def _is_a_long_list(block: Component) -> bool:
    """People add to a long table though it has sections or subtotals, unless a total closes it."""
    if not (block.table and block.header_rows) or block.area.rows < LONG_LIST:
        return False
    return not any(
        row.offset == block.area.rows - 1 and row.role == "total" for row in block.table.special_rows
    )


def _room_to_refresh(sheet: Sheet, blocks: Sequence[Component]) -> Iterator[Room]:
    """A pivot table or a query overwrites whatever is in its way."""
    for table in (table for table in sheet.tables if table.kind != "table"):
        right = LAST_COLUMN if table.grows_across else table.area.right
        way = table.area._replace(bottom=LAST_ROW, right=right)
        yield from (Room(n, way) for n in sorted(_blocks_at([table.area], blocks)))
