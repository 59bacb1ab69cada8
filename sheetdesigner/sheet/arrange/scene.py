"""The units of a sheet as placement sees them: each with the sizes that it needs wherever it goes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

from ...core.arrays import Floats
from ...core.geometry import Box
from ..constrain.limits import MoveLimits, Unit
from ..model import ComponentType, SheetModel

GUTTER = 20


@dataclass
class Piece:
    unit: Unit
    widths: list[float] = field(default_factory=list)  # of each of its columns; 0 where it is hidden
    tall: dict[int, float] = field(default_factory=dict)  # rows that need more than the usual, from its top
    chosen: dict[int, float] = field(default_factory=dict)  # those whose height the author chose
    characters: list[Floats] = field(default_factory=list)  # a few typical lengths of text in each column
    counts: list[int] = field(default_factory=list)  # of cells in each column
    width: float = 0  # the least, with text that spills
    height: float = 0  # a drawing's
    elastic: bool = False  # a chart, or a title that may be widened
    filtered: bool = False  # it has filter buttons, so its rows may come to be hidden
    grows: bool = False  # an Excel table, which people add rows to

    @property
    def floats(self) -> bool:
        return self.unit.floating is not None


@dataclass(frozen=True)
class Scene:
    structure: SheetModel
    limits: MoveLimits
    pieces: list[Piece]  # one for each unit
    title: int | None  # the piece that goes first, if it can be moved
    boxes: Sequence[Box]  # each drawing, where it was
    row_height: float
    column_width: float
    closed_columns: dict[int, float]  # those that keep a width whatever is placed

    @cached_property
    def movable(self) -> list[int]:
        """The pieces to be placed under the title, in their present reading order."""
        free = (n for n, piece in enumerate(self.pieces) if not piece.unit.pinned and n != self.title)
        return sorted(free, key=lambda n: self.pieces[n].unit.frame)

    @cached_property
    def tables(self) -> list[int]:
        """The movable pieces that hold a main table."""
        return [n for n in self.movable if "main-table" in self.types_in(n)]

    @cached_property
    def related(self) -> list[tuple[int, int]]:
        """The structure's relations, between pieces."""
        piece_of = {each: n for n, piece in enumerate(self.pieces) for each in piece.unit.components}
        return [(piece_of[a], piece_of[b]) for a, b in self.structure.relations]

    def types_in(self, piece: int) -> set[ComponentType]:
        return {self.structure.components[each].type for each in self.pieces[piece].unit.components}

    def rows_for(self, height: float) -> int:
        return max(ceil(height / self.row_height - 0.05), 1)
