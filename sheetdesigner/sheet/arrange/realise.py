"""Puts a tree of stacks and shelves on the grid: columns first, then rows."""

from __future__ import annotations

from dataclasses import dataclass

from ...core.geometry import Axis
from ...xlsx.address import Area
from .scene import GUTTER, Scene
from .tracks import Columns, Layout, Rows, Spot
from .tree import Group, Node, Recipe

_MOST_STRETCH = 1.6  # of a table, to match the chart above or below it
_WIDEST_CHART, _TALLEST_CHART = 1400, 460


@dataclass(slots=True)
class _Shape:
    """A node with what it needs, worked out from the leaves up."""

    piece: int | None
    axis: Axis | None
    children: list[_Shape]
    columns: int
    floats: bool  # it holds only drawings, which need pixels and no columns
    width: float  # the least, if it floats
    first: int = 0  # its first column, once it has one


def realise(scene: Scene, recipe: Recipe) -> Layout:
    return _Realiser(scene, recipe).layout


class _Realiser:
    def __init__(self, scene: Scene, recipe: Recipe) -> None:
        self.scene, self.pieces = scene, scene.pieces
        pinned = {n: piece.unit.frame for n, piece in enumerate(scene.pieces) if piece.unit.pinned}
        self.lefts = {n: frame.left for n, frame in pinned.items()}
        self.gutters: list[int] = [recipe.column] * recipe.indent
        self.demands: list[tuple[int, int, float, bool]] = []
        first = recipe.column + recipe.indent
        shape = None if recipe.tree is None else self._shape(recipe.tree)
        if shape:
            self._assign(shape, first, first + shape.columns - 1, True)
        title = scene.title
        plain_title = {} if title is None or scene.pieces[title].elastic else {title: recipe.column}
        self.columns = columns = Columns(scene, self.lefts | plain_title, self.gutters)
        for start, end, width, binding in sorted(self.demands, key=lambda demand: demand[1] - demand[0]):
            natural = columns.start(end + 1) - columns.start(start)
            if binding or width <= natural * _MOST_STRETCH:
                columns.widen(start, end, width)
        self.spots = {n: self._on_columns(frame) for n, frame in pinned.items()}
        self.obstacles = [frame.grown(1, 1) for frame in pinned.values()]
        self.obstacles += [claim for n in pinned for claim in self.pieces[n].unit.claims]
        headings = (f for n, f in pinned.items() if self.pieces[n].unit.components == [scene.structure.title])
        self.obstacles += [frame.grown(1, 0).whole_rows for frame in headings]  # nothing goes beside a title
        self.obstacles = sorted([*self.obstacles, *scene.limits.occupied, *scene.limits.closed])
        left = columns.start(first)
        right = self._extent(shape, left) if shape else left
        row = 1 if title is None else self._place_title(title, recipe.column, right) + 1
        if shape:
            self._place(shape, row, 0, left, right)
        self.layout = Layout(self.spots, columns, Rows(scene, self.spots), recipe)

    def _shape(self, node: Node) -> _Shape:
        if not isinstance(node, Group):
            piece = self.pieces[node]
            return _Shape(node, None, [], len(piece.widths) or 1, piece.floats, piece.width)
        children = [self._shape(child) for child in node.children]
        floats = all(child.floats for child in children)
        if node.axis is Axis.Y:
            columns, width = max(child.columns for child in children), max(child.width for child in children)
        else:
            # Drawings at the end of a shelf share what is left of it.
            keep = max((n + 1 for n, child in enumerate(children) if not child.floats), default=0)
            if 0 < keep < len(children) - 1:
                children[keep:] = [self._shape(Group(Axis.X, node.children[keep:]))]
            columns = 1 if floats else sum(child.columns + 1 for child in children) - 1
            width = sum(child.width + GUTTER for child in children) - GUTTER
        return _Shape(None, node.axis, children, columns, floats, width)

    def _assign(self, shape: _Shape, first: int, last: int, open_ended: bool) -> None:
        """Give each piece its columns. Beside the last band there is room for anything."""
        shape.first = first
        if shape.floats or shape.piece is not None:
            if shape.piece is not None and not shape.floats:
                self.lefts[shape.piece] = first
            if shape.floats or not open_ended:
                self.demands.append((first, last, shape.width, not open_ended))
        elif shape.axis is Axis.Y:
            for child in shape.children:
                self._assign(child, first, last, open_ended)
        else:
            for child in shape.children[:-1]:
                self._assign(child, first, first + child.columns - 1, False)
                self.gutters.append(first + child.columns)
                first += child.columns + 1
            if not shape.children[-1].floats:
                self._assign(shape.children[-1], first, last, open_ended)
            elif not open_ended:
                self.demands.append((first - 1, last, shape.children[-1].width + GUTTER, True))

    def _extent(self, shape: _Shape, left: float) -> float:
        """The least x at which it can end."""
        if shape.floats:
            return left + shape.width
        if shape.piece is not None:
            first = self.lefts[shape.piece]
            return max(self.columns.start(first + shape.columns), self.columns.start(first) + shape.width)
        if shape.axis is Axis.Y:
            return max(self._extent(child, left) for child in shape.children)
        return self._extent(shape.children[-1], self._slots(shape, left, left)[-1][0])

    def _slots(self, shelf: _Shape, left: float, right: float) -> list[tuple[float, float]]:
        slots = []
        if shelf.floats:
            spare = max(right - left - shelf.width, 0) / len(shelf.children)
            for child in shelf.children:
                slots.append((left, left + child.width + spare))
                left = slots[-1][1] + GUTTER
            return slots
        column = shelf.first
        for child in shelf.children[:-1]:
            slots.append((self.columns.start(column), self.columns.start(column + child.columns)))
            column += child.columns + 1
        start = slots[-1][1] + GUTTER if shelf.children[-1].floats else self.columns.start(column)
        return [*slots, (start, right)]

    def _row_range(self, shape: _Shape, width: float, left: float) -> tuple[int, int]:
        """The rows that it needs at that width, and the most that it could fill."""
        rows_for = self.scene.rows_for
        if shape.piece is not None:
            piece = self.pieces[shape.piece]
            if not piece.elastic:
                return (rows_for(piece.height) if piece.floats else piece.unit.frame.rows,) * 2
            least = rows_for(max(piece.height, min(width * 0.42, 350)))
            return least, max(least, rows_for(min(width * 0.85, _TALLEST_CHART)))
        if shape.axis is Axis.Y:
            ranges = [self._row_range(child, width, left) for child in shape.children]
            return sum(least + 1 for least, _ in ranges) - 1, sum(most + 1 for _, most in ranges) - 1
        slots = self._slots(shape, left, left + width)
        ranges = [
            self._row_range(child, b - a, a) for child, (a, b) in zip(shape.children, slots, strict=True)
        ]
        least = max(least for least, _ in ranges)
        return least, min(most for _, most in ranges) if shape.floats else least

    def _place(self, shape: _Shape, row: int, rows: int, left: float, right: float) -> int:
        """Put it from that row on, filling `rows` if it can. Returns the first row after it."""
        if shape.piece is not None:
            if not shape.floats:
                frame, first = self.pieces[shape.piece].unit.frame, self.lefts[shape.piece]
                spot = self._on_columns(frame.shifted(row - frame.top, first - frame.left))
            else:
                piece = self.pieces[shape.piece]
                least, most = self._row_range(shape, right - left, left)
                right = left + (
                    min(max(right - left, piece.width), _WIDEST_CHART) if piece.elastic else piece.width
                )
                last = row + min(max(rows, least), most) - 1
                spot = Spot(
                    Area(row, self.columns.at(left + 0.5), last, self.columns.at(right - 1)), left, right
                )
            return self._settle(shape.piece, spot)
        if shape.axis is Axis.X:
            rows = max(rows, self._row_range(shape, right - left, left)[0])
            slots = zip(shape.children, self._slots(shape, left, right), strict=True)
            return max([self._place(child, row, rows, *slot) for child, slot in slots])
        ranges = [self._row_range(child, right - left, left) for child in shape.children] if rows else []
        spare = rows - sum(least + 1 for least, _ in ranges) + 1
        takers = sum(most > least for least, most in ranges)
        for number, child in enumerate(shape.children):
            least, most = ranges[number] if ranges else (0, 0)
            extra = min(most - least, max(spare, 0) // takers) if most > least else 0
            spare, takers = spare - extra, takers - (most > least)
            row = self._place(child, row, least + extra, left, right) + 1
        return row - 1

    def _on_columns(self, area: Area) -> Spot:
        return Spot(area, self.columns.start(area.left), self.columns.start(area.right + 1))

    def _settle(self, number: int, spot: Spot) -> int:
        """It goes down past whatever is in its way."""
        unit, area = self.pieces[number].unit, spot.area
        if area.top < unit.frame.top + unit.down[0]:
            area = area.shifted(unit.frame.top + unit.down[0] - area.top, 0)
        for obstacle in self.obstacles:
            if obstacle.meets(area):
                area = area.shifted(obstacle.bottom + 1 - area.top, 0)
        self.spots[number] = spot._replace(area=area)
        return area.bottom + 1

    def _place_title(self, number: int, column: int, right: float) -> int:
        piece = self.pieces[number]
        frame = piece.unit.frame
        after = self._settle(number, self._on_columns(frame.shifted(1 - frame.top, column - frame.left)))
        if piece.elastic:
            area = self.spots[number].area
            last = self.columns.end_at(max(right, self.columns.start(column) + piece.width))
            blocked = (o.left - 1 for o in self.obstacles if o.meets(area.whole_rows) and o.left > area.right)
            self.spots[number] = self._on_columns(area._replace(right=max(min([last, *blocked]), area.right)))
        return after
