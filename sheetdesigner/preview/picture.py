"""The top-left part of a sheet as SVG, drawn from the same measures that fit it. Charts are placeholders."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from ..core.arrays import Ints
from ..core.geometry import Box, bounds
from ..core.templates import template
from ..sheet.measure.cells import CENTRE, INDENT, LEFT, LINE_SPACING, RIGHT, MeasuredCells
from ..sheet.measure.defects import TIGHTEST_LINES, too_narrow
from ..sheet.measure.snapshot import SheetSnapshot
from ..xlsx.address import Area
from ..xlsx.areas import as_list, meeting
from ..xlsx.cells.contents import Kind
from ..xlsx.styles.model import Style

_TEMPLATE = template(__package__, "picture.html")

LARGEST = 1600, 1100  # pixels shown
_MOST_CELLS = 4000
_LONGEST_TEXT = 1500
_SIDES = {"left": LEFT, "center": CENTRE, "right": RIGHT}
_CONTROL = re.compile("[\0-\x08\x0b-\x1f]")


class Text(NamedTuple):
    clip: Box
    x: float
    y: float  # the first baseline
    spacing: float
    side: int
    lines: list[str]
    style: Style


def shared_frame(surveys: Sequence[SheetSnapshot]) -> Box:
    """One scale for before and after."""
    content = bounds([Box(0, 0, 600, 240), *(box for survey in surveys for box in survey.boxes)])
    return Box(0, 0, min(content.right + 16, LARGEST[0]), min(content.bottom + 16, LARGEST[1]))


def sheet_picture(survey: SheetSnapshot, frame: Box) -> Markup:
    measured = survey.measured
    sheet, grid = measured.sheet, measured.grid
    seen = grid.area(frame)
    cells = sheet.cells.within(seen)[:_MOST_CELLS]
    merges = {area[:2]: area for area in as_list(sheet.merges[meeting(sheet.merges, seen)])}
    places = zip(
        *(column[cells].tolist() for column in (sheet.cells.row, sheet.cells.column, sheet.cells.style)),
        strict=True,
    )
    painted = [
        (grid.box(merges.get((row, column), Area.cell(row, column))), measured.styles[style])
        for row, column, style in places
        if measured.styles[style].visible
    ]
    lines = sheet.shows_gridlines
    components = zip(survey.structure.components, survey.boxes, strict=True)
    return Markup(
        _TEMPLATE.render(
            name=sheet.name,
            frame=frame,
            xs=sorted({grid.columns.start(n + 1) for n in range(1, seen.right * lines)}),
            ys=sorted(set(grid.rows.starts(np.arange(2, seen.bottom * lines + 1)).tolist())),
            merges=[grid.box(area) for area in merges.values()],
            painted=painted,
            texts=list(_texts(measured, np.flatnonzero(np.isin(measured.cell, cells)))),
            components=[(each, box) for each, box in components if box.overlaps(frame)],
        )
    )


def _texts(measured: MeasuredCells, places: Ints) -> Iterator[Text]:
    grid, cells = measured.grid, measured.sheet.cells
    hashed = too_narrow(measured, grid.columns, measured.width) & ~measured.is_text
    extents = zip(places.tolist(), *measured.open_columns(places), measured.full_widths(places), strict=True)
    for place, first, last, full_width in extents:
        if measured.guessed[place]:
            continue
        style = measured.styles[cells.style[measured.cell[place]]]
        area = Area(
            *map(
                int,
                (measured.row[place], measured.column[place], measured.bottom[place], measured.right[place]),
            )
        )
        box, size = grid.box(area), float(measured.font_size[place])
        by_kind = {Kind.NUMBER: RIGHT, Kind.CONSTANT: CENTRE}.get(cells.kind[measured.cell[place]], LEFT)
        side = _SIDES.get(style.horizontal, by_kind)
        text = _CONTROL.sub(" ", measured.displayed(place)[:_LONGEST_TEXT])
        if hashed[place]:
            text = "#" * max(int(box.width / size * 1.8), 1)
        elif not measured.is_text[place] and full_width > box.width - 3 and "." in text:
            text = text[: max(int(len(text) * (box.width - 4) / full_width), text.index("."))]
        lines = measured.lines(place, text) if measured.wrap[place] else [text.replace("\n", " ")]
        spacing = min(size * LINE_SPACING, max(box.height / len(lines), size * TIGHTEST_LINES))
        spare = box.height - spacing * len(lines)
        top = box.top + {"top": 0, "center": spare / 2}.get(style.vertical, spare)
        inset = 2 + style.indent * INDENT
        x = {LEFT: box.left + inset, CENTRE: (box.left + box.right) / 2, RIGHT: box.right - inset}[side]
        clip = box if measured.wrap[place] else grid.box(area._replace(left=int(first), right=int(last)))
        clip = clip._replace(right=min(clip.right, LARGEST[0]))
        yield Text(clip, x, top + spacing * 0.76, spacing, side, lines, style)
