"""Content population: the widths, wrapping and heights at which every cell can be read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np

from ..core.arrays import Floats, Ints, Mask, batches, distinct
from ..xlsx.address import Area
from ..xlsx.areas import Locator, as_array, as_list
from ..xlsx.grid import Grid, Track, has_chosen_size
from ..xlsx.units import TALLEST_ROW
from .components import Component
from .defects import too_low, too_narrow
from .ink import LEFT, LINE_SPACING, Ink

SLACK = 0.05  # of a text's width, for other renderers and display scaling
BREATH = 10  # pixels around the text of a column that is sized afresh
_AIR = 4  # and above and below it in a tall row
NARROWEST = 56
_ERROR_WIDTH = 76  # any formula may come to show #VALUE!
_WIDEST = 440  # that text makes a column, unless a row could not hold it otherwise
WIDEST_EVER = 690
_ONE_LINE = {"body": 380, "header": 150, "note": 200}  # longer text wraps


# mend: only what is cut off changes. afresh: also, columns with no width of their own get room to spare.
# confined: every column was just sized for its tables, so their text stays within it.
Sizing = Literal["mend", "afresh", "confined"]


class Part(IntEnum):
    NOTE = 0  # titles too
    BODY = 1
    HEADER = 2


@dataclass(frozen=True)
class Fit:
    widths: dict[int, float]
    wraps: Ints  # places in the ink
    merges: list[Area]
    heights: Floats  # by row
    fixed: Mask  # by row: the spreadsheet would not find this height by itself


def parts_of(ink: Ink, blocks: list[Component]) -> Ints:
    tables = [block for block in blocks if block.form in ("table", "pairs")]
    bodies, headers = [each.area for each in tables], [each.header for each in tables if each.header_rows]
    parts = np.full(len(ink), Part.NOTE, np.int8)
    for part, areas in ((Part.BODY, bodies), (Part.HEADER, headers)):
        parts[Locator(as_array(areas)).find(ink.row, ink.column) >= 0] = part
    return parts


def _one_line(ink: Ink, which: Ints, widths: Floats) -> Floats:
    return widths * (1 + SLACK) + ink.padding[which] + 4


def _wrapped_width(ink: Ink, which: Ints, lines: Floats | float) -> Floats:
    """Wide enough for about that many lines, and for any word of ordinary length."""
    word = np.minimum(ink.longest_words(which), _ONE_LINE["note"]) * (1 + SLACK)
    wanted = np.maximum(ink.width[which] * (1.1 + SLACK) / lines, word) + ink.padding[which] + 4
    return np.minimum(wanted, _WIDEST)


def comfortable_widths(ink: Ink, which: Ints, parts: Ints) -> Floats:
    """What each of these table cells asks of a column that is sized afresh."""
    wanted = _one_line(ink, which, np.maximum(ink.full_widths(which), ink.safe_widths(which))) + BREATH
    header = parts[which] == Part.HEADER
    long = ink.is_text[which] & (wanted > np.where(header, _ONE_LINE["header"] + BREATH, _ONE_LINE["body"]))
    lines = np.where(header[long], np.clip(wanted[long] // 150, 2, 4), 2)
    wanted[long] = np.maximum(_wrapped_width(ink, which[long], lines), np.where(header[long], 0, 240))
    least = np.where(ink.sheet.cells.has_formula[ink.cell[which]], np.float32(_ERROR_WIDTH), NARROWEST)
    return np.maximum(wanted, least) * ~ink.adapts[which]


def fit(ink: Ink, parts: Ints, sizing: Sizing, designed: bool, reserved: Callable[[], Ints]) -> Fit:
    """Columns and rows only grow. `reserved` gives the areas that no merge may swallow."""
    before, confined = ink.grid, sizing == "confined"
    columns = Track(before.columns.padded(int(ink.right.max(initial=0)) + 2), before.columns.default)
    resized = np.zeros(len(columns.sizes), bool)
    if sizing == "afresh":
        unsized = ~ink.sheet.columns.where(has_chosen_size, len(resized))
        for which in batches(np.flatnonzero((parts != Part.NOTE) & ~ink.merged & unsized[ink.column])):
            columns = _widened(ink, which, comfortable_widths(ink, which, parts), columns)
            resized[ink.column[which]] = True
    for merged in (False, True):
        cut = np.flatnonzero(too_narrow(ink, columns, ink.safe_widths()) & (ink.merged == merged))
        columns = _widened(ink, cut, _mending_widths(ink, cut, parts, columns, designed), columns)

    cut_text = too_narrow(ink, columns, ink.safe_widths()) & ink.is_text
    if sizing != "mend":  # a table's text stays in its column
        overlong = (ink.width > ink.room(columns)) | ink.has_line_feed()
        unwrapped = ink.is_text & ~ink.wrap & ~ink.adapts & (parts != Part.NOTE)
        cut_text |= overlong & unwrapped & (resized[ink.column] | confined)
    wraps, wrapped = np.flatnonzero(cut_text), ink.wrap | cut_text
    right = _room_to_merge(ink, wraps, parts, columns, reserved)
    mended = np.flatnonzero(cut_text | too_low(ink, Grid(columns, before.rows)))
    columns = _widened(ink, *_too_tall(ink, mended, right, columns), columns)

    if confined:
        tall = wrapped | (ink.font_size * LINE_SPACING > before.rows.default)
        mended = distinct(mended, np.flatnonzero(tall))
    heights, fixed = _heights(ink, mended, wrapped, right, columns, _AIR if confined else 0)
    changed = np.flatnonzero(resized | (columns.sizes != before.columns.padded(len(resized))))
    widths = dict(zip(changed.tolist(), columns.sizes[changed].tolist(), strict=True))
    grown = np.flatnonzero(right > ink.right)
    merges = np.stack([ink.row[grown], ink.column[grown], ink.row[grown], right[grown]], axis=1)
    return Fit(widths, wraps, as_list(merges), heights, fixed)


def _mending_widths(ink: Ink, cut: Ints, parts: Ints, columns: Track, designed: bool) -> Floats:
    """The width that each cut cell asks for: all on one line if that is modest, else enough to wrap in."""
    own = columns.spans(ink.column[cut], ink.right[cut])
    spill = ink.spill(columns, cut)
    wanted = np.maximum(_one_line(ink, cut, ink.width[cut]), ink.safe_widths(cut) + ink.padding[cut] + 4)
    part = parts[cut]
    if designed:
        modest = np.maximum(own * 1.4, own + 40)
    else:
        limits = np.array([_ONE_LINE["note"], _ONE_LINE["body"], _ONE_LINE["header"]])[part]
        modest = np.maximum(limits, own * 1.25)
    modest = np.where(ink.merged[cut], own * 1.12, np.minimum(modest, np.maximum(own + 24, _WIDEST)))
    # Text that already spills over empty cells needs only the rest.
    wanted = np.where((part == Part.NOTE) | (wanted > modest), wanted - spill, wanted)
    long = ink.is_text[cut] & (wanted > modest)
    lines = np.where(part == Part.BODY, 4 if designed else 2, np.where(part == Part.HEADER, 3, 5))[long]
    roomy = (spill > own)[long] & (part[long] == Part.NOTE) | ink.merged[cut][long]
    wanted[long] = np.where(roomy, 0, _wrapped_width(ink, cut[long], lines))
    return wanted


def _widened(ink: Ink, which: Ints, wanted: Floats, columns: Track) -> Track:
    """As in a CSS table, a cell that spans columns shares out what it still lacks."""
    sizes, spanning = columns.sizes.copy(), ink.column[which] != ink.right[which]
    np.maximum.at(sizes, ink.column[which[~spanning]], np.ceil(wanted[~spanning], dtype=float))
    for cell, width in zip(which[spanning].tolist(), wanted[spanning].tolist(), strict=True):
        span = sizes[ink.column[cell] : ink.right[cell] + 1]
        if span.sum() < width:
            span[:] = np.ceil(span * width / span.sum())
    return Track(sizes, columns.default)


def _room_to_merge(ink: Ink, wraps: Ints, parts: Ints, columns: Track, reserved: Callable[[], Ints]) -> Ints:
    """Each cell's last column, once notes that would wrap into towers have taken the cells beside them."""
    right = ink.right.copy()
    towers = wraps[(parts[wraps] == Part.NOTE) & ~ink.merged[wraps]]
    towers = towers[(ink.side[towers] == LEFT) & (ink.width[towers] > 2.5 * ink.room(columns, towers))]
    towers = towers[~ink.sheet.cells.has_formula[ink.cell[towers]]]
    if len(towers):
        taken = Locator(reserved())
        for cell, last in zip(towers.tolist(), ink.open_columns(towers)[1].tolist(), strict=True):
            beside = np.arange(ink.column[cell] + 1, last + 1)
            right[cell] += np.r_[taken.find(np.full(len(beside), ink.row[cell]), beside) >= 0, True].argmax()
    return right


