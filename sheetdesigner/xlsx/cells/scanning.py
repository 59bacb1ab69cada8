"""Reads and joins many stretches of bytes at once, so that a million cells need no million Python objects.

A stretch is given by where it starts and where it ends, as a slice is.
"""

from __future__ import annotations

from string import digits
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Ints, Mask, ranked

Characters = NDArray[np.unsignedinteger[Any]]

_BYTES_PER_SLICE = 500  # An array passes over this many bytes in the time that one slice takes.
_WORD = 8  # One integer holds this many bytes.
_FIRST_BYTES = np.array([256**count - 1 for count in range(_WORD + 1)], np.uint64)  # Masks for a word.


def characters(data: bytes) -> Characters:
    return np.frombuffer(data, np.uint8)


def begin_with(data: bytes, starts: Ints, opening: bytes) -> Mask:
    """Returns whether the data has these bytes at each start."""
    if not len(starts):
        return np.zeros(0, bool)
    text, starts = characters(data.ljust(len(opening))), starts.astype(np.intp, copy=False)
    found = starts <= len(data) - len(opening)
    for offset, byte in enumerate(opening):
        found &= text[offset:].take(starts, mode="clip") == byte
    return found


def places_of(data: bytes, character: bytes) -> Ints:
    return np.flatnonzero(characters(data) == ord(character))


def count_tags(data: bytes, name: bytes) -> int:
    """Counts the opening tags of one name. `bytes.count` is slower, as it stops at each `<`."""
    starts = places_of(data, name[:1])
    starts = starts[characters(data)[starts - 1] == ord("<")]
    return sum(int(begin_with(data, starts, name + end).sum()) for end in (b">", b" ", b"/"))


def leaf_elements(data: bytes, starts: Ints, name: bytes) -> tuple[Ints, Ints]:
    """Returns, for elements that hold only text, where each one's opening tag ends and where the element
    ends.

    Raises ValueError if one is not closed.
    """
    closing, after_opening = b"</%s>" % name, _opening_tag_ends(data, starts, name)
    with_text = np.flatnonzero(~begin_with(data, after_opening - 2, b"/"))
    ends = after_opening.copy()
    ends[with_text] = _next(data, b"<", after_opening[with_text]) + len(closing)
    if not begin_with(data, ends[with_text] - len(closing), closing).all() or (ends > len(data)).any():
        raise ValueError(f"a <{name.decode()}> element is malformed")
    return after_opening, ends


def _opening_tag_ends(data: bytes, starts: Ints, name: bytes) -> Ints:
    """Returns the place after each of these tags, which all have that name."""
    ends = starts + len(b"<%s>" % name)
    with_attributes = np.flatnonzero(~begin_with(data, ends - 1, b">"))
    ends[with_attributes] = _next(data, b">", starts[with_attributes]) + 1
    return ends


def _next(data: bytes, character: bytes, starts: Ints) -> Ints:
    """Returns the first place of the character from each start on, or else the end of the data."""
    if not len(starts):
        return starts
    places = np.append(places_of(data, character), [len(data)])
    return places.take(places.searchsorted(starts), mode="clip")


def numerals(text: Characters, starts: Ints, symbols: str, first: int, most: int) -> tuple[Ints, Ints]:
    """Returns the number at each start, and where it ends.

    `symbols` are successive letters, worth `first` and up.
    """
    numbers, ends = np.zeros(len(starts), np.int32), starts
    for _ in range(most):
        digit = text.take(ends, mode="clip") - np.uint8(ord(symbols[0]))  # A lower character wraps around.
        if not (more := digit < len(symbols)).any():
            break
        numbers += (numbers * (len(symbols) - 1) + digit + first) * more  # This is faster than np.where.
        ends = ends + more
    return numbers, ends


def decimals(data: bytes, starts: Ints, ends: Ints) -> NDArray[np.float64]:
    """Returns the number in each stretch, as `float` reads it.

    The stretches are in order, with gaps between them.
    """
    text, most = characters(data), 7  # With this many digits on each side, the division below is exact.
    whole, point = numerals(text, starts, digits, 0, most)
    numbers = whole.astype(np.float64)
    which = np.flatnonzero((point < ends) | (starts == ends))
    fraction, last = numerals(text, point[which] + 1, digits, 0, most)
    scale = 10.0 ** (last - point[which] - 1)
    numbers[which] = (numbers[which] * scale + fraction) / scale
    rest = which[(last != ends[which]) | (text[point[which]] != ord(".")) | (scale == 1)]
    numbers[rest] = [
        float(data[a:b]) for a, b in zip(starts[rest].tolist(), ends[rest].tolist(), strict=True)
    ]
    return numbers


def numbered_stretches(data: bytes, starts: Ints, ends: Ints) -> tuple[list[bytes], Ints]:
    """Returns the distinct stretches, and each one's place among them.

    It suits short ones of which few differ.
    """
    lengths, places = ends - starts, np.zeros(len(starts), np.int64)
    longest = int(lengths.max(initial=0))
    padded = data if ends.max(initial=0) + _WORD <= len(data) else data + bytes(_WORD)
    words = np.ndarray(len(padded) - _WORD + 1, "<u8", padded, strides=1)  # One starts at every byte.
    for offset in range(0, longest, _WORD):
        word = words[np.minimum(starts + offset, ends)] & _FIRST_BYTES[(lengths - offset).clip(0, _WORD)]
        _, place_of_word = ranked(word.view(np.int64))
        places = ranked(places * len(starts) + place_of_word)[1] if offset else place_of_word
    examples = np.zeros(places.max(initial=-1) + 1, np.int64)
    examples[places] = np.arange(len(places))
    found = zip(starts[examples].tolist(), ends[examples].tolist(), strict=True)
    return [data[start:end] for start, end in found], places


def joined(data: bytes, starts: Ints, ends: Ints) -> bytes:
    """Returns these stretches, end to end. They are in order and do not overlap."""
    if not len(starts):
        return b""
    wanted = _alternating(ends - starts, np.append(starts[1:] - ends[:-1], [0]))
    return characters(data)[starts[0] : ends[-1]][wanted].tobytes()


def gathered(data: bytes, starts: Ints, ends: Ints) -> bytes:
    """Returns these stretches, end to end, in any order."""
    if not len(some := np.flatnonzero(starts < ends)):
        return b""
    starts, ends = starts.take(some), ends.take(some)
    gaps = np.flatnonzero(starts[1:] != ends[:-1])  # Stretches that follow each other become one.
    starts, ends = starts.take(np.append([0], gaps + 1)), ends.take(np.append(gaps, [-1]))
    are_close = ends[-1] - starts[0] < _BYTES_PER_SLICE * len(starts)
    if len(gaps) and are_close and (starts[1:] > ends[:-1]).all():
        return joined(data, starts, ends)
    return b"".join([data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])


def interleaved(first: bytes, first_lengths: Ints, second: bytes, second_lengths: Ints) -> bytes:
    """Returns a piece of the first, then a piece of the second, and so on."""
    from_first = _alternating(first_lengths, second_lengths)
    result = np.empty(len(from_first), np.uint8)
    result[from_first], result[~from_first] = characters(first), characters(second)
    return result.tobytes()


def _alternating(true_lengths: Ints, false_lengths: Ints) -> Mask:
    lengths, values = np.empty(2 * len(true_lengths), np.int64), np.zeros(2 * len(true_lengths), bool)
    lengths[::2], lengths[1::2], values[::2] = true_lengths, false_lengths, True
    return values.repeat(lengths)
