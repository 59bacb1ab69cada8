"""The look of titles, captions and notes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ....core.colours import is_grey, is_marker_pen
from ....core.house_style import TITLE_GROWTH
from ....xlsx.address import Area
from ....xlsx.styles.model import NO_FILL, Look
from ...changes import Wording
from ...content import Row, is_period
from ...model import MOST_LINES_OF_A_NOTE, Component
from ...roles import CellRole
from .brush import UNRULED, Brush
from .treatments import PAINT, Claim, Claims

TITLE = Wording("title", "styled the title", "", "the title does not stand out")
BOLD_TITLE = Wording("title", "made the title bold", "", TITLE.problem)
COLOURED_TITLE = Wording("title", "changed the title's colours", "", "the title is not in the house style")
CAPTION = Wording("caption", "styled 1 caption", "styled {count} captions", "a caption does not stand out")
NOTE = Wording("note", "muted 1 note", "muted {count} notes", "a note looks like data")

_LONGEST_LARGE_TITLE = 70  # characters; a longer one grows only half as much


def finish_heading(brush: Brush, block: Component) -> Claims:
    """A title or a caption, and the lines under it."""
    first, *others = brush.content.head(block.area)
    line, style, normal = block.row(first.number - block.area.top), brush.style, brush.normal.font
    role: CellRole = "title" if block.purpose == "title" else "caption"
    own = first.first.style
    look = Look(bold=True, colour=style.accent, size=_size(brush, block, first, line))
    is_plain = own.font.colour == normal.colour or is_grey(own.font.colour)  # Any other colour is a signal.
    which = brush.canvas.cells.within(block.area)
    is_cleared = brush.restyle and not brush.cells_that(lambda each: is_marker_pen(each.fill), which).any()
    if is_cleared:
        brush.dress(line, role, look, PAINT)
        # A box around the text goes, while one that only stands beside it is there to be filled in.
        frame = UNRULED if any(own.borders) else Look()
        brush.overrule(block.area, replace(frame, fill=NO_FILL, font=style.font or normal.name))
    elif not own.is_coloured and is_plain:
        brush.dress(line, role, look)
        if look.size and own.font.size < look.size and own.font.size <= _usual_size(brush):
            brush.overrule(
                line, Look(size=look.size)
            )  # A size that the whole sheet has was not chosen for it.
    else:  # It keeps the author's look, and only its role is noted.
        brush.dress(line, role, Look())
    for row in others if len(others) <= MOST_LINES_OF_A_NOTE else ():
        if row.first.column == first.first.column:  # A line that starts elsewhere is a label of its own.
            _mute(brush, block, row, is_cleared)
    if role == "title":
        yield Claim(TITLE, line, frozenset({"size"}))
        yield Claim(BOLD_TITLE, line, frozenset({"bold"}))
        yield Claim(COLOURED_TITLE, line, PAINT)
    else:
        yield Claim(CAPTION, line, PAINT)
    if others:
        yield Claim(NOTE, block.area._replace(top=line.bottom + 1), frozenset({"colour"}))


def _usual_size(brush: Brush) -> float:
    cells = brush.canvas.cells
    return brush.content.styles[int(np.bincount(cells.style[cells.filled]).argmax())].font.size


def finish_note(brush: Brush, block: Component) -> Claims:
    for row in brush.content.head(block.area):
        _mute(brush, block, row)
    brush.paint(block.area, Look(vertical="center"))  # as the records beside it are
    first_column = block.area._replace(right=block.area.left)
    if block.area.left > 1 and brush.content.sheet.cells.count_filled(first_column.shifted(0, -1)):
        brush.paint(first_column, Look(horizontal="left", indent=1))  # It would touch the figure on its left.
    yield Claim(NOTE, block.area, frozenset({"colour"}))


def _size(brush: Brush, block: Component, first: Row, line: Area) -> int | None:
    """A title grows only if it has its row to itself, since the row grows with it."""
    if block.purpose != "title" or brush.content.sheet.cells.count_filled(line.whole_rows) > len(
        first.values
    ):
        return None
    return title_size(first.first.text, brush.normal.font.size)


def title_size(text: str, usual: float) -> int:
    return round(usual * (TITLE_GROWTH if len(text) <= _LONGEST_LARGE_TITLE else (1 + TITLE_GROWTH) / 2))


def _mute(brush: Brush, block: Component, row: Row, loses_its_fill: bool = False) -> None:
    """A grey is another theme's muting. Any other colour is a signal."""
    has_a_result = any(value.number is not None and not is_period(value) for value in row.figures)
    stands_out = row.first.style.font.bold if loses_its_fill else row.emphasised
    if not (stands_out or has_a_result):
        own = row.first.style
        is_neutral = is_grey(own.font.colour) or (loses_its_fill and own.is_coloured)
        restyles = frozenset({"colour"} if is_neutral else ())
        brush.dress(block.row(row.number - block.area.top), "note", Look(colour=brush.style.muted), restyles)
