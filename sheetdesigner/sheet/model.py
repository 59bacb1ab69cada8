"""What a sheet is made of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ..core.arrays import Ints, groups, linked
from ..core.graph import connected
from ..text.format_parts import parts_of
from ..xlsx.address import Area
from ..xlsx.styles.model import Edge
from .kinds import SheetKind

ComponentType = Literal["title", "main-table", "meta-data", "summary-data", "chart"]
Form = Literal["table", "pairs", "text", "blank", "drawing"]  # pairs: labels with a value beside each

LONGEST_DESCRIPTION = 90
MOST_LINES_OF_A_NOTE = 4  # more are the sheet's text rather than a note on it
EVIDENT, LIKELY, PLAUSIBLE = 0.95, 0.8, 0.6  # the confidences of findings

TYPE_LETTERS: dict[ComponentType, str] = {
    "title": "T",
    "main-table": "M",
    "meta-data": "D",
    "summary-data": "S",
    "chart": "C",
}


# What a block is for. Inputs, key figures and facts are all labels with a value beside each.
Purpose = Literal[
    "title", "caption", "note", "table", "inputs", "key figures", "facts", "figures", "blank", "drawing"
]
# A "percent" is a fraction, to be shown times 100; a "scaled percent" is 8.33 for 8.33%.
Meaning = Literal[
    "empty", "text", "date", "year", "code", "amount", "count", "percent", "scaled percent", "number", "mixed"
]
FIGURES: tuple[Meaning, ...] = ("amount", "number", "percent", "scaled percent", "mixed")
# Marks are words of a few letters, flags are TRUE and FALSE, and these codes are digits stored as text.
Holds = Literal["nothing", "text", "marks", "flags", "codes", "figures"]
RowRole = Literal["header", "section", "subtotal", "total", "note"]


@dataclass(frozen=True)
class Quantity:
    """What some figures stand for, and how they show. With neither `decimals` nor `code`, that is General."""

    kind: Meaning
    confidence: float = 1.0
    decimals: int | None = None  # for a percentage, those before its sign
    code: str | None = None  # the author's number format for it, which may name a unit; or that of a date
    is_whole: bool = False

    @property
    def places(self) -> int | None:
        """The decimals of the value that show, so 12.5% has three. None leaves that to General."""
        if self.code:
            return parts_of(self.code).places
        return None if self.decimals is None else self.decimals + 2 * (self.kind == "percent")


class Figures(NamedTuple):
    """The quantities of a sheet's figures. Both arrays have an entry for each of the input's cells."""

    quantities: Sequence[Quantity] = (Quantity("empty"),)  # the first stands for any cell without a figure
    of_cell: Ints = np.zeros(0, np.int8)  # a place among the quantities
    group: Ints = np.zeros(0, np.int8)  # a number that the cells of one quantity share


@dataclass(frozen=True)
class Column:
    heading: str  # of the lowest level that has one
    meaning: Meaning
    confidence: float = 1.0
    groups: str = ""  # the headings above its own
    holds: Holds = "nothing"  # or, in an empty column, what its heading asks for
    has_text_figures: bool = False  # some of its figures are stored as text


@dataclass(frozen=True)
class SpecialRow:
    """A row of a table's body that is not an ordinary one. A "header" here repeats the table's."""

    offset: int  # from the table's first row
    role: RowRole
    confidence: float = 1.0


@dataclass(frozen=True)
class AuthorMarks:
    """What the author formatted in a table, property by property. An exporter's habits are no marks."""

    header_fill: str | None = None  # the colour that most of the header is painted
    header_text: str | None = None
    ruled: bool = False  # many of its rows have a line above or below
    grid: frozenset[tuple[str, Edge]] = frozenset()  # the borders that many rows have, with their sides
    is_underlined: bool = False  # the header has a line under it that ordinary rows lack
    hides_gridlines: bool = False  # white fills or white lines cover them
    ladder: bool = False  # totals or sections have rules or fills
    body_fills: frozenset[str] = frozenset()  # colours that band or cover the body
    decoration: frozenset[str] = frozenset()  # the fills below the header that flag nothing
    finished: bool = False  # an earlier run gave it the house style's named styles
    font: tuple[str, float] | None = None  # the face and size of most of the body
    vertical: str | None = None  # "top" or "center", if nearly all of the body is aligned so
    highlights: tuple[tuple[int, int], ...] = ()  # the row and column offsets of the first highlighted cells

    @property
    def has_upright_lines(self) -> bool:
        """Whether the grid parts the columns, and not only the rows."""
        return any(side in ("left", "right") for side, _ in self.grid)


