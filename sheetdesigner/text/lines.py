"""Widths and line breaks of many texts at once. Lengths are in ems."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..core.arrays import Floats, Ints, portions
from .fonts import Face, character_ems

MOST_LINES = 200  # no row is tall enough for more
_CHARACTERS_AT_ONCE = 500_000
_FIRST_IDEOGRAPH = 0x2E80


class _Run:
    """Texts laid end to end, each closed by a line feed."""

    def __init__(self, texts: Sequence[str], lengths: Ints, face: Face) -> None:
        joined = "\n".join([*texts, ""]).encode("utf-32-le", "surrogatepass")
        self.codes = np.frombuffer(joined, np.int32)
        self.x = np.concatenate([[0.0], np.cumsum(character_ems(face, self.codes))])
        self.ends = np.cumsum(lengths + 1) - 1
        self.starts = self.ends - lengths

    def word_starts(self) -> Ints:
        """A line may start after a space or a hyphen, and on either side of an ideograph."""
        codes = self.codes
        ideograph = codes >= _FIRST_IDEOGRAPH
        after = (codes == 32) | (codes == 10) | (codes == ord("-")) | ideograph
        return np.flatnonzero(np.r_[True, after[:-1] | ideograph[1:], True])

    def line_starts(self, room: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Line by line: the texts that have such a line, and where it starts."""
        words, feeds = self.word_starts(), np.flatnonzero(self.codes == 10)
        inked = np.flatnonzero(self.codes != 32)
        start, open_ = self.starts, np.arange(len(room))
        for _ in range(MOST_LINES):
            yield open_, start
            feed = feeds[feeds.searchsorted(start)]
            over = np.minimum(self.x.searchsorted(self.x[start] + room[open_], "right") - 1, feed)
            over = inked[inked.searchsorted(over)]  # spaces hang beyond the edge
            word = words[words.searchsorted(over, "right") - 1]
            start = np.where(
                over >= feed, feed + 1, np.where(word > start, word, np.maximum(over, start + 1))
            )
            more = start < self.ends[open_]
            start, open_ = start[more], open_[more]
            if not len(open_):
                break


def _runs(texts: Sequence[str], face: Face) -> Iterator[tuple[slice, _Run]]:
    trimmed = list(map(str.rstrip, texts))
    lengths = np.fromiter(map(len, trimmed), np.int64, len(trimmed))
    for part in portions(lengths, _CHARACTERS_AT_ONCE):
        yield part, _Run(trimmed[part], lengths[part], face)


def widths(texts: Sequence[str], face: Face) -> Floats:
    """On one line."""
    return np.concatenate([run.x[run.ends] - run.x[run.starts] for _, run in _runs(texts, face)])


def line_counts(texts: Sequence[str], face: Face, room: Floats) -> Ints:
    counts = np.zeros(len(texts), np.int64)
    for part, run in _runs(texts, face):
        for which, _ in run.line_starts(room[part]):
            counts[part][which] += 1
    return counts


def broken(text: str, face: Face, room: Floats) -> list[str]:
    ((_, run),) = _runs([text], face)
    starts = [int(start[0]) for _, start in run.line_starts(room)]
    return [text[start:end].rstrip() for start, end in pairwise([*starts, None])]


def longest_words(texts: Sequence[str], face: Face) -> Floats:
    found = []
    for _, run in _runs(texts, face):
        words = run.word_starts()
        found.append(np.maximum.reduceat(np.diff(run.x[words]), words.searchsorted(run.starts)))
    return np.concatenate(found)
