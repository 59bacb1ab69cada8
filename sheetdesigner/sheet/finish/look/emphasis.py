"""What stands out from a table's ordinary rows: its ladder of sections and totals, and key figures."""

from __future__ import annotations

from ....core.colours import mix
from ....xlsx.address import Area
from ....xlsx.styles.model import WHITE, Edge, Look
from ...model import EVIDENT, Component, RowRole, SpecialRow
from .brush import BORDERS, DECORATION, Brush

_SUBTOTAL_RULE = 0.35  # of the way from the colour of a row's rule to the accent
_KEY_FIGURE_GROWTH = 1.27  # 11 points become 14


def style_rung(brush: Brush, block: Component, row: Area, role: RowRole) -> None:
    """One step of the ladder. The higher the step, the stronger its rule and its fill."""
    style, strong = brush.style, Edge(brush.style.accent)
    is_repainted = brush.restyle and _is_painted(brush, row)
    own_fill = style.tint if is_repainted else None
    looks: dict[RowRole, Look] = {
        "note": Look(colour=style.muted),
        "section": Look(bold=True, colour=style.accent, fill=own_fill),
        "subtotal": Look(bold=True, top=Edge(mix(style.rule, style.accent, _SUBTOTAL_RULE)), fill=own_fill),
        "total": Look(bold=True, top=strong, bottom=strong, fill=style.tint),
    }
    look = looks[role] if block.area.rows > 1 else Look(bold=True)
    brush.paint(row, look, DECORATION if is_repainted or role == "section" else BORDERS)
    if look.top and row.top > block.body.top:  # the row above shares that line
        brush.paint(row.shifted(-1, 0), Look(bottom=look.top), BORDERS)


def _is_painted(brush: Brush, row: Area) -> bool:
    styles = [value.style for value in brush.values(row)]
    return len({style.fill for style in styles}) == 1 and styles[0].is_coloured


def style_key_figures(brush: Brush, block: Component) -> None:
    """They are labels with a value beside each, or cards: a row of labels over a row of values."""
    assert block.table
    style, cells = brush.style, brush.canvas.cells
    which = cells.within(block.area)
    ground, label, value = (
        Look(fill=style.tint, vertical="center"),
        Look(colour=style.muted),
        Look(bold=True, colour=style.accent),
    )
    if block.header_rows:
        which = which[cells.filled[which]]
        is_value = cells.row[which] >= block.body.top
        brush.paint(which, Look(horizontal="center"))
        brush.paint(which[is_value], Look(size=round(brush.normal.font.size * _KEY_FIGURE_GROWTH)))
    else:
        is_value = cells.column[which] >= block.area.left + max(block.table.label_columns, 1)
        brush.paint(which, Look(horizontal="left", indent=1, bottom=Edge(WHITE)))
        brush.paint(which[is_value], Look(horizontal="right"))
    brush.paint(which, ground, DECORATION)
    brush.paint(which[~is_value], label)
    brush.paint(which[is_value], value)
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
        and row.confidence >= EVIDENT
    )
