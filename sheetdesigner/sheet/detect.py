"""Finds a sheet's blocks of cells: islands are joined over spacers, then parted at captions and headers."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..core.arrays import Ints, linked
from ..core.errors import InputError
from ..xlsx import limits
from ..xlsx.address import Area, hull
from ..xlsx.areas import (
    Locator,
    as_array,
    as_list,
    cells_as_areas,
    coalesce,
    fuse,
    hulls,
    meeting,
    near_pairs,
)
from ..xlsx.contents import Kind
from .content import Content, Row

_NOTE = re.compile(
    r"(notes?|sources?|quelle|fuente|nota)\b|[*†‡※注]|备注|说明|\(?[0-9a-z][)/]", re.IGNORECASE
)
_PROSE = 30  # characters from which a lone text is a sentence rather than a label
_SPACER_ROWS = 3


def find_blocks(content: Content) -> list[Area]:
    """Disjoint areas that hold every value and every visible format, in reading order."""
    sheet = content.sheet
    declared = fuse(as_array(table.area for table in sheet.tables))
    patches = _patches(content, Locator(declared))
    blocks = []
    for island in _join_across(content, _islands(patches)):
        pieces = list(_cut(content, island))
        for piece in pieces:  # without its caption, a block may fall apart
            blocks += (
                _join_across(content, _islands(_clipped(patches, piece))) if len(pieces) > 1 else [piece]
            )
    blocks = _join_across(content, _join_down(content, blocks))
    found = sorted(as_list(fuse(np.concatenate([as_array(blocks), declared]))))
    _refuse_too_many(len(found) + len(sheet.drawings))
    return found


def _refuse_too_many(count: int) -> None:
    if count > limits.COMPONENTS:
        raise InputError(
            f"a sheet has more than the limit of {limits.COMPONENTS:,} separate blocks and drawings; "
            "choose the other sheets with --sheet"
        )


def _patches(content: Content, declared: Locator) -> Ints:
    cells, merges = content.sheet.cells, content.sheet.merges
    marked = cells.filled | np.array([style.visible for style in content.styles])[cells.style]
    rows, columns = cells.row[marked], cells.column[marked]
    free = declared.find(rows, columns) < 0
    rows, columns = rows[free], columns[free]
    firsts = np.flatnonzero(np.r_[True, (np.diff(rows) != 0) | (np.diff(columns) != 1)][: len(rows)])
    runs = cells_as_areas(rows[firsts], columns[firsts])
    runs[:, 3] += np.diff(firsts, append=len(rows)) - 1
    anchors = cells.find(merges[:, 0], merges[:, 1])
    used = np.r_[marked, False][anchors] & (declared.holder(merges) < 0)
    return coalesce(np.concatenate([runs, merges[used]]))


def _clipped(patches: Ints, area: Area) -> Ints:
    clipped = np.hstack([np.maximum(patches[:, :2], area[:2]), np.minimum(patches[:, 2:], area[2:])])
    return clipped[(clipped[:, :2] <= clipped[:, 2:]).all(axis=1)]


def _islands(areas: Ints, reach: int = 1) -> list[Area]:
    """Hulls of the areas that touch. A sheet strewn with very many is read with a wider reach."""
    while len(areas) > 1:
        below, beside = near_pairs(areas, rows=reach), near_pairs(areas, columns=reach)
        first, second = (np.concatenate(pair) for pair in zip(below, beside, strict=True))
        if len(first):
            areas, _ = hulls(areas, linked(len(areas), first, second))
        elif len(areas) > limits.COMPONENTS and reach <= _SPACER_ROWS:
            reach += 1
        else:
            break
    _refuse_too_many(len(areas))
    return as_list(areas)


def _join_across(content: Content, blocks: list[Area]) -> list[Area]:
    """Over spacer columns."""
    while len(blocks) > 1:
        areas = as_array(blocks)
        first, second = near_pairs(areas, columns=3)
        sides = [
            sorted((blocks[a], blocks[b]), key=lambda area: area.left)
            for a, b in zip(first, second, strict=True)
        ]
        joins = np.array([_carries_on(content, *pair) for pair in sides], bool)
        if not joins.any():
            break
        blocks = as_list(fuse(hulls(areas, linked(len(areas), first[joins], second[joins]))[0]))
    return blocks


def _carries_on(content: Content, left: Area, right: Area) -> bool:
    """Whether the block on the right is more columns of the same rows."""
    gap = right.left - left.right - 1
    ours, theirs = content.head(left), content.head(right)
    if gap == 0 or not ours or not theirs:
        return False
    level = abs(left.top - right.top) <= 3 and abs(left.bottom - right.bottom) <= (left.rows > 5)
    if left.rows == right.rows == 1:
        return gap == 1 and max(len(text) for text in ours[0].texts + theirs[0].texts) < _PROSE
    if min(left.rows, right.rows) < 2:
        return False
    figures = content.numeric_columns(theirs[1:])
    unlabelled = figures.get(right.left, False) and all(figures.values())
    if level and (unlabelled or left.columns == 1 or right.columns == 1):
        return gap == 1 or left.top == right.top or unlabelled
    if level and gap == 1:
        own_labels = not figures.get(right.left, False) and any(figures.values())
        repeats = bool(set(theirs[0].texts) & set(ours[0].texts) - {""}) and theirs[0].wordy
        return not own_labels and not (repeats and any(figures.values())) and left.rows > 3
    within = left.top <= right.top and right.bottom <= left.bottom
    return gap == 1 and within and unlabelled and not content.header(right)


def _cut(content: Content, island: Area) -> Iterator[Area]:
    """Tables that touch, and each one's caption and footnote."""
    if island.rows < 3 or island.columns < 2:
        yield island
        return
    tops = [island.top, *_table_starts(content, island), island.bottom + 1]
    for top, after in pairwise(tops):
        area = island._replace(top=top, bottom=after - 1)
        first, last = _after_caption(content, area), _before_footnote(content, area)
        for start, end in (
            ((top, first - 1), (first, last), (last + 1, after - 1)) if first < last else [area[::2]]
        ):
            if start <= end:
                yield from _side_by_side(content, area._replace(top=start, bottom=end))


