"""The look of titles, captions and notes."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.colours import is_grey
from ...core.house_style import TITLE_GROWTH
from ...xlsx.address import Area
from ...xlsx.styles.model import BLACK, NO_FILL, Look
from ..changes import Wording
from ..model import Component
from ..understand.content import PROSE
from .canvas import Wish
from .table_look import Brush

TITLE = Wording("title", "styled the title", "styled {count} titles", "the title does not stand out")
CAPTION = Wording("caption", "styled 1 caption", "styled {count} captions", "a caption does not stand out")
NOTE = Wording("note", "muted 1 note", "muted {count} notes", "a note looks like data")

_LONGEST_LARGE_TITLE = 70  # characters; a longer one grows only half as much
_MOST_MUTED_LINES = 4  # more are the sheet's text rather than a note on it


def finish_text(brush: Brush, block: Component, beside_tables: bool) -> Iterator[tuple[Wording, Area]]:
    """`beside_tables` says that the sheet has tables, from which its notes should stand back."""
    area, style = block.area, brush.style
    rows = brush.content.head(area)
    first = area._replace(top=rows[0].number, bottom=rows[0].number)
    if block.purpose in ("title", "caption"):
        _heading(brush, block, first)
        yield TITLE if block.purpose == "title" else CAPTION, area
        rows = rows[1:]
    if rows and len(rows) <= _MOST_MUTED_LINES and (beside_tables or block.purpose == "title"):
        for row in rows:
            replaces = brush.replacing(frozenset({"colour"} if is_grey(row.first.style.font.colour) else ()))
            if not (row.emphasised or _is_a_label(block, row.first.text)):
                brush.canvas.paint(
                    area._replace(top=row.number, bottom=row.number), Wish(Look(colour=style.muted), replaces)
                )
        if block.purpose == "note":
            yield NOTE, area


def _is_a_label(block: Component, text: str) -> bool:
    """A stray word or figure is more likely data than a note."""
    return block.purpose == "note" and len(text) < PROSE and ":" not in text


def _heading(brush: Brush, block: Component, line: Area) -> None:
    content, style = brush.content, brush.style
    value, normal = content.head(line)[0].first, content.styles[0].font
    growth = 1.0
    if block.purpose == "title" and content.sheet.cells.count_filled(line.whole_rows) == len(
        content.head(line)[0].values
    ):
        growth = TITLE_GROWTH if len(value.text) <= _LONGEST_LARGE_TITLE else (1 + TITLE_GROWTH) / 2
    look = Look(bold=True, colour=style.accent, size=round(normal.size * growth) if growth > 1 else None)
    if not brush.restyle:
        is_own_look = value.style.is_coloured or value.style.font.colour not in (BLACK, normal.colour)
        brush.canvas.paint(line, Wish(Look() if is_own_look else look))
        return
    brush.canvas.paint(line, Wish(look, frozenset({"colour", "size"})))
    brush.canvas.paint(
        block.area, Wish(Look(fill=NO_FILL, font=style.font or normal.name), frozenset({"fill", "font"}))
    )
