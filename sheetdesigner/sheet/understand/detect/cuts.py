"""Parts an island into the tables, captions and footnotes that touch in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ....xlsx.address import Area
from ....xlsx.cells.contents import Kind
from ...content import (
    PROSE,
    SAMPLE_VALUES,
    Content,
    Row,
    Sort,
    figure_columns,
    is_a_group,
    is_one_column_of_figures,
    is_running_text,
)
from ...model import EVIDENT, LIKELY
from .. import words
from ..header.find import find_header

_FOOTNOTE_MARK = re.compile(r"[*†‡※]|\(?[0-9a-z][)/]|\(.{8,}\)$", re.IGNORECASE)
_MOST_STRAY_LINES, _FEWEST_RECORDS = 3, 4
_SHORTEST_WITH_REMARKS, _MOST_REMARKED = 4, 0.3  # a table's rows, and the share of them
_ROWS_PER_STRAY = 25  # A long list has fewer values beside it than any column of its own would.
_OPENING = 12  # characters
_MOST_TRIED = 400  # rows of an island that are looked at as a further table's header


def is_note(text: str) -> bool:
    return bool(_FOOTNOTE_MARK.match(text)) or words.NOTE.begin(text)


def cut(content: Content, island: Area) -> Iterator[Area]:
    """The tables that touch, with each one's caption and footnote apart from it."""
    for part in _tables_and_lines(content, island):
        yield from _under_a_banner(content, part)


def _under_a_banner(content: Content, area: Area) -> list[Area]:
    """A text that is merged across a whole block names it, even if little else than a header follows."""
    rows = content.head(area)
    if not 1 < len(rows) <= _MOST_STRAY_LINES or area.columns < 3 or not rows[0].lone or rows[1].lone:
        return [area]
    banner = area._replace(bottom=rows[1].number - 1)
    return [banner, area._replace(top=rows[1].number)] if banner in content.merges(banner) else [area]


def _tables_and_lines(content: Content, island: Area) -> Iterator[Area]:
    if island.rows < 3 or island.columns < 2 or _is_one_passage(content.head(island), island):
        yield island
        return
    tops = [island.top, *_table_starts(content, island), island.bottom + 1]
    for top, after in pairwise(tops):
        area = island._replace(top=top, bottom=after - 1)
        first, last = _after_caption(content, area), _before_footnote(content, area)
        edges = [top, first, last + 1, after] if first < last else [top, after]
        for start, end in pairwise(edges):
            if start < end:
                for part in _side_by_side(content, area._replace(top=start, bottom=end - 1)):
                    yield from _beside_remarks(content, part)


def _is_one_passage(rows: Sequence[Row], island: Area) -> bool:
    return is_running_text(rows) or is_one_column_of_figures(rows) or (island.top > 1 and is_a_group(rows))


def _side_by_side(content: Content, area: Area) -> list[Area]:
    """Tables that touch sideways each have their own labels and figures, and no merge across them."""
    if area.rows < 4 or area.columns < 4:
        return [area]
    merges = content.merges(area)
    for lefts in (_under_merged_headings(area, merges), _where_headings_repeat(content, area)):
        parts = [
            area._replace(left=left, right=after - 1) for left, after in pairwise([*lefts, area.right + 1])
        ]
        parts_no_merge = all(any(part.holds(merge) for part in parts) for merge in merges)
        if (
            len(parts) > 1
            and parts_no_merge
            and all(_has_labels_and_figures(content, part) for part in parts)
        ):
            return parts
    return [area]