def _side_by_side(content: Content, area: Area) -> list[Area]:
    """Tables that touch sideways: each under its own merged heading, with its own labels and figures."""
    merges = content.sheet.merges[meeting(content.sheet.merges, area)]
    heads = sorted(as_list(merges[merges[:, 0] == area.top]))
    parts = [area._replace(left=head.left, right=head.right) for head in heads]
    if len(parts) < 2 or sum(part.columns for part in parts) != area.columns or area.rows < 4:
        return [area]
    figures = [content.numeric_columns(content.head(part)[2:]) for part in parts]
    standalone = all(
        own.get(part.left) is False and any(own.values()) for own, part in zip(figures, parts, strict=True)
    )
    whole = all(any(part.holds(merge) for part in parts) for merge in as_list(merges))
    return parts if standalone and whole else [area]


def _cuts_no_merge(content: Content, area: Area, row: int) -> bool:
    top, left, bottom, right = content.sheet.merges.T
    return not ((top < row) & (row <= bottom) & (left <= area.right) & (area.left <= right)).any()


def _table_starts(content: Content, island: Area) -> list[int]:
    """Rows where a second header, or its caption, follows rows of figures."""
    cells = content.sheet.cells
    which = cells.within(island)
    which = which[cells.filled[which]]
    if not len(which) or island.rows < 4:
        return []
    firsts = np.flatnonzero(np.diff(cells.row[which], prepend=0))
    counts = np.diff(firsts, append=len(which))
    figures = np.add.reduceat(cells.kind[which] != Kind.TEXT, firsts) > 0
    leads = which[firsts]
    bold = np.array([style.font.bold for style in content.styles])[cells.style[leads]]
    lone, header = (counts == 1) & ~figures, content.header(island)
    again = cells.texts(leads) == (header[0].texts[0] if header else None)
    hinted = (counts > 1) & ~figures & (np.r_[False, lone[:-1]] | bold | again) & np.r_[figures[1:], False]
    starts = []
    for place in np.flatnonzero(hinted & (np.cumsum(figures) > 0)).tolist():
        own = content.header(island._replace(top=int(cells.row[leads[place]])))
        if not own or counts[place] < counts[place + 1] * 0.6:
            continue
        repeated = bool(header) and own[0].texts == header[0].texts
        captioned = lone[place - 1]
        while lone[place - 1]:
            place -= 1
        row = int(cells.row[leads[place]])
        if (captioned or repeated or own[0].emphasised) and _cuts_no_merge(content, island, row):
            starts.append(row)
    return starts


