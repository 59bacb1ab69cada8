"""Charts, pictures and shapes: where they are anchored, and anchoring them elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from ...core.geometry import Box
from ..address import LAST_COLUMN, LAST_ROW, Area
from ..grid import Corner, Grid
from ..markup import Element, is_true, link_id, local_name
from ..package.archive import Package
from ..units import EMU_PER_PIXEL, to_emu

if TYPE_CHECKING:
    from .plot import Plot

DrawingKind = Literal["chart", "picture", "frame", "shape", "control"]  # frame: a slicer, SmartArt...

OPAQUE_KINDS = ("chart", "picture", "frame")
_ANCHORS = ("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
_CORNER_PARTS = ("row", "col", "colOff", "rowOff")


@dataclass(frozen=True)
class Drawing:
    kind: DrawingKind
    name: str
    text: str  # a chart's title or a shape's words
    start: Corner | None  # None: `extent` is measured from the sheet's corner
    end: Corner | None  # None: it has the size of `extent`
    extent: Box
    hidden: bool
    chart: str  # the chart's part
    part: str
    node: Element
    package: Package = field(repr=False, compare=False)

    @cached_property
    def plot(self) -> Plot | None:
        """Holds what a chart shows, with its stored values. `with_cells` takes them from the cells."""
        if not self.chart:
            return None
        from .chart_reader import read_plot  # Most workbooks have no chart.

        return read_plot(self.package, self.chart)

    @property
    def stretches(self) -> bool:
        """Says whether the spreadsheet moves and sizes it with the cells under it."""
        return self.node.get("editAs", "twoCell") == "twoCell"

    @property
    def is_placed_by_a_script(self) -> bool:
        """A script names a cell for the corner. A person drags freely, or snaps both corners to cells."""
        start, end = (each is not None and each.x == each.y == 0 for each in (self.start, self.end))
        return start and not end

    @property
    def prints(self) -> bool:
        settings = (node.get("fPrintsWithSheet", "1") for node in self.node.iter("{*}clientData"))
        return not self.hidden and all(map(is_true, settings))

    @property
    def turned(self) -> bool:
        """Says whether it is rotated, so that its anchors do not give its outline."""
        return any(frame.get("rot", "0") != "0" for frame in self.node.iterfind("*/*/{*}xfrm"))

    def box(self, grid: Grid, down: int = 0, across: int = 0) -> Box:
        """Returns the drawing's box in pixels, with its anchors shifted by that many rows and columns."""
        if self.start is None:
            return self.extent
        x, y = grid.point(self.start.shifted(down, across))
        if self.end is None:
            return self.extent.shifted(x, y)
        right, bottom = grid.point(self.end.shifted(down, across))
        return Box(x, y, max(x, right), max(y, bottom))


def drawings_on(package: Package, sheet_part: str) -> list[Drawing]:
    """A sheet's drawings, from the back to the front."""
    return [each for part in package.linked(sheet_part, "drawing") for each in _read_drawings(package, part)]


def _read_drawings(package: Package, part: str) -> Iterator[Drawing]:
    targets = {link.id: link.part for link in package.links(part)}
    for node in package.xml(part):
        if (anchor := next(node.iter(*_ANCHORS), None)) is None:
            continue
        chart = next((targets.get(link_id(each), "") for each in anchor.iter("{*}chart")), "")
        properties = next((dict(each.items()) for each in anchor.iter("{*}cNvPr")), {})
        words = anchor if not chart else package.xml(chart).find("{*}chart/{*}title")
        text = "" if words is None else "".join(each.text or "" for each in words.iter("{*}t", "{*}v"))
        x, y = _lengths(anchor.find("{*}pos"), "x", "y")
        extent = Box.sized(x, y, *_lengths(anchor.find("{*}ext"), "cx", "cy"))
        start, end = (read_corner(anchor.find("{*}" + name)) for name in ("from", "to"))
        name, hidden = properties.get("name", ""), is_true(properties.get("hidden"))
        yield Drawing(
            _kind(anchor, chart), name, text, start, end, extent, hidden, chart, part, node, package
        )


def _kind(anchor: Element, chart: str) -> DrawingKind:
    names = {local_name(node) for node in anchor.iter()}
    if "compatExt" in names or "cameraTool" in names:
        return "control"  # it has a twin in the VML, and the two move by whole cells
    if "graphicFrame" in names:
        return "chart" if chart and "grpSp" not in names else "frame"
    return "picture" if "pic" in names else "shape"


def _lengths(node: Element | None, *names: str) -> list[float]:
    return [0 if node is None else int(node.get(name, 0)) / EMU_PER_PIXEL for name in names]


def read_corner(node: Element | None) -> Corner | None:
    if node is None:
        return None
    row, column, x, y = (int(float(node.findtext("{*}" + name) or 0)) for name in _CORNER_PARTS)
    row, column = min(max(row + 1, 1), LAST_ROW), min(max(column + 1, 1), LAST_COLUMN)
    return Corner(row, column, x / EMU_PER_PIXEL, y / EMU_PER_PIXEL)


def write_corner(node: Element, corner: Corner) -> None:
    values = corner.row - 1, corner.column - 1, to_emu(corner.x), to_emu(corner.y)
    for name, value in zip(_CORNER_PARTS, values, strict=True):
        for each in node.iterfind("{*}" + name):
            each.text = str(value)


def shift_anchors(node: Element, down: int, across: int) -> None:
    for end in node.iter("{*}from", "{*}to"):
        if end.find("{*}row") is not None and (corner := read_corner(end)):
            write_corner(end, corner.shifted(down, across))


def offset_of(node: Element, offset: Callable[[Area], tuple[int, int]]) -> tuple[int, int]:
    """Returns how far the cell under a drawing's top-left corner moves, down and across."""
    corner = read_corner(next(node.iter("{*}from"), None))
    return offset(Area.cell(corner.row, corner.column)) if corner else (0, 0)


def place(drawing: Element, box: Box, start: Corner, end: Corner) -> None:
    """Anchors a drawing at a box, whose corners lie in the cells that `start` and `end` name."""
    for anchor in drawing.iter(*_ANCHORS):
        for name, corner in (("from", start), ("to", end)):
            for node in anchor.iterfind("{*}" + name):
                write_corner(node, corner)
        # A shape repeats its box in a transform, which some readers prefer. A turned one differs from it.
        frames = [*anchor.iterfind("*/{*}xfrm"), *anchor.iterfind("*/*/{*}xfrm")]
        stated = [frame for frame in frames if any(_lengths(frame.find("{*}ext"), "cx", "cy"))]
        for frame in [anchor, *(frame for frame in stated if frame.get("rot", "0") == "0")]:
            for node in frame.iterchildren("{*}pos", "{*}off"):
                node.attrib.update({"x": str(to_emu(box.left)), "y": str(to_emu(box.top))})
            for node in frame.iterfind("{*}ext"):
                node.attrib.update({"cx": str(to_emu(box.width)), "cy": str(to_emu(box.height))})


def keep_size(drawing: Element) -> None:
    """Sets what Excel calls "Move but don't size with cells"."""
    for anchor in drawing.iter("{*}twoCellAnchor"):
        if anchor.get("editAs", "twoCell") == "twoCell":
            anchor.set("editAs", "oneCell")
