"""Finds the components that line up on purpose, and so must move as one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, groups
from ...xlsx.address import Area, bounding_range
from ...xlsx.areas import Locator, as_array, listed_pairs, meeting
from ...xlsx.drawings.anchors import OPAQUE_KINDS
from ...xlsx.references.dependencies import Reads
from ...xlsx.sheet import Sheet
from ..content import Content
from ..model import Component, Link


class _Reason(NamedTuple):
    words: str
    confidence: float  # a judgement of how rarely such a placing is an accident


_FORMULAS = _Reason("its formulas read the columns or rows that it lines up with", 0.95)
_TOUCHING = _Reason("they touch", 0.9)
_HALVES = _Reason("they fill the same rows, like the halves of one table", 0.85)
_CAPTION = _Reason("one is the other's caption", 0.85)
_MARK = _Reason("a shape is drawn at these cells", 0.8)
_INSET = _Reason("a picture or chart is set among these cells", 0.8)
_NOTE = _Reason("one is a note on the other", 0.7)
_REMARK = _Reason("one remarks on the other's rows", 0.7)
_POINTER = _Reason("one points at the other's cells", 0.65)
_BORROWED_HEADINGS = _Reason("one has no headings, and stands in the other's columns", 0.7)
_BARE_FIGURES = _Reason("bare figures take their meaning from the table that they line up with", 0.6)
_NEXT_SECTION = _Reason("one carries on under the other", 0.6)

# These gaps count the blank rows or columns across which two blocks are still read together.
_CAPTION_GAP, _NOTE_GAP, _REMARK_GAP, _SECTION_GAP, _HEADINGS_GAP = 2, 1, 3, 2, 5
_SPACER = 2
_FEWEST_SHARED_ROWS = 4  # for equal rows to be no accident when more than a spacer parts two blocks
_FEWEST_SHARED_COLUMNS = 3
_THUMBNAIL_ROWS = 3
_TALLEST_STRIP = 3  # rows; a taller block above a table is not its totals or its dates

_HEADINGS = "title", "caption"  # One of these in lower case still heads what follows it.
_MOST_POINTER_CELLS = 60  # A larger block is more than remarks.

# A remark points along its row with an arrow, with words, or by going on in lower case like a last cell.
_ALONG_ROW = re.compile(r"[←→⇐⇒⟵⟶⬅➡➔◄►◀▶👈👉]|^\s*<|[-=>]>\s*$|(?i:\bthis (row|line|one|item|entry)\b)")
_GOES_ON = re.compile(r"[a-z]{2,}\b")
_ALONG_COLUMN = re.compile(r"[↑↓⇑⇓⬆⬇👆👇]|^\s*\^|(?i:\bthis column\b)")

_Found = Iterator[tuple[int, int, _Reason]]


def find_links(content: Content, components: Sequence[Component], reads: Reads) -> list[Link]:
    """Each pair is listed once, with its surest reason. The blocks come first among the components."""
    blocks = [each for each in components if each.drawing is None]
    if len(components) < 2 or not blocks:
        return []
    neighbours = list(_neighbours(blocks))
    found = [
        *neighbours,
        *_pointers(blocks, content.sheet),
        *_halves(blocks),
        *_formulas_in_line(blocks, reads),
        *_bare_figures(blocks),
        *_drawn_at_cells(components, content.sheet, {a for a, _, reason in neighbours if reason is _CAPTION}),
    ]
    found.sort(key=lambda link: link[2].confidence)
    surest = {(min(a, b), max(a, b)): reason for a, b, reason in found}
    return [Link(a, b, *reason) for (a, b), reason in sorted(surest.items())]


def _neighbours(blocks: Sequence[Component]) -> _Found:
    for a, b in listed_pairs(as_array(each.area for each in blocks), _HEADINGS_GAP + 1, _REMARK_GAP + 1):
        upper, lower = blocks[a], blocks[b]
        rows = lower.area.top - upper.area.bottom - 1
        columns = max(upper.area.left - lower.area.right, lower.area.left - upper.area.right) - 1
        if "title" in (upper.purpose, lower.purpose):
            reason = _why_under_the_title(upper, lower, rows) if columns < 0 else None
        elif columns < 0:
            reason = _why_stacked(upper, lower, rows)
        else:
            reason = _why_side_by_side(upper, lower, columns) if rows < 0 else None
        if reason:
            yield a, b, reason


def _why_under_the_title(upper: Component, lower: Component, gap: int) -> _Reason | None:
    """The title belongs to the whole sheet, unless it sits right on a block or has a subtitle."""
    if gap <= 0:
        return _TOUCHING
    is_subtitle = lower.purpose == "note" and upper.area.left == lower.area.left and gap <= _NOTE_GAP
    return _NOTE if is_subtitle else None


def _why_stacked(upper: Component, lower: Component, gap: int) -> _Reason | None:
    in_line = upper.area.left == lower.area.left
    if gap <= 0:
        return _TOUCHING
    if upper.form == "text" and (in_line or lower.form == "text") and gap <= _CAPTION_GAP:
        return _CAPTION
    if {upper.form, lower.form} & {"text", "blank"}:
        # A caption belongs to what follows it, and not to what stands above it.
        is_near = gap <= (_CAPTION_GAP if in_line and lower.purpose == "note" else _NOTE_GAP)
        return _NOTE if is_near and lower.purpose != "caption" else None
    if _borrows_headings(lower, upper) or (
        upper.area.rows <= _TALLEST_STRIP and _borrows_headings(upper, lower)
    ):
        return _BORROWED_HEADINGS
    return _NEXT_SECTION if in_line and not lower.header_rows and gap <= _SECTION_GAP else None


def _borrows_headings(strip: Component, table: Component) -> bool:
    """Totals, dates or more rows lie in a table's columns. They may have a label on their left."""
    own, other = strip.area, table.area
    within = other.left - 1 <= own.left and own.right <= other.right
    return not strip.header_rows and own.columns >= _FEWEST_SHARED_COLUMNS and within


