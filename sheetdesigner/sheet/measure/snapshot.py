"""A sheet at one moment: what is on it, where, and how well it reads."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

from ...core.geometry import Box
from ...xlsx.references.dependencies import Dependencies
from ...xlsx.sheet import Sheet
from ..model import SheetModel
from ..understand.content import Content
from ..understand.describe import describe
from ..understand.detect.blocks import find_blocks
from .cells import MeasuredCells
from .defects import Defects, count_defects
from .ruler import Ruler
from .score import Score, score


class SheetSnapshot:
    def __init__(self, measured: MeasuredCells, structure: SheetModel, drawings: Sequence[Box]) -> None:
        self.sheet, self._styles, self.measured = measured.sheet, measured.styles, measured
        self.structure, self.drawings = structure, drawings  # a box for each of the sheet's drawings

    @cached_property
    def measured(self) -> MeasuredCells:
        return MeasuredCells(self.sheet, self._styles, Ruler(self.sheet, self._styles))

    def settle(self) -> None:
        """Work out the figures and free the measurements, which are large. A preview measures again."""
        _ = self.score, self.defects
        vars(self).pop("measured", None)

    def relabelled(self, labels: SheetModel) -> SheetSnapshot:
        """With a model's labels. The score stays that of the built-in ones, so that runs can be compared."""
        pairs = zip(labels.components, self.structure.components, strict=True)
        _, twin = self.score, copy(self)
        twin.structure = replace(labels, components=[replace(new, area=own.area) for new, own in pairs])
        return twin

    @cached_property
    def boxes(self) -> list[Box]:
        """Each component's."""
        components, grid = self.structure.components, self.measured.grid
        return [
            grid.box(each.area) if each.drawing is None else self.drawings[each.drawing]
            for each in components
        ]

    @cached_property
    def score(self) -> Score:
        return score(self.measured, self.structure, self.boxes)

    @cached_property
    def defects(self) -> Defects:
        return count_defects(self.measured, self.drawings)


def survey(dependencies: Dependencies, sheet: Sheet) -> tuple[Content, SheetSnapshot]:
    book = dependencies.book
    measured, content = (
        MeasuredCells(sheet, book.styles, Ruler(sheet, book.styles)),
        Content(sheet, book.styles),
    )
    structure = describe(content, find_blocks(content), dependencies.reads(sheet), measured.grid)
    return content, SheetSnapshot(
        measured, structure, [drawing.box(measured.grid) for drawing in sheet.drawings]
    )
