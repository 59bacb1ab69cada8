"""The look of a table's ordinary rows: one font, padding, light rules and tinted inputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from ....xlsx.address import Area
from ....xlsx.cells.contents import Kind
from ....xlsx.styles.model import NO_FILL, SIDES, Edge, Font, Look, Style
from ...model import Component
from ...understand.content import Content
from ...understand.marks import is_exported
from .alignment import Side
from .brush import UNRULED, Brush
from .canvas import Wish

_MOST_RULED_CELLS = 60_000  # a larger table keeps the gridlines instead
_SPARSEST_RULED = 0.3  # the share of a headless block's cells that must be filled
_LARGEST_STRAY_STEP = 4  # points; a size further from the rest was chosen
_TALLEST_CENTRED = 3  # rows of a merge
_INPUT_FILL = "FFF9E6"


def takes_rules(content: Content, block: Component, restyle: bool) -> bool:
    """An author who ruled the table, or who hid the gridlines and drew a ladder, has chosen its lines."""
    assert block.table
    marks, body, sheet = block.table.marks, block.body, content.sheet
    if block.purpose == "figures" or body.rows < 1 or body.size > _MOST_RULED_CELLS:
        return False
    is_scrap = (
        min(body.rows, body.columns) == 1 or sheet.cells.count_filled(body) < body.size * _SPARSEST_RULED
    )
    if is_scrap and not block.header_rows:
        return False
    return restyle or not (marks.ruled or marks.body_fills or (marks.ladder and not sheet.shows_gridlines))


def style_body(brush: Brush, block: Component, sides: Sequence[Side]) -> None:
    _unify_fonts(brush, block)
    pad(brush, block, sides)
    if brush.restyle:
        _clear_decoration(brush, block)
    if takes_rules(brush.content, block, brush.restyle):
        _rule_rows(brush, block.body)
    if block.purpose == "inputs":
        _tint_inputs(brush, block)


def pad(brush: Brush, block: Component, sides: Sequence[Side]) -> None:
    """Each column gets its side and an indent, so that a figure never touches the text beside it."""
    assert block.table
    body, labels = block.body, block.table.label_columns
    vertical = "center" if takes_rules(brush.content, block, brush.restyle) else None
    looks = [
        Look(horizontal=side.wanted, vertical=vertical, indent=None if side.has_indents else 1)
        for side in sides
    ]
    brush.canvas.paint_columns(body, list(map(Wish, _keeping_right_indents(looks, brush.normal.font.colour))))
    if labels <= 1 and not sides[0].has_indents and sides[0].wanted == "left":
        _indent_items(brush, block)
    for merge in brush.content.merges(body):
        if (
            merge.rows > _TALLEST_CENTRED and merge.top >= body.top
        ):  # a group's label reads from its first row
            brush.paint(merge, Look(vertical="top"))


def _keeping_right_indents(looks: Sequence[Look], colour: str) -> list[Look]:
    """LibreOffice drops a right indent where a cell differs from the one before it only in number format.

    So every second column of figures has its usual text colour spelled out, which makes it differ unseen.
    """
    kept: list[Look] = []
    for look in looks:
        repeats = look.horizontal == "right" and look.indent and kept[-1:] == [look]
        kept.append(replace(look, colour=colour) if repeats else look)
    return kept


def _indent_items(brush: Brush, block: Component) -> None:
    """The items under a section's heading stand one step in, up to the first gap or total."""
    assert block.table
    area = block.area
    rungs = [(area.top + each.offset, each.role) for each in block.table.special_rows if each.role != "note"]
    for (start, role), (end, _) in pairwise([*rungs, (area.bottom + 1, "total")]):
        if role == "section" and end > start + 1:
            rows = brush.content.head(area._replace(top=start + 1, bottom=end - 1), end - start)
            if items := [row.number for step, row in enumerate(rows) if row.number == rows[0].number + step]:
                brush.paint(Area(items[0], area.left, items[-1], area.left), Look(indent=2))


def _unify_fonts(brush: Brush, block: Component) -> None:
    """Pasting leaves stray faces and sizes, which take those of the rest."""
    assert block.table
    house, normal, usual = brush.style.font, brush.normal.font, block.table.marks.font
    if brush.restyle:
        brush.overrule(block.area, Look(font=house or normal.name, size=normal.size))
    elif usual:
        which = brush.canvas.cells.within(block.body)
        strays = which[brush.cells_that(lambda style: _is_stray(style.font, *usual), which)]
        brush.overrule(
            strays, Look(font=house if house and usual[0] == normal.name else usual[0], size=usual[1])
        )


def _is_stray(font: Font, name: str, size: float) -> bool:
    """Larger bold text is a heading. An East Asian face beside a Latin one serves another script."""
    if (
        font[:2] == (name, size)
        or (font.bold and font.size > size)
        or abs(font.size - size) > _LARGEST_STRAY_STEP
    ):
        return False
    return font.name == name or (font.name.isascii() and name.isascii())


def _clear_decoration(brush: Brush, block: Component) -> None:
    """A border or a fill that few rows have is a signal, and stays."""
    assert block.table
    marks, which = block.table.marks, brush.canvas.cells.within(block.body)
    for side, edge in sorted(marks.grid) if takes_rules(brush.content, block, restyle=True) else ():
        has_it = brush.cells_that(partial(_has_edge, side, edge), which)
        brush.overrule(which[has_it], Look(**{side: getattr(UNRULED, side)}))
    is_banded = brush.cells_that(lambda style: style.fill in marks.body_fills, which)
    brush.overrule(which[is_banded], Look(fill=NO_FILL))


def _has_edge(side: str, edge: Edge, style: Style) -> bool:
    return style.borders[SIDES.index(side)] == edge


def _rule_rows(brush: Brush, body: Area) -> None:
    cells = brush.canvas.cells
    which = cells.within(body)
    rows = cells.row[which]
    is_ruled = np.zeros(body.bottom + 1, bool)
    is_ruled[rows[cells.filled[which]]] = True
    if not brush.restyle:  # two rows share the line between them, so ours would cover the author's
        has_line_above = brush.cells_that(lambda style: style.borders[2] and not is_exported(style), which)
        is_ruled[rows[has_line_above] - 1] = False
    brush.paint(which[is_ruled[rows]], Look(bottom=Edge(brush.style.rule)))


def _tint_inputs(brush: Brush, block: Component) -> None:
    """These are the cells that are there to be changed."""
    assert block.table
    cells = brush.canvas.cells
    which = cells.within(block.body._replace(left=block.area.left + block.table.label_columns))
    brush.paint(which[(cells.kind[which] == Kind.NUMBER) & ~cells.has_formula[which]], Look(fill=_INPUT_FILL))