def _why_side_by_side(first: Component, second: Component, gap: int) -> _Reason | None:
    if gap == 0:
        return _TOUCHING
    remark, block = sorted((first, second), key=lambda each: each.area.size)
    if remark.form == "table" or remark.area.bottom > block.area.bottom:
        return None
    on_its_rows = remark.form == "text" and remark.area.top >= block.area.top + block.header_rows
    is_margin = gap == 1 and (remark.area.columns == 1 or remark.form == "blank")
    return _REMARK if on_its_rows or is_margin else None


def _pointers(blocks: Sequence[Component], sheet: Sheet) -> _Found:
    """A remark that points along its row or column means the nearest table there, however far off it is."""
    tables = np.flatnonzero([each.form in ("table", "pairs") for each in blocks])
    areas = as_array(blocks[n].area for n in tables.tolist())
    for number, block in enumerate(blocks):
        is_remarks = block.form == "text" or block.area.columns == 1 or block.area.rows == 1
        if not is_remarks or block.area.size > _MOST_POINTER_CELLS:
            continue
        cells = sheet.cells.within(block.area)
        for cell, text in zip(cells.tolist(), sheet.cells.texts(cells), strict=True):
            place = Area.cell(int(sheet.cells.row[cell]), int(sheet.cells.column[cell]))
            for pattern, line in ((_ALONG_ROW, place.whole_rows), (_ALONG_COLUMN, place.whole_columns)):
                goes_on = pattern is _ALONG_ROW and block.purpose not in _HEADINGS and _GOES_ON.match(text)
                if goes_on or pattern.search(text):
                    in_line = np.flatnonzero(meeting(areas, line) & (tables != number))
                    yield from ((number, int(tables[n]), _POINTER) for n in _nearest(areas, in_line, place))


def _nearest(areas: Ints, among: Ints, area: Area) -> list[int]:
    """Returns the place of the nearest of these areas, or nothing if there are none."""
    gaps = np.maximum(areas[among, :2] - area[2:], area[:2] - areas[among, 2:]).max(axis=1)
    return [int(among[gaps.argmin()])] if len(among) else []


def _halves(blocks: Sequence[Component]) -> _Found:
    """Neighbours that end on the same row, or start their records on it, are read across."""
    tables = sorted(
        (n for n, each in enumerate(blocks) if each.form in ("table", "pairs") and each.area.rows > 1),
        key=lambda n: blocks[n].area.left,
    )
    by_rows: dict[tuple[int, int], list[int]] = {}
    for number in tables:
        by_rows.setdefault((blocks[number].area.top, blocks[number].area.bottom), []).append(number)
    areas = as_array(blocks[n].area for n in tables)
    for (top, bottom), numbers in by_rows.items():
        for a, b in pairwise(numbers) if bottom - top + 1 >= _FEWEST_SHARED_ROWS else ():
            # Nobody reads across a table that has other rows.
            if meeting(areas, bounding_range([blocks[a].area, blocks[b].area])).sum() == 2:
                yield a, b, _HALVES
    for a, b in listed_pairs(areas, 0, _SPACER + 1):
        if _share_their_records(blocks[tables[a]], blocks[tables[b]]):
            yield tables[a], tables[b], _HALVES


