"""Joins the pieces of a table that spacer rows or columns keep apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ....core.arrays import linked
from ....text.numbers import is_date
from ....xlsx.address import Area, bounding_range
from ....xlsx.areas import as_array, as_list, bounding_ranges, fuse, listed_pairs, meeting
from ...content import PROSE, Content, Row, figure_columns, is_a_group, is_running_text, is_year, pattern_of
from ...model import LIKELY
from .. import words
from ..header.find import find_header
from ..header.levels import MOST_LEVELS
from .cuts import is_note
from .islands import SPACER_ROWS

_SPACER_COLUMNS = 2
_LABEL_RUN = 6  # blank columns over which a long label may run on before its figures
_SAMPLED_ROWS, _SAMPLED_FORMULAS = 4, 3  # of a block, and of each of those rows
_MOST_HEADINGS = 3  # lines of text between two stretches of one table


def join_across(content: Content, blocks: list[Area]) -> list[Area]:
    """Joins blocks over spacer columns, until none is left to join."""
    while len(blocks) > 1:
        areas = as_array(blocks)
        pairs = [
            (a, b)
            for a, b in listed_pairs(areas, columns=_LABEL_RUN + 1)
            if _are_the_same_rows(content, *sorted((blocks[a], blocks[b]), key=lambda area: area.left))
            and not _has_a_block_between(areas, blocks[a], blocks[b])
        ]
        if not pairs:
            break
        blocks = as_list(fuse(bounding_ranges(areas, linked(len(areas), *np.array(pairs).T))[0]))
    return blocks


def _has_a_block_between(areas: np.ndarray, one: Area, other: Area) -> bool:
    top, left, bottom, right = one.within(other)
    return left - right > 2 and bool(meeting(areas, Area(top, right + 1, bottom, left - 1)).any())


def _are_the_same_rows(content: Content, left: Area, right: Area) -> bool:
    """Whether the block on the right is more columns of the rows on the left."""
    gap = right.left - left.right - 1
    ours, theirs = content.head(left), content.head(right)
    if gap <= 0 or not ours or not theirs or is_running_text(ours) or is_running_text(theirs):
        return False
    if looks_up(content, right, left):
        return False
    opens_with_prose = len(theirs[0].first.text) > PROSE or is_note(theirs[0].first.text)
    if right.columns == 1 < left.columns and opens_with_prose and any(row.figures for row in theirs):
        return False  # It is a figure under a caption of its own.
    if _labels_its_figures(content, left, right):
        return True
    if left.rows == right.rows == 1:
        return _are_one_line(ours[0], theirs[0], gap)
    if (
        gap == 1
        and left.bottom == right.bottom
        and _is_only_a_header(content, left)
        and _is_only_a_header(content, right)
    ):
        return True
    if gap > _SPACER_COLUMNS or min(left.rows, right.rows) < 2:
        return False
    if find_header(content, right).rows and right.top > left.top + max(
        len(find_header(content, left).rows), 1
    ):
        return False  # Its header stands beside the other's records.
    level = abs(left.top - right.top) <= 3 and abs(left.bottom - right.bottom) <= (left.rows > 5)
    unlabelled = _is_unlabelled(content, right)
    if level and (unlabelled or left.columns == 1 or right.columns == 1):
        return gap == 1 or left.top == right.top or unlabelled
    if level and gap == 1:
        return left.rows > 3 and not _stands_alone(content, left, right)
    within = left.top <= right.top and right.bottom <= left.bottom
    return gap == 1 and within and unlabelled and not find_header(content, right).rows


def looks_up(content: Content, block: Area, source: Area) -> bool:
    """Its formulas search or sum up the source's columns, and take nothing from their own rows there."""
    searches = False
    for row in content.head(block)[:_SAMPLED_ROWS]:
        for value in [value for value in row.values if value.calculated][:_SAMPLED_FORMULAS]:
            formula = content.formula(row.number, value.column)
            for sheet, area in formula.references if formula else ():
                if sheet == content.sheet.name and area.meets(source):
                    if row.number in (area.top, area.bottom) and area.rows <= 2:
                        return False
                    searches |= area.rows > 2 and area.rows * 2 > source.rows
    return searches and block.bottom != source.bottom


def _body(content: Content, area: Area) -> Sequence[Row]:
    return content.head(area)[len(find_header(content, area).rows) :]


