"""A sheet at one moment: what is on it, where, and how well it reads."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

from ..core.geometry import Box
from ..xlsx.dependencies import Dependencies
from ..xlsx.sheet import Sheet
from .components import Structure
from .content import Content
from .defects import Defects, count_defects
from .describe import describe
from .detect.blocks import find_blocks
from .ink import Ink
from .ruler import Ruler
from .score import Score, score


class Survey:
    def __init__(self, ink: Ink, structure: Structure, drawings: Sequence[Box]) -> None:
        self.sheet, self._styles, self.ink = ink.sheet, ink.styles, ink
        self.structure, self.drawings = structure, drawings  # a box for each of the sheet's drawings

    @cached_property
    def ink(self) -> Ink:
        return Ink(self.sheet, self._styles, Ruler(self.sheet, self._styles))

    def settle(self) -> None:
        """Work out the figures and free the measurements, which are large. A preview measures again."""
        _ = self.score, self.defects
        vars(self).pop("ink", None)

    def relabelled(self, labels: Structure) -> Survey:
        """With a model's labels. The score stays that of the built-in ones, so that runs can be compared."""
        pairs = zip(labels.components, self.structure.components, strict=True)
        _, twin = self.score, copy(self)
        twin.structure = replace(labels, components=[replace(new, area=own.area) for new, own in pairs])
        return twin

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
    ink, content = Ink(sheet, book.styles, Ruler(sheet, book.styles)), Content(sheet, book.styles)
    structure = describe(content, find_blocks(content), dependencies.reads(sheet), ink.grid)
    return content, Survey(ink, structure, [drawing.box(ink.grid) for drawing in sheet.drawings])
