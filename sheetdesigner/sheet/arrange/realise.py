"""Puts a tree of stacks and shelves on the grid: columns first, then rows."""

from __future__ import annotations

from typing import NamedTuple

from ...core.geometry import Axis
from ...xlsx.address import Area
from ..constrain.room import ROWS_BETWEEN_TABLES
from ..measure.screen import GUTTER
from .scene import Scene
from .shapes import Shape, Shapes
from .tracks import Layout, Spot, size_rows, size_tracks
from .tree import Recipe

_MOST_STRETCH = 1.6  # of a table's width, to match the chart above or below it
_FLATTEST = 2.4  # a chart that is given more width gets more height too, up to its best


class _Span(NamedTuple):
    """Columns that should add up to a width. They must, where something stands to their right."""

    first: int
    last: int
    width: float
    is_binding: bool


def realise(scene: Scene, shapes: Shapes, recipe: Recipe) -> Layout:
    return _Realiser(scene).layout(recipe, None if recipe.tree is None else shapes.of(recipe.tree))


class _Realiser:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.pieces = scene, scene.pieces
        self.lefts = {n: self.pieces[n].unit.frame.left for n in scene.pinned}
        self.firsts: dict[Shape, int] = {}  # the first column of each
        self.gutters: list[int] = []
        self.spans: list[_Span] = []
        self.obstacles = _obstacles(scene)

    def layout(self, recipe: Recipe, shape: Shape | None) -> Layout:
        scene, first = self.scene, recipe.column + recipe.indent
        if shape:
            self._assign_columns(shape, first, first + shape.columns - 1, is_last=True)
        self._size_columns(recipe)
        self.spots = {n: self._on_columns(self.pieces[n].unit.frame) for n in scene.pinned}
        row = 1 if scene.title is None else self._place_cells(scene.title, 1, recipe.column) + 1
        if shape:
            left = self.columns.start(first)
            self._place(shape, row, 0, left, self._least_right(shape, left))
        if scene.title is not None and self.pieces[scene.title].elastic:
            self._widen_title(scene.title)
        return Layout(self.spots, self.columns, size_rows(scene, self.spots), recipe)

    def _assign_columns(self, shape: Shape, first: int, last: int, is_last: bool) -> None:
        """Gives each piece its first column. `is_last` says that nothing stands to the right of the shape."""
        self.firsts[shape] = first
        if shape.floats or shape.piece is not None:
            if shape.piece is not None and not shape.floats:
                self.lefts[shape.piece] = first
            if shape.floats or not is_last:
                self.spans.append(_Span(first, last, shape.width, not is_last))
        elif shape.axis is Axis.Y:
            for child in shape.children:
                self._assign_columns(child, first, last, is_last)
        else:
            *leading, final = shape.children
            for child in leading:
                self._assign_columns(child, first, first + child.columns - 1, is_last=False)
                self.gutters.append(first + child.columns)
                first += child.columns + 1
            if not final.floats:
                self._assign_columns(final, first, last, is_last)
            else:
                self.spans.append(_Span(first - 1, last, final.width + GUTTER, is_binding=not is_last))

    def _size_columns(self, recipe: Recipe) -> None:
        """Short spans are widened before long ones, which may then need nothing more."""
        title = self.scene.title
        own_title = {} if title is None or self.pieces[title].elastic else {title: recipe.column}
        gutters = self.gutters + [recipe.column] * recipe.indent
        self.columns = columns = size_tracks(self.scene, Axis.X, self.lefts | own_title, gutters)
        for first, last, width, is_binding in sorted(self.spans, key=lambda span: span.last - span.first):
            natural = sum(map(columns.size, range(first, last + 1)))
            if natural < width and (is_binding or width <= natural * _MOST_STRETCH):
                columns.widen(first, last, width)

    def _least_right(self, shape: Shape, left: float) -> float:
        if shape.floats:
            return left + shape.width
        if shape.piece is not None:
            start = self.columns.start
            return max(start(self.firsts[shape] + shape.columns), start(self.firsts[shape]) + shape.width)
        if shape.axis is Axis.Y:
            return max(self._least_right(child, left) for child in shape.children)
        return self._least_right(shape.children[-1], self._slots(shape, left, left)[-1][0])

    def _slots(self, shelf: Shape, left: float, right: float) -> list[tuple[float, float]]:
        """Returns the left and right edge of each child of a shelf."""
        slots = []
        if shelf.floats:
            spare = max(right - left - shelf.width, 0) / len(shelf.children)
            if shelf.shares_a_size:
                spare = min(spare, shelf.children[0].most_width - shelf.children[0].width)
            for child in shelf.children:
                slots.append((left, left + child.width + spare))
                left = slots[-1][1] + GUTTER
            return slots
        column = self.firsts[shelf]
        for child in shelf.children[:-1]:
            slots.append((self.columns.start(column), self.columns.start(column + child.columns)))
            column += child.columns + 1
        start = slots[-1][1] + GUTTER if shelf.children[-1].floats else self.columns.start(column)
        return [*slots, (start, right)]

    def _row_range(self, shape: Shape, left: float, right: float) -> tuple[int, int]:
        """Returns the rows that the shape needs between these edges, and the most that it could fill."""
        if shape.rows:
            return shape.rows, shape.rows
        if shape.piece is not None:
            return self._rows_of_chart(shape.piece, min(right - left, shape.most_width))
        if shape.axis is Axis.Y:
            ranges, gaps = [self._row_range(child, left, right) for child in shape.children], sum(shape.gaps)
            return sum(least for least, _ in ranges) + gaps, sum(most for _, most in ranges) + gaps
        slots = zip(shape.children, self._slots(shape, left, right), strict=True)
        ranges = [self._row_range(child, *slot) for child, slot in slots]
        least = max(least for least, _ in ranges)
        return least, max(least, min(most for _, most in ranges)) if shape.floats else least

    def _rows_of_chart(self, number: int, width: float) -> tuple[int, int]:
        """A chart keeps a shape that suits its data, so that a time series is never squeezed upright."""
        piece, rows_for = self.pieces[number], self.scene.rows_for
        size = piece.chart
        assert size
        least = rows_for(max(piece.height, width / size.aspect[1], min(width / _FLATTEST, size.best.height)))
        most = int(min(width / size.aspect[0], size.most.height) // self.scene.row_height)
        return least, max(least, most)

    def _place(self, shape: Shape, row: int, rows: int, left: float, right: float) -> int:
        """Puts the shape down from that row, filling `rows` if it can. Returns the first row after it."""
        if shape.piece is not None:
            if not shape.floats:
                return self._place_cells(shape.piece, row, self.firsts[shape])
            least, most = self._row_range(shape, left, right)
            return self._place_drawing(shape, row, min(max(rows, least), most), left, right)
        if shape.axis is Axis.Y:
            return self._place_stack(shape, row, rows, left, right)
        least, most = self._row_range(shape, left, right)
        slots, rows = zip(shape.children, self._slots(shape, left, right), strict=True), max(rows, least)
        if shape.shares_a_size:
            return max([self._place_drawing(child, row, min(rows, most), *slot) for child, slot in slots])
        return max([self._place(child, row, rows, *slot) for child, slot in slots])

    def _place_stack(self, stack: Shape, row: int, rows: int, left: float, right: float) -> int:
        """Spare rows are shared among the charts that can take them."""
        spare, ranges = 0, [(0, 0)] * len(stack.children)
        if rows and not stack.rows:
            ranges = [self._row_range(child, left, right) for child in stack.children]
            spare = max(rows - sum(least for least, _ in ranges) - sum(stack.gaps), 0)
        takers = sum(most > least for least, most in ranges)
        for child, (least, most), gap in zip(stack.children, ranges, stack.gaps, strict=True):
            extra = min(most - least, spare // takers) if most > least else 0
            spare, takers = spare - extra, takers - (most > least)
            row = self._place(child, row, least + extra, left, right) + gap
        return row

    def _place_cells(self, number: int, row: int, column: int) -> int:
        frame = self.pieces[number].unit.frame
        area = Area(row, column, row + frame.rows - 1, column + frame.columns - 1)
        return self._settle(number, self._on_columns(area))

    def _place_drawing(self, leaf: Shape, row: int, rows: int, left: float, right: float) -> int:
        assert leaf.piece is not None
        right = left + min(max(right - left, leaf.width), leaf.most_width)
        area = Area(row, self.columns.at(left + 0.5), row + rows - 1, self.columns.at(right - 1))
        return self._settle(leaf.piece, Spot(area, left, right))

    def _on_columns(self, area: Area) -> Spot:
        return Spot(area, self.columns.start(area.left), self.columns.start(area.right + 1))

    def _settle(self, number: int, spot: Spot) -> int:
        """Lets a piece go down past whatever is in its way. Returns the first row after it."""
        piece, area, obstacles = self.pieces[number], spot.area, self.obstacles
        if (too_high := piece.unit.frame.top + piece.unit.down[0] - area.top) > 0:
            area = area.shifted(too_high, 0)
        if piece.keeps_its_rows:
            placed = (_with_gutter(self.scene, n, each.area).whole_rows for n, each in self.spots.items())
            obstacles = sorted([*obstacles, *placed])
        for obstacle in obstacles:
            if obstacle.meets(area):
                area = area.shifted(obstacle.bottom + 1 - area.top, 0)
        if piece.keeps_its_rows:
            self.obstacles = sorted([*self.obstacles, _with_gutter(self.scene, number, area).whole_rows])
        self.spots[number] = spot if area is spot.area else Spot(area, spot.left, spot.right)
        return area.bottom + 1

    def _widen_title(self, number: int) -> None:
        """The title spans the layout, or only the part that prints if it prints itself."""
        title, (area, left, _) = self.pieces[number], self.spots[number]
        spanned = (n for n in self.scene.movable if self.pieces[n].unit.prints >= title.unit.prints)
        last = self.columns.end_at(max([left + title.width, *(self.spots[n].right for n in spanned)]))
        in_its_rows = (each for each in self.obstacles if each.meets(area.whole_rows))
        last = min([last, *(each.left - 1 for each in in_its_rows if each.left > area.right)])
        self.spots[number] = self._on_columns(area._replace(right=max(last, area.right)))


def _with_gutter(scene: Scene, number: int, area: Area) -> Area:
    below = ROWS_BETWEEN_TABLES if scene.pieces[number].is_table else 1
    return Area(area.top - ROWS_BETWEEN_TABLES, area.left - 1, area.bottom + below, area.right + 1)


def _obstacles(scene: Scene) -> list[Area]:
    """Lists, from the top down, the areas that stay put and that pieces must go past."""
    found = [*scene.limits.occupied, *scene.limits.closed]
    for number in scene.pinned:
        piece = scene.pieces[number]
        around = piece.unit.frame if piece.floats else _with_gutter(scene, number, piece.unit.frame)
        is_title = scene.structure.title in piece.unit.components and not piece.is_table
        found += [around.whole_rows if is_title or piece.keeps_its_rows else around, *piece.unit.claims]
    return sorted(found)
