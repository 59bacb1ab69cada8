"""What each node of a tree needs wherever it goes, worked out from the leaves up."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, zip_longest

from ...core.geometry import Axis
from ..constrain.room import ROWS_BETWEEN_TABLES
from ..measure.screen import GUTTER
from .scene import Scene
from .tree import Group, Node

_ROWS_UNDER_A_NOTE = 3  # any nearer, and it would be read as the caption of what follows


@dataclass(slots=True, eq=False)
class Shape:
    """A leaf has a piece, and a stack or a shelf has children. Widths are pixels."""

    columns: int
    width: float  # the least
    floats: bool  # it holds only drawings, which need pixels and no columns
    starts_with_cells: bool
    ends_with_table: bool
    ends_with_note: bool
    piece: int | None = None
    most_width: float = 0  # of a drawing; a chart is not blown up to fill a hole
    rows: int = 0  # if they do not depend on its width, as they do where it holds a chart
    axis: Axis | None = None
    children: tuple[Shape, ...] = ()
    gaps: tuple[int, ...] = ()  # the blank rows under each child of a stack
    shares_a_size: bool = False  # it is a shelf of charts


def _gap(upper: Shape, lower: Shape) -> int:
    if upper.ends_with_note:
        return _ROWS_UNDER_A_NOTE
    return ROWS_BETWEEN_TABLES if upper.ends_with_table and lower.starts_with_cells else 1


def _on_one_grid(rows: tuple[Shape, ...]) -> tuple[Shape, ...]:
    """Gives the first place of each shelf as many columns as any of them needs, and so on for the next."""
    shelves = [row for row in rows if row.axis is Axis.X and not row.floats]
    if len(shelves) < 2:
        return rows
    places = zip_longest(
        *([child.columns for child in shelf.children[:-1]] for shelf in shelves), fillvalue=0
    )
    columns = [max(place) for place in places]
    return tuple(_with_columns(row, columns) if row in shelves else row for row in rows)


def _with_columns(shelf: Shape, columns: list[int]) -> Shape:
    *leading, last = shelf.children
    children = [*(replace(child, columns=n) for child, n in zip(leading, columns, strict=False)), last]
    return replace(shelf, children=tuple(children), columns=sum(child.columns + 1 for child in children) - 1)


class Shapes:
    """Remembers each node's shape, since the trees of one search have most of their nodes in common."""

    def __init__(self, scene: Scene, is_grid: bool = False) -> None:
        self._scene, self._is_grid = scene, is_grid
        self.of = cache(self._shape)

    def _shape(self, node: Node) -> Shape:
        if not isinstance(node, Group):
            return self._leaf(node)
        return self._stack(node) if node.axis is Axis.Y else self._shelf(node)

    def _leaf(self, number: int) -> Shape:
        piece = self._scene.pieces[number]
        rows = self._scene.rows_of(piece)
        return Shape(
            columns=len(piece.widths) or 1,
            width=piece.width,
            floats=piece.floats,
            starts_with_cells=not piece.floats,
            ends_with_table=piece.is_table,
            ends_with_note=number in self._scene.notes,
            piece=number,
            most_width=max(piece.chart.most.width if piece.chart else 0, piece.width),
            rows=0 if piece.chart else rows,
        )

    def _stack(self, node: Group) -> Shape:
        children = tuple(map(self.of, node.children))
        children = _on_one_grid(children) if self._is_grid else children
        gaps = [_gap(upper, lower) for upper, lower in pairwise(children)]
        rows = [child.rows for child in children]
        return Shape(
            columns=max(child.columns for child in children),
            width=max(child.width for child in children),
            floats=all(child.floats for child in children),
            starts_with_cells=children[0].starts_with_cells,
            ends_with_table=children[-1].ends_with_table,
            ends_with_note=children[-1].ends_with_note,
            rows=sum(rows) + sum(gaps) if all(rows) else 0,
            axis=Axis.Y,
            children=children,
            gaps=(*gaps, 0),
        )

    def _shelf(self, node: Group) -> Shape:
        children = list(map(self.of, node.children))
        # Drawings at the end of a shelf share what is left of it.
        keep = max((n + 1 for n, child in enumerate(children) if not child.floats), default=0)
        if 0 < keep < len(children) - 1:
            children[keep:] = [self.of(Group(Axis.X, node.children[keep:]))]
        shares_a_size = all(child.piece is not None and not child.rows for child in children)
        if shares_a_size:
            width = max(child.width for child in children)
            most = max(width, min(child.most_width for child in children))
            children = [replace(child, width=width, most_width=most) for child in children]
        rows = [child.rows for child in children]
        return Shape(
            columns=sum(child.columns + 1 for child in children) - 1 if keep else 1,
            width=sum(child.width + GUTTER for child in children) - GUTTER,
            floats=not keep,
            starts_with_cells=any(child.starts_with_cells for child in children),
            ends_with_table=any(child.ends_with_table for child in children),
            ends_with_note=any(child.ends_with_note for child in children),
            rows=max(rows) if all(rows) else 0,
            axis=Axis.X,
            children=tuple(children),
            shares_a_size=shares_a_size,
        )
