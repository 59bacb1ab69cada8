"""The look of a table's header."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ....core.arrays import Ints
from ....core.colours import mix
from ....xlsx.address import Area
from ....xlsx.styles.model import Edge, Look
from ...model import Component
from ...understand.marks import is_exported
from .alignment import Side
from .brush import BORDERS, DECORATION, UNRULED, Brush
from .canvas import Wish
from .precedence import takes_any_colours

_CLEAR_OF_A_BUTTON = 2  # steps of indent: a filter's button lies over the right end of its cell
_GROUP_RULE = 0.4  # of the way from the header's fill to its text colour
_UNSEEN = 0.005  # a change of colour that no eye can tell


def style_header(brush: Brush, block: Component, header: Area, sides: Sequence[Side]) -> None:
    """`header` is the block's own, or a row that repeats it."""
    assert block.table
    which = brush.canvas.cells.within(header)
    brush.paint(header, Look(bold=True, vertical="center"))
    brush.overrule(which[brush.cells_that(is_exported, which)], Look(vertical="center"))
    align_header(brush, header, sides)
    groups = [merge for merge in brush.content.merges(header) if merge.columns > 1]
    for group in groups:
        brush.paint(group, Look(horizontal="center"))
    if block.table.marks.header_fill and not brush.restyle:
        return
    which = _without_highlight(brush, which)
    fill, text = _colours(brush, which, outweighs_body=header.rows > max(block.body.rows, 1))
    brush.paint(which, replace(UNRULED if brush.restyle else Look(), fill=fill, colour=text), DECORATION)
    brush.paint(header._replace(top=header.bottom), Look(bottom=Edge(brush.style.accent)), BORDERS)
    for group in (group for group in groups if group.bottom < header.bottom):
        rule = Edge(mix(fill, text, _GROUP_RULE))
        brush.paint(group, Look(bottom=rule, left=rule, right=rule))
    for row in brush.content.head(header):
        for before, value in pairwise(row.values):  # for the reason that `_keeping_right_indents` gives
            if before.number is not None and value.text:
                brush.paint(Area.cell(row.number, value.column), Look(colour=mix(text, fill, _UNSEEN)))


def align_header(brush: Brush, header: Area, sides: Sequence[Side]) -> None:
    """Each heading lines up with its column."""
    replaces = frozenset({"horizontal"} if brush.restyle else ())
    brush.canvas.paint_columns(
        header, [Wish(Look(horizontal=side.wanted, indent=1), replaces) for side in sides]
    )
    for column, side in enumerate(sides, header.left):
        cell = Area.cell(header.bottom, column)
        if side.wanted == "right" and any(map(cell.meets, brush.buttons)):
            brush.paint(cell, Look(indent=_CLEAR_OF_A_BUTTON))


def _colours(brush: Brush, which: Ints, outweighs_body: bool) -> tuple[str, str]:
    """The fill and the text colour. They are quiet ones if any heading could not be read on a dark fill."""
    style, styles = brush.style, brush.content.styles
    cases = set(zip(brush.canvas.cells.style[which].tolist(), brush.conditions[which].tolist(), strict=True))
    is_reversible = all(
        takes_any_colours(styles[number], condition, brush.normal) or (brush.restyle and not condition)
        for number, condition in cases
    )
    is_strong = is_reversible and not outweighs_body
    return (style.header_fill, style.header_text) if is_strong else (style.tint, style.accent)


def _without_highlight(brush: Brush, which: Ints) -> Ints:
    """A few headings in a colour of their own, among others that are alike, were picked out on purpose."""
    fills = Counter(brush.content.styles[number].fill for number in brush.canvas.cells.style[which].tolist())
    rarest, count = fills.most_common()[-1] if fills else (None, 0)
    if len(fills) != 2 or count * 3 > len(which):
        return which
    return which[~brush.cells_that(lambda style: style.is_coloured and style.fill == rarest, which)]
