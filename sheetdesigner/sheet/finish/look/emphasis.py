"""What stands out from a table's ordinary rows: its ladder of sections and totals, and key figures."""

from __future__ import annotations

from dataclasses import replace

from ....core.arrays import Ints
from ....core.colours import is_grey, mix
from ....xlsx.address import Area
from ....xlsx.styles.model import NO_EDGE, WHITE, Edge, Look, Style
from ...model import Component, RowRole, SpecialRow
from ...roles import house_look
from .body import row_rule
from .brush import BORDERS, Brush

_SUBTOTAL_RULE = 0.35  # of the way from the colour of a row's rule to the accent
_KEY_FIGURE_GROWTH = 1.27  # 11 points become 14


def style_rung(brush: Brush, block: Component, row: Area, role: RowRole) -> None:
    """One step of the ladder. The higher the step, the stronger its rule and its fill."""
    assert block.table
    style, strong, rule = brush.style, Edge(brush.style.accent), row_rule(brush, block)
    own_fill = style.tint if brush.restyle and _is_decorated(brush, block, row) else None
    above_subtotal = Edge(mix(style.rule, style.accent, _SUBTOTAL_RULE))
    looks: dict[RowRole, Look] = {
        "note": Look(colour=style.muted, bottom=rule),
        "section": Look(bold=True, colour=style.accent, fill=own_fill, bottom=rule),
        "subtotal": Look(bold=True, top=above_subtotal, fill=own_fill, bottom=rule),
        "total": Look(bold=True, top=strong, bottom=strong, fill=style.tint),
    }
    look = looks[role] if block.area.rows > 1 else Look(bold=True)
    brush.dress(row, role, look, BORDERS if look.top else frozenset())
    _replace_decoration(brush, block, brush.canvas.cells.within(row))
    if look.top and row.top > block.body.top:  # the row above shares that line
        brush.paint(row.shifted(-1, 0), Look(bottom=NO_EDGE), BORDERS)


def _is_decorated(brush: Brush, block: Component, row: Area) -> bool:
    """The whole row has one fill, which is decoration or an earlier run's."""
    assert block.table
    styles = [value.style for value in brush.values(row)]
    fills = block.table.marks.decoration | {house_look(style).fill for style in styles}
    return len({style.fill for style in styles}) == 1 and styles[0].is_coloured and styles[0].fill in fills


def _replace_decoration(brush: Brush, block: Component, which: Ints) -> None:
    """With `--restyle`, our colours replace a fill that flags nothing, and text that is grey or white."""
    assert block.table
    decoration = block.table.marks.decoration

    def has_a_neutral_colour(style: Style) -> bool:
        return is_grey(style.font.colour) and (style.fill in decoration or not style.is_coloured)

    brush.paint(
        which[brush.cells_that(lambda style: style.fill in decoration, which)], Look(), frozenset({"fill"})
    )
    brush.paint(which[brush.cells_that(has_a_neutral_colour, which)], Look(), frozenset({"colour"}))


def style_key_figures(brush: Brush, block: Component) -> None:
    """They are labels with a value beside each, or cards: a row of labels over a row of values."""
    assert block.table
    style, cells = brush.style, brush.canvas.cells
    which = cells.within(block.area)
    size, line = None, None
    if block.header_rows:
        which = which[cells.filled[which]]
        is_value = cells.row[which] >= block.body.top
        size = round(brush.normal.font.size * _KEY_FIGURE_GROWTH)
        brush.paint(which, Look(horizontal="center", vertical="center"))
    else:
        is_value = cells.column[which] >= block.area.left + max(block.table.label_columns, 1)
        line = Edge(WHITE)
        brush.paint(which, Look(horizontal="left", vertical="center", indent=1))
        brush.paint(which[is_value], Look(horizontal="right"))
    ground = Look(fill=style.tint, bottom=line)
    brush.dress(which[~is_value], "key label", replace(ground, colour=style.muted), BORDERS)
    brush.dress(
        which[is_value], "key figure", replace(ground, bold=True, colour=style.accent, size=size), BORDERS
    )
    _replace_decoration(brush, block, which)
    for each in block.table.special_rows:
        if each.role == "section" or _closes_a_sum(block, each):
            brush.paint(block.row(each.offset), Look(bold=True))


def _closes_a_sum(block: Component, row: SpecialRow) -> bool:
    """Any key figure may be a total of some table. Only a last one stands out, as the sum of the others."""
    assert block.table
    return (
        row.role == "total"
        and row.offset == block.area.rows - 1
        and len(block.table.special_rows) < block.area.rows - 1
    )
