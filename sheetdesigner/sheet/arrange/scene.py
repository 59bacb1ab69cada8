"""The units of a sheet as placement sees them, each with the sizes that it needs wherever it goes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

from ...core.arrays import Floats
from ...core.geometry import Axis, Box
from ...xlsx.drawings.plot_size import NeededSize
from ..constrain.limits import MoveLimits, Unit
from ..constrain.room import Room
from ..model import ComponentType, Purpose, SheetModel
from .charge import Charge
from .page import Page
from .sections import in_reading_order

_TALL_ROWS_JUDGED = 40  # of each piece; the rest are too far down to matter


@dataclass
class Piece:
    """A unit with its measurements, which are in pixels. Rows are counted from its top."""

    unit: Unit
    widths: list[float] = field(default_factory=list)  # of each of its columns; 0 where it is hidden
    tall: dict[int, float] = field(default_factory=dict)  # the rows that need more than the usual height
    chosen: dict[int, float] = field(default_factory=dict)  # the rows whose height the author chose
    characters: list[Floats] = field(default_factory=list)  # a few typical lengths of text in each column
    counts: list[int] = field(default_factory=list)  # of the cells in each column
    width: float = 0  # the least, with text that spills
    height: float = 0  # the least, for a drawing
    elastic: bool = False  # a chart that may be resized, or a title that may be widened
    chart: NeededSize | None = None  # the sizes that suit such a chart
    rooms: list[Room] = field(default_factory=list)
    is_table: bool = False  # someone may type a row under it

    @cached_property
    def floats(self) -> bool:
        return self.unit.floating is not None

    @property
    def is_at_a1(self) -> bool:
        return self.is_table and self.unit.pinned and self.unit.frame[:2] == (1, 1)

    @cached_property
    def keeps_its_rows(self) -> bool:
        return not all(room.is_below for room in self.rooms)

    @cached_property
    def rooms_below(self) -> list[Room]:
        return [room for room in self.rooms if room.is_below]

    def needs(self, axis: Axis) -> Iterable[tuple[int, float]]:
        """Returns the size that it needs of each of its columns, or of each row that is tall."""
        return enumerate(self.widths) if axis is Axis.X else self._first_tall_rows

    @cached_property
    def _first_tall_rows(self) -> list[tuple[int, float]]:
        return list(self.tall.items())[:_TALL_ROWS_JUDGED]


@dataclass(frozen=True)
class Scene:
    page: Page  # as it was found
    limits: MoveLimits
    charge: Charge  # what the ranker charges for any new layout
    pieces: list[Piece]  # one for each unit
    title: int | None  # the piece that goes first, if it can be moved
    boxes: Sequence[Box]  # each drawing, where it was
    row_height: float
    blank_row: float  # the height of a row between two shelves
    column_width: float
    closed_columns: Sequence[int]  # hidden ones, which stay so whatever is placed

    @property
    def structure(self) -> SheetModel:
        return self.page.structure

    @cached_property
    def anchor(self) -> int | None:
        """Returns a table that is pinned at A1. It is laid out with the rest, and must come out first."""
        return next((n for n, piece in enumerate(self.pieces) if piece.is_at_a1), None)

    @cached_property
    def movable(self) -> list[int]:
        """Lists the pieces to be placed under the title, in their present reading order."""
        free = (n for n in range(len(self.pieces)) if n not in self.pinned and n != self.title)
        return sorted(free, key=lambda n: (n != self.anchor, self.pieces[n].unit.frame))

    @cached_property
    def pinned(self) -> list[int]:
        return [n for n, piece in enumerate(self.pieces) if piece.unit.pinned and n != self.anchor]

    @cached_property
    def sections(self) -> list[list[int]]:
        """Lists each table with the pieces that belong to it, and any other piece alone, in order."""
        pairs = ((self.piece_of[a], self.piece_of[b]) for a, b in self.page.owners.items())
        owner = {
            a: b for a, b in pairs if a not in (b, self.anchor) and a not in self.tables and b in self.movable
        }
        boxes = {n: self.box_as_found(n) for n in self.movable}
        members: dict[int, list[int]] = {}
        for number in in_reading_order(boxes):
            head = owner.get(number, number)
            members.setdefault(owner.get(head, head), []).append(number)
        heads = in_reading_order({n: boxes[n] for n in members})
        heads.sort(
            key=lambda n: (n != self.anchor, "title" not in self.purposes_in(n), n not in self.leaders)
        )
        return [sorted(members[head], key=lambda n: (n != head, self.pieces[n].floats)) for head in heads]

    @cached_property
    def section_of(self) -> dict[object, int]:
        return {number: place for place, section in enumerate(self.sections) for number in section}

    @cached_property
    def tables(self) -> list[int]:
        """Lists the movable pieces that hold a main table."""
        return [n for n in self.movable if "main-table" in self.types_in(n) and n not in self.leaders]

    @cached_property
    def leaders(self) -> list[int]:
        """Lists the movable pieces that are read first: inputs and key figures that stand alone."""
        purposes = {n: self.purposes_in(n) for n in self.movable}
        return [n for n, own in purposes.items() if own & {"inputs", "key figures"} and "table" not in own]

    @cached_property
    def notes(self) -> list[int]:
        """Lists the movable pieces that are only text, and tied to no table."""
        return [n for n in self.movable if self.purposes_in(n) <= {"note", "caption"}]

    @cached_property
    def related(self) -> list[tuple[int, int]]:
        """Lists each pair of a piece and another that reads it."""
        pairs = {(self.piece_of[a], self.piece_of[b]) for a, b in self.structure.relations}
        return sorted((a, b) for a, b in pairs if a != b)

    @cached_property
    def piece_of(self) -> dict[int, int]:
        return {each: n for n, piece in enumerate(self.pieces) for each in piece.unit.components}

    def box_as_found(self, piece: int) -> Box:
        return self.page.grid.box(self.pieces[piece].unit.frame)

    def types_in(self, piece: int) -> set[ComponentType]:
        return {self.structure.components[each].type for each in self.pieces[piece].unit.components}

    def purposes_in(self, piece: int) -> set[Purpose]:
        return {self.structure.components[each].purpose for each in self.pieces[piece].unit.components}

    def rows_of(self, piece: Piece) -> int:
        """Counts the rows that a piece takes, at the least."""
        return self.rows_for(piece.height) if piece.floats else piece.unit.frame.rows

    def rows_for(self, height: float) -> int:
        """Counts the rows that hold a drawing. It may reach a pixel or so into the next."""
        return max(ceil((height - 1) / self.row_height), 1)
