"""Rows and columns: their attributes, and their geometry in pixels."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, Mask
from ..core.geometry import PIXELS_PER_POINT, Box
from .address import LAST_COLUMN, LAST_ROW, Area
from .markup import is_true
from .units import TALLEST_ROW, Characters, column_pixels

Attributes = Mapping[str, str]


@dataclass(frozen=True)
class Lines:
    """The attributes of a sheet's rows, or of its columns. Each distinct set is held once."""

    sets: list[Attributes]  # the first is empty: the line is not in the file
    kinds: Ints  # by line number; the lines beyond are not in the file

    def each(self, read: Callable[[Attributes], float]) -> Floats:
        """What `read` says of each line, by line number."""
        return np.array([read(attributes) for attributes in self.sets], float)[self.kinds]

    def where(self, test: Callable[[Attributes], bool], size: int = 0) -> Mask:
        return np.array([test(attributes) for attributes in self.sets], bool)[self.padded(size)]

    def padded(self, size: int) -> Ints:
        return np.concatenate([self.kinds, np.zeros(max(size - len(self.kinds), 0), self.kinds.dtype)])

    def styles(self, size: int = 0) -> Ints:
        return np.array([line_style(attributes) for attributes in self.sets], np.int32)[self.padded(size)]


def is_hidden(line: Attributes) -> bool:
    return is_true(line.get("hidden"))


def is_concealed(line: Attributes) -> bool:
    """Hidden, or made too thin to show anything."""
    return is_hidden(line) or float(line.get("width", 9)) < 0.4 or float(line.get("ht", 9)) < 2.25


def is_outlined(line: Attributes) -> bool:
    return line.get("outlineLevel", "0") != "0" or is_true(line.get("collapsed"))


def states_size(line: Attributes) -> bool:
    return "width" in line or "ht" in line


def has_chosen_size(line: Attributes) -> bool:
    """Someone set it, so the spreadsheet no longer fits it."""
    return is_true(line.get("customHeight") or line.get("customWidth"))


def is_fitted(column: Attributes) -> bool:
    """Returns whether its width came from AutoFit, and so from its contents at the time."""
    return is_true(column.get("bestFit"))


def line_style(line: Attributes) -> int:
    return int(line.get("s", 0) if is_true(line.get("customFormat")) else line.get("style", 0))


@dataclass(frozen=True)
class Track:
    """The sizes of the rows, or of the columns. A hidden line has none."""

    sizes: Floats  # by line number; entry 0 is zero, and the lines beyond have the default
    default: float

    @cached_property
    def _starts(self) -> Floats:
        return np.concatenate([[0.0], np.cumsum(self.sizes)])

    def starts(self, lines: Ints) -> Floats:
        if lines.max(initial=0) <= len(self.sizes):
            return self._starts.take(lines)
        starts: Floats = self._starts.take(lines, mode="clip")
        return starts + np.maximum(lines - len(self.sizes), 0) * self.default

    def start(self, line: int) -> float:
        known = min(line, len(self.sizes))
        return float(self._starts[known]) + (line - known) * self.default

    def spans(self, first: Ints, last: Ints) -> Floats:
        """Most spans are one line, and only the others need their ends worked out."""
        spans: Floats = np.append(self.sizes, self.default).astype(np.float32).take(first, mode="clip")
        other = np.flatnonzero(first != last)
        spans[other] = self.starts(last[other] + 1) - self.starts(first[other])
        return spans

    def size(self, line: int) -> float:
        return float(self.sizes[line]) if line < len(self.sizes) else self.default

    def line_at(self, position: float) -> tuple[int, float]:
        """The line that holds the position, and how far into it that is."""
        position = max(position, 0)
        beyond = position + 0.01 - self._starts[-1]
        if beyond >= 0:
            line = len(self.sizes) + int(beyond // self.default)
        else:
            line = int(self._starts.searchsorted(position + 0.01, "right")) - 1
        return line, max(position - self.start(line), 0)

    def padded(self, size: int) -> Floats:
        """A copy of the sizes with at least `size` entries."""
        return np.concatenate([self.sizes, np.full(max(size - len(self.sizes), 0), self.default)])


class Corner(NamedTuple):
    """A point, as a cell and the pixels from that cell's top-left corner."""

    row: int
    column: int
    x: float = 0
    y: float = 0

    def shifted(self, down: int, across: int) -> Corner:
        return self._replace(row=self.row + down, column=self.column + across)


class Grid(NamedTuple):
    columns: Track
    rows: Track

    def box(self, area: Area) -> Box:
        x, y = self.columns.start, self.rows.start
        return Box(x(area.left), y(area.top), x(area.right + 1), y(area.bottom + 1))

    def point(self, corner: Corner) -> tuple[float, float]:
        return (
            self.columns.start(corner.column) + min(corner.x, self.columns.size(corner.column)),
            self.rows.start(corner.row) + min(corner.y, self.rows.size(corner.row)),
        )

    def corner(self, x: float, y: float) -> Corner:
        (column, x), (row, y) = self.columns.line_at(x), self.rows.line_at(y)
        return Corner(min(row, LAST_ROW), min(column, LAST_COLUMN), x, y)

    def area(self, box: Box) -> Area:
        """The cells under the box."""
        last = self.corner(max(box.right - 0.5, box.left), max(box.bottom - 0.5, box.top))
        return Area(*self.corner(box.left, box.top)[:2], *last[:2])


def sheet_grid(rows: Lines, columns: Lines, width: float, height: float, digit: int) -> Grid:
    """The geometry, given the default width and height."""
    widths = columns.each(lambda column: stated_width(column["width"], digit) if "width" in column else width)
    heights = rows.each(lambda row: stated_height(row["ht"]) if "ht" in row else height)
    widths[columns.where(is_hidden)] = heights[rows.where(is_hidden)] = widths[0] = heights[0] = 0
    return Grid(Track(widths, width), Track(heights, height))


def stated_width(stated: str, digit: int) -> float:
    return column_pixels(Characters(min(max(0, float(stated)), 255)), digit)


def stated_height(stated: str | float) -> float:
    return min(max(0, float(stated) * PIXELS_PER_POINT), TALLEST_ROW)
