"""Widens, wraps or merges the cells that are cut, and no others."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Floats, Ints, Mask, distinct
from ....text import lines
from ....xlsx.address import Area
from ....xlsx.areas import Locator, as_list, coalesce
from ....xlsx.grid import Grid, Track
from ....xlsx.units import TALLEST_ROW
from ....xlsx.worksheet.choices import Choices
from ...measure.cells import LEFT, MeasuredCells
from ...measure.defects import TOLERANCE, too_low, too_narrow
from .parts import Part
from .widths import (
    CLEARANCE,
    SLACK,
    WIDEST,
    WIDEST_EVER,
    longest_in_each_column,
    one_line_widths,
    widened,
    word_widths,
    wrapped_widths,
)

# These three are by `Part`: a note, the body, a heading.
_ONE_LINE = np.array([200, 380, 150])  # A cut text that needs a wider column than this wraps.
_LINES = np.array([3, 2, 3])  # A column grows until a text that is newly wrapped takes no more lines.
_LINES_IF_DESIGNED = np.array([3, 4, 3])
_LINES_IF_WRAPPED = 5  # Text that its author wrapped may take this many, or twice what its row holds.

# Any column may grow by this factor, or these pixels, to keep a text on one line.
_MODEST, _MODEST_PIXELS = 1.3, 40
_MODEST_IF_MERGED = 1.12  # A merge stretches several columns.
_MOST_IF_DESIGNED = 2  # The factor by which a designed sheet's column may grow for text that already wraps.
_BRINK = np.float32(3)  # pixels
_TOWER = 2.5  # A note that would wrap into more lines than this is worth a merge.
_WIDEST_CHOICE = 300  # A drop-down list with a longer entry is not fitted.
_MOST_AREAS_OF_A_LIST = 50
_TEXTS_TRIED = 20  # Of each column's texts, only the longest decide how wide it gets for wrapping.


@dataclass(frozen=True)
class Mender:
    measured: MeasuredCells
    parts: Ints
    confined: Mask  # These cells' text stays inside its own column, even beside an empty cell.
    restyled: Mask  # These cells have a new format.
    settled: Mask  # These columns were sized afresh, for their texts to wrap if they do not fit.
    designed: bool  # The author's proportions matter more than how many lines a text takes.

    def cut(self, columns: Track) -> Mask:
        """Returns the cells that do not fit across, in some state."""
        measured, widths = self.measured, self.measured.safe_widths()
        # A number that we made wider must not be left on the brink of ###, as programs differ a little.
        cut = too_narrow(measured, columns, widths + _BRINK * (self.restyled & ~measured.is_text))
        confined = self.confined | (self.restyled & measured.merged)
        which = np.flatnonzero(confined & measured.is_text & ~measured.wrap & ~measured.adapts)
        overflows = widths[which] > measured.room(columns, which)
        cut[which] |= overflows | measured.has_line_feed()[which]
        return cut

    def widened_for_one_line(self, columns: Track) -> Track:
        """Widens for every cut number, and for each cut text that then fits on one line at a modest cost."""
        measured = self.measured
        for merged in (False, True) if measured.merged.any() else (False,):
            cut = np.flatnonzero(self.cut(columns) & (measured.merged == merged))
            own = columns.spans(measured.column[cut], measured.right[cut])
            wanted, spill = one_line_widths(measured, cut), self._spill(columns, cut)
            modest = self._modest_widths(cut, own, spill)
            # A table's text gets a column of its own if it can. Otherwise it needs only what it lacks.
            wanted = np.where((self.parts[cut] == Part.NOTE) | (wanted > modest), wanted - spill, wanted)
            wraps = measured.is_text[cut] & ((wanted > modest) | measured.has_line_feed()[cut])
            columns = widened(measured, cut[~wraps], wanted[~wraps], columns)
        return columns

    def widened_for_choices(self, columns: Track, lists: Iterable[Choices]) -> Track:
        """Makes room in tables for the longest entry of each drop-down list."""
        measured = self.measured
        for areas, texts in lists:
            for area in as_list(coalesce(areas)[:_MOST_AREAS_OF_A_LIST]):
                # The heading stands in for a column in which nothing has been chosen yet.
                cells = measured.within(area._replace(top=area.top - 1))
                cells = cells[(self.parts[cells] != Part.NOTE) & ~measured.merged[cells]][::-1]
                cells = cells[np.unique(measured.column[cells], return_index=True)[1]]
                cells = cells[(self.parts[cells] == Part.HEADER) | ~(measured.wrap | measured.adapts)[cells]]
                for face, part, ems in measured.ruler.by_face(measured.style[cells], measured.styles):
                    longest, own = lines.widths(texts, face).max() * ems, cells[part]
                    wanted = longest * (1 + SLACK) + measured.padding[own] + CLEARANCE
                    cut = (longest / TOLERANCE > measured.room(columns, own)) & (wanted <= _WIDEST_CHOICE)
                    columns = widened(measured, own[cut], wanted[cut], columns)
        return columns

    def merges(self, columns: Track, cut: Ints, reserved: Ints) -> dict[int, Area]:
        """Returns, by cell, the merges that save cut notes from wrapping into towers."""
        measured = self.measured
        notes = cut[(self.parts[cut] == Part.NOTE) & ~measured.merged[cut]]
        notes = notes[(measured.side[notes] == LEFT) | measured.reads_right_to_left[notes]]
        notes = notes[measured.width[notes] > _TOWER * measured.room(columns, notes)]
        notes = notes[~measured.sheet.cells.has_formula[measured.cell[notes]]]
        taken, merges = Locator(reserved), {}
        for note, last in zip(notes.tolist(), measured.open_columns(notes)[1].tolist(), strict=True):
            area = Area.cell(int(measured.row[note]), int(measured.column[note]))
            right = _last_free_column(measured, taken, area._replace(right=last))
            if right > area.left:
                merges[note] = area._replace(right=right)
        return merges

    def widened_for_wrapping(self, columns: Track, newly: Ints, merged: Ints) -> Track:
        """Widens so that no row balloons, for texts that are to wrap and for wrapped ones that are cut."""
        measured, rows = self.measured, self.measured.grid.rows
        low = too_low(measured, Grid(columns, rows)) & measured.wrap & ~measured.rotated
        which = distinct(newly, np.flatnonzero(low))
        which = which[~np.isin(which, merged, kind="table")]
        which = which[longest_in_each_column(measured, which, _TEXTS_TRIED)]
        if not len(which):
            return columns
        own, wrapped = columns.spans(measured.column[which], measured.right[which]), measured.wrap[which]
        held = rows.spans(measured.row[which], measured.bottom[which]) // measured.line_height[which]
        lines = (_LINES_IF_DESIGNED if self.designed else _LINES)[self.parts[which]]
        lines = np.where(wrapped, np.maximum(2 * held, _LINES_IF_WRAPPED), np.maximum(held, lines))
        most = np.minimum(np.where(wrapped & self.designed, own * _MOST_IF_DESIGNED, WIDEST), WIDEST)
        most = np.where(measured.column[which] != measured.right[which], own, most)
        least = np.maximum(own, word_widths(measured, which) - CLEARANCE)
        wanted = wrapped_widths(measured, which, lines.astype(np.int64), least, most)
        wanted = self._within_the_tallest_row(which, wanted)
        # Text that runs on over empty cells may need less to stay on one line than to wrap.
        unwrapped = one_line_widths(measured, which) - self._spill(columns, which)
        wanted = np.where(wrapped | measured.has_line_feed()[which], wanted, np.minimum(wanted, unwrapped))
        return widened(measured, which, wanted, columns)

    def _within_the_tallest_row(self, which: Ints, widths: Floats) -> Floats:
        measured = self.measured
        room = TALLEST_ROW * (measured.bottom[which] - measured.row[which] + 1)
        lines = (room // measured.line_height[which]).astype(np.int64)
        return wrapped_widths(measured, which, lines, widths, np.full(len(which), WIDEST_EVER))

    def _spill(self, columns: Track, which: Ints) -> Floats:
        spill, free = np.zeros(len(which)), ~self.confined[which]
        spill[free] = self.measured.spill(columns, which[free])
        return spill

    def _modest_widths(self, cut: Ints, own: Floats, spill: Floats) -> Floats:
        """Returns the most that each cut text may make of its column to stay on one line."""
        modest = own + np.maximum((own + spill) * (_MODEST - 1), _MODEST_PIXELS * self.designed)
        if not self.designed:
            modest = np.maximum(modest, _ONE_LINE[self.parts[cut]])
        modest = np.minimum(modest, np.maximum(own + _MODEST_PIXELS, WIDEST))
        modest = np.where(self.settled[self.measured.column[cut]] & self.confined[cut], own, modest)
        return np.where(
            self.measured.column[cut] != self.measured.right[cut], own * _MODEST_IF_MERGED, modest
        )


def _last_free_column(measured: MeasuredCells, taken: Locator, stretch: Area) -> int:
    """Returns how far a note may be merged along its empty stretch.

    A merge that touches other cells, even at a corner, joins their list, which can then not be sorted.
    """
    cells, row = measured.sheet.cells, stretch.top
    around = cells.within(Area(row - 1, stretch.left - 1, row + 1, stretch.right + 1))
    others = around[
        cells.filled[around] & ((cells.row[around] != row) | (cells.column[around] != stretch.left))
    ]
    last = int(cells.column[others].min(initial=stretch.right + 2)) - 2
    columns = np.arange(stretch.left + 1, last + 1)
    reserved = taken.find(np.full(len(columns), row), columns) >= 0
    return stretch.left + int(np.r_[reserved, True].argmax())
