"""Parts an island into the tables, captions and footnotes that touch in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ....xlsx.address import Area
from ....xlsx.areas import as_list, meeting
from ....xlsx.cells.contents import Kind
from ..content import Content, Row

NOTE = re.compile(r"(notes?|sources?|quelle|fuente|nota)\b|[*†‡※注]|备注|说明|\(?[0-9a-z][)/]", re.IGNORECASE)
PROSE = 30  # characters from which a lone text is a sentence rather than a label


def cut(content: Content, island: Area) -> Iterator[Area]:
    """Tables that touch, and each one's caption and footnote."""
    if island.rows < 3 or island.columns < 2:
        yield island
        return
    tops = [island.top, *_table_starts(content, island), island.bottom + 1]
    for top, after in pairwise(tops):
        area = island._replace(top=top, bottom=after - 1)
        first, last = _after_caption(content, area), _before_footnote(content, area)
        bands = (
            [(top, first - 1), (first, last), (last + 1, after - 1)] if first < last else [(top, after - 1)]
        )
        for start, end in bands:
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
        if not (row.lone and (at_edge or banner or large or len(row.texts[0]) > 2 * PROSE)):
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
    prose = any(len(row.texts[0]) > PROSE or NOTE.match(row.texts[0]) for row in notes)
    dense = len(records) == len(rows) and min(len(row.columns) for row in records) > 3
    parted = (prose or dense) and _cuts_no_merge(content, area, notes[0].number)
    return notes[0].number - 1 if parted else area.bottom
