"""The visible cells of a sheet, each with the size of its text as displayed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...core.arrays import Floats, Ints, Mask, distinct, spread
from ...core.geometry import PIXELS_PER_POINT
from ...text import lines
from ...text.fonts import TALL_SCRIPT_SPACING, Face, is_unfamiliar, line_pixels
from ...text.numbers import displayed
from ...xlsx.address import LAST_COLUMN, Area
from ...xlsx.areas import Locator, cells_within, keys
from ...xlsx.cells.values import Kind
from ...xlsx.concealment import covered, hides_value, open_grid
from ...xlsx.grid import Grid, Track
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Style
from ...xlsx.units import TALLEST_ROW
from .ruler import Ruler
from .traits import Trait

MARGIN = 3  # The pixels of a cell's width that text cannot use.
FILTER_BUTTON = 20  # The button's 17 pixels, and a margin.
INDENT = 9  # The pixels in each step of indent, where a digit of the Normal font has 7.
SLIVER = 3  # A row or column thinner than this was made so to hide it.
LEFT, CENTRE, RIGHT = -1, 0, 1
STACKED = 255  # The rotation that stands for upright letters, one under the other.

_SQUEEZE = 1.15  # A row of the usual height still shows a line that would like this much more.
_RAGGED = 1.15  # Wrapped lines are seldom full, so they add up to this much more than the text.
_DAY, _FEWEST_DAYS = 48, 6  # A calendar has this many columns, narrower than these pixels.
_MOST_INDENT = 3000  # pixels; no column is wider
_HEADLINE = 28  # points
_SIDES = {"center": CENTRE, "right": RIGHT}


class MeasuredCells:
    """Arrays with an entry for each cell that shows something, in reading order. Lengths are pixels.

    A parameter named `which` holds places in these arrays, and `cell` turns those into the sheet's.
    """

    def __init__(self, sheet: Sheet, styles: Sequence[Style], ruler: Ruler) -> None:
        self.sheet, self.styles, self.ruler = sheet, styles, ruler
        cells, (columns, rows) = sheet.cells, open_grid(sheet)
        shown = (cells.kind != Kind.EMPTY) | cells.unknown
        bottom, right, merged = cells.row, cells.column, np.zeros(len(cells), bool)
        if len(sheet.merges):
            merge = Locator(sheet.merges).find(cells.row, cells.column)
            merged, bottom, right = merge >= 0, bottom.copy(), right.copy()
            top, left, bottom[merged], right[merged] = sheet.merges[merge[merged]].T
            shown[merged] &= (top == cells.row[merged]) & (left == cells.column[merged])
        for track, first, last in ((columns, cells.column, right), (rows, cells.row, bottom)):
            if min(track.sizes[1:].min(initial=SLIVER), track.default) < SLIVER:
                shown &= track.spans(first, last) >= SLIVER
        which = slice(None) if shown.all() else np.flatnonzero(shown)  # A slice copies nothing.
        self.cell = np.arange(len(cells), dtype=np.int32)[which]
        self.row, self.column = cells.row[which], cells.column[which]
        self.bottom, self.right = bottom[which], right[which]  # These differ only for a merged cell.
        self.merged: Mask = merged[which]
        self.is_text: Mask = cells.kind[which] == Kind.TEXT
        self.guessed: Mask = cells.unknown[which]  # A formula whose result is unknown has a guessed size.
        self.source, self.style = cells.source[which], cells.style[which]
        self._used_styles = distinct(self.style).tolist()
        self._sizes = ruler.measure(self.source, self.style, styles)
        self.width = self._sizes.least.take(self.source)  # The least that shows it on one line.

    def __len__(self) -> int:
        return len(self.cell)

    @property
    def opened(self) -> MeasuredCells:
        """The same sheet with its collapsed and filtered rows shown, as they will be after a click."""
        sheet = self.sheet.with_rows_opened()
        return self if sheet is self.sheet else MeasuredCells(sheet, self.styles, self.ruler)

    # What each cell's format says.

    def by_style(self, read: Callable[[Style], float], dtype: DTypeLike) -> NDArray[Any]:
        """Returns what `read` says of each cell's style."""
        values = [read(self.styles[style]) for style in self._used_styles]
        if len(set(values)) == 1:
            return np.full(len(self), values[0], dtype)
        table = np.zeros(max(self._used_styles, default=0) + 1, dtype)
        table[self._used_styles] = values
        return table.take(self.style)

    @cached_property
    def wrap(self) -> Mask:
        wraps: Mask = self.by_style(lambda style: style.wrap, bool)
        return wraps & self.is_text

    @cached_property
    def rotated(self) -> Mask:
        return self.by_style(lambda style: bool(style.rotation), bool)

    @cached_property
    def shrinks(self) -> Mask:
        """The spreadsheet shrinks or repeats these to fill their cells. Wrapping overrides shrinking."""
        return self.by_style(lambda s: (s.shrink and not s.wrap) or s.horizontal == "fill", bool)

    @cached_property
    def invisible(self) -> Mask:
        """Nobody can see these, whatever a conditional format does: their format hides them, or a cover."""
        unseen: Mask = self.by_style(_is_camouflaged, bool)
        if unseen.any():
            unseen &= ~self.ruler.recoloured[self.source] & ~self.ruler.have(Trait.RICH, self.source)
        unseen |= (self.safe_widths() == 0) | covered(self.sheet, self.source)
        return unseen

    @cached_property
    def adapts(self) -> Mask:
        """No column is too narrow for these."""
        headlines: Mask = self.by_style(_is_a_display_face, bool)
        return self.shrinks | self.rotated | self.invisible | (headlines & self.is_text)

    @cached_property
    def side(self) -> Ints:
        """Holds LEFT, CENTRE or RIGHT: where a text would stand in each cell."""
        side: Ints = self.by_style(lambda style: _SIDES.get(style.horizontal, LEFT), np.int8)
        if not self.sheet.right_to_left and self.reads_right_to_left.any():
            side[self.reads_right_to_left & self.by_style(lambda s: s.horizontal == "general", bool)] = RIGHT
        return side

    @cached_property
    def reads_right_to_left(self) -> Mask:
        """These texts start in Hebrew or Arabic, so they stand on the right unless they are aligned."""
        return self.ruler.have(Trait.RIGHT_TO_LEFT, self.source)

    @cached_property
    def font_size(self) -> Floats:
        return self.by_style(lambda style: style.font.size * PIXELS_PER_POINT, np.float32)

    @cached_property
    def line_height(self) -> Floats:
        """Holds the height of one line. For rich text it is that of the tallest run."""
        heights = self.by_style(lambda style: line_pixels(style.font.name, style.font.size), np.float32)
        if len(rich := np.flatnonzero(self._shows_runs)):
            heights[rich] = [max(span.line_height for span in text.spans) for text in self._laid_out(rich)]
        if (tall := self.ruler.have(Trait.TALL_SCRIPT, self.source)).any():
            heights[tall] = np.maximum(heights[tall], self.font_size[tall] * TALL_SCRIPT_SPACING)
        return heights

    @cached_property
    def _shows_runs(self) -> Mask:
        """These hold rich text that can be seen, so the fonts of its runs count."""
        rich = self.ruler.have(Trait.RICH, self.source)
        return rich & ~self.invisible if rich.any() else rich

    @cached_property
    def buttoned(self) -> Mask:
        """These headings need room for a filter button."""
        buttoned = np.zeros(len(self), bool)
        for each in self.sheet.filters:
            buttoned[self.making_room(each.buttons)] = True
        return buttoned

    def making_room(self, buttons: Area) -> Ints:
        """Returns the headings that make room for these buttons. A calendar's days stay narrow."""
        in_row = self.within(buttons.whole_rows)
        own = in_row[(buttons.left <= self.right[in_row]) & (self.right[in_row] <= buttons.right)]
        days = ~self.is_text[own] & (self.sheet.grid.columns.spans(self.column[own], self.right[own]) < _DAY)
        return own[~days] if days.sum() >= _FEWEST_DAYS else own

    @cached_property
    def padding(self) -> Ints:
        """Holds the pixels of each cell's width that its margin, indent and filter button take."""
        step = max(round(INDENT * self.sheet.digit / 7), INDENT)
        padding = self.by_style(lambda s: MARGIN + min(max(s.indent, 0) * step, _MOST_INDENT), np.int16)
        if len(heads := np.flatnonzero(self.buttoned)):
            own, side = padding[heads], self.side[heads]
            # An indent on the right is the button's room. Centred text loses that room on both sides.
            beside = np.where(side == RIGHT, MARGIN, own) + np.where(side == CENTRE, 2, 1) * FILTER_BUTTON
            padding[heads] = np.maximum(own, beside)
        return padding

    def painted(self, cells: Ints) -> bool:
        """Returns whether any of these of the sheet's cells has a fill or a border."""
        return any(self.styles[style].visible for style in set(self.sheet.cells.style[cells].tolist()))

    # What each cell shows, and how wide that is. `Sizes` describes the three widths.

    def safe_widths(self, which: Ints | slice = slice(None)) -> Floats:
        return self._sizes.safe.take(self.source[which])

    def full_widths(self, which: Ints | slice = slice(None)) -> Floats:
        return self._sizes.full.take(self.source[which])

    def characters(self, which: Ints | slice = slice(None)) -> Floats:
        return self._sizes.characters.take(self.source[which]).astype(np.float32)

    def has_line_feed(self) -> Mask:
        return self.ruler.have(Trait.LINE_FEED, self.source)

    def texts(self, which: Ints) -> list[str]:
        return self.sheet.cells.texts(self.cell[which]).tolist()  # type: ignore[no-any-return]

    def displayed(self, place: int) -> str:
        cells, cell = self.sheet.cells, self.cell[place : place + 1]
        if cells.kind[cell[0]] != Kind.NUMBER:
            return str(cells.texts(cell)[0])
        code = self.styles[self.style[place]].number_format
        return displayed(float(cells.numbers(cell)[0]), code, cells.contents.date1904)

    def longest_words(self, which: Ints) -> Floats:
        longest = np.zeros(len(which))
        for face, part, ems in self._by_face(which):
            longest[part] = lines.longest_words(self._laid_out(which[part]), face) * ems
        return longest

    # How text wraps, and how tall it is.

    def line_counts(self, which: Ints, room: Floats) -> Ints:
        """Returns how many lines these cells take when they wrap in that much room."""
        counts = np.ones(len(which), np.int64)
        for face, part, ems in self._by_face(which):
            counts[part] = lines.line_counts(
                self._laid_out(which[part]), face, np.maximum(room[part], 1) / ems
            )
        return counts

    def text_heights(self, which: Ints, wrapped: Mask, room: Floats) -> Floats:
        """Returns the height of each cell's text. `wrapped` and `room` have an entry for each of `which`."""
        if not len(which):
            return np.zeros(0)
        heights, rotated = self.line_height[which].astype(float), self.rotated[which]
        rich = self._shows_runs[which]
        plain, mixed = np.flatnonzero(wrapped & ~rich & ~rotated), np.flatnonzero(wrapped & rich & ~rotated)
        heights[plain] *= self.line_counts(which[plain], room[plain])
        for face, part, ems in self._by_face(which[mixed]):
            own = mixed[part]
            heights[own] = lines.mixed_heights(
                self._laid_out(which[own]), face, np.maximum(room[own], 1) / ems
            )
        padded = np.flatnonzero(wrapped & self.ruler.have(Trait.BLANK_LAST_LINE, self.source[which]))
        if len(padded):
            heights[padded] += self._blank_heights(which[padded])
        if rotated.any():
            heights[rotated] = self._rotated_heights(which[rotated], wrapped[rotated], room[rotated])
        return heights

    def heights(self, which: Ints, wrapped: Mask, room: Floats, slack: float) -> Floats:
        """Returns the height that each cell needs. `slack` is the share of room left for other programs."""
        if not len(which):
            return np.zeros(0)
        needed = self.text_heights(which, wrapped, room * (1 - slack))
        needed = np.ceil(np.where(self.rotated[which], needed * (1 + slack) + MARGIN, needed) - 0.01)
        usual = self.sheet.grid.rows.default
        return np.where(needed > usual * _SQUEEZE, np.minimum(needed, TALLEST_ROW), np.minimum(needed, usual))

    def grows_its_row(self, merged: Mask, wrapped: Mask) -> Mask:
        """Returns the cells for which the spreadsheet makes an automatic row taller by itself."""
        large = self.line_height > self.sheet.grid.rows.default * _SQUEEZE
        return self.sheet.automatic_rows.take(self.row) & ~merged & (wrapped | large | self.rotated)

    @cached_property
    def grid(self) -> Grid:
        """The geometry on the screen, where automatic rows have grown."""
        columns, rows = self.sheet.grid
        which, heights = np.flatnonzero(self.grows_its_row(self.merged, self.wrap)), rows.sizes.copy()
        needed = self.heights(which, self.wrap[which], self.room(columns, which), 0)
        np.maximum.at(heights, self.row[which], needed)
        return Grid(columns, Track(heights, rows.default))

    # Where each cell is, and how much room it has.

    def within(self, area: Area) -> Ints:
        return cells_within(self.row, self.column, area)

    def room(self, columns: Track, which: Ints | slice = slice(None)) -> Floats:
        """Returns the width that the cells' text may take, at these column widths."""
        return columns.spans(self.column[which], self.right[which]) - self.padding[which]

    def spill(self, columns: Track, which: Ints) -> Floats:
        """Returns the room that unwrapped text finds in the empty cells beside it."""
        if not len(which):
            return np.zeros(0)
        (first, last), side = self.open_columns(which), self.side[which]
        before = columns.spans(first, self.column[which] - 1)
        after = columns.spans(self.right[which] + 1, last)
        return np.where(side == LEFT, after, np.where(side == RIGHT, before, 2 * np.minimum(before, after)))

    def open_columns(self, which: Ints) -> tuple[Ints, Ints]:
        """Returns the first and last column of the empty stretch around each cell, where text may spill."""
        left, right = self.column[which].copy(), self.right[which].copy()
        free = np.flatnonzero(self.is_text[which] & ~self.merged[which] & ~self.buttoned[which])
        free = free[~self._fades_beside(which[free])]
        if len(free):
            stops = self._stops(distinct(self.row[which[free]]))
            own = keys(self.row[which[free]], left[free])
            place = stops.searchsorted(own)
            right[free] = np.minimum(left[free] + (stops[place + 1] - own) - 1, LAST_COLUMN)
            left[free] = np.maximum(left[free] - (own - stops[place - 1]) + 1, 1)
        return left, right

    def _stops(self, rows: Ints) -> Ints:
        """Returns, as sorted keys, what stops spilling text in these rows: filled cells and merges' sides."""
        cells, merges = self.sheet.cells, self.sheet.merges
        first = rows.searchsorted(merges[:, 0])
        merge, row = spread(first, rows.searchsorted(merges[:, 2], "right") - first)
        sides = [keys(rows[row], merges[merge, side]) for side in (1, 3)]
        in_rows = np.zeros(len(self.sheet.rows.kinds), bool)
        in_rows[rows] = True
        filled = cells.filled & in_rows[cells.row]
        stops = np.concatenate([[0], keys(cells.row[filled], cells.column[filled]), *sides, [2**60]])
        stops.sort(kind="stable")
        return stops

    def _fades_beside(self, which: Ints) -> Mask:
        """Pale text on a fill cannot be read where it runs on over a cell that has none."""
        fades: Mask = self.by_style(lambda style: style.is_reversed, bool)[which]
        if len(pale := which[fades]):
            columns = np.clip(self.column[pale] + np.where(self.side[pale] == RIGHT, -1, 1), 1, LAST_COLUMN)
            filled = np.array([style.is_coloured for style in self.styles])
            fades[fades.copy()] = ~filled[self.sheet.styles_at(self.row[pale], columns)]
        return fades

    def _blank_heights(self, which: Ints) -> Floats:
        """Empty lines at the end of a text push the rest of it up, unless it stands at its cell's top."""
        counts = np.array(list(map(lines.blank_last_lines, self.texts(which))))
        is_pushed = self.by_style(lambda style: style.vertical != "top", bool)[which]
        heights: Floats = counts * is_pushed * self.line_height[which]
        return heights

    def _rotated_heights(self, which: Ints, wrapped: Mask, room: Floats) -> Floats:
        """Rotated text runs up the row, and wraps into as many lines as the column's width can hold."""
        rotation = np.array([style.rotation for style in self.styles])[self.style[which]]
        line, stacked = self.line_height[which], rotation == STACKED
        length = np.where(stacked, self.characters(which) * line, self.width[which])
        if len(own := np.flatnonzero(wrapped)):
            count = np.maximum((room[own] + MARGIN) // line[own], 1)
            shortest = np.where(stacked[own], line[own], self.longest_words(which[own]))
            whole = np.where(stacked[own], length[own], self.full_widths(which[own]))
            length[own] = np.clip(length[own] * _RAGGED / count, np.minimum(shortest, whole), whole)
        angle = np.radians(np.where(stacked, 90, np.where(rotation > 90, rotation - 90, rotation)))
        heights: Floats = length * np.sin(angle) + line * np.cos(angle)
        return heights

    def _laid_out(self, which: Ints) -> list[Any]:
        texts: list[Any] = self.ruler.texts(self.source[which], self.style[which], self.styles).tolist()
        return texts

    def _by_face(self, which: Ints) -> Iterator[tuple[Face, Ints, Floats]]:
        return self.ruler.by_face(self.style[which], self.styles) if len(which) else iter(())


def _is_camouflaged(style: Style) -> bool:
    """A number format such as `[Red]0` may show what the font's colour hides."""
    return hides_value(style) and "[" not in style.number_format


def _is_a_display_face(style: Style) -> bool:
    """Fonts for headlines may be half as wide as their stand-in, and their author saw them fit."""
    return style.font.size >= _HEADLINE and is_unfamiliar(style.font.name)
