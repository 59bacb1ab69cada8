"""Balanced line breaks, and the size of a text once it is set."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil, floor, inf

from ..core.errors import InputError, UsageError
from ..core.geometry import Box
from .fonts import EM, Face, face_for

MIN_SIZE = 9  # pixels to the em
MAX_CHARACTERS = 400
MAX_LINES = 14
_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff"
_NEVER_FIRST = "、。，．・：；？！ー々）」』】〉》〕ぁぃぅぇぉっゃゅょァィゥェォッャュョ”’…,.:;!?)%»"
_NEVER_LAST = "（「『【〈《〔“‘(«"
_BREAK = re.compile(
    rf"(?<=\n)|(?<![{_NEVER_LAST}] )(?<= )(?![!?:;»%·•|–—/-](?:\s|$))|(?<=[^\W\d]{{2}}[-–—])(?=[^\W\d]{{2}})"
    rf"|(?<![{_NEVER_LAST}\s])(?:(?<=[{_IDEOGRAPHS}])|(?=[{_IDEOGRAPHS}]))(?![{_NEVER_FIRST}\s])"
)
_PAUSE = re.compile(r"[,.:;!?·•|–—、。，：！？・]\s*$")


@dataclass(frozen=True)
class Setting:
    """A text broken into lines at one size."""

    text: Text
    lines: tuple[str, ...]
    widths: tuple[float, ...]  # in ems
    size: float

    @property
    def width(self) -> int:
        return ceil(max(self.widths) * self.size)

    @property
    def height(self) -> int:
        return ceil(self.text.height(len(self.lines)) * self.size)

    def line_boxes(self, box: Box, align: float) -> Iterator[Box]:
        """`align` is 0 for left, 0.5 for centred and 1 for right."""
        top = box.top + (box.height - self.height) / 2
        for index, ems in enumerate(self.widths):
            left = box.left + (box.width - ems * self.size) * align
            line_top = top + index * self.text.leading * self.size
            yield Box.sized(left, line_top, ems * self.size, self.text.height(1) * self.size)


class Text:
    """One of the user's texts with its font. Lengths are in ems."""

    def __init__(self, words: str, headline: bool, chosen: Face | None) -> None:
        if len(words) > MAX_CHARACTERS:
            raise InputError(f"a text is longer than the limit of {MAX_CHARACTERS} characters; shorten it")
        lines = (re.sub(r"[ \t]+", " ", line).strip() for line in words.splitlines())
        self.words = unicodedata.normalize("NFC", "\n".join(filter(None, lines)))
        if not any(unicodedata.category(each)[0] not in "CZ" for each in self.words):
            raise UsageError("a text is empty; give it words or leave it out")
        self.headline, self.face = headline, face_for(self.words, headline, chosen)
        self._pieces = [piece for piece in _BREAK.split(self.words) if piece]
        font = self.face.font
        inks = [(font.getbbox(word, anchor="ls"), font.getlength(word)) for word in self.words.split()]
        # The box holds all ink: stacked accents, descenders and an italic's overhang.
        self.ascent = max(0.86, *(-ink[1] / EM + 0.03 for ink, _ in inks))
        self.descent = max(0.24, *(ink[3] / EM + 0.03 for ink, _ in inks))
        self.overhang = max(0, *(max(-ink[0], ink[2] - advance) / EM for ink, advance in inks)) + 0.02
        self.leading = max(self.ascent + self.descent - 0.04, 0 if headline else 1.3)

    def height(self, lines: int) -> float:
        return self.ascent + self.descent + (lines - 1) * self.leading

    @property
    def length(self) -> float:
        """With no more breaks than the user's own."""
        return max(self._breakings[0][1])

    def wrapped(self, size: float, width: float) -> Setting | None:
        """At this size, in the fewest lines that fit the width."""
        fitting = (each for each in self._breakings if max(each[1]) * size <= width)
        return next((Setting(self, *each, size) for each in fitting), None)

    def fitted(self, width: float, height: float, largest: float = inf) -> Setting | None:
        """As large as the box allows; another line has to earn its place."""
        settings = []
        for lines, widths in self._breakings:
            size = floor(4 * min(width / max(widths), height / self.height(len(lines)), largest)) / 4
            if size >= MIN_SIZE:
                settings.append(Setting(self, lines, widths, size))
        return max(settings, key=lambda each: each.size * 0.93 ** len(each.lines), default=None)

    @cached_property
    def _breakings(self) -> list[tuple[tuple[str, ...], tuple[float, ...]]]:
        """For each number of lines, the breaks that give the least sum of squared widths."""
        pieces, font = self._pieces, self.face.font
        ends = [0, *accumulate(font.getlength(piece.replace("\n", " ")) / EM for piece in pieces)]
        prices = [*map(_price, pieces[:-1]), 1]
        best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, (0,))}
        breakings = []
        for _ in range(min(len(pieces), MAX_LINES + self.words.count("\n"))):
            shorter, best = best, {}
            for start, (cost, cuts) in shorter.items():
                for end in range(start + 1, len(pieces) + 1):
                    total = cost + (ends[end] - ends[start]) ** 2 * prices[end - 1]
                    if end not in best or total < best[end][0]:
                        best[end] = total, (*cuts, end)
                    if pieces[end - 1].endswith("\n"):
                        break
            if len(pieces) in best:
                lines = tuple("".join(pieces[a:b]).strip() for a, b in pairwise(best[len(pieces)][1]))
                breakings.append((lines, tuple(font.getlength(x) / EM + 2 * self.overhang for x in lines)))
        return breakings


def _price(piece: str) -> float:
    """A line is best ended by punctuation, and worst by a number or a short word that leads on."""
    if _PAUSE.search(piece):
        return 0.8
    return 1.25 if len(piece.strip()) <= 2 or piece.strip().isdigit() else 1.05
