"""How often each word stood in a header, a total and so on, in the sheets that the reader learned from."""

from __future__ import annotations

import re
from itertools import pairwise, repeat

import numpy as np

from ....core.arrays import Floats, Ints
from .arrays import Features, Numbers

ROLES = ("header", "total", "section", "title", "caption", "text", "form")  # Any other row is data.
_LONGEST = 7  # The letters of a word that count, so that its inflections are one word.
# A word is the start of a run of letters, a sign, or the end of a text.
_WORD = re.compile(rf"(?<![^\W\d_])[^\W\d_]{{1,{_LONGEST}}}|[%#$€£№\n]")
# The East Asian scripts have no spaces, so there each pair of characters is a word.
_FIRST_UNSPACED, _UNSPACED = "\u2e80", "[\u2e80-\ud7ff]+"


def _in_pairs(run: re.Match[str]) -> str:
    return " " + " ".join(map("".join, pairwise(run[0]))) + " " if len(run[0]) > 1 else f" {run[0]} "


def words_of(lines: str) -> tuple[list[str], Ints]:
    """Returns the words of a normalised text, and the line that each is in."""
    if max(lines, default="") >= _FIRST_UNSPACED:
        lines = re.sub(_UNSPACED, _in_pairs, lines)
    found = _WORD.findall(lines)
    is_a_break = np.fromiter(map("\n".__eq__, found), bool, len(found))
    return [word for word in found if word != "\n"], is_a_break.cumsum()[~is_a_break]


class Lexicon:
    def __init__(self, words: list[str], scores: Numbers) -> None:
        """`scores` has a row for each word, with the logarithm of how much likelier it makes each role."""
        self.words, self.scores = words, scores
        self._places = dict(zip(words, range(len(words)), strict=True))
        self._padded: Floats = np.vstack([scores, np.zeros(len(ROLES))]).T

    def features(self, lines: str, count: int) -> Features:
        """Returns the features of each of the `count` lines of a normalised text."""
        words, line = words_of(lines)
        places = np.fromiter(map(self._places.get, words, repeat(-1)), np.int64, len(words))
        scores = np.vstack([self._padded[:, places], places >= 0])
        firsts = np.flatnonzero(np.diff(line, prepend=-1))
        sizes = np.diff(firsts, append=len(words))
        found = np.zeros((len(_NAMES), count), np.float32)
        if words:
            means = np.add.reduceat(scores, firsts, axis=1) / sizes
            ends = scores[:2, firsts + sizes - 1]
            found[:, line[firsts]] = np.vstack([means, scores[: len(ROLES), firsts], ends])
        return Features(_NAMES, found)


_NAMES = [
    *(f"like a {role}" for role in ROLES),
    "known words",
    *(f"starts like a {role}" for role in ROLES),
    *(f"ends like a {role}" for role in ROLES[:2]),
]
