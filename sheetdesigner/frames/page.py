"""One raw sheet of a report: its parts one under another, each declared for what it is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from math import ceil
from typing import Any

from ..core.errors import InputError
from ..xlsx.address import LAST_ROW, Area
from ..xlsx.writing.literal import table_column_name, write_text
from .blocks import Block
from .values import Column, Value

_GAP = 30  # Blank rows between parts. The engine then sees that nobody placed them, and does so itself.
_CARDS = range(2, 7)  # So many key figures stand side by side. Any more are a list.
_ROW_PIXELS = 20
_NOTE_COLUMNS, _NOTE_LINE = 7, 75  # a paragraph's width, in columns and in characters
_LONGEST_HEADING = 255
_FILTERED_FROM = 30  # rows


class Page:
    def __init__(self, sheet: Any, style: Callable[..., Any]) -> None:
        self.sheet, self.style = sheet, style
        self.row = self.title_rows = 0  # XlsxWriter counts rows from 0, so `row` is also the last one used
        self.tables: dict[Block, tuple[Area, int]] = {}  # each with the rows of its header
        self.roles: dict[str, list[Area]] = defaultdict(list)  # the fields of its `Corrections`
        self.masthead: list[Area] = []  # to be pinned

    def title(self, title: str, subtitle: str) -> None:
        self._text("title", [title, subtitle])
        self.masthead.append(Area.cell(1, 1))
        self.row = self.title_rows = self.row + 1

    def key_figures(self, figures: Mapping[str, Column]) -> None:
        """A card is a label over its value."""
        are_cards, top = len(figures) in _CARDS, self.row
        rows, columns = (2, len(figures)) if are_cards else (len(figures), 2)
        area = Area(top + 1, 1, top + rows, columns)
        self.roles["key_figures"].append(area)
        if are_cards:
            self.roles["header"].append(area._replace(bottom=area.top))
        else:
            self.roles["labels"].append(area._replace(right=1))
        for number, (label, (((value, kind),), formats)) in enumerate(figures.items()):
            places = [(top + side, number) if are_cards else (top + number, side) for side in (0, 1)]
            self._write(*places[0], label.removesuffix(":") + ("" if are_cards else ":"))
            style = self.style(num_format=formats.get(kind, "General"))
            self._write(*places[1], "n/a" if value is None else value, style)
        self.row += rows

    def table(self, block: Block, caption: str, note: str) -> None:
        self.row += _GAP
        self._text("caption", [caption])
        first = self.row + block.depth
        last = first + max(block.rows, 1) - 1
        if last + _GAP >= LAST_ROW:
            raise InputError(
                f"the sheet {self.sheet.name!r} would pass the limit of {LAST_ROW:,} rows; split its tables"
            )
        area = Area(self.row + 1, 1, last + 1, len(block.columns))
        self.tables[block] = area, block.depth
        self.roles["table"].append(area)
        self.roles["header"].append(area._replace(bottom=first))
        if block.index_levels:
            self.roles["labels"].append(area._replace(right=block.index_levels))
        if block.depth > 1:
            self._group_headings(block)
        else:
            self._excel_table(block, last)
        for number, (cells, formats) in enumerate(block.columns):
            styles = {kind: self.style(num_format=code) for kind, code in formats.items()}
            for row, (value, kind) in enumerate(cells, first):
                self._write(row, number, value, styles.get(kind))
        self.row = last + 1
        self._text("text", [note], min(max(len(block.columns), 4), 2 * _NOTE_COLUMNS))

    def notes(self, notes: Sequence[str]) -> None:
        self.row += _GAP
        self._text("text", notes, _NOTE_COLUMNS)

    def reserve(self, height: float) -> int:
        """The first of enough free rows for a drawing."""
        top = self.row + _GAP
        self.row = top + int(height // _ROW_PIXELS)
        return top

    def _excel_table(self, block: Block, last: int) -> None:
        """The headings of an Excel table must differ, if only by a space."""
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
        columns = [{"header": table_column_name(name)} for name in names.values()]
        self.sheet.add_table(self.row, 0, last, len(names) - 1, {"columns": columns, **options})
        for number, name in enumerate(names.values()):
            self._write(self.row, number, name)

    def _group_headings(self, block: Block) -> None:
        headings = block.headings
        for level in range(block.depth - 1):
            groups = [heading[: level + 1] for heading in headings]
            for group, (left, *rest) in groupby(range(len(groups)), groups.__getitem__):
                if rest and group[-1]:
                    self.sheet.merge_range(
                        self.row + level, left, self.row + level, rest[-1], "", self.style()
                    )
                self._write(self.row + level, left, group[-1])
        for number, heading in enumerate(headings):
            self._write(self.row + block.depth - 1, number, heading[-1])

    def _text(self, role: str, texts: Sequence[str], columns: int = 0) -> None:
        """A text too long for `columns` wraps over several rows, as one tall row would show beside it."""
        top, right = self.row, 1
        for text in filter(None, texts):
            line = _NOTE_LINE * columns // _NOTE_COLUMNS
            lines = sum(len(each) // line + 1 for each in text.split("\n")) if columns else 1
            rows = ceil(lines * 0.8)  # rows are airier than lines
            style = self.style(text_wrap=True, valign="top") if lines > 1 else None
            if lines > 1:
                self.sheet.merge_range(self.row, 0, self.row + rows - 1, columns - 1, "", style)
                right = columns
            self._write(self.row, 0, text, style)
            self.row += rows
        if self.row > top:
            self.roles[role].append(Area(top + 1, 1, self.row, right))

    def _write(self, row: int, column: int, value: Value, style: Any = None) -> None:
        if isinstance(value, float):
            self.sheet.write_number(row, column, value, style)
        elif isinstance(value, bool):
            self.sheet.write_boolean(row, column, value, style)
        elif value:
            write_text(self.sheet, row, column, value, style)