def _share_their_records(first: Component, second: Component) -> bool:
    """One half may have a total or a heading that the other lacks, or no labels of its own."""
    a, b = first.area, second.area
    if abs(a.top - b.top) + abs(a.bottom - b.bottom) <= 1:
        return True
    left, right = sorted((first, second), key=lambda each: each.area.left)
    lacks_labels = right.table is not None and not right.table.label_columns
    return lacks_labels and a.top == b.top and right.area.bottom <= left.area.bottom


def _formulas_in_line(blocks: Sequence[Component], reads: Reads) -> _Found:
    """A formula that reads its own column or row in another block has that block's heading for its own."""
    if len(blocks) < 2 or not len(reads.hosts):
        return
    areas = as_array(each.area for each in blocks)
    locator = Locator(areas)
    for axis in (0, 1):
        in_line = reads.areas[:, axis] == reads.hosts[:, axis]
        hosts, read = reads.hosts[in_line], reads.areas[in_line]
        reader, source = locator.find(hosts[:, 0], hosts[:, 1]), locator.find(read[:, 2], read[:, 3])
        source = np.where(source < 0, locator.find(read[:, 0], read[:, 1]), source)
        apart = (reader >= 0) & (source >= 0) & (reader != source)
        apart &= read[:, axis + 2] <= areas[reader, axis + 2]
        pairs, which = np.unique(np.stack([reader, source], axis=1)[apart], axis=0, return_inverse=True)
        for number, members in groups(which.ravel()):
            a, b = pairs[number].tolist()
            lines = read[apart][members][:, [axis, axis + 2]]
            # One labelled figure may lie in the column that it sums by chance; two lines are meant.
            if lines.max() > lines.min() or not blocks[a].labelled:
                yield a, b, _FORMULAS


def _bare_figures(blocks: Sequence[Component]) -> _Found:
    numbers = np.flatnonzero([each.form == "table" and each.labelled for each in blocks])
    tables = as_array(blocks[n].area for n in numbers.tolist())
    for number, block in enumerate(blocks):
        if block.labelled or block.form == "blank":
            continue
        area = block.area
        in_line = np.flatnonzero(meeting(tables, area.whole_columns) | meeting(tables, area.whole_rows))
        yield from ((number, int(numbers[n]), _BARE_FIGURES) for n in _nearest(tables, in_line, area))


def _drawn_at_cells(components: Sequence[Component], sheet: Sheet, captions: set[int]) -> _Found:
    """`captions` are the blocks that head another block."""
    drawings = sheet.drawings
    kinds = {n: drawings[each.drawing].kind for n, each in enumerate(components) if each.drawing is not None}
    if not kinds:
        return
    areas = as_array(each.area for each in components)
    hosts = Locator(areas[[n for n, kind in kinds.items() if kind in OPAQUE_KINDS]])
    is_on_a_host = hosts.holder(areas) >= 0
    for a, b in listed_pairs(areas, _CAPTION_GAP, 1):
        block, drawing = min(a, b), max(a, b)
        if block in kinds or drawing not in kinds:
            continue
        cells, drawn = components[block], components[drawing].area
        if kinds[drawing] not in OPAQUE_KINDS:
            if cells.area.meets(drawn.grown(1, 1)) and not is_on_a_host[drawing]:
                yield block, drawing, _MARK
        elif _is_set_among(drawn, cells.area, sheet) or (
            kinds[drawing] == "picture" and _is_thumbnail(drawn, cells.area)
        ):
            yield block, drawing, _INSET
        elif _captions(cells, drawn, block in captions):
            yield block, drawing, _CAPTION


def _is_set_among(drawn: Area, block: Area, sheet: Sheet) -> bool:
    """It lies in an empty part of the block. Its edges may reach into cells that hold values."""
    return block.holds(drawn) and not sheet.cells.count_filled(drawn.grown(-1, -1))


def _is_thumbnail(picture: Area, block: Area) -> bool:
    return picture.rows <= _THUMBNAIL_ROWS and block.top <= picture.top and picture.bottom <= block.bottom + 1


def _captions(text: Component, drawn: Area, heads_a_block: bool) -> bool:
    """A line of text stands just above the drawing or just under it."""
    is_above = 0 <= drawn.top - text.area.bottom <= _CAPTION_GAP
    is_under = 0 <= text.area.top - drawn.bottom <= _NOTE_GAP and not heads_a_block
    in_its_columns = text.area.meets(drawn.whole_columns)
    return text.form == "text" and text.purpose != "title" and in_its_columns and (is_above or is_under)
