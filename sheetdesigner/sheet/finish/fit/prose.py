"""Finds the lines of prose that run on far past the page, and the cells within which they should wrap."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Ints
from ....xlsx.address import Area
from ....xlsx.areas import meeting
from ....xlsx.grid import Track
from ...measure.cells import LEFT, MeasuredCells
from ...measure.screen import SCREEN
from ...model import Component
from ..look.precedence import has_a_special_face
from .parts import is_tabular
from .widths import LONGEST_WORD

LINE = 640  # The pixels across a page, which is also about as long a line as is easy to read.
_OVERRUN = 1.15  # A text that passes the page's edge by less would wrap into a line and a stub.
_MOST_LINES = 200  # A sheet with more long lines than this holds data, one text in each row.


def long_lines(measured: MeasuredCells, blocks: Sequence[Component], columns: Track) -> dict[int, Area]:
    """Returns the measured cells that should wrap, each with the cells to merge for it.

    The area is the cell alone where the sheet has nothing but text in its column or on its right.
    """
    tables = [block.area for block in blocks if is_tabular(block)]
    edge = min(max((columns.start(area.right + 1) for area in tables), default=0), SCREEN.width)
    last_used = int(measured.right.max())
    found = [
        (cell, block.area)
        for block in blocks
        if block.form == "text"
        for cell in _overrunning(measured, block.area, columns, edge).tolist()
    ]
    lines = {}
    for cell, block in found if len(found) <= _MOST_LINES else ():
        own = Area.cell(int(measured.row[cell]), int(measured.column[cell]))
        if measured.sheet.cells.count_filled(own.whole_rows) > 1:
            continue  # Wrapping would stretch its neighbours' row.
        end = max(edge, columns.start(own.left) + LINE)
        merge = own._replace(right=max(columns.line_at(end + 1)[0] - 1, own.left))
        if own.left == last_used and not tables and not measured.sheet.drawings:
            lines[cell] = own
        elif merge.columns > 1 and _stands_clear(measured, merge, block):
            lines[cell] = merge
    return lines


def _overrunning(measured: MeasuredCells, area: Area, columns: Track, edge: float) -> Ints:
    cells = measured.within(area)
    starts = columns.starts(measured.column[cells])
    long: Ints = cells[measured.width[cells] > np.maximum(edge - starts, LINE) * _OVERRUN]
    if not len(long):
        return long
    is_fixed = measured.wrap | measured.merged | measured.adapts | measured.by_style(has_a_special_face, bool)
    cells = long[measured.is_text[long] & ~is_fixed[long] & (measured.side[long] == LEFT)]
    breakable: Ints = cells[measured.longest_words(cells) < LONGEST_WORD]
    return breakable


def _stands_clear(measured: MeasuredCells, merge: Area, block: Area) -> bool:
    """A merge that is joined to a list by touching cells, even at a corner, stops it from being sorted."""
    sheet = measured.sheet
    around = block._replace(right=max(block.right, merge.right)).grown(1, 1)
    is_alone = sheet.cells.count_filled(around) == sheet.cells.count_filled(block)
    return is_alone and not meeting(sheet.merges, merge).any()