def _beside_remarks(content: Content, area: Area) -> list[Area]:
    """A sentence or two after the last heading's column remark on a table, and are no column of it."""
    header = find_header(content, area)
    if header.confidence < LIKELY or area.rows < _SHORTEST_WITH_REMARKS:
        return [area]
    headed = area._replace(bottom=header.rows[-1].number)
    last = max([*(max(row.columns) for row in header.rows), *(each.right for each in content.merges(headed))])
    if last >= area.right or len(header.rows[-1].values) == SAMPLE_VALUES:
        return [area]
    table, margin, cells = area._replace(right=last), area._replace(left=last + 1), content.sheet.cells
    if cells.count_filled(margin) > area.rows * _MOST_REMARKED:
        return [area]
    values = [value for row in content.rows(cells.within(margin)) for value in row.values]
    are_remarks = all(value.sort is Sort.WORD for value in values) and any(
        len(value.text.split()) > 2 for value in values
    )
    painted = sum(content.styles[style].visible for style in cells.style[cells.within(margin)].tolist())
    are_strays = max(len(values), painted) * _ROWS_PER_STRAY <= area.rows
    is_boxed = any(any(value.style.borders) for value in values)
    parts_a_merge = any(merge.left <= last for merge in content.merges(margin))
    return [table, margin] if (are_remarks or are_strays) and not (is_boxed or parts_a_merge) else [area]


def _under_merged_headings(area: Area, merges: Sequence[Area]) -> list[int]:
    headings = sorted(merge for merge in merges if merge.top == area.top)
    return [each.left for each in headings] if sum(each.columns for each in headings) == area.columns else []


def _where_headings_repeat(content: Content, area: Area) -> list[int]:
    """The two sides of a balance sheet have the same headings, but for that of their labels."""
    header, half = find_header(content, area).rows, area.columns // 2
    if not header or area.columns % 2:
        return []
    headings = {value.column - area.left: value.text or value.number for value in header[-1].values}
    repeats = all(headings.get(offset, "?") == headings.get(offset + half) for offset in range(1, half))
    return [area.left, area.left + half] if repeats else []


def _has_labels_and_figures(content: Content, area: Area) -> bool:
    figures = figure_columns(content.head(area)[2:])
    return figures.get(area.left) is False and any(figures.values())


def _cuts_no_merge(content: Content, area: Area, row: int) -> bool:
    return all(merge.top == row for merge in content.merges(area._replace(top=row, bottom=row)))


def _table_starts(content: Content, island: Area) -> list[int]:
    """The rows where a second header, or its caption, follows rows of figures."""
    cells = content.sheet.cells
    which = cells.within(island)
    which = which[cells.filled[which]]
    if not len(which) or island.rows < 4:
        return []
    firsts = np.flatnonzero(np.diff(cells.row[which], prepend=0))
    numbers, counts = cells.row[which[firsts]].tolist(), np.diff(firsts, append=len(which))
    figures = np.add.reduceat(cells.kind[which] != Kind.TEXT, firsts, dtype=np.int32) > 0
    lone = (counts == 1) & ~figures
    wordy = (counts > 1) & ~figures & np.r_[figures[1:], False] & (np.cumsum(figures) > 0)
    header, starts = find_header(content, island).rows, []
    for place in np.flatnonzero(wordy)[:_MOST_TRIED].tolist():
        if counts[place] < counts[place + 1] * 0.6 or (header and numbers[place] <= header[-1].number):
            continue
        own = find_header(content, island._replace(top=numbers[place]))
        if own.confidence < EVIDENT:
            continue
        repeated = bool(header) and own.rows[0].texts == header[-1].texts
        captioned = lone[place - 1]
        # Under rows with no header, one that leads several records starts a table. A form has merges.
        leads_several = figures[place + 1 : place + 1 + _FEWEST_RECORDS].sum() == _FEWEST_RECORDS
        starts_records = leads_several and not (header or content.merges(island))
        while lone[place - 1]:
            place -= 1
        if (captioned or repeated or own.rows[0].emphasised or starts_records) and _cuts_no_merge(
            content, island, numbers[place]
        ):
            starts.append(numbers[place])
    return starts


def _after_caption(content: Content, area: Area) -> int:
    """The first row of the table itself."""
    rows = content.head(area)
    count = next((n for n, row in enumerate(rows) if not _is_a_caption(content, area, row, rows[-1])), 0)
    count += _stray_lines(content, area, rows[count:])
    if not count or not any(not row.lone for row in rows[count:]):
        return area.top
    if _is_a_section(content, area, rows[:count], rows[count]):
        count -= 1
    return rows[count].number if count and _cuts_no_merge(content, area, rows[count].number) else area.top