def _is_unlabelled(content: Content, area: Area) -> bool:
    """It is figures from its first column on, and that column is no index of years or dates."""
    body = _body(content, area)
    figures = figure_columns(body)
    leading = [row.first for row in body if row.first.column == area.left and row.first.number is not None]
    indexed = (
        len(leading) > 2
        and area.columns > 1
        and all(is_year(value.number or 0) or is_date(value.style.number_format) for value in leading)
    )
    return figures.get(area.left, False) and sum(figures.values()) >= 0.8 * len(figures) and not indexed


def _labels_its_figures(content: Content, left: Area, right: Area) -> bool:
    """The right block is only figures, and the left one has a label for most of their rows."""
    top, _, bottom, _ = shared = left.within(right)
    header = find_header(content, right).rows
    if shared.rows * 3 < min(left.rows, right.rows) * 2 or (shared.rows == 1 and right.rows > 2):
        return False
    if (header and bottom <= header[-1].number) or not _is_unlabelled(content, right):
        return False
    is_far_and_short = right.left - left.right > _SPACER_COLUMNS + 1 and shared.rows * 3 < left.rows * 2
    if is_far_and_short and header and not any(map(names_periods, header)):
        return False
    beside = content.head(left._replace(top=top, bottom=bottom))
    labelled = {row.number for row in beside if row.words and len(row.first.text) <= 3 * PROSE}
    figures = [row.number for row in content.head(right._replace(top=top, bottom=bottom)) if row.figures]
    if not figures or sum(number in labelled for number in figures) < 0.6 * len(figures):
        return False
    if left.columns <= 3 and sum(bool(row.figures) for row in content.head(left)) * 3 <= left.rows:
        return True
    # The left block has figures of its own, so these must be further periods of its rows.
    is_statement = left.rows > 3 and left.columns > 3 and right.columns > 1
    return is_statement and (not header or any(map(names_periods, header)))


def names_periods(row: Row) -> bool:
    return row.has_periods or sum(words.PERIOD.occur_in(text) for text in row.texts) >= 0.7 * len(row.values)


def _are_one_line(ours: Row, theirs: Row, gap: int) -> bool:
    """They are the headings, or the figures, of one row."""
    if max(len(text) for text in ours.texts + theirs.texts) >= PROSE:
        return False
    return gap == 1 or (bool(ours.figures) and not theirs.words and gap <= 3)


def _stands_alone(content: Content, left: Area, right: Area) -> bool:
    """The right block has figures with labels of its own, or repeats the headings of the left one.

    A list of words does too if both blocks have headers, and they end in different rows.
    """
    ours, theirs = content.head(left)[0], content.head(right)[0]
    figures = figure_columns(_body(content, right))
    repeats = theirs.could_head and bool(set(theirs.texts) & set(ours.texts) - {""})
    are_headed = all(find_header(content, each).confidence >= LIKELY for each in (left, right))
    is_a_list = are_headed and left.bottom != right.bottom
    return (any(figures.values()) or is_a_list) and (repeats or not figures.get(right.left, False))


def join_down(content: Content, blocks: list[Area]) -> list[Area]:
    """Joins blocks over spacer rows, and over the section headings that stand in them."""
    blocks = sorted(blocks)
    above = defaultdict(list)
    for first, second in listed_pairs(as_array(blocks), SPACER_ROWS + 1):
        above[second].append(first)
    table_of = list(range(len(blocks)))  # the block's own table, or the one that a heading hangs under
    headings = [0] * len(blocks)
    tables = dict(enumerate(blocks))
    for number, block in enumerate(blocks):
        for other in _within_reach(content, blocks, above[number]) if content.head(block) else ():
            table, gap = table_of[other], block.top - blocks[other].bottom - 1
            if _continues(content, tables[table], block, gap) or _are_groups(
                content, blocks[other], block, gap
            ):
                tables[table], table_of[number] = bounding_range([tables[table], tables.pop(number)]), table
                break
            hangs = headings[other] < _MOST_HEADINGS and not content.is_text(tables[table])
            if hangs and _could_be_a_section(content, block):
                table_of[number], headings[number] = table, headings[other] + 1
                break
    return as_list(fuse(as_array(tables.values())))


