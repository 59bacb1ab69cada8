"""Lays charts out in rows, beside the tables that they read or under them, without moving any cell."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, inf
from typing import NamedTuple

from ...core.geometry import Axis, Box, bounds
from ...xlsx.drawings.plot_size import NeededSize, Size
from .judge import SCREEN
from .scene import GUTTER
from .surroundings import Placing, Surroundings

# These lengths are pixels.
_LEAST_HEIGHT = 300  # a little over any program's default, so that a placed chart is known as such
_LIKE_WIDTHS = 1.3  # charts whose widths differ by less all get the same
_NEXT_TO = 140, 65  # a chart is next to a table across two blank columns, or three blank rows
_OFF_THE_SHEET = 100_000  # a place this far away lies past the room that a list or a pivot table keeps
_SCROLLING_ACROSS = 3  # times as tiresome as scrolling down
_MOST_SPLITS = 8  # ways tried of dividing the charts between the side and the bottom


class Chart(NamedTuple):
    number: int  # its place among the sheet's drawings
    size: NeededSize
    chosen: Box | None  # its box, if someone chose its size
    table: Box | None  # what it should line up with


def is_in_line(around: Surroundings, chart: Chart, drawings: Sequence[Box]) -> bool:
    """The chart is large enough, in sight with its table, and set against a block or an earlier drawing."""
    box = around.boxes[chart.number]
    if box.width < chart.size.least.width or box.height < chart.size.least.height:
        return False
    if chart.table is None:
        return True
    if box.top > chart.table.top + SCREEN[1] and not any(each.top < box.top for each in drawings):
        return False
    return any(_is_set_against(box, other) for other in (chart.table, *around.cells, *drawings))


def _is_set_against(box: Box, other: Box) -> bool:
    is_beside = abs(box.top - other.top) < 1 and 0 <= box.left - other.right <= _NEXT_TO[0]
    return is_beside or (abs(box.left - other.left) < 1 and 0 <= box.top - other.bottom <= _NEXT_TO[1])


def gallery(around: Surroundings, charts: Sequence[Chart], drawings: Sequence[Box]) -> Placing | None:
    """Tries the first charts beside the tables and the rest under them. `drawings` are those that stay."""
    charts = sorted(charts, key=lambda chart: chart.table.top if chart.table else inf)
    barred = [page for chart in charts for page in around.barred_pages(chart.number)]
    obstacles = [*around.cells, *around.rooms, *drawings, *barred]
    sizes, with_tables = _sizes(charts), sum(chart.table is not None for chart in charts)
    placings = []
    for count in dict.fromkeys([with_tables, *range(min(with_tables, _MOST_SPLITS), -1, -1)]):
        beside = _beside(charts[:count], sizes, obstacles)
        placings.append(
            beside | _under(around, charts[count:], sizes, [*obstacles, *beside.values()], beside)
        )
    costs = [_cost(charts, each) + around.printing_cost(each) for each in placings]
    return placings[costs.index(min(costs))] if min(costs) < _OFF_THE_SHEET else None


def _sizes(charts: Sequence[Chart]) -> dict[int, Size]:
    """A chart keeps a size that someone chose, if its data fits. Charts of about one width share a size."""
    sizes = {}
    for number, need, chosen, _ in charts:
        if chosen:
            sizes[number] = Size(max(chosen.width, need.least.width), max(chosen.height, need.least.height))
        else:
            sizes[number] = Size(need.best.width, max(need.best.height, _LEAST_HEIGHT))
    narrowest = min(size.width for size in sizes.values())
    alike = [n for n, size in sizes.items() if size.width <= narrowest * _LIKE_WIDTHS]
    return sizes | dict.fromkeys(alike, _largest([sizes[n] for n in alike]))


def _largest(sizes: Sequence[Size]) -> Size:
    return Size(ceil(max(size.width for size in sizes)), ceil(max(size.height for size in sizes)))


def _next_row(charts: Sequence[Chart], sizes: dict[int, Size], room: float) -> tuple[Sequence[Chart], Size]:
    """Returns the first charts that fit in that width at one size, but at least one, and that size."""
    for count in range(min(len(charts), _MOST_SPLITS), 0, -1):
        size = _largest([sizes[chart.number] for chart in charts[:count]])
        is_alike = all(size.width <= max(c.size.most.width, sizes[c.number].width) for c in charts[:count])
        if is_alike and count * (size.width + GUTTER) - GUTTER <= room:
            return charts[:count], size
    return charts[:1], sizes[charts[0].number]


def _row(charts: Sequence[Chart], size: Size, left: float, top: float) -> dict[int, Box]:
    return {c.number: Box.sized(left + n * (size.width + GUTTER), top, *size) for n, c in enumerate(charts)}


def _beside(charts: Sequence[Chart], sizes: dict[int, Size], obstacles: Sequence[Box]) -> dict[int, Box]:
    """Each row starts level with its table, or under the row before."""
    rows: list[dict[int, Box]] = []
    top = 0.0
    while charts:
        table = charts[0].table
        assert table
        top = max(top, table.top)
        left = _pushed(Box.sized(table.right + GUTTER, top, *sizes[charts[0].number]), obstacles, Axis.X).left
        level = [chart for chart in charts if chart.table and chart.table.top <= top]
        row, size = _next_row(level, sizes, SCREEN[0] - left)
        box = _pushed(bounds(_row(row, size, left, top).values()), obstacles, Axis.X)
        rows.append(_row(row, size, box.left, top))
        charts, top = charts[len(row) :], box.bottom + GUTTER
    return _flush(rows, obstacles)


def _flush(rows: Sequence[Placing], obstacles: Sequence[Box]) -> dict[int, Box]:
    """Gives the rows one left edge, where that takes none of them off the screen or onto something."""
    edge = max((bounds(row.values()).left for row in rows), default=0)
    placing: dict[int, Box] = {}
    for row in rows:
        box = bounds(row.values())
        flush = box.shifted(edge - box.left, 0)
        fits = flush.right <= max(SCREEN[0], box.right + _NEXT_TO[0]) and not any(
            map(flush.overlaps, obstacles)
        )
        placing |= {n: each.shifted(edge - box.left, 0) if fits else each for n, each in row.items()}
    return placing


def _under(
    around: Surroundings,
    charts: Sequence[Chart],
    sizes: dict[int, Size],
    obstacles: Sequence[Box],
    beside: Placing,
) -> dict[int, Box]:
    """Rows start at the left edge of the cells, and end where the things above do, if that is near."""
    above = bounds([*around.cells, *beside.values()] or [Box(GUTTER, 0, GUTTER, 0)])
    top = max((chart.table.bottom for chart in charts if chart.table), default=above.bottom) + GUTTER
    placing: dict[int, Box] = {}
    while charts:
        row, size = _next_row(charts, sizes, SCREEN[0] - above.left)
        share = (min(above.right, SCREEN[0]) - above.left + GUTTER) / len(row) - GUTTER
        if size.width < share <= min(chart.size.most.width for chart in row) and not placing:
            size = Size(share, size.height)
        elif (
            placing and size.width <= (last := [*placing.values()][-1]).width <= size.width * _LIKE_WIDTHS**2
        ):
            size = Size(last.width, size.height)
        box = _pushed(bounds(_row(row, size, above.left, top).values()), obstacles, Axis.Y)
        placing |= _row(row, size, above.left, box.top)
        charts, top = charts[len(row) :], box.bottom + GUTTER
    return placing


def _pushed(box: Box, obstacles: Sequence[Box], axis: Axis) -> Box:
    """Moves the box to the right, or down, until it is clear of every obstacle."""
    for obstacle in sorted(obstacles, key=lambda each: each.start(axis)):
        if obstacle.overlaps(box.grown(GUTTER / 2)):
            step = obstacle.end(axis) + GUTTER - box.start(axis)
            box = box.shifted(step, 0) if axis is Axis.X else box.shifted(0, step)
    return box


def _cost(charts: Sequence[Chart], placing: Placing) -> float:
    """Returns the mean scrolling, in pixels, that it takes to see each chart from the top of its table."""
    total = 0.0
    for chart in charts:
        box, top = placing[chart.number], chart.table.top if chart.table else 0
        screen_top = 0 if top < SCREEN[1] / 2 else top
        total += max(box.right - SCREEN[0], 0) * _SCROLLING_ACROSS + max(
            box.bottom - screen_top - SCREEN[1], 0
        )
    return total / len(charts)
