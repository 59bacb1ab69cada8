"""The paper's SheetRanker: its seven criteria, and what a reader minds that they leave out.

Every layout is ranked by the same criteria. `Judge` measures those that need only boxes. Each cost is 0 at
best, and about 1 when bad.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import sqrt

from ...core.geometry import Axis, Box
from ...core.ranker import Criterion
from ..measure.score import geometric_criteria
from ..measure.screen import GUTTER, SCREEN
from .page import Boxes, Page

THRESHOLD = 0.5  # the paper's, below which a criterion earns its advice
PAPER_CRITERIA = (
    Criterion("fullness", 1.5, THRESHOLD),
    Criterion("compatibility", 1),
    Criterion("alignment", 1, THRESHOLD),
    Criterion("type_alignment", 1, THRESHOLD),
    Criterion("relation_alignment", 1, THRESHOLD),
    Criterion("balance", 1, THRESHOLD),
    Criterion("overlap", 0, 0),  # The collisions count instead, since a chart may be set among cells.
)
READER_CRITERIA = (
    Criterion("collisions", weight=30, threshold=0),
    Criterion("meaning", weight=3, threshold=0),  # One fault outweighs any gain in looks.
    Criterion("holes", weight=2.2, threshold=-0.15),
    Criterion("width", weight=1.3, threshold=-0.02),
    Criterion("obstruction", weight=1),
    Criterion("nearness", weight=1, threshold=-0.15),
    Criterion("sections", weight=0.4),
    Criterion("raggedness", weight=0.8),
    Criterion("depth", weight=0.25, threshold=-0.3),
    Criterion("sizes", weight=0.5),
    Criterion("sharing", weight=0.2, threshold=-0.15),
    Criterion("order", weight=0.2, threshold=-0.3),
    Criterion("moves", weight=1),
)
CRITERIA = PAPER_CRITERIA + READER_CRITERIA
_FAULTLESS = {each.name: 0.0 for each in CRITERIA}

# These lengths are pixels.
GLANCE = 400  # What starts lower is not seen whole on the first screen.
_FAR = 540  # Between things that belong together, this has the full cost.
_NEXT_TO = 100  # Within this, a chart or a summary is seen to belong to a table.
SEEN = 900  # The rest of a longer table is scrolled to, and says nothing of the layout.
_SAME = 3  # Edges and sizes that differ by less look the same.

_ACROSS = 0.6  # The eye follows a row more easily than a column, so a pixel across counts for less.
_CUT_OFF = 0.3  # What a chart costs as soon as it reaches past the screen.
_DEEPEST = 3  # screens; all that lies lower is equally lost
_WITH_ITS_TABLE = 0.8  # So much of a table's own depth is not held against its charts.
_HIDDEN, _BEYOND = 0.5, 0.6  # A chart costs these more when none of it shows, and for each screen further.
_PUSHED_OFF = 1.35  # It is this many times worse if the chart used to be in sight.
_NARROWEST_PAGE = 800  # pixels; beside a narrower layout, the screen is seen to be empty
_ASKEW = 0.12  # What it counts for, against being far off, not to be set against its table at all.
_STRAY, _LOST = 0.4, 0.6  # What the wrong table, or the foot of a long one, counts for against being far off.
_UNUSED_WIDTH = 1.6  # What an empty screen's width counts for, against a chart one screen down.
_SWAPPED = 4  # What two charts out of their order count for, against two tables that lay scattered.
_EDGES = 0.5  # What it counts for if no two boxes share an edge on one of the two axes.
_SHORT = 0.7  # What it counts for if every chart ends just short of the page's edge.
_SIBLINGS = 4  # The charts of its section, before it in their order, that a chart may be set against.


class Judge:
    def __init__(self, page: Page) -> None:
        self._page, structure = page, page.structure
        self._types, self._families = structure.type_groups(), structure.related_groups()
        self._tables = [n for n in page.cells if structure.components[n].type == "main-table"]
        self.glanced = [*page.charts, *_short_blocks(page)]
        were_seen = {n: page.clusters[n].cluster.box.centre(Axis.X) < SCREEN.width for n in page.charts}
        self._sightings = {n: _PUSHED_OFF if was_seen else 1 for n, was_seen in were_seen.items()}
        self._siblings: dict[int, list[int]] = {}
        earlier: dict[int | None, list[int]] = {}
        for number in page.exhibits:
            section = earlier.setdefault(page.owners.get(number), [])
            self._siblings[number] = section[-_SIBLINGS:]
            section.append(number)
        pairs = [(a, b) for b, before in self._siblings.items() for a in before]
        # Of two charts on a diagonal from the top right, either may be read first.
        self._in_turn = [(a, b) for a, b in pairs if page.boxes[a].left <= page.boxes[b].left + _NEXT_TO]

    def paper_scores(self, boxes: Boxes) -> dict[str, float]:
        """Returns those of the paper's criteria that need only boxes."""
        places = {number: place for place, number in enumerate(boxes)}
        types, families = (
            [found for group in groups if (found := [places[n] for n in group if n in places])]
            for groups in (self._types, self._families)
        )
        return geometric_criteria(list(boxes.values()), types, families)

    def costs(self, boxes: Boxes) -> dict[str, float]:
        """Measures a layout, from which some drawings may be missing. Other criteria are left at 0."""
        if not boxes:
            return dict(_FAULTLESS)
        # What the user pinned far out makes no hole of the way to it.
        spread = [box for n, box in boxes.items() if n not in self._page.pinned] or list(boxes.values())
        right = max([min(box[2], box[0] + SCREEN.width) for box in spread])
        whole = Box(
            0,
            0,
            max(right, _NARROWEST_PAGE * bool(self._page.charts)),
            max([min(box[3], box[1] + SEEN) for box in spread]),
        )
        charts, width = [boxes[n] for n in self._page.charts if n in boxes], self._page.width
        return _FAULTLESS | {
            "holes": -_holes(boxes.values(), whole),
            "width": -_overhang([boxes[n] for n in self._page.cells], width)
            - mean(
                _out_of_sight(boxes[n], width) * each for n, each in self._sightings.items() if n in boxes
            ),
            "nearness": -pooled([self._distance(n, boxes) for n in self._page.owners if n in boxes]),
            "raggedness": -_raggedness([self._as_aligned(n, boxes) for n in boxes])
            - _SHORT * mean(_ends_short(each, boxes.values(), right) for each in charts),
            "depth": -self._depth(boxes) - self._unused_width(whole),
            "sizes": -mean(_mismatch(a, b) for a, b in pairwise(charts)),
            "order": -_SWAPPED
            * sum(is_before(boxes[b], boxes[a]) for a, b in self._in_turn if a in boxes and b in boxes),
        }

    def _distance(self, number: int, boxes: Boxes) -> float:
        """A chart is at home against its table, or against an earlier chart of that table."""
        box, table = boxes[number], boxes[self._page.owners[number]]
        rows = table._replace(top=table.top + self._page.drops.get(number, 0))
        siblings = [boxes[n] for n in self._siblings.get(number, ()) if n in boxes]
        distance = min(apart(box, other) for other in (rows, *siblings))
        # One that stands at another table than its own is taken to be that table's.
        is_stray = box.gap(table) > _NEXT_TO and any(
            n != number and apart(box, boxes[n]) < min(distance + _SAME, _NEXT_TO) for n in self._tables
        )
        # It lies under a long list, though there is room beside that.
        is_lost = box.top >= table.bottom and table.height > SEEN and table.right < SCREEN.width - GLANCE
        # It starts well above its table, so it is met before the figures that it shows.
        is_early = box.top < table.top - _NEXT_TO and distance > _NEXT_TO
        return (
            _ASKEW * (distance > GUTTER)
            + min(distance / _FAR, 1 + distance / _FAR / 10)
            + _STRAY * (is_stray or is_early)
            + _LOST * is_lost
        )

    def _as_aligned(self, number: int, boxes: Boxes) -> Box:
        """A chart that starts just under a long table's header is in line with that table."""
        if drop := self._page.drops.get(number):
            table = boxes[self._page.owners[number]]
            return (
                boxes[number]._replace(top=table.top)
                if abs(boxes[number].top - drop - table.top) < 1
                else boxes[number]
            )
        return boxes[number]

    def _depth(self, boxes: Boxes) -> float:
        """What is read at a glance belongs on the first screen."""
        owners, drops = self._page.owners, self._page.drops
        starts = ((n, boxes[owners[n]].top * _WITH_ITS_TABLE if n in owners else 0) for n in self.glanced)
        tops = (boxes[n].top - drops.get(n, 0) - start for n, start in starts if n in boxes)
        return mean(sqrt(min(max(top - GLANCE, 0) / SCREEN.height, _DEEPEST)) for top in tops)

    def _unused_width(self, whole: Box) -> float:
        """A layout that runs off the bottom of the screen should first have used its width."""
        overrun = min(max(whole.bottom - SCREEN.height * 0.8, 0) / (SCREEN.height / 3), 1)
        return max(0.9 - whole.right / SCREEN.width, 0) * overrun * _UNUSED_WIDTH * bool(self.glanced)


