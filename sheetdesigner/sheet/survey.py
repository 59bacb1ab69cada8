"""A sheet at one moment: what is on it, where, and how well it reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..core.geometry import Box
from ..xlsx.dependencies import Dependencies
from ..xlsx.sheet import Sheet
from .components import Structure
from .content import Content
from .defects import Defects, count_defects
from .describe import describe
from .detect import find_blocks
from .ink import Ink
from .score import Score, score


@dataclass(frozen=True)
class Survey:
    ink: Ink
    structure: Structure
    drawings: Sequence[Box]  # each of the sheet's

    @cached_property
    def boxes(self) -> list[Box]:
        """Each component's."""
        components, grid = self.structure.components, self.ink.grid
        return [
            grid.box(each.area) if each.drawing is None else self.drawings[each.drawing]
            for each in components
        ]

    @cached_property
    def score(self) -> Score:
        return score(self.ink, self.structure, self.boxes)

    @cached_property
    def defects(self) -> Defects:
        return count_defects(self.ink, self.drawings)


def survey(dependencies: Dependencies, sheet: Sheet) -> tuple[Content, Survey]:
    book = dependencies.book
    ink, content = Ink(book, sheet, book.styles), Content(sheet, book.styles)
    structure = describe(content, find_blocks(content), dependencies.reads(sheet), ink.grid)
    return content, Survey(ink, structure, [drawing.box(ink.grid) for drawing in sheet.drawings])
