"""The visible cells of a sheet, each with the size of its text as displayed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask, Objects, groups, numbered, objects, spread
from ..text import lines
from ..text.fonts import Face, digit_pixels, face_of
from ..text.numbers import displayed, is_date, is_general, shapes
from ..xlsx.address import LAST_COLUMN
from ..xlsx.areas import Locator, as_array, keys
from ..xlsx.cells import Kind
from ..xlsx.grid import Grid, Track
from ..xlsx.markup import is_true
from ..xlsx.sheet import Sheet
from ..xlsx.styles import Font, Style
from ..xlsx.units import PIXELS_PER_POINT, TALLEST_ROW
from ..xlsx.workbook import Workbook

MARGIN = 3  # of a cell's width, that text cannot use
FILTER_BUTTON = 20  # 17 pixels and a margin
LINE_SPACING = 1.36
SLIVER = 3  # a row or column thinner than this was made so to hide it
LEFT, CENTRE, RIGHT = -1, 0, 1
_SIDES = {"center": CENTRE, "right": RIGHT}
_WORDS_AROUND_TEXT = re.compile(r'"@|@"')
_A_WIDE_DATE = 46_386.9375  # Wednesday 30 December 2026, 22:30


def digit_width(font: Font) -> int:
    return max(round(digit_pixels(*font[:3])), 1)


class Ink:
    """Arrays with an entry for each cell that shows something. Lengths are pixels."""

    def __init__(self, book: Workbook, sheet: Sheet, styles: Sequence[Style]) -> None:
        self.sheet, self._date1904, self.styles = sheet, book.date1904, styles
        cells, grid = sheet.cells, sheet.grid
        unknown = cells.has_formula & (cells.number == 0) & (cells.kind <= Kind.NUMBER * book.stale)
        unknown[unknown] = [b't="str"' not in attributes for attributes in cells.attributes[unknown]]
        merge = Locator(sheet.merges).find(cells.row, cells.column)
        merged = np.flatnonzero(merge >= 0)
        shown, bottom, right = (cells.kind != Kind.EMPTY) | unknown, cells.row.copy(), cells.column.copy()
        shown[merged] &= keys(*sheet.merges[merge[merged], :2].T) == cells.key[merged]
        bottom[merged], right[merged] = sheet.merges[merge[merged], 2:].T
        shown &= (grid.columns.spans(cells.column, right) >= SLIVER) & (
            grid.rows.spans(cells.row, bottom) >= SLIVER
        )
        self.cell = which = np.flatnonzero(shown)
        self.row, self.column, self.bottom, self.right = (
            a[which] for a in (cells.row, cells.column, bottom, right)
        )
        self.merged: Mask = merge[which] >= 0
        self.is_text: Mask = cells.kind[which] == Kind.TEXT
        self.guessed: Mask = unknown[which]  # a formula whose result the file does not hold

        used = np.flatnonzero(np.bincount(cells.style[which]))
        self._style = np.searchsorted(used, cells.style[which])
        self._styles = own = [styles[each] for each in used.tolist()]
        faces = [face_of(*style.font[:3]) for style in own]
        self._faces, self._face = numbered([face for face, _ in faces])
        # Columns are counted in whole-pixel digits, which may be narrower or wider than the true ones.
        self._rounding = sheet.digit / digit_pixels(*styles[0].font[:3])
        self._em = np.array([em for _, em in faces]) * max(self._rounding, 1)
        self.wrap: Mask = self._by_style([style.wrap for style in own]).astype(bool) & self.is_text
        self.adapts: Mask = self._by_style([s.shrink or s.rotated or s.horizontal == "fill" for s in own]) > 0
        self.side = self._by_style([_SIDES.get(style.horizontal, LEFT) for style in own])
        self.font_size = self._by_style([style.font.size * PIXELS_PER_POINT for style in own])
        self.padding = self._by_style([MARGIN + style.indent * 9 for style in own])
        headers = as_array(each.area._replace(bottom=each.area.top) for each in sheet.filters)
        self.buttoned: Mask = Locator(headers).find(self.row, self.right) >= 0
        self.padding[self.buttoned] += np.where(self.side[self.buttoned] == CENTRE, 2, 1) * FILTER_BUTTON

        self.width = np.zeros(len(which))  # the least that shows it on one line
        self.full_width = np.zeros(len(which))  # with all the decimals of a General number
        self.characters = np.zeros(len(which))
        self._measure_texts(np.flatnonzero(cells.kind[which] >= Kind.TEXT))
        self._measure_numbers(np.flatnonzero(cells.kind[which] <= Kind.NUMBER))

    def __len__(self) -> int:
        return len(self.cell)

    def texts(self, which: Ints) -> Objects:
        return self.sheet.cells.text[self.cell[which]]

    def displayed(self, place: int) -> str:
        cell, code = self.cell[place], self._styles[self._style[place]].number_format
        if self.sheet.cells.kind[cell] != Kind.NUMBER:
            return str(self.sheet.cells.text[cell])
        return displayed(float(self.sheet.cells.number[cell]), code, self._date1904)

    def painted(self, cells: Ints) -> bool:
        """Whether any of these of the sheet's cells has a fill or a border."""
        return any(self.styles[style].visible for style in set(self.sheet.cells.style[cells].tolist()))

    def line_counts(self, which: Ints, room: Floats) -> Ints:
        """How many lines these cells take when wrapped in that much room, padding aside."""
        counts = np.ones(len(which), np.int64)
        for face, part, ems in self._by_face(which):
            texts = self.texts(which[part]).tolist()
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
            longest[part] = lines.longest_words(self.texts(which[part]).tolist(), face) * ems
        return longest

    def room(self, columns: Track) -> Floats:
        return columns.spans(self.column, self.right) - self.padding

    @cached_property
    def open_columns(self) -> tuple[Ints, Ints]:
        """The first and last column of the empty stretch around each cell, over which its text may spill."""
        cells, merges = self.sheet.cells, self.sheet.merges
        rows = self.row[np.r_[True, np.diff(self.row) > 0][: len(self)]]
        first = rows.searchsorted(merges[:, 0])
        merge, row = spread(first, rows.searchsorted(merges[:, 2], "right") - first)
        edges = [keys(rows[row], merges[merge, side]) for side in (1, 3)]
        stops = np.sort(np.concatenate([[0], cells.key[cells.filled], *edges, [2**60]]), kind="stable")
        own = cells.key[self.cell]
        place = stops.searchsorted(own)
        left = np.maximum(self.column - (own - stops[place - 1]) + 1, 1)
        right = np.minimum(self.column + (stops[place + 1] - own) - 1, LAST_COLUMN)
        confined = self.merged | self.buttoned | ~self.is_text
        return np.where(confined, self.column, left), np.where(confined, self.right, right)

    def spill_room(self, columns: Track) -> Floats:
        """The room that unwrapped text has, with the empty cells beside it."""
        first, last = self.open_columns
        before, after = columns.spans(first, self.column - 1), columns.spans(self.right + 1, last)
        beside = np.where(
            self.side == LEFT, after, np.where(self.side == RIGHT, before, 2 * np.minimum(before, after))
        )
        return self.room(columns) + beside

    @cached_property
    def automatic_rows(self) -> Mask:
        """The rows that store no height, and so grow with their cells."""
        fixed = is_true(self.sheet.setting("sheetFormatPr").get("customHeight"))
        return self.sheet.rows.where(lambda row: "ht" not in row and not fixed)

    @cached_property
    def grid(self) -> Grid:
        """The geometry on the screen, where automatic rows have grown."""
        columns, rows = self.sheet.grid
        large = self.font_size * LINE_SPACING > rows.default * 1.15
        which = np.flatnonzero(self.automatic_rows[self.row] & ~self.merged & (self.wrap | large))
        heights = rows.sizes.copy()
        np.maximum.at(
            heights, self.row[which], self.heights(which, self.wrap[which], self.room(columns)[which], 0)
        )
        return Grid(columns, Track(heights, rows.default))

    def heights(self, which: Ints, wrapped: Mask, room: Floats, slack: float) -> Floats:
        """What these cells need. `slack` is the share of the room to leave for other renderers."""
        counts = np.ones(len(which))
        counts[wrapped] = self.line_counts(which[wrapped], room[wrapped] * (1 - slack))
        needed = np.ceil(counts * self.font_size[which] * LINE_SPACING)
        usual = self.sheet.grid.rows.default
        return np.where(needed > usual * 1.15, np.minimum(needed, TALLEST_ROW), np.minimum(needed, usual))

    def _by_style(self, values: Sequence[float]) -> Floats:
        return np.array(values, np.float32)[self._style]

    def _by_face(self, which: Ints) -> Iterator[tuple[Face, Ints, Floats]]:
        for face, part in groups(self._face[self._style[which]]):
            yield self._faces[face], part, self._em[self._style[which[part]]]

    def _measure_texts(self, which: Ints) -> None:
        texts = self.texts(which)
        dressed = self._by_style([bool(_WORDS_AROUND_TEXT.search(s.number_format)) for s in self._styles])
        for place in np.flatnonzero(dressed[which]).tolist():
            texts[place] = displayed(texts[place], self._styles[self._style[which[place]]].number_format)
        for face, part, ems in self._by_face(which):
            distinct, numbers = numbered(texts[part].tolist())
            self.width[which[part]] = self.full_width[which[part]] = (
                lines.widths(distinct, face)[numbers] * ems
            )
            self.characters[which[part]] = np.fromiter(map(len, distinct), float, len(distinct))[numbers]

    def _measure_numbers(self, which: Ints) -> None:
        values = self.sheet.cells.number[self.cell[which]]
        codes, code_of_style = numbered([style.number_format for style in self._styles])
        code_of = code_of_style[self._style[which]]
        if (guessed := self.guessed[which]).any():
            # A total is seldom more than ten times the largest number that was typed.
            dated = np.array([is_date(code) for code in codes])
            total = min(max(np.abs(values[~dated[code_of]]).max(initial=0), 100) * 10, 1e10)
            guesses = [
                _A_WIDE_DATE if is_date(code) else 1 if "%" in code else round(total) for code in codes
            ]
            values[guessed] = np.array(guesses)[code_of[guessed]]
        full: list[str] = []
        least: list[str] = []
        sample = np.zeros(len(which), np.int64)
        for code, part in ((codes[number], part) for number, part in groups(code_of)):
            shape = shapes(values[part], code)
            distinct = np.flatnonzero(np.bincount(shape))
            shape = np.searchsorted(distinct, shape)
            largest = np.zeros(len(distinct))
            np.fmax.at(largest, shape, np.abs(values[part]))
            signs = np.ones(len(distinct))
            signs[shape[values[part] < 0]] = -1
            sample[part] = shape + len(full)
            texts = [displayed(value, code, self._date1904) for value in (largest * signs).tolist()]
            full += texts
            least += (
                [text if "E" in text else text.partition(".")[0] for text in texts]
                if is_general(code)
                else texts
            )
        self.characters[which] = np.array([len(text) for text in full])[sample]
        for face, part, ems in self._by_face(which):
            needed = np.flatnonzero(np.bincount(sample[part]))
            for texts, target in ((least, self.width), (full, self.full_width)):
                table = np.zeros(len(texts))
                table[needed] = lines.widths(objects(texts)[needed].tolist(), face)
                target[which[part]] = table[sample[part]] * ems * min(self._rounding, 1)