def is_before(first: Box, second: Box) -> bool:
    """Of two that stand side by side the left one is read first, and otherwise the upper one."""
    is_abreast = first.top < second.bottom and second.top < first.bottom
    return first.left < second.left if is_abreast else first.top < second.top and first.left < second.right


def apart(a: Box, b: Box) -> float:
    """Says how far two boxes are from standing level side by side, or flush one under the other."""
    across, down = max(a.left - b.right, b.left - a.right), max(a.top - b.bottom, b.top - a.bottom)
    beside = abs(across - GUTTER) * _ACROSS + abs(a.top - b.top)
    return min(beside, abs(down - GUTTER) + abs(a.left - b.left) * _ACROSS)


def _short_blocks(page: Page) -> list[int]:
    """Lists summaries and inputs, and any short table on a sheet where another is longer than the screen."""
    longest = max((box.height for box in page.cells.values()), default=0)
    short = longest / 3 if longest > SCREEN.height else 0
    return [
        n
        for n, box in page.cells.items()
        if (block := page.structure.components[n]).purpose in ("inputs", "key figures")
        or block.type == "summary-data"
        or (block.type == "main-table" and box.height < short)
    ]


def _holes(boxes: Iterable[Box], whole: Box) -> float:
    """Returns the empty share of the page, from its corner on. A gutter is no hole."""
    return max(1 - whole.covered_by([box.grown(GUTTER / 2) for box in boxes]) / (whole.area or 1), 0)


