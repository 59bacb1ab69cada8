"""What a sheet puts on paper: how far it reaches, and which rows and columns belong together or repeat."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.arrays import median
from ...xlsx.address import Area, bounding_range
from ...xlsx.page.setup import PageSetup
from ..measure.cells import LEFT, MeasuredCells
from ..measure.snapshot import SheetSnapshot
from ..model import Component
from .pagination import Block, Strip

_CAPTION_REACH = 2  # rows; a caption or a table this near above a drawing goes on the same page
_CHART_FONT = 12  # pixels; the size of the text on a sheet that has only drawings
_FONT_SAMPLE = 1000  # cells
_MOST_BLOCKS = 400  # A sheet with more is a canvas, and no break would spare them all.


@dataclass(frozen=True)
class Printout:
    rows: Strip
    columns: Strip
    tables: list[Component]  # those that print
    font_size: float  # that of most of its text, in pixels


def printout_of(after: SheetSnapshot, setup: PageSetup) -> Printout | None:
    """Returns None if nothing prints."""
    measured, grid = after.measured, after.measured.grid
    shown = zip(after.sheet.drawings, after.drawings, strict=True)
    drawings = [grid.area(box) for each, box in shown if each.prints and box.area]
    if not (inked := [*drawings, *_inked_cells(measured)]):
        return None
    # Each part of a print area starts a page of its own, so the widest sets the scale.
    printed = max(setup.printed_areas(bounding_range(inked)), key=lambda each: grid.box(each).width)
    blocks = [each for each in after.structure.blocks if each.area.meets(printed)]
    tables = [each for each in blocks if each.form == "table"]
    captions = [each.area for each in blocks if each.purpose in ("title", "caption")]
    whole = [(area, True) for area in drawings if area.meets(printed)]
    whole += [(each.area, False) for each in blocks if each.area.rows > 1]
    whole = whole[:_MOST_BLOCKS]
    down = [Block(_top_with_caption(area, captions), area.bottom, floats) for area, floats in whole]
    down = [_with_row_to_spare(each, down) if each.is_drawing else each for each in down]
    for area in (area for area, floats in whole if floats):
        above = (each.area for each in tables if each.area.meets(_just_above(area)))
        down += [
            Block(_top_with_caption(each, captions), area.bottom, False, is_section=True)
            for each in above
            if each.bottom < area.top
        ]
    across = [Block(area.left, area.right, floats) for area, floats in whole]
    sizes = measured.font_size[:: len(measured) // _FONT_SAMPLE + 1]
    return Printout(
        Strip(grid.rows, (printed.top, printed.bottom), down),
        Strip(grid.columns, (printed.left, printed.right), across),
        tables,
        max(median(sizes), 1) if len(sizes) else _CHART_FONT,
    )


def _just_above(area: Area) -> Area:
    return area._replace(top=area.top - _CAPTION_REACH, bottom=area.top - 1)


def _top_with_caption(area: Area, captions: list[Area]) -> int:
    return min([area.top, *(caption.top for caption in captions if caption.meets(_just_above(area)))])


def _with_row_to_spare(drawing: Block, blocks: list[Block]) -> Block:
    """A printer may leave a sliver of a drawing on the page before, if the page starts at its very edge."""
    row = drawing.first - 1
    is_taken = not row or any(each.first <= row <= each.last for each in blocks)
    return drawing if is_taken else drawing._replace(first=row)


def _inked_cells(measured: MeasuredCells) -> list[Area]:
    """Ranges that between them reach as far as the values, the fills and borders, and overflowing text."""
    cells, reached = measured.sheet.cells, []
    painted = np.array([style.visible for style in measured.styles])[cells.style]
    if painted.any():
        reached.append(Area.cell(int(cells.row[painted].max()), int(cells.column[painted].max())))
    if len(measured):
        reached.append(Area(1, 1, int(measured.bottom.max()), int(measured.right.max())))
        reached += _overflow(measured)
    return reached


def _overflow(measured: MeasuredCells) -> list[Area]:
    """The furthest cell that text runs on into. Only the last cell of a row can run past the others."""
    ends = np.flatnonzero(np.diff(measured.row, append=0))
    flows = measured.is_text[ends] & ~(measured.wrap[ends] | measured.merged[ends] | measured.adapts[ends])
    if not len(ends := ends[flows & (measured.side[ends] == LEFT)]):
        return []
    columns = measured.grid.columns
    furthest = float((columns.starts(measured.column[ends]) + measured.width[ends]).max())
    return [Area.cell(*measured.grid.corner(furthest, 0)[:2])]
