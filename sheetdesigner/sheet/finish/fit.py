"""Content population: the widths, wrapping and heights at which every cell can be read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np

from ...core.arrays import Floats, Ints, Mask, batches, distinct
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array, as_list, cells_as_areas, coalesce
from ...xlsx.grid import Grid, Track, has_chosen_size
from ...xlsx.moves import Moves
from ...xlsx.plan import Restyle
from ...xlsx.styles.model import Look
from ...xlsx.units import TALLEST_ROW
from ..draft import Draft
from ..job import Job
from ..measure.cells import LEFT, LINE_SPACING, MeasuredCells
from ..measure.defects import too_low, too_narrow
from ..model import Component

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
    wraps: Ints  # places among the measured cells
    merges: list[Area]
    heights: Floats  # by row
    fixed: Mask  # by row: the spreadsheet would not find this height by itself


def fit_cells(job: Job, draft: Draft) -> None:
    def reserved() -> Ints:
        return Moves(draft.plan.moves).areas(np.concatenate(job.demands.spans))

    has_header = any(block.header_rows for block in job.structure.blocks)
    sizing: Sizing = "confined" if draft.rearranged else "afresh" if job.unstyled and has_header else "mend"
    parts = parts_of(draft.measured, draft.structure.blocks)
    _adopt(draft, fit(draft.measured, parts, sizing, bool(job.marks), reserved))
    draft.refresh()


def _adopt(draft: Draft, fit: Fit) -> None:
    plan, measured = draft.plan, draft.measured
    plan.widths |= fit.widths
    plan.merges += fit.merges
    if len(fit.wraps):
        areas = coalesce(cells_as_areas(measured.row[fit.wraps], measured.column[fit.wraps]))
        plan.restyles.append(Restyle(Look(wrap=True), as_list(areas)))
    heights, fixed = fit.heights, fit.fixed
    automatic = measured.sheet.automatic_rows
    taller = heights[: len(automatic)] > measured.sheet.grid.rows.sizes + 0.05
    needed = taller & (~automatic | fixed[: len(automatic)])
    if not plan.empty or needed.any() or fixed[len(automatic) :].any():
        planned = measured.sheet.rows.where(has_chosen_size, len(heights))
        draft.set_heights(heights, fixed | planned[: len(heights)])


def parts_of(measured: MeasuredCells, blocks: list[Component]) -> Ints:
    tables = [block for block in blocks if block.form in ("table", "pairs")]
    bodies, headers = [each.area for each in tables], [each.header for each in tables if each.header_rows]
    parts = np.full(len(measured), Part.NOTE, np.int8)
    for part, areas in ((Part.BODY, bodies), (Part.HEADER, headers)):
        parts[Locator(as_array(areas)).find(measured.row, measured.column) >= 0] = part
    return parts


def _one_line(measured: MeasuredCells, which: Ints, widths: Floats) -> Floats:
    return widths * (1 + SLACK) + measured.padding[which] + 4


def _wrapped_width(measured: MeasuredCells, which: Ints, lines: Floats | float) -> Floats:
    """Wide enough for about that many lines, and for any word of ordinary length."""
    word = np.minimum(measured.longest_words(which), _ONE_LINE["note"]) * (1 + SLACK)
    wanted = np.maximum(measured.width[which] * (1.1 + SLACK) / lines, word) + measured.padding[which] + 4
    return np.minimum(wanted, _WIDEST)


def comfortable_widths(measured: MeasuredCells, which: Ints, parts: Ints) -> Floats:
    """What each of these table cells asks of a column that is sized afresh."""
    wanted = (
        _one_line(measured, which, np.maximum(measured.full_widths(which), measured.safe_widths(which)))
        + BREATH
    )
    header = parts[which] == Part.HEADER
    long = measured.is_text[which] & (
        wanted > np.where(header, _ONE_LINE["header"] + BREATH, _ONE_LINE["body"])
    )
    lines = np.where(header[long], np.clip(wanted[long] // 150, 2, 4), 2)
    wanted[long] = np.maximum(_wrapped_width(measured, which[long], lines), np.where(header[long], 0, 240))
    least = np.where(
        measured.sheet.cells.has_formula[measured.cell[which]], np.float32(_ERROR_WIDTH), NARROWEST
    )
    return np.maximum(wanted, least) * ~measured.adapts[which]


def fit(
    measured: MeasuredCells, parts: Ints, sizing: Sizing, designed: bool, reserved: Callable[[], Ints]
) -> Fit:
    """Columns and rows only grow. `reserved` gives the areas that no merge may swallow."""
    before, confined = measured.grid, sizing == "confined"
    columns = Track(before.columns.padded(int(measured.right.max(initial=0)) + 2), before.columns.default)
    resized = np.zeros(len(columns.sizes), bool)
    if sizing == "afresh":
        unsized = ~measured.sheet.columns.where(has_chosen_size, len(resized))
        for which in batches(
            np.flatnonzero((parts != Part.NOTE) & ~measured.merged & unsized[measured.column])
        ):
            columns = _widened(measured, which, comfortable_widths(measured, which, parts), columns)
            resized[measured.column[which]] = True
    for merged in (False, True):
        cut = np.flatnonzero(
            too_narrow(measured, columns, measured.safe_widths()) & (measured.merged == merged)
        )
        columns = _widened(measured, cut, _mending_widths(measured, cut, parts, columns, designed), columns)

    cut_text = too_narrow(measured, columns, measured.safe_widths()) & measured.is_text
    if sizing != "mend":  # a table's text stays in its column
        overlong = (measured.width > measured.room(columns)) | measured.has_line_feed()
        unwrapped = measured.is_text & ~measured.wrap & ~measured.adapts & (parts != Part.NOTE)
        cut_text |= overlong & unwrapped & (resized[measured.column] | confined)
    wraps, wrapped = np.flatnonzero(cut_text), measured.wrap | cut_text
    right = _room_to_merge(measured, wraps, parts, columns, reserved)
    mended = np.flatnonzero(cut_text | too_low(measured, Grid(columns, before.rows)))
    columns = _widened(measured, *_too_tall(measured, mended, right, columns), columns)

    if confined:
        tall = wrapped | (measured.font_size * LINE_SPACING > before.rows.default)
        mended = distinct(mended, np.flatnonzero(tall))
    heights, fixed = _heights(measured, mended, wrapped, right, columns, _AIR if confined else 0)
    changed = np.flatnonzero(resized | (columns.sizes != before.columns.padded(len(resized))))
    widths = dict(zip(changed.tolist(), columns.sizes[changed].tolist(), strict=True))
    grown = np.flatnonzero(right > measured.right)
    merges = np.stack(
        [measured.row[grown], measured.column[grown], measured.row[grown], right[grown]], axis=1
    )
    return Fit(widths, wraps, as_list(merges), heights, fixed)


def _mending_widths(
    measured: MeasuredCells, cut: Ints, parts: Ints, columns: Track, designed: bool
) -> Floats:
    """The width that each cut cell asks for: all on one line if that is modest, else enough to wrap in."""
    own = columns.spans(measured.column[cut], measured.right[cut])
    spill = measured.spill(columns, cut)
    wanted = np.maximum(
        _one_line(measured, cut, measured.width[cut]), measured.safe_widths(cut) + measured.padding[cut] + 4
    )
    part = parts[cut]
    if designed:
        modest = np.maximum(own * 1.4, own + 40)
    else:
        limits = np.array([_ONE_LINE["note"], _ONE_LINE["body"], _ONE_LINE["header"]])[part]
        modest = np.maximum(limits, own * 1.25)
    modest = np.where(measured.merged[cut], own * 1.12, np.minimum(modest, np.maximum(own + 24, _WIDEST)))
    # Text that already spills over empty cells needs only the rest.
    wanted = np.where((part == Part.NOTE) | (wanted > modest), wanted - spill, wanted)
    long = measured.is_text[cut] & (wanted > modest)
    lines = np.where(part == Part.BODY, 4 if designed else 2, np.where(part == Part.HEADER, 3, 5))[long]
    roomy = (spill > own)[long] & (part[long] == Part.NOTE) | measured.merged[cut][long]
    wanted[long] = np.where(roomy, 0, _wrapped_width(measured, cut[long], lines))
    return wanted


def _widened(measured: MeasuredCells, which: Ints, wanted: Floats, columns: Track) -> Track:
    """As in a CSS table, a cell that spans columns shares out what it still lacks."""
    sizes, spanning = columns.sizes.copy(), measured.column[which] != measured.right[which]
    np.maximum.at(sizes, measured.column[which[~spanning]], np.ceil(wanted[~spanning], dtype=float))
    for cell, width in zip(which[spanning].tolist(), wanted[spanning].tolist(), strict=True):
        span = sizes[measured.column[cell] : measured.right[cell] + 1]
        if span.sum() < width:
            span[:] = np.ceil(span * width / span.sum())
    return Track(sizes, columns.default)


def _room_to_merge(
    measured: MeasuredCells, wraps: Ints, parts: Ints, columns: Track, reserved: Callable[[], Ints]
) -> Ints:
    """Each cell's last column, once notes that would wrap into towers have taken the cells beside them."""
    right = measured.right.copy()
    towers = wraps[(parts[wraps] == Part.NOTE) & ~measured.merged[wraps]]
    towers = towers[
        (measured.side[towers] == LEFT) & (measured.width[towers] > 2.5 * measured.room(columns, towers))
    ]
    towers = towers[~measured.sheet.cells.has_formula[measured.cell[towers]]]
    if len(towers):
        taken = Locator(reserved())
        for cell, last in zip(towers.tolist(), measured.open_columns(towers)[1].tolist(), strict=True):
            beside = np.arange(measured.column[cell] + 1, last + 1)
            right[cell] += np.r_[
                taken.find(np.full(len(beside), measured.row[cell]), beside) >= 0, True
            ].argmax()
    return right


