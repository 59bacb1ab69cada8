"""The look of a table's header."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....core.arrays import Ints
from ....core.colours import is_grey, mix, share_a_hue
from ....xlsx.address import Area
from ....xlsx.styles.model import Edge, Look
from ...model import Component
from ...roles import house_look, is_exported
from .alignment import Side
from .brush import BORDERS, DECORATION, UNRULED, Brush
from .canvas import Wish
from .precedence import has_plain_text

CLEAR_OF_A_BUTTON = 2  # steps of indent: a filter's button lies over the right end of its cell
_LONGEST_STACKED = 12  # characters; a shorter text may be the upper line of one column's heading
_GROUP_RULE = 0.4  # of the way from the header's fill to its text colour


def style_header(brush: Brush, block: Component, header: Area, sides: Sequence[Side]) -> None:
    """`header` is the block's own, or a row that repeats it."""
    assert block.table
    header = _from_its_first_heading(brush, header)
    marks, style = block.table.marks, brush.style
    band = _without_highlight(brush, _in_the_band(brush, block, header, brush.canvas.cells.within(header)))
    brush.paint(header, Look(bold=True))
    align_header(brush, block, header, sides)
    if marks.header_fill and not brush.restyle:
        brush.dress(band, "header", Look(bold=True))
        if marks.finished:
            brush.paint(brush.newcomers(band), Look(fill=marks.header_fill, colour=marks.header_text))
        return
    # The colours are quiet ones if a heading could not be read on a dark fill, or would outweigh the body.
    is_even = _take_any_colours(brush, band)
    is_strong = is_even and header.rows <= max(block.body.rows, 1) and not _has_drawn_headings(brush, header)
    fill, text = (style.header_fill, style.header_text) if is_strong else (style.tint, style.accent)
    underline = None if fill == style.accent else Edge(style.accent)
    # Beside headings that keep a colour of their own, the others would look uneven in ours.
    look = Look(bold=True, fill=fill, colour=text if is_even else None)
    brush.paint(band, UNRULED if brush.restyle else Look(), BORDERS)
    brush.dress(band, "header", replace(look, bottom=underline) if header.rows == 1 else look, DECORATION)
    brush.paint(band[brush.canvas.cells.row[band] == header.bottom], Look(bottom=underline))
    rule = Edge(mix(fill, text, _GROUP_RULE))
    for group in brush.content.merges(header):
        if group.columns > 1 and group.bottom < header.bottom:
            brush.paint(group, Look(bottom=rule, left=rule, right=rule))
    for group in _repeating_groups(brush, header):
        brush.paint(group, Look(bottom=rule))
        brush.paint(group._replace(right=group.left), Look(left=rule))
        brush.paint(group._replace(left=group.right), Look(right=rule))


def _has_drawn_headings(brush: Brush, header: Area) -> bool:
    """An equation or a text box that lies in the header keeps its own ink, which is mostly black."""
    sheet = brush.content.sheet
    band = sheet.grid.box(header)
    boxes = (each.box(sheet.grid) for each in sheet.drawings if each.kind in ("shape", "picture"))
    return any(box.shared_area(band) * 2 > box.area > 0 for box in boxes)


def _from_its_first_heading(brush: Brush, header: Area) -> Area:
    """Rows above the headings that show nothing, such as formulas with an empty result, stay unpainted."""
    shown = (row.number for row in brush.content.head(header) if row.words or row.figures)
    top = next(shown, header.top)
    parts_a_merge = any(merge.top < top <= merge.bottom for merge in brush.content.merges(header))
    return header if parts_a_merge else header._replace(top=top)


def align_header(brush: Brush, block: Component, header: Area, sides: Sequence[Side]) -> None:
    """Each heading lines up with its column. Those that the author centred in a grid of boxes stay so."""
    assert block.table
    has_grid = block.table.marks.has_upright_lines or block.body.rows < 2
    styles = [value.style for value in brush.values(header) if not is_exported(value.style)]
    in_boxes = sum(style.horizontal == "center" and any(style.borders[:2]) for style in styles)
    stay_centred = has_grid and in_boxes * 2 > len(styles) and not brush.restyle
    looks = [
        Look(horizontal="center" if stay_centred else side.wanted, vertical="center", indent=side.indent)
        for side in sides
    ]
    brush.canvas.paint_columns(header, [Wish(look, frozenset({"horizontal", "vertical"})) for look in looks])
    below = brush.content.merges(header.shifted(header.rows, 0))
    for group in (merge for merge in brush.content.merges(header) if merge.columns > 1):
        # Over cells that are merged as it is, a heading has one column, and lines up with that.
        if not any((merge.left, merge.right) == (group.left, group.right) for merge in below):
            brush.paint(group, Look(horizontal="center"))
    for cell in _over_unmerged_groups(brush, header):
        brush.paint(cell, Look(horizontal="left"))
    for group in _repeating_groups(brush, header):
        brush.overrule(group, Look(horizontal="centerContinuous", indent=0))
    for column, side in enumerate(sides, header.left):
        cell = Area.cell(header.bottom, column)
        if side.wanted == "right" and cell in brush.buttoned:
            brush.paint(cell, Look(indent=CLEAR_OF_A_BUTTON))


