"""One raw sheet. Its parts are stacked far apart and marked, so that the engine reads each for what it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from math import ceil
from typing import Any

from ..core.errors import InputError
from ..core.house_style import TITLE_GROWTH, HouseStyle
from ..xlsx.address import LAST_ROW, Area
from ..xlsx.literal import write_text
from .blocks import Block
from .values import Column, Value

_GAP = 6  # blank rows, across which nothing is taken to belong together
_ROW_PIXELS, _FONT_SIZE = 20, 11
_NOTES_TOGETHER = 4  # more short lines than this read as a list under a header
_NOTE_COLUMNS, _NOTE_LINE = 7, 75  # a paragraph's width, in columns and in characters
_MOST_MERGES = 7  # more may pass for someone's design, which gets no theme
_LONGEST_HEADING = 255
_FILTERED_FROM = 30  # rows


class Page:
    def __init__(self, sheet: Any, style: Callable[..., Any], theme: HouseStyle, grouped: bool) -> None:
        """`grouped` gives each level of a header a row; otherwise the levels are joined in one."""
        self.sheet, self.style, self.theme, self.grouped = sheet, style, theme, grouped
        self.row = self.title_rows = 0
        self.tables: dict[Block, tuple[Area, int]] = {}  # each with the rows of its header
        self.masthead: list[Area] = []  # to be pinned

    def title(self, title: str, subtitle: str) -> None:
        self._line(title, self._accented(font_size=round(_FONT_SIZE * TITLE_GROWTH)))
        self._line(subtitle, self._muted())
        self.masthead.append(Area.cell(1, 1))
        self.row = self.title_rows = self.row + 1

    def key_figures(self, figures: Mapping[str, Column]) -> None:
        """The colons keep a first figure that is a word from being read as a header."""
        self.masthead.append(Area.cell(self.row + 1, 1))
        for label, (((value, kind),), formats) in figures.items():
            style = self._accented(font_size=14, num_format=formats.get(kind, "General"), align="right")
            self._write(self.row, 1, "n/a" if value is None else value, style)
            self._line(label.removesuffix(":") + ":", self._muted())

    def table(self, block: Block, caption: str, note: str) -> None:
        self.row += _GAP
        self._line(caption, self._accented())
        depth = block.depth if self.grouped else 1
        first = self.row + depth
        last = first + max(block.rows, 1) - 1
        self.tables[block] = Area(self.row + 1, 1, last + 1, len(block.columns)), depth
        if last + _GAP >= LAST_ROW:
            raise InputError(
                f"the sheet {self.sheet.name!r} would pass the limit of {LAST_ROW:,} rows; split its tables"
            )
        if depth > 1:
            self._group_headings(block)
        else:
            self._declare_table(block, last)
        for number, (cells, formats) in enumerate(block.columns):
            styles = {kind: self.style(num_format=code) for kind, code in formats.items()}
            for row, (value, kind) in enumerate(cells, first):
                self._write(row, number, value, styles.get(kind))
        self.row = last + 1 + bool(note and depth > 1)  # a short note would be read as one more row
        self._paragraph(note, min(max(len(block.columns), 4), 2 * _NOTE_COLUMNS))

    def notes(self, notes: Sequence[str]) -> None:
        self.row += _GAP
        for number, note in enumerate(notes, 1):
            self._paragraph(note, _NOTE_COLUMNS)
            self.row += number % _NOTES_TOGETHER == 0

    def reserve(self, height: float) -> int:
        """The first of enough free rows for a drawing."""
        top = self.row + _GAP
        self.row = top + int(height // _ROW_PIXELS)
        return top

    def _declare_table(self, block: Block, last: int) -> None:
        """An Excel table leaves no doubt about its extent. Its headings must differ, if only by a space."""
        names: dict[str, str] = {}
        for number in range(len(block.columns)):
            name = re.sub("[\0-\t\v-\x1f]", " ", block.name(number)) or " "
            while name.casefold() in names:
                name += " "
            if len(name) > _LONGEST_HEADING:
                raise InputError(
                    f"the heading {name[:30]!r}... is over {_LONGEST_HEADING} characters; shorten it"
                )
            names[name.casefold()] = name
        options = {"style": None, "autofilter": block.rows > _FILTERED_FROM, "banded_rows": False}
        columns = [{"header": name} for name in names.values()]
        self.sheet.add_table(self.row, 0, last, len(names) - 1, {"columns": columns, **options})
        for number, name in enumerate(names.values()):
            self._write(self.row, number, name)

    def _group_headings(self, block: Block) -> None:
        centred, headings = self.style(align="center"), block.headings
        for level in range(block.depth - 1):
            groups = [heading[: level + 1] for heading in headings]
            for group, (left, *rest) in groupby(range(len(groups)), groups.__getitem__):
                if rest and group[-1]:
                    self.sheet.merge_range(self.row + level, left, self.row + level, rest[-1], "", centred)
                self._write(self.row + level, left, group[-1], centred if rest else None)
        for number, heading in enumerate(headings):
            self._write(self.row + block.depth - 1, number, heading[-1])

    def _accented(self, **look: object) -> Any:
        """The engine tells a title or caption from a remark by its words; these need no guessing."""
        return self.style(bold=True, font_color=f"#{self.theme.accent}", valign="vcenter", **look)

    def _muted(self, valign: str = "vcenter", **look: object) -> Any:
        return self.style(font_color=f"#{self.theme.muted}", valign=valign, **look)

    def _paragraph(self, text: str, columns: int) -> None:
        """A long note wraps over several rows, since one tall row would show in the tables beside it."""
        lines = sum(len(line) * _NOTE_COLUMNS // (_NOTE_LINE * columns) + 1 for line in text.split("\n"))
        if lines == 1 or len(self.sheet.merge) >= _MOST_MERGES:
            self._line(text, self._muted())
            return
        style = self._muted(text_wrap=True, valign="top")
        rows = ceil(lines * 0.8)  # rows are airier than lines
        self.sheet.merge_range(self.row, 0, self.row + rows - 1, columns - 1, "", style)
        self._write(self.row, 0, text, style)
        self.row += rows

    def _line(self, text: str, style: Any = None) -> None:
        if text:
            self._write(self.row, 0, text, style)
            self.row += 1

    def _write(self, row: int, column: int, value: Value, style: Any = None) -> None:
        if isinstance(value, float):
            self.sheet.write_number(row, column, value, style)
        elif isinstance(value, bool):
            self.sheet.write_boolean(row, column, value, style)
        elif value:
            write_text(self.sheet, row, column, value, style)
