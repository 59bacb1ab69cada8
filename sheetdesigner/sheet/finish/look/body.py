"""The look of a table's ordinary rows: one font, padding, light rules and tinted inputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....core.arrays import distinct
from ....xlsx.address import Area
from ....xlsx.cells.values import Kind
from ....xlsx.styles.model import NO_EDGE, NO_FILL, SIDES, Edge, Look, Style
from ...content import Content
from ...model import Component
from ...roles import house_look, is_exported, role_of, taking_off
from .alignment import Side
from .brush import UNRULED, Brush
from .padding import pad

_MOST_RULED_CELLS = 60_000  # a larger table keeps the gridlines instead
_SPARSEST_RULED = 0.3  # the share of a headless block's cells that must be filled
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


def row_rule(brush: Brush, block: Component) -> Edge | None:
    return Edge(brush.style.rule) if takes_rules(brush.content, block, brush.restyle) else None


def style_body(brush: Brush, block: Component, sides: Sequence[Side]) -> None:
    pad(brush, block, sides)
    if brush.restyle:
        clear_decoration(brush, block)
    _dress_rows(brush, block)
    if block.purpose == "inputs":
        _tint_inputs(brush, block)


def clear_decoration(brush: Brush, block: Component) -> None:
    """A border or a fill that few rows have is a signal, and stays. So does a box beside a label."""
    assert block.table
    marks, cells = block.table.marks, brush.canvas.cells
    which = cells.within(block.body)
    labels = (row.first for row in brush.content.head(block.body))
    has_boxes_to_fill = block.form == "pairs" and not any(any(label.style.borders[:2]) for label in labels)
    if takes_rules(brush.content, block, restyle=True) and not has_boxes_to_fill:
        for side, edge in sorted(marks.grid | _upright_lines(brush, block.body)):
            has_it = brush.cells_that(partial(_has_edge, side, edge), which)
            brush.overrule(which[has_it], Look(**{side: getattr(UNRULED, side)}))
    is_banded = brush.cells_that(lambda style: style.fill in marks.decoration, which)
    brush.overrule(which[is_banded], Look(fill=NO_FILL))


def clear_earlier_look(brush: Brush, block: Component) -> None:
    """Cells under a named style of the author's have an earlier run's colours as formats of their own."""
    cells, styles = brush.canvas.cells, brush.content.styles
    which = cells.within(block.area)
    numbers = distinct(cells.style[which]).tolist()
    looks = {replace(house_look(styles[number]), bold=None) for number in numbers} - {Look()}
    for number in (each for each in numbers if styles[each].name and not role_of(styles[each])):
        for look in looks:
            brush.overrule(
                which[cells.style[which] == number], taking_off(look, styles[number], brush.normal.font)
            )


def _upright_lines(brush: Brush, body: Area) -> set[tuple[str, Edge]]:
    """Returns the lines that run down much of the table, also between columns that are still empty."""
    cells = brush.canvas.cells
    which = cells.within(body)
    styles = (brush.content.styles[number] for number in distinct(cells.style[which]).tolist())
    lines = {
        (side, edge) for style in styles for side, edge in zip(SIDES[:2], style.borders, strict=False) if edge
    }

    def length(line: tuple[str, Edge]) -> int:
        return len(distinct(cells.row[which[brush.cells_that(partial(_has_edge, *line), which)]]))

    return {line for line in lines if length(line) > max(body.rows / 2, 1)}


def _extend_grid(brush: Brush, block: Component) -> None:
    """The author's grid takes in what was added to a finished table, and an index that loses its boxes."""
    assert block.table
    if grid := block.table.marks.grid:
        which = brush.canvas.cells.within(block.body)
        edges: dict[str, Any] = dict(sorted(grid))
        brush.paint(which[brush.cells_that(is_exported, which)], Look(**edges))
        if block.table.marks.finished:
            brush.paint(brush.newcomers(which), Look(**edges))


def _has_edge(side: str, edge: Edge, style: Style) -> bool:
    return style.borders[SIDES.index(side)] == edge


def _dress_rows(brush: Brush, block: Component) -> None:
    """Blank rows stay as they are, but for those that were boxed to be filled in."""
    cells = brush.canvas.cells
    which = cells.within(block.body)
    rows = cells.row[which]
    is_used = np.zeros(block.body.bottom + 1, bool)
    is_used[rows[cells.filled[which]]] = True
    if brush.restyle:
        is_used[rows[brush.cells_that(lambda style: any(style.borders[:2]), which)]] = True
    brush.dress(which[is_used[rows]], "data", Look(bottom=row_rule(brush, block)))


def follow_the_authors_lines(brush: Brush, block: Component) -> None:
    """Two rows share the line between them, so ours gives way where the lower row has one of its own."""
    cells = brush.canvas.cells
    which = cells.within(block.body)
    has_line_above = brush.cells_that(lambda style: style.borders[2] and not is_exported(style), which)
    if has_line_above.any():
        rows = cells.row[which]
        brush.paint(which[np.isin(rows, rows[has_line_above] - 1)], Look(bottom=NO_EDGE))
    _extend_grid(brush, block)


def _tint_inputs(brush: Brush, block: Component) -> None:
    """These are the cells that are there to be changed."""
    assert block.table
    cells = brush.canvas.cells
    which = cells.within(block.body._replace(left=block.area.left + block.table.label_columns))
    typed = which[(cells.kind[which] == Kind.NUMBER) & ~cells.has_formula[which]]
    brush.dress(typed, "input", Look(fill=_INPUT_FILL, bottom=row_rule(brush, block)))
