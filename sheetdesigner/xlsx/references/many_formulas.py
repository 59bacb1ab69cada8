"""Finds and shifts the A1 references in many formulas at once, leaving every other character alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, compress, count, islice
from string import digits
from sys import intern
from typing import NamedTuple

import numpy as np

from ...core.arrays import BATCH, Ints, Mask, Objects, narrowed, numbered, objects, ranked, slices, spread
from ..address import LAST_ROW, WHOLE_SHEET, column_letters, column_number
from ..areas import ordered
from ..cells.scanning import numerals
from .syntax import ROW_DIGITS, SLOT, TOKEN

_DIGITS_AS_ONES = bytes.maketrans(b"23456789", b"1" * 8)
_FORMULAS_AT_ONCE = 10_000


class References:
    """Arrays with one entry for each reference, in order. The sides are top, left, bottom and right.

    A skeleton is a formula with SLOT in place of each reference, so that many formulas share one.
    """

    def __init__(self, formulas: Iterable[str]) -> None:
        # Most formulas of a large workbook differ only in their row numbers, and each pattern is read once.
        patterns, pattern, rows = _patterns(formulas)
        skeletons, prefixes, signed_sides = _read_patterns(patterns)
        self.prefixes, prefix = numbered(prefixes)
        self._forms = forms = _Forms.of(prefix, signed_sides)
        counts = np.array([each.count(SLOT) for each in skeletons], np.int32)
        self.counts: Ints = narrowed(counts)[pattern]  # This and `skeleton` have an entry for each formula.
        self.skeletons, skeleton = numbered(skeletons)
        self.skeleton: Ints = narrowed(skeleton)[pattern]
        # `owner` is the formula that each reference is in.
        self.owner, form = spread(
            (np.cumsum(counts, dtype=np.int32) - counts)[pattern], self.counts, np.int32
        )
        self._form: Ints = narrowed(form)
        del pattern, form  # The next array is the largest.
        self._corners = forms.corners(self._form, rows)
        self._corners.flags.writeable = False  # `areas` may be this very array.

    def __len__(self) -> int:
        return len(self.owner)

    def of_formulas(self, formulas: Ints) -> Ints:
        """Returns the places of these formulas' references."""
        return spread(self.firsts[formulas], self.counts[formulas])[1]

    @cached_property
    def firsts(self) -> Ints:
        """Holds the place of each formula's first reference."""
        firsts: Ints = np.cumsum(self.counts, dtype=np.int32) - self.counts
        return firsts

    @property
    def prefix(self) -> Ints:
        """Holds each reference's place in `prefixes`."""
        return self._forms.prefix[self._form]

    def fixed(self, which: Ints | slice) -> Mask:
        """Returns which sides of these references are written with a $."""
        return self._forms.fixed.take(self._form[which], axis=0)

    def ends(self, which: Ints | slice = slice(None)) -> tuple[Ints, Mask]:
        """Both corners of these references as written, and which sides move when a formula is filled."""
        return self._corners[which], self._forms.relative.take(self._form[which], axis=0)

    @cached_property
    def areas(self) -> Ints:
        """Holds the cells that each reference names."""
        corners = self._corners
        is_reversed = (corners[:, 0] > corners[:, 2]).any() or (corners[:, 1] > corners[:, 3]).any()
        # Few workbooks have a range such as B9:A1, so most need no second array.
        return ordered(corners) if is_reversed or corners.max(initial=0) > LAST_ROW else corners

    def texts(self, formulas: Ints) -> Iterator[str]:
        """Returns these formulas as they were given, but with their columns in upper case."""
        still = np.broadcast_to(np.int32(0), len(self))
        return self.shifted(still, still, formulas)

    def shifted(self, down: Ints, across: Ints, formulas: Ints | None = None) -> Iterator[str]:
        """Yields the formulas, or some of them, with each reference moved by its own offset."""
        formulas = np.arange(len(self.counts)) if formulas is None else formulas
        for first in range(0, len(formulas), _FORMULAS_AT_ONCE):
            batch = formulas[first : first + _FORMULAS_AT_ONCE]
            own = self.of_formulas(batch)
            form, fixed = self._form.take(own), self.fixed(own)
            written = self._corners.take(own, axis=0) * self._forms.is_written.take(form, axis=0)
            top, bottom = (_spelled(written[:, n], down[own], fixed[:, n], str) for n in (0, 2))
            left, right = (_spelled(written[:, n], across[own], fixed[:, n], column_letters) for n in (1, 3))
            colon = objects(["", ":"])[np.sign(written[:, 2] + written[:, 3])]
            prefix = objects(self.prefixes)[self._forms.prefix.take(form)]
            parts = np.stack([prefix, left, top, colon, right, bottom], axis=1)
            template = "\0".join(self._templates[self.skeleton[batch]].tolist())
            yield from (template % tuple(parts.ravel().tolist())).split("\0")

    @cached_property
    def _templates(self) -> Objects:
        """Holds each skeleton with a place for the six parts of each reference."""
        return objects([each.replace("%", "%%").replace(SLOT, "%s" * 6) for each in self.skeletons])


