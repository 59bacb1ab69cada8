"""Finds the cells that a user names: by a range, or by a label in any case and spacing."""

from __future__ import annotations

import re
from collections import defaultdict

import numpy as np

from ..core.arrays import distinct, spread
from ..text.identifiers import in_words
from ..text.words import normalised
from ..xlsx.address import LAST_ROW, Area
from ..xlsx.cells.values import Kind
from ..xlsx.package.cache import once_per_workbook
from ..xlsx.workbook import Workbook

_OPEN_ENDED = re.compile(r"\$?[A-Za-z]{1,3}\$?\d+:\$?[A-Za-z]{1,3}")
_CROSSING = re.compile(r"\s*([A-Za-z]{1,3})(?::([A-Za-z]{1,3}))?\s*@(.+)", re.DOTALL)


def cells_labelled(book: Workbook, sheet: str, label: str) -> list[Area]:
    """Lists the cells in reading order. If none holds the very label, a closing * stands for any text."""
    return _index(book, sheet).find(label)


def cells_addressed(text: str) -> Area | None:
    """Reads a range. One that ends in a column alone, such as `B4:E`, runs on to the foot of the sheet."""
    try:
        return Area.parse(text.strip() + str(LAST_ROW) if _OPEN_ENDED.fullmatch(text.strip()) else text)
    except ValueError:
        return None


def cells_crossed(book: Workbook, sheet: str, text: str) -> list[Area]:
    """Reads `D@Discount` or `B:D@Discount`: the cells of those columns in each row that has the label."""
    if not (found := _CROSSING.fullmatch(text)) or not (
        columns := cells_addressed(f"{found[1]}:{found[2] or found[1]}")
    ):
        return []
    return [columns.within(cell.whole_rows) for cell in cells_labelled(book, sheet, found[3])]


class _Index:
    def __init__(self, book: Workbook, sheet: str) -> None:
        cells = book.sheets[sheet].cells
        which, values = np.flatnonzero(cells.kind == Kind.TEXT), cells.contents.values
        texts = values.text[cells.source[which]]
        order = np.argsort(texts, kind="stable")
        self._texts, self._cells, self._which = texts[order], cells, which[order]
        self._by_label: dict[str, list[int]] = defaultdict(list)
        for number in distinct(texts).tolist():
            self._by_label[_bare(values.strings[number])].append(number)

    def find(self, label: str) -> list[Area]:
        texts = self._by_label.get(wanted := _bare(label), [])
        texts = texts or self._by_label.get(_bare(in_words(label)), [])  # The extra `headings` reworded it.
        if not texts and wanted.endswith("*") and (start := wanted[:-1]):
            texts = [text for each, own in self._by_label.items() if each.startswith(start) for text in own]
        numbers = np.array(texts, self._texts.dtype)
        first = self._texts.searchsorted(numbers)
        _, places = spread(first, self._texts.searchsorted(numbers, "right") - first)
        found = np.sort(self._which[places])
        return list(map(Area.cell, self._cells.row[found].tolist(), self._cells.column[found].tolist()))


_index = once_per_workbook(_Index)


def _bare(text: str) -> str:
    return normalised(text.replace("’", "'")).rstrip(":： ")