def _stray_lines(content: Content, area: Area, rows: Sequence[Row]) -> int:
    """How many lines that head no column, such as a title with a date beside it, lie over the header."""
    if len(rows) < 4 or rows[0].lone:
        return 0
    own = find_header(content, area._replace(top=rows[0].number)).rows
    if len(own) > 1 and _is_a_short_lead(content, area, own[0], own[1]):
        return 1
    for count in range(len(own) + bool(not own), min(_MOST_STRAY_LINES, len(rows) - 3) + 1):
        widest = max(len(row.values) for row in rows[:count])
        is_full = len(rows[count].values) >= (max(widest, 3) if count == 1 and not own else widest * 1.5)
        header = (
            find_header(content, area._replace(top=rows[count].number))
            if is_full and rows[count].could_head
            else None
        )
        if header and header.confidence >= EVIDENT:
            return count
    return 0


def _is_a_short_lead(content: Content, area: Area, row: Row, header: Row) -> bool:
    """A few cells from the left edge on name the table, where a level would stand over its figures."""
    from_the_edge = row.columns == set(range(area.left, area.left + len(row.values)))
    is_merged = content.merges(area._replace(top=row.number, bottom=row.number))
    return (
        from_the_edge
        and not is_merged
        and len(row.values) * 4 <= len(header.values)
        and area.left in header.columns
    )


def _is_a_caption(content: Content, area: Area, row: Row, last: Row) -> bool:
    """A lone text in the middle of the top row may instead be a heading over a group of columns."""
    if not row.lone:
        return _is_a_line_of_facts(row, area)
    value = row.first
    merges = content.merges(Area.cell(row.number, value.column))
    banner = any(merge.columns >= area.columns * 0.9 for merge in merges)
    at_edge = value.column == area.left or (value.column == area.right and area.columns > 3)
    large = value.style.font.size > last.first.style.font.size + 1
    if at_edge or banner or large or len(value.text) > 2 * PROSE:
        return True
    below = area._replace(top=row.number + 1)
    return is_a_phrase(row) and not merges and below.rows > 1 and bool(find_header(content, below).rows)


def is_a_phrase(row: Row) -> bool:
    """It has too many words to be the upper line of one column's heading."""
    return len(row.first.text) > PROSE / 2 and len(row.first.text.split()) > 2


def _is_a_line_of_facts(row: Row, area: Area) -> bool:
    """Such a line, like `Unit: EUR`, often stands between a title and the header."""
    sparse = len(row.values) * 2 <= area.columns
    return (
        sparse and area.columns > 3 and any(re.search(r":(?![A-Za-z])|：", value.text) for value in row.words)
    )


def _is_a_section(content: Content, area: Area, lines: Sequence[Row], after: Row) -> bool:
    """The last line before rows of figures with no header heads those rows, and so stays with them."""
    headless = not find_header(content, area._replace(top=after.number)).rows
    return headless and lines[-1].lone and bool(after.figures) and area.columns > 2 and lines[-1].number > 1


def _before_footnote(content: Content, area: Area) -> int:
    """The last row of the table itself."""
    rows = list(content.tail(area))
    notes: list[Row] = []
    while rows and (
        rows[-1].lone
        or (is_note(rows[-1].first.text) and len(rows[-1].values) * 2 < area.columns and not rows[-1].figures)
    ):
        notes.insert(0, rows.pop())
    records = [row for row in rows if not row.lone]
    if not notes or len(records) < 2 or _starts_like(notes[0], records[-2:]):
        return area.bottom
    longest_label = max(len(row.first.text) for row in records)
    prose = any(len(row.first.text) > max(PROSE, longest_label) or is_note(row.first.text) for row in notes)
    dense = len(records) == len(rows) and min(len(row.values) for row in records) > 3
    parted = (prose or dense) and _cuts_no_merge(content, area, notes[0].number)
    return notes[0].number - 1 if parted else area.bottom


def _starts_like(line: Row, records: Sequence[Row]) -> bool:
    """A long text that opens as the records above it do is one more of them, not yet filled in."""
    openings = {re.sub(r"\d", "9", row.first.text[:_OPENING]) for row in (line, *records)}
    return len(openings) == 1 and len(line.first.text) > _OPENING
