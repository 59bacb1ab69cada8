"""Lays charts out in rows, beside the tables that they read or under them, without moving any cell."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, inf
from typing import NamedTuple

from ...core.geometry import Axis, Box, bounds
from ...xlsx.drawings.plot_size import NeededSize
from ..measure.defects import GRAZE
from .chart_sizes import SNUG
from .scene import GUTTER, SCREEN
from .surroundings import Placing, Surroundings

# These lengths are pixels.
_NEXT_TO = 140, 65  # a chart is next to a table across two blank columns, or three blank rows
_OFF_THE_SHEET = 100_000  # a place this far away lies past the room that a list or a pivot table keeps
_SCROLLING_ACROSS = 3  # times as tiresome as scrolling down
_BEARABLE_SCROLLING = 60  # more, for charts that hide nothing to be lined up
_ASKEW = 4  # off its table's edge, from which a chart looks out of line
_AT_A_CORNER = 0.1  # of a chart's area; if more lies in an empty part of a table, it was set there
_MOST_IN_A_ROW = 3
_MOST_SPLITS = 8  # ways tried of dividing the charts between the side and the bottom


class Chart(NamedTuple):
    number: int  # its place among the sheet's drawings
    size: NeededSize
    chosen: Box | None  # its box, if someone chose its size
    table: Box | None  # what it should line up with
    figures: Box | None  # the cells of this sheet that it reads

    @property
    def wanted_width(self) -> float:
        return max(self.chosen.width, self.size.least.width) if self.chosen else self.size.best.width

    @property
    def least_width(self) -> float:
        return ceil(max(self.wanted_width * SNUG, self.size.least.width))

    @property
    def most_width(self) -> float:
        return max(self.wanted_width, self.size.most.width)

    @property
    def height(self) -> float:
        if self.chosen:
            return max(self.chosen.height, self.size.least.height)
        return self.size.best.height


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
    is_beside = abs(box.top - other.top) < _ASKEW and 0 <= box.left - other.right <= _NEXT_TO[0]
    return is_beside or (abs(box.left - other.left) < _ASKEW and 0 <= box.top - other.bottom <= _NEXT_TO[1])


def squared_up(around: Surroundings, chart: Chart) -> Placing:
    """Sets a chart against its table at its own size: under it if it stood there, or else beside it."""
    box, table = around.boxes[chart.number], chart.table
    if table is None or any(_is_set_against(box, other) for other in (table, *around.cells)):
        return {}
    if table.bottom <= box.top and box.left < table.right:
        place = Box.sized(table.left, table.bottom + GUTTER, box.width, box.height)
    else:
        place = Box.sized(table.right + GUTTER, table.top, box.width, box.height)
    if box.shared_area(table) > box.area * _AT_A_CORNER or place.right > max(
        box.right + GUTTER, SCREEN.width
    ):
        return {}
    # The chart passes over nothing, such as a note, and enters no room that it kept out of.
    way = bounds([box, place])
    obstacles = [*around.cells, *around.rooms]
    passed = (each for each in obstacles if not each.overlaps(box))
    is_clear = not any(way.overlaps(each, GRAZE) for each in passed) and not any(
        map(place.overlaps, around.cells)
    )
    return {chart.number: place} if is_clear and not around.printing_cost({chart.number: place}) else {}


def is_no_worse(charts: Sequence[Chart], new: Placing, old: Placing) -> bool:
    """The charts are as easily seen as they were, and as near to their figures."""

    def gap(placing: Placing) -> float:
        return min((placing[each.number].gap(each.figures) for each in charts if each.figures), default=0)

    is_as_near = gap(new) <= gap(old) + _NEXT_TO[0]
    return is_as_near and _scrolling(charts, new) <= _scrolling(charts, old) + _BEARABLE_SCROLLING


def gallery(around: Surroundings, charts: Sequence[Chart], drawings: Sequence[Box]) -> Placing | None:
    """Tries the first charts beside the tables and the rest under them. `drawings` are those that stay."""
    charts = sorted(charts, key=lambda chart: chart.table.top if chart.table else inf)
    barred = [page for chart in charts for page in around.barred_pages(chart.number)]
    obstacles = [*around.cells, *around.rooms, *drawings, *barred]
    with_tables = sum(chart.table is not None for chart in charts)
    placings = []
    for count in dict.fromkeys([with_tables, *range(min(with_tables, _MOST_SPLITS), -1, -1)]):
        beside = _beside(charts[:count], obstacles)
        # A gallery that is split and also runs off the screen would look like a staircase.
        if count == with_tables or all(box.right <= SCREEN[0] for box in beside.values()):
            above = bounds([*around.cells, *beside.values()] or [Box(GUTTER, 0, GUTTER, 0)])
            above = above._replace(left=above.left if around.left_edge is None else around.left_edge)
            placings.append(beside | _under(charts[count:], above, [*obstacles, *beside.values()]))
    costs = [_scrolling(charts, each) + around.printing_cost(each) for each in placings]
    return placings[costs.index(min(costs))] if min(costs) < _OFF_THE_SHEET else None


def _beside(charts: Sequence[Chart], obstacles: Sequence[Box]) -> dict[int, Box]:
    """The rows share a left edge, which is the first that is clear for all of them."""
    left = max((chart.table.right + GUTTER for chart in charts if chart.table), default=0)
    while True:
        placing = _rows_beside(charts, left)
        clear = max((_pushed(box, obstacles, Axis.X).left - box.left for box in placing.values()), default=0)
        if not clear:
            return placing
        left += clear


def _rows_beside(charts: Sequence[Chart], left: float) -> dict[int, Box]:
    """Each row starts level with its table, or else under the row before."""
    placing: dict[int, Box] = {}
    top, room, widest = 0.0, SCREEN[0] - left, max((chart.wanted_width for chart in charts), default=0)
    while charts:
        top = max(top, charts[0].table.top if charts[0].table else 0)
        row = _next_row([chart for chart in charts if chart.table and chart.table.top <= top], room)
        placing |= _row(row, min(widest, _share(room, len(row))), left, top)
        charts, top = charts[len(row) :], placing[row[0].number].bottom + GUTTER
    return placing


def _under(charts: Sequence[Chart], above: Box, obstacles: Sequence[Box]) -> dict[int, Box]:
    """The rows are as wide as what is above them, or wider if two charts then fit side by side."""
    placing: dict[int, Box] = {}
    top = max((chart.table.bottom for chart in charts if chart.table), default=above.bottom) + GUTTER
    pair = 2 * max((chart.wanted_width for chart in charts), default=0) + GUTTER
    room = min(max(above.width, pair), SCREEN[0] - above.left)
    width = max([above.width, *(chart.wanted_width for chart in charts[:1])])
    while charts:
        row = _next_row(charts, room)
        # A chart that is left alone in its row keeps the width of those before it.
        if len(row) > 1 or (len(charts) > 1 and not placing):
            width = _share(room, len(row))
        box = _pushed(bounds(_row(row, width, above.left, top).values()), obstacles, Axis.Y)
        placing |= _row(row, width, above.left, box.top)
        charts, top = charts[len(row) :], box.bottom + GUTTER
    return placing


def _share(room: float, count: int) -> float:
    return (room + GUTTER) // count - GUTTER


def _next_row(charts: Sequence[Chart], room: float) -> Sequence[Chart]:
    """Returns the first charts that fit in that width at one size, but at least one."""
    for count in range(min(len(charts), _MOST_IN_A_ROW), 1, -1):
        row = charts[:count]
        least = max(chart.least_width for chart in row)
        leaves_one_alone = count > 2 and len(charts) == count + 1
        if least <= min(_share(room, count), *(chart.most_width for chart in row)) and not leaves_one_alone:
            return row
    return charts[:1]


def _row(charts: Sequence[Chart], width: float, left: float, top: float) -> dict[int, Box]:
    """Gives the charts one size, as near to this width as suits them all."""
    width = max(min(width, *(each.most_width for each in charts)), *(each.least_width for each in charts))
    height = ceil(max(chart.height for chart in charts))
    return {
        c.number: Box.sized(left + n * (width + GUTTER), top, width, height) for n, c in enumerate(charts)
    }


def _pushed(box: Box, obstacles: Sequence[Box], axis: Axis) -> Box:
    """Moves the box to the right, or down, until it is clear of every obstacle."""
    for obstacle in sorted(obstacles, key=lambda each: each.start(axis)):
        if obstacle.overlaps(box.grown(GUTTER / 2)):
            step = obstacle.end(axis) + GUTTER - box.start(axis)
            box = box.shifted(step, 0) if axis is Axis.X else box.shifted(0, step)
    return box


def _scrolling(charts: Sequence[Chart], placing: Placing) -> float:
    """Returns the mean scrolling, in pixels, that it takes to see each chart from the top of its table."""
    total = 0.0
    for chart in charts:
        box, top = placing[chart.number], chart.table.top if chart.table else 0
        screen_top = 0 if top < SCREEN[1] / 2 else top
        across, down = box.right - SCREEN.width, box.bottom - screen_top - SCREEN.height
        total += max(across, 0) * _SCROLLING_ACROSS + max(down, 0)
    return total / len(charts)