def _too_tall(measured: MeasuredCells, which: Ints, right: Ints, columns: Track) -> tuple[Ints, Floats]:
    """Cells whose lines no row could hold, with the widths at which one can."""
    which = which[measured.is_text[which] & (right[which] == measured.right[which])]
    most = (
        TALLEST_ROW
        * (measured.bottom[which] - measured.row[which] + 1)
        // (measured.font_size[which] * LINE_SPACING)
    )
    wanted = columns.spans(measured.column[which], measured.right[which])
    for _ in range(12):
        over = measured.line_counts(which, (wanted - measured.padding[which]) * (1 - SLACK)) > most
        if not (over := over & (wanted < WIDEST_EVER)).any():
            break
        wanted[over] = np.minimum(wanted[over] * 1.4 + 20, WIDEST_EVER)
    return which, wanted


def _heights(
    measured: MeasuredCells, mended: Ints, wrapped: Mask, right: Ints, columns: Track, air: float
) -> tuple[Floats, Mask]:
    rows = measured.sheet.grid.rows
    heights = rows.padded(int(measured.bottom.max(initial=0)) + 1)
    fixed = np.zeros(len(heights), bool)
    merged = measured.merged | (right > measured.right)
    growing = measured.grows_its_row(merged, wrapped)
    which = distinct(mended, np.flatnonzero(growing))
    room = columns.spans(measured.column[which], right[which]) - measured.padding[which]
    needed = measured.heights(which, wrapped[which], room, SLACK)
    needed = np.where(needed > rows.default, np.minimum(needed + air, TALLEST_ROW), needed)
    spanning = measured.bottom[which] > measured.row[which]
    np.maximum.at(heights, measured.row[which[~spanning]], needed[~spanning])
    fixed[measured.row[which[merged[which]]]] = True
    for cell, height in zip(which[spanning].tolist(), needed[spanning].tolist(), strict=True):
        span = slice(measured.row[cell], measured.bottom[cell] + 1)
        if (lacking := height - heights[span].sum()) > 0:
            shown = heights[span] > 0
            heights[span] = np.minimum(heights[span] + shown * np.ceil(lacking / shown.sum()), TALLEST_ROW)
            fixed[span] = True
    return heights, fixed
