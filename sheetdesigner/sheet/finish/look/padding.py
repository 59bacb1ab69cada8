"""Where a table's values stand in their cells: each column on one side, and clear of its edge."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ....core.arrays import Ints, Mask
from ....xlsx.address import Area
from ....xlsx.styles.model import Look
from ...content import PROSE
from ...model import Component
from .alignment import Side, column_sides
from .brush import Brush
from .canvas import Wish

_MOST_ALIGNED_MERGES = 50  # where there are more, merged cells are the table's columns
_SAMPLED_ROWS = 40
_TALLEST_CENTRED = 3  # rows of a merge


def padded_sides(brush: Brush, block: Component) -> list[Side]:
    """Returns each column's side and indent. All of a table's figures have an indent, or none has."""
    assert block.table
    sides, cells, area = column_sides(brush.content, block), brush.canvas.cells, block.area
    which = cells.within(area._replace(bottom=min(area.bottom, block.body.top + _SAMPLED_ROWS)))
    which = which[cells.filled[which]]
    is_right = np.array([side.wanted == "right" for side in sides])[cells.column[which] - area.left]
    is_finished = block.table.marks.finished
    keeps_indent = not _would_lose_an_indent(brush, which, is_right, is_finished)
    if is_finished:  # A new column has an indent only if the others do.
        figures = which[is_right & (cells.row[which] >= min(block.body.top, area.bottom))]
        keeps_indent &= bool(brush.cells_that(lambda style: style.indent, figures).any())
    return [
        side if keeps_indent or side.is_finished or side.wanted != "right" else side._replace(indent=None)
        for side in sides
    ]


def _would_lose_an_indent(brush: Brush, which: Ints, is_right: Mask, is_finished: bool) -> bool:
    """LibreOffice drops the right indent of a cell that is like the last but for its format or borders."""
    cells = list(zip(brush.canvas.cells.style[which].tolist(), brush.new_formats(which), strict=True))
    places = np.flatnonzero(is_right[:-1] & is_right[1:]).tolist()
    for pair in {(cells[place], cells[place + 1]) for place in places}:
        one, other = (brush.content.styles[n].with_look(Look(number_format=code)) for n, code in pair)
        marks = {(each.font.bold, each.font.italic, each.font.colour, each.fill) for each in (one, other)}
        # A new cell of a finished table is about to get the borders and the named style of its neighbour.
        differ = not is_finished and (one.borders, one.name) != (other.borders, other.name)
        if len(marks) == 1 and (differ or one.number_format != other.number_format):
            return True
    return False


def pad(brush: Brush, block: Component, sides: Sequence[Side]) -> None:
    """Each column gets its side and an indent, so that a figure never touches the text beside it."""
    assert block.table
    body, table = block.body, block.table
    # In a statement, a label that is set on another side may mean something. In a list it is a slip.
    replaces = frozenset({"horizontal"} if table.is_list else ())
    # If no cell lies at the bottom, as it does by default, then each was put where it is.
    if not table.marks.finished and any(value.style.vertical == "bottom" for value in brush.values(body)):
        replaces |= {"vertical"}
    vertical = table.marks.vertical or "center"
    looks = (Look(horizontal=side.wanted, vertical=vertical, indent=side.indent) for side in sides)
    brush.canvas.paint_columns(body, [Wish(look, replaces) for look in looks])
    _align_lines(brush, block, sides)
    _align_remarks(brush, body, sides)
    if table.label_columns <= 1 and not sides[0].has_indents and sides[0].wanted == "left":
        _indent_items(brush, block)
    if not table.marks.vertical:
        _align_groups(brush, body)


def _align_lines(brush: Brush, block: Component, sides: Sequence[Side]) -> None:
    """A section's heading, a note and a cell that is merged over columns belong to no one column."""
    assert block.table
    lines = [block.row(each.offset) for each in block.table.special_rows if each.role in ("section", "note")]
    for line in lines if sides[0].wanted == "center" else ():
        brush.paint(line, Look(horizontal="left"))
    for merge in sorted(brush.content.merges(block.body))[:_MOST_ALIGNED_MERGES]:
        values = brush.values(merge) if merge.columns > 1 and merge.left >= block.area.left else []
        if values and sides[merge.left - block.area.left].wanted == ("left" if values[0].number else "right"):
            brush.paint(merge, Look(horizontal="right" if values[0].number else "left"))


def _align_remarks(brush: Brush, body: Area, sides: Sequence[Side]) -> None:
    """A sentence in a column of figures runs on over the empty cells after it."""
    for row in brush.content.head(body):
        last = row.values[-1]
        if (
            len(last.text) > PROSE / 2
            and sides[last.column - body.left].shown == "right"
            and last.column < body.right
        ):
            brush.paint(Area.cell(row.number, last.column), Look(horizontal="left"))


def _indent_items(brush: Brush, block: Component) -> None:
    """The items under a section's heading stand one step in, up to the first gap or total."""
    assert block.table
    area = block.area
    rungs = [(area.top + each.offset, each.role) for each in block.table.special_rows if each.role != "note"]
    for (start, role), (end, _) in pairwise([*rungs, (area.bottom + 1, "total")]):
        if role == "section" and end > start + 1:
            rows = brush.content.head(area._replace(top=start + 1, bottom=end - 1), end - start)
            if items := [row.number for step, row in enumerate(rows) if row.number == rows[0].number + step]:
                brush.paint(Area(items[0], area.left, items[-1], area.left), Look(indent=2))


def _align_groups(brush: Brush, body: Area) -> None:
    """Where any group of rows is long, each merged label reads from its first row."""
    groups = [merge for merge in brush.content.merges(body) if merge.rows > 1 and merge.top >= body.top]
    for group in groups if any(each.rows > _TALLEST_CENTRED for each in groups) else ():
        which = brush.canvas.cells.within(group)
        was_centred = brush.cells_that(lambda style: style.vertical == "center", which)
        brush.paint(which[~was_centred], Look(vertical="top"))
