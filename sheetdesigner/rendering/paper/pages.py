"""Works out a sheet's scale, and which of its cells fall on each page."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...core.geometry import Box
from ...sheet.finish.pagination import LEAST_PERCENT, Strip
from ...xlsx.grid import Grid
from ...xlsx.page.setup import PIXELS_PER_INCH, PageSetup, Span
from ...xlsx.page.stationery import Stationery
from ..excerpts import Ink

MOST_PAGES = 2000
_LARGEST_PERCENT = 400  # Excel's limit
_LONGEST_TITLES = 0.9  # of a page; longer ones would leave no room for the rest, and do not repeat


class Paper(NamedTuple):
    """A sheet of paper, in pixels."""

    whole: Box
    body: Box  # inside the margins


def paper_of(stationery: Stationery, usual: tuple[float, float], landscape: bool) -> Paper:
    width, height = (stationery.size or usual)[:: -1 if landscape else 1]
    left, right, top, bottom, *_ = (max(each, 0) for each in stationery.margins)
    # Margins that leave less than an inch are narrowed alike.
    across, down = min((width - 1) / (left + right or 1), 1), min((height - 1) / (top + bottom or 1), 1)
    body = left * across, top * down, width - right * across, height - bottom * down
    return Paper(*(Box(*(each * PIXELS_PER_INCH for each in box)) for box in ((0, 0, width, height), body)))


class PageCells(NamedTuple):
    """The stretches of rows and of columns on one page. Those that repeat come first."""

    rows: list[Span]
    columns: list[Span]


@dataclass(frozen=True)
class _Axis:
    """The rows, or the columns, of one print area."""

    strip: Strip
    room: float  # on the paper
    headings: float  # the room that they take at full size, if they print
    repeated: Span | None
    breaks: Sequence[int]
    most_pages: int  # or 0 if it may take any number

    def _repeated_at(self, percent: int) -> Span | None:
        fits = self.repeated and self.strip.length_of(*self.repeated) < self._room(percent) * _LONGEST_TITLES
        return self.repeated if fits else None

    def _room(self, percent: int) -> float:
        return max(self.room * 100 / percent - self.headings, 1)

    def starts(self, percent: int) -> Iterator[int]:
        """A number of pages to fit overrides the manual breaks in its direction."""
        breaks = () if self.most_pages else self.breaks
        return self.strip.starts(self._room(percent), self._repeated_at(percent), breaks)

    def overflows(self, percent: int) -> bool:
        return bool(self.most_pages) and any(islice(self.starts(percent), self.most_pages, None))

    def stretches(self, starts: Sequence[int], page: int, percent: int) -> list[Span]:
        start, repeated = starts[page], self._repeated_at(percent)
        end = starts[page + 1] - 1 if page + 1 < len(starts) else self.strip.span[1]
        return [*([repeated] if repeated and start > repeated[1] else []), (start, end)]


def lay_out(
    grid: Grid, ink: Ink, setup: PageSetup, body: Box, headings: tuple[float, float], across_first: bool
) -> tuple[float, Iterator[PageCells]]:
    """Returns the scale and the pages. Each part of a print area starts a page, and blank ones are left out.

    `headings` is the width and the height that those take.
    """
    inked = ink.content
    inked = inked[(grid.rows.spans(*inked.T[::2]) > 0) & (grid.columns.spans(*inked.T[1::2]) > 0)]
    wide, tall = (max(each, 0) for each in setup.fit or (0, 0))
    down = body.height, headings[1], setup.repeat_rows, setup.row_breaks, tall
    across = body.width, headings[0], setup.repeat_columns, setup.column_breaks, wide
    parts = [
        (_Axis(Strip(grid.rows, area[::2]), *down), _Axis(Strip(grid.columns, area[1::2]), *across))
        for area in (setup.printed_areas(ink.extent) if ink.extent else [])
    ]
    percent = min(setup.scale or 100, _LARGEST_PERCENT)
    if setup.fit:
        axes = [axis for part in parts for axis in part]
        too_large = bisect_left(range(101), True, key=lambda n: any(each.overflows(n) for each in axes), lo=1)
        percent = max(too_large - 1, LEAST_PERCENT)
    return percent / 100, (page for part in parts for page in _pages(*part, percent, inked, across_first))


def _pages(rows: _Axis, columns: _Axis, percent: int, inked: Ints, across_first: bool) -> Iterator[PageCells]:
    tops, lefts = list(rows.starts(percent)), list(columns.starts(percent))
    (top, bottom), (left, right) = rows.strip.span, columns.strip.span
    inked = inked[((inked[:, :2] <= [bottom, right]) & (inked[:, 2:] >= [top, left])).all(axis=1)]
    down, across = (
        (np.searchsorted(starts, lines, "right") - 1).clip(min=0)
        for starts, lines in ((tops, inked[:, ::2]), (lefts, inked[:, 1::2]))
    )
    reaches = np.column_stack([down, across])
    reaches = reaches[np.diff(reaches, axis=0, prepend=-1).any(axis=1)]  # Neighbours mostly share a page.
    used = {
        page
        for first, last, leftmost, rightmost in set(map(tuple, reaches.tolist()))
        for page in islice(product(range(first, last + 1), range(leftmost, rightmost + 1)), MOST_PAGES + 1)
    }
    for row, column in sorted(used, key=lambda page: page if across_first else page[::-1]):
        page = PageCells(rows.stretches(tops, row, percent), columns.stretches(lefts, column, percent))
        if rows.strip.length_of(*page.rows[-1]) and columns.strip.length_of(*page.columns[-1]):
            yield page
