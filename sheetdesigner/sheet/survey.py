"""A sheet at one moment: what is on it, where, and how well it reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from .ruler import Ruler
from .score import Score, score


@dataclass(frozen=True)
class Survey:
    ink: Ink
    structure: Structure
    drawings: Sequence[Box]  # each of the sheet's
    scored_as: Structure | None = None

    def relabelled(self, labels: Structure) -> Survey:
        """With a model's labels. The score keeps the built-in ones, so that runs can be compared."""
        pairs = zip(labels.components, self.structure.components, strict=True)
        components = [replace(labelled, area=own.area) for labelled, own in pairs]
        return Survey(self.ink, replace(labels, components=components), self.drawings, self.structure)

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
        return score(self.ink, self.scored_as or self.structure, self.boxes)

    @cached_property
    def defects(self) -> Defects:
        return count_defects(self.ink, self.drawings)


def survey(dependencies: Dependencies, sheet: Sheet) -> tuple[Content, Survey]:
    book = dependencies.book
    ink, content = Ink(sheet, book.styles, Ruler(book, sheet)), Content(sheet, book.styles)
    structure = describe(content, find_blocks(content), dependencies.reads(sheet), ink.grid)
    return content, Survey(ink, structure, [drawing.box(ink.grid) for drawing in sheet.drawings])
