"""The fitting pass: columns first, then rows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....core.arrays import Ints, Mask, groups, runs
from ....xlsx.address import Area
from ....xlsx.areas import Locator, as_array, as_list, cells_as_areas, coalesce, meeting
from ....xlsx.grid import Track, has_chosen_size, is_concealed, is_fitted
from ....xlsx.moves import Moves
from ....xlsx.page.reader import read_page_setup
from ....xlsx.plan import Restyle
from ....xlsx.styles.model import Look
from ....xlsx.worksheet.choices import Choices, read_choices
from ...changes import Wording
from ...draft import Draft
from ...job import Job
from ...measure.cells import MeasuredCells
from ...measure.screen import GUTTER
from ...model import Component
from .heights import Heights, fit_heights
from .mending import Mender
from .parts import Part, cells_in, is_tabular, parts_of
from .prose import LINE, long_lines
from .table_widths import TableColumns
from .widths import widened

SIZED = Wording(
    "column-widths",
    "sized the columns of 1 table",
    "sized the columns of {count} tables",
    "columns are not sized to their contents",
)
WIDENED = Wording(
    "widened", "widened 1 column", "widened {count} columns", "text is cut off or numbers show as ###"
)
WRAPPED = Wording(
    "wrapped",
    "wrapped long text in {cells}",
    "wrapped long text in {count} columns",
    "long text does not wrap",
)
MERGED = Wording(
    "merged",
    "merged {cells} to hold a long note",
    "merged empty cells to hold {count} long notes",
    "a note is cut off",
)
HEIGHTENED = Wording(
    "heightened",
    "made room for the text in {cells}",
    "made rows taller in {count} places",
    "rows are too low for their text",
)
SPACED = Wording("row-heights", "spaced out the rows", "spaced out the rows", "rows are cramped")

_USUAL_CHART = 480  # pixels
_MOST_PLACES_LISTED = 100  # More rows than this are reported as one range.


def fit_cells(job: Job, draft: Draft) -> None:
    if len(draft.measured):
        # A title that needed no styling still gets a row that fits it.
        title = () if draft.structure.title is None else (draft.structure.title,)
        numbers = [] if _keeps_its_proportions(job, draft) else sorted({*draft.styled, *title} - draft.mended)
        styled = [draft.structure.components[number] for number in numbers]
        _fit_columns(job, draft, list(filter(is_tabular, styled)))
        draft.refresh()
        _fit_rows(draft, styled)
        draft.refresh()


def _keeps_its_proportions(job: Job, draft: Draft) -> bool:
    """Only defects are mended on a sheet that keeps its look, or whose author made it fall on its pages."""
    if not draft.styled or job.keeps_design:
        return True
    page = read_page_setup(job.book, job.sheet, draft.plan)
    return page.is_paginated and not page.fit  # A sheet that is fitted to its pages gains none.


def _fit_columns(job: Job, draft: Draft, tables: list[Component]) -> None:
    measured = draft.measured.opened
    parts = parts_of(measured, draft.structure.blocks)
    styled = cells_in(measured, (table.area for table in tables)) & (parts != Part.NOTE)
    count = max([int(measured.right.max()), *(table.area.right for table in tables)]) + 2
    before = Track(measured.sheet.grid.columns.padded(count), measured.sheet.grid.columns.default)

    table_columns = TableColumns(measured, parts, tables, styled, _room_for_charts(draft, measured))
    visible = _visible_columns(draft, before, tables)
    chosen = draft.sheet.columns.where(
        lambda each: has_chosen_size(each) and not is_fitted(each), len(visible)
    )
    free = visible if draft.rearranged else visible & ~chosen
    if draft.rearranged:
        sized = table_columns.as_laid_out(before, free)
    else:
        may_shrink = _may_shrink(draft, measured, ~styled & (parts != Part.NOTE), len(free))
        sized = table_columns.sized(before, free, may_shrink) if free.any() else before
        sized = table_columns.eased(sized, visible & ~free) if (visible & ~free).any() else sized

    confined = (parts != Part.NOTE) if draft.rearranged else styled
    mender = Mender(
        measured,
        parts,
        confined,
        restyled=measured.style >= len(job.book.styles),
        settled=free,
        designed=bool(job.kind.sign) and (job.kind.is_a_page or not job.settings.restyle),
    )
    columns = mender.widened_for_one_line(mender.widened_for_choices(sized, _choices(job, draft)))
    even = Track(np.where(free, sized.sizes, before.sizes), before.default)  # Easing may part like columns.
    columns = _wrap(job, draft, mender, table_columns.kept_even(even, columns))
    if _may_reflow(job, draft):
        columns = _wrap_prose(job, draft, measured, columns)

    resized = sized.sizes != before.sizes
    for table in tables:
        if resized[table.area.left : table.area.right + 1].any():
            draft.note(SIZED, table.area)
    for number in np.flatnonzero((columns.sizes > sized.sizes) & ~resized).tolist():
        draft.note(WIDENED, Area(int(measured.row[0]), number, int(measured.row[-1]), number))
    # Once a table is sized, all its columns state their widths, so that a second run leaves them alone.
    changed = np.flatnonzero((columns.sizes != before.sizes) | (free & resized.any()))
    draft.plan.widths |= dict(zip(changed.tolist(), columns.sizes[changed].tolist(), strict=True))


def _room_for_charts(draft: Draft, measured: MeasuredCells) -> float:
    """Returns the width that the tables should leave for a chart that stands on their right."""
    if draft.rearranged:
        return 0
    edge = draft.sheet.grid.columns.start(int(measured.right.max()) + 1)
    charts = (
        box for box, each in zip(draft.before.drawings, draft.sheet.drawings, strict=True) if each.chart
    )
    return max(
        (min(box.width, _USUAL_CHART) + GUTTER for box in charts if box.right > edge and box.left > edge / 2),
        default=0,
    )


def _visible_columns(draft: Draft, columns: Track, tables: list[Component]) -> Mask:
    """Returns the columns of these tables that are not hidden."""
    used = np.zeros(len(columns.sizes), bool)
    for table in tables:
        used[table.area.left : table.area.right + 1] = True
    return used & ~draft.measured.sheet.columns.where(is_concealed, len(used)) & (columns.sizes > 0)


def _may_shrink(draft: Draft, measured: MeasuredCells, other_tables: Mask, count: int) -> Mask:
    """A column keeps its room if it has a stated width, or if something else than a styled table uses it."""
    may_shrink = ~draft.sheet.columns.where(has_chosen_size, count)
    may_shrink[measured.column[other_tables]] = False
    # Text in the colour of its ground needs no room, but is still read by selecting it.
    may_shrink[measured.column[measured.invisible & (measured.safe_widths() > 0)]] = False
    spanning = measured.sheet.merges[measured.sheet.merges[:, 1] != measured.sheet.merges[:, 3]]
    drawn = as_array(measured.grid.area(box) for box in draft.before.drawings)
    for left, right in set(map(tuple, np.concatenate([spanning, drawn])[:, 1::2].tolist())):
        may_shrink[left : right + 1] = False
    return may_shrink


def _choices(job: Job, draft: Draft) -> Iterator[Choices]:
    for areas, texts in read_choices(job.book, job.sheet):
        yield Choices(Moves(draft.plan.moves).areas(areas), texts)


def _wrap(job: Job, draft: Draft, mender: Mender, columns: Track) -> Track:
    """Wraps the text that is still cut, and returns the columns as that needs them."""
    measured = mender.measured
    cut = np.flatnonzero(mender.cut(columns))
    has_notes = (mender.parts[cut] == Part.NOTE).any()
    merges = mender.merges(columns, cut, _reserved(job, draft)) if has_notes else {}
    wider = mender.widened_for_wrapping(columns, cut, np.array(list(merges), np.int64))
    if (wider.sizes != columns.sizes).any():
        cut = np.flatnonzero(mender.cut(wider))
    _plan_wrapping(draft, measured, cut, [merges[cell] for cell in cut.tolist() if cell in merges])
    return wider


def _may_reflow(job: Job, draft: Draft) -> bool:
    """Text that can be read as it is wraps only on a sheet that takes the house style, and only once."""
    return not (job.kind.sign or job.is_finished or _keeps_its_proportions(job, draft))


def _wrap_prose(job: Job, draft: Draft, measured: MeasuredCells, columns: Track) -> Track:
    """Wraps the lines of prose that would run off the page, and returns the columns as that needs them."""
    if not (lines := long_lines(measured, draft.structure.blocks, columns)):
        return columns
    taken = np.vstack([_reserved(job, draft), as_array(draft.plan.merges)])
    lines = {cell: area for cell, area in lines.items() if area.size == 1 or not meeting(taken, area).any()}
    cells = np.array(list(lines), np.int64)
    _plan_wrapping(draft, measured, cells, [area for area in lines.values() if area.size > 1])
    _restyle(draft, Look(vertical="top"), measured, cells)
    alone = np.array([cell for cell, area in lines.items() if area.size == 1], np.int64)
    return widened(measured, alone, np.full(len(alone), LINE), columns)


def _reserved(job: Job, draft: Draft) -> Ints:
    """Returns the ranges that formulas and rules read, which no merge may enter."""
    return Moves(draft.plan.moves).areas(np.concatenate(job.demands.spans))


def _plan_wrapping(draft: Draft, measured: MeasuredCells, cells: Ints, merges: list[Area]) -> None:
    for area in merges:
        draft.plan.merges.append(area)
        draft.note(MERGED, area)
    _restyle(draft, Look(wrap=True), measured, cells)
    for column, places in groups(measured.column[cells]):
        rows = measured.row[cells[places]]
        draft.note(WRAPPED, Area(int(rows.min()), column, int(rows.max()), column))


def _fit_rows(draft: Draft, styled: list[Component]) -> None:
    measured, heights = draft.measured, fit_heights(draft, styled)
    # Some viewers need the heights of wrapped rows stored, but that alone is no reason to change a sheet.
    if draft.plan.empty and not heights.mended.any() and not heights.airy.any():
        return
    planned = draft.plan.heights
    draft.set_heights(heights.pixels, heights.fixed)
    aligned = _align_rows(draft, heights, styled)
    if (heights.airy.any() and draft.plan.heights != planned) or aligned:
        draft.note(SPACED)
    places = runs(heights.mended & ~heights.airy)
    for first, last in places if len(places) <= _MOST_PLACES_LISTED else [(places[0][0], places[-1][1])]:
        columns = measured.column[measured.within(Area(first, 1, last, 1).whole_rows)].tolist() or [1]
        draft.note(HEIGHTENED, Area(first, min(columns), last, max(columns)))


def _align_rows(draft: Draft, heights: Heights, styled: list[Component]) -> bool:
    """A tall row reads from its top, unless the author aligned the table. Returns whether any changed."""
    measured = draft.measured
    tables = Locator(as_array(each.body for each in styled if each.table and not each.table.marks.vertical))
    cells = np.flatnonzero(heights.tall[measured.row])
    cells = cells[(tables.find(measured.row[cells], measured.column[cells]) >= 0) & ~measured.rotated[cells]]
    _restyle(draft, Look(vertical="top"), measured, cells)
    return bool(len(cells))


def _restyle(draft: Draft, look: Look, measured: MeasuredCells, cells: Ints) -> None:
    if len(cells):
        areas = coalesce(cells_as_areas(measured.row[cells], measured.column[cells]))
        draft.plan.restyles.append(Restyle(look, as_list(areas)))