def _within_reach(content: Content, blocks: Sequence[Area], above: Sequence[int]) -> list[int]:
    """The nearest block above, and those beyond it for as long as they are only lines of text."""
    nearest_first = sorted(above, key=lambda other: (-blocks[other].bottom, -blocks[other].columns))
    passed = next((n for n, other in enumerate(nearest_first) if not content.is_text(blocks[other])), 0)
    return nearest_first[: passed + 1]


def _are_groups(content: Content, upper: Area, lower: Area, gap: int) -> bool:
    """Short lists one under the other, each under a word of its own, are the groups of one list."""
    return (
        gap == 1
        and upper.left == lower.left
        and all(is_a_group(content.head(each)) for each in (upper, lower))
    )


def _could_be_a_section(content: Content, block: Area) -> bool:
    is_short = content.is_text(block) and block.rows <= 2
    return is_short and not words.NOTE.begin(content.head(block)[0].first.text)


def _continues(content: Content, table: Area, block: Area, gap: int) -> bool:
    """Whether the block is more rows of the table above it."""
    upper, lower = content.records(table), content.records(block)
    if not upper or not lower:
        return bool(upper) and _are_more_items(content, table, block)
    if block.top - table.bottom > 2 and is_note(
        content.head(block._replace(top=table.bottom + 1))[0].first.text
    ):
        return False  # a footnote closes a table
    if _is_only_a_header(content, table):
        return _heads(table, upper, block, lower, find_header(content, block).confidence >= LIKELY)
    if find_header(content, block).confidence >= LIKELY or (
        lower[0].could_head and lower[0].texts == upper[0].texts
    ):
        return False
    shared = table.within(block).columns
    same_columns = table[1::2] == block[1::2]
    if gap > 1 and block.columns == table.columns == 2 and not find_header(content, table).rows:
        return False  # two lists of labelled values
    if gap > 2 and not (same_columns or shared > 3):
        return False
    if block.left < table.left - 2 or (
        block.right > table.right + 1 and shared < max(3, 0.6 * block.columns)
    ):
        return False
    ours, theirs = figure_columns(_body(content, table)), figure_columns(lower)
    votes = [ours[column] == numeric for column, numeric in theirs.items() if column in ours]
    if not votes or sum(votes) < 0.7 * len(votes) - words.TOTAL.make_up(lower[0].first.text):
        return False
    is_total = _closes_a_table(lower) and gap <= 1 and any(theirs.values())
    return is_total or (shared >= 0.6 * table.columns and (shared > 2 or same_columns))


def _are_more_items(content: Content, table: Area, block: Area) -> bool:
    """Lines that are written just like the codes in a table's first column are records not yet filled in."""
    if block.columns > 1 or block.left != table.left or not find_header(content, table).rows:
        return False
    items = (row.first for row in [*_body(content, table), *content.head(block)])
    patterns = {pattern_of(item.text) for item in items}
    return len(patterns) == 1 and "9" in patterns.pop()


def _closes_a_table(rows: Sequence[Row]) -> bool:
    """A row alone, or a few that are named as totals are, need not fill the table's width."""
    named = (words.TOTAL.occur_in(row.first.text) or words.STATISTIC.occur_in(row.first.text) for row in rows)
    return len(rows) == 1 or (len(rows) <= 5 and len(rows[0].figures) > 1 and any(named))


def _is_only_a_header(content: Content, area: Area) -> bool:
    rows = content.records(area)
    if not 0 < len(rows) <= MOST_LEVELS or not all(
        row.has_periods or (row.could_head and len(row.figures) <= len(row.words)) for row in rows
    ):
        return False
    return (
        len(rows) <= 3 or any(row.has_periods for row in rows) or len({len(row.values) for row in rows}) > 1
    )


def _heads(
    table: Area, upper: Sequence[Row], block: Area, lower: Sequence[Row], has_own_header: bool
) -> bool:
    """Headings that stand apart belong to the block below if they stand over most of its columns."""
    if upper[0].is_labelled_value or (len(set(upper[0].texts)) < 2 and not upper[0].has_periods):
        return False
    if has_own_header or lower[0].texts == upper[0].texts != [""] * len(upper[0].texts):
        return False
    headed = {column for row in upper for column in row.columns}
    columns = figure_columns(lower)
    wanted = {column for column, numeric in columns.items() if numeric} or set(columns)
    covers = len(headed & wanted) >= 0.6 * len(wanted) or len(headed & set(columns)) >= 0.7 * len(columns)
    return covers and len(headed & set(columns)) > 1 and block.columns * 3 > table.columns
