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
from .precedence import has_plain_text

_CLEAR_OF_A_BUTTON = 2  # steps of indent: a filter's button lies over the right end of its cell
_GROUP_RULE = 0.4  # of the way from the header's fill to its text colour
_UNSEEN = 0.005  # a change of colour that no eye can tell


def style_header(brush: Brush, block: Component, header: Area, sides: Sequence[Side]) -> None:
    """`header` is the block's own, or a row that repeats it."""
    assert block.table
    which = brush.canvas.cells.within(header)
    brush.paint(header, Look(bold=True))
    align_header(brush, header, sides)
    groups = [merge for merge in brush.content.merges(header) if merge.columns > 1]
    if block.table.marks.header_fill and not brush.restyle:
        return
    which = _without_highlight(brush, which)
    style, is_even = brush.style, _take_any_colours(brush, which)
    # The colours are quiet ones if a heading could not be read on a dark fill, or would outweigh the body.
    is_strong = is_even and header.rows <= max(block.body.rows, 1)
    fill, text = (style.header_fill, style.header_text) if is_strong else (style.tint, style.accent)
    # Beside headings that keep a colour of their own, the others would look uneven in ours.
    colours = replace(UNRULED if brush.restyle else Look(), fill=fill, colour=text if is_even else None)
    brush.paint(which, colours, DECORATION)
    brush.paint(header._replace(top=header.bottom), Look(bottom=Edge(brush.style.accent)), BORDERS)
    for group in (group for group in groups if group.bottom < header.bottom):
        rule = Edge(mix(fill, text, _GROUP_RULE))
        brush.paint(group, Look(bottom=rule, left=rule, right=rule))
    if is_even:
        _keep_right_indents(brush, header, mix(text, fill, _UNSEEN))


def _keep_right_indents(brush: Brush, header: Area, shade: str) -> None:
    """Headings that differ in their number format change shade; `_indent_keeping_colours` says why."""
    is_shaded = False
    for row in brush.content.head(header):
        for before, value in pairwise(row.values):
            is_shaded ^= before.style.number_format != value.style.number_format
            if is_shaded:
                brush.paint(Area.cell(row.number, value.column), Look(colour=shade))


def align_header(brush: Brush, header: Area, sides: Sequence[Side]) -> None:
    """Each heading lines up with its column. Those that the author centred in boxes stay so."""
    styles = [value.style for value in brush.values(header) if not is_exported(value.style)]
    in_boxes = sum(style.horizontal == "center" and any(style.borders[:2]) for style in styles)
    stay_centred = in_boxes * 2 > len(styles) and not brush.restyle
    looks = [
        Look(horizontal="center" if stay_centred else side.wanted, vertical="center", indent=1)
        for side in sides
    ]
    brush.canvas.paint_columns(header, [Wish(look, frozenset({"horizontal", "vertical"})) for look in looks])
    for group in (merge for merge in brush.content.merges(header) if merge.columns > 1):
        brush.paint(group, Look(horizontal="center"))
    for column, side in enumerate(sides, header.left):
        cell = Area.cell(header.bottom, column)
        if side.wanted == "right" and any(map(cell.meets, brush.buttons)):
            brush.paint(cell, Look(indent=_CLEAR_OF_A_BUTTON))


def _take_any_colours(brush: Brush, which: Ints) -> bool:
    """No rule may recolour these cells, and their text has no colour that must stay."""
    are_plain = brush.cells_that(lambda style: has_plain_text(style, brush.normal), which).all()
    return bool((brush.restyle or are_plain) and not brush.conditions[which].any())


def _without_highlight(brush: Brush, which: Ints) -> Ints:
    """A few headings in a colour of their own, among others that are alike, were picked out on purpose."""
    fills = Counter(brush.content.styles[number].fill for number in brush.canvas.cells.style[which].tolist())
    rarest, count = fills.most_common()[-1] if fills else (None, 0)
    if len(fills) != 2 or count * 3 > len(which):
        return which
    return which[~brush.cells_that(lambda style: style.is_coloured and style.fill == rarest, which)]
