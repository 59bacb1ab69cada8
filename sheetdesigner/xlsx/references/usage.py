"""What one formula does with each of its references. evaluation.py finds this out."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from typing import NamedTuple

from ..address import LAST_ROW

ANY_DISTANCE = 2 * LAST_ROW  # A computed distance may lead past any edge of the sheet.


class Use(IntFlag):
    ROW = 1  # The result depends on its row number.
    COLUMN = 2
    INTERSECTED = 4  # The @ operator picks the cell in line with the formula, even in an array formula.
    SLIDES = 8  # As a whole column or row, it gives the same result wherever along it the cells are.
    MATCHED = 16  # Its cells are paired, one by one, with those of another range.
    RELATIVE = 32  # It is part of a name that counts from whichever cell uses the name.
    OPAQUE = 64  # A function that is not known gets it.
    SPELLED = 128  # It was written as text, which no move rewrites.
    LINK_TARGET = 256  # HYPERLINK leads where its cells say.
    AS_VALUE = 512  # For the formula's own cell: it picks from a range that INDIRECT returns.


class Shape(IntEnum):
    """Whether a range has several rows, several columns or both. The values combine as bits."""

    CELL = 0
    TALL = 1
    WIDE = 2
    BLOCK = 3


class Margins(NamedTuple):
    """How many rows and columns beyond its own edges a reference may reach."""

    above: int = 0
    left: int = 0
    below: int = 0
    right: int = 0


class Spelled(NamedTuple):
    """The start of a text that a formula builds, such as an address for INDIRECT."""

    text: str
    complete: bool
    reaches_beyond: bool = False  # As an address, it is the start of a longer reach, as under OFFSET.


ANY_TEXT = Spelled("", complete=False)


class Stretch(NamedTuple):
    """SUMIF, AVERAGEIF and LOOKUP read one range at the size of another, whatever size it was given."""

    stretched: int  # These two are ordinals of references.
    model: int
    from_anywhere: bool  # It may start at any cell of the reference, as what INDEX returns may.
    either_way: bool  # It may run down or across, whichever way the model runs.


@dataclass(slots=True)
class ReferenceUsage:
    use: int = 0
    margins: Margins = field(default_factory=Margins)
    # Bit n is set if the formula picks the cell in line with itself when the reference has Shape n.
    picked_shapes: int = 0
    # References that the colon operator joins into one range share a number above 0.
    joined: int = 0


@dataclass(slots=True)
class Usage:
    references: list[ReferenceUsage]
    host: int = 0  # The Use of the formula's own cell.
    stretches: set[Stretch] = field(default_factory=set)
    spelled: set[Spelled] = field(default_factory=set)  # The addresses that it gives as text.
    links: set[Spelled] = field(default_factory=set)  # The targets that it gives to HYPERLINK.