def _too_tall(ink: Ink, which: Ints, right: Ints, columns: Track) -> tuple[Ints, Floats]:
    """Cells whose lines no row could hold, with the widths at which one can."""
    which = which[ink.is_text[which] & (right[which] == ink.right[which])]
    most = TALLEST_ROW * (ink.bottom[which] - ink.row[which] + 1) // (ink.font_size[which] * LINE_SPACING)
    wanted = columns.spans(ink.column[which], ink.right[which])
    for _ in range(12):
        over = ink.line_counts(which, (wanted - ink.padding[which]) * (1 - SLACK)) > most
        if not (over := over & (wanted < WIDEST_EVER)).any():
            break
        wanted[over] = np.minimum(wanted[over] * 1.4 + 20, WIDEST_EVER)
    return which, wanted


def _heights(
    ink: Ink, mended: Ints, wrapped: Mask, right: Ints, columns: Track, air: float
) -> tuple[Floats, Mask]:
    rows = ink.sheet.grid.rows
    heights = rows.padded(int(ink.bottom.max(initial=0)) + 1)
    fixed = np.zeros(len(heights), bool)
    merged = ink.merged | (right > ink.right)
    growing = ink.grows_its_row(merged, wrapped)
    which = distinct(mended, np.flatnonzero(growing))
    room = columns.spans(ink.column[which], right[which]) - ink.padding[which]
    needed = ink.heights(which, wrapped[which], room, SLACK)
    needed = np.where(needed > rows.default, np.minimum(needed + air, TALLEST_ROW), needed)
    spanning = ink.bottom[which] > ink.row[which]
    np.maximum.at(heights, ink.row[which[~spanning]], needed[~spanning])
    fixed[ink.row[which[merged[which]]]] = True
    for cell, height in zip(which[spanning].tolist(), needed[spanning].tolist(), strict=True):
        span = slice(ink.row[cell], ink.bottom[cell] + 1)
        if (lacking := height - heights[span].sum()) > 0:
            shown = heights[span] > 0
            heights[span] = np.minimum(heights[span] + shown * np.ceil(lacking / shown.sum()), TALLEST_ROW)
            fixed[span] = True
    return heights, fixed
