"""Looks at many places in a run of bytes at once."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Ints, Mask

_SCANNED = 2**20  # bytes at a time


def begin_with(data: bytes, starts: Ints, opening: bytes) -> Mask:
    text, found = np.frombuffer(data or b" ", np.uint8), np.ones(len(starts), bool)
    for offset, byte in enumerate(opening):
        found &= text.take(starts + offset, mode="clip") == byte
    return found


def count_tags(data: bytes, name: bytes) -> int:
    """Several times as fast as `bytes.count`, which stops at each of the many `<`."""
    text, total = np.frombuffer(data, np.uint8), 0
    for offset in range(0, len(text), _SCANNED):
        starts = np.flatnonzero(text[offset : offset + _SCANNED] == name[0]) + offset
        starts = starts[text[starts - 1] == ord("<")]
        total += sum(int(begin_with(data, starts, name + end).sum()) for end in (b">", b" ", b"/"))
    return total


def joined(data: bytes, starts: Ints, ends: Ints) -> bytes:
    """These stretches, end to end. They are in order and do not overlap."""
    if not len(starts):
        return b""
    lengths = np.diff(np.stack([starts, ends], axis=1).ravel())
    wanted = np.zeros(len(lengths), bool)
    wanted[::2] = True
    return bytes(np.frombuffer(data, np.uint8)[starts[0] : ends[-1]][np.repeat(wanted, lengths)])


def numerals(data: bytes, starts: Ints, digits: bytes, first: int, most: int) -> tuple[Ints, Ints]:
    """The number at each start, and where it ends. `digits` are successive bytes, worth `first` and up."""
    text, numbers, ends = np.frombuffer(data, np.uint8), np.zeros(len(starts), np.int32), starts
    for _ in range(most):
        digit = text.take(ends, mode="clip") - np.uint8(digits[0])  # any lower character wraps around
        if not (more := digit < len(digits)).any():
            break
        numbers, ends = np.where(more, numbers * len(digits) + digit + first, numbers), ends + more
    return numbers, ends
