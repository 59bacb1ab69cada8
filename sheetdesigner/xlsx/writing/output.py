"""The workbook that is being written. Every edit goes to a copy, so the input stays as it was read."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace

from ..drawings.vml import Vml
from ..markup import Element
from ..package.archive import Package
from ..workbook import Workbook


class Output:
    def __init__(self, book: Workbook) -> None:
        self.package = Package(book.package.data)
        self._book = book
        self._sheets = {sheet.part: sheet for sheet in book.sheets.values()}
        self._vml_parts = {part for sheet in book.sheets.values() for part in sheet.vml}
        self._trees: dict[str, Element] = {}
        self._twins: dict[str, dict[Element, Element]] = {}

    def is_edited(self, part: str) -> bool:
        return part in self._trees

    def tree(self, part: str) -> Element:
        """Returns the part's tree, to be changed.

        It is saved, but for a worksheet's, which lacks its cells.
        """
        if part not in self._trees:
            if part in self._sheets:
                self._trees[part] = deepcopy(self._sheets[part].root)
            elif part in self._vml_parts:
                shapes = Vml(self.package.read(part))
                self._trees[part] = shapes.root
                self.package.store(part, shapes.chunks())
            else:
                self._trees[part] = self.package.xml(part)
                self.package.store(part)
        return self._trees[part]

    def twin(self, part: str, node: Element) -> Element:
        """Returns the copy of one of the input's elements.

        Ask before adding to the part or removing from it.
        """
        if part not in self._twins:
            originals = node.getroottree().getroot().iter()
            self._twins[part] = dict(zip(originals, self.tree(part).iter(), strict=True))
        return self._twins[part][node]

    @property
    def theme(self) -> Element | None:
        package = self._book.package
        return next(map(package.xml, package.linked(self._book.part, "theme")), None)

    def styles_tree(self) -> Element:
        return replace(self._book, package=self.package).styles_tree()