def _overhang(blocks: list[Box], width: float) -> float:
    """Says how far blocks reach past the page's width, or past the widest of them."""
    limit = max([width, *(box.width + _NEXT_TO for box in blocks)])
    beyond = max((box.right for box in blocks), default=0) / limit - 1
    return _CUT_OFF / 2 + beyond if beyond > 0 else 0


def _out_of_sight(chart: Box, width: float) -> float:
    if (beyond := chart.right - width) < 0.5:
        return 0
    return _CUT_OFF + _HIDDEN * min(beyond / chart.width, 1) + _BEYOND * beyond / width


def _raggedness(boxes: list[Box]) -> float:
    """Counts the boxes that start in line with no other, and the edges that the eye has to follow."""
    corners = [(box[0] // _SAME, box[1] // _SAME) for box in boxes]
    lefts, tops = map(Counter, zip(*corners, strict=True))
    alone = sum([lefts[left] == tops[top] == 1 for left, top in corners])
    return (alone + _EDGES * (len(lefts) + len(tops))) / len(boxes)


def _ends_short(chart: Box, boxes: Iterable[Box], right: float) -> bool:
    """It is the last of its row, and only just misses the right edge of the page."""
    if not _SAME < right - chart.right < chart.width / 2:
        return False
    return not any(
        box.left > chart.right and box.top < chart.bottom and chart.top < box.bottom for box in boxes
    )


def _mismatch(a: Box, b: Box) -> float:
    return ((abs(a.width - b.width) > _SAME) + (abs(a.height - b.height) > _SAME)) / 2


def pooled(costs: list[float]) -> float:
    """Lies between the sum and the mean, so that one spoilt piece still counts among many good ones."""
    return sum(costs) / sqrt(len(costs)) if costs else 0.0


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0.0
