"""Works out where a sheet's pages end, and where to end one early so that no chart or short table is cut."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from ...xlsx.grid import Track
from ...xlsx.page.setup import Span

# A printer's rows and columns differ a little from the screen's, so a page is planned this much shorter.
SLACK = 0.04
SHORT_TABLE = 0.6  # of a page; to keep a longer one whole would leave too much paper blank
LEAST_PERCENT = 10  # Excel's smallest scale
_MOST_PAGES = 200  # that are laid out one by one; further ones are only counted


class Block(NamedTuple):
    """The rows, or the columns, of something that is best printed on one page."""

    first: int
    last: int
    is_drawing: bool
    is_section: bool = False  # a table with the drawing under it

    def is_cut_before(self, line: int) -> bool:
        return self.first < line <= self.last


@dataclass
class Pages:
    """The pages along one axis."""

    starts: list[int]  # each page's first line
    count: int = 1
    breaks: list[int] = field(default_factory=list)  # the starts that need a manual break
    cut_drawings: int = 0


@dataclass(frozen=True)
class Strip:
    """The rows, or the columns, that print."""

    track: Track
    span: Span
    blocks: Sequence[Block] = ()

    @property
    def length(self) -> float:
        return self.length_of(*self.span)

    def length_of(self, first: int, last: int) -> float:
        return self.track.start(last + 1) - self.track.start(first)

    def can_repeat(self, lines: Span) -> bool:
        """Says whether the lines print already, and would take no slice of a drawing onto every page."""
        first, last = lines
        drawings = (each for each in self.blocks if each.is_drawing)
        is_sliced = any(each.is_cut_before(first) or each.is_cut_before(last + 1) for each in drawings)
        return self.span[0] <= first and last <= self.span[1] and not is_sliced

    def starts(self, room: float, repeated: Span | None, breaks: Sequence[int]) -> Iterator[int]:
        """Yields the first line of each page that a printer fills. `breaks` are in order."""
        start, titles = self.span[0], self.length_of(*repeated) if repeated else 0
        while start <= self.span[1]:
            yield start
            start = _next_break(breaks, start, self._first_left_over(start, room, repeated, titles))

    def _first_left_over(self, start: int, room: float, repeated: Span | None, titles: float) -> int:
        """Returns the first line that does not fit on a page. `titles` is the room for the repeated ones."""
        free = room - (titles if repeated and start > repeated[1] else 0)
        return max(self.track.line_at(self.track.start(start) + free)[0], start + 1)

    def paginate(self, room: float, repeated: Span | None, authors: Sequence[int] | None = None) -> Pages:
        """`room` is a page's length at the sheet's size. With the author's breaks, no other is added."""
        room *= 1 - SLACK
        titles = min(self.length_of(*repeated), room / 2) if repeated else 0
        whole = [each for each in self.blocks if authors is None and self._stays_whole(each, room - titles)]
        start, last = self.span
        pages, guessed = Pages([start]), 0
        while len(pages.starts) < _MOST_PAGES:
            full = self._first_left_over(start, room, repeated, titles)
            end = _next_break(authors or (), start, full)
            if end <= last:
                end = _clear_of(whole, start, end)
            # The ends of earlier pages were guessed, so a drawing near the top may really be on the last.
            doubt = self.track.start(start) + 2 * SLACK * room * guessed
            tops = (each.first for each in whole if each.is_drawing and start < each.first < end)
            end = min([end, *(top for top in tops if self.track.start(top) < doubt)])
            if end > last:
                break
            is_manual = authors is None and (end < full or any(each.first == end for each in whole))
            pages.breaks += [end] * is_manual
            guessed = 0 if is_manual else guessed + 1
            pages.starts.append(start := end)
        beyond = (
            ceil(self.length_of(start, last) / (room - titles)) if len(pages.starts) == _MOST_PAGES else 1
        )
        pages.count = len(pages.starts) - 1 + beyond
        drawings = (each for each in self.blocks if each.is_drawing)
        pages.cut_drawings = sum(any(map(each.is_cut_before, pages.starts)) for each in drawings)
        return pages

    def _stays_whole(self, block: Block, room: float) -> bool:
        return self.length_of(block.first, block.last) <= room * (
            1 if block.is_drawing or block.is_section else SHORT_TABLE
        )


def _next_break(breaks: Sequence[int], start: int, latest: int) -> int:
    place = bisect_right(breaks, start)
    return min([latest, *breaks[place : place + 1]])


def _clear_of(blocks: Sequence[Block], start: int, end: int) -> int:
    """The latest line up to `end` before which a page can end and cut no block, or at least no drawing."""
    for spared in (
        blocks,
        [each for each in blocks if not each.is_section],
        [each for each in blocks if each.is_drawing],
    ):
        line = end
        while line > start and (cut := [each.first for each in spared if each.is_cut_before(line)]):
            line = min(cut)
        if line > start:
            return line
    return end
