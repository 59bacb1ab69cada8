"""Breaks a text into balanced lines, and measures it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from math import ceil, inf
from typing import NamedTuple

from ...core.errors import InputError, UsageError
from ...core.geometry import Box
from .breaks import break_price, unbreakable_pieces
from .fonts import EM, Typefaces
from .roles import BOLD_ROLES, MIN_SIZE, Role, quarter_pixels

MAX_CHARACTERS = 400
MAX_LINES = 14
STRIKE = (0.33, 0.07)  # the height and the thickness of the rule through an old price, in ems
_BUTTON_PADDING = (1.0, 0.48)  # in ems, beside and above its words
_SHORT_WORD, _STRANDED_WORD = 2.6, 10  # a word under this many ems costs that much on a later line of its own
_EXTRA_LINE = 0.93  # another line is worth it only if the type can grow by more than this takes


class Breaking(NamedTuple):
    lines: tuple[str, ...]
    widths: tuple[float, ...]  # in ems


@dataclass(frozen=True)
class Setting:
    """Holds a text broken into lines at one size."""

    text: Text
    lines: tuple[str, ...]
    widths: tuple[float, ...]  # in ems
    size: float

    @property
    def width(self) -> int:
        return ceil(self.text.width(self.widths) * self.size)

    @property
    def height(self) -> int:
        return ceil(self.text.height(len(self.lines)) * self.size)

    @property
    def extra_lines(self) -> int:
        """Counts the breaks that the user did not type."""
        return len(self.lines) - self.text.own_lines

    def line_boxes(self, box: Box, align: float) -> Iterator[Box]:
        """Says where each line lies in a box. `align` is 0 for left, 0.5 for centred and 1 for right."""
        text = self.text
        top = box.top + (box.height - self.height) / 2 + text.padding[1] * self.size
        align = 0.5 if text.role == "button" else align
        for index, ems in enumerate(self.widths):
            left = box.left + (box.width - ems * self.size) * align
            line_top = top + index * text.leading * self.size
            yield Box.sized(left, line_top, ems * self.size, (text.ascent + text.descent) * self.size)

    def baselines(self, box: Box, align: float) -> Iterator[tuple[str, float, float]]:
        """Yields each line with the point at which its pen starts."""
        for line, place in zip(self.lines, self.line_boxes(box, align), strict=True):
            yield line, place.left + self.text.overhang * self.size, place.top + self.text.ascent * self.size

    def strokes(self, box: Box, align: float) -> Iterator[Box]:
        """Yields the rule through each line of an old price."""
        height, thickness = (share * self.size for share in STRIKE)
        for place in self.line_boxes(box, align) if self.text.role == "old-price" else ():
            middle = place.top + self.text.ascent * self.size - height
            yield place._replace(top=middle - thickness / 2, bottom=middle + thickness / 2)


class Text:
    """Holds one of the user's texts with its font. Lengths are in ems."""

    def __init__(self, words: str, role: Role, typefaces: Typefaces) -> None:
        if len(words) > MAX_CHARACTERS:
            raise InputError(f"a text is longer than the limit of {MAX_CHARACTERS} characters; shorten it")
        lines = (re.sub(r"[ \t]+", " ", line).strip() for line in words.splitlines())
        # One blank line is kept between groups of lines.
        self.words = unicodedata.normalize("NFC", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n"))
        if not any(unicodedata.category(each)[0] not in "CZ" for each in self.words):
            raise UsageError("a text is empty; give it words or leave it out")
        self.role, self.face = role, typefaces.face_for(self.words, bold=role in BOLD_ROLES)
        self.padding = _BUTTON_PADDING if role == "button" else (0, 0)
        font = self.face.font
        inks = [(font.getbbox(word, anchor="ls"), font.getlength(word)) for word in self.words.split()]
        # The box holds all ink: stacked accents, descenders and an italic's overhang.
        self.ascent = max(0.86, *(-ink[1] / EM + 0.03 for ink, _ in inks))
        self.descent = max(0.24, *(ink[3] / EM + 0.03 for ink, _ in inks))
        self.overhang = max(0, *(max(-ink[0], ink[2] - advance) / EM for ink, advance in inks)) + 0.02
        self.leading = max(self.ascent + self.descent - 0.04, 0 if role in BOLD_ROLES else 1.25)

    def width(self, line_widths: tuple[float, ...]) -> float:
        return max(line_widths) + 2 * self.padding[0]

    def height(self, lines: int) -> float:
        return self.ascent + self.descent + (lines - 1) * self.leading + 2 * self.padding[1]

    @property
    def length(self) -> float:
        """Returns the text's width with no more breaks than the user's own."""
        return self.width(self._breakings[0].widths)

    @property
    def own_lines(self) -> int:
        return self.words.count("\n") + 1

    def wrapped(self, size: float, width: float) -> Setting | None:
        """Sets the text at this size, in the fewest lines that fit the width."""
        fitting = (each for each in self._breakings if self.width(each.widths) * size <= width)
        return next((Setting(self, *each, size) for each in fitting), None)

    def size_for_fewer_lines(self, size: float, width: float) -> float:
        """Returns the largest size under this one at which the text needs fewer lines, or 0 if it cannot."""
        too_wide = takewhile(lambda each: self.width(each.widths) * size > width, self._breakings)
        return max((quarter_pixels(width / self.width(each.widths)) for each in too_wide), default=0)

    def fitted(self, width: float, height: float, largest: float = inf) -> Setting | None:
        """Sets the text as large as a box allows."""
        settings = []
        for lines, widths in self._breakings:
            size = quarter_pixels(min(width / self.width(widths), height / self.height(len(lines)), largest))
            if size >= MIN_SIZE:
                settings.append(Setting(self, lines, widths, size))
        return max(settings, key=lambda each: each.size * _EXTRA_LINE ** len(each.lines), default=None)

    @cached_property
    def _breakings(self) -> list[Breaking]:
        """Finds, for each number of lines, the breaks that give the least sum of squared widths."""
        pieces, font = unbreakable_pieces(self.words), self.face.font
        ends = [0, *accumulate(font.getlength(piece.replace("\n", " ")) / EM for piece in pieces)]
        prices = [*map(break_price, pieces[:-1]), 1]
        # By the number of pieces that the lines so far hold: their least cost, and where they are cut.
        best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, (0,))}
        breakings = []
        for _ in range(min(len(pieces), MAX_LINES + self.own_lines - 1)):
            one_line_fewer, best = best, {}
            for start, (cost, cuts) in one_line_fewer.items():
                for end in range(start + 1, len(pieces) + 1):
                    width = ends[end] - ends[start]
                    is_stranded = start > 0 and end == start + 1 and width < _SHORT_WORD
                    total = cost + width**2 * prices[end - 1] + _STRANDED_WORD * is_stranded
                    if end not in best or total < best[end][0]:
                        best[end] = total, (*cuts, end)
                    if pieces[end - 1].endswith("\n"):
                        break
            if len(pieces) in best:
                lines = tuple("".join(pieces[a:b]).strip() for a, b in pairwise(best[len(pieces)][1]))
                widths = tuple(font.getlength(line) / EM + 2 * self.overhang for line in lines)
                breakings.append(Breaking(lines, widths))
        return breakings
