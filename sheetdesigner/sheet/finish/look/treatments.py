"""The three ways to finish a table. Each yields what it may have done, and where."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from ....xlsx.address import Area
from ....xlsx.styles.model import WHITE, Look
from ...changes import Wording
from ...model import EVIDENT, Component, RowRole
from .alignment import Side, column_sides
from .body import clear_decoration, style_body
from .brush import Brush
from .canvas import Wish
from .emphasis import style_key_figures, style_rung
from .fonts import unify_fonts
from .header import align_header, style_header
from .padding import pad
from .right_indents import with_safe_indents

Claims: TypeAlias = Iterator[tuple[Wording, Area]]

HEADER = Wording("header", "styled 1 header", "styled {count} headers", "the header is plain or out of line")
ROWS = Wording("rows", "tidied 1 table", "tidied {count} tables", "the rows lack rules, padding or one font")
TOTAL = Wording("total", "marked 1 total", "marked {count} totals", "a total does not stand out")
SECTION = Wording("section", "marked 1 section", "marked {count} sections", "a section does not stand out")
KEY_FIGURES = Wording(
    "key-figures",
    "set off the key figures",
    "set off {count} groups of key figures",
    "key figures do not stand out",
)
_FEWEST_MENDED_ROWS = 3  # fewer under a row of words are as likely a form's boxes as a table
_RUNGS: dict[RowRole, Wording] = {"section": SECTION, "subtotal": TOTAL, "total": TOTAL}


def finish_fully(brush: Brush, block: Component) -> Claims:
    assert block.table
    if block.purpose == "key figures":
        if brush.restyle and not block.header_rows:
            clear_decoration(brush, block)
        style_key_figures(brush, block)
        yield KEY_FIGURES, block.area
        return
    sides = with_safe_indents(brush, block, column_sides(brush.content, block))
    unify_fonts(brush, block)
    if block.header_rows:
        style_header(brush, block, block.header, sides)
        yield HEADER, block.header
    if block.body.rows > 0:
        style_body(brush, block, sides)
        yield ROWS, block.body
    for each in block.table.special_rows:
        row = block.row(each.offset)
        if each.role == "header":
            style_header(brush, block, row, sides)
            yield HEADER, row
        elif brush.restyle or not block.table.marks.ladder:
            style_rung(brush, block, row, each.role)
            yield from [(_RUNGS[each.role], row)] if each.role in _RUNGS else ()
    # Lines alone, such as the edge of a box around the table, do not make a total stand out.
    yield from _embolden_totals(brush, block) if block.table.marks.ladder else ()


def finish_around_its_style(brush: Brush, block: Component) -> Claims:
    """An Excel table or a pivot table has a style of its own, which sets no alignment."""
    sides = with_safe_indents(brush, block, column_sides(brush.content, block))
    unify_fonts(brush, block)
    if block.header_rows:
        brush.paint(block.header, Look(bold=True))
        align_header(brush, block, block.header, sides)
        yield HEADER, block.header
    if block.body.rows > 0:
        pad(brush, block, sides)
        yield ROWS, block.body


def mend(brush: Brush, block: Component) -> Claims:
    """Keeps the look that the author gave a table, and mends only its rough spots."""
    if not block.header_rows or block.body.rows < _FEWEST_MENDED_ROWS or block.form != "table":
        return
    sides, lowest = column_sides(brush.content, block), block.header._replace(top=block.header.bottom)
    if block.confidence >= EVIDENT and _has_a_plain_header(brush, block):
        brush.paint(block.header, Look(bold=True))
    wishes = [Wish() if side.shown == "left" else Wish(Look(horizontal=side.shown)) for side in sides]
    brush.canvas.paint_columns(lowest, wishes)
    yield HEADER, block.header
    for column in _touching_columns(brush, block, sides):
        brush.paint(Area(lowest.top, column, block.area.bottom, column), Look(horizontal="left", indent=1))
    yield ROWS, block.body
    assert block.table
    yield from () if block.table.marks.ladder else _embolden_totals(brush, block)


def _has_a_plain_header(brush: Brush, block: Component) -> bool:
    """Nothing sets it apart from the first cell under it: no weight, slant, underline, colour or fill."""
    body = next((value.style for value in brush.values(block.body)), brush.normal)
    fonts = [value.style.font for value in brush.values(block.header)]
    is_painted = any(value.style.fill not in (None, WHITE, body.fill) for value in brush.values(block.header))
    has_own_font = any(font.bold or font.has("u") for font in fonts) or all(
        font.italic or font.colour != body.font.colour for font in fonts
    )
    return not (is_painted or has_own_font)


def _touching_columns(brush: Brush, block: Component, sides: Sequence[Side]) -> Iterator[int]:
    """The columns of text that start right where a column of figures ends, with no line between."""
    values = brush.values(block.body)
    for column, (figures, text) in enumerate(pairwise(sides), block.area.left + 1):
        if (figures.shown, text.shown) == ("right", "left") and not (figures.has_indents or text.has_indents):
            lines = [value.style.borders[0] for value in values if value.column == column]
            lines += [value.style.borders[1] for value in values if value.column == column - 1]
            if sum(map(bool, lines)) * 4 < len(lines):
                yield column


def _embolden_totals(brush: Brush, block: Component) -> Claims:
    """An author who made any total bold or painted it chose which ones to mark, so then none changes."""
    assert block.table
    totals = [each for each in block.table.special_rows if each.role in ("subtotal", "total")]
    rows = [row for each in totals for row in brush.content.head(block.row(each.offset))]
    if any(row.painted or any(value.style.font.bold for value in row.values) for row in rows):
        return
    for area in (block.row(each.offset) for each in totals if each.confidence >= EVIDENT):
        brush.paint(area, Look(bold=True))
        yield TOTAL, area
