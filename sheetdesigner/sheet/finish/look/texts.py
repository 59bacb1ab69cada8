"""The look of titles, captions and notes."""

from __future__ import annotations

from dataclasses import replace

from ....core.colours import is_grey
from ....core.house_style import TITLE_GROWTH
from ....xlsx.address import Area
from ....xlsx.styles.model import NO_FILL, Look
from ...changes import Wording
from ...content import PROSE, Row, is_period
from ...model import Component
from ...understand.marks import is_marker_pen
from .brush import UNRULED, Brush
from .treatments import Claims

TITLE = Wording("title", "styled the title", "styled {count} titles", "the title does not stand out")
CAPTION = Wording("caption", "styled 1 caption", "styled {count} captions", "a caption does not stand out")
NOTE = Wording("note", "muted 1 note", "muted {count} notes", "a note looks like data")

_LONGEST_LARGE_TITLE = 70  # characters; a longer one grows only half as much
MOST_MUTED_LINES = 4  # more are the sheet's text rather than a note on it


def finish_heading(brush: Brush, block: Component) -> Claims:
    """A title or a caption, and the lines under it."""
    first, *others = brush.content.head(block.area)
    line, style, normal = block.row(first.number - block.area.top), brush.style, brush.normal.font
    look = Look(bold=True, colour=style.accent, size=_size(brush, block, first, line))
    colour = first.first.style.font.colour
    is_plain = colour == normal.colour or is_grey(colour)  # Any other colour is a signal.
    if brush.restyle and not is_marker_pen(first.first.style.fill):
        brush.overrule(line, look)
        # A box around the text goes, while one that only stands beside it is there to be filled in.
        frame = UNRULED if any(first.first.style.borders) else Look()
        brush.overrule(block.area, replace(frame, fill=NO_FILL, font=style.font or normal.name))
    elif not first.first.style.is_coloured and is_plain:
        brush.paint(line, look)
    for row in others if len(others) <= MOST_MUTED_LINES else ():
        if row.first.column == first.first.column:  # A line that starts elsewhere is a label of its own.
            _mute(brush, block, row)
    yield TITLE if block.purpose == "title" else CAPTION, block.area


def finish_note(brush: Brush, block: Component) -> Claims:
    """A stray word or figure is more likely data than a note, and stays as it is."""
    rows = brush.content.head(block.area)
    if any(_reads_as_a_note(row.first.text) for row in rows):
        for row in rows:
            _mute(brush, block, row)
        brush.paint(block.area, Look(vertical="center"))  # as the records beside it are
    yield NOTE, block.area


def _reads_as_a_note(text: str) -> bool:
    return not text.isupper() and (len(text) >= PROSE or ":" in text or len(text.split()) > 2)


def _size(brush: Brush, block: Component, first: Row, line: Area) -> int | None:
    """A title grows only if it has its row to itself, since the row grows with it."""
    if block.purpose != "title" or brush.content.sheet.cells.count_filled(line.whole_rows) > len(
        first.values
    ):
        return None
    return title_size(first.first.text, brush.normal.font.size)


def title_size(text: str, usual: float) -> int:
    return round(usual * (TITLE_GROWTH if len(text) <= _LONGEST_LARGE_TITLE else (1 + TITLE_GROWTH) / 2))


def _mute(brush: Brush, block: Component, row: Row) -> None:
    """A grey is another theme's muting. Any other colour is a signal."""
    has_a_result = any(value.number is not None and not is_period(value) for value in row.figures)
    if not (row.emphasised or has_a_result):
        restyles = frozenset({"colour"} if is_grey(row.first.style.font.colour) else ())
        brush.paint(block.row(row.number - block.area.top), Look(colour=brush.style.muted), restyles)
