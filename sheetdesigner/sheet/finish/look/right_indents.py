"""Keeps the padding of right-aligned cells from being lost in LibreOffice.

It drops a right indent where a cell differs only in its number format or its borders from the one that it
drew last. So such cells get text colours that differ, though no eye can tell. Where the author's colours
forbid that, the table's figures get no indent, which looks better than one that comes and goes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ....xlsx.address import Area
from ....xlsx.styles.model import Look
from ...content import Sort, Value
from ...model import Component
from .alignment import Side
from .brush import Brush
from .precedence import has_plain_text

_SHADES = 3  # besides the colour itself


def with_safe_indents(brush: Brush, block: Component, sides: Sequence[Side]) -> list[Side]:
    """Returns the sides, without padding on the right if some of it would be lost."""
    if _body_can_be_shaded(brush, block, sides) and _header_can_be_shaded(brush, block, sides):
        return list(sides)
    return [side._replace(indent=None) if side.wanted == "right" else side for side in sides]


def column_shades(brush: Brush, body: Area, sides: Sequence[Side]) -> list[str | None]:
    """Returns a text colour for each column: none, or one that differs from its neighbours'."""
    pairs = (
        sorted(value.column - body.left for value in pair) for pair in _in_succession(brush, body, sides)
    )
    neighbours = {(earlier, later) for earlier, later in pairs if sides[earlier].indent}
    usual = min(_plain_colours(brush, body), default=brush.normal.font.colour)
    shades = [None, *(_shade(usual, step) for step in range(1, _SHADES + 1))]
    colours: list[str | None] = []
    for offset in range(len(sides)):
        taken = {colours[earlier] for earlier, later in neighbours if earlier < later == offset}
        colours.append(next((shade for shade in shades if shade not in taken), None))
    return colours


def shade_headings(brush: Brush, header: Area, colour: str) -> None:
    """The headings change shade wherever the number format or the borders change, as they do at a level."""
    is_shaded = False
    cells = [(row.number, value) for row in brush.content.head(header) for value in row.values]
    for (last_row, before), (row, value) in pairwise(cells):
        is_shaded ^= row != last_row or _differ(before, value)
        if is_shaded:
            brush.paint(Area.cell(row, value.column), Look(colour=_shade(colour, 1)))


def _body_can_be_shaded(brush: Brush, block: Component, sides: Sequence[Side]) -> bool:
    """A conditional format, or a colour of the author's, rules out a shade, and a column has only one."""
    if block.body.rows < 1:
        return True
    if len(_plain_colours(brush, block.body)) > 1:
        return False
    which = brush.canvas.cells.within(block.body._replace(bottom=min(block.area.bottom, block.body.top + 1)))
    conditional = set(brush.canvas.cells.column[which[brush.conditions[which] > 0]].tolist())

    def loses_its_indent(first: Value, second: Value) -> bool:
        if first.column == second.column:
            return _differ(first, second)
        return not has_plain_text(first.style, brush.normal) or bool(
            {first.column, second.column} & conditional
        )

    pairs = _in_succession(brush, block.body, sides)
    return not any(_look_alike(*pair) and loses_its_indent(*pair) for pair in pairs)


def _header_can_be_shaded(brush: Brush, block: Component, sides: Sequence[Side]) -> bool:
    assert block.table
    if not block.header_rows or brush.restyle:
        return True
    is_repainted = not block.table.marks.header_fill and all(
        has_plain_text(value.style, brush.normal) for value in brush.values(block.header)
    )
    pairs = _in_succession(brush, block.header, sides)
    return is_repainted or not any(_look_alike(*pair) and _differ(*pair) for pair in pairs)


def _plain_colours(brush: Brush, body: Area) -> set[str]:
    """Black is plain too in a workbook whose own font is grey, and a shade of the other would show."""
    figures = (value.style for value in brush.values(body) if value.sort is Sort.FIGURE)
    return {style.font.colour for style in figures if has_plain_text(style, brush.normal)}


def _in_succession(brush: Brush, area: Area, sides: Sequence[Side]) -> Iterator[tuple[Value, Value]]:
    """Yields the right-aligned cells that are drawn one after the other."""
    for pair in pairwise(brush.values(area)):
        if all(sides[value.column - area.left].wanted == "right" for value in pair):
            yield pair


def _look_alike(first: Value, second: Value) -> bool:
    return (first.style.font, first.style.fill) == (second.style.font, second.style.fill)


def _differ(first: Value, second: Value) -> bool:
    ours, theirs = first.style, second.style
    return (ours.number_format, ours.borders) != (theirs.number_format, theirs.borders)


def _shade(colour: str, step: int) -> str:
    return f"{int(colour, 16) ^ step:06X}"
