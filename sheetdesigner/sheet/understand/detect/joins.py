"""Joins the pieces of a table that spacer rows or columns keep apart."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ....core.arrays import linked
from ....xlsx.address import Area, bounding_range
from ....xlsx.areas import as_array, as_list, bounding_ranges, fuse, listed_pairs, near_pairs
from ..content import Content
from .cuts import NOTE, PROSE
from .islands import SPACER_ROWS


def join_across(content: Content, blocks: list[Area]) -> list[Area]:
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
        blocks = as_list(fuse(bounding_ranges(areas, linked(len(areas), first[joins], second[joins]))[0]))
    return blocks


def _carries_on(content: Content, left: Area, right: Area) -> bool:
    """Whether the block on the right is more columns of the same rows."""
    gap = right.left - left.right - 1
    ours, theirs = content.head(left), content.head(right)
    if gap == 0 or not ours or not theirs:
        return False
    level = abs(left.top - right.top) <= 3 and abs(left.bottom - right.bottom) <= (left.rows > 5)
    if left.rows == right.rows == 1:
        return gap == 1 and max(len(text) for text in ours[0].texts + theirs[0].texts) < PROSE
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


def join_down(content: Content, blocks: list[Area]) -> list[Area]:
    """Over spacer rows, and over the headings that stand in them."""
    blocks = sorted(blocks)
    above = defaultdict(list)
    for first, second in listed_pairs(as_array(blocks), SPACER_ROWS + 1):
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
            short = block.rows <= 2 and not NOTE.match(content.head(block)[0].texts[0])
            if short and headings[nearest] < 3 and not content.is_text(tables[table]):
                table_of[number], headings[number] = table, headings[nearest] + 1
        elif _continues(content, tables[table], block, gap):
            tables[table], table_of[number] = bounding_range([tables[table], tables.pop(number)]), table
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