def _after_caption(content: Content, area: Area) -> int:
    rows = content.head(area)
    merges = content.sheet.merges
    count = 0
    for row in rows:
        own = merges[(merges[:, 0] == row.number) & (merges[:, 1] == row.columns[0])]
        banner = len(own) and own[0, 3] - own[0, 1] + 1 >= area.columns * 0.9
        at_edge = row.columns[0] == area.left or (row.columns[0] == area.right and area.columns > 3)
        large = row.styles[0].font.size > rows[-1].styles[0].font.size + 1
        if not (row.lone and (at_edge or banner or large or len(row.texts[0]) > 2 * _PROSE)):
            break
        count += 1
    if not count or sum(not row.lone for row in rows[count:]) < 2:
        return area.top
    return rows[count].number if _cuts_no_merge(content, area, rows[count].number) else area.top


def _before_footnote(content: Content, area: Area) -> int:
    rows = list(content.tail(area))
    notes: list[Row] = []
    while rows and rows[-1].lone:
        notes.insert(0, rows.pop())
    records = [row for row in rows if not row.lone]
    if not notes or len(records) < 2:
        return area.bottom
    prose = any(len(row.texts[0]) > _PROSE or _NOTE.match(row.texts[0]) for row in notes)
    dense = len(records) == len(rows) and min(len(row.columns) for row in records) > 3
    return (
        notes[0].number - 1
        if (prose or dense) and _cuts_no_merge(content, area, notes[0].number)
        else area.bottom
    )


def _join_down(content: Content, blocks: list[Area]) -> list[Area]:
    """Over spacer rows, and over the headings that stand in them."""
    blocks = sorted(blocks)
    above = defaultdict(list)
    for first, second in zip(
        *(each.tolist() for each in near_pairs(as_array(blocks), _SPACER_ROWS + 1)), strict=True
    ):
        above[second].append(first)
    table_of = list(range(len(blocks)))  # the block's own table, or the one that a heading hangs under
    headings = [0] * len(blocks)
    tables = dict(enumerate(blocks))
    for number, block in enumerate(blocks):
        if not above[number] or not content.head(block):
            continue
        nearest = max(above[number], key=lambda other: (blocks[other].bottom, blocks[other].columns))
        table, gap = table_of[nearest], block.top - blocks[nearest].bottom - 1
        if content.is_text(block):
            short = block.rows <= 2 and not _NOTE.match(content.head(block)[0].texts[0])
            if short and headings[nearest] < 3 and not content.is_text(tables[table]):
                table_of[number], headings[number] = table, headings[nearest] + 1
        elif _continues(content, tables[table], block, gap):
            tables[table], table_of[number] = hull([tables[table], tables.pop(number)]), table
    return as_list(fuse(as_array(tables.values())))


def _continues(content: Content, table: Area, block: Area, gap: int) -> bool:
    """Whether the block is more rows of the table above it."""
    upper, lower = content.records(table), content.records(block)
    if not upper or not lower:
        return False
    shared = min(table.right, block.right) - max(table.left, block.left) + 1
    same_columns = table[1::2] == block[1::2]
    if gap > 2 and not same_columns:
        return False
    header = content.header(table)
    if content.header(block) or (lower[0].wordy and lower[0].texts == upper[0].texts):
        return False
    if len(upper) <= 4 and all(row.wordy for row in upper) and not header:  # nothing but a header so far
        prose = len(set(upper[0].texts)) < 2 or upper[0].texts[0].endswith(":")
        return shared >= 0.6 * max(table.columns, block.columns) and shared > 1 and not prose
    if block.left < table.left - 1 or block.right > table.right + 1:
        return False
    ours = content.numeric_columns(upper[len(header) :])
    theirs = content.numeric_columns(lower)
    votes = [ours[column] == numeric for column, numeric in theirs.items() if column in ours]
    if not votes or sum(votes) < 0.7 * len(votes):
        return False
    totals = block.rows == 1 and gap <= 1 and any(theirs.values()) and all(votes)
    return totals or (shared >= 0.7 * table.columns and (shared > 2 or same_columns))
