"""Reads each sheet once: its structure alone, and its quantities with the sheets that formulas connect."""

from __future__ import annotations

from collections.abc import Mapping
from threading import Lock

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
            return self._read[name]

    def structure(self, name: str) -> SheetModel:
        """Returns a sheet's blocks and the roles of their rows, which take no other sheet to be read."""
        return self._understand(name)[1]

    def corrected(self, name: str, structure: SheetModel) -> SheetModel:
        """Returns a corrected structure of a sheet, with the quantities that follow from it."""
        names, structure = self.patterns.connected(name), with_holdings(self.of(name)[0], structure)
        sheets = [(self.of(each)[0], structure) if each == name else self.of(each) for each in names]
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
            structure = corrections.stated_in(
                understand(content, self.dependencies, measured.grid, corrections)
            )
            self._understood[name] = content, with_kind(content, with_holdings(content, structure), measured)
        return self._understood[name]
