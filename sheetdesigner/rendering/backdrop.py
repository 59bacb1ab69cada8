"""What lies behind the cells' text: gridlines, fills, data bars and borders."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..core.geometry import Box
from ..xlsx.styles.model import WHITE, Edge, Pattern, shared_edge
from . import svg
from .cells import ShownCell, ShownCells
from .window import Window

GRIDLINE = "E1E1E1"
_DASHES = {"hair": "1 1", "dotted": "2 2", "dashed": "3 1", "mediumDashed": "9 3"}
_DASH_DOT = "9 3 3 3"
# A pattern's tile is four pixels square. Its name ends with the way that its lines run.
_HATCHES = {
    "Horizontal": "M0 2H4",
    "Vertical": "M2 0V4",
    "Down": "M-1 -1L5 5M3 -1L5 1M-1 3L1 5",
    "Up": "M-1 5L5 -1M-1 1L1 -1M3 5L5 3",
    "Grid": "M0 2H4M2 0V4",
    "Trellis": "M0 0L4 4M0 4L4 0",
}
_DOTS = {"gray0625": "M0 .5h1", "gray125": "M0 .5h1M2 2.5h1", "lightGray": "M0 .5h1M2 1.5h1M0 2.5h1M2 3.5h1"}


def gridlines(window: Window, colour: str) -> str:
    _, _, width, height = window.frame
    rights = (window.across(end, end)[0] - 0.5 for end in (0, *window.columns.ends))
    steps = [svg.line(x, 0, x, height) for x in rights]
    steps += [svg.line(0, y - 0.5, width, y - 0.5) for y in (0, *window.rows.ends)]
    return svg.element("path", d="".join(steps), stroke=colour)


def fills(cells: ShownCells, window: Window) -> Iterator[str]:
    """A fill covers the gridlines on all four sides of its cell. A merge covers those inside it."""
    patterns: dict[Pattern, str] = {}

    def paint(cell: ShownCell) -> tuple[float, str | None]:
        pattern = cell.style.pattern
        if pattern and (pattern.name in _DOTS or pattern.name.endswith(tuple(_HATCHES))):
            return cell.box.top, f"url(#{patterns.setdefault(pattern, '-'.join(pattern))})"
        return cell.box.top, cell.style.fill

    for (_, fill), alike in groupby(cells.values(), lambda cell: (0, None) if cell.merge else paint(cell)):
        if fill:
            boxes = [cell.box for cell in alike]
            left, right = min(box.left for box in boxes), max(box.right for box in boxes)
            yield svg.rectangle(Box(left - 1, boxes[0].top - 1, right, boxes[0].bottom), fill=fill)
    firsts = {cell.merge: cell for cell in reversed(cells.values()) if cell.merge}
    for area, cell in firsts.items():
        box, fill = window.box(area), paint(cell)[1]
        covered = box._replace(left=box.left - 1, top=box.top - 1)
        inside = box._replace(right=box.right - 1, bottom=box.bottom - 1)
        yield svg.rectangle(covered if fill else inside, fill=fill or WHITE)
    yield from (_pattern(pattern, name) for pattern, name in patterns.items())
    for cell in cells.values():
        if cell.bar:
            left, top, _, bottom = room = cell.box.grown(-2)
            ends = left + room.width * cell.bar.start, left + room.width * cell.bar.end
            yield svg.rectangle(Box(ends[0], top, ends[1], bottom), fill=cell.bar.colour, fill_opacity=0.6)


def _pattern(pattern: Pattern, name: str) -> str:
    steps = _DOTS.get(pattern.name) or next(v for way, v in _HATCHES.items() if pattern.name.endswith(way))
    width = 2 if pattern.name.startswith("dark") else 1
    tile = svg.rectangle(Box(0, 0, 4, 4), fill=pattern.ground)
    tile += svg.element("path", d=steps, stroke=pattern.colour, stroke_width=width)
    return svg.element("pattern", tile, id=name, width=4, height=4, patternUnits="userSpaceOnUse")


def borders(cells: ShownCells, window: Window, run_over: Sequence[Box]) -> Iterator[str]:
    """Draws each border that two cells share once, and none inside a merge or through text that runs on."""
    edges: dict[tuple[float, float, float, float], Edge | None] = {}
    for cell in cells.values():
        if not any(cell.style.borders):
            continue
        left, top, right, bottom = cell.box
        outer = window.box(cell.merge) if cell.merge else cell.box
        sides = [(left, top, left, bottom), (right, top, right, bottom)][:: -1 if window.mirrored else 1]
        sides += [(left, top, right, top), (left, bottom, right, bottom)]
        for side, edge in zip(sides, cell.style.borders, strict=True):
            is_upright = side[0] == side[2]
            if edge and (side[0] in outer[::2] if is_upright else side[1] in outer[1::2]):
                edges[side] = shared_edge(edges.get(side), edge)
    boundaries = sorted({x for x, *_ in edges})
    for box in run_over:
        for x in boundaries[bisect_right(boundaries, box.left) : bisect_left(boundaries, box.right)]:
            edges.pop((x, box.top, x, box.bottom), None)
    steps: dict[Edge, list[str]] = defaultdict(list)
    for (x, y, to_x, to_y), edge in edges.items():
        if edge:
            steps[edge] += _strokes(edge, x, y, to_x, to_y)
    for edge in sorted(steps, key=lambda edge: edge.pixels):
        dashes = _DASHES.get(edge.line, _DASH_DOT if "ashDot" in edge.line else None)
        width = 1 if edge.line == "double" else edge.pixels
        yield svg.element(
            "path", d="".join(steps[edge]), stroke=edge.colour, stroke_width=width, stroke_dasharray=dashes
        )


def _strokes(edge: Edge, x: float, y: float, to_x: float, to_y: float) -> list[str]:
    """A thin line lies on the last pixel before the boundary, where the gridline is."""
    offsets = (-1.5, 0.5) if edge.line == "double" else (-1,) if edge.pixels == 2 else (-0.5,)
    if x == to_x:
        return [svg.line(x + offset, y - 1, x + offset, to_y) for offset in offsets]
    return [svg.line(x - 1, y + offset, to_x, y + offset) for offset in offsets]
