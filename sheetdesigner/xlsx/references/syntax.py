"""Finds and shifts the A1 references in many formulas at once, leaving every other character alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from sys import intern

import numpy as np

from ...core.arrays import Ints, Mask, Objects, numbered, objects, spread
from ..address import WHOLE_SHEET, column_letters, column_number
from ..areas import ordered

SLOT = "\x01"  # stands for a reference in a skeleton; XML can hold neither this nor NUL
STRING = r'"(?:[^"\0]|"")*+"'
QUOTED = r"'(?:[^'\0]|'')*+'"
BRACKETS = r"\[(?:[^\[\]'\0]|'[^\0]|\[(?:[^\[\]'\0]|'[^\0])*+\])*+\]"
ERROR_VALUE = re.compile(r"#[A-Z/0]+!")  # These errors look like links to a sheet.
_SHEET = r"""[^\s!"'()\[\]{}*+,\-/:;<=>&^%@\0]"""
_BOOK = r"\[[^\[\]\0]*+\]"
# In `$E$7:Data!E14` and `INDEX(...):Data!E14`, the colon makes a range and not a span of sheets.
_START_OF_RANGE = r"(?:\$?[A-Za-z]{1,3}\$?\d+)?:"
SHEET_PREFIX = rf"(?:{QUOTED}|(?!{_START_OF_RANGE})(?:{_BOOK})?+{_SHEET}*+(?::{_SHEET}++)?+)!"
_COLUMN = r"\$?+(?i:[A-Z]{1,2}+|[A-W][A-Z][A-Z]|X[A-E][A-Z]|XF[A-D])(?![A-Za-z])"
_ROW = r"\$?+[1-9][0-9]{0,6}+"
_TOKEN = re.compile(
    rf"""(?<![^\s"'()\[\]{{}}*+,\-/:;<=>&^%@\0])(?P<sheet>{SHEET_PREFIX}|)(?=[$A-Za-z1-9])
        (?P<column>{_COLUMN})?(?P<row>{_ROW})?
        (?:(:)((?(column){_COLUMN}))((?(row){_ROW}))|(?(column)(?(row)|(?!))|(?!)))
        (?![\w.(\[!\\?$])
      | ({STRING}|{BRACKETS}|{QUOTED})""",
    re.VERBOSE,
)
_BATCH = 10_000  # formulas whose pieces are objects at one time


class References:
    """Arrays with one entry for each reference, in order. Sides are top, left, bottom, right."""

    def __init__(self, formulas: Sequence[str]) -> None:
        # Formulas that differ only in their references share a skeleton.
        skeletons: list[str] = []
        prefixes: list[str] = []
        sides = [np.zeros((0, 4), np.int32)]
        for first in range(0, len(formulas), _BATCH):
            pieces = _TOKEN.split("\0".join(formulas[first : first + _BATCH]))
            skipped = pieces[7::8]
            found = [place is None for place in skipped]
            outline = [""] * (2 * len(skipped) + 1)
            outline[::2], outline[1::2] = pieces[::8], [place or SLOT for place in skipped]
            skeletons += map(intern, "".join(outline).split("\0"))
            prefixes += map(intern, compress(pieces[1::8], found))
            left, top, right, bottom = (list(compress(pieces[slot::8], found)) for slot in (2, 3, 5, 6))
            sides.append(np.stack([_rows(top), _columns(left), _rows(bottom), _columns(right)], axis=1))
        self.skeletons, self.skeleton = numbered(skeletons)
        self.counts: Ints = np.array([each.count(SLOT) for each in self.skeletons], np.int32)[self.skeleton]
        self.owner: Ints = np.repeat(np.arange(len(formulas), dtype=np.int32), self.counts)
        self.prefixes, self.prefix = numbered(prefixes)
        signed = np.concatenate(sides)
        self.written: Ints = np.abs(signed)  # 0 where a side is not written
        self.fixed: Mask = signed < 0  # written with $

    def __len__(self) -> int:
        return len(self.owner)

    def of_formulas(self, formulas: Ints) -> Ints:
        """The places of these formulas' references."""
        return spread((np.cumsum(self.counts) - self.counts)[formulas], self.counts[formulas])[1]

    @property
    def ends(self) -> tuple[Ints, Mask]:
        """Both corners as written, a single cell's twice, and which sides move when the formula is filled."""
        return self.ends_of(slice(None))

    def ends_of(self, which: Ints | slice) -> tuple[Ints, Mask]:
        """The `ends` of some references only."""
        written, fixed = self.written[which].copy(), self.fixed[which].copy()
        single = (written[:, 2] == 0) & (written[:, 3] == 0)
        written[single, 2:], fixed[single, 2:] = written[single, :2], fixed[single, :2]
        return np.where(written > 0, written, np.array(WHOLE_SHEET, np.int32)), ~fixed & (written > 0)

    @cached_property
    def areas(self) -> Ints:
        return ordered(self.ends[0])

    def shifted(self, down: Ints, across: Ints) -> Iterator[str]:
        """The formulas with each reference moved by its own offset."""
        templates = objects([each.replace("%", "%%").replace(SLOT, "%s" * 6) for each in self.skeletons])
        firsts = np.r_[0, np.cumsum(self.counts)]
        for first in range(0, len(self.counts), _BATCH):
            own = slice(firsts[first], firsts[min(first + _BATCH, len(self.counts))])
            written, fixed = self.written[own], self.fixed[own]
            moved = (written + np.stack([down[own], across[own]] * 2, axis=1)) * (written > 0)
            top, left, bottom, right = (
                _spelled(moved[:, n], fixed[:, n], column_letters if n % 2 else str) for n in range(4)
            )
            colon = objects(["", ":"])[np.sign(written[:, 2] + written[:, 3])]
            parts = np.stack(
                [objects(self.prefixes)[self.prefix[own]], left, top, colon, right, bottom], axis=1
            )
            template = "\0".join(templates[self.skeleton[first : first + _BATCH]].tolist())
            yield from (template % tuple(parts.ravel().tolist())).split("\0")


def _rows(texts: list[str | None]) -> Ints:
    """Negative where they are fixed, and 0 where they are missing."""
    return np.fromstring(" ".join([text or "0" for text in texts]).replace("$", "-"), np.int32, sep=" ")


def _columns(texts: list[str | None]) -> Ints:
    """Likewise."""
    distinct, which = numbered(texts)
    numbers = [-column_number(t[1:]) if t and t[0] == "$" else column_number(t or "") for t in distinct]
    return np.array(numbers, np.int32)[which]


def _spelled(lines: Ints, fixed: Mask, name: Callable[[int], str]) -> Objects:
    codes, which = np.unique(lines * 2 + fixed, return_inverse=True)
    return objects(["$" * (code % 2) + name(code // 2) if code else "" for code in codes.tolist()])[which]


def sheet_names(prefix: str) -> list[str]:
    """The sheet that a prefix names, or the two ends of a 3-D span, in lower case."""
    name = prefix.removesuffix("!")
    if name.startswith("'"):
        name = name[1:-1].replace("''", "'")
    return name.removeprefix("[0]").lower().split(":")


def sheet_prefix(name: str) -> str:
    return "'" + name.replace("'", "''") + "'!"


def is_address(text: str) -> bool:
    """Whether the whole text is one reference, with or without a sheet."""
    found = _TOKEN.fullmatch(text)
    return bool(found and (found["column"] or found["row"]))


def is_one_cell(text: str) -> bool:
    return is_address(text) and ":" not in text