class _Forms(NamedTuple):
    """All that the references of the patterns say but their rows. Many references share each form."""

    prefix: Ints
    is_written: Mask  # This and the rest have a column for each side.
    fixed: Mask
    relative: Mask
    sides: Ints  # A cell is both of its corners, and a whole row or column reaches the sheet's edges.

    @classmethod
    def of(cls, prefix: Ints, signed_sides: Ints) -> _Forms:
        is_cell = ~signed_sides[:, 2:].any(axis=1, keepdims=True)
        both_corners = np.where(is_cell, np.tile(signed_sides[:, :2], 2), signed_sides)
        sides = np.where(both_corners, np.abs(both_corners), np.array(WHOLE_SHEET, np.int32))
        return cls(prefix, signed_sides != 0, signed_sides < 0, both_corners > 0, sides)

    def corners(self, form: Ints, rows: Ints) -> Ints:
        """Returns the corners of references with these forms, given all their rows in order."""
        corners, used = np.empty((len(form), 4), np.int32), 0
        for part in slices(len(form), BATCH):
            own, is_written = (each.take(form[part], axis=0) for each in (self.sides, self.is_written))
            has_top, has_bottom = is_written[:, 0], is_written[:, 2]
            places = np.flatnonzero(is_written[:, ::2])
            own.reshape(-1)[places * 2] = rows[used : used + len(places)]
            np.copyto(own[:, 2], own[:, 0], where=has_top & ~has_bottom)
            corners[part], used = own, used + len(places)
        return corners


def _patterns(formulas: Iterable[str]) -> tuple[list[str], Ints, Ints]:
    """Returns the distinct formulas with each digit of a row as 1, each formula's place, and the rows."""
    places: defaultdict[str, int] = defaultdict(count().__next__)
    row_offsets = cache(_row_offsets)
    pattern, rows = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    unread = iter(formulas)
    while some := list(islice(unread, _FORMULAS_AT_ONCE)):
        batch = "\0".join(some)
        text = np.frombuffer(bytearray(f"{batch}\0".encode("utf-32-le")), np.uint32)
        # Where a formula's rows are depends only on which of its characters are digits, and which are 0.
        outlines, outline = numbered(batch.encode().translate(_DIGITS_AS_ONES).split(b"\0"))
        offsets = list(map(row_offsets, outlines))
        counts = np.fromiter(map(len, offsets), np.int32)
        formula, place = spread((np.cumsum(counts) - counts)[outline], counts[outline])
        formula_starts = np.append([0], np.flatnonzero(text == 0) + 1)
        starts = formula_starts[formula] + np.fromiter(chain.from_iterable(offsets), np.int32)[place]
        numbers, ends = numerals(text, starts, digits, first=0, most=ROW_DIGITS)
        for digit in range((ends - starts).max(initial=0)):
            text[np.minimum(starts + digit, ends - 1)] = ord("1")
        pattern.append(
            np.fromiter(map(places.__getitem__, str(text[:-1].data, "utf-32-le").split("\0")), np.int32)
        )
        rows.append(numbers)
    return list(places), np.concatenate(pattern), np.concatenate(rows)


def _row_offsets(outline: bytes) -> list[int]:
    """Returns where the digits of each row start in a formula."""
    found = TOKEN.finditer(outline.decode())
    return [
        each.start(row) + (each[row][0] == "$") for each in found for row in ("row", "last_row") if each[row]
    ]


def _read_patterns(patterns: Sequence[str]) -> tuple[list[str], list[str], Ints]:
    """Returns each formula's skeleton, and each reference's prefix and sides. A side with a $ is negative."""
    skeletons: list[str] = []
    prefixes: list[str] = []
    sides = [np.zeros((0, 4), np.int32)]
    for first in range(0, len(patterns), _FORMULAS_AT_ONCE):
        pieces = TOKEN.split("\0".join(patterns[first : first + _FORMULAS_AT_ONCE]))
        between, prefix, left, top, _, right, bottom, skipped = (
            pieces[group :: TOKEN.groups + 1] for group in range(TOKEN.groups + 1)
        )
        is_reference = [each is None for each in skipped]
        outline = [""] * (len(between) + len(skipped))
        outline[::2], outline[1::2] = between, [each or SLOT for each in skipped]
        skeletons += map(intern, "".join(outline).split("\0"))
        prefixes += map(intern, compress(prefix, is_reference))
        left, top, right, bottom = (list(compress(each, is_reference)) for each in (left, top, right, bottom))
        sides.append(np.stack([_rows(top), _columns(left), _rows(bottom), _columns(right)], axis=1))
    return skeletons, prefixes, np.concatenate(sides)


def _rows(texts: list[str | None]) -> Ints:
    """Returns the numbers of rows, which are negative where they have a $, and 0 where they are missing."""
    return np.fromstring(" ".join([text or "0" for text in texts]).replace("$", "-"), np.int32, sep=" ")


def _columns(texts: list[str | None]) -> Ints:
    """Returns the numbers of columns. One with a $ is negative, and a missing one is 0."""
    distinct, which = numbered(texts)
    numbers = [-column_number(t[1:]) if t and t[0] == "$" else column_number(t or "") for t in distinct]
    return np.array(numbers, np.int32)[which]


def _spelled(lines: Ints, steps: Ints, fixed: Mask, name: Callable[[int], str]) -> Objects:
    """Returns each row or column as it is written after its step.

    One that is not written, and so 0, stays empty.
    """
    codes, which = ranked(np.where(lines > 0, lines + steps, 0) * 2 + fixed)
    return objects(["$" * (code % 2) + name(code // 2) if code else "" for code in codes.tolist()])[which]
