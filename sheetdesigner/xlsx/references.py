"""Finds and shifts the A1 references in many formulas at once, leaving every other character alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ..core.arrays import Ints, Mask, numbered, objects
from .address import LAST_COLUMN, LAST_ROW, column_letters, column_number

SLOT = "\x01"  # stands for a reference in a skeleton; XML can hold neither this nor NUL
STRING = r'"(?:[^"\0]|"")*+"'
QUOTED = r"'(?:[^'\0]|'')*+'"
BRACKETS = r"\[(?:[^\[\]'\0]|'[^\0]|\[(?:[^\[\]'\0]|'[^\0])*+\])*+\]"
_SHEET = r"""[^\s!"'()\[\]{}*+,\-/:;<=>&^%@\0]"""
SHEET_PREFIX = rf"(?:{QUOTED}|(?![A-Za-z]{{1,3}}\d+:)(?:\[[^\[\]\0]*+\])?+{_SHEET}*+(?::{_SHEET}++)?+)!"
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
_BEFORE, _PREFIX, _LEFT, _TOP, _COLON, _RIGHT, _BOTTOM, _SKIPPED = range(8)
_SLOTS_BY_SIDE = _TOP, _LEFT, _BOTTOM, _RIGHT


class References:
    """Arrays with one entry for each reference, in order. Sides are top, left, bottom, right."""

    def __init__(self, formulas: Sequence[str]) -> None:
        self.formulas = formulas
        pieces = objects([*_TOKEN.split("\0".join(formulas)), *[""] * 7]).reshape(-1, 8)
        pieces[~pieces.astype(bool)] = ""
        self._pieces = pieces
        self._rows = np.flatnonzero(pieces[:, _LEFT].astype(bool) | pieces[:, _TOP].astype(bool))
        outline = pieces[:, [_BEFORE, _SKIPPED]]
        outline[self._rows, 1] = SLOT
        skeletons = "".join(outline.ravel().tolist()).split("\0")[: len(formulas)]
        self.skeletons, self.skeleton = numbered(
            skeletons
        )  # formulas that differ only in references share one
        self.counts = np.array([each.count(SLOT) for each in self.skeletons], np.int64)[self.skeleton]
        self.owner: Ints = np.repeat(np.arange(len(formulas)), self.counts)
        found = pieces[self._rows]
        self.prefixes, self.prefix = numbered(found[:, _PREFIX].tolist())
        self.written: Ints = np.zeros((len(found), 4), np.int64)  # 0 where a side is not written
        self.fixed: Mask = np.zeros((len(found), 4), bool)  # written with $
        for side, slot in enumerate(_SLOTS_BY_SIDE):
            texts, which = numbered(found[:, slot].tolist())
            read: Callable[[str], int] = column_number if side % 2 else int
            self.written[:, side] = np.array([text and read(text.lstrip("$")) or 0 for text in texts])[which]
            self.fixed[:, side] = np.array([text[:1] == "$" for text in texts])[which]

    def __len__(self) -> int:
        return len(self.owner)

    @cached_property
    def single(self) -> Mask:
        single: Mask = ~self.written[:, 2:].any(axis=1)
        return single

    @cached_property
    def ends(self) -> tuple[Ints, Mask]:
        """Both corners as written, a single cell's twice, and which sides move when the formula is filled."""
        sides = np.where(self.single[:, None], [0, 1, 0, 1], [0, 1, 2, 3])
        written = np.take_along_axis(self.written, sides, axis=1)
        relative = ~np.take_along_axis(self.fixed, sides, axis=1) & (written > 0)
        return np.where(written > 0, written, [1, 1, LAST_ROW, LAST_COLUMN]), relative

    @cached_property
    def areas(self) -> Ints:
        return ordered(self.ends[0])

    def shifted(self, down: Ints, across: Ints) -> list[str]:
        """The formulas with each reference moved by its own offset."""
        pieces = self._pieces.copy()
        for side, slot in enumerate(_SLOTS_BY_SIDE):
            offset = across if side % 2 else down
            moved = (offset != 0) & (self.written[:, side] > 0)
            name: Callable[[int], str] = column_letters if side % 2 else str
            codes, which = np.unique(
                (self.written[moved, side] + offset[moved]) * 2 + self.fixed[moved, side], return_inverse=True
            )
            texts = objects(["$" * (code % 2) + name(code // 2) for code in codes.tolist()])
            pieces[self._rows[moved], slot] = texts[which]
        return "".join(pieces.ravel().tolist()).split("\0")[: len(self.formulas)]


def ordered(corners: Ints) -> Ints:
    """Areas from two corners in any order, kept on the grid."""
    first, second = corners[:, :2], corners[:, 2:]
    areas = np.hstack([np.minimum(first, second), np.maximum(first, second)])
    return np.clip(areas, 1, [LAST_ROW, LAST_COLUMN] * 2)


def sheet_names(prefix: str) -> list[str]:
    """The sheet that a prefix names, or the two ends of a 3-D span, in lower case."""
    name = prefix.removesuffix("!")
    if name.startswith("'"):
        name = name[1:-1].replace("''", "'")
    return name.removeprefix("[0]").lower().split(":")


def sheet_prefix(name: str) -> str:
    return "'" + name.replace("'", "''") + "'!"