@dataclass(frozen=True)
class Table:
    """The inside of a block of rows and columns. Offsets count from its corner, so no move changes them."""

    columns: tuple[Column, ...]
    label_columns: int = 0  # the leading columns, which name the rows
    special_rows: tuple[SpecialRow, ...] = ()
    row_meanings: Mapping[int, Meaning] = field(default_factory=dict)  # where the rows are the measures
    is_list: bool = False  # records under one header with no total, which people add to, sort and filter
    marks: AuthorMarks = AuthorMarks()


@dataclass(frozen=True)
class Doubt:
    """A row that may have a role, and is left plain because that is not likely enough."""

    area: Area
    role: RowRole
    probability: float


@dataclass(frozen=True)
class Link:
    """Two components that line up on purpose, and so move as one."""

    first: int
    second: int
    reason: str
    confidence: float = 1.0


@dataclass(frozen=True)
class Component:
    id: str
    type: ComponentType
    form: Form
    area: Area  # for a drawing, the cells under it
    description: str
    header_rows: int = 0
    labelled: bool = True  # it holds words, and not only figures
    drawing: int | None = None  # its place among the sheet's drawings
    purpose: Purpose = "drawing"
    table: Table | None = None  # for the forms "table" and "pairs"
    confidence: float = 1.0  # from 0 to 1, in its purpose and its header
    caption: str = ""  # the words that say what a table holds: its caption, or else the sheet's title

    def row(self, offset: int) -> Area:
        return self.area._replace(top=self.area.top + offset, bottom=self.area.top + offset)

    @property
    def body(self) -> Area:
        return self.area._replace(top=self.area.top + self.header_rows)

    @property
    def header(self) -> Area:
        return self.area._replace(bottom=self.area.top + self.header_rows - 1)


@dataclass(frozen=True)
class SheetModel:
    topic: str
    components: list[Component]  # blocks of cells in reading order, then drawings
    relations: list[tuple[int, int]] = field(default_factory=list)  # (what is read, what reads it)
    title: int | None = None  # the component that heads the whole sheet
    links: list[Link] = field(default_factory=list)
    stated: Mapping[Area, Meaning] = field(default_factory=dict)  # the kinds that a correction gave
    figures: Figures = field(default=Figures(), compare=False)
    kind: SheetKind = field(default=SheetKind())
    corrected: Sequence[Area] = ()  # the areas about which the user or a language model said something
    doubts: Sequence[Doubt] = ()

    @property
    def blocks(self) -> list[Component]:
        return [component for component in self.components if component.drawing is None]

    def type_groups(self) -> list[list[int]]:
        by_type: dict[str, list[int]] = {}
        for number, component in enumerate(self.components):
            by_type.setdefault(component.type, []).append(number)
        return list(by_type.values())

    @property
    def heading(self) -> int | None:
        """Returns the title, or else the only caption that has nothing to head."""
        linked = {number for link in self.links for number in (link.first, link.second)}
        lone = [n for n, each in enumerate(self.components) if each.purpose == "caption" and n not in linked]
        return lone[0] if self.title is None and len(lone) == 1 else self.title

    def linked_groups(self) -> list[list[int]]:
        """Lists the components that move as one. One that is linked to none stands alone."""
        return connected(len(self.components), [(link.first, link.second) for link in self.links])

    def related_groups(self) -> list[list[int]]:
        first, second = np.array(self.relations, np.int64).reshape(-1, 2).T
        families = groups(linked(len(self.components), first, second))
        return [members.tolist() for _, members in families if len(members) > 1]
