"""Widths and line breaks of many texts at once. Lengths are in ems of the face that is given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, portions
from .fonts import Face, character_ems

MOST_LINES = 200  # No row is tall enough for more.
_CHARACTERS_AT_ONCE = 500_000
_HANGING_SPACES = 2
_FIRST_IDEOGRAPH = 0x2E80
_SPACE, _LINE_FEED, _HYPHEN = map(ord, " \n-")


class Span(NamedTuple):
    """Some successive characters of a text, in a font of their own."""

    length: int
    face: Face
    scale: float  # Its em, in ems of the text's own font.
    line_height: float  # In any unit; `mixed_heights` answers in the same.


class MixedText(str):
    """A text in several fonts. Every function here accepts it among plain ones."""

    spans: Sequence[Span]

    @classmethod
    def of(cls, text: str, spans: Sequence[Span]) -> MixedText:
        mixed = cls(text)
        mixed.spans = spans
        return mixed


def widths(texts: Sequence[str], face: Face) -> Floats:
    """Returns each text's width on one line, as a cell without wrapping shows it."""
    return np.concatenate([strip.x[strip.ends] - strip.x[strip.starts] for _, strip in _strips(texts, face)])


def longest_words(texts: Sequence[str], face: Face) -> Floats:
    return np.concatenate([strip.longest(strip.word_starts()) for _, strip in _strips(texts, face)])


def longest_lines(texts: Sequence[str], face: Face) -> Floats:
    """Returns each text's width where it breaks only at its own line feeds."""
    return np.concatenate([strip.longest(np.r_[0, strip.feeds() + 1]) for _, strip in _strips(texts, face)])


def line_counts(texts: Sequence[str], face: Face, room: Floats) -> Ints:
    """Returns the number of lines that each text takes when it wraps in its room."""
    counts = np.zeros(len(texts), np.int64)
    for part, strip in _strips(texts, face):
        for which, _ in strip.line_starts(room[part]):
            counts[part][which] += 1
    return counts


def mixed_heights(texts: Sequence[MixedText], face: Face, room: Floats) -> Floats:
    """Returns each text's height when it wraps in its room. A line is as tall as its tallest span."""
    heights = np.zeros(len(texts))
    for part, strip in _strips(texts, face):
        tall = np.zeros(len(strip.codes))
        for characters, span in strip.spans():
            tall[characters] = span.line_height
        starts = np.sort(np.concatenate([start for _, start in strip.line_starts(room[part])]))
        owners = strip.starts.searchsorted(starts, "right") - 1
        heights[part] = np.bincount(owners, np.maximum.reduceat(tall, starts))
    return heights


def blank_last_lines(text: str) -> int:
    """Returns the number of empty lines that end a wrapped text. No other function here counts them."""
    return text.count("\n", len(text.rstrip()))


def broken(text: str, face: Face, room: Floats) -> list[str]:
    """Returns the lines of one text."""
    ((_, strip),) = _strips([text], face)
    starts = [int(start[0]) for _, start in strip.line_starts(room)]
    return [text[start:end].rstrip() for start, end in pairwise([*starts, None])]


def _strips(texts: Sequence[str], face: Face) -> Iterator[tuple[slice, _Strip]]:
    trimmed = list(map(str.rstrip, texts))
    lengths = np.fromiter(map(len, trimmed), np.int64, len(trimmed))
    for part in portions(lengths, _CHARACTERS_AT_ONCE):
        yield part, _Strip(texts[part], trimmed[part], lengths[part], face)


class _Strip:
    """Texts laid end to end, each closed by a line feed. `x` holds where each character starts."""

    def __init__(self, texts: Sequence[str], trimmed: Sequence[str], lengths: Ints, face: Face) -> None:
        self._texts = texts
        self.codes = np.frombuffer("\n".join([*trimmed, ""]).encode("utf-32-le", "surrogatepass"), np.int32)
        self.ends = np.cumsum(lengths + 1) - 1
        self.starts = self.ends - lengths
        advances = character_ems(face, self.codes)
        for characters, span in self.spans():
            advances[characters] = character_ems(span.face, self.codes[characters]) * span.scale
        self.x = np.concatenate([[0.0], np.cumsum(advances, dtype=float)])

    def spans(self) -> Iterator[tuple[slice, Span]]:
        """Yields each span of the mixed texts, with the places of its characters."""
        if MixedText not in set(map(type, self._texts)):
            return
        for text, start, end in zip(self._texts, self.starts.tolist(), self.ends.tolist(), strict=True):
            for span in text.spans if isinstance(text, MixedText) else ():
                yield slice(start, min(start + span.length, end)), span
                start += span.length

    def feeds(self) -> Ints:
        return np.flatnonzero(self.codes == _LINE_FEED)

    def word_starts(self) -> Ints:
        """A line may start after a space or a hyphen, and on either side of an ideograph."""
        codes = self.codes
        ideograph = codes >= _FIRST_IDEOGRAPH
        after = (codes == _SPACE) | (codes == _LINE_FEED) | (codes == _HYPHEN) | ideograph
        return np.flatnonzero(np.r_[True, after[:-1] | ideograph[1:], True])

    def longest(self, cuts: Ints) -> Floats:
        """Returns the widest piece of each text, when the strip is cut at these places."""
        return np.maximum.reduceat(np.diff(self.x[cuts]), cuts.searchsorted(self.starts))

    def line_starts(self, room: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Yields, line by line, the texts that have such a line and where it starts."""
        words, feeds, inked = self.word_starts(), self.feeds(), np.flatnonzero(self.codes != _SPACE)
        start, unfinished = self.starts, np.arange(len(room))
        for _ in range(MOST_LINES):
            yield unfinished, start
            feed = feeds[feeds.searchsorted(start)]
            over = np.minimum(self.x.searchsorted(self.x[start] + room[unfinished], "right") - 1, feed)
            # A few spaces hang beyond the edge. In LibreOffice a long run, typed as a break, takes up room.
            over = np.minimum(inked[inked.searchsorted(over)], over + _HANGING_SPACES)
            word = words[words.searchsorted(over, "right") - 1]
            # A word that is wider than the room breaks at the edge.
            wrapped = np.where(word > start, word, np.maximum(over, start + 1))
            start = np.where(over >= feed, feed + 1, wrapped)
            more = start < self.ends[unfinished]
            start, unfinished = start[more], unfinished[more]
            if not len(unfinished):
                break
