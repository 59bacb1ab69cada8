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
from .units import TALLEST_ROW, WIDEST_COLUMN, Characters, column_pixels

Attributes = Mapping[str, str]

_THINNEST_COLUMN, _THINNEST_ROW = 0.4, 2.25  # Characters and points; each is about 3 pixels.
_ROUNDING = 0.01  # A position this many pixels short of a line is taken to be on it.


@dataclass(frozen=True)
class Lines:
    """The attributes of a sheet's rows, or of its columns. Each distinct set is held once."""

    sets: list[Attributes]  # The first is empty, and stands for a line that is not in the file.
    kinds: Ints  # Each line's place in `sets`, by its number. Later lines are not in the file.

    def each(self, read: Callable[[Attributes], float]) -> Floats:
        """Returns what `read` says of each line, by line number."""
        return np.array([read(attributes) for attributes in self.sets], float)[self.kinds]

    def where(self, test: Callable[[Attributes], bool], size: int = 0) -> Mask:
        """Returns the lines that pass a test, in a mask of at least `size` entries."""
        return np.array([test(attributes) for attributes in self.sets], bool).take(self.padded(size))

    def padded(self, size: int) -> Ints:
        """Returns a copy of the kinds with at least `size` entries."""
        kinds = np.zeros(max(size, len(self.kinds)), self.kinds.dtype)
        kinds[: len(self.kinds)] = self.kinds
        return kinds

    def styles(self, size: int = 0) -> Ints:
        return np.array([line_style(attributes) for attributes in self.sets], np.int32).take(
            self.padded(size)
        )


def is_hidden(line: Attributes) -> bool:
    return is_true(line.get("hidden"))


class Squeezed(dict[str, str]):
    """The attributes of a line that is too thin for the values in it, as `concealment.py` found."""


def is_concealed(line: Attributes) -> bool:
    """Returns whether a row or column is hidden or squeezed, and so must keep its size."""
    return isinstance(line, Squeezed) or is_closed(line)


def is_closed(line: Attributes) -> bool:
    """Returns whether a row or column is hidden, or too thin to show anything whatever it holds."""
    width, height = float(line.get("width", _THINNEST_COLUMN)), float(line.get("ht", _THINNEST_ROW))
    return is_hidden(line) or width < _THINNEST_COLUMN or height < _THINNEST_ROW


def is_outlined(line: Attributes) -> bool:
    return line.get("outlineLevel", "0") != "0" or is_true(line.get("collapsed"))


def states_size(line: Attributes) -> bool:
    return "width" in line or "ht" in line


def has_chosen_size(line: Attributes) -> bool:
    """Returns whether someone set the line's size, so that the spreadsheet no longer fits it."""
    return is_true(line.get("customHeight") or line.get("customWidth"))


def is_fitted(column: Attributes) -> bool:
    """Returns whether its width came from AutoFit, and so from its contents at the time."""
    return is_true(column.get("bestFit"))


def line_style(line: Attributes) -> int:
    return int(line.get("s", 0) if is_true(line.get("customFormat")) else line.get("style", 0))


@dataclass(frozen=True)
class Track:
    """The sizes of the rows, or of the columns. A hidden line has none."""

    sizes: Floats  # Pixels by line number. Entry 0 is zero, and later lines have the default.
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
        """Returns the pixels from each first line to its last, both included."""
        spans: Floats = np.concatenate([self.sizes, [self.default]], dtype=np.float32).take(
            first, mode="clip"
        )
        if len(other := (first != last).nonzero()[0]):  # Most spans are one line, which needs no sums.
            spans[other] = self.starts(last[other] + 1) - self.starts(first[other])
        return spans

    def size(self, line: int) -> float:
        return float(self.sizes[line]) if line < len(self.sizes) else self.default

    def line_at(self, position: float) -> tuple[int, float]:
        """Returns the line that holds a position, and how far into that line it is."""
        position = max(position, 0)
        beyond = position + _ROUNDING - self._starts[-1]
        if beyond >= 0:
            line = len(self.sizes) + int(beyond // self.default)
        else:
            line = int(self._starts.searchsorted(position + _ROUNDING, "right")) - 1
        return line, max(position - self.start(line), 0)

    def lines_at(self, positions: Floats) -> Ints:
        """Returns the line that holds each position."""
        beyond = np.maximum(positions - self._starts[-1], 0) // self.default
        lines: Ints = self._starts.searchsorted(np.maximum(positions, 0), "right") - 1 + beyond.astype(int)
        return lines

    def padded(self, size: int) -> Floats:
        """Returns a copy of the sizes with at least `size` entries."""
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
    """Converts between cells and pixels."""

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
        """Returns the cells under a box."""
        last = self.corner(max(box.right - 0.5, box.left), max(box.bottom - 0.5, box.top))
        return Area(*self.corner(box.left, box.top)[:2], *last[:2])


def sheet_grid(rows: Lines, columns: Lines, width: float, height: float, digit: int) -> Grid:
    """Returns the geometry of these rows and columns, given the default width and height."""
    widths = columns.each(lambda column: stated_width(column["width"], digit) if "width" in column else width)
    heights = rows.each(lambda row: stated_height(row["ht"]) if "ht" in row else height)
    widths[columns.where(is_hidden)] = heights[rows.where(is_hidden)] = widths[0] = heights[0] = 0
    return Grid(Track(widths, width), Track(heights, height))


def stated_width(stated: str, digit: int) -> float:
    """Returns the pixels in a width from the file, kept within Excel's limits."""
    return column_pixels(Characters(min(max(0, float(stated)), WIDEST_COLUMN)), digit)


def stated_height(stated: str | float) -> float:
    """Returns the pixels in a height from the file, kept within Excel's limits."""
    return min(max(0, float(stated) * PIXELS_PER_POINT), TALLEST_ROW)
