"""The layouts from which the search sets out: the author's own closed up, and pages of sections."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from ...core.geometry import Axis, Box, bounds
from ..measure.screen import GUTTER
from .page import Boxes
from .scene import Scene
from .tree import Group, Node, group, shelf, stack

_Section = Sequence[int]  # a table and then the pieces that belong to it, or a piece that stands alone
_Form = Callable[[Scene, _Section, float], "Node | None"]  # lays a section out within a width

_SHRINKING = 0.15  # Boxes that overlap lose this share of each side, until a straight cut parts them.


def starts(scene: Scene) -> Iterator[Node | None]:
    """What prints is arranged by itself, with the rest beside it or under it."""
    boxes = {n: scene.box_as_found(n) for n in scene.movable}
    yield from (cut(boxes, axis) for axis in (Axis.Y, Axis.X))
    printed = [n for n in scene.movable if scene.pieces[n].unit.prints]
    rest = [n for n in scene.movable if n not in printed]
    if not (printed and rest):
        yield from _pages(scene, scene.movable)
        return
    for page, aside in zip(_pages(scene, printed), _pages(scene, rest), strict=False):
        yield from (shelf(page, aside), stack(page, aside))


def cut(boxes: Boxes, axis: Axis) -> Node | None:
    """Reads a layout as stacks and shelves, by cutting it wherever a straight line meets no box."""
    if len(boxes) < 2:
        return next(iter(boxes), None)
    for along in (axis, axis.other):
        runs: list[dict[int, Box]] = []
        for number in sorted(boxes, key=lambda n: boxes[n].start(along)):
            if not runs or boxes[number].start(along) >= bounds(runs[-1].values()).end(along) - 1:
                runs.append({})
            runs[-1][number] = boxes[number]
        if len(runs) > 1:
            return group(along, [cut(run, along.other) for run in runs])
    scale = 1 - _SHRINKING
    return cut(
        {n: Box.sized(b.left, b.top, b.width * scale, b.height * scale) for n, b in boxes.items()}, axis
    )


def _pages(scene: Scene, numbers: Sequence[int]) -> Iterator[Node | None]:
    """Inputs and key figures come first, then the sections, and loose notes in rows of their own."""
    notes = [n for n in numbers if n in scene.notes]
    sections = [
        kept for each in scene.sections if (kept := [n for n in each if n in numbers and n not in notes])
    ]
    if sections and sections[0][0] == scene.anchor and scene.pieces[scene.anchor].rooms_below:
        (table, *own), *sections = sections
        others, charts = _cells_and_drawings(scene, own)
        for under, beside in (([], own), (charts, others)):
            left = stack(table, *under)
            width = scene.page.width - max(scene.pieces[n].width for n in (table, *under)) - GUTTER
            rest = [beside, *sections] if beside else sections
            yield from (shelf(left, stack(page, *notes)) for page in _flows(scene, rest, width))
        return
    yield from (stack(page, *notes) for page in _flows(scene, sections, scene.page.width))
    if leaders := [
        n for each in sections for n in each if n in scene.leaders or scene.purposes_in(n) == {"facts"}
    ]:
        sections = [kept for each in sections if (kept := [n for n in each if n not in leaders])]
        cards = _shelves(scene, leaders, scene.page.width)
        yield from (stack(cards, page, *notes) for page in _flows(scene, sections, scene.page.width))


def _flows(scene: Scene, sections: Sequence[_Section], width: float) -> Iterator[Node | None]:
    """Sections run down the page, along rows, or down two or three columns, all in one form."""
    forms: list[_Form] = [_charts_beside, _charts_under, _charts_above]
    for form in forms:
        nodes = [form(scene, each, width) for each in sections]
        yield from (stack(*nodes), _shelves(scene, nodes, width))
    for count in (2, 3):
        for form in forms[1:]:
            nodes = [form(scene, each, width / count) for each in sections]
            yield _shelves(scene, nodes, width)
            yield shelf(*(stack(*(nodes[n] for n in column)) for column in _columns(scene, sections, count)))
    cells, drawings = _cells_and_drawings(scene, [n for each in sections for n in each])
    room = width - max((scene.pieces[n].width for n in cells), default=0) - GUTTER
    yield shelf(stack(*cells), _shelves(scene, drawings, room))
    yield shelf(stack(*cells), stack(*drawings))
    yield stack(_shelves(scene, cells, width), _shelves(scene, drawings, width))
    yield stack(_shelves(scene, drawings, width), _shelves(scene, cells, width))


def _charts_beside(scene: Scene, section: _Section, width: float) -> Node | None:
    """What belongs to a table goes down its side as far as its foot, and the rest on shelves under it."""
    table, *others = section
    room, rows = width - scene.pieces[table].width - GUTTER, scene.rows_of(scene.pieces[table])
    beside: list[int] = []
    under: list[int] = []
    for number in others:
        fits = scene.pieces[number].width <= room and rows > 0
        (beside if fits or number in scene.leaders else under).append(number)
        rows -= scene.rows_of(scene.pieces[number]) // max(int(room // scene.pieces[number].width), 1) * fits
    side = stack(*(_shelves(scene, each, room) for each in _cells_and_drawings(scene, beside)))
    return stack(shelf(table, side), _shelves(scene, under, width))


def _charts_under(scene: Scene, section: _Section, width: float) -> Node | None:
    cells, drawings = _cells_and_drawings(scene, section)
    leaders = [n for n in cells if n in scene.leaders]
    rest = (n for n in cells if n not in leaders)
    return stack(_shelves(scene, leaders, width), *rest, _shelves(scene, drawings, width))


def _charts_above(scene: Scene, section: _Section, width: float) -> Node | None:
    """A summary and its charts are not lost under a long list."""
    first = [n for n in section if n in scene.leaders or scene.pieces[n].floats]
    return stack(_shelves(scene, first, width), *(n for n in section if n not in first))


def _cells_and_drawings(scene: Scene, numbers: Sequence[int]) -> tuple[list[int], list[int]]:
    return [n for n in numbers if not scene.pieces[n].floats], [n for n in numbers if scene.pieces[n].floats]


def _shelves(scene: Scene, nodes: Sequence[Node | None], width: float) -> Node | None:
    """Fills shelves as words fill lines."""
    shelves: list[list[Node]] = []
    room = 0.0
    for node in (node for node in nodes if node is not None):
        if not shelves or _width(scene, node) > room:
            shelves.append([])
            room = width
        shelves[-1].append(node)
        room -= _width(scene, node) + GUTTER
    return stack(*(shelf(*each) for each in shelves))


def _width(scene: Scene, node: Node) -> float:
    if not isinstance(node, Group):
        return scene.pieces[node].width
    widths = [_width(scene, child) + GUTTER for child in node.children]
    return (sum(widths) if node.axis is Axis.X else max(widths)) - GUTTER


def _columns(scene: Scene, sections: Sequence[_Section], count: int) -> list[list[int]]:
    """Deals the sections out to columns of about equal height, as text fills a newspaper's."""
    columns: list[list[int]] = [[] for _ in range(count)]
    heights = [sum(scene.rows_of(scene.pieces[n]) + 1 for n in section) for section in sections]
    for number, (height, end) in enumerate(zip(heights, accumulate(heights), strict=True)):
        columns[int((end - height / 2) / sum(heights) * count)].append(number)
    return columns
