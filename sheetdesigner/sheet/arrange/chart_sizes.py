"""The sizes that a chart may take in a new layout, and among cells that stay."""

from __future__ import annotations

from ...core.geometry import Box, Size
from ...xlsx.drawings.anchors import Drawing
from ...xlsx.drawings.plot_cells import with_cells
from ...xlsx.drawings.plot_size import NeededSize, needed_size
from ...xlsx.workbook import Workbook
from ..constrain.drawings import has_default_size

_SMALLEST = Size(390, 240)  # No chart is made smaller, however little it shows.
_SNUG = 0.85  # of its best size, which a chart may come down to for the sake of a layout
_SHRUNK_MOST = 0.6  # of a size that someone chose
_TO_END_FLUSH = Size(1.33, 1.15)  # times the most that a chart takes by itself
_ODD_SHAPE = 0.85  # A chart this far beyond the shapes of its kind was shaped so, as a depth profile is.
_THUMBNAIL = 0.4  # of the least area that its labels need; a smaller chart is meant to be read without them
_LEEWAY = 0.2  # by which a chart may shrink or grow when its data says nothing of its size


def chart_size(drawing: Drawing, box: Box, book: Workbook) -> NeededSize:
    """A chart stays near the size that it has if it cannot be read, or was laid out or shaped by hand."""
    own = Size(max(box.width, 1), max(box.height, 1))
    if drawing.plot and drawing.plot.series and "layout" not in drawing.plot.chosen:
        least, best, most, aspect = needed_size(with_cells(drawing.plot, book))
        is_odd = not aspect[0] * _ODD_SHAPE <= own.width / own.height <= aspect[1] / _ODD_SHAPE
        if has_default_size(box) or not (is_odd or box.area < least.width * least.height * _THUMBNAIL):
            least = Size(*map(max, least, _SMALLEST, _scaled(best, _SNUG)))
            return NeededSize(
                least, best, Size(*(a * b for a, b in zip(most, _TO_END_FLUSH, strict=True))), aspect
            )
    return _near(own, _LEEWAY)


def sizes_in_place(chart: Drawing | None, was: Box, box: Box, book: Workbook) -> NeededSize:
    """A size that someone chose is the best one. It `was` so before its cells were fitted.

    Without a chart, the box keeps its size.
    """
    own = Size(box.width, box.height)
    if chart is None:
        return _near(own, 0)
    was_size = was.width, was.height
    least, _, most, aspect = size = chart_size(chart, was, book)
    if has_default_size(was):
        return size._replace(best=Size(*map(max, was_size, least)), most=Size(*map(max, own, most)))
    least = Size(*map(min, own, map(max, least, _scaled(own, _SHRUNK_MOST))))
    shape = own.width / max(own.height, 1)
    most = Size(*map(max, most, _scaled(own, 1 + _LEEWAY)))
    return NeededSize(least, own, most, (min(aspect[0], shape), max(aspect[1], shape)))


def _near(size: Size, leeway: float) -> NeededSize:
    least, most = _scaled(size, 1 - leeway), _scaled(size, 1 + leeway)
    shape = max(size.width, 1) / max(size.height, 1)
    return NeededSize(least, size, most, (shape * (1 - leeway), shape * (1 + leeway)))


def _scaled(size: Size, scale: float) -> Size:
    return Size(size.width * scale, size.height * scale)
