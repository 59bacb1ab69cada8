"""The ways to finish a table. Each yields what it may have done, and where."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from ....xlsx.address import Area
from ....xlsx.styles.model import WHITE, Look
from ...changes import Wording
from ...model import EVIDENT, Component, RowRole
from .alignment import Side, column_sides
from .body import clear_decoration, clear_earlier_look, follow_the_authors_lines, row_rule, style_body
from .brush import DECORATION, Brush
from .canvas import Wish
from .emphasis import style_key_figures, style_rung
from .fonts import unify_fonts
from .header import CLEAR_OF_A_BUTTON, align_header, style_header
from .padding import pad, padded_sides


class Claim(NamedTuple):
    """Something that a treatment may have done. It is said only if one of the properties changed there."""

    wording: Wording
    area: Area
    properties: frozenset[str]


Claims: TypeAlias = Iterator[Claim]
PAINT = DECORATION | {"bold", "size"}
ANYTHING = PAINT | {"font", "horizontal", "vertical", "indent"}

HEADER = Wording("header", "styled 1 header", "styled {count} headers", "the header is plain or out of line")
HEADINGS = Wording("header", "tidied 1 header", "tidied {count} headers", HEADER.problem)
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
    if brush.restyle and block.table.marks.finished:
        clear_earlier_look(brush, block)
    if block.purpose == "key figures":
        if brush.restyle and not block.header_rows:
            clear_decoration(brush, block)
        style_key_figures(brush, block)
        yield Claim(KEY_FIGURES, block.area, ANYTHING)
        return
    sides = padded_sides(brush, block)
    unify_fonts(brush, block)
    if block.header_rows:
        style_header(brush, block, block.header, sides)
        yield from _header_claims(block.header)
    if block.body.rows > 0:
        style_body(brush, block, sides)
        yield Claim(ROWS, block.body, ANYTHING)
    # Lines alone, such as the edge of a box around the table, do not make a total stand out.
    keeps_ladder = block.table.marks.ladder and not brush.restyle
    turn_bold = _plain_totals(brush, block) if block.table.marks.ladder else []
    for each in block.table.special_rows:
        row = block.row(each.offset)
        if each.role == "header":
            style_header(brush, block, row, sides)
            yield from _header_claims(row)
            continue
        if keeps_ladder:
            brush.dress(row, each.role, Look(bold=row in turn_bold or None, bottom=row_rule(brush, block)))
        else:
            style_rung(brush, block, row, each.role)
        yield from [Claim(_RUNGS[each.role], row, PAINT - {"bottom"})] if each.role in _RUNGS else ()
    if block.body.rows > 0 and not brush.restyle:
        follow_the_authors_lines(brush, block)


def _header_claims(header: Area) -> Claims:
    yield Claim(HEADER, header, PAINT - {"size"})
    yield Claim(HEADINGS, header, ANYTHING)


def finish_pivot(brush: Brush, block: Component) -> Claims:
    """A refresh redraws a pivot table's cells, so it gets only what its own definition can repeat."""
    for table in brush.content.sheet.tables:
        if table.headings and table.area.meets(block.area):
            brush.paint(table.headings, Look(horizontal="right"))
            if table.buttons:
                brush.paint(table.buttons, Look(horizontal="right", indent=CLEAR_OF_A_BUTTON))
            yield Claim(
                HEADINGS, table.headings._replace(top=(table.buttons or table.headings).top), ANYTHING
            )


def finish_around_its_style(brush: Brush, block: Component) -> Claims:
    """An Excel table has a style of its own, which sets no alignment."""
    sides = padded_sides(brush, block)
    unify_fonts(brush, block)
    if block.header_rows:
        brush.paint(block.header, Look(bold=True))
        align_header(brush, block, block.header, sides)
        yield from _header_claims(block.header)
    if block.body.rows > 0:
        pad(brush, block, sides)
        yield Claim(ROWS, block.body, ANYTHING)


def mend(brush: Brush, block: Component) -> Claims:
    """Keeps the look that the author gave a table, and mends only its rough spots."""
    if not block.header_rows or block.body.rows < _FEWEST_MENDED_ROWS or block.form != "table":
        return
    sides, lowest = column_sides(brush.content, block), block.header._replace(top=block.header.bottom)
    if block.confidence >= EVIDENT and _has_a_plain_header(brush, block):
        brush.paint(block.header, Look(bold=True))
    wishes = [Wish() if side.shown == "left" else Wish(Look(horizontal=side.shown)) for side in sides]
    brush.canvas.paint_columns(lowest, wishes)
    yield from _header_claims(block.header)
    for column in _touching_columns(brush, block, sides):
        brush.paint(Area(lowest.top, column, block.area.bottom, column), Look(horizontal="left", indent=1))
    assert block.table
    for column, side in enumerate(sides, block.area.left):
        if block.table.columns[column - block.area.left].has_text_figures and side.shown == "right":
            brush.paint(block.body._replace(left=column, right=column), Look(horizontal="right"))
    yield Claim(ROWS, block.body, ANYTHING)
    for row in () if block.table.marks.ladder else _plain_totals(brush, block):
        brush.paint(row, Look(bold=True))
        yield Claim(TOTAL, row, PAINT)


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


def _plain_totals(brush: Brush, block: Component) -> list[Area]:
    """An author who made any total bold or painted it chose which ones to mark, so then none changes."""
    assert block.table
    totals = [each for each in block.table.special_rows if each.role in ("subtotal", "total")]
    rows = [row for each in totals for row in brush.content.head(block.row(each.offset))]
    if any(row.painted or any(value.style.font.bold for value in row.values) for row in rows):
        return []
    return [block.row(each.offset) for each in totals if each.confidence >= EVIDENT]
