"""The sizes that a chart may take, and whether anyone chose the size and place that it has."""

from __future__ import annotations

from ...core.geometry import Box
from ...xlsx.drawings.anchors import Drawing
from ...xlsx.drawings.plot import XY_KINDS
from ...xlsx.drawings.plot_cells import with_cells
from ...xlsx.drawings.plot_size import NeededSize, Size, needed_size
from ...xlsx.grid import Corner
from ...xlsx.workbook import Workbook

# These are the sizes of a new chart in Excel and XlsxWriter, in openpyxl, and in LibreOffice.
_DEFAULT_SIZES = Size(480, 288), Size(567, 283), Size(605, 340)
_DEFAULT_WITHIN = 0.03  # programs differ a little on the size of the cells under a chart
SNUG = 0.85  # of its wanted size, which a chart may come down to for the sake of a layout
_TO_END_FLUSH = Size(1.33, 1.15)  # times the most that a chart takes by itself
_PROFILE = 0.85  # widths to a height; no program makes a scatter chart this tall, but a depth profile is
_LEEWAY = 0.2  # by which a chart may shrink or grow when its data says nothing of its size


def chart_size(drawing: Drawing, box: Box, book: Workbook) -> NeededSize:
    """A chart stays near the size that it has if it cannot be read, or was laid out or shaped by hand."""
    if drawing.plot and drawing.plot.series and "layout" not in drawing.plot.chosen:
        is_a_profile = drawing.plot.kind in XY_KINDS and box.width < box.height * _PROFILE
        if not is_a_profile:
            return needed_size(with_cells(drawing.plot, book))
    width, height = max(box.width, 1), max(box.height, 1)
    least, best, most = (Size(width * scale, height * scale) for scale in (1 - _LEEWAY, 1, 1 + _LEEWAY))
    return NeededSize(least, best, most, (least.width / height, most.width / height))


def with_room_to_grow(size: NeededSize) -> NeededSize:
    """In a new layout a chart grows further than it would alone, to end flush with its neighbours."""
    return size._replace(
        most=Size(size.most.width * _TO_END_FLUSH.width, size.most.height * _TO_END_FLUSH.height)
    )


def has_default_size(box: Box) -> bool:
    return any(
        max(abs(box.width / width - 1), abs(box.height / height - 1)) <= _DEFAULT_WITHIN
        for width, height in _DEFAULT_SIZES
    )


def is_placed_by_a_script(drawing: Drawing) -> bool:
    """A script names a cell for the corner. A person drags a chart freely, or snaps both corners to cells."""
    return _is_on_the_grid(drawing.start) and not _is_on_the_grid(drawing.end)


def _is_on_the_grid(corner: Corner | None) -> bool:
    return corner is not None and corner.x == corner.y == 0
