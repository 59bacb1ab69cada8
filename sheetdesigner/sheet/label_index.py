"""Finds the cells that hold a label, whatever its case, its spacing or a closing colon."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ..core.arrays import distinct
from ..text.identifiers import in_words
from ..text.words import normalised
from ..xlsx.address import Area
from ..xlsx.cells.values import Kind
from ..xlsx.package.cache import once_per_workbook
from ..xlsx.workbook import Workbook


def cells_labelled(book: Workbook, sheet: str, label: str) -> list[Area]:
    """Lists the cells in reading order. If none holds the very label, a closing * stands for any text."""
    return _index(book, sheet).find(label)


class _Index:
    def __init__(self, book: Workbook, sheet: str) -> None:
        cells = book.sheets[sheet].cells
        which, values = np.flatnonzero(cells.kind == Kind.TEXT), cells.contents.values
        self._rows, self._columns = cells.row[which], cells.column[which]
        self._texts = values.text[cells.source[which]]
        self._by_label: dict[str, list[int]] = defaultdict(list)
        for number in distinct(self._texts).tolist():
            self._by_label[_bare(values.strings[number])].append(number)

    def find(self, label: str) -> list[Area]:
        texts = self._by_label.get(wanted := _bare(label), [])
        texts = texts or self._by_label.get(_bare(in_words(label)), [])  # The extra `headings` reworded it.
        if not texts and wanted.endswith("*") and (start := wanted[:-1]):
            texts = [text for each, own in self._by_label.items() if each.startswith(start) for text in own]
        found = np.isin(self._texts, texts)
        return list(map(Area.cell, self._rows[found].tolist(), self._columns[found].tolist()))


_index = once_per_workbook(_Index)


def _bare(text: str) -> str:
    return normalised(text.replace("’", "'")).rstrip(":： ")
