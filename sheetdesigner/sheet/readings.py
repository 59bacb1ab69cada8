"""Reads each sheet once: its structure alone, and its quantities with the sheets that formulas connect."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from threading import Lock

from ..core.memory import free_cycles
from ..xlsx.address import Area, bounding_range
from ..xlsx.areas import as_list
from ..xlsx.references.dependencies import Dependencies
from ..xlsx.references.patterns import Patterns
from .content import Content
from .corrections import Corrections
from .measure.cells import MeasuredCells
from .measure.ruler import Ruler
from .model import SheetModel
from .quantities.figures import with_quantities
from .understand.columns import with_holdings
from .understand.describe import understand
from .understand.kind import with_kind


class Readings:
    """`corrections` are by the name of their sheet."""

    def __init__(
        self, dependencies: Dependencies, corrections: Mapping[str, Corrections] | None = None
    ) -> None:
        self.dependencies, self.corrections = dependencies, corrections or {}
        self.patterns = Patterns(dependencies.formulas)
        self._read: dict[str, tuple[Content, SheetModel]] = {}
        self._understood: dict[str, tuple[Content, SheetModel]] = {}  # without quantities
        self._measured: dict[str, MeasuredCells] = {}
        self._lock = Lock()  # With a language model, sheets are designed side by side.

    def of(self, name: str) -> tuple[Content, SheetModel]:
        with self._lock:
            if name not in self._read:
                names = self.patterns.connected(name)
                sheets = [self._understand(each) for each in names]
                structures = with_quantities(self.patterns, sheets)
                self._read |= zip(
                    names, zip((content for content, _ in sheets), structures, strict=True), strict=True
                )
                free_cycles(sum(len(content.sheet.cells) for content, _ in sheets))
            return self._read[name]

    def structure(self, name: str) -> SheetModel:
        """Returns a sheet's blocks and the roles of their rows, which take no other sheet to be read."""
        return self._understand(name)[1]

    def corrected(self, name: str, corrections: Corrections, measured: MeasuredCells) -> SheetModel:
        """Reads a sheet again with other corrections. What kind of sheet it is stays as first judged."""
        content, first = self.of(name)
        structure = replace(self._read_with(content, corrections, measured), kind=first.kind)
        names = self.patterns.connected(name)
        sheets = [(content, structure) if each == name else self._understood[each] for each in names]
        return with_quantities(self.patterns, sheets)[names.index(name)]

    def take_measured(self, name: str) -> MeasuredCells:
        """Returns the sheet's measurements, which the caller then owns, as designing changes their ruler."""
        if name in self._measured:
            return self._measured.pop(name)
        sheet, styles = self.dependencies.book.sheets[name], self.dependencies.book.styles
        return MeasuredCells(sheet, styles, Ruler(sheet, styles))

    def _understand(self, name: str) -> tuple[Content, SheetModel]:
        if name not in self._understood:
            book, corrections = self.dependencies.book, self.corrections.get(name, Corrections())
            content = Content(book.sheets[name], book.styles, self.dependencies.formulas)
            self._measured[name] = measured = self.take_measured(name)
            structure = with_kind(content, self._read_with(content, corrections, measured), measured)
            self._understood[name] = content, structure
        return self._understood[name]

    def _read_with(self, content: Content, corrections: Corrections, measured: MeasuredCells) -> SheetModel:
        if corrections:
            cells = content.sheet.cells
            used = Area(1, 1, int(cells.row.max(initial=1)), int(cells.column.max(initial=1)))
            corrections = corrections.within(bounding_range([used, *as_list(content.sheet.merges)]))
        structure = understand(content, self.dependencies, measured.grid, corrections.with_titles_apart())
        return with_holdings(content, corrections.stated_in(structure))
