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
from ...text.fonts import Face
from ...text.numbers import displayed
from ...xlsx.address import LAST_COLUMN, Area
from ...xlsx.areas import Locator, as_array, cells_within, keys
from ...xlsx.cells.contents import Kind
from ...xlsx.grid import Grid, Track
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Style
from ...xlsx.units import TALLEST_ROW
from .ruler import Ruler

MARGIN = 3  # of a cell's width, that text cannot use
FILTER_BUTTON = 20  # 17 pixels and a margin
INDENT = 9  # each step of it
LINE_SPACING = 1.36
_SQUEEZE = 1.15  # a row of the usual height still shows a line that would like this much more
SLIVER = 3  # a row or column thinner than this was made so to hide it
LEFT, CENTRE, RIGHT = -1, 0, 1
_SIDES = {"center": CENTRE, "right": RIGHT}


class MeasuredCells:
    """Arrays with an entry for each cell that shows something. Lengths are pixels."""

    def __init__(self, sheet: Sheet, styles: Sequence[Style], ruler: Ruler) -> None:
        self.sheet, self.styles, self.ruler = sheet, styles, ruler
        cells, (columns, rows) = sheet.cells, sheet.grid
        shown = (cells.kind != Kind.EMPTY) | ruler.unknown[cells.source]
        bottom, right = cells.row, cells.column
        merge = Locator(sheet.merges).find(cells.row, cells.column)
        if len(merged := np.flatnonzero(merge >= 0)):
            areas, bottom, right = sheet.merges[merge[merged]], bottom.copy(), right.copy()
            shown[merged] &= (areas[:, 0] == cells.row[merged]) & (areas[:, 1] == cells.column[merged])
            bottom[merged], right[merged] = areas[:, 2:].T
        shown &= (columns.spans(cells.column, right) >= SLIVER) & (rows.spans(cells.row, bottom) >= SLIVER)
        self.cell = np.flatnonzero(shown).astype(np.int32)
        which = slice(None) if len(self.cell) == len(cells) else self.cell  # a slice copies nothing
        self.row, self.column = cells.row[which], cells.column[which]
        self.bottom, self.right = bottom[which], right[which]
        self.merged: Mask = (merge >= 0)[which]
        self.is_text: Mask = cells.kind[which] == Kind.TEXT
        self._source, self._style = cells.source[which], cells.style[which]
        self._used = distinct(self._style).tolist()
        self.guessed: Mask = ruler.unknown[self._source]  # a formula whose result the file does not hold
        self.wrap: Mask = self._by_style(lambda style: style.wrap, bool) & self.is_text
        self.adapts: Mask = self._by_style(
            lambda s: s.shrink or bool(s.rotation) or s.horizontal == "fill", bool
        )
        self._pale: Mask = self._by_style(lambda style: style.is_reversed, bool)
        self.side: Ints = self._by_style(lambda style: _SIDES.get(style.horizontal, LEFT), np.int8)
        self.font_size: Floats = self._by_style(lambda style: style.font.size * PIXELS_PER_POINT, np.float32)
        self.padding: Ints = self._by_style(
            lambda style: MARGIN + min(max(style.indent, 0), 250) * INDENT, np.int16
        )
        buttons = as_array(each.buttons for each in sheet.filters)
        self.buttoned: Mask = Locator(buttons).find(self.row, self.right) >= 0
        own, side = self.padding[self.buttoned], self.side[self.buttoned]
        beside = np.where(side == RIGHT, MARGIN, own) + np.where(side == CENTRE, 2, 1) * FILTER_BUTTON
        self.padding[self.buttoned] = np.maximum(own, beside)  # an indent on the right is the button's room
        self._sizes = ruler.measure(self._source, self._style, styles)
        self.width = self._sizes.least[self._source]  # the least that shows it on one line

    def __len__(self) -> int:
        return len(self.cell)

    def safe_widths(self, which: Ints | slice = slice(None)) -> Floats:
        """The width where its font is missing. Only a number's differs: cut text can still be guessed at."""
        return self._sizes.safe[self._source[which]]

    def full_widths(self, which: Ints) -> Floats:
        """With all the decimals of a General number."""
        return self._sizes.full[self._source[which]]

    def characters(self, which: Ints | slice = slice(None)) -> Floats:
        return self._sizes.characters[self._source[which]].astype(np.float32)

    def texts(self, which: Ints) -> list[str]:
        return self.sheet.cells.texts(self.cell[which]).tolist()  # type: ignore[no-any-return]

    def grows_its_row(self, merged: Mask, wrapped: Mask) -> Mask:
        """The cells for which the spreadsheet makes an automatic row taller by itself."""
        large = self.font_size * LINE_SPACING > self.sheet.grid.rows.default * _SQUEEZE
        return self.sheet.automatic_rows[self.row] & ~merged & (wrapped | large)

    def has_line_feed(self) -> Mask:
        values = self.sheet.cells.contents.values
        return np.array(["\n" in text.strip() for text in values.strings], bool)[values.text[self._source]]

    def displayed(self, place: int) -> str:
        cells, cell = self.sheet.cells, self.cell[place : place + 1]
        if cells.kind[cell[0]] != Kind.NUMBER:
            return str(cells.texts(cell)[0])
        code = self.styles[self._style[place]].number_format
        return displayed(float(cells.numbers(cell)[0]), code, cells.contents.date1904)

    def painted(self, cells: Ints) -> bool:
        """Whether any of these of the sheet's cells has a fill or a border."""
        return any(self.styles[style].visible for style in set(self.sheet.cells.style[cells].tolist()))

    def line_counts(self, which: Ints, room: Floats) -> Ints:
        """How many lines these cells take when wrapped in that much room, padding aside."""
        counts = np.ones(len(which), np.int64)
        for face, part, ems in self._by_face(which):
            texts = self.texts(which[part])
            counts[part] = lines.line_counts(texts, face, np.maximum(room[part], 1) / ems)
        return counts

    def lines(self, place: int, text: str) -> list[str]:
        """The text, wrapped as in that cell."""
        ((face, _, ems),) = self._by_face(np.array([place]))
        width = self.grid.columns.spans(self.column[place : place + 1], self.right[place : place + 1])
        return lines.broken(text, face, np.maximum(width - self.padding[place], 1) / ems)

    def longest_words(self, which: Ints) -> Floats:
        longest = np.zeros(len(which))
        for face, part, ems in self._by_face(which):
            longest[part] = lines.longest_words(self.texts(which[part]), face) * ems
        return longest

    def room(self, columns: Track, which: Ints | slice = slice(None)) -> Floats:
        return columns.spans(self.column[which], self.right[which]) - self.padding[which]

    def open_columns(self, which: Ints) -> tuple[Ints, Ints]:
        """The first and last column of the empty stretch around each cell, over which its text may spill."""
        left, right = self.column[which].copy(), self.right[which].copy()
        free = np.flatnonzero(self.is_text[which] & ~self.merged[which] & ~self.buttoned[which])
        free = free[~self._fades_beside(which[free])]
        if not len(free):
            return left, right
        cells, merges, rows = self.sheet.cells, self.sheet.merges, distinct(self.row[which[free]])
        first = rows.searchsorted(merges[:, 0])
        merge, row = spread(first, rows.searchsorted(merges[:, 2], "right") - first)
        edges = [keys(rows[row], merges[merge, side]) for side in (1, 3)]
        filled = keys(cells.row[cells.filled], cells.column[cells.filled])
        stops = np.concatenate([[0], filled, *edges, [2**60]])
        stops.sort(kind="stable")
        own = keys(self.row[which[free]], left[free])
        place = stops.searchsorted(own)
        right[free] = np.minimum(left[free] + (stops[place + 1] - own) - 1, LAST_COLUMN)
        left[free] = np.maximum(left[free] - (own - stops[place - 1]) + 1, 1)
        return left, right

    def spill(self, columns: Track, which: Ints) -> Floats:
        """The room that unwrapped text finds in the empty cells beside it."""
        (first, last), side = self.open_columns(which), self.side[which]
        before = columns.spans(first, self.column[which] - 1)
        after = columns.spans(self.right[which] + 1, last)
        return np.where(side == LEFT, after, np.where(side == RIGHT, before, 2 * np.minimum(before, after)))

    def within(self, area: Area) -> Ints:
        return cells_within(self.row, self.column, area)

    @cached_property
    def grid(self) -> Grid:
        """The geometry on the screen, where automatic rows have grown."""
        columns, rows = self.sheet.grid
        which, heights = np.flatnonzero(self.grows_its_row(self.merged, self.wrap)), rows.sizes.copy()
        needed = self.heights(which, self.wrap[which], self.room(columns, which), 0)
        np.maximum.at(heights, self.row[which], needed)
        return Grid(columns, Track(heights, rows.default))

    def heights(self, which: Ints, wrapped: Mask, room: Floats, slack: float) -> Floats:
        """What these cells need. `slack` is the share of the room to leave for other renderers."""
        counts = np.ones(len(which))
        counts[wrapped] = self.line_counts(which[wrapped], room[wrapped] * (1 - slack))
        needed = np.ceil(counts * self.font_size[which] * LINE_SPACING)
        usual = self.sheet.grid.rows.default
        return np.where(needed > usual * _SQUEEZE, np.minimum(needed, TALLEST_ROW), np.minimum(needed, usual))

    def _fades_beside(self, which: Ints) -> Mask:
        """Pale text on a fill cannot be read where it runs on over a cell that has none."""
        fades: Mask = self._pale[which]
        if len(pale := which[fades]):
            columns = np.clip(self.column[pale] + np.where(self.side[pale] == RIGHT, -1, 1), 1, LAST_COLUMN)
            filled = np.array([style.is_coloured for style in self.styles])
            fades[fades.copy()] = ~filled[self.sheet.styles_at(self.row[pale], columns)]
        return fades

    def _by_style(self, read: Callable[[Style], float], dtype: DTypeLike) -> NDArray[Any]:
        table = np.zeros(max(self._used, default=0) + 1, dtype)
        table[self._used] = [read(self.styles[style]) for style in self._used]
        return table.take(self._style)

    def _by_face(self, which: Ints) -> Iterator[tuple[Face, Ints, Floats]]:
        return self.ruler.by_face(self._style[which], self.styles)