def _over_unmerged_groups(brush: Brush, header: Area) -> Iterator[Area]:
    """Yields the long headings of upper levels that run on over the empty cells of their group."""
    merged = {merge[:2] for merge in brush.content.merges(header)}
    for row in brush.content.head(header)[:-1]:
        for value in row.words:
            runs_on = value.column < header.right and value.column + 1 not in row.columns
            if runs_on and len(value.text) > _LONGEST_STACKED and (row.number, value.column) not in merged:
                yield Area.cell(row.number, value.column)


def _repeating_groups(brush: Brush, header: Area) -> Iterator[Area]:
    """Yields the unmerged groups of the level over the lowest, where each heads the same run of headings."""
    rows = brush.content.head(header)
    if len(rows) < 2 or brush.content.merges(header):
        return
    lowest, starts = {each.column: each.text for each in rows[-1].values}, sorted(rows[-2].columns)
    runs = {
        start: [lowest.get(start + step) for step in range(end - start)]
        for start, end in pairwise(starts)
        if end - start > 1
    }
    for start, run in runs.items():
        after = start + len(run)
        repeats = run == [lowest.get(after + step) for step in range(len(run))]
        if repeats and run[0] and not any(after < each < after + len(run) for each in starts):
            width = len(run) - (run[-1] is None)  # A spacer column is no part of the group.
            for left in (start, after) if width > 1 else ():
                yield Area(rows[-2].number, left, rows[-2].number, min(left + width - 1, header.right))


def _take_any_colours(brush: Brush, which: Ints) -> bool:
    """No rule may recolour these cells, and their text has no colour that must stay."""
    if brush.conditions[which].any():
        return False
    if not brush.restyle:
        return bool(brush.cells_that(lambda style: has_plain_text(style, brush.normal), which).all())
    # A colour that most headings have is decoration. One that a few have picks them out.
    styles = [
        brush.content.styles[n] for n in brush.canvas.cells.style[which[brush.canvas.cells.filled[which]]]
    ]
    colours = Counter(each.font.colour for each in styles)
    return all(is_grey(colour) or count * 2 > len(styles) for colour, count in colours.items())


def _in_the_band(brush: Brush, block: Component, header: Area, which: Ints) -> Ints:
    """The band skips a label that is merged down over the records, and a gap in the author's grid."""
    assert block.table
    skipped = [
        column
        for merge in brush.content.merges(header)
        if merge.bottom > header.bottom + 1
        for column in range(merge.left, merge.right + 1)
    ]
    if block.table.marks.ruled and not brush.restyle:
        columns = enumerate(block.table.columns, header.left)
        first_row = brush.canvas.cells.within(header.shifted(header.rows, 0))
        ruled = brush.canvas.cells.column[
            first_row[brush.cells_that(lambda style: style.borders[3], first_row)]
        ]
        skipped += [
            n for n, each in columns if each.meaning == "empty" and not each.heading and n not in ruled
        ]
    return which[~np.isin(brush.canvas.cells.column[which], skipped)]


def _without_highlight(brush: Brush, which: Ints) -> Ints:
    """A few headings in a fill of their own were picked out, and those in several hues are a key."""
    fills = Counter(brush.content.styles[number].fill for number in brush.canvas.cells.style[which].tolist())
    hues = [fill for fill in fills if fill and not is_grey(fill)]
    if any(not share_a_hue(fill, hues[0]) for fill in hues):
        kept = {fill for fill in hues if fills[fill] * 2 <= len(which)}
    else:
        kept = {fill for fill, count in fills.items() if fill and len(fills) == 2 and count * 3 <= len(which)}
    return which[
        ~brush.cells_that(
            lambda style: style.is_coloured and style.fill in kept and not house_look(style).fill, which
        )
    ]
